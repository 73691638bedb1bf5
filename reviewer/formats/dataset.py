"""A dataset: some splits as one table of labels, with one class list."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Bools, Ints
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box
from reviewer.core.lazy import lazy
from reviewer.core.notes import Note
from reviewer.core.tables import Images, Labels
from reviewer.formats.format import Format
from reviewer.formats.grouping import Grouping
from reviewer.formats.origin import Origin
from reviewer.formats.registry import FORMATS
from reviewer.formats.split import ImageKey, Split


@dataclass(frozen=True, eq=False)
class Dataset:
    splits: tuple[Split, ...]
    labels: Labels
    notes: tuple[Note, ...]
    origin: Origin
    """The first split's, with the classes, files and images of them all."""
    homes: Ints
    """(images, 2) the first of `splits` that has each image, and the image's row there."""
    grouping: Grouping = field(default_factory=Grouping)

    @staticmethod
    def of(splits: Sequence[Split]) -> "Dataset":
        first = splits[0]
        if len(splits) > 1:
            from reviewer.formats.union import union

            return Dataset(tuple(splits), *union(splits))
        rows = np.arange(len(first.images))
        return Dataset((first,), first.labels, first.notes, first.origin, np.column_stack([0 * rows, rows]))

    def grouped(self, grouping: Grouping) -> "Dataset":
        """With some classes merged or hidden. Labels keep their ids."""
        notes = (*self.notes, *grouping.notes(self.labels.classes))
        return replace(self, labels=grouping.applied(self.labels), notes=notes, grouping=grouping)

    @property
    def images(self) -> Images:
        return self.labels.images

    @property
    def format(self) -> str:
        return self.origin.format

    @property
    def rules(self) -> Format:
        return FORMATS[self.format]

    @property
    def format_title(self) -> str:
        return self.rules.style_title(self.origin.style) or self.rules.title

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def split_names(self) -> tuple[str, ...]:
        return tuple(split.name for split in self.splits)

    @property
    def root(self) -> Path:
        return Path(self.origin.root)

    @property
    def place(self) -> Path:
        return Path(self.origin.place)

    @property
    def store_folder(self) -> Path:
        return Path(self.origin.store_folder)

    @property
    def image_ids(self) -> tuple[int | str, ...] | None:
        return self.origin.image_ids

    @property
    def writable(self) -> bool:
        return self.rules.rewrite is not None

    @property
    def flags(self) -> frozenset[str]:
        return self.rules.flags

    @property
    def point_counts(self) -> list[int]:
        """How many keypoints each of the labels' skeletons has."""
        return (
            [len(skeleton.names) for skeleton in self.labels.shapes.skeletons] if self.labels.shapes else []
        )

    @lazy
    def scorable(self) -> Bools:
        """False for an image whose label file could not be read at all."""
        mask = np.ones(len(self.images), bool)
        mask[list(self.origin.unreadable)] = False
        return mask

    @lazy
    def image_keys(self) -> list[ImageKey]:
        keys = [split.image_keys for split in self.splits]
        return keys[0] if len(keys) == 1 else [keys[split][row] for split, row in self.homes.tolist()]

    @lazy
    def image_rows(self) -> dict[ImageKey, int]:
        return {key: row for row, key in enumerate(self.image_keys)}

    def own_names(self, classes: Sequence[str]) -> list[str]:
        """What the files call each shown class. A merge's own name stands for its first member."""
        declared = self.origin.declared
        places = self.grouping.shown(declared)
        return [declared[places[name]] if name in places else name for name in classes]

    def splits_with(self, images: Bools | None) -> tuple[str, ...]:
        """The splits that some images are of. Sharing a few of them with another split does not count."""
        members = self.images.splits
        if images is None or not members:
            return self.split_names
        unshared = np.sum(list(members.values()), axis=0) == 1
        own = {name: has & unshared if (has & unshared).any() else has for name, has in members.items()}
        return tuple(name for name, has in own.items() if images[has].any())

    def rows_of(self, other: "Dataset") -> Ints:
        """The row here of each of another dataset's images, or -1."""
        if other.images is self.images:
            return np.arange(len(self.images))
        rows = self.image_rows
        return np.array([rows.get(key, -1) for key in other.image_keys], np.int64)

    def home(self, image: int) -> tuple[Split, int]:
        """The split that an image was read from, and its row there."""
        split, row = self.homes[image].tolist()
        return self.splits[split], row

    def image_key(self, image: int) -> ImageKey:
        split, row = self.home(image)
        return split.image_key(row)

    def label_file(self, image: int) -> Path:
        """Where an image's labels are or would be saved. Raises `InputError` if they must not be."""
        if reason := self.origin.locked.get(int(image)):
            raise InputError(reason)
        return Path(self.image_key(image)[0])

    def read_hash(self, path: str | Path) -> str | None:
        """The SHA-256 of the bytes that loading read from a label file; None if it was absent."""
        return self.origin.hashes.get(os.path.abspath(path))

    def id_in_split(self, label_id: int, image: int) -> int:
        """The id that a label of a dataset with no class hidden has in its image's `home`."""
        split, row = self.home(image)
        return label_id - int(self.labels.starts[image]) + int(split.labels.starts[row])

    def has_mark(self, label_id: int, image: int, mark: int) -> bool:
        """Whether a label that was read from the files has a bit of `Rows.flags`."""
        read = 0 <= label_id < len(self.labels)
        return read and bool(self.home(image)[0].marks[self.id_in_split(label_id, image)] & mark)

    def snapped(self, image: int, box: Box) -> Box:
        split, row = self.home(image)
        return split.snapped(row, box)

    @lazy
    def editable_files(self) -> set[str]:
        """The label files that edits may be stored for. No other file is ever written."""
        locked = {self.image_key(image)[0] for image in self.origin.locked}
        return set(self.origin.files) - locked
