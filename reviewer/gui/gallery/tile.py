"""One tile: a crop with its boxes, over two lines of text."""

from abc import ABC, abstractmethod

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPixmap

from reviewer.analysis.causes import Cause
from reviewer.analysis.explain import Explanation
from reviewer.analysis.terms import overlap_name
from reviewer.core.arrays import Floats
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.tables import Boxes
from reviewer.gui.canvas import shapes
from reviewer.gui.canvas.painting import STATUS_NAMES
from reviewer.gui.canvas.proposals import paint_suspect
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.gallery.crops import Crop, Cut
from reviewer.gui.gallery.listing import Listing
from reviewer.gui.state.difference import Difference
from reviewer.gui.state.outlines import outlines_of
from reviewer.gui.state.proposal import extent
from reviewer.gui.state.scene import target_of
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import LEFT, RIGHT
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores
from reviewer.report.wording import VERDICTS
from reviewer.review.review import Review

_ROOMY = 180
"""In a smaller tile, a thick outline would bury its object."""
_Target = tuple[int, int, Box, Shape | None]


def caption_height(font: QFont) -> int:
    return 2 * QFontMetrics(font).height() + 5


def tile_of(listing: Listing, index: int, review: Review, side: int, ratio: float) -> "Tile":
    return (BoxTile if listing.lineup is None else SuspectTile)(listing, index, review, side, ratio)


class Tile(ABC):
    """Made when it comes into sight, and painted once more when its crop arrives."""

    name: str
    figure = ""
    """After the name: the confidence, or whatever else the tiles are sorted by."""
    lead: list[tuple[str, str]]
    """What the second line starts with, and in which colours."""
    remark: str
    overlap = ""
    reason: str

    def __init__(
        self, view: View, review: Review, target: _Target, framed: Floats, side: int, ratio: float
    ) -> None:
        """`framed` is the (n, 4) boxes that the crop is around."""
        (image, cls, box, shape), self._view, self.side, self.ratio = target, view, side, ratio
        self.image_name = view.images.titles[image]
        known = cls < len(review.classes)
        ruling = review.verdict_for(image, cls, box, view.scores, shape=shape) if known else None
        self.tags = review.tags_for(image, cls, box, view.scores, shape=shape) if known else []
        self.verdict = tr(VERDICTS[ruling.verdict]) if ruling else ""
        self.cut = Cut.around(view.images, image, framed, round(side * ratio))
        self._painted: tuple[Crop | None, QPixmap] | None = None

    @abstractmethod
    def paint_objects(self, painter: QPainter, viewport: Viewport) -> None: ...

    def pixmap(self, crop: Crop | None, font: QFont) -> QPixmap:
        if self._painted is None or self._painted[0] is not crop:
            pixmap = QPixmap(
                round(self.side * self.ratio), round((self.side + caption_height(font)) * self.ratio)
            )
            pixmap.setDevicePixelRatio(self.ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setFont(font)
                self._paint_caption(painter)
                self._paint_crop(painter, crop)
            self._painted = crop, pixmap
        return self._painted[1]

    def _paint_crop(self, painter: QPainter, crop: Crop | None) -> None:
        square, shape = QRectF(0, 0, self.side, self.side), QPainterPath()
        shape.addRoundedRect(square, 3, 3)
        painter.setClipPath(shape)
        painter.fillRect(square, QColor(theme.colors().stage))
        if crop is None:  # still decoding; most such tiles are scrolled past
            return
        if crop.picture:
            place = QRectF(QPointF(*crop.corner) / self.ratio, QSizeF(crop.picture.size()) / self.ratio)
            painter.drawImage(place, crop.picture)
        x, y, side = self.cut.window
        scale = self.side / side
        self.paint_objects(painter, Viewport(scale=scale, x=-x * scale, y=-y * scale))
        if marks := " ".join([self.verdict, *(f"#{tag}" for tag in self.tags)]).strip():
            metrics = painter.fontMetrics()
            marks = metrics.elidedText(marks, Qt.TextElideMode.ElideRight, self.side - 14)
            plate = QRect(
                4, 4, min(metrics.horizontalAdvance(marks) + 12, self.side - 8), metrics.height() + 4
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colors().button))
            painter.drawRoundedRect(plate, 3, 3)
            painter.setPen(QColor("white"))
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, marks)

    def _paint_caption(self, painter: QPainter) -> None:
        colors, metrics = theme.colors(), painter.fontMetrics()

        def write(line: QRect, text: str, color: str, align: Qt.AlignmentFlag = LEFT) -> int:
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.setPen(QColor(color))
            painter.drawText(line, align, shown)
            return metrics.horizontalAdvance(shown) + 5

        line = QRect(1, self.side + 4, self.side - 2, metrics.height())
        write(line.adjusted(0, 0, -write(line, self.figure, colors.muted, RIGHT), 0), self.name, colors.text)
        line.translate(0, metrics.height())
        for text, color in (*self.lead, (self.remark, colors.muted)):
            line.adjust(write(line, text, color), 0, 0, 0)
        if metrics.horizontalAdvance(self.overlap) <= line.width():
            write(line, self.overlap, colors.muted, RIGHT)


class BoxTile(Tile):
    """A label or a prediction in its status colour, with the other box on the same object."""

    def __init__(self, listing: Listing, index: int, review: Review, side: int, ratio: float) -> None:
        view, subjects = listing.view, listing.subjects
        self.why = why = listing.explain(index)
        self._objects = _objects(view.scores, why)
        target = _, cls, box, _ = target_of(view, subjects.label[index], subjects.prediction[index])
        one_object = why.kind != Cause.BOTH and why.status != Status.IGNORED
        framed = [table.xywh[row] for _, table, row in self._objects] if one_object else [np.array(box)]
        super().__init__(view, review, target, np.array(framed), side, ratio)

        names = max(view.labels.classes, view.predictions.classes, key=len)
        self.name, self.remark, self.reason = names[cls], why.cause, why.text
        if why.kind == Cause.WRONG_CLASS and why.status == Status.FP:
            self.remark = tr("Label: {name}", name=names[view.labels.cls[why.label]])
        elif why.kind == Cause.WRONG_CLASS:
            self.remark = tr("Model: {name}", name=names[view.predictions.cls[why.prediction]])
        both = why.status == Status.FP and listing.objects.label[index] >= 0
        statuses = (Status.FP, Status.FN) if both else (why.status,)
        self.lead = [(tr(STATUS_NAMES[status]), theme.status_color(status)) for status in statuses]
        self.overlap = "" if why.iou is None else f"{overlap_name(view.scores.shape)} {why.iou:.2f}"
        if listing.sort in ("tight", "loose"):
            self.figure, self.overlap = self.overlap, ""
        elif listing.sort in ("large", "small") and not view.images.nominal[target[0]]:
            self.figure = f"{box[2]:.0f}×{box[3]:.0f}"
        elif why.prediction >= 0 and view.predictions.scored:
            score = view.predictions.score[why.prediction]
            self.figure = f"{score:.2f}" if score >= 0.01 else f"{score:.3f}"

    def paint_objects(self, painter: QPainter, viewport: Viewport) -> None:
        scores = self._view.scores
        difference = Difference.of(scores.scorer, self.why.label, self.why.prediction)
        shapes.paint_tint(painter, viewport, difference)
        for status, table, row in self._objects:
            outlines = outlines_of(table, np.array([row]), scores.shape)
            width = 1 if status is None or (outlines[0] and self.side < _ROOMY) else 2
            shapes.paint_objects(painter, viewport, table.xywh[[row]], outlines, status, width)
        shapes.paint_offsets(painter, viewport, difference, 1)


class SuspectTile(Tile):
    """A suspect with its fix, as on the photo."""

    def __init__(self, listing: Listing, index: int, review: Review, side: int, ratio: float) -> None:
        assert listing.lineup is not None
        view, found = listing.view, listing.lineup.suspects
        self.suspect = suspect = found[index]
        target = suspect.image, int(found.cls[index]), suspect.box, found.target(index)[3]
        super().__init__(view, review, target, extent(suspect, view), side, ratio)
        self._labels, before, after = review.labels, suspect.before, suspect.after
        self.name, self.figure, self.reason = suspect.class_name, f"{suspect.score:.2f}", suspect.reason
        self.remark, self.overlap = suspect.title, tr("2 fixes") if suspect.alternatives else ""
        if before and after and before.cls != after.cls:
            fix, self.remark = f"→ {suspect.after_class_name}", ""
        elif before and after:
            fix, self.remark = tr("Edit by hand") if suspect.by_hand else tr("Move"), ""
        else:
            fix, self.remark = (tr("Remove"), self.remark) if before else (tr("Add"), "")
        self.lead = [(fix, theme.colors().good)]

    def paint_objects(self, painter: QPainter, viewport: Viewport) -> None:
        shape = self._view.scores.shape
        width = 2 if shape == "box" or self.side >= _ROOMY else 1
        paint_suspect(painter, viewport, self.suspect, self._labels, shape, width)


def _objects(scores: Scores, why: Explanation) -> list[tuple[int | None, Boxes, int]]:
    """Each status, table and row, the subject last. A found label is only there to compare with: None."""
    outlines: list[tuple[int | None, Boxes, int]] = []
    if why.label >= 0:
        status = int(scores.label_status[why.label])
        outlines.append((None if status == Status.TP else status, scores.scorer.labels, why.label))
    if why.prediction >= 0:
        status = int(scores.prediction_status(np.array([why.prediction]))[0])
        outlines.append((status, scores.scorer.predictions, why.prediction))
    return outlines[::-1] if why.status == Status.FN else outlines
