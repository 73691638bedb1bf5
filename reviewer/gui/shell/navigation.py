"""Moving the keyboard between the photo, the panels and the bars."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QToolTip, QWidget

from reviewer.gui.canvas.canvas import Canvas
from reviewer.gui.panels.registry import PanelHost
from reviewer.gui.shell.docks import Workspace
from reviewer.gui.widgets import keyboard


class Navigator(QObject):
    def __init__(self, window: QMainWindow, workspace: Workspace, canvas: Canvas) -> None:
        super().__init__(window)
        self._window, self._workspace, self._canvas = window, workspace, canvas
        self.others: list[QWidget] = []
        """The parts of the window that are no panel, in the order that the keyboard visits them."""
        workspace.tabs.currentChanged.connect(self._shrink_panels)

    def show_image(self) -> None:
        self._shrink_panels()
        self._workspace.tabs.setCurrentIndex(0)
        self._canvas.setFocus()
        if isinstance(QApplication.activeWindow(), QDockWidget):
            self._window.activateWindow()

    def escape(self) -> None:
        """Close a panel's tip; else leave it for the photo; else drop the selection."""
        focus = QApplication.focusWidget()
        away = focus is not None and focus is not self._canvas and keyboard.reached_by_keys(focus)
        if away and QToolTip.isVisible():
            QToolTip.hideText()
            return
        if self._canvas.isVisible() and not away:
            self._canvas.escape()
        self.show_image()

    def enter(self, name: str) -> None:
        """Show a panel, and give it the keyboard."""
        self._workspace.show(name)
        keyboard.enter(self._workspace.hosts[name])

    def step_part(self, step: int) -> None:
        """Go to the next (1) or previous (-1) part of the window that is on screen."""
        window, workspace = self._window, self._workspace
        docked = [workspace.hosts[name] for name in workspace.docks if workspace.hosts[name].active]
        parts = [part for part in (workspace.tabs.currentWidget(), *docked, *self.others) if part.isVisible()]
        focus = QApplication.focusWidget() or window
        place = next((at for at, part in enumerate(parts) if part.isAncestorOf(focus) or part is focus), 0)
        keyboard.enter(parts[(place + step) % len(parts)])

    def step_tab(self, step: int) -> None:
        """Go to the next (1) or previous (-1) tab beside the one that has the keyboard."""
        tabs, docks = self._workspace.tabs, self._workspace.docks
        focus = QApplication.focusWidget() or tabs
        for name, dock in docks.items():
            if dock.isAncestorOf(focus):
                group = {dock, *self._window.tabifiedDockWidgets(dock)}
                names = [other for other, each in docks.items() if each in group and not each.isHidden()]
                self.enter(names[(names.index(name) + step) % len(names)])
                return
        tabs.setCurrentIndex((tabs.currentIndex() + step) % tabs.count())
        if isinstance(page := tabs.currentWidget(), PanelHost):
            page.build()
        keyboard.enter(page)

    def reset_layout(self) -> None:
        self._workspace.reset()

    def toggle_cleaning(self) -> None:
        self._workspace.set_cleaning(not self.is_cleaning())
        if (
            self.is_cleaning()
            and self._workspace.tabs.currentWidget() is not self._workspace.hosts["gallery"]
        ):
            self.show_image()

    def is_cleaning(self) -> bool:
        return self._workspace.before_cleaning is not None

    def _shrink_panels(self) -> None:
        for host in self._workspace.hosts.values():
            host.shrink_back()
