"""Shapes in a hand-off file, and verdicts on objects that share their bounds."""

import json
import random

import pytest

import reviewer
from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import moved
from tests.formats import samples as s
from tests.review import datasets, shaped
from tests.review.shaped import described, random_edit

RISING, FALLING = Shape((10, 80, 80, 10, 90, 20, 20, 90)), Shape((20, 10, 90, 80, 80, 90, 10, 20))
BOUNDS = 10, 10, 80, 80


def crossed(folder, shapes=(RISING, FALLING), **options):
    rows = "".join(" ".join(map(str, shape.corners)) + " ship 0\n" for shape in shapes)
    return reviewer.load(s.write(folder, {"labelTxt/a.txt": rows, "images/a.jpg": s.photo()}), **options)


def merged(mine, theirs, folder):
    theirs.export_review(folder / "review.json")
    return mine.merge_review(folder / "review.json")


@pytest.mark.parametrize("build", shaped.SHAPED)
def test_a_merge_brings_every_shape_and_only_once(tmp_path, build):
    mine, theirs, rng = (
        reviewer.load(build(tmp_path / "a")),
        reviewer.load(build(tmp_path / "b")),
        random.Random(1),
    )
    for _ in range(20):
        random_edit(theirs, rng)
    result = merged(mine, theirs, tmp_path)
    assert (result.conflicts, result.skipped, described(mine.labels)) == ([], [], described(theirs.labels))
    again = merged(mine, theirs, tmp_path)
    assert (again.edits, again.conflicts, again.already) == (0, [], result.edits)


def test_only_a_file_with_shapes_needs_version_3(tmp_path, coco):
    review, versions = reviewer.load(coco), []
    for change in {"cls": 0}, {"box": (1, 1, 9, 9)}:
        review.change_label(1, **change)
        review.export_review(tmp_path / "review.json")
        versions.append(json.loads((tmp_path / "review.json").read_bytes())["version"])
    assert versions == [1, 3]


def test_two_shapes_in_one_box_conflict(tmp_path):
    mine, theirs = crossed(tmp_path / "a", [RISING]), crossed(tmp_path / "b", [RISING])
    mine.change_label(0, shape=FALLING)
    theirs.change_label(0, shape=Shape((10, 10, 90, 10, 90, 90, 10, 90)))
    (conflict,) = merged(mine, theirs, tmp_path).conflicts
    mine.resolve_merge(conflict, "theirs")
    assert described(mine.labels) == described(theirs.labels)


def test_a_copy_with_only_boxes_neither_bends_my_masks_nor_makes_any(tmp_path, coco):
    mine, theirs = reviewer.load(coco), reviewer.load(datasets.voc(tmp_path / "b"))
    theirs.change_label(1, box=(1, 1, 9, 9))
    theirs.add_label(0, 0, (50, 50, 9, 9))
    assert not merged(mine, theirs, tmp_path).skipped
    assert [change.after.shape for change in mine.changes() if change.before is None] == [None]
    assert (mine.labels.record(1).box, mine.labels.record(1).shape) == (
        (1, 1, 9, 9),
        mine.original_labels.record(1).shape,
    )

    mine.change_label(2, shape=moved(mine.labels.record(2).shape, 4, 0))
    assert merged(theirs, mine, tmp_path).edits == 1
    assert (theirs.labels.record(2).box, theirs.labels.shapes) == (mine.labels.record(2).box, None)


def test_edits_and_rulings_find_their_own_of_two_crossing_boxes(tmp_path):
    mine, theirs = crossed(tmp_path / "a", resume=True), crossed(tmp_path / "b", [FALLING, RISING])
    theirs.set_verdict([(0, 0, BOUNDS, FALLING)], "unsure")
    theirs.set_verdict([(0, 0, BOUNDS, RISING)], "label wrong")
    theirs.dismiss(0, "loose", BOUNDS, shape=FALLING)
    theirs.change_label(0, difficult=True)
    assert merged(mine, theirs, tmp_path).verdicts == 2
    mine = reviewer.load(tmp_path / "a", resume=True)
    assert mine.labels.difficult.tolist() == [False, True]
    assert [mine.verdict_for(0, 0, BOUNDS, shape=shape).verdict for shape in (RISING, FALLING)] == [
        "label wrong",
        "unsure",
    ]
    assert [mine.is_dismissed(0, "loose", BOUNDS, shape) for shape in (RISING, FALLING)] == [False, True]
    mine.set_verdict([(0, 0, BOUNDS, RISING)], None)
    mine.remove_label(1)
    assert (len(mine.verdicts), mine.verdict_for(0, 0, BOUNDS, shape=RISING)) == (1, None)


def test_a_verdict_follows_its_shape_and_not_its_bounds(tmp_path):
    review = crossed(tmp_path, [RISING])
    review.set_verdict([(0, 0, BOUNDS)], "unsure")
    review.change_label(0, shape=moved(RISING, 2, -2))
    review.add_label(0, 0, shape=FALLING)
    assert review.verdict_for(0, 0, BOUNDS) is None
    assert review.verdict_for(0, 0, review.labels.record(0).box).shape == RISING


@pytest.mark.parametrize("build", [datasets.yolo_polygons, datasets.yolo_pose, shaped.coco_poses])
def test_a_verdict_stays_on_a_mask_or_a_pose_that_is_nudged(root, build):
    review = reviewer.load(build(root))
    label = review.labels.record(1)
    review.set_verdict([(0, 1, label.box, label.shape)], "unsure")
    review.change_label(1, box=(label.box[0] + 1, *label.box[1:]), shape=moved(label.shape, 1, 0))
    assert review.verdict_for(0, 1, review.labels.record(1).box).verdict == "unsure"
