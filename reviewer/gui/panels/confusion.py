"""The confusion matrix. Its names stay in view while it scrolls, and each cell leads to its examples."""

from typing import Literal

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Ints
from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import RIGHT, Line, choice, row, text_height, tip, tool_button
from reviewer.gui.widgets.screenshots import PictureMenu
from reviewer.metrics.match import Status

FEW_CLASSES = 12
"""With more than this the matrix scrolls, so background and the most confused classes come first."""
WIDEST_CELL = 110
_STEPS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}


class Matrix(QAbstractScrollArea):
    """Rows are true classes and columns predicted ones. Only the cells in view are painted."""

    opened = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Confusion matrix"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(48)
        self.names: list[str] = []
        self.counts: Ints = np.zeros((0, 0), np.int64)
        self.totals: Ints = np.zeros(0, np.int64)
        self.shares, self.background = False, 0
        self._current = 0, 0
        self._left = self._top = self._wide = self._tall = 1
        self.headings: Literal["flat", "upright", "numbered"] = "flat"
        """Where the names do not fit over the columns, they are numbered in the rows."""

    def show_counts(self, names: list[str], counts: Ints, totals: Ints, shares: bool) -> None:
        self.names, self.counts, self.totals, self.shares = names, counts, totals, shares
        self._current = min(self._current[0], len(names) - 1), min(self._current[1], len(names) - 1)
        self._measure()

    def cell_rect(self, true: int, predicted: int) -> QRect:
        x = self._left + predicted * self._wide - self.horizontalScrollBar().value()
        y = self._top + true * self._tall - self.verticalScrollBar().value()
        return QRect(x, y, self._wide - 1, self._tall - 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, area = theme.colors(), self.viewport().rect()
        rows = self._in_sight(self.verticalScrollBar().value(), area.height(), self._tall)
        columns = self._in_sight(self.horizontalScrollBar().value(), area.width(), self._wide)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, QColor(colors.panel))
            for true in rows:
                rule = QRect(self._left, self.cell_rect(true, 0).bottom() + 1, area.width(), 1)
                painter.fillRect(rule, QColor(colors.raised))
                for predicted in np.flatnonzero(self.counts[true, columns.start : columns.stop]).tolist():
                    self._paint_cell(painter, true, columns.start + predicted)
            if self.hasFocus():
                painter.setPen(colors.text)
                painter.drawRect(self.cell_rect(*self._current))
            painter.fillRect(0, 0, area.width(), self._top, QColor(colors.panel))
            painter.fillRect(0, 0, self._left, area.height(), QColor(colors.panel))
            painter.setPen(colors.muted)
            painter.setClipRect(0, self._top, self._left, area.height())
            for true in rows:
                self._paint_name(painter, true)
            painter.setClipRect(self._left, 0, area.width(), self._top)
            for predicted in columns:
                self._paint_heading(painter, predicted)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.names:  # asked for by key: the mouse's go to the viewport
            place = self.viewport().mapToGlobal(self.cell_rect(*self._current).center())
            QToolTip.showText(place, tip(self.describe(*self._current)), self)
            return True
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            cell = self._cell_at(event.pos())
            QToolTip.showText(event.globalPos(), tip(self.describe(*cell)) if cell else "", self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position().toPoint())
        if cell and event.button() == Qt.MouseButton.LeftButton:
            self._current = cell
            self.viewport().update()
            self.opened.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.names and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit(*self._current)
        elif self.names and (step := _STEPS.get(Qt.Key(event.key()))):
            true, predicted = np.clip(np.add(self._current, step), 0, len(self.names) - 1).tolist()
            self._current = true, predicted
            self.verticalScrollBar().setValue((true - 2) * self._tall)
            self.horizontalScrollBar().setValue((predicted - 2) * self._wide)
            self.setAccessibleDescription(f"{self.describe(true, predicted)}: {self.counts[true, predicted]}")
            self.viewport().update()
        else:
            super().keyPressEvent(event)

    def describe(self, true: int, predicted: int) -> str:
        return tr(
            "Labelled {true}, predicted {predicted}", true=self.names[true], predicted=self.names[predicted]
        )

    def _in_sight(self, scroll: int, room: int, cell: int) -> range:
        """The rows or columns that show, from lengths in pixels along one axis."""
        return range(scroll // cell, min(scroll // cell + room // cell + 2, len(self.names)))

    def _paint_cell(self, painter: QPainter, true: int, predicted: int) -> None:
        count = int(self.counts[true, predicted])
        share = count / self.totals[true]
        status = Status.TP if true == predicted else Status.FN if predicted == self.background else Status.FP
        fill = QColor(theme.STATUS_COLORS[status])
        fill.setAlphaF(0.08 + 0.42 * share**0.5)
        place = self.cell_rect(true, predicted)
        painter.fillRect(place, fill)
        painter.setPen(theme.colors().text)
        text = (f"{share:.0%}" if share >= 0.005 else "<1%") if self.shares else str(count)
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_name(self, painter: QPainter, true: int) -> None:
        place = QRect(4, self.cell_rect(true, 0).y(), self._left - 9, self._tall)
        if self.headings == "numbered":
            painter.drawText(place, RIGHT, str(true + 1))
            place.setWidth(place.width() - self._number_width())
        name = self.fontMetrics().elidedText(self.names[true], Qt.TextElideMode.ElideRight, place.width())
        painter.drawText(place, RIGHT, name)

    def _number_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(f"{len(self.names)}") + 8

    def _paint_heading(self, painter: QPainter, predicted: int) -> None:
        x, name = self.cell_rect(0, predicted).x(), self.names[predicted]
        painter.save()
        if self.headings == "upright":
            painter.translate(x, self._top - 4)
            painter.rotate(-90)
            painter.drawText(QRect(0, 0, self._top, self._wide), Qt.AlignmentFlag.AlignVCenter, name)
        else:
            text = name if self.headings == "flat" else str(predicted + 1)
            painter.drawText(QRect(x, 0, self._wide, self._top), Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()

    def _cell_at(self, point: QPoint) -> tuple[int, int] | None:
        corner = self.cell_rect(0, 0)
        cell = (point.y() - corner.y()) // self._tall, (point.x() - corner.x()) // self._wide
        inside = point.x() >= self._left and point.y() >= self._top and max(cell) < len(self.names)
        return cell if inside else None

    def _measure(self) -> None:
        metrics, area, count = self.fontMetrics(), self.viewport().size(), max(len(self.names), 1)
        longest = max(map(metrics.horizontalAdvance, self.names), default=0) + 12
        self._left, self._top = min(longest, area.width() // 3), text_height(self) + 4
        if longest - 6 <= min((area.width() - self._left) // count, WIDEST_CELL):
            self.headings = "flat"
        elif longest <= area.height() // 3:
            self.headings, self._top = "upright", longest
        else:
            self.headings, self._left = "numbered", self._left + self._number_width()
        widest = "100%" if self.shares else f"{max(self.counts.max(initial=0), count):02}"
        room = (area.width() - self._left) // count
        self._wide = min(max(room, metrics.horizontalAdvance(widest) + 6), WIDEST_CELL)
        self._tall = min(max((area.height() - self._top) // count, text_height(self)), 60)
        for bar, whole, seen, step in (
            (self.horizontalScrollBar(), self._left + count * self._wide, area.width(), self._wide),
            (self.verticalScrollBar(), self._top + count * self._tall, area.height(), self._tall),
        ):
            bar.setRange(0, max(whole - seen, 0))
            bar.setPageStep(seen)
            bar.setSingleStep(step)
        self.viewport().update()


class ConfusionPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.matrix, caption = Matrix(), Line()
        caption.set_text(tr("Rows: labelled as. Columns: predicted as."))
        self.unit = choice(tr("Counts, or shares of each row"), [tr("Counts"), tr("Shares")])
        enlarge = tool_button(tr("Enlarge, or put back"), "arrow-expand-all", self.enlarge_requested.emit)
        footer = row(caption, self.unit, enlarge, margins=(8, 0, 4, 0), grow=caption)
        self.set_body(self.matrix, footer, grow=self.matrix)
        self._classes: list[int] = []
        PictureMenu(self.matrix)
        self.unit.currentIndexChanged.connect(self.refresh)
        self.matrix.opened.connect(self._open)

    def job(self, view: View) -> Work[tuple[View, Ints]]:
        return lambda progress: (view, _in_order(view.scores.confusion.matrix, view.cls))

    def present(self, result: tuple[View, Ints]) -> None:
        view, classes = result
        matrix, names = view.scores.confusion.matrix, [*view.scores.scorer.classes, tr("background")]
        self._classes = classes.tolist()
        self.matrix.background = self._classes.index(len(names) - 1)
        counts, totals = matrix[np.ix_(classes, classes)], matrix[classes].sum(axis=1)
        shown = [names[cls] for cls in self._classes]
        self.matrix.show_counts(shown, counts, totals, shares=bool(self.unit.currentIndex()))

    def _open(self, true: int, predicted: int) -> None:
        cell = [
            -1 if index == self.matrix.background else self._classes[index] for index in (true, predicted)
        ]

        def find(view: View) -> Examples:
            confusion = view.scores.confusion
            return Examples(*confusion.cell(*(confusion.background if cls < 0 else cls for cls in cell)))

        self.session.show_examples(self.matrix.describe(true, predicted), find)


def _in_order(matrix: Ints, focus: int | None) -> Ints:
    """The classes to show, with background: those that occur, or those that touch the one in focus."""
    both = (matrix + matrix.T)[:-1]
    classes = np.flatnonzero(
        both.any(axis=1) if focus is None else (both[:, focus] > 0) | (np.arange(len(both)) == focus)
    )
    if len(classes) > FEW_CLASSES:
        mistakes = both[:, :-1].sum(axis=1) - both.diagonal() if focus is None else both[:, focus]
        return np.append(len(both), classes[np.argsort(-mistakes[classes], kind="stable")])
    return np.append(classes, len(both))
