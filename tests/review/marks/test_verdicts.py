import json
from dataclasses import replace
from functools import partial

import pytest

import reviewer
from reviewer import InputError

BOX = (10, 10, 40, 40)
SHIFTED = (14, 12, 40, 40)
NEIGHBOUR = (21, 10, 40, 40)


def test_a_verdict_follows_its_object_and_no_other(yolo):
    reviewer.load(yolo, resume=True).set_verdict([("图 1.png", "vest", BOX)], "label wrong", "太暗")
    review = reviewer.load(yolo)
    verdict = review.verdict_for(1, 2, SHIFTED)
    assert (verdict.image, verdict.cls, verdict.box, verdict.comment) == (1, 2, BOX, "太暗")
    assert review.verdicts == [verdict]
    others = [(0, 2, BOX), (1, 0, BOX), (1, 2, (40, 40, 40, 40))]
    assert [review.verdict_for(*other) for other in others] == [None] * 3


def test_a_new_verdict_replaces_that_on_its_object_but_not_a_neighbours(yolo):
    review = reviewer.load(yolo, resume=True)
    for box, verdict in (BOX, "unsure"), (NEIGHBOUR, "label wrong"), ((11, 10, 40, 40), "model wrong"):
        review.set_verdict([(0, 0, box)], verdict)
    review = reviewer.load(yolo, resume=True)
    assert [review.verdict_for(0, 0, box).verdict for box in (BOX, NEIGHBOUR)] == [
        "model wrong",
        "label wrong",
    ]
    review.set_verdict([(0, 0, BOX)], None)
    assert [verdict.box for verdict in reviewer.load(yolo).verdicts] == [NEIGHBOUR]
    with pytest.raises(InputError, match="model wrong"):
        review.set_verdict([(0, 0, BOX)], "wrong")


def test_a_scripts_marks_wait_for_its_save(yolo, root):
    review = reviewer.load(yolo)
    review.set_verdict([(0, 0, BOX)], "unsure")
    review.dismiss(1, "missing", BOX)
    review.set_reviewed(2, True)
    review.set_reviewed(3, True)
    review.set_reviewed(3, False)
    review.reload()
    assert not (root / ".reviewer").exists()
    assert review.save() == []
    later = reviewer.load(yolo)
    assert (later.verdicts, later.reviewed.nonzero()[0].tolist()) == (review.verdicts, [2])
    assert (later.is_dismissed(1, "missing", SHIFTED), later.is_dismissed(1, "loose", BOX)) == (True, False)


FIRST, SECOND, LABELLED = (100, 50, 40, 40), (102, 50, 40, 40), (10, 10, 40, 40)


@pytest.fixture
def crowded(tmp_path):
    """One label, and two runs. Each has two FPs at IoU 0.9, and a TP with a duplicate."""
    content = {
        "images": [{"id": 1, "file_name": "a.jpg", "width": 200, "height": 100}],
        "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "bbox": LABELLED}],
        "categories": [{"id": 1, "name": "cat"}],
    }
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "labels.json").write_text(json.dumps(content))
    for run in (0, 1):
        boxes = [(FIRST, 0.9), (SECOND, 0.8), ((11, 10, 40, 40), 0.9), ((13, 10, 40, 40), 0.7)]
        boxes = [((x, y + run, w, h), score) for (x, y, w, h), score in boxes]
        boxes += [((100, 50.5, 40, 40), 0.01)] * run
        results = [{"image_id": 1, "category_id": 1, "bbox": box, "score": score} for box, score in boxes]
        (tmp_path / f"{run}.json").write_text(json.dumps(results))
    runs = [tmp_path / "0.json", tmp_path / "1.json"]
    return partial(reviewer.load, tmp_path / "set" / "labels.json", runs, class_ids="id")


def shown(review, run):
    """The verdict on each of a run's boxes."""
    verdicts = (review.verdict_for(0, 0, box) for box in review.runs[run].predictions.xywh[:4])
    return [verdict and verdict.verdict for verdict in verdicts]


@pytest.mark.parametrize("row", range(4))
def test_a_verdict_marks_one_box_of_each_run(crowded, row):
    review = crowded()
    review.set_verdict([(0, 0, review.predictions.xywh[row])], "unsure")
    assert shown(review, 0) == shown(review, 1) == ["unsure" if at == row else None for at in range(4)]
    assert bool(review.verdict_for(0, 0, LABELLED)) == (row == 2)


def test_overlapping_boxes_each_keep_their_own_verdict(crowded):
    review = crowded(resume=True)
    review.set_verdict([(0, 0, FIRST)], "model wrong")
    review.set_verdict([(0, 0, SECOND)], "label wrong")
    review = crowded(resume=True)
    assert shown(review, 0) == shown(review, 1) == ["model wrong", "label wrong", None, None]
    review.set_verdict([(0, 0, review.runs[1].predictions.xywh[1])], "unsure")
    assert shown(review, 0) == ["model wrong", "unsure", None, None]
    for _ in range(2):
        review.set_verdict([(0, 0, FIRST)], None)
    assert shown(review, 0) == [None, "unsure", None, None]


def test_a_verdict_stays_on_a_box_that_falls_under_the_threshold(crowded):
    review = crowded()
    review.set_verdict([(0, 0, SECOND)], "unsure")
    assert review.verdict_for(0, 0, FIRST, review.scores(conf=0.85)) is None


def test_a_colleagues_verdict_on_the_neighbour_is_no_conflict(crowded, tmp_path):
    mine, theirs = crowded(), crowded()
    mine.set_verdict([(0, 0, FIRST)], "model wrong")
    theirs.set_verdict([(0, 0, SECOND)], "label wrong")
    theirs.export_review(tmp_path / "theirs.json")
    assert mine.merge_review(tmp_path / "theirs.json").conflicts == []
    assert shown(mine, 0) == ["model wrong", "label wrong", None, None]


def test_dismissing_one_label_leaves_the_one_that_it_overlaps(crowded):
    review = crowded()
    review.add_label(0, 0, SHIFTED)
    review.dismiss(0, "spurious", LABELLED)
    assert [review.is_dismissed(0, "spurious", box) for box in (LABELLED, SHIFTED)] == [True, False]


def test_a_suggested_deletion_is_from_the_model_and_one_by_hand_is_not(crowded):
    review = crowded(resume=True)
    label = review.labels.record(0)
    review.apply([(label, None)], "Remove", from_model=True)
    review = crowded(resume=True)
    assert (review.from_model_count, review.changes()[0].from_model) == (1, True)
    review.undo()
    assert review.from_model_count == 0
    review.apply([(label, replace(label, box=SHIFTED))], "Move", from_model=True)
    review.remove_label(label.id)
    assert review.from_model_count == 0
