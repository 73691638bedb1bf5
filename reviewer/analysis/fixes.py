"""The edits that make labels agree with the model, for errors where the label is what is wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewer.analysis.accepting import Acceptor, joined_shapes
from reviewer.analysis.causes import Cause, causes, unfound_twins
from reviewer.analysis.examples import Examples
from reviewer.analysis.explain import Explanation
from reviewer.analysis.misfit import SAME_OBJECT
from reviewer.analysis.terms import terms
from reviewer.analysis.tide import iou_limits
from reviewer.core.arrays import Bools, Ints, bounds, ranges
from reviewer.core.errors import InputError
from reviewer.core.geometry import as_box, clip_boxes
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Label, Labels
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

Change = tuple[Label | None, Label | None]


@dataclass(frozen=True)
class Fixes:
    changes: list[Change]
    """(before, after) pairs for `Review.apply`. An added label has no before, and the id -1."""
    added: int = 0
    moved: int = 0
    reclassified: int = 0
    shape: str = "box"
    """What is scored. A moved label takes the prediction's shape of this kind."""

    @property
    def summary(self) -> str:
        if not self.changes:
            return tr("The model suggests no fix for this. If a label is wrong, edit it or draw one (W).")
        text = later("Labels to add: {added}. To move: {moved}. To reclassify: {reclassified}.")
        if self.shape != "box":
            text = later("Labels to add: {added}. To redraw: {moved}. To reclassify: {reclassified}.")
        return tr(text, added=self.added, moved=self.moved, reclassified=self.reclassified)

    @property
    def outcome(self) -> str:
        text = later("Labels added: {added}. Moved: {moved}. Reclassified: {reclassified}.")
        if self.shape != "box":
            text = later("Labels added: {added}. Redrawn: {moved}. Reclassified: {reclassified}.")
        return tr(text, added=self.added, moved=self.moved, reclassified=self.reclassified)


def natural_fixes(scores: Scores, examples: Examples, progress: Progress = silent) -> Fixes:
    """Accept a prediction as a label, snap its label to it, or give its label its class.

    More confident predictions go first. A fix is left out if it would change a label twice, take a
    prediction away from the label that it found, or put a second label on one object.
    """
    labels, predictions = scores.scorer.labels, scores.scorer.predictions
    acceptor = Acceptor(labels, predictions, scores.shape)
    edited, rows, reclassifies = _fixable(scores, examples, acceptor)
    image, cls = predictions.image[rows], predictions.cls[rows]
    boxes = clip_boxes(predictions.xywh[rows], labels.images.frames[image])
    boxes[reclassifies] = labels.xywh[edited[reclassifies]]
    sources = np.where(reclassifies, edited, rows)
    shapes = joined_shapes(scores.shape, [predictions, labels], reclassifies.astype(np.int64), sources)
    proposed = Labels.build(labels.images, predictions.classes, image, cls, boxes, shapes=shapes)

    changes: list[Change] = []
    for row in _without_clashes(scores, proposed, edited.tolist()):
        progress(row, len(proposed))
        before = labels.record(edited[row]) if edited[row] >= 0 else None
        if before is None:
            changes.append((None, acceptor.added(rows[row], int(cls[row]), as_box(boxes[row]))))
        elif reclassifies[row]:
            changes.append((before, replace(before, cls=int(cls[row]))))
        else:
            changes.append((before, acceptor.redrawn(edited[row], rows[row], as_box(boxes[row]))))
    added = sum(before is None for before, _ in changes)
    moved = sum(bool(before and after and before.cls == after.cls) for before, after in changes)
    return Fixes(changes, added, moved, len(changes) - added - moved, scores.shape)


def as_labels(scores: Scores, rows: Sequence[int] | Ints, cls: int | None = None) -> Fixes:
    """Predictions as new labels, whatever their status, with their own classes unless `cls` is given.

    Of several, one is left out if its object has a label of that class, or gets one from a surer one.
    A prediction with an empty mask, or a pose of mere guesses, gives only its box.
    """
    scorer, rows = scores.scorer, np.unique(np.asarray(rows, np.int64))
    labels, predictions, every = scorer.labels, scorer.predictions, slice(None)
    if len(rows) and not 0 <= rows[0] <= rows[-1] < len(predictions):
        raise InputError(tr("There is no such prediction."))
    boxes = clip_boxes(predictions.xywh[rows], labels.images.frames[predictions.image[rows]])
    classes = predictions.cls[rows] if cls is None else np.full(len(rows), cls)
    keep: Bools = boxes[:, 2:].min(axis=1) > 0
    if len(rows) > 1:
        entry, label, _ = scorer.overlap.pairs(predictions, rows, labels, every, SAME_OBJECT)
        keep[entry[labels.cls[label] == classes[entry]]] = False
        rank = np.argsort(np.argsort(-predictions.score[rows], kind="stable"))
        shapes = joined_shapes(scores.shape, [predictions], np.zeros(len(rows), np.int64), rows)
        image, names = predictions.image[rows], predictions.classes
        new = Labels.build(labels.images, names, image, predictions.cls[rows], boxes, shapes=shapes)
        one, other, _ = scorer.overlap.pairs(new, every, new, every, SAME_OBJECT)
        rivals = np.flatnonzero((classes[one] == classes[other]) & (rank[one] < rank[other]))
        for pair in rivals[np.argsort(rank[one[rivals]])].tolist():
            keep[other[pair]] &= not keep[one[pair]]
    acceptor = Acceptor(labels, predictions, scores.shape)
    shaped, changes = acceptor.has_extent(rows), list[Change]()
    for at in np.flatnonzero(keep).tolist():
        label_after = acceptor.added(rows[at], int(classes[at]), as_box(boxes[at]))
        changes.append((None, label_after if shaped[at] else replace(label_after, shape=None)))
    return Fixes(changes, added=len(changes), shape=scores.shape)


def redrawn_tp(scores: Scores, label: int) -> Fixes:
    """A TP that is picked out alone takes its prediction's shape, since that is slow to do by hand."""
    if scores.shape == "box" or label < 0 or scores.label_status[label] != Status.TP:
        return Fixes([])
    labels, row = scores.scorer.labels, int(scores.match.label_prediction[label])
    after = Acceptor(labels, scores.scorer.predictions, scores.shape).redrawn(label, row)
    return Fixes([(labels.record(label), after)], moved=1, shape=scores.shape)


def fix_title(scores: Scores, why: Explanation) -> str:
    """What the natural fix of one box does, or "" if it has none. It looks only at the box's own image."""
    if why.prediction < 0 or why.kind in (Cause.DUPLICATE, Cause.LOW_CONFIDENCE):
        return ""
    scorer, words = scores.scorer, terms(scores.shape)
    acceptor = Acceptor(scorer.labels, scorer.predictions, scores.shape)
    name = scorer.predictions.classes[scorer.predictions.cls[why.prediction]]
    unfound = why.label >= 0 and scores.label_status[why.label] == Status.FN
    if why.kind == Cause.WRONG_CLASS:
        return tr("Change the class to {other}", other=name) if unfound else ""
    if not acceptor.has_extent(np.array([why.prediction]))[0]:
        return ""
    if why.kind is None:
        moves = why.status == Status.TP and scores.shape != "box"
    elif unfound and scorer.label_cls[why.label] == scorer.prediction_cls[why.prediction]:
        moves = acceptor.can_redraw(np.array([why.label]))[0]
    else:
        return tr("Add a label: {name}", name=name)
    return tr("Move the label to the predicted {shape}", **words) if moves else ""


def _fixable(scores: Scores, examples: Examples, acceptor: Acceptor) -> tuple[Ints, Ints, Bools]:
    """The errors that the examples name and that have a fix, by image and falling score.

    They are the label row to edit (-1 to add one), the prediction's row, and whether only the class is wrong.
    """
    found = causes(scores)
    named = np.isin(found.errors.prediction, examples.prediction[examples.prediction >= 0])
    alone = examples.label[examples.prediction < 0]
    named |= np.isin(found.errors.label, alone) & (found.fn_class >= 0)
    rows, label, cause = (
        column[named] for column in (found.errors.prediction, found.errors.label, found.cause)
    )
    unfound = np.append(scores.label_status == Status.FN.value, False)[label]
    # A partial overlap with an unfound label of another class may be that same object: a person must look,
    # as one who picks out this prediction alone has done. So too where it is far off its own class's label.
    picked_alone = len(examples) == 1 and examples.prediction[0] >= 0
    stray, twin = np.flatnonzero(np.isin(cause, (Cause.BACKGROUND, Cause.BOTH))), np.full(len(rows), -1)
    twin[stray] = unfound_twins(scores, rows[stray])
    adds = (twin < 0) & ((cause == Cause.BACKGROUND) | ((cause == Cause.BOTH) & (~unfound | picked_alone)))
    adds |= (cause == Cause.LOCALISATION) & ~unfound & picked_alone  # The label may be its neighbour's.
    reclassifies = (cause == Cause.WRONG_CLASS) & unfound
    redraws = ((cause == Cause.LOCALISATION) & unfound) | ((twin >= 0) & picked_alone)
    label = np.where(adds, -1, np.where(twin >= 0, twin, label))
    redraws[redraws] = acceptor.can_redraw(label[redraws])
    takes = adds | redraws
    takes[takes] = acceptor.has_extent(rows[takes])
    predictions, kept = scores.scorer.predictions, np.flatnonzero(takes | reclassifies)
    kept = kept[np.lexsort((-predictions.score[rows[kept]], predictions.image[rows[kept]]))]
    return label[kept], rows[kept], reclassifies[kept]


def _without_clashes(scores: Scores, proposed: Labels, edited: list[int]) -> Iterator[int]:
    """The rows of `proposed` that clash with no TP or earlier fix. `edited` is their label row, or -1."""
    scorer, (background, needed), every = scores.scorer, iou_limits(scores.iou), slice(None)
    cls = np.zeros_like(proposed.cls) if scorer.protocol.class_blind else proposed.cls
    labels, images = scorer.labels, np.unique(proposed.image)
    found = ranges(labels.starts[images], np.diff(labels.starts)[images])
    found = found[scores.label_status[found] == Status.TP.value]
    tps = np.sort(scores.match.label_prediction[found])
    tp, row, iou = scorer.overlap.pairs(scorer.predictions, tps, proposed, every, background)
    label = scores.match.prediction_label[tps[tp]]
    steals = iou >= scorer.overlap.between(scorer.predictions, tps[tp], labels, label)
    free = proposed.area > 0
    free[row[steals & (scorer.label_cls[label] == cls[row])]] = False

    earlier, row, iou = scorer.overlap.pairs(proposed, every, proposed, every, background)
    adds = np.array(edited, np.int64)[row] < 0
    clashes = np.flatnonzero(iou >= np.where(adds & (cls[earlier] == cls[row]), background, min(needed, 0.5)))
    clashes = clashes[np.argsort(row[clashes], kind="stable")]
    rivals, starts = earlier[clashes].tolist(), bounds(row[clashes], len(proposed)).tolist()
    kept: set[int] = set()
    changed: set[int] = set()
    for at in np.flatnonzero(free).tolist():
        if (edited[at] < 0 or edited[at] not in changed) and kept.isdisjoint(
            rivals[starts[at] : starts[at + 1]]
        ):
            kept.add(at)
            changed.add(edited[at])
            yield at
