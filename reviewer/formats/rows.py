"""What every reader returns: boxes as the files give them, before they are joined to anything."""

import math
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.attributes import Attributes
from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE, from_corners
from reviewer.core.i18n import later, tr
from reviewer.core.notes import LeftOut, Note, count_note
from reviewer.core.shapes import Rotated, Shape, Shapes, Skeleton
from reviewer.core.shapes.run_lengths import MAX_SIDE, Bitmap

CROWD, DIFFICULT, SHAPE, BOXED = 1, 2, 8, 32
"""Bits of `Rows.flags`. SHAPE is more than a box, and BOXED has a box of its own, whatever its shape."""

MAX_CLASS_ID = 100_000
MAX_BITMAP_PIXELS = 1 << 28
_OVAL_POINTS = 64


class Fault(NamedTuple):
    """A row or a file that could not be read."""

    image: int
    """-1 if it is not one image's."""
    text: str
    whole_file: bool = False


@dataclass(eq=False)
class Rows:
    keys: list[str]
    """How the files name each image."""
    classes: list[str]
    """Class names; the id as text where `named` is false."""
    image: Ints
    cls: Ints
    values: Floats
    """(rows, 4), to be read by `layout` and `units`."""
    layout: str = "xywh"
    units: str = "pixels"
    certain: bool = True
    """The format fixes the layout and units. Otherwise they are only what is usual, or ""."""
    named: bool = True
    score: Floats | None = None
    area: Floats | None = None
    flags: Ints | None = None
    place: Ints | None = None
    """Each row's position in its file, as that format's writer counts."""
    size: Floats | None = None
    """(keys, 2) declared width and height; NaN where there is none."""
    image_ids: list[Any] | None = None
    class_ids: list[int] | None = None
    keypoints: tuple[int, int] | None = None
    """For text rows of poses: how many keypoints there are, and the numbers in each."""
    dialect: str = ""
    """As in `RowStyle`."""
    shapes: Shapes | None = None
    """In the same `units`, but for rasters."""
    angle: Floats | None = None
    """In place of `shapes`: the radians that each box is turned by, clockwise, once it is in pixels."""
    attributes: Attributes = field(default_factory=dict)
    """By row."""
    image_attributes: Attributes = field(default_factory=dict)
    """By key."""
    faults: list[Fault] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def renumber(self, row_of_key: Ints, count: int) -> None:
        """Move `image`, `size` and `faults` from the order of `keys` to rows of a table of `count` images."""
        size = np.full((count, 2), np.nan)
        size[row_of_key] = np.nan if self.size is None else self.size
        self.image, self.size = row_of_key[self.image], size
        self.faults = [f._replace(image=int(row_of_key[f.image])) if f.image >= 0 else f for f in self.faults]


def numbering() -> defaultdict[Any, int]:
    """A table that numbers keys in the order that they are first looked up."""
    return defaultdict(count().__next__)


class Collector:
    """Builds `Rows` of corners, for the formats that are read one object at a time."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self.sizes: list[tuple[float, float]] = []
        self.classes = numbering()
        self.faults: list[Fault] = []
        self.skipped = 0
        """Shapes with no area."""
        self.unread = 0
        """Shapes with an area, of kinds that the reader does not know."""
        self.dialect = ""
        self.skeletons: dict[str, Skeleton] = {}
        self._shapes: dict[int, Shape] = {}
        self._integers = array("q")
        self._floats = array("d")

    def start(self, key: str, width: str | float | None = None, height: str | float | None = None) -> int:
        self.keys.append(key)
        self.sizes.append((_side(width), _side(height)))
        return len(self.keys) - 1

    def add(
        self,
        image: int,
        name: str,
        corners: Sequence[float],
        place: int,
        flags: int = 0,
        score: float | None = None,
        shape: Shape | None = None,
    ) -> None:
        """Raises `ValueError` unless there is a name, and the numbers are usable."""
        if not name or not sum(map(abs, corners)) + abs(score or 0) < MAX_COORDINATE:
            raise ValueError(name)
        if shape:
            self._shapes[len(self._floats) // 5] = shape
        self._floats.extend((*corners, math.nan if score is None else score))
        self._integers.extend((image, self.classes[unicodedata.normalize("NFC", name)], place, flags))

    def reject(self, path: str, place: int, image: int = -1) -> None:
        """Record that the object at this place in a file, counted from 0, cannot be read."""
        self.faults.append(Fault(image, bad_object(path, place + 1)))

    def rows(self, units: str = "pixels") -> Rows:
        image, cls, place, flags = np.array(self._integers, np.int64).reshape(-1, 4).T
        floats = np.array(self._floats, np.float64).reshape(-1, 5)
        score = None if np.isnan(floats[:, 4]).all() else floats[:, 4]
        rows = Rows(self.keys, list(self.classes), image, cls, floats[:, :4], "xyxy", units, score=score)
        rows.flags, rows.place, rows.faults, rows.dialect = flags, place, self.faults, self.dialect
        if self._shapes:
            records = list(map(self._shapes.get, range(len(image))))
            rows.shapes = Shapes.of(records, list(self.skeletons.values()), derived=True)
        rows.size = np.array(self.sizes, np.float64).reshape(-1, 2)
        text = later("Shapes that have no box, such as points and lines, are left out: {n}.")
        rows.notes += count_note(self.skipped, "shapes-skipped", text, "info" if len(image) else "warning")
        text = later(
            "Ellipses and painted masks cannot be read yet, so predictions on them count as FP: {n}."
        )
        left_out = LeftOut(rows=self.unread)
        rows.notes += count_note(self.unread, "shapes-unread", text, "warning", leads=True, left_out=left_out)
        return rows


def _side(value: str | float | None) -> float:
    side = value if isinstance(value, int | float) else number_or_nan(value)
    return side if 0 < side < MAX_COORDINATE else math.nan


def number(text: str | None) -> float:
    """A number with a decimal point or comma."""
    return float((text or "").replace(",", "."))


def number_or_nan(text: str | None) -> float:
    try:
        return number(text)
    except ValueError:
        return math.nan


def whole(text: str) -> int | None:
    """The integer that "6" or "6.0" spells."""
    try:
        value = float(text)
    except ValueError:
        return None
    return int(value) if value.is_integer() and abs(value) < 2**53 and "_" not in text else None


def truthy(value: Any) -> bool:
    return str(value).strip().lower() in ("1", "1.0", "true", "yes")


def extent(points: Sequence[Sequence[float]]) -> tuple[float, float, float, float]:
    """The corners of the box around points."""
    xs, ys = zip(*points, strict=True)
    if math.isnan(sum(xs) + sum(ys)):
        raise ValueError(points)
    return min(xs), min(ys), max(xs), max(ys)


def rotated(corners: Sequence[float], degrees: float, pivot: Sequence[float]) -> list[tuple[float, float]]:
    """The four points of the rectangle x1, y1, x2, y2, rotated clockwise about `pivot`."""
    (x1, y1, x2, y2), (across, down) = corners, pivot
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    offsets = [(x - across, y - down) for x, y in ((x1, y1), (x2, y1), (x2, y2), (x1, y2))]
    return [(across + x * cos - y * sin, down + x * sin + y * cos) for x, y in offsets]


def oval(x: float, y: float, across: float, down: float, radians: float = 0.0) -> list[tuple[float, float]]:
    """A polygon on the ellipse with this centre and these radii, turned clockwise."""
    turn, steps = (
        complex(math.cos(radians), math.sin(radians)),
        np.linspace(0, math.tau, _OVAL_POINTS + 1)[1:],
    )
    offsets = (complex(across * math.cos(step), down * math.sin(step)) * turn for step in steps.tolist())
    return [(x + offset.real, y + offset.imag) for offset in offsets]


def ellipse_of(ring: Sequence[float]) -> tuple[float, float, float, float, float] | None:
    """The arguments for which `oval` gives this x, y, x, y…, if there are any."""
    if len(ring) != 2 * _OVAL_POINTS:
        return None
    points = np.reshape(ring, (-1, 2))
    x, y = points.mean(axis=0).tolist()
    across, down = points[[-1, _OVAL_POINTS // 4 - 1]] - (x, y)
    ellipse = x, y, math.hypot(*across), math.hypot(*down), math.atan2(across[1], across[0])
    return ellipse if np.allclose(oval(*ellipse), points, rtol=0, atol=1e-3) else None


def flat(points: Sequence[Sequence[float]]) -> tuple[float, ...]:
    return tuple(chain.from_iterable(points))


def raster(left: int, top: int, pixels: Bools, size: tuple[float, float]) -> Shape | None:
    """A bitmap at a place in an image; None unless the image's size is known, and within the limit."""
    if not (1 <= size[0] <= MAX_SIDE and 1 <= size[1] <= MAX_SIDE and abs(left) + abs(top) < MAX_COORDINATE):
        return None
    width, height = math.ceil(size[0]), math.ceil(size[1])
    return Shape(runs=Bitmap(left, top, pixels).encoded((width, height)), size=(width, height))


def turned(boxes: Floats, angle: Floats) -> tuple[Floats, Shapes]:
    """The bounds and the shapes of boxes in pixels, once they are turned by `Rows.angle`."""
    rotated = Rotated.turned(boxes, angle)
    with np.errstate(invalid="ignore"):
        return rotated.bounds(), Shapes(rotated, derived=True)


def inverted(values: Floats, layout: str) -> Bools:
    """Which boxes have their corners the wrong way round."""
    low = values[:, :2] if layout == "xyxy" else np.zeros((1, 2))
    return (values[:, 2] < low[:, 0]) | (values[:, 3] < low[:, 1])


def outside(boxes: Floats, frame: Floats) -> Bools:
    """Which boxes leave their frame, beyond the pixel that rounding and 1-based coordinates account for."""
    beyond = (boxes[:, :2] < -1.001) | (boxes[:, :2] + boxes[:, 2:] > frame + 1.001)
    return beyond[:, 0] | beyond[:, 1]


def to_xywh(values: Floats, layout: str, scale: Floats | None = None) -> Floats:
    """Boxes with no negative side, times a (rows, 2) `scale`. Plain xywh passes through untouched."""
    if layout == "xyxy":
        boxes = from_corners(values)
    elif layout.startswith("cxcywh"):
        sides = np.abs(values[:, 2:])
        boxes = np.concatenate([values[:, :2] - sides / 2, sides], axis=1)
    elif inverted(values, layout).any():
        boxes = np.concatenate([values[:, :2] + np.minimum(values[:, 2:], 0), np.abs(values[:, 2:])], axis=1)
    else:
        boxes = values
    return boxes if scale is None else boxes * np.tile(scale, 2)


def units_of(values: Floats) -> str:
    """Fractions, unless most boxes reach well past 1."""
    sample = values[:: len(values) // 10_000 + 1]
    return "pixels" if 2 * np.count_nonzero((sample > 2).any(axis=1)) > len(sample) else "fractions"


def bad_row(path: object, line: int) -> str:
    return tr("{path}, line {line}: this row cannot be read as a class and a box.", path=path, line=line)


def bad_object(path: object, position: int) -> str:
    return tr("{path}, object {position}: it has no usable class and box.", path=path, position=position)


def not_format(path: object, title: str) -> InputError:
    return InputError(tr("{path} is not a {format} file.", path=path, format=title))
