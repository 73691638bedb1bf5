"""Painting objects by their shapes, and how a label and a prediction differ."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from reviewer.core import palette
from reviewer.core.arrays import Floats
from reviewer.core.crops import ShapeLines
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.state.difference import Difference
from reviewer.gui.state.handles import REACH, TURN, Handles, RotatedHandles
from reviewer.gui.state.outlines import Outline
from reviewer.gui.state.point_handles import KeypointHandles, PointHandles
from reviewer.gui.widgets import lines, overlay

OFFSET = "#FF6FD8"
"""Of the lines from predicted keypoints to their labels', which no status has."""
FAINT, TINT = 0.55, 120
"""The opacity of a shape that is not being compared, and the alpha of missed and extra pixels."""


def paint_objects(
    painter: QPainter,
    viewport: Viewport,
    boxes: Floats,
    outlines: Sequence[Outline],
    status: overlay.Look,
    width: int = 2,
) -> None:
    """Each of (n, 4) `boxes` in the image, or its outline where it has one. `outlines` may be empty."""
    plain = boxes[[outline is None for outline in outlines]] if outlines else boxes
    overlay.draw_status(painter, viewport.to_widget(plain), status, width)
    paint_outlines(painter, viewport, outlines, status, width)


def paint_outlines(
    painter: QPainter, viewport: Viewport, outlines: Sequence[Outline], status: overlay.Look, width: int
) -> None:
    if shaped := [outline for outline in outlines if outline]:
        style = overlay.style_of(status)
        lines.draw_path(painter, path_of(viewport, shaped), style, width)
        for outline in shaped:
            if len(outline.points):
                room = outline.bounds[2:].max() * viewport.scale / 50
                radius = min(max(room, 1.3), 2 + width * 0.6)
                lines.draw_dots(painter, viewport.place(outline.points), style.color, radius)


def paint_faintly(painter: QPainter, viewport: Viewport, outlines: Sequence[Outline]) -> None:
    painter.setOpacity(FAINT)
    paint_outlines(painter, viewport, outlines, None, 1)
    painter.setOpacity(1)


def paint_handles(painter: QPainter, viewport: Viewport, handles: Handles, held: int | None) -> None:
    """The one that is `held`, or under the mouse, is larger."""
    points = viewport.place(handles.points)
    if handles.edits in ("mask", "keypoints"):  # Typed coordinates are those of the box.
        painter.setOpacity(FAINT / 2)
        overlay.draw_status(painter, viewport.to_widget(np.array([handles.label.box])), None, 1)
        painter.setOpacity(1)
    if isinstance(handles, PointHandles):
        dots = np.column_stack([points, np.full(len(points), 2)])
        if posed := isinstance(handles, KeypointHandles):
            dots[:, 2] = handles.keypoints[:, 2]
        apart = min(handles.label.box[2:]) * viewport.scale / len(dots) ** 0.5
        lines.draw_dots(painter, dots[dots[:, 2] > 0], palette.LABEL, 3.8 if posed else 1.5 + (apart > 14))
        lines.draw_dots(painter, dots[[] if held is None else [held]], palette.LABEL, 5.5 if posed else 4.5)
        return
    if isinstance(handles, RotatedHandles):
        stalk = lines.path_of((), [handles.points[[handles.foot, TURN]]], viewport.place)
        lines.draw_path(painter, stalk, palette.STYLES["label"], 1)
        lines.draw_dots(painter, np.array([[*points[TURN], 2]]), palette.LABEL, 4 + (held == TURN))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QColor(overlay.SHADOW))
    painter.setBrush(QColor(palette.LABEL))
    half = 3 if handles.reach * viewport.scale > REACH else 2
    for x, y in points[:TURN].round().tolist():
        painter.drawRect(QRectF(x - half, y - half, 2 * half, 2 * half))


def path_of(viewport: Viewport, outlines: Sequence[ShapeLines]) -> QPainterPath:
    rings = [ring for outline in outlines for ring in outline.rings]
    limbs = [limb for outline in outlines if len(outline.limbs) for limb in outline.limbs]
    return lines.path_of(rings, limbs, viewport.place)


def paint_tint(painter: QPainter, viewport: Viewport, difference: Difference) -> None:
    """Missed pixels have the colour of an FN, and extra ones that of an FP."""
    if (pixels := difference.pixels) is not None:
        height, width = pixels.shape
        tint = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
        missed, extra = (TINT << 24 | QColor(color).rgb() & 0xFFFFFF for color in (palette.FN, palette.FP))
        tint.setColorTable([0, missed, extra, 0])
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, viewport.scale < 1)
        painter.drawImage(QRectF(*viewport.to_widget(np.array([*difference.corner, width, height]))), tint)


def paint_offsets(painter: QPainter, viewport: Viewport, difference: Difference, width: int) -> None:
    if difference.offsets is not None:
        lines.draw_path(
            painter, lines.path_of((), list(difference.offsets), viewport.place), palette.Style(OFFSET), width
        )
