"""The handles of a selected label, and the label that dragging one gives. All is in image pixels."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import later
from reviewer.core.shapes import Rotated, Shape
from reviewer.core.shapes.editing import bounds, flat
from reviewer.core.shapes.rectangles import is_rectangle
from reviewer.core.tables import Label

Frame = tuple[float, float]
REACH = 6
"""How near, in screen pixels, the mouse must be to a handle or an outline."""
SIDES = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, 0), (1, 0), (0, -1), (0, 1))
"""Of a box's handles, which side moves across and which down: -1 the first, 1 the second, 0 neither."""
TURN = len(SIDES)
"""The turn handle comes after those."""
_STALK = 22
"""From a rotated box to its turn handle, in screen pixels."""


class Handles:
    """Eight, on the label's box. `scale` is in screen pixels for each of the image's.

    `edits` is the one of `SHAPES` that they change, and `hint` says how to use them.
    """

    edits = "box"
    hint = later("A handle changes only the box. Dragging the inside moves the whole label.")

    def __init__(self, label: Label, frame: Frame, scale: float) -> None:
        self.label, self.frame, self.scale = label, frame, scale
        self.shape = label.shape or Shape()

    def after(self, label: Label) -> "Handles":
        """Those of the label as a drag has left it."""
        return type(self)(label, self.frame, self.scale)

    @property
    def points(self) -> Floats:
        """(handles, 2); NaN for one that is absent."""
        return _on_sides(np.array(self.label.box))

    @property
    def reach(self) -> float:
        """A small label keeps a middle to move it by."""
        return float(np.clip(min(self.label.box[2:]) * self.scale / 3, 2, REACH + 1)) / self.scale

    def at(self, point: Floats) -> int | None:
        gaps = np.nan_to_num(np.abs(self.points - point).max(axis=1), nan=np.inf)
        return int(gaps.argmin()) if gaps.min(initial=np.inf) <= self.reach else None

    def direction(self, handle: int) -> float | None:
        """The angle that a handle resizes along; None if it goes anywhere."""
        return math.atan2(*SIDES[handle][::-1])

    def dragged(self, handle: int, step: Floats) -> Label:
        return replace(self.label, box=resized(self.label.box, SIDES[handle], step, self.frame))

    @property
    def numbers(self) -> tuple[float, ...]:
        """Its coordinates, to be typed or nudged. The third and fourth are its width and height."""
        return self.label.box

    def renumbered(self, numbers: Sequence[float]) -> Label:
        """The review stretches a shape that the box is derived from, and leaves any other alone."""
        return replace(self.label, box=as_box(np.array(numbers)))

    def grown(self, dx: float, dy: float) -> Label:
        """Wider and taller, up to the image's edge. It stays as it is if nothing would be left."""
        x, y, width, height = self.label.box
        room = np.maximum(np.subtract(self.frame, (x + width, y + height)), 0)
        size = np.add(np.minimum((dx, dy), room), (width, height))
        return self.renumbered([x, y, *size]) if size.min() > 0 else self.label

    def _shifted(self, point: Floats, step: Floats) -> Floats:
        """No further out of the image than it was."""
        moved: Floats = np.clip(point + step, np.minimum(point, 0), np.maximum(point, self.frame))
        return moved

    def _with(self, shape: Shape) -> Label:
        return replace(self.label, shape=shape)


class RotatedHandles(Handles):
    """Eight along its own axes, and one that turns it. Where it is no rectangle, the corners drag freely."""

    edits = "rotated"
    hint = later("Drag a square handle to resize, the round one to turn, or the inside to move.")

    def __init__(self, label: Label, frame: Frame, scale: float) -> None:
        super().__init__(label, frame, scale)
        own = corners_of(label.shape)
        self.corners = Rotated.upright(np.array([label.box])).corners[0] if own is None else own
        self.rectangle: Floats = Rotated(self.corners[None].copy()).rectangles()[0]
        """Centre x, centre y, width, height and the angle."""
        self.is_rectangle = is_rectangle(self.corners)
        outwards = _turned(np.array(SIDES[4:]), self.rectangle[4])
        inwards = outwards @ (np.divide(frame, 2) - self.rectangle[:2])
        inwards[outwards[:, 1].argmin()] = -np.inf
        self.foot = 4 + int(inwards.argmax())
        """The handle beside the turn handle: towards the image's middle, but not under the caption on top."""

    def after(self, label: Label) -> Handles:
        moved = RotatedHandles(label, self.frame, self.scale)
        moved.foot = self.foot
        return moved

    @property
    def points(self) -> Floats:
        _, _, width, height, angle = self.rectangle.tolist()
        sides = _on_sides(np.array([-width / 2, -height / 2, width, height]))
        stalk = sides[self.foot] + np.array(SIDES[self.foot]) * _STALK / self.scale
        points: Floats = _turned(np.vstack([sides, stalk]), angle) + self.rectangle[:2]
        if not self.is_rectangle:
            points[:4] = self.corners
        return points

    @property
    def reach(self) -> float:
        return float(np.clip(self.rectangle[2:4].min() * self.scale / 3, 3, REACH + 1)) / self.scale

    def direction(self, handle: int) -> float | None:
        if handle == TURN or (handle < 4 and not self.is_rectangle):
            return None
        return math.atan2(*SIDES[handle][::-1]) + float(self.rectangle[4])

    def dragged(self, handle: int, step: Floats) -> Label:
        x, y, width, height, angle = self.rectangle.tolist()
        if handle == TURN:
            arm = complex(*(self.points[TURN] - (x, y)))
            turn = float(np.angle((arm + complex(*step)) / arm))
            return self._refitted(np.array([x, y, width, height, angle + turn]))
        if handle < 4 and not self.is_rectangle:
            corners = self.corners.copy()
            corners[handle] = self._shifted(corners[handle], step)
            return self._with_corners(corners)
        own = resized((-width / 2, -height / 2, width, height), SIDES[handle], _turned(step, -angle), None)
        centre = _turned(np.add(own[:2], np.divide(own[2:], 2)), angle) + self.rectangle[:2]
        return self._refitted(np.array([*centre, *own[2:], angle]))

    @property
    def numbers(self) -> tuple[float, ...]:
        return (*self.rectangle[:4].tolist(), math.degrees(self.rectangle[4]))

    def renumbered(self, numbers: Sequence[float]) -> Label:
        same = tuple(numbers) == self.numbers
        return self.label if same else self._refitted(np.array([*numbers[:4], math.radians(numbers[4])]))

    def grown(self, dx: float, dy: float) -> Label:
        """About its centre. Across goes to the side that lies nearer to the horizontal."""
        x, y, width, height, angle = self.numbers
        more = (dx, dy) if abs(math.tan(math.radians(angle))) <= 1 else (dy, dx)
        size = np.add((width, height), more)
        return self.renumbered([x, y, *size, angle]) if size.min() > 0 else self.label

    def _refitted(self, rectangle: Floats) -> Label:
        """With each corner where it was relative to `self.rectangle`, but in this one."""
        if self.label.shape is None and not rectangle[4]:  # An upright box stays one until it is turned.
            return super().renumbered([*(rectangle[:2] - rectangle[2:4] / 2), *rectangle[2:4]])
        own = _turned(self.corners - self.rectangle[:2], -self.rectangle[4])
        own *= rectangle[2:4] / np.maximum(self.rectangle[2:4], 1e-9)
        return self._with_corners(_turned(own, rectangle[4]) + rectangle[:2])

    def _with_corners(self, corners: Floats) -> Label:
        values = flat(corners)
        if self.label.id < 0:
            return replace(self.label, box=bounds(Shape(values)), shape=Shape(values))
        if self.shape.polygons and not self.shape.corners:
            return self._with(replace(self.shape, polygons=(values,)))
        return self._with(replace(self.shape, corners=values))


class RasterHandles(Handles):
    """A raster has none."""

    edits = "mask"
    hint = later("Press R for the brush, or Shift+R for the eraser. Drag the mask to move it.")

    @property
    def points(self) -> Floats:
        return np.zeros((0, 2))


def corners_of(shape: Shape | None) -> Floats | None:
    """(4, 2) of a rotated box, or of a mask that is one polygon of four points."""
    if shape is None:
        return None
    values = shape.corners or (shape.polygons[0] if len(shape.polygons) == 1 else ())
    return np.array(values, float).reshape(4, 2) if len(values) == 8 else None


def resized(box: Box, sides: tuple[int, int], step: Floats, frame: Frame | None) -> Box:
    """The sides that the handle does not hold keep their exact values."""
    values = list(box)
    for axis, side in enumerate(sides):
        if side:
            held, fixed = (box[axis], box[axis] + box[axis + 2])[::-side]
            held += step[axis]
            held = min(max(held, 0), frame[axis]) if frame else held
            if held != fixed:
                values[axis], values[axis + 2] = min(held, fixed), abs(held - fixed)
    return as_box(np.array(values))


def _on_sides(box: Floats) -> Floats:
    points: Floats = box[:2] + (np.array(SIDES) + 1) / 2 * box[2:]
    return points


def _turned(points: Floats, angle: float) -> Floats:
    """About the origin, clockwise on screen."""
    cos, sin = math.cos(angle), math.sin(angle)
    turned: Floats = points @ np.array([[cos, sin], [-sin, cos]])
    return turned
