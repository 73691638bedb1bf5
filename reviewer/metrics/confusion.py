"""The confusion matrix, from the same match as everything else."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.lazy import lazy
from reviewer.metrics.join import join
from reviewer.metrics.match import Match, Status
from reviewer.metrics.matcher import assign, by_preference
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


def confusion(match: Match, conf: float) -> Confusion:
    scorer = match.scorer
    labels, predictions = scorer.labels, scorer.predictions
    fps = np.flatnonzero((match.prediction_status == Status.FP.value) & (predictions.score >= conf))
    fns = np.flatnonzero(scorer.counted & (match.label_score < conf))

    image = predictions.image[fps]
    pairs = join(
        image,
        predictions.xywh.take(fps, axis=0),
        labels.image[fns],
        labels.xywh.take(fns, axis=0),
        min(match.iou, 1 - 1e-10),
        pixel=scorer.pixel,
    )
    other_class = scorer.prediction_cls[fps[pairs.prediction]] != scorer.label_cls[fns[pairs.label]]
    no_crowds = np.zeros(len(fns), bool)
    pairs = by_preference(pairs.take(np.flatnonzero(other_class)), len(fps), "best free, first", no_crowds)
    turn = np.empty(len(fps), np.int64)
    turn[order_by_score(image, len(labels.images), predictions.score[fps])] = np.arange(len(fps))
    lane = np.ones(len(pairs.iou), np.int64)
    won = assign(pairs, lane, turn[pairs.prediction], np.ones(len(fns), np.int64), no_crowds) != 0

    mistaken_for = np.full(len(fps), -1)
    mistaken_for[pairs.prediction[won]] = fns[pairs.label[won]]
    missed = np.delete(fns, pairs.label[won])
    found = match.true & (match.score >= conf)
    label = np.concatenate([match.label[found], mistaken_for, missed])
    prediction = np.concatenate([match.prediction[found], fps, np.full(len(missed), -1)])
    background = len(scorer.classes)

    def classes_of(cls: Ints, rows: Ints) -> Ints:
        classes = np.full(len(rows), background)
        classes[rows >= 0] = cls[rows[rows >= 0]]
        return classes

    true_class, predicted = classes_of(scorer.label_cls, label), classes_of(scorer.prediction_cls, prediction)
    return Confusion(background, label, prediction, true_class, predicted)
