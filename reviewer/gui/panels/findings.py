"""Where the model is weak: the findings in sentences, then every slice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidgetItem, QMenu

from reviewer.analysis.findings import Finding, findings, no_findings
from reviewer.analysis.findings.weak_slices import FEWEST_LABELS
from reviewer.analysis.photo_traits import MEASURED_UNASKED, Traits, photo_traits
from reviewer.analysis.slices import Slice, slices
from reviewer.analysis.tables.diagnosis import ap_columns, slice_table
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Images
from reviewer.gui.panel import Panel
from reviewer.gui.panels.group_filter import toggle
from reviewer.gui.platform.tasks import Task, Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import ProgressBar, SentenceList, label, row, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.match import Status

_ICONS = {
    "leakage": "content-duplicate",
    "cost": "chart-bar",
    "recall": "alert-outline",
    "precision": "alert-outline",
    "rare": "scale-unbalanced",
    "loose": "vector-difference",
    "class": "tag-outline",
    "unlabelled": "image-off-outline",
    "confusion": "swap-horizontal",
    "threshold": "tune-variant",
    "low_confidence": "help-circle-outline",
    "family": "file-multiple-outline",
    "angle": "angle-acute",
    "keypoints": "run",
    "size": "resize",
    "aspect": "aspect-ratio",
    "crowding": "select-group",
    "position": "crosshairs",
    "brightness": "brightness-6",
    "blur": "blur",
    "folder": "folder-outline",
}
_ERRORS = later("Errors ({slice})"), ()
_MISSES = later("False negatives ({slice})"), (Status.FN,)
_OPENS: dict[str, tuple[str, tuple[Status, ...]]] = {
    "labels": (later("Labels ({slice})"), (Status.TP, Status.FN)),
    "recall": _MISSES,
    "fp": (later("False positives ({slice})"), (Status.FP,)),
    "fn": _MISSES,
}
"""What a click in each column shows, where that is not `_ERRORS`."""


class SlicesPanel(Panel):
    lane = "analysis"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.findings, self.table = _FindingList(self._open_finding), Table(tr("Slices"))
        self._found: Sequence[Finding] = ()
        self._slices: Sequence[Slice] = ()
        self._images: Images | None = None
        self._traits: Traits | None = None
        self.measuring = Task(self)
        self._bar = ProgressBar()
        self._bar.setMaximumWidth(120)
        self.measure_button = tool_button(
            tr("Measure brightness and blur"), "brightness-6", self._measure, show_title=True
        )
        self.stop_button = tool_button(tr("Stop measuring the photos"), "close", self._stop)
        controls = self._bar, self.stop_button, self.measure_button
        above = row(label(tr("Findings"), "heading"), margins=(8, 8, 8, 4))
        between = row(label(tr("Slices"), "heading"), None, *controls, margins=(8, 8, 8, 0))
        self.set_body(above, self.findings, between, self.table, grow=self.table)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.pressed_cell.connect(self._open_slice)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._offer_filter)
        session.marks_changed.connect(self.refresh)
        self.measuring.progressed.connect(self._bar.advance)
        self._show_measuring(False)

    def job(self, view: View) -> Work[tuple[list[Finding], list[Slice], str]]:
        if view.images is not self._images:
            self._images, self._traits = view.images, None
            self._stop()
            if len(view.images) <= MEASURED_UNASKED and any(view.images.paths):
                self._measure()
        traits, gather = self._traits, self.session.review.gather_facets()

        def work(progress: object) -> tuple[list[Finding], list[Slice], str]:
            arguments = view.scores, view.cls, traits, gather()
            return findings(*arguments), slices(*arguments), no_findings(view.scores, view.cls)

        return work

    def present(self, result: tuple[list[Finding], list[Slice], str]) -> None:
        self._found, self._slices, otherwise = result
        self.findings.show_findings(self._found, otherwise)
        self.table.show_items(len(self._slices), _columns(self._slices, self.session.scores.shape))

    def _measure(self) -> None:
        self._bar.advance()
        self._show_measuring(True)
        self.measuring.start(partial(photo_traits, self.session.view.images), self._measured)

    def _stop(self) -> None:
        self.measuring.cancel()
        self._show_measuring(False)

    def _measured(self, traits: Traits) -> None:
        self._traits = traits
        self._show_measuring(False)
        self.refresh()

    def _show_measuring(self, running: bool) -> None:
        self._bar.setHidden(not running)
        self.stop_button.setHidden(not running)
        self.measure_button.setHidden(
            running or bool(self._traits) or not any(self.session.view.images.paths)
        )

    def _open_finding(self, item: QListWidgetItem) -> None:
        if self._found:
            finding = self._found[self.findings.row(item)]
            self.session.show_examples(finding.title, lambda view: finding.find(view.scores))

    def _offer_filter(self, at: QPoint) -> None:
        line = self.table.rowAt(at.y())
        if line >= 0 and (condition := self._slices[self.table.items[line]].condition):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            opposite = condition._replace(excludes=not condition.excludes)
            menu.addAction(tr("Score only this slice"), partial(toggle, self.session, condition))
            menu.addAction(tr("Score without this slice"), partial(toggle, self.session, opposite))
            menu.popup(self.table.viewport().mapToGlobal(at))

    def _open_slice(self, item: int, column: int) -> None:
        piece, (title, statuses) = self._slices[item], _OPENS.get(self.table.key(column), _ERRORS)
        name = tr("{dimension}: {name}", dimension=piece.dimension.title, name=piece.name)
        self.session.show_examples(
            tr(title, slice=name), lambda view: replace(piece, cls=view.cls).examples(view.scores, *statuses)
        )


def _columns(pieces: Sequence[Slice], shape: str) -> list[Column]:
    table = slice_table(pieces, shape=shape)

    def heading(n: int) -> str:
        return (
            "" if n and pieces[n - 1].dimension.key == pieces[n].dimension.key else pieces[n].dimension.title
        )

    def muted(n: int) -> str | None:
        return theme.colors().faint if pieces[n].labels < FEWEST_LABELS else None

    def sample(n: int) -> str:
        counts = {key: table[key].text(n) for key in ("name", "labels", "images")}
        if muted(n):
            return tr("{name}\nLabels: {labels}. Images: {images}. That is too few to judge by.", **counts)
        return tr("{name}\nLabels: {labels}. Images: {images}.", **counts)

    def column(key: str, **looks: Any) -> Column:
        return Column.of(table[key], keys=None, color=muted, **looks)

    def share(key: str) -> Column:
        bars = [-1 if value is None or muted(n) else value for n, value in enumerate(table[key].values)]
        return column(key, width=6, bar=bars.__getitem__)

    widest = min(max([10, *(len(piece.dimension.title) for piece in pieces)]), 15)
    return [
        Column(
            table["by"].title,
            heading,
            widest,
            left=True,
            tooltip=heading,
            color=lambda n: theme.colors().muted,
        ),
        *(column(key, tooltip=sample) for key in ("name", "labels")),
        *map(share, ("recall", *ap_columns(pieces))),
        *(column(key, width=5, tooltip=sample) for key in ("fp", "fn")),
    ]


class _FindingList(SentenceList):
    """A list as tall as its wrapped lines."""

    def __init__(self, opened: Callable[[QListWidgetItem], object]) -> None:
        super().__init__(tr("Findings"), opened)
        self.setIconSize(QSize(16, 16))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListWidget::item { padding: 0 5px; }")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_findings(self, found: Sequence[Finding], otherwise: str) -> None:
        self.clear()
        for finding in found:
            item = QListWidgetItem(
                theme.icon(
                    _ICONS.get(finding.kind.removeprefix("fp:"), "tag-multiple-outline"),
                    theme.colors().accent,
                ),
                finding.text,
                self,
            )
            item.setToolTip(tr("Show the examples ({count})", count=f"{len(finding.examples):,}"))
        if not found:
            QListWidgetItem(otherwise, self).setFlags(Qt.ItemFlag.NoItemFlags)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        width, total = max(self.viewport().width() - 48, 60), 0
        for item in map(self.item, range(self.count())):
            text = self.fontMetrics().boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, item.text())
            item.setSizeHint(QSize(width, text.height() + 8))
            total += text.height() + 8
        self.setFixedHeight(total + 2)
