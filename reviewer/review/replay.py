"""Rebuilding a review from its label files and its stores."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress
from reviewer.core.tables import Label, Labels
from reviewer.formats.dataset import Dataset
from reviewer.formats.loading import as_dataset, distinct, load_splits, reload_split
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.split import Split
from reviewer.review.edits.history import Change, History, Step
from reviewer.review.edits.label_files import LabelFile, LabelFiles
from reviewer.review.edits.label_ids import LabelIds
from reviewer.review.edits.recorder import Recorder
from reviewer.review.saving.journal import finish_interrupted
from reviewer.review.store.other_reviews import other_reviews, vanished
from reviewer.review.store.position import recall_view
from reviewer.review.store.records import EditRecord, StepRecord, StoredMark, step_records
from reviewer.review.store.schema import Contents
from reviewer.review.store.stores import Stores

State = tuple[int, Label | None, bool]
"""A label's id, what it became, and whether that came from a model."""


@dataclass
class Replayed:
    recorder: Recorder
    as_saved: Dataset
    """The loaded splits as they are on disk."""
    view: dict[str, Any]
    notes: list[Note]


@dataclass
class _Stored:
    """What the stores hold for some splits."""

    stores: Stores
    contents: Contents = field(default_factory=Contents)
    others: Contents = field(default_factory=Contents)
    files: dict[str, LabelFile] = field(default_factory=dict)
    """Those whose history counts. One that another program replaced counts only for unsaved edits."""
    unsaved: dict[str, list[EditRecord]] = field(default_factory=dict)
    first_names: dict[str, list[str]] = field(default_factory=dict)
    added_classes: list[str] = field(default_factory=list)
    view: dict[str, Any] = field(default_factory=dict)


def saved_dataset(inputs: Inputs, progress: Progress) -> Dataset:
    """The files as saved, with notes on the work that they do not hold."""
    replayed = replay(inputs, (), False, progress)
    dataset = as_dataset(replayed.as_saved.splits, inputs)
    return replace(dataset, notes=(*dataset.notes, *replayed.notes))


def replay(
    inputs: Inputs, known: Sequence[Split], resumed: bool, progress: Progress, earlier: Recorder | None = None
) -> Replayed:
    """Read the originals and replay the history: all of it if `resumed`, else what has been saved.

    `known` are splits to load again, in place of those that `inputs` leads to. What a script has not saved
    is not in the store, so it is carried over from `earlier`.
    """
    started, notes = time.time_ns(), list[Note]()

    def read() -> _Stored:
        again = {split.name: reload_split(inputs, split, progress) for split in dict.fromkeys(known)}
        stores = Stores(
            Dataset.of(distinct([*again.values()][::-1])[::-1] or load_splits(inputs, progress)), inputs
        )
        try:
            return _read(stores, resumed)
        except InputError as error:
            if resumed:
                raise
            notes.append(Note("store-unreadable", str(error), "warning"))
            return _Stored(stores)

    stored = read()
    if stored.contents.promised:
        try:
            finish_interrupted(stored.stores, stored.contents.promised)
            notes.append(Note("save-finished", tr("A save had been interrupted, and is now finished.")))
        except InputError as error:
            notes.append(Note("save-unfinished", str(error), "warning"))
        stored = read()
    as_saved, files, unsaved = stored.stores.dataset, stored.files, stored.unsaved
    notes += other_reviews(stored.stores, stored.others, resumed)

    steps = stored.contents.steps if resumed else []
    for file in earlier.unsaved_files() if earlier and not resumed else ():
        assert earlier
        files[file.key] = replace(file, ids=set())
        edits = earlier.edits(file.ids & earlier.history.unsaved)
        steps.append(StepRecord(0, file.key, tr("Unsaved edits"), False, edits))
    while True:
        dataset = _originals(as_saved, files.values(), inputs, progress)
        ids = LabelIds(dataset, stored.first_names)
        stale = _stale_labels(as_saved, ids, files.values())
        editable = dataset.editable_files if files else set()
        lost = {key for key, file in files.items() if key not in editable or not _fits(dataset, ids, file)}
        lost |= {key for key in stale if not (resumed and unsaved[key])}
        if not lost:
            break
        files = {key: file for key, file in files.items() if key not in lost}

    recorder = Recorder(
        inputs, dataset, stored.stores, ids, History(dataset.labels), LabelFiles(dataset, started), resumed
    )
    recorder.history.set_marks(dict.fromkeys(stored.contents.marks, True))
    if earlier:
        recorder.set_marks(earlier.waiting)
        steps += step_records(0, tr("Unsaved edits"), {}, earlier.waiting)
    recorder.files.tracked = files
    recorder.files.conflicts = {f.path for f in files.values() if _differs(as_saved, f, f.record.saved_hash)}
    recorder.added_classes = stored.added_classes if resumed else []
    skipped = _replay(recorder, as_saved, [step for step in steps if step.file in files or not step.edits])
    recorder.history.mark_saved(
        (label.id, replace(label, cls=-1)) for part in stale.values() for label in part
    )
    if earlier:
        for name in () if resumed else earlier.added_classes:
            recorder.add_class(name)
        recorder.asked_classes |= earlier.asked_classes
    if resumed and (count := skipped + sum(len(edits) for key, edits in unsaved.items() if key not in files)):
        text = tr(
            "Unsaved edits left out because their images, labels or classes have changed: {count}.",
            count=count,
        )
        notes.append(Note("edits-left-out", text, "warning"))
    elif not resumed and (count := sum(map(len, unsaved.values()))):
        text = tr("Unsaved edits in the window are not included: {count}.", count=count)
        notes.append(Note("unsaved-edits", text, "warning"))
    return Replayed(recorder, as_saved, stored.view, notes)


def _read(stores: Stores, resumed: bool) -> _Stored:
    with stores.reading() as transaction:
        stored = _Stored(
            stores, *stores.contents(transaction, (lambda _: True) if resumed else vanished(stores.dataset))
        )
        stored.unsaved = stored.contents.unsaved()
        for key, record in stored.contents.files.items():
            file = LabelFile(key, record, None, stored=True)
            intact = not _differs(stores.dataset, file, record.saved_hash)
            if (intact or stored.unsaved[key]) if resumed else (intact and record.saved):
                stored.files[key] = replace(file, original=transaction[key].original(key))
        for split, tables in transaction.of_splits():
            stored.first_names[split.name] = tables.classes(split.origin, "first")
            stored.added_classes += tables.classes(split.origin, "added")
        stored.added_classes = list(dict.fromkeys(stored.added_classes))
        stored.view = recall_view(transaction, stores.dataset.splits[0].origin) if resumed else {}
    return stored


def _originals(as_saved: Dataset, files: Iterable[LabelFile], inputs: Inputs, progress: Progress) -> Dataset:
    """The dataset as it was before these files were first saved."""
    changed = [file for file in files if _differs(as_saved, file, file.record.original_hash)]
    if not changed:
        return as_saved
    splits = []
    for split in as_saved.splits:
        own = set(split.origin.files)
        overlay = {f.path: f.original for f in changed if f.key in own or f.record.source == split.origin.key}
        splits.append(reload_split(inputs, split, progress, overlay) if overlay else split)
    return Dataset.of(splits)


def _differs(dataset: Dataset, file: LabelFile, content_hash: str | None) -> bool:
    return dataset.writable and dataset.read_hash(file.key) != content_hash


def _fits(dataset: Dataset, ids: LabelIds, file: LabelFile) -> bool:
    """Whether the file, read from its original, still has every label that its saved edits changed."""
    if _differs(dataset, file, file.record.original_hash):
        return False
    images = dataset.image_rows
    return all(
        ids.locate(file.key, e) if e.label >= 0 else (file.key, e.image) in images for e in file.record.saved
    )


def _stale_labels(as_saved: Dataset, ids: LabelIds, files: Iterable[LabelFile]) -> dict[str, list[Label]]:
    """By file, the saved labels whose class id means another class now that the class list is reordered.

    The file then has the last word, unless it has unsaved edits: in that case these are unsaved too.
    """
    stale: dict[str, list[Label]] = {}
    lists = ((split, ids.first_names[split.name]) for split in as_saved.splits)
    if not any(split.origin.class_file and first != list(split.origin.declared) for split, first in lists):
        return stale
    labels = as_saved.labels
    for key, edit in ((file.key, edit) for file in files for edit in file.record.saved):
        found, image = ids.locate(key, edit), as_saved.image_rows.get((key, edit.image))
        if found and image is not None and (label := ids.decode(edit, *found)):
            rows = labels.in_image(image)
            close = np.abs(labels.xywh[rows] - label.box).max(axis=1, initial=0) <= 1
            if all(labels.classes[cls] != ids.classes[label.cls] for cls in labels.cls[rows][close]):
                stale.setdefault(key, []).append(label)
    return stale


def _replay(recorder: Recorder, as_saved: Dataset, records: list[StepRecord]) -> int:
    """Returns how many edits found no label to apply to."""
    ids, history = recorder.ids, recorder.history
    saved = [(key, edit) for key, file in recorder.files.tracked.items() for edit in file.record.saved]
    ids.reserve(
        [*(edit.label for _, edit in saved), *(edit.label for step in records for edit in step.edits)]
    )
    if saved and as_saved.labels.classes[: len(ids.classes)] == ids.classes:
        for name in as_saved.labels.classes:
            ids.add_class(name)
        recorder.appended = list(ids.classes[len(recorder.dataset.labels.classes) :])
    for name in recorder.added_classes:
        ids.add_class(name)

    states = _decode(recorder, saved)
    history.mark_saved((label_id, label) for label_id, label, _ in states)
    for state in () if recorder.resumed else states:
        history.assume(*state)
    skipped = to_redo = 0
    records = sorted(records, key=lambda record: (record.undone, record.number))
    marks = dict(history.marks)
    _drop_outdated_marks(records, marks)
    for (undone, number, title), group in groupby(records, lambda r: (r.undone, r.number, r.title)):
        parts = list(group)
        edits = [(part.file, edit) for part in parts for edit in part.edits]
        states = _decode(recorder, edits)
        skipped += 0 if undone else len(edits) - len(states)
        marked = {mark: added for part in parts for mark, added in part.marks.items()}
        # A step that removes what was already gone changes nothing, yet must be undone in its turn.
        if states or marked:
            changes = filter(any, (Change(history.now(label_id), label) for label_id, label, _ in states))
            from_model = frozenset(label_id for label_id, _, taken in states if taken)
            files = tuple(part.file for part in parts)
            history.play(Step(title, tuple(changes), from_model, number, files, marked))
            to_redo += undone
    recorder.added_classes = recorder.unused_classes(history.done)
    for _ in range(to_redo):
        history.undo()
    history.marks = marks
    if saved and not history.unsaved:
        history.labels = _as_written(history.labels, as_saved.labels)
    return skipped


def _drop_outdated_marks(records: Sequence[StepRecord], marks: Iterable[StoredMark]) -> None:
    """Keep a step's marks only where undoing or redoing leads to it from the marks as they are.

    Release 0.3 changes marks without a step, and a replaced label file takes its steps with it.
    """
    for undone, in_turn in ((False, reversed(records)), (True, iter(records))):
        present = set(marks)
        for record in (record for record in in_turn if record.undone == undone):
            if any((mark in present) != (added != undone) for mark, added in record.marks.items()):
                record.marks = {}
            present.symmetric_difference_update(record.marks)


def _decode(recorder: Recorder, edits: Collection[tuple[str, EditRecord]]) -> list[State]:
    states = []
    for file, edit in edits:
        if found := recorder.ids.locate(file, edit):
            recorder.files.touch(*found)
            states.append((found[0], recorder.ids.decode(edit, *found), edit.from_model))
    return states


def _as_written(replayed: Labels, written: Labels) -> Labels:
    """Take the boxes and shapes from the files, which round them, so that a score is that of the files."""
    if np.array_equal(replayed.image, written.image) and np.allclose(replayed.xywh, written.xywh, atol=1):
        return replace(replayed, xywh=written.xywh, area=written.area, shapes=written.shapes)
    return replayed
