"""The whole job, with real mouse and key events."""

import warnings

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from reviewer.core import palette
from tests.gui.driver import LEFT, PLAIN, drag, in_dialog


def drop(window, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    with warnings.catch_warnings(action="ignore"):  # New Qt prefers a QPointF, which older ones refuse.
        QApplication.sendEvent(window, QDragEnterEvent(QPoint(9, 9), actions, content, LEFT, PLAIN))
    event = QDropEvent(QPointF(9, 9), actions, content, LEFT, PLAIN)
    QApplication.sendEvent(window, event)
    assert event.dropAction() == Qt.DropAction.CopyAction


def slide(slider, share):
    def at(share):
        return QPoint(6 + round((slider.width() - 12) * share), slider.height() // 2)

    drag(slider, at((slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())), at(share))


def colours_along(app, x, top, bottom):
    picture, start, end = app.canvas.grab().toImage(), app.point(x, top), app.point(x, bottom)
    return {picture.pixelColor(start.x(), y).name() for y in range(start.y(), end.y())}


def counts(app):
    return tuple(int(app.header(name)) for name in ("tp", "fp", "fn"))


def test_open_slide_fix_save_reopen_export(app, tiny, user, tmp_path):
    before = {path.name: path.read_bytes() for path in tiny.labels.iterdir()}
    drop(app.window, tiny.root)
    app.settle()
    user.answer = 1  # "Predictions to add"
    drop(app.window, tiny.predictions)
    app.settle()
    assert counts(app) == (3, 3, 3)
    assert QColor(palette.TP).name() in colours_along(app, 22, 30, 70)
    assert QColor(palette.FN).name() in colours_along(app, 340, 110, 130)

    slide(app.window.toolbar.iou.slider, 0.72)
    assert 0.66 < app.session.scores.iou < 0.9
    assert counts(app) == (2, 4, 4)
    slide(app.window.toolbar.conf.slider, 0.05)
    assert counts(app) == (3, 4, 3)
    assert QColor(palette.TP).name() in colours_along(app, 340, 110, 130)

    score = app.header("map50")
    app.click(260, 150)
    assert "Background" in app.window.image_tab.why.text
    app.press("M")
    assert counts(app) == (4, 3, 3)
    assert float(app.header("map50")) > float(score)
    assert f"On the original labels: mAP50 {score}" in app.window.header.remark.text
    assert (tiny.labels / "a.txt").read_bytes() == before["a.txt"]

    app.press("Ctrl+S")
    after = {path.name: path.read_bytes() for path in tiny.labels.glob("*.txt")}
    assert after["a.txt"].startswith(before["a.txt"])
    assert [float(n) for n in after["a.txt"].splitlines()[3].split()] == pytest.approx(
        [1, 0.65, 0.775, 0.1, 0.25]
    )
    assert {**after, "a.txt": b""} == {**before, "a.txt": b""}

    setting, score = app.session.setting, app.header("map50")
    app.press("D", "Ctrl+W")
    assert app.session is None
    app.window.welcome._recent[0].click()
    app.settle()
    assert (app.session.setting, app.header("map50"), counts(app)) == (setting, score, (4, 3, 3))
    assert app.session.image == 1

    def export(dialog):
        dialog.form.target.setText(str(tmp_path / "report.html"))
        dialog.form.open_result.setChecked(False)
        QTest.mouseClick(dialog.buttons.ok, LEFT)

    in_dialog(app, "Ctrl+R", export)
    assert score in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert user.told == []


def test_ppe_opens_with_the_expected_figures(app, data):
    app.open(data / "ppe", data / "ppe" / "predictions.json")
    assert counts(app) == (1548, 329, 246)
    assert (app.header("map50"), round(app.session.scores.map50, 4)) == ("87.4", 0.8738)
    assert app.canvas.photo.picture is not None


@pytest.mark.parametrize("damage", ["missing", "half written"])
def test_unreadable_predictions_give_one_message_that_names_them(app, tiny, user, damage):
    tiny.predictions.unlink() if damage == "missing" else tiny.predictions.write_text('[{"image')
    assert app.open(tiny.root, tiny.predictions) is None
    (message,) = user.told
    assert "predictions.json" in message
    assert app.window.welcome.isVisible()
