"""The boxes behind a number."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores


@dataclass(frozen=True, eq=False)
class Examples:
    """One entry per thing to look at: a label, a prediction, or one of each on the same object.

    The columns are rows of one scorer's tables, or -1 for none. An edit can renumber the labels' rows,
    so examples belong with the scores that they came from.
    """

    label: Ints
    prediction: Ints

    def __len__(self) -> int:
        return len(self.label)

    def take(self, rows: slice | Ints | Bools) -> "Examples":
        return Examples(self.label[rows], self.prediction[rows])

    def images(self, scores: Scores) -> Ints:
        """The image of each entry."""
        return self.either(scores.scorer.labels.image, scores.scorer.predictions.image)

    def iou(self, scores: Scores) -> Floats:
        """The IoU of each entry's label and prediction; NaN where it lacks either."""
        scorer, iou = scores.scorer, np.full(len(self), np.nan)
        both = (self.label >= 0) & (self.prediction >= 0)
        iou[both] = scorer.overlap.between(
            scorer.predictions, self.prediction[both], scorer.labels, self.label[both]
        )
        return iou

    def either(self, of_labels: Ints, of_predictions: Ints) -> Ints:
        """Each entry's value in a column of the labels or, if it has no label, of the predictions."""
        values = np.empty(len(self), of_labels.dtype)
        labelled = self.label >= 0
        values[labelled] = of_labels[self.label[labelled]]
        values[~labelled] = of_predictions[self.prediction[~labelled]]
        return values

    @staticmethod
    def of_labels(rows: Ints) -> "Examples":
        return Examples(rows, np.full(len(rows), -1))

    @staticmethod
    def of_predictions(rows: Ints) -> "Examples":
        return Examples(np.full(len(rows), -1), rows)

    @staticmethod
    def joined(*parts: "Examples") -> "Examples":
        return Examples(
            np.concatenate([part.label for part in parts]),
            np.concatenate([part.prediction for part in parts]),
        )


def status_examples(scores: Scores, status: Status, cls: int | None = None) -> Examples:
    """The boxes with one status, in image order. A TP is its label and its prediction together."""
    scorer = scores.scorer
    if status == Status.FP:
        examples = Examples.of_predictions(scores.false_positives)
    elif status == Status.BELOW:
        examples = Examples.of_predictions(np.flatnonzero(~scores.reaches()))
    else:
        rows = np.flatnonzero(scores.label_status == status)
        if scorer.covered is not None:
            rows = rows[scorer.covered[scorer.labels.image[rows]]]
        found = status == Status.TP
        examples = Examples(rows, scores.match.label_prediction[rows]) if found else Examples.of_labels(rows)
    if cls is None:
        return examples
    return examples.take(examples.either(scorer.label_cls, scorer.prediction_cls) == cls)


def error_examples(scores: Scores, cls: int | None = None) -> Examples:
    """Every FP and every FN, each on its own, in image order."""
    errors = Examples.joined(status_examples(scores, Status.FP, cls), status_examples(scores, Status.FN, cls))
    return errors.take(np.argsort(errors.images(scores), kind="stable"))
