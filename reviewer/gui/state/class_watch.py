"""The class check behind the window. Its doubts last through edits, so a fix does not wait for a new one."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from reviewer.core.i18n import tr
from reviewer.gui.platform.tasks import Task
from reviewer.review.review import Review

if TYPE_CHECKING:
    from reviewer.analysis.suspects import ClassDoubts


class ClassWatch(QObject):
    changed = Signal()
    """There are new `doubts`."""
    reported = Signal(str, int, int)
    """The arguments of `StatusBar.show_activity`."""
    failed = Signal(str)

    def __init__(self, review: Review, parent: QObject) -> None:
        super().__init__(parent)
        self._review, self._task = review, Task(self, "pixels")
        self._basis: tuple[object, ...] = ()
        self._doubts: ClassDoubts | None = None
        self.running = False
        self._task.progressed.connect(self._report)
        self._task.crashed.connect(self.stop)

    def doubts(self) -> "ClassDoubts | None":
        """Those that are known. Asking starts the check, once for each choice of splits and of features."""
        review = self._review
        # A reload gives new ids, and a new dataset with them.
        basis = review.dataset, review.protocol.class_blind, review.feature_source()
        if basis != self._basis:
            self._doubts = self._doubts if basis[:2] == self._basis[:2] else None
            self._basis = basis
            self.start()
        return self._doubts

    def start(self) -> None:
        self.stop()
        if check := self._review.class_check():
            self.running = True
            self._task.start(check.run, self._finish, self._fail)

    def stop(self) -> None:
        self._task.cancel()
        if self.running:
            self.running = False
            self.reported.emit("", 0, 0)

    def _report(self, done: int, total: int) -> None:
        if self.running:
            self.reported.emit(tr("Checking the classes from the pixels…"), done, total)

    def _finish(self, doubts: "ClassDoubts") -> None:
        self._doubts = doubts
        self.stop()
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.stop()
        self.failed.emit(tr("The classes could not be checked from the pixels. {reason}", reason=error))
