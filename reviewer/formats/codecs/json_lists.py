"""A JSON list of predictions for each image: Ultralytics' `to_json`, or the records of YOLOv5's `pandas`."""

import math
import re
from dataclasses import replace

import msgspec

from reviewer.core.shapes import Shape, Skeleton
from reviewer.formats.disk import MAX_SMALL_BYTES, Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.json_text import decode
from reviewer.formats.parsing.per_image import read_each
from reviewer.formats.rows import Collector, Rows, extent, flat, units_of


class _Points(msgspec.Struct, gc=False):
    x: list[float]
    y: list[float]
    visible: list[float] | None = None


class _Item(msgspec.Struct, gc=False):
    class_id: int | None = msgspec.field(name="class", default=None)
    name: str = ""
    confidence: float | None = None
    box: dict[str, float] = {}
    """`x1` to `y2`, or to `y4` for a rotated box."""
    segments: _Points | None = None
    keypoints: _Points | None = None
    xmin: float = math.nan
    ymin: float = math.nan
    xmax: float = math.nan
    ymax: float = math.nan


def recognises(sample: str) -> bool:
    boxed = (
        sample.startswith("[") and '"confidence"' in sample and re.search(r'"box"\s*:\s*\{|"xmin"', sample)
    )
    return bool(boxed) and not re.search(r'"(image|file)\w*"\s*:', sample)


def read(paths: list[str], disk: Disk) -> Rows:
    rows = read_each(paths, disk, _read_one)
    rows.units = units_of(rows.values)
    if rows.shapes and rows.shapes.rotated is None:
        rows.shapes = replace(rows.shapes, derived=False)
    return rows


def _read_one(path: str, disk: Disk, collector: Collector) -> None:
    items = decode(disk.utf8(path, MAX_SMALL_BYTES), list[_Item], path)
    image = collector.start("")
    for place, item in enumerate(items):
        try:
            given = [(item.box[f"x{n}"], item.box[f"y{n}"]) for n in range(1, len(item.box) // 2 + 1)]
            points = given or [(item.xmin, item.ymin), (item.xmax, item.ymax)]
            if len(points) not in (2, 4):
                raise ValueError(points)
            shape = Shape(flat(points)) if len(points) == 4 else _shape(item, collector)
            name = collector.numbered(item.name, item.class_id)
            collector.add(image, name, extent(points), place, score=item.confidence, shape=shape)
        except (ValueError, KeyError):
            collector.reject(path, place, image)


def _shape(item: _Item, collector: Collector) -> Shape | None:
    if (pose := item.keypoints) and pose.x:
        count = len(pose.x)
        if str(count) not in collector.skeletons:
            collector.skeletons[str(count)] = Skeleton.of(count, str(count))
        points = zip(pose.x, pose.y, pose.visible or [1.0] * count, strict=True)
        return Shape(keypoints=flat(list(points)), skeleton=str(count))
    if (ring := item.segments) and len(ring.x) > 2:
        return Shape(polygons=(flat(list(zip(ring.x, ring.y, strict=True))),))
    return None


FORMAT = Format(
    "Ultralytics JSON",
    recognises,
    read,
    per_image=True,
    predictions_only=True,
    has_scores=lambda sample: True,
)
