"""The Open dialog's table that joins, merges and hides classes."""

from collections import Counter
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from reviewer.core.i18n import later, tr
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.dialogs.open.diagnosis import Diagnosis
from reviewer.gui.widgets import theme

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
NAME, LABELS, PREDICTIONS, TARGET = range(4)
_HEADINGS = (later("Class"), later("Labels"), later("Predictions"), later("Counts as"))


class ClassModel(QAbstractTableModel):
    """The labels' classes, then those that only predictions have. An unticked class is hidden."""

    changed = Signal(object, object)
    """The new `Inputs.merge` and `Inputs.hide`."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.merges: dict[str, str] = {}
        self._hidden: list[str] = []
        self._declared: set[str] = set()
        self._counts = {LABELS: Counter[str](), PREDICTIONS: Counter[str]()}

    def show_diagnosis(self, diagnosis: Diagnosis, inputs: Inputs) -> None:
        dataset = diagnosis.dataset
        declared = dataset.origin.declared if dataset else ()
        self.merges, self._hidden, self._declared = dict(inputs.merge), list(inputs.hide), set(declared)
        self._counts = dict(zip((LABELS, PREDICTIONS), diagnosis.class_counts, strict=True))
        extra = {
            *self._counts[LABELS],
            *self._counts[PREDICTIONS],
            *self.merges,
            *self._hidden,
        } - self._declared
        names = [*declared, *sorted(extra)]
        if names == self.names and names:
            self.dataChanged.emit(self.index(0, 0), self.index(len(names) - 1, TARGET))
        else:
            self.beginResetModel()
            self.names = names
            self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.names)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return _alignment(section)
        return (
            tr(_HEADINGS[section])
            if role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )

    def flags(self, index: _Index) -> Qt.ItemFlag:
        own = {NAME: Qt.ItemFlag.ItemIsUserCheckable, TARGET: Qt.ItemFlag.ItemIsEditable}
        return super().flags(index) | own.get(index.column(), Qt.ItemFlag.NoItemFlags)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        name, column = self.names[index.row()], index.column()
        hidden, merged = name in self._hidden, name in self.merges
        unjoined = not (hidden or merged or name in self._declared or self._counts[LABELS][name])
        if role == _Role.DisplayRole:
            if column == TARGET:
                own = tr("Hidden") if hidden else tr("Not in the labels") if unjoined else tr("Itself")
                return self.merges[name] if merged and not hidden else own
            return name if column == NAME else "–" if hidden or merged else f"{self._counts[column][name]:,}"
        if role == _Role.CheckStateRole and column == NAME:
            return Qt.CheckState.Unchecked if hidden else Qt.CheckState.Checked
        if role == _Role.ForegroundRole and (hidden or column == TARGET):
            colors = theme.colors()
            return QColor(
                colors.warning if unjoined else colors.accent if merged and not hidden else colors.muted
            )
        return _alignment(column) if role == _Role.TextAlignmentRole else None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        name = self.names[index.row()]
        before = dict(self.merges), list(self._hidden)
        if role == _Role.CheckStateRole:
            self._hidden = [other for other in self._hidden if other != name]
            self._hidden += [name] * (Qt.CheckState(value) == Qt.CheckState.Unchecked)
        elif value:  # What was merged into this class follows it.
            self.merges = {other: value if into == name else into for other, into in self.merges.items()} | {
                name: value
            }
        else:
            self.merges.pop(name, None)
        if before != (self.merges, self._hidden):
            self.dataChanged.emit(self.index(index.row(), 0), self.index(index.row(), TARGET))
            self.changed.emit(tuple(self.merges.items()), tuple(self._hidden))
        return True


def _alignment(column: int) -> Qt.AlignmentFlag:
    sides = {
        LABELS: Qt.AlignmentFlag.AlignRight,
        PREDICTIONS: Qt.AlignmentFlag.AlignRight,
        TARGET: Qt.AlignmentFlag.AlignHCenter,
    }
    return sides.get(column, Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter


class ClassTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.classes = ClassModel(self)
        self.setModel(self.classes)
        self.setAccessibleName(tr("Classes"))
        self.setItemDelegateForColumn(TARGET, _Targets(self.classes))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setVisible(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        for column in (NAME, TARGET):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        for column in (LABELS, PREDICTIONS):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance("00,000,000") + 16)
        self.clicked.connect(self._clicked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """From any column, Space ticks the class and F2 chooses what it counts as."""
        column = {Qt.Key.Key_Space: NAME, Qt.Key.Key_F2: TARGET}.get(Qt.Key(event.key()))
        if column is not None:
            self.setCurrentIndex(self.currentIndex().siblingAtColumn(column))
        self._clicked(self.currentIndex()) if column == TARGET else super().keyPressEvent(event)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == TARGET and not self.indexWidget(index):
            self.edit(index)
            if isinstance(editor := self.indexWidget(index), QComboBox):
                editor.showPopup()


class _Targets(QStyledItemDelegate):
    def __init__(self, classes: ClassModel) -> None:
        super().__init__(classes)
        self._classes = classes

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: _Index) -> QWidget:
        classes, box = self._classes, QComboBox(parent)
        own = classes.names[index.row()]
        box.addItem(tr("Itself"), "")
        for name in classes.names:
            if name != own and name not in classes.merges:
                box.addItem(name, name)
        box.activated.connect(self._picked)
        return box

    def setEditorData(self, editor: QWidget, index: _Index) -> None:
        assert isinstance(editor, QComboBox)
        editor.setCurrentIndex(
            editor.findData(self._classes.merges.get(self._classes.names[index.row()], ""))
        )

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: _Index) -> None:
        assert isinstance(editor, QComboBox)
        model.setData(index, editor.currentData())

    def _picked(self) -> None:
        self.commitData.emit(self.sender())
        self.closeEditor.emit(self.sender())
