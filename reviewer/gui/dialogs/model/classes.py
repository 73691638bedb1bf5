"""The model dialog's table of which dataset class each model class stands for."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme
from reviewer.inference.model_classes import ClassJoin

_Index = QModelIndex | QPersistentModelIndex
_NUMBER, _MODEL, _DATASET = range(3)


class ClassTable(QTableWidget):
    changed = Signal()

    def __init__(self, classes: Sequence[str]) -> None:
        super().__init__(0, 3)
        self.classes = tuple(classes)
        self.joins: dict[str, str] = {}
        """The user's, as `ModelSettings.class_joins` has them."""
        self.names: tuple[str, ...] = ()
        self.setAccessibleName(tr("Classes"))
        self.setHorizontalHeaderLabels(["#", tr("Model class"), tr("Dataset class")])
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(_NUMBER, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(_NUMBER, self.fontMetrics().horizontalAdvance("000000"))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setItemDelegateForColumn(_DATASET, _Chooser(self))
        self.cellClicked.connect(self._edit_row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_F2) and self.currentRow() >= 0:
            self._edit_row(self.currentRow())
        else:
            super().keyPressEvent(event)

    def show_join(self, join: ClassJoin) -> None:
        self.names = join.names
        self.setRowCount(len(join.names))
        for row, (name, index) in enumerate(zip(join.names, join.index.tolist(), strict=True)):
            joined = 0 <= index < len(self.classes)
            unjoined = tr("Left out") if index < 0 else tr("Not in the dataset")
            for column, text in enumerate((str(row), name, self.classes[index] if joined else unjoined)):
                if (item := self.item(row, column)) is None:
                    self.setItem(row, column, item := QTableWidgetItem())
                item.setText(text)
                if column != _DATASET:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                colors = theme.colors()
                plain = column == _MODEL or (column == _DATASET and joined)
                mine = column == _DATASET and name in self.joins
                item.setForeground(QColor(colors.accent if mine else colors.text if plain else colors.muted))

    def join(self, row: int, target: str | None) -> None:
        """Join to a dataset class, to "" to leave the class out, or to None to let the names decide."""
        if self.joins.get(self.names[row]) != target:
            if target is None:
                del self.joins[self.names[row]]
            else:
                self.joins[self.names[row]] = target
            self.changed.emit()

    def _edit_row(self, row: int) -> None:
        index = self.model().index(row, _DATASET)
        self.setCurrentIndex(index)
        if not self.indexWidget(index):
            self.edit(index)
        if isinstance(editor := self.indexWidget(index), QComboBox):
            editor.showPopup()


class _Chooser(QStyledItemDelegate):
    def __init__(self, table: ClassTable) -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: _Index) -> QWidget:
        box = QComboBox(parent)
        box.addItem(tr("Automatic"))
        box.addItem(tr("Left out"), "")
        box.insertSeparator(2)
        for name in self._table.classes:
            box.addItem(name, name)
        box.view().setStyleSheet(f"QAbstractItemView {{ border: 1px solid {theme.colors().muted}; }}")
        box.activated.connect(self._commit)
        return box

    def setEditorData(self, editor: QWidget, index: _Index) -> None:
        assert isinstance(editor, QComboBox)
        target = self._table.joins.get(self._table.names[index.row()])
        editor.setCurrentIndex(0 if target is None else max(0, editor.findData(target)))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: _Index) -> None:
        assert isinstance(editor, QComboBox)
        self._table.join(index.row(), editor.currentData())

    def _commit(self) -> None:
        editor = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
