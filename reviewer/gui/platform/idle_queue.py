"""Slow steps that must run on the GUI thread, spread out so that keys are answered in between."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from PySide6.QtCore import QObject

from reviewer.gui.widgets.basic import single_shot

Step = Callable[[], object]

_GAP_MS = 3
_TYPES_AT_ONCE = 120
_BEFORE_PLOTS = ("pydoc", "multiprocessing.connection", "cProfile", "PySide6.QtSvg", "PySide6.QtTest")
"""The slowest of pyqtgraph's own imports."""


class IdleQueue(QObject):
    """Takes one step each turn of the event loop, in order."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Step] = deque()
        self._timer = single_shot(self, self._do_one, _GAP_MS)

    def add(self, *steps: Step) -> None:
        self._waiting.extend(step for step in steps if step not in self._waiting)
        if not self._timer.isActive():
            self._timer.start()

    def _do_one(self) -> None:
        try:
            if self._waiting:
                self._waiting.popleft()()
        finally:
            if self._waiting:
                self._timer.start()


def library_loads(load_icons: Step) -> Iterator[Step]:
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
