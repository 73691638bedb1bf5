"""Joining several splits into one table, with one class list. An image that splits share comes once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.tables import Images, Labels
from reviewer.formats.attributes import joined
from reviewer.formats.origin import Origin
from reviewer.formats.split import ImageKey, Split


def union(splits: Sequence[Split]) -> tuple[Labels, tuple[Note, ...], Origin, Ints]:
    """The fields of their `Dataset`."""
    homes: dict[ImageKey, tuple[int, int]] = {}
    for number, split in enumerate(splits):
        for row, key in enumerate(split.image_keys):
            homes.setdefault(key, (number, row))
    index = {key: row for row, key in enumerate(homes)}
    rows = [np.array([index[key] for key in split.image_keys]) for split in splits]
    home = np.array(list(homes.values()))
    images, (classes, ids) = _images(splits, home, rows), class_list(splits)

    tables = []
    for number, (split, row_of) in enumerate(zip(splits, rows, strict=True)):
        own = split.labels.take(home[row_of[split.labels.image], 0] == number)
        cls = np.array([classes.index(name) for name in own.classes], np.int32)[own.cls]
        image = row_of[own.image].astype(np.int32)
        tables.append(replace(own, images=images, classes=classes, image=image, cls=cls))
    labels = tables[0].followed_by(*tables[1:]).renumbered()
    labels = replace(labels, attributes=joined([(table.attributes, table.ids) for table in tables]))

    first, origins, name = splits[0].origin, [split.origin for split in splits], " + ".join(images.splits)
    image_ids = tuple(
        known[row] for number, row in homes.values() if (known := origins[number].image_ids) is not None
    )
    origin = replace(
        first,
        name=f"{first.name.removesuffix(f' · {first.split}')} · {name}",
        split=name,
        files=list(dict.fromkeys(file for file, _ in homes)),
        hashes={path: digest for origin in origins for path, digest in origin.hashes.items()},
        unreadable=tuple(
            sorted({int(at[row]) for o, at in zip(origins, rows, strict=True) for row in o.unreadable})
        ),
        locked=_locked(splits, rows, list(homes)),
        declared=classes,
        declared_ids=ids,
        image_ids=image_ids if len(set(image_ids)) == len(images) else None,
    )
    return labels, _notes(splits, rows), origin, home


def class_list(splits: Sequence[Split]) -> tuple[tuple[str, ...], tuple[int, ...] | None]:
    """The classes of all these splits, joined by name; and their ids, if the files give ids.

    A class keeps its id from the first split that has it, unless another class holds that id.
    """
    lists = [split.origin.declared for split in splits]
    names = list(dict.fromkeys(name for declared in lists for name in declared))
    if any(split.origin.declared_ids is None for split in splits):
        # The lists may start alike, as with the names that --classes gives.
        shared = len([*takewhile(lambda column: len(set(column)) == 1, zip(*lists, strict=False))])
        rest = names[shared:] if splits[0].rules.ordered_classes else sorted(names[shared:])
        return (*names[:shared], *rest), None
    ids: dict[str, int] = {}
    given = [
        pair for s in splits for pair in zip(s.origin.declared, s.origin.declared_ids or (), strict=True)
    ]
    taken, free = set(), max((class_id for _, class_id in given), default=0) + 1
    for name, class_id in given:
        if name not in ids:
            ids[name], free = (free, free + 1) if class_id in taken else (class_id, free)
            taken.add(ids[name])
    names.sort(key=ids.__getitem__)
    return tuple(names), tuple(ids[name] for name in names)


def _images(splits: Sequence[Split], home: Ints, rows: list[Ints]) -> Images:
    """A name that images of several splits have is put under its split's, as in train/0001.jpg."""
    parts = [split.images.take(home[home[:, 0] == number, 1]) for number, split in enumerate(splits)]
    uses = Counter(name for part in parts for name in {*part.names, *part.public_names})
    names, aliases = [], {}
    for split, part in zip(splits, parts, strict=True):
        for name, public in zip(part.names, part.public_names, strict=True):
            folder = ""
            while uses[folder + name] + uses[folder + public] > (0 if folder else 2):
                folder += f"{split.name}/"
            names.append(folder + name)
            if public != name:
                aliases[folder + name] = folder + public
    columns = (
        np.concatenate([getattr(p, column) for p in parts]) for column in ("size", "nominal", "unrotated")
    )
    images = Images.build(names, [path for part in parts for path in part.paths], *columns)
    members = {s.name: np.isin(np.arange(len(names)), at) for s, at in zip(splits, rows, strict=True)}
    attributes = joined([(part.attributes, np.arange(len(part))) for part in parts])
    return replace(images, aliases=aliases, splits=members, attributes=attributes)


def _locked(splits: Sequence[Split], rows: list[Ints], keys: list[ImageKey]) -> dict[int, str]:
    """Besides each split's own, the images that share a label file with another split's photo."""
    uses = Counter(file for file, _ in keys) if splits[0].rules.per_image else Counter()
    text = later("{path} labels different photos in two splits. Open only one of them to edit it.")
    shared = {row: tr(text, path=file) for row, (file, _) in enumerate(keys) if uses[file] > 1}
    pairs = zip(splits, rows, strict=True)
    return shared | {int(at[row]): why for split, at in pairs for row, why in split.origin.locked.items()}


def _notes(splits: Sequence[Split], rows: list[Ints]) -> tuple[Note, ...]:
    """Each says whose it is, unless it is of no images and all the splits have it."""
    names, notes = [split.name for split in splits], []
    if others := [name for name in splits[0].origin.splits if name not in names]:
        text = tr(
            "The split is “{split}”. The others are: {others}.",
            split=" + ".join(names),
            others=", ".join(others),
        )
        notes.append(Note("split", text))
    for split, row_of in zip(splits, rows, strict=True):
        for note in (note for note in split.notes if note.code != "split"):
            if note.images or any(note.left_out) or any(note not in other.notes for other in splits):
                text = tr("{run}: {note}", run=split.name, note=note.text)
                note = replace(note, text=text, images=tuple(row_of[list(note.images)].tolist()))
            notes.append(note)
    return tuple(dict.fromkeys(notes))
