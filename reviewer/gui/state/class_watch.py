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
    """It has started or stopped, perhaps with new `doubts`."""
    reported = Signal(str, int, int)
    """The arguments of `StatusBar.show_activity`."""
    failed = Signal(str)

    def __init__(self, review: Review, parent: QObject) -> None:
        super().__init__(parent)
        self._review, self._task = review, Task(self, "pixels")
        self._basis: tuple[object, ...] = ()
        self._doubts: ClassDoubts | None = None
        self.running = False
        self.waits = False
        """The check could be made, but must be asked for: the dataset is large, or it was stopped."""
        self._task.progressed.connect(self._report)
        self._task.crashed.connect(self.stop)

    def doubts(self) -> "ClassDoubts | None":
        """Those that are known. Asking starts the check, once for each choice of splits and of features."""
        if self._current_basis() != self._basis:
            self.start()
        return self._doubts

    def start(self) -> None:
        self._basis = self._current_basis()
        self.stop()
        check, self.waits = self._review.class_check(), self._review.skips_class_check()
        if check:
            self.running = True
            self._task.start(check.run, self._finish, self._fail)
            self._report(0, 0)
            self.changed.emit()

    def stop(self) -> None:
        self._task.cancel()
        if self.running:
            self.running, self.waits = False, self._doubts is None
            self.reported.emit("", 0, 0)
            self.changed.emit()

    def _current_basis(self) -> tuple[object, ...]:
        """A reload gives new ids, and a new dataset with them. The old doubts then mean nothing."""
        review = self._review
        basis = review.dataset, review.protocol.class_blind, review.feature_source()
        self._doubts = self._doubts if basis[:2] == self._basis[:2] else None
        return basis

    def _report(self, done: int, total: int) -> None:
        if self.running:
            self.reported.emit(tr("Checking the classes from the pixels…"), done, total)

    def _finish(self, doubts: "ClassDoubts") -> None:
        self._doubts = doubts
        self.stop()

    def _fail(self, error: Exception) -> None:
        self.stop()
        self.failed.emit(tr("The classes could not be checked from the pixels. {reason}", reason=error))
