"""The widget that shows the current photo, zoomed and panned. `Canvas` adds the objects on it."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from reviewer.core import geometry
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.gui.canvas import painting
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.platform.photo_loader import Photo, PhotoCache, Request
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state import browsing
from reviewer.gui.state.proposal import extent
from reviewer.gui.state.scene import Scene
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import single_shot


class Stage(QWidget):
    painted = Signal()
    """A photo, or the reason why there is none, is on screen."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(200, 150)
        self.session: Session | None = None
        self.viewport, self.display = Viewport(), painting.Display()
        self.photos = PhotoCache(self)
        self.photos.arrived.connect(self._take_photo)
        self.photo: Photo | None = None
        self._preview: Request | None = None
        self._soon, self._tracing = single_shot(self, self._look_ahead), Task(self)

    def attach(self, session: Session | None) -> None:
        self.session, self._preview = session, None
        self.photos.clear()
        if session:
            session.image_changed.connect(self._new_image)
            session.revealed.connect(self.reveal)
            session.pointed_at.connect(self._zoom_to_box)
        self._new_image()

    def paint_objects(self, painter: QPainter, session: Session) -> None:
        raise NotImplementedError

    def preview(self, path: str) -> None:
        """Show a photo while its dataset is still loading."""
        self._preview = Request(path, False, None, None)
        self.want_photos()

    def want_photos(self) -> None:
        wanted = self._requests()
        if self.session and (proposal := self.session.proposal):
            fitted = [self._fitted(self.session, image) for image in proposal.upcoming]
            wanted += [version for request in fitted for version in (request, request._replace(room=None))]
        elif self.session and self.session.image >= 0:
            wanted += [self._fitted(self.session, image) for image in browsing.upcoming(self.session)]
        self.photos.want(wanted)
        self._take_photo()

    def set_tone(self, brightness: int, contrast: int) -> None:
        """Each from -100 to 100."""
        self.display.tone = max(-100, min(brightness, 100)), max(-100, min(contrast, 100))
        self.want_photos()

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
        if not (session := self.session) or not (session.proposal or session.selected):
            return
        proposal = session.proposal
        boxes = extent(proposal.suspect, session.view) if proposal else session.scene.bounds[session.selected]
        self.viewport.zoom_to(boxes, keep_scale=not (zoom or self.display.follow))
        self.want_photos()
        self.update()

    def _zoom_to_box(self, box: Box) -> None:
        self.viewport.zoom_to(np.array([box]))
        self.want_photos()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        session = self.session
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colors().stage))
            if session and session.image >= 0:
                painting.paint_photo(painter, self.viewport, self.photo)
                self.paint_objects(painter, session)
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
        self._keep_proposal_in_sight()
        self._soon.start(60)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0018 ** event.angleDelta().y(), event.position())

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
            self._keep_proposal_in_sight()
        self.update()

    def _keep_proposal_in_sight(self) -> None:
        if self.session and self.session.proposal:
            self.viewport.zoom_to(extent(self.session.proposal.suspect, self.session.view))
            self._soon.start(20)

    def _new_image(self) -> None:
        self.photo = None
        self.viewport.fit()
        self._take_photo()
        self._soon.start(20)  # preparing the next ones now would compete with painting this one
        if not self.photo:
            self.want_photos()
        self._frame()

    def _look_ahead(self) -> None:
        """Decode the next photos, and trace the next image's masks."""
        self.want_photos()
        session = self.session
        if session and (session.view.labels.shapes or session.view.predictions.shapes):
            view, images = session.view, browsing.upcoming(session)[:1]
            self._tracing.start(
                lambda _: [Scene.of(view, image).traced() for image in images], lambda _: None
            )
