"""The Qt actions and menus made from the command table, kept in step with the session."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from reviewer.core.i18n import tr
from reviewer.formats.discover.nearby_predictions import likely_predictions
from reviewer.gui.commands.registry import MENUS, Command
from reviewer.gui.panels.registry import PLACES, Holder
from reviewer.gui.platform import preferences
from reviewer.gui.state import editing
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import menu_text

if TYPE_CHECKING:
    from reviewer.gui.shell.window import Window

_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_FOR_A_BOX = (
    *("fix", "class", "coordinates", "duplicate", "delete", None),
    *("model wrong", "label wrong", "unsure", "comment", None),
    *("draw", "zoom_to", "fit", "copy_view"),
)
"""The photo's right-click menu."""
_ON_THE_SELECTION = ("fix", "class", "coordinates", "duplicate", "copy_on", "crowd", "difficult", "delete")
"""The commands that edit the selected labels."""


class Actions(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.by_name: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: dict[str, Command] = {}
        for title, commands in MENUS.items():
            menu = self.menus[title] = window.menuBar().addMenu(_with_mnemonic(title))
            for command in commands:
                menu.addSeparator() if command is None else self._add(menu, command)
        panels = self.menus["View"].addMenu(tr("Panels"))
        for place in PLACES:
            show, keys = partial(_show_panel, place.name), (place.key,) if place.key else ()
            self._add(panels, Command(f"panel_{place.name}", place.title, keys, "", "review", show))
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
            self._on_photo(f"Ctrl+{key}", partial(window.canvas.pan, dx, dy))
            for prefix in ("", "Shift+", "Alt+", "Alt+Shift+"):
                step = 10 if "Shift" in prefix else 1
                self._on_photo(prefix + key, partial(self._nudge, dx * step, dy * step, "Alt" in prefix))
        self._box_menu = QMenu(window)
        for name in _FOR_A_BOX:
            self._box_menu.addAction(self.by_name[name]) if name else self._box_menu.addSeparator()

    def offer_for_box(self, point: QPoint) -> None:
        self._box_menu.popup(point)

    def follow(self) -> None:
        """Enable and tick each action as the state now calls for."""
        window, met = self._window, self._needs_met()
        if window.session:
            front = window.workspace.tabs.currentWidget()
            window.session.set_front(front.place.name if isinstance(front, Holder) else "image")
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
            if action.data() not in _ON_THE_SELECTION or self._selection_is_seen():
                self._commands[action.data()].run(self._window)
            self.follow()

    def _selection_is_seen(self) -> bool:
        """Nothing is changed unseen: where the boxes are hidden, an editing key only shows them again."""
        session, canvas = self._window.session, self._window.canvas
        if canvas.display.boxes or not (session and session.selection):
            return True
        self.by_name["hide"].trigger()
        return False

    def _set_class(self, cls: int) -> None:
        if self._window.session and self._selection_is_seen():
            editing.set_class(self._window.session, cls)

    def _nudge(self, dx: int, dy: int, resize: bool) -> None:
        session, canvas = self._window.session, self._window.canvas
        if not (session and editing.selected_labels(session)):
            canvas.pan(dx, dy)
        elif self._selection_is_seen():
            editing.nudge(session, dx, dy, canvas.viewport.frame, resize=resize)

    def _on_photo(self, key: str, slot: Callable[[], None]) -> None:
        context = Qt.ShortcutContext.WidgetShortcut
        QShortcut(QKeySequence(key), self._window.canvas, context=context).activated.connect(slot)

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
        if session and not session.review.runs:
            dataset = session.review.dataset
            for path in likely_predictions(dataset):
                title = menu_text(tr("Add {name}", name=path.relative_to(dataset.root)))
                self._runs.append(menu.addAction(title, partial(self._window.inputs.add_predictions, path)))


def _show_panel(name: str, window: "Window") -> None:
    window.workspace.enter(name)


def _with_mnemonic(title: str) -> str:
    """Alt and the English initial open a menu. Other languages show that letter in brackets."""
    return f"&{title}" if tr(title) == title else f"{tr(title)}(&{title[0]})"
