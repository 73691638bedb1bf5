"""The one accumulator: from matched pairs to AP and recall, per size range, threshold and class."""

import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Floats, Ints, ratio
from reviewer.metrics.average import average_precision
from reviewer.metrics.hits import Hits
from reviewer.metrics.protocols import Interpolation
from reviewer.metrics.ranking import Ranking


def accumulate(
    hits: Hits, ranking: Ranking, starts: Ints, wanted: Ints, size: int, thresholds: int, rule: Interpolation
) -> tuple[Floats, Floats]:
    """AP and recall, each (thresholds, classes), in one size range.

    The classes are consecutive and hold positions `starts[c]:starts[c + 1]`, with `wanted[c]` labels.
    """
    true, not_fp = hits.lanes(size)
    involved = np.flatnonzero((true | not_fp) != 0)
    true, not_fp, position = true.take(involved), not_fp.take(involved), hits.position.take(involved)

    # One row per threshold, flattened; a curve is the part of a row that belongs to one class.
    edges = np.arange(thresholds)[:, None] * len(involved) + np.searchsorted(position, starts)
    tps = np.flatnonzero(_spread(true, thresholds))
    found = np.diff(np.searchsorted(tps, edges))

    # A TP's rank counts the predictions in range before it, plus the TPs out of range, less those
    # absorbed by ignored labels. Both corrections are rare, so they are summed apart.
    rare = np.flatnonzero(true != not_fp)
    change = _spread(true[rare], thresholds).view(np.int8) - _spread(not_fp[rare], thresholds).view(np.int8)
    shift = np.zeros((thresholds, len(rare) + 1), np.int32)
    np.cumsum(change, axis=1, dtype=np.int32, out=shift[:, 1:])
    rank = shift.repeat(np.diff(rare, prepend=-1, append=len(involved) - 1), axis=1)
    rank += ranking.count_before(size, position) + 1
    before = shift[:, np.searchsorted(position[rare], starts)] + ranking.count_before(size, starts)
    tp_ranks = rank.take(tps)
    tp_ranks -= before[:, :-1].repeat(found.ravel())
    return average_precision(tp_ranks, found, wanted, np.diff(before), rule), ratio(found, wanted)


def top_k_tps(hits: Hits, ranking: Ranking, starts: Ints) -> Ints:
    """(2, classes): the TPs, over all thresholds, among the best 1 and 10 of their image and class."""
    tps = np.bitwise_count(hits.lanes(0)[0]) * (ranking.depth.take(hits.prediction) < [[1], [10]])
    running = np.zeros((2, tps.shape[1] + 1), np.int32)
    np.cumsum(tps, axis=1, dtype=np.int32, out=running[:, 1:])
    return np.diff(running[:, np.searchsorted(hits.position, starts)])


def _spread(lanes: Ints, thresholds: int) -> NDArray[np.bool_]:
    """(thresholds, hits): whether each bit is set."""
    spread: NDArray[np.bool_] = (lanes & (1 << np.arange(thresholds, dtype=np.int16))[:, None]) != 0
    return spread
