"""COCO results, which Ultralytics' predictions.json also is: an array of scored boxes."""

import codecs
import math
import re
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Floats, run_heads
from reviewer.formats.codecs.json_text import decode
from reviewer.formats.disk import Disk
from reviewer.formats.rows import Rows, numbering

T = TypeVar("T")

BLOCK_BYTES = 1 << 18
"""Small enough that a block's objects stay in the processor's cache, and that the GIL is soon released."""

_BETWEEN_OBJECTS = re.compile(rb"\}\s*,\s*\{")


class _Box(msgspec.Struct, gc=False, array_like=True, forbid_unknown_fields=True):
    x: float
    y: float
    width: float
    height: float


class _Result(msgspec.Struct, gc=False):
    image_id: int | float | str
    category_id: int | float | str
    bbox: _Box
    score: float = math.nan
    file_name: str | None = None


class _Numeric(msgspec.Struct, gc=False):
    """The commonest kind of result, which needs no Python code for each box."""

    image_id: float
    category_id: float
    bbox: _Box
    score: float


class _Wrapped(msgspec.Struct, gc=False):
    annotations: list[_Result]


def recognises(sample: str) -> bool:
    if sample.startswith("{"):
        return '"annotations"' in sample[:40] and '"images"' not in sample and '"file_name"' not in sample
    return sample.startswith("[") and '"result"' not in sample and '"data"' not in sample


def read(path: Path, disk: Disk) -> Rows:
    if disk.encoding == "utf-8":
        # On a failure the ids are of another kind, a cut fell inside a nested value, or the file is damaged.
        if '"file_name"' not in disk.sample(path):
            with suppress(ValueError, RecursionError):
                return _numeric_rows(_blocks(path, disk, msgspec.json.Decoder(list[_Numeric])))
        with suppress(ValueError, RecursionError):
            return _rows(_blocks(path, disk, msgspec.json.Decoder(list[_Result], strict=False)))
    content = disk.utf8(path)
    if content[:100].lstrip().startswith(b"{"):
        return _rows([decode(content, _Wrapped, path).annotations])
    return _rows([decode(content, list[_Result], path)])


def _blocks(path: Path, disk: Disk, decoder: "msgspec.json.Decoder[list[T]]") -> Iterator[list[T]]:
    """The array in parts, cut between objects. A cut anywhere else cannot give valid JSON."""
    with disk.opened(path) as stream:
        total = disk.watch(str(path))
        pending = stream.read(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
        while block := stream.read(BLOCK_BYTES):
            if not (cut := _BETWEEN_OBJECTS.search(block)):
                pending += block + stream.read()
                break
            yield decoder.decode(b"".join((pending, block[: cut.start() + 1], b"]")))
            pending = b"[" + block[cut.end() - 1 :]
            disk.progress(stream.tell() >> 10, total >> 10)
        yield decoder.decode(pending)


class _Columns:
    """Columns that grow in place, so that a large file is never held twice."""

    def __init__(self) -> None:
        self._columns: list[array[Any]] = [array(code) for code in "iidd"]

    def extend(self, *values: NDArray[Any]) -> None:
        for column, more in zip(self._columns, values, strict=True):
            column.frombytes(np.ascontiguousarray(more, column.typecode).tobytes())

    def rows(self, keys: list[str], ids: list[Any], classes: Iterable[object]) -> Rows:
        image, cls, boxes, score = (np.frombuffer(column, column.typecode) for column in self._columns)
        rows = Rows(
            keys, list(map(str, classes)), image, cls, boxes.reshape(-1, 4), certain=False, named=False
        )
        rows.image_ids, rows.score = ids, None if len(score) and np.isnan(score).all() else score
        return rows


def _rows(blocks: Iterable[list[_Result]]) -> Rows:
    images, classes, columns = numbering(), numbering(), _Columns()
    for block in blocks:
        columns.extend(
            np.array([images[item.image_id, item.file_name] for item in block]),
            np.array([classes[item.category_id] for item in block]),
            _floats([item.bbox for item in block], _Box(0.0, 0.0, 0.0, 0.0)),
            _floats([item.score for item in block], 0.0),
        )
    return columns.rows([name or str(key) for key, name in images], [key for key, _ in images], classes)


def _numeric_rows(blocks: Iterable[list[_Numeric]]) -> Rows:
    images, columns = numbering(), _Columns()
    for block in blocks:
        table = _floats(block, _Numeric(0.0, 0.0, _Box(0.0, 0.0, 0.0, 0.0), 0.0))
        ids = table[:, :2]
        if len(ids) and not (
            ids.min() >= 0
            and (ids.max(axis=0) < (2**53, 1 << 20)).all()
            and (ids == ids.astype(np.int64)).all()
        ):
            raise ValueError("the ids are not small whole numbers")
        heads = run_heads(table[:, 0])
        image = np.array([images[key] for key in table[heads, 0].astype(np.int64).tolist()], np.int32)
        columns.extend(image[np.cumsum(heads) - 1], table[:, 1], table[:, 2:6], table[:, 6])
    rows = columns.rows(list(map(str, images)), list(images), ())
    present = np.bincount(rows.cls) > 0
    rows.classes = list(map(str, np.flatnonzero(present).tolist()))
    rows.cls = (np.cumsum(present, dtype=np.int32) - 1)[rows.cls]
    return rows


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
