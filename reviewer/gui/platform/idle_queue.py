"""Slow steps that must run on the GUI thread, spread out so that keys are answered in between."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

Chore = Callable[[], object]

_BREATH_MS = 3
_TYPES_AT_ONCE = 120
_BEFORE_PLOTS = ("pydoc", "multiprocessing.connection", "cProfile", "PySide6.QtSvg", "PySide6.QtTest")
"""The slowest of pyqtgraph's own imports."""


class Chores(QObject):
    """One a turn of the event loop, in order."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Chore] = deque()
        self._timer = QTimer(self, singleShot=True, interval=_BREATH_MS)
        self._timer.timeout.connect(self._do_one)

    def add(self, *chores: Chore) -> None:
        self._waiting.extend(chore for chore in chores if chore not in self._waiting)
        if not self._timer.isActive():
            self._timer.start()

    def _do_one(self) -> None:
        try:
            if self._waiting:
                self._waiting.popleft()()
        finally:
            if self._waiting:
                self._timer.start()


def library_loads(load_icons: Chore) -> Iterator[Chore]:
    """Importing the icons and the plots, in small steps.

    Both libraries touch every Qt type, which PySide makes on first use. A worker must not do it: before
    Python 3.12, PySide keeps its types in a table that the GUI thread reads without a lock.
    """
    for part in ("QtCore", "QtGui", "QtWidgets"):
        module = import_module(f"PySide6.{part}")
        names = dir(module)
        for start in range(0, len(names), _TYPES_AT_ONCE):
            yield partial(list, map(partial(getattr, module), names[start : start + _TYPES_AT_ONCE]))
    yield partial(import_module, "qtawesome")
    yield load_icons
    for name in (*_BEFORE_PLOTS, "pyqtgraph"):
        yield partial(import_module, name)
