"""A photo, or a part of it, with boxes to look at but not to edit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from reviewer.core.arrays import Floats
from reviewer.core.geometry import to_corners
from reviewer.core.tables import Images
from reviewer.gui.platform.photo_loader import PhotoCache, Request
from reviewer.gui.widgets import overlay, theme

ROOM = (2048, 2048)
CONTEXT = 1.7
"""A close-up is this many times as large as its boxes."""


class Outlines(NamedTuple):
    boxes: Floats
    color: str
    dashes: tuple[int, int] | None = None
    captions: Sequence[str] = ()


class BoxedPhoto(QWidget):
    clicked = Signal()

    def __init__(self, name: str, photos: PhotoCache) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(90, 90)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.outlines: Sequence[Outlines] = ()
        self._photos, self._close_up = photos, False
        self._frame: tuple[float, float] | None = None
        self._request: Request | None = None
        photos.arrived.connect(self._arrived)

    def show_boxes(
        self, images: Images, image: int, outlines: Sequence[Outlines], *, close_up: bool = False
    ) -> None:
        """An `image` of -1 shows nothing."""
        self.outlines, self._close_up, self._request = outlines, close_up, None
        if image >= 0:
            large = not images.size[image].max() <= ROOM[0]
            self._request = Request.of(images, image, ROOM if large else None)
            self._frame = images.frame(image)
            self._photos.want([self._request])
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors().stage))
            photo = self._request and self._photos.get(self._request)
            if not photo:
                return
            corners = to_corners(np.vstack([np.zeros((0, 4)), *(group.boxes for group in self.outlines)]))
            size = np.array(self._frame or photo.size or corners[:, 2:].max(axis=0, initial=1.0))
            scale, origin = self._placing(size, corners)
            frame = QRectF(*origin.tolist(), *(size * scale).tolist())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if photo.picture:
                painter.drawImage(frame, photo.picture)
            else:
                painter.fillRect(frame, QColor(theme.DARK.raised))
            captions: list[tuple[Floats, str, str]] = []
            for group in self.outlines:
                boxes = group.boxes * scale + np.append(origin, [0, 0])
                overlay.draw_boxes(painter, boxes, group.color, dashes=group.dashes)
                captions += [
                    (box, text, group.color) for box, text in zip(boxes, group.captions, strict=False)
                ]
            overlay.draw_captions(painter, captions, QRectF(self.rect()))

    def _placing(self, size: Floats, corners: Floats) -> tuple[float, Floats]:
        """The scale, and where the photo's corner goes."""
        room = np.array([self.width(), self.height()], float)
        scale, centre = float((room / size).min()), size / 2
        if self._close_up and len(corners):
            low, high = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
            scale = max(scale, float((room / np.maximum((high - low) * CONTEXT, size.max() / 16)).min()))
            half = np.minimum(room / scale, size) / 2
            centre = np.clip((low + high) / 2, half, size - half)
        return scale, room / 2 - centre * scale

    def _arrived(self) -> None:
        self.update()
