"""Keeps the review in memory and the store in step: a change counts only once the store has it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.dataset import Dataset
from reviewer.formats.options.inputs import Inputs
from reviewer.review.edits.history import Change, History, Step, fold_marks, reversed_marks
from reviewer.review.edits.label_files import LabelFile, LabelFiles
from reviewer.review.edits.label_ids import LabelIds
from reviewer.review.store.paths import back_up
from reviewer.review.store.records import EditRecord, StoredMark, step_records, unsaved_edits
from reviewer.review.store.stores import Stores, Transaction


@dataclass(eq=False)
class Recorder:
    inputs: Inputs
    dataset: Dataset
    """Every loaded split, read from the original bytes of its tracked files. No class is merged or hidden."""
    stores: Stores
    ids: LabelIds
    history: History
    files: LabelFiles
    resumed: bool
    """Everything is stored at once. Otherwise nothing is, until a save."""
    waiting: dict[StoredMark, bool] = field(default_factory=dict)
    """The marks that a script has added or removed, and has yet to save."""
    added_classes: list[str] = field(default_factory=list)
    """The added classes that no step has used. Once one has, the class is saved only if a label has it."""
    asked_classes: set[str] = field(default_factory=set)
    """Those added since opening. Only these are saved unused, since a stored one may be an undone label's."""
    appended: list[str] = field(default_factory=list)
    """The new classes that saves have given ids since the dataset was read, in that order."""
    in_step: bool = False
    """Changes are being gathered into one step, and only the history has them."""

    def commit(
        self, changes: Sequence[Change], title: str, from_model: Collection[int] = (), merge: bool = False
    ) -> None:
        step = Step(title, tuple(changes), frozenset(from_model))
        folded = self.history.folded(step) if merge and not self.in_step else None
        self._commit(folded or step, replaces_last=bool(folded))

    def commit_marks(self, marks: Mapping[StoredMark, bool], title: str) -> None:
        """A step that adds those that are true and removes the others, unless all is so already."""
        if real := {mark: on for mark, on in marks.items() if on != (mark in self.history.marks)}:
            self._commit(Step(title, (), marks=real))

    @contextmanager
    def step(
        self, title: str, turn: Callable[[], AbstractContextManager[object]] = nullcontext
    ) -> Iterator[None]:
        """Gather the commits made inside into one, which is stored at the end. An exception drops them.

        The start and the end each happen within a `turn`.
        """
        with turn():
            start, inner, self.in_step = len(self.history.done), self.in_step, True
        finished = False
        try:
            yield
            finished = True
        finally:
            with turn():
                self.in_step = inner
                step = Step.joined(title, self.history.take_back(start))
                if finished and (step.changes or step.marks):
                    self._commit(step)

    def _commit(self, step: Step, *, replaces_last: bool = False) -> None:
        edits, unused = self._by_file(step), self.unused_classes([step])
        if self.in_step:
            self.history.play(step)
            return
        if self.resumed:
            marked = [mark.file for mark in step.marks]
            with self.changing((self.files.tracked[key] for key in edits), more=marked) as transaction:
                number = transaction.put_step(step.number, step.title, edits, step.marks)
                step = replace(step, number=number, files=tuple(dict.fromkeys([*edits, *marked])))
                _set_marks(transaction, step.marks)
                if unused != self.added_classes:
                    _set_added(transaction, unused)
        else:
            fold_marks(self.waiting, step.marks)
        self.added_classes = unused
        if replaces_last:
            self.history.undo()
        self.history.push(step)

    def undo(self) -> Step | None:
        return self._turn(self.history.done, self.history.undo, undone=True)

    def redo(self) -> Step | None:
        return self._turn(self.history.undone, self.history.redo, undone=False)

    def add_class(self, name: str) -> int:
        if self.ids.find_class(name) is None:
            added = [*self.added_classes, name]
            if self.resumed:
                with self.changing() as transaction:
                    _set_added(transaction, added)
            self.added_classes = added
        self.asked_classes.add(name)
        return self.ids.add_class(name)

    def unused_classes(self, steps: Iterable[Step]) -> list[str]:
        """Those of `added_classes` that these steps give to no label."""
        if not self.added_classes:
            return []
        used = {change.after.cls for step in steps for change in step.changes if change.after}
        return [name for name in self.added_classes if self.ids.find_class(name) not in used]

    def set_marks(self, marks: Mapping[StoredMark, bool]) -> None:
        """Like `commit_marks`, with no step to undo."""
        if self.resumed and marks:
            with self.changing(more=(mark.file for mark in marks)) as transaction:
                _set_marks(transaction, marks)
        else:
            self.waiting |= marks
        self.history.set_marks(marks)

    @contextmanager
    def changing(
        self,
        files: Iterable[LabelFile] = (),
        check: Callable[[Transaction], None] | None = None,
        more: Iterable[str] = (),
    ) -> Iterator[Transaction]:
        """A change to the store, which first calls `check` and makes sure of the originals of `files`.

        `more` are other files whose rows it may change.
        """
        files = list(files)
        keys = [*(file.key for file in files), *(mark.file for mark in self.waiting), *more]
        with self.stores.writing(keys, change=True, first=self.resumed) as transaction:
            if check:
                check(transaction)
            if transaction.emptied and self.resumed:
                self._refill(transaction)
            for split, tables in transaction.of_splits():
                tables.set_classes(split.origin, "first", self.ids.first_names[split.name])
            for file in files:
                if not (file.stored and self.resumed):
                    self._keep_original(transaction, file)
            _set_marks(transaction, self.waiting)
            yield transaction
        self.waiting = {}
        for file in files:
            file.stored = True

    def retire(self, transaction: Transaction, key: str) -> None:
        """Drop the history of a file that another program has replaced, keeping its original as a backup."""
        back_up(self.stores.backups(key), key, "original", transaction[key].original(key))
        transaction[key].forget_file(key)

    def edits(self, ids: Iterable[int], *, current: bool = False) -> list[EditRecord]:
        """What each of these labels is now. `current` is as for `LabelIds.encode`."""
        history = self.history
        return [
            self.ids.encode(
                label_id, known.image, history.now(label_id), label_id in history.from_model, current
            )
            for label_id in sorted(ids)
            if (known := history.now(label_id) or history.saved(label_id) or history.first(label_id))
        ]

    def unsaved_files(self) -> list[LabelFile]:
        files = {self.files.of_label[label_id] for label_id in self.history.unsaved}
        return sorted(files, key=lambda file: file.key)

    def _by_file(self, step: Step) -> dict[str, list[EditRecord]]:
        edits: dict[str, list[EditRecord]] = {}
        for change in step.changes:
            label = change.label
            edit = self.ids.encode(label.id, label.image, change.after, label.id in step.from_model)
            edits.setdefault(self.files.touch(label.id, label.image).key, []).append(edit)
        return edits

    def _turn(self, steps: list[Step], turn: Callable[[], None], *, undone: bool) -> Step | None:
        if not steps:
            return None
        step = steps[-1]
        marks = reversed_marks(step.marks) if undone else step.marks
        if self.resumed:
            with self.changing() as transaction:
                for key in step.files:
                    transaction[key].set_undone(key, step.number, undone)
                _set_marks(transaction, marks)
        else:
            fold_marks(self.waiting, marks)
        turn()
        return step

    def _keep_original(self, transaction: Transaction, file: LabelFile) -> None:
        tables, mine = transaction[file.key], file.record
        known = tables.file(file.key)
        if known and not self.resumed:
            if (known.original_hash, known.saved_hash) == (mine.original_hash, mine.saved_hash):
                return
            if unsaved_edits(known, tables.steps(file.key)):
                message = tr(
                    "The window has unsaved edits to an earlier {path}. Resolve them there first.",
                    path=file.path,
                )
                raise InputError(message)
        if known:
            self.retire(transaction, file.key)
        tables.put_file(file.key, mine)
        tables.put_original(file.key, file.original)
        if mine.saved:
            transaction.put_step(0, tr("Saved edits"), {file.key: mine.saved}, {})

    def _refill(self, transaction: Transaction) -> None:
        """Put the review back into a store that was deleted while the window was open."""
        for key, file in self.files.tracked.items():
            if file.stored:
                transaction[key].put_file(key, file.record)
                transaction[key].put_original(key, file.original)
        _set_added(transaction, self.added_classes)
        _set_marks(transaction, dict.fromkeys(self.history.marks, True))
        for steps, undone in ((self.history.done, False), (self.history.undone, True)):
            for step in steps:
                edits = self._by_file(step)
                for record in step_records(step.number, step.title, edits, step.marks, undone=undone):
                    transaction[record.file].put_step(record)


def _set_added(transaction: Transaction, names: list[str]) -> None:
    for split, tables in transaction.of_splits():
        tables.set_classes(split.origin, "added", names)


def _set_marks(transaction: Transaction, marks: Mapping[StoredMark, bool]) -> None:
    for mark, present in marks.items():
        transaction[mark.file].set_mark(mark, present)
