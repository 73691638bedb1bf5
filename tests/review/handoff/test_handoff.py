import json
import random

import pytest

import reviewer
from reviewer import InputError
from reviewer.review.handoff.conflicts import VerdictConflict
from tests.review import datasets
from tests.review.datasets import described, random_edit

BOX = (100, 50, 40, 40)


@pytest.fixture
def theirs(tmp_path):
    return reviewer.load(datasets.yolo(tmp_path / "theirs"))


@pytest.fixture
def sent(tmp_path):
    return tmp_path / "review.json"


@pytest.mark.parametrize("build", [datasets.yolo, datasets.coco, datasets.voc])
def test_a_merge_brings_every_edit_as_one_step_and_only_once(build, root, theirs, sent):
    rng = random.Random(1)
    theirs.add_class("glove")
    for _ in range(25):
        random_edit(theirs, rng)
    theirs.set_verdict([(0, "vest", BOX)], "unsure", "=1+1")
    theirs.dismiss(1, "missing", BOX)
    theirs.set_reviewed(2, True)
    theirs.export_review(sent)
    assert str(sent.parent) not in sent.read_text(encoding="utf-8")

    dataset = build(root)
    result = reviewer.load(dataset, resume=True).merge_review(sent)
    assert (result.edits, result.verdicts, result.conflicts, result.skipped) == (theirs.edit_count, 1, [], [])
    mine = reviewer.load(dataset, resume=True)
    rounding = 1 if build is datasets.voc else 0
    assert [row[:2] for row in described(mine.labels)] == [row[:2] for row in described(theirs.labels)]
    assert mine.labels.xywh == pytest.approx(theirs.labels.xywh, abs=rounding + 0.005)
    assert mine.verdict_for(0, "vest", BOX).comment == "=1+1"
    assert (mine.is_dismissed(1, "missing", BOX), mine.reviewed[2]) == (True, True)
    again = mine.merge_review(sent)
    assert (again.edits, again.verdicts, again.already, again.conflicts) == (0, 0, theirs.edit_count + 1, [])
    mine.undo()
    assert (mine.edit_count, mine.can_undo) == (0, False)


@pytest.mark.parametrize("keep", ["mine", "theirs"])
def test_conflicts_are_returned_and_never_settled_silently(yolo, theirs, sent, keep):
    mine = reviewer.load(yolo, resume=True)
    for side, (review, verdict) in enumerate([(mine, "unsure"), (theirs, "model wrong")]):
        review.change_label(0, cls=1 + side)
        review.remove_label(3 + side)
        review.change_label(4 - side, box=BOX)
        review.add_label(5, side, BOX)
        review.remove_label(14)
        review.set_verdict([(0, 0, BOX)], verdict)
    theirs.export_review(sent)
    before = described(mine.labels)
    result = mine.merge_review(sent)
    assert (result.edits, result.already, len(result.conflicts), described(mine.labels)) == (0, 1, 5, before)
    assert isinstance(result.conflicts[-1], VerdictConflict)
    for conflict in result.conflicts:
        mine.resolve_merge(conflict, keep)
    assert described(mine.labels) == (before if keep == "mine" else described(theirs.labels))
    assert [verdict.verdict for verdict in mine.verdicts] == ["unsure" if keep == "mine" else "model wrong"]


def test_their_edit_finds_its_label_in_a_file_with_other_rows(yolo, first_file, theirs, sent):
    theirs.remove_label(0)
    theirs.change_label(1, cls=0)
    theirs.export_review(sent)
    rows = first_file.read_bytes().splitlines(True)
    first_file.write_bytes(rows[2] + rows[0])
    mine = reviewer.load(yolo)
    result = mine.merge_review(sent)
    mine.save()
    assert first_file.read_bytes() == rows[2]
    assert [(conflict.mine, conflict.theirs.cls) for conflict in result.conflicts] == [(None, 0)]


def test_what_cannot_be_used_is_listed_and_the_rest_applied(yolo, theirs, sent):
    for image in range(3):
        theirs.add_label(image, 0, BOX)
    theirs.export_review(sent)
    content = json.loads(sent.read_bytes())
    content["edits"][0]["image"] = "../../outside.png"
    content["edits"][1]["now"]["crowd"] = True
    sent.write_text("\ufeff" + json.dumps(content, indent=2), encoding="utf-8")
    result = reviewer.load(yolo).merge_review(sent)
    assert (result.edits, len(result.skipped)) == (1, 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": "reviewer hand-off", "version": 5, "edits": 7}', "newer version"),
        (b'{"format": "reviewer hand-off", "version": 1, "edits": [', "damaged"),
        (b'{"format": "other", "version": 1}', "not an exported review"),
        (b"[]", "not an exported review"),
        ("{}".encode("utf-16"), "UTF-8"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_file_is_refused_clearly(yolo, sent, content, message):
    if content:
        sent.write_bytes(content)
    with pytest.raises(InputError, match=message):
        reviewer.load(yolo).merge_review(sent)
