"""Box geometry. A box is `x, y, width, height` along the last axis, unless it is called corners."""

import numpy as np

from reviewer.core.arrays import Floats

Box = tuple[float, float, float, float]

MAX_COORDINATE = 1e9
"""A number of this size in a box is damage."""


def as_box(values: Floats) -> Box:
    x, y, width, height = values.tolist()
    return x, y, width, height


def corners(box: Box) -> Box:
    x, y, width, height = box
    return x, y, x + width, y + height


def to_corners(boxes: Floats) -> Floats:
    return np.concatenate([boxes[..., :2], boxes[..., :2] + boxes[..., 2:]], axis=-1)


def from_corners(points: Floats) -> Floats:
    """Boxes from two opposite corners, in either order."""
    first, second = points[..., :2], points[..., 2:]
    return np.concatenate([np.minimum(first, second), np.abs(second - first)], axis=-1)


def clip_boxes(boxes: Floats, frames: Floats) -> Floats:
    """Boxes cut to frames of a width and a height. A NaN side sets no limit; a box inside is kept exactly."""
    points = to_corners(boxes)
    inside = np.fmin(np.maximum(points, 0), np.tile(frames, 2))
    return np.where((inside == points).all(axis=1, keepdims=True), boxes, from_corners(inside))
