"""COCO results, which Ultralytics' predictions.json also is: an array of scored boxes."""

import codecs
import re
from array import array
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from reviewer.formats.codecs.json_text import decode
from reviewer.formats.disk import Disk
from reviewer.formats.rows import Rows, numbering

BLOCK_BYTES = 1 << 18
"""Small enough that a block's objects stay in the processor's cache, and that the GIL is soon released."""

_BETWEEN_OBJECTS = re.compile(rb"\}\s*,\s*\{")


class _Result(msgspec.Struct, gc=False):
    image_id: int | float | str
    category_id: int | float | str
    bbox: tuple[float, float, float, float]
    score: float = float("nan")
    file_name: str | None = None


class _Wrapped(msgspec.Struct, gc=False):
    annotations: list[_Result]


def recognises(sample: str) -> bool:
    if sample.startswith("{"):
        return '"annotations"' in sample[:40] and '"images"' not in sample and '"file_name"' not in sample
    return sample.startswith("[") and '"result"' not in sample and '"data"' not in sample


def read(path: Path, disk: Disk) -> Rows:
    if disk.encoding == "utf-8":
        try:
            return _columns(_blocks(path, disk))
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            pass  # A cut fell inside a nested value, or the file is damaged. Decoding it whole tells which.
    content = disk.utf8(path)
    if content[:100].lstrip().startswith(b"{"):
        return _columns(iter([decode(content, _Wrapped, path).annotations]))
    return _columns(iter([decode(content, list[_Result], path)]))


def _blocks(path: Path, disk: Disk) -> Iterator[list[_Result]]:
    """The array in parts, cut between objects. A cut anywhere else cannot give valid JSON."""
    decoder = msgspec.json.Decoder(list[_Result], strict=False)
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


def _columns(blocks: Iterator[list[_Result]]) -> Rows:
    images, classes = numbering(), numbering()
    image, cls, boxes, scores = array("i"), array("i"), array("d"), array("d")
    with_names = None
    for block in blocks:
        if with_names is None and block:
            with_names = bool(block[0].file_name)
        key = attrgetter("image_id", "file_name") if with_names else attrgetter("image_id")
        image.frombytes(np.fromiter(map(images.__getitem__, map(key, block)), np.int32, len(block)).tobytes())
        categories = [item.category_id for item in block]
        cls.frombytes(np.fromiter(map(classes.__getitem__, categories), np.int32, len(block)).tobytes())
        boxes.frombytes(_floats([item.bbox for item in block], ("mark", "u1"), 4))
        scores.frombytes(_floats([item.score for item in block], ("mark", "V0"), 1))
    score = np.frombuffer(scores, np.float64)
    missing = np.isnan(score)
    ids = [key[0] for key in images] if with_names else list(images)
    return Rows(
        [str(key[1] or key[0]) for key in images] if with_names else [str(key) for key in ids],
        [str(key) for key in classes],
        np.frombuffer(image, np.int32),
        np.frombuffer(cls, np.int32),
        np.frombuffer(boxes, np.float64).reshape(-1, 4),
        certain=False,
        named=False,
        score=None if len(score) and missing.all() else score,
        image_ids=ids,
    )


def _floats(values: list[Any], prefix: tuple[str, str], width: int) -> bytes:
    """Python floats as native doubles. MessagePack gives each a fixed width, in a third of NumPy's time."""
    record = np.dtype([prefix, ("floats", [("mark", "u1"), ("value", ">f8")], (width,))])
    packed = msgspec.msgpack.encode(values)
    records = np.frombuffer(packed, record, offset=len(packed) - len(values) * record.itemsize)
    return records["floats"]["value"].astype(np.float64).tobytes()
