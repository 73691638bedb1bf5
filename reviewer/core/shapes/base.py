"""What the three kinds of shape have in common, and one object's shape as plain data."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from reviewer.core.arrays import Bools, Floats, Rows
from reviewer.core.i18n import later

SHAPES = {
    "box": later("box"),
    "rotated": later("rotated box"),
    "mask": later("mask"),
    "keypoints": later("keypoints"),
}
"""What objects can be compared by, from the plainest to the richest, and what users call each."""


@dataclass(frozen=True)
class Shape:
    """One row of `Shapes`, in pixels. It is hashable, and msgspec turns it into JSON and back."""

    corners: tuple[float, ...] = ()
    """A rotated box: x and y of its four corners in turn."""
    polygons: tuple[tuple[float, ...], ...] = ()
    """A mask as the union of rings, each x, y, x, y…"""
    runs: str = ""
    """A mask as COCO's run-length string, over a raster of `size`."""
    size: tuple[int, int] = (0, 0)
    """Width and height."""
    keypoints: tuple[float, ...] = ()
    """x, y and v of each point. A label's v is its visibility, and a prediction's its confidence."""
    skeleton: str = ""
    """The name of the keypoints' `Skeleton`."""


class ShapeColumn(ABC):
    """An immutable column of one kind of shape, in pixels. Any row may have none."""

    @classmethod
    @abstractmethod
    def blank(cls, count: int) -> Self:
        """Rows with no shape."""

    @classmethod
    @abstractmethod
    def concat(cls, parts: Sequence[Self]) -> Self: ...

    @property
    @abstractmethod
    def present(self) -> Bools:
        """Which rows have a shape."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Rows) -> Self: ...

    @abstractmethod
    def bounds(self) -> Floats:
        """(rows, 4) the upright box around each shape; NaN where there is none."""

    @abstractmethod
    def area(self) -> Floats:
        """(rows,) in square pixels; NaN where there is no shape."""

    @abstractmethod
    def transformed(self, scale: Floats, offset: Floats, frames: Floats) -> Self:
        """With each point at `point * scale + offset`, in an image of size `frames`. All are (rows, 2)."""

    @abstractmethod
    def outline(self, row: int) -> list[Floats]:
        """The lines that draw one row, each (points, 2) and closed."""

    @abstractmethod
    def record(self, row: int) -> dict[str, Any]:
        """This kind's fields of one row's `Shape`."""
