"""The IoU of upright boxes, and the sparse join that finds the pairs that overlap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, chunked_ranges, concatenated, ranges

_SLOTS = 4099
"""Groups share this many bounds on their boxes' width. It is prime, so that one class does not fill few."""
_DENSE = 100
"""Past this many candidates for each box, images are also cut into bands, of which there are at most:"""
_BANDS = 1024


class Pairs(NamedTuple):
    prediction: Ints
    label: Ints
    iou: Floats

    def take(self, rows: Ints) -> "Pairs":
        return Pairs(self.prediction.take(rows), self.label.take(rows), self.iou.take(rows))


def no_pairs() -> Pairs:
    return Pairs(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


def box_iou(predictions: Floats, labels: Floats, crowd: Bools | None = None, pixel: float = 0.0) -> Floats:
    """The IoU of boxes that broadcast together, in pycocotools' order of operations.

    Against a crowd, it is the share of the prediction that lies inside. `pixel` is added to every
    width and height, as Pascal VOC does.
    """
    x, y, w, h = (predictions[..., i] for i in range(4))
    lx, ly, lw, lh = (labels[..., i] for i in range(4))
    if pixel:
        w, h, lw, lh = w + pixel, h + pixel, lw + pixel, lh + pixel
    across = np.minimum(x + w, lx + lw) - np.maximum(x, lx)
    down = np.minimum(y + h, ly + lh) - np.maximum(y, ly)
    shared = np.maximum(across, 0.0) * np.maximum(down, 0.0)
    own = w * h
    union = own + lw * lh - shared
    if crowd is not None:
        union = np.where(crowd, own, union)
    result: Floats = shared / np.maximum(union, 1e-300)
    return result


class _AxisTest(NamedTuple):
    """A test along one axis: the centres of a pair are no further apart than their reaches together."""

    centre: Floats
    reach: Floats | None
    label_centre: Floats
    label_reach: Floats

    @classmethod
    def by_sides(cls, boxes: Floats, labels: Floats, axis: int, share: float, pixel: float) -> "_AxisTest":
        """At IoU ≥ t the share of each side is (1 − t) / (2 + 2t); merely to touch, it is a half."""
        side, label_side = boxes[:, axis + 2], labels[:, axis + 2]
        return cls(
            boxes[:, axis] + 0.5 * side,
            share * side,
            labels[:, axis] + 0.5 * label_side,
            share * (label_side + 2 * pixel) + 1e-6,
        )

    def passed(self, places: Ints, label: Ints) -> tuple[Ints, Ints]:
        offset = self.centre.take(places)
        offset -= self.label_centre.take(label)
        np.abs(offset, out=offset)
        if self.reach is not None:
            offset -= self.reach.take(places)
        near = np.flatnonzero(offset <= self.label_reach.take(label))
        return places.take(near), label.take(near)


def box_pairs(
    group: Ints,
    boxes: Floats,
    label_group: Ints,
    label_boxes: Floats,
    floor: float,
    crowd: Bools | None = None,
    pixel: float = 0.0,
) -> Pairs:
    """Every pair within one group (a small non-negative number) with IoU ≥ `floor` > 0, by rising label.

    At IoU ≥ t, two centres are at most (1 − t) / 2t of the label's side apart. Predictions are sorted
    by group and centre x, so each label's candidates are one range; centre y rejects most of those.
    """
    if not len(boxes) or not len(label_boxes):
        return no_pairs()
    factor: Floats | float = (1 - floor) / (2 * floor)
    if crowd is not None and floor != 0.5:  # half of a prediction inside a crowd puts its centre there
        factor = np.where(crowd, 0.5 if floor > 0.5 else 1e12, factor)
    x, y = (label_boxes[:, axis] + 0.5 * label_boxes[:, axis + 2] for axis in (0, 1))
    reach_x, reach_y = ((label_boxes[:, side] + pixel) * factor + 1e-6 for side in (2, 3))

    order, candidates = _candidates(group, boxes, label_group, (x, y), (reach_x, reach_y))
    if floor < 0.5:  # that bound is then wide, and one on both boxes' sides is sharper
        share = (1 - floor) / (2 + 2 * floor) if crowd is None else 0.5
        ordered = boxes.take(order, axis=0)
        tests = [_AxisTest.by_sides(ordered, label_boxes, axis, share, pixel) for axis in (1, 0)]
    else:
        tests = [_AxisTest((boxes[:, 1] + 0.5 * boxes[:, 3]).take(order), None, y, reach_y)]
    found = []
    for places, label in candidates:
        for test in tests:
            places, label = test.passed(places, label)
        prediction = order.take(places)
        in_crowd = None if crowd is None else crowd.take(label)
        iou = box_iou(boxes.take(prediction, axis=0), label_boxes.take(label, axis=0), in_crowd, pixel)
        found.append(Pairs(prediction, label, iou).take(np.flatnonzero(iou >= floor)))
    return concatenated(found)


def touching(
    group: Ints, boxes: Floats, label_group: Ints, label_boxes: Floats
) -> Iterator[tuple[Ints, Ints]]:
    """The rows of the pairs within one group whose boxes touch, by rising label, a chunk at a time.

    Bounds can prune shapes only so: a thin whisker changes a mask's box, and hardly its IoU.
    """
    widest, tallest = np.zeros((2, _SLOTS))
    np.maximum.at(widest, group % _SLOTS, boxes[:, 2])
    np.maximum.at(tallest, group % _SLOTS, boxes[:, 3])
    x, y = (label_boxes[:, axis] + 0.5 * label_boxes[:, axis + 2] for axis in (0, 1))
    reach_x = 0.5 * (label_boxes[:, 2] + widest[label_group % _SLOTS]) + 1e-6
    reach_y = 0.5 * (label_boxes[:, 3] + tallest[label_group % _SLOTS]) + 1e-6
    order, candidates = _candidates(group, boxes, label_group, (x, y), (reach_x, reach_y))
    ordered = boxes.take(order, axis=0)
    tests = [_AxisTest.by_sides(ordered, label_boxes, axis, 0.5, 0.0) for axis in (1, 0)]
    for places, label in candidates:
        for test in tests:
            places, label = test.passed(places, label)
        yield order.take(places), label


def _candidates(
    group: Ints, boxes: Floats, label_group: Ints, centre: tuple[Floats, Floats], reach: tuple[Floats, Floats]
) -> tuple[Ints, Iterator[tuple[Ints, Ints]]]:
    """An order of the boxes; and in chunks, places in it that may be in reach of a label, with that label.

    A range on x alone spans an image's height, which in a dense one holds ever more boxes. There each
    horizontal band is a group of its own, and a label looks in every band that it reaches.
    """
    (x, y), (reach_x, reach_y) = centre, reach
    order, first, counts = _ranges_on_x(group, boxes, label_group, x - reach_x, x + reach_x, x)
    if counts.sum() <= _DENSE * (len(boxes) + len(x)):
        return order, chunked_ranges(first, counts)
    top, span = y.min(), float(np.ptp(y))
    height = max(2 * float(np.minimum(reach_y, span).mean()), span / (_BANDS - 1), 1e-6)

    def band(at: Floats) -> Ints:
        number: Floats = np.clip((at - top) / height, 0, span // height)
        return number.astype(np.int64)

    upper = band(y - reach_y)
    reached = band(y + reach_y) - upper + 1
    label = np.arange(len(x)).repeat(reached)
    group = group.astype(np.int64) * _BANDS + band(boxes[:, 1] + 0.5 * boxes[:, 3])
    label_group = ranges(label_group.astype(np.int64) * _BANDS + upper, reached)
    order, first, counts = _ranges_on_x(
        group, boxes, label_group, (x - reach_x)[label], (x + reach_x)[label], x
    )
    return order, ((places, label.take(at)) for places, at in chunked_ranges(first, counts))


def _ranges_on_x(
    group: Ints, boxes: Floats, label_group: Ints, left: Floats, right: Floats, label_x: Floats
) -> tuple[Ints, Ints, Ints]:
    """The predictions' order by group and centre x, and each label's first place and count in it."""
    row_bits = len(boxes).bit_length()
    group_bits = int(max(group.max(), label_group.max())).bit_length()
    x_bits = min(62 - row_bits - group_bits, 20)
    origin, steps = label_x.min(), (1 << x_bits) - 1
    scale = steps / max(float(label_x.max() - origin), 1.0)

    def packed(groups: Ints, x: Floats) -> Ints:
        x -= origin
        x *= scale
        keys = groups.astype(np.int64)
        keys <<= x_bits
        keys |= np.clip(x, 0, steps, out=x).astype(np.int64)
        keys <<= row_bits
        return keys

    keys = packed(group, boxes[:, 0] + 0.5 * boxes[:, 2])
    keys |= np.arange(len(boxes))
    keys.sort()
    first = np.searchsorted(keys, packed(label_group, left))
    last = np.searchsorted(keys, packed(label_group, right) + (1 << row_bits))
    keys &= (1 << row_bits) - 1
    return keys, first, last - first
