"""Drawing outlines, skeletons and keypoints so that they read on any photo. Coordinates are the painter's."""

from collections.abc import Iterable, Iterator

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF
from shiboken6 import VoidPtr

from reviewer.core.arrays import Floats
from reviewer.core.palette import Style
from reviewer.gui.widgets.overlay import SHADOW


def path_of(rings: Iterable[Floats] = (), lines: Iterable[Floats] = ()) -> QPainterPath:
    """Closed `rings` and open `lines`, each (points, 2)."""
    path = QPainterPath()
    for ring in rings:
        path.addPolygon(_polygon(ring))
        path.closeSubpath()
    for line in lines:
        path.addPolygon(_polygon(line))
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
            painter.drawPointsNp(*np.ascontiguousarray(shown[:, :2].T))
    painter.restore()


def _offsets(radii: list[float]) -> Iterator[QPointF]:
    for radius in radii:
        sides = ((radius, 0), (-radius, 0), (0, radius), (0, -radius)) if radius else ((0, 0),)
        yield from (QPointF(x, y) for x, y in sides)


def _polygon(points: Floats) -> QPolygonF:
    """Filled in one copy, since a `QPointF` for each point of a mask would take longer than drawing it."""
    polygon = QPolygonF()
    polygon.resize(len(points))
    if len(points):
        memory = VoidPtr(polygon.data(), points.size * 8, True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory)[:] = points.ravel()  # type: ignore[call-overload]
    return polygon
