"""The stores in `version-1.zip` were written by release 0.1.1, as `make_version_1.py` says."""

import io
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

import reviewer
from reviewer.review.errors import Outdated
from tests.review import datasets
from tests.review.datasets import described, snapshot

ARCHIVE = Path(__file__).with_name("version-1.zip")
BOX, OTHER = (10, 20, 30, 40), (100, 10, 20, 30)
FORMATS = ["yolo", "coco", "voc"]
with zipfile.ZipFile(ARCHIVE) as archive:
    CASES = json.loads(archive.read("expected.json"))


def unpacked(name, folder):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(folder, [member for member in archive.namelist() if member.startswith(f"{name}/")])
    return folder / CASES[name]["dataset"]


def plain(value):
    return json.loads(json.dumps(value))


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def in_image(review, image):
    return sorted(row[1:6] for row in described(review.labels) if row[0] == f"图 {image}.png")


def contents(folder):
    """Photos by their pixels, since each build of Pillow compresses them in its own way."""
    return {
        name: Image.open(io.BytesIO(content)).tobytes() if name.endswith(".png") else content
        for name, content in snapshot(folder).items()
    }


def pristine(kind, tmp_path):
    getattr(datasets, kind)(tmp_path / "pristine")
    return contents(tmp_path / "pristine")


def assert_whole(dataset, split, expected):
    review = reviewer.load(dataset, resume=True, split=split)
    assert plain(described(review.original_labels)) == expected["original"]
    assert [review.edit_count, review.unsaved] == expected["counts"]
    verdicts = [[v.image, review.classes[v.cls], v.verdict, v.comment] for v in review.verdicts]
    assert verdicts == expected["verdicts"]
    assert review.is_dismissed(1, "missing", OTHER)
    assert (review.reviewed.nonzero()[0].tolist(), review.view_state) == ([1], {"iou": 0.6})
    assert not [note.text for note in review.notes if note.code in ("work-elsewhere", "edits-left-out")]
    review.redo()
    history = []
    while review.can_undo:
        history.append([described(review.labels), review.undo().title])
    assert plain(history) == expected["history"]


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["shown"]])
def test_a_store_opens_whole_and_is_kept_as_a_backup(name, tmp_path):
    dataset, root = unpacked(name, tmp_path), tmp_path / name
    before, old = everything(root), sorted(path.read_bytes() for path in root.rglob("*.sqlite"))
    for split in CASES[name]["shown"]:
        for resume in False, True:
            assert reviewer.load(dataset, resume=resume, split=split).verdicts
    assert everything(root) == before

    for split, expected in CASES[name]["shown"].items():
        assert_whole(dataset, split, expected)
    assert {path.name for path in root.rglob("*.sqlite")} == {"review.sqlite"}
    assert sorted(path.read_bytes() for path in root.rglob("backups/*.version-1")) == old


@pytest.mark.parametrize("name", ["yolo_splits", "coco_splits", "voc_splits"])
def test_the_stores_of_several_splits_open_together(name, tmp_path):
    dataset = unpacked(name, tmp_path)
    review = reviewer.load(dataset, resume=True, split=list(CASES[name]["shown"]))
    assert (review.edit_count, review.unsaved, len(review.verdicts), review.reviewed.sum()) == (8, 4, 2, 2)
    review.restore_originals()
    review.save()
    after, first = contents(tmp_path / name), pristine(name, tmp_path)
    assert {**after, "data.yaml": b""} == {**first, "data.yaml": b""}


@pytest.mark.parametrize("kind", FORMATS)
def test_an_interrupted_save_is_finished(kind, tmp_path):
    review = reviewer.load(dataset := unpacked(f"interrupted-{kind}", tmp_path), resume=True)
    assert "save-finished" in {note.code for note in review.notes}
    assert (review.edit_count, review.unsaved, review.conflicts) == (3, 0, [])
    assert all(("helmet", *BOX) in in_image(reviewer.load(dataset), image) for image in range(3))
    review.restore_originals()
    review.save()
    assert contents(tmp_path / f"interrupted-{kind}") == pristine(kind, tmp_path)


@pytest.mark.parametrize("kind", FORMATS)
def test_histories_that_were_saved_in_turn_become_one(kind, tmp_path):
    review = reviewer.load(dataset := unpacked(f"saved_in_turn-{kind}", tmp_path), resume=True)
    assert in_image(review, 0) == [("helmet", *BOX), ("vest", *OTHER), ("vest", 130, 30, 20, 20)]
    assert (review.edit_count, review.unsaved, review.edit_conflicts) == (4, 1, [])
    review.save()
    assert in_image(reviewer.load(dataset), 0) == in_image(review, 0)
    assert len([*iter(review.undo, None)]) == 5
    review.save()
    assert contents(tmp_path / f"saved_in_turn-{kind}") == pristine(kind, tmp_path)


@pytest.mark.parametrize("keep", ["mine", "theirs"])
@pytest.mark.parametrize("kind", FORMATS)
def test_edits_that_collide_are_kept_until_one_is_chosen(kind, keep, tmp_path):
    dataset = unpacked(f"collided-{kind}", tmp_path)
    reviewer.load(dataset, resume=True).save()
    review = reviewer.load(dataset, resume=True)
    assert [[row[0] for row in in_image(review, image)] for image in (1, 2, 3)] == [
        ["helmet", "安全帽"],
        ["vest", "安全帽"],
        ["helmet", "vest"],
    ]
    (conflict,) = review.edit_conflicts
    assert (conflict.mine.box, conflict.theirs.box) == (pytest.approx(BOX), pytest.approx(OTHER))
    assert "edit-conflicts" in {note.code for note in review.notes}
    review.resolve_merge(conflict, keep)
    later = reviewer.load(dataset, resume=True)
    assert ("vest", *(BOX if keep == "mine" else OTHER)) in in_image(later, 0)
    assert not later.edit_conflicts


def test_an_edit_to_a_file_that_has_changed_since_is_offered_and_not_applied(tmp_path):
    review = reviewer.load(unpacked("overtaken", tmp_path), resume=True)
    (conflict,) = review.edit_conflicts
    assert (review.unsaved, review.classes[conflict.theirs.cls], conflict.theirs.box) == (0, "vest", BOX)
    assert conflict.mine.id == conflict.theirs.id


@pytest.mark.parametrize("merge", [{}, {"helmet": "gear", "vest": "gear"}])
def test_a_hand_off_made_under_a_merge_moves_the_label_and_keeps_its_class(merge, tmp_path):
    review = reviewer.load(dataset := unpacked("handed_off", tmp_path), merge=merge)
    result = review.merge_review(dataset.with_name("hand-off.json"))
    assert (result.edits, result.verdicts, result.conflicts, result.skipped) == (1, 1, [], [])
    review.save()
    later = reviewer.load(dataset)
    assert (("vest", *BOX) in in_image(later, 0), later.classes) == (True, tuple(datasets.CLASSES))


def test_a_store_that_the_old_release_changes_meanwhile_is_read_again(tmp_path):
    review = reviewer.load(unpacked("cvat", tmp_path), resume=True)
    with closing(sqlite3.connect(next(tmp_path.rglob("*.sqlite")))) as connection, connection:
        connection.execute("INSERT INTO reviewed VALUES (?)", (json.dumps("图 4.png"),))
    with pytest.raises(Outdated):
        review.set_reviewed(0)
    review.reload()
    review.set_reviewed(0)
    assert review.reviewed.nonzero()[0].tolist() == [0, 1, 4]


def test_a_store_in_a_read_only_place_is_migrated_once_into_the_users_folder(tmp_path, monkeypatch):
    dataset, root = unpacked("cvat", tmp_path), tmp_path / "cvat"
    before = everything(root)
    monkeypatch.setattr("reviewer.review.store.paths.may_write", lambda path: False)
    reviewer.load(dataset, resume=True).undo()
    assert (reviewer.load(dataset, resume=True).unsaved, everything(root)) == (1, before)


def test_a_window_notices_that_another_splits_store_was_migrated_into_its_files(tmp_path):
    dataset = unpacked("voc_splits", tmp_path)
    whole = reviewer.load(dataset, resume=True, split="trainval")
    reviewer.load(dataset, resume=True, split="train").remember_view({"iou": 0.7})
    with pytest.raises(Outdated):
        whole.remove_label(0)
    whole.reload()
    assert whole.unsaved == 2


def test_a_store_that_is_deleted_before_its_migration_is_filled_again(tmp_path):
    review = reviewer.load(dataset := unpacked("cvat", tmp_path), resume=True)
    shutil.rmtree(dataset.with_name(".reviewer"))
    review.remove_label(review.labels.ids[-1])
    later = reviewer.load(dataset, resume=True)
    assert (described(later.labels), later.unsaved, len(later.verdicts)) == (described(review.labels), 3, 1)


@pytest.mark.parametrize("name", ["saved_in_turn-yolo", "collided-yolo", "overtaken"])
def test_migrating_while_a_photo_is_away_gives_the_same(name, tmp_path):
    expected = reviewer.load(unpacked(name, tmp_path / "whole"), resume=True)
    dataset = unpacked(name, tmp_path)
    photo = dataset.parent / "images" / "val" / "图 0.png"
    away = photo.rename(tmp_path / "away")
    reviewer.load(dataset, resume=True).set_reviewed(0)
    away.rename(photo)
    review = reviewer.load(dataset, resume=True)
    assert (described(review.labels), review.unsaved) == (described(expected.labels), expected.unsaved)
    assert len(review.edit_conflicts) == len(expected.edit_conflicts)


KILLED = """
import os, signal, sqlite3, sys
import reviewer
from pathlib import Path

review = reviewer.load(sys.argv[1], resume=True, split="all")
left, connect = int(sys.argv[2]), sqlite3.connect

def count(*_):
    global left
    left -= 1
    if not left:
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

def counting(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")  # so that a transaction reaches the disk as it goes
    connection.set_trace_callback(count)
    return connection

sqlite3.connect, rename = counting, Path.rename
Path.rename = lambda *arguments: (count(), rename(*arguments))
review.remember_view({"iou": 0.7})
print(-left)
"""


@pytest.mark.parametrize("name", ["yolo_splits", "coco_splits"])
def test_a_kill_at_any_point_of_the_migration_loses_nothing(name, tmp_path):
    """It is killed at statements spread over the transaction, and at each of those around the commit."""

    def run(point):
        shutil.rmtree(tmp_path / name, ignore_errors=True)
        dataset = unpacked(name, tmp_path)
        return dataset, subprocess.run(
            [sys.executable, "-c", KILLED, dataset, str(point)], capture_output=True
        )

    total = int(run(0)[1].stdout)
    for point in (*range(2, total - 4, total // 5), *range(total - 3, total + 1)):
        dataset, result = run(point)
        assert result.returncode
        review = reviewer.load(dataset, resume=True, split="all")
        review.remember_view({"iou": 0.6, "conf": 0.5})
        review.remember_view({"iou": 0.6})
        for split, expected in CASES[name]["shown"].items():
            assert_whole(dataset, split, expected)
        assert len([*(tmp_path / name).rglob("backups/*.version-1")]) == 2
