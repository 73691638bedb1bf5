"""BDD100K's first release: a JSON file for each image, whose one frame has the `objects`."""

import json
from typing import Any

import msgspec

from reviewer.core.errors import InputError
from reviewer.core.geometry import corners
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.formats.codecs.bdd100k import Item, add_items
from reviewer.formats.disk import MAX_SMALL_BYTES, Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.parsing.edits import spliced
from reviewer.formats.parsing.json_text import Document, decode
from reviewer.formats.parsing.per_image import read_each, with_objects
from reviewer.formats.rows import Collector, Rows, whole

_SIDES = ("x1", "y1", "x2", "y2")
_KEY_FRAME = 10_000
"""The photo is the frame at this many milliseconds into its video."""


class _Frame(msgspec.Struct, gc=False):
    objects: list[Item]


class _File(msgspec.Struct, gc=False):
    frames: list[_Frame]
    attributes: dict[str, Any] | None = None


def recognises(sample: str) -> bool:
    return sample.startswith("{") and all(f'"{key}"' in sample for key in ("frames", "objects", "box2d"))


def read(paths: list[str], disk: Disk) -> Rows:
    return read_each(paths, disk, _read_one)


def _read_one(path: str, disk: Disk, collector: Collector) -> None:
    file = decode(disk.utf8(path, MAX_SMALL_BYTES), _File, path)
    if len(frames := file.frames) != 1:
        raise InputError(tr("{path} holds {n} frames, not the one of a photo.", path=path, n=len(frames)))
    add_items(collector, collector.start(""), frames[0].objects, path, 0, {})
    collector.describe((file.attributes or {}).items(), image=True)


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    blank = {"name": target.path.stem, "frames": [{"timestamp": _KEY_FRAME, "objects": []}]}
    document = Document(content or json.dumps(blank, indent=4).encode())
    array = document.members(document.elements(document.root["frames"])[0])["objects"]
    ids = (bytes(document.members(item).get("id", b"")).decode() for item in document.elements(array))
    last = max((whole(text.strip('"')) or 0 for text in ids), default=-1)

    def new(number: int) -> dict[str, Any]:
        return {"id": last + 1 + number, "attributes": {"occluded": False, "truncated": False}}

    with_objects(document, array, edits, ("category", "box2d"), _box, new)
    return spliced(document.content, document.splices)


def _box(label: Label) -> dict[str, float]:
    return dict(zip(_SIDES, corners(label.box), strict=True))


FORMAT = Format(
    "BDD100K",
    recognises,
    read,
    rewrite,
    per_image=True,
    label_folder="100k",
    has_scores=lambda sample: '"score"' in sample,
)
