"""The tools that take the left button over: drawing a box or a shape, and the brush."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPen

from reviewer.core import palette
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.gui.canvas import gestures, painting, shapes
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.state import editing, selection
from reviewer.gui.state.handles import REACH
from reviewer.gui.state.session import Session
from reviewer.gui.state.sketches import SKIPPED, Click, KeypointSketch, PolygonSketch, Sketch, brushed
from reviewer.gui.widgets import lines, overlay

ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


class Tool:
    """`name` is that of the command that chose it. The canvas puts it away once it is `over`."""

    gesture: type[gestures.Gesture] = gestures.Gesture

    def __init__(self, name: str, session: Session, viewport: Viewport) -> None:
        self.name, self.session, self.viewport = name, session, viewport
        self.drawn: Label | None = None
        """What it made. The id of a new label is -1."""

    @property
    def hint(self) -> str:
        raise NotImplementedError

    @property
    def over(self) -> bool:
        return self.drawn is not None

    def release(self, gesture: gestures.Gesture, event: QMouseEvent) -> None:
        raise NotImplementedError

    def paint(self, painter: QPainter, mouse: QPointF | None, gesture: gestures.Gesture | None) -> None:
        """`gesture` is its own, while the left button is down."""
        if mouse is not None:
            painting.paint_crosshair(painter, self.viewport, mouse)

    def action_for(self, event: QKeyEvent) -> Callable[[], None] | None:
        """What a key does, if this tool takes it from the window."""
        return None

    def finish(self) -> None:
        """Make the best of what there is."""


class BoxTool(Tool):
    gesture = gestures.Span

    @property
    def hint(self) -> str:
        return tr("Drag a box around the object. Esc cancels.")

    def release(self, gesture: gestures.Gesture, event: QMouseEvent) -> None:
        if isinstance(gesture, gestures.Span) and min(gesture.box[2:]) * self.viewport.scale >= 2:
            self.drawn = Label(-1, self.session.image, 0, gesture.box, 0)


class SketchTool(Tool):
    def __init__(self, name: str, session: Session, viewport: Viewport, sketch: Sketch) -> None:
        super().__init__(name, session, viewport)
        self.sketch, self._shape = sketch, session.review.shape

    @property
    def hint(self) -> str:
        return self.sketch.hint

    @property
    def over(self) -> bool:
        session, label = self.session, self.sketch.label
        left = session.image != label.image or session.review.shape != self._shape
        return super().over or left or (label.id >= 0 and selection.selected_labels(session) != [label])

    def release(self, gesture: gestures.Gesture, event: QMouseEvent) -> None:
        sketch, occluded = self.sketch, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        clicks = self._clicks(gesture.point, gesture, 1 if occluded else 2)
        gaps = [np.hypot(*np.subtract(c, clicks[-1])[:2]) * self.viewport.scale for c in sketch.clicks]
        if isinstance(sketch, PolygonSketch) and len(gaps) >= 3 and (gaps[0] <= REACH or gaps[-1] < 2):
            self.finish()
        elif not gaps or gaps[-1] >= 2 or (isinstance(sketch, KeypointSketch) and sketch.placing):
            self._add(clicks)

    def finish(self) -> None:
        self.drawn = self.sketch.result()
        if self.drawn is None and self.sketch.complete:
            self.sketch.clicks.clear()
        if self.drawn is None:
            self.session.said.emit(tr("That shape has no area yet."))

    def paint(self, painter: QPainter, mouse: QPointF | None, gesture: gestures.Gesture | None) -> None:
        if self.sketch.starts_with_drag and len(self.sketch.clicks) < 2:
            super().paint(painter, mouse, gesture)
        ahead = [] if mouse is None else self._clicks(self.viewport.to_image(mouse), gesture, 2)
        shapes.paint_outlines(painter, self.viewport, [self.sketch.preview(ahead)], None, 2)

    def action_for(self, event: QKeyEvent) -> Callable[[], None] | None:
        sketch = self.sketch
        if event.key() in ENTER and sketch.clicks:
            return self.finish
        if event.key() == Qt.Key.Key_Backspace or (
            sketch.clicks and event.matches(QKeySequence.StandardKey.Undo)
        ):
            return self._go_back
        if event.key() == Qt.Key.Key_Tab and isinstance(sketch, KeypointSketch) and sketch.placing:
            return lambda: self._add([SKIPPED])
        return None

    def _add(self, clicks: list[Click]) -> None:
        self.sketch.clicks += clicks
        if self.sketch.complete:
            self.finish()

    def _go_back(self) -> None:
        del self.sketch.clicks[-1:]

    def _clicks(self, point: tuple[float, float], gesture: gestures.Gesture | None, v: int) -> list[Click]:
        """Within the image."""
        drags = gesture and gesture.dragged and self.sketch.starts_with_drag and not self.sketch.clicks
        points = [gesture.origin, point] if gesture and drags else [point]
        return [(x, y, v) for x, y in np.clip(points, 0, self.viewport.frame).tolist()]


class Brush(Tool):
    """It paints or erases the selected label's raster. Each stroke is one undo step."""

    def __init__(self, name: str, session: Session, viewport: Viewport) -> None:
        super().__init__(name, session, viewport)
        self.erases = name == "erase"

    @property
    def hint(self) -> str:
        if self.erases:
            return tr("Drag to erase from the mask. {keys} change the size; Esc finishes.", keys="{ }")
        return tr("Drag to add to the mask. {keys} change the size; Esc finishes.", keys="{ }")

    @property
    def over(self) -> bool:
        return not selection.can_brush(self.session)

    def release(self, gesture: gestures.Gesture, event: QMouseEvent) -> None:
        session, (label,) = self.session, selection.selected_labels(self.session)
        assert label.shape
        trail, title = np.array(gesture.trail), tr("Erase") if self.erases else tr("Brush")
        if shape := brushed(label.shape, trail, session.brush_size, self.viewport.frame, self.erases):
            editing.apply(session, [(label, replace(label, shape=shape))], title)
        else:
            session.said.emit(tr("Nothing would be left of the mask. Press Del to delete the label."))

    def paint(self, painter: QPainter, mouse: QPointF | None, gesture: gestures.Gesture | None) -> None:
        width = self.session.brush_size * self.viewport.scale
        outlines = [outline for outline in selection.selected_outlines(self.session, "mask") if outline]
        painter.fillPath(shapes.path_of(self.viewport, outlines), QColor(255, 255, 255, 60))
        shapes.paint_outlines(painter, self.viewport, outlines, None, 2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if gesture:
            ink = QColor(overlay.SHADOW if self.erases else palette.LABEL)
            ink.setAlpha(shapes.TINT)
            painter.setPen(QPen(ink, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            trail = np.array([np.add(gesture.origin, 0.01), *gesture.trail])  # A lone point draws nothing.
            painter.drawPath(lines.path_of((), [trail], self.viewport.place))
        for color, thickness in ((overlay.SHADOW, 3), (palette.LABEL, 1)) if mouse is not None else ():
            painter.setPen(QPen(QColor(color), thickness))
            painter.drawEllipse(mouse or QPointF(), width / 2, width / 2)
