"""The square of a photo that shows some boxes close up, in the gallery, the suspect card and the reports."""

import math
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Floats, Pixels
from reviewer.core.geometry import to_corners

CONTEXT = 1.6
"""A crop's side as a multiple of its boxes' extent, where the photo has that much."""
MARGIN = 0.025
"""The share of a crop that stays clear around its boxes, even at the edge of the photo."""
LEAST_PIXELS, LEAST_SHARE = 64.0, 0.02
"""A crop spans at least this many pixels, and this share of the photo's longer side."""

Size = tuple[float, float]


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

    def shrink(self, side: int) -> int:
        """The most that decoding may divide the photo's sides by, and still fill `side` pixels."""
        return 1 << int(math.log2(min(max(self.side / side, 1), 8)))

    def cut(self, photo: Pixels, frame: Size | None, side: int) -> tuple[Pixels, tuple[int, int]]:
        """The photo's part of the window scaled to `side`, and its corner there. Black if it has no part."""
        import cv2

        size, origin = np.array(photo.shape[1::-1]), np.array([self.x, self.y])
        scale = size / (frame or size)
        source = np.array([np.floor(origin * scale), np.ceil((origin + self.side) * scale)]).clip(0, size)
        (left, top), (right, bottom) = source.astype(int).tolist()
        (x, y), (far_x, far_y) = ((source / scale - origin) * side / self.side).round().astype(int).tolist()
        if far_x <= x or far_y <= y:
            return np.zeros((side, side, 3), np.uint8), (0, 0)
        zoom = (far_x - x) / (right - left)
        method = cv2.INTER_AREA if zoom < 0.6 else cv2.INTER_LINEAR if zoom <= 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(photo[top:bottom, left:right], (far_x - x, far_y - y), interpolation=method)
        return np.asarray(scaled, np.uint8), (x, y)
