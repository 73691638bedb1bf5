import json
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from reviewer.gui.shell.window import Window
from reviewer.gui.widgets import prompts, theme
from tests.gui.driver import Driver, wait_until

# Photos are 400 × 200. Boxes are (class, x, y, width, height), and predictions end with their score.
LABELS = {
    "a": [(0, 20, 20, 80, 60), (1, 150, 40, 60, 100), (0, 300, 100, 40, 40)],
    "b": [(0, 40, 40, 200, 120), (1, 100, 80, 20, 20)],
    "c": [(1, 200, 50, 100, 100)],
    "d": [],
}
PREDICTIONS = {
    "a": [
        (0, 22, 20, 80, 60, 0.9),  # a TP at IoU 0.95
        (0, 150, 40, 60, 100, 0.8),  # the wrong class
        (1, 240, 130, 40, 50, 0.7),  # on nothing
        (0, 300, 100, 40, 40, 0.1),  # right, but under the threshold
    ],
    "b": [(0, 40, 40, 130, 120, 0.6), (1, 100, 80, 20, 20, 0.95)],  # TPs at IoU 0.65 and 1
    "c": [(1, 250, 50, 100, 100, 0.5)],  # badly placed, at IoU 0.33
}


@pytest.fixture
def tiny(tmp_path):
    """A YOLO dataset with 3 TP, 3 FP and 3 FN, and its predictions."""
    root = tmp_path / "安全 set"
    for folder in ("images", "labels"):
        (root / folder).mkdir(parents=True)
    (root / "data.yaml").write_text("val: images\nnames: [cat, 安全帽]\n", encoding="utf-8")
    for name, boxes in LABELS.items():
        (root / "images" / f"{name}.png").write_bytes(
            cv2.imencode(".png", np.full((200, 400, 3), 70, np.uint8))[1]
        )
        rows = [
            f"{c} {(x + w / 2) / 400} {(y + h / 2) / 200} {w / 400} {h / 200}\n" for c, x, y, w, h in boxes
        ]
        (root / "labels" / f"{name}.txt").write_text("".join(rows))
    results = [
        {"image_id": name, "category_id": cls, "bbox": box, "score": score}
        for name, boxes in PREDICTIONS.items()
        for cls, *box, score in boxes
    ]
    (tmp_path / "predictions.json").write_text(json.dumps(results))
    return SimpleNamespace(root=root, labels=root / "labels", predictions=tmp_path / "predictions.json")


@pytest.fixture
def user(monkeypatch):
    """Stands in for the blocking prompts: `told` and `asked` record them, and `answer` and `path` reply."""
    user = SimpleNamespace(told=[], asked=[], answer=0, path=None)
    monkeypatch.setattr(prompts, "tell", lambda parent, text, **_: user.told.append(text))
    monkeypatch.setattr(
        prompts, "ask", lambda parent, text, answers, **_: user.asked.append(text) or user.answer
    )
    for picker in ("pick_file", "pick_folder", "pick_target", "pick_program"):
        monkeypatch.setattr(prompts, picker, lambda *_: user.path)
    return user


@pytest.fixture
def app(qtbot, user, monkeypatch):
    """A `Driver` of an empty window at 1366 × 768. It does not look for copies at some moment of its own."""
    monkeypatch.setattr("reviewer.gui.shell.leakage.DELAY_MS", 3_600_000)
    if not QApplication.instance().styleSheet():
        theme.apply("dark")
    window = Window()
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    driver = Driver(window)
    yield driver
    user.answer = 1  # keep unsaved edits for later
    assert window.close()
    wait_until(driver.idle)
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def opened(app, tiny):
    """The `Driver`, with `tiny` open."""
    app.open(tiny.root, tiny.predictions)
    return app
