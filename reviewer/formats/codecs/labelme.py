"""LabelMe and X-AnyLabeling: a JSON file of shapes for each image."""

import base64
import io
import json
import math
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, corners
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.tables import Label
from reviewer.formats.disk import MAX_SMALL_BYTES, Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.parsing.edits import moved_points, moved_rectangle, outline, spliced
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

if TYPE_CHECKING:
    from PIL import Image

_WITHOUT_AREA = ("point", "points", "line", "linestrip")
_ROTATED = ("oriented_rectangle", "rotation")
_OVAL_POINTS = 32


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
        with suppress(TypeError, OverflowError, *_picture_errors()), _opened(shape.mask) as picture:
            if picture.width * picture.height <= MAX_BITMAP_PIXELS:
                return raster(int(left), int(top), np.asarray(picture.convert("L")) > 0, size)
    elif shape.shape_type == "circle":
        radius = (right - left) / 2
        return Shape(polygons=(flat(oval(left + radius, top + radius, radius, radius)),))
    elif shape.shape_type in _ROTATED and len(shape.points) == 4:
        return Shape(flat(shape.points))
    elif shape.shape_type != "rectangle" and len(shape.points) > 2:
        return Shape(polygons=(flat(shape.points),))
    return None


def _opened(bitmap: str) -> "Image.Image":
    from PIL import Image

    return Image.open(io.BytesIO(base64.b64decode(bitmap)))


def _picture_errors() -> tuple[type[Exception], ...]:
    from PIL import Image

    return OSError, ValueError, SyntaxError, MemoryError, Image.DecompressionBombError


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
            values = _changed(edit.before, edit.after, edit.name)
            if edit.before.box != edit.after.box:
                values |= _moved(shapes[edit.place], members, edit.before.box, edit.after.box, target.path)
            document.update(members, values)
    four = any(shape.shape_type == "rectangle" and len(shape.points) == 4 for shape in shapes)
    removed = {edit.place for edit in edits if edit.after is None}
    added = [_shape(name, label, four) for name, label in new]
    document.resize(document.root["shapes"], items, removed, added)
    return spliced(content, document.splices)


def _points(numbers: Sequence[float]) -> list[list[float]]:
    """From x, y, x, y… to rounded pairs."""
    return [
        [round(float(x), 6), round(float(y), 6)] for x, y in zip(numbers[::2], numbers[1::2], strict=True)
    ]


def _changed(old: Label, new: Label, name: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if new.cls != old.cls:
        values["label"] = name
    if new.difficult != old.difficult:
        values["difficult"] = new.difficult
    return values


def _moved(shape: _Shape, members: dict[str, msgspec.Raw], old: Box, new: Box, path: Path) -> dict[str, Any]:
    """The members that make a shape fill its new box."""
    x1, y1, x2, y2 = corners(new)
    values: dict[str, Any] = {"points": _points(corners(new))}
    if shape.shape_type == "mask":
        bitmap = msgspec.json.decode(members.get("mask", b"null"))
        size = int(x2) - int(x1) + 1, int(y2) - int(y1) + 1
        return values | {"mask": _resized(bitmap, size, path)} if isinstance(bitmap, str) else values
    if not (old[2] and old[3]):  # A shape with no area cannot be stretched.
        return values | {"shape_type": "rectangle"}
    if shape.shape_type == "circle" and not math.isclose(new[2], new[3]):  # LabelMe has no ellipse.
        turns = np.linspace(0, math.tau, _OVAL_POINTS, endpoint=False).tolist()
        circle = [value for turn in turns for value in (math.cos(turn), math.sin(turn))]
        return {"points": _points(moved_points(circle, (-1, -1, 2, 2), new)), "shape_type": "polygon"}
    move = moved_rectangle if shape.shape_type in _ROTATED else moved_points
    moved = move(flat(shape.points), old, new)
    values["points"] = _points(moved)
    if shape.shape_type == "rotation" and "direction" in members and len(moved) == 8:
        values["direction"] = math.atan2(moved[3] - moved[1], moved[2] - moved[0]) % math.tau
    return values


def _resized(bitmap: str, size: tuple[int, int], path: Path) -> str:
    """A mask's PNG at another size. LabelMe needs a pixel for each one from corner to corner."""
    from PIL import Image

    try:
        with _opened(bitmap) as picture:
            if picture.size == size:
                return bitmap
            picture.resize(size, Image.Resampling.NEAREST).save(encoded := io.BytesIO(), "PNG")
    except _picture_errors():
        text = tr("{path} has a damaged mask, which cannot be resized. Undo the change to it.", path=path)
        raise InputError(text) from None
    return base64.b64encode(encoded.getvalue()).decode()


def _shape(name: str, label: Label, four_points: bool) -> dict[str, Any]:
    shape: dict[str, Any] = {
        "label": name,
        "points": _points(outline(label.box) if four_points else corners(label.box)),
        "group_id": None,
        "shape_type": "rectangle",
        "flags": {},
    }
    return shape | {"difficult": True} if label.difficult else shape


def _new_file(target: Target, labels: list[tuple[str, Label]]) -> bytes:
    image = labels[0][1].image
    photo = target.images.paths[image]
    relative = photo and Path(os.path.relpath(photo, target.path.parent)).as_posix()
    width, height = (None if np.isnan(side) else int(side) for side in target.images.size[image])
    file: dict[str, Any] = {
        "version": "5.0.1",
        "flags": {},
        "shapes": [_shape(name, label, False) for name, label in labels],
        "imagePath": relative or target.images.names[image],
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
    shapes=frozenset({"box", "rotated", "mask", "raster"}),
    raster_corners=True,
    photo_in=r'"imagePath":\s*"([^"]*)"',
)
