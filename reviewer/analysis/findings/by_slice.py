"""The findings that say in which slices the FNs and the FPs gather."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reviewer.analysis.examples import Examples, status_examples
from reviewer.analysis.findings.finding import Finding, make_finding
from reviewer.analysis.findings.weak_slices import WeakSpot, weak_spots
from reviewer.analysis.slices import slices_by
from reviewer.analysis.slices.dimensions import Dimension
from reviewer.analysis.terms import terms
from reviewer.core.i18n import later, tr
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

MOST_SPOTS = 4
MOST_FP_SPOTS = 2


def slice_findings(scores: Scores, cls: int | None, ways: Sequence[Dimension]) -> list[Finding]:
    missed, wrong = weak_spots(scores, cls, ways)
    return [
        *(_missed(scores, spot) for spot in missed[:MOST_SPOTS]),
        *(_wrong(scores, spot) for spot in wrong[:MOST_FP_SPOTS]),
    ]


def _missed(scores: Scores, spot: WeakSpot) -> Finding:
    recalls = {"found": f"{spot.rate:.0%}", "others": f"{spot.other_rate:.0%}"}
    text = tr(spot.group.sentence, value=spot.group.value, **recalls, **terms(scores.shape))
    if spot.dimension.facet:
        text = f"{text} {_beside_the_largest(scores, spot)}".rstrip()
    title = tr("False negatives ({slice})", slice=_name(spot))
    find = partial(_errors, spot.dimension, spot.group.buckets, Status.FN, spot.cls)
    return make_finding(scores, spot.dimension.key, text, spot.cls, title, find)


def _beside_the_largest(scores: Scores, spot: WeakSpot) -> str:
    """A named group's AP, as a filter would give it, and that of the largest of its siblings."""
    pieces = {piece.bucket: piece for piece in slices_by(scores, [spot.dimension], spot.cls)}
    own = pieces.pop(spot.group.buckets.start)
    other = max(pieces.values(), key=lambda piece: piece.labels)
    if own.mean_ap is None or other.mean_ap is None:
        return ""
    return tr(
        "{figure} is {ap:.1f} there, and {other:.1f} in “{name}”.",
        figure="mAP" if spot.cls is None else "AP",
        ap=own.mean_ap * 100,
        other=other.mean_ap * 100,
        name=other.name,
    )


def _wrong(scores: Scores, spot: WeakSpot) -> Finding:
    name = tr("{dimension}: {name}", dimension=spot.dimension.title, name=_name(spot))
    find = partial(_errors, spot.dimension, spot.group.buckets, Status.FP, spot.cls)
    sentence = later(
        "FPs gather in “{slice}”: {count} of the {total}. "
        "There {share} of the predictions are FPs, against {others} elsewhere."
    )
    counts = {"count": f"{len(find(scores)):,}", "total": f"{scores.count('fp', spot.cls):,}"}
    text = tr(
        sentence, slice=name, share=f"{1 - spot.rate:.0%}", others=f"{1 - spot.other_rate:.0%}", **counts
    )
    title = tr("False positives ({slice})", slice=name)
    return make_finding(scores, f"fp:{spot.dimension.key}", text, spot.cls, title, find)


def _name(spot: WeakSpot) -> str:
    return ", ".join(spot.dimension.names[bucket] for bucket in spot.group.buckets)


def _errors(
    dimension: Dimension, buckets: range, status: Status, cls: int | None, scores: Scores
) -> Examples:
    errors, scorer = status_examples(scores, status, cls), scores.scorer
    boxes = (
        scorer.labels.take(errors.label)
        if status == Status.FN
        else scorer.predictions.take(errors.prediction)
    )
    return errors.take(np.isin(dimension.bucket(boxes), buckets))
