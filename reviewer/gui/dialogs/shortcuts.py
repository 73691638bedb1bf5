"""The shortcut sheet."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from reviewer.core.i18n import tr
from reviewer.gui.commands.registry import MENUS, OTHER_INPUTS
from reviewer.gui.panels.registry import PLACES
from reviewer.gui.widgets.basic import label

COLUMNS = (("Review", "Model", "Help"), ("Edit", "File"), ("View",), ())
LONG = 30
"""An effect of more letters than this is wrapped."""


class ShortcutSheet(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keyboard shortcuts"))
        columns = QHBoxLayout()
        columns.setSpacing(28)
        for menus in COLUMNS:
            form = QFormLayout()
            form.setLabelAlignment(Qt.AlignmentFlag.AlignRight)
            form.setHorizontalSpacing(10)
            form.setVerticalSpacing(4)
            for menu in menus:
                rows = [(_native(c.keys[0]), tr(c.title).rstrip("…")) for c in MENUS[menu] if c and c.keys]
                if menu == "View":
                    rows += [(_native(place.key), tr(place.title)) for place in PLACES if place.key]
                _add_section(form, tr(menu), rows)
            columns.addLayout(form)
        _add_section(
            form, tr("Other keys, and the mouse"), [(tr(keys), tr(effect)) for keys, effect in OTHER_INPUTS]
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(22, 8, 22, 14)
        layout.addLayout(columns)
        layout.addWidget(buttons)


def _native(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def _add_section(form: QFormLayout, title: str, rows: list[tuple[str, str]]) -> None:
    heading = label(title, "heading")
    heading.setContentsMargins(0, 12, 0, 2)
    form.addRow(heading)
    for keys, effect in rows:
        cap, words = label(keys, "key"), label(effect, wrap=len(effect) > LONG)
        cap.setFixedHeight(cap.sizeHint().height())
        if words.wordWrap():
            words.setMinimumWidth(words.fontMetrics().horizontalAdvance("0") * 22)
        form.addRow(cap, words)
