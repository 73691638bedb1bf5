"""Notes on work that this review does not show, and how to get back to it."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.formats.dataset import Dataset
from reviewer.review.store.database import Store
from reviewer.review.store.paths import STORE, located, personal_folder, version_1_store
from reviewer.review.store.schema import Contents, file_key
from reviewer.review.store.stores import Stores

_APART = later(
    "These images were also reviewed as part of another split or list, and that is kept in {path} "
    "(unsaved edits: {edits}, verdicts and marks: {marks}). Open them that way to get it back."
)


@dataclass
class _Work:
    """What a store holds for one label file or folder."""

    store: Path
    place: str
    """The file or folder, from the store's folder."""
    saved: int = 0
    edits: list[str] = field(default_factory=list)
    """The image of each unsaved edit."""
    marks: list[str] = field(default_factory=list)
    has_files: list[bool] = field(default_factory=list)
    """For each label file with edits, whether it existed."""


def vanished(dataset: Dataset) -> Callable[[str], bool]:
    """A test of whether a label file, or the folder of such files, is no longer there."""
    exists = cache(os.path.exists)
    return lambda file: not exists(_place(dataset, file))


def other_reviews(stores: Stores, others: Contents, resumed: bool) -> list[Note]:
    """`others` are rows of the dataset's own stores that are not of its files."""
    dataset = stores.dataset
    own = {split.origin.store_folder for split in dataset.splits}
    works = [*_in_version_2(dataset, dataset.origin.store_folder, others)]
    works += (work for folder in own for work in _in_version_1(dataset, folder))
    texts = [text for work in works for text in _on_these_images(dataset, work)]
    for path, rows in stores.hidden_histories:
        texts.append(
            tr(_APART, edits=sum(map(len, rows.unsaved().values())), marks=len(rows.marks), path=path)
        )
    with suppress(InputError):
        texts += _with_the_original(dataset)
    for folder in (
        set(dataset.origin.splits.values()) - own if resumed and not dataset.origin.may_overlap else ()
    ):
        with suppress(InputError):  # A store that cannot be read is reported when its own labels are opened.
            others |= _contents(folder)
    notes = [Note("work-elsewhere", text, "warning") for text in texts]
    return notes + (_in_other_splits(dataset, others) if resumed else [])


def _in_other_splits(dataset: Dataset, others: Contents) -> list[Note]:
    unsaved = Counter(others.files[file].split for file, edits in others.unsaved().items() for _ in edits)
    names = [name for name in dataset.origin.splits if unsaved[name] and name not in dataset.split_names]
    counts = ", ".join(f"{name} ({unsaved[name]})" for name in names)
    text = tr("Other splits have unsaved edits: {splits}. Open them to save those.", splits=counts)
    return [Note("other-splits-unsaved", text, choices=tuple(names))] if names else []


def _contents(folder: str) -> Contents:
    if not (store := Store(folder)).exists:
        return Contents()
    with store.transaction() as tables:
        return tables.contents(tables.known_files())


def _place(dataset: Dataset, file: str) -> str:
    return os.path.dirname(file) if dataset.rules.per_image else file


def _in_version_2(dataset: Dataset, folder: str, contents: Contents) -> Iterable[_Work]:
    works, store = dict[str, _Work](), located(folder)

    def of(file: str) -> _Work:
        if (place := _place(dataset, file)) not in works:
            works[place] = _Work(store, file_key(folder, place))
        return works[place]

    for file, edits in contents.unsaved().items():
        work, record = of(file), contents.files[file]
        work.saved += len(record.saved)
        work.edits += (edit.image for edit in edits)
        work.has_files.append(bool(record.saved_hash) or not dataset.writable)
    for mark in contents.marks:
        of(mark.file).marks.append(mark.record.image)
    return works.values()


def _in_version_1(dataset: Dataset, folder: str) -> Iterator[_Work]:
    """The stores of this format that wait to be migrated when their own split is opened."""
    own = {version_1_store(split.origin) for split in dataset.splits}
    found = (
        path
        for place in (Path(folder, ".reviewer"), personal_folder(folder))
        for path in place.glob("*.sqlite")
    )
    for path in sorted({located(folder, path.name) for path in found if path.name != STORE} - own):
        from reviewer.review.store.migration import version_1

        with suppress(InputError):
            old = version_1.read(path)
            if old.key.startswith(f"{dataset.format}|"):
                yield _Work(
                    path,
                    old.key.split("|")[1],
                    sum(len(history.record.saved) for history in old.histories),
                    [edit.image for history in old.histories for edit in history.unsaved],
                    [mark.image for _, mark in old.marks],
                    [bool(history.record.saved_hash) or not history.key for history in old.histories],
                )


def _on_these_images(dataset: Dataset, work: _Work) -> Iterator[str]:
    """Another split's work is of no concern, unless it is on these images in these files, or once was."""
    own_place = file_key(dataset.origin.store_folder, dataset.origin.place)
    renamed = not (dataset.store_folder / work.place).exists() and work.place != own_place
    if not (renamed or (work.place == own_place and work.store.name != STORE)):
        return
    names = {*dataset.images.names, *(name for _, name in dataset.image_keys)}
    edits, marks = (sum(image in names for image in images) for images in (work.edits, work.marks))
    awaits_first_save = work.has_files and not any(work.has_files)  # A new label folder does not exist yet.
    if not (edits or marks) or (renamed and awaits_first_save):
        return
    fields = {"edits": edits, "marks": marks, "path": work.store}
    if renamed:
        yield tr(
            "The review of {old}, which is no longer here, is kept in {path} (unsaved edits: {edits}, "
            "verdicts and marks: {marks}). If that is now {new}, give it its old name to get them back.",
            old=work.place,
            new=own_place,
            **fields,
        )
    else:
        yield tr(_APART, **fields)


def _with_the_original(dataset: Dataset) -> Iterator[str]:
    """The review of the data that a copy's configuration names may have been made through the copy."""
    named, class_file = Path(dataset.origin.bypassed), Path(dataset.origin.class_file).name
    for folder in (named, *named.parents[:3]) if dataset.origin.bypassed else ():
        if folder == dataset.store_folder:
            continue
        works = [
            *_in_version_2(dataset, str(folder), _contents(str(folder))),
            *_in_version_1(dataset, str(folder)),
        ]
        if works:
            yield tr(
                "The original of this copy has a review of its own (saved edits: {saved}, unsaved edits: "
                "{edits}, verdicts and marks: {marks}). Open {path} to go on with it, or to export it and "
                "merge it into this one.",
                saved=sum(work.saved for work in works),
                edits=sum(len(work.edits) for work in works),
                marks=sum(len(work.marks) for work in works),
                path=next((p for p in (folder, folder.parent) if (p / class_file).is_file()), folder),
            )
            return
