"""Saving the current labels somewhere else, for data that cannot be changed in place."""

import os
from pathlib import Path

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.files import creating
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.formats.dataset import Dataset
from reviewer.formats.export.labels import KINDS, export_labels
from reviewer.formats.other_splits import with_all_classes
from reviewer.review.edits.label_files import read
from reviewer.review.edits.recorder import Recorder
from reviewer.review.projection import Projection
from reviewer.review.saving.save import grown_class_lists, new_classes, render

_NOT_CONVERTED = ("hidden-classes", "merged-classes")


def save_copy(
    recorder: Recorder, shown: Projection, target: Path, kind: str | None, shape: str | None
) -> list[Note]:
    """Returns what the copy could not hold, which is nothing in the dataset's own format.

    A conversion to a `kind` is in the `shape`, if one was asked for.
    """
    edited = {file.key for file in recorder.files.tracked.values() if file.ids & recorder.history.net.keys()}
    edited -= set(shown.dataset.origin.files)
    if more := [split for split in recorder.dataset.splits if not edited.isdisjoint(split.origin.files)]:
        shown = Projection(recorder, [*shown.dataset.splits, *more], shown.grouping)
    dataset, suffix = shown.dataset, target.suffix.lower()
    # A .json target is one COCO file, so it holds the dataset's own bytes only if that is one too.
    one_coco_file = dataset.rules.own_ids and len(dataset.origin.files) == 1
    if kind is None and dataset.writable and (one_coco_file or suffix != ".json"):
        _write(_own_files(recorder, dataset), target)
        return []
    images = np.flatnonzero(dataset.scorable)  # An unreadable file must not turn into an empty one.
    lost = [note for note in dataset.notes if note.code in _NOT_CONVERTED or any(note.left_out)]
    if (kind or "coco") not in KINDS:
        raise InputError(tr("A copy can be saved as: {names}.", names=", ".join(KINDS)))
    labels = with_all_classes(shown.labels, dataset, recorder.inputs)
    return export_labels(labels, kind or "coco", target, images=images, shape=shape if kind else None) + lost


def _own_files(recorder: Recorder, dataset: Dataset) -> dict[Path, bytes]:
    """The shown splits' label files as a save would leave them, and the class lists, by relative path."""
    appended, paths = new_classes(recorder), {Path(path) for path in dataset.origin.files}
    tracked = [file for file in recorder.files.tracked.values() if file.path in paths]
    edited = dict(zip((file.path for file in tracked), render(recorder, tracked, appended), strict=True))
    top = Path(os.path.commonpath([*(split.origin.store_folder for split in dataset.splits), *paths]))
    files = {path.relative_to(top): edited[path] if path in edited else read(path) for path in paths}
    lists = grown_class_lists(recorder.dataset, appended)
    for path in {Path(split.origin.class_file) for split in dataset.splits if split.origin.class_file}:
        files[path.relative_to(top) if path.is_relative_to(top) else Path(path.name)] = lists.get(
            path
        ) or read(path)
    return {name: content for name, content in files.items() if content is not None}


def _write(files: dict[Path, bytes], target: Path) -> None:
    """`target` is a folder, or a file where there is only one. It appears whole or not at all."""
    with creating(target) as temporary:
        if [name.suffix.lower() for name in files] == [target.suffix.lower()]:
            temporary.write_bytes(*files.values())
            return
        temporary.mkdir()
        for name, content in files.items():
            (temporary / name).parent.mkdir(parents=True, exist_ok=True)
            (temporary / name).write_bytes(content)
