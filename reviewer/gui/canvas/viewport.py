"""Where the image lies in the widget."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from reviewer.core.arrays import Floats
from reviewer.core.geometry import to_corners
from reviewer.core.photo_strips import Area, shrink_for

MARGIN = 8
MAX_SCALE = 64.0
_CELL = 384


@dataclass
class Viewport:
    frame: tuple[float, float] = (640.0, 480.0)
    """The image's size, in the pixels that boxes are measured in."""
    widget: tuple[int, int] = (640, 480)
    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0
    fitted: bool = True

    @property
    def room(self) -> tuple[int, int]:
        return max(self.widget[0] - 2 * MARGIN, 1), max(self.widget[1] - 2 * MARGIN, 1)

    @property
    def fit_scale(self) -> float:
        return min(self.room[0] / self.frame[0], self.room[1] / self.frame[1])

    @property
    def image_rect(self) -> QRectF:
        return QRectF(self.x, self.y, self.frame[0] * self.scale, self.frame[1] * self.scale)

    def surroundings(self, pixel_ratio: float) -> tuple[Area, tuple[int, int]]:
        """What is in view and some way around, and its size in pixels fine enough for this zoom.

        It lies on a grid, so that a small move asks for the same again.
        """
        shrink, frame = shrink_for(1 / (self.scale * pixel_ratio)), np.array(self.frame)
        corners = (np.array([(0, 0), self.widget]) - (self.x, self.y)) / self.scale
        cells = np.floor(corners / (_CELL * shrink)) + np.array([[-1], [2]])
        low, high = (cells * _CELL * shrink).clip(0, frame)
        left, top, right, bottom = np.concatenate([low / frame, high / frame]).tolist()
        width, height = np.ceil((high - low) / shrink).astype(int).tolist()
        return (left, top, right, bottom), (width, height)

    def fit(self) -> None:
        self.scale, self.fitted = self.fit_scale, True
        self.x, self.y = (round((self.widget[i] - self.frame[i] * self.scale) / 2) for i in (0, 1))

    def zoom(self, factor: float, around: QPointF) -> None:
        x, y = self.to_image(around)
        self._zoom_about(self.scale * factor, x, y, around)

    def zoom_to(self, boxes: Floats, *, keep_scale: bool = False) -> None:
        """Centre (n, 4) boxes, with some of their surroundings."""
        x, y = boxes[:, :2].min(axis=0).tolist()
        width, height = (to_corners(boxes)[:, 2:].max(axis=0) - (x, y)).tolist()
        scale = min(self.room[0] / max(width * 2.5, 60), self.room[1] / max(height * 2.5, 60))
        centre = QPointF(self.widget[0] / 2, self.widget[1] / 2)
        self._zoom_about(
            min(scale, self.scale) if keep_scale else scale, x + width / 2, y + height / 2, centre
        )

    def pan(self, by: QPointF) -> None:
        """Move the image, keeping some of it in the middle of the widget."""
        if not self.fitted:
            middle_x, middle_y = self.widget[0] / 2, self.widget[1] / 2
            self.x = min(max(self.x + by.x(), middle_x - self.frame[0] * self.scale), middle_x)
            self.y = min(max(self.y + by.y(), middle_y - self.frame[1] * self.scale), middle_y)

    def to_image(self, point: QPointF) -> tuple[float, float]:
        return (point.x() - self.x) / self.scale, (point.y() - self.y) / self.scale

    def to_widget(self, boxes: Floats) -> Floats:
        placed: Floats = boxes * self.scale + np.array([self.x, self.y, 0, 0])
        return placed

    def place(self, points: Floats) -> Floats:
        """Where image points lie in the widget. The last axis is x, y, and whatever else, which is kept."""
        placed = points * self.scale + (self.x, self.y, 0)[: points.shape[-1]]
        placed[..., 2:] = points[..., 2:]
        return placed

    def _zoom_about(self, scale: float, x: float, y: float, at: QPointF) -> None:
        if scale <= self.fit_scale * 1.001:
            self.fit()
        else:
            self.scale, self.fitted = min(scale, max(MAX_SCALE, self.fit_scale)), False
            self.x, self.y = at.x() - x * self.scale, at.y() - y * self.scale
