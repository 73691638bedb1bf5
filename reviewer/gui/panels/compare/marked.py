"""The errors marked "model wrong", with a close-up of the selected one under each of two runs."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from reviewer.core.i18n import tr
from reviewer.gui.canvas.photo_view import BoxedPhoto, Outlines
from reviewer.gui.panels.verdicts import outcome_color, show_verdict
from reviewer.gui.platform.photo_loader import PhotoCache
from reviewer.gui.state.outlines import outlines_of
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import Line, column, row, widget_of
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.tables import Table
from reviewer.report.marked_errors import Drawn, MarkedErrors


class MarkedPage(QSplitter):
    run_wanted = Signal(int)
    """This run should be in front, as an error is about to be opened in it."""

    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._session, self._runs = session, (0, 0)
        self.marked: MarkedErrors | None = None
        photos, self.table, self.titles = PhotoCache(self), Table(tr("Marked errors")), (Line(), Line())
        self.photos = BoxedPhoto(tr("Run A"), photos), BoxedPhoto(tr("Run B"), photos)
        both = row(margins=(8, 4, 8, 8), spacing=8)
        for side, (title, photo) in enumerate(zip(self.titles, self.photos, strict=True)):
            photo.setToolTip(tr("Click to open the image with this run."))
            photo.clicked.connect(partial(self._open, side))
            both.addLayout(column(title, photo, spacing=2, grow=photo))
        self.setChildrenCollapsible(False)
        self.addWidget(self.table)
        self.addWidget(widget_of(both))
        self.setSizes([1000, 1000])
        self.table.chosen.connect(self._draw)
        self.table.activated.connect(partial(self._open, 1))

    def show_errors(self, marked: MarkedErrors, runs: tuple[int, int]) -> None:
        """Those that B has not fixed come first. The selected one stays selected."""
        old, self.marked, self._runs = self.marked, marked, runs
        chosen = [old.entries[place] for place in self.table.selected_items()] if old else []
        table, order = marked.beside(*runs), marked.unfixed_first(runs[1])
        columns = [
            Column.of(table["image"], longest="0" * 16),
            Column.of(table["class"]),
            Column.of(table["error"], width=7, left=True),
            *(Column.of(table[k], width=10, left=True, color=partial(outcome_color, table[k])) for k in "ab"),
            *[Column.of(table["comment"], spare=1)] * any(table["comment"].values),
        ]
        self.table.show_items(np.array(order, np.int64), columns)
        self.table.select_items(
            [at for at in order if marked.entries[at] in chosen] or order[:1], scroll=False
        )
        self._draw()

    def _draw(self) -> None:
        if not (marked := self.marked):
            return
        for place in self.table.selected_items():
            image, around = marked.entries[place].image, marked.around(place, self._runs)
            for side, run, title, photo in zip("AB", self._runs, self.titles, self.photos, strict=True):
                title.set_text(f"{side}: {marked.outcome_of(place, run).title} · {marked.names[run]}")
                outlines = [_outlines(one, marked.scores[run].shape) for one in marked.drawn(place, run)]
                photo.show_boxes(marked.verdicts.images, image, outlines, close_up=True, around=around)

    def _open(self, side: int, *_: object) -> None:
        if marked := self.marked:
            for place in self.table.selected_items():
                self.run_wanted.emit(self._runs[side])
                show_verdict(self._session, marked.verdicts, int(marked.errors[place]))


def _outlines(drawn: Drawn, shape: str) -> Outlines:
    rows = np.array([drawn.row])
    caption = f"{drawn.status.name} · {drawn.caption}"
    return Outlines(drawn.table.xywh[rows], drawn.status, [caption], outlines_of(drawn.table, rows, shape))
