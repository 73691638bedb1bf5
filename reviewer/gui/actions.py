"""The Qt actions and menus made from the command table, kept in step with the session."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from reviewer.core.text import tr
from reviewer.gui import editing, preferences, theme
from reviewer.gui.commands import MENUS, Command
from reviewer.gui.layout import PLACES
from reviewer.gui.widgets import menu_text

if TYPE_CHECKING:
    from reviewer.gui.window import Window

_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


class Actions(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.by_name: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: dict[str, Command] = {}
        for title, commands in MENUS.items():
            menu = self.menus[title] = window.menuBar().addMenu(tr(title))
            for command in commands:
                menu.addSeparator() if command is None else self._add(menu, command)
        panels = self.menus["View"].addMenu(tr("Panels"))
        for place in PLACES:
            show = partial(_show_panel, place.name)
            self._add(panels, Command(f"panel_{place.name}", place.title, (), "", "review", show))
            self.by_name[f"panel_{place.name}"].setIconText(tr("Panel: {name}", name=tr(place.title)))
        self._recent = QMenu(tr("Open recent"), window)
        self.menus["File"].insertMenu(self.by_name["demo"], self._recent)
        self._recent.aboutToShow.connect(self._list_recent)
        self._runs: list[QAction] = []
        self.menus["Model"].aboutToShow.connect(self._list_runs)

        self._digits = [QShortcut(QKeySequence(digit), window) for digit in "1234567890"]
        for cls, shortcut in enumerate(self._digits):
            shortcut.activated.connect(partial(self._set_class, cls))
        for key, (dx, dy) in _ARROWS.items():
            for prefix in ("", "Shift+", "Alt+", "Alt+Shift+"):
                step = 10 if "Shift" in prefix else 1
                arrow = QShortcut(
                    QKeySequence(prefix + key), window.canvas, context=Qt.ShortcutContext.WidgetShortcut
                )
                arrow.activated.connect(partial(self._nudge, dx * step, dy * step, "Alt" in prefix))

    def follow(self) -> None:
        """Enable and tick each action as the state now calls for."""
        window, met = self._window, self._needs_met()
        for name, command in self._commands.items():
            self.by_name[name].setEnabled(met.get(command.need, False))
            if command.checked:
                self.by_name[name].setChecked(command.checked(window))
        for shortcut in self._digits:
            shortcut.setEnabled(met.get("image", False))

    def _needs_met(self) -> dict[str, bool]:
        session, live = self._window.session, self._window.live
        if not session or not live:
            return {"": True}
        review = session.review
        image = session.image >= 0 and self._window.workspace.tabs.currentIndex() == 0
        box = image and bool(session.selected)
        label = box and any(pick.is_label for pick in session.selection)
        return {
            **dict.fromkeys(("", "review"), True),
            **dict.fromkeys(review.dataset.flags, label),
            "run": session.view.has_run,
            "model": live.path is not None,
            "paused": live.paused,
            "undo": review.can_undo,
            "redo": review.can_redo,
            "edits": review.edit_count > 0,
            "image": image,
            "box": box,
            "label": label,
        }

    def _add(self, menu: QMenu, command: Command) -> None:
        action = QAction(tr(command.title), self._window, checkable=command.checked is not None)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setIconText(action.text().rstrip("…"))
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText()} ({key})" if key else action.iconText())
        action.setIconVisibleInMenu(False)
        if command.icon:
            theme.decorate(action, command.icon)
        action.setData(command.name)
        action.triggered.connect(self._run)
        menu.addAction(action)
        self._window.addAction(action)
        self.by_name[command.name], self._commands[command.name] = action, command

    def _run(self) -> None:
        if isinstance(action := self.sender(), QAction):
            self._commands[action.data()].run(self._window)
            self.follow()

    def _set_class(self, cls: int) -> None:
        if self._window.session:
            editing.set_class(self._window.session, cls)

    def _nudge(self, dx: int, dy: int, resize: bool) -> None:
        if self._window.session:
            editing.nudge(self._window.session, dx, dy, self._window.canvas.viewport.frame, resize=resize)

    def _list_recent(self) -> None:
        self._recent.clear()
        for index, entry in enumerate(preferences.recent()):
            self._recent.addAction(
                menu_text(preferences.title(*entry)), partial(self._window.inputs.open_recent, index)
            )

    def _list_runs(self) -> None:
        menu, session = self.menus["Model"], self._window.session
        while self._runs:
            menu.removeAction(self._runs[-1])
            self._runs.pop().deleteLater()
        for index, run in enumerate(session.review.runs if session else ()):
            assert session
            action = menu.addAction(menu_text(run.name), partial(session.select_run, index))
            action.setCheckable(True)
            action.setChecked(index == session.review.active)
            self._runs.append(action)


def _show_panel(name: str, window: "Window") -> None:
    if panel := window.workspace.show(name):
        panel.setFocus()
        panel.focusNextChild()
