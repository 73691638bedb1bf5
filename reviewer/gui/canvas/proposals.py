"""Painting a suspect and its fix, on the photo and on a tile."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from reviewer.core import geometry, palette
from reviewer.core.arrays import Floats
from reviewer.core.i18n import tr
from reviewer.core.tables import Label, Labels
from reviewer.gui.canvas import shapes
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.state.outlines import bounds_of, outlines_of, record_outline, skeletons_of
from reviewer.gui.state.proposal import involved
from reviewer.gui.widgets import lines, overlay

if TYPE_CHECKING:
    from reviewer.analysis.suspects import Suspect

_MOST_NEIGHBOURS, _MOST_NAMED = 60, 5
_LABEL, _FIX = palette.STYLES["label"], palette.Style(palette.FIX, (10, 4))


def paint_suspect(
    painter: QPainter, viewport: Viewport, suspect: "Suspect", labels: Labels, shape: str, width: int
) -> list[overlay.Caption]:
    """The label is solid and its fix dashed; a label to remove is crossed out. Returns their captions.

    The other labels in sight are faint. Predictions are left out, since the question is about the labels.
    """

    def paint(label: Label, style: palette.Style, thickness: int) -> Floats:
        outlines = [record_outline(label.shape, shape, skeletons_of(labels))]
        shapes.paint_objects(painter, viewport, np.array([label.box]), outlines, style, thickness)
        box: Floats = viewport.to_widget(bounds_of(np.array([label.box]), outlines))[0]
        return box

    others = _paint_neighbours(painter, viewport, suspect, labels, shape)
    captions: list[overlay.Caption] = []
    for label in {
        fix.before.id: fix.before for fix in (suspect, *suspect.alternatives) if fix.before
    }.values():
        box = paint(label, _LABEL, width if label == suspect.before else max(width - 1, 1))
        captions.append((box, tr("label: {name}", name=labels.classes[label.cls]), palette.LABEL))
    before, after = suspect.before, suspect.after
    if after and before and (after.box, after.shape) == (before.box, before.shape):
        box = captions[0][0]  # Only the class changes.
    elif after:
        box = paint(after, _FIX, width)
    else:
        left, top, right, bottom = geometry.to_corners((box := captions[0][0])[None])[0]
        cross = np.array([[[left, top], [right, bottom]], [[left, bottom], [right, top]]])
        lines.draw_path(painter, lines.path_of((), list(cross), np.asarray), _FIX, max(width - 1, 1))
    corners = geometry.to_corners(np.array([box, *(caption[0] for caption in captions)]))
    start = corners[:, :2].min(axis=0)
    around = np.append(start, corners[:, 2:].max(axis=0) - start)  # No caption may lie on either outline.
    ours = [(box, suspect.suggestion, palette.FIX), *captions]
    return [*((around, text, color) for _, text, color in ours), *others]


def paint_proposal(
    painter: QPainter, viewport: Viewport, suspect: "Suspect", labels: Labels, shape: str
) -> None:
    """On the photo, with large captions."""
    captions = paint_suspect(painter, viewport, suspect, labels, shape, 3)
    painter.save()
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 1.2)
    painter.setFont(font)
    overlay.draw_captions(painter, captions, QRectF(0, 0, *viewport.widget), widest=420)
    painter.restore()


def _paint_neighbours(
    painter: QPainter, viewport: Viewport, suspect: "Suspect", labels: Labels, shape: str
) -> list[overlay.Caption]:
    """In a crowd, only the nearest. A few of those of other classes get captions."""
    span = labels.in_image(suspect.image)
    rows = np.arange(span.start, span.stop)[
        ~np.isin(labels.ids[span], [side.id for side in involved(suspect)])
    ]
    centres, (x, y, width, height) = labels.xywh[rows, :2] + labels.xywh[rows, 2:] / 2, suspect.box
    rows = rows[np.argsort(np.hypot(*(centres - (x + width / 2, y + height / 2)).T))[:_MOST_NEIGHBOURS]]
    boxes, outlines = labels.xywh[rows], outlines_of(labels, rows, shape)
    painter.setOpacity(shapes.FAINT)
    shapes.paint_objects(painter, viewport, boxes, outlines, None, 1)
    painter.setOpacity(1)
    placed = viewport.to_widget(bounds_of(boxes, outlines))
    named = zip(placed, (labels.classes[cls] for cls in labels.cls[rows]), strict=True)
    return [(box, name, palette.IGNORED) for box, name in named if name != suspect.class_name][:_MOST_NAMED]
