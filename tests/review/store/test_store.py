import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

import reviewer
from reviewer import InputError
from tests.review import datasets
from tests.review.datasets import described

VERSION_1 = Path(__file__).with_name("version-1")


def store_of(root):
    return next(root.rglob("*.sqlite"))


def test_a_version_1_store_opens(root):
    shutil.copytree(VERSION_1 / "dataset", root)
    (root / ".reviewer").mkdir()
    shutil.copy(VERSION_1 / "review-7b2250f183e9.sqlite", root / ".reviewer")
    review = reviewer.load(root / "data.yaml", resume=True)
    assert review.classes == ("helmet", "vest", "手套")
    assert [(c.label.image, c.after and c.after.cls, c.saved, c.from_model) for c in review.changes()] == [
        (0, 1, True, False),
        (1, None, False, False),
        (1, 2, False, True),
    ]
    assert [(verdict.verdict, verdict.comment) for verdict in review.verdicts] == [("unsure", "too dark")]
    assert (review.reviewed.tolist(), review.view_state) == ([True, False], {"image": "b.png", "iou": 0.6})
    assert review.is_dismissed(0, "missing", (1, 2, 3, 4))
    assert review.redo().title == "Remove a label"
    review.restore_originals()
    review.save()
    assert (root / "labels" / "a.txt").read_bytes() == b"0 0.5 0.5 0.25 0.5\n1 0.25 0.25 0.125 0.25\n"


def test_a_version_1_hand_off_file_merges(root):
    shutil.copytree(VERSION_1 / "dataset", root)
    result = reviewer.load(root / "data.yaml").merge_review(VERSION_1 / "hand-off.json")
    assert (result.edits, result.already, result.verdicts, result.conflicts) == (2, 1, 1, [])


@pytest.mark.parametrize(("fault", "message"), [("newer", "newer version"), ("damaged", "not a database")])
def test_a_store_that_cannot_be_read_is_refused_and_left_alone(yolo, root, first_file, fault, message):
    reviewer.load(yolo, resume=True).remove_label(0)
    if fault == "newer":
        with closing(sqlite3.connect(store_of(root))) as connection:
            connection.execute("PRAGMA user_version = 3")
    else:
        store_of(root).write_bytes(b"<<<<<<< HEAD" * 99)
    before = store_of(root).read_bytes(), first_file.read_bytes()
    with pytest.raises(InputError, match=message):
        reviewer.load(yolo, resume=True)
    script = reviewer.load(yolo)
    assert any(message in note.text for note in script.notes)
    script.remove_label(0)
    with pytest.raises(InputError, match=message):
        script.save()
    assert (store_of(root).read_bytes(), first_file.read_bytes()) == before


@pytest.mark.parametrize("build", [datasets.yolo, datasets.coco, datasets.voc])
def test_a_moved_dataset_keeps_its_review(build, root, tmp_path):
    dataset = build(root)
    review = reviewer.load(dataset, resume=True)
    review.remove_label(0)
    review.save()
    review.remove_label(1)
    moved = root.rename(tmp_path / "renamed") / dataset.relative_to(root)
    later = reviewer.load(moved, resume=True)
    assert (described(later.labels), later.unsaved, later.edit_count) == (described(review.labels), 1, 2)


def test_reading_a_store_does_not_touch_it(yolo, root):
    reviewer.load(yolo, resume=True).remove_label(0)
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    for resume in False, True:
        reviewer.load(yolo, resume=resume).changed_on_disk()
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before


def test_the_view_comes_back_before_and_after_there_is_a_store(yolo):
    for view in {"image": "图 3.png"}, {"conf": 0.4}:
        reviewer.load(yolo, resume=True).remember_view(view)
        reviewer.load(yolo, resume=True).set_reviewed(0, True)
        assert reviewer.load(yolo, resume=True).view_state == view


def test_yolo_edits_keep_their_place_on_a_resized_photo(yolo, root, first_file):
    review = reviewer.load(yolo, resume=True)
    review.change_label(0, box=(50, 25, 100, 50))
    review.change_label(1, cls=0)
    second = first_file.read_text().splitlines()[1]
    Image.new("L", (300, 150)).save(root / "images" / "val" / "图 0.png")
    reviewer.load(yolo, resume=True).save()
    assert first_file.read_text().splitlines()[:2] == ["0 0.5 0.5 0.5 0.5", "0" + second[1:]]


def test_edits_to_an_absent_photo_are_noted_and_wait_for_it(yolo, root, tmp_path):
    reviewer.load(yolo, resume=True).remove_label(0)
    photo = root / "images" / "val" / "图 0.png"
    photo.rename(tmp_path / "aside.png")
    review = reviewer.load(yolo, resume=True)
    assert "edits-left-out" in {note.code for note in review.notes}
    review.remove_label(0)
    (tmp_path / "aside.png").rename(photo)
    assert reviewer.load(yolo, resume=True).unsaved == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf_8_can_be_reviewed(yolo, root, first_file, tmp_path):
    stem = os.fsdecode("安全帽".encode("gbk"))
    first_file.rename(first_file.with_stem(stem))
    (root / "images" / "val" / "图 0.png").rename(root / "images" / "val" / f"{stem}.png")
    review = reviewer.load(yolo, resume=True)
    review.set_verdict([(f"{stem}.png", 0, (1, 1, 9, 9))], "unsure")
    review.set_reviewed(f"{stem}.png", True)
    review.add_label(f"{stem}.png", 0, (1, 1, 9, 9))
    review.save()
    review.export_review(tmp_path / "sent.json")
    later = reviewer.load(yolo, resume=True)
    assert (later.edit_count, later.unsaved, len(later.verdicts), later.reviewed.sum()) == (1, 0, 1, 1)
    assert later.merge_review(tmp_path / "sent.json").already == 2


def test_scoring_imports_nothing_that_it_does_not_need(coco):
    heavy = "{'sqlite3', 'cv2', 'reviewer.inference', 'PySide6'}"
    code = (
        f"import reviewer, sys; reviewer.load(sys.argv[1]).scores().coco; print({heavy} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code, coco], text=True).strip() == "set()"
