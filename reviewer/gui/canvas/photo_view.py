"""A photo, or a part of it, with boxes to look at but not to edit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from reviewer.core.arrays import Floats
from reviewer.core.crops import CropWindow
from reviewer.core.geometry import Box, to_corners
from reviewer.core.tables import Images, Label, Labels
from reviewer.gui.canvas.painting import paint_photo
from reviewer.gui.canvas.shapes import paint_objects
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.platform.photo_loader import PhotoCache, Request
from reviewer.gui.state.outlines import Outline, bounds_of, record_outline, skeletons_of
from reviewer.gui.widgets import overlay, theme

ROOM = (2048, 2048)
_MOST_THICK = 80


class Outlines(NamedTuple):
    boxes: Floats
    status: int | None
    captions: Sequence[str] = ()
    shapes: Sequence[Outline] = ()
    """None, or one for each box, to draw in its place."""

    @classmethod
    def of_label(cls, label: Label, status: int | None, shape: str | None, labels: Labels) -> "Outlines":
        """One that may not be among `labels`. `shape` is as `outlines_of` takes it."""
        return cls(
            np.array([label.box]), status, (), [record_outline(label.shape, shape, skeletons_of(labels))]
        )


class BoxedPhoto(QWidget):
    clicked = Signal()

    def __init__(self, name: str, photos: PhotoCache) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(90, 90)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.outlines: Sequence[Outlines] = ()
        self._photos, self._close_up = photos, False
        self._around = np.zeros((0, 4))
        self._frame: tuple[float, float] | None = None
        self._request: Request | None = None
        photos.arrived.connect(self.update)

    def show_boxes(
        self,
        images: Images,
        image: int,
        outlines: Sequence[Outlines],
        *,
        close_up: bool = False,
        around: Sequence[Box] = (),
    ) -> None:
        """An `image` of -1 shows nothing. A close-up holds the outlines, and the boxes `around` too."""
        self.outlines, self._close_up, self._request = outlines, close_up, None
        self._around = np.reshape(around, (-1, 4))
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
            boxes = np.vstack(
                [self._around, *(bounds_of(group.boxes, group.shapes) for group in self.outlines)]
            )
            width, height = self._frame or photo.size or to_corners(boxes)[:, 2:].max(axis=0, initial=1.0)
            size, room = np.array([width, height]), np.array([self.width(), self.height()])
            corner, shown = np.zeros(2), size
            if self._close_up and len(boxes):
                x, y, side = CropWindow.around(boxes, (width, height))
                corner, shown = np.array([x, y]), np.array([side, side])
            scale = float((room / shown).min())
            origin = room / 2 - (corner + shown / 2) * scale
            viewport = Viewport((width, height), (self.width(), self.height()), scale, *origin.tolist())
            paint_photo(painter, viewport, photo)
            captions: list[overlay.Caption] = []
            for boxes, status, texts, shapes in self.outlines:
                placed, color = viewport.to_widget(bounds_of(boxes, shapes)), overlay.style_of(status).color
                paint_objects(painter, viewport, boxes, shapes, status, 1 if len(shapes) > _MOST_THICK else 2)
                captions += [(box, text, color) for box, text in zip(placed, texts, strict=False)]
            overlay.draw_captions(painter, captions, QRectF(self.rect()))
