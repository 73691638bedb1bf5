"""The shortcut sheet."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from reviewer.core.i18n import later, tr
from reviewer.gui.widgets.basic import FLUSH, ButtonBox, column, label, row

COLUMNS = (("Review", "Help"), ("Edit", "File"), ("View", "Model"), ())
LONG = 30
"""An effect of more letters than this is wrapped."""


OTHER_INPUTS = (
    ("1 … 9, 0", later("Give the selection one of the first ten classes")),
    ("← → ↑ ↓", later("Nudge by a pixel; Shift by ten; Alt resizes")),
    ("Ctrl+← → ↑ ↓", later("Pan")),
    (later("Click again"), later("Select the next box under the mouse")),
    (later("Ctrl+click, Shift+drag"), later("Select several boxes")),
    (later("Wheel, drag"), later("Zoom and pan; dragging a selected label moves it")),
)
"""What is not one command on one key."""
SHAPE_INPUTS = (
    (later("Drag an edge"), later("Add a vertex")),
    (later("Ctrl+click"), later("Remove a vertex or keypoint")),
    (later("Double-click"), later("Keypoint occluded or visible")),
)


class ShortcutSheet(QDialog):
    def __init__(self, parent: QWidget, keys_by_menu: dict[str, list[tuple[str, str]]]) -> None:
        """Each menu has (key, title) pairs."""
        super().__init__(parent)
        self.setWindowTitle(tr("Keyboard shortcuts"))
        forms = [QFormLayout(horizontalSpacing=10, verticalSpacing=2) for _ in COLUMNS]
        for form, menus in zip(forms, COLUMNS, strict=True):
            form.setLabelAlignment(Qt.AlignmentFlag.AlignRight)
            for menu in menus:
                rows = [(_native(key), title.rstrip("…")) for key, title in keys_by_menu[menu]]
                _add_section(form, tr(menu), rows)
        others = [(tr(keys), tr(effect)) for keys, effect in OTHER_INPUTS]
        _add_section(forms[-1], tr("Other keys, and the mouse"), others)
        shaped = [(_native(key), title) for key, title in keys_by_menu["Shapes"]]
        _add_section(
            forms[-1], tr("Shapes"), shaped + [(tr(keys), tr(effect)) for keys, effect in SHAPE_INPUTS]
        )
        columns = row(*forms, margins=FLUSH, spacing=28)
        self.setLayout(column(columns, ButtonBox(self), margins=(22, 8, 22, 14)))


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
