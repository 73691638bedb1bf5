"""The Qt actions and menus made from the command table, kept in step with the session."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMenuBar

from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import tr
from reviewer.formats.discover.nearby_predictions import likely_predictions
from reviewer.gui.commands import loading
from reviewer.gui.commands.context import Context, OfShapes
from reviewer.gui.commands.registry import MENUS, PANEL_COMMANDS, Command
from reviewer.gui.platform import preferences
from reviewer.gui.state import deciding, editing, selection
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import menu_text

_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_RIGHT_CLICK = (
    *("apply_fix", "other_fix", "dismiss", None),
    *("fix", "accept", "accept_as", "class", "coordinates", "duplicate", "delete", None),
    *("model wrong", "label wrong", "unsure", "no_verdict", "comment", "tag", "tag_image", None),
    *("more_like", None),
    *("draw", "draw_shape", "extend", "brush", "erase", "zoom_to", "fit", "copy_view"),
)
"""The right-click menu of the photo and of the gallery. It lists those that can be used."""
_ON_THE_SELECTION = (
    *("fix", "accept", "accept_as", "class", "coordinates", "duplicate", "copy_on", "crowd", "difficult"),
    *("delete", "extend", "brush", "erase", "apply_fix", "other_fix", "dismiss"),
)
"""The commands that edit the selected labels. Their keys do not repeat, or they would edit the next too."""


class Actions(QObject):
    def __init__(self, context: Context, menu_bar: QMenuBar) -> None:
        super().__init__(context)
        self._context, window = context, context.window
        self.by_name: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._commands: dict[str, Command] = {}
        self._shape = "box"
        for title, commands in MENUS.items():
            menu = self.menus[title] = menu_bar.addMenu(_with_mnemonic(title))
            for command in commands:
                menu.addSeparator() if command is None else self._add(menu, command)
        panels = self.menus["View"].addMenu(tr("Panels"))
        for command in PANEL_COMMANDS:
            self._add(panels, command)
        self._recent = QMenu(tr("Open recent"), window)
        self.menus["File"].insertMenu(self.by_name["demo"], self._recent)
        self._recent.aboutToShow.connect(self._list_recent)
        self.splits = QMenu(tr("Split"), window)
        self.splits.aboutToShow.connect(self._list_splits)
        self._together = QMenu(tr("Show together"), window)
        self._runs: list[QAction] = []
        self.menus["Model"].aboutToShow.connect(self._list_runs)

        self._digits = [QShortcut(QKeySequence(digit), window, autoRepeat=False) for digit in "1234567890"]
        for cls, shortcut in enumerate(self._digits):
            shortcut.activated.connect(partial(self._set_class, cls))
        for key, (dx, dy) in _ARROWS.items():
            self._on_photo(f"Ctrl+{key}", partial(context.canvas.pan, dx, dy))
            for prefix in ("", "Shift+", "Alt+", "Alt+Shift+"):
                step = 10 if "Shift" in prefix else 1
                self._on_photo(prefix + key, partial(self._nudge, dx * step, dy * step, "Alt" in prefix))
        self.right_click = QMenu(window)
        context.canvas.menu_requested.connect(self._pop_up)
        context.attached.connect(self._attach)
        context.canvas.mode_changed.connect(self.follow)

    def follow(self) -> None:
        """Enable and tick each action as the state now calls for."""
        met = self._context.needs_met()
        shape = self._context.session.review.shape if self._context.is_open else "box"
        if shape != self._shape:
            self._shape = shape
            for name, command in self._commands.items():
                if "IoU" in command.title:
                    self._entitle(self.by_name[name], command)
        for name, command in self._commands.items():
            self.by_name[name].setEnabled(met.get(command.need, False))
            if command.need in get_args(OfShapes):
                self.by_name[name].setVisible(met.get(command.need, False))
            if command.checked:
                self.by_name[name].setChecked(command.checked(self._context))
        for shortcut in self._digits:
            shortcut.setEnabled(met.get("class", False))

    def _attach(self, session: Session | None) -> None:
        if session:
            session.tiles_changed.connect(self.follow)
            session.menu_requested.connect(self._pop_up)

    def _pop_up(self, place: QPoint) -> None:
        self.right_click.clear()
        for name in _RIGHT_CLICK:
            if name is None:
                self.right_click.addSeparator()
            elif self.by_name[name].isEnabled():
                self.right_click.addAction(self.by_name[name])
        self.right_click.popup(place)

    def _add(self, menu: QMenu, command: Command) -> None:
        action = QAction(self._context.window, checkable=command.checked is not None)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        self._entitle(action, command)
        action.setIconVisibleInMenu(False)
        if command.icon:
            theme.decorate(action, command.icon)
        action.setData(command.name)
        action.setObjectName(command.name)
        action.setAutoRepeat(command.name not in _ON_THE_SELECTION and command.need != "box")
        action.triggered.connect(self._run)
        menu.addAction(action)
        self._context.window.addAction(action)
        self.by_name[command.name], self._commands[command.name] = action, command

    def _entitle(self, action: QAction, command: Command) -> None:
        title = with_overlap(tr(command.title), self._shape)
        action.setText(title)
        brief, key = title.rstrip("…"), action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        on_button = tr(command.brief, key=key) if command.brief else brief
        action.setIconText(tr("Panel: {name}", name=title) if command in PANEL_COMMANDS else on_button)
        action.setToolTip(f"{brief} ({key})" if key else brief)

    def _run(self) -> None:
        if isinstance(action := self.sender(), QAction):
            if action.data() not in _ON_THE_SELECTION or self._selection_is_seen():
                self._commands[action.data()].run(self._context)
            self.follow()

    def _selection_is_seen(self) -> bool:
        """Nothing is changed unseen: where the boxes are hidden, an editing key only shows them again."""
        session = self._context.session
        if self._context.canvas.display.boxes or session.front != "image" or not len(session.chosen):
            return True
        self.by_name["hide"].trigger()
        return False

    def _set_class(self, cls: int) -> None:
        if self._selection_is_seen():
            deciding.set_class(self._context.window, self._context.session, cls)

    def _nudge(self, dx: int, dy: int, resize: bool) -> None:
        context = self._context
        if not (context.is_open and selection.selected_labels(context.session)):
            context.canvas.pan(dx, dy)
        elif self._selection_is_seen():
            editing.nudge(context.session, dx, dy, context.canvas.viewport.frame, resize=resize)

    def _on_photo(self, key: str, slot: Callable[[], None]) -> None:
        scope = Qt.ShortcutContext.WidgetShortcut
        QShortcut(QKeySequence(key), self._context.canvas, context=scope).activated.connect(slot)

    def _list_recent(self) -> None:
        self._recent.clear()
        for index, entry in enumerate(preferences.recent()):
            title = menu_text(preferences.title(*entry))
            self._recent.addAction(title, partial(loading.open_recent, self._context, index))

    def _list_splits(self) -> None:
        review, show = self._context.session.review, partial(loading.show_splits, self._context)
        for menu in (self.splits, self._together):
            menu.clear()
            for name in review.all_splits:
                toggled = [
                    other for other in review.all_splits if (other in review.splits) != (other == name)
                ]
                action = menu.addAction(
                    menu_text(name), partial(show, *([name] if menu is self.splits else toggled))
                )
                action.setCheckable(True)
                action.setChecked(name in review.splits)
        self.splits.addSeparator()
        self.splits.addAction(self.by_name["all_splits"])
        self.splits.addMenu(self._together)

    def _list_runs(self) -> None:
        """End the Model menu with the runs or, if there are none, with predictions found nearby."""
        menu, context = self.menus["Model"], self._context
        while self._runs:
            menu.removeAction(self._runs[-1])
            self._runs.pop().deleteLater()
        if not context.is_open:
            return
        review = context.session.review
        for index, run in enumerate(review.runs):
            action = menu.addAction(menu_text(run.name), partial(context.session.select_run, index))
            action.setCheckable(True)
            action.setChecked(index == review.active)
            self._runs.append(action)
        for path in () if review.runs else likely_predictions(review.dataset):
            title = menu_text(tr("Add {name}", name=path.relative_to(review.dataset.root)))
            self._runs.append(menu.addAction(title, partial(loading.add_predictions, context, path)))


def _with_mnemonic(title: str) -> str:
    """Alt and the English initial open a menu. Other languages show that letter in brackets."""
    return f"&{title}" if tr(title) == title else f"{tr(title)}(&{title[0]})"
