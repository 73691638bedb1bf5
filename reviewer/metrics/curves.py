"""Curves: what happens as the confidence threshold falls. One sweep feeds them all."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Floats, Ints, ratio, run_heads
from reviewer.core.lazy import lazy
from reviewer.metrics.match import Match

FROC_RANGE = 8.0
"""The FROC area is taken from 0 to this many FPs per image."""
_GRID = np.linspace(0, 1, 101)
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
        distinct = true[run_heads(true)]
        turns = np.zeros(len(scores) + 1, bool)
        turns[scores.searchsorted(distinct)] = turns[scores.searchsorted(distinct, "right")] = True
        turns[scores.searchsorted(_GRID)] = turns[0] = True
        marks = turns[:-1].nonzero()[0]
        confidence = scores.take(marks)
        tp = len(true) - true.searchsorted(confidence)
        kept = len(scores) - marks
        if len(ignored):
            kept -= len(ignored) - ignored.searchsorted(confidence)
        some = kept.nonzero()[0][::-1]
        return cls(confidence.take(some), tp.take(some), (kept - tp).take(some), positives)

    def area_until(self, most: float) -> float:
        """The area under TP against FP, from the origin to `most` FPs; level after the last point."""
        inside = int(self.fp.searchsorted(most))
        tp, fp = self.tp[:inside], self.fp[:inside]
        last_tp, last_fp = (int(tp[-1]), int(fp[-1])) if inside else (0, 0)
        twice = int(tp[0] * fp[0] + (fp[1:] - fp[:-1]) @ (tp[1:] + tp[:-1])) if inside else 0
        slope = (self.tp[inside] - last_tp) / (self.fp[inside] - last_fp) if inside < len(self.fp) else 0
        return float(twice / 2 + (most - last_fp) * (last_tp + slope * (most - last_fp) / 2))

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
        if kept[0] >= self.positives:
            return float(self.tp[0] / kept[0])
        return float(np.interp(self.positives, kept, self.tp)) / self.positives


@dataclass(frozen=True, eq=False)
class Curve:
    """A sweep's TPs against its FPs, each as a share of a total: a ROC or a FROC. From the origin."""

    sweep: Sweep
    positives: int
    negatives: int
    span: float = 1.0
    """How far along x the area is taken."""
    closed: bool = True
    """The negatives that the sweep lacks score 0, and end the curve at x = 1."""

    @property
    def area(self) -> float:
        """The mean height; NaN where it is undefined."""
        most = self.negatives * self.span
        return self.sweep.area_until(most) / (most * self.positives) if most and self.positives else np.nan

    @lazy
    def x(self) -> Floats:
        return self._points(0, self.sweep.fp, self.negatives) / max(self.negatives, 1)

    @lazy
    def y(self) -> Floats:
        return self._points(0, self.sweep.tp, self.sweep.tp.max(initial=0)) / max(self.positives, 1)

    @lazy
    def confidence(self) -> Floats:
        return self._points(1, self.sweep.confidence, 0)

    def _points(self, first: float, values: Floats | Ints, last: float) -> Floats:
        if not self.positives or not self.negatives:
            return _NOTHING
        return np.concatenate([[first], values, [last] * self.closed], dtype=np.float64)


def f_score(tp: Ints, fp: Ints, fn: Ints, beta: float) -> Floats:
    weighted = (1 + beta**2) * tp
    return ratio(weighted, weighted + beta**2 * fn + fp)


def rates(tp: Ints, fp: Ints, fn: Ints, beta: float = 1.0) -> dict[str, Floats]:
    """The figures that follow from the counts, by name; NaN where undefined."""
    f_scores = {"f1": f_score(tp, fp, fn, 1.0), "f_beta": f_score(tp, fp, fn, beta)}
    return {"precision": ratio(tp, tp + fp), "recall": ratio(tp, tp + fn), **f_scores}


def box_sweep(match: Match, cls: int | None = None) -> Sweep:
    """The sweep over the boxes of one class, or of all classes pooled."""
    scorer, pairs = match.scorer, match.of_class(cls)
    score, true = match.score[pairs], match.true[pairs]
    labels = int(scorer.wanted[0].sum() if cls is None else scorer.wanted[0, cls])
    scores = scorer.ranking.rising_scores(cls) if scorer.predictions.scored else _NOTHING
    found, absorbed = score[true][::-1], score[~true][::-1]
    if cls is None:  # one class's are in order already
        found, absorbed = np.sort(found), np.sort(absorbed)
    if len(rows := match.excused):
        rows = rows if cls is None else rows[scorer.prediction_cls[rows] == cls]
        absorbed = np.sort(np.append(absorbed, scorer.predictions.score[rows]))
    return Sweep.of(found, scores, labels, absorbed)


def box_roc(sweep: Sweep) -> Curve:
    """How well scores separate TPs from FPs."""
    return Curve(sweep, int(sweep.tp[-1]), int(sweep.fp[-1])) if len(sweep.tp) else Curve(sweep, 0, 0)


def froc(sweep: Sweep, images: int) -> Curve:
    """Recall against FPs per image; its area is the mean recall over `FROC_RANGE`."""
    return Curve(sweep, sweep.positives, images, FROC_RANGE, closed=False)
