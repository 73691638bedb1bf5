"""One history for each label file, however its splits are opened."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import reviewer
from reviewer import InputError
from tests.review import datasets
from tests.review.datasets import described

BOX = (1, 2, 30, 40)


@pytest.fixture
def folders(root):
    """YOLO splits in folders of their own, each with its own classes.txt."""
    datasets.yolo_splits(root).unlink()
    for split in "train", "val":
        (root / split).mkdir()
        for kind in "images", "labels":
            (root / kind / split).rename(root / split / kind)
        (root / split / "labels" / "classes.txt").write_text("\n".join(datasets.CLASSES), "utf-8")
    for kind in "images", "labels":
        (root / kind).rmdir()
    return root


def test_a_step_that_was_undone_in_one_split_stays_done_in_the_other(root):
    dataset = datasets.yolo_splits(root)
    both = reviewer.load(dataset, resume=True, split="*")
    both.apply([(both.labels.record(row), None) for row in (0, -1)], "Both")
    reviewer.load(dataset, resume=True).undo()
    both.reload()
    both.redo()
    both.undo()
    assert reviewer.load(dataset, resume=True, split="*").unsaved == both.unsaved == 1


@pytest.mark.parametrize("order", [("val", "train"), ("train", "val")])
def test_splits_in_different_folders_share_the_history_of_a_file_that_they_share(folders, order):
    dataset = folders / "data.yaml"
    dataset.write_text("train: [train/images, val/images]\nval: val/images\nnames: [a, b, c]\n")
    for count, split in enumerate(order):
        review = reviewer.load(dataset, resume=True, split=split)
        image = next(row for row, path in enumerate(review.images.paths) if f"{os.sep}val{os.sep}" in path)
        assert review.unsaved == count
        review.add_label(image, 0, BOX)
    assert len(reviewer.load(dataset, resume=True, split="*").save()) == 1


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_split_that_is_a_link_to_another_is_not_loaded_beside_it(folders):
    (folders / "test").symlink_to("val")
    dataset = folders / "data.yaml"
    dataset.write_text("val: val/images\ntest: test/images\nnames: [a, b, c]\n")
    review = reviewer.load(dataset, resume=True, split="*")
    review.remove_label(0)
    review.show_splits("test")
    review.remove_label(1)
    assert (review.loaded_splits, review.unsaved) == (("test",), 2)


def test_moving_a_box_changes_no_class_list(folders):
    (listed := folders / "val" / "labels" / "classes.txt").write_text("a\nb\nc")
    review = reviewer.load(folders, split="*")
    review.change_label(review.labels.ids[-1], box=BOX)
    assert (len(review.save()), listed.read_text()) == (1, "a\nb\nc")


def test_switching_after_the_store_was_deleted_keeps_the_edits(root):
    review = reviewer.load(datasets.yolo_splits(root), resume=True)
    review.remove_label(0)
    shutil.rmtree(root / ".reviewer")
    review.show_splits("train")
    assert review.unsaved == 1


def test_a_new_class_can_take_the_old_name_of_a_renamed_one(yolo):
    reviewer.load(yolo, resume=True).change_label(0, cls="vest")
    yolo.write_text(yolo.read_text("utf-8").replace("vest", "jacket"), "utf-8")
    review = reviewer.load(yolo, resume=True)
    review.change_label(1, cls=review.add_class("vest"))
    assert described(reviewer.load(yolo, resume=True).labels) == described(review.labels)
    review.export_review(sent := yolo.with_name("sent.json"))
    assert [edit["now"]["class"] for edit in json.loads(sent.read_bytes())["edits"]] == ["jacket", "vest"]


def test_another_splits_part_of_a_hand_off_is_skipped(root, tmp_path):
    theirs = reviewer.load(datasets.coco_splits(tmp_path / "theirs"), split="*")
    theirs.add_label(0, "helmet", BOX, box_as_mask=True)
    theirs.export_review(tmp_path / "sent.json")
    result = reviewer.load(datasets.coco_splits(root) / "train").merge_review(tmp_path / "sent.json")
    assert (result.edits, len(result.skipped)) == (0, 1)


def test_photos_of_two_splits_that_share_a_label_file_cannot_both_be_edited(yolo, root):
    shutil.copy(root / "images" / "val" / "图 0.png", root / "images" / "val" / "图 0.jpg")
    for split, suffix in ("train", "png"), ("val", "jpg"):
        (root / f"{split}.txt").write_text(f"./images/val/图 0.{suffix}\n", "utf-8")
    yolo.write_text("train: train.txt\nval: val.txt\nnames: [a, b, c]\n")
    with pytest.raises(InputError, match="two splits"):
        reviewer.load(yolo, split="*").remove_label(0)


def test_what_a_later_release_adds_to_a_store_is_kept_or_refused(yolo, root):
    reviewer.load(yolo, resume=True).change_label(0, box=BOX)
    store, mark = (
        root / ".reviewer" / "review.sqlite",
        ('"labels/val/图 0.txt"', "sketch", '{"image":"图 0.png"}'),
    )
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("INSERT INTO marks VALUES (?, ?, ?)", mark)
    reviewer.load(yolo, resume=True).save()
    with closing(sqlite3.connect(store)) as connection, connection:
        assert connection.execute("SELECT * FROM marks").fetchall() == [mark]
        connection.execute(
            """UPDATE steps SET edits = replace(edits, '"area"', '"shape":{"arc":1},"area"')"""
        )
    with pytest.raises(InputError, match="Cannot read the review"):
        reviewer.load(yolo, resume=True)
