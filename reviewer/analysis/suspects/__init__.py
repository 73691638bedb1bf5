"""Labels that are probably wrong, best first, each with a reason and a fix."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from reviewer.analysis.accepting import Acceptor
from reviewer.analysis.misfit import SAME_OBJECT
from reviewer.analysis.suspects.candidates import Candidates, ClassDoubts, Kind, from_doubts
from reviewer.analysis.suspects.features import SAME_BOX, PairedRun, overlap_of
from reviewer.analysis.suspects.log_odds import candidates
from reviewer.analysis.suspects.omissions import Unlabelled, unlabelled_text
from reviewer.analysis.suspects.regression import sigmoid
from reviewer.analysis.suspects.repeats import repeated
from reviewer.analysis.suspects.suspect import TITLES, Suspect, shape_entry
from reviewer.analysis.suspects.table import LEAST_SCORE, LIKELY, Suspects, seen_table
from reviewer.core.arrays import Bools, Ints, concatenated, run_heads
from reviewer.core.errors import InputError
from reviewer.core.geometry import clip_boxes
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Boxes, Images, Labels, Predictions
from reviewer.metrics.overlap import Overlap
from reviewer.metrics.shape_choice import choose_shape

__all__ = [
    "LEAST_SCORE",
    "TITLES",
    "ClassDoubts",
    "Kind",
    "Suspect",
    "Suspects",
    "Unlabelled",
    "shape_entry",
    "suspects",
    "unlabelled_text",
]

NOT_RAISED = -5.0
"""The log odds that a run contributes to a candidate that it does not raise, on an image it covers."""

_FirstOnObject = Callable[[Candidates, Ints], Ints]
"""For each candidate, best first: the first row of its group on the same object, which may be its own."""


def suspects(
    labels: Labels,
    runs: Sequence[Predictions | Run] = (),
    *,
    class_blind: bool = False,
    shape: str | None = None,
    quoted: Overlap | None = None,
    doubts: ClassDoubts | None = None,
    least: float = LEAST_SCORE,
    progress: Progress = silent,
) -> Suspects:
    """The suspects that score `least` or more, at most one for each label. Thresholds play no part.

    Each run is calibrated on these labels. A `Run` counts only on the images that it covers, and with
    no run, only repeated labels are found. The `shape` is by default the richest that all have.
    The reasons give the `quoted` overlap, such as a scorer's. It changes no suspect. `doubts` from another
    source join the wrong classes.
    """
    shape = shape or choose_shape(labels, [run.predictions if isinstance(run, Run) else run for run in runs])
    overlap, confirmed = overlap_of(labels, shape), np.full(len(labels), -np.inf)
    parts: list[Candidates] = []
    sources: list[Acceptor] = []
    voters, classes = np.zeros(len(labels.images), np.int64), labels.classes
    for done, run in enumerate(runs):
        progress(done, len(runs))
        predictions, covered = (run.predictions, run.covered) if isinstance(run, Run) else (run, None)
        if len(predictions.images) != len(labels.images):
            raise InputError(tr("The labels and the predictions belong to different datasets."))
        classes = max(classes, predictions.classes, key=len)
        if covered is None:
            covered = np.ones(len(labels.images), bool)
        else:
            predictions = predictions.take(covered[predictions.image])
        if len(predictions) and len(labels):
            paired = PairedRun(labels, predictions, covered, class_blind, shape)
            found, agreeing = candidates(paired)
            found, acceptor = _raised(found, Acceptor(labels, paired.predictions, shape), len(sources))
            parts.append(_clipped(found, labels.images))
            sources.append(acceptor)
            np.maximum(confirmed, agreeing, out=confirmed)
            voters += covered

    def table(found: Candidates) -> Boxes:
        return seen_table(labels, sources, shape, found.image, found.cls, found.xywh, found.run, found.row)

    def first_on_object(found: Candidates, group: Ints) -> Ints:
        order, first = np.argsort(found.image, kind="stable"), np.arange(len(group))
        objects = table(found.take(order))
        one, other, iou = overlap.pairs(objects, slice(None), objects, slice(None), SAME_OBJECT)
        one_object = (objects.cls[one] == objects.cls[other]) | (iou >= SAME_BOX)
        one, other = order[one[one_object]], order[other[one_object]]
        np.minimum.at(first, other, np.where(group[one] == group[other], one, other))
        return first

    found = repeated(labels, confirmed, class_blind, shape)
    votes = np.zeros(len(found.kind), np.int64)
    if parts:
        pooled, raised = _pooled(parts, voters, len(classes), first_on_object)
        found, votes = concatenated([found, pooled]), np.append(votes, raised)
    if doubts is not None:
        found = _with_doubts(found, from_doubts(labels, doubts), len(labels))
        votes = np.append(votes, np.zeros(len(found.kind) - len(votes), np.int64))
    rows = np.flatnonzero(sigmoid(found.log_odds) >= min(least, LIKELY))
    rows = rows[np.argsort(-found.log_odds[rows], kind="stable")]
    rows = rows[_first_of_each(found.take(rows), first_on_object)]
    kind, odds, image, label, rival, seen_cls, seen_xywh, confidence, source, row = found = found.take(rows)
    cls, xywh, drawn = seen_cls.copy(), seen_xywh.copy(), label >= 0
    cls[drawn], xywh[drawn] = labels.cls[label[drawn]], labels.xywh[label[drawn]]
    iou, quoted = np.ones(len(rows)), quoted or overlap
    iou[drawn] = quoted.between(table(found), np.flatnonzero(drawn), labels, label[drawn])
    own, seen = (kind, sigmoid(odds), image, label, rival, cls, xywh), (seen_cls, seen_xywh, source, row, iou)
    columns, none = (*own, *seen, confidence, votes[rows], voters[image]), np.zeros(len(rows), bool)
    return Suspects(labels, classes, shape, quoted, tuple(sources), (), *columns).left(none, none, least)


def _raised(found: Candidates, run: Acceptor, number: int) -> tuple[Candidates, Acceptor]:
    """The candidates of run `number` that count and have a fix; and the run, with only their predictions."""
    found = found.take(found.log_odds > NOT_RAISED)
    copyable = found.run < 0
    copyable[~copyable] = run.has_extent(found.row[~copyable])
    found.rival[~copyable] = -1
    found = found.take(copyable | (found.kind == Kind.WRONG_CLASS))
    seen = found.run >= 0
    used, found.row[seen] = np.unique(found.row[seen], return_inverse=True)
    found.run[seen] = number
    return found, replace(run, predictions=run.predictions.take(used))


def _clipped(found: Candidates, images: Images) -> Candidates:
    """A suggested box stays within the photo, where its size is known."""
    spurious = found.kind == Kind.SPURIOUS
    boxes = np.where(spurious[:, None], found.xywh, clip_boxes(found.xywh, images.frames[found.image]))
    return found._replace(xywh=boxes).take((boxes[:, 2:] > 0).all(axis=1) | spurious)


def _pooled(
    parts: list[Candidates], voters: Ints, class_count: int, first_on_object: _FirstOnObject
) -> tuple[Candidates, Ints]:
    """Several runs' candidates merged, with their mean log odds; and how many runs raise each."""
    found = concatenated(parts)
    if len(parts) == 1:
        return found, np.ones(len(found.kind), np.int64)
    run = np.arange(len(parts)).repeat([len(part.kind) for part in parts])
    order = np.argsort(-found.log_odds, kind="stable")
    found, run = found.take(order), run[order]
    group = (found.label.astype(np.int64) * len(Kind) + found.kind) * class_count + found.cls
    unlabelled = np.flatnonzero(found.label < 0)
    group[unlabelled] = -1 - first_on_object(found.take(unlabelled), found.cls[unlabelled])
    _, best, group = np.unique(group, return_index=True, return_inverse=True)
    _, each = np.unique(group * len(parts) + run, return_index=True)  # each run's best in each group
    votes = np.bincount(group[each], minlength=len(best))
    above = np.bincount(group[each], found.log_odds[each] - NOT_RAISED, len(best))
    found = found.take(best)
    return found._replace(log_odds=NOT_RAISED + above / voters[found.image] + np.log(votes)), votes


def _with_doubts(found: Candidates, doubts: Candidates, label_count: int) -> Candidates:
    """Both. Where the two name one class, the weaker adds to the stronger as far as it is likely itself."""
    cls, other = np.full(label_count + 1, -1), np.zeros(label_count + 1)
    cls[doubts.label], other[doubts.label] = doubts.cls, doubts.log_odds
    rows = np.flatnonzero((found.kind == Kind.WRONG_CLASS) & (cls[found.label] == found.cls))
    weaker, stronger = np.sort([found.log_odds[rows], other[found.label[rows]]], axis=0)
    found.log_odds[rows] = stronger + np.logaddexp(0, weaker)
    return concatenated([found, doubts])


def _first_of_each(ranked: Candidates, first_on_object: _FirstOnObject) -> Bools:
    """Marks the first candidate of each label, and of each object that may be unlabelled."""
    order = np.argsort(ranked.label, kind="stable")
    first = np.zeros(len(order), bool)
    first[order[run_heads(ranked.label[order])]] = True
    rows = np.flatnonzero((ranked.label < 0) | (first & (ranked.rival >= 0)))
    first[rows] = first_on_object(ranked.take(rows), ranked.image[rows]) == np.arange(len(rows))
    return first
