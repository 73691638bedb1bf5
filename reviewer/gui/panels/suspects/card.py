"""One suspect, close up, with its reason and the two decisions."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from reviewer.analysis.suspects import Suspect
from reviewer.core.i18n import tr
from reviewer.core.tables import Images
from reviewer.gui.canvas.photo_view import BoxedPhoto, Outlines
from reviewer.gui.gallery.decisions import DISMISS_TIP, FIX_KEY, dismiss_title
from reviewer.gui.platform.photo_loader import PhotoCache
from reviewer.gui.widgets.basic import label, row, tip
from reviewer.metrics.match import Status


class SuspectCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.preview = BoxedPhoto(tr("The suspect and its fix"), PhotoCache(self))
        self.preview.setFixedSize(104, 104)
        self.preview.setToolTip(
            tip(tr("The label is solid, and what the model sees is dashed. Click to zoom to it."))
        )
        self.suggestion, self.reason = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fix_button, self.dismiss_button = QPushButton(tr("Fix ({key})", key=FIX_KEY)), QPushButton()
        self.fix_button.setProperty("role", "primary")
        self.dismiss_button.setToolTip(tr(DISMISS_TIP))
        for button in (self.fix_button, self.dismiss_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        layout = QGridLayout(self)
        layout.setContentsMargins(8, 6, 8, 6)
        layout.setHorizontalSpacing(8)
        layout.setVerticalSpacing(4)
        layout.addWidget(self.preview, 0, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.suggestion, 0, 1)
        layout.addWidget(self.reason, 1, 1)
        layout.addLayout(row(self.fix_button, self.dismiss_button, margins=(0, 2, 0, 0)), 2, 0, 1, 2)
        layout.setRowStretch(1, 1)
        layout.setColumnStretch(1, 1)

    def show_suspect(self, suspect: Suspect | None, images: Images, back: bool, otherwise: str) -> None:
        """`back` is for a dismissed one, and `otherwise` is said where there is none."""
        self.dismiss_button.setText(dismiss_title(back))
        self.preview.setVisible(suspect is not None)
        self.suggestion.setVisible(suspect is not None)
        if suspect is None:
            self.reason.setText(otherwise)
            return
        self.suggestion.setText(suspect.suggestion)
        self.reason.setText(suspect.reason)
        outlines = []
        if suspect.before:
            outlines.append(Outlines(np.array([suspect.box]), None))
        if suspect.after:
            outlines.append(Outlines(np.array([suspect.after.box]), Status.FP))
        self.preview.show_boxes(images, suspect.image, outlines, close_up=True)
