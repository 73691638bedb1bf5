import threading

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.examples import error_examples
from reviewer.core.tables import Images
from reviewer.gui.gallery import crops
from reviewer.gui.gallery.listing import SORTS
from tests.gui.driver import LEFT, PLAIN, in_dialog, wait_until


@pytest.fixture
def gallery(opened):
    panel = opened.panel("gallery")
    wait_until(panel.grid.hasFocus, 5)
    yield panel
    wait_until(lambda: not panel.grid.crops.busy)


def tiles(gallery):
    return [gallery.grid.tile(index) for index in range(len(gallery.grid.listing))]


def click(gallery, index, modifiers=PLAIN):
    QTest.mouseClick(gallery.grid.viewport(), LEFT, modifiers, gallery.grid.cell(index).center())


def chosen(gallery):
    return np.flatnonzero(gallery.grid.selected).tolist()


def test_it_opens_on_all_errors_most_confident_first(gallery):
    assert [(tile.figure, tile.why.cause) for tile in tiles(gallery)] == [
        ("0.80", "Wrong class"),
        ("0.70", "Background"),
        ("0.50", "Poor box"),
        ("0.10", "Low confidence"),
    ]
    assert (tiles(gallery)[0].name, tiles(gallery)[0].remark) == ("cat", "Label: 安全帽")


def test_an_fp_and_an_fn_on_one_object_are_one_tile(opened, gallery):
    def statuses():
        return [[text for text, _ in tile.lead] for tile in tiles(gallery)]

    assert statuses() == [["FP", "FN"], ["FP"], ["FP", "FN"], ["FN"]]
    opened.session.show_figure("fn")
    opened.settle()
    assert statuses() == [["FN"]] * 3
    assert tiles(gallery)[0].remark == "Model: cat"


@pytest.mark.parametrize(
    ("sort", "figures"),
    [
        ("small", ["40×40", "40×50", "60×100", "100×100"]),
        ("loose", ["IoU 0.33", "IoU 1.00", "IoU 1.00", ""]),
    ],
)
def test_sorting_keeps_the_selection(opened, gallery, sort, figures):
    click(gallery, 1)
    gallery.sort.setCurrentIndex(list(SORTS).index(sort))
    opened.settle()
    assert [tile.figure for tile in tiles(gallery)] == figures
    assert [tiles(gallery)[index].why.cause for index in chosen(gallery)] == ["Background"]


def test_it_follows_the_operating_point_and_the_class(opened, gallery):
    opened.session.set(conf=0.05, cls=0)
    opened.settle()
    assert (gallery.title.text, gallery.count.text()) == ("cat: All errors", "1")
    opened.session.set(conf=0.99)
    opened.session.show_figure("tp")
    opened.settle()
    assert not gallery.grid.isVisible()


def test_mouse_and_keys_select_several(opened, gallery):
    click(gallery, 0)
    click(gallery, 2, Qt.KeyboardModifier.ShiftModifier)
    click(gallery, 1, Qt.KeyboardModifier.ControlModifier)
    assert chosen(gallery) == [0, 2]
    opened.press("End", "Shift+Left")
    assert chosen(gallery) == [2, 3]
    opened.press("Ctrl+A")
    assert gallery.count.text() == "4 of 4 selected"
    opened.press("Esc")
    assert not opened.session.command("fix").isEnabled()


@pytest.mark.parametrize("by_key", [True, False])
def test_enter_or_a_double_click_opens_the_box(opened, gallery, by_key):
    click(gallery, 2)
    if by_key:
        opened.press("Return")
    else:
        QTest.mouseDClick(gallery.grid.viewport(), LEFT, PLAIN, gallery.grid.cell(2).center())
    session = opened.session
    assert opened.canvas.isVisible()
    assert session.scene.boxes[session.selected].tolist() == [[250, 50, 100, 100]]


def test_a_verdict_covers_both_sides_of_one_error(opened, gallery):
    click(gallery, 0)
    opened.press("X")
    assert [tile.verdict for tile in tiles(gallery)] == ["Label wrong", "", "", ""]
    opened.session.show_figure("fn")
    opened.settle()
    assert [tile.verdict for tile in tiles(gallery)] == ["Label wrong", "", ""]
    click(gallery, 0)
    opened.session.command("no_verdict").trigger()
    assert opened.session.review.verdicts == []


def test_a_verdict_on_an_fp_stays_off_a_label_that_it_merely_overlaps(opened, gallery):
    session = opened.session
    session.attempt(lambda: session.review.add_label("a.png", 0, (220, 110, 70, 80)))
    session.show_examples("Both", lambda view: causes(view.scores).examples(Cause.BOTH))
    opened.settle()
    opened.press("Ctrl+A", "Z")
    assert [verdict.box for verdict in session.review.verdicts] == [(240, 130, 40, 50)]


def test_fixing_a_selection_is_previewed_and_is_one_step(opened, gallery, user):
    opened.press("Ctrl+A", "M", "M")  # the second comes before the gallery has caught up
    opened.settle()
    assert user.asked == ["Labels to add: 1. To move: 1. To reclassify: 1."]
    assert [tile.why.cause for tile in tiles(gallery)] == ["Low confidence"]
    opened.press("Ctrl+Z")
    opened.settle()
    assert (len(gallery.grid.listing), opened.session.review.edit_count) == (4, 0)


def edits(session):
    return [(c.before and c.before.cls, c.after and c.after.cls) for c in session.review.changes()]


def test_delete_takes_the_labels_of_a_selection_in_one_step(opened, gallery, user):
    opened.press("Ctrl+A", "Del")
    assert (user.asked, edits(opened.session)) == (["Delete 3 labels?"], [(1, None), (0, None), (1, None)])
    opened.press("Ctrl+Z")
    assert edits(opened.session) == []


def test_a_digit_reclassifies_labels_and_makes_labels_of_predictions(opened, gallery, user):
    opened.press("Home", "Shift+Right", "1")
    assert user.asked == ["Label these as cat? Labels to add: 1. To reclassify: 1."]
    assert edits(opened.session) == [(1, 0), (None, 0)]
    assert opened.session.review.changes()[1].after.box == (240, 130, 40, 50)


def test_the_picker_gives_a_selection_a_new_class(opened, gallery):
    def name_it(picker):
        QTest.keyClicks(picker.field, "bird")
        QTest.keyClick(picker.field, Qt.Key.Key_Return)

    opened.press("End", "Shift+Left")
    in_dialog(opened, "Ctrl+E", name_it)
    assert (opened.session.review.classes[2], edits(opened.session)) == ("bird", [(0, 2), (1, 2)])


def test_the_right_click_menu_acts_on_the_tile_under_the_mouse(opened, gallery):
    grid, menu = gallery.grid, opened.window.commands.right_click
    place = grid.cell(1).center()
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.RightButton, PLAIN, place)
    grid.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, grid.mapToGlobal(place)))
    offered = {action.data(): action for action in menu.actions()}
    assert {"fix", "accept", "class", "model wrong", "tag"} <= set(offered)
    assert not {"delete", "draw", "apply_fix"} & set(offered)
    menu.close()
    offered["accept"].trigger()
    assert edits(opened.session) == [(None, 1)]


def test_the_cursor_keeps_its_place_through_a_fix_and_its_undo(opened, gallery):
    def under_cursor():
        opened.settle()
        assert chosen(gallery) == [gallery.grid.current]
        return gallery.grid.current, gallery.grid.tile(gallery.grid.current).why.cause

    click(gallery, 1)
    opened.press("M")
    assert under_cursor() == (1, "Poor box")
    opened.press("Ctrl+Z")
    assert under_cursor() == (1, "Background")


def test_of_100000_crops_only_those_in_sight_are_decoded_and_off_the_gui_thread(opened, gallery, monkeypatch):
    def many(view):
        errors = error_examples(view.scores)
        errors = errors.take(errors.prediction >= 0)
        images = errors.images(view.scores)
        return errors.take(np.append(np.full(100_000, images.argmin()), images.argmax()))

    decoded, decode = [], crops.decode
    wait_until(lambda: not gallery.grid.crops.busy)
    opened.session.show_examples("Many", many)
    opened.settle()
    gallery.grid.crops.clear()
    monkeypatch.setattr(
        crops,
        "decode",
        lambda path, **how: decoded.append((path[-5:], threading.current_thread())) or decode(path, **how),
    )
    for key in ("Home", "End"):
        opened.press(key)
        gallery.grid.viewport().repaint()
        wait_until(lambda: not gallery.grid.crops.busy)
        assert [name for name, _ in decoded] == ["a.png", "c.png"][: 1 + (key == "End")]
    assert threading.main_thread() not in [thread for _, thread in decoded]
    assert gallery.grid.in_sight()[-1] == 100_000


def test_a_damaged_photo_spoils_only_its_own_tiles(opened, tiny):
    (tiny.root / "images" / "c.png").write_text("no")
    gallery = opened.panel("gallery")
    wait_until(lambda: all(gallery.grid.crops.get(tile.cut) for tile in tiles(gallery)[:4]))
    first, broken = (gallery.grid.crops.get(tiles(gallery)[index].cut) for index in (0, 2))
    assert first.picture.pixelColor(5, 5).red() == 70
    assert "damaged" in broken.problem


@pytest.mark.parametrize("box", [(0, 0, 30, 50), (1500, 700, 90, 90), (100, 80, 1400, 640), (700, 300, 8, 8)])
def test_a_crop_puts_the_object_where_its_box_is_drawn(tmp_path, box):
    x, y, width, height = box
    photo = np.zeros((800, 1600, 3), np.uint8)
    photo[y : y + height, x : x + width] = 255
    cv2.imwrite(str(tmp_path / "a.jpg"), photo)
    cut = crops.Cut.around(
        Images.build(["a"], [tmp_path / "a.jpg"], (1600, 800)), 0, np.array([box], float), 128
    )
    ((picture, (x, y), _),) = crops.crop_all([cut])
    lit = np.frombuffer(picture.constBits(), np.uint8).reshape(picture.height(), -1, 4)[..., 0] > 127
    left, top, across, down = cv2.boundingRect(lit.astype(np.uint8))
    drawn = cut.window.place(np.array(box), 128)
    assert [left + x, top + y, across, down] == pytest.approx(drawn, abs=1.5)
    assert drawn.min() >= 0
    assert (drawn[:2] + drawn[2:]).max() <= 128
