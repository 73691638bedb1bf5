"""The gallery tab: what it shows and its order. The window's commands act on the selected tiles."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSlider, QWidget

from reviewer.analysis.suspects import Suspects
from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import tr
from reviewer.gui.gallery.alike_listing import AlikeListing
from reviewer.gui.gallery.grid import Grid
from reviewer.gui.gallery.listing import SORTS, Listing
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state import deciding
from reviewer.gui.state.proposal import Proposal
from reviewer.gui.state.scene import Pick, pick_of
from reviewer.gui.state.session import ExampleQuery, Session
from reviewer.gui.state.suspect_queue import SuspectQueue
from reviewer.gui.state.view import View
from reviewer.gui.widgets.basic import (
    Line,
    accessible,
    action_button,
    choice,
    label,
    pages,
    row,
    tool_button,
    widget_of,
)
from reviewer.report.wording import VERDICTS

TILE_SIDES = (96, 128, 320)
"""The least, the default and the most."""
_TITLED = (*VERDICTS, "fix", "dismiss", "other_fix", "apply_fix")


class GalleryPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self._queue = Grid(session.review, TILE_SIDES[1]), SuspectQueue.of(session)
        self.title, self.count, self.detail = Line(), label(role="muted"), Line(lines=2)
        self.title.setStyleSheet("font-weight: 600")
        self.sort = choice(tr("Sort"), SORTS)
        self.split = choice(tr("Split"))
        self.split.hide()
        self.zoom = accessible(QSlider(Qt.Orientation.Horizontal), tr("Tile size"), tr("Tile size"))
        self.zoom.setRange(TILE_SIDES[0], TILE_SIDES[2])
        self.zoom.setValue(TILE_SIDES[1])
        self.zoom.setFixedWidth(80)
        self.everything = tool_button(tr("Show all errors"), "filter-remove-outline", self._show_everything)
        self._undone: tuple[int, tuple[Pick, ...]] | None = None
        """What an undo selected on the photo, until the tiles have caught up."""
        self._offered_for: ExampleQuery | None = None
        self._empty = label(role="muted", centred=True)
        self._stack = pages(self.grid, self._empty)
        self._buttons = pages(
            self._button_row(*VERDICTS, "no_verdict", "tag", None, "delete", "class", "accept", "fix"),
            self._button_row("delete", "class", None, "dismiss", "other_fix", "apply_fix"),
            self._button_row(*VERDICTS, None, "delete", "class", "accept", "tag", "more_like"),
        )
        top = row(
            self.title,
            self.count,
            self.everything,
            self.sort,
            self.split,
            self.zoom,
            margins=(10, 4, 10, 2),
            grow=self.title,
        )
        self.set_body(
            top, self._stack, row(self.detail, margins=(10, 4, 10, 0)), self._buttons, grow=self._stack
        )
        self.setFocusProxy(self.grid)

        self.sort.currentIndexChanged.connect(self.refresh)
        self.split.currentIndexChanged.connect(self.refresh)
        self.zoom.valueChanged.connect(self.grid.set_tile_side)
        self.grid.selection_changed.connect(self._share_selection)
        self.grid.opened.connect(self.open)
        self.grid.menu_requested.connect(session.menu_requested)
        session.examples_changed.connect(self._new_query)
        session.marks_changed.connect(self.grid.redraw)
        session.suspects_changed.connect(self._follow_suspects)
        session.decided.connect(self._drop)
        session.undone.connect(self._await_return)

    def _button_row(self, *commands: str | None) -> QWidget:
        """None is the gap. The main decisions have their titles."""
        buttons = [
            action_button(self.session.command(name), titled=name in _TITLED) if name else None
            for name in commands
        ]
        return widget_of(row(*buttons, margins=(6, 0, 6, 4), spacing=2))

    def hint(self, view: View) -> str:
        query = self.session.examples
        return self._queue.problem if query.suspects else "" if query.alike else super().hint(view)

    def job(self, view: View) -> Work[Listing] | None:
        query, sort, before = self.session.examples, self.sort.currentData(), self.grid.listing
        if query.alike:
            if query is not self._offered_for:
                self._offered_for = query
                self.split.offer({-1: tr("All splits"), **dict(enumerate(query.alike.splits))}, -1)
            split = self.split.currentData()
            return lambda progress: AlikeListing(view, query, split)
        if not query.suspects:
            return lambda progress: Listing(view, query, sort)
        lineup = before.lineup if before is not None and before.query is query else None
        work = self._queue.work(lineup, self.grid.in_sight().stop, by_image=False)
        return work and (lambda progress: Listing(view, query, sort, work()))

    def present(self, result: Listing | View) -> None:
        if isinstance(result, View):
            self._clear()
            self._explain(tr("Weighing the labels…"))
            return
        of_suspects, lineup, alike = result.query.suspects, result.lineup, result.query.alike
        if result.query is not self.session.examples or (
            lineup is not None and lineup.version != self._queue.version
        ):
            return
        self.title.set_text(result.title)
        shape = result.view.scores.shape
        nothing = with_overlap(tr("There is nothing here at this IoU and confidence."), shape)
        nothing = tr("There is nothing to compare with here.") if alike else nothing
        self._empty.setText(tr("No suspects are left here.") if of_suspects else nothing)
        for index, title in enumerate(SORTS.values()):
            self.sort.setItemText(index, with_overlap(tr(title), shape))
        self.sort.setHidden(of_suspects or bool(alike))
        self.split.setVisible(alike is not None and len(alike.splits) > 1)
        self.everything.setEnabled(result.query.title != tr("All errors"))
        self._buttons.setCurrentIndex(2 if alike else of_suspects)
        before = self.grid.listing
        self._show(result)
        if self._undone and result.view.labels is self.session.review.labels:
            self._return_to(before, *self._undone)

    def release(self) -> None:
        """After an edit or a new threshold the listing stays, so that the selection does."""
        listing = self.grid.listing
        if listing is not None and _listing_basis(listing.view) != _listing_basis(self.session.view):
            self._clear()

    def showEvent(self, event: QShowEvent) -> None:
        """The tile of what was selected on the photo takes the cursor."""
        super().showEvent(event)
        self.grid.setFocus()
        if self.grid.listing is not None:
            tiles = self.grid.listing.showing(self.session.image, self.session.selection)
            if tiles.any() and not (tiles & self.grid.selected).any():
                self.grid.pick(int(tiles.argmax()))

    def open(self, index: int) -> None:
        """Show a tile's object on its photo."""
        self._put_on_photo(index)
        self.session.revealed.emit(True)

    def _show(self, listing: Listing) -> None:
        self._stack.setCurrentIndex(0 if len(listing) else 1)
        self.sort.setEnabled(len(listing) > 1)
        self.zoom.setEnabled(len(listing) > 0)
        self.grid.show_listing(listing)

    def _clear(self) -> None:
        self.grid.clear()
        self.session.select_tiles(None)

    def _new_query(self) -> None:
        """Until its tiles are there, no key may act on the old ones."""
        if (listing := self.grid.listing) is None or listing.query is not self.session.examples:
            self._undone = None
            self._clear()
        self.refresh()

    def _follow_suspects(self) -> None:
        if self.session.examples.suspects:
            self.refresh()

    def _drop(self, decided: Suspects) -> None:
        """At once, so that the next key finds the next tile."""
        if (listing := self.grid.listing) and (lineup := listing.lineup):
            self._show(listing.narrowed(lineup.rows(decided), self.grid.in_sight().stop))

    def _await_return(self) -> None:
        if self.session.front == "gallery":
            self._undone = self.session.image, self.session.selection
            self.refresh()

    def _return_to(self, before: Listing | None, image: int, picks: tuple[Pick, ...]) -> None:
        """Select the tiles that an undo has brought back, or else changed. With none, the photo shows it."""
        listing, self._undone = self.grid.listing, None
        assert listing is not None
        back = listing.returned(before) if before is not None else np.zeros(len(listing), bool)
        if (tiles := back if back.any() else listing.showing(image, picks)).any():
            self.grid.select(tiles)
        elif picks and before is not None and np.array_equal(np.sort(before.keys), np.sort(listing.keys)):
            self.session.go_to(image, picks)
            self.session.revealed.emit(False)

    def _show_everything(self) -> None:
        self.session.show_figure("ap")

    def _put_on_photo(self, index: int) -> None:
        session, listing = self.session, self.grid.listing
        assert listing is not None
        if lineup := listing.lineup:
            session.propose(
                Proposal.of(lineup.suspects, index, session.view, session.review.labels, lineup.dismissed)
            )
        elif listing.query.alike and listing.query.alike.of_photos:
            session.go_to(int(listing.keys[index]))
        else:
            one = listing.subjects.take(slice(index, index + 1))
            pick = pick_of(listing.view, int(one.label[0]), int(one.prediction[0]))
            session.go_to(int(one.images(listing.view.scores)[0]), [pick])

    def _share_selection(self) -> None:
        """The commands get the selected tiles, and the other views follow the one under the cursor."""
        grid, listing = self.grid, self.grid.listing
        if listing is None:
            return
        total, count = len(listing), int(grid.selected.sum())
        self.session.select_tiles(listing.chosen(grid.selected, grid.selection_in_sight()) if count else None)
        if count:
            self.count.setText(tr("{chosen} of {total} selected", chosen=f"{count:,}", total=f"{total:,}"))
        else:
            self.count.setText(f"{total:,}")
        if count and grid.current >= 0:
            offer = deciding.offered_fixes(self.session.chosen)
            self.detail.set_text(f"{grid.tile(grid.current).reason} {offer}".strip())
            grid.setAccessibleDescription(f"{grid.current + 1}/{total}. {self.detail.text}")
            if self.session.front == "gallery" and not self._undone:
                self._put_on_photo(grid.current)
        elif isinstance(listing, AlikeListing):
            self.detail.set_text(listing.summary)
        elif listing.lineup is not None:
            hint = tr(
                "Shift+PgDown selects a page, and Ctrl+click leaves a tile out. "
                "Y applies the green fixes, and K keeps the labels."
            )
            self.detail.set_text(hint if total else "")
        else:
            hint = tr("Select tiles to give a verdict or fix their labels. Enter opens the image.")
            self.detail.set_text(hint if total else "")


def _listing_basis(view: View) -> tuple[object, ...]:
    """Where any of this changes, a listing's rows mean other boxes."""
    return view.images, view.subset.key, view.scores.scorer.protocol, len(view.predictions)
