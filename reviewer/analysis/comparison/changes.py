"""What one run fixed and what it broke, box by box, against another on the same labels."""

from typing import Literal

import numpy as np

from reviewer.analysis.edited import unedited
from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.lazy import lazy
from reviewer.core.tables import Predictions
from reviewer.metrics.match import Status
from reviewer.metrics.overlap import Overlap
from reviewer.metrics.scores import Scores

SAME_BOX = 0.5
"""Two runs' FPs of one class that overlap this much are the same mistake."""
COPY = 1 - 1e-6
"""So are those whose boxes are equal, since an empty mask does not overlap even its own copy."""

ChangeKind = Literal["found", "fp_removed", "lost", "fp_added"]
FIXED: tuple[ChangeKind, ...] = ("found", "fp_removed")
BROKE: tuple[ChangeKind, ...] = ("lost", "fp_added")
CHANGE_TITLES = {
    "found": later("Newly found"),
    "fp_removed": later("FPs gone"),
    "lost": later("Newly missed"),
    "fp_added": later("New FPs"),
}


def on_common_ground(a: Scores, b: Scores) -> tuple[Scores, Scores]:
    """Both scores, on the images that both runs cover and with one class list."""
    first, second = a.scorer.labels, b.scorer.labels
    same = all(np.array_equal(getattr(first, name), getattr(second, name)) for name in first.COLUMNS)
    if not same or len(first.images) != len(second.images) or not unedited(first, second)[1].all():
        raise InputError(tr("Two runs can only be compared on the same labels."))
    if (a.scorer.protocol, a.iou, a.conf) != (b.scorer.protocol, b.iou, b.conf):
        raise InputError(tr("Two runs can only be compared under the same protocol and thresholds."))
    covered = a.scorer.covered_images & b.scorer.covered_images
    classes = max(a.scorer.predictions.classes, b.scorer.predictions.classes, key=len)

    def limited(scores: Scores) -> Scores:
        scorer = scores.scorer
        if scorer.predictions.classes != classes:
            scorer = scorer.for_predictions(scorer.predictions.with_classes(classes))
            scores = Scores(scorer, scores.iou, scores.conf, scores.beta)
        return scores.within(covered)

    return limited(a), limited(b)


class Changes:
    """B against A, which are `on_common_ground`. Each change is a prediction of one of them."""

    def __init__(self, a: Scores, b: Scores) -> None:
        self.a, self.b = a, b

    def owner(self, kind: ChangeKind) -> Scores:
        """The scores whose rows the `examples` of this kind are."""
        return self.b if kind in ("found", "fp_added") else self.a

    def examples(self, kind: ChangeKind, cls: int | None = None) -> Examples:
        """Most confident first. A label that only one run finds comes with the prediction that finds it."""
        scores, rows = self.owner(kind), self._rows[kind]
        if cls is not None:
            rows = rows[scores.scorer.prediction_cls[rows] == cls]
        rows = rows[np.argsort(-scores.scorer.predictions.score[rows], kind="stable")]
        return Examples(scores.match.prediction_label[rows], rows)

    def count(self, kind: ChangeKind, cls: int | None = None) -> int:
        return len(self._rows[kind]) if cls is None else int(self._counts[kind][cls])

    def per_image(self, cls: int | None = None) -> Ints:
        """How many changes each image holds."""
        images = [self.examples(kind, cls).images(self.owner(kind)) for kind in self._rows]
        return np.bincount(np.concatenate(images), minlength=len(self.a.scorer.labels.images))

    @lazy
    def _rows(self) -> dict[ChangeKind, Ints]:
        a, b = self.a, self.b
        in_a, in_b = (scores.label_status == Status.TP.value for scores in (a, b))
        first, second, gone, new = (
            a.scorer.predictions,
            b.scorer.predictions,
            a.false_positives,
            b.false_positives,
        )
        boxes = Overlap(pixel=1e-3)  # so that a box without area overlaps its copy
        tests = [(boxes, SAME_BOX)] if a.shape == "box" else [(a.scorer.overlap, SAME_BOX), (boxes, COPY)]
        for overlap, least in tests:
            pairs = overlap.pairs(
                first, gone, second, new, least, same_class=not a.scorer.protocol.class_blind
            )
            gone, new = np.delete(gone, pairs.prediction), np.delete(new, pairs.label)
        return {
            "found": b.match.label_prediction[in_b & ~in_a],
            "lost": a.match.label_prediction[in_a & ~in_b],
            "fp_removed": gone,
            "fp_added": new,
        }

    @lazy
    def _counts(self) -> dict[ChangeKind, Ints]:
        classes = {kind: self.owner(kind).scorer.prediction_cls[rows] for kind, rows in self._rows.items()}
        return {kind: np.bincount(cls, minlength=len(self.a.scorer.classes)) for kind, cls in classes.items()}


def carried(examples: Examples, source: Predictions, target: Predictions) -> Examples:
    """Examples for a table with more or fewer of the same predictions. Those that it lacks are dropped."""
    prediction = np.full(len(examples), -1)
    for find in (_rows_by_id, _rows_alike):
        entries = np.flatnonzero((examples.prediction >= 0) & (prediction < 0))
        if len(entries) and len(target):
            rows = find(source, target, own := examples.prediction[entries])
            same = (target.xywh[rows] == source.xywh[own]).all(axis=1) & (target.cls[rows] == source.cls[own])
            prediction[entries[same]] = rows[same]
    return Examples(examples.label, prediction).take((examples.label >= 0) | (prediction >= 0))


def _rows_by_id(source: Predictions, target: Predictions, rows: Ints) -> Ints:
    return target.rows(source.ids[rows])


def _rows_alike(source: Predictions, target: Predictions, rows: Ints) -> Ints:
    """For tables that are numbered apart: a row of `target` that is each of `rows`, if any is."""
    wanted, held = (t.image * 13**0.5 + t.xywh[:, 0] + t.score * 7**0.5 for t in (source.take(rows), target))
    order = np.argsort(held)
    return order.take(np.searchsorted(held, wanted, sorter=order), mode="clip")
