"""What the window shows while nothing is open."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QVBoxLayout, QWidget

from reviewer.core.i18n import tr
from reviewer.core.paths import resource
from reviewer.gui.platform import preferences
from reviewer.gui.widgets.basic import label, menu_text, row, tip


class Welcome(QWidget):
    reopened = Signal(int)
    """The user chose this one of `preferences.recent()`."""

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource("icons", "reviewer.png"))).pixmap(84, 84))
        opener, demo = QPushButton(tr("Open a dataset…")), QPushButton(tr("Try the demo"))
        self._opener = opener
        opener.setProperty("role", "primary")
        opener.clicked.connect(actions["open"].trigger)
        demo.clicked.connect(actions["demo"].trigger)
        self._heading = label(tr("Recent"), "heading")
        self._recent = [QPushButton() for _ in range(preferences.MOST_RECENT)]
        layout = QVBoxLayout(self)
        layout.addStretch(2)
        for widget in (
            logo,
            label("reviewer", "title"),
            label(tr("Find out why your detector is wrong."), "muted"),
        ):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addLayout(row(None, opener, demo, None, margins=(0, 18, 0, 6)))
        drop = label(
            tr("Or drop a folder here: photos with YOLO, COCO, Pascal VOC or other labels."), "muted"
        )
        layout.addWidget(drop, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addSpacing(22)
        layout.addWidget(self._heading, alignment=Qt.AlignmentFlag.AlignHCenter)
        for button in (opener, demo, *self._recent):
            button.setAutoDefault(True)  # Enter presses it
        for button in self._recent:
            button.setProperty("role", "link")
            button.setAccessibleName(tr("Recent"))
            button.clicked.connect(self._reopen)
            layout.addWidget(button, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch(3)

    def showEvent(self, event: QShowEvent) -> None:
        self._opener.setFocus()
        recent = preferences.recent()
        self._heading.setVisible(bool(recent))
        for index, button in enumerate(self._recent):
            button.setVisible(index < len(recent))
        for button, (inputs, model) in zip(self._recent, recent, strict=False):
            title = preferences.title(inputs, model)
            button.setText(menu_text(title))
            button.setAccessibleName(title)
            button.setToolTip(tip(str(inputs.dataset)))

    def _reopen(self) -> None:
        self.reopened.emit([button is self.sender() for button in self._recent].index(True))
