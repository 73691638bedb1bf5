"""The verdicts, as a list to filter and search."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit

from reviewer.analysis import tables
from reviewer.analysis.comparison.marked import Outcome
from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Ints
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.scene import pick_of
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View, unfiltered
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, accessible, choice, row, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.keyboard import PASSES_KEYS
from reviewer.gui.widgets.tables import Table
from reviewer.report.verdicts import Query, VerdictRows
from reviewer.report.wording import VERDICTS
from reviewer.review.marks.listing import VerdictList

_OUTCOMES = {one.key: one for one in Outcome}


class _Shown(NamedTuple):
    basis: tuple[object, ...]
    """What `listed` depends on."""
    listed: VerdictRows
    rows: Ints


class VerdictsPanel(Panel):
    """It lists those in the images that the window's filter scores, and of the class in focus."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: _Shown | None = None
        self._marks_version = 0
        search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search = accessible(
            search, tr("Search the verdicts"), tr("In comments, images, classes and tags.")
        )
        self.kind = choice(tr("Which verdicts to list"), letters=11)
        titles = {"": tr("All verdicts"), **{str(key): tr(title) for key, title in VERDICTS.items()}}
        self.kind.offer(titles | {key: _OUTCOMES[key].title for key in ("still_wrong", "fixed")})
        self.table, self.detail, self.summary = Table(tr("Verdicts")), Line(lines=2, muted=False), Line()
        self.table.setProperty(PASSES_KEYS, True)
        self.gallery = tool_button(tr("Show these in the gallery"), "view-grid-outline", self._show_gallery)
        footer = row(self.summary, self.gallery, margins=(8, 0, 4, 0), grow=self.summary)
        detail = row(self.detail, margins=(8, 2, 8, 0))
        self.set_body(row(self.search, self.kind), self.table, detail, footer, grow=self.table)
        self.search.textChanged.connect(self.refresh)
        self.search.returnPressed.connect(self.table.setFocus)
        self.kind.currentIndexChanged.connect(self.refresh)
        self.table.chosen.connect(self._go)
        self.table.pressed_cell.connect(self._go)
        session.marks_changed.connect(self._reread)

    def hint(self, view: View) -> str:
        if self.session.review.verdicts:
            return ""
        self._shown = None
        return tr("No verdicts yet. Select an error and press Z for model wrong, or X for label wrong.")

    def job(self, view: View) -> Work[_Shown]:
        review, kind = self.session.review, self.kind.currentData()
        scorer, basis = review.scorer(), (view, self._marks_version)
        known = self._shown.listed if self._shown and self._shown.basis == basis else None
        verdicts = (
            known.verdicts if known else review.verdict_list().within(view.subset.images, view.class_name)
        )
        query = Query(**{"outcome" if kind in _OUTCOMES else "verdict": kind}, text=self.search.text())

        def work(progress: Progress) -> _Shown:
            listed = known or VerdictRows(verdicts, unfiltered(view.scores, scorer), has_run=view.has_run)
            _ = listed.table
            return _Shown(basis, listed, listed.matching(query))

        return work

    def present(self, result: _Shown) -> None:
        """The selected verdict stays selected, even if it has been changed."""
        old, self._shown = self._shown, result
        listed, table = result.listed, result.listed.table
        chosen = [old.listed.entries[item].place for item in self.table.selected_items()] if old else []
        outcome, signs = table["outcome"], {"fixed": "✓", "still_wrong": "✗", None: ""}
        columns = [
            Column.of(table["image"], tooltip=self._detail),
            Column.of(table["class"], tooltip=self._detail, longest="0" * 7),
            Column.of(table["verdict"], width=10, left=True, tooltip=self._detail),
            Column.of(table["comment"], longest="0" * 20, spare=1),
            Column(
                "✓",
                lambda item: signs.get(outcome.values[item], "–"),
                2,
                color=partial(outcome_color, outcome),
                tooltip=outcome.text,
                help=tr("Whether the run in front has fixed it"),
            ),
        ]
        self.table.show_items(result.rows, columns)
        kept = [item for item in result.rows.tolist() if listed.entries[item].place in chosen]
        self.table.select_items(kept[:1], scroll=False)
        counts = {"listed": f"{len(result.rows):,}", "total": f"{len(listed.entries):,}"}
        self.summary.set_text(tr("{listed} of {total} listed", **counts))
        self.gallery.setEnabled(len(result.rows) > 0)
        self._describe()

    def _reread(self) -> None:
        self._marks_version += 1
        self.refresh()

    def _detail(self, item: int) -> str:
        assert self._shown
        table = self._shown.listed.table
        texts = [f"{one.title}: {one.text(item)}" for one in table.columns[3:] if one.values[item]]
        return " · ".join(" ".join(text.split()) for text in reversed(texts))

    def _describe(self) -> None:
        self.detail.set_text("".join(map(self._detail, self.table.selected_items())))

    def _go(self) -> None:
        self._describe()
        for item in self.table.selected_items() if self._shown else ():
            assert self._shown
            show_verdict(self.session, self._shown.listed.verdicts, item)

    def _show_gallery(self) -> None:
        """An FP that the run in front does not make has no tile."""
        if self._shown:
            verdicts, rows = self._shown.listed.verdicts, self.table.items.tolist()

            def find(view: View) -> Examples:
                found = verdicts.objects(rows, view.scores)
                return found.take((found.label >= 0) | (found.prediction >= 0))

            self.session.show_examples(tr("Verdicts"), find)


def show_verdict(session: Session, verdicts: VerdictList, item: int) -> None:
    """Zoom to a verdict's box, and select its object if the run in front has one."""
    view, entry = session.view, verdicts.entries[item]
    if verdicts.images is view.images:
        found = verdicts.objects([item], view.scores)
        label, prediction = int(found.label[0]), -1 if session.catching_up else int(found.prediction[0])
        session.go_to(entry.image, [pick_of(view, label, prediction)] if max(label, prediction) >= 0 else [])
        session.revealed.emit(False)
        session.pointed_at.emit(entry.box)


def outcome_color(outcomes: tables.Column, item: int) -> str:
    colors = theme.colors()
    return {"fixed": colors.good, "still_wrong": colors.bad}.get(outcomes.values[item], colors.muted)
