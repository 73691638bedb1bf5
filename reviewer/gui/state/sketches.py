"""Shapes that are drawn click by click, and strokes of the brush. All is in image pixels."""

from dataclasses import replace

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.crops import ShapeLines
from reviewer.core.geometry import as_box, from_corners
from reviewer.core.i18n import tr
from reviewer.core.shapes import Rotated, Shape, Skeleton
from reviewer.core.shapes.editing import bitmap_of, flat
from reviewer.core.shapes.run_lengths import Bitmap
from reviewer.core.tables import Label
from reviewer.gui.state.outlines import record_outline

Click = tuple[float, float, float]
"""x, y and, for a keypoint, its visibility."""
SKIPPED: Click = (0.0, 0.0, 0.0)


class Sketch:
    """What it draws goes to `label`, whose id is -1 if it is new."""

    def __init__(self, label: Label) -> None:
        self.label = label
        self.shape = label.shape or Shape()
        self.clicks: list[Click] = []

    @property
    def starts_with_drag(self) -> bool:
        """A drag gives its first two clicks."""
        return False

    @property
    def complete(self) -> bool:
        """It takes no more clicks."""
        return False

    @property
    def hint(self) -> str:
        raise NotImplementedError

    def preview(self, ahead: list[Click]) -> ShapeLines:
        """As it would be after some more clicks."""
        raise NotImplementedError

    def result(self) -> Label | None:
        """None while there is too little of it."""
        raise NotImplementedError

    def _around(self, points: Floats, shape: Shape) -> Label | None:
        box = as_box(from_corners(np.concatenate([points.min(axis=0), points.max(axis=0)])))
        if min(box[2:]) <= 0:
            return None
        return replace(self.label, box=box if self.label.id < 0 else self.label.box, shape=shape)


class RotatedSketch(Sketch):
    """The two ends of one side, then any point on the opposite side."""

    @property
    def starts_with_drag(self) -> bool:
        return True

    @property
    def complete(self) -> bool:
        return len(self.clicks) >= 3

    @property
    def hint(self) -> str:
        if len(self.clicks) < 2:
            return tr("Drag along one side of the object. Esc cancels.")
        return tr("Click on the opposite side. Backspace goes back; Esc cancels.")

    def preview(self, ahead: list[Click]) -> ShapeLines:
        points = _places(self.clicks + ahead)
        return ShapeLines([_rectangle(points)]) if len(points) >= 3 else ShapeLines(limbs=_chain(points))

    def result(self) -> Label | None:
        if not self.complete:
            return None
        corners = _rectangle(_places(self.clicks))
        empty = Rotated(corners[None].copy()).area()[0] < 1
        return None if empty else self._around(corners, Shape(corners=flat(corners)))


class PolygonSketch(Sketch):
    """It becomes another part of the label's mask."""

    @property
    def hint(self) -> str:
        return tr("Click each vertex, then the first again or Enter. Backspace goes back; Esc cancels.")

    def preview(self, ahead: list[Click]) -> ShapeLines:
        placed = np.column_stack([_places(self.clicks), np.full(len(self.clicks), 2)])
        return ShapeLines(limbs=_chain(_places(self.clicks + ahead)), points=placed)

    def result(self) -> Label | None:
        if len(points := _places(self.clicks)) < 3:
            return None
        ring = flat(points)
        return self._around(points, replace(self.shape, polygons=(*self.shape.polygons, ring)))


class KeypointSketch(Sketch):
    """Two corners of a new label's box, and then each point that the label lacks."""

    def __init__(self, label: Label, skeleton: Skeleton) -> None:
        super().__init__(label)
        self.skeleton, self._corners = skeleton, 2 * (label.id < 0)
        self._points = np.array(self.shape.keypoints or SKIPPED * len(skeleton.names), float).reshape(-1, 3)
        self.missing = np.flatnonzero(self._points[:, 2] <= 0)

    @property
    def starts_with_drag(self) -> bool:
        return self._corners > 0

    @property
    def placing(self) -> bool:
        """The next click is a keypoint."""
        return len(self.clicks) >= self._corners

    @property
    def complete(self) -> bool:
        return len(self.clicks) >= self._corners + len(self.missing)

    @property
    def hint(self) -> str:
        if not self.placing or self.complete:
            return tr("Drag a box around the object. Esc cancels.")
        name = self.skeleton.names[self.missing[len(self.clicks) - self._corners]]
        return tr("Click “{name}”, with Shift if occluded. Tab skips it; Enter finishes.", name=name)

    def preview(self, ahead: list[Click]) -> ShapeLines:
        clicks = self.clicks + ahead
        outline = record_outline(self._shape(clicks), "keypoints", [self.skeleton]) or ShapeLines()
        if not self._corners or len(clicks) < 2:
            return outline
        box = from_corners(_places(clicks[:2]).ravel())
        return replace(outline, rings=[Rotated.upright(box[None]).corners[0]])

    def result(self) -> Label | None:
        if not self._corners:
            return replace(self.label, shape=self._shape(self.clicks))
        return self._around(_places(self.clicks[:2]), self._shape(self.clicks)) if self.placing else None

    def _shape(self, clicks: list[Click]) -> Shape:
        points = self._points.copy()
        for point, click in zip(self.missing, clicks[self._corners :], strict=False):
            points[point] = click if click[2] else points[point]
        return replace(self.shape, keypoints=flat(points), skeleton=self.skeleton.name)


def brushed(
    shape: Shape, stroke: Floats, width: float, frame: tuple[float, float], erase: bool
) -> Shape | None:
    """A raster after a stroke through (points, 2) with a round brush. None if no pixel is left."""
    import cv2

    size, old = np.array(shape.size), bitmap_of(shape)
    scale = size / frame
    stroke, width = stroke * scale, width * float(scale.mean())
    corner = np.array([old.left, old.top])
    low = np.minimum(np.floor(stroke.min(axis=0) - width).clip(0, size), corner).astype(int)
    high = np.maximum(np.ceil(stroke.max(axis=0) + width).clip(0, size), corner + old.pixels.shape[::-1])
    pixels = np.zeros((high - low).astype(int)[::-1], np.uint8)
    left, top = corner - low
    pixels[top:, left:][: old.pixels.shape[0], : old.pixels.shape[1]] = old.pixels
    line = (np.floor(np.vstack([stroke[:1], stroke])) - low).astype(np.int32)
    cv2.polylines(pixels, [line], False, (0 if erase else 1,), max(round(width) - 1, 1))
    new = Bitmap(int(low[0]), int(low[1]), pixels > 0)
    return replace(shape, runs=new.encoded(shape.size)) if pixels.any() else None


def _places(clicks: list[Click]) -> Floats:
    return np.array(clicks, float).reshape(-1, 3)[:, :2]


def _chain(points: Floats) -> Floats:
    return np.stack([points[:-1], points[1:]], axis=1)


def _rectangle(points: Floats) -> Floats:
    """(4, 2) clockwise on screen, with a side from the first point to the second."""
    first, second, opposite = points[:3]
    along = second - first
    across = np.array([-along[1], along[0]])
    depth = (opposite - first) @ across / max(along @ along, 1e-12)
    first, second = (first, second) if depth >= 0 else (second, first)
    return np.array([first, second, second + depth * across, first + depth * across])
