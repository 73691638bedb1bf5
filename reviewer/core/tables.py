"""Images, labels and predictions, as aligned read-only columns.

Boxes are `x, y, width, height` in pixels of the image as shown, with no negative sides. Rows are in
image order, so one image's boxes are one slice.
"""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from reviewer.core.arrays import Bools, Floats, Ints, bounds, picked
from reviewer.core.attributes import Attributes
from reviewer.core.geometry import Box, as_box
from reviewer.core.lazy import lazy
from reviewer.core.names import natural_ranks, without_hashes
from reviewer.core.shapes import Shape, Shapes

NOMINAL_SIDE = 1000.0
"""Fractional boxes of an image of unknown size are scaled to a square of this side."""
_BLOCK = 1 << 13
"""About how many rows are searched for repeats at a time, so that they stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Images:
    """A dataset's images. Their order breaks ties between scores: by COCO id if any, else by name."""

    names: Sequence[str]
    """Unique relative file names, with forward slashes."""
    paths: Sequence[str]
    """Where each photo is, or "" if there is none."""
    size: Floats
    """(images, 2) width and height; NaN where unknown."""
    nominal: Bools
    """The boxes are scaled to `NOMINAL_SIDE`, not in pixels."""
    unrotated: Bools
    """The labels were drawn ignoring the photo's EXIF rotation, so it is shown and run that way."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """What to export in place of each name that was made from an absolute path or a URL."""
    splits: Mapping[str, Bools] = field(default_factory=dict)
    """Which images each split has, where there are several. An image can be in more than one."""
    attributes: Attributes = field(default_factory=dict)

    @classmethod
    def build(
        cls,
        names: Sequence[str],
        paths: Sequence[str | os.PathLike[str]] | None = None,
        size: ArrayLike = np.nan,
        nominal: ArrayLike = False,
        unrotated: ArrayLike = False,
    ) -> Self:
        count = len(names)
        return cls(
            names,
            [""] * count if paths is None else [os.fspath(path) for path in paths],
            np.broadcast_to(np.asarray(size, np.float64), (count, 2)),
            np.broadcast_to(np.asarray(nominal, bool), count),
            np.broadcast_to(np.asarray(unrotated, bool), count),
        )

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: Ints) -> "Images":
        names, paths = ([column[row] for row in rows] for column in (self.names, self.paths))
        columns = (column[rows] for column in (self.size, self.nominal, self.unrotated))
        splits = {name: members[rows] for name, members in self.splits.items()}
        attributes = {name: attribute.take(rows) for name, attribute in self.attributes.items()}
        built = Images.build(names, paths, *columns)
        return replace(built, aliases=self.aliases, splits=splits, attributes=attributes)

    def path(self, image: int) -> Path | None:
        return Path(self.paths[image]) if self.paths[image] else None

    @lazy
    def frames(self) -> Floats:
        """(images, 2) the width and height that boxes are measured against; NaN where unknown."""
        return np.where(self.nominal[:, None], NOMINAL_SIDE, self.size)

    def frame(self, image: int) -> tuple[float, float] | None:
        """One row of `frames`, if it is known."""
        width, height = self.frames[image].tolist()
        return (width, height) if width > 0 and height > 0 else None

    def split_of(self, image: int) -> str:
        """The first of `splits` that has an image."""
        return next(name for name, members in self.splits.items() if members[image])

    @lazy
    def titles(self) -> Sequence[str]:
        """The names to show. What a program may read, such as a table's cell, holds `names`."""
        return without_hashes(self.names)

    @lazy
    def ranks(self) -> Ints:
        """Each image's place when sorted by title."""
        return natural_ranks(self.titles)

    def named(self, text: str) -> Bools:
        """The images whose name or title holds this text, in any case."""
        wanted, pairs = text.strip().casefold(), zip(self.names, self.titles, strict=True)
        if not wanted:
            return np.ones(len(self), bool)
        return np.array(
            [wanted in name.casefold() or wanted in title.casefold() for name, title in pairs], bool
        )

    @lazy
    def index(self) -> dict[str, int]:
        """The row of each name."""
        return {name: row for row, name in enumerate(self.names)}

    @lazy
    def public_names(self) -> Sequence[str]:
        """Unique names that tell nothing of anybody's machine. Whatever is sent to others uses these."""
        return [self.aliases.get(name, name) for name in self.names] if self.aliases else self.names

    def own_name(self, name: str) -> str:
        """The entry of `names` that a public name stands for. Any other name comes back as it is."""
        return self._aliased.get(name, name)

    @lazy
    def _aliased(self) -> dict[str, str]:
        return {alias: name for name, alias in self.aliases.items()}


@dataclass(frozen=True, eq=False)
class Boxes:
    """The columns that labels and predictions share."""

    COLUMNS: ClassVar[tuple[str, ...]] = ("ids", "image", "cls", "xywh")

    images: Images
    classes: tuple[str, ...]
    """Class names. Within a review the list only grows, so a shorter one is a prefix of a longer."""
    ids: Ints
    """Stable through edits and selections; ascending within an image, in file order."""
    image: Ints
    cls: Ints
    xywh: Floats
    """The file's own box where it stores one; else the upright bounds of the row's shape."""
    shapes: Shapes | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        for name in self.COLUMNS:
            getattr(self, name).flags.writeable = False

    def __len__(self) -> int:
        return len(self.ids)

    @lazy
    def starts(self) -> Ints:
        """Image `i` has rows `starts[i]:starts[i + 1]`."""
        return bounds(self.image, len(self.images))

    def in_image(self, image: int) -> slice:
        return self.in_images(image, image + 1)

    def in_images(self, first: int, last: int) -> slice:
        """The rows of images `first` to `last - 1`."""
        return slice(*self.image.searchsorted(np.array([first, last], self.image.dtype)).tolist())

    def take(self, rows: slice | Ints | Bools) -> Self:
        """Some rows, which must stay in image order."""
        chosen: Any = np.flatnonzero(rows) if not isinstance(rows, slice) and rows.dtype == bool else rows
        columns = {name: picked(getattr(self, name), chosen) for name in self.COLUMNS}
        return replace(self, **columns, shapes=self.shapes and self.shapes.take(chosen))

    def followed_by(self, *others: Self) -> Self:
        """These rows and then the others', with their ids. The caller sees to the image order."""
        tables = self, *others
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(table, name) for table in tables]) for name in self.COLUMNS
        }
        shapes = Shapes.concat([table.shapes for table in tables], list(map(len, tables)))
        return replace(self, **columns, shapes=shapes)

    def renumbered(self) -> Self:
        """With the rows sorted stably by image, then numbered from 0."""
        table = self if self._in_order else self.take(np.argsort(self.image, kind="stable"))
        return replace(table, ids=np.arange(len(self), dtype=np.int32))

    def rows(self, ids: ArrayLike) -> Ints:
        """The row of each id, or -1 where there is none."""
        rows: Ints = self._row_of_id[np.clip(ids, -1, len(self._row_of_id) - 1)]
        return rows

    def repeats(self, apart: Floats | Bools | float = 0.0) -> Ints:
        """The rows with the image, class, box and value of `apart` of an earlier row."""
        apart, suspects = np.broadcast_to(apart, len(self)), [np.zeros(0, np.int64)]
        edges = [*sorted(set(self.image.searchsorted(self.image[::_BLOCK]).tolist())), len(self)]
        # Sorting on a mix of some columns brings equal rows together, far quicker than sorting on each.
        for block in map(slice, edges, edges[1:]):
            mix = self.image[block] * 13**0.5 + apart[block] / 17**0.5 + self.xywh[block, 0]
            mix += self.xywh[block, 3] * 7**0.5
            ordered = np.sort(mix)
            if len(shared := ordered[1:][ordered[1:] == ordered[:-1]]):
                suspects.append(block.start + np.flatnonzero(np.isin(mix, shared)))
        if not len(rows := np.concatenate(suspects)):
            return rows
        columns = np.column_stack([column[rows] for column in (self.xywh, self.cls, self.image, apart)])
        return np.delete(rows, np.unique(columns, axis=0, return_index=True)[1])

    def class_counts(self) -> dict[str, int]:
        """How many boxes each class has, by its name."""
        counts = np.bincount(self.cls, minlength=len(self.classes)).tolist()
        return dict(zip(self.classes, counts, strict=True))

    def with_classes(self, classes: Sequence[str]) -> Self:
        return replace(self, classes=tuple(classes))

    @lazy
    def _in_order(self) -> bool:
        return not (self.image[1:] < self.image[:-1]).any()

    @lazy
    def _row_of_id(self) -> Ints:
        table = np.full(int(self.ids.max(initial=-1)) + 2, -1, np.int32)
        table[self.ids] = np.arange(len(self), dtype=np.int32)
        return table

    @classmethod
    def _unsorted(
        cls, images: Images, classes: Sequence[str], columns: dict[str, Any], shapes: Shapes | None
    ) -> Self:
        image = columns["image"] = np.asarray(columns["image"], np.int32)
        columns["cls"] = np.asarray(columns["cls"], np.int32)
        columns["xywh"] = np.ascontiguousarray(columns["xywh"], np.float64).reshape(-1, 4)
        views = {name: column.view() for name, column in columns.items()}
        return cls(images, tuple(classes), ids=image.view(), **views, shapes=shapes)


@dataclass(frozen=True)
class Label:
    """One row of `Labels`, as an edit records it."""

    id: int
    image: int
    cls: int
    box: Box
    area: float
    crowd: bool = False
    difficult: bool = False
    shape: Shape | None = None


@dataclass(frozen=True, eq=False)
class Labels(Boxes):
    COLUMNS = (*Boxes.COLUMNS, "area", "crowd", "difficult")

    area: Floats
    """What COCO's size ranges go by: the file's `area` where it has one, else width × height."""
    crowd: Bools
    difficult: Bools
    """VOC's `difficult`, or COCO's `ignore`."""
    attributes: Attributes = field(default_factory=dict, kw_only=True)
    """By id, so they follow edits and selections at no cost. `renumbered` does not move them."""

    @classmethod
    def build(
        cls,
        images: Images,
        classes: Sequence[str],
        image: ArrayLike,
        class_index: ArrayLike,
        xywh: ArrayLike,
        area: ArrayLike = np.nan,
        crowd: ArrayLike = False,
        difficult: ArrayLike = False,
        shapes: Shapes | None = None,
    ) -> Self:
        """Labels from columns in file order. Rows are sorted stably by image, then numbered from 0."""
        boxes = np.asarray(xywh, np.float64).reshape(-1, 4)
        given = np.asarray(area, np.float64)
        columns = {
            "image": image,
            "cls": class_index,
            "xywh": boxes,
            "area": np.where(np.isnan(given), boxes[:, 2] * boxes[:, 3], given),
            "crowd": np.full(len(boxes), crowd, bool),
            "difficult": np.full(len(boxes), difficult, bool),
        }
        return cls._unsorted(images, classes, columns, shapes).renumbered()

    def record(self, row: int) -> Label:
        return Label(
            int(self.ids[row]),
            int(self.image[row]),
            int(self.cls[row]),
            as_box(self.xywh[row]),
            float(self.area[row]),
            bool(self.crowd[row]),
            bool(self.difficult[row]),
            self.shapes.record(row) if self.shapes else None,
        )

    def changed(self, remove: Collection[int] = (), put: Collection[Label] = ()) -> "Labels":
        """These labels without the ids in `remove`, and with each of `put` in place of its id."""
        gone = self.rows(np.array([*remove, *(label.id for label in put)], np.int64))
        fields = [(r.id, r.image, r.cls, r.box, r.area, r.crowd, r.difficult) for r in put]
        table = self
        if put:
            values = zip(self.COLUMNS, zip(*fields, strict=True), strict=True)
            columns: dict[str, Any] = {name: np.array(new, getattr(self, name).dtype) for name, new in values}
            shapes = Shapes.of([label.shape for label in put], self.shapes.skeletons if self.shapes else ())
            table = self.followed_by(replace(self, **columns, shapes=shapes))
        key = (table.image.astype(np.int64) << 32) | table.ids
        gone = np.unique(gone[gone >= 0])
        key[gone] = -1
        return table.take(np.argsort(key, kind="stable")[len(gone) :])


@dataclass(frozen=True, eq=False)
class Predictions(Boxes):
    COLUMNS = (*Boxes.COLUMNS, "score")

    score: Floats
    """Finite; 1 throughout where the file has no scores."""
    scored: bool = True
    """Without scores, AP and the curves are undefined."""
    place: Ints | None = None
    """Each row's position in its file, where that is not in image order."""

    def take(self, rows: slice | Ints | Bools) -> Self:
        table = super().take(rows)
        return table if self.place is None else replace(table, place=self.place[rows])

    def followed_by(self, *others: Self) -> Self:
        """Rows of several files have no `place`."""
        return replace(super().followed_by(*others), place=None)

    @classmethod
    def build(
        cls,
        images: Images,
        classes: Sequence[str],
        image: ArrayLike = (),
        class_index: ArrayLike = (),
        xywh: ArrayLike = (),
        score: ArrayLike | None = (),
        *,
        shapes: Shapes | None = None,
    ) -> Self:
        """Predictions from columns in file order. Rows are sorted stably by image, then numbered from 0."""
        scores = np.ones(np.size(image)) if score is None else np.ascontiguousarray(score, np.float64)
        columns = {"image": image, "cls": class_index, "xywh": xywh, "score": scores}
        table = replace(cls._unsorted(images, classes, columns, shapes), scored=score is not None)
        return (
            table if table._in_order else replace(table, place=np.arange(len(table), dtype=np.int32))
        ).renumbered()
