"""Showing shapes, and choosing the one that is compared."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QToolButton

from reviewer.analysis import nearest
from reviewer.analysis.causes import Cause, causes
from reviewer.core.i18n import set_language
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.commands import loading
from reviewer.gui.state import editing
from reviewer.gui.state.opening import OpenRequest
from tests.gui import shaped
from tests.gui.driver import click_cell, in_dialog, wait_until


def color_at(app, x, y):
    return QColor(app.canvas.grab().toImage().pixel(app.point(x, y) * app.canvas.devicePixelRatioF()))


def test_plain_boxes_have_no_switch_and_no_shape_tools(opened):
    assert not opened.window.toolbar.shapes.isVisible()
    assert not opened.window.image_tab.hint.isVisible()
    shown = {
        button.text() for button in opened.window.image_tab.findChildren(QToolButton) if button.isVisible()
    }
    assert "Draw a label" in shown
    assert not shown & {"Brush", "Erase", "Draw a label with its shape"}


def test_the_switch_rescores_and_is_remembered_unless_overridden(app, tmp_path):
    files = shaped.masks(tmp_path / "set")
    app.open(*files)
    switch = app.window.toolbar.shapes
    assert (switch.text(), app.header("tp")) == ("Mask", "1")
    switch.menu().aboutToShow.emit()
    switch.menu().actions()[0].trigger()
    assert (switch.text(), app.header("tp")) == ("Box", "2")
    assert app.window.header.protocol.text() == "Protocol: coco, box"
    assert app.open(*files).review.shape == "box"
    request = OpenRequest(Inputs.of(files[0], predictions=files[1]), overrides={"shape": "mask"})
    loading.open_review(app.window.context, request)
    app.settle()
    assert switch.text() == "Mask"
    app.press("Shift+S")
    assert switch.text() == "Box"


@pytest.fixture(params=["en", "zh_CN"])
def language(request):
    set_language(request.param)
    yield
    set_language("en")


def test_the_toolbar_makes_room_for_the_switch_beside_the_splits(language, app, tmp_path):
    labels, results = shaped.keypoints(tmp_path / "set")
    for split in "train", "valid":
        labels.with_name(f"instances_{split}.json").write_bytes(labels.read_bytes())
    labels.unlink()
    app.open(labels.parent, results, split="valid")
    bar = app.window.toolbar
    assert bar.splits.isVisible()
    assert all(bar.widgetForAction(action).isVisible() for action in bar.actions())


def test_clicks_pick_by_the_shape(app, tmp_path):
    session = app.open(*shaped.masks(tmp_path / "set"))
    app.click(110, 110)
    assert not session.selection
    app.click(40, 40)
    assert session.selection


def test_a_selected_pair_s_missed_and_extra_pixels_are_tinted(app, tmp_path):
    app.open(*shaped.masks(tmp_path / "set"))
    app.click(230, 50)
    missed, shared, extra = (color_at(app, 230, y) for y in (60, 88, 105))
    assert shared == QColor(70, 70, 70)
    assert (missed.hue(), extra.hue()) == (pytest.approx(50, abs=6), pytest.approx(22, abs=6))


def test_the_open_dialog_previews_the_shapes(app, tmp_path):
    app.open(*shaped.keypoints(tmp_path / "set"))

    def look(dialog):
        wait_until(lambda: dialog.photo.outlines)
        assert [[len(shape.points) for shape in side.shapes] for side in dialog.photo.outlines] == [
            [3, 1],
            [3, 3],
        ]

    in_dialog(app, app.window.commands.by_name["assumptions"], look)


def test_the_worst_keypoint_leads_to_its_examples(app, tmp_path):
    session = app.open(*shaped.keypoints(tmp_path / "set"))
    table = app.panel("classes").keypoints
    assert app.window.toolbar.iou.name.text() == "OKS"
    assert table.model().index(0, 0).data() == "left foot"
    click_cell(table, 0, 0)
    assert session.examples.find(session.view).label.tolist() == [0]
    app.press("Shift+S")
    app.settle()
    assert not table.isVisible()


@pytest.mark.parametrize("kind", [shaped.masks, shaped.keypoints, shaped.rotated])
def test_every_protocol_can_be_compared_for_each_shape(app, tmp_path, kind):
    session = app.open(*kind(tmp_path / "set"))

    def choose_dota(dialog):
        dialog.protocol.setCurrentText("dota")
        dialog.protocol.activated.emit(dialog.protocol.currentIndex())
        app.settle()
        assert dialog.way.model().rowCount() >= 4

    in_dialog(app, app.window.commands.by_name["scoring"], choose_dota)
    assert session.scores.scored_by.startswith("dota, ")


def test_under_keypoints_the_window_says_oks(app, tmp_path):
    app.open(*shaped.keypoints(tmp_path / "set"))
    window = app.window

    def texts():
        figures, slices = app.panel("figures").table.model(), app.panel("slices").table.model()
        return [
            window.workspace.docks["iou"].windowTitle(),
            *(window.commands.by_name[name].text() for name in ("iou_up", "iou_down", "panel_iou")),
            window.header.stats["map50"].toolTip(),
            app.panel("gallery").sort.itemText(4),
            app.panel("iou").plot.value_name,
            " ".join(figures.index(row, 0).data() for row in range(figures.rowCount())),
            slices.headerData(4, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole),
        ]

    assert [text for text in texts() if "IoU" in text or "OKS" not in text] == []
    assert "keypoints" in window.toolbar.iou.toolTip()
    app.session.set_shape("box")
    assert [text for text in texts() if "OKS" in text or "IoU" not in text] == []
    assert "overlap" in window.toolbar.iou.toolTip()


@pytest.mark.parametrize("kind", [shaped.keypoints, shaped.rotated])
def test_the_pr_caption_shows_whole(app, tmp_path, kind):
    app.open(*kind(tmp_path / "set"))
    caption = app.panel("pr").plot.readout
    assert caption.shown() == caption.text
    assert caption.height() >= caption.sizeHint().height()


def test_a_run_that_takes_the_shape_away_says_so(app, tmp_path):
    session = app.open(*shaped.keypoints(tmp_path / "set"))
    click_cell(app.panel("classes").keypoints, 0, 0)
    boxes = tmp_path / "boxes.json"
    boxes.write_text('[{"image_id": 1, "category_id": 1, "bbox": [30, 20, 60, 80], "score": 0.9}]')
    loading.add_predictions(app.window.context, boxes)
    app.settle()
    assert app.window.status.remark.text == "A run has no poses, so all runs are now scored by their boxes."
    assert session.examples.title == "All errors"


def test_a_new_pose_among_masks_is_not_sent_to_a_tool_that_draws_poses(app, tmp_path, user):
    labels, results = shaped.keypoints(tmp_path / "set")
    labels.write_text(labels.read_text().replace('"area"', f'"segmentation": [{shaped.TRIANGLE}], "area"'))
    session = app.open(labels, results)
    pose = session.review.labels.record(0)
    assert editing.add(session, replace(pose, id=-1, shape=replace(pose.shape, polygons=())))
    assert "this pose's box" in user.asked[0]
    assert "Shift+W" not in user.asked[0]


def test_masks_reopened_with_edits_start_from_the_original_labels(app, tmp_path, user, monkeypatch):
    files, seen, find = shaped.masks(tmp_path / "set"), [], nearest.nearest_labels
    review, user.answer = app.open(*files).review, 1  # keep the edit for later
    review.remove_label(int(review.labels.ids[1]))
    loading.close_review(app.window.context)
    monkeypatch.setattr(nearest, "nearest_labels", lambda *args: seen.append(args[0]) or find(*args))
    session = app.open(*files)
    assert seen[0] is session.view.original.scorer
    assert causes(session.scores).count(Cause.BACKGROUND) == 2
