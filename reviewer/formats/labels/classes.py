"""Naming the labels' classes, and merging or hiding some."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.class_mapping import spelling
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.formats.discover.sources import Source
from reviewer.formats.disk import Disk
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.rows import MAX_CLASS_ID, Rows, whole


@dataclass(frozen=True)
class Classes:
    declared: tuple[str, ...]
    ids: tuple[int, ...] | None
    named: bool
    file: Path | None
    shown: tuple[str, ...]
    own: tuple[int, ...]
    """The position in `declared` of each of `shown`."""
    shown_as: Ints
    """For each of `Rows.classes`, its position in `shown`, or -1 if it is hidden."""
    notes: list[Note]


def label_classes(rows: Rows, source: Source, place: Path, inputs: Inputs, disk: Disk) -> Classes:
    notes: list[Note] = []
    file, ids, named = None, rows.class_ids, rows.named
    numbers = [whole(name) for name in rows.classes]
    numbered = all(number is not None and 0 <= number < MAX_CLASS_ID for number in numbers)
    if ids is not None:
        declared, position = _distinct(rows.classes, ids), np.arange(len(ids))
    elif (source.format == "yolo" and not rows.named) or (
        source.format == "csv" and numbered and inputs.classes
    ):
        position = np.array(numbers, np.int64)
        file, declared, named = _names_of_ids(position, source, place, inputs, disk, notes)
        ids = list(range(len(declared)))
    else:
        first = [name for name in listed_names(inputs.classes, disk) if name]
        ordered = rows.classes if source.format == "cvat" else sorted(rows.classes)
        declared = list(dict.fromkeys([*first, *ordered]))
        index = {name: at for at, name in enumerate(declared)}
        position = np.array([index[name] for name in rows.classes], np.int64)

    targets = retargeted(declared, inputs)
    kept = dict.fromkeys(target for name, target in zip(declared, targets, strict=True) if name == target)
    new = {target: at for at, target in reversed(list(enumerate(targets))) if target and target not in kept}
    own = sorted([*(at for at, name in enumerate(declared) if name in kept), *new.values()])
    shown = tuple(targets[at] or "" for at in own)
    index = {name: at for at, name in enumerate(shown)}
    shown_as = np.array([-1 if target is None else index[target] for target in targets], np.int32)[position]
    if hidden := [name for name, target in zip(declared, targets, strict=True) if target is None]:
        notes.append(
            Note("hidden-classes", tr("Hidden classes: {names}.", names=", ".join(hidden)), option="hide")
        )
    spelt = {spelling(name): name for name in shown}
    if alike := next((name for name in shown if spelt[spelling(name)] != name), None):
        text = tr(
            "“{one}” and “{other}” are two classes. Merge them if they are one.",
            one=alike,
            other=spelt[spelling(alike)],
        )
        notes.append(Note("similar-classes", text, option="merge"))
    if inputs.merge:
        text = tr(
            "Merged classes: {names}.", names=", ".join(f"{name} → {into}" for name, into in inputs.merge)
        )
        notes.append(Note("merged-classes", text, option="merge"))
    return Classes(
        tuple(declared), None if ids is None else tuple(ids), named, file, shown, tuple(own), shown_as, notes
    )


def listed_names(path: Path | None, disk: Disk) -> list[str | None]:
    if path is None:
        return []
    from reviewer.formats.codecs.class_lists import read_names

    return read_names(path, disk)


def retargeted(names: Sequence[str], inputs: Inputs) -> list[str | None]:
    """What each class counts as after the merges, or None if it is hidden."""
    merges, hidden = dict(inputs.merge), set(inputs.hide)
    targets = [merges.get(name, name) for name in names]
    return [
        None if name in hidden or target in hidden else target
        for name, target in zip(names, targets, strict=True)
    ]


def _distinct(names: Sequence[str], ids: Sequence[int]) -> list[str]:
    """Two ids with one name stay two classes, as they are in training."""
    seen: dict[str, None] = {}
    for name, class_id in zip(names, ids, strict=True):
        while name in seen:
            name = f"{name} ({class_id})"
        seen[name] = None
    return list(seen)


def _names_of_ids(
    used: Ints, source: Source, place: Path, inputs: Inputs, disk: Disk, notes: list[Note]
) -> tuple[Path, list[str], bool]:
    from reviewer.formats.discover.configs import class_file_near, new_class_file

    file = (
        inputs.classes
        or source.class_file
        or class_file_near(place, disk)
        or class_file_near(source.root, disk)
    )
    names = listed_names(file, disk)
    count = max(len(names), int(used.max(initial=-1)) + 1)
    if any(names) and count > len(names):
        text = tr(
            "Labels use class ids up to {last}, but {path} names only {n} classes.",
            last=count - 1,
            path=file,
            n=len(names),
        )
        notes.append(Note("unnamed-classes", text, "warning", option="classes"))
    elif count and not any(names):
        text = tr("No class names were found, so classes are shown by id.")
        notes.append(Note("no-class-names", text, option="classes"))
    filled = [(names[at] if at < len(names) else None) or str(at) for at in range(count)]
    return file or new_class_file(place, disk), _distinct(filled, range(count)), any(names) or not count
