"""A table over arrays: cells are formatted when painted, and sorted with NumPy."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView

from reviewer.core.arrays import Ints
from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import LEFT, RIGHT, menu_text, text_height, tip
from reviewer.gui.widgets.columns import Column, paint_column
from reviewer.gui.widgets.keyboard import reached_by_keys

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_DISPLAY, _TOOLTIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
_SPOKEN = int(Qt.ItemDataRole.AccessibleTextRole)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.items: Ints = np.zeros(0, np.int64)
        self.sorting: tuple[int, bool] | None = None
        """The column, and whether it falls."""

    def title(self, section: int) -> str:
        arrow = "↑↓"[self.sorting[1]] if self.sorting and self.sorting[0] == section else ""
        return self.columns[section].title + arrow

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _SPOKEN, _TOOLTIP):
            return None
        column, item = self.columns[index.column()], int(self.items[index.row()])
        if role != _TOOLTIP:
            return column.text(item)
        return tip(column.tooltip(item) if column.tooltip else column.help or column.text(item))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return LEFT if column.left or not column.width else RIGHT
        if role == _SPOKEN:
            return column.title.strip() or column.help
        return self.title(section) if role == _DISPLAY else tip(column.help) if role == _TOOLTIP else None


class Table(QTableView):
    chosen = Signal(list)
    """The user selected these items."""
    pressed_cell = Signal(int, int)
    """The user clicked an item, or pressed Enter on it, in a column."""

    def __init__(self, name: str, *, several: bool = False, sorted_outside: bool = False) -> None:
        """With `sorted_outside`, the owner answers clicks on every heading."""
        super().__init__()
        self._sorted_outside = sorted_outside
        self.setAccessibleName(name)
        self._model = _Model(self)
        self._given: Ints = self._model.items
        self._quiet = False
        self.setModel(self._model)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # scrolling then copies the rows
        mode = QAbstractItemView.SelectionMode
        self.setSelectionMode(mode.ExtendedSelection if several else mode.SingleSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMinimumHeight(48)
        side, header, height = self.verticalHeader(), self.horizontalHeader(), text_height(self)
        side.hide()
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        side.setMinimumSectionSize(height)
        side.setDefaultSectionSize(height + 7)
        header.setFixedHeight(height + 9)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setMinimumSectionSize(16)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.sectionClicked.connect(self._sort_by)
        self.clicked.connect(self._press)
        self.activated.connect(self._press)

    @property
    def items(self) -> Ints:
        """In the order shown."""
        return self._model.items

    def key(self, column: int) -> str:
        return self._model.columns[column].key

    def text(self, row: int, column: int) -> str:
        return self._model.columns[column].text(int(self.items[row]))

    def show_items(self, items: int | Ints, columns: Sequence[Column]) -> None:
        """Show these items, or 0 to `items - 1`. The selected ones stay selected, and the scroll stays."""
        model, selected = self._model, self.selected_items()
        self._given = ordered = np.arange(items) if isinstance(items, int) else items
        sorting = model.sorting
        if sorting and sorting[0] < len(columns) and (keys := columns[sorting[0]].keys) is not None:
            values = np.asarray(keys)[ordered]
            order = np.argsort(values, kind="stable")
            known = int((values == values).sum())  # undefined figures stay last
            ordered = ordered[np.append(order[:known][::-1], order[known:]) if sorting[1] else order]
        reshaped = list(map(_shape, columns)) != list(map(_shape, model.columns))
        self._quiet = True
        if reshaped:
            model.beginResetModel()
            model.columns, model.items = columns, ordered
            model.endResetModel()
            self._size_columns()
        else:
            self._resize_to(ordered, columns)
        self.select_items(selected, scroll=False)
        self.viewport().update()

    def height_for(self, rows: int) -> int:
        return (
            self.horizontalHeader().sizeHint().height()
            + self.verticalHeader().defaultSectionSize() * rows
            + 6
        )

    def selected_items(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return [item for span in spans for item in self.items[span.top() : span.bottom() + 1].tolist()]

    def select_items(self, items: Sequence[int], *, scroll: bool = True) -> None:
        """Select without emitting `chosen`."""
        wanted = self.items == items[0] if len(items) == 1 else np.isin(self.items, items)
        rows = np.flatnonzero(wanted).tolist()
        selection, model = QItemSelection(), self._model
        for row in rows:
            selection.select(model.index(row, 0), model.index(row, len(model.columns) - 1))
        self._quiet = True
        self.setAutoScroll(False)
        if rows and self.currentIndex().row() not in rows:
            self.selectionModel().setCurrentIndex(
                model.index(rows[0], 0), QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.setAutoScroll(True)
        self._quiet = False
        if rows and scroll:
            self.scrollTo(model.index(rows[0], 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Cells are painted here, since a delegate would cross between Qt and Python many times for each."""
        colors, area = theme.colors(), event.rect()
        first, last = self.rowAt(area.top()), self.rowAt(area.bottom())
        rows = range(first, (last if last >= 0 else len(self.items) - 1) + 1) if first >= 0 else range(0)
        tall, tops = self.rowHeight(first), map(self.rowViewportPosition, rows)
        places = list(zip(self.items[rows.start : rows.stop].tolist(), tops, strict=True))
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, QColor(colors.panel))
            for row, (_, top) in zip(rows, places, strict=True):
                if self.selectionModel().isSelected(self._model.index(row, 0)):
                    painter.fillRect(0, top, self.viewport().width(), tall, QColor(colors.selection))
            for index, column in enumerate(self._model.columns):
                cell = QRect(self.columnViewportPosition(index) + 5, 0, self.columnWidth(index) - 9, tall)
                if cell.width() > 0:
                    paint_column(painter, column, cell, places)
            if self.hasFocus() and reached_by_keys(self):
                painter.setPen(QColor(colors.accent))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -1, -1))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for index, column in enumerate(self._model.columns):
            if self._sorted_outside or column.keys is not None:
                title = menu_text(tr("Sort by {column}", column=column.title))
                menu.addAction(title, partial(self.horizontalHeader().sectionClicked.emit, index))
        if menu.isEmpty():
            menu.deleteLater()
            event.ignore()
        else:
            menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._quiet:
            self.chosen.emit(self.selected_items())

    def _resize_to(self, items: Ints, columns: Sequence[Column]) -> None:
        model, before, after = self._model, len(self.items), len(items)
        if after > before:
            model.beginInsertRows(ROOT, before, after - 1)
        elif after < before:
            model.beginRemoveRows(ROOT, after, before - 1)
        model.columns, model.items = columns, items
        if after > before:
            model.endInsertRows()
        elif after < before:
            model.endRemoveRows()

    def _size_columns(self) -> None:
        columns, measure = self._model.columns, self.fontMetrics().horizontalAdvance
        digit, room = measure("0"), self.viewport().width()

        def wanted(index: int) -> int:
            column = columns[index]
            text = column.width * digit or measure(column.longest)
            return max(round(text), measure(self._model.title(index))) + 11

        widths = {index: wanted(index) for index in range(len(columns))}
        for index in sorted(widths, key=lambda index: -columns[index].spare):
            if columns[index].spare and sum(widths.values()) > room:
                del widths[index]
        sharing = [index for index in widths if not columns[index].width]
        left = room - sum(widths.values())
        for index in sharing:
            widths[index] = max(widths[index] + left // len(sharing), 5 * digit)
        for index in range(len(columns)):
            self.setColumnHidden(index, index not in widths)
            if index in widths:
                self.setColumnWidth(index, widths[index])

    def _sort_by(self, column: int) -> None:
        model = self._model
        if model.columns[column].keys is not None:
            model.sorting = column, model.sorting == (column, False)
            self.show_items(self._given, model.columns)
            self._size_columns()
            self.horizontalHeader().viewport().update()

    def _press(self, index: Index) -> None:
        self.pressed_cell.emit(int(self.items[index.row()]), index.column())


def _shape(column: Column) -> tuple[str, float, str]:
    return column.title, column.width, column.longest
