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
