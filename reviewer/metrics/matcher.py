"""The one matcher: by falling score, each prediction takes the best label that it may.

Many matchings are made at once, each as one bit (a lane) of an integer: 16 bits of IoU thresholds
for each of COCO's four size ranges, or up to 62 thresholds for all sizes together.
"""

from collections.abc import Sequence

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, run_heads
from reviewer.metrics.ordering import order_by_score
from reviewer.metrics.overlap import Pairs
from reviewer.metrics.protocols import Matching

LANE_BITS = 16
SIZE_LIMITS = (32.0**2, 96.0**2, 1e10)
"""The size ranges are all, small, medium and large. Each includes both of its ends."""

SIZE_LANES = np.array(
    [sum(0x7FFF << (LANE_BITS * size) for size in range(4) if bits >> size & 1) for bits in range(16)]
)
"""The lanes of each value of `size_bits`."""


def size_bits(area: Floats) -> np.typing.NDArray[np.uint8]:
    """Bit `s` is set where the area lies in size range `s`."""
    small, medium, large = SIZE_LIMITS
    bits = (area <= small).view(np.uint8) * np.uint8(2)
    bits |= ((area >= small) & (area <= medium)).view(np.uint8) * np.uint8(4)
    bits |= ((area >= medium) & (area <= large)).view(np.uint8) * np.uint8(8)
    bits |= (area <= large).view(np.uint8)
    return bits


def threshold_lanes(iou: Floats, thresholds: Sequence[float], sizes: int = 1, *, above: bool = False) -> Ints:
    """The lanes, of the first `sizes` size ranges, whose (rising) threshold an IoU is at, or `above`."""
    reached, passes = np.zeros(len(iou), np.uint8), np.greater if above else np.greater_equal
    for threshold in thresholds:
        reached += passes(iou, min(threshold, 1 - 1e-10)).view(np.uint8)
    every_size = sum(1 << (LANE_BITS * size) for size in range(sizes))
    return (((1 << np.arange(len(thresholds) + 1)) - 1) * every_size).take(reached)


def by_preference(pairs: Pairs, prediction_count: int, matching: Matching, crowd: Bools) -> Pairs:
    """Pairs from `Overlap.pairs`, grouped by prediction, each one's first choice first."""
    if matching == "best free, last":
        pairs = Pairs(pairs.prediction[::-1].copy(), pairs.label[::-1].copy(), pairs.iou[::-1].copy())
    pairs = pairs.take(order_by_score(pairs.prediction, prediction_count, pairs.iou))
    if not matching.startswith("best only"):
        return pairs
    keep = crowd[pairs.label]  # a crowd stays as the last resort, and never outbids a single object
    single = np.flatnonzero(~keep)
    keep[single[run_heads(pairs.prediction[single])]] = True
    return pairs.take(np.flatnonzero(keep))


def assign(pairs: Pairs, allowed: Ints, turn: Ints, counted: Ints, reusable: Bools) -> Ints:
    """The lanes in which each pair is a match.

    Per pair, in `by_preference` order: `allowed` lanes, and its prediction's `turn` (lower goes first).
    Per label: the lanes in which it is `counted` (elsewhere it is ignored, and only a last resort), and
    whether it is `reusable`, absorbing any number of predictions.

    Each round settles every prediction that no earlier one is still competing with.
    """
    won = np.zeros(len(allowed), np.int64)
    free = np.full(len(counted), -1, np.int64)
    never = np.iinfo(turn.dtype).max
    earliest = np.empty(len(counted), turn.dtype)
    blocked = np.zeros(int(pairs.prediction[-1]) + 1 if len(won) else 0, bool)
    rows, prediction, label = np.arange(len(won)), pairs.prediction, pairs.label
    while len(rows):
        earliest.fill(never)
        np.minimum.at(earliest, label, turn)
        earliest[reusable] = never
        blocked.fill(False)
        blocked[prediction.compress(earliest.take(label) < turn)] = True
        waits = blocked.take(prediction)

        now = np.flatnonzero(~waits)
        chosen = label.take(now)
        lanes = _choose(prediction.take(now), allowed.take(now), counted.take(chosen))
        won[rows.take(now)] = lanes
        free[chosen] &= ~lanes
        free[reusable] = -1

        allowed = allowed & free.take(label)
        rest = np.flatnonzero(waits & (allowed != 0))
        rows, prediction, label, turn, allowed = (
            column.take(rest) for column in (rows, prediction, label, turn, allowed)
        )
    return won


def one_to_one(pairs: Pairs, order: Ints, label_count: int) -> Ints:
    """Each prediction's label, or -1, when the predictions take the best free label in this `order`."""
    turn, partner = np.empty(len(order), np.int64), np.full(len(order), -1)
    turn[order] = np.arange(len(order))
    no_crowds = np.zeros(label_count, bool)
    pairs = by_preference(pairs, len(order), "best free, first", no_crowds)
    lane = np.ones(len(pairs.iou), np.int64)
    won = assign(pairs, lane, turn[pairs.prediction], np.ones(label_count, np.int64), no_crowds) != 0
    partner[pairs.prediction[won]] = pairs.label[won]
    return partner


def _choose(prediction: Ints, available: Ints, counted: Ints) -> Ints:
    """In each lane, keep only a prediction's first counted label or, failing that, its first ignored one."""
    follows = prediction[1:] == prediction[:-1]
    if not follows.any():
        return available
    several = np.flatnonzero(np.append(follows, False) | np.append(False, follows))
    prediction, offered = prediction.take(several), available.take(several)
    regular = offered & counted.take(several)
    heads = np.flatnonzero(run_heads(prediction))
    served = np.repeat(np.bitwise_or.reduceat(regular, heads), np.diff(heads, append=len(several)))
    offered = regular | (offered & ~served)

    seen, step = offered.copy(), 1  # a doubling scan: the OR of each pair and those before it
    while (same := prediction[step:] == prediction[:-step]).any():
        seen[step:] |= seen[:-step] * same
        step *= 2
    offered[1:] &= ~(seen[:-1] * (prediction[1:] == prediction[:-1]))
    available[several] = offered
    return available
