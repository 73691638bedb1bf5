"""The gallery tab: what it shows, its order, and what can be done to the selected tiles."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSlider, QToolButton

from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import tr
from reviewer.gui.gallery import decisions
from reviewer.gui.gallery.decisions import DISMISS_KEY, DISMISS_TIP, FIX_KEY
from reviewer.gui.gallery.grid import Grid
from reviewer.gui.gallery.listing import SORTS, Listing
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state import editing
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets.basic import Line, accessible, choice, label, pages, row, tool_button
from reviewer.gui.widgets.keyboard import shortcut
from reviewer.report.wording import VERDICTS
from reviewer.review.store.records import Ruling

TILE_SIDES = (96, 128, 320)
"""The least, the default and the most."""


class GalleryPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = Grid(session.review, TILE_SIDES[1])
        self.title, self.count, self.detail = Line(), label(role="muted"), label(role="muted", wrap=True)
        self.title.setStyleSheet("font-weight: 600")
        self.sort = choice(tr("Sort"), SORTS)
        self.zoom = accessible(QSlider(Qt.Orientation.Horizontal), tr("Tile size"), tr("Tile size"))
        self.zoom.setRange(TILE_SIDES[0], TILE_SIDES[2])
        self.zoom.setValue(TILE_SIDES[1])
        self._select_next = False
        self.fix_button = self._button("fix", tr("Fix labels"), self.fix)
        self.dismiss_button = tool_button(tr(DISMISS_TIP), "close", self.dismiss, show_title=True)
        self.verdict_buttons: dict[Ruling | None, QToolButton] = {
            verdict: self._button(verdict, tr(title), self._verdict_clicked)
            for verdict, title in VERDICTS.items()
        }
        self.verdict_buttons[None] = tool_button(tr("Take the verdict back"), "eraser", self._verdict_clicked)
        self._lay_out()
        shortcut(self, FIX_KEY, self.fix_suspects)
        shortcut(self, DISMISS_KEY, self.dismiss)
        for key in editing.KEYS_AND_ICONS["delete"][0]:
            shortcut(self, key, partial(self.edit_labels, None))
        for cls, digit in enumerate("1234567890"):
            shortcut(self, digit, partial(self.edit_labels, cls))
        self.sort.currentIndexChanged.connect(self.refresh)
        self.zoom.valueChanged.connect(self.grid.set_tile_side)
        self.grid.selection_changed.connect(self._describe)
        self.grid.opened.connect(self.open)
        session.examples_changed.connect(self.refresh)
        session.marks_changed.connect(self._follow_marks)

    def _button(self, name: str, title: str, slot: Callable[[], None]) -> QToolButton:
        (key,), icon = editing.KEYS_AND_ICONS[name]
        button = tool_button(title, icon, slot, show_title=True)
        shortcut(self, key, button.click)
        button.setToolTip(f"{title} ({key})")
        return button

    def _lay_out(self) -> None:
        self.zoom.setFixedWidth(80)
        self.dismiss_button.hide()
        for button in (self.fix_button, self.dismiss_button, *self.verdict_buttons.values()):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.detail.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.detail.setMinimumWidth(1)
        everything = tool_button(tr("Show all errors"), "filter-remove-outline", self._show_everything)
        top = self.title, self.count, everything, self.sort, self.zoom
        self._empty = label(role="muted", centred=True)
        self._stack = pages(self.grid, self._empty)
        buttons = *self.verdict_buttons.values(), None, self.dismiss_button, self.fix_button
        below = row(self.detail, margins=(10, 6, 10, 2)), row(*buttons, margins=(6, 0, 6, 4))
        self.set_body(
            row(*top, margins=(10, 4, 10, 2), grow=self.title), self._stack, *below, grow=self._stack
        )
        self.setFocusProxy(self.grid)

    def job(self, view: View) -> Work[Listing]:
        query, sort = self.session.examples, self.sort.currentData()
        suspects = query.suspects() if query.suspects else None
        return lambda progress: Listing(view, query, sort, suspects)

    def present(self, result: Listing) -> None:
        self.title.set_text(result.title)
        shape = result.view.scores.shape
        self._empty.setText(with_overlap(tr("There is nothing here at this IoU and confidence."), shape))
        for index, title in enumerate(SORTS.values()):
            self.sort.setItemText(index, with_overlap(tr(title), shape))
        self._stack.setCurrentIndex(0 if len(result) else 1)
        self._show_buttons(result)
        self.grid.show_listing(result)
        if self._select_next and not self.grid.selected.any():
            self._select_next = False
            self.grid.pick(self.grid.current)

    def release(self) -> None:
        """After an edit or a new threshold the listing stays, so that the selection does."""
        listing = self.grid.listing
        if listing is not None and _listing_basis(listing.view) != _listing_basis(self.session.view):
            self.grid.clear()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.grid.setFocus()

    def open(self, index: int) -> None:
        """Show a tile's box on its photo."""
        if listing := self._fresh():
            subjects = listing.subjects
            self.session.reveal(
                int(subjects.label[index]), int(subjects.prediction[index]), view=listing.view, zoom=True
            )

    def fix(self) -> None:
        if (listing := self._with_selection()) and listing.suspects is None:
            editing.fix(self, self.session, listing.subjects.take(self.grid.selected), listing.view)
        else:
            self.fix_suspects()

    def fix_suspects(self) -> None:
        if (listing := self._with_selection()) and listing.suspects is not None:
            chosen = listing.suspects.take(self.grid.selected)
            self._select_next = decisions.fix_suspects(self, self.session, chosen)

    def dismiss(self) -> None:
        if (listing := self._with_selection()) and listing.suspects is not None:
            chosen = listing.suspects.take(self.grid.selected)
            self._select_next = decisions.dismiss_suspects(self.session, chosen, not listing.query.dismissed)

    def edit_labels(self, cls: int | None) -> None:
        """Give the selected labels a class or, with None, delete them."""
        if (listing := self._with_selection()) and (cls is None or cls < len(self.session.review.classes)):
            decisions.edit_labels(self, self.session, listing, self.grid.selected, cls)

    def give_verdict(self, verdict: Ruling | None) -> None:
        if listing := self._with_selection():
            editing.give_verdict(self.session, listing.judged(self.grid.selected), verdict, view=listing.view)

    def _fresh(self) -> Listing | None:
        """The listing, unless an edit has overtaken it: a fix made twice would add its label twice."""
        listing = self.grid.listing
        return listing if listing and listing.view.labels is self.session.review.labels else None

    def _with_selection(self) -> Listing | None:
        return self._fresh() if self.grid.selected.any() else None

    def _follow_marks(self) -> None:
        self.grid.redraw()
        if self.session.examples.suspects:
            self.refresh()

    def _show_buttons(self, listing: Listing) -> None:
        """Suspects have their own two decisions. Verdicts are for errors, though their keys still work."""
        of_suspects = listing.suspects is not None
        self._select_next &= of_suspects
        for button in self.verdict_buttons.values():
            button.setHidden(of_suspects)
        self.dismiss_button.setHidden(not of_suspects)
        text = decisions.dismiss_title(listing.query.dismissed)
        fix = tr("Fix ({key})", key=FIX_KEY) if of_suspects else tr("Fix labels")
        for button, title in ((self.dismiss_button, text), (self.fix_button, fix)):
            button.setText(title)
            button.setAccessibleName(title)

    def _verdict_clicked(self) -> None:
        self.give_verdict(next(key for key, one in self.verdict_buttons.items() if one is self.sender()))

    def _show_everything(self) -> None:
        self.session.show_figure("ap")

    def _describe(self) -> None:
        total, chosen = len(self.grid.selected), int(self.grid.selected.sum())
        for button in (self.fix_button, self.dismiss_button, *self.verdict_buttons.values()):
            button.setEnabled(chosen > 0)
        if chosen:
            self.count.setText(tr("{chosen} of {total} selected", chosen=f"{chosen:,}", total=f"{total:,}"))
        else:
            self.count.setText(f"{total:,}")
        if chosen and self.grid.current >= 0:
            self.detail.setText(self.grid.tile(self.grid.current).reason)
            self.grid.setAccessibleDescription(f"{self.grid.current + 1}/{total}. {self.detail.text()}")
        else:
            hint = tr("Select tiles to give a verdict or fix their labels. Enter opens the image.")
            self.detail.setText(hint if total else "")


def _listing_basis(view: View) -> tuple[object, ...]:
    """Where any of this changes, a listing's rows mean other boxes."""
    return view.images, view.subset.key, view.scores.scorer.protocol, len(view.predictions)
