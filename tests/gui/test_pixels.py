"""More like this, the class check and picking photos, in the window."""

import json
import shutil

import numpy as np
import pytest

import reviewer
from reviewer.metrics.confidence import ClassThresholds
from reviewer.review.calls import looking
from reviewer.review.demo import demo_copy
from tests.gui.driver import in_dialog, wait_until


@pytest.fixture(autouse=True)
def no_search_for_copies(monkeypatch):
    monkeypatch.setattr("reviewer.gui.shell.leakage.DELAY_MS", 10**7)


def command(app, name):
    app.window.commands.by_name[name].trigger()
    app.settle()
    app.window.activateWindow()  # A progress dialog may have come and gone.
    wait_until(app.window.isActiveWindow)


def tag(app, text):
    def act(dialog):
        dialog.field.setText(text)
        app.press("Return", on=dialog.field)

    in_dialog(app, "G", act)


def test_more_like_a_label_lists_every_split_for_bulk_edits_and_tags(app, boards, user):
    session = app.open(boards[0])
    review, label = session.review, session.review.labels.record(0)
    session.reveal(label=0)
    user.answer = None
    app.press("S")
    assert (review.splits, session.front) == (("val",), "image")
    user.answer = 0
    command(app, "more_like")
    gallery, grid = app.panel("gallery"), app.panel("gallery").grid
    assert review.labels.record(grid.listing.subjects.label[0]).box == label.box
    assert (grid.tile(0).figure, grid.tile(0).lead[0][0]) == ("1.00", "val")
    assert (np.diff(grid.listing.found.similarity) <= 0).all()
    assert "val 1.00" not in gallery.detail.text

    gallery.split.setCurrentIndex(gallery.split.findText("train"))
    app.settle()
    assert {grid.tile(at).lead[0][0] for at in range(len(grid.listing))} == {"train"}
    assert [grid.tile(at).name for at in range(2)] == [review.classes[label.cls]] * 2
    keys, count = grid.listing.keys.tolist(), len(review.labels)
    grid.select(np.arange(len(keys)) < 2)
    tag(app, "alike")
    assert len(review.error_tags(session.scores)["alike"]) == 2
    app.press("Del")
    app.settle()
    assert (len(review.labels), grid.listing.keys.tolist()) == (count - 2, keys[2:])
    app.press("Ctrl+Z")
    app.settle()
    assert grid.listing.keys.tolist() == keys


def test_more_like_a_prediction_follows_the_threshold(app, boards, user, tmp_path):
    labels = reviewer.load(boards[0]).labels
    label = labels.record(0)
    labels_file = next(boards[0].parent.rglob(labels.images.names[0].rsplit("/")[-1][:-4] + ".txt"))
    labels_file.write_text("\n".join(labels_file.read_text().splitlines()[1:]))
    row = {"image_id": labels.images.names[0], "category_id": label.cls, "bbox": label.box, "score": 0.5}
    (tmp_path / "p.json").write_text(json.dumps([row]))
    session, user.answer = app.open(boards[0], tmp_path / "p.json", class_ids="from-0"), 1
    session.reveal(prediction=0)
    command(app, "more_like")
    grid = app.panel("gallery").grid
    assert session.review.splits == ("val",)
    assert (grid.tile(0).lead[0][0], grid.tile(1).name) == ("FP", labels.classes[label.cls])
    keys = grid.listing.keys.tolist()
    session.set(conf=0.6)
    app.settle()
    assert grid.listing.keys.tolist() == keys[1:]


def test_more_like_a_photo_lists_photos_to_tag_and_open(app, boards):
    session = app.open(boards[0], split="all")
    image = session.image
    command(app, "more_like")
    grid = app.panel("gallery").grid
    assert (len(grid.listing), grid.listing.keys[0]) == (8, image)
    grid.select(np.isin(np.arange(8), (1, 2)))
    assert not app.window.commands.by_name["delete"].isEnabled()
    tag(app, "alike")
    assert set(np.flatnonzero(session.review.image_tags()["alike"])) == set(grid.listing.keys[1:3])
    grid.pick(3)
    command(app, "more_like")
    other = grid.listing.keys[0]
    assert other != image
    grid.pick(0)
    app.press("Return")
    assert (session.front, session.image) == ("image", other)


def test_a_live_model_gives_the_features_and_goes_on_to_the_other_split(app, boards):
    session = app.open(boards[0], model=boards[1])
    session.reveal(label=0)
    command(app, "more_like")
    assert "detector.onnx" in app.panel("gallery").detail.text
    assert (len(session.review.images), session.scores.images) == (8, 8)


def test_more_like_says_when_the_photo_cannot_be_read(opened, tiny, user):
    (tiny.root / "images" / "a.png").write_bytes(b"")
    opened.session.reveal(label=0)
    command(opened, "more_like")
    assert "no photo to compare with" in user.told[0]
    assert opened.session.front == "image"


@pytest.mark.parametrize("limit", [None, "UNASKED_PHOTOS", "UNASKED_MEGAPIXELS", "UNASKED_LABELS"])
def test_a_label_of_another_class_is_a_suspect_with_no_predictions(app, boards, monkeypatch, limit):
    with reviewer.load(boards[0], split="all") as review:
        label = review.labels.record(0)
        review.change_label(label.id, cls=(label.cls + 3) % 6)
        review.save()
    if large := limit is not None:
        monkeypatch.setattr(looking, limit, 0)
    session = app.open(boards[0], split="all")
    panel = app.panel("suspects")
    assert panel.check.isVisible() == large
    if large:
        assert not len(panel.lineup)
        panel.check.click()
        app.settle()
        assert not panel.check.isVisible()
    panel.table.selectRow([one.before.id for one in panel.lineup.suspects].index(label.id))
    app.settle()
    app.press("Y")
    app.settle()
    assert session.review.labels.record(0).cls == label.cls
    assert label.id not in [one.before.id for one in panel.lineup.suspects]


def test_the_embedder_is_chosen_and_a_bad_one_refused(app, boards, user):
    session, user.path = app.open(boards[0], split="all"), boards[0]
    command(app, "embedder")
    assert user.told
    assert session.review.embedder() is None
    user.path = boards[1]
    command(app, "embedder")
    command(app, "more_like")
    assert "detector.onnx" in app.panel("gallery").detail.text


def test_picks_are_explained_and_exported_at_each_class_threshold(app, boards, user, tmp_path):
    folder = tmp_path / "新 photos"
    folder.mkdir()
    for photo in [*(every := sorted((demo_copy()[0].parent / "images").iterdir()))[20:24], every[0]]:
        shutil.copy(photo, folder)
    session, user.path = app.open(boards[0], model=boards[1]), folder
    session.set(conf=ClassThresholds(1, {session.review.classes[0]: 0.25}))
    names = []

    def act(dialog):
        wait_until(lambda: dialog.picks is not None)
        names.extend(one.name for one in dialog.picks)
        assert dialog.why.text == dialog.picks[0].why
        assert "skipped: 1" in dialog.notes.text
        dialog.count.setValue(2)
        dialog.leave.click()
        user.path = tmp_path / "out"
        dialog.accept()

    in_dialog(app, app.window.commands.by_name["pick"], act)
    exported = reviewer.load(tmp_path / "out")
    assert (len(names), sorted(exported.images.names)) == (4, sorted(names[1:3]))
    assert set(exported.labels.cls.tolist()) == {0}
