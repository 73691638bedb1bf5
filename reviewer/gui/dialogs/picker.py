"""Choosing one of many names by typing part of it."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import DIALOG_MARGINS, accessible, column
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.tables import Table

NEW = -1


class Picker(QDialog):
    """After acceptance, `picked` is the index of the name, or `NEW` for the `typed` one."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        names: Sequence[str],
        keys: Sequence[str] = (),
        *,
        naming: tuple[str, Callable[[str], str]] | None = None,
    ) -> None:
        """With `naming`, a new name can be typed. It is the field's hint, and the wording of that choice."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(400, 380)
        self._names, self._keys, self._naming = names, keys, naming
        self.picked, self.typed = NEW, ""
        hint = naming[0] if naming else tr("Type to search")
        self.field = accessible(QLineEdit(placeholderText=hint), title)
        self.table = Table(title)
        self.table.horizontalHeader().hide()
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.field, self.table, margins=DIALOG_MARGINS))
        self.field.textChanged.connect(self._narrow)
        self.field.returnPressed.connect(self._pick)
        self.table.pressed_cell.connect(self._pick)
        self._narrow("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.table.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _narrow(self, text: str) -> None:
        self.typed, names, keys = text.strip(), self._names, self._keys
        wanted, folded = self.typed.casefold(), [name.casefold() for name in names]
        found = [index for index, name in enumerate(folded) if all(word in name for word in wanted.split())]
        found.sort(key=lambda index: (folded[index] != wanted, not folded[index].startswith(wanted)))
        if self._naming and wanted and wanted not in folded:
            found.append(NEW)
        adding = self._naming[1](self.typed) if self._naming else ""
        name = Column(" ", lambda item: adding if item == NEW else names[item])
        muted = theme.colors().muted
        key = Column("", lambda item: keys[item] if 0 <= item < len(keys) else "", 12, color=lambda _: muted)
        self.table.show_items(np.array(found, np.int64), [name, key])
        self.table.select_items(found[:1])

    def _pick(self) -> None:
        if selected := self.table.selected_items():
            self.picked = selected[0]
            self.accept()
