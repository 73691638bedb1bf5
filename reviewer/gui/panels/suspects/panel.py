"""The queue of suspect labels."""

from collections.abc import Callable
from functools import partial
from itertools import islice

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt

from reviewer.analysis.examples import Examples
from reviewer.analysis.suspects import TITLES, Kind, Suspect, Suspects, suspects
from reviewer.core.arrays import Ints
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress
from reviewer.gui.gallery import decisions
from reviewer.gui.gallery.decisions import DISMISS_KEY, FIX_KEY
from reviewer.gui.panel import AFTER_THE_PHOTO_MS, Panel
from reviewer.gui.panels.suspects.card import SuspectCard
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.scene import Pick, pick_of
from reviewer.gui.state.session import ExampleQuery, Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, choice, row, single_shot, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.keyboard import PASSES_KEYS, shortcut
from reviewer.gui.widgets.tables import Table

MOST_LISTED = 2000
"""The queue holds this many at a time, and fills up again as it is worked through."""
_DISMISSED = len(Kind) + 1
"""The last entry of the kind filter."""


class SuspectsPanel(Panel):
    """The list's items are rows of `found`, which may be a moment behind the labels after an edit."""

    lane = "analysis"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: Suspects | None = None
        self.current: Suspect | None = None
        self._basis: tuple[object, ...] = ()
        self._listed_for: tuple[object, ...] = ()
        kinds = [tr("All kinds"), *(tr(TITLES[kind]) for kind in Kind), tr("Dismissed")]
        self.kind, self.count = choice(tr("Kind of suspect"), kinds), Line()
        self.gallery = tool_button(tr("Show these in the gallery"), "view-grid-outline", self._show_gallery)
        self.table, self.card = Table(tr("Suspect labels")), SuspectCard(self.fix, self.dismiss)
        self.table.setProperty(PASSES_KEYS, True)
        top = row(self.kind, self.count, self.gallery, grow=self.count)
        self.set_body(top, self.table, self.card, grow=self.table)

        self.card.preview.clicked.connect(self._zoom)
        self.kind.currentIndexChanged.connect(self._relist)
        self.table.chosen.connect(self._choose)
        self.table.clicked.connect(self._reveal)
        self._relisting = single_shot(self, self._relist, AFTER_THE_PHOTO_MS)
        session.marks_changed.connect(self._relisting.start)
        self._keys = shortcut(self, FIX_KEY, self.fix), shortcut(self, DISMISS_KEY, self.dismiss)
        session.front_changed.connect(self._follow_front)
        session.scene_changed.connect(self._follow_selection)
        self._follow_front()
        self._describe(None)

    @property
    def busy(self) -> bool:
        return super().busy or self._relisting.isActive()

    def hint(self, view: View) -> str:
        return ""  # repeated labels are found without a run

    def job(self, view: View) -> Work[tuple[tuple[object, ...], Suspects]] | None:
        review = self.session.review
        labels, runs, blind = review.labels, review.runs, review.protocol.class_blind
        shape, quoted = review.shape, review.scorer().overlap
        basis = labels, blind, shape, review.protocol.name, *runs
        if basis == self._basis:
            return None
        if self.found is None:
            self.count.set_text(tr("Weighing the labels…"))

        def work(progress: Progress) -> tuple[tuple[object, ...], Suspects]:
            return basis, suspects(
                labels, runs, class_blind=blind, shape=shape, quoted=quoted, progress=progress
            )

        return work

    def present(self, result: View | tuple[tuple[object, ...], Suspects]) -> None:
        if not isinstance(result, View):
            self._basis, self.found = result
        if self._listed_for != self._list_basis():
            self._relist()

    def fix(self) -> None:
        self._decide(partial(decisions.fix_suspects, self, self.session))

    def dismiss(self) -> None:
        """Set the current suspect aside for good, or bring a dismissed one back."""
        self._decide(partial(decisions.dismiss_suspects, self.session, value=not self._lists_dismissed))

    @property
    def _lists_dismissed(self) -> bool:
        return self.kind.currentIndex() == _DISMISSED

    def _decide(self, act: Callable[[Suspects], bool]) -> None:
        """Act on the current suspect and go on to the next. If the photo does not show it, only show it."""
        self._relist_if_due()
        session, items = self.session, self.table.selected_items()
        shown, place = (session.front, session.image, session.selection), self.table.currentIndex().row()
        if self.current is None or self.found is None or not items:
            self._go_to(0)
        elif shown != ("image", self.current.image, self._picks(items[0])):
            self._reveal()
        elif act(self.found.take(np.array(items[:1]))):
            self._go_to(place)

    def _picks(self, item: int) -> tuple[Pick, ...]:
        """What is selected on the photo to show a suspect."""
        assert self.found is not None
        one, view = self.found.take(np.array([item])), self.session.view
        if before := one[0].before:
            return (Pick(True, before.id),)
        row = int(one.examples(view.labels, view.predictions).prediction[0])
        return (pick_of(view, -1, row),) if row >= 0 else ()

    def _follow_selection(self) -> None:
        """Selecting a suspect's box on the photo chooses it here."""
        session, items = self.session, self.table.items
        current = self.isVisible() and self._listed_for == self._list_basis()
        if self.found is None or not session.selection or not current:
            return
        here = items[self.found.image[items] == session.image].tolist()
        meant = [item for item in here if self._picks(item) == session.selection]
        if meant and not set(meant) & set(self.table.selected_items()):
            self.table.select_items(meant[:1])
            self._describe(self.found[meant[0]])

    def _follow_front(self) -> None:
        """Hide the card while the gallery is in front, since the same keys then act on its tiles."""
        ours = self.session.front != "gallery"
        self.card.setVisible(ours)
        for key in self._keys:
            key.setEnabled(ours)

    def _list_basis(self) -> tuple[object, ...]:
        """Where any of this changes, the list is out of date."""
        session = self.session
        return self.found, session.review.labels, session.view.cls, session.view.subset.key, theme.colors()

    def _relist(self) -> None:
        self._listed_for = ()
        self._relisting.stop()
        if (found := self.found) is None or not self.isVisible():
            self.refresh()
            return
        self._listed_for, was, place = self._list_basis(), self.current, self.table.currentIndex().row()
        rows = self._queue(found)
        self.table.show_items(rows, self._columns(found))
        if was:
            same = (found.image[rows] == was.image) & (found.kind[rows] == was.kind)
            rows = rows[same & (found.xywh[rows] == was.box).all(axis=1)]
        selected = rows[: bool(was)].tolist()
        self.table.select_items(selected)
        count = len(self.table.items)
        if was and not selected:  # so that Down goes to the suspect that has taken its place
            above = self.table.model().index(min(place, count) - 1, 0)
            self.table.selectionModel().setCurrentIndex(above, QItemSelectionModel.SelectionFlag.NoUpdate)
        text = later("The first {count}") if count == MOST_LISTED else later("{count} listed")
        self.count.set_text(tr(text, count=count))
        self.gallery.setEnabled(count > 0)
        self._describe(found[selected[0]] if selected else None)

    def _queue(self, found: Suspects) -> Ints:
        session, choice = self.session, self.kind.currentIndex()
        review, cls = session.review, session.view.cls
        keep = found.standing(review.labels) & session.view.subset.images[found.image]
        if 0 < choice < _DISMISSED:
            keep &= found.kind == choice - 1
        if cls is not None:
            keep &= (found.cls == cls) | (found.seen_cls == cls)

        has_dismissals = np.isin(found.image, review.images_with_dismissals)
        keep &= has_dismissals | (choice != _DISMISSED)

        def wanted(row: int) -> bool:
            if not has_dismissals[row]:
                return True
            return review.is_dismissed(*found.target(row)) == (choice == _DISMISSED)

        return np.fromiter(islice(filter(wanted, np.flatnonzero(keep).tolist()), MOST_LISTED), np.int64)

    def _columns(self, found: Suspects) -> list[Column]:
        def reason(item: int) -> str:
            return f"{found[item].image_name}\n{found[item].reason}"

        score = found.score.item
        meaning = tr(
            "How strongly the runs speak against the label, from 0 to 1. Thresholds do not change it."
        )
        return [
            Column(
                tr("Kind"), lambda item: tr(TITLES[Kind(found.kind[item])]), 13, left=True, tooltip=reason
            ),
            Column(tr("Class"), lambda item: found.classes[found.cls[item]], tooltip=reason),
            Column(tr("Suspicion"), lambda item: f"{score(item):.2f}", 5, bar=score, help=meaning),
        ]

    def _describe(self, suspect: Suspect | None) -> None:
        self.current, back = suspect, self._lists_dismissed
        for button in (self.card.fix_button, self.card.dismiss_button):
            if button.hasFocus() and not len(self.table.items):
                self.table.setFocus(Qt.FocusReason.ShortcutFocusReason)
            button.setEnabled(suspect is not None or button.hasFocus())
        self.card.show_suspect(suspect, self.session.view, back, self._advice())

    def _advice(self) -> str:
        if len(self.table.items):
            return tr("Choose a suspect to see it on the photo, then fix it or dismiss it.")
        if self.found is None:
            return ""
        if not self.session.review.runs:
            return tr("No label is repeated. To look for other mistakes, add predictions or run a model.")
        return tr("No suspects are left here.")

    def _relist_if_due(self) -> None:
        if self._relisting.isActive():
            self._relist()

    def _go_to(self, place: int) -> None:
        self._relist_if_due()
        items = self.table.items
        self.table.select_items(chosen := items[min(place, len(items) - 1) :][:1].tolist())
        self._choose(chosen)

    def _choose(self, items: list[int]) -> None:
        self._describe(self.found[items[0]] if items and self.found is not None else None)
        self._reveal()

    def _zoom(self) -> None:
        self._reveal()
        self.session.revealed.emit(True)

    def _reveal(self) -> None:
        if self.current and (items := self.table.selected_items()):
            self.session.go_to(self.current.image, self._picks(items[0]))
            self.session.revealed.emit(False)

    def _show_gallery(self) -> None:
        if self.found is None:
            return
        listed, review, back = self.found.take(self.table.items), self.session.review, self._lists_dismissed

        def undecided() -> Suspects:
            return listed.without(lambda *target: review.is_dismissed(*target) != back)

        def find(view: View) -> Examples:
            return listed.pictured(view.labels, view.predictions)[1]

        self.session.show_query(ExampleQuery(tr("Suspect labels"), find, undecided, back))
