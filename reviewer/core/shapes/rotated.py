"""Rotated boxes, held as four corners, since DOTA's and YOLO's need not be rectangles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from reviewer.core.arrays import Bools, Floats, Rows, picked
from reviewer.core.shapes.base import Shape, ShapeColumn

_UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])


@dataclass(frozen=True, eq=False)
class Rotated(ShapeColumn):
    corners: Floats
    """(rows, 4, 2) in the file's order; NaN for a row with none."""

    def __post_init__(self) -> None:
        self.corners.flags.writeable = False

    @classmethod
    def blank(cls, count: int) -> Self:
        return cls(np.full((count, 4, 2), np.nan))

    @classmethod
    def of(cls, records: Sequence[Shape]) -> Self:
        return cls(np.array([record.corners or (np.nan,) * 8 for record in records], float).reshape(-1, 4, 2))

    @classmethod
    def upright(cls, xywh: Floats) -> Self:
        return cls(xywh[:, None, :2] + xywh[:, None, 2:] * _UNIT_SQUARE)

    @classmethod
    def from_rectangles(cls, rectangles: Floats) -> Self:
        """From (rows, 5) centre x, centre y, width, height, and the angle in radians, clockwise on screen."""
        x, y, width, height, angle = rectangles.T[:, :, None]
        along, across = (_UNIT_SQUARE[:, 0] - 0.5) * width, (_UNIT_SQUARE[:, 1] - 0.5) * height
        with np.errstate(invalid="ignore", over="ignore"):
            cos, sin = np.cos(angle), np.sin(angle)
            return cls(np.stack([x + along * cos - across * sin, y + along * sin + across * cos], axis=2))

    @classmethod
    def turned(cls, xywh: Floats, angle: Floats) -> Self:
        """Boxes turned about their centres."""
        return cls.from_rectangles(np.column_stack([xywh[:, :2] + xywh[:, 2:] / 2, xywh[:, 2:], angle]))

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        return cls(np.concatenate([part.corners for part in parts]))

    @property
    def present(self) -> Bools:
        return ~np.isnan(self.corners[:, 0, 0])

    def __len__(self) -> int:
        return len(self.corners)

    def take(self, rows: Rows) -> Self:
        return type(self)(picked(self.corners, rows))

    def bounds(self) -> Floats:
        a, b, c, d = self.corners.transpose(1, 0, 2)
        low = np.minimum(np.minimum(a, b), np.minimum(c, d))
        return np.concatenate([low, np.maximum(np.maximum(a, b), np.maximum(c, d)) - low], axis=1)

    def signed_area(self) -> Floats:
        """Positive where the corners go clockwise on screen."""
        first, second = self.corners[:, 2] - self.corners[:, 0], self.corners[:, 3] - self.corners[:, 1]
        return (first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2

    def area(self) -> Floats:
        return np.abs(self.signed_area())

    def rectangles(self) -> Floats:
        """(rows, 5) the smallest rectangle around each, as `from_rectangles` takes it.

        A side of it runs through two of the corners, so six directions are tried.
        """
        points = self.corners[:, :, 0] + 1j * self.corners[:, :, 1]
        angles = np.angle(points[:, [1, 2, 3, 0, 2, 3]] - points[:, [0, 1, 2, 3, 0, 1]])
        turned = (points - points[:, :1]).T[:, :, None] * np.exp(-1j * angles)
        left, top = turned.real.min(axis=0), turned.imag.min(axis=0)
        width, height = turned.real.max(axis=0) - left, turned.imag.max(axis=0) - top
        area = width * height  # Of those that rounding alone tells apart, the first edge's is taken.
        best = np.arange(len(self)), np.argmax(area <= area.min(axis=1, keepdims=True) * (1 + 1e-9), axis=1)
        middle = (left + width / 2)[best] + 1j * (top + height / 2)[best]
        centre = points[:, 0] + middle * np.exp(1j * angles[best])
        return np.column_stack([centre.real, centre.imag, width[best], height[best], angles[best]])

    def transformed(self, scale: Floats, offset: Floats, frames: Floats) -> Self:
        return type(self)(self.corners * scale[:, None] + offset[:, None])

    def outline(self, row: int) -> list[Floats]:
        return [] if np.isnan(self.corners[row, 0, 0]) else [self.corners[row]]

    def record(self, row: int) -> dict[str, Any]:
        return {"corners": tuple(self.corners[row].ravel().tolist())} if self.outline(row) else {}
