"""Editing on the photo. Image "a" opens first; see `conftest.LABELS`."""

import shutil

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from reviewer.gui.panels.registry import PANELS
from reviewer.gui.state import editing
from reviewer.gui.state.handles import SIDES
from tests.gui.driver import click_cell, in_dialog

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def selected(app):
    (label,) = editing.selected_labels(app.session)
    return label


def near(box, pixels=1):
    return pytest.approx(box, abs=pixels)


def test_draw_reclassify_delete_and_undo_each(opened):
    opened.press("W")
    opened.drag((390, 60), (350, 10))
    assert (selected(opened).box, selected(opened).cls) == (near((350, 10, 40, 50)), 0)
    opened.press("2")
    assert (selected(opened).cls, opened.header("fn")) == (1, "4")
    opened.press("Del")
    assert opened.header("fn") == "3"
    opened.press("Ctrl+Z")
    assert selected(opened).cls == 1
    opened.press("Ctrl+Z", "Ctrl+Z")
    assert opened.session.review.edit_count == 0
    opened.press("Ctrl+Shift+Z")
    assert selected(opened).cls == 0


def test_a_box_drawn_past_the_edge_stops_at_it(opened):
    opened.press("W")
    opened.drag((380, 180), (403, 203))
    x, y, width, height = selected(opened).box
    assert (x + width, y + height) == pytest.approx((400, 200))


@pytest.mark.parametrize("handle", SIDES)
def test_each_handle_moves_only_its_own_sides(opened, handle):
    opened.click(320, 120)
    grip = [320 + 20 * handle[0], 120 + 20 * handle[1]]
    opened.drag(grip, (grip[0] + 9, grip[1] + 9))
    x, y, width, height = selected(opened).box
    sides = [x, y, x + width, y + height]
    held = [handle[0] < 0, handle[1] < 0, handle[0] > 0, handle[1] > 0]
    for side, before, moves in zip(sides, (300, 100, 340, 140), held, strict=True):
        assert side == (near(before + 9) if moves else near(before, 1e-9))


def test_a_move_keeps_the_size_and_is_exact_when_zoomed(opened):
    opened.click(320, 120)
    size = selected(opened).box[2:]
    opened.canvas.zoom(20, QPointF(opened.point(320, 120)))
    opened.drag((320, 120), (320.5, 119.75))
    assert selected(opened).box[:2] == near((300.5, 99.75), 0.05)
    assert selected(opened).box[2:] == size


def test_dragging_a_label_that_is_not_selected_changes_nothing(opened):
    opened.drag((320, 120), (350, 150))
    assert opened.session.review.edit_count == 0


def test_nudges_are_one_undo_step(opened):
    opened.click(320, 120)
    opened.press("Right", "Shift+Down", "Alt+Left")
    assert selected(opened).box == near((301, 110, 39, 40), 1e-9)
    opened.press("Ctrl+Z")
    assert opened.session.review.edit_count == 0


def test_a_small_box_is_picked_before_the_large_one_over_it(opened):
    opened.session.go_to(1)
    opened.click(110, 90)
    assert selected(opened).cls == 1
    opened.click(110, 90)
    assert selected(opened).cls == 0


def test_several_errors_are_fixed_in_one_step_after_a_preview(opened, user):
    opened.drag((140, 30), (290, 190), SHIFT)
    opened.click(320, 120, CTRL)
    assert len(opened.session.selected) == 4
    opened.press("M")
    assert len(user.asked) == 1
    assert opened.session.review.edit_count == 2
    assert (opened.header("tp"), opened.header("fp")) == ("5", "1")
    opened.press("Ctrl+Z")
    assert opened.header("tp") == "3"


def test_tab_visits_every_error_once_and_back(opened):
    seen = []
    for _ in range(7):
        opened.press("Tab")
        seen.append((opened.session.image, *opened.session.selection))
    assert len(set(seen)) == 6
    assert [image for image, _ in seen] == [0, 0, 0, 0, 2, 2, 2]
    opened.press("Shift+Tab", "Shift+Tab")
    assert (opened.session.image, *opened.session.selection) == seen[3]


def test_fixing_an_image_does_not_reorder_the_list(opened):
    order = opened.session.view.listed.tolist()
    opened.press("Ctrl+A", "M", "D")
    assert opened.session.view.listed.tolist() == order
    assert opened.session.image == order[1]


def test_an_undo_survives_moving_on_at_once(opened):
    opened.click(320, 120)
    opened.press("Del", "Ctrl+Z", "D")
    assert len(opened.session.review.labels) == 6


def test_duplicate_and_copy_to_the_next_image(opened):
    opened.click(320, 120)
    opened.press("Ctrl+D")
    copy = selected(opened)
    assert (copy.box[0] > 300, copy.box[2:]) == (True, near((40, 40), 1e-9))
    opened.press("Shift+D")
    assert (selected(opened).image, selected(opened).box) == (2, copy.box)
    assert len(opened.session.review.labels) == 8


def test_the_class_picker_types_ahead_and_adds_a_class(opened, tiny):
    def typing(text):
        def act(dialog):
            dialog.field.setText(text)
            QTest.keyClick(dialog.field, Qt.Key.Key_Return)

        return act

    opened.click(320, 120)
    in_dialog(opened, "Ctrl+E", typing("全"))
    assert selected(opened).cls == 1
    in_dialog(opened, "Ctrl+E", typing("<b>dog"))
    assert opened.session.review.classes[selected(opened).cls] == "<b>dog"
    opened.press("Ctrl+S")
    assert "<b>dog" in (tiny.root / "data.yaml").read_text(encoding="utf-8")


def test_typed_coordinates(opened):
    def act(dialog):
        dialog.fields[2].setValue(55.5)
        dialog.accept()

    opened.click(320, 120)
    before = selected(opened).box
    in_dialog(opened, "E", act)
    assert selected(opened).box == (*before[:2], 55.5, before[3])


def test_verdicts_and_reviewed_marks(opened):
    review = opened.session.review
    opened.click(260, 150)
    opened.press("X")
    in_dialog(opened, "V", lambda dialog: (dialog.setTextValue("a real one"), dialog.accept()))
    opened.press("Z")
    assert [(v.verdict, v.comment) for v in review.verdicts] == [("model wrong", "a real one")]
    assert "[Model wrong] a real one" in opened.window.image_tab.why.text
    opened.press("Z", "Space", "A", "N")
    assert (review.verdicts, review.reviewed.tolist(), opened.session.image) == (
        [],
        [True, False, False, False],
        2,
    )


def test_any_change_can_be_reverted_from_the_changes_panel(opened):
    opened.click(320, 120)
    opened.press("2")
    opened.click(50, 50)
    opened.press("Del")
    panel = opened.panel("changes")
    assert [panel.table.text(row, 0) for row in (0, 1)] == ["Removed: cat", "cat → 安全帽"]
    click_cell(panel.table, 0, 0)
    assert "Before: cat, 20, 20, 80×60" in panel.detail.text
    panel.revert.click()
    assert [change.after.cls for change in opened.session.review.changes()] == [1]


def test_hidden_boxes_cannot_be_picked_and_brightness_changes_the_photo(opened):
    opened.press("H")
    opened.click(320, 120)
    assert opened.session.selection == ()
    opened.press("B", "B")
    opened.settle()
    assert opened.canvas.grab().toImage().pixelColor(opened.point(320, 100)).red() > 100


def test_a_models_boxes_can_start_the_labels(app, tiny):
    for path in tiny.labels.iterdir():
        path.write_text("")
    app.open(tiny.root, tiny.predictions, class_ids="from-0")
    app.window.commands.by_name["accept_all"].trigger()
    assert (len(app.session.review.labels), app.session.review.from_model_count) == (6, 6)


def test_without_predictions_it_is_a_label_editor(app, tiny):
    app.open(tiny.root)
    assert app.header("fn") == "–"
    app.click(320, 120)
    app.press("Del", "Ctrl+S")
    assert len((tiny.labels / "a.txt").read_text().splitlines()) == 2


def test_a_folder_of_photos_gets_its_first_label_and_class(app, tiny):
    photos = shutil.copytree(tiny.root / "images", tiny.root.parent / "new" / "photos")
    app.open(photos)
    for info in PANELS:
        app.panel(info.name)
    app.window.show_image()

    def name_it(dialog):
        dialog.field.setText("安全帽")
        QTest.keyClick(dialog.field, Qt.Key.Key_Return)

    app.press("W")
    in_dialog(app, lambda: app.drag((100, 50), (300, 150)), name_it)
    app.press("Ctrl+S")
    assert [float(n) for n in (photos / "a.txt").read_text().split()] == near([0, 0.5, 0.5, 0.5, 0.5], 0.005)
    assert (photos / "classes.txt").read_text(encoding="utf-8").split() == ["安全帽"]
