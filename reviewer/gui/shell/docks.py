"""Arranging the docks and central tabs, and remembering how the user left them."""

import zlib

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.panels.registry import PANELS, PanelHost
from reviewer.gui.platform import preferences
from reviewer.gui.platform.idle_queue import IdleQueue
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import column, single_shot, widget_of

_STATE_VERSION = zlib.crc32(" ".join(info.name for info in PANELS).encode()) >> 1
_AREAS = {"left": Qt.DockWidgetArea.LeftDockWidgetArea, "right": Qt.DockWidgetArea.RightDockWidgetArea}
_DRAGGING = (Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor)
_MOST_WIDTH_FOR_DOCKS = 0.6
"""Of the window. Past it, the docks shrink with the photo."""


class Workspace(QObject):
    """The window's docks and central tabs."""

    def __init__(self, window: QMainWindow, image_tab: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.tabs = QTabWidget()
        self.tabs.setDocumentMode(True)
        self.tabs.setAccessibleName(tr("Views"))
        self.tabs.addTab(image_tab, tr("Image"))
        self.idle = IdleQueue(self)
        self.hosts = {info.name: PanelHost(info, self.idle) for info in PANELS}
        self.docks: dict[str, QDockWidget] = {}
        self._arranged = False
        self._put_away: list[QDockWidget] = []
        self.before_cleaning: tuple[list[QDockWidget], list[QDockWidget]] | None = None
        """In the layout for cleaning: the docks that showed before it, and those of them in front."""
        self._sizes: dict[str, QSize] = {}
        """What the user has dragged the docks to. They return to it when there is room."""
        self._size_timer = single_shot(self, self._size_docks)
        self._title_timer = single_shot(self, self._update_titles)
        window.installEventFilter(self)
        window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for info in PANELS:
            if info.group == "centre":
                self.tabs.addTab(self.hosts[info.name], tr(info.title))
                continue
            dock = self.docks[info.name] = QDockWidget(tr(info.title), window)
            dock.setObjectName(info.name)
            dock.hide()
            dock.setWidget(self.hosts[info.name])
            dock.visibilityChanged.connect(self._follow_dock)
            dock.topLevelChanged.connect(self._follow_dock)

    def attach(self, session: Session | None) -> None:
        for host in self.hosts.values():
            host.attach(session)

    def name_overlap(self, shape: str) -> None:
        self.docks["iou"].setWindowTitle(with_overlap(tr(self.hosts["iou"].info.title), shape))

    def show(self, name: str) -> Panel | None:
        """Bring a panel to the front."""
        if name in self.docks:
            self.docks[name].show()
            self.docks[name].raise_()
            self.hosts[name].set_active(True)
        else:
            self.tabs.setCurrentWidget(self.hosts[name])
        return self.hosts[name].build()

    def set_cleaning(self, cleaning: bool) -> None:
        """For cleaning, only the suspects stay beside the photo or the grid. Leaving puts the docks back."""
        if cleaning and self.before_cleaning is None:
            shown = [dock for dock in self.docks.values() if not dock.isHidden()]
            self.before_cleaning = shown, [dock for dock in shown if self.hosts[dock.objectName()].active]
            self.show("suspects")
            beside = self.docks["suspects"], *self._window.tabifiedDockWidgets(self.docks["suspects"])
            for dock in shown:
                dock.setVisible(dock in beside)
        elif not cleaning and self.before_cleaning is not None:
            (shown, fronts), self.before_cleaning = self.before_cleaning, None
            for dock in shown:
                dock.show()
            for dock in fronts:
                dock.raise_()
        self._size_timer.start()

    def hide_docks(self) -> None:
        """Put the docks away, and remember them for this window and the next."""
        self.set_cleaning(False)
        self._put_away = [dock for dock in self.docks.values() if not dock.isHidden()]
        stored = preferences.stored()
        stored.setValue("docks", self._window.saveState(_STATE_VERSION))
        stored.remove("dock sizes")
        for name, size in self._sizes.items():
            stored.setValue(f"dock sizes/{name}", size)
        for dock in self._put_away:
            dock.hide()

    def show_docks(self) -> None:
        """Only the first call restores the state: over tabbed docks, Qt would leave stale tab bars behind."""
        stored = preferences.stored()
        saved, first, self._arranged = stored.value("docks"), not self._arranged, True
        if first and not (isinstance(saved, QByteArray) and self._window.restoreState(saved, _STATE_VERSION)):
            self.reset()
            return
        fronts = [dock for dock in self._put_away if self.hosts[dock.objectName()].active]
        for dock in self._put_away:
            dock.show()
        for dock in fronts:
            dock.raise_()
        sizes = {name: stored.value(f"dock sizes/{name}") for name in self.docks}
        self._size_soon({name: size for name, size in sizes.items() if isinstance(size, QSize)})

    def reset(self) -> None:
        window, heads, self.before_cleaning = self._window, dict[str, QDockWidget](), None
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        for name, dock in self.docks.items():
            group = self.hosts[name].info.group
            if heads.setdefault(group, dock) is dock:
                window.addDockWidget(_AREAS[group.split()[0]], dock, Qt.Orientation.Vertical)
            else:
                window.tabifyDockWidget(heads[group], dock)
            dock.show()
        for dock in heads.values():
            dock.raise_()
        self._size_soon({})

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Left alone, Qt takes all of a window's shrinking from the docks and never gives it back."""
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._size_timer.start()
        elif event.type() == QEvent.Type.MouseButtonRelease and self._window.cursor().shape() in _DRAGGING:
            self._note_sizes()
        return False

    def _note_sizes(self) -> None:
        tab_bar = QSize(0, self.tabs.tabBar().sizeHint().height())
        for name in self._in_front():
            dock = self.docks[name]
            size = dock.size() + tab_bar if dock.titleBarWidget() else dock.size()
            group = (dock, *self._window.tabifiedDockWidgets(dock))
            if self.before_cleaning is not None:  # The column's whole height is not the dock's own.
                size.setHeight(self._sizes.get(name, self.hosts[name].sizeHint()).height())
            self._sizes |= {member.objectName(): size for member in group}

    def _in_front(self) -> list[str]:
        """The docks that show, apart from floating ones."""
        return [
            name
            for name, dock in self.docks.items()
            if not (dock.isHidden() or dock.isFloating()) and self.hosts[name].active
        ]

    def _size_soon(self, sizes: dict[str, QSize]) -> None:
        """Qt ignores sizes, restored ones too, until it has laid the docks out."""
        self._sizes = sizes
        self._update_titles()
        self._size_timer.start()

    def _size_docks(self) -> None:
        self._update_titles()
        window, names = self._window, self._in_front()
        docks = [self.docks[name] for name in names]
        sizes = [self._sizes.get(name, self.hosts[name].sizeHint()) for name in names]
        sides = {window.dockWidgetArea(dock): size.width() for dock, size in zip(docks, sizes, strict=True)}
        wanted = sum(sides.get(area, 0) for area in _AREAS.values())
        share = min(window.width() * _MOST_WIDTH_FOR_DOCKS / max(wanted, 1), 1)
        window.resizeDocks(docks, [size.height() for size in sizes], Qt.Orientation.Vertical)
        window.resizeDocks(docks, [round(size.width() * share) for size in sizes], Qt.Orientation.Horizontal)

    def _follow_dock(self) -> None:
        self._title_timer.start()

    def _update_titles(self) -> None:
        """A tab already names its dock, so tabbed docks go without a title bar."""
        for tabs in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Qt keeps spare ones off screen, as blind stops
        for name, dock in self.docks.items():
            if dock.isHidden():
                continue
            tabbed = any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))
            bar = dock.titleBarWidget()
            if tabbed and not dock.isFloating() and not bar:
                dock.setTitleBarWidget(widget_of(column()))
            elif bar and (dock.isFloating() or not tabbed):
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                bar.deleteLater()
            self.hosts[name].set_active(dock.isFloating() or dock.geometry().right() >= 0)
