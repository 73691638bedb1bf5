"""A table with a row for each class, whose last column is chosen from a list."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.tables import Index

Options = dict[str | None, str]
"""The title of each value."""
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag


class ClassTable(QTableView):
    """A subclass implements `cell`, `options` and `choose`. With tick boxes, also `is_ticked` and `tick`."""

    changed = Signal()

    def __init__(self, headings: Sequence[str], numbers: dict[int, str]) -> None:
        """`numbers` gives the widest text of each column of numbers. The others share the room."""
        super().__init__()
        self.headings, self.numbers, self.last = headings, numbers, len(headings) - 1
        self.names: Sequence[str] = ()
        self.setModel(_Model(self))
        self.setItemDelegateForColumn(self.last, _Chooser(self))
        self.setAccessibleName(tr("Classes"))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for column, widest in numbers.items():
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(widest) + 16)
        self.clicked.connect(self._clicked)
        self.changed.connect(self.viewport().update)

    def cell(self, row: int, column: int) -> tuple[str, str]:
        """The text and its colour."""
        raise NotImplementedError

    def options(self, name: str) -> tuple[Options, str | None]:
        """What a class can be given, and the value that it has."""
        raise NotImplementedError

    def choose(self, name: str, value: str | None) -> None:
        raise NotImplementedError

    def is_ticked(self, name: str) -> bool | None:
        """None for no tick box."""
        return None

    def tick(self, name: str, ticked: bool) -> None:
        raise NotImplementedError

    def show_names(self, names: Sequence[str]) -> None:
        """Read the cells again. If the names are the same, the selection and the scroll stay."""
        if names != self.names:
            self.model().beginResetModel()
            self.names = names
            self.model().endResetModel()
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """From any column, F2 opens the list. Space ticks the class if it can be, else does the same."""
        index, key = self.currentIndex(), event.key()
        if not index.isValid() or key not in (Qt.Key.Key_Space, Qt.Key.Key_F2):
            super().keyPressEvent(event)
        elif key == Qt.Key.Key_Space and (ticked := self.is_ticked(self.names[index.row()])) is not None:
            self.tick(self.names[index.row()], not ticked)
        else:
            self._clicked(index.siblingAtColumn(self.last))

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == self.last or self.is_ticked(self.names[index.row()]) is None:
            self.setCurrentIndex(index := index.siblingAtColumn(self.last))
            if not self.indexWidget(index):
                self.edit(index)
            if isinstance(editor := self.indexWidget(index), QComboBox):
                editor.showPopup()


class _Model(QAbstractTableModel):
    def __init__(self, table: ClassTable) -> None:
        super().__init__(table)
        self._table = table

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._table.names)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._table.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            side = _Align.AlignHCenter if section == self._table.last else _Align.AlignLeft
            return (_Align.AlignRight if section in self._table.numbers else side) | _Align.AlignVCenter
        titled = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._table.headings[section] if titled else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        own = {0: Qt.ItemFlag.ItemIsUserCheckable, self._table.last: Qt.ItemFlag.ItemIsEditable}
        return super().flags(index) | own.get(index.column(), Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        table, row, column = self._table, index.row(), index.column()
        if role in (_Role.DisplayRole, _Role.ForegroundRole):
            text, color = table.cell(row, column)
            return text if role == _Role.DisplayRole else QColor(color)
        ticked = table.is_ticked(table.names[row]) if column == 0 else None
        if role == _Role.CheckStateRole and ticked is not None:
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return self.headerData(column, Qt.Orientation.Horizontal, role)  # aligned as its heading

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        name = self._table.names[index.row()]
        if role == _Role.CheckStateRole:
            self._table.tick(name, Qt.CheckState(value) == Qt.CheckState.Checked)
        elif value != self._table.options(name)[1]:
            self._table.choose(name, value)
        return True


class _Chooser(QStyledItemDelegate):
    def __init__(self, table: ClassTable) -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box, (titles, current) = QComboBox(parent), self._table.options(self._table.names[index.row()])
        for value, title in titles.items():
            box.addItem(title, value)
        box.setCurrentIndex(list(titles).index(current) if current in titles else 0)
        box.view().setStyleSheet(f"QAbstractItemView {{ border: 1px solid {theme.colors().muted}; }}")
        box.activated.connect(self._commit)
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor is made with its value."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        model.setData(index, editor.property("currentData"))

    def _commit(self) -> None:
        editor = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
