"""The headline figures. Each leads to its examples."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QToolBar, QToolButton, QWidget

from reviewer.analysis.tables.figures import distinct_figures
from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import tr
from reviewer.core.notes import cautions
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import FLUSH, Line, column, menu_text, row, tip, tool_button, widget_of
from reviewer.metrics.glossary import FIGURES, formatted
from reviewer.metrics.match import Status
from reviewer.review.calls.slicing import filter_text

SHOWN = ("map50", "map50_95", "precision", "recall", "f1", "tp", "fp", "fn", "ap")
"""AP is last, since it comes and goes with the IoU."""
_STATUSES = {"tp": Status.TP, "fp": Status.FP, "fn": Status.FN}


class Stat(QAbstractButton):
    """A title over a large number. Its size is fixed, so that a drag never shifts the row."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.title, self.value, self.change = name, tr(FIGURES[name].title), "–", ""
        self._large = QFont(self.font())
        self._large.setPointSizeF(self._large.pointSizeF() * 1.55)
        self._large.setWeight(QFont.Weight.DemiBold)
        self.setAccessibleName(self.title)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        large, small = QFontMetrics(self._large), self.fontMetrics()
        width = large.horizontalAdvance("00000" if FIGURES[name].is_count else "100.0")
        width += small.horizontalAdvance("+0.00") if name.startswith("map") else 0
        width = max(width, small.horizontalAdvance("AP at 0.00"))
        self.setFixedSize(width + 14, large.height() + small.height() + 2)

    def show_value(self, value: str, change: str = "") -> None:
        self.value, self.change = value, change
        self.setAccessibleDescription(value)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, font = theme.colors(), QFont(self._large)
        if len(self.value) > 5:
            font.setPointSizeF(font.pointSizeF() * 5.5 / len(self.value))
        baseline = self.height() - QFontMetrics(self._large).descent() - 1
        with QPainter(self) as painter:
            if self.isEnabled() and (self.underMouse() or self.hasFocus()):
                painter.fillRect(self.rect(), QColor(colors.raised))
            painter.setPen(colors.muted)
            painter.drawText(QPoint(7, self.fontMetrics().ascent() + 2), self.title)
            painter.setPen(colors.bad if self.change.startswith("-") else colors.good)
            painter.drawText(12 + QFontMetrics(font).horizontalAdvance(self.value), baseline, self.change)
            painter.setFont(font)
            status = _STATUSES.get(self.name)
            painter.setPen(colors.text if status is None else theme.status_color(status))
            painter.drawText(QPoint(7, baseline), self.value)


class Caution(QFrame):
    """What must be read before the figures. It takes no room while there is nothing."""

    def __init__(self, notes: QAction) -> None:
        super().__init__()
        self.setObjectName("caution")
        self.line = Line(lines=2, muted=False)
        button = tool_button(tr("See the notes"), "alert", notes.trigger, show_title=True)
        self.setLayout(row(self.line, button, margins=(8, 0, 4, 0), grow=self.line))
        self.hide()

    def show_texts(self, texts: list[str]) -> None:
        self.line.set_text(" ".join(texts))
        self.setVisible(bool(texts))


class Header(QToolBar):
    def __init__(self, scoring: QAction, notes: QAction, beside: QWidget) -> None:
        super().__init__(tr("Headline figures"))
        self.setObjectName("header")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self._session: Session | None = None
        self.stats = {name: Stat(name) for name in SHOWN}
        self.remark = Line(lines=2)
        self.protocol = QToolButton()
        self.protocol.setAccessibleName(scoring.text())
        self.protocol.setToolTip(tr("The scoring rules. Click to change them, or to see why tools disagree."))
        self.protocol.clicked.connect(scoring.trigger)
        self.caution = Caution(notes)
        figures = row(
            *self.stats.values(), beside, self.remark, self.protocol, margins=FLUSH, grow=self.remark
        )
        self.addWidget(widget_of(column(self.caution, figures, spacing=2)))
        for stat in self.stats.values():
            stat.clicked.connect(self._show_examples)

    def attach(self, session: Session | None) -> None:
        self._session = session
        self.setEnabled(session is not None)
        if session:
            session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        session = self._session
        view = session.view if session and session.view.has_run else None
        for name, stat in self.stats.items():
            value = view.scores.value(name, view.cls) if view else None
            before = view.original.value(name, view.cls) if view and view.original and "map" in name else None
            change = "" if value is None or before is None else f"{(value - before) * 100:+z.2f}"
            stat.show_value(formatted(name, value), change)
            stat.setEnabled(view is not None)
            stat.setToolTip(
                tip(with_overlap(FIGURES[name].explanation(), view.scores.shape if view else "box"))
            )
        if view:
            self.stats["ap"].title = tr("AP at {iou:.2f}", iou=view.scores.iou)
        self.stats["ap"].setVisible(view is not None and bool(distinct_figures(view.scores, ["ap"])))
        self.caution.show_texts(cautions(session.review.notes_of()) if session else [])
        self.remark.set_text(self._remark(session, session.view) if session else "")
        protocol = tr("Protocol: {name}", name=session.scores.scored_by) if session else ""
        self.protocol.setText(menu_text(protocol))

    def _remark(self, session: Session, view: View) -> str:
        review, parts = session.review, []
        if not view.has_run:
            return tr("No predictions yet.\nAdd some, or run a model, from the Model menu.")
        if len(review.runs) > 1 and review.run:
            name = self.fontMetrics().elidedText(review.run.name, Qt.TextElideMode.ElideMiddle, 160)
            parts.append(tr("Run: {name}.", name=name))
        if view.cls is not None:
            parts.append(tr("{name} only.", name=view.scores.scorer.classes[view.cls]))
        if view.setting.where:
            parts.append(filter_text(view.setting.where))
        if splits := view.scores.splits:
            each = (
                f"{name} {formatted('map50', scores.value('map50', view.cls))}"
                for name, scores in splits.items()
            )
            parts.append(tr("mAP50 by split: {figures}.", figures=", ".join(each)))
        if (done := view.scores.images) < len(view.images):
            parts.append(tr("Covers {done} of {total} images.", done=done, total=len(view.images)))
        if not view.original:
            return " ".join(parts)
        edits, taken = review.edit_count, review.from_model_count
        parts.append(tr("Labels edited in all: {edits}, from the model: {taken}.", edits=edits, taken=taken))
        original = tr(
            "On the original labels: mAP50 {map50}, mAP50-95 {map50_95}.",
            map50=formatted("map50", view.original.value("map50", view.cls)),
            map50_95=formatted("map50_95", view.original.value("map50_95", view.cls)),
        )
        return "\n".join((original, " ".join(parts)))

    def _show_examples(self) -> None:
        if self._session and isinstance(stat := self.sender(), Stat):
            self._session.show_figure(stat.name)
