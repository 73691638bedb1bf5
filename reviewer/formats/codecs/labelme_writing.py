"""The members of a LabelMe shape that spell its geometry."""

import base64
import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, corners
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import bitmap_of, flat, stretch
from reviewer.core.shapes.rectangles import rectangle_of
from reviewer.core.tables import Label
from reviewer.formats.rows import ellipse_of

if TYPE_CHECKING:
    from PIL import Image

ROTATED = ("oriented_rectangle", "rotation")
"""What LabelMe and X-AnyLabeling call a rotated box."""


def geometry(shape: Shape, box: Box, dialect: str, had: Mapping[str, Any]) -> dict[str, Any]:
    """For a shape with the members that it `had`, or a new one. `dialect` is one of `ROTATED`."""
    kind, known = had.get("shape_type"), flat(had.get("points", ()))
    values: dict[str, Any] = {"mask": None} if had.get("mask") else {}
    if shape.runs:
        from PIL import Image

        (left, top, pixels), (x1, y1, x2, y2) = bitmap_of(shape), map(int, corners(box))
        bitmap = Image.new("L", (x2 - x1 + 1, y2 - y1 + 1))
        bitmap.paste(Image.fromarray(np.ascontiguousarray(pixels, np.uint8)), (left - x1, top - y1))
        return {"points": pairs(corners(box)), "shape_type": "mask", "mask": _encoded(bitmap)}
    if shape.corners:
        kind = kind if kind in ROTATED else dialect
        if kind == "rotation" and ("direction" in had or had.get("shape_type") != kind):
            values["direction"] = rectangle_of(shape.corners)[4] % math.tau
        return {"points": pairs(shape.corners, known), "shape_type": kind} | values
    if kind == "circle" and (ellipse := ellipse_of(shape.polygons[0])) and math.isclose(*ellipse[2:4]):
        x, y, radius = ellipse[:3]
        turn = math.atan2(known[3] - known[1], known[2] - known[0])
        return {"points": pairs([x, y, x + radius * math.cos(turn), y + radius * math.sin(turn)], known)}
    return {"points": pairs(shape.polygons[0], known), "shape_type": "polygon"} | values


def boxed(old: Label, new: Box, had: Mapping[str, Any], path: Path) -> dict[str, Any]:
    """For a label with no shape. A rectangle keeps the number and the order of its points."""
    x1, y1, x2, y2 = corners(new)
    if old.shape is None and had.get("shape_type") == "mask" and isinstance(bitmap := had.get("mask"), str):
        size = int(x2) - int(x1) + 1, int(y2) - int(y1) + 1
        return {"points": pairs(corners(new)), "mask": _resized(bitmap, size, path)}
    if old.shape or min(old.box[2:]) <= 0:
        return {"points": pairs(corners(new)), "shape_type": "rectangle"}
    scale, offset = stretch(old.box, new)
    return {"points": pairs(flat(np.array(had["points"], float) * scale + offset))}


def pairs(numbers: Sequence[float], known: Sequence[float] = ()) -> list[list[float]]:
    """From x, y, x, y… to pairs, with the numbers that are not `known` rounded."""
    kept = set(known)
    values = [value if value in kept else round(float(value), 6) for value in numbers]
    return [values[at : at + 2] for at in range(0, len(values), 2)]


def opened(bitmap: str) -> "Image.Image":
    from PIL import Image

    return Image.open(io.BytesIO(base64.b64decode(bitmap)))


def picture_errors() -> tuple[type[Exception], ...]:
    from PIL import Image

    return OSError, ValueError, SyntaxError, MemoryError, Image.DecompressionBombError


def _encoded(picture: "Image.Image") -> str:
    picture.save(encoded := io.BytesIO(), "PNG")
    return base64.b64encode(encoded.getvalue()).decode()


def _resized(bitmap: str, size: tuple[int, int], path: Path) -> str:
    """The PNG of a mask in an image of unknown size. LabelMe needs a pixel for each from corner to corner."""
    from PIL import Image

    try:
        with opened(bitmap) as picture:
            return (
                bitmap if picture.size == size else _encoded(picture.resize(size, Image.Resampling.NEAREST))
            )
    except picture_errors():
        text = tr("{path} has a damaged mask, which cannot be resized. Undo the change to it.", path=path)
        raise InputError(text) from None
