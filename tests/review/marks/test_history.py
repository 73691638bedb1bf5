"""Marks in the one undo history, and tags."""

import json
import random
import shutil

import numpy as np
import pytest

import reviewer
from reviewer.core.errors import InputError
from tests.review.editor import marks_of, random_mark
from tests.review.shaped import described, random_edit

BOX = (8, 8, 20, 20)


def seen(review):
    """What a user can see of the labels and marks."""
    tagged = {tag: sorted(rows.label.tolist()) for tag, rows in review.error_tags(review.scores()).items()}
    images = {tag: has.tolist() for tag, has in review.image_tags().items()}
    rulings = sorted(map(repr, review.verdicts)), set(review.images_with_dismissals), review.reviewed.tolist()
    return described(review.labels), tagged, images, rulings, marks_of(review)


@pytest.mark.parametrize("seed", range(3))
def test_undo_and_redo_retrace_every_decision_through_saves_and_restarts(coco, seed):
    review, rng = reviewer.load(coco, resume=True), random.Random(seed)
    states, at = [seen(review)], 0
    for _ in range(70):
        chance, steps = rng.random(), len(review._state.recorder.history.done)
        if chance < 0.2:
            at -= review.undo() is not None
        elif chance < 0.3:
            at += review.redo() is not None
        elif chance < 0.4:
            review = reviewer.load(coco, resume=True)
        elif chance < 0.45:
            review.save()
        else:
            (random_mark if chance < 0.85 else random_edit)(review, rng)
            if len(review._state.recorder.history.done) > steps:
                states[(at := at + 1) :] = [seen(review)]
        assert seen(review) == states[at]
    assert at > 5


def test_a_step_is_one_undo_and_an_exception_takes_it_back(yolo):
    review = reviewer.load(yolo, resume=True)

    def decide(tag):
        with review.step("All"):
            review.remove_label(0)
            review.set_verdict([(1, 0, BOX)], "unsure")
            review.tag_images([0, 1], tag)

    before = seen(review)
    with pytest.raises(InputError, match="A tag needs"):
        decide(" ")
    assert seen(review) == before == seen(reviewer.load(yolo, resume=True))
    decide("night")
    later = reviewer.load(yolo, resume=True)
    assert later.tags == ["night"]
    assert later.undo().title == "All"
    assert seen(later) == before


def test_images_are_tagged_by_row_name_or_mask_and_a_script_stores_them_on_save(yolo):
    review = reviewer.load(yolo)
    review.tag_images("图 1.png", "set 10")
    review.tag_images(np.arange(6) < 3, " set  2 ")
    review.tag_images([0], "set 2", False)
    assert reviewer.load(yolo).tags == []
    review.save()
    later = reviewer.load(yolo, resume=True)
    assert later.tags == later.tags_of(1) == ["set 2", "set 10"]
    assert np.flatnonzero(later.image_tags()["set 2"]).tolist() == [1, 2]
    later.undo()
    assert later.tags == []


def test_tags_travel_in_a_hand_off_and_a_merge_is_one_undo(root, yolo, tmp_path):
    theirs = reviewer.load(shutil.copytree(root, tmp_path / "theirs") / yolo.name)
    label, path = theirs.labels.record(4), tmp_path / "review.json"
    target = label.image, label.cls, label.box
    theirs.set_verdict([target], "model wrong")
    theirs.export_review(path)
    assert json.loads(path.read_bytes())["version"] == 1
    theirs.tag_errors([target], "遮挡")
    theirs.tag_images([2, 3], "night")
    theirs.export_review(path)
    assert json.loads(path.read_bytes())["version"] == 4

    mine = reviewer.load(yolo, resume=True)
    mine.tag_images([2], "night")
    before, result = seen(mine), mine.merge_review(path)
    assert (result.tags, result.verdicts, result.already) == (2, 1, 1)
    assert seen(mine) == seen(theirs)
    assert mine.merge_review(path).tags == 0
    mine.undo()
    assert seen(mine) == before


def test_the_history_reaches_marks_in_a_split_that_is_not_shown(boards):
    review = reviewer.load(boards[0], split="train", resume=True)
    review.tag_images([0], "night")
    review.show_splits(["val"])
    assert review.tags == []
    assert not review.undo().marks
    review.show_splits(["train"])
    assert review.tags == []
    assert review.redo().marks
    assert review.tags_of(0) == ["night"]
