"""One suspect, close up, with its reason and the two decisions."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from reviewer.analysis.suspects import Suspect
from reviewer.core.i18n import tr
from reviewer.gui.canvas.photo_view import BoxedPhoto, Outlines
from reviewer.gui.gallery.decisions import DISMISS_TIP, FIX_KEY, dismiss_title
from reviewer.gui.platform.photo_loader import PhotoCache
from reviewer.gui.state.view import View
from reviewer.gui.widgets.basic import FLUSH, column, label, push_button, row, tip
from reviewer.metrics.match import Status


class SuspectCard(QWidget):
    def __init__(self, fix: Callable[[], None], dismiss: Callable[[], None]) -> None:
        super().__init__()
        self.preview = BoxedPhoto(tr("The suspect and its fix"), PhotoCache(self))
        self.preview.setFixedSize(104, 104)
        self.preview.setToolTip(
            tip(tr("The label is solid, and what the model sees is dashed. Click to zoom to it."))
        )
        self.suggestion, self.reason = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fix_button = push_button(tr("Fix ({key})", key=FIX_KEY), fix, "primary")
        self.dismiss_button = push_button("", dismiss)
        self.dismiss_button.setToolTip(tr(DISMISS_TIP))
        for button in (self.fix_button, self.dismiss_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        texts = column(self.suggestion, self.reason, spacing=4, grow=self.reason)
        top = row(self.preview, texts, margins=FLUSH, spacing=8, grow=texts)
        top.setAlignment(self.preview, Qt.AlignmentFlag.AlignTop)
        buttons = row(self.fix_button, self.dismiss_button, margins=FLUSH)
        self.setLayout(column(top, buttons, margins=(8, 6, 8, 6), grow=top))

    def show_suspect(self, suspect: Suspect | None, view: View, back: bool, otherwise: str) -> None:
        """`back` is for a dismissed one, and `otherwise` is said where there is none."""
        self.dismiss_button.setText(dismiss_title(back))
        self.preview.setVisible(suspect is not None)
        self.suggestion.setVisible(suspect is not None)
        if suspect is None:
            self.reason.setText(otherwise)
            return
        self.suggestion.setText(suspect.suggestion)
        self.reason.setText(suspect.reason)
        sides = (suspect.before, None), (suspect.after, Status.FP)
        outlines = [
            Outlines.of_label(side, status, view.scores.shape, view.labels) for side, status in sides if side
        ]
        self.preview.show_boxes(view.images, suspect.image, outlines, close_up=True)
