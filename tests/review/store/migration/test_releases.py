"""The stores and hand-off files of releases 0.3.0 and 0.4.0, as `make_version_2.py` wrote them."""

import json
import zipfile
from pathlib import Path

import pytest

import reviewer
from tests.review import datasets, shaped
from tests.review.store.migration.make_version_2 import BUILDS, history, shown
from tests.review.store.migration.test_migration import plain

DESCRIBED = {"0.3.0": datasets.described, "0.4.0": shaped.described}
pytestmark = [pytest.mark.parametrize("release", DESCRIBED), pytest.mark.parametrize("name", BUILDS)]


@pytest.fixture
def case(release, name, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name(f"release-{release}.zip")) as archive:
        archive.extractall(
            tmp_path, [member for member in archive.namelist() if member.startswith(f"{name}/")]
        )
        return json.loads(archive.read("expected.json"))[name]


def test_a_store_opens_whole_and_its_marks_outlast_every_undo(case, release, tmp_path):
    def opened():
        return reviewer.load(tmp_path / case["dataset"], resume=True, split=case["split"])

    review, described = opened(), DESCRIBED[release]
    assert plain(shown(review, described)) == case["shown"]
    assert [review.edit_count, review.unsaved] == case["counts"]
    assert plain(history(review, described)) == case["history"]
    for _ in case["history"][1:]:
        review.redo()
    review.tag_images([0], "night")
    review = opened()
    assert (review.tags, bool(review.undo().marks), review.tags) == (["night"], True, [])
    assert plain(shown(review, described)) == case["shown"]


def test_a_hand_off_file_merges_whole(case, release, name, tmp_path):
    review = reviewer.load(getattr(datasets, name)(tmp_path / "mine"), split=case["split"])
    result = review.merge_review(tmp_path / name / "hand-off.json")
    assert (result.edits, result.conflicts, result.skipped) == (case["counts"][0], [], [])
    assert plain(shown(review, DESCRIBED[release])) == case["shown"]
