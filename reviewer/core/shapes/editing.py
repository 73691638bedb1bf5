"""Changing one object's `Shape`, and measuring it. All lengths are in pixels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from reviewer.core.arrays import Floats
from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE, Box, as_box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Masks, Shape, Shapes
from reviewer.core.shapes.rectangles import refitted
from reviewer.core.shapes.run_lengths import MAX_SIDE, Bitmap

VISIBLE = 0.5
"""A predicted keypoint with less confidence than this becomes an unlabelled one."""

Move = Callable[[Floats], Floats]
"""From (points, 2) to their new places."""


class _Table(Protocol):
    @property
    def shapes(self) -> Shapes | None: ...


def sound(shape: Shape | None) -> Shape | None:
    """With plain numbers in tuples, whatever sequences a caller gave."""
    if shape is None:
        return None
    try:
        corners, keypoints, *rings = map(flat, (shape.corners, shape.keypoints, *shape.polygons))
        width, height = map(int, shape.size)
        sized = not shape.runs or (
            shape.runs.isascii() and 0 < min(width, height) <= max(width, height) <= MAX_SIDE
        )
        counted = len(corners) in (0, 8) and not len(keypoints) % 3 and not any(len(r) % 2 for r in rings)
        finite = (np.abs(np.concatenate([corners, keypoints, *rings])) < MAX_COORDINATE).all()
        if sized and counted and finite and not (rings and shape.runs):
            size = (width, height) if shape.runs else (0, 0)
            return Shape(corners, tuple(rings), "" + shape.runs, size, keypoints, "" + shape.skeleton)
    except (AttributeError, TypeError, ValueError, OverflowError):
        pass
    text = tr(
        "A shape needs finite numbers: four corners, polygons of x and y, runs with their size, "
        "or keypoints of x, y and visibility."
    )
    raise InputError(text)


def parts(shape: Shape | None) -> dict[str, Shape]:
    """Each kind that a shape has as a shape of its own, by its name in `SHAPES`, the plainest first."""
    shape = shape or Shape()
    every = {
        "rotated": Shape(shape.corners),
        "mask": Shape(polygons=shape.polygons, runs=shape.runs, size=shape.size),
        "keypoints": Shape(keypoints=shape.keypoints, skeleton=shape.skeleton),
    }
    return {name: p for name, p in every.items() if p.corners or p.polygons or p.runs or p.keypoints}


def joined(kinds: dict[str, Shape]) -> Shape | None:
    """The inverse of `parts`."""
    rotated, mask, pose = (kinds.get(name, Shape()) for name in ("rotated", "mask", "keypoints"))
    shape = replace(mask, corners=rotated.corners, keypoints=pose.keypoints, skeleton=pose.skeleton)
    return shape if kinds else None


def bounds(shape: Shape) -> Box:
    """The upright box around its plainest kind; NaN if that is keypoints with none labelled."""
    shapes = Shapes.of([shape])
    return as_box(shapes.bounds()[0] if shapes else np.full(4, np.nan))


def bitmap_of(shape: Shape) -> Bitmap:
    """A raster's pixels, within their own bounds."""
    return Masks.of([shape]).bitmap(0)


def moved(shape: Shape, dx: float, dy: float) -> Shape:
    """A raster moves by whole pixels, and loses those that leave its image."""
    shape = with_points(shape, lambda points: points + np.array([dx, dy]))
    if not shape.runs:
        return shape
    left, top, pixels = bitmap_of(shape)
    bitmap = Bitmap(left + math.floor(dx + 0.5), top + math.floor(dy + 0.5), pixels)
    return replace(shape, runs=bitmap.encoded(shape.size))


def stretched(shape: Shape, old: Box, new: Box) -> Shape:
    """Moved and scaled as a box was. A rotated box is scaled along its own sides, so it keeps its angles."""
    scale, offset = stretch(old, new)
    result = transformed(shape, scale, offset, shape.size)
    if not shape.corners or math.isclose(*scale):
        return result
    return replace(result, corners=flat(refitted(np.reshape(shape.corners, (4, 2)), scale, offset)))


def transformed(shape: Shape, scale: Floats, offset: Floats, frame: Sequence[float]) -> Shape:
    """With each point at `point * scale + offset`. A raster is cut to a `frame` of this width and height."""
    shape = with_points(shape, lambda points: points * scale + offset)
    if not shape.runs:
        return shape
    size = min(math.ceil(frame[0]), MAX_SIDE), min(math.ceil(frame[1]), MAX_SIDE)
    return replace(shape, runs=bitmap_of(shape).resampled(scale, offset, size).encoded(size), size=size)


def stretch(old: Box, new: Box) -> tuple[Floats, Floats]:
    """The scale and the offset, across and down, that take one box to another."""
    scale = np.array([new[side] / old[side] if old[side] else 1.0 for side in (2, 3)])
    return scale, np.array(new[:2]) - scale * old[:2]


def with_points(shape: Shape, move: Move) -> Shape:
    """With its corners, vertices and labelled keypoints moved. A raster stays as it is."""
    keypoints = np.array(shape.keypoints, float).reshape(-1, 3)
    labelled = keypoints[:, 2] > 0
    keypoints[labelled, :2] = move(keypoints[labelled, :2])
    corners, *polygons = (flat(move(np.reshape(ring, (-1, 2)))) for ring in (shape.corners, *shape.polygons))
    return replace(shape, corners=corners, polygons=tuple(polygons), keypoints=flat(keypoints))


def taken_from(predictions: _Table, row: int, shape_name: str) -> Shape | None:
    """One kind of a prediction's shape, as a label would have it. None for "box", or if it has none."""
    kinds = parts(predictions.shapes.record(row) if predictions.shapes else None)
    if shape_name == "keypoints" and (pose := kinds.get("keypoints")):
        points = np.reshape(pose.keypoints, (-1, 3))
        return replace(pose, keypoints=flat([*map(visible, points.tolist())]))
    if shape_name == "mask" and "mask" not in kinds and "rotated" in kinds:
        return Shape(polygons=(kinds["rotated"].corners,))
    if shape_name == "rotated" and "rotated" not in kinds and "mask" in kinds:
        return as_rotated(kinds["mask"])
    return kinds.get(shape_name)


def visible(point: Sequence[float]) -> tuple[float, float, float]:
    """A predicted x, y and confidence as a label's keypoint."""
    return (point[0], point[1], 2.0) if point[2] >= VISIBLE else (0.0, 0.0, 0.0)


def as_rotated(mask: Shape) -> Shape | None:
    """None unless it is one polygon of four points."""
    return Shape(mask.polygons[0]) if list(map(len, mask.polygons)) == [8] else None


def distance(first: Shape | None, second: Shape | None) -> float:
    """How far apart two shapes' points are at most; infinite if their kinds, counts or pixels differ."""
    outlines, numbers = [], []
    for shape in first or Shape(), second or Shape():
        rings = shape.corners, *shape.polygons
        points = np.reshape(shape.keypoints, (-1, 3))
        outlines.append((list(map(len, rings)), shape.runs, points[:, 2].tolist()))
        numbers.append(np.array([*chain(*rings), *points[points[:, 2] > 0, :2].ravel()]))
    return float(np.abs(numbers[0] - numbers[1]).max(initial=0)) if outlines[0] == outlines[1] else math.inf


def flat(points: ArrayLike) -> tuple[float, ...]:
    return tuple(np.asarray(points, float).ravel().tolist())
