"""The classes of two runs, with each difference drawn with its interval."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from reviewer.analysis.comparison import Comparison, Difference
from reviewer.analysis.comparison.changes import BROKE, CHANGE_TITLES, FIXED, ChangeKind
from reviewer.core.i18n import later, tr
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.tables import Column, Table, longest
from reviewer.metrics.glossary import formatted

INTERVAL_COLUMN = 5
CHANGE_COLUMNS: dict[int, ChangeKind] = dict(enumerate((*FIXED, *BROKE), INTERVAL_COLUMN + 1))
_SHORT = {"found": later("+TP"), "fp_removed": later("−FP"), "lost": later("−TP"), "fp_added": later("+FP")}


def color_of(difference: Difference) -> str:
    colors = theme.colors()
    return colors.good if difference.better else colors.bad if difference.worse else colors.muted


class DifferenceTable(Table):
    """Item 0 is all classes, and item `c + 1` is class `c`."""

    def __init__(self) -> None:
        super().__init__(tr("Differences by class"))
        self.differences: list[Difference] = []
        self.reach = 1.0
        """The difference at the edge of the interval's cell."""

    def show_comparison(self, found: Comparison, differences: list[Difference]) -> None:
        classes = [None, *range(len(found.classes))]
        self.differences, colors = differences, theme.colors()
        self.reach = max([0.01, *(abs(end or 0) for d in differences for end in (d.low, d.high, d.delta))])
        names, figure = [tr("All classes"), *found.classes], "AP" if found.headline == "ap" else "F1"
        labels = np.roll(found.a.column("scored_labels"), 1)

        def side(title: str, values: list[float | None]) -> Column:
            return Column(title, lambda item: formatted("ap", values[item]), 4, keys=np.array(values, float))

        def counts(kind: ChangeKind) -> Column:
            values, color = (
                [found.count(kind, cls) for cls in classes],
                colors.good if kind in FIXED else colors.bad,
            )
            return Column(
                tr(_SHORT[kind]),
                lambda item: str(values[item]),
                len(str(max(values))),
                keys=values,
                color=lambda item: color if values[item] else colors.faint,
                help=tr("{change}. Click to see them.", change=tr(CHANGE_TITLES[kind])),
            )

        deltas = np.array([difference.delta for difference in differences], float)
        chance = tr("Resampling the images gives a difference in this range 95% of the time.")
        columns = [
            Column(tr("Class"), names.__getitem__, longest=longest(names)),
            Column(tr("Labels"), lambda item: str(labels[item]), 4, keys=labels, spare=1),
            side(f"{figure} A", [difference.a for difference in differences]),
            side(f"{figure} B", [difference.b for difference in differences]),
            Column(
                "B − A",
                lambda i: differences[i].delta_text,
                5,
                keys=deltas,
                color=lambda i: color_of(differences[i]),
            ),
            Column(
                tr("95% interval"),
                lambda item: differences[item].interval_text,
                21,
                keys=deltas,
                help=chance,
                paint=self._paint_interval,
            ),
            *map(counts, CHANGE_COLUMNS.values()),
        ]
        self.show_items(
            np.array([i for i, cls in enumerate(classes) if cls is None or found.involves(cls)]), columns
        )

    def _paint_interval(self, painter: QPainter, cell: QRect, item: int) -> None:
        found, colors = self.differences[item], theme.colors()
        painter.setPen(QColor(colors.muted))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(cell, right, found.interval_text)
        half = max(cell.width() - self.fontMetrics().horizontalAdvance("+00.0 to +00.0") - 14, 10) / 2
        zero, y = cell.x() + 7 + half, cell.center().y() + 1
        painter.setPen(QColor(colors.faint))
        painter.drawLine(QPointF(zero, cell.top()), QPointF(zero, cell.bottom()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scale, color = half / self.reach, QColor(color_of(found))
        painter.setPen(QPen(color, 2))
        painter.setBrush(color)
        if found.low is not None and found.high is not None:
            painter.drawLine(QPointF(zero + found.low * scale, y), QPointF(zero + found.high * scale, y))
        if found.delta is not None:
            painter.drawEllipse(QPointF(zero + found.delta * scale, y), 2, 2)
