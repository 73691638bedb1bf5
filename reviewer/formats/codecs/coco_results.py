"""COCO results, which Ultralytics' predictions.json also is: an array of scored boxes, masks or poses."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Floats, Ints, numbering, run_heads
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.shapes import Masks, Shapes
from reviewer.core.shapes.masks import Raster
from reviewer.formats.codecs import coco_shapes
from reviewer.formats.disk import MAX_FILE_BYTES, Disk
from reviewer.formats.parsing import json_blocks
from reviewer.formats.parsing.json_text import decode
from reviewer.formats.rows import Rows, whole

T = TypeVar("T")

_SHORTEST_RESULT = len('{"image_id":1,"category_id":1}')
_NO_BOX = (math.nan,) * 4


class _Box(msgspec.Struct, gc=False, array_like=True, forbid_unknown_fields=True):
    x: float
    y: float
    width: float
    height: float


class _Scored(msgspec.Struct, gc=False, kw_only=True):
    image_id: int | float | str
    category_id: int | float | str
    score: float | None = None
    confidence: float | None = None
    conf: float = math.nan
    file_name: str | None = None
    category_name: str | None = None


class _Result(_Scored, gc=False):
    bbox: _Box


class _Shaped(_Scored, gc=False):
    bbox: tuple[float, ...] | None = None
    segmentation: Raster | list[list[float]] | None = None
    keypoints: tuple[float, ...] | None = None
    poly: tuple[float, ...] | None = None
    rbox: tuple[float, ...] | None = None
    obb: tuple[float, ...] | None = None


class _Numeric(msgspec.Struct, gc=False):
    """The commonest kind of result, which needs no Python code for each box."""

    image_id: float
    category_id: float
    bbox: _Box
    score: float


class _Wrapped(msgspec.Struct, Generic[T], gc=False):
    annotations: list[T]


class _Part(NamedTuple):
    """A block of results as columns. `image` and `cls` count its own lists of (id, name)."""

    images: list[Any]
    classes: list[Any]
    image: Ints
    cls: Ints
    boxes: Floats
    score: Floats
    shapes: Shapes | None


def recognises(sample: str) -> bool:
    if sample.startswith("{"):
        return '"annotations"' in sample[:40] and '"images"' not in sample and '"file_name"' not in sample
    return sample.startswith("[") and '"result"' not in sample and '"data"' not in sample


def read(path: Path, disk: Disk, point_counts: Collection[int] = (), *, boxes_only: bool = False) -> Rows:
    """`point_counts` are those of the labels' skeletons."""
    size, sample = min(disk.watch(str(path)), MAX_FILE_BYTES), disk.sample(path)
    if disk.encoding == "utf-8" and (reader := _quick_reader(sample, boxes_only)):
        # On a failure the ids are of another kind, a cut fell inside a nested value, or the file is damaged.
        with suppress(ValueError, RecursionError, OSError):
            gather = _numeric_rows if reader is _tables else _rows
            return gather(json_blocks.on_two_cores(path, disk, reader), _Columns(size))
    if not coco_shapes.has_shapes(sample):
        return _read_as(_Result, path, disk, size)
    if boxes_only:
        with suppress(InputError):
            return _read_as(_Result, path, disk, size)
    try:
        return _read_as(_Shaped, path, disk, size, point_counts)
    except InputError as error:
        with suppress(InputError):
            rows = _read_as(_Result, path, disk, size)
            text = tr("Only the predictions' boxes are read, and not their shapes. {error}", error=error)
            rows.notes.append(Note("shapes-unread", text, "warning", leads=True))
            return rows
        raise


def reading_ahead(path: Path, lead_bytes: int, *, boxes_only: bool) -> AbstractContextManager[None]:
    """Have another core start on a big file, for a `read` within this block."""
    with suppress(InputError):  # `read` reports a bad file.
        if reader := _quick_reader(Disk().sample(path), boxes_only):
            return json_blocks.reading_ahead(path, reader, lead_bytes)
    return nullcontext()


def _quick_reader(sample: str, boxes_only: bool) -> json_blocks.Reader[Any] | None:
    """One that a child can run before the labels are known, as keypoints cannot be read without them."""
    if coco_shapes.has_shapes(sample) and not (boxes_only and '"bbox"' in sample):
        return None if '"keypoints"' in sample else _shaped_parts
    return None if re.search('"(file|category)_name"', sample) else _tables


def _read_as(kind: Any, path: Path, disk: Disk, size: int, point_counts: Collection[int] = ()) -> Rows:
    if disk.encoding == "utf-8":
        with suppress(ValueError, RecursionError):
            blocks = json_blocks.blocks(path, disk, msgspec.json.Decoder(list[kind], strict=False))
            return _rows((_part(block, point_counts) for block in blocks), _Columns(size))
    content = disk.utf8(path)
    wrapped = content[:100].lstrip().startswith(b"{")
    items = (
        decode(content, _Wrapped[kind], path).annotations if wrapped else decode(content, list[kind], path)
    )
    return _rows([_part(items, point_counts)], _Columns(len(content)))


def _tables(path: Path, disk: Disk, start: int, stop: int | None) -> Iterator[Floats]:
    """(rows, 7) for each block."""
    zeros = _Numeric(0.0, 0.0, _Box(0.0, 0.0, 0.0, 0.0), 0.0)
    for block in json_blocks.blocks(path, disk, msgspec.json.Decoder(list[_Numeric]), start, stop):
        table = _floats(block, zeros)
        if not (_are_whole(table[:, 0], 2**53) and _are_whole(table[:, 1], 1 << 20)):
            raise ValueError("the ids are not small whole numbers")
        yield table


def _shaped_parts(path: Path, disk: Disk, start: int, stop: int | None) -> Iterator[_Part]:
    return map(
        _part, json_blocks.blocks(path, disk, msgspec.json.Decoder(list[_Shaped], strict=False), start, stop)
    )


class _Columns:
    """Columns with room for all that the file could hold. What stays unused is never touched, so is free."""

    def __init__(self, file_bytes: int) -> None:
        room, self._count = file_bytes // _SHORTEST_RESULT + 1, 0
        self._columns: list[NDArray[Any]] = [np.empty(room, np.int32) for _ in range(2)]
        self._columns += [np.empty((room, 4)), np.empty(room)]

    def extend(self, *values: NDArray[Any]) -> None:
        start, self._count = self._count, self._count + len(values[0])
        for column, more in zip(self._columns, values, strict=True):
            column[start : self._count] = more

    def rows(self, keys: list[str], ids: list[Any], classes: Iterable[object]) -> Rows:
        image, cls, boxes, score = (column[: self._count] for column in self._columns)
        rows = Rows(keys, list(map(str, classes)), image, cls, boxes, certain=False, named=False)
        rows.image_ids, rows.score = ids, None if len(score) and np.isnan(score).all() else score
        return rows


def _part(block: Sequence[Any], point_counts: Collection[int] = ()) -> _Part:
    """Of `_Result`s or of `_Shaped` ones. One with no box gets a box of NaN."""
    if block and isinstance(block[0], _Shaped):
        outlines, lists = [item.segmentation for item in block], [item.keypoints or () for item in block]
        shapes = Shapes.having(
            coco_shapes.rotated_of([item.poly or item.rbox or item.obb or () for item in block]),
            Masks.from_coco(outlines) if any(outlines) else None,
            coco_shapes.keypoints_of(lists, [""] * len(block), counts=point_counts),
        )
        given = [item.bbox if item.bbox and len(item.bbox) == 4 else _NO_BOX for item in block]
        boxes = np.fromiter(chain.from_iterable(given), np.float64, 4 * len(block)).reshape(-1, 4)
    else:
        shapes, boxes = None, _floats([item.bbox for item in block], _Box(0.0, 0.0, 0.0, 0.0))
    images, classes = numbering(), numbering()
    image = np.array([images[item.image_id, item.file_name] for item in block], np.int32)
    cls = np.array([classes[item.category_id, item.category_name] for item in block], np.int32)
    score = _floats([_score(item) if item.score is None else item.score for item in block], 0.0)[:, 0]
    return _Part(list(images), list(classes), image, cls, boxes, score, shapes)


def _rows(parts: Iterable[_Part], columns: _Columns) -> Rows:
    images, classes, shapes, counts = numbering(), numbering(), [], []
    for part in parts:
        image, cls = (
            np.array([images[key] for key in part.images]),
            np.array([classes[key] for key in part.classes]),
        )
        columns.extend(image[part.image], cls[part.cls], part.boxes, part.score)
        shapes.append(part.shapes)
        counts.append(len(part.image))
    known = {key: name.strip() for key, name in classes if name and name.strip()}
    names, named = [(name or "").strip() or known.get(key, key) for key, name in classes], bool(known)
    rows = columns.rows([name or str(key) for key, name in images], [key for key, _ in images], names)
    if named:
        ids = [whole(str(key)) for key, _ in classes]
        rows.named, rows.class_ids = True, None if None in ids else [key or 0 for key in ids]
    if joined := Shapes.concat(shapes, counts):
        coco_shapes.attach(rows, joined)
    return rows


def _score(item: _Scored) -> float:
    return item.conf if item.confidence is None else item.confidence


def _numeric_rows(tables: Iterable[Floats], columns: _Columns) -> Rows:
    images = numbering()
    for table in tables:
        heads = run_heads(table[:, 0])
        image = np.array([images[key] for key in table[heads, 0].astype(np.int64).tolist()], np.int32)
        columns.extend(image[np.cumsum(heads) - 1], table[:, 1], table[:, 2:6], table[:, 6])
    rows = columns.rows(list(map(str, images)), list(images), ())
    present = np.bincount(rows.cls) > 0
    rows.classes = list(map(str, np.flatnonzero(present).tolist()))
    rows.cls = (np.cumsum(present, dtype=np.int32) - 1)[rows.cls]
    return rows


def _are_whole(ids: Floats, limit: int) -> bool:
    return bool(((ids >= 0) & (ids < limit) & (ids == np.floor(ids))).all())


def _floats(values: list[T], zeros: T) -> Floats:
    """A row for each value, of the floats in it. `zeros` is such a value, with every float 0.

    MessagePack gives every value the same length and layout, in a fraction of the time that NumPy takes
    to walk the objects.
    """
    template, packed = msgspec.msgpack.encode(zeros), msgspec.msgpack.encode(values)
    offsets = [found.start() + 1 for found in re.finditer(rb"\xcb\0{8}", template)]
    first, table = len(packed) - len(values) * len(template), np.empty((len(values), len(offsets)), order="F")
    for column, offset in enumerate(offsets if values else ()):
        table[:, column] = np.ndarray(len(values), ">f8", packed, first + offset, (len(template),))
    return table
