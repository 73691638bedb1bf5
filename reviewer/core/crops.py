"""The square of a photo that shows some objects close up, and the lines that draw their shapes.

The gallery, the suspect card and the reports share both.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from reviewer.core.arrays import Floats, Pixels
from reviewer.core.geometry import to_corners
from reviewer.core.lazy import lazy
from reviewer.core.photo_strips import WHOLE, Area, Part, shrink_for
from reviewer.core.shapes import Keypoints, Shapes

CONTEXT = 1.6
"""A crop's side as a multiple of its boxes' extent, where the photo has that much."""
MARGIN = 0.025
"""The share of a crop that stays clear around its boxes, even at the edge of the photo."""
LEAST_PIXELS, LEAST_SHARE = 64.0, 0.02
"""A crop spans at least this many pixels, and this share of the photo's longer side."""
SURE_POINT = 0.3
"""A predicted keypoint under this confidence is a guess at what is out of sight, and is not drawn."""

Size = tuple[float, float]


@dataclass(frozen=True, eq=False)
class ShapeLines:
    """What draws one object's shape."""

    rings: Sequence[Floats] = ()
    """Closed lines, each (points, 2)."""
    limbs: Floats = field(default_factory=lambda: np.zeros((0, 2, 2)))
    """(limbs, 2 ends, 2)"""
    points: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    """(points, 3) x, y and the visibility of the keypoints that are drawn: 1 is occluded, 2 visible."""

    @classmethod
    def of(
        cls, shapes: Shapes | None, row: int, shape: str | None, *, predicted: bool = False
    ) -> Self | None:
        """A row as one of `SHAPES`, or with None as all that it has. None where that is only its box."""
        if shapes is None or shape == "box":
            return None
        lines = cls()
        if (
            shapes.keypoints is not None
            and shape in ("keypoints", None)
            and shapes.keypoints.skeleton[row] >= 0
        ):
            lines = cls._of_pose(shapes.keypoints, row, predicted)
        regions = (shapes.mask, shapes.rotated) if shape == "mask" else (shapes.rotated, shapes.mask)
        for column in regions if shape != "keypoints" else ():
            if column is not None and (rings := column.outline(row)):
                return replace(lines, rings=rings)
        return lines if len(lines.points) else None

    @classmethod
    def _of_pose(cls, keypoints: Keypoints, row: int, predicted: bool) -> Self:
        skeleton = keypoints.skeletons[keypoints.skeleton[row]]
        points = keypoints.points[row, : len(skeleton.names)].copy()
        if predicted:
            sure = points[:, 2] >= SURE_POINT
            points[:, 2] = 2 * (sure if sure.any() else points.any(axis=1))
        edges, drawn = np.array(skeleton.edges, np.int64).reshape(-1, 2), points[:, 2] > 0
        return cls((), points[edges[drawn[edges].all(axis=1)], :2], points[drawn])

    @lazy
    def bounds(self) -> Floats:
        every = np.concatenate([*self.rings, self.points[:, :2]])
        return np.concatenate([every.min(axis=0), np.ptp(every, axis=0)])

    def transformed(self, scale: Floats, offset: Floats) -> Self:
        """With each point at `point * scale + offset`. Both are (2,)."""
        points = self.points * np.append(scale, 1) + np.append(offset, 0)
        return type(self)([ring * scale + offset for ring in self.rings], self.limbs * scale + offset, points)


class CropWindow(NamedTuple):
    """In the pixels that the boxes are measured in. It may reach past the photo."""

    x: float
    y: float
    side: float

    @classmethod
    def around(cls, boxes: Floats, frame: Size | None) -> "CropWindow":
        """For (n, 4) boxes on a photo of this width and height, if known."""
        corners = to_corners(boxes)
        low, high = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
        extent = float((high - low).max())
        side = max(extent * CONTEXT, LEAST_PIXELS)
        if frame:
            side = max(min(max(side, LEAST_SHARE * max(frame)), *frame), extent * (1 + 4 * MARGIN))
        origin = (low + high - side) / 2
        if frame:  # slide it onto the photo, or centre the photo in it; but never lose a box
            spare, margin = np.array(frame) - side, side * MARGIN
            origin = np.where(spare < 0, spare / 2, np.clip(origin, 0, spare))
            origin = origin.clip(high - side + margin, low - margin)
        return cls(float(origin[0]), float(origin[1]), side)

    def place(self, boxes: Floats, side: float) -> Floats:
        """Where (n, 4) boxes lie once the window is scaled to `side`."""
        placed: Floats = (boxes - (self.x, self.y, 0, 0)) * (side / self.side)
        return placed

    def wanted(self, frame: Size | None, side: int) -> tuple[Area, int]:
        """The area to decode, and the most that its sides may be divided by to still fill `side` pixels."""
        if not frame:
            return WHOLE, 1
        (width, height), (x, y, span) = frame, self
        return (x / width, y / height, (x + span) / width, (y + span) / height), shrink_for(span / side)

    def cut(self, part: Part, frame: Size | None, side: int) -> tuple[Pixels, tuple[int, int]]:
        """The photo's part of the window scaled to `side`, and its corner there. Black if it has no part."""
        import cv2

        photo, (low, high) = part.pixels, np.reshape(part.area, (2, 2))
        size, whole = np.array(photo.shape[1::-1]), np.array(frame or part.whole_size)
        origin, scale = np.array([self.x, self.y]) - low * whole, size / ((high - low) * whole)
        source = np.array([np.floor(origin * scale), np.ceil((origin + self.side) * scale)]).clip(0, size)
        (left, top), (right, bottom) = source.astype(int).tolist()
        (x, y), (far_x, far_y) = ((source / scale - origin) * side / self.side).round().astype(int).tolist()
        if far_x <= x or far_y <= y:
            return np.zeros((side, side, 3), np.uint8), (0, 0)
        zoom = (far_x - x) / (right - left)
        method = cv2.INTER_AREA if zoom < 0.6 else cv2.INTER_LINEAR if zoom <= 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(photo[top:bottom, left:right], (far_x - x, far_y - y), interpolation=method)
        return np.asarray(scaled, np.uint8), (x, y)
