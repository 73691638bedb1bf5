"""The widget that shows the current image and turns the mouse into gestures."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from reviewer.core import geometry
from reviewer.core.arrays import Floats
from reviewer.core.i18n import tr
from reviewer.gui.canvas import gestures, painting
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.platform.photo_loader import Photo, PhotoCache, Request
from reviewer.gui.state import browsing, editing
from reviewer.gui.state.scene import Scene
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import single_shot, tip


class Canvas(QWidget):
    drawn = Signal(tuple)
    """The user dragged out this new box."""
    painted = Signal()
    """A photo, or the reason why there is none, is on screen."""
    mode_changed = Signal()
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
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(200, 150)
        self.session: Session | None = None
        self.viewport, self.display = Viewport(), painting.Display()
        self.photos = PhotoCache(self)
        self.photos.arrived.connect(self._take_photo)
        self.photo: Photo | None = None
        self.drawing = False
        self._preview: Request | None = None
        self._gesture: gestures.Gesture | None = None
        self._mouse: QPointF | None = None
        self._hovered: int | None = None
        self._clicked_at = QPointF(-99, -99)
        self._soon = single_shot(self, self.want_photos)

    def attach(self, session: Session | None) -> None:
        self.session, self._preview = session, None
        self.photos.clear()
        self.set_drawing(False)
        if session:
            session.image_changed.connect(self._new_image)
            session.scene_changed.connect(self._new_scene)
            session.revealed.connect(self.reveal)
        self._new_image()

    def preview(self, path: str) -> None:
        """Show a photo while its dataset is still loading."""
        self._preview = Request(path, False, None, None)
        self.want_photos()

    def want_photos(self) -> None:
        wanted = self._requests()
        if self.session and self.session.image >= 0:
            wanted += [self._fitted(self.session, image) for image in browsing.upcoming(self.session)]
        self.photos.want(wanted)
        self._take_photo()

    def set_tone(self, brightness: int, contrast: int) -> None:
        """Each from -100 to 100."""
        self.display.tone = max(-100, min(brightness, 100)), max(-100, min(contrast, 100))
        self.want_photos()

    def set_drawing(self, drawing: bool) -> None:
        self.drawing, self._gesture = drawing, None
        self.setCursor(Qt.CursorShape.CrossCursor if drawing else Qt.CursorShape.ArrowCursor)
        self.mode_changed.emit()
        self.update()

    def escape(self) -> None:
        if self.session and not self.drawing and not self._gesture:
            self.session.select(())
        self.set_drawing(False)

    def fit(self) -> None:
        self.viewport.fit()
        self.update()

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        self.viewport.zoom(factor, QPointF(self.rect().center()) if around is None else around)
        self.want_photos()
        self.update()

    def pan(self, across: int, down: int) -> None:
        """Look a step further that way."""
        self.viewport.pan(QPointF(-np.sign(across) * self.width() / 8, -np.sign(down) * self.height() / 8))
        self.update()

    def reveal(self, zoom: bool) -> None:
        if self.session and (selected := self.session.selected):
            boxes = self.session.scene.boxes[selected]
            self.viewport.zoom_to(boxes, keep_scale=not (zoom or self.display.follow))
            self.want_photos()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        session = self.session
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors().stage))
            if session and session.image >= 0:
                painting.paint_photo(painter, self.viewport, self.photo)
                self._paint_boxes(painter, session)
            elif self.photo:
                painting.paint_photo(painter, self.viewport, self.photo)
            elif session:
                painter.setPen(QColor(theme.colors().muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, tr("No image passes the filter."))
        if self.photo:
            self.painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.viewport.widget = self.width(), self.height()
        if self.viewport.fitted:
            self.viewport.fit()
        self._soon.start(60)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0018 ** event.angleDelta().y(), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = self._hovered = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, at = self.session, event.position()
        if not session or session.image < 0 or self._gesture:
            return
        start = session, self.viewport, at
        if event.button() != Qt.MouseButton.LeftButton:
            self._gesture = gestures.Gesture(*start)
        elif self.drawing:
            self._gesture = gestures.Span(*start)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._gesture = gestures.Lasso(*start)
        elif handle := gestures.handle_at(self._selected_boxes(), at):
            self._gesture = gestures.Resize(*start, handle)
        else:
            self._gesture = (gestures.Move if self._on_selected_label(at) else gestures.Gesture)(*start)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = at = event.position()
        if self._gesture:
            self._gesture.move(at)
        if self._gesture or self.drawing:
            self.update()
        elif self.session:
            self._hover(self.session.scene, at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if not gesture:
            return
        gesture.move(at := event.position())
        if type(gesture) is gestures.Span:
            if min(gesture.boxes()[0][2:]) * self.viewport.scale >= 2:
                self.set_drawing(False)
                self.drawn.emit(gesture.boxes()[0])
        elif gesture.dragged:
            gesture.finish()
        elif event.button() == Qt.MouseButton.LeftButton and not isinstance(gesture, gestures.Resize):
            self._click(gesture.session, event)
        elif event.button() == Qt.MouseButton.RightButton:
            if not set(self._entries_at(gesture.session.scene, at)) & set(gesture.session.selected):
                self._click(gesture.session, event)
            self.menu_requested.emit(event.globalPosition().toPoint())
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.session and self.drawing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.set_drawing(False)
            self.session.select(())
            self.numbers_requested.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The right button also pans, so its menu waits for the release."""
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.menu_requested.emit(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._on_selected_label(event.position()):
            self.double_clicked.emit()

    def _paint_boxes(self, painter: QPainter, session: Session) -> None:
        gesture = self._gesture if self._gesture and self._gesture.dragged else None
        painting.paint_scene(painter, self.viewport, session, self.display, self._hovered)
        preview = gesture.boxes() if gesture else []
        boxes = self.viewport.to_widget(np.array(preview)) if preview else self._selected_boxes()
        if preview or self.display.boxes:
            handles = len(boxes) == 1 and not isinstance(gesture, gestures.Span)
            painting.paint_selected(painter, boxes, outline=bool(preview), handles=handles)
        if self._mouse is not None and (self.drawing or isinstance(gesture, gestures.Resize)):
            painting.paint_crosshair(painter, self.viewport, self._mouse)

    def _click(self, session: Session, event: QMouseEvent) -> None:
        """Select the smallest box under the mouse. Clicking it again goes on to the next larger."""
        under = [session.scene.picks[entry] for entry in self._entries_at(session.scene, event.position())]
        again = (event.position() - self._clicked_at).manhattanLength() < gestures.REACH
        if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier):
            session.select(set(session.selection) ^ set(under[:1]))
        elif again and len(session.selection) == 1 and session.selection[0] in under:
            session.select([under[(under.index(session.selection[0]) + 1) % len(under)]])
        else:
            session.select(under[:1])
        self._clicked_at = event.position()

    def _hover(self, scene: Scene, at: QPointF) -> None:
        handle = gestures.handle_at(self._selected_boxes(), at)
        plain = Qt.CursorShape.SizeAllCursor if self._on_selected_label(at) else Qt.CursorShape.ArrowCursor
        self.setCursor(gestures.HANDLES[handle] if handle else plain)
        if (hovered := next(iter(self._entries_at(scene, at)), None)) != self._hovered:
            self._hovered = hovered
            QToolTip.hideText()
            self.setToolTip(tip(scene.explain(hovered).text) if hovered is not None and scene.scored else "")
            self.update()

    def _entries_at(self, scene: Scene, at: QPointF) -> list[int]:
        """The scene's entries under the mouse, smallest first."""
        boxes = self.viewport.to_widget(scene.boxes)
        entries = np.flatnonzero(gestures.near(boxes, at) & self.display.shows(scene))
        return sorted(entries.tolist(), key=lambda entry: boxes[entry, 2] * boxes[entry, 3])

    def _selected_boxes(self) -> Floats:
        labels = editing.selected_labels(self.session) if self.session and self.display.boxes else []
        return self.viewport.to_widget(np.array([label.box for label in labels]).reshape(-1, 4))

    def _on_selected_label(self, at: QPointF) -> bool:
        return bool(gestures.near(self._selected_boxes(), at).any())

    def _fitted(self, session: Session, image: int) -> Request:
        width, height = (round(side * self.devicePixelRatioF()) for side in self.viewport.room)
        return Request.of(session.view.images, image, (width, height), self.display.tone)

    def _requests(self) -> list[Request]:
        """The versions of the current photo to show, the best last."""
        if not self.session or self.session.image < 0:
            return [self._preview] if self._preview else []
        fitted = self._fitted(self.session, self.session.image)
        return [fitted] if self.viewport.fitted else [fitted, fitted._replace(room=None)]

    def _take_photo(self) -> None:
        photo = next((p for request in self._requests()[::-1] if (p := self.photos.get(request))), self.photo)
        if photo is not self.photo:
            self.photo = photo
            self._frame()

    def _frame(self) -> None:
        """The image's size is the declared one, else the photo's, else enough for its boxes."""
        requests = self._requests()
        frame = (requests[0].size if requests else None) or (self.photo.size if self.photo else None)
        if frame is None and self.session:
            extent = geometry.to_corners(self.session.scene.boxes)[:, 2:].max(axis=0, initial=100)
            frame = float(extent[0] * 1.1), float(extent[1] * 1.1)
        if frame and frame != self.viewport.frame:
            self.viewport.frame = frame
            self.viewport.fit()
        self.update()

    def _new_image(self) -> None:
        self.photo = self._gesture = None
        self.viewport.fit()
        self._take_photo()
        if self.photo:
            self._soon.start(20)  # decoding the next ones now would compete with painting this one
        else:
            self.want_photos()
        self._frame()

    def _new_scene(self) -> None:
        self._hovered = None
        self.update()
