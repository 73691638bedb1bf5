"""The widget that shows the current image's objects and turns the mouse into gestures."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from reviewer.core.i18n import tr
from reviewer.gui.canvas import gestures, painting, shapes, tools
from reviewer.gui.canvas.picking import under
from reviewer.gui.canvas.stage import Stage
from reviewer.gui.state import editing, selection
from reviewer.gui.state.handles import REACH, Handles
from reviewer.gui.state.outlines import bounds_of, skeletons_of
from reviewer.gui.state.point_handles import KeypointHandles, PointHandles, VertexHandles
from reviewer.gui.state.scene import Scene
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import tip

_Cursor, _Modifier = Qt.CursorShape, Qt.KeyboardModifier
_RESIZING = _Cursor.SizeHorCursor, _Cursor.SizeFDiagCursor, _Cursor.SizeVerCursor, _Cursor.SizeBDiagCursor
"""For each eighth of a turn, clockwise."""


class Canvas(Stage):
    drawn = Signal(object)
    """The user drew this `Label`. A new one has the id -1, and no class yet."""
    mode_changed = Signal()
    """Another tool, or its next step."""
    double_clicked = Signal()
    numbers_requested = Signal()
    """The user would rather type the new box."""
    menu_requested = Signal(QPoint)
    """At this place on the screen."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The photo and its boxes"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.tool: tools.Tool | None = None
        self._gesture: gestures.Gesture | None = None
        self._mouse: QPointF | None = None
        self._hovered: int | None = None
        self._held: tuple[Handles, int] | None = None
        """The handle under the mouse."""
        self._clicked_at = QPointF(-99, -99)

    def attach(self, session: Session | None) -> None:
        self.use(None)
        super().attach(session)
        if session:
            session.scene_changed.connect(self._new_scene)

    def use(self, tool: tools.Tool | None) -> None:
        """With None, the mouse selects and drags."""
        self.tool, self._gesture, self._held = tool, None, None
        self.setCursor(_Cursor.CrossCursor if tool else _Cursor.ArrowCursor)
        self.setToolTip("")
        self.mode_changed.emit()
        self.update()

    @property
    def handles(self) -> Handles | None:
        """Only a single selected label has any."""
        session = self.session if self.display.boxes else None
        return (
            selection.selected_handles(session, self.viewport.frame, self.viewport.scale) if session else None
        )

    def escape(self) -> None:
        if self.session and not self.tool and not self._gesture:
            self.session.select(())
            self.session.withdraw_proposal()
        self.use(None)

    def paint_objects(self, painter: QPainter, session: Session) -> None:
        gesture, tool = self._gesture, self.tool
        painting.paint_scene(painter, self.viewport, session, self.display, self._hovered)
        if gesture and gesture.dragged:
            gesture.paint(painter)
        if tool:
            tool.paint(painter, self._mouse, None if isinstance(gesture, gestures.Pan) else gesture)
        elif not gesture or not gesture.dragged or isinstance(gesture, gestures.Pan):
            handles, held = self._held or (self.handles, None)
            if handles:
                shapes.paint_handles(painter, self.viewport, handles, held)
        elif isinstance(gesture, gestures.Reshape) and gesture.handles.edits == "box" and self._mouse:
            painting.paint_crosshair(painter, self.viewport, self._mouse)

    def event(self, event: QEvent) -> bool:
        """A tool's own keys come before the window's."""
        kind = event.type()
        if kind in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress) and isinstance(event, QKeyEvent):
            action = self.tool and self.tool.action_for(event)
            if action:
                if kind == QEvent.Type.KeyPress:
                    action()
                    self._follow_tool()
                event.accept()
                return True
        return super().event(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = self._hovered = self._held = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, at = self.session, event.position()
        if not session or session.image < 0 or self._gesture:
            return
        start = session, self.viewport, at
        if event.button() != Qt.MouseButton.LeftButton:
            self._gesture = gestures.Pan(*start)
        elif self.tool:
            self._gesture = self.tool.gesture(*start)
        elif event.modifiers() & _Modifier.ShiftModifier:
            self._gesture = gestures.Lasso(*start)
        elif held := self._handle_at(at):
            self._gesture = gestures.Reshape(*start, held)
        else:
            self._gesture = (gestures.Move if self._on_selected_label(at) else gestures.Pan)(*start)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = at = event.position()
        if self._gesture:
            self._gesture.move(at)
        if self._gesture or self.tool:
            self.update()
        elif self.session:
            self._hover(self.session.scene, at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if not gesture:
            return
        gesture.move(at := event.position())
        if self.tool and not isinstance(gesture, gestures.Pan):
            self.tool.release(gesture, event)
            self._follow_tool()
        elif gesture.dragged:
            gesture.finish()
        elif isinstance(gesture, gestures.Reshape):
            if event.modifiers() & _Modifier.ControlModifier and (held := self._point_at(at)):
                editing.remove_point(gesture.session, *held)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._click(gesture.session, event)
        elif event.button() == Qt.MouseButton.RightButton:
            if not set(self._entries_at(gesture.session.scene, at)) & set(gesture.session.selected):
                self._click(gesture.session, event)
            self.menu_requested.emit(event.globalPosition().toPoint())
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.session and self.tool and self.tool.name == "draw" and event.key() in tools.ENTER:
            self.use(None)
            self.session.select(())
            self.numbers_requested.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The right button also pans, so its menu waits for the release."""
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.menu_requested.emit(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool or event.modifiers():
            self.mousePressEvent(event)
        elif self.session and (held := self._point_at(event.position())):
            if isinstance(handles := held[0], KeypointHandles):
                change = handles.label, handles.toggled(held[1])
                editing.apply(self.session, [change], tr("Change a keypoint's visibility"))
        elif self._on_selected_label(event.position()):
            self.double_clicked.emit()

    def _follow_tool(self) -> None:
        if (tool := self.tool) and tool.over:
            self.use(None)
            if tool.drawn:
                self.drawn.emit(tool.drawn)
        elif tool:
            self.mode_changed.emit()
        self.update()

    def _click(self, session: Session, event: QMouseEvent) -> None:
        """Select the smallest object under the mouse. Clicking it again goes on to the next larger."""
        hit = [session.scene.picks[entry] for entry in self._entries_at(session.scene, event.position())]
        again = (event.position() - self._clicked_at).manhattanLength() < REACH
        if event.modifiers() & (_Modifier.ControlModifier | _Modifier.ShiftModifier):
            session.select(set(session.selection) ^ set(hit[:1]))
        elif again and len(session.selection) == 1 and session.selection[0] in hit:
            session.select([hit[(hit.index(session.selection[0]) + 1) % len(hit)]])
        else:
            session.select(hit[:1])
        self._clicked_at = event.position()

    def _hover(self, scene: Scene, at: QPointF) -> None:
        before = self._hovered, self._held
        self._held = held = self._handle_at(at)
        self._hovered = None if held else next(iter(self._entries_at(scene, at)), None)
        if not held:
            self.setCursor(_Cursor.SizeAllCursor if self._on_selected_label(at) else _Cursor.ArrowCursor)
        elif (angle := held[0].direction(held[1])) is None:
            self.setCursor(_Cursor.PointingHandCursor)
        else:
            self.setCursor(_RESIZING[round(angle / math.pi * 4) % 4])
        if (self._hovered, held) != before:
            QToolTip.hideText()
            self.setToolTip(tip(self._tip(scene)))
            self.update()

    def _tip(self, scene: Scene) -> str:
        if self._held and isinstance(handles := self._held[0], KeypointHandles):
            return handles.name(self._held[1], skeletons_of(scene.view.labels))
        return scene.explain(self._hovered).text if self._hovered is not None and scene.scored else ""

    def _entries_at(self, scene: Scene, at: QPointF) -> list[int]:
        """The scene's entries under the mouse, smallest first."""
        shown = self.display.shows(scene)
        return [entry for entry in under(self.viewport, at, scene.bounds, scene.outlines) if shown[entry]]

    def _handle_at(self, at: QPointF) -> tuple[Handles, int] | None:
        """On a polygon's edge, that is a vertex which a drag would add."""
        handles, point = self.handles, np.array(self.viewport.to_image(at))
        if handles and (handle := handles.at(point)) is not None:
            return handles, handle
        return handles.split_at(point) if isinstance(handles, VertexHandles) else None

    def _point_at(self, at: QPointF) -> tuple[PointHandles, int] | None:
        """The selected label's own vertex or keypoint."""
        handles, point = self.handles, np.array(self.viewport.to_image(at))
        found = handles.at(point) if handles else None
        return (handles, found) if isinstance(handles, PointHandles) and found is not None else None

    def _on_selected_label(self, at: QPointF) -> bool:
        if not (self.session and self.display.boxes):
            return False
        boxes = self.session.review.labels.xywh[selection.selected_rows(self.session)]
        outlines = selection.selected_outlines(self.session, self.session.scene.shape)
        return bool(under(self.viewport, at, bounds_of(boxes, outlines), outlines))

    def _new_image(self) -> None:
        self._gesture = None
        super()._new_image()

    def _new_scene(self) -> None:
        self._hovered = self._held = None
        self._follow_tool()
