"""The few sentences that say where a run goes wrong, each with its examples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.costs import costs
from reviewer.analysis.examples import Examples, error_examples, status_examples
from reviewer.analysis.photo_traits import Traits
from reviewer.analysis.weak_spots import FEWEST_LABELS, WeakSpot, weak_spots
from reviewer.core.text import later, tr
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

MOST_SPOTS = 4
SMALLEST_GAIN = 0.005
FEWEST_ERRORS = 5
FEWEST_MIXED_IMAGES = 3
"""One flock taken for a herd is one mistake, however many boxes it has."""
CLASS_GAP = 0.1
MIX_UP_SHARE = 0.05
FAINT_SHARE = 0.25
UNLABELLED_SHARE = 0.1

_COSTLIEST = {
    Cause.WRONG_CLASS: later("Wrong classes cost the most: fixing them would add {gain} points of AP."),
    Cause.LOCALISATION: later(
        "Poorly placed boxes cost the most: fixing them would add {gain} points of AP."
    ),
    Cause.BOTH: later(
        "Boxes wrong in class and place cost the most: without them AP would gain {gain} points."
    ),
    Cause.DUPLICATE: later("Duplicates cost the most: without them AP would gain {gain} points."),
    Cause.BACKGROUND: later(
        "Predictions where nothing is labelled cost the most: without them AP would gain {gain} points."
    ),
    Cause.MISSED: later("Labels that are never found cost the most: {gain} points of AP."),
}


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    """One of "cost", "class", "unlabelled", "confusion" and "threshold", or a slice dimension's key."""
    text: str
    cls: int | None
    examples: Examples
    title: str
    """Names the examples, without figures."""
    find: Callable[[Scores], Examples]
    """The same kind of examples after an edit, or at another operating point."""


def findings(scores: Scores, cls: int | None = None, traits: Traits | None = None) -> list[Finding]:
    """At most nine, about one class or all. What the sample is too small to show is left out."""
    if not len(scores.scorer.predictions) or (scores.value("labels", cls) or 0) < FEWEST_LABELS:
        return []
    return [
        *_costliest(scores, cls),
        *(_weak_spot(scores, spot) for spot in weak_spots(scores, cls, traits)[:MOST_SPOTS]),
        *(_weakest_class(scores) if cls is None else ()),
        *_unlabelled(scores, cls),
        *_mix_up(scores, cls),
        *_faint(scores, cls),
    ]


def _about(scores: Scores, cls: int | None, text: str) -> str:
    return text if cls is None else tr("{name}: {finding}", name=scores.scorer.classes[cls], finding=text)


def _costliest_cause(scores: Scores, cls: int | None) -> tuple[float, Cause]:
    gains = ((costs(scores).gain(cause, cls) or 0.0, cause) for cause in _COSTLIEST)
    return max(gains, key=lambda pair: pair[0])


def _costliest(scores: Scores, cls: int | None) -> Iterator[Finding]:
    gain, cause = _costliest_cause(scores, cls)
    if gain >= SMALLEST_GAIN:
        yield _of_cause(scores, "cost", tr(_COSTLIEST[cause], gain=f"{gain * 100:.1f}"), cause, cls)


def _of_cause(scores: Scores, kind: str, text: str, cause: Cause, cls: int | None) -> Finding:
    def find(scores: Scores) -> Examples:
        return causes(scores).examples(cause, cls)

    return Finding(kind, _about(scores, cls, text), cls, find(scores), _about(scores, cls, cause.title), find)


def _weak_spot(scores: Scores, spot: WeakSpot) -> Finding:
    dimension, group, cls = spot.dimension, spot.group, spot.cls

    def find(scores: Scores) -> Examples:
        missed = status_examples(scores, Status.FN, cls)
        return missed.take(np.isin(dimension.bucket(scores.scorer.labels)[missed.label], group.buckets))

    text = tr(
        group.sentence, found=f"{spot.recall:.0%}", others=f"{spot.other_recall:.0%}", value=group.value
    )
    title = tr("False negatives ({slice})", slice=", ".join(dimension.names[n] for n in group.buckets))
    return Finding(
        dimension.key, _about(scores, cls, text), cls, find(scores), _about(scores, cls, title), find
    )


def _weakest_class(scores: Scores) -> Iterator[Finding]:
    ap = scores.column("ap")[:-1]
    judged = np.flatnonzero((scores.scorer.wanted[0] >= FEWEST_LABELS) & ~np.isnan(ap))
    if len(judged) < 2:
        return
    cls = int(judged[ap[judged].argmin()])
    others = float(np.nanmean(np.delete(ap, cls)))
    if others - ap[cls] >= CLASS_GAP:
        text = tr(
            "{name} lags behind: its AP is {ap}, against a mean of {others} for the other classes.",
            name=scores.scorer.classes[cls],
            ap=f"{ap[cls] * 100:.1f}",
            others=f"{others * 100:.1f}",
        )
        gain, cause = _costliest_cause(scores, cls)
        if gain >= SMALLEST_GAIN:
            why = tr(
                "Its costliest error is “{cause}”: {gain:.1f} points.", cause=cause.title, gain=gain * 100
            )
            text = f"{text} {why}"
        find = partial(error_examples, cls=cls)
        yield Finding("class", text, cls, find(scores), _about(scores, cls, tr("All errors")), find)


def _unlabelled(scores: Scores, cls: int | None) -> Iterator[Finding]:
    """An image that nobody has labelled looks like background, and turns every find into an FP."""

    def find(scores: Scores) -> Examples:
        wrong, bare = status_examples(scores, Status.FP, cls), np.diff(scores.scorer.labels.starts) == 0
        return wrong.take(bare[wrong.images(scores)])

    examples, total = find(scores), scores.value("fp", cls) or 0
    if len(examples) >= max(FEWEST_ERRORS, UNLABELLED_SHARE * total):
        text = tr(
            "{count} of the {total} FPs are in images with no labels at all. Such images: {images}.",
            count=f"{len(examples):,}",
            total=f"{total:,}",
            images=f"{len(np.unique(examples.images(scores))):,}",
        )
        title = tr("False positives in images without labels")
        yield Finding(
            "unlabelled", _about(scores, cls, text), cls, examples, _about(scores, cls, title), find
        )


def _mix_up(scores: Scores, cls: int | None) -> Iterator[Finding]:
    """The commonest confusion that affects a real share of its class."""
    counts, names = scores.confusion.matrix[:-1, :-1], scores.scorer.classes
    actual, predicted = np.nonzero(counts >= FEWEST_ERRORS)
    share = counts[actual, predicted] / scores.scorer.wanted[0, actual]
    notable = (actual != predicted) & (share >= MIX_UP_SHARE)
    if cls is not None:
        notable &= (actual == cls) | (predicted == cls)
    cells = (n for n in np.argsort(-counts[actual, predicted], kind="stable") if notable[n])
    top = next(
        (n for n in cells if _images_with(scores, actual[n], predicted[n]) >= FEWEST_MIXED_IMAGES), None
    )
    if top is None:
        return
    pair = {"actual": names[actual[top]], "predicted": names[predicted[top]]}

    def find(scores: Scores) -> Examples:
        return Examples(*scores.confusion.cell(actual[top], predicted[top]))

    examples = find(scores)
    text = tr(
        "{actual} is taken for {predicted} {count} times, which is {share} of its labels.",
        count=f"{len(examples):,}",
        share=f"{share[top]:.0%}",
        **pair,
    )
    yield Finding(
        "confusion", text, int(actual[top]), examples, tr("{actual} taken for {predicted}", **pair), find
    )


def _images_with(scores: Scores, actual: int, predicted: int) -> int:
    labels, _ = scores.confusion.cell(actual, predicted)
    return len(np.unique(scores.scorer.labels.image[labels]))


def _faint(scores: Scores, cls: int | None) -> Iterator[Finding]:
    count, total = causes(scores).count(Cause.LOW_CONFIDENCE, cls), scores.value("fn", cls) or 0
    if count >= max(FEWEST_ERRORS, FAINT_SHARE * total):
        text = tr(
            "{count} of the {total} FNs are found, but under the confidence threshold of {conf}.",
            count=f"{count:,}",
            total=f"{total:,}",
            conf=f"{scores.conf:g}",
        )
        yield _of_cause(scores, "threshold", text, Cause.LOW_CONFIDENCE, cls)
