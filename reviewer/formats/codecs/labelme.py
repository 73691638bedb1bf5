"""LabelMe and X-AnyLabeling: a JSON file of shapes for each image."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np

from reviewer.core.geometry import corners
from reviewer.core.paths import relative
from reviewer.core.shapes import Shape
from reviewer.core.tables import Label
from reviewer.formats.codecs.labelme_writing import ROTATED, boxed, geometry, opened, pairs, picture_errors
from reviewer.formats.disk import MAX_SMALL_BYTES, Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.parsing.edits import outline, spliced
from reviewer.formats.parsing.json_text import Document, decode
from reviewer.formats.parsing.per_image import read_each
from reviewer.formats.rows import (
    DIFFICULT,
    MAX_BITMAP_PIXELS,
    SHAPE,
    Collector,
    Rows,
    extent,
    flat,
    oval,
    raster,
)

_WITHOUT_AREA = ("point", "points", "line", "linestrip")


class _Shape(msgspec.Struct, gc=False):
    label: str | int | None = None
    points: list[tuple[float, float]] = []
    shape_type: str | None = None
    score: float | None = None
    difficult: bool | None = None
    mask: Any = None


class _File(msgspec.Struct, gc=False, rename="camel"):
    shapes: list[_Shape]
    image_path: str | None = None
    image_width: float | None = None
    image_height: float | None = None


def recognises(sample: str) -> bool:
    return sample.startswith("{") and '"shapes"' in sample


def read(paths: list[str], disk: Disk) -> Rows:
    rows = read_each(paths, disk, _read_one)
    if rows.score is not None:  # X-AnyLabeling gives no score to a box that a person drew.
        rows.score = np.nan_to_num(rows.score, nan=1.0)
    return rows


def _read_one(path: str, disk: Disk, collector: Collector) -> None:
    file = decode(disk.utf8(path, MAX_SMALL_BYTES), _File, path)
    image = collector.start(file.image_path or "", file.image_width, file.image_height)
    for place, shape in enumerate(file.shapes):
        if shape.shape_type in _WITHOUT_AREA:
            collector.skipped += 1
            continue
        flags = DIFFICULT if shape.difficult else 0
        flags |= 0 if shape.shape_type == "rectangle" else SHAPE
        collector.dialect = shape.shape_type if shape.shape_type in ROTATED else collector.dialect
        name = "" if shape.label is None else str(shape.label).strip()
        try:
            box = _corners(shape)
            collector.add(
                image, name, box, place, flags, shape.score, _held(shape, box, collector.sizes[image])
            )
        except ValueError:
            collector.reject(path, place, image)


def _corners(shape: _Shape) -> Sequence[float]:
    if shape.shape_type != "circle":
        return extent(shape.points)
    (x, y), edge = shape.points
    radius = math.dist((x, y), edge)
    return x - radius, y - radius, x + radius, y + radius


def _held(shape: _Shape, box: Sequence[float], size: tuple[float, float]) -> Shape | None:
    """What a shape has beyond its box. A mask whose bitmap cannot be read has nothing."""
    left, top, right, _ = box
    if shape.shape_type == "mask":
        with suppress(TypeError, OverflowError, *picture_errors()), opened(shape.mask) as picture:
            if picture.width * picture.height <= MAX_BITMAP_PIXELS:
                return raster(int(left), int(top), np.asarray(picture.convert("L")) > 0, size)
    elif shape.shape_type == "circle":
        radius = (right - left) / 2
        return Shape(polygons=(flat(oval(left + radius, top + radius, radius, radius)),))
    elif shape.shape_type in ROTATED and len(shape.points) == 4:
        return Shape(flat(shape.points))
    elif shape.shape_type != "rectangle" and len(shape.points) > 2:
        return Shape(polygons=(flat(shape.points),))
    return None


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    new = [(edit.name, edit.after) for edit in edits if edit.before is None and edit.after]
    if content is None:
        return _new_file(target, new)
    document = Document(content)
    items = document.elements(document.root["shapes"])
    shapes = [msgspec.json.decode(item, type=_Shape, strict=False) for item in items]
    for edit in edits:
        if edit.before and edit.after:
            members = document.members(items[edit.place])
            had = dict.fromkeys(members) | msgspec.structs.asdict(shapes[edit.place])
            document.update(members, _changed(target, edit.before, edit.after, edit.name, had))
    four = any(shape.shape_type == "rectangle" and len(shape.points) == 4 for shape in shapes)
    removed = {edit.place for edit in edits if edit.after is None}
    added = [_shape(target, name, label, four) for name, label in new]
    document.resize(document.root["shapes"], items, removed, added)
    return spliced(content, document.splices)


def _changed(target: Target, old: Label, new: Label, name: str, had: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if new.cls != old.cls:
        values["label"] = name
    if new.difficult != old.difficult:
        values["difficult"] = new.difficult
    if new.shape and new.shape != old.shape:
        values |= geometry(new.shape, new.box, target.origin.style.dialect, had)
    elif not new.shape and new.box != old.box:
        values |= boxed(old, new.box, had, target.path)
    return values


def _shape(target: Target, name: str, label: Label, four_points: bool) -> dict[str, Any]:
    shape: dict[str, Any] = {
        "label": name,
        "points": pairs(outline(label.box) if four_points else corners(label.box)),
        "group_id": None,
        "shape_type": "rectangle",
        "flags": {},
    }
    shape |= geometry(label.shape, label.box, target.origin.style.dialect, {}) if label.shape else {}
    return shape | {"difficult": True} if label.difficult else shape


def _new_file(target: Target, labels: list[tuple[str, Label]]) -> bytes:
    image = labels[0][1].image
    photo = target.images.paths[image]
    width, height = (None if np.isnan(side) else int(side) for side in target.images.size[image])
    file: dict[str, Any] = {
        "version": "5.0.1",
        "flags": {},
        "shapes": [_shape(target, name, label, False) for name, label in labels],
        "imagePath": relative(photo, target.path.parent) if photo else target.images.names[image],
        "imageData": None,
        "imageHeight": height,
        "imageWidth": width,
    }
    return json.dumps(file, ensure_ascii=False, indent=2).encode(errors="replace")


FORMAT = Format(
    "LabelMe",
    recognises,
    read,
    rewrite,
    per_image=True,
    flags=frozenset({"difficult"}),
    shapes=frozenset({"box", "mask"}),
    raster_corners=True,
    photo_in=r'"imagePath":\s*"([^"]*)"',
)
