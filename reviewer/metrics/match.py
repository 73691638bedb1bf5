"""The match at one IoU, as every panel, table and report reads it."""

from enum import IntEnum

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.lazy import lazy
from reviewer.metrics.confidence import Limits, spread
from reviewer.metrics.scorer import Scorer


class Status(IntEnum):
    TP = 0
    FP = 1
    FN = 2
    IGNORED = 3
    BELOW = 4
    """A prediction under the confidence threshold."""


class Match:
    """Who matched whom, at any confidence: raising the threshold never changes the matches above it.

    The columns `prediction`, `label`, `true`, `cls`, `score` and `pair_iou` have a row per matched pair,
    in ranking order. A pair that is not `true` is a prediction absorbed by an ignored label.
    """

    def __init__(self, scorer: Scorer, iou: float) -> None:
        self.scorer, self.iou = scorer, iou
        outcome = scorer.at(iou)
        self.ap: Floats = outcome.ap[0, 0]
        self.prediction: Ints = outcome.hits.prediction.astype(np.intp)
        self.label: Ints = scorer.labels.rows(outcome.hits.label_id)
        self.pair_iou: Floats = outcome.hits.iou
        self.true: Bools = scorer.counted.take(self.label)
        self.score: Floats = scorer.predictions.score.take(self.prediction)
        self.class_starts: Ints = np.searchsorted(
            outcome.hits.position, scorer.ranking.starts(len(scorer.classes)).astype(np.int32)
        )
        """The pairs of class `c` are rows `class_starts[c]:class_starts[c + 1]`."""

    @lazy
    def cls(self) -> Ints:
        return np.arange(len(self.scorer.classes)).repeat(np.diff(self.class_starts))

    @lazy
    def label_prediction(self) -> Ints:
        """Per label row: the prediction row that found it, or -1. Ignored labels have none."""
        found = np.full(len(self.scorer.labels), -1)
        found[self.label.compress(self.true)] = self.prediction.compress(self.true)
        return found

    @lazy
    def label_score(self) -> Floats:
        """Per label row: the score of the prediction that found it, or minus infinity."""
        scores = np.full(len(self.scorer.labels), -np.inf)
        scores[self.label.compress(self.true)] = self.score.compress(self.true)
        return scores

    @lazy
    def prediction_label(self) -> Ints:
        """Per prediction row: the label row that it found or was absorbed by, or -1."""
        found = np.full(len(self.scorer.predictions), -1, np.int32)
        found[self.prediction] = self.label
        return found

    @lazy
    def prediction_status(self) -> Ints:
        """Per prediction row: TP, FP or IGNORED, whatever its score."""
        status = np.full(len(self.scorer.predictions), Status.FP, np.int8)
        status[self.prediction] = np.where(self.true, Status.TP, Status.IGNORED)
        return status

    def reaching(self, limits: Limits) -> Bools:
        """The matched pairs whose prediction is confident."""
        return self.score >= spread(limits, self.class_starts)

    def of_class(self, cls: int | None) -> slice:
        """The matched pairs of one class, or of all."""
        return slice(None) if cls is None else slice(*self.class_starts[cls : cls + 2].tolist())

    def count(self, pairs: Bools) -> Ints:
        """How many of the marked pairs each class has."""
        return np.diff(np.searchsorted(np.flatnonzero(pairs), self.class_starts))
