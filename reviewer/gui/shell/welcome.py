"""What the window shows while nothing is open."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from reviewer.core.i18n import tr
from reviewer.core.paths import resource
from reviewer.gui.platform import preferences
from reviewer.gui.widgets.basic import column, label, menu_text, row, tip, widget_of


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
        for button in (opener, demo, *self._recent):
            button.setAutoDefault(True)  # Enter presses it
        for button in self._recent:
            button.setProperty("role", "link")
            button.setAccessibleName(tr("Recent"))
            button.clicked.connect(self._reopen)
        name, motto = label("reviewer", "title"), label(tr("Find out why your detector is wrong."), "muted")
        drop = tr("Or drop a folder or a zip here: photos with YOLO, COCO, Pascal VOC or other labels.")
        buttons = widget_of(row(opener, demo, margins=(0, 18, 0, 6)))
        self._heading.setContentsMargins(0, 22, 0, 0)
        parts = logo, name, motto, buttons, label(drop, "muted"), self._heading, *self._recent
        self.setLayout(layout := column(*parts))
        for part in parts:
            layout.setAlignment(part, Qt.AlignmentFlag.AlignHCenter)
        layout.insertStretch(0, 2)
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
