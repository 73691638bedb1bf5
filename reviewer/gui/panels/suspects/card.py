"""One suspect's fix and reason, and the decisions on it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from reviewer.analysis.suspects import Suspect
from reviewer.core.i18n import tr
from reviewer.gui.widgets.basic import FLUSH, Line, column, menu_text, push_button, row, tip


class SuspectCard(QWidget):
    """Its height never changes, so that the list and the buttons stay where they are."""

    def __init__(self, decide: Callable[[str], None]) -> None:
        """`decide` takes the name of a command."""
        super().__init__()
        self.suggestion, self.reason = Line(muted=False), Line(lines=3)
        self.suggestion.setStyleSheet("font-weight: 600")
        self.fix_button = push_button(tr("Fix ({key})", key="Y"), partial(decide, "apply_fix"), "primary")
        self.dismiss_button = push_button("", partial(decide, "dismiss"))
        self.dismiss_button.setToolTip(tr("Keep the labels as they are, and do not raise this again"))
        self.other_button = push_button("", partial(decide, "other_fix"), "link")
        self.other_button.setMinimumWidth(1)
        policy = self.other_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.other_button.setSizePolicy(policy)
        for button in (self.fix_button, self.dismiss_button, self.other_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        buttons = row(self.fix_button, self.dismiss_button, margins=FLUSH)
        self.setLayout(
            column(self.suggestion, self.reason, buttons, self.other_button, margins=(8, 6, 8, 2), spacing=2)
        )

    def show_suspect(self, suspect: Suspect | None, dismissed: bool, otherwise: str) -> None:
        """`otherwise` is said where there is none."""
        self.dismiss_button.setText(
            tr("Bring back ({key})", key="K") if dismissed else tr("Dismiss ({key})", key="K")
        )
        self.suggestion.set_text(suspect.suggestion if suspect else "")
        self.reason.set_text(suspect.reason if suspect else otherwise)
        self.fix_button.setEnabled(bool(suspect and suspect.changes))
        self.dismiss_button.setEnabled(suspect is not None)
        other = suspect.alternatives[0].suggestion if suspect and suspect.alternatives else ""
        text = f"Shift+Y  {other}"
        room = self.width() - 32
        self.other_button.setText(
            menu_text(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
        )
        self.other_button.setToolTip(tip(text))
        self.other_button.setVisible(bool(other))
