"""What the frame of the window shows of the search for copies: its progress, and the score without leaks."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from reviewer.analysis.slices.facets import Facet
from reviewer.analysis.slices.leakage import LEAKS, leaks
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.formats.split import ImageKey
from reviewer.gui.commands import loading
from reviewer.gui.commands.context import Context
from reviewer.gui.platform.tasks import Task
from reviewer.gui.shell.header import Stat
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets.basic import single_shot, tip
from reviewer.metrics.glossary import FIGURES, formatted

DELAY_MS = 1500
"""The first photo and the panels come before the search, and so does a model that is running."""


class SearchStatus(QToolButton):
    """In the status bar. It starts the search, and shows while that runs."""

    def __init__(self, context: Context, show_copies: QAction) -> None:
        super().__init__()
        self._context, self._timer = context, single_shot(self, self._start)
        self.setAccessibleName(tr("Looking for copies"))
        self.clicked.connect(show_copies.trigger)

    def attach(self, session: Session | None) -> None:
        self.hide()
        self._timer.stop()
        if session:
            session.copy_search.changed.connect(self._follow)
            # Showing another split deletes the panel that asks for it.
            session.copy_search.image_requested.connect(self._show_image, Qt.ConnectionType.QueuedConnection)
            if len(session.review.all_splits) > 1 and any(session.review.images.paths):
                self._timer.start(DELAY_MS)

    def _start(self) -> None:
        from reviewer.analysis.copies import can_leak

        if self._context.live.running:
            self._timer.start(DELAY_MS)
        elif can_leak(self._context.session.review.all_splits):
            self._context.session.copy_search.start(asked=False)

    def _follow(self) -> None:
        done = self._context.session.copy_search.done if self._context.is_open else None
        self.setText(tr("Looking for copies: {done}%", done=done or 0))
        self.setVisible(done is not None)

    def _show_image(self, split: str, key: ImageKey) -> None:
        session, key = self._context.session, (key[0], key[1])
        if key not in session.review.dataset.image_rows:
            loading.show_splits(self._context, split)
        if (image := session.review.dataset.image_rows.get(key)) is not None:
            session.go_to(image)
            self._context.navigation.show_image()


class LeakStat(Stat):
    """Among the headline figures. It takes no room unless some of the scored photos have leaked."""

    def __init__(self, show_copies: QAction) -> None:
        super().__init__("map50")
        self._session: Session | None = None
        self._task = Task(self, "docks")
        self.clicked.connect(show_copies.trigger)

    def attach(self, session: Session | None) -> None:
        self._session = session
        self._task.cancel()
        self.hide()
        if session:
            session.changed.connect(self._follow)
            self._follow()

    def _follow(self) -> None:
        session = self._session
        if session and session.view.has_run and session.review.copies_known:
            self._task.start(
                partial(_figure, session.view, session.review.facets(LEAKS)), self._show, replace=False
            )
        else:
            self._task.cancel()
            self.hide()

    def _show(self, figure: tuple[str, str, str] | None) -> None:
        self.setVisible(figure is not None)
        if figure:
            self.title, value, text = figure
            self.setFixedWidth(self.fontMetrics().horizontalAdvance(self.title) + 14)
            self.setAccessibleName(self.title)
            self.setToolTip(tip(text))
            self.show_value(value)


def _figure(view: View, facets: list[Facet], progress: Progress) -> tuple[str, str, str] | None:
    """Its title, its value and a sentence."""
    if not (found := leaks(view.scores, facets)) or not found.leaked:
        return None
    title = tr("{figure} without {n} leaked", figure=tr(FIGURES[found.figure].title), n=f"{found.leaked:,}")
    return title, formatted(found.figure, found.without.value(found.figure, view.cls)), found.text(view.cls)
