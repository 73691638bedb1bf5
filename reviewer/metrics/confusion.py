"""The confusion matrix, from the same match as everything else."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.lazy import lazy
from reviewer.metrics.confidence import Limits
from reviewer.metrics.match import Match
from reviewer.metrics.matcher import one_to_one
from reviewer.metrics.ordering import order_by_score


@dataclass(frozen=True, eq=False)
class Confusion:
    """A row per TP, per FP and per FN, where an FP on an FN of another class shares its row.

    `label` and `prediction` are table rows, or -1; then the class is `background`.
    """

    background: int
    label: Ints
    prediction: Ints
    true_class: Ints
    predicted_class: Ints

    @lazy
    def matrix(self) -> Ints:
        """Counts by (true class, predicted class), with background last."""
        side = self.background + 1
        cells = self.true_class.astype(np.int64) * side + self.predicted_class
        return np.bincount(cells, minlength=side * side).reshape(side, side)

    def cell(self, true_class: int, predicted_class: int) -> tuple[Ints, Ints]:
        """The label rows and prediction rows behind one count."""
        inside = (self.true_class == true_class) & (self.predicted_class == predicted_class)
        return self.label[inside], self.prediction[inside]


def confusion(match: Match, conf: Limits, fps: Ints, fns: Ints) -> Confusion:
    """From a match, and its FP prediction rows and FN label rows at this confidence."""
    scorer = match.scorer
    labels, predictions = scorer.labels, scorer.predictions
    pairs = scorer.overlap.pairs(predictions, fps, labels, fns, min(match.iou, 1 - 1e-10))
    other_class = scorer.prediction_cls[fps[pairs.prediction]] != scorer.label_cls[fns[pairs.label]]
    order = order_by_score(predictions.image[fps], len(labels.images), predictions.score[fps])
    partner = one_to_one(pairs.take(np.flatnonzero(other_class)), order, len(fns))
    mistaken_for, missed = np.append(fns, -1)[partner], np.delete(fns, partner[partner >= 0])

    found = match.true & match.reaching(conf)
    label = np.concatenate([match.label[found], mistaken_for, missed])
    prediction = np.concatenate([match.prediction[found], fps, np.full(len(missed), -1)])
    background = len(scorer.classes)
    true_class = np.append(scorer.label_cls, background)[label]
    predicted_class = np.full(len(prediction), background)
    predicted_class[prediction >= 0] = scorer.prediction_cls[prediction[prediction >= 0]]
    return Confusion(background, label, prediction, true_class, predicted_class)
