"""Sorting by falling score, on packed integer keys, which is several times quicker than `lexsort`."""

import numpy as np

from reviewer.core.arrays import Floats, Ints, ranges, run_heads

PIECE = 1 << 17
"""Keys are made and checked this many at a time, within the processor's cache."""


def order_by_score(major: Ints, major_count: int, score: Floats) -> Ints:
    """The stable order by rising `major` (each below `major_count`), then by falling `score`."""
    count = len(score)
    if count < 256:
        return np.lexsort((-score, major))
    row_bits = count.bit_length()
    score_bits = min(63 - row_bits - major_count.bit_length(), 40)
    highest = score.max()
    span = max(float(highest - score.min()), 1e-200)
    row_mask, keys = (1 << row_bits) - 1, np.empty(count, np.int64)
    for start in range(0, count, PIECE):
        rows = slice(start, start + PIECE)
        coarse = highest - score[rows]
        coarse *= ((1 << score_bits) - 1) / span
        piece = np.left_shift(major[rows], score_bits, out=keys[rows], dtype=np.int64)
        piece |= coarse.astype(np.int64)
        piece <<= row_bits
        piece |= np.arange(start, start + len(piece))
    keys.sort()

    # Scores too close for `score_bits` share a key and are still in row order: sort those runs exactly.
    unsorted = []
    for start in range(0, count, PIECE):
        piece = keys[start : start + PIECE + 1]
        ordered = score.take(piece & row_mask)
        rising = np.flatnonzero(ordered[1:] > ordered[:-1])
        prefix = piece[rising] >> row_bits
        unsorted.append(prefix[prefix == piece[rising + 1] >> row_bits])
    if len(shared := np.concatenate(unsorted)):
        shared = shared[run_heads(shared)] << row_bits
        starts = np.searchsorted(keys, shared)
        places = ranges(starts, np.searchsorted(keys, shared | row_mask, "right") - starts)
        runs = keys[places]
        keys[places] = runs[np.lexsort((-score[runs & row_mask], runs >> row_bits))]
    keys &= row_mask
    return keys
