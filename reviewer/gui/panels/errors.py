"""The AP that fixing each type of error would gain."""

from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView

from reviewer.analysis import tables
from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.nearest import start_from
from reviewer.analysis.tables.diagnosis import error_type_table
from reviewer.analysis.tables.figures import class_title
from reviewer.analysis.terms import overlap_name
from reviewer.analysis.tide import iou_limits
from reviewer.core.i18n import later, tr
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, row
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.screenshots import PictureMenu
from reviewer.gui.widgets.tables import Table

SHORTEST_SCALE = 0.01
"""A full bar is at least this much AP, so that trifles look small."""


class ErrorsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.caption = Table(tr("Error types")), Line()
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.pressed_cell.connect(self._open)
        self.set_body(self.table, row(self.caption, margins=(5, 0, 5, 2)), grow=self.table)
        PictureMenu(self)

    def job(self, view: View) -> Work[tuple[View, tables.Table]]:
        return lambda progress: (view, _error_types(view))

    def present(self, result: tuple[View, tables.Table]) -> None:
        view, table = result

        def detail(item: int) -> str:
            cells = {key: table[key].text(item) for key in ("meaning", "fp", "fn")}
            return tr("{meaning}\n{fp} FP and {fn} FN at this confidence. Click to see them.", **cells)

        measure, gains = self.fontMetrics().horizontalAdvance, table["recoverable"]
        width = max(measure(cause.title_for(view.scores.shape)) for cause in Cause) // measure("0") + 1
        columns = [
            Column.of(table["cause"], width=width, left=True, keys=None, tooltip=detail),
            Column.of(gains, width=0, keys=None, tooltip=detail, paint=partial(_paint_bar, gains)),
            Column.of(table["errors"], width=7, keys=None, tooltip=detail),
        ]
        self.table.show_items(len(table), columns)
        scores, caption = view.scores, later("{name} · AP at {overlap} {iou}, {protocol}")
        if not view.predictions.scored:
            caption = later("These predictions have no scores, so AP is undefined.")
        name = class_title(scores.scorer.classes, view.cls)
        setting = {"overlap": overlap_name(scores.shape), "iou": f"{scores.iou:.2f}"}
        self.caption.set_text(tr(caption, name=name, protocol=scores.scored_by, **setting))

    def _open(self, item: int) -> None:
        cause = Cause(item)
        self.session.show_examples(
            cause.title_for(self.session.scores.shape),
            lambda view: causes(view.scores).examples(cause, view.cls),
        )


def _error_types(view: View) -> tables.Table:
    """A review of masks that is reopened with edits compares only the edited images again."""
    scores, original = view.scores, view.original
    if scores.shape == "mask" and original and original.scorer.predictions is scores.scorer.predictions:
        start_from(original.scorer, iou_limits(scores.iou)[0])
    return error_type_table(scores, view.cls)


def _paint_bar(gains: tables.Column, painter: QPainter, cell: QRect, item: int) -> None:
    """A bar with its figure at the tip. The longest stands out."""
    colors, gain, room = theme.colors(), gains.values[item], QRectF(cell)
    largest = max(value or 0 for value in gains.values)
    full = max(room.width() - painter.fontMetrics().horizontalAdvance("100.0") - 8, 0)
    length, height = full * (gain or 0) / max(largest, SHORTEST_SCALE), min(room.height() - 7, 16)
    color = QColor(colors.accent)
    color.setAlphaF(1 if gain == largest else 0.5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(QRectF(room.left(), round(room.center().y() - height / 2), length, height), 2, 2)
    painter.setPen(QColor(colors.text if gain and gain == largest else colors.muted))
    painter.drawText(room.adjusted(length + 5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, gains.text(item))
