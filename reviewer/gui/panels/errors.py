"""What each type of error costs."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.costs import recoverable
from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, row
from reviewer.gui.widgets.screenshots import PictureMenu
from reviewer.gui.widgets.tables import Column, Table

SHORTEST_SCALE = 0.01
"""A full bar is at least this much AP, so that trifles look small."""


class Chart(NamedTuple):
    """The lists follow `Cause`."""

    gains: list[float | None]
    counts: list[int]
    details: list[str]
    caption: str


def chart(view: View) -> Chart:
    scores, cls = view.scores, view.cls
    found, column = causes(scores), -1 if cls is None else cls
    details = [
        tr(
            "{meaning}\n{fp} FP and {fn} FN at this confidence. Click to see them.",
            meaning=cause.meaning,
            fp=f"{found.fp[cause, column]:,}",
            fn=f"{found.fn[cause, column]:,}",
        )
        for cause in Cause
    ]
    name = tr("All classes") if cls is None else scores.scorer.classes[cls]
    if view.predictions.scored:
        caption = tr(
            "{name} · AP at IoU {iou}, {protocol}",
            name=name,
            iou=f"{scores.iou:.2f}",
            protocol=scores.protocol,
        )
    else:
        caption = tr("These predictions have no scores, so AP is undefined.")
    gains = [recoverable(scores, cause, cls) for cause in Cause]
    return Chart(gains, [found.count(cause, cls) for cause in Cause], details, caption)


def _points(gain: float | None) -> str:
    return "–" if gain is None else f"+{gain * 100:.1f}"


class ErrorsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.caption = Table(tr("Error types")), Line()
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.pressed_cell.connect(self._open)
        footer = row(margins=(5, 0, 5, 2))
        footer.addWidget(self.caption, 1)
        self.body.addWidget(self.table, 1)
        self.body.addLayout(footer)
        PictureMenu(self)

    def job(self, view: View) -> Work[Chart]:
        return lambda progress: chart(view)

    def present(self, result: Chart) -> None:
        gains, counts, details, caption = result
        titles = [cause.title for cause in Cause]
        width = max(
            map(self.fontMetrics().horizontalAdvance, titles)
        ) // self.fontMetrics().horizontalAdvance("0")
        gain_help = tr(
            "The points of AP that fixing only this type would add. Like AP, it covers predictions of "
            "every confidence. The gains do not add up. For Missed, it is the gain from finding the labels "
            "counted here."
        )
        count_help = tr("The errors at this confidence. An FP and the FN on the same object count once.")
        detail = details.__getitem__
        columns = [
            Column(tr("Error"), titles.__getitem__, width + 1, left=True, tooltip=detail),
            Column(
                tr("AP gain if fixed"),
                lambda n: _points(gains[n]),
                tooltip=detail,
                help=gain_help,
                paint=partial(_paint_bar, gains),
            ),
            Column(tr("Count"), lambda n: f"{counts[n]:,}", 7, tooltip=detail, help=count_help),
        ]
        self.table.show_items(len(Cause), columns)
        self.caption.set_text(caption)

    def _open(self, item: int) -> None:
        cause = Cause(item)
        self.session.show_examples(cause.title, lambda view: causes(view.scores).examples(cause, view.cls))


def _paint_bar(gains: list[float | None], painter: QPainter, cell: QRect, item: int) -> None:
    """A bar with its figure at the tip. The longest stands out."""
    colors, gain, room = theme.colors(), gains[item], QRectF(cell)
    largest = max(value or 0 for value in gains)
    full = max(room.width() - painter.fontMetrics().horizontalAdvance("+00.0") - 8, 0)
    length, height = full * (gain or 0) / max(largest, SHORTEST_SCALE), min(room.height() - 7, 16)
    color = QColor(colors.accent)
    color.setAlphaF(1 if gain == largest else 0.5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(QRectF(room.left(), round(room.center().y() - height / 2), length, height), 2, 2)
    painter.setPen(QColor(colors.text if gain and gain == largest else colors.muted))
    painter.drawText(room.adjusted(length + 5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, _points(gain))
