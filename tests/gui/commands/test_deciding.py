"""Deciding suspects and accepting predictions, for every shape."""

import json
import shutil

import numpy as np
import pytest

from reviewer.analysis.suspects import Kind
from reviewer.core import palette
from reviewer.formats.export.labels import export_labels
from reviewer.formats.export.predictions import export_predictions
from reviewer.gui.state.suspect_queue import arranged
from tests.analysis.planted_shapes import SHAPES, planted
from tests.benchmarks.harness import DATA

MISTAKES = "background", "wrong_class", "bad_label"


@pytest.fixture
def plant(app, tmp_path):
    """Opens labels of which about 3 in 20 are missing, of the wrong class or badly drawn."""

    def open_planted(shape):
        own = "mask" if shape == "box" else shape
        labels, predictions, truth = planted(own, 1, [*["right"] * 17, *MISTAKES])
        export_labels(labels, "coco", tmp_path / "labels.json")
        export_predictions(predictions, tmp_path / "run.json")
        session = app.open(tmp_path / "labels.json", tmp_path / "run.json")
        session.set_shape(shape)
        app.settle()
        return session, list(truth.values())

    return open_planted


def pixels_of_the_fix(picture):
    picture = picture.toImage()
    pixels = np.frombuffer(picture.constBits(), np.uint8).reshape(-1, 4)[:, 2::-1].astype(int)
    return int((np.abs(pixels - list(bytes.fromhex(palette.FIX[1:]))).max(axis=1) < 50).sum())


def grid_of_suspects(app):
    app.press("F9", "Q")
    return app.panel("gallery").grid


@pytest.mark.parametrize("shape", ["box", *SHAPES])
def test_one_key_fixes_a_selection_in_the_grid_and_one_takes_it_back(app, plant, user, shape):
    (session, _), grid = plant(shape), grid_of_suspects(app)
    found, keys, errors = (
        grid.listing.lineup.suspects,
        grid.listing.keys,
        (session.scores.fp, session.scores.fn),
    )
    assert min(errors) > 0
    assert pixels_of_the_fix(grid.grab()) > 20 * (found.kind == Kind.MISSING).sum() > 0
    app.press("Ctrl+A", "Y")
    app.settle()
    assert (session.scores.fp, session.scores.fn, len(grid.listing), user.told) == (0, 0, 0, [])
    assert all(change.after.shape for change in session.review.changes())
    app.press("Ctrl+Z")
    app.settle()
    assert (session.scores.fp, session.scores.fn) == errors
    assert (grid.listing.keys.tolist(), grid.selected.all()) == (keys.tolist(), True)


@pytest.mark.parametrize("shape", SHAPES)
def test_one_at_a_time_takes_one_key_each_and_shows_each_fix(app, plant, shape):
    session, truth = plant(shape)
    app.press("F9")
    app.settle()
    app.press("Y")
    images = []
    for _ in range(sum(what in MISTAKES for what in truth)):
        images.append(session.image)
        assert pixels_of_the_fix(app.canvas.grab()) > 50
        app.press("Y")
    app.settle()
    assert (session.scores.fp, session.scores.fn, session.proposal) == (0, 0, None)
    assert np.count_nonzero(np.diff(images)) + 1 == len(set(images)) < len(images)


def test_a_dismissed_selection_is_one_step_and_the_cursor_stays(app, plant):
    (session, _), grid = plant("rotated"), grid_of_suspects(app)
    keys = grid.listing.keys.tolist()
    app.press("Home", "Right", "Shift+Right", "Shift+Right", "K")
    app.settle()
    assert (grid.listing.keys.tolist(), grid.current) == (keys[:1] + keys[4:], 1)
    app.press("Return", "Q")
    app.settle()
    assert (session.front, np.flatnonzero(grid.selected).tolist()) == ("gallery", [1])
    app.press("Ctrl+Z")
    app.settle()
    assert (grid.listing.keys.tolist(), np.flatnonzero(grid.selected).tolist()) == (keys, [1, 2, 3])
    assert (session.review.dismissals, session.review.edit_count) == ([], 0)


def test_only_a_selection_that_reaches_out_of_sight_asks(app, plant, user):
    (session, _), grid = plant("rotated"), grid_of_suspects(app)
    app.panel("gallery").zoom.setValue(320)
    app.press("Shift+PgDown")
    page = int(grid.selected.sum())
    app.press("Y")
    assert (user.asked, session.review.edit_count) == ([], page)
    assert page > 1
    user.answer = None
    app.press("Ctrl+A", "Y")
    assert (len(user.asked), session.review.edit_count) == (1, page)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_digit_adds_a_missing_label_with_another_class(app, plant, shape):
    (session, _), grid = plant(shape), grid_of_suspects(app)
    found, count = grid.listing.lineup.suspects, len(grid.listing)
    grid.pick(row := int((found.kind == Kind.MISSING).argmax()))
    other = 1 - found[row].after.cls
    app.press(str(other + 1))
    app.settle()
    (change,) = session.review.changes()
    assert (change.before, change.after.cls, len(grid.listing)) == (None, other, count - 1)
    assert change.after.box == pytest.approx(found[row].after.box)
    assert change.after.shape is not None


@pytest.mark.parametrize("shape", SHAPES)
def test_the_other_fix_adds_a_label_and_leaves_the_doubted_one(app, plant, shape):
    (session, _), grid = plant(shape), grid_of_suspects(app)
    found = grid.listing.lineup.suspects
    grid.pick(row := next(row for row, one in enumerate(found) if one.before and one.alternatives))
    app.press("Return")
    assert f"[Shift+Y] {found[row].alternatives[0].suggestion}" in app.window.image_tab.why.text
    app.press("Shift+Y")
    (change,) = session.review.changes()
    assert (change.before, change.after.image, change.after.cls) == (
        None,
        found.image[row],
        found.seen_cls[row],
    )


@pytest.mark.parametrize(("key", "cls"), [("M", 0), ("Shift+M", 0), ("2", 1)])
def test_a_poor_box_that_touches_a_found_neighbour_becomes_a_label(app, tiny, key, cls):
    beside = {"image_id": "a", "category_id": 0, "bbox": [70, 20, 80, 60], "score": 0.85}
    tiny.predictions.write_text(json.dumps([*json.loads(tiny.predictions.read_text()), beside]))
    session = app.open(tiny.root, tiny.predictions)
    session.reveal(prediction=int(np.abs(session.view.predictions.score - 0.85).argmin()))
    assert session.chosen.why.cause == "Poor box"
    app.press(key)
    (change,) = session.review.changes()
    assert (change.before, change.after.cls, change.after.box) == (None, cls, (70, 20, 80, 60))
    assert change.from_model


@pytest.mark.parametrize(("key", "labels"), [("M", [250]), ("Shift+M", [200, 250])])
def test_a_poor_box_on_an_fn_offers_to_move_it_or_to_add_one(opened, key, labels):
    session = opened.session
    session.reveal(prediction=len(session.view.predictions) - 1)
    assert (
        "[M] Move the label to the predicted box  [Shift+M] Add a label" in opened.window.image_tab.why.text
    )
    opened.press(key)
    table = session.review.labels
    assert table.xywh[table.in_image(session.image), 0].tolist() == labels


def test_the_layout_for_cleaning_gives_the_photo_the_plots_room_and_gives_it_back(opened):
    def layout():
        opened.settle()
        hosts = opened.window.workspace.hosts
        return opened.canvas.width(), {
            n for n in opened.window.workspace.docks if hosts[n].panel and hosts[n].panel.isVisible()
        }

    opened.panel("roc")
    width, panels = layout()
    opened.press("F9")
    assert layout() == (pytest.approx(1366 - 320, abs=20), {"suspects"})
    opened.press("F9")
    assert layout() == (width, panels)


def test_rows_that_were_seen_keep_their_order_and_an_image_comes_together():
    keys, image = np.arange(10, 16), np.array([0, 1, 0, 2, 1, 3])
    pins, score = np.array([13, 99, 11]), np.linspace(1, 0.5, 6)
    assert keys[arranged(keys, pins, image, score, False)].tolist() == [13, 11, 10, 12, 14, 15]
    assert keys[arranged(keys, pins, image, score, True)].tolist() == [13, 11, 14, 10, 12, 15]


def test_faint_suspects_follow_their_image_only_once_no_others_are_left():
    keys, image, pins = np.arange(4), np.array([0, 1, 0, 1]), np.zeros(0, int)
    assert arranged(keys, pins, image, np.array([0.9, 0.8, 0.07, 0.06]), True).tolist() == [0, 1, 2, 3]
    assert arranged(keys, pins, image, np.array([0.09, 0.08, 0.07, 0.06]), True).tolist() == [0, 2, 1, 3]


def test_ppe_takes_eight_keys_for_50_suspects_in_the_grid_and_one_each_on_the_photo(app, user, tmp_path):
    if not (DATA / "ppe").is_dir():
        pytest.skip("../shared/data is absent")
    root = shutil.copytree(DATA / "ppe", tmp_path / "ppe", copy_function=shutil.copyfile)
    session, grid = app.open(root, root / "predictions.json"), grid_of_suspects(app)
    app.press(*["Shift+PgDown", "Y"] * 3)
    fixed = session.review.edit_count
    assert (fixed >= 50, user.asked, user.told) == (True, [], [])
    app.settle()
    assert grid.current == 0
    app.press("Return")
    for key in "YK" * 5:
        box = app.canvas.viewport.to_widget(np.array([session.proposal.suspect.box]))[0]
        assert box[2:].max() > 100
        app.press(key)
    assert (session.review.edit_count - fixed, len(session.review.dismissals)) == (5, 5)
