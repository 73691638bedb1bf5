"""Drawing outlines, skeletons and keypoints so that they read on any photo. Coordinates are the painter's."""

import struct
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from reviewer.core.arrays import Floats
from reviewer.core.palette import Style
from reviewer.gui.widgets.overlay import SHADOW

_ELEMENT = np.dtype([("joined", ">i4"), ("point", ">f8", 2)])
"""Of a stored path: whether a line leads to a point, and that point."""


def path_of(
    rings: Sequence[Floats], lines: Sequence[Floats], place: Callable[[Floats], Floats]
) -> QPainterPath:
    """Closed `rings` and open `lines`, each (points, 2), with all their points put through `place`.

    The path is read from the bytes that Qt would store it as, which takes no call for each point or ring.
    """
    path, parts = QPainterPath(), [*rings, *lines]
    if not parts:
        return path
    counts, closed = np.fromiter(map(len, parts), np.int64), np.arange(len(parts)) < len(rings)
    points, stops = place(np.concatenate(parts)), np.cumsum(counts)
    points = np.insert(points, stops[closed], points[(stops - counts)[closed]], axis=0)
    heads = np.cumsum(counts + closed) - (counts + closed)
    elements = np.ones(len(points), _ELEMENT)
    elements["point"], elements["joined"][heads] = points, 0
    stored = struct.pack(">i", len(points)) + elements.tobytes() + struct.pack(">ii", heads[-1], 0)
    _ = QDataStream(QByteArray(stored)) >> path
    return path


def draw_path(painter: QPainter, path: QPainterPath, style: Style, width: int = 2) -> None:
    """Over a dark line that sets it off from bright photos.

    Hairlines are drawn side by side, which is several times quicker than one wide pen.
    """
    if path.isEmpty():
        return
    ratio = painter.device().devicePixelRatioF()
    reach = (round(width * ratio) - 1) / 2
    inner = list(_offsets(np.arange(reach, -0.1, -1).tolist()))
    pen, shadow = QPen(QColor(style.color), 0), QColor(SHADOW)
    shadow.setAlpha(170)
    if style.dashes:
        on, off = style.dashes
        pen.setDashPattern([on * ratio, (off + width - 1) * ratio])
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    behind = [*_offsets([reach + 1]), *(inner if style.dashes else ())]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for hairline, offsets in ((QPen(shadow, 0), behind), (pen, inner if reach else inner * 2)):
        painter.setPen(hairline)
        for offset in offsets:
            painter.translate(offset / ratio)
            painter.drawPath(path)
            painter.translate(-offset / ratio)
    painter.restore()


def draw_dots(painter: QPainter, points: Floats, color: str, radius: float) -> None:
    """(n, 3) x, y and visibility. An occluded point, of visibility 1, is hollow."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    hollow = points[points[:, 2] == 1]
    for shown, shade, size in (
        (points, SHADOW, radius + 1),
        (points, color, radius),
        (hollow, SHADOW, radius - 1.3),
    ):
        if len(shown):
            painter.setPen(QPen(QColor(shade), 2 * size, c=Qt.PenCapStyle.RoundCap))
            dots = QPolygonF()  # Read as in `path_of`. `drawPointsNp` crashes PySide 6.8.0.2 with NumPy 2.
            stored = struct.pack(">i", len(shown)) + shown[:, :2].astype(">f8").tobytes()
            _ = QDataStream(QByteArray(stored)) >> dots
            painter.drawPoints(dots)
    painter.restore()


def _offsets(radii: list[float]) -> Iterator[QPointF]:
    for radius in radii:
        sides = ((radius, 0), (-radius, 0), (0, radius), (0, -radius)) if radius else ((0, 0),)
        yield from (QPointF(x, y) for x, y in sides)
