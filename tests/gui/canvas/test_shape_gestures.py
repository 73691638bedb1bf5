"""Editing shapes with the mouse and the keys. Each gesture is one undo step."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from reviewer.core.shapes import Masks, Rotated
from reviewer.core.shapes.editing import bounds
from reviewer.core.shapes.rectangles import is_rectangle
from reviewer.gui.state.handles import TURN
from tests.gui import shaped
from tests.gui.driver import CTRL, LEFT, PLAIN, SHIFT, in_dialog


@pytest.fixture
def open_set(app, tmp_path):
    return lambda kind: app.open(*kind(tmp_path / "set"))


def label(app, row=0):
    return app.session.review.labels.record(row % len(app.session.review.labels))


def near(values):
    return pytest.approx(list(values), abs=1)


def rectangle(app, row=0):
    *sides, angle = Rotated.of([label(app, row).shape]).rectangles()[0]
    return [*sides, np.degrees(angle)]


def area(app, row):
    return Masks.of([label(app, row).shape]).area()[0]


def undo_steps(app):
    steps = 0
    while app.session.review.can_undo:
        app.press("Ctrl+Z")
        steps += 1
    assert not app.session.review.edit_count
    return steps


def test_a_rotated_box_turns_and_the_scores_follow(app, open_set):
    open_set(shaped.rotated)
    app.click(135, 120)
    handle = app.canvas.handles.points[TURN]
    arm = complex(*(handle - 100)) * np.exp(1j * np.pi / 3)
    assert app.header("tp") == "1"
    app.drag(handle, (100 + arm.real, 100 + arm.imag))
    assert rectangle(app) == near([100, 100, 100, 40, 90])
    assert app.header("tp") == "2"
    assert undo_steps(app) == 1


def test_a_rectangle_resizes_along_its_own_axes(app, open_set):
    open_set(shaped.rotated)
    app.click(135, 120)
    along, across = np.array([0.866, 0.5]), np.array([-0.5, 0.866])
    corner = 100 + 50 * along + 20 * across
    app.drag(corner, corner + 20 * along + 10 * across)
    assert rectangle(app) == near([*(100 + 10 * along + 5 * across), 120, 50, 30])
    assert is_rectangle(np.reshape(label(app).shape.corners, (4, 2)), 1e-3)
    assert label(app).shape.corners[:2] == near(shaped.corners(*shaped.RECTANGLE)[:2])


def test_a_quadrilateral_s_corner_drags_alone(app, open_set):
    open_set(shaped.rotated)
    app.click(300, 90)
    app.drag((330, 150), (360, 170))
    assert label(app, 1).shape.corners == near([250, 40, 350, 60, 360, 170, 260, 110])


def test_a_rotated_box_is_drawn_typed_and_nudged(app, open_set):
    open_set(shaped.rotated)
    app.press("D", "W")
    app.drag((100, 50), (180, 110))
    app.click(85, 70)
    assert rectangle(app, -1) == near([132.5, 90, 100, 25, 36.9])
    assert app.canvas.tool is None

    def type_angle(dialog):
        dialog.fields[4].setValue(80)
        dialog.accept()

    in_dialog(app, "E", type_angle)
    app.press("Alt+Shift+Down", on=app.canvas)
    assert rectangle(app, -1) == near([132.5, 90, 110, 25, 80])
    assert undo_steps(app) == 3


def test_a_derived_box_leaves_the_handles_to_its_shape(app, open_set):
    session = open_set(shaped.outlines)
    session.set_shape("box")
    app.click(110, 110)
    app.drag((120, 20), (150, 30))
    assert label(app).shape.polygons[0] == near([20, 20, 150, 30, 20, 120])
    assert label(app).box == near([20, 20, 130, 100])


def test_a_stored_box_changes_alone_but_moves_with_its_mask(app, open_set):
    open_set(shaped.masks).set_shape("box")
    app.click(110, 110)
    app.drag((125, 125), (150, 140))
    assert label(app).box == near([15, 15, 135, 125])
    assert label(app).shape.polygons == (tuple(shaped.TRIANGLE),)
    app.drag((100, 100), (110, 120))
    assert label(app).shape.polygons[0] == near([30, 40, 130, 40, 30, 140])


def test_vertices_are_moved_added_and_deleted(app, open_set):
    open_set(shaped.masks)
    app.click(40, 40)
    app.click(20, 120, CTRL)
    assert "three vertices" in app.window.status.remark.text
    app.drag((70, 70), (120, 120))
    app.drag((20, 20), (30, 25))
    assert label(app).shape.polygons[0] == near([30, 25, 120, 20, 120, 120, 20, 120])
    app.click(120, 20, CTRL)
    assert label(app).shape.polygons[0] == near([30, 25, 120, 120, 20, 120])
    assert label(app).box == (15, 15, 110, 110)
    assert undo_steps(app) == 3


@pytest.mark.parametrize("close", [lambda app: app.press("Return"), lambda app: app.click(150, 130)])
def test_a_polygon_is_drawn_click_by_click(app, open_set, close):
    open_set(shaped.masks)
    app.click(40, 40)
    app.press("W")
    for point in (150, 130), (220, 130), (300, 20):
        app.click(*point)
    app.press("Backspace")  # It takes the vertex back, and leaves the selected label alone.
    app.click(180, 190)
    close(app)
    assert len(app.session.review.labels) == 3
    assert label(app, 2).shape.polygons[0] == near([150, 130, 220, 130, 180, 190])
    assert undo_steps(app) == 1


def test_a_mask_gets_another_part_and_escape_drops_one(app, open_set):
    open_set(shaped.masks)
    app.click(40, 40)
    for ending in "Esc", "Return":
        app.press("P")
        for point in (150, 130), (220, 130), (180, 190):
            app.click(*point)
        app.press(ending)
    assert [len(ring) for ring in label(app).shape.polygons] == [6, 6]


def test_a_raster_is_brushed_erased_and_moved(app, open_set):
    open_set(shaped.masks)
    brush = app.window.commands.by_name["brush"]
    assert not brush.isVisible()
    app.click(230, 50)
    assert brush.isVisible()
    app.press("R", "}")
    assert app.window.image_tab.brush_size.value() == 24
    app.drag((250, 70), (300, 70))
    assert bounds(label(app, 1).shape) == pytest.approx([200, 40, 112, 60], abs=2)
    assert area(app, 1) == pytest.approx(3600 + 40 * 24 + 226, rel=0.02)
    app.press("Ctrl+Z", "Shift+R")
    app.drag((190, 50), (270, 50))
    assert bounds(label(app, 1).shape) == pytest.approx([200, 62, 60, 38], abs=1)
    assert app.header("tp") == "2"
    app.window.image_tab.brush_size.setValue(200)
    app.click(230, 70)
    assert "Nothing would be left" in app.window.status.remark.text
    app.press("Ctrl+Z", "Esc", on=app.canvas)
    app.drag((230, 50), (250, 60))
    assert bounds(label(app, 1).shape) == label(app, 1).box == near([220, 50, 60, 60])
    assert undo_steps(app) == 1


def test_copies_take_their_shapes_along(app, open_set):
    open_set(shaped.masks)
    app.press("Ctrl+A", "Shift+D")
    assert {label(app, row).shape for row in (2, 3)} == {label(app, row).shape for row in (0, 1)}
    app.click(230, 50)
    app.press("Ctrl+D")
    assert bounds(label(app, 4).shape) == label(app, 4).box == (206, 46, 60, 60)


def test_a_keypoint_is_dragged_hidden_and_removed(app, open_set):
    open_set(shaped.keypoints)
    app.click(60, 30)
    app.drag((40, 90), (40, 170))
    QTest.mouseDClick(app.canvas, LEFT, PLAIN, app.point(60, 30))
    assert label(app).shape.keypoints == near([60, 30, 2, 40, 170, 2, 80, 90, 1])
    assert label(app).shape.keypoints[2::3] == (1, 2, 1)
    app.click(80, 90, CTRL)
    assert label(app).shape.keypoints[6:] == (0, 0, 0)
    assert label(app).box == (30, 20, 60, 80)
    assert undo_steps(app) == 3


def test_a_pose_is_drawn_and_completed(app, open_set):
    open_set(shaped.keypoints)
    app.press("W")
    app.drag((120, 20), (200, 150))
    assert "head" in app.window.image_tab.hint.text
    app.click(160, 30)
    app.press("Tab")
    app.click(180, 140, SHIFT)
    assert label(app, 2).box == near([120, 20, 80, 130])
    assert label(app, 2).shape.keypoints[2::3] == (2, 0, 1)
    app.press("P")
    assert "left foot" in app.window.image_tab.hint.text
    app.click(130, 140)
    assert label(app, 2).shape.keypoints == near([160, 30, 2, 130, 140, 2, 180, 140, 1])
    assert not app.window.commands.by_name["extend"].isVisible()
    assert undo_steps(app) == 2


@pytest.mark.parametrize(("kind", "point"), [(shaped.masks, (230, 50)), (shaped.rotated, (135, 120))])
def test_the_fix_key_takes_the_prediction_s_shape(app, open_set, kind, point):
    session = open_set(kind)
    app.click(*point)
    app.press("M")
    assert (session.scores.tp, session.scores.mean_iou) == (2, pytest.approx(1, abs=0.02))


def test_the_fix_key_redraws_a_pose_that_was_found(app, open_set):
    open_set(shaped.keypoints)
    app.click(60, 30)
    app.press("M")
    assert label(app).shape.keypoints == (60, 30, 2, 40, 170, 2, 80, 90, 1)
    assert label(app).box == (30, 20, 60, 80)


def test_a_box_becomes_a_mask_only_once_agreed(app, open_set, user):
    session = open_set(shaped.outlines)
    session.set_shape("box")
    for user.answer, labels, asked in (None, 1, 1), (0, 2, 2), (None, 3, 2):
        app.press("W")
        app.drag((200, 20), (300, 60 + 20 * labels))
        assert (len(session.review.labels), len(user.asked)) == (labels, asked)
    app.press("Shift+W")
    assert "vertex" in app.window.image_tab.hint.text
    assert not user.told
