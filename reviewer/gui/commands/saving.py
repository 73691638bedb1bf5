"""Saving, and what to do when the files have changed under the window."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress
from reviewer.gui.commands.context import Context
from reviewer.gui.platform.parse_process import cache_big_files
from reviewer.gui.platform.tasks import Task, wait_for
from reviewer.gui.widgets import prompts
from reviewer.review.errors import Outdated, OutsideDataset, SaveConflict


def save(context: Context) -> bool:
    """Whether the labels are now safe in files."""
    session, review = context.session, context.session.review
    if review.read_only:
        question = tr("These labels cannot be saved in place: their folder or their format is read-only.")
        return prompts.ask(context.window, question, [tr("Save a copy…")]) is not None and save_copy(context)

    def write(allow_outside: bool) -> None:
        work = partial(review.save, allow_outside=allow_outside)
        written = wait_for(context.window, tr("Saving…"), work, can_cancel=False)
        session.said.emit(tr("Saved. Files written: {count}.", count=len(written)))

    labels = review.labels
    try:
        return _with_consent(context, write)
    except SaveConflict:
        return settle_conflicts(context) and save(context)
    except InputError as error:
        explain_refusal(context, error)
        return False
    finally:
        session.attempt(lambda: None, labels=review.labels is not labels)  # Saving may round a box.


def _with_consent(context: Context, write: Callable[[bool], None]) -> bool:
    """Run `write`, asking first if it would leave the dataset. Returns whether it or a copy was made."""
    try:
        write(False)
    except OutsideDataset as error:
        if not error.folders <= context.allowed_folders:
            question = tr(
                "Saving would change files outside the dataset or split that you opened:\n\n{places}\n\n"
                "A link, a list or the configuration leads there. Anything else that uses these files "
                "will get your edits too.",
                places=error.places,
            )
            answer = prompts.ask(context.window, question, [tr("Save a copy…"), tr("Save there")])
            if answer != 1:
                return answer == 0 and save_copy(context)
            context.allowed_folders |= error.folders
        write(True)
    return True


def save_copy(context: Context) -> bool:
    review, title = context.session.review, tr("Name the copy: a new folder, or a .json file for COCO")
    target = prompts.pick_target(context.window, title, "", Path.home() / f"{review.dataset.name}-copy")
    if not target:
        return False
    notes: list[Note] = []
    if saved := attempt(context, tr("Saving…"), lambda _: notes.extend(review.save_copy(target))):
        context.session.said.emit(tr("Saved a copy as {path}.", path=target))
    if notes:
        prompts.tell(context.window, "\n\n".join(note.text for note in notes), problem=False)
    return saved


def may_leave(context: Context) -> bool:
    """Ask about unsaved edits. They are kept either way."""
    if not (context.is_open and context.session.review.unsaved):
        return True
    question = tr(
        "Edited labels that are not in your label files yet: {count}. "
        "If you do not save them now, they will be here when you open this dataset again.",
        count=context.session.review.unsaved,
    )
    answer = prompts.ask(context.window, question, [tr("Save"), tr("Keep for later")])
    return save(context) if answer == 0 else answer is not None


def explain_refusal(context: Context, error: InputError) -> None:
    if isinstance(error, Outdated):
        _offer_reload(context, str(error))
    else:
        prompts.tell(context.window, str(error))


def _offer_reload(context: Context, reason: str) -> bool:
    question = tr("{reason}\n\nReload now? Your unsaved edits are kept.", reason=reason)
    if accepted := prompts.ask(context.window, question, [tr("Reload")]) is not None:
        reload(context)
    return accepted


def reload(context: Context) -> None:
    review = context.session.review

    def read_again(progress: Progress) -> None:
        if not review.is_current():
            cache_big_files(review.inputs, progress, runs=False)
            review.reload(progress)

    context.canvas.photos.clear()
    with rebuilding(context):
        attempt(context, tr("Loading…"), read_again)
    if review.conflicts:
        settle_conflicts(context)


def settle_conflicts(context: Context) -> bool:
    from reviewer.gui.dialogs.conflicts import resolve_file_conflicts

    around, with_consent = partial(rebuilding, context), partial(_with_consent, context)
    return resolve_file_conflicts(context.window, context.session.review, around, with_consent)


def settle_all_conflicts(context: Context) -> None:
    """Ask about those that loading has found."""
    session = context.session
    if session.review.conflicts:
        settle_conflicts(context)
    if session.review.edit_conflicts:
        from reviewer.gui.dialogs.conflicts import resolve_edit_conflicts

        session.attempt(partial(resolve_edit_conflicts, context.window, session.review))


def merge(context: Context) -> None:
    from reviewer.gui.dialogs.conflicts import resolve_merge_conflicts
    from reviewer.review.handoff.merge import MergeResult

    window, review = context.window, context.session.review
    if path := prompts.pick_file(window, tr("Merge a colleague's review"), ""):
        results: list[MergeResult] = []
        with rebuilding(context):  # It may show other splits.
            attempt(
                context, tr("Loading…"), lambda _: results.append(review.merge_review(path, run_models=False))
            )
        for result in results:
            context.session.attempt(partial(resolve_merge_conflicts, window, review, result))


@contextmanager
def rebuilding(context: Context) -> Iterator[None]:
    """Around something that may reload the review, and so change every id and row."""
    session, live = context.session, context.live
    live.interrupt()
    context.reloading.emit(True)
    session.blockSignals(True)
    try:
        yield
    finally:
        session.blockSignals(False)
        session.restart()
        context.reloading.emit(False)
        live.extend()


def attempt(
    context: Context, title: str, work: Callable[[Progress], object], *, can_cancel: bool = False
) -> bool:
    """Wait for work on the files, and show why if it fails."""
    try:
        wait_for(context.window, title, work, can_cancel=can_cancel)
    except (InputError, OSError) as error:
        prompts.tell(context.window, str(error))
        return False
    return True


class FileWatcher(QObject):
    """Offers to reload the label files that another program has changed, once for each set of them."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._task = context, Task(self)
        self._declined: list[Path] = []

    def check(self) -> None:
        if self._context.is_open and not self._task.busy:
            review = self._context.session.review
            self._task.start(lambda progress: review.changed_on_disk(), self._found, lambda error: None)

    def _found(self, changed: list[Path]) -> None:
        context = self._context
        changed = sorted({*changed} - {*context.session.review.conflicts})  # Save will ask about those
        if changed and changed != self._declined and context.window.isActiveWindow():
            self._declined = changed
            names = ", ".join(path.name for path in changed[:5]) + (", …" if len(changed) > 5 else "")
            if _offer_reload(context, tr("Another program has changed these files: {names}.", names=names)):
                self._declined = []
