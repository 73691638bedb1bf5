"""A loaded dataset, and how edits to it become new file contents. Nothing here writes."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Bools, Ints
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.tables import Images, Label, Labels
from reviewer.formats.disk import Disk, as_utf8, encoded_like
from reviewer.formats.parsing.edits import Edit, in_whole_pixels, whole_boxes
from reviewer.formats.registry import FORMATS
from reviewer.formats.rows import MASK, whole

Grouping = tuple[tuple[str, str | None], ...]
"""Each label class that is merged, with the class that it counts as, or hidden, with None. Sorted."""


@dataclass(frozen=True)
class RowStyle:
    """How a text dataset spells its rows, which new rows must follow."""

    layout: str = "cxcywh"
    units: str = "fractions"
    polygons: bool = False
    keypoints: tuple[int, int] | None = None
    """How many, and the numbers in each."""
    by_name: bool = False


@dataclass(frozen=True)
class Origin:
    """Where a dataset's labels came from, and all that saving needs to know of it."""

    format: str
    """A key of `FORMATS`."""
    name: str
    root: str
    place: str
    store_folder: str
    key: str
    split: str
    splits: tuple[str, ...]
    encoding: str
    files: list[str]
    """Each image's label file, or the one file of them all."""
    lists: tuple[str, ...]
    """The files that list the photos, if any do."""
    hashes: dict[str, str]
    locked: dict[int, str]
    """Why an image's labels must not be saved."""
    unreadable: tuple[int, ...]
    """Images whose labels are unknown, so that they cannot be scored."""
    declared: tuple[str, ...]
    """The files' own classes, before any were merged or hidden."""
    declared_ids: tuple[int, ...] | None
    named: bool
    """False where the classes are only numbers."""
    class_file: str
    """The list that names the ids, or the one to create; "" if the label files name them."""
    image_ids: tuple[int | str, ...] | None
    positions: tuple[int, ...]
    """Where each image is among those of the one label file."""
    style: RowStyle
    own_ids: tuple[int, ...]
    """The position in `declared` of each class that is shown."""
    grouping: Grouping
    bypassed: str = ""
    """The like data that is not read, such as the original that a copy's configuration still names."""
    link_places: tuple[str, ...] = ()
    """The label folders, label files and photo lists that may lead to one of `files` by another name."""


@dataclass(frozen=True, eq=False)
class Dataset:
    labels: Labels
    notes: tuple[Note, ...]
    origin: Origin
    places: Ints
    """By label id, its position in its file."""
    marks: Ints
    """By label id, its bits of `Rows.flags`."""

    @property
    def images(self) -> Images:
        return self.labels.images

    @property
    def format(self) -> str:
        return self.origin.format

    @property
    def format_title(self) -> str:
        plain = self.format == "yolo" and (self.origin.style.by_name or self.origin.style.units == "pixels")
        return tr("Plain text") if plain else FORMATS[self.format].title

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def root(self) -> Path:
        return Path(self.origin.root)

    @property
    def place(self) -> Path:
        """The label file, or the folder of label files."""
        return Path(self.origin.place)

    @property
    def store_folder(self) -> Path:
        """The folder that `.reviewer/` goes in."""
        return Path(self.origin.store_folder)

    @property
    def key(self) -> str:
        """Tells apart the datasets of one store folder."""
        return self.origin.key

    @property
    def class_ids(self) -> tuple[int, ...] | None:
        """The files' id for each of `labels.classes`, where they have ids."""
        ids = self.origin.declared_ids
        return None if ids is None else tuple(ids[position] for position in self.origin.own_ids)

    @property
    def image_ids(self) -> tuple[int | str, ...] | None:
        return self.origin.image_ids

    @property
    def writable(self) -> bool:
        return FORMATS[self.format].writable

    @property
    def flags(self) -> frozenset[str]:
        """Which of "crowd" and "difficult" the format can store."""
        return FORMATS[self.format].flags

    @cached_property
    def scorable(self) -> Bools:
        """False for an image whose label file could not be read at all."""
        mask = np.ones(len(self.images), bool)
        mask[list(self.origin.unreadable)] = False
        return mask

    def label_file(self, image: int) -> Path:
        """Where an image's labels are or would be saved. Raises `InputError` if they must not be."""
        if reason := self.origin.locked.get(int(image)):
            raise InputError(reason)
        return Path(self.origin.files[image if FORMATS[self.format].per_image else 0])

    def read_hash(self, path: Path) -> str | None:
        """The SHA-256 of the bytes that loading read from a label file; None if it was absent."""
        return self.origin.hashes.get(os.path.abspath(path))

    def has_mask(self, label_id: int) -> bool:
        """Whether the label has a run-length mask, which edits leave as it is."""
        return self._masked(label_id) and self.format != "labelme"

    def snapped(self, label_id: int, image: int, box: Box) -> Box:
        """The nearest box that the label's file can hold without turning whole numbers into decimals."""
        if self.format == "labelme" and self._masked(label_id):  # Its corners are pixels of the photo.
            across, down = np.nan_to_num(self.images.size[image] - 1, nan=np.inf).tolist()
            return in_whole_pixels(box, within=(across, down))
        layout, whole_files = self._whole_files
        return in_whole_pixels(box, layout) if whole_files[image] else box

    def _masked(self, label_id: int) -> bool:
        return 0 <= label_id < len(self.marks) and bool(self.marks[label_id] & MASK)

    @cached_property
    def _whole_files(self) -> tuple[str, Bools]:
        """A box's numbers, and the images whose files have only whole ones. Empty files go with most."""
        labels, style, count = self.labels, self.origin.style, len(self.images)
        if self.format not in ("voc", "yolo") or style.units != "pixels":
            return "", np.zeros(count, bool)
        layout = "xyxy" if style.polygons and not style.keypoints else style.layout
        filled = np.bincount(labels.image, minlength=count) > 0
        decimal = np.bincount(labels.image[~whole_boxes(labels.xywh, layout)], minlength=count) > 0
        return layout, np.where(filled, ~decimal, 2 * decimal.sum() <= filled.sum())

    def rewrite(
        self,
        path: Path,
        original: bytes | None,
        changes: Sequence[tuple[Label | None, Label | None]],
        classes: Sequence[str],
        appended: Sequence[str] = (),
    ) -> bytes | None:
        """The file's content after the net (as loaded, now) `changes` to the `original` that was loaded.

        `appended` is as for `file_ids`.
        """
        changes = [(before, after) for before, after in changes if before != after]
        if not changes:
            return original
        if not self.writable:
            text = tr("{format} labels cannot be saved in place. Save a copy.", format=self.format_title)
            raise InputError(text)
        ids = self.file_ids(classes, appended)
        names = [
            *(self.origin.declared[at] for at in self.origin.own_ids),
            *classes[len(self.origin.own_ids) :],
        ]
        edits = []
        for before, after in changes:
            place = -1 if before is None else int(self.places[before.id])
            name, class_id = ("", -1) if after is None else (names[after.cls], ids[after.cls])
            edits.append(Edit(place, before, after, name, class_id))
        edits.sort(key=lambda edit: edit.after.id if edit.after else -1)
        encoding = self.origin.encoding
        content = None if original is None else as_utf8(original, encoding, path)
        return encoded_like(
            original, FORMATS[self.format].codec.rewrite(self, path, content, edits), encoding, path
        )

    def file_ids(self, classes: Sequence[str], appended: Sequence[str] = ()) -> list[int]:
        """The id that saving writes for each of `classes`, which start with the dataset's own.

        The new classes in `appended` take the next ids, in that order, and any others come after.
        """
        own, new = self.origin.own_ids, classes[len(self.origin.own_ids) :]
        known = self._ids_by_name([*appended, *new])
        return [known[name] for name in (*(self.origin.declared[at] for at in own), *new)]

    def declare_classes(self, appended: Sequence[str]) -> dict[Path, bytes]:
        """New content for the class list and its copies, as they are now, with the `appended` classes."""
        origin = self.origin
        if not origin.class_file or not appended:
            return {}
        from reviewer.formats.codecs.class_lists import extended
        from reviewer.formats.discover.configs import copies_of

        unlisted = not origin.named and len(origin.splits) > 1 and not os.path.exists(origin.class_file)
        if unlisted and any(whole(name) is None for name in appended):
            text = tr(
                "A new class could take an id that another split uses. "
                "List the existing classes in {path}, one to a line, then reload and save.",
                path=origin.class_file,
            )
            raise InputError(text)
        known = {class_id: name for name, class_id in self._ids_by_name(appended).items()}
        names = [known.get(class_id, str(class_id)) for class_id in range(max(known) + 1)]
        main, contents = Path(origin.class_file), dict[Path, bytes]()
        for path in (main, *copies_of(main, self.place, Disk(origin.encoding))):
            contents |= extended(path, names, len(origin.declared), origin.encoding)
        return contents

    def refuse_unspellable(self, name: str) -> None:
        """Rows that start with their class's name cannot hold every name."""
        if self.format == "yolo" and self.origin.style.by_name and name not in self.labels.classes:
            from reviewer.formats.codecs.yolo import check_name

            check_name(name)

    def members(self, cls: int) -> list[str]:
        """The files' classes that a class stands for, if it is only a name given to a merge."""
        name = self.labels.classes[cls] if cls < len(self.labels.classes) else ""
        merged = [member for member, target in self.origin.grouping if target == name]
        return [] if name in self.origin.declared else merged

    def _ids_by_name(self, new: Sequence[str]) -> dict[str, int]:
        """Where classes are only numbers, a new one that is a number keeps it as its id."""
        declared = self.origin.declared
        ids = self.origin.declared_ids or tuple(range(len(declared)))
        known, free = dict(zip(declared, ids, strict=True)), max(ids, default=-(self.format != "coco")) + 1
        taken = set(ids)
        for name in new:
            if name not in known:
                spelt = None if self.origin.named else whole(name)
                known[name] = (
                    free if spelt is None or spelt in taken or not 0 <= spelt < free + 1000 else spelt
                )
                taken.add(known[name])
                free = max(free, known[name] + 1)
        return known

    def stale_caches(self, linked: Iterable[str] = ()) -> dict[Path, Path]:
        """Ultralytics' caches, which can miss an edit that keeps a file's length, each with its folder.

        `linked` are more folders that hold these labels.
        """
        if self.format != "yolo":
            return {}
        folders = map(Path, {path[: path.rfind(os.sep)] for path in self.origin.files}.union(linked))
        caches = {folder.with_suffix(".cache"): folder for folder in folders if folder.name}
        caches |= {path.with_suffix(".cache"): path.parent for path in map(Path, self.origin.lists)}
        return {path: folder for path, folder in caches.items() if path.is_file()}
