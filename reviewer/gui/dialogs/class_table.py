"""A table with a row for each class, whose last column is chosen from a list."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent

from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import ComboBox, accessible
from reviewer.gui.widgets.tables import Table

Options = dict[str | None, str]
"""The title of each value."""


class ClassTable(Table):
    """A subclass shows a row for each of `names`, and implements `options` and `choose`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(tr("Classes"))
        self.names: Sequence[str] = ()
        self._editing = ""
        self._chooser = accessible(ComboBox(self.viewport()), tr("Choose the class"))
        self._chooser.hide()  # only its list is ever shown
        self._chooser.view().setStyleSheet(
            f"QAbstractItemView {{ border: 1px solid {theme.colors().muted}; }}"
        )
        self._chooser.activated.connect(self._commit)
        self.clicked.connect(self.edit_cell)
        self.changed.connect(self.viewport().update)

    def options(self, name: str) -> tuple[Options, str | None]:
        """What a class can be given, and the value that it has."""
        raise NotImplementedError

    def choose(self, name: str, value: str | None) -> None:
        raise NotImplementedError

    def edit_cell(self, index: QModelIndex) -> None:
        """Open the list of this row's class, under its last column."""
        self._editing = self.names[index.row()]
        self._chooser.offer(*self.options(self._editing))
        self._chooser.setGeometry(self.visualRect(index.siblingAtColumn(self.model().columnCount() - 1)))
        self._chooser.showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """From any column, Space acts as a click in the first, and F2 as one in the last."""
        index, columns = (
            self.currentIndex(),
            {Qt.Key.Key_Space: 0, Qt.Key.Key_F2: self.model().columnCount() - 1},
        )
        if index.isValid() and event.key() in columns:
            self.edit_cell(index.siblingAtColumn(columns[Qt.Key(event.key())]))
        else:
            super().keyPressEvent(event)

    def _commit(self) -> None:
        if (value := self._chooser.currentData()) != self.options(self._editing)[1]:
            self.choose(self._editing, value)
            self.changed.emit()
