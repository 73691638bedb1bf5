"""Sorting by falling score, on packed integer keys, which is several times quicker than `lexsort`."""

import numpy as np

from reviewer.core.arrays import Floats, Ints, ranges


def order_by_score(major: Ints, major_count: int, score: Floats) -> Ints:
    """The stable order by rising `major` (each below `major_count`), then by falling `score`."""
    count = len(score)
    if count < 256:
        return np.lexsort((-score, major))
    row_bits = count.bit_length()
    score_bits = min(63 - row_bits - major_count.bit_length(), 40)
    highest = score.max()
    span = max(float(highest - score.min()), 1e-200)

    coarse = highest - score
    coarse *= ((1 << score_bits) - 1) / span
    keys = major.astype(np.int64)
    keys <<= score_bits
    keys |= coarse.astype(np.int64)
    del coarse
    keys <<= row_bits
    keys |= np.arange(count)
    keys.sort()
    order = keys & ((1 << row_bits) - 1)

    # Scores too close for `score_bits` share a key and are still in row order: sort those runs exactly.
    keys >>= row_bits
    tied = np.flatnonzero(keys[1:] == keys[:-1])
    wrong = tied[score.take(order.take(tied + 1)) > score.take(order.take(tied))]
    if len(wrong):
        shared = np.unique(keys[wrong])
        starts = np.searchsorted(keys, shared)
        places = ranges(starts, np.searchsorted(keys, shared, "right") - starts)
        rows = order[places]
        order[places] = rows[np.lexsort((-score[rows], keys[places]))]
    return order
