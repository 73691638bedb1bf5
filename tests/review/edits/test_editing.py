import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest

import reviewer
from reviewer import InputError
from reviewer.core.runs import Run
from reviewer.core.tables import Label, Predictions
from tests.review import datasets
from tests.review.datasets import described, random_box, random_edit

BOX = (10, 10, 30, 20)


def record(review, label_id):
    return review.labels.record(review.labels.rows(label_id))


def noisy_run(review, seed=0):
    rng, labels = np.random.default_rng(seed), review.labels
    rows = rng.integers(len(labels), size=80)
    boxes = np.abs(labels.xywh[rows] + rng.normal(0, 4, (80, 4)))
    cls = np.where(rng.random(80) < 0.8, labels.cls[rows], 0)
    table = Predictions.build(review.images, review.classes, labels.image[rows], cls, boxes, rng.random(80))
    return Run("noisy", table)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda review: review.remove_label(99), "no label"),
        (lambda review: review.remove_label(-1), "no label"),
        (lambda review: review.revert(99), "no label"),
        (lambda review: review.add_label("absent.png", 0, BOX), "no image"),
        (lambda review: review.add_label(-1, 0, BOX), "no image"),
        (lambda review: review.add_label(0, "absent", BOX), "no class"),
        (lambda review: review.add_label(0, 3, BOX), "no class"),
        (lambda review: review.add_label(0, 0, (1, 2, math.nan, 4)), "finite"),
        (lambda review: review.add_label(0, 0, (1, 2, 3)), "four"),
        (lambda review: review.add_label(0, 0, (900, 2, 3, 4)), "inside"),
        (lambda review: review.change_label(0, box=(1, 2, 0, 4)), "above zero"),
        (lambda review: review.change_label(0, crowd=True), "cannot store"),
        (lambda review: review.change_label(0, difficult=True), "cannot store"),
        (lambda review: review.add_class(" "), "needs a name"),
        (lambda review: review.add_class("two\nlines"), "needs a name"),
        (lambda review: review.apply([(record(review, 0), replace(record(review, 0), image=1))], ""), "move"),
        (lambda review: review.apply([(record(review, 0), None), (None, record(review, 1))], ""), "id -1"),
    ],
)
def test_a_bad_edit_is_refused_whole(yolo, root, edit, message):
    review = reviewer.load(yolo, resume=True)
    with pytest.raises(InputError, match=message):
        edit(review)
    assert review.labels is review.original_labels
    assert not review.can_undo
    assert not (root / ".reviewer").exists()


def test_a_file_that_two_photos_share_cannot_be_edited(yolo, root):
    photo = root / "images" / "val" / "图 0.png"
    photo.with_suffix(".jpg").write_bytes(photo.read_bytes())
    with pytest.raises(InputError, match="图 0"):
        reviewer.load(yolo).add_label(0, 0, BOX)


def test_a_yolo_box_that_would_not_train_is_cut_at_the_edges(yolo):
    review = reviewer.load(yolo)
    assert record(review, review.add_label(0, 0, (-20, 50, 260, 30))).box == (0, 50, 200, 30)


def test_a_masks_area_stays_with_it_when_its_box_changes(coco):
    review = reviewer.load(coco)
    masked, outlined = record(review, 0), record(review, 1)
    for label in masked, outlined:
        review.change_label(label.id, box=(*label.box[:2], label.box[2] * 2, label.box[3]))
    assert [change.mask_kept for change in review.changes()] == [True, False]
    review.save()
    saved = {item["id"]: item for item in json.loads(coco.read_text())["annotations"]}
    x, y, width, height = outlined.box
    assert saved[99]["area"] == record(review, 1).area == outlined.area
    assert saved[99]["segmentation"] == [[x, y + height, x + width / 2, y, x + width, y + height]]
    assert saved[100]["segmentation"] == {"counts": [5], "size": [1, 5]}
    review.change_label(1, box=outlined.box)
    assert review.edit_count == 1


def test_nudges_fold_into_one_step_also_in_the_store(yolo):
    review = reviewer.load(yolo, resume=True)
    start = record(review, 0)
    for label_id in 0, 0, 0, 1:
        label = record(review, label_id)
        review.apply([(label, replace(label, box=(label.box[0] + 1, *label.box[1:])))], "Nudge", merge=True)
    review = reviewer.load(yolo, resume=True)
    assert review.undo().ids == [1]
    ((before, after),) = review.undo().changes
    assert (before, after.box[0]) == (start, pytest.approx(start.box[0] + 3))
    assert not review.can_undo


def test_counts_follow_the_net_changes(yolo):
    review = reviewer.load(yolo, resume=True)
    taken = review.apply([(None, Label(-1, image, 0, BOX, 0)) for image in (4, 5)], "Accept", from_model=True)
    review.change_label(taken[0], cls=1)
    review.remove_label(3)
    review.save()
    review.remove_label(taken[1])
    review.change_label(0, cls=2)
    for state in review, reviewer.load(yolo, resume=True):
        assert (state.edit_count, state.from_model_count, state.unsaved) == (3, 1, 2)
        listed = [(change.label.id, change.from_model, change.saved) for change in state.changes()]
        assert listed == [(0, False, False), (3, False, True), (taken[0], True, True)]
    review.revert(3)
    assert record(review, 3) == review.original_labels.record(3)
    assert review.undo().changes == ((review.original_labels.record(3), None)[::-1],)


def test_a_closed_review_refuses_changes(yolo):
    with reviewer.load(yolo) as review:
        pass
    with pytest.raises(InputError, match="closed"):
        review.remove_label(0)


def test_runs_built_on_older_class_lists_agree_with_the_review(yolo):
    review = reviewer.load(yolo)
    first = review.classes

    def run(*extra):
        cls = range(3, 3 + len(extra))
        boxes, scores = [BOX] * len(extra), [0.9] * len(extra)
        return Run(
            "", Predictions.build(review.images, (*first, *extra), [0] * len(extra), cls, boxes, scores)
        )

    review.add_run(run("dog"))
    review.add_class("glove")
    review.add_run(run("cat", "dog"))
    review.set_run(0, run("dog", "glove"))
    assert review.classes == (*first, "dog", "glove", "cat")
    tables = [review.labels, review.original_labels, *(run.predictions for run in review.runs)]
    assert {table.classes for table in tables} == {review.classes}
    assert [run.predictions.cls.tolist() for run in review.runs] == [[3, 4], [5, 3]]
    review.select_run(1)
    review.remove_run(0)
    assert (review.active, review.predictions.cls.tolist()) == (0, [5, 3])
    review.remove_run(0)
    assert (review.run, len(review.predictions), review.scores().fn) == (None, 0, 15)


@pytest.mark.parametrize("protocol", ["coco", "voc", "ultralytics"])
def test_incremental_figures_equal_a_fresh_evaluation(coco, protocol):
    review, rng = reviewer.load(coco, protocol=protocol), random.Random(protocol)
    review.add_run(noisy_run(review))
    review.add_run(noisy_run(review, 1))
    at_first, iou, conf = review.scores().coco, 0.5, 0.25
    for turn in range(60):
        action = rng.choice(["edit"] * 5 + ["undo", "undo", "redo", "thresholds", "run", "accept"])
        if action == "edit":
            random_edit(review, rng)
        elif action == "thresholds":
            iou, conf = rng.uniform(0.1, 0.9), rng.random()
        elif action == "run":
            review.select_run(1 - review.active)
        elif action == "accept":
            table, row = review.predictions, rng.randrange(80)
            review.add_label(table.image[row], table.cls[row], table.xywh[row], box_as_mask=True)
        else:
            getattr(review, action)()
        if turn == 30:
            review.add_label(0, review.add_class("late"), random_box(rng), box_as_mask=True)
        kept = review.scores(iou, conf)
        fresh = reviewer.evaluate(review.labels, review.predictions, iou=iou, conf=conf, protocol=protocol)
        assert kept.coco == pytest.approx(fresh.coco, abs=1e-12)
        assert (kept.ap, kept.tp, kept.fp, kept.fn) == pytest.approx((fresh.ap, fresh.tp, fresh.fp, fresh.fn))
    assert review.scores(run=0, original=True).coco == at_first


def test_a_reload_keeps_runs_and_edits_when_images_and_names_change(yolo, root):
    review = reviewer.load(yolo, resume=True)
    review.add_run(noisy_run(review))
    review.change_label(4, cls="vest")
    score, labels = review.scores().map50, described(review.labels)
    datasets.Image.new("L", (20, 20)).save(root / "images" / "val" / "a first.png")
    yolo.write_text(yolo.read_text(encoding="utf-8").replace("vest", "jacket"), encoding="utf-8")
    assert review.changed_on_disk() == [yolo]
    review.reload()
    assert review.classes == ("helmet", "安全帽", "jacket")
    assert described(review.labels) == sorted((i, c.replace("vest", "jacket"), *r) for i, c, *r in labels)
    assert (review.scores().map50, review.run.covered.sum(), len(review.images)) == (score, 6, 7)
