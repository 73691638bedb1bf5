"""What objects have beyond their upright boxes: rotated boxes, masks and keypoints."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reviewer.core.arrays import Bools, Floats, Rows
from reviewer.core.lazy import lazy
from reviewer.core.shapes.base import SHAPES, Shape, ShapeColumn
from reviewer.core.shapes.keypoints import Keypoints, Skeleton
from reviewer.core.shapes.masks import Masks
from reviewer.core.shapes.rotated import Rotated

__all__ = ["SHAPES", "Keypoints", "Masks", "Rotated", "Shape", "ShapeColumn", "Shapes", "Skeleton"]

_NO_SHAPE = Shape()
_FIRST_LOOK = 64
"""So many rows show that most tables of masks are not four-point polygons, without parsing the rest."""


@dataclass(frozen=True, eq=False)
class Shapes:
    """A column for each kind that a table has; at least one. A row may be in several, or in none."""

    rotated: Rotated | None = None
    mask: Masks | None = None
    keypoints: Keypoints | None = None
    derived: bool = False
    """The table's boxes are the bounds of these shapes, since the files store no box beside them."""

    @staticmethod
    def of(
        records: Sequence[Shape | None], skeletons: Sequence[Skeleton] = (), *, derived: bool = False
    ) -> "Shapes | None":
        """The inverse of `record`. Keypoints take the one of `skeletons` that they name."""
        if not any(records):
            return None
        rows = [record or _NO_SHAPE for record in records]
        rotated = Rotated.of(rows) if any(row.corners for row in rows) else None
        mask = Masks.of(rows).measured()[0] if any(row.polygons or row.runs for row in rows) else None
        keypoints = Keypoints.of(rows, skeletons) if any(row.keypoints for row in rows) else None
        return Shapes.having(rotated, mask, keypoints, derived=derived)

    @staticmethod
    def having(
        rotated: Rotated | None, mask: Masks | None, keypoints: Keypoints | None, *, derived: bool = False
    ) -> "Shapes | None":
        """Those of the columns in which some row has a shape, if there are any."""
        given = Shapes(rotated, mask, keypoints).columns
        kept: dict[str, Any] = {name: column for name, column in given.items() if column.present.any()}
        return Shapes(**kept, derived=derived) if kept else None

    @staticmethod
    def concat(parts: Sequence["Shapes | None"], counts: Sequence[int]) -> "Shapes | None":
        """The shapes of tables of `counts` rows, as one."""
        given = [part for part in parts if part is not None]
        if not given:
            return None
        kinds = {name: type(column) for part in given for name, column in part.columns.items()}
        columns: dict[str, Any] = {}
        for name, kind in kinds.items():
            own = zip((getattr(part, name, None) for part in parts), counts, strict=True)
            columns[name] = kind.concat([kind.blank(n) if column is None else column for column, n in own])
        return Shapes(**columns, derived=given[0].derived)

    @property
    def columns(self) -> dict[str, ShapeColumn]:
        """By their names in `SHAPES`, the plainest first."""
        every = {"rotated": self.rotated, "mask": self.mask, "keypoints": self.keypoints}
        return {name: column for name, column in every.items() if column is not None}

    @property
    def skeletons(self) -> tuple[Skeleton, ...]:
        return () if self.keypoints is None else self.keypoints.skeletons

    @property
    def present(self) -> Bools:
        present: Bools = np.logical_or.reduce([column.present for column in self.columns.values()])
        return present

    def serves_as(self, shape: str) -> bool:
        """A rotated box can also be compared as a mask, and four-point polygons as rotated boxes."""
        if shape == "box" or shape in self.columns:
            return True
        return self.rotated is not None if shape == "mask" else shape == "rotated" and self._four_points

    def take(self, rows: Rows) -> "Shapes":
        return self._each(lambda column: column.take(rows))

    def transformed(self, scale: Floats, offset: Floats, frames: Floats) -> "Shapes":
        """With each point at `point * scale + offset`, in an image of size `frames`. All are (rows, 2)."""
        return self._each(lambda column: column.transformed(scale, offset, frames))

    def bounds(self) -> Floats:
        """(rows, 4) the upright box around each row's plainest shape; NaN where it has none."""
        return _first_known([column.bounds() for column in self.columns.values()])

    def area(self) -> Floats:
        """(rows,) of each row's plainest shape, in square pixels; NaN where it has none."""
        return _first_known([column.area() for column in self.columns.values()])

    def outline(self, row: int) -> dict[str, list[Floats]]:
        """For each kind that a row has, the closed lines of (points, 2) that draw it."""
        return {name: lines for name, column in self.columns.items() if (lines := column.outline(row))}

    def record(self, row: int) -> Shape | None:
        fields = {key: value for column in self.columns.values() for key, value in column.record(row).items()}
        return Shape(**fields) if fields else None

    @lazy
    def _four_points(self) -> bool:
        if self.mask is None or not len(rows := np.flatnonzero(self.mask.present)):
            return False
        return not any(np.isnan(self.mask.take(r).quadrilaterals()).any() for r in (rows[:_FIRST_LOOK], rows))

    def _each(self, change: Callable[[ShapeColumn], Any]) -> "Shapes":
        return replace(self, **{name: change(column) for name, column in self.columns.items()})


def _first_known(columns: list[Floats]) -> Floats:
    values = columns[0]
    for more in columns[1:]:
        values = np.where(np.isnan(values), more, values)
    return values
