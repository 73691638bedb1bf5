"""The IoU of masks, on pycocotools' pixels, from their runs alone."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, Rows, chunked_ranges
from reviewer.core.shapes import Masks
from reviewer.core.shapes.polygons import Rings
from reviewer.core.shapes.run_lengths import MAX_SIDE, Runs
from reviewer.core.tables import Boxes
from reviewer.metrics.overlap.rotated import rotated_of
from reviewer.metrics.overlap.shaped import Comparison, RegionOverlap, iou_of, listed

_APART = 2.0**31
"""More than any position, so that the masks of one side can lie in a row on one axis."""


def masks_of(table: Boxes, rows: Ints) -> Masks:
    """Each row's mask; else its rotated or upright box, filled."""
    own = table.shapes.mask if table.shapes else None
    masks = Masks.blank(len(rows)) if own is None else own.take(rows).parsed()
    if not (count := len(bare := np.flatnonzero(~masks.present))):
        return masks
    rings = Rings(rotated_of(table, rows[bare]).corners.reshape(-1, 2), np.full(count, 4), np.arange(count))
    return masks.put(bare, Masks.from_rings(rings, count))


class _Rasters:
    def __init__(self, one: Runs, other: Runs) -> None:
        self._runs, self._counts = one, np.diff(one.first)
        self._areas = one.area().astype(np.float64), other.area().astype(np.float64)
        self._extents = one.extent(), other.extent()
        # How many of the other side's pixels lie before a position is a line with a bend at each run's ends.
        base = (np.arange(len(other.first) - 1) * _APART).repeat(np.diff(other.first))
        self._bends, self._covered = np.zeros((2, 2 * len(base) + 1))
        self._bends[1::2], self._bends[2::2] = other.start + base, other.stop + base
        self._covered[2::2] = np.cumsum(other.stop - other.start)
        self._covered[3::2] = self._covered[2:-1:2]

    def reach(self, floor: float) -> tuple[Floats, Floats]:
        """On the axis of positions."""
        one, other = (np.column_stack([low, 0.0 * low, high - low, 0.0 * low]) for low, high in self._extents)
        return one, other

    def iou(self, one: Ints, other: Ints, crowd: Bools, floor: float) -> Floats:
        area, other_area, base = self._areas[0][one], self._areas[1][other], other.astype(np.float64) * _APART
        low, high = self._extents[0]
        most = np.minimum(self._inside(low[one], high[one], base), area)
        near = np.flatnonzero((most > 0) & (iou_of(most, area, other_area, crowd) >= floor))
        shared, runs, base = np.zeros(len(one)), self._runs, base[near]
        for places, pair in chunked_ranges(runs.first[one[near]], self._counts[one[near]]):
            inside = self._inside(runs.start.take(places), runs.stop.take(places), base.take(pair))
            shared[near] += np.bincount(pair, inside, len(near))
        return iou_of(shared, area, other_area, crowd)

    def _inside(self, start: Ints, stop: Ints, base: Floats) -> Floats:
        """How many pixels between two positions belong to the other side's mask at `base`."""
        ends = np.empty((len(base), 2))
        np.add(start, base, out=ends[:, 0])
        np.add(stop, base, out=ends[:, 1])
        covered = np.interp(ends, self._bends, self._covered)
        return np.asarray(covered[:, 1] - covered[:, 0])


@dataclass(frozen=True)
class MaskOverlap(RegionOverlap):
    AT_ONCE = 1 << 11

    def compare(self, table: Boxes, rows: Ints, other: Boxes, other_rows: Ints) -> Comparison:
        """An image of unknown size takes that of a raster on it."""
        masks = masks_of(table, rows), masks_of(other, other_rows)
        images, image = np.unique(np.append(table.image[rows], other.image[other_rows]), return_inverse=True)
        frames = table.images.frames[images]
        if np.isnan(frames).any():
            own, stated = np.concatenate([side.size for side in masks]), np.full(frames.shape, MAX_SIDE)
            stated[image[own[:, 0] > 0]] = own[own[:, 0] > 0]
            frames = np.where(np.isnan(frames), stated, frames)
        sizes = np.ceil(frames).clip(1, MAX_SIDE).astype(np.int64)[image]
        return _Rasters(masks[0].runs(sizes[: len(rows)]), masks[1].runs(sizes[len(rows) :]))

    def own_area(self, table: Boxes, rows: Rows) -> Floats:
        return masks_of(table, listed(table, rows)).area()
