"""Saving the current labels somewhere else, for data that cannot be changed in place."""

import os
from pathlib import Path

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.files import creating
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.formats.export import KINDS, export_labels
from reviewer.review.edits.label_files import read
from reviewer.review.edits.recorder import Ledger
from reviewer.review.saving.save import grown_class_lists, new_classes, render

_NOT_CONVERTED = ("hidden-classes", "merged-classes")


def save_copy(ledger: Ledger, target: Path, kind: str | None) -> list[Note]:
    """Returns what the copy could not hold, which is nothing in the dataset's own format."""
    one_json = target.suffix.lower() == ".json"
    if kind is None and ledger.dataset.writable and (ledger.dataset.format == "coco" or not one_json):
        _write(_own_files(ledger), target)
        return []
    for known in KINDS:
        if known == (kind or "coco"):
            dataset = ledger.dataset
            images = np.flatnonzero(dataset.scorable)  # An unreadable file must not turn into an empty one.
            lost = [note for note in dataset.notes if note.code in _NOT_CONVERTED or any(note.left_out)]
            return export_labels(ledger.history.labels, known, target, images=images) + lost
    raise InputError(tr("A copy can be saved as: {names}.", names=", ".join(KINDS)))


def _own_files(ledger: Ledger) -> dict[Path, bytes]:
    """The label files as a save would leave them, and the class list, by their relative paths."""
    origin, appended = ledger.dataset.origin, new_classes(ledger)
    edited = {file.path: render(ledger, file, appended) for file in ledger.files.tracked.values()}
    paths = {Path(path) for path in origin.files}
    top = Path(os.path.commonpath([origin.store_folder, *paths]))
    files = {path.relative_to(top): edited[path] if path in edited else read(path) for path in paths}
    if origin.class_file:
        path = Path(origin.class_file)
        name = path.relative_to(top) if path.is_relative_to(top) else Path(path.name)
        files[name] = grown_class_lists(ledger.dataset, appended).get(path) or read(path)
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
