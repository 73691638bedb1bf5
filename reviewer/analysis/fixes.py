"""The edits that make labels agree with the model, for errors where the label is what is wrong."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.examples import Examples
from reviewer.analysis.tide import limits
from reviewer.core import geometry
from reviewer.core.arrays import Floats, Ints
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Label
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

    @property
    def summary(self) -> str:
        if not self.changes:
            return tr("The model suggests no fix for this. If a label is wrong, edit it or draw one (W).")
        return tr(
            "Labels to add: {added}. To move: {moved}. To reclassify: {reclassified}.",
            added=self.added,
            moved=self.moved,
            reclassified=self.reclassified,
        )

    @property
    def outcome(self) -> str:
        text = later("Labels added: {added}. Moved: {moved}. Reclassified: {reclassified}.")
        return tr(text, added=self.added, moved=self.moved, reclassified=self.reclassified)


def natural_fixes(scores: Scores, examples: Examples, progress: Progress = silent) -> Fixes:
    """Accept a prediction as a label, snap its label to it, or give its label its class.

    More confident predictions go first. A fix is left out if it would change a label twice, take a
    prediction away from the label that it found, or put a second label on one object.
    """
    rows = _fixable(scores, examples)
    found = causes(scores)
    errors = found.errors.take(rows)
    boxes = _clipped(scores, errors.prediction)
    entries = zip(
        errors.images(scores).tolist(),
        found.cause[rows].tolist(),
        errors.label.tolist(),
        errors.prediction.tolist(),
        boxes,
        strict=True,
    )
    changes: list[Change] = []
    for image, group in groupby(entries, key=lambda entry: entry[0]):
        progress(image, len(scores.scorer.labels.images))
        editor = _ImageEditor(scores, image)
        changes += filter(None, (editor.fix(Cause(cause), *rest) for _, cause, *rest in group))
    added = sum(before is None for before, _ in changes)
    moved = sum(bool(before and after and before.cls == after.cls) for before, after in changes)
    return Fixes(changes, added, moved, len(changes) - added - moved)


def _fixable(scores: Scores, examples: Examples) -> Ints:
    """The rows of `causes` that the examples name and that have a fix, by image and falling score."""
    found = causes(scores)
    errors, cause = found.errors, found.cause
    named = np.isin(errors.prediction, examples.prediction[examples.prediction >= 0])
    named |= np.isin(errors.label, examples.label[examples.prediction < 0]) & (found.fn_class >= 0)
    unfound = np.append(scores.label_status == Status.FN.value, False)[errors.label]
    # A partial overlap with an unfound label of another class may be that same object: a person must look,
    # as one who picks out this prediction alone has done.
    looked = len(examples) == 1 and examples.prediction[0] >= 0
    adds = (cause == Cause.BACKGROUND) | ((cause == Cause.BOTH) & (~unfound | looked))
    alters = (cause <= Cause.LOCALISATION) & unfound
    rows = np.flatnonzero(named & (adds | alters))
    predictions, chosen = scores.scorer.predictions, errors.prediction[rows]
    return rows[np.lexsort((-predictions.score[chosen], predictions.image[chosen]))]


def _clipped(scores: Scores, rows: Ints) -> Floats:
    predictions = scores.scorer.predictions
    image, boxes = predictions.image[rows], predictions.xywh[rows]
    corners = geometry.to_corners(boxes)
    inside = geometry.clipped(corners, predictions.images.frames[image])
    return np.where((inside == corners).all(axis=1, keepdims=True), boxes, geometry.from_corners(inside))


class _ImageEditor:
    """Makes one image's fixes in turn, refusing those that clash with its TPs or with earlier fixes."""

    def __init__(self, scores: Scores, image: int) -> None:
        self.scorer = scorer = scores.scorer
        self.image, (self.floor, self.needed) = image, limits(scores.iou)
        span = scorer.labels.in_image(image)
        found = np.flatnonzero(scores.label_status[span] == Status.TP.value) + span.start
        self.tp_boxes = scorer.predictions.xywh[scores.match.label_prediction[found]]
        self.tp_classes = scorer.label_cls[found]
        self.tp_ious = geometry.iou(self.tp_boxes, scorer.labels.xywh[found], pixel=scorer.pixel)
        self.changed: set[int] = set()
        self.boxes: list[Floats] = []
        self.classes: list[int] = []

    def fix(self, cause: Cause, label: int, prediction: int, box: Floats) -> Change | None:
        scorer = self.scorer
        adds = cause in (Cause.BACKGROUND, Cause.BOTH)
        if cause == Cause.WRONG_CLASS:
            box = scorer.labels.xywh[label]
        cls = int(scorer.prediction_cls[prediction])
        if box[2:].min() <= 0 or (not adds and label in self.changed) or self._clashes(box, cls, adds):
            return None
        self.boxes.append(box)
        self.classes.append(cls)
        shape, named = geometry.as_box(box), int(scorer.predictions.cls[prediction])
        if adds:
            return None, Label(-1, self.image, named, shape, shape[2] * shape[3])
        self.changed.add(label)
        before = scorer.labels.record(label)
        if cause == Cause.WRONG_CLASS:
            return before, replace(before, cls=named)
        return before, replace(before, box=shape, area=shape[2] * shape[3])

    def _clashes(self, box: Floats, cls: int, adds: bool) -> bool:
        pixel = self.scorer.pixel
        if ((geometry.iou(self.tp_boxes, box, pixel=pixel) >= self.tp_ious) & (self.tp_classes == cls)).any():
            return True
        if not self.boxes:
            return False
        limit = np.where(adds & (np.array(self.classes) == cls), self.floor, min(self.needed, 0.5))
        return bool((geometry.iou(np.array(self.boxes), box, pixel=pixel) >= limit).any())
