"""The AP that fixing each type of error would gain: as TIDE defines it, and as users are shown it."""

from dataclasses import dataclass

import numpy as np

from reviewer.analysis.causes import causes
from reviewer.analysis.memo import kept_with
from reviewer.analysis.subset_ap import ap_from_places, counted, ranks
from reviewer.analysis.tide import Cause, claimants, diagnose
from reviewer.core.arrays import Floats, Ints, ranges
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
        return _defined(self.gains[cause], cls)


def recoverable(scores: Scores, cause: Cause, cls: int | None = None) -> float | None:
    """The gain that users are shown: TIDE's, except for missed labels.

    TIDE deletes those, which gains next to nothing where little else is found. Here they are found.
    """
    return _defined(_if_found(scores), cls) if cause == Cause.MISSED else costs(scores).gain(cause, cls)


def _defined(column: Floats, cls: int | None) -> float | None:
    value = float(column[-1 if cls is None else cls])
    return None if np.isnan(value) else value


@kept_with(lambda scores: scores)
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
    rule = scorer.protocol.interpolation
    ap = average_precision(ranked, more[None], scorer.wanted[0], (totals + missed)[None], rule)[0]
    return np.maximum(with_mean(ap) - with_mean(scores.match.ap), 0)


@kept_with(lambda scores: scores.scorer.at(scores.iou))
def costs(scores: Scores) -> Costs:
    scorer, match = scores.scorer, scores.match
    gains = np.full((len(Cause), len(scorer.classes) + 1), np.nan)
    if not scorer.predictions.scored:
        return Costs(gains)
    wanted = scorer.wanted[0]
    tps, found, fps = counted(match)
    unfound = scorer.counted.copy()
    unfound[found] = False

    diagnosis = diagnose(scorer, scores.iou, fps)
    claims = claimants(scorer, fps, diagnosis, unfound)
    unfound[diagnosis.label[claims]] = False
    curves = _Curves(scorer, fps, diagnosis.cause, tps)
    base = with_mean(match.ap)
    for cause in (Cause.WRONG_CLASS, Cause.LOCALISATION, Cause.BOTH, Cause.DUPLICATE, Cause.BACKGROUND):
        fixed = claims[diagnosis.cause[claims] == cause.value]
        ap = curves.ap(cause, fps[fixed], scorer.label_cls[diagnosis.label[fixed]], wanted)
        gains[cause] = with_mean(ap) - base

    left = wanted - np.bincount(scorer.label_cls[unfound], minlength=len(wanted))
    hits = np.bincount(curves.tp_class, minlength=len(wanted))
    seen, totals = ranks(np.sort(curves.tp_places), hits, np.flatnonzero(curves.is_fp), curves.starts)
    ap = average_precision(seen, hits[None], left, totals[None], scorer.protocol.interpolation)[0]
    ap[(wanted > 0) & (left == 0) & (np.diff(curves.starts) > 0)] = 0  # nothing but FPs remains
    gains[Cause.MISSED] = with_mean(ap) - base
    return Costs(np.maximum(gains, 0), (seen, hits, totals))


class _Curves:
    """The ranking of TPs and FPs, from which one type of FP at a time is taken out."""

    def __init__(self, scorer: Scorer, fps: Ints, cause: Ints, tps: Ints) -> None:
        self.scorer, ranking = scorer, scorer.ranking
        self.starts = ranking.starts(len(scorer.classes))
        self.tp_class, self.tp_places = scorer.prediction_cls[tps], ranking.position[tps]
        self.cause_at = np.full(len(scorer.predictions), -1, np.int8)
        self.cause_at[ranking.position.take(fps)] = cause
        self.is_fp = self.cause_at >= 0

    def ap(self, without: Cause, fixed: Ints, fixed_class: Ints, wanted: Ints) -> Floats:
        """Each class's AP with no FPs of one cause, and with the `fixed` rows as TPs of `fixed_class`."""
        if without == Cause.WRONG_CLASS:
            places = self._places_in(fixed_class, self.scorer.predictions.score[fixed])
        else:
            places = self.scorer.ranking.position[fixed]
        found = np.bincount(np.append(self.tp_class, fixed_class), minlength=len(wanted))
        tps = np.sort(np.append(self.tp_places, places))
        fps = np.flatnonzero(self.is_fp & (self.cause_at != without.value))
        return ap_from_places(tps, found, fps, self.starts, wanted, self.scorer.protocol.interpolation)

    def _places_in(self, cls: Ints, score: Floats) -> Ints:
        """Where these scores would go in these classes' rankings, after their equals, by bisection."""
        order, scores = self.scorer.ranking.order, self.scorer.predictions.score
        low, high = self.starts[cls], self.starts[cls + 1]
        while (searching := low < high).any():
            middle = (low + high) // 2
            after = searching & (scores.take(order.take(middle, mode="clip")) >= score)
            low, high = np.where(after, middle + 1, low), np.where(after, high, middle)
        return low
