"""What all panels share: they work off the GUI thread, only while visible, and say why they are empty."""

import time
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from reviewer.core.i18n import tr
from reviewer.gui.platform.idle_queue import IdleQueue
from reviewer.gui.platform.tasks import Task, Work, mailbox
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets.basic import Item, column, label, pages, single_shot

AFTER_THE_PHOTO_MS = 12
"""How long a panel waits after a change, so that the photo is painted first."""
PAUSE = 0.1
"""During a drag, a panel waits longer between jobs. A pause of these seconds in the drag ends the wait."""
SLOW_JOB = 0.25
"""A panel whose last job took more seconds than this waits from the start of a drag, too."""


@cache
def _presentations() -> IdleQueue:
    return IdleQueue(mailbox())


class Panel(QWidget):
    """A subclass calls `set_body`, and implements `job` and `present`. Its own controls call `refresh`."""

    enlarge_requested = Signal()
    lane = "docks"
    """Where its jobs queue. Slow ones use another lane, so as not to hold up the quick."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._body, self._hint = QWidget(self), label(role="muted", centred=True)
        self._hint.setMargin(12)
        self._pages = pages(self._body, self._hint)
        self.setLayout(column(self._pages))
        self.task = Task(self, self.lane)
        self._stale, self._started, self._rested = True, 0.0, 0.0
        self._waiting, self._took = False, 0.0
        self._timer = single_shot(self, self._begin)
        session.changed.connect(self.refresh)

    def set_body(self, *items: Item, grow: Item = None) -> None:
        """Its contents, from top to bottom."""
        self._body.setLayout(column(*items, spacing=0, grow=grow))

    def hint(self, view: View) -> str:
        """What to do next, if there is nothing to show."""
        if view.has_run and not view.subset.images.any():
            return tr("No image passes the filter.")
        if view.has_run and not view.scores.images:
            return tr("This run has no predictions for these images.")
        return "" if view.has_run else tr("Add predictions or run a model, from the Model menu.")

    def job(self, view: View) -> Work[Any] | None:
        """On the GUI thread: the work for a worker, or None to `present` the view itself."""
        return None

    def present(self, result: Any) -> None:
        """On the GUI thread. During a drag, `result` may be a little behind `session.view`."""
        raise NotImplementedError

    def release(self) -> None:
        """Hidden and out of date: let go of results that keep old scores in memory."""

    @property
    def busy(self) -> bool:
        return self.task.busy or self._waiting or self._timer.isActive()

    def refresh(self) -> None:
        if not self._stale and self._took > SLOW_JOB:
            self._rest()
        self._stale = True
        if not self.isVisible():
            self.release()
        elif not (self.task.busy or self._waiting):
            resting = min(self._rested - time.monotonic(), PAUSE)
            if resting > 0 or not self._timer.isActive():
                self._timer.start(max(round(resting * 1000), AFTER_THE_PHOTO_MS))

    def hurry(self) -> None:
        """Refresh without the rest between jobs, for a change that no drag repeats."""
        self._stale, self._rested = True, 0.0
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_timer"):
            self.refresh()

    def _begin(self) -> None:
        if self.session.catching_up and time.monotonic() < self._rested:
            self._timer.start(round(PAUSE * 1000))
            return
        view, self._stale, self._started = self.session.view, False, time.monotonic()
        if hint := self.hint(view):
            self._explain(hint)
        elif work := self.job(view):
            self.task.start(work, self._await_turn, self._explain)
        else:
            self._finish(view)

    def _explain(self, reason: object) -> None:
        self._hint.setText(str(reason))
        self._pages.setCurrentIndex(1)
        if self._stale:
            self.refresh()

    def _await_turn(self, result: Any) -> None:
        """Panels show their results one at a time, since painting several new plots at once is a stall."""
        self._waiting = True
        _presentations().add(partial(self._finish, result))

    def _finish(self, result: Any) -> None:
        if not isValid(self):
            return
        self._waiting = False
        self._pages.setCurrentIndex(0)
        self.present(result)
        self._took = time.monotonic() - self._started
        self._rest()
        if self._stale:
            self.refresh()

    def _rest(self) -> None:
        self._rested = time.monotonic() + 0.08 + 6 * self._took
