"""Painting a scene over its photo."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from reviewer.core import palette
from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Boxes
from reviewer.gui.canvas import shapes
from reviewer.gui.canvas.proposals import paint_proposal
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.platform.photo_loader import Photo
from reviewer.gui.state.difference import Difference
from reviewer.gui.state.outlines import bounds_of, outlines_of
from reviewer.gui.state.scene import Scene
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import overlay, theme
from reviewer.metrics.match import Status

MOST_CAPTIONS = 40
_CLEARANCE = 3
"""Between a shape and its caption, in screen pixels."""
STATUS_NAMES = {
    Status.TP: later("TP"),
    Status.FP: later("FP"),
    Status.FN: later("FN"),
    Status.IGNORED: later("ignored"),
    Status.BELOW: later("low"),
}


@dataclass
class Display:
    """What the user chose to see on the photo."""

    hidden: set[Status] = field(default_factory=set)
    boxes: bool = True
    captions: bool = True
    matched_labels: bool = False
    follow: bool = False
    """Zoom to each error that the keyboard moves to."""
    tone: tuple[int, int] = (0, 0)

    def shows(self, scene: Scene) -> Bools:
        by_status = [self.boxes and not (scene.scored and status in self.hidden) for status in Status]
        shown: Bools = np.array(by_status)[scene.status]
        return shown


def paint_photo(painter: QPainter, viewport: Viewport, photo: Photo | None) -> None:
    target, colors = viewport.image_rect, theme.colors()
    if photo is None or photo.picture is None:
        painter.fillRect(target, QColor(colors.raised))
        if photo:
            painter.setPen(QColor(colors.muted))
            flags = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(target.adjusted(16, 16, -16, -16), flags, photo.problem)
        return
    picture, ratio = photo.picture, painter.device().devicePixelRatioF()
    zoom = target.width() * ratio / picture.width()
    if abs(zoom - 1) * picture.width() <= 1:  # decoded for this very size, so it is only copied
        target = QRectF(target.x(), target.y(), picture.width() / ratio, picture.height() / ratio)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < 8)
    painter.drawImage(target, picture)


def paint_scene(
    painter: QPainter, viewport: Viewport, session: Session, display: Display, hovered: int | None
) -> None:
    scene, selected = session.scene, session.selected
    if not display.boxes:
        return
    if proposal := session.proposal:
        paint_proposal(painter, viewport, proposal.suspect, proposal.labels, scene.shape)
        return
    shown, boxes, labels = display.shows(scene), viewport.to_widget(scene.bounds), scene.view.labels
    if scene.shape != "box":
        boxes += _CLEARANCE * np.array([-1, -1, 2, 2])
    elif labels.shapes:
        shapes.paint_faintly(
            painter, viewport, outlines_of(labels, scene.label[shown & (scene.label >= 0)], None)
        )
    if display.matched_labels:
        _paint_rows(painter, viewport, scene, labels, scene.label[shown & (scene.status == Status.TP)], None)
    chosen = np.zeros(len(scene), bool)
    chosen[selected] = True
    thin = selected or shown.sum() > MOST_CAPTIONS * 2
    _outline(painter, viewport, scene, shown & ~chosen, 1 if thin else 2)

    lit = selected if hovered is None or hovered in selected else [*selected, hovered]
    captions = [_caption(scene, entry, boxes[entry]) for entry in lit[:MOST_CAPTIONS]]
    explained = lit if scene.scored and len(lit) <= MOST_CAPTIONS else []
    difference = scene.difference(selected[0]) if len(selected) == 1 and explained else Difference()
    for entry in lit:
        if difference.pixels is None or entry not in selected:
            _fill(painter, viewport, scene, entry)
    shapes.paint_tint(painter, viewport, difference)
    for entry in explained:
        captions += _paint_partner(painter, viewport, scene, entry)
    _outline(painter, viewport, scene, chosen, 3 if scene.scored and scene.shape == "box" else 2)
    shapes.paint_offsets(painter, viewport, difference, 2)
    if display.captions:
        others = np.flatnonzero(shown if shown.sum() <= MOST_CAPTIONS else shown & scene.errors).tolist()
        if len(others) <= MOST_CAPTIONS:
            captions += [_caption(scene, entry, boxes[entry]) for entry in others if entry not in lit]
    overlay.draw_captions(painter, captions, QRectF(0, 0, *viewport.widget))


def paint_crosshair(painter: QPainter, viewport: Viewport, at: QPointF) -> None:
    lines = [QLineF(0, at.y(), viewport.widget[0], at.y()), QLineF(at.x(), 0, at.x(), viewport.widget[1])]
    for color, style in ((overlay.SHADOW, Qt.PenStyle.SolidLine), (palette.LABEL, Qt.PenStyle.DashLine)):
        painter.setPen(QPen(QColor(color), 0, style))
        painter.drawLines(lines)


def _outline(painter: QPainter, viewport: Viewport, scene: Scene, entries: Bools, width: int) -> None:
    for status in (
        (Status.IGNORED, Status.BELOW, Status.TP, Status.FN, Status.FP) if scene.scored else (None,)
    ):
        own = np.flatnonzero(entries if status is None else entries & (scene.status == status.value))
        if len(own):
            shapes.paint_objects(painter, viewport, scene.boxes[own], scene.outlines_of(own), status, width)


def _fill(painter: QPainter, viewport: Viewport, scene: Scene, entry: int) -> None:
    tint = QColor(_color(scene, entry))
    tint.setAlpha(34)
    if not (outline := scene.outlines[entry] if scene.outlines else None):
        painter.fillRect(QRectF(*viewport.to_widget(scene.boxes[entry]).tolist()), tint)
    elif outline.rings:
        painter.fillPath(shapes.path_of(viewport, [outline]), tint)
    else:  # A skeleton has no inside, so it is drawn bolder.
        shapes.paint_outlines(painter, viewport, [outline], scene.status[entry] if scene.scored else None, 2)


def _paint_rows(
    painter: QPainter, viewport: Viewport, scene: Scene, table: Boxes, rows: Ints, status: int | None
) -> Floats:
    """Objects that are only there to compare with. Returns their bounds in the widget."""
    boxes, outlines = table.xywh[rows], outlines_of(table, rows, scene.shape)
    shapes.paint_objects(painter, viewport, boxes, outlines, status, 1 if status is None else 2)
    return viewport.to_widget(bounds_of(boxes, outlines))


def _color(scene: Scene, entry: int) -> str:
    return overlay.style_of(scene.status[entry] if scene.scored else None).color


def box_title(scene: Scene, entry: int) -> str:
    """Its class, and its score if it has one."""
    name, score = scene.class_name(entry), scene.score(entry)
    return name if score is None else f"{name} {score:.2f}"


def _caption(scene: Scene, entry: int, box: Floats) -> overlay.Caption:
    text, status = box_title(scene, entry), Status(scene.status[entry])
    if scene.scored and status != Status.TP:
        text = f"{tr(STATUS_NAMES[status])} · {text}"
    return box, text, _color(scene, entry)


def _paint_partner(painter: QPainter, viewport: Viewport, scene: Scene, entry: int) -> list[overlay.Caption]:
    """Outline the label or the unshown prediction that explains an entry, and return its caption."""
    why, view = scene.explain(entry), scene.view
    if why.label >= 0 and scene.prediction[entry] >= 0:
        box = _paint_rows(painter, viewport, scene, view.labels, np.array([why.label]), None)
        name = view.labels.classes[view.labels.cls[why.label]]
        obvious = scene.shape != "box" and name == scene.class_name(entry)  # It would only cover handles.
        return [] if obvious else [(box[0], tr("label: {name}", name=name), palette.LABEL)]
    if why.prediction >= 0 and why.prediction not in scene.prediction:
        table, row = view.predictions, why.prediction
        box = _paint_rows(painter, viewport, scene, table, np.array([row]), Status.BELOW)
        return [(box[0], f"{table.classes[table.cls[row]]} {table.score[row]:.2f}", palette.IGNORED)]
    return []
