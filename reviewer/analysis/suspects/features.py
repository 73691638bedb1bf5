"""Pairs a run's predictions with labels, and computes the features that the regressions use.

Unlike in scoring, a prediction is paired with the label of the same object even if their classes
differ or they barely overlap: those disagreements are what marks a label as suspect.
"""

from dataclasses import replace

import numpy as np

from reviewer.analysis.misfit import SAME_OBJECT, same_objects
from reviewer.analysis.suspects.regression import Feature, logit
from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.tables import Boxes, Labels, Predictions
from reviewer.metrics.matcher import one_to_one
from reviewer.metrics.overlap import Overlap, Pairs, overlap_for
from reviewer.metrics.protocols import PROTOCOLS

PER_LABEL = 4
"""Only the best predictions are used, this many for each label. The rest are noise, and slow the work."""
ALWAYS_USED = 0.5
"""So is each one with this share of the best score, since most objects may have no label."""
PLENTY = 400_000
"""Past this many predictions, half as many are used for each label, to save memory."""
NEAR = 0.15
"""The least IoU at which a prediction is paired with a label of its own class."""
NEIGHBOUR = 0.3
"""The IoU at which two boxes count as touching the same object."""
SAME_BOX = 0.7
"""At this IoU, two boxes are as close as two people would draw one object."""
PRIOR_LABELS = 4
"""An image's recall is smoothed towards the dataset's, with the weight of this many labels."""
OTHER_CLASS = 0.25
"""The factor on the affinity of a prediction and a label whose classes differ."""


def overlap_of(labels: Labels, shape: str) -> Overlap:
    """That of the `coco` protocol, so that the suspects are the same under every protocol."""
    return overlap_for(labels, replace(PROTOCOLS["coco"], shape=shape))


def unjudged(labels: Labels, overlap: Overlap) -> Bools:
    """The labels that no shape can be held against: crowds, and those with no labelled keypoint."""
    return labels.crowd | overlap.ignores(labels)


class PairedRun:
    """A run's best predictions, each paired with at most one label. Neither table may be empty.

    Columns have a row for each of `predictions`, unless they say otherwise or are of labels or `pairs`.
    """

    def __init__(self, labels: Labels, predictions: Predictions, covered: Bools, class_blind: bool, shape: str) -> None:
        self.labels, self.shape, self.overlap = labels, shape, overlap_of(labels, shape)
        self.unjudged = unjudged(labels, self.overlap)
        self.covered = covered
        """Per image: whether the run has seen it."""
        self.shown: Bools = ~self.unjudged & covered[labels.image]
        """Per label row: whether the run could have found it."""
        self.predictions = predictions = _strongest(predictions, labels)
        self.cls = np.zeros_like(predictions.cls) if class_blind else predictions.cls
        self.label_cls = np.zeros_like(labels.cls) if class_blind else labels.cls
        self.class_count = int(max(self.cls.max(), self.label_cls.max())) + 1
        self.weight: Floats = np.maximum(predictions.score / max(predictions.score.max(), 1e-9), 1e-9)
        """The score, as a share of the run's best."""

        pairs = self.overlap.pairs(predictions, slice(None), labels, slice(None), NEAR)
        self.pairs: Pairs = pairs.take(np.flatnonzero(~self.unjudged[pairs.label]))
        """Every prediction and label at an IoU of `NEAR` or more, the `unjudged` aside."""
        self.pair_same_class: Bools = self.cls[self.pairs.prediction] == self.label_cls[self.pairs.label]
        self.label: Ints = self._pair_up()
        """The row of its paired label, or -1."""
        self.paired: Bools = self.label >= 0
        self.iou: Floats = np.zeros(len(predictions))
        own = np.flatnonzero(self.label[self.pairs.prediction] == self.pairs.label)
        self.iou[self.pairs.prediction[own]] = self.pairs.iou[own]
        rows = np.flatnonzero(self.paired & (self.iou == 0))  # The twins, which are not among the pairs.
        self.iou[rows] = self.overlap.between(predictions, rows, labels, self.label[rows])
        self.same_class: Bools = self.paired & (self.cls == self.label_cls[self.label])
        self.agrees: Bools = self.same_class & (self.iou >= SAME_OBJECT)

        fitting = self.pair_same_class & (self.pairs.iou >= SAME_OBJECT)
        self.support = largest(self.pairs.label, self.weight[self.pairs.prediction] * fitting, len(labels))
        """Per label row: the weight of the best prediction that fits it."""
        self.rival: Ints = self._rivals()
        """The row of a label that it may correct, or else stand beside as another object; or -1."""

        self._inside, self._holds = (
            self._mostly_inside(predictions, labels),
            self._mostly_inside(labels, predictions),
        )
        self.in_crowd = (
            np.bincount(self._inside.prediction, self.unjudged[self._inside.label], len(predictions)) > 0
        )
        self.outranked, others = self._among_predictions()
        """Its largest IoU with a stronger prediction of its class."""
        self._prediction_features = [*self._own_features(), (self.outranked, -4.0), *others]

    def features(self, own: Ints) -> list[Feature]:
        """They leave out each prediction's `own` label, so they are alike whether that is right or wrong."""
        prediction, label, iou = self.pairs
        iou, count = iou * (label != own[prediction]), len(own)
        others = np.diff(self.labels.starts)[self.predictions.image] - (own >= 0)
        return [
            *self._prediction_features,
            *((share, -1.0) for share in self.nesting(own)),
            (largest(prediction, iou, count), -2.0),
            (largest(prediction, iou * self.pair_same_class, count), -2.0),
            (largest(prediction, iou * self.pair_same_class * (self.support[label] == 0), count), -3.0),
            ((others == 0).astype(np.float64), 0.0),
            (np.log1p(others), 0.0),
            (self.relative_recall(self.predictions.image, own), 1.0),
        ]

    def nesting(self, own: Ints) -> tuple[Floats, Floats]:
        """The largest share of it inside a label of its class, and of such a label in it; `own` aside."""
        (prediction, label, inside), (held, holder, holds) = self._inside, self._holds
        return (
            largest(prediction, inside * (label != own[prediction]), len(own)),
            largest(holder, holds * (held != own[holder]), len(own)),
        )

    def group(self, image: Ints, cls: Ints) -> Ints:
        """One number for each image and class."""
        return image.astype(np.int64) * self.class_count + cls

    def relative_recall(self, image: Ints, without: Ints) -> Floats:
        """The logit of each image's recall less the dataset's, leaving out the label row `without` (or -1).

        On a dark or blurred photo the run gets many labels wrong, so a disagreement there means less.
        """
        labels = self.labels
        found = np.zeros(len(labels))
        found[self.label[self.agrees]] = 1
        plain = (self.shown & ~labels.difficult).astype(np.float64)
        right, total = (
            np.bincount(labels.image, column, len(labels.images))[image] - column[without] * (without >= 0)
            for column in (found * plain, plain)
        )
        usual = np.array((found @ plain + 1) / (plain.sum() + 2))
        return logit((right + PRIOR_LABELS * usual) / (total + PRIOR_LABELS)) - logit(usual)

    def _pair_up(self) -> Ints:
        """Each prediction's label, matched greedily by affinity: score × IoU²."""
        possible = np.flatnonzero(self.pair_same_class | (self.pairs.iou >= SAME_OBJECT))
        prediction, label, iou = self.pairs.take(possible)
        affinity = self.weight[prediction] * iou**2 * np.where(self.pair_same_class[possible], 1, OTHER_CLASS)
        order = np.argsort(-largest(prediction, affinity, len(self.predictions)), kind="stable")
        partner = one_to_one(Pairs(prediction, label, affinity), order, len(self.labels))
        return partner if self.shape == "box" else self._with_twins(partner)

    def _with_twins(self, partner: Ints) -> Ints:
        """Those left over are paired where they show one object, as a turned box and its label do."""
        free = ~self.unjudged
        free[partner[partner >= 0]] = False
        rows, label_rows = np.flatnonzero(partner < 0), np.flatnonzero(free)
        twins = same_objects(self.shape, self.predictions, rows, self.labels, label_rows)
        alike = self.cls[rows[twins.prediction]] == self.label_cls[label_rows[twins.label]]
        order = np.argsort(-self.weight[rows], kind="stable")
        twin = one_to_one(twins.take(np.flatnonzero(alike)), order, len(label_rows))
        partner[rows] = np.append(label_rows, -1)[twin]
        return partner

    def _rivals(self) -> Ints:
        """Its own label where the two disagree, or else the label of another class that it fits best."""
        other = self.pairs.take(np.flatnonzero(~self.pair_same_class & (self.pairs.iou >= SAME_OBJECT)))
        other, rival = other.take(np.argsort(other.iou, kind="stable")), np.full(len(self.label), -1)
        rival[other.prediction] = other.label
        return np.where(self.agrees, -1, np.where(self.paired, self.label, rival))

    def _mostly_inside(self, table: Boxes, other: Boxes) -> Pairs:
        """Within a class, with the share that is inside. A pose has no inside, so its box stands for it."""
        overlap, every = Overlap() if self.shape == "keypoints" else self.overlap, slice(None)
        crowd, classed = np.ones(len(other), bool), self.class_count > 1
        return overlap.pairs(table, every, other, every, SAME_OBJECT, same_class=classed, crowd=crowd)

    def _own_features(self) -> list[Feature]:
        """The score, the size, and the aspect ratio against that of the class."""
        boxes, count = self.predictions.xywh, self.class_count
        score, size = logit(self.predictions.score) * self.predictions.scored, centred_size(boxes)
        aspect = np.log((boxes[:, 2] + 1) / (boxes[:, 3] + 1))
        members = np.bincount(self.cls, self.agrees, count) + 1
        aspect -= (np.bincount(self.cls, aspect * self.agrees, count) / members)[self.cls]
        plain = (np.maximum(score, 0), size, size**2, size * score, aspect, np.abs(aspect))
        return [(score, 1.0), *((column, 0.0) for column in plain)]

    def _among_predictions(self) -> tuple[Floats, list[Feature]]:
        """Overlap with stronger ones; then with other-class and weaker ones, and the class's total score."""
        predictions, count, weight = self.predictions, len(self.predictions), self.weight
        overlap = Overlap() if self.shape == "mask" else self.overlap  # As NMS does, and far quicker.
        one, other, iou = overlap.pairs(predictions, slice(None), predictions, slice(None), NEIGHBOUR)
        outranked = (weight[other] > weight[one]) | ((weight[other] == weight[one]) & (other < one))
        same = self.cls[one] == self.cls[other]
        stronger = largest(one, iou * (same & outranked), count)
        other_class = largest(one, weight[other] * (~same & (iou >= SAME_OBJECT)), count)
        weaker = largest(one, weight[other] * (same & ~outranked & (one != other)), count)
        _, group = np.unique(self.group(predictions.image, self.cls), return_inverse=True)
        class_total = np.log1p(np.maximum(np.bincount(group, weight)[group] - weight, 0))
        return stronger, [(other_class, -1.0), (weaker, 0.0), (class_total, 0.0)]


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
    least = min(np.partition(predictions.score, -most)[-most], ALWAYS_USED * predictions.score.max())
    return predictions.take(predictions.score >= least)
