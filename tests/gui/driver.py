"""Driving the real window with mouse and key events."""

import time

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from reviewer.formats.options.inputs import Inputs
from reviewer.gui.commands import loading
from reviewer.gui.panel import Panel
from reviewer.gui.platform.photo_loader import DecodeCache
from reviewer.gui.platform.tasks import Task, Waiting
from reviewer.gui.state.opening import OpenRequest

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the window did not get there in time"
        QApplication.processEvents()
        time.sleep(0.001)  # unlike QTest.qWait, this lets the workers have the GIL


class Driver:
    def __init__(self, window):
        self.window, self.canvas = window, window.canvas

    @property
    def session(self):
        return self.window.session

    def open(self, dataset, predictions=(), model=None, **options):
        loading.open_review(
            self.window.context, OpenRequest(Inputs.of(dataset, predictions=predictions, **options), model)
        )
        self.settle()
        return self.session

    def idle(self):
        window = self.window
        working = (*window.findChildren(Task), *window.findChildren(Panel), *window.findChildren(DecodeCache))
        unbuilt = any(host.pending for host in window.workspace.hosts.values())
        return not (any(part.busy for part in working) or unbuilt or window.panels_pending)

    def settle(self):
        """Wait until all background work is done and shown."""
        for _ in range(3):
            QApplication.processEvents()
            wait_until(self.idle)

    def panel(self, name):
        """Bring a panel to the front, and return it once it is filled."""
        panel = self.window.workspace.show(name)
        self.settle()
        return panel

    def press(self, *keys, on=None):
        """Press keys such as "D" or "Ctrl+Z" in whatever has the focus."""
        for key in keys:
            combination = QKeySequence(key)[0]
            target = on or QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())

    def point(self, x, y):
        """Where an image pixel is on the canvas."""
        view = self.canvas.viewport
        return QPoint(round(view.x + x * view.scale), round(view.y + y * view.scale))

    def click(self, x, y, modifiers=PLAIN):
        QTest.mouseClick(self.canvas, LEFT, modifiers, self.point(x, y))

    def drag(self, start, end, modifiers=PLAIN):
        drag(self.canvas, self.point(*start), self.point(*end), modifiers)

    def header(self, name):
        return self.window.header.stats[name].value


def drag(widget, start, end, modifiers=PLAIN):
    QTest.mousePress(widget, LEFT, modifiers, start)
    QTest.mouseMove(widget, (start + end) / 2)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, LEFT, modifiers, end)


def click_cell(table, row, column):
    table.scrollTo(table.model().index(row, column))
    QTest.mouseClick(
        table.viewport(), LEFT, PLAIN, table.visualRect(table.model().index(row, column)).center()
    )


def in_dialog(app, key, act):
    """Open a modal dialog by a key, an action or a function, and call `act(dialog)` while it is up."""
    errors = []

    def inside():
        if not (dialog := QApplication.activeModalWidget()) or isinstance(dialog, Waiting):
            return
        watch.stop()
        try:
            act(dialog)
        except BaseException as error:
            errors.append(error)
        errors.append(None)
        dialog.reject() if dialog.isVisible() else None

    watch = QTimer()
    watch.timeout.connect(inside)
    watch.start(0)
    app.press(key) if isinstance(key, str) else key.trigger() if isinstance(key, QAction) else key()
    watch.stop()
    assert errors, "no dialog opened"
    if errors[0]:
        raise errors[0]
    app.window.activateWindow()
    wait_until(app.window.isActiveWindow)
