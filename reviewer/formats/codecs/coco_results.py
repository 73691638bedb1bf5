"""COCO results, which Ultralytics' predictions.json also is: an array of scored boxes, masks or poses."""

import codecs
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Floats, run_heads
from reviewer.core.cache import Stamp
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.shapes import Masks, Shapes
from reviewer.core.shapes.masks import Raster
from reviewer.formats.codecs import coco_shapes
from reviewer.formats.disk import MAX_FILE_BYTES, Disk, stamp
from reviewer.formats.parsing import forking
from reviewer.formats.parsing.json_text import decode
from reviewer.formats.rows import Rows, numbering, whole

T = TypeVar("T")
Item = TypeVar("Item", bound="_Scored")

BLOCK_BYTES = 1 << 18
"""Small enough that a block's objects stay in the processor's cache, and that the GIL is soon released."""
SHARED_FROM_BYTES = 2 << 20

_SHORTEST_RESULT = len('{"image_id":1,"category_id":1}')
_NO_BOX = (math.nan,) * 4
_BETWEEN_OBJECTS = re.compile(rb"\}\s*,\s*\{")
_ahead: dict[tuple[Path, Stamp], tuple[int | None, Iterator[Floats]]] = {}
"""For each file that a child is parsing: where this process's part stops, and the child's rows."""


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


def recognises(sample: str) -> bool:
    if sample.startswith("{"):
        return '"annotations"' in sample[:40] and '"images"' not in sample and '"file_name"' not in sample
    return sample.startswith("[") and '"result"' not in sample and '"data"' not in sample


def read(path: Path, disk: Disk, point_counts: Collection[int] = ()) -> Rows:
    """`point_counts` are those of the labels' skeletons."""
    size, sample = min(disk.watch(str(path)), MAX_FILE_BYTES), disk.sample(path)
    if coco_shapes.has_shapes(sample):
        try:
            return _read_as(_Shaped, partial(_shaped_rows, point_counts=point_counts), path, disk, size)
        except InputError as error:
            with suppress(InputError):
                rows = _read_as(_Result, _box_rows, path, disk, size)
                text = tr("Only the predictions' boxes are read, and not their shapes. {error}", error=error)
                rows.notes.append(Note("shapes-unread", text, "warning", leads=True))
                return rows
            raise
    if disk.encoding == "utf-8" and not re.search('"(file|category)_name"', sample):
        with suppress(ValueError, RecursionError, OSError):  # The ids may be of another kind.
            return _numeric_rows(_numeric_tables(path, disk), _Columns(size))
    return _read_as(_Result, _box_rows, path, disk, size)


def _read_as(kind: Any, gather: Callable[[Any, "_Columns"], Rows], path: Path, disk: Disk, size: int) -> Rows:
    if disk.encoding == "utf-8":
        with suppress(
            ValueError, RecursionError
        ):  # A cut fell inside a nested value, or the file is damaged.
            return gather(_blocks(path, disk, msgspec.json.Decoder(list[kind], strict=False)), _Columns(size))
    content = disk.utf8(path)
    if content[:100].lstrip().startswith(b"{"):
        return gather([decode(content, _Wrapped[kind], path).annotations], _Columns(len(content)))
    return gather([decode(content, list[kind], path)], _Columns(len(content)))


def _blocks(
    path: Path, disk: Disk, decoder: "msgspec.json.Decoder[list[T]]", start: int = 0, stop: int | None = None
) -> Iterator[list[T]]:
    """The array, or its objects from byte `start` to `stop`, in parts cut between objects.

    A cut anywhere else cannot give valid JSON.
    """
    with disk.opened(path) as stream:
        end = disk.watch(str(path)) if stop is None else stop
        stream.seek(start)

        def take(count: int) -> bytes:
            return stream.read(max(min(count, end - stream.tell()), 0))

        pending = b"[" * bool(start) + take(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
        while block := take(BLOCK_BYTES):
            if not (cut := _BETWEEN_OBJECTS.search(block)):
                pending += b"".join([block, *iter(lambda: take(1 << 30), b"")])
                break
            yield decoder.decode(b"".join((pending, block[: cut.start() + 1], b"]")))
            pending = b"[" + block[cut.end() - 1 :]
            if not start:
                disk.progress(stream.tell() >> 10, end >> 10)
        yield decoder.decode(pending + b"]" * (stop is not None))


def _tables(path: Path, disk: Disk, start: int = 0, stop: int | None = None) -> Iterator[Floats]:
    """(rows, 7) for each block."""
    zeros = _Numeric(0.0, 0.0, _Box(0.0, 0.0, 0.0, 0.0), 0.0)
    for block in _blocks(path, disk, msgspec.json.Decoder(list[_Numeric]), start, stop):
        table = _floats(block, zeros)
        if not (_are_whole(table[:, 0], 2**53) and _are_whole(table[:, 1], 1 << 20)):
            raise ValueError("the ids are not small whole numbers")
        yield table


@contextmanager
def reading_ahead(path: Path, lead_bytes: int = 0) -> Iterator[None]:
    """Have another core parse the end of a big file, where that is safe, for a `read` within this block.

    `lead_bytes` is the work, in bytes of such a file, that this process has to do first.
    """
    with ExitStack() as stack:
        with suppress(InputError, OSError):  # `read` reports a bad file; the system may refuse a child
            disk, before = Disk(), stamp(str(path))
            size = disk.watch(str(path))
            wanted = size > SHARED_FROM_BYTES and (path, before) not in _ahead
            if wanted and forking.can_fork() and not coco_shapes.has_shapes(disk.sample(path)):
                with disk.opened(path) as stream:
                    # A little under half, since this process also gathers the rows.
                    middle = stream.seek(max(size - lead_bytes, 0) * 48 // 100)
                    cut = _BETWEEN_OBJECTS.search(stream.read(BLOCK_BYTES))
                if cut:
                    rest = stack.enter_context(
                        forking.in_child(_tables(path, disk, middle + cut.end() - 1), 7)
                    )
                    _ahead[path, before] = middle + cut.start() + 1, rest
                    stack.callback(_ahead.pop, (path, before), None)
        yield


def _numeric_tables(path: Path, disk: Disk) -> Iterator[Floats]:
    with reading_ahead(path):
        stop, rest = _ahead.pop((path, stamp(str(path))), (None, iter(())))
        yield from _tables(path, disk, 0, stop)
        yield from rest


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


def _box_rows(blocks: Iterable[list[_Result]], columns: _Columns) -> Rows:
    return _rows(
        blocks, columns, lambda block: _floats([item.bbox for item in block], _Box(0.0, 0.0, 0.0, 0.0))
    )


def _shaped_rows(blocks: Iterable[list[_Shaped]], columns: _Columns, point_counts: Collection[int]) -> Rows:
    """A result with no box takes its shape's. One with neither, or with a damaged mask, gets a box of NaN."""
    parts, counts = [], []

    def boxes_of(block: list[_Shaped]) -> Floats:
        outlines = [item.segmentation for item in block]
        rotated = coco_shapes.rotated_of([item.poly or item.rbox or item.obb or () for item in block])
        lists = [item.keypoints or () for item in block]
        keypoints = coco_shapes.keypoints_of(lists, [""] * len(block), counts=point_counts)
        parts.append(Shapes.having(rotated, Masks.from_coco(outlines) if any(outlines) else None, keypoints))
        counts.append(len(block))
        boxes = [item.bbox if item.bbox and len(item.bbox) == 4 else _NO_BOX for item in block]
        return np.fromiter(chain.from_iterable(boxes), np.float64, 4 * len(block)).reshape(-1, 4)

    rows = _rows(blocks, columns, boxes_of)
    if shapes := Shapes.concat(parts, counts):
        rows.certain = bool(np.isnan(rows.values[0, 0]))  # pycocotools, too, goes by the first result.
        rows.shapes = coco_shapes.bounded(replace(shapes, derived=rows.certain), rows.values, scored=True)
        rows.values[coco_shapes.damaged_masks(shapes, len(rows.values))] = np.nan
        if shapes.mask is not None:
            rows.size, sized = np.full((len(rows.keys), 2), np.nan), shapes.mask.rasters
            rows.size[rows.image[sized]] = shapes.mask.size[sized]
    return rows


def _rows(blocks: Iterable[list[Item]], columns: _Columns, boxes_of: Callable[[list[Item]], Floats]) -> Rows:
    images, classes = numbering(), numbering()
    for block in blocks:
        columns.extend(
            np.array([images[item.image_id, item.file_name] for item in block]),
            np.array([classes[item.category_id, item.category_name] for item in block]),
            boxes_of(block),
            _floats([_score(item) for item in block], 0.0)[:, 0],
        )
    known = {key: name.strip() for key, name in classes if name and name.strip()}
    names, named = [(name or "").strip() or known.get(key, key) for key, name in classes], bool(known)
    rows = columns.rows([name or str(key) for key, name in images], [key for key, _ in images], names)
    if named:
        ids = [whole(str(key)) for key, _ in classes]
        rows.named, rows.class_ids = True, None if None in ids else [key or 0 for key in ids]
    return rows


def _score(item: _Scored) -> float:
    return item.score if item.score is not None else item.conf if item.confidence is None else item.confidence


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
