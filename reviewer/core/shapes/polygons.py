"""Polygons as flat arrays, and the pixels that pycocotools gives them."""

from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Floats, Ints, ranges, run_heads
from reviewer.core.shapes.run_lengths import Runs

_FINE = 5
"""Edges are walked on a grid this many times finer than the pixels."""


class Rings(NamedTuple):
    """The polygons of several masks."""

    points: Floats
    """(vertices, 2), ring after ring."""
    counts: Ints
    """Each ring's vertices; at least one."""
    owner: Ints
    """Each ring's mask, rising."""

    @property
    def heads(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def bounds(self, count: int) -> Floats:
        """(masks, 4); NaN for a mask with no ring."""
        boxes, firsts = np.full((count, 4), np.nan), run_heads(self.owner)
        low, high = (pick.reduceat(self.points, self.heads[firsts]) for pick in (np.minimum, np.maximum))
        boxes[self.owner[firsts]] = np.concatenate([low, high - low], axis=1)
        return boxes

    def area(self, count: int) -> Floats:
        """(masks,) the sum of the areas of each one's rings."""
        (x, y), heads, strips = self.points.T, self.heads, np.empty(len(self.points))
        np.subtract(x[:-1], x[1:], out=strips[:-1])
        strips[:-1] *= y[:-1] + y[1:]
        lasts = heads + self.counts - 1
        strips[lasts] = (x[lasts] - x[heads]) * (y[lasts] + y[heads])
        doubled = np.add.reduceat(strips, heads)
        return np.bincount(self.owner, np.abs(doubled) / 2, count).astype(np.float64)

    def quadrilaterals(self, count: int) -> Floats:
        corners = np.full((count, 4, 2), np.nan)
        four = (self.counts == 4) & (np.bincount(self.owner)[self.owner] == 1)
        corners[self.owner[four]] = self.points[self.heads[four, None] + np.arange(4)]
        return corners

    def rasterised(self, sizes: Ints) -> Runs:
        """The runs of masks in rasters of (masks, 2) `sizes`. A ring is filled by the even-odd rule.

        Only the places where an edge crosses the middle of a column are visited.
        """
        x, y = (self.points * _FINE + 0.5).astype(np.int64).T
        following, ring = np.arange(1, len(x) + 1), np.arange(len(self.counts)).repeat(self.counts)
        following[self.heads + self.counts - 1] = self.heads
        edges = np.stack([x, y, x.take(following), y.take(following)])
        width, height = sizes[self.owner[ring]].T
        first = np.maximum((np.minimum(x, edges[2]) + 2) // _FINE, 0)
        counts = np.minimum((np.maximum(x, edges[2]) - 3) // _FINE, width - 1) - first + 1
        wide = np.abs(edges[2] - x) >= np.abs(edges[3] - y)
        keys = []
        for chosen, crossings in (wide, _wide_crossings), (~wide, _tall_crossings):
            rows = np.flatnonzero(chosen & (counts > 0))
            count = counts[rows]
            column, heights = ranges(first[rows], count), height[rows].repeat(count)
            row = (crossings(edges[:, rows], column * _FINE + 2, count) + 2) // _FINE
            np.minimum(np.maximum(row, 0, out=row), heights, out=row)
            keys.append(column * heights + row + (ring[rows] << 32).repeat(count))
        toggles = np.sort(np.concatenate(keys))
        start, stop = toggles[::2] & 0xFFFFFFFF, toggles[1::2] & 0xFFFFFFFF
        return Runs.of(start, stop, self.owner.take(toggles[::2] >> 32), len(sizes))


def _wide_crossings(edges: Ints, left: Ints, count: Ints) -> Ints:
    """The smaller y of the step from `left` to `left + 1`, on (4, edges) that are walked along x."""
    x, y, far_x, far_y = np.where(edges[0] > edges[2], edges[[2, 3, 0, 1]], edges)
    slope = (far_y - y) / (far_x - x)
    steps = left - (x - (slope < 0)).repeat(count)
    crossing: Ints = (y.repeat(count) + slope.repeat(count) * steps + 0.5).astype(np.int64)
    return crossing


def _tall_crossings(edges: Ints, left: Ints, count: Ints) -> Ints:
    """The same on edges that are walked along y. The step is estimated, then checked as the walk rounds."""
    x, y, far_x, far_y = np.where(edges[1] > edges[3], edges[[2, 3, 0, 1]], edges)
    slope, x, right = ((far_x - x) / (far_y - y)).repeat(count), x.astype(float).repeat(count), left + 1.0
    steps, rising = np.floor((right - 0.5 - x) / slope), slope > 0
    late = (x + slope * steps + 0.5 < right) != rising
    early = (x + slope * (steps + 1) + 0.5 < right) == rising
    crossing: Ints = y.repeat(count) + steps.astype(np.int64) - late + early
    return crossing
