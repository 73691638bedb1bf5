"""The main window. It only puts the parts together and hands each the current session."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMargins, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QStackedWidget, QToolTip

from reviewer.core.errors import InputError
from reviewer.core.paths import resource
from reviewer.gui.canvas.canvas import Canvas
from reviewer.gui.commands.loading import InputFlows
from reviewer.gui.commands.saving import SaveFlows
from reviewer.gui.commands.with_dialogs import Dialogs
from reviewer.gui.platform import preferences
from reviewer.gui.platform.idle_queue import library_loads
from reviewer.gui.platform.tasks import Task
from reviewer.gui.shell.docks import Workspace
from reviewer.gui.shell.header import Header
from reviewer.gui.shell.image_tab import ImageTab
from reviewer.gui.shell.menus import Actions
from reviewer.gui.shell.statusbar import StatusBar
from reviewer.gui.shell.toolbar import Toolbar
from reviewer.gui.shell.welcome import Welcome
from reviewer.gui.state import opening
from reviewer.gui.state.live_model import LiveModel
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import prompts, theme
from reviewer.gui.widgets.keyboard import Keyboard, enter, reached_by_keys
from reviewer.review.errors import Outdated


class Window(QMainWindow):
    image_tab: ImageTab
    canvas: Canvas
    workspace: Workspace
    inputs: InputFlows
    saving: SaveFlows
    dialogs: Dialogs

    def __init__(self) -> None:
        super().__init__()
        self.session: Session | None = None
        self.live: LiveModel | None = None
        self.setWindowIcon(QIcon(str(resource("icons", "reviewer.png"))))
        self.setAcceptDrops(True)
        self.image_tab = ImageTab()
        self.canvas = self.image_tab.canvas
        self.workspace = Workspace(self, self.image_tab)
        self.inputs, self.saving, self.dialogs = InputFlows(self), SaveFlows(self), Dialogs(self)
        self.commands, self.keyboard = Actions(self), Keyboard(self, self.canvas)
        actions = self.commands.by_name
        self.image_tab.add_tools(actions)
        self.toolbar = Toolbar(actions, self.commands.menus["Model"])
        self.header = Header(actions["scoring"], actions["panel_notes"])
        self.status, self.welcome = StatusBar(actions), Welcome(actions)
        self.addToolBar(self.toolbar)
        self.addToolBarBreak()
        self.addToolBar(self.header)
        self.setStatusBar(self.status)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.workspace.tabs)
        self._pages.setMinimumSize(470, 300)  # else buttons that still await their icons squeeze the docks
        self.setCentralWidget(self._pages)

        self._remembering = QTimer(self, singleShot=True, interval=1500)
        self._remembering.timeout.connect(self._remember_position)
        self._loads = library_loads(partial(theme.load_icons, self))
        self._dressing = QTimer(self, singleShot=True)
        self._dressing.timeout.connect(self._dress)
        self.undressed = True
        self.canvas.painted.connect(self._dress_soon)
        self.canvas.drawn.connect(self.dialogs.name_new_box)
        self.canvas.menu_requested.connect(self.commands.offer_for_box)
        self.canvas.numbers_requested.connect(self.dialogs.coordinates)
        self.canvas.double_clicked.connect(self.dialogs.reclassify)
        self.canvas.mode_changed.connect(self.commands.follow)
        self.workspace.tabs.currentChanged.connect(self.commands.follow)
        self.toolbar.typed.connect(self.canvas.setFocus)
        self.welcome.reopened.connect(self.inputs.open_recent)

        geometry = preferences.stored().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(
                self.screen().availableSize().shrunkBy(QMargins(4, 32, 4, 4)).boundedTo(QSize(1800, 1060))
            )
        self.attach(None)

    def attach(self, session: Session | None) -> None:
        """Show a session, or the welcome page."""
        self.session, self.live = session, LiveModel(session) if session else None
        for part in (self.image_tab, self.toolbar, self.header, self.status):
            part.attach(session)
        self.workspace.attach(None)
        self.undressed = True
        self._dressing.start(400 if session else 0)
        if session and self.live:
            self.show_workspace()
            session.scene_changed.connect(self._follow)
            session.marks_changed.connect(self._follow)
            session.revealed.connect(self._show_image_tab)
            session.examples_changed.connect(self._show_gallery)
            session.failed.connect(self._complain)
            self.live.reported.connect(self.status.show_activity)
            self.live.failed.connect(self.inputs.model_failed)
            self.show_image()
        else:
            self._hide_workspace()
        self._follow()

    def show_workspace(self) -> None:
        if self._pages.currentWidget() is self.welcome:
            self._pages.setCurrentWidget(self.workspace.tabs)
            self._dressing.start(1500)  # sooner, once a photo is on screen
            self.workspace.show_docks()
            self.header.show()

    def show_image(self) -> None:
        self.workspace.uncover()
        self._show_image_tab()
        self.canvas.setFocus()
        if isinstance(QApplication.activeWindow(), QDockWidget):
            self.activateWindow()

    def step_focus(self, step: int) -> None:
        """Move the keyboard to the next (1) or previous (-1) part of the window."""
        parts = [*self.workspace.in_view(), self.toolbar, self.header, self.status]
        parts = [part for part in (self.welcome, *parts) if part.isVisible()]
        focus = QApplication.focusWidget() or self
        place = next((at for at, part in enumerate(parts) if part.isAncestorOf(focus) or part is focus), 0)
        enter(parts[(place + step) % len(parts)])

    def escape(self) -> None:
        """Close a panel's tip; else leave it for the photo; else drop the selection."""
        focus = QApplication.focusWidget()
        away = focus is not None and focus is not self.canvas and reached_by_keys(focus)
        if away and QToolTip.isVisible():
            QToolTip.hideText()
            return
        if self.canvas.isVisible() and not away:
            self.canvas.escape()
        self.show_image()

    def close_review(self) -> bool:
        """False if the user chose to stay."""
        if not self.saving.may_leave():
            return False
        for task in self.findChildren(Task):
            task.cancel()
        if (session := self.session) and self.live:
            self._remember_position()
            self.live.forget()
            session.blockSignals(True)
            session.review.close()
            session.deleteLater()
        self.status.show_activity("")
        self.attach(None)
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.close_review():
            preferences.stored().setValue("geometry", self.saveGeometry())
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.saving.look_for_changes()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would tell the file manager to delete them
        event.accept()
        QTimer.singleShot(0, self, lambda: self.inputs.take_dropped(paths))

    def _hide_workspace(self) -> None:
        if self._pages.currentWidget() is not self.welcome:
            self.workspace.hide_docks()
            self._pages.setCurrentWidget(self.welcome)
        self.header.hide()

    def _dress_soon(self) -> None:
        if self.undressed:
            self._dressing.start(0)

    def _dress(self) -> None:
        """Icons and panels take a while to load, so they wait for the first photo."""
        self.workspace.chores.add(*self._loads, self._fill_panels)

    def _fill_panels(self) -> None:
        if self.undressed:
            self.undressed = False
            self.workspace.attach(self.session)

    def _follow(self) -> None:
        review = self.session.review if self.session else None
        self.setWindowTitle(
            f"{'• ' * bool(review.unsaved)}{review.dataset.name} – reviewer" if review else "reviewer"
        )
        self.commands.follow()
        self._remembering.start()

    def _remember_position(self) -> None:
        if self.session and not self.session.signalsBlocked():
            with suppress(InputError, OSError):  # not worth interrupting anybody for
                opening.remember(self.session)

    def _show_image_tab(self) -> None:
        self.workspace.tabs.setCurrentIndex(0)

    def _show_gallery(self) -> None:
        self.workspace.show("gallery")

    def _complain(self, error: InputError) -> None:
        self.saving.offer_reload(str(error)) if isinstance(error, Outdated) else prompts.tell(
            self, str(error)
        )
