"""The image list, worst first."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit

from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.panels.group_filter import GroupMenu
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import SHOWS, SHOWS_WITHOUT_RUN, View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, accessible, choice, row, single_shot, tool_button, widget_of
from reviewer.gui.widgets.columns import Column, tag_column
from reviewer.gui.widgets.keyboard import PASSES_KEYS
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.match import Status

_ORDER_OF_COLUMN = ("name", "fp", "fn", "reviewed")


class ImagesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        title, help_text = (
            tr("Filter by name"),
            tr("Only images whose name holds this are listed and scored."),
        )
        search = QLineEdit(session.setting.name, placeholderText=title, clearButtonEnabled=True)
        self.search = accessible(search, title, help_text)
        self.shows = choice(tr("Which images to list"), SHOWS)
        self.table, self.summary = Table(tr("Images"), several=True, sorted_outside=True), Line()
        self.table.setProperty(PASSES_KEYS, True)
        self._reset = tool_button(tr("List all images, worst first"), "filter-remove-outline", self._clear)
        footer = row(self.summary, self._reset, margins=(8, 0, 4, 0), grow=self.summary)
        self.groups, self.where = GroupMenu(session, self), Line(muted=False)
        pick = tool_button(
            tr("Filter by tag, attribute or family of file names"), "filter-variant", self.groups
        )
        self.lift = tool_button(tr("Remove this filter"), "close", self._lift)
        self._where_row = widget_of(row(self.where, self.lift, margins=(8, 0, 6, 2), grow=self.where))
        self.set_body(row(self.search, self.shows, pick), self._where_row, self.table, footer)
        self._where_row.hide()
        self._listing: tuple[object, ...] = ()
        self._typing = single_shot(self, self._filter, 200)
        self.search.textChanged.connect(self._restart_delay)
        self.search.returnPressed.connect(self.table.setFocus)
        self.shows.activated.connect(self._filter)
        self.table.chosen.connect(self._go)
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        session.image_changed.connect(self._follow)
        session.marks_changed.connect(self.refresh)

    def hint(self, view: View) -> str:
        return ""

    def present(self, view: View) -> None:
        names, reviewed, setting = view.images.titles, self.session.review.reviewed, view.setting

        def count(status: Status) -> Column:
            counts, color, faint = view.counts[status], theme.status_color(status), theme.colors().faint
            return Column(
                status.name, lambda i: str(counts[i]), 3, color=lambda i: color if counts[i] else faint
            )

        good, labels = theme.colors().good, np.diff(view.labels.starts)
        mark = Column("✓", lambda i: "✓" * bool(reviewed[i]), 2, color=lambda _: good, help=tr("Reviewed"))
        title = tr("Worst first") if setting.order == "worst" and view.has_run else tr("Image")
        label_count = Column(tr("Labels"), lambda i: str(labels[i]), 3)
        counts = [count(Status.FP), count(Status.FN)] if view.has_run else [label_count]
        split = [Column(tr("Split"), view.images.split_of, 5)] if view.images.splits else []
        tags = [tag_column(self.session.review.tags_of)] if self.session.review.image_tags() else []
        in_view = self.table.viewport().rect().intersects(self.table.visualRect(self.table.currentIndex()))
        self.table.show_items(
            view.listed,
            [Column(title, names.__getitem__, longest="0" * 14 * len(tags)), *counts, mark, *split, *tags],
        )
        listing = setting.cls, setting.name, setting.where, setting.show, setting.order, setting.reverse
        moved, self._listing = listing != self._listing, listing
        self.table.select_items(
            self.session.selected_images, scroll=moved or in_view or not self.table.selected_items()
        )
        shows = SHOWS if view.has_run else SHOWS_WITHOUT_RUN
        if len(shows) != self.shows.count():
            self.shows.offer({key: tr(text) for key, text in shows.items()})
        self.shows.select(setting.show)
        self.where.set_text(", ".join(setting.where))
        self._where_row.setVisible(bool(setting.where))
        self._reset.setEnabled(
            len(view.listed) < len(names) or setting.order != "worst" or bool(setting.where)
        )
        tally = {"listed": len(view.listed), "total": len(names), "reviewed": int(reviewed.sum())}
        self.summary.set_text(tr("{listed} of {total} listed · {reviewed} reviewed", **tally))

    def _follow(self) -> None:
        if self.isVisible():
            images = self.session.selected_images
            self.table.select_items(images, scroll=len(images) == 1)
        else:
            self.refresh()

    def _go(self, images: list[int]) -> None:
        if images:
            self.session.listed_selection = images
            current = int(self.table.items[self.table.currentIndex().row()])
            self.session.go_to(current if current in images else images[0])
            self.session.revealed.emit(False)

    def _restart_delay(self) -> None:
        self._typing.start()

    def _filter(self) -> None:
        self.session.set(name=self.search.text(), show=self.shows.currentData())

    def _sort(self, column: int) -> None:
        """Each click on a column goes on: sorted by it, reversed, back to worst first."""
        orders = _ORDER_OF_COLUMN if self.session.view.has_run else ("name", "labels", "reviewed")
        if self.table.key(column) == "tags":
            return
        setting, order = self.session.setting, (*orders, "split")[column]
        again = setting.order == order
        self.session.set(
            order="worst" if again and setting.reverse else order, reverse=again and not setting.reverse
        )

    def _lift(self) -> None:
        self.session.set(where=())

    def _clear(self) -> None:
        with QSignalBlocker(self.search):
            self.search.clear()
        self.session.set(name="", where=(), show="all", cls=None, only=None, order="worst", reverse=False)
