"""Moving a version 1 store's contents into the store of its folder, within one transaction on that.

The result depends only on the files, so a migration that was read in memory is the one that gets written.
"""

import hashlib
import os
from collections import defaultdict
from functools import cache, partial
from pathlib import Path

from msgspec.structs import replace

from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.image_names import without_suffix
from reviewer.formats.loading import reload_split
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.registry import suffixes_of
from reviewer.formats.split import ImageKey, Split
from reviewer.review.store.migration import version_1
from reviewer.review.store.migration.joining import join, lineage
from reviewer.review.store.migration.version_1 import FileHistory, OldStore
from reviewer.review.store.paths import back_up
from reviewer.review.store.records import EditRecord, LabelRecord, StoredMark, renamed
from reviewer.review.store.schema import Tables


def migrate(tables: Tables, split: Split, path: Path, inputs: Inputs, backups: Path | None) -> str:
    """Returns the old store's hash, or "" if it holds nothing that has not been migrated."""
    old, done, origin = version_1.read(path), tables.get("migrated", list[str]) or [], split.origin
    if not old.digest or old.digest in done:
        return ""
    tables.put("migrated", [*done, old.digest])
    tables.put(f"view {origin.key}", tables.get(f"view {origin.key}", object) or old.view)
    added = [*tables.classes(origin, "added"), *old.added_classes]
    tables.set_classes(origin, "added", list(dict.fromkeys(added)))
    for kind, mark in old.marks:
        file, image = _image_key(split, mark.image)
        tables.set_mark(StoredMark(file, kind, replace(mark, image=image)), True)

    histories = _by_file(tables, split, old)
    on_disk = {file: _hash_on_disk(split, file) for file in histories}
    lineages = {file: lineage(found, on_disk[file]) for file, found in histories.items()}
    roots = ((file, order[0]) for file, (order, _) in lineages.items())
    overlay = {
        Path(file): root.original for file, root in roots if root.record.original_hash != on_disk[file]
    }
    originals = cache(
        lambda: Dataset.of([reload_split(inputs, split, overlay=overlay) if overlay else split])
    )

    steps = defaultdict(list)
    for file, (order, strays) in lineages.items():
        history, conflicts = join(file, order, strays, originals)
        tables.forget_file(file)
        tables.put_file(file, replace(history.record, split=split.name, source=origin.key))
        tables.put_original(file, history.original)
        if promise := history.promise:
            record = replace(promise.record, split=split.name, source=origin.key)
            tables.promise(replace(promise, file=file, record=record))
        for conflict in conflicts:
            tables.set_mark(StoredMark(file, "conflict", conflict), True)
        for rank, part in enumerate(order):
            for step in part.steps:
                steps[rank, str(part.grouping), step.number].append(replace(step, file=file))
        for stray in strays:
            if backups:
                back_up(backups, file, "original", stray.original)
    for number, key in enumerate(sorted(steps), max(tables.last_step(), old.changed) + 1):
        for step in steps[key]:
            tables.put_step(replace(step, number=number))
    return old.digest


def _hash_on_disk(split: Split, file: str) -> str | None:
    """Loading has not read the file of a photo that is away."""
    if split.rules.rewrite and os.path.isfile(file):
        return split.origin.hashes.get(file) or hashlib.sha256(Path(file).read_bytes()).hexdigest()
    return None


def _by_file(tables: Tables, split: Split, old: OldStore) -> dict[str, list[FileHistory]]:
    """Each file's old histories, with today's names for images and classes; then any that is in the store."""
    origin, files = split.origin, defaultdict(list)
    new_names: dict[str, dict[str, str]] = {}
    for history in old.histories:
        if (grouping := str(history.grouping)) not in new_names:
            new_names[grouping] = _follow_class_list(tables, split, history) if origin.class_file else {}
        history.convert(partial(_renamed, split=split, names=new_names[grouping]))
        file = os.path.normpath(os.path.join(origin.store_folder, history.key))
        known = _image_key(split, history.image)[0]  # A key does not lead to a file on another Windows drive.
        on_another_drive = os.path.splitdrive(known)[0] != os.path.splitdrive(file)[0]
        files[known if on_another_drive or not history.key else file].append(history)
    for file, histories in files.items():
        if record := tables.file(file):
            histories.append(
                FileHistory(record, tables.original(file), tables.steps(file), tables.promise_of(file))
            )
    return files


def _follow_class_list(tables: Tables, split: Split, history: FileHistory) -> dict[str, str]:
    """The classes renamed since a history began. If the list has been reordered, the store learns of it."""
    declared, grouping = split.origin.declared, history.view
    names = renamed(history.first_names, list(grouping.shown(declared)))
    place = {names.get(name, name): at for at, name in enumerate(history.first_names)}
    targets = dict(zip(declared, grouping.targets(declared), strict=True))
    first = sorted(declared, key=lambda name: place.get(targets[name], len(place)))
    if tables.classes(split.origin, "first") in ([], list(declared)):
        tables.set_classes(split.origin, "first", first)
    return names


def _renamed(edit: EditRecord, split: Split, names: dict[str, str]) -> EditRecord:
    def label(record: LabelRecord | None) -> LabelRecord | None:
        return record and replace(record, cls=names.get(record.cls, record.cls))

    image = _image_key(split, edit.image)[1]
    return replace(edit, image=image, original=label(edit.original), now=label(edit.now))


def _image_key(split: Split, name: str) -> ImageKey:
    """Also for an image whose photo is away."""
    origin, row = split.origin, split.images.index.get(name)
    if row is not None and not origin.file_names:  # Those are the names from when a file was one split.
        return split.image_keys[row]
    if not split.rules.per_image:
        return origin.files[0], name
    file = os.path.join(origin.place, without_suffix(name) + suffixes_of(origin.format)[0])
    return os.path.normpath(file), name.rpartition("/")[2]
