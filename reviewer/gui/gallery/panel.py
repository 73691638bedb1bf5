"""The gallery tab: what it shows, its order, and what can be done to the selected tiles."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QSlider, QStackedLayout, QToolButton

from reviewer.core.text import tr
from reviewer.gui import editing
from reviewer.gui.commands import MENUS
from reviewer.gui.gallery.grid import Grid
from reviewer.gui.gallery.listing import SORTS, Listing, gather
from reviewer.gui.panel import Panel
from reviewer.gui.session import Session
from reviewer.gui.tasks import Work
from reviewer.gui.view import View
from reviewer.gui.widgets import Line, choice, label, row, tool_button
from reviewer.review.records import Ruling

TILE_SIDES = (96, 128, 320)
"""The least, the default and the most."""
_COMMANDS = {command.name: command for menu in MENUS.values() for command in menu if command}


class GalleryPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = Grid(session.review, TILE_SIDES[1])
        self.title, self.count, self.detail = Line(), label(role="muted"), label(role="muted", wrap=True)
        self.title.setStyleSheet("font-weight: 600")
        self.sort = choice(tr("Sort"), [tr(title) for title in SORTS.values()])
        self.zoom = QSlider(Qt.Orientation.Horizontal)
        self.zoom.setRange(TILE_SIDES[0], TILE_SIDES[2])
        self.zoom.setValue(TILE_SIDES[1])
        self._keys: dict[str, QToolButton] = {}
        self.fix_button = self._button("fix", tr("Fix labels"), self.fix)
        self.verdict_buttons: dict[Ruling | None, QToolButton] = {
            verdict: self._button(verdict, tr(title), self._rule)
            for verdict, title in editing.VERDICTS.items()
        }
        self.verdict_buttons[None] = tool_button(tr("Take the verdict back"), "eraser", self._rule)
        self._lay_out()
        self.sort.currentIndexChanged.connect(self.refresh)
        self.zoom.valueChanged.connect(self.grid.set_tile_side)
        self.grid.selection_changed.connect(self._describe)
        self.grid.opened.connect(self.open)
        session.examples_changed.connect(self.refresh)
        session.marks_changed.connect(self.grid.redraw)

    def _button(self, name: str, title: str, slot: Callable[[], None]) -> QToolButton:
        """It has the icon and the key of the command that does the same on the photo."""
        command = _COMMANDS[name]
        button = self._keys[command.keys[0]] = tool_button(title, command.icon, slot, show_title=True)
        button.setToolTip(f"{tr(command.title)} ({command.keys[0]})")
        return button

    def _lay_out(self) -> None:
        self.zoom.setFixedWidth(80)
        self.zoom.setToolTip(tr("Tile size"))
        self.zoom.setAccessibleName(tr("Tile size"))
        for button in (self.fix_button, *self.verdict_buttons.values()):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.detail.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.detail.setMinimumWidth(1)
        everything = tool_button(tr("Show all errors"), "filter-remove-outline", self._show_everything)
        header = row(self.count, everything, self.sort, self.zoom, margins=(10, 4, 10, 2))
        header.insertWidget(0, self.title, 1)
        empty = label(tr("There is nothing here at this IoU and confidence."), "muted", wrap=True)
        empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedLayout()
        self.body.addLayout(header)
        self.body.addLayout(self._stack, 1)
        self._stack.addWidget(self.grid)  # only now: with no parent, it would flash up as a window
        self._stack.addWidget(empty)
        self.body.addLayout(row(self.detail, margins=(10, 6, 10, 2)))
        self.body.addLayout(row(*self.verdict_buttons.values(), None, self.fix_button, margins=(6, 0, 6, 4)))
        self.setFocusProxy(self.grid)

    def job(self, view: View) -> Work[Listing]:
        gathering, sort = self.session.examples, list(SORTS)[self.sort.currentIndex()]
        return lambda progress: gather(view, gathering, sort)

    def present(self, result: Listing) -> None:
        self.title.set_text(result.title)
        self._stack.setCurrentIndex(0 if len(result) else 1)
        self.grid.show_listing(result)

    def release(self) -> None:
        """After an edit or a new threshold the listing stays, so that the selection does."""
        listing = self.grid.listing
        if listing is not None and _ground(listing.view) != _ground(self.session.view):
            self.grid.clear()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.grid.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if button := self._keys.get(QKeySequence(event.keyCombination()).toString()):
            button.click()
        else:
            super().keyPressEvent(event)

    def open(self, index: int) -> None:
        """Show a tile's box on its photo."""
        if listing := self._fresh():
            subjects = listing.subjects
            self.session.reveal(
                int(subjects.label[index]), int(subjects.prediction[index]), view=listing.view, zoom=True
            )

    def fix(self) -> None:
        if (listing := self._fresh()) and self.grid.selected.any():
            editing.fix(self, self.session, listing.subjects.take(self.grid.selected), listing.view)

    def give_verdict(self, verdict: Ruling | None) -> None:
        if (listing := self._fresh()) and self.grid.selected.any():
            editing.give_verdict(self.session, listing.judged(self.grid.selected), verdict, view=listing.view)

    def _fresh(self) -> Listing | None:
        """The listing, unless an edit has overtaken it: a fix made twice would add its label twice."""
        listing = self.grid.listing
        return listing if listing and listing.view.labels is self.session.review.labels else None

    def _rule(self) -> None:
        self.give_verdict(
            next(key for key, button in self.verdict_buttons.items() if button is self.sender())
        )

    def _show_everything(self) -> None:
        self.session.show_figure("ap")

    def _describe(self) -> None:
        total, chosen = len(self.grid.selected), int(self.grid.selected.sum())
        for button in (self.fix_button, *self.verdict_buttons.values()):
            button.setEnabled(chosen > 0)
        if chosen:
            self.count.setText(tr("{chosen} of {total} selected", chosen=f"{chosen:,}", total=f"{total:,}"))
        else:
            self.count.setText(f"{total:,}")
        if chosen and self.grid.current >= 0:
            self.detail.setText(self.grid.tile(self.grid.current).why.text)
            self.grid.setAccessibleDescription(f"{self.grid.current + 1}/{total}. {self.detail.text()}")
        else:
            hint = tr("Select tiles to give a verdict or fix their labels. Enter opens the image.")
            self.detail.setText(hint if total else "")


def _ground(view: View) -> tuple[object, ...]:
    return view.images, view.setting.name, view.scores.scorer.protocol, len(view.predictions)
