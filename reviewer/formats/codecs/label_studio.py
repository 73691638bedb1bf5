"""Label Studio's JSON export: tasks, each with any number of annotations and predictions."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import unquote

import msgspec
import numpy as np

from reviewer.core.i18n import later
from reviewer.core.notes import count_note
from reviewer.core.photos import SUFFIXES
from reviewer.core.shapes import Shape
from reviewer.formats.disk import Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.json_text import decode
from reviewer.formats.rows import SHAPE, Collector, Rows, extent, flat, rotated


class _Value(msgspec.Struct, gc=False):
    x: float = float("nan")
    y: float = float("nan")
    width: float = float("nan")
    height: float = float("nan")
    rotation: float | None = 0.0
    points: list[tuple[float, float]] = []
    rectanglelabels: list[str] = []
    polygonlabels: list[str] = []
    labels: list[str] = []


class _Result(msgspec.Struct, gc=False):
    type: str = ""
    id: Any = None
    value: _Value = msgspec.field(default_factory=_Value)
    original_width: float | None = None
    original_height: float | None = None
    score: float | None = None


class _Annotation(msgspec.Struct, gc=False):
    result: list[_Result] = []
    was_cancelled: bool | None = False
    ground_truth: bool | None = False
    created_at: str | None = None
    updated_at: str | None = None


class Task(msgspec.Struct, gc=False):
    data: dict[str, Any]
    annotations: list[_Annotation] = []
    predictions: list[_Annotation | int] = []


def recognises(sample: str) -> bool:
    has_boxes = re.search('"(annotations|predictions)"', sample) if sample.startswith("[") else None
    return bool(has_boxes) and '"data"' in sample


def read(paths: list[str], disk: Disk, *, predictions: bool = False) -> Rows:
    """The annotations; or with `predictions`, the model's boxes if the file has any."""
    return rows_of(decode(disk.utf8(paths[0]), list[Task], paths[0]), paths[0], predictions=predictions)


def rows_of(tasks: list[Task], path: str, *, predictions: bool = False) -> Rows:
    models = [[item for item in task.predictions if isinstance(item, _Annotation)] for task in tasks]
    offered = models if predictions and any(models) else [task.annotations for task in tasks]
    collector, several = Collector(), 0
    for place, (task, annotations) in enumerate(zip(tasks, offered, strict=True)):
        kept = [item for item in annotations if not item.was_cancelled]
        several += len(kept) > 1
        kept.sort(key=lambda item: (bool(item.ground_truth), item.updated_at or item.created_at or ""))
        results = kept[-1].result if kept else []
        sizes = [(item.original_width, item.original_height) for item in results if item.original_width]
        image = collector.start(_photo_name(task.data), *(sizes[0] if sizes else ()))
        try:
            _add_results(collector, image, results)
        except ValueError:
            collector.reject(path, place, image)
    rows = collector.rows("fractions")
    text = later(
        "Tasks with several annotations: {n}. The ground truth counts, else the newest not cancelled."
    )
    rows.notes += count_note(several, "several-annotations", text)
    return rows


def _photo_name(data: dict[str, Any]) -> str:
    texts = [value for value in (data.get("image"), *data.values()) if isinstance(value, str)]
    photos = (text for text in texts if any(end in text.lower() for end in SUFFIXES))
    url = next(photos, texts[0] if texts else "")
    if local := unquote(url.partition("?d=")[2]):
        # The path starts at the server's document root, which is often that of the whole disk.
        return "/" * bool(re.match(r"(?i)(home|users|mnt|media|volumes)[\\/].+[\\/]", local)) + local
    return unquote(url.partition("?")[0].rpartition("/")[2])


def _add_results(collector: Collector, image: int, results: list[_Result]) -> None:
    # With <Labels> beside <Rectangle>, a region's class is a second result of the same id.
    named = {str(item.id): item.value.labels for item in results if item.value.labels}
    aspect = float(np.nan_to_num(np.divide(*collector.sizes[image]), nan=1.0))
    for item in results:
        kind, value = item.type.strip().lower().removesuffix("labels"), item.value
        if kind in ("rectangle", "polygon") or value.rectanglelabels or value.polygonlabels:
            names = value.rectanglelabels or value.polygonlabels or named.get(str(item.id)) or [""]
            flags = SHAPE if value.points or value.rotation else 0
            points = [(x / 100, y / 100) for x, y in _percent(value, aspect)]
            shape = (
                Shape(polygons=(flat(points),)) if value.points else Shape(flat(points)) if flags else None
            )
            corners = extent(points) if flags else flat(points)
            collector.add(image, names[0], corners, 0, flags, item.score, shape)
        elif kind in ("ellipse", "brush", "bitmask"):
            collector.unread += 1
        else:
            collector.skipped += item.type != "labels" and item.original_width is not None


def _percent(value: _Value, aspect: float) -> Sequence[Sequence[float]]:
    """A polygon's points, a rotated box's four corners, or an upright box's two."""
    if value.points:
        return value.points
    x, y = value.x, value.y
    if not value.rotation:
        return (x, y), (x + value.width, y + value.height)
    square = (x * aspect, y, (x + value.width) * aspect, y + value.height)  # It turns in pixel space.
    return [(across / aspect, down) for across, down in rotated(square, value.rotation, square[:2])]


FORMAT = Format(
    "Label Studio",
    recognises,
    read,
    read_predictions=partial(read, predictions=True),
    shapes=frozenset({"box", "rotated", "mask"}),
)
