"""What a drag on the photo does. Each gesture previews boxes, and acts once, when the button is released."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt

from reviewer.core import geometry
from reviewer.core.arrays import Bools, Floats
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.state import editing
from reviewer.gui.state.session import Session
from reviewer.metrics.overlap import box_iou

REACH = 6
"""How near, in screen pixels, the mouse must be to a handle or a box."""

Handle = tuple[int, int]
"""Which side moves across and which down: -1 the first, 1 the second, 0 neither."""

HANDLES: dict[Handle, Qt.CursorShape] = {
    (-1, -1): Qt.CursorShape.SizeFDiagCursor,
    (1, 1): Qt.CursorShape.SizeFDiagCursor,
    (1, -1): Qt.CursorShape.SizeBDiagCursor,
    (-1, 1): Qt.CursorShape.SizeBDiagCursor,
    (-1, 0): Qt.CursorShape.SizeHorCursor,
    (1, 0): Qt.CursorShape.SizeHorCursor,
    (0, -1): Qt.CursorShape.SizeVerCursor,
    (0, 1): Qt.CursorShape.SizeVerCursor,
}


def handle_points(box: Floats) -> Floats:
    """(8, 2), in the order of `HANDLES`."""
    points: Floats = box[:2] + (np.array(list(HANDLES)) + 1) / 2 * box[2:]
    return points


def handle_at(boxes: Floats, at: QPointF) -> Handle | None:
    """`boxes` are the selected ones, (n, 4) in the widget. Only a single one has handles."""
    if len(boxes) != 1:
        return None
    gaps = np.abs(handle_points(boxes[0]) - (at.x(), at.y())).max(axis=1)
    reach = np.clip(boxes[0, 2:].min() / 3, 2, REACH + 1)  # a small box keeps a middle to move it by
    return list(HANDLES)[gaps.argmin()] if gaps.min() <= reach else None


def near(boxes: Floats, at: QPointF) -> Bools:
    """Which of (n, 4) boxes in the widget are under the mouse, or within its reach."""
    corners, point = geometry.to_corners(boxes), np.array([at.x(), at.y()])
    inside = (corners[:, :2] - REACH / 2 <= point) & (point <= corners[:, 2:] + REACH / 2)
    return np.asarray(inside.all(axis=1))


class Gesture:
    """Panning, and the base of the others."""

    def __init__(self, session: Session, viewport: Viewport, start: QPointF, handle: Handle = (0, 0)) -> None:
        self.session, self.viewport, self.start, self._last = session, viewport, start, start
        self.labels, self.handle = editing.selected_labels(session), handle
        self.origin = self.point = viewport.to_image(start)
        self.dragged = False

    def move(self, position: QPointF) -> None:
        self.dragged |= (position - self.start).manhattanLength() >= 4
        if self.dragged:
            self.point = self.viewport.to_image(position)
            if type(self) is Gesture:
                self.viewport.pan(position - self._last)
            self._last = position

    def boxes(self) -> list[Box]:
        """The preview, in image pixels."""
        return []

    def finish(self) -> None:
        """Called only after a real drag."""


class Span(Gesture):
    """The rectangle dragged out, within the image."""

    def boxes(self) -> list[Box]:
        corners = np.clip([*self.origin, *self.point], 0, self.viewport.frame * 2)
        return [geometry.as_box(geometry.from_corners(corners))]


class Lasso(Span):
    def finish(self) -> None:
        scene = self.session.scene
        inside = box_iou(scene.boxes, np.array(self.boxes()), np.ones(1, bool)) > 0.5
        self.session.select(scene.picks[entry] for entry in np.flatnonzero(inside))


class Move(Gesture):
    def boxes(self) -> list[Box]:
        dx, dy = np.subtract(self.point, self.origin).tolist()
        step = editing.kept_inside([label.box for label in self.labels], dx, dy, self.viewport.frame)
        return [editing.moved(label, *step).box for label in self.labels]

    def finish(self) -> None:
        moved = (replace(label, box=box) for label, box in zip(self.labels, self.boxes(), strict=True))
        editing.apply(self.session, list(zip(self.labels, moved, strict=True)), tr("Move or resize"))


class Resize(Move):
    def boxes(self) -> list[Box]:
        """The sides that the handle does not hold keep their exact values."""
        box = list(self.labels[0].box)
        for axis, side in enumerate(self.handle):
            if side:
                held, fixed = (box[axis], box[axis] + box[axis + 2])[::-side]
                held = min(max(held + self.point[axis] - self.origin[axis], 0), self.viewport.frame[axis])
                if held != fixed:
                    box[axis], box[axis + 2] = min(held, fixed), abs(held - fixed)
        return [(box[0], box[1], box[2], box[3])]
