import json

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt

from reviewer.analysis.explain import explain
from reviewer.analysis.suspects import Kind
from reviewer.formats.export.labels import export_labels
from reviewer.formats.export.predictions import export_predictions
from reviewer.report.exports import Request
from tests.analysis.planted_shapes import planted
from tests.analysis.suspects.test_suspects import shelves, with_mistakes
from tests.gui.driver import click_cell


@pytest.fixture
def spoiled(tmp_path):
    """The files of a dataset with one mistake of each kind, in images 1 to 5, and of a good model."""

    def rows(table):
        columns = zip(table.image.tolist(), table.cls.tolist(), table.xywh.tolist(), strict=True)
        return [{"image_id": image, "category_id": cls, "bbox": box} for image, cls, box in columns]

    labels, predictions = shelves()
    dataset = {
        "images": [{"id": i, "file_name": f"{i}.jpg", "width": 600, "height": 600} for i in range(80)],
        "categories": [{"id": i, "name": name} for i, name in enumerate(labels.classes)],
        "annotations": [{**row, "id": i} for i, row in enumerate(rows(with_mistakes(labels)), 1)],
    }
    results = [
        {**row, "score": score} for row, score in zip(rows(predictions), predictions.score, strict=True)
    ]
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "labels.json").write_text(json.dumps(dataset))
    (tmp_path / "run.json").write_text(json.dumps(results))
    return tmp_path / "set" / "labels.json", tmp_path / "run.json"


def test_one_key_fixes_each_suspect_and_moves_on(app, spoiled):
    session, panel, seen = app.open(*spoiled), app.panel("suspects"), set()
    app.press("Y")
    assert session.review.edit_count == 0  # the first press only shows the first suspect
    for _ in range(5):
        assert session.image == panel.current.image
        assert len(session.selected) == 1
        box = app.canvas.viewport.to_widget(np.array([panel.current.box]))[0]
        assert (box[:2] > 0).all()
        assert (box[:2] + box[2:] < app.canvas.viewport.widget).all()
        assert box[2:].max() > app.canvas.height() / 5
        assert panel.card.reason.text == panel.current.reason
        seen.add(panel.current.kind)
        app.press("Y")  # without waiting for the new ranking
    app.settle()
    assert seen == set(Kind)
    assert (session.review.edit_count, session.scores.fn) == (5, 0)
    assert session.review.from_model_count > 0
    assert not (panel.lineup.suspects.score > 0.2).any()
    app.press("Ctrl+Z")
    app.settle()
    assert (panel.lineup.suspects.score > 0.2).sum() == 1
    assert session.proposal.suspect == panel.current
    assert panel.current.score > 0.2


def test_a_suspect_that_is_off_screen_is_shown_and_not_changed(app, spoiled):
    session, panel = app.open(*spoiled), app.panel("suspects")
    click_cell(panel.table, 0, 0)
    session.go_to(50)
    app.press("Y")
    assert (session.review.edit_count, session.image) == (0, panel.current.image)
    app.panel("images")
    app.press("Y", on=app.canvas)
    assert session.review.edit_count == 0


def test_a_dismissal_outlasts_the_window_and_can_be_taken_back(app, spoiled):
    app.open(*spoiled)
    panel = app.panel("suspects")
    click_cell(panel.table, 0, 0)
    first, second, count = panel.current, panel.lineup.suspects[1], len(panel.table.items)
    app.press("K")
    assert panel.current == second
    app.open(*spoiled)
    panel = app.panel("suspects")
    assert len(panel.table.items) == count - 1
    panel.kind.setCurrentText("Dismissed")
    app.settle()
    click_cell(panel.table, 0, 0)
    assert (panel.current.image, panel.current.box) == (first.image, first.box)
    panel.card.dismiss_button.click()
    panel.kind.setCurrentIndex(0)
    app.settle()
    assert len(panel.table.items) == count


def test_the_queue_follows_the_filters_and_opens_in_the_gallery(app, spoiled):
    session, panel = app.open(*spoiled), app.panel("suspects")
    panel.gallery.click()
    tiles = app.panel("gallery").grid.listing.lineup
    assert sorted(tiles.keys) == sorted(panel.lineup.keys)
    assert (np.diff(tiles.suspects.score) <= 0).all()
    session.set(name="3.jpg")
    app.settle()
    assert {panel.lineup.suspects[item].image % 10 for item in panel.table.items} == {3}
    session.set(name="", cls=1)
    panel.kind.setCurrentText("Missing")
    app.settle()
    assert np.array_equal(app.panel("gallery").grid.listing.keys, panel.lineup.keys)
    assert {
        (panel.lineup.suspects[i].kind, panel.lineup.suspects[i].class_name) for i in panel.table.items
    } == {(Kind.MISSING, "dog")}


def test_repeats_are_listed_without_a_run(app, spoiled):
    app.open(spoiled[0])
    panel = app.panel("suspects")
    assert [panel.table.text(row, 0) for row in range(len(panel.table.items))] == ["Repeated"]
    app.press("Y", "Y")
    app.settle()
    assert "add predictions" in panel.card.reason.text


def test_the_fix_button_keeps_the_keyboard_while_suspects_remain(app, spoiled):
    session, panel = app.open(*spoiled), app.panel("suspects")
    click_cell(panel.table, 0, 0)
    panel.card.fix_button.setFocus(Qt.FocusReason.ShortcutFocusReason)
    app.press("Return", "Return")
    app.settle()
    assert (session.review.edit_count, panel.card.fix_button.hasFocus()) == (2, True)


@pytest.mark.parametrize("place", [0, 1])
def test_down_skips_nothing_after_a_suspect_is_fixed_by_hand(app, spoiled, place):
    session, panel = app.open(*spoiled), app.panel("suspects")
    click_cell(panel.table, place, 0)
    following = panel.lineup.suspects[int(panel.table.items[place + 1])]
    session.attempt(lambda: session.review.apply(panel.current.changes, "By hand"))
    app.settle()
    expected = panel.lineup.suspects[int(panel.table.items[place])]
    app.press("Down", on=panel.table)
    assert panel.current.image == expected.image == following.image


def in_gallery(app, spoiled):
    """The list's first suspect is current, and the gallery's selected tile is another."""
    session, panel = app.open(*spoiled), app.panel("suspects")
    click_cell(panel.table, 0, 0)
    panel.gallery.click()
    gallery = app.panel("gallery")
    tiles = gallery.grid.listing.lineup.suspects
    index = next(n for n, one in enumerate(tiles) if one.image != panel.current.image and one.before)
    gallery.grid.pick(index)
    return session, panel, gallery, tiles[index]


@pytest.mark.parametrize("focus", ["gallery", "list", "list hidden"])
def test_in_the_gallery_the_keys_decide_the_selected_tile(app, spoiled, focus):
    session, panel, gallery, suspect = in_gallery(app, spoiled)
    count, on = len(gallery.grid.listing), panel.table if focus == "list" else gallery.grid
    if focus == "list hidden":
        app.panel("images")
    assert not panel.card.isVisible()
    on.setFocus()
    app.press("Y")
    assert [(change.before, change.after) for change in session.review.changes()] == suspect.changes
    (following,) = gallery.grid.listing.lineup.suspects.take(gallery.grid.selected)
    app.press("K")  # before the new ranking
    app.settle()
    assert session.review.images_with_dismissals == [following.image]
    assert (len(gallery.grid.listing), gallery.isVisible()) == (count - 2, True)


def test_in_the_gallery_delete_and_digits_edit_the_selected_tile(app, spoiled, user):
    session, _, gallery, suspect = in_gallery(app, spoiled)
    other = 1 - min(suspect.before.cls, 1)
    app.press(str(other + 1))
    assert [(c.before, c.after.cls) for c in session.review.changes()] == [(suspect.before, other)]
    app.press("Ctrl+Z")
    app.settle()
    gallery.grid.pick([one.before for one in gallery.grid.listing.lineup.suspects].index(suspect.before))
    app.press("Del")
    assert [(c.before, c.after) for c in session.review.changes()] == [(suspect.before, None)]
    app.settle()
    user.answer = None
    app.press("Ctrl+A", "Del", "1")
    assert (len(user.asked), session.review.edit_count) == (2, 1)


@pytest.mark.parametrize("front", ["gallery", "slices", "advisor", "compare", "hidden boxes"])
@pytest.mark.parametrize("key", ["Y", "K", "Del", "1", "2", "M"])
def test_no_key_decides_a_box_that_is_out_of_sight(app, spoiled, front, key):
    session, panel = app.open(*spoiled), app.panel("suspects")
    click_cell(
        panel.table, [bool(panel.lineup.suspects[item].before) for item in panel.table.items].index(True), 0
    )
    if front != "hidden boxes":
        app.panel(front)
    else:
        app.press("H")
    app.press(key)
    assert (session.review.edit_count, session.review.images_with_dismissals) == (0, [])


def test_on_the_photo_the_key_follows_the_selection(app, spoiled):
    session, panel, _, suspect = in_gallery(app, spoiled)
    app.press("Return")
    assert panel.current == suspect
    session.select([next(pick for pick in session.scene.picks if pick not in session.selection)])
    app.press("Y")
    assert session.review.edit_count == 0
    app.press("Y")
    assert [(change.before, change.after) for change in session.review.changes()] == suspect.changes


def test_a_polygon_that_a_box_cannot_fix_is_left_out_of_a_bulk_fix(app, spoiled, user, tmp_path):
    labels, root = with_mistakes(shelves()[0]), tmp_path / "outlined"
    for folder in ("images", "labels"):
        (root / folder).mkdir(parents=True)
    (root / "data.yaml").write_text(f"val: images\nnames: {list(labels.classes)}\n", "utf-8")
    for image in range(80):
        cv2.imwrite(str(root / "images" / f"{image}.png"), np.zeros((600, 600), np.uint8))
        span = labels.in_image(image)
        rows = zip(labels.cls[span], labels.xywh[span] / 600, strict=True)
        triangles = (f"{cls} {x} {y} {x + w} {y} {x} {y + h}\n" for cls, (x, y, w, h) in rows)
        (root / "labels" / f"{image}.txt").write_text("".join(triangles))
    session = app.open(root, spoiled[1])
    app.press("Q")
    session.box_as_mask, grid = True, app.panel("gallery").grid
    found = grid.listing.lineup.suspects
    grid.select(placed := (found.kind == Kind.BADLY_PLACED) & (found.score > 0.2))
    assert [one.suggestion for one in found.take(placed)] == ["Edit the shape by hand"]
    app.press("Y")
    assert session.review.edit_count == 0
    grid.select(found.score > 0.2)
    app.press("Y")
    assert user.asked[-1].endswith("by hand: 1.")
    assert (session.review.edit_count, user.told) == (4, [])


def test_a_reason_quotes_the_overlap_of_the_protocol(app, tmp_path):
    labels, predictions, _ = planted("rotated", 0, [*["right"] * 20, "bad_label"])
    export_labels(labels, "coco", tmp_path / "labels.json")
    export_predictions(predictions, tmp_path / "run.json")
    session, quoted = app.open(tmp_path / "labels.json", tmp_path / "run.json"), set()
    for protocol in ("coco", "ultralytics"):
        session.set_protocol(protocol, None, False)
        found = app.panel("suspects").lineup.suspects
        shown = f"{explain(session.scores, label=found.label[0]).iou:.2f}"
        assert f"IoU of {shown}." in found[0].reason
        assert Request(session.review).content.suspects[0].reason == found[0].reason
        quoted.add(shown)
    assert len(quoted) == 2
