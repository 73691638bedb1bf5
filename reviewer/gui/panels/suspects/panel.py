"""The queue of suspect labels, one image's together."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QHideEvent

from reviewer.analysis.suspects import TITLES, Kind, Suspect, Suspects, unlabelled_text
from reviewer.core.i18n import later, tr
from reviewer.gui.panel import Panel
from reviewer.gui.panels.suspects.card import SuspectCard
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.proposal import Proposal, selected_rows
from reviewer.gui.state.session import Session
from reviewer.gui.state.suspect_queue import MOST_LISTED, Lineup, SuspectQueue
from reviewer.gui.state.view import View
from reviewer.gui.widgets.basic import Line, action_button, choice, label, row, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.keyboard import PASSES_KEYS, shortcut
from reviewer.gui.widgets.tables import Table

_DISMISSED = len(Kind) + 1
"""The last entry of the kind filter."""


class SuspectsPanel(Panel):
    """Its items are rows of `lineup`. A decision takes its row out at once, and the new ranking follows."""

    lane = "suspects"
    """Its own, since the user waits for it after each decision."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.queue = SuspectQueue.of(session)
        self.lineup: Lineup | None = None
        self.current: Suspect | None = None
        self._undoing = False
        kinds = [tr("All kinds"), *(tr(TITLES[kind]) for kind in Kind), tr("Dismissed")]
        self.kind, self.count = choice(tr("Kind of suspect"), kinds), Line()
        self.gallery = tool_button(tr("Grid"), "view-grid-outline", self.queue.show_grid, show_title=True)
        self.gallery.setToolTip(f"{tr('Show these in the gallery')} (Q)")
        self.warning = label(role="warning", wrap=True)
        self.warning.setContentsMargins(8, 0, 8, 6)
        self.table, self.card = Table(tr("Suspect labels")), SuspectCard(self._decide)
        self.table.setProperty(PASSES_KEYS, True)
        top = row(self.kind, self.count, self.gallery, grow=self.count)
        self.check = action_button(session.command("check_classes"), titled=True)
        self.set_body(top, self.warning, self.check, self.table, self.card, grow=self.table)

        self.kind.currentIndexChanged.connect(self._narrow)
        self.table.chosen.connect(self._reveal)
        self.table.clicked.connect(self._reveal)
        self._keys = [shortcut(self, key, self._start) for key in "YK"]
        """While the photo shows no suspect, these only bring one up."""
        session.suspects_changed.connect(self.hurry)
        session.decided.connect(self._go_on)
        session.undone.connect(self._await_return)
        session.front_changed.connect(self._follow_selection)
        session.scene_changed.connect(self._follow_selection)
        self._narrow()
        self._show(None)

    def hint(self, view: View) -> str:
        return self.queue.problem  # repeated labels are found without a run

    def job(self, view: View) -> Work[Lineup] | None:
        """While the grid is where the user decides, the list has no place to keep."""
        in_grid = self.session.front == "gallery" and self.session.examples.suspects
        work = self.queue.work(None if in_grid else self.lineup, self._seen(), by_image=True)
        return work and (lambda progress: work())

    def present(self, result: View | Lineup) -> None:
        if isinstance(result, View):
            self._show(None)
        elif result.version == self.queue.version:
            before, undoing, self._undoing = self.lineup, self._undoing, False
            self._show(result)
            if undoing and before is not None and self.session.front == "image":
                back = np.isin(result.keys, before.pins) & ~np.isin(result.keys, before.keys)
                if back.any():
                    self._go_to(int(back.argmax()))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self.session.front == "image":
            self.session.withdraw_proposal()

    def _narrow(self) -> None:
        index = self.kind.currentIndex()
        self.queue.narrow(Kind(index - 1) if 0 < index < _DISMISSED else None, index == _DISMISSED)

    def _seen(self) -> int:
        """How many rows are on screen or above it."""
        last = self.table.rowAt(self.table.viewport().height() - 1)
        return last + 1 if last >= 0 else len(self.table.items)

    def _show(self, lineup: Lineup | None) -> None:
        """The selected suspect stays selected."""
        before, self.lineup, items = self.lineup, lineup, self.table.selected_items()
        same = (
            np.flatnonzero(lineup.keys == before.keys[items[0]])[:1].tolist()
            if lineup and before and items
            else []
        )
        count = len(lineup) if lineup else 0
        self.table.show_items(count, _columns(lineup.suspects) if lineup is not None else [])
        self.table.select_items(same, scroll=same != items)
        if items and not same:  # so that Down goes to the suspect that has taken its place
            above = self.table.model().index(min(items[0], count) - 1, 0)
            self.table.selectionModel().setCurrentIndex(above, QItemSelectionModel.SelectionFlag.NoUpdate)
        text = later("The first {count}") if count == MOST_LISTED else later("{count} listed")
        self.count.set_text(tr("Weighing the labels…") if lineup is None else tr(text, count=count))
        self.warning.setText(unlabelled_text(lineup.suspects.unlabelled) if lineup is not None else "")
        self.warning.setVisible(bool(self.warning.text()))
        self.check.setVisible(self.session.class_watch.waits)
        self.gallery.setEnabled(count > 0)
        self._follow_selection()
        self._describe()

    def _describe(self) -> None:
        items, lineup = self.table.selected_items(), self.lineup
        self.current = lineup.suspects[items[0]] if lineup and items else None
        if self.card.isAncestorOf(self.window().focusWidget() or self) and not lineup:
            self.table.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.card.show_suspect(self.current, self.queue.lists_dismissed, self._advice())

    def _advice(self) -> str:
        if self.lineup is None:
            return ""
        if len(self.lineup):
            return tr("Choose a suspect to see it on the photo, then fix it or dismiss it.")
        if self.session.class_watch.running:
            return tr("Checking the classes from the pixels…")
        if not self.session.review.runs:
            return tr(
                "No suspects are left here. To look for other mistakes, add predictions or run a model."
            )
        return tr("No suspects are left here.")

    def _follow_selection(self) -> None:
        """Selecting a suspect's box on the photo, or its tile, chooses it here."""
        session, lineup, items = self.session, self.lineup, self.table.selected_items()
        self.card.setVisible(session.front != "gallery")
        for key in self._keys:
            key.setEnabled(session.front != "gallery" and session.chosen.suspects is None)
        if not lineup or not self.isVisible() or lineup.version != self.queue.version:
            return
        if shown := session.proposal:
            meant = np.flatnonzero(lineup.rows(shown.row)).tolist()
            if not meant and session.front == "image":
                session.withdraw_proposal()
        else:
            meant = selected_rows(lineup.suspects, session.view, session.image, session.selection).tolist()
        if meant and not set(meant) & set(items):
            self.table.select_items(meant[:1])
            self._describe()
        if meant and not shown:
            self._propose()

    def _decide(self, command: str) -> None:
        """If the photo does not show the current suspect, only show it."""
        if self.session.chosen.suspects is None:
            self._reveal()
        else:
            self.session.command(command).trigger()

    def _start(self) -> None:
        self._go_to(next(iter(self.table.selected_items()), self.table.currentIndex().row() + 1))

    def _go_on(self, decided: Suspects) -> None:
        if not self.lineup or not (rows := self.lineup.rows(decided)).any():
            return
        had_focus = self.window().focusWidget()
        self._show(self.lineup.without(rows, self._seen()))
        if self.isVisible() and self.session.front == "image":
            self._go_to(int(rows.argmax()))
            if had_focus and had_focus.isEnabled() and had_focus.isVisible():
                had_focus.setFocus()

    def _await_return(self) -> None:
        self._undoing = self.isVisible()

    def _go_to(self, place: int) -> None:
        if self.lineup:
            self.table.select_items([min(place, len(self.lineup) - 1)])
            self._reveal()

    def _reveal(self) -> None:
        self._describe()
        if self.current:
            self._propose()
            self.session.revealed.emit(True)

    def _propose(self) -> None:
        session, lineup = self.session, self.lineup
        assert lineup is not None
        (item,) = self.table.selected_items()
        session.propose(
            Proposal.of(lineup.suspects, item, session.view, session.review.labels, lineup.dismissed)
        )


def _columns(found: Suspects) -> list[Column]:
    def reason(item: int) -> str:
        return f"{found.labels.images.titles[found.image[item]]}\n{found[item].reason}"

    def kind(item: int) -> str:
        title = tr(TITLES[Kind(found.kind[item])])
        return f"└ {title}" if item and found.image[item] == found.image[item - 1] else title

    score = found.score.item
    meaning = tr("How strongly the runs speak against the label, from 0 to 1. Thresholds do not change it.")
    return [
        Column(tr("Kind"), kind, 14, left=True, tooltip=reason),
        Column(tr("Class"), lambda item: found.classes[found.cls[item]], tooltip=reason),
        Column(tr("Suspicion"), lambda item: f"{score(item):.2f}", 5, bar=score, help=meaning),
    ]
