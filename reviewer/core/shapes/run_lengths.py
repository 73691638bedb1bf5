"""Rasters as runs of pixels down the columns, and COCO's strings for them.

The pixel at a column and a row has the position `column * height + row`.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Bools, Floats, Ints, bounds, ranges

Bytes = NDArray[np.uint8]

MAX_SIDE = 46_000
"""Of a raster, so that a position fits 31 bits."""
_MOST_GROUPS = 7
"""Of five bits, in one number of a string."""


class Runs(NamedTuple):
    """The foreground of several masks. Each mask's runs rise, and do not overlap."""

    start: Ints
    stop: Ints
    first: Ints
    """Mask `m` has runs `first[m]:first[m + 1]`."""

    @classmethod
    def of(cls, start: Ints, stop: Ints, owner: Ints, count: int) -> Self:
        """The union of each of `count` owners' runs, which may be empty, overlap and come in any order."""
        filled = np.flatnonzero(stop > start)
        base = owner.take(filled).astype(np.int64) << 32
        start, stop = (np.sort(base + ends.take(filled), kind="stable") for ends in (start, stop))
        apart = np.ones(len(start) + 1, bool)
        np.greater(start[1:], stop[:-1], out=apart[1:-1])
        start, stop = start[apart[:-1]], stop[apart[1:]]
        return cls(start & 0xFFFFFFFF, stop & 0xFFFFFFFF, bounds(start >> 32, count))

    @classmethod
    def gathered(cls, parts: Sequence[tuple[Ints, "Runs"]], count: int) -> "Runs":
        """`count` masks, from parts that each hold those of some rising rows."""
        counts = np.zeros(count, np.int64)
        for rows, part in parts:
            if len(rows) == count:
                return part
            counts[rows] = np.diff(part.first)
        first = np.append(0, np.cumsum(counts))
        start, stop = np.empty((2, first[-1]), np.int64)
        for rows, part in parts:
            places = ranges(first[rows], counts[rows])
            start[places], stop[places] = part.start, part.stop
        return cls(start, stop, first)

    def area(self) -> Ints:
        return sums(self.stop - self.start, self.first)

    def extent(self) -> tuple[Ints, Ints]:
        """Each mask's first position, and the one after its last; 0 and 0 if it is empty."""
        low, high = np.zeros((2, len(self.first) - 1), np.int64)
        filled = np.flatnonzero(np.diff(self.first))
        low[filled], high[filled] = self.start[self.first[filled]], self.stop[self.first[filled + 1] - 1]
        return low, high

    def bounds(self, height: Ints) -> Floats:
        """(masks, 4) the box of each mask's pixels; zeros if it has none."""
        boxes, counts = np.zeros((len(height), 4)), np.diff(self.first)
        if len(filled := np.flatnonzero(counts)):
            heights, heads, (low, high) = height.repeat(counts), self.first[filled], self.extent()
            row, height = self.start % heights, height[filled]
            top = np.minimum.reduceat(row, heads)
            bottom = np.maximum.reduceat(row + (self.stop - self.start), heads)
            top[bottom > height] = 0  # A run goes on in the next column.
            left, right = low[filled] // height, (high[filled] - 1) // height + 1
            boxes[filled] = np.column_stack([left, top, right - left, np.minimum(bottom, height) - top])
        return boxes


class Bitmap(NamedTuple):
    """The part of a raster that holds a mask."""

    left: int
    top: int
    pixels: Bools
    """(height, width)"""

    @classmethod
    def of(cls, runs: Runs, height: int) -> Self:
        """From the runs of one mask."""
        left, top, across, down = runs.bounds(np.array([height]))[0].astype(int).tolist()
        shift = runs.start // height * (height - down) + left * down + top
        edges = np.column_stack([runs.start - shift, runs.stop - shift]).ravel()
        counts = np.diff(edges, prepend=0, append=across * down)
        return cls(left, top, (np.arange(len(counts)) % 2 == 1).repeat(counts).reshape(across, down).T)

    def runs(self, size: Sequence[int]) -> Runs:
        """In a raster of this width and height, without what lies outside it."""
        left, top = max(self.left, 0), max(self.top, 0)
        across, down = max(size[0] - left, 0), max(size[1] - top, 0)
        inside = self.pixels[top - self.top :, left - self.left :][:down, :across]
        framed = np.zeros((inside.shape[1], inside.shape[0] + 2), bool)
        framed[:, 1:-1] = inside.T
        column, row = np.divmod(np.flatnonzero(framed[:, 1:] != framed[:, :-1]), inside.shape[0] + 1)
        edges = (column + left) * size[1] + row + top
        return Runs.of(edges[::2], edges[1::2], np.zeros(len(edges) // 2, np.int64), 1)

    def encoded(self, size: Sequence[int]) -> str:
        """COCO's string, for a raster of this width and height."""
        return strings(self.runs(size), size[0] * size[1])[0].decode()

    def resampled(self, scale: Floats, offset: Floats, size: Sequence[int]) -> "Bitmap":
        """At `point * scale + offset` in a raster of `size`. Each pixel takes the one under its centre."""
        firsts, sources = [], []
        for axis, corner in enumerate((self.left, self.top)):
            source = np.floor((np.arange(size[axis]) + 0.5 - offset[axis]) / scale[axis]) - corner
            inside = (source >= 0) & (source < self.pixels.shape[1 - axis])
            firsts.append(int(inside.argmax()))
            sources.append(source[inside].astype(np.intp))
        return Bitmap(firsts[0], firsts[1], self.pixels[sources[1]][:, sources[0]])


def sums(values: NDArray[np.generic], first: Ints) -> Ints:
    """The sum of each `values[first[i]:first[i + 1]]`, where `first` ends with their number."""
    totals, filled = np.zeros(len(first) - 1, np.int64), np.flatnonzero(np.diff(first))
    totals[filled] = np.add.reduceat(values, first[filled], dtype=np.int64)
    return totals


def encode(counts: Ints) -> str:
    """COCO's string for the lengths of background and foreground in turn."""
    return _spelt(counts, np.array([0, len(counts)]))[0].decode()


def strings(runs: Runs, pixels: int) -> tuple[bytes, Ints]:
    """COCO's strings for masks in rasters of so many pixels, joined, and the places that bound them."""
    edges = np.insert(np.column_stack([runs.start, runs.stop]).ravel(), 2 * runs.first[1:], pixels)
    first = 2 * runs.first + np.arange(len(runs.first))
    counts = np.diff(edges, prepend=0)
    counts[first[:-1]] = edges[first[:-1]]
    full = counts[first[1:] - 1] == 0  # A mask that holds the last pixel has no background after it.
    return _spelt(np.delete(counts, first[1:][full] - 1), first - np.append(0, np.cumsum(full)))


def _spelt(counts: Ints, first: Ints) -> tuple[bytes, Ints]:
    """The strings of `counts[first[m]:first[m + 1]]`, and where each starts."""
    values, place = counts.astype(np.int64), np.arange(len(counts)) - first[:-1].repeat(np.diff(first))
    values[2:] -= counts[:-2] * (place[2:] > 2)
    lengths = 1 + np.searchsorted(
        16 << np.arange(0, 5 * (_MOST_GROUPS - 1), 5), values ^ values >> 63, "right"
    )
    starts = np.append(0, np.cumsum(lengths))
    text = 80 + (values.repeat(lengths) >> 5 * (np.arange(starts[-1]) - starts[:-1].repeat(lengths)) & 31)
    text[starts[1:] - 1] -= 32
    return text.astype(np.uint8).tobytes(), starts[first]


def decode(text: Bytes, first: Ints, pixels: Ints) -> tuple[Runs, Bools]:
    """The runs of the strings `text[first[m]:first[m + 1]]`, and which strings are damaged.

    No string is empty. A damaged one, whose runs go backwards or beyond its raster's `pixels`, has no runs.
    """
    values, first = _numbers(text, first)
    counts = np.diff(first) // 2  # The background after the last run is not needed.
    paired = np.ones(len(values), bool)
    paired[first[1:][np.diff(first) % 2 == 1] - 1] = False
    values, first = values.compress(paired), np.append(0, np.cumsum(counts))
    heads, filled = first[:-1][counts > 0], counts > 0

    # From the fourth on, a number is the difference from the one two before it.
    gaps, lengths = values[::2], values[1::2]
    leading, gaps[heads] = gaps[heads], 0
    gaps, lengths = _running_sums(gaps, heads), _running_sums(lengths, heads)
    gaps[heads] = leading
    stop = _running_sums(gaps + lengths, heads)
    runs, damaged = Runs(stop - lengths, stop, first), np.zeros(len(counts), bool)
    damaged[filled] = stop[first[1:][filled] - 1] > pixels[filled]
    if min(gaps.min(initial=0), lengths.min(initial=0)) < 0:
        damaged |= sums((gaps < 0) | (lengths < 0), first) > 0
    if damaged.any():
        sound = ~damaged.repeat(counts)
        runs = Runs(runs.start[sound], stop[sound], np.append(0, np.cumsum(counts * ~damaged)))
    return runs, damaged


def _numbers(text: Bytes, first: Ints) -> tuple[Ints, Ints]:
    """The numbers that the strings spell, and where each string's start."""
    codes = text - np.uint8(48)
    ends = codes < 32
    ends[first[1:] - 1] = True
    low, goes_on = (codes & 31).astype(np.int16), ~ends
    short = (low << 11) >> 11  # A number's last group has its sign.
    longer = ends.copy()
    for back in (1, 2):  # Three groups fit 16 bits, and whole arrays are quicker than picking from them.
        longer[back:] &= goes_on[:-back]
        longer[:back] = False
        short[back:] += longer[back:] * (short[back:] * 31 + low[:-back])
    lasts, places = np.flatnonzero(ends), np.flatnonzero(longer[3:] & goes_on[:-3])
    values, owner = short.take(lasts).astype(np.int64), np.searchsorted(lasts, places)
    for _ in range(3, _MOST_GROUPS):
        values[owner] = values[owner] * 32 + low[places]
        further = goes_on[places - 1]
        places, owner = places[further] - 1, owner[further]
    return values, np.searchsorted(lasts, first)


def _running_sums(values: Ints, heads: Ints) -> Ints:
    """The cumulative sum, starting again at each head. It overwrites `values`."""
    if len(heads) > 1:
        values[heads[1:]] -= np.add.reduceat(values, heads)[:-1]
    return np.cumsum(values)
