"""Rebuilding a review from its dataset and its store."""

import os
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress
from reviewer.core.tables import Label, Labels
from reviewer.formats.dataset import Dataset, Grouping
from reviewer.formats.loading import load_dataset
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import recalled
from reviewer.review.edits.history import Change, History, Step
from reviewer.review.edits.label_files import NO_FILE, Files, LabelFile, find
from reviewer.review.edits.label_ids import Codec
from reviewer.review.edits.recorder import Ledger, unsaved_by_file
from reviewer.review.saving.journal import finish_interrupted
from reviewer.review.store.database import Store
from reviewer.review.store.records import EditRecord, StepRecord
from reviewer.review.store.schema import Contents


@dataclass
class Resumed:
    ledger: Ledger
    as_saved: Dataset
    """The files as they are on disk."""
    contents: Contents
    notes: list[Note]

    @property
    def dataset_notes(self) -> Sequence[Note]:
        return self.for_runs.notes

    @cached_property
    def for_runs(self) -> Dataset:
        """The files as saved, where saving has only added classes; else the originals."""
        first, saved = self.ledger.dataset, self.as_saved
        classes = first.labels.classes
        grown = saved.labels.classes[: len(classes)] == classes
        return saved if saved is first or (grown and saved.images.names == first.images.names) else first


def saved_dataset(inputs: Inputs, progress: Progress) -> Dataset:
    """The files as saved, with notes on the work that they do not hold."""
    opened = resume(inputs, False, progress)
    return replace(opened.as_saved, notes=(*opened.as_saved.notes, *opened.notes))


def again(inputs: Inputs, ledger: Ledger, progress: Progress) -> Resumed:
    """Resume afresh. What a script has not saved is not in the store, so it is carried over."""
    if ledger.resumed:
        opened = resume(inputs, True, progress)
        opened.ledger.asked_classes = ledger.asked_classes
        return opened
    unsaved = ledger.history.unsaved
    carried = [(file, ledger.edits(file.ids & unsaved)) for file in ledger.unsaved_files()]
    opened = resume(inputs, False, progress, carried)
    opened.ledger.waiting = ledger.waiting
    for name in ledger.added_classes:
        opened.ledger.add_class(name)
    return opened


def resume(
    inputs: Inputs,
    resumed: bool,
    progress: Progress,
    carried: Sequence[tuple[LabelFile, list[EditRecord]]] = (),
) -> Resumed:
    """Read the originals and replay the history: all of it if `resumed`, else what has been saved.

    `carried` holds a script's unsaved edits through a reload.
    """
    started = time.time_ns()
    notes: list[Note] = []
    as_saved, store, contents = _read(inputs, resumed, progress, notes)
    if contents.groupings or store.neighbours() or as_saved.origin.bypassed:
        from reviewer.review.store.other_reviews import work_elsewhere

        notes += work_elsewhere(as_saved, store, contents)
    unsaved = unsaved_by_file(contents)
    same_split = replace(inputs, split=as_saved.origin.split) if len(as_saved.origin.splits) > 1 else inputs

    files = _stored_files(as_saved, store, contents, unsaved if resumed else None)
    files |= {file.record.key: replace(file, ids=set()) for file, _ in carried}
    while True:
        overlay = {
            f.path: f.original for f in files.values() if _differs(as_saved, f, f.record.original_hash)
        }
        dataset = load_dataset(same_split, progress, overlay) if overlay else as_saved
        codec = Codec(dataset.labels, contents.first_names)
        lost = {key for key, file in files.items() if not _fits(dataset, codec, file)}
        reordered = dataset.origin.class_file and codec.first_names != list(dataset.labels.classes)
        stale = {key: _stale_ids(as_saved, codec, file) for key, file in files.items()} if reordered else {}
        lost |= {key for key, labels in stale.items() if labels and not (resumed and unsaved[key])}
        if not lost:
            break
        files = {key: file for key, file in files.items() if key not in lost}

    ledger = Ledger(dataset, store, codec, History(dataset.labels), Files(dataset, started), resumed)
    ledger.files.tracked = files
    ledger.files.conflicts = {f.path for f in files.values() if _differs(as_saved, f, f.record.saved_hash)}
    if resumed:
        ledger.added_classes = contents.added_classes
    own = [StepRecord(0, file.record.key, tr("Unsaved edits"), False, edits) for file, edits in carried]
    skipped = _replay(ledger, as_saved, [s for s in (contents.steps if resumed else own) if s.file in files])
    ledger.history.mark_saved((label.id, replace(label, cls=-1)) for part in stale.values() for label in part)
    if resumed:
        notes += _notes_on_resuming(skipped + sum(n for key, n in unsaved.items() if key not in files))
    elif count := sum(unsaved.values()):
        text = tr("Unsaved edits in the window are not included: {count}.", count=count)
        notes.append(Note("unsaved-edits", text, "warning"))
    return Resumed(ledger, as_saved, contents, notes)


def _read(
    inputs: Inputs, resumed: bool, progress: Progress, notes: list[Note]
) -> tuple[Dataset, Store, Contents]:
    dataset = load_dataset(inputs, progress)
    store = Store(dataset)
    try:
        contents = store.read()
        if earlier := _earlier_grouping(dataset, inputs, contents.groupings):
            store = Store(dataset, earlier)
            contents = store.read()
    except InputError as error:
        if resumed:
            raise
        notes.append(Note("store-unreadable", str(error), "warning"))
        return dataset, store, Contents()
    if not contents.interrupted:
        return dataset, store, contents
    try:
        finish_interrupted(store, dataset)
        notes.append(Note("save-finished", tr("A save had been interrupted, and is now finished.")))
    except InputError as error:
        notes.append(Note("save-unfinished", str(error), "warning"))
    return load_dataset(inputs, progress), store, store.read()


def _earlier_grouping(as_saved: Dataset, inputs: Inputs, stored: Sequence[Grouping]) -> Grouping | None:
    """The grouping that these options made before a save removed the last label of a merged class."""
    own = as_saved.origin.grouping
    wider = [grouping for grouping in stored if set(grouping) > set(own)]
    if not wider:
        return None
    from reviewer.formats.labels.classes import retargeted

    chosen = recalled(inputs)
    return next((g for g in wider if all(retargeted([name], chosen) == [target] for name, target in g)), None)


def _stored_files(
    as_saved: Dataset, store: Store, contents: Contents, unsaved: dict[str, int] | None
) -> dict[str, LabelFile]:
    """The files whose history counts. One that another program replaced counts only for unsaved edits."""
    files = {}
    for key, record in contents.files.items():
        path = find(as_saved, record) or Path(os.path.normpath(as_saved.store_folder / key))
        file = LabelFile(path, record, None, stored=True)
        intact = not _differs(as_saved, file, record.saved_hash)
        if (intact and record.saved) if unsaved is None else (intact or unsaved[key]):
            files[key] = file
    for key, original in store.originals(files).items() if files else ():
        files[key].original = original
    return files


def _differs(dataset: Dataset, file: LabelFile, content_hash: str | None) -> bool:
    return file.record.key != NO_FILE and dataset.read_hash(file.path) != content_hash


def _fits(dataset: Dataset, codec: Codec, file: LabelFile) -> bool:
    """Whether the file, read from its original, still has every label that its saved edits changed."""
    if file.record.key == NO_FILE:
        return not dataset.writable
    if find(dataset, file.record) != file.path or _differs(dataset, file, file.record.original_hash):
        return False
    index = dataset.images.index
    return all(codec.locate(e) if e.label >= 0 else e.image in index for e in file.record.saved)


def _stale_ids(as_saved: Dataset, codec: Codec, file: LabelFile) -> list[Label]:
    """The saved labels whose class id now means another class.

    The file then has the last word, unless it has unsaved edits: in that case these are unsaved too.
    """
    labels, stale = as_saved.labels, []
    for edit in file.record.saved:
        found = codec.locate(edit)
        if found and (label := codec.decode(edit, *found)) and edit.image in labels.images.index:
            rows = labels.in_image(labels.images.index[edit.image])
            close = np.abs(labels.xywh[rows] - label.box).max(axis=1, initial=0) <= 1
            if label.cls not in labels.cls[rows][close]:
                stale.append(label)
    return stale


def _replay(ledger: Ledger, as_saved: Dataset, records: list[StepRecord]) -> int:
    """Returns how many edits found no label to apply to."""
    codec, history = ledger.codec, ledger.history
    saved = [edit for file in ledger.files.tracked.values() for edit in file.record.saved]
    codec.reserve(edit.label for edits in (saved, *(step.edits for step in records)) for edit in edits)
    if saved and as_saved.labels.classes[: len(codec.classes)] == codec.classes:
        for name in as_saved.labels.classes:
            codec.add_class(name)
        ledger.appended = list(codec.classes[len(ledger.dataset.labels.classes) :])
    for name in ledger.added_classes:
        codec.add_class(name)

    states = _decode(ledger, saved)
    history.mark_saved((label_id, label) for label_id, label, _ in states)
    for state in () if ledger.resumed else states:
        history.assume(*state)
    skipped = to_redo = 0
    records = sorted(records, key=lambda record: (record.undone, record.number))
    for (undone, number, title), parts in groupby(records, lambda r: (r.undone, r.number, r.title)):
        edits = [edit for part in parts for edit in part.edits]
        states = _decode(ledger, edits)
        skipped += 0 if undone else len(edits) - len(states)
        if step := _step(history, states, title, number):
            history.play(step)
            to_redo += undone
    ledger.added_classes = ledger.unused_classes(history.done)
    for _ in range(to_redo):
        history.undo()
    if codec.classes != history.labels.classes:
        history.set_classes(codec.classes)
    history.refresh()
    if saved and not history.unsaved:
        history.labels = _as_written(history.labels, as_saved.labels)
    return skipped


def _decode(ledger: Ledger, edits: Collection[EditRecord]) -> list[tuple[int, Label | None, bool]]:
    """The id of each edit's label, what it became, and whether that came from a model."""
    states = []
    for edit in edits:
        if found := ledger.codec.locate(edit):
            ledger.files.touch(*found)
            states.append((found[0], ledger.codec.decode(edit, *found), edit.from_model))
    return states


def _step(
    history: History, states: list[tuple[int, Label | None, bool]], title: str, number: int
) -> Step | None:
    """A step that removes what was already gone changes nothing, yet must be undone in its turn."""
    changes = (Change(history.now(label_id), label) for label_id, label, _ in states)
    real = tuple(change for change in changes if any(change))
    from_model = frozenset(label_id for label_id, _, taken in states if taken)
    return Step(title, real, from_model, number) if states else None


def _as_written(replayed: Labels, written: Labels) -> Labels:
    """Take the boxes from the files, which round them, so that a score is that of the files."""
    if np.array_equal(replayed.image, written.image) and np.allclose(replayed.xywh, written.xywh, atol=1):
        return replace(replayed, xywh=written.xywh, area=written.area)
    return replayed


def _notes_on_resuming(skipped: int) -> list[Note]:
    text = tr(
        "Unsaved edits left out because their images, labels or classes have changed: {count}.", count=skipped
    )
    return [Note("edits-left-out", text, "warning")] if skipped else []
