"""The main window. It only puts the parts together and hands each the current session."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMargins, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from reviewer.core.paths import resource
from reviewer.gui.commands import drawing, labelling, loading, pixels, runs, saving
from reviewer.gui.commands.context import Context
from reviewer.gui.panels.registry import PanelHost
from reviewer.gui.platform import preferences
from reviewer.gui.platform.idle_queue import library_loads
from reviewer.gui.shell.docks import Workspace
from reviewer.gui.shell.header import Header
from reviewer.gui.shell.image_tab import ImageTab
from reviewer.gui.shell.leakage import LeakStat, SearchStatus
from reviewer.gui.shell.menus import Actions
from reviewer.gui.shell.navigation import Navigator
from reviewer.gui.shell.statusbar import StatusBar
from reviewer.gui.shell.toolbar import Toolbar
from reviewer.gui.shell.welcome import Welcome
from reviewer.gui.state import opening
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import action_button, row, single_shot, widget_of
from reviewer.gui.widgets.keyboard import FocusTracker


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session: Session | None = None
        self.setWindowIcon(QIcon(str(resource("icons", "reviewer.png"))))
        self.setAcceptDrops(True)
        self.image_tab = ImageTab()
        self.canvas = canvas = self.image_tab.canvas
        self.workspace = Workspace(self, self.image_tab)
        self.navigator = Navigator(self, self.workspace, canvas)
        self.context = context = Context(self, canvas, self.navigator)
        self.commands, self.file_watcher = Actions(context, self.menuBar()), saving.FileWatcher(context)
        self._focus = FocusTracker(self, canvas)
        actions = self.commands.by_name
        self.image_tab.add_tools(actions)
        self.workspace.tabs.setCornerWidget(
            widget_of(row(action_button(actions["cleaning"], titled=True), margins=(0, 0, 6, 0)))
        )
        self.toolbar = Toolbar(actions, self.commands.menus["Model"], self.commands.splits)
        self.leak_stat, self.search_status = (
            LeakStat(actions["panel_copies"]),
            SearchStatus(context, actions["panel_copies"]),
        )
        self.header = Header(actions["scoring"], actions["panel_notes"], self.leak_stat)
        self.status, self.welcome = StatusBar(actions), Welcome(actions)
        self.status.insertPermanentWidget(1, self.search_status)
        self.navigator.others = [self.welcome, self.toolbar, self.header, self.status]
        self.addToolBar(self.toolbar)
        self.addToolBarBreak()
        self.addToolBar(self.header)
        self.setStatusBar(self.status)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.workspace.tabs)
        self._pages.setMinimumSize(470, 300)  # else buttons that still await their icons squeeze the docks
        self.setCentralWidget(self._pages)

        self._position_timer = single_shot(self, self._remember_position, 1500)
        self._panel_timer = single_shot(self, self._queue_panels)
        self._loads = library_loads(partial(theme.load_icons, self))
        self.panels_pending = True
        """Icons and panels take a while to load, so they wait for the first photo."""
        canvas.painted.connect(self._photo_shown)
        canvas.drawn.connect(partial(labelling.take_drawn, context))
        canvas.numbers_requested.connect(partial(labelling.type_coordinates, context))
        canvas.double_clicked.connect(partial(labelling.reclassify, context))
        context.opening.connect(self._show_workspace)
        context.attached.connect(self._attach)
        context.reloading.connect(self._suspend_panels)
        context.progressed.connect(self._show_activity)
        self.workspace.tabs.currentChanged.connect(self._follow)
        self.image_tab.brush_size.valueChanged.connect(partial(drawing.resize_brush, context))
        self.toolbar.typed.connect(canvas.setFocus)
        self.welcome.reopened.connect(partial(loading.open_recent, context))

        geometry = preferences.stored().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize().shrunkBy(QMargins(4, 32, 4, 4))
            self.resize(room.boundedTo(QSize(1800, 1060)))
        self._attach(None)

    def show_image(self) -> None:
        self.navigator.show_image()

    def closeEvent(self, event: QCloseEvent) -> None:
        if loading.close_review(self.context):
            preferences.stored().setValue("geometry", self.saveGeometry())
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.file_watcher.check()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would tell the file manager to delete them
        event.accept()
        QTimer.singleShot(0, self, partial(loading.take_dropped, self.context, paths))

    def _attach(self, session: Session | None) -> None:
        """Show a session, or the welcome page."""
        self.session, context = session, self.context
        for part in (
            self.image_tab,
            self.toolbar,
            self.header,
            self.status,
            self.leak_stat,
            self.search_status,
        ):
            part.attach(session)
        self.workspace.attach(None)
        self.panels_pending = True
        self._panel_timer.start(400 if session else 0)
        if session:
            self._show_workspace()
            session.scene_changed.connect(self._follow)
            session.marks_changed.connect(self._follow)
            session.revealed.connect(self._show_image_tab)
            session.examples_changed.connect(self._show_gallery)
            session.failed.connect(partial(saving.explain_refusal, context))
            session.tuning_requested.connect(partial(runs.tune, context))
            session.keep_requested.connect(partial(runs.keep_tuned, context))
            session.class_watch.reported.connect(partial(pixels.show_class_check, context))
            context.live.reported.connect(self._show_activity)
            context.live.failed.connect(partial(runs.model_failed, context))
            self.show_image()
        else:
            self._hide_workspace()
        self._follow()

    def _show_workspace(self) -> None:
        if self._pages.currentWidget() is self.welcome:
            self._pages.setCurrentWidget(self.workspace.tabs)
            self._panel_timer.start(1500)  # sooner, once a photo is on screen
            self.workspace.show_docks()
            self.header.show()

    def _hide_workspace(self) -> None:
        if self._pages.currentWidget() is not self.welcome:
            self.workspace.hide_docks()
            self._pages.setCurrentWidget(self.welcome)
        self.header.hide()

    def _show_activity(self, text: str, done: int = 0, total: int = 0, paused: bool = False) -> None:
        self.status.show_activity(text, done, total, paused)
        self.commands.by_name["stop"].setEnabled(bool(text) and not paused)

    def _photo_shown(self) -> None:
        if self.panels_pending:
            self._panel_timer.start(0)

    def _queue_panels(self) -> None:
        self.workspace.idle.add(*self._loads, self._fill_panels)

    def _fill_panels(self) -> None:
        if self.panels_pending:
            self.panels_pending = False
            self.workspace.attach(self.session)

    def _suspend_panels(self, suspended: bool) -> None:
        self.workspace.attach(None if suspended else self.session)

    def _follow(self) -> None:
        title = "reviewer"
        if session := self.session:
            title = f"{'• ' * bool(session.review.unsaved)}{session.review.dataset.name} – reviewer"
            front = self.workspace.tabs.currentWidget()
            session.set_front(front.info.name if isinstance(front, PanelHost) else "image")
            self.workspace.name_overlap(session.review.shape)
        self.setWindowTitle(title)
        self.commands.follow()
        self._position_timer.start()

    def _remember_position(self) -> None:
        if self.session and not self.session.signalsBlocked():
            opening.remember(self.session)

    def _show_image_tab(self) -> None:
        self.workspace.tabs.setCurrentIndex(0)

    def _show_gallery(self) -> None:
        self.workspace.show("gallery")
