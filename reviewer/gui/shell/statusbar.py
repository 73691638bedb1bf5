"""The status bar: remarks, progress, notes, the device in use and unsaved edits."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStatusBar, QToolButton

from reviewer.core.i18n import tr
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, ProgressBar, label, single_shot, tool_button


class StatusBar(QStatusBar):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 6, 0)
        self._session: Session | None = None
        self.remark, self.activity, self.device = Line(muted=False), label(role="muted"), label(role="muted")
        self._bar = ProgressBar()
        self._bar.setFixedWidth(130)
        self.stop = tool_button(tr("Cancel"), "stop", actions["stop"].trigger, show_title=True)
        self.resume = tool_button(tr("Resume"), "play", actions["resume"].trigger, show_title=True)
        show_notes = actions["panel_notes"].trigger
        self.notes = tool_button(tr("Notes"), "information-outline", show_notes, show_title=True)
        self.unsaved = QToolButton(self)
        self.unsaved.setAccessibleName(tr("Changes"))
        self.unsaved.clicked.connect(actions["panel_changes"].trigger)
        self.addWidget(self.remark, 1)
        progress = self.activity, self._bar, self.stop, self.resume
        for widget in (*progress, self.device, self.notes, self.unsaved):
            self.addPermanentWidget(widget)
        self._fading = single_shot(self, self.say, 7000)
        self.show_activity("")

    def attach(self, session: Session | None) -> None:
        self._session = session
        if session:
            session.said.connect(self.say)
            session.changed.connect(self._follow)
            session.marks_changed.connect(self._follow)
        self._follow()

    def say(self, text: str = "") -> None:
        self.remark.set_text(text)
        if text:
            self._fading.start()

    def show_activity(self, text: str, done: int = 0, total: int = 0, paused: bool = False) -> None:
        """Show long work, or nothing for an empty `text`. A `total` of 0 is unknown."""
        self.activity.setText(text)
        self._bar.advance(done, total)
        self._bar.setVisible(bool(text))
        self.stop.setVisible(bool(text) and not paused)
        self.resume.setVisible(bool(text) and paused)

    def _follow(self) -> None:
        review = self._session.review if self._session else None
        notes = set(review.notes if review else ())
        self.notes.setVisible(bool(notes))
        self.unsaved.setVisible(review is not None)
        device = review and review.run and review.run.device
        self.device.setText(tr("Model on {device}", device=device) if device else "")
        warnings = sum(note.level == "warning" for note in notes)
        text = tr("Warnings: {count}", count=warnings) if warnings else tr("Notes: {count}", count=len(notes))
        if text != self.notes.text():
            self.notes.setText(text)
            theme.decorate(self.notes, "alert" if warnings else "information-outline")
        count = review.unsaved if review else 0
        self.unsaved.setText(tr("Unsaved edits: {count}", count=count) if count else tr("No unsaved edits"))
