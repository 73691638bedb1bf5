"""Drawing boxes and captions so that they read on any photo. Coordinates are the painter's."""

from collections.abc import Iterable
from functools import cache
from itertools import starmap

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from reviewer.core import geometry
from reviewer.core.arrays import Floats
from reviewer.gui.lettering import lettering
from reviewer.gui.theme import STATUS_COLORS
from reviewer.metrics.match import Status

SHADOW = "#101216"
DASHES = {Status.FP: (10, 4), Status.FN: (3, 2), Status.IGNORED: (2, 5), Status.BELOW: (2, 5)}
"""Pixels on and off."""


def draw_status(painter: QPainter, boxes: Floats, status: int, width: int = 2) -> None:
    """Outline (n, 4) boxes in a status's colour and line style."""
    draw_boxes(painter, boxes, STATUS_COLORS[Status(status)], width, DASHES.get(Status(status)))


def draw_boxes(
    painter: QPainter, boxes: Floats, color: str, width: int = 2, dashes: tuple[int, int] | None = None
) -> None:
    """Outline (n, 4) boxes, over a dark line that sets them off from bright photos.

    Sides are filled as thin rectangles, and dashed by a striped brush: many times quicker than a wide pen.
    """
    if not len(boxes):
        return
    window = painter.window()
    corners = geometry.to_corners(boxes).clip(-20, [window.width() + 20, window.height() + 20] * 2)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    for thickness, shade, pattern in ((width + 2, SHADOW, None), (width, color, dashes)):
        left, top, right, bottom = (corners.round().astype(int) - thickness // 2).T
        across, down, thin = right - left + thickness, bottom - top + thickness, np.full(len(top), thickness)
        for upright, sides in (
            (False, [[left, top, across, thin], [left, bottom, across, thin]]),
            (True, [[left, top, thin, down], [right, top, thin, down]]),
        ):
            painter.setBrush(_stripes(shade, pattern, upright))
            painter.drawRects(list(starmap(QRect, np.hstack(sides).T.tolist())))
    painter.restore()


@cache
def _stripes(color: str, dashes: tuple[int, int] | None, upright: bool) -> QBrush:
    if dashes is None:
        return QBrush(QColor(color))
    tile = QImage(sum(dashes), sum(dashes), QImage.Format.Format_RGB32)
    for x, y in np.ndindex(tile.width(), tile.height()):
        tile.setPixelColor(x, y, QColor(color if (y if upright else x) < dashes[0] else SHADOW))
    return QBrush(tile)


def draw_captions(painter: QPainter, captions: Iterable[tuple[Floats, str, str]], area: QRectF) -> None:
    """Put each (box, text, colour) above its box, else below; leave it out if earlier ones are in the way."""
    painter.save()
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.92)
    painter.setFont(font)
    letters, taken = lettering(font), list[QRectF]()
    for box, text, color in captions:
        outline = QRectF(*box.tolist())
        if not area.intersects(outline.adjusted(0, 0, 1, 1)):
            continue
        shaped, width = letters.shaped(text, 260, Qt.TextElideMode.ElideMiddle)
        width, height = width + 8, letters.height + 1
        x = round(max(area.left(), min(outline.left() - 2, area.right() - width)))
        places = [outline.top() - height - 2, outline.bottom() + 2]
        if outline.height() > 8 * height:  # only a large box can spare room inside
            places.insert(1, max(outline.top(), area.top()) + 2)
        for y in places:
            plate = QRectF(x, round(y), width, height)
            if area.contains(plate) and not any(map(plate.intersects, taken)):
                taken.append(plate)
                painter.fillRect(plate, QColor(16, 18, 22, 205))
                painter.setPen(QColor(color))
                painter.drawStaticText(x + 4, round(y), shaped)
                break
    painter.restore()
