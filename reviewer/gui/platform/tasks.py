"""Work off the GUI thread. Results, errors and progress come back on it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from reviewer.core.errors import Cancelled, InputError
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.basic import DIALOG_MARGINS, ButtonBox, ProgressBar, column, label

T = TypeVar("T")
Work = Callable[[Progress], T]

_WORKERS = ThreadPoolExecutor(24, "task")


@cache
def _lane(name: str) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, name) if name else _WORKERS


class Mailbox(QObject):
    """Calls functions on the GUI thread. It outlives every widget, so a worker can always post to it."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, owner: QObject, call: Callable[[], object]) -> None:
        """From any thread. The call is dropped if `owner` has been deleted by then."""
        if isValid(self):
            self._posted.emit((owner, call))

    def _call(self, posted: tuple[QObject, Callable[[], object]]) -> None:
        if isValid(posted[0]):
            posted[1]()


mailbox = cache(Mailbox)


class Task(QObject):
    """Runs one piece of work at a time. Of those started meanwhile, only the latest runs next.

    Work gets a `Progress` callback, and must not touch widgets. An `InputError` or `OSError` goes to
    `failed`, or else into a message box.
    """

    progressed = Signal(int, int)
    """(done, total), at most ten times a second."""
    crashed = Signal()
    """The work raised something unexpected, which goes on to the log. Nothing will be delivered."""

    def __init__(self, parent: QObject, lane: str = "") -> None:
        """Tasks of one `lane` take turns, so that together they do not crowd the window or memory."""
        super().__init__(parent)
        self._mailbox, self._workers = mailbox(), _lane(lane)
        self._stop: threading.Event | None = None
        self._next: Callable[[], None] | None = None

    @property
    def busy(self) -> bool:
        return self._stop is not None

    def start(
        self,
        work: Work[T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
        *,
        replace: bool = True,
    ) -> None:
        """With `replace`, work under way is cancelled; without, its result is still delivered first."""
        if self.busy:
            if replace:
                self.cancel()
            self._next = partial(self.start, work, done, failed)
            return
        self._stop = threading.Event()
        self._workers.submit(self._run, work, self._stop, done, failed)

    def cancel(self) -> None:
        """Nothing more is delivered. The work stops when it next reports progress."""
        self._next = None
        if self._stop:
            self._stop.set()

    def _run(
        self,
        work: Work[T],
        stop: threading.Event,
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None,
    ) -> None:
        reported = 0.0

        def progress(count: int, total: int) -> None:
            nonlocal reported
            if stop.is_set() or not isValid(self):
                raise Cancelled
            if time.monotonic() - reported > 0.1:
                reported = time.monotonic()
                self._mailbox.post(self, partial(self.progressed.emit, count, total))

        deliver: Callable[[], object]
        try:
            if stop.is_set() or not isValid(self):
                raise Cancelled
            deliver = partial(done, work(progress))
        except (InputError, OSError) as error:
            deliver = partial(failed or self._complain, error)
        except Exception as error:
            deliver = partial(self._reraise, error)
        self._mailbox.post(self, partial(self._finish, stop, deliver))

    def _finish(self, stop: threading.Event, deliver: Callable[[], object]) -> None:
        following, self._next, self._stop = self._next, None, None
        if following:
            following()
        if not stop.is_set():
            deliver()

    def _complain(self, error: Exception) -> None:
        parent = self.parent()
        prompts.tell(parent if isinstance(parent, QWidget) else None, str(error))

    def _reraise(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self.crashed.emit()
            raise error


def wait_for(parent: QWidget, title: str, work: Work[T], *, can_cancel: bool = True) -> T:
    """Do work while the window stays painted but takes no input. Raises what it raises, or `Cancelled`."""
    outcomes: list[T | Exception] = []
    stop, rested = threading.Event(), time.monotonic()

    def report(progress: Progress, done: int, total: int) -> None:
        nonlocal rested
        if stop.is_set():  # unlike after `Task.cancel`, how the work really ended is still delivered
            raise Cancelled
        progress(done, total if done else 0)
        if time.monotonic() - rested > 0.02:
            time.sleep(0.001)  # a run of small NumPy calls retakes the GIL before the GUI thread can wake
            rested = time.monotonic()

    def run(progress: Progress) -> None:
        try:
            outcomes.append(work(partial(report, progress)))
        except Exception as error:
            outcomes.append(error)

    dialog = Waiting(parent, title, stop if can_cancel else None)
    task, loop = Task(dialog), QEventLoop(dialog)
    task.progressed.connect(dialog.bar.advance)
    task.start(run, lambda _: loop.quit())
    QTimer.singleShot(250, loop, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    while not outcomes:
        dialog.show()
        loop.exec()
    dialog.hide()
    dialog.deleteLater()
    if isinstance(outcome := outcomes[0], Exception):
        raise outcome
    return outcome


class Waiting(QDialog):
    """It stays up until the work has really stopped, which `QProgressDialog` would not."""

    def __init__(self, parent: QWidget, title: str, stop: threading.Event | None) -> None:
        super().__init__(parent, modal=True)
        self._stop, self._title, self.bar = stop, label(title), ProgressBar()
        self.setWindowTitle("reviewer")
        self.setMinimumWidth(360)
        buttons = [ButtonBox(self, reject=tr("Cancel"))] if stop else []
        self.setLayout(column(self._title, self.bar, *buttons, margins=DIALOG_MARGINS))

    def reject(self) -> None:
        if self._stop:
            self._stop.set()
            self._title.setText(tr("Stopping…"))
