"""How edits become new contents of label files and class lists. Nothing here writes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk, as_utf8, encoded_like
from reviewer.formats.format import Edit, Target
from reviewer.formats.origin import Origin
from reviewer.formats.registry import FORMATS
from reviewer.formats.rows import whole
from reviewer.formats.split import Split


def rewritten(
    dataset: Dataset,
    original: bytes | None,
    changes: Sequence[tuple[Label | None, Label | None]],
    classes: Sequence[str],
    appended: Sequence[str] = (),
    others: Sequence[Origin] = (),
) -> bytes | None:
    """One file's content after the net (as loaded, now) `changes` to the `original` that was loaded.

    `dataset` has no class merged or hidden. New classes take ids in the order of `appended`, then of
    `classes`. `others` is as for `class_ids`.
    """
    changes = [(before, after) for before, after in changes if before != after]
    if not changes:
        return original
    if dataset.rules.rewrite is None:
        text = tr("{format} labels cannot be saved in place. Save a copy.", format=dataset.format_title)
        raise InputError(text)

    def in_split(label: Label | None) -> Label | None:
        return label and replace(label, image=dataset.home(label.image)[1])

    image = next(label.image for label in changes[0] if label)
    split, path, edits = dataset.home(image)[0], dataset.label_file(image), []
    ids = class_ids(_fullest_list(dataset, split), [*appended, *classes], others)
    for before, after in sorted(changes, key=lambda change: change[1].id if change[1] else -1):
        own, row = dataset.home(
            next(label.image for label in (before, after) if label)
        )  # Splits can share a file.
        place = int(own.places[dataset.id_in_split(before.id, before.image)]) if before else -1
        position = own.origin.positions[row] if own.origin.positions else -1
        name = classes[after.cls] if after else ""
        edits.append(Edit(place, in_split(before), in_split(after), name, ids.get(name, -1), position))
    encoding = split.origin.encoding
    content = None if original is None else as_utf8(original, encoding, path)
    skeletons = split.labels.shapes.skeletons if split.labels.shapes else ()
    content = dataset.rules.rewrite(Target(path, split.origin, split.images, skeletons), content, edits)
    return encoded_like(original, content, encoding, path)


def class_ids(origin: Origin, new: Sequence[str], others: Sequence[Origin] = ()) -> dict[str, int]:
    """The id in the files of each class that they declare, and of each of `new`.

    `others` are splits that number their own classes. A class that one of them has keeps that id, if it is
    free here; any other takes an id that none uses. Where classes are only numbers, a number is its own id.
    """
    known = _declared(origin)
    agreed = {name: class_id for other in reversed(others) for name, class_id in _declared(other).items()}
    used = (class_id for each in (origin, *others) for class_id in _declared(each).values())
    free = max(used, default=FORMATS[origin.format].own_ids - 1) + 1
    for name in sorted(dict.fromkeys(new), key=agreed.__contains__):  # So that splits count alike.
        if name not in known:
            wanted = agreed.get(name) if origin.named else whole(name)
            fits = wanted is not None and wanted not in known.values() and 0 <= wanted < free + 1000
            known[name] = wanted if wanted is not None and fits else free
            free = max(free, known[name] + 1)
    return known


def class_lists(dataset: Dataset, appended: Sequence[str]) -> dict[Path, bytes]:
    """New content for the class lists and their copies, as they are now, with the `appended` classes."""
    from reviewer.formats.codecs.class_lists import extended
    from reviewer.formats.discover.configs import copies_of

    contents: dict[Path, bytes] = {}
    for split in dataset.splits:
        origin = _fullest_list(dataset, split)
        new = [name for name in appended if name not in origin.declared]
        if not origin.class_file or not new:
            continue
        unlisted = not origin.named and len(origin.splits) > 1 and not os.path.exists(origin.class_file)
        if unlisted and any(whole(name) is None for name in new):
            text = tr(
                "A new class could take an id that another split uses. "
                "List the existing classes in {path}, one to a line, then reload and save.",
                path=origin.class_file,
            )
            raise InputError(text)
        known = {class_id: name for name, class_id in class_ids(origin, new).items()}
        names = [known.get(class_id, str(class_id)) for class_id in range(max(known) + 1)]
        main = Path(origin.class_file)
        for path in (main, *copies_of(main, Path(split.origin.place), Disk(origin.encoding))):
            contents |= extended(path, names, len(origin.declared), origin.encoding)
    return contents


def _declared(origin: Origin) -> dict[str, int]:
    ids = origin.declared_ids or range(len(origin.declared))
    return dict(zip(origin.declared, ids, strict=True))


def _fullest_list(dataset: Dataset, split: Split) -> Origin:
    """Splits that share a class list differ only in how many ids they use past its end."""
    file = split.origin.class_file
    sharing = (other.origin for other in dataset.splits if file and other.origin.class_file == file)
    return max((split.origin, *sharing), key=lambda origin: len(origin.declared))
