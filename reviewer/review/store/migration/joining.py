"""Joining the histories that version 1 kept of one label file, under several groupings, into one.

Each began from the file as it then was, and so perhaps from what another had saved.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from reviewer.formats.dataset import Dataset
from reviewer.review.store.migration.version_1 import FileHistory
from reviewer.review.store.records import EditRecord, LabelRecord, Size, near, rescaled

ROUNDING = 1.0
"""How many pixels a box can move by being saved and read again."""

States = dict[tuple[str, int], EditRecord]
"""What some labels are, by their image and place."""


def lineage(histories: list[FileHistory], on_disk: str | None) -> tuple[list[FileHistory], list[FileHistory]]:
    """The histories that lead up to the file on disk, oldest first; and those of any other version of it."""
    for history in histories:
        reached = {on_disk, *(other.record.original_hash for other in histories if other is not history)}
        if (
            history.promise
            and history.record.saved_hash != on_disk
            and history.promise.record.saved_hash in reached
        ):
            history.record = history.promise.record
    left = sorted(histories, key=lambda history: not history.grouping)  # The later one wins a collision.
    version = max(left, key=lambda h: (h.record.saved_hash == on_disk, bool(h.unsaved))).record.saved_hash
    order: list[FileHistory] = []
    while True:
        found = [history for history in left if history.record.saved_hash == version]
        savers = [history for history in found if history.record.saved][-1:]
        order[:0] = savers + [history for history in found if not history.record.saved]
        left = [history for history in left if history not in order]
        if not savers:
            return order, left
        version = savers[0].record.original_hash


def join(
    file: str, order: list[FileHistory], strays: list[FileHistory], originals: Callable[[], Dataset]
) -> tuple[FileHistory, list[EditRecord]]:
    """The file's one record and promise, and the edits that give way. The steps of `order` are converted.

    `originals` reads the dataset with this file as the first of `order` found it.
    """
    saved: States = {}
    now: States = {}
    conflicts, promise = [], None
    last = order[-1].record.saved_hash
    for history in order:
        if history.grouping or saved or now:
            history.convert(_Rebase(file, history, saved, now, originals()).moved)
        done = _states(edit for step in history.steps if not step.undone for edit in step.edits)
        for key, edit in done.items():
            began = saved.get(key, replace(edit, now=edit.original))
            before = now.get(key, replace(began, now=began.original))
            if before.now not in (began.now, edit.now):
                conflicts.append(before)
        now |= done
        if history.promise and history.record.saved_hash == last:
            promise = history.promise
            promise.record.saved = _net(saved | _states(promise.record.saved))
            promise.record.original_hash = order[0].record.original_hash
        saved |= _states(history.record.saved)
    for stray in strays:  # The file has changed under their unsaved edits, so none is applied unasked.
        rebase, was = _Rebase(file, stray, saved, now, originals()), _states(stray.record.saved)
        for edit in stray.unsaved:
            start = was[edit.image, edit.label].now if (edit.image, edit.label) in was else edit.original
            found = start and rebase.found(replace(edit, label=max(edit.label, 0), original=start))
            conflict = found or rebase.moved(
                replace(edit, label=min(edit.label, -1 - edit.label), original=None)
            )
            if (
                conflict.now
                != now.get((conflict.image, conflict.label), replace(conflict, now=conflict.original)).now
            ):
                conflicts.append(conflict)
    record = replace(order[0].record, saved_hash=last, saved=_net(saved))
    return FileHistory(record, order[0].original, [], promise), conflicts


def _states(edits: Iterable[EditRecord]) -> States:
    return {(edit.image, edit.label): edit for edit in edits}


def _net(states: States) -> list[EditRecord]:
    return [edit for edit in states.values() if edit.now != edit.original]


class _Row(NamedTuple):
    """A label of the file that a history began from."""

    label: int
    original: LabelRecord | None
    saved: LabelRecord


class _Rebase:
    """Turns one history's edits into edits of the first original, with no class merged or hidden."""

    def __init__(self, file: str, history: FileHistory, saved: States, now: States, dataset: Dataset) -> None:
        """`saved` is what earlier histories had saved when this one began, and `now` what they had made."""
        self._file, self._grouping, self._dataset = file, history.grouping, dataset
        declared = dataset.origin.declared
        self._own_names = {name: declared[at] for name, at in history.view.shown(declared).items()}
        self._saved: dict[str, dict[int, EditRecord]] = defaultdict(dict)
        for (image, label), edit in saved.items():
            self._saved[image][label] = edit
        self._told: dict[str, dict[int, LabelRecord]] = defaultdict(dict)
        """The original labels that edits tell of. No others are known while an image's photo is away."""
        for (image, label), edit in (now | saved).items():
            self._told[image].update({label: edit.original} if edit.original else {})

    def moved(self, edit: EditRecord) -> EditRecord:
        """A label that is not found keeps its place if that is free. Resuming finds it by its box."""
        if found := self.found(edit):
            return found
        told, label = self._told[edit.image], edit.label
        if edit.original:
            label = max(told) + 1 if label in told else label
            told[label] = edit.original
        return replace(edit, label=label, now=edit.now and self._own(edit.now, edit.original, edit.original))

    def found(self, edit: EditRecord) -> EditRecord | None:
        if edit.original is None:
            return None
        image = self._dataset.image_rows.get((self._file, edit.image))
        size = edit.size if image is None else self._dataset.images.frame(image)
        rows, was = self._shown(edit.image, image, size), rescaled(edit.original, edit.size, size)
        likeliest_first = (*rows[edit.label : edit.label + 1], *rows)
        if not (row := next((r for r in likeliest_first if near(r.saved.box, was.box, ROUNDING)), None)):
            return None
        now = edit.now and self._own(rescaled(edit.now, edit.size, size), was, row.saved)
        return EditRecord(edit.image, row.label, row.original, now, size, edit.from_model)

    def _own(self, now: LabelRecord, was: LabelRecord | None, saved: LabelRecord | None) -> LabelRecord:
        """What an edit left alone is as the file had it: in its own class, and not rounded."""
        now = replace(now, box=saved.box, area=saved.area) if was and saved and now.box == was.box else now
        kept = saved.cls if was and saved and now.cls == was.cls else None
        return replace(now, cls=kept or self._own_names.get(now.cls, now.cls))

    def _shown(self, name: str, image: int | None, size: Size | None) -> list[_Row]:
        """In file order: saving puts new labels last, oldest first."""
        labels, saved, firsts, rows = self._dataset.labels, self._saved[name], self._told[name], []
        if image is not None:
            own = map(labels.record, range(*labels.in_image(image).indices(len(labels))))
            firsts = dict(enumerate(LabelRecord.of(label, labels.classes[label.cls]) for label in own))
        for key in (*firsts, *sorted((key for key in saved if key < 0), reverse=True)):
            record = firsts.get(key)
            if edit := saved.get(key):
                record = edit.now and rescaled(edit.now, edit.size, size)
            if record and self._grouping.get(record.cls, record.cls):
                rows.append(_Row(key, firsts.get(key), record))
        return rows
