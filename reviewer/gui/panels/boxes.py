"""The boxes of the current image, each with its status and the reason for it."""

from functools import cache, partial

from reviewer.analysis.terms import overlap_name
from reviewer.core.i18n import tr
from reviewer.gui.canvas.painting import STATUS_NAMES
from reviewer.gui.panel import Panel
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.columns import Column, longest, tag_column
from reviewer.gui.widgets.keyboard import PASSES_KEYS
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.match import Status
from reviewer.report.wording import VERDICTS


class BoxesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("Boxes in this image"), several=True)
        self.table.setProperty(PASSES_KEYS, True)
        self.set_body(self.table)
        self._scene = session.scene
        self.table.chosen.connect(self._select)
        session.scene_changed.connect(self.refresh)
        session.marks_changed.connect(self.refresh)

    def hint(self, view: View) -> str:
        return "" if len(self.session.scene) else tr("No boxes here. Press W to draw a label.")

    def present(self, view: View) -> None:
        scene = self._scene = self.session.scene
        review, explain = self.session.review, scene.explain
        muted = theme.colors().muted

        def status(entry: int) -> str:
            return tr(STATUS_NAMES[Status(scene.status[entry])])

        @cache
        def why(entry: int) -> str:
            verdict = scene.verdict(entry, review)
            return f"✓ {tr(VERDICTS[verdict.verdict])}" if verdict else explain(entry).cause

        def reason(entry: int) -> str:
            return explain(entry).text

        columns = [Column(tr("Class"), scene.class_name, longest=longest(view.labels.classes))]
        if scene.scored:
            columns = [
                Column(
                    " ",
                    status,
                    2.6,
                    left=True,
                    color=lambda e: theme.status_color(scene.status[e]),
                    tooltip=lambda e: f"{status(e)}\n{reason(e)}",
                    help=tr("Status"),
                ),
                *columns,
                Column(tr("Why"), why, color=lambda _: muted, tooltip=reason, longest=tr("Low confidence")),
                Column(tr("Score"), lambda e: _decimal(scene.score(e)), 3, tooltip=reason, spare=1),
                Column(
                    overlap_name(scene.shape), lambda e: _decimal(explain(e).iou), 3, tooltip=reason, spare=2
                ),
            ]
        tags = cache(partial(scene.tags, review=review))
        if found := [
            tag for tag, rows in review.error_tags(scene.view.scores, [scene.image]).items() if rows
        ]:
            columns.append(tag_column(tags, longest=longest(found, 10)))
        self.table.show_items(len(scene), columns)
        self.table.select_items(self.session.selected)

    def _select(self, entries: list[int]) -> None:
        if self._scene.image == self.session.image:
            self.session.select(self._scene.picks[entry] for entry in entries)
            self.session.revealed.emit(False)


def _decimal(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
