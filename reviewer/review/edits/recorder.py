"""Keeps the history in memory and the store in step: an edit counts only once the store has it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.dataset import Dataset
from reviewer.review.edits.history import Change, History, Step
from reviewer.review.edits.label_files import Files, LabelFile, back_up
from reviewer.review.edits.label_ids import Codec
from reviewer.review.store.database import Store
from reviewer.review.store.records import EditRecord, FileRecord, StepRecord
from reviewer.review.store.schema import Contents, Tables

Write = Callable[[Tables], None]


@dataclass(eq=False)
class Ledger:
    dataset: Dataset
    """Read from the original bytes of every tracked file."""
    store: Store
    codec: Codec
    history: History
    files: Files
    resumed: bool
    """Everything is stored at once. Otherwise nothing is, until a save."""
    added_classes: list[str] = field(default_factory=list)
    """The added classes that no step has used. Once one has, the class is saved only if a label has it."""
    asked_classes: set[str] = field(default_factory=set)
    """Those added since opening. Only these are saved unused, since a stored one may be an undone label's."""
    appended: list[str] = field(default_factory=list)
    """The new classes that saves have given ids since the dataset was read, in that order."""
    waiting: list[Write] = field(default_factory=list)
    """Verdicts and marks that a script has yet to save."""
    write_marks: Write = lambda tables: None
    """Writes every verdict and mark, should the store need filling again."""

    def commit(self, changes: Sequence[Change], title: str, from_model: Collection[int], merge: bool) -> None:
        history = self.history
        step = Step(title, tuple(changes), frozenset(from_model))
        folded = history.folded(step) if merge else None
        step = folded or step
        edits = self._by_file(step)
        unused = self.unused_classes([step])
        if self.resumed:
            with self.changing(self.files.tracked[key] for key in edits) as tables:
                step = replace(step, number=tables.put_step(step.number, title, edits))
                if unused != self.added_classes:
                    tables.set_classes("added", unused)
        self.added_classes = unused
        if folded:
            history.undo()
        history.push(step)
        history.refresh()

    def undo(self) -> Step | None:
        return self._turn(self.history.done, self.history.undo, undone=True)

    def redo(self) -> Step | None:
        return self._turn(self.history.undone, self.history.redo, undone=False)

    def add_class(self, name: str) -> int:
        if self.codec.find_class(name) is None:
            added = [*self.added_classes, name]
            if self.resumed:
                self.record(lambda tables: tables.set_classes("added", added))
            self.added_classes = added
        self.asked_classes.add(name)
        return self.codec.add_class(name)

    def unused_classes(self, steps: Iterable[Step]) -> list[str]:
        """Those of `added_classes` that these steps give to no label."""
        if not self.added_classes:
            return []
        used = {change.after.cls for step in steps for change in step.changes if change.after}
        return [name for name in self.added_classes if self.codec.find_class(name) not in used]

    def record(self, write: Write) -> None:
        """Store something that is not a step."""
        if self.resumed:
            with self.changing() as tables:
                write(tables)
        else:
            self.waiting.append(write)

    @contextmanager
    def changing(self, files: Iterable[LabelFile] = (), check: Write | None = None) -> Iterator[Tables]:
        """A change to the store, which first calls `check` and makes sure of the originals of `files`."""
        files = list(files)
        with self.store.changing(up_to_date=self.resumed) as tables:
            if check:
                check(tables)
            if tables.get("dataset", str) is None and self.resumed and self.store.revision:
                self._refill(tables)
            tables.set("dataset", self.dataset.key)
            tables.set_classes("first", self.codec.first_names)
            for file in files:
                if not (file.stored and self.resumed):
                    self._keep_original(tables, file)
            for write in self.waiting:
                write(tables)
            yield tables
        self.waiting.clear()
        for file in files:
            file.stored = True

    def retire(self, tables: Tables, key: str) -> None:
        """Drop the history of a file that another program has replaced, keeping its original as a backup."""
        back_up(self.store.backups, key, "original", tables.original(key))
        tables.forget_file(key)

    def edits(self, ids: Iterable[int]) -> list[EditRecord]:
        """What each of these labels is now."""
        history = self.history
        return [
            self.codec.encode(label_id, known.image, history.now(label_id), label_id in history.from_model)
            for label_id in sorted(ids)
            if (known := history.now(label_id) or history.saved(label_id) or history.first(label_id))
        ]

    def unsaved_files(self) -> list[LabelFile]:
        files = {self.files.of_label[label_id] for label_id in self.history.unsaved}
        return sorted(files, key=lambda file: file.record.key)

    def _by_file(self, step: Step) -> dict[str, list[EditRecord]]:
        edits: dict[str, list[EditRecord]] = {}
        for change in step.changes:
            label = change.label
            edit = self.codec.encode(label.id, label.image, change.after, label.id in step.from_model)
            edits.setdefault(self.files.touch(label.id, label.image).record.key, []).append(edit)
        return edits

    def _turn(self, steps: list[Step], turn: Callable[[], None], *, undone: bool) -> Step | None:
        if not steps:
            return None
        step = steps[-1]
        if self.resumed:
            with self.changing() as tables:
                files = map(self.files.tracked.get, tables.files_of_step(step.number))
                tables.set_undone(step.number, [f.record.key for f in files if f and f.stored], undone)
        turn()
        self.history.refresh()
        return step

    def _keep_original(self, tables: Tables, file: LabelFile) -> None:
        mine = file.record
        known = tables.file(mine.key)
        if known and not self.resumed:
            if (known.original_hash, known.saved_hash) == (mine.original_hash, mine.saved_hash):
                return
            if count_unsaved(known, [step for step in tables.steps() if step.file == mine.key]):
                message = tr(
                    "The window has unsaved edits to an earlier {path}. Resolve them there first.",
                    path=file.path,
                )
                raise InputError(message)
        if known:
            self.retire(tables, mine.key)
        tables.put_file(mine)
        tables.put_original(mine.key, file.original)
        if mine.saved:
            tables.put_step(0, tr("Saved edits"), {mine.key: mine.saved})

    def _refill(self, tables: Tables) -> None:
        """Put the history back into a store that was deleted while the window was open."""
        for file in self.files.tracked.values():
            if file.stored:
                tables.put_file(file.record)
                tables.put_original(file.record.key, file.original)
        tables.set_classes("added", self.added_classes)
        self.write_marks(tables)
        numbers = []
        for step in [*self.history.done, *reversed(self.history.undone)]:
            edits = self._by_file(step)
            numbers.append((tables.put_step(step.number, step.title, edits), list(edits)))
        for number, keys in numbers[len(self.history.done) :]:
            tables.set_undone(number, keys, True)


def unsaved_by_file(contents: Contents) -> dict[str, int]:
    steps = defaultdict(list)
    for step in contents.steps:
        steps[step.file].append(step)
    return {key: count_unsaved(record, steps[key]) for key, record in contents.files.items()}


def count_unsaved(file: FileRecord, steps: Iterable[StepRecord]) -> int:
    """How many labels a file's stored steps leave other than they were saved."""
    now = {(edit.image, edit.label): edit for step in steps if not step.undone for edit in step.edits}
    saved = {(edit.image, edit.label): edit for edit in file.saved}
    return sum(
        (now[key].now if key in now else edit.original) != (saved[key].now if key in saved else edit.original)
        for key, edit in (now | saved).items()
    )
