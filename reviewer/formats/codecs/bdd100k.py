"""BDD100K, and Scalabel which made it: one JSON list of frames, each with its labels."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from reviewer.core.i18n import later
from reviewer.core.notes import count_note
from reviewer.formats.disk import Disk
from reviewer.formats.format import Format, usual_first
from reviewer.formats.parsing.json_text import decode
from reviewer.formats.rows import CROWD, Collector, Rows, truthy

_CLASSES = (
    *("pedestrian", "rider", "car", "truck", "bus", "train", "motorcycle", "bicycle"),
    *("traffic light", "traffic sign"),
)
_IGNORED_AS = {"other person": "pedestrian", "other vehicle": "car", "trailer": "truck"}
"""The benchmark takes each for a crowd of another class."""


class Box(msgspec.Struct, gc=False):
    x1: float
    y1: float
    x2: float
    y2: float


class Item(msgspec.Struct, gc=False):
    category: str | None = None
    box2d: Box | None = None
    attributes: dict[str, Any] | None = None
    score: float | None = None


class _Size(msgspec.Struct, gc=False):
    width: float | None = None
    height: float | None = None


class _Frame(msgspec.Struct, gc=False):
    name: str
    labels: list[Item] | None = None
    size: _Size | None = None
    attributes: dict[str, Any] | None = None


class _Wrapped(msgspec.Struct, gc=False):
    frames: list[_Frame]


def recognises(sample: str) -> bool:
    return sample.startswith(("[", "{")) and '"box2d"' in sample and '"labels"' in sample


def read(paths: list[str], disk: Disk) -> Rows:
    path, collector = paths[0], Collector()
    content = disk.utf8(path)
    wrapped = content[:100].lstrip().startswith(b"{")
    frames = decode(content, _Wrapped, path).frames if wrapped else decode(content, list[_Frame], path)
    names = [item.category for frame in frames for item in frame.labels or () if item.box2d]
    # With classes of its own it is another dataset, in which a trailer may well count.
    ignored = _IGNORED_AS if {*names} <= {*_CLASSES, *_IGNORED_AS} and "pedestrian" in names else {}
    place = 0
    for frame in frames:
        size = frame.size or _Size()
        image = collector.start(frame.name.rpartition("://")[2], size.width, size.height)
        collector.describe((frame.attributes or {}).items(), image=True)
        add_items(collector, image, frame.labels or (), path, place, ignored)
        place += len(frame.labels or ())
    rows = collector.rows()
    rows.photo_folders = [
        f"{up}{images}100k/{{split}}" for up in ("", "../", "../../") for images in ("images/", "")
    ]
    text = later("Labels of “other person”, “other vehicle” or “trailer” are ignored, as in BDD100K: {n}.")
    rows.notes += count_note(sum(name in ignored for name in names), "ignored-classes", text)
    return rows


def add_items(
    collector: Collector, image: int, items: Sequence[Item], path: str, first: int, ignored: Mapping[str, str]
) -> None:
    """`first` is the place of the first. Lanes and drivable areas have no box."""
    for place, item in enumerate(items, first):
        if (box := item.box2d) is None:
            collector.skipped += 1
            continue
        name, attributes = (item.category or "").strip(), item.attributes or {}
        flags = CROWD * (
            name in ignored or truthy(attributes.get("crowd")) or truthy(attributes.get("ignored"))
        )
        try:
            collector.add(
                image, ignored.get(name, name), msgspec.structs.astuple(box), place, flags, item.score
            )
            collector.describe(attributes.items())
        except ValueError:
            collector.reject(path, place, image)


FORMAT = Format(
    "BDD100K",
    recognises,
    read,
    flags=frozenset({"crowd"}),
    usual_classes=_CLASSES,
    class_order=usual_first(_CLASSES),
    has_scores=lambda sample: '"score"' in sample,
)
