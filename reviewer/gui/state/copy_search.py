"""Looking for copies behind the window."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.platform.copies_process import search
from reviewer.gui.platform.tasks import Task
from reviewer.review.review import Review

if TYPE_CHECKING:
    from reviewer.analysis.copies import Copies

UNASKED = 20_000
"""More photos than this take over two minutes, so the user must ask."""


class CopySearch(QObject):
    """A session's search. What it finds is given to the review, as `review.copies`."""

    changed = Signal()
    """It has started, advanced or ended."""
    found = Signal()
    image_requested = Signal(str, tuple)
    """The user wants to see an image: its split, and its key."""

    def __init__(self, review: Review, parent: QObject) -> None:
        super().__init__(parent)
        self._review, self._task = review, Task(self, "copies")
        self.done: int | None = None
        """In hundredths, while it runs."""
        self._tried, self.problem = False, ""
        self.chosen, self.showing = 0, "all"
        """The pair in view, and the kind that is listed. They outlast the panel when splits change."""
        self._task.progressed.connect(self._advance)
        self._task.crashed.connect(self._end)

    def start(self, *, asked: bool = True) -> None:
        """Unless `asked`, only once, and only for a dataset that is quick to search."""
        if asked or not (self._tried or self._review.copies_known):
            self._tried, self.done, self.problem = True, 0, ""
            self._task.start(partial(_search, self._review.inputs, asked), self._take, self._end)
            self.changed.emit()

    def stop(self) -> None:
        self._task.cancel()
        self._end(tr("The search was stopped. It will go on from there."))

    def _advance(self, done: int) -> None:
        if self.done is not None and done != self.done:
            self.done = done
            self.changed.emit()

    def _take(self, found: "Copies | None") -> None:
        if found is None:
            self._end(tr("This dataset is large, so copies are looked for only when you ask."))
            return
        self._review.set_copies(found)
        self.chosen = 0
        self._end()
        self.found.emit()

    def _end(self, problem: object = "") -> None:
        self.done, self.problem = None, str(problem)
        self.changed.emit()


def _search(inputs: Inputs, asked: bool, progress: Progress) -> "Copies | None":
    found = search(inputs, None if asked else UNASKED, progress)
    if found is not None:  # What the window reads at once is computed here, off the GUI thread.
        _ = found.leaked, found.dataset.image_rows, found.dataset.images.ranks
    return found
