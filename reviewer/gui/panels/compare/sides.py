"""The current image under two runs, side by side."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from reviewer.analysis.comparison import Comparison
from reviewer.core.i18n import later, tr
from reviewer.gui.canvas.painting import box_title
from reviewer.gui.canvas.photo_view import BoxedPhoto, Outlines
from reviewer.gui.platform.photo_loader import PhotoCache
from reviewer.gui.state import browsing
from reviewer.gui.state.scene import Scene
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import Line, column, row, tool_button
from reviewer.metrics.match import Status


class Sides(QWidget):
    opened = Signal(int)
    """The user clicked the photo of side 0 (A) or 1 (B)."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: Comparison | None = None
        self._names = ("", "")
        photos, self.name, self.titles = PhotoCache(self), Line(), (Line(), Line())
        self.photos = BoxedPhoto(tr("Run A"), photos), BoxedPhoto(tr("Run B"), photos)
        both = row(margins=(8, 0, 8, 8), spacing=8)
        for side, (title, photo) in enumerate(zip(self.titles, self.photos, strict=True)):
            photo.setToolTip(tr("Click to open the image with this run."))
            photo.clicked.connect(partial(self.opened.emit, side))
            both.addLayout(column(title, photo, spacing=2, grow=photo))
        self.back = tool_button(tr("Previous image where the runs differ"), "chevron-left", self._step_back)
        self.on = tool_button(tr("Next image where the runs differ"), "chevron-right", self._step_on)
        self.setLayout(column(row(self.back, self.on, self.name, grow=self.name), both, spacing=0, grow=both))
        session.image_changed.connect(self._draw)

    def show_comparison(self, found: Comparison, names: tuple[str, str]) -> None:
        self._found, self._names = found, names
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        view, image, found = self._session.view, self._session.image, self._found
        if found is None or not self.isVisible() or found.a.scorer.labels.images is not view.images:
            return
        self.name.set_text(view.images.titles[image] if image >= 0 else tr("No image passes the filter."))
        sides = zip("AB", (found.a, found.b), self._names, self.titles, self.photos, strict=True)
        for letter, scores, name, title, photo in sides:
            scene = Scene.of(replace(view, scores=scores), image)
            tp, fp, fn = np.bincount(scene.status, minlength=len(Status))[:3].tolist()
            text = later("{side}: TP {tp}, FP {fp}, FN {fn} · {name}")
            if not scene.scored:
                text = later("{side}: not covered by both runs")
            title.set_text(tr(text, side=letter, name=name, tp=tp, fp=fp, fn=fn))
            photo.show_boxes(view.images, image, _outlines(scene))

    def _step(self, step: int) -> None:
        if self._found:
            differs = self._found.changes.per_image(self._session.view.cls) > 0
            if (image := browsing.neighbour(self._session, step, differs)) is None:
                self._session.said.emit(tr("The runs differ on no more images this way."))
            else:
                self._session.go_to(image)

    def _step_back(self) -> None:
        self._step(-1)

    def _step_on(self) -> None:
        self._step(1)


def _outlines(scene: Scene) -> list[Outlines]:
    """Only errors have captions, since the photos are small."""
    groups = []
    for status in (Status.IGNORED, Status.TP, Status.FN, Status.FP):
        entries = np.flatnonzero(scene.status == status)
        captions = [box_title(scene, entry) for entry in entries[scene.errors[entries]].tolist()]
        groups.append(Outlines(scene.boxes[entries], status, captions, scene.outlines_of(entries)))
    return groups
