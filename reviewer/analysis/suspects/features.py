"""A run's stronger predictions, as witnesses for and against the labels.

Scoring asks whether a prediction is right. Here the question is which object it is about, so a
prediction may speak of a label of another class, or of one that it barely overlaps.
"""

import numpy as np

from reviewer.analysis.calibration import Feature, logit
from reviewer.core.arrays import Bools, Floats, Ints, chunked_ranges
from reviewer.core.tables import Labels, Predictions
from reviewer.metrics.matcher import one_to_one
from reviewer.metrics.overlap import Pairs, overlap_for

PER_LABEL = 4
"""How many of the best predictions are heard for each label. The rest are noise, and slow the work."""
PLENTY = 400_000
"""Past this many, half as many are heard for each label, to save memory."""
SAME_OBJECT = 0.5
NEAR = 0.15
"""Below this IoU, a prediction is not about a label, even of its own class."""
NEIGHBOUR = 0.3
FORM_LABELS = 4
"""An image is taken for an ordinary one until it has about this many labels to judge it by."""
OTHER_CLASS = 0.25
"""How much less a prediction speaks of a label if their classes differ."""


class Witnesses:
    """Columns with a row for each of `predictions`. There must be some labels and some predictions."""

    def __init__(self, labels: Labels, predictions: Predictions, class_blind: bool) -> None:
        self.labels, self.overlap = labels, overlap_for(labels)
        self.predictions = predictions = _strongest(predictions, labels)
        self.cls = np.zeros_like(predictions.cls) if class_blind else predictions.cls
        self.label_cls = np.zeros_like(labels.cls) if class_blind else labels.cls
        self.class_count = int(max(self.cls.max(), self.label_cls.max())) + 1
        self.weight: Floats = np.maximum(predictions.score / max(predictions.score.max(), 1e-9), 1e-9)
        """The score, as a share of the run's best."""

        pairs = self.overlap.pairs(predictions, slice(None), labels, slice(None), NEAR)
        self.pairs: Pairs = pairs.take(np.flatnonzero(~labels.crowd[pairs.label]))
        self.pair_agrees: Bools = self.cls[self.pairs.prediction] == self.label_cls[self.pairs.label]
        self.label: Ints = self._pair_up()
        """The label row that it is about, or -1."""
        self.paired: Bools = self.label >= 0
        self.iou: Floats = self.overlap.between(predictions, slice(None), labels, self.label) * self.paired
        self.same_class: Bools = self.paired & (self.cls == self.label_cls[self.label])
        self.agrees: Bools = self.same_class & (self.iou >= SAME_OBJECT)

        cells = self._cell(labels.image, self.label_cls)
        self._label_order = np.argsort(cells, kind="stable")
        self._label_cells = cells[self._label_order]
        self.inside, self.in_crowd = self._containment()
        self.features: list[Feature] = [*self._own(), *self._among_predictions(), *self._among_labels()]
        """What could be known of a prediction if its own label were not there."""

    def labels_of(self, image: Ints, cls: Ints) -> tuple[Ints, Ints]:
        """For each image and class: where its labels start in `_label_order`, and how many they are."""
        cells = self._cell(image, cls)
        first = self._label_cells.searchsorted(cells)
        return first, self._label_cells.searchsorted(cells, "right") - first

    def form(self, image: Ints, apart: Ints) -> Floats:
        """How much better than usual the run does on each image, in log odds, less the label row `apart`.

        On a dark or blurred photo it gets many labels wrong, and its word against one counts for less.
        """
        labels = self.labels
        found = np.zeros(len(labels))
        found[self.label[self.agrees]] = 1
        plain = (~labels.crowd & ~labels.difficult).astype(np.float64)
        right, total = (
            np.bincount(labels.image, column, len(labels.images))[image] - column[apart] * (apart >= 0)
            for column in (found * plain, plain)
        )
        usual = np.array((found @ plain + 1) / (plain.sum() + 2))
        return logit((right + FORM_LABELS * usual) / (total + FORM_LABELS)) - logit(usual)

    def _cell(self, image: Ints, cls: Ints) -> Ints:
        return image.astype(np.int64) * self.class_count + cls

    def _pair_up(self) -> Ints:
        """Give each label its likeliest witness. The matcher does it, by affinity in place of IoU."""
        possible = np.flatnonzero(self.pair_agrees | (self.pairs.iou >= SAME_OBJECT))
        prediction, label, iou = self.pairs.take(possible)
        affinity = self.weight[prediction] * iou**2 * np.where(self.pair_agrees[possible], 1, OTHER_CLASS)
        order = np.argsort(-largest(prediction, affinity, len(self.predictions)), kind="stable")
        return one_to_one(Pairs(prediction, label, affinity), order, len(self.labels))

    def _containment(self) -> tuple[Floats, Bools]:
        """The largest share of the box inside another label of its class, and whether a crowd holds it."""
        labels, predictions = self.labels, self.predictions
        first, counts = self.labels_of(predictions.image, self.cls)
        share, in_crowd = np.zeros(len(first)), np.zeros(len(first), bool)
        for places, rows in chunked_ranges(first, counts):
            label = self._label_order[places]
            inside = self.overlap.between(predictions, rows, labels, label, crowd=np.array(True))
            np.maximum.at(share, rows, inside * (label != self.label[rows]))
            in_crowd[rows[labels.crowd[label] & (inside >= SAME_OBJECT)]] = True
        return share, in_crowd

    def _own(self) -> list[Feature]:
        boxes, count = self.predictions.xywh, self.class_count
        strength, size = logit(self.predictions.score) * self.predictions.scored, centred_size(boxes)
        shape = np.log((boxes[:, 2] + 1) / (boxes[:, 3] + 1))
        usual = np.bincount(self.cls, shape * self.agrees, count) / (
            np.bincount(self.cls, self.agrees, count) + 1
        )
        shape -= usual[self.cls]
        plain = (np.maximum(strength, 0), size, size**2, size * strength, shape, np.abs(shape))
        return [(strength, 1.0), *((column, 0.0) for column in plain)]

    def _among_predictions(self) -> list[Feature]:
        predictions, count, weight = self.predictions, len(self.predictions), self.weight
        one, other, iou = self.overlap.pairs(predictions, slice(None), predictions, slice(None), NEIGHBOUR)
        outranked = (weight[other] > weight[one]) | ((weight[other] == weight[one]) & (other < one))
        same = self.cls[one] == self.cls[other]
        shadowed = largest(one, iou * (same & outranked), count)
        rival = largest(one, weight[other] * (~same & (iou >= SAME_OBJECT)), count)
        echo = largest(one, weight[other] * (same & ~outranked & (one != other)), count)
        _, cell = np.unique(self._cell(predictions.image, self.cls), return_inverse=True)
        company = np.log1p(np.maximum(np.bincount(cell, weight)[cell] - weight, 0))
        return [(shadowed, -4.0), (rival, -1.0), (echo, 0.0), (company, 0.0)]

    def _among_labels(self) -> list[Feature]:
        prediction, label, iou = self.pairs
        iou, count = iou * (label != self.label[prediction]), len(self.predictions)
        others = np.diff(self.labels.starts)[self.predictions.image] - self.paired
        return [
            (self.inside, -1.0),
            (largest(prediction, iou, count), -2.0),
            (largest(prediction, iou * self.pair_agrees, count), -2.0),
            ((others == 0).astype(np.float64), 0.0),
            (np.log1p(others), 0.0),
            (self.form(self.predictions.image, self.label), 1.0),
        ]


def largest(rows: Ints, values: Floats, count: int) -> Floats:
    """The largest of each row's values, and 0 where it has none."""
    result = np.zeros(count)
    np.maximum.at(result, rows, values)
    return result


def centred_size(boxes: Floats) -> Floats:
    """The logarithm of each box's side, less the mean."""
    size: Floats = 0.5 * np.log1p(boxes[:, 2] * boxes[:, 3])
    size -= size.mean()
    return size


def _strongest(predictions: Predictions, labels: Labels) -> Predictions:
    most = PER_LABEL * max(len(labels), len(labels.images), 100)
    most = min(most, max(PLENTY, most // 2))
    if len(predictions) <= most:
        return predictions
    return predictions.take(predictions.score >= np.partition(predictions.score, -most)[-most])
