"""A CVAT project's subsets are splits of one file, so saving one must keep the others' edits."""

import shutil

import pytest

import reviewer
from tests.formats.samples import load
from tests.formats.test_cases import CASES


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(CASES / "cvat-project", tmp_path / "project")


def lefts(project, split):
    return load(project, split=split).labels.xywh[:, 0].round().tolist()


@pytest.mark.parametrize("resume", [False, True])
def test_each_subset_is_saved_in_turn_and_all_can_be_restored(project, resume):
    original = (project / "annotations.xml").read_bytes()
    for split, left in (("Train", 1), ("Validation", 2), ("Train", 3)):
        review = reviewer.load(project, split=split, resume=resume)
        assert review.splits == (split,)
        review.add_label("frame_000000.jpg", "p", (left, 5, 9, 9))
        review.change_label(int(review.labels.ids[0]), box=(10 * left + 1, 5, 9, 9))
        review.save()
    assert lefts(project, "Train") == [31, 1, 3, 20, 370, 500]
    assert lefts(project, "Validation") == [21, 30, 2]
    review = reviewer.load(project, split="all", resume=resume)
    review.restore_originals()
    review.save()
    assert (project / "annotations.xml").read_bytes() == original


def test_edits_to_two_subsets_are_saved_together_and_handed_over(project, tmp_path):
    theirs = reviewer.load(shutil.copytree(project, tmp_path / "theirs"), split="all", resume=True)
    review = reviewer.load(project, split="Train", resume=True)
    review.remove_label(int(review.labels.ids[0]))
    review.show_splits("Validation")
    review.change_label(int(review.labels.ids[1]), box=(7, 7, 9, 9))
    review.show_splits("all")
    review.export_review(tmp_path / "handoff.json")
    theirs.merge_review(tmp_path / "handoff.json")
    for each in (review, theirs):
        each.save()
        assert lefts(each.dataset.root, "all") == [40, 7, 20, 370, 500]
