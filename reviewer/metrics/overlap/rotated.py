"""The overlap of rotated boxes: the exact IoU of two quadrilaterals, and Ultralytics' ProbIoU."""

import math
from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, Rows, picked
from reviewer.core.shapes import Rotated
from reviewer.core.tables import Boxes
from reviewer.metrics.overlap.shaped import Comparison, RegionOverlap, iou_of

_NO_AREA = 1e-9
"""In square pixels. Rounding leaves a flat quadrilateral about this much."""
_PAIRS_AT_ONCE = 2048
_EPSILON = 1e-7


def rotated_of(table: Boxes, rows: Rows) -> Rotated:
    """Each row's rotated box; else its four-point polygon; else its upright box."""
    shapes, upright = table.shapes, Rotated.upright
    if shapes is None:
        return upright(picked(table.xywh, rows))
    if shapes.rotated is not None:
        own = shapes.rotated.take(rows)
    elif shapes.mask is not None:
        own = Rotated(shapes.mask.take(rows).quadrilaterals())
    else:
        return upright(picked(table.xywh, rows))
    if own.present.all():
        return own
    return Rotated(
        np.where(own.present[:, None, None], own.corners, upright(picked(table.xywh, rows)).corners)
    )


def shared_area(first: Floats, second: Floats) -> Floats:
    """(pairs,) the area that (pairs, 4, 2) quadrilaterals share; negative if they wind in opposite ways.

    A polygon is a signed sum of the regions under its edges, and two such regions share what lies under
    the lower edge. So this is a sum, over pairs of edges, of the area between the two where their x meet.
    It needs no convexity, and no test of which side a point is on.
    """
    origin = first[:, :1]
    x, y = np.ascontiguousarray((first - origin).T)[:, :, None]
    other_x, other_y = np.ascontiguousarray((second - origin).T)[:, None]
    run, rise = (np.roll(values, -1, axis=0) - values for values in (x, y))
    other_run, other_rise = (np.roll(values, -1, axis=1) - values for values in (other_x, other_y))
    left = np.maximum(np.minimum(x, x + run), np.minimum(other_x, other_x + other_run))
    width = np.minimum(np.maximum(x, x + run), np.maximum(other_x, other_x + other_run)) - left
    np.maximum(width, 0, out=width)
    slope, other_slope = (
        rise / np.where(run, run, np.inf),
        other_rise / np.where(other_run, other_run, np.inf),
    )
    gap = (y + slope * (left - x)) - (other_y + other_slope * (left - other_x))
    far_gap = gap + (slope - other_slope) * width
    total = np.abs(gap) + np.abs(far_gap)
    total += (
        2 * np.minimum(gap * far_gap, 0) / np.maximum(total, 1e-300)
    )  # Edges that cross make two triangles.
    total *= width * np.sign(run) * np.sign(other_run)
    area: Floats = total.sum(axis=(0, 1)) / -4
    return area


class _Polygons:
    def __init__(self, one: Rotated, other: Rotated) -> None:
        self._corners = one.corners, other.corners
        self._bounds = one.bounds(), other.bounds()
        self._areas = [np.where(side.area() > _NO_AREA, side.signed_area(), 0.0) for side in (one, other)]

    def reach(self, floor: float) -> tuple[Floats, Floats]:
        return self._bounds

    def iou(self, one: Ints, other: Ints, crowd: Bools, floor: float) -> Floats:
        signed, other_signed = self._areas[0].take(one), self._areas[1].take(other)
        area, other_area = np.abs(signed), np.abs(other_signed)
        (x, y, w, h), (ox, oy, ow, oh) = (
            self._bounds[0].take(one, axis=0).T,
            self._bounds[1].take(other, axis=0).T,
        )
        across, down = (
            np.minimum(x + w, ox + ow) - np.maximum(x, ox),
            np.minimum(y + h, oy + oh) - np.maximum(y, oy),
        )
        smaller = np.minimum(area, other_area)
        most = np.minimum(smaller, np.maximum(across, 0) * np.maximum(down, 0))
        near = np.flatnonzero((most > 0) & (iou_of(most, area, other_area, crowd) >= floor - 1e-9))
        shared = np.zeros(len(one))
        for first in range(0, len(near), _PAIRS_AT_ONCE):
            part = near[first : first + _PAIRS_AT_ONCE]
            shared[part] = shared_area(
                self._corners[0].take(one[part], 0), self._corners[1].take(other[part], 0)
            )
        return iou_of(np.clip(shared * np.sign(signed * other_signed), 0, smaller), area, other_area, crowd)


class Gaussians:
    """Each box as the Gaussian with the mean and covariance of the smallest rectangle around it."""

    def __init__(self, one: Rotated, other: Rotated) -> None:
        self._sides = self._moments(one), self._moments(other)

    @staticmethod
    def _moments(boxes: Rotated) -> Floats:
        """(5, rows) the mean x and y, the variances of x and y, and their covariance."""
        x, y, width, height, angle = boxes.rectangles().T
        along, across, cos, sin = width**2 / 12, height**2 / 12, np.cos(angle), np.sin(angle)
        variances = along * cos**2 + across * sin**2, along * sin**2 + across * cos**2
        return np.stack([x, y, *variances, (along - across) * cos * sin])

    def reach(self, floor: float) -> tuple[Floats, Floats]:
        """The distance is at least Δx² / 4(a + a'), where a and a' are the variances of x; so also for y."""
        most = -math.log(max(1 - (1 - floor) ** 2, 1e-300))
        halves = (2 * np.sqrt(most * side[2:4]) + 0.01 for side in self._sides)
        one, other = (
            np.concatenate([s[:2] - half, 2 * half]).T for s, half in zip(self._sides, halves, strict=True)
        )
        return one, other

    def iou(self, one: Ints, other: Ints, crowd: Bools, floor: float) -> Floats:
        first, second = self._sides[0][:, one], self._sides[1][:, other]
        (x, y), (a, b, c) = first[:2] - second[:2], first[2:] + second[2:]
        own, others = (np.maximum(side[2] * side[3] - side[4] ** 2, 0) for side in (first, second))
        joint = np.maximum(a * b - c**2, 0)
        distance = (a * y**2 + b * x**2 - 2 * c * x * y) / (4 * (joint + _EPSILON))
        distance += np.log(joint / (4 * np.sqrt(own * others) + _EPSILON) + _EPSILON) / 2
        iou = 1 - np.sqrt(1 - np.exp(-np.clip(distance, _EPSILON, 100)) + _EPSILON)
        return np.where(own * others > 0, np.maximum(iou, 0), 0.0)


@dataclass(frozen=True)
class PolygonOverlap(RegionOverlap):
    """The IoU of quadrilaterals, convex or not."""

    def compare(self, table: Boxes, rows: Ints, other: Boxes, other_rows: Ints) -> Comparison:
        return _Polygons(rotated_of(table, rows), rotated_of(other, other_rows))

    def own_area(self, table: Boxes, rows: Rows) -> Floats:
        return rotated_of(table, rows).area()


@dataclass(frozen=True)
class ProbOverlap(PolygonOverlap):
    """ProbIoU: 1 less the Hellinger distance of two Gaussians. It cannot see a square turn."""

    def compare(self, table: Boxes, rows: Ints, other: Boxes, other_rows: Ints) -> Comparison:
        return Gaussians(rotated_of(table, rows), rotated_of(other, other_rows))
