"""Drawing boxes and captions so that they read on any photo. Coordinates are the painter's."""

from collections.abc import Iterable
from functools import cache
from itertools import starmap

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from reviewer.core import geometry, palette
from reviewer.core.arrays import Floats
from reviewer.gui.widgets.text_layout import text_cache
from reviewer.metrics.match import Status

SHADOW = "#101216"

Caption = tuple[Floats, str, str]
"""A box, its text, and the text's colour."""
Look = int | palette.Style | None
"""A status, or a style that no status has."""


def style_of(status: Look) -> palette.Style:
    """None is for a label that has no status, or is only there to compare with."""
    if isinstance(status, palette.Style):
        return status
    return palette.STYLES["label" if status is None else Status(status).name.lower()]


def draw_status(painter: QPainter, boxes: Floats, status: Look, width: int = 2) -> None:
    """Outline (n, 4) boxes in a status's colour and line style."""
    color, dashes = style_of(status)
    draw_boxes(painter, boxes, color, width, dashes)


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


def draw_captions(painter: QPainter, captions: Iterable[Caption], area: QRectF, widest: int = 260) -> None:
    """Put each caption beside its box; leave it out if earlier ones are in the way."""
    painter.save()
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.92)
    painter.setFont(font)
    letters, taken = text_cache(font), list[QRectF]()
    outlined = [(QRectF(*box.tolist()), text, color) for box, text, color in captions]
    small = [outline for outline, _, _ in outlined if outline.height() < 4 * letters.height]
    for outline, text, color in outlined:
        if not area.intersects(outline.adjusted(0, 0, 1, 1)):
            continue
        shaped, width, height = letters.shaped(text, widest, Qt.TextElideMode.ElideMiddle)
        if plate := place_caption(outline, QSizeF(width + 8, letters.height + 1), area, taken, small):
            taken.append(plate)
            painter.fillRect(plate, QColor(16, 18, 22, 205))
            painter.setPen(QColor(color))
            painter.drawStaticText(plate.topLeft() + QPointF(4, (letters.height - height) // 2), shaped)
    painter.restore()


def place_caption(
    outline: QRectF, size: QSizeF, area: QRectF, taken: list[QRectF], small: list[QRectF]
) -> QRectF | None:
    """Above or below the box, from either corner: clear of `taken` places and of `small` boxes.

    The first caption may be the selected box's, so it covers a small box rather than go without a place.
    """
    width, height = size.width(), size.height()
    tops = [outline.top() - height - 2, outline.bottom() + 2]
    if outline.height() > 8 * height:  # only a large box can spare room inside
        tops.insert(1, max(outline.top(), area.top()) + 2)
    fallback = None
    for left in (outline.left() - 2, outline.right() + 2 - width):
        x = round(max(area.left(), min(left, area.right() - width)))
        for top in tops:
            plate = QRectF(x, round(top), width, height)
            if area.contains(plate) and not any(map(plate.intersects, taken)):
                if not any(map(plate.adjusted(0, 3, 0, -3).intersects, small)):
                    return plate
                fallback = fallback or plate
    return None if taken else fallback
