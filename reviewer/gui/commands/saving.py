"""Saving, and what to do when the files have changed under the window."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import silent
from reviewer.gui.platform.tasks import Task, wait_for
from reviewer.gui.state import opening
from reviewer.gui.widgets import prompts
from reviewer.review.errors import Outdated, OutsideDataset, SaveConflict
from reviewer.review.review import Review

if TYPE_CHECKING:
    from reviewer.gui.shell.window import Window


class SaveFlows(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._watch = Task(self)
        self._declined: list[Path] = []
        self._allowed = WeakKeyDictionary[Review, set[Path]]()
        """The folders outside its dataset that the user has let each review write to."""

    def save(self) -> bool:
        """Whether the labels are now safe in files."""
        if not (session := self._window.session):
            return True
        review = session.review
        if review.read_only:
            question = tr("These labels cannot be saved in place: their folder or their format is read-only.")
            return prompts.ask(self._window, question, [tr("Save a copy…")]) is not None and self.save_copy()

        def write(allow_outside: bool) -> None:
            work = partial(review.save, allow_outside=allow_outside)
            written = wait_for(self._window, tr("Saving…"), work, can_cancel=False)
            session.said.emit(tr("Saved. Files written: {count}.", count=len(written)))

        labels = review.labels
        try:
            return self._with_consent(review, write)
        except SaveConflict:
            return self.settle_conflicts() and self.save()
        except Outdated as error:
            self.offer_reload(str(error))
            return False
        except InputError as error:
            prompts.tell(self._window, str(error))
            return False
        finally:
            session.attempt(lambda: None, labels=review.labels is not labels)  # Saving may round a box.

    def _with_consent(self, review: Review, write: Callable[[bool], None]) -> bool:
        """Run `write`, asking first if it would leave the dataset. Returns whether it or a copy was made."""
        try:
            write(False)
        except OutsideDataset as error:
            allowed = self._allowed.setdefault(review, set())
            if not error.folders <= allowed:
                question = tr(
                    "Saving would change files outside the dataset or split that you opened:\n\n{places}\n\n"
                    "A link, a list or the configuration leads there. Anything else that uses these files "
                    "will get your edits too.",
                    places=error.places,
                )
                answer = prompts.ask(self._window, question, [tr("Save a copy…"), tr("Save there")])
                if answer != 1:
                    return answer == 0 and self.save_copy()
                allowed |= error.folders
            write(True)
        return True

    def save_copy(self) -> bool:
        if not (session := self._window.session):
            return False
        review = session.review
        title = tr("Name the copy: a new folder, or a .json file for COCO")
        if not (
            target := prompts.pick_target(
                self._window, title, "", Path.home() / f"{review.dataset.name}-copy"
            )
        ):
            return False
        kind = "coco" if target.suffix.lower() == ".json" else None
        notes: list[Note] = []
        if saved := self._guarded(tr("Saving…"), lambda: notes.extend(review.save_copy(target, kind))):
            session.said.emit(tr("Saved a copy as {path}.", path=target))
        if notes:
            prompts.tell(self._window, "\n\n".join(note.text for note in notes), problem=False)
        return saved

    def may_leave(self) -> bool:
        """Ask about unsaved edits. They are kept either way."""
        session = self._window.session
        if not session or not session.review.unsaved:
            return True
        question = tr(
            "Edited labels that are not in your label files yet: {count}. "
            "If you do not save them now, they will be here when you open this dataset again.",
            count=session.review.unsaved,
        )
        answer = prompts.ask(self._window, question, [tr("Save"), tr("Keep for later")])
        return self.save() if answer == 0 else answer is not None

    def look_for_changes(self) -> None:
        if (session := self._window.session) and not self._watch.busy:
            review = session.review
            self._watch.start(lambda progress: review.changed_on_disk(), self._found, lambda error: None)

    def offer_reload(self, reason: str) -> bool:
        question = tr("{reason}\n\nReload now? Your unsaved edits are kept.", reason=reason)
        if accepted := prompts.ask(self._window, question, [tr("Reload")]) is not None:
            self.reload()
        return accepted

    def reload(self) -> None:
        if session := self._window.session:
            with self._rebuilding():
                self._guarded(tr("Loading…"), partial(_reload, session.review))
            if session.review.conflicts:
                self.settle_conflicts()

    def settle_conflicts(self) -> bool:
        from reviewer.gui.dialogs.conflicts import resolve_file_conflicts

        if not (session := self._window.session):
            return False
        with_consent = partial(self._with_consent, session.review)
        return resolve_file_conflicts(self._window, session.review, self._rebuilding, with_consent)

    def merge(self) -> None:
        from reviewer.gui.dialogs.conflicts import resolve_merge_conflicts

        session = self._window.session
        if session and (path := prompts.pick_file(self._window, tr("Merge a colleague's review"), "")):
            review = session.review
            session.attempt(lambda: resolve_merge_conflicts(self._window, review, review.merge_review(path)))

    def _found(self, changed: list[Path]) -> None:
        known = self._window.session.review.conflicts if self._window.session else ()
        changed = sorted({*changed} - {*known})  # the user has put those off, and Save will ask again
        if changed and changed != self._declined and self._window.isActiveWindow():
            self._declined = changed
            names = ", ".join(path.name for path in changed[:5]) + (", …" if len(changed) > 5 else "")
            if self.offer_reload(tr("Another program has changed these files: {names}.", names=names)):
                self._declined = []

    @contextmanager
    def _rebuilding(self) -> Iterator[None]:
        """Around something that may reload the review, and so change every id and row."""
        session, live = self._window.session, self._window.live
        assert session
        assert live
        unfinished = live.running or live.paused
        live.forget()
        self._window.workspace.attach(None)
        session.blockSignals(True)
        try:
            yield
        finally:
            session.blockSignals(False)
            session.restart()
            self._window.workspace.attach(session)
            if unfinished and live.path:
                self._window.inputs.run_model(live.path, live.settings)

    def _guarded(self, title: str, work: Callable[[], object]) -> bool:
        try:
            wait_for(self._window, title, lambda progress: work(), can_cancel=False)
        except (InputError, OSError) as error:
            prompts.tell(self._window, str(error))
            return False
        return True


def _reload(review: Review) -> None:
    opening.warm(review.inputs, silent, runs=False)
    review.reload()
