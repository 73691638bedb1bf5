"""The real application, with a clock: `window_probe.py MEASURES [the arguments of reviewer]`."""

import json
import os
import sys
import time
from functools import partial

START = float(os.environ["PROBE_START"])


def spin(seconds=0.0, until=None):
    from PySide6.QtCore import QEventLoop, QTimer

    loop, deadline = QEventLoop(), time.perf_counter() + seconds
    timer = QTimer(loop, interval=10)
    timer.timeout.connect(lambda: time.perf_counter() >= deadline and (not until or until()) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


class Pulse:
    """The longest gap between turns of the event loop."""

    def __init__(self):
        from PySide6.QtCore import Qt, QTimer

        self.longest, self._last = 0.0, time.perf_counter()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()

    def _beat(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now

    def stop(self):
        self._timer.stop()
        return round(self.longest * 1000)


def bare():
    """A window that only paints a picture of about the canvas's size."""
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtWidgets import QApplication, QWidget

    app, picture, painted = QApplication([]), QImage(1040, 810, QImage.Format.Format_RGB32), []

    class Bare(QWidget):
        def paintEvent(self, event):
            with QPainter(self) as painter:
                painter.drawImage(0, 0, picture)
            painted.append(time.time())

    widget, times = Bare(), []
    widget.resize(1800, 1040)
    widget.show()
    spin(0.3, lambda: painted)
    for _ in range(30):
        start = time.perf_counter()
        widget.update()
        app.processEvents()
        times.append(time.perf_counter() - start)
        spin(0.03)
    return {"first photo s": round(painted[0] - START, 2), "paint ms": round(sorted(times)[28] * 1000, 1)}


def next_image(app, driver, paints):
    """The 95th percentile, from the key to the end of the turn of the event loop that paints the photo."""
    times = []
    for _ in range(60):
        seen, start = len(paints), time.perf_counter()
        driver.press("D")
        while len(paints) == seen:
            app.processEvents()
        times.append(time.perf_counter() - start)
        spin(0.2 - times[-1])
    return round(sorted(times)[56] * 1000, 1)


def dragging(paints, move):
    """Frames a second and the longest stall, while `move(share)` is called as by a 120 Hz mouse."""
    from PySide6.QtCore import Qt, QTimer

    mouse, start = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer), time.perf_counter()
    mouse.timeout.connect(lambda: move(abs((time.perf_counter() - start) * 2 % 2 - 1)))
    seen, pulse = len(paints), Pulse()
    mouse.start()
    spin(3)
    mouse.stop()
    return {"fps": round((len(paints) - seen) / (time.perf_counter() - start)), "stall ms": pulse.stop()}


def spread_out(driver):
    """Give every dock a place of its own on the screen."""
    from PySide6.QtCore import Qt

    window, areas = driver.window, Qt.DockWidgetArea
    places = {"left": areas.LeftDockWidgetArea, "right middle": areas.BottomDockWidgetArea}
    for name, dock in window.workspace.docks.items():
        group = window.workspace.hosts[name].info.group
        window.removeDockWidget(dock)
        window.addDockWidget(
            places.get(group) or places.get(group.split()[0], areas.RightDockWidgetArea), dock
        )
        dock.show()
    window.resizeDocks([window.workspace.docks["pr"]], [200], Qt.Orientation.Vertical)
    spin(0.5, driver.idle)
    assert all(window.workspace.hosts[name].panel.isVisible() for name in window.workspace.docks)


def sliding(driver, paints):
    bar, measured = driver.window.toolbar, {}
    for name, slider, low, high in (("IoU", bar.iou.slider, 30, 90), ("confidence", bar.conf.slider, 2, 90)):
        before = slider.value()
        measured[name] = dragging(
            paints, lambda share, s=slider, a=low, b=high: s.setValue(round(a + share * (b - a)))
        )
        slider.setValue(before)
        spin(0.3, driver.idle)
    return measured


def drags(driver, paints):
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    from tests.gui.driver import LEFT, PLAIN

    session, measured = driver.session, sliding(driver, paints)
    entry = int((session.scene.boxes[:, 2:].min(axis=1) * (session.scene.label >= 0)).argmax())
    session.select([session.scene.picks[entry]])
    x, y, width, height = session.view.labels.xywh[session.scene.label[entry]]
    if session.scene.outlines:
        measured["IoU, with a selection"] = sliding(driver, paints)["IoU"]
    grip = driver.point(x + width / 2, y + height / 2)
    QTest.mousePress(driver.canvas, LEFT, PLAIN, grip)
    measured["box"] = dragging(
        paints, lambda share: QTest.mouseMove(driver.canvas, grip + QPoint(9, round(60 * share)))
    )
    pulse = Pulse()
    QTest.mouseRelease(driver.canvas, LEFT, PLAIN, grip + QPoint(9, 9))
    spin(0.5, driver.idle)
    driver.press("Ctrl+Z")
    spin(0.5, driver.idle)
    return measured | {"edit and undo": {"stall ms": pulse.stop()}}


def timed(driver, act):
    """Milliseconds until all is shown, and the longest stall."""
    pulse, start = Pulse(), time.perf_counter()
    act()
    spin(0.01, driver.idle)
    return f"{(time.perf_counter() - start) * 1000:.0f}/{pulse.stop()}"


def tabs(driver):
    actions = driver.window.commands.by_name
    return {name: timed(driver, actions[f"panel_{name}"].trigger) for name in driver.window.workspace.hosts}


def central_tabs(driver):
    """The sliders, with each tab that hides the photo in front. A frame is a new set of figures."""
    measured, frames = {}, []
    driver.session.changed.connect(lambda: frames.append(0))
    for name, host in driver.window.workspace.hosts.items():
        if host.info.group == "centre":
            driver.panel(name)
            measured[f"sliders over {name}"] = sliding(driver, frames)
    driver.window.show_image()
    return measured


def commands(driver):
    """Every command, on an image with a label selected. A dialog is closed once it is filled."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from reviewer.gui.widgets import prompts

    window, session, measured = driver.window, driver.session, {}
    prompts.pick_file = prompts.pick_folder = prompts.pick_target = lambda *_: None
    closer = QTimer(interval=10)
    closer.timeout.connect(
        lambda: (box := QApplication.activeModalWidget()) and driver.idle() and box.reject()
    )
    closer.start()
    last = ["save", "reload", "restore", "remove_run", "reset_layout", "close"]
    names = [name for name in window.commands.by_name if name not in (*last, "quit", "demo")]
    prompts.ask = lambda *_: 1
    for name in (*(name for name in names if not name.startswith("panel_")), *last):
        window.show_image()
        session.reveal(label=len(measured) * 7 % len(session.view.labels))
        if name in ("undo", "redo", "save", "restore"):
            driver.press("Del", *["Ctrl+Z"] * (name == "redo"))
        spin(0.05, driver.idle)
        if window.commands.by_name[name].isEnabled():
            measured[name] = timed(driver, window.commands.by_name[name].trigger)
    return measured


def suspects(driver):
    """The medians from a deletion by hand, and from a fix, until the suspects have caught up."""
    from reviewer.gui.platform.tasks import Task

    session, measured = driver.session, {}
    panel = driver.panel("suspects")
    search = panel.queue.findChild(Task)
    driver.window.show_image()
    for name, key in {"deletion": "Del", "fix": "Y"}.items():
        times = []
        for turn in range(5):
            if key == "Y":
                panel.table.select_items([0])
                panel.table.chosen.emit([0])
            else:
                session.reveal(label=(turn * 997) % len(session.view.labels))
            spin(2, driver.idle)
            edits, start = session.review.edit_count, (time.perf_counter(), time.process_time())
            listed = panel.lineup
            driver.press(key)
            spin(0.02, lambda was=listed: panel.lineup is not was and not (panel.busy or search.busy))
            times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
            assert session.review.edit_count == edits + 1
        measured[name] = "/".join(f"{sorted(each)[2] * 1000:.0f}" for each in zip(*times, strict=True))
    return measured


def filters(driver):
    session, measured = driver.session, {}
    for field, value in (("cls", 0), ("name", "01"), ("show", "fp"), ("order", "name")):
        before = getattr(session.setting, field)
        for title, given in ((field, value), (f"{field} back", before)):
            measured[title] = timed(driver, partial(session.set, **{field: given}))
    for name in ("voc", "ultralytics", "coco"):
        measured[name] = timed(driver, partial(session.set_protocol, name, None, False))
    return measured


def probed(request):
    from reviewer.gui import app as application

    app, window = application.start(request)
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))  # a dialog would wait for ever
    paints = []
    window.canvas.painted.connect(lambda: paints.append(time.time()))
    spin(until=lambda: paints)
    pulse = Pulse()
    spin(until=lambda: window.session)
    measured = {"first photo s": round(paints[0] - START, 2), "scored s": round(time.time() - START, 2)}
    from tests.gui.driver import Driver

    driver = Driver(window)
    spin(0.1, driver.idle)
    measured |= {"panels filled s": round(time.time() - START, 2), "opening stall ms": pulse.stop()}
    window.activateWindow()
    if "tabs" in sys.argv[1]:
        measured["panels, ms to fill/stall"] = tabs(driver)
        window.show_image()
    if "suspects" in sys.argv[1]:
        measured["suspects, ms to catch up/of processor"] = suspects(driver)
    if "spread" in sys.argv[1]:
        spread_out(driver)
    if "next" in sys.argv[1]:
        measured["next image ms"] = next_image(app, driver, paints)
    if "drag" in sys.argv[1]:
        measured |= drags(driver, paints)
    if "actions" in sys.argv[1]:
        measured |= central_tabs(driver)
        measured["filters, ms to show/stall"] = filters(driver)
        measured["commands, ms to finish/stall"] = commands(driver)
    print(json.dumps(measured), flush=True)
    os._exit(0)


if __name__ == "__main__":
    if sys.argv[1] == "bare":
        print(json.dumps(bare()))
    else:
        from reviewer.cli import main
        from reviewer.cli.window import import_before_qt

        import_before_qt()
        from reviewer.gui import app

        app.run = probed
        sys.exit(main(sys.argv[2:]))
