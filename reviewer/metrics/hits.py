"""What the matcher found: the pairs that are a match in at least one lane."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Floats, Ints, Rows, picked
from reviewer.metrics.matcher import LANE_BITS


class Hits(NamedTuple):
    """Once ranked, they are in order of `position`."""

    position: Ints
    """The prediction's, in the ranking."""
    prediction: Ints
    label_id: Ints
    won: Ints
    """The lanes in which the pair is a match."""
    sizes: NDArray[np.uint8]
    """Bits 0-3: the size ranges in which it counts towards AP as a TP. Bits 4-7: those in which the
    prediction would count as an FP if unmatched. Past the cap there are none."""
    iou: Floats

    def take(self, rows: Rows) -> "Hits":
        return Hits._make(picked(column, rows) for column in self)

    def ranked(self) -> "Hits":
        keys = (self.position.astype(np.int64) << 32) | np.arange(len(self.position))
        keys.sort()
        return self.take(keys & 0xFFFFFFFF)

    def in_lane(self, lane: int) -> "Hits":
        """The hits of one lane, which becomes lane 0."""
        hits = self.take(np.flatnonzero((self.won & (1 << lane)) != 0))
        return hits._replace(won=np.ones_like(hits.won))

    def lanes(self, size: int) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        """In one size range, the thresholds at which each hit is a TP, and those at which it is no FP."""
        won = (self.won >> (LANE_BITS * size)).astype(np.int16)
        return won * (self.sizes & (1 << size) != 0), won * (self.sizes & (16 << size) != 0)

    def effects(self, size: int) -> set[tuple[int, int, int]]:
        """What a few hits do to AP in one size range: each prediction, with its `lanes`."""
        true, not_fp = self.lanes(size)
        rows = zip(self.prediction.tolist(), true.tolist(), not_fp.tolist(), strict=True)
        return {row for row in rows if row[1] or row[2]}

    def rows_of(self, predictions: slice) -> Ints:
        return np.flatnonzero((self.prediction >= predictions.start) & (self.prediction < predictions.stop))

    def spliced(self, gone: Ints, new: "Hits") -> "Hits":
        """These ranked hits without the rows `gone`, and with a few `new` ranked ones."""
        places = np.searchsorted(self.position, new.position).tolist()
        cuts = [(place, 0, row) for row, place in enumerate(places)] + [(row, 1, 0) for row in gone.tolist()]
        pieces, start = [], 0
        for place, skip, row in sorted(cuts):
            pieces += [(0, slice(start, place)), (1, slice(row, row + 1 - skip))]
            start = place + skip
        pieces.append((0, slice(start, None)))
        columns: Iterable[tuple[Any, Any]] = zip(self, new, strict=True)
        return Hits._make(np.concatenate([both[side][rows] for side, rows in pieces]) for both in columns)
