"""Curves: what happens as the confidence threshold falls. One sweep feeds them all."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Floats, Ints, ratio, run_heads
from reviewer.core.lazy import lazy
from reviewer.metrics.match import Match

FROC_RANGE = 8.0
"""The FROC area is taken from 0 to this many FPs per image."""
_GRID = np.linspace(0, 1, 201)
_NOTHING = np.zeros(0)


@dataclass(frozen=True, eq=False)
class Sweep:
    """TP and FP counts at each threshold, falling, where a curve turns, and on a grid between."""

    confidence: Floats
    tp: Ints
    fp: Ints
    positives: int
    """All that there is to find, found or not."""

    @classmethod
    def of(cls, true: Floats, scores: Floats, positives: int, ignored: Floats = _NOTHING) -> "Sweep":
        """From rising scores: all of them, those that are true, and those that count neither way."""
        marks = np.concatenate([scores.searchsorted(true), scores.searchsorted(true, "right")])
        marks = np.concatenate([marks, [0], scores.searchsorted(_GRID)])
        marks.sort()
        marks = marks[run_heads(marks) & (marks < len(scores))]
        confidence = scores.take(marks)
        tp = len(true) - true.searchsorted(confidence)
        fp = len(scores) - marks - tp - (len(ignored) - ignored.searchsorted(confidence))
        some = np.flatnonzero(tp + fp)[::-1]
        return cls(confidence.take(some), tp.take(some), fp.take(some), positives)

    @lazy
    def precision(self) -> Floats:
        return ratio(self.tp, self.tp + self.fp)

    @lazy
    def recall(self) -> Floats:
        return ratio(self.tp, self.positives)

    @lazy
    def smoothed_precision(self) -> Floats:
        """The best precision at this recall or a higher one."""
        return np.maximum.accumulate(self.precision[::-1])[::-1]

    def f_score(self, beta: float = 1.0) -> Floats:
        return f_score(self.tp, self.fp, self.positives - self.tp, beta)

    @property
    def break_even(self) -> float:
        """Where precision equals recall: once as many predictions are kept as there are labels."""
        kept = self.tp + self.fp
        if not self.positives or not len(kept) or kept[-1] < self.positives:
            return np.nan
        return float(np.interp(self.positives, np.append(0, kept), np.append(0, self.tp))) / self.positives


@dataclass(frozen=True, eq=False)
class Curve:
    """Points by falling confidence, from the origin; `area` is NaN where it is undefined."""

    x: Floats
    y: Floats
    confidence: Floats
    area: float


def f_score(tp: Ints, fp: Ints, fn: Ints, beta: float) -> Floats:
    weighted = (1 + beta**2) * tp
    return ratio(weighted, weighted + beta**2 * fn + fp)


def box_sweep(match: Match, cls: int | None = None) -> Sweep:
    """The sweep over the boxes of one class, or of all classes pooled."""
    scorer, pairs = match.scorer, match.of_class(cls)
    score, true = match.score[pairs], match.true[pairs]
    labels = int(scorer.wanted[0].sum() if cls is None else scorer.wanted[0, cls])
    scores = scorer.ranking.rising_scores(cls) if scorer.predictions.scored else _NOTHING
    return Sweep.of(np.sort(score[true]), scores, labels, np.sort(score[~true]))


def roc(sweep: Sweep, positives: int, negatives: int) -> Curve:
    """True against false positive rate. Negatives beyond the sweep's own score 0, and come last."""
    if not positives or not negatives:
        return Curve(_NOTHING, _NOTHING, _NOTHING, np.nan)
    tp = np.append(0, sweep.tp)
    x, y = np.concatenate([[0], sweep.fp, [negatives]]) / negatives, np.append(tp, tp[-1]) / positives
    return Curve(x, y, np.concatenate([[1.0], sweep.confidence, [0.0]]), float(np.trapezoid(y, x)))


def box_roc(sweep: Sweep) -> Curve:
    """How well scores separate TPs from FPs."""
    return roc(sweep, int(sweep.tp.max(initial=0)), int(sweep.fp.max(initial=0)))


def froc(sweep: Sweep, images: int) -> Curve:
    """Recall against FPs per image; its area is the mean recall over `FROC_RANGE`."""
    if not sweep.positives or not images:
        return Curve(_NOTHING, _NOTHING, _NOTHING, np.nan)
    x, y = np.append(0, sweep.fp / images), np.append(0, sweep.recall)
    inside = int(x.searchsorted(FROC_RANGE))
    last = np.interp(FROC_RANGE, x[: inside + 1], y[: inside + 1])
    area = np.trapezoid(np.append(y[:inside], last), np.append(x[:inside], FROC_RANGE))
    return Curve(x, y, np.append(1.0, sweep.confidence), float(area) / FROC_RANGE)
