"""What a drag on the photo does. Each gesture shows a preview, and acts once, when the button is released."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from reviewer.core import geometry
from reviewer.core.arrays import Floats
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.gui.canvas import shapes
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.state import editing, selection
from reviewer.gui.state.handles import Handles
from reviewer.gui.state.outlines import record_outline, skeletons_of
from reviewer.gui.state.session import Session
from reviewer.metrics.overlap import box_iou


class Gesture:
    """It only follows the mouse. `origin`, `point` and `trail` are in image pixels."""

    def __init__(self, session: Session, viewport: Viewport, start: QPointF) -> None:
        self.session, self.viewport, self.start = session, viewport, start
        self.origin = self.point = viewport.to_image(start)
        self.trail = [self.origin]
        self.dragged = False

    @property
    def step(self) -> Floats:
        return np.subtract(self.point, self.origin)

    def move(self, position: QPointF) -> None:
        self.dragged |= (position - self.start).manhattanLength() >= 4
        self.trail.append(self.viewport.to_image(position))
        if self.dragged:
            self.point = self.trail[-1]

    def paint(self, painter: QPainter) -> None:
        """The preview of a real drag."""

    def finish(self) -> None:
        """Called only after a real drag."""


class Pan(Gesture):
    def move(self, position: QPointF) -> None:
        super().move(position)
        if self.dragged:
            self.viewport.pan(position - self.start)
            self.start = position


class Span(Gesture):
    @property
    def box(self) -> Box:
        """The rectangle dragged out, within the image."""
        corners = np.clip([*self.origin, *self.point], 0, self.viewport.frame * 2)
        return geometry.as_box(geometry.from_corners(corners))

    def paint(self, painter: QPainter) -> None:
        shapes.paint_objects(painter, self.viewport, np.array([self.box]), (), None, 1)


class Lasso(Span):
    def finish(self) -> None:
        scene = self.session.scene
        inside = box_iou(scene.bounds, np.array([self.box]), np.ones(1, bool)) > 0.5
        self.session.select(scene.picks[entry] for entry in np.flatnonzero(inside))


class Move(Gesture):
    """Of the selected labels, with all their parts."""

    def __init__(self, session: Session, viewport: Viewport, start: QPointF) -> None:
        super().__init__(session, viewport, start)
        self.labels = selection.selected_labels(session)
        self._outlines = selection.selected_outlines(session, None)

    @property
    def shift(self) -> tuple[float, float]:
        dx, dy = self.step.tolist()
        return editing.kept_inside(self.labels, dx, dy, self.viewport.frame)

    def paint(self, painter: QPainter) -> None:
        dx, dy = self.shift
        boxes = np.array([label.box for label in self.labels]) + np.array([dx, dy, 0, 0])
        outlines = [
            outline and outline.transformed(np.ones(2), np.array([dx, dy])) for outline in self._outlines
        ]
        if self.session.scene.shape == "box":
            shapes.paint_faintly(painter, self.viewport, outlines)
            outlines = []
        shapes.paint_objects(painter, self.viewport, boxes, outlines, None, 1)

    def finish(self) -> None:
        shift = self.shift
        changes = [(label, editing.moved(label, *shift)) for label in self.labels]
        editing.apply(self.session, changes, tr("Move or resize"))


class Reshape(Gesture):
    """The drag of one handle."""

    def __init__(
        self, session: Session, viewport: Viewport, start: QPointF, held: tuple[Handles, int]
    ) -> None:
        super().__init__(session, viewport, start)
        self.handles, self.handle = held

    @property
    def label(self) -> Label:
        return self.handles.dragged(self.handle, self.step)

    def paint(self, painter: QPainter) -> None:
        label, view, old = self.label, self.viewport, self.handles
        outline = record_outline(label.shape, old.edits, skeletons_of(self.session.review.labels))
        shapes.paint_objects(painter, view, np.array([label.box]), [outline], None, 1)
        shapes.paint_handles(painter, view, old.after(label), self.handle)

    def finish(self) -> None:
        """Only what the handle holds is changed, whatever became of the label during the drag."""
        new, part = self.label, "box" if self.handles.edits == "box" else "shape"
        title = tr("Move or resize") if part == "box" else tr("Change the shape")
        if [label.id for label in selection.selected_labels(self.session)] == [new.id]:
            editing.change_selected(
                self.session, title, lambda old: replace(old, **{part: getattr(new, part)})
            )
