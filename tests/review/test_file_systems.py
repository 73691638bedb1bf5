"""What Windows, FAT and network drives do differently. Where Linux does not, it is imitated."""

import errno
import json
import ntpath
import os
import shutil
import sys
import time
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

import reviewer
from reviewer.core import cache, files, paths
from reviewer.core.errors import InputError
from reviewer.review.saving.copy import layout
from tests.review import datasets

LONG_AGO = 10**18
CHANGE_TIMES = {"FAT": 0, "made up": LONG_AGO + 1}


def frozen(monkeypatch, changed):
    """Every file and folder seems never to have changed."""

    def stat(path):
        times = {"st_mtime_ns": LONG_AGO}
        return os.stat_result(os.stat(path), times), changed

    monkeypatch.setattr(cache, "stat_with_change_time", stat)


def replace_keeping_size_and_time(path, old, new):
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("drive", ["this one", "FAT"])
def test_a_label_file_is_seen_to_change_whatever_its_time(yolo, first_file, monkeypatch, drive):
    if drive == "FAT":
        frozen(monkeypatch, CHANGE_TIMES[drive])
    time.sleep(0.04)  # Files that have only just changed are not cached.
    review = reviewer.load(yolo)
    assert review.changed_on_disk() == []
    replace_keeping_size_and_time(first_file, b"0 ", b"2 ")
    assert review.changed_on_disk() == [first_file]
    assert reviewer.load(yolo).labels.cls[0] == 2


def test_labels_swapped_for_an_older_copy_are_noticed(root, yolo, first_file, monkeypatch):
    older = shutil.copytree(root / "labels" / "val", root / "older")
    replace_keeping_size_and_time(older / first_file.name, b"0 ", b"2 ")
    monkeypatch.setattr(time, "time_ns", lambda now=time.time_ns: now() + 3600 * 10**9)
    review = reviewer.load(yolo)
    first_file.parent.rename(root / "newer")
    older.rename(first_file.parent)
    assert review.changed_on_disk() == [first_file]


@pytest.mark.parametrize("drive", CHANGE_TIMES)
def test_a_new_photo_is_seen_although_its_folder_keeps_its_time(root, yolo, monkeypatch, drive):
    frozen(monkeypatch, CHANGE_TIMES[drive])
    reviewer.load(yolo)
    shutil.copy(root / "images/val/图 0.png", root / "images/val/new.png")
    assert "new.png" in reviewer.load(yolo).images.names


def test_reload_tells_the_truth_on_a_drive_that_makes_up_its_times(yolo, first_file, monkeypatch):
    frozen(monkeypatch, CHANGE_TIMES["made up"])
    review = reviewer.load(yolo)
    replace_keeping_size_and_time(first_file, b"0 ", b"2 ")
    review.reload()
    assert review.labels.cls[0] == 2
    replace_keeping_size_and_time(yolo, b"vest", b"coat")
    review.reload()
    assert review.labels.classes[2] == "coat"


def test_reload_reads_the_list_of_photos_again_on_such_a_drive(root, yolo, monkeypatch):
    frozen(monkeypatch, CHANGE_TIMES["made up"])
    (photos := root / "val.txt").write_text("./images/val/图 0.png\n./images/val/图 1.png\n", "utf-8")
    yolo.write_bytes(yolo.read_bytes().replace(b"images/val", b"val.txt"))
    review = reviewer.load(yolo)
    replace_keeping_size_and_time(photos, b"1.png", b"2.png")
    review.reload()
    assert list(review.images.names) == ["图 0.png", "图 2.png"]


@pytest.mark.parametrize("change", ["label", "class", "photo", "store", "removal"])
def test_a_saved_review_is_current_until_anything_else_changes(root, yolo, first_file, monkeypatch, change):
    frozen(monkeypatch, CHANGE_TIMES["made up"])
    review = reviewer.load(yolo, resume=True)
    review.change_label(review.labels.ids[-1], cls=1, box=(1, 1, 9, 9))
    review.save()
    assert review.is_current()
    {
        "label": lambda: replace_keeping_size_and_time(first_file, b"0 ", b"2 "),
        "class": lambda: replace_keeping_size_and_time(yolo, b"vest", b"coat"),
        "photo": lambda: shutil.copy(root / "images/val/图 0.png", root / "images/val/new.png"),
        "store": lambda: reviewer.load(yolo, resume=True).remove_label(review.labels.ids[0]),
        "removal": first_file.unlink,
    }[change]()
    assert not review.is_current()
    review.reload()
    assert review.is_current()


def test_a_cache_entry_is_replaced_while_its_arrays_are_in_use():
    cache.store(entry := cache.entry("test"), np.zeros(3))
    old = cache.load(entry, np.ndarray)
    cache.store(entry, np.ones(3))
    assert (old.sum(), cache.load(entry, np.ndarray).sum()) == (0, 3)


def opened_as(root, name):
    """The labels, opened by a name that may differ in case from the folder's."""
    if not (root / "labels" / name).exists():
        for folder in ("labels", "images"):
            (root / folder / name).symlink_to("val")
    if (store := root / ".reviewer/review.sqlite").exists() and not store.with_name("REVIEW.SQLITE").exists():
        store.with_name("REVIEW.SQLITE").symlink_to(store.name)
    return reviewer.load(root / "labels" / name, resume=True)


def test_a_folder_has_one_review_however_its_name_is_spelt(root, yolo, first_file):
    review = opened_as(root, "val")
    review.apply([(review.labels.record(0), None)], "Remove")
    review.add_class("glove")
    review.close()

    review = opened_as(root, "Val")
    assert (review.unsaved, review.labels.classes[-1]) == (1, "glove")
    review.apply([(review.labels.record(0), None)], "Remove")
    review.save(allow_outside=(root / "labels/Val").is_symlink())  # The link looks like a second split.
    review.close()

    review = opened_as(root, "val")
    assert (review.unsaved, review.conflicts, len(first_file.read_bytes().splitlines())) == (0, [], 1)
    review.undo()
    review.undo()
    assert len(review.labels) == 15


def test_save_waits_for_a_file_that_is_held_for_a_moment(yolo, first_file, monkeypatch):
    review = reviewer.load(yolo)
    review.apply([(review.labels.record(0), None)], "Remove")
    holder, replace = first_file.open("rb"), os.replace

    def replace_unless_held(source, target):
        if Path(target) == first_file and not holder.closed:
            raise OSError(errno.EBUSY, "held")
        replace(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", replace_unless_held)
    with monkeypatch.context() as impatient:
        impatient.setattr(files, "_WAITS", (0,))
        with pytest.raises(InputError, match="Your edits are kept"):
            review.save()
    with monkeypatch.context() as patient:
        patient.setattr(time, "sleep", lambda seconds: holder.close())
        assert review.save() == [first_file]
    assert not list(first_file.parent.glob(".reviewer-*"))


def test_a_path_on_another_drive_is_given_whole(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(os, "path", ntpath)
        windows.setattr(os, "sep", "\\")
        found = [paths.relative(rf"{drive}:\a\图.jpg", r"C:\b") for drive in "cD"]
    assert found == ["../a/图.jpg", "D:/a/图.jpg"]


def test_a_copy_of_labels_on_several_drives_has_a_folder_for_each():
    names = r"C:\set\labels\a.txt", r"c:\set\a.txt", r"D:\set\labels\a.txt", r"\\nas\数据\labels\a.txt"
    own = list(map(PureWindowsPath, names))
    place = layout([file.parent for file in own])
    found = [place(file).as_posix() for file in (*own, PureWindowsPath(r"E:\data.yaml"))]
    assert found == ["C/labels/a.txt", "C/a.txt", "D/a.txt", "NAS-数据/a.txt", "data.yaml"]


@pytest.fixture
def other_drive(tmp_path):
    """Wine's Z: holds everything, so a folder on C: has a second name there."""
    if not (sys.platform == "win32" and "WINEPREFIX" in os.environ):
        pytest.skip("only Wine is sure to have two drives")
    (tmp_path / "other").mkdir()
    return Path("Z:" + os.environ["WINEPREFIX"], "drive_c", *tmp_path.parts[1:], "other")


def test_a_split_on_two_drives_is_opened_saved_and_copied(root, yolo, other_drive, tmp_path):
    datasets.yolo(other_drive)
    yolo.write_text(
        yolo.read_text("utf-8").replace("images/val", f"[images/val, {other_drive}/images/val]"), "utf-8"
    )
    review = reviewer.load(yolo, resume=True)
    review.apply([(review.labels.record(row), None) for row in (0, 29)], "Remove")
    review.save_copy(tmp_path / "copy")
    rows = [len(b"".join(map(Path.read_bytes, (tmp_path / "copy" / d).rglob("*.txt"))).split()) for d in "CZ"]
    assert min(rows) > 0
    assert len(review.save(allow_outside=True)) == 2
    assert len(reviewer.load(yolo).labels) == 28


def test_a_new_labelme_file_names_a_photo_on_another_drive(root, other_drive):
    labels = datasets.labelme(root)
    for photo in root.rglob("*.png"):
        shutil.move(photo, other_drive)
    (labels / "图 5.json").unlink(missing_ok=True)
    review = reviewer.load(labels, images=other_drive)
    review.add_label(5, 0, (1, 1, 9, 9))
    (written,) = review.save()
    assert Path(json.loads(written.read_bytes())["imagePath"]) == other_drive / "图 5.png"
