"""The one accumulator: from matched pairs to AP and recall, per size range, threshold and class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Floats, Ints, ratio
from reviewer.metrics.average import average_precision
from reviewer.metrics.matcher import LANE_BITS
from reviewer.metrics.protocols import Interpolation
from reviewer.metrics.ranking import Ranking


class Hits(NamedTuple):
    """The pairs that are a match in some lane. Once ranked, they are in order of `position`."""

    position: Ints
    """The prediction's, in the ranking."""
    prediction: Ints
    label_id: Ints
    true: Ints
    """The lanes in which the prediction counts towards AP as a TP."""
    spared: Ints
    """The lanes in which it would count towards AP as an FP, but for this match."""

    def take(self, rows: Ints | slice) -> "Hits":
        if isinstance(rows, slice):
            return Hits(*(column[rows] for column in self))
        return Hits(*(column.take(rows) for column in self))

    @staticmethod
    def joined(parts: "list[Hits]") -> "Hits":
        return parts[0] if len(parts) == 1 else Hits(*map(np.concatenate, zip(*parts, strict=True)))

    def ranked(self) -> "Hits":
        keys = (self.position.astype(np.int64) << 32) | np.arange(len(self.position))
        keys.sort()
        return self.take(keys & 0xFFFFFFFF)

    def spliced(self, gone: Ints, new: "Hits") -> "Hits":
        """These ranked hits without the rows `gone`, and with a few `new` ranked ones."""
        places = np.searchsorted(self.position, new.position).tolist()
        cuts = [(place, 0, row) for row, place in enumerate(places)] + [(row, 1, 0) for row in gone.tolist()]
        pieces, start = [], 0
        for place, skip, row in sorted(cuts):
            pieces += [(0, slice(start, place)), (1, slice(row, row + 1 - skip))]
            start = place + skip
        pieces.append((0, slice(start, None)))
        columns = zip(self, new, strict=True)
        return Hits(*(np.concatenate([both[side][rows] for side, rows in pieces]) for both in columns))

    def effects(self, sizes: int) -> set[tuple[int, int, int, int]]:
        """What a few hits do to AP, as (size range, prediction, true lanes, spared lanes)."""
        rows = zip(self.prediction.tolist(), self.true.tolist(), self.spared.tolist(), strict=True)
        return {
            (size, prediction, true >> LANE_BITS * size & 0xFFFF, spared >> LANE_BITS * size & 0xFFFF)
            for prediction, true, spared in rows
            for size in range(sizes)
            if (true | spared) >> LANE_BITS * size & 0xFFFF
        }


def accumulate(
    hits: Hits, ranking: Ranking, starts: Ints, wanted: Ints, size: int, thresholds: int, rule: Interpolation
) -> tuple[Floats, Floats]:
    """AP and recall, each (thresholds, classes), in one size range.

    The classes are consecutive and hold positions `starts[c]:starts[c + 1]`, with `wanted[c]` labels.
    """
    true, spared = ((lanes >> (LANE_BITS * size)).astype(np.int16) for lanes in (hits.true, hits.spared))
    involved = np.flatnonzero(true | spared)
    true, spared, position = true.take(involved), spared.take(involved), hits.position.take(involved)

    # One row per threshold, flattened; a curve is the part of a row that belongs to one class.
    edges = np.arange(thresholds)[:, None] * len(involved) + np.searchsorted(position, starts)
    tps = np.flatnonzero(_spread(true, thresholds))
    found = np.diff(np.searchsorted(tps, edges))

    # A TP's rank counts the predictions in range before it, plus the TPs out of range, less those
    # absorbed by ignored labels. Both corrections are rare, so they are summed apart.
    odd = np.flatnonzero(true ^ spared)
    change = _spread(true[odd], thresholds).view(np.int8) - _spread(spared[odd], thresholds).view(np.int8)
    shift = np.zeros((thresholds, len(odd) + 1), np.int32)
    np.cumsum(change, axis=1, dtype=np.int32, out=shift[:, 1:])
    rank = shift.repeat(np.diff(odd, prepend=-1, append=len(involved) - 1), axis=1)
    rank += ranking.count_before(size, position) + 1
    before = shift[:, np.searchsorted(position[odd], starts)] + ranking.count_before(size, starts)
    seen = rank.take(tps)
    seen -= before[:, :-1].repeat(found.ravel())
    return average_precision(seen, found, wanted, np.diff(before), rule), ratio(found, wanted)


def shallow_finds(hits: Hits, ranking: Ranking, starts: Ints) -> Ints:
    """(2, classes): the TPs, over all thresholds, among the best 1 and 10 of their image and class."""
    finds = np.bitwise_count(hits.true.astype(np.int16)) * (ranking.depth.take(hits.prediction) < [[1], [10]])
    running = np.zeros((2, finds.shape[1] + 1), np.int32)
    np.cumsum(finds, axis=1, dtype=np.int32, out=running[:, 1:])
    return np.diff(running[:, np.searchsorted(hits.position, starts)])


def _spread(lanes: Ints, thresholds: int) -> NDArray[np.bool_]:
    """(thresholds, hits): whether each bit is set."""
    spread: NDArray[np.bool_] = (lanes & (1 << np.arange(thresholds, dtype=np.int16))[:, None]) != 0
    return spread
