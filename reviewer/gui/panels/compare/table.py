"""The look of the comparison table: each difference is drawn with its interval."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QColor, QPainter, QPen

from reviewer.analysis import tables
from reviewer.analysis.comparison import FIXED
from reviewer.analysis.tables.comparison import CHANGES
from reviewer.core.arrays import Floats
from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import RIGHT
from reviewer.gui.widgets.columns import Column


def columns(table: tables.Table) -> list[Column]:
    colors = theme.colors()
    ends = np.array([table[key].values for key in ("low", "delta", "high")], float)
    scaled = ends / np.abs(np.nan_to_num(ends)).max(initial=0.01)

    def count(kind: str) -> Column:
        data, color = table[kind], colors.good if kind in FIXED else colors.bad
        tip = tr("{change}. Click to see them.", change=data.title)
        return Column.of(data, color=lambda item: color if data.values[item] else colors.faint, help=tip)

    return [
        Column.of(table["name"]),
        Column.of(table["scored_labels"], spare=1),
        Column.of(table["a"]),
        Column.of(table["b"]),
        Column.of(table["delta"], color=partial(_color, table)),
        Column.of(table["interval_text"], width=21, keys=ends[1], paint=partial(_paint, table, scaled)),
        *map(count, CHANGES),
    ]


def _color(table: tables.Table, item: int) -> str:
    colors = theme.colors()
    return {"better": colors.good, "worse": colors.bad}.get(table["outcome"].values[item], colors.muted)


def _paint(table: tables.Table, scaled: Floats, painter: QPainter, cell: QRect, item: int) -> None:
    """`scaled` is (3, items): each interval's low end, difference and high end, from -1 to 1 or NaN."""
    colors, color = theme.colors(), QColor(_color(table, item))
    painter.setPen(QColor(colors.muted))
    painter.drawText(cell, RIGHT, table["interval_text"].text(item))
    half = max(cell.width() - painter.fontMetrics().horizontalAdvance("+00.0 to +00.0") - 14, 10) / 2
    zero, y = cell.x() + 7 + half, cell.center().y() + 1
    low, delta, high = (zero + scaled[:, item] * half).tolist()
    painter.setPen(QColor(colors.faint))
    painter.drawLine(QPointF(zero, cell.top()), QPointF(zero, cell.bottom()))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(color, 2))
    painter.setBrush(color)
    if np.isfinite(low):
        painter.drawLine(QPointF(low, y), QPointF(high, y))
    if np.isfinite(delta):
        painter.drawEllipse(QPointF(delta, y), 2, 2)
