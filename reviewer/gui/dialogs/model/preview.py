"""The model dialog's photo, with the model's boxes over the labels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from reviewer.core import palette
from reviewer.core.arrays import Floats
from reviewer.core.i18n import tr
from reviewer.core.tables import Labels
from reviewer.gui.platform.photo_loader import to_qimage
from reviewer.gui.widgets import overlay, theme
from reviewer.inference.jobs.preview import Preview

SHOWN_FROM = 0.25
_LARGEST = QSize(2048, 2048)
_MOST_CAPTIONS = 40


@dataclass(frozen=True, eq=False)
class Sketch:
    """What to draw. Boxes are in fractions of the picture."""

    picture: QImage
    labels: Floats
    boxes: Floats
    captions: list[str]


def sketch(preview: Preview, labels: Labels) -> Sketch:
    """Any thread may call it."""
    picture, images, image = to_qimage(preview.photo), labels.images, preview.image
    frame = np.tile(images.frame(image) or (picture.width(), picture.height()), 2)
    if max(picture.width(), picture.height()) > _LARGEST.width():
        picture = picture.scaled(
            _LARGEST, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    shown = preview.predictions.take(preview.predictions.score >= SHOWN_FROM)
    best = shown.take(slice(_MOST_CAPTIONS))
    captions = [f"{best.classes[cls]} {score:.2f}" for cls, score in zip(best.cls, best.score, strict=True)]
    return Sketch(picture, labels.xywh[labels.in_image(image)] / frame, shown.xywh / frame, captions)


class PreviewPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sketch: Sketch | None = None
        self.message = tr("Opening the model…")
        self.setAccessibleName(tr("Preview"))
        self.setMinimumSize(360, 240)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_sketch(self, drawn: Sketch) -> None:
        self.sketch, self.message = drawn, ""
        self.update()

    def show_message(self, text: str) -> None:
        self.sketch, self.message = None, text
        self.setAccessibleDescription(text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors().stage))
            if self.sketch is None:
                painter.setPen(QColor(theme.colors().text))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(40, 10, -40, -10), flags, self.message)
                return
            drawn = self.sketch
            size = drawn.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            left, top = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(left, top, size.width(), size.height()), drawn.picture)
            scale, offset = np.array([size.width(), size.height()] * 2), np.array([left, top, 0, 0])
            boxes = drawn.boxes * scale + offset
            overlay.draw_boxes(painter, drawn.labels * scale + offset, palette.LABEL, 1, (3, 3))
            overlay.draw_boxes(painter, boxes, palette.TP)
            captions = [(box, text, palette.TP) for box, text in zip(boxes, drawn.captions, strict=False)]
            overlay.draw_captions(painter, captions, QRectF(self.rect()))
