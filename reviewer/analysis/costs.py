"""The AP that fixing each type of error would gain: as TIDE defines it, and as users are shown it."""

from dataclasses import dataclass

import numpy as np

from reviewer.analysis.causes import causes
from reviewer.analysis.memo import cached_per
from reviewer.analysis.subset_ap import counted, ranks
from reviewer.analysis.tide import Cause, diagnose, would_match
from reviewer.core.arrays import Floats, Ints, none_if_nan, ranges
from reviewer.metrics.average import average_precision
from reviewer.metrics.figures import with_mean
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores


@dataclass(frozen=True, eq=False)
class Costs:
    """TIDE's gains. Like AP, they cover every prediction, whatever its confidence. They do not add up."""

    gains: Floats
    """(causes, classes and last the mean): fractions of AP; NaN where undefined."""
    curves: tuple[Ints, Ints, Ints] | None = None
    """As they stand: each TP's rank in its class, and each class's count of TPs and of all predictions."""

    def gain(self, cause: Cause, cls: int | None = None) -> float | None:
        return none_if_nan(self.gains[cause, -1 if cls is None else cls].item())


def recoverable(scores: Scores, cause: Cause, cls: int | None = None) -> float | None:
    """The gain that users are shown: TIDE's, except for missed labels.

    TIDE deletes those, which gains next to nothing where little else is found. Here they are found.
    """
    gains = _if_found(scores) if cause == Cause.MISSED else costs(scores).gains[cause]
    return none_if_nan(gains[-1 if cls is None else cls].item())


@cached_per(lambda scores: scores)
def _if_found(scores: Scores) -> Floats:
    """Per class and last the mean: the gain if each missed label had a TP, just at the threshold."""
    scorer, known = scores.scorer, costs(scores)
    if known.curves is None:
        return np.full(len(scorer.classes) + 1, np.nan)
    (seen, found, totals), missed = known.curves, causes(scores).fn[Cause.MISSED, :-1]
    more = found + missed
    ahead = np.minimum((scores.column("tp") + scores.column("fp"))[:-1], totals)
    classes = np.arange(len(found))
    old = seen + (seen > ahead.repeat(found)) * missed.repeat(found)
    cls = np.append(classes.repeat(found), classes.repeat(missed))
    ranked = np.sort(cls << 32 | np.append(old, ranges(ahead + 1, missed))) & 0xFFFFFFFF
    ap = average_precision(ranked, more, scorer.wanted[0], totals + missed, scorer.protocol.interpolation)
    return np.maximum(with_mean(ap) - with_mean(scores.match.ap), 0)


@cached_per(lambda scores: scores.scorer.at(scores.iou))
def costs(scores: Scores) -> Costs:
    scorer, match = scores.scorer, scores.match
    gains = np.full((len(Cause), len(scorer.classes) + 1), np.nan)
    if not scorer.predictions.scored:
        return Costs(gains)
    wanted, rule, position = scorer.wanted[0], scorer.protocol.interpolation, scorer.ranking.position
    starts, base = scorer.ranking.starts(len(wanted)), with_mean(match.ap)
    tps, found, fps = counted(match)
    tp_counts = np.bincount(scorer.prediction_cls[tps], minlength=len(wanted))
    unfound = scorer.counted.copy()
    unfound[found] = False
    diagnosis = diagnose(scorer, scores.iou, fps)
    fixable = would_match(scorer, fps, diagnosis, unfound)
    cause_at = np.full(len(position), -1, np.int8)  # by place in the ranking
    cause_at[position.take(fps)] = diagnosis.cause
    tp_places, is_fp = position[tps], cause_at >= 0

    # One type at a time, the FPs are removed, and those that would match become TPs of their label's class.
    for cause in (Cause.WRONG_CLASS, Cause.LOCALISATION, Cause.BOTH, Cause.DUPLICATE, Cause.BACKGROUND):
        fixed = fixable[diagnosis.cause[fixable] == cause.value]
        rows, cls = fps[fixed], scorer.label_cls[diagnosis.label[fixed]]
        places = _places_in(scorer, rows, cls) if cause == Cause.WRONG_CLASS else position[rows]
        counts = tp_counts + np.bincount(cls, minlength=len(wanted))
        other_fps = np.flatnonzero(is_fp & (cause_at != cause.value))
        seen, totals = ranks(np.sort(np.append(tp_places, places)), counts, other_fps, starts)
        gains[cause] = with_mean(average_precision(seen, counts, wanted, totals, rule)) - base

    unfound[diagnosis.label[fixable]] = False
    left = wanted - np.bincount(scorer.label_cls[unfound], minlength=len(wanted))
    seen, totals = ranks(np.sort(tp_places), tp_counts, np.flatnonzero(is_fp), starts)
    ap = average_precision(seen, tp_counts, left, totals, rule)
    ap[(wanted > 0) & (left == 0) & (np.diff(starts) > 0)] = 0  # nothing but FPs remains
    gains[Cause.MISSED] = with_mean(ap) - base
    return Costs(np.maximum(gains, 0), (seen, tp_counts, totals))


def _places_in(scorer: Scorer, rows: Ints, cls: Ints) -> Ints:
    """Where these predictions would rank in these other classes, after their equals, by bisection."""
    scores, starts = scorer.predictions.score, scorer.ranking.starts(len(scorer.classes))
    low, high = starts[cls], starts[cls + 1]
    while (searching := low < high).any():
        middle = (low + high) // 2
        after = searching & (scores.take(scorer.ranking.order.take(middle, mode="clip")) >= scores[rows])
        low, high = np.where(after, middle + 1, low), np.where(after, high, middle)
    return low
