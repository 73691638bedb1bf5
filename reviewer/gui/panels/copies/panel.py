"""The pairs of copies, one of them in view, and the way to repair the split."""

from functools import cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from reviewer.analysis.copies import Copies
from reviewer.core.arrays import Ints
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress
from reviewer.gui.panel import Panel
from reviewer.gui.panels.copies.repair import offer_repair
from reviewer.gui.panels.copies.sides import PairView
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import ProgressBar, choice, label, pages, row, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.match import Status

SHOWS = {
    "all": later("All pairs"),
    "leaks": later("Leaks from training"),
    "copies": later("Copies only"),
    "differ": later("Copies whose labels differ"),
}


class CopiesPanel(Panel):
    lane = "analysis"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._search = session.copy_search
        self._copies: Copies | None = None
        self.summary, self.empty = label(wrap=True), label(role="muted", centred=True)
        self.shows, self._bar = choice(tr("Show"), SHOWS), ProgressBar()
        self.shows.select(self._search.showing)
        self._bar.setMaximumWidth(120)
        self.look = tool_button(tr("Look for copies"), "magnify", self._look, show_title=True)
        self.stop = tool_button(tr("Stop"), "stop", self._search.stop, show_title=True)
        self.repair = tool_button(tr("Repair the split…"), "call-split", self._repair, show_title=True)
        self.table, self.pair = Table(tr("Copies")), PairView()
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        parts.addWidget(self.table)
        parts.addWidget(self.pair)
        parts.setSizes([1000, 2000])
        self._results = pages(self.empty, parts)
        controls = row(self.shows, self.repair, None, self._bar, self.stop, self.look)
        self.set_body(controls, row(self.summary, margins=(8, 0, 8, 6)), self._results, grow=self._results)
        self.shows.currentIndexChanged.connect(self._narrow)
        self.table.chosen.connect(self._choose)
        self.pair.opened.connect(self._open)
        self._search.changed.connect(self._follow_search)
        self._follow_search()

    def hint(self, view: View) -> str:
        return "" if any(view.images.paths) else tr("There are no photos to compare.")

    def job(self, view: View) -> Work[tuple[Copies | None, Ints]]:
        self._search.start(asked=False)
        return partial(_listed, self.session.review.copies, self._search.showing)

    def present(self, result: tuple[Copies | None, Ints]) -> None:
        self._copies, rows = result
        if self._copies is not None:
            self.table.show_items(rows, _columns(self._copies))
        self._results.setCurrentIndex(bool(len(rows)))
        if len(rows):
            chosen = self._search.chosen if self._search.chosen in rows else int(self.table.items[0])
            self.table.select_items([chosen], scroll=self.table.selected_items() != [chosen])
            self._choose([chosen])
        self._follow_search()

    def _follow_search(self) -> None:
        search, copies, running = self._search, self._copies, self._search.done is not None
        self._bar.advance(search.done or 0, 100)
        for widget, shown in (
            *((part, running) for part in (self._bar, self.stop)),
            (self.look, not running),
            (self.shows, bool(copies)),
            (self.repair, copies is not None and bool((copies.pairs.split_a != copies.pairs.split_b).any())),
        ):
            widget.setVisible(shown)
        self.look.setText(tr("Look for copies") if copies is None else tr("Look again"))
        texts = (
            [] if copies is None else [copies.summary, *(note.text for note in copies.notes), search.problem]
        )
        self.summary.setText(" ".join(filter(None, texts)))
        if copies is None:
            self.empty.setText(search.problem or tr("Looking for copies and frames of one scene…"))
        else:
            self.empty.setText(
                tr("No pair is of this kind.")
                if copies
                else tr("No copies or frames of one scene were found.")
            )

    def _look(self) -> None:
        self._search.start()

    def _narrow(self) -> None:
        self._search.showing = self.shows.currentData()
        self.refresh()

    def _choose(self, rows: list[int]) -> None:
        if rows and self._copies is not None:
            self._search.chosen = rows[0]
            self.pair.show_pair(self._copies, rows[0])

    def _open(self, side: int) -> None:
        if (copies := self._copies) is not None:
            at, pair = self._search.chosen, copies[self._search.chosen]
            key = copies.dataset.image_key(int(copies.pairs[side][at]))
            self._search.image_requested.emit((pair.split_a, pair.split_b)[side], key)

    def _repair(self) -> None:
        if self._copies is not None:
            offer_repair(self.window(), self._copies)


def _listed(copies: Copies | None, showing: str, progress: Progress) -> tuple[Copies | None, Ints]:
    if copies is None:
        return None, np.zeros(0, int)
    _ = copies.leaked
    rows = np.flatnonzero(
        {"all": np.ones(len(copies), bool), "leaks": copies.leaks}.get(showing, copies.pairs.copy)
    )

    def differs(done: int) -> bool:
        progress(done, len(rows))
        return copies.disagreement(rows[done]).total > 0

    return copies, rows[np.fromiter(map(differs, range(len(rows))), bool)] if showing == "differ" else rows


def _columns(copies: Copies) -> list[Column]:
    """Labels are compared only for the rows that come into view."""
    images, pairs, differences = copies.dataset.images, copies.pairs, cache(copies.disagreement)

    def photo(title: str, rows: Ints, splits: Ints) -> Column:
        def text(at: int) -> str:
            return " · ".join(filter(None, (copies.dataset.split_names[splits[at]], images.titles[rows[at]])))

        return Column(
            title, text, keys=splits.astype(np.int64) * len(images) + images.ranks[rows], tooltip=text
        )

    return [
        Column(tr("Kind"), lambda at: copies[at].title, 11, left=True, keys=2 - pairs.copy - pairs.identical),
        photo(tr("Photo"), pairs.a, pairs.split_a),
        photo(tr("Other photo"), pairs.b, pairs.split_b),
        Column(
            tr("Labels that differ"),
            lambda at: str(differences(at).total or ""),
            4,
            color=lambda at: theme.status_color(Status.FP),
            tooltip=lambda at: differences(at).text,
        ),
    ]
