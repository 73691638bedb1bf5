"""Naming the labels' classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.formats.discover.sources import Source
from reviewer.formats.disk import Disk
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.registry import FORMATS
from reviewer.formats.rows import MAX_CLASS_ID, Rows, whole


@dataclass(frozen=True)
class Classes:
    declared: tuple[str, ...]
    ids: tuple[int, ...] | None
    named: bool
    file: Path | None
    position: Ints
    """For each of `Rows.classes`, its position in `declared`."""
    notes: list[Note]


def label_classes(rows: Rows, source: Source, place: Path, inputs: Inputs, disk: Disk) -> Classes:
    notes: list[Note] = []
    rules, file, ids, named = FORMATS[source.format], None, rows.class_ids, rows.named
    numbers = [whole(name) for name in rows.classes]
    numbered = all(number is not None and 0 <= number < MAX_CLASS_ID for number in numbers)
    if ids is not None:
        declared, position = _distinct(rows.classes, ids), np.arange(len(ids))
    elif {"found": not rows.named, "if given": numbered and inputs.classes}.get(rules.class_list):
        position = np.array(numbers, np.int64)
        file, declared, named = _names_of_ids(position, source, place, inputs, disk, notes)
        ids = list(range(len(declared)))
    else:
        first = [name for name in listed_names(inputs.classes, disk) if name]
        ordered = rows.classes if rules.ordered_classes else sorted(rows.classes, key=rules.class_order)
        declared = list(dict.fromkeys([*first, *ordered]))
        index = {name: at for at, name in enumerate(declared)}
        position = np.array([index[name] for name in rows.classes], np.int64)
    return Classes(tuple(declared), None if ids is None else tuple(ids), named, file, position, notes)


def listed_names(path: Path | None, disk: Disk) -> list[str | None]:
    if path is None:
        return []
    from reviewer.formats.codecs.class_lists import read_names

    return read_names(path, disk)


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

    file, place = inputs.classes or source.class_file, place.parent if source.file else place
    file = file or class_file_near(place, disk) or class_file_near(source.root, disk)
    names = listed_names(file, disk)
    count = max(len(names), int(used.max(initial=-1)) + 1)
    if any(names) and count > len(names):
        text = later("Labels use class ids up to {last}, but {path} names only {n} classes.")
        text = tr(text, last=count - 1, path=file, n=len(names))
        notes.append(Note("unnamed-classes", text, "warning", option="classes"))
    elif count and not any(names):
        text = tr("No class names were found, so classes are shown by id.")
        notes.append(Note("no-class-names", text, option="classes"))
    filled = [(names[at] if at < len(names) else None) or str(at) for at in range(count)]
    return file or new_class_file(place, disk), _distinct(filled, range(count)), any(names) or not count
