"""Which ids new classes get, and datasets that start or end with no labels."""

import json
import shutil

import pytest
import yaml

import reviewer
from reviewer import InputError
from reviewer.core.runs import Run
from reviewer.core.tables import Predictions
from tests.review import datasets
from tests.review.datasets import CLASSES, described, snapshot

BOX = (1, 2, 30, 40)


def with_a_model_of_many_classes(review):
    classes = (*CLASSES, *(f"extra {number}" for number in range(70)))
    review.add_run(Run("model", Predictions.build(review.images, classes)))
    return review


def from_the_files(dataset, root, copy, **options):
    """The labels as a program with no store reads them."""
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".reviewer"))
    return reviewer.load(copy / dataset.relative_to(root), **options).labels


@pytest.mark.parametrize("build", [datasets.yolo, datasets.coco])
@pytest.mark.parametrize("restart", [False, True])
def test_only_the_classes_in_use_are_declared_and_their_ids_stay(build, restart, root, tmp_path):
    dataset = build(root)
    review = with_a_model_of_many_classes(reviewer.load(dataset, resume=True))
    for image, name in enumerate(["extra 60", "extra 5", "extra 30"]):
        review.add_label(image, name, BOX, box_as_mask=True)
        review.save()
        if restart:
            review = with_a_model_of_many_classes(reviewer.load(dataset, resume=True))
    labels = from_the_files(dataset, root, tmp_path / "copy")
    assert labels.classes == (*CLASSES, "extra 60", "extra 5", "extra 30")
    assert described(labels) == described(review.labels)
    if build is datasets.coco:
        assert [item["id"] for item in json.loads(dataset.read_bytes())["categories"]] == [1, 3, 5, 6, 7, 8]


@pytest.mark.parametrize("then", ["undo", "undo and edit", "undo and restart", "reclassify", "remove"])
@pytest.mark.parametrize("build", [datasets.yolo, datasets.coco, datasets.cvat])
def test_a_class_that_has_lost_its_labels_is_not_saved(build, root, then):
    dataset = build(root)
    review = reviewer.load(dataset, resume=True)
    review.remove_label(4)
    label = review.add_label(0, review.add_class("typo"), BOX, box_as_mask=True)
    if then == "reclassify":
        review.change_label(label, cls=0)
    else:
        review.remove_label(label) if then == "remove" else review.undo()
    if then == "undo and edit":
        review.remove_label(5)
    review = review if then == "undo" else reviewer.load(dataset, resume=True)
    assert review.save()
    assert not [name for name, content in snapshot(root).items() if b"typo" in content]
    if review.redo():
        review.save()
        assert b"typo" in dataset.read_bytes()


def test_unsaved_edits_outlast_a_class_list_that_was_put_in_another_order(yolo, root, tmp_path):
    review = reviewer.load(yolo, resume=True)
    label = review.add_label(0, "vest", BOX)
    review.save()
    review.remove_label(1)
    yolo.write_text(f"val: images/val\nnames: {CLASSES[::-1]}", encoding="utf-8")
    review = reviewer.load(yolo, resume=True)
    added = review.labels.record(review.labels.ids.tolist().index(label))
    assert (len(review.labels), review.classes[added.cls], review.unsaved) == (15, "vest", 2)
    review.save()
    assert described(from_the_files(yolo, root, tmp_path / "copy")) == described(review.labels)
    assert described(reviewer.load(yolo, resume=True).labels) == described(review.labels)


def with_training_split(root, yolo):
    for kind in ("images", "labels"):
        shutil.copytree(root / kind / "val", root / kind / "train")
    yolo.write_bytes(b"train: images/train\n" + yolo.read_bytes())


def test_two_splits_that_share_a_yaml_each_add_a_class(yolo, root, tmp_path):
    with_training_split(root, yolo)
    reviews = {split: reviewer.load(yolo, split=split, resume=True) for split in ("val", "train")}
    for split, review in reviews.items():
        review.add_label(0, review.add_class(f"from {split}"), BOX)
    reviews["val"].save()
    with pytest.raises(InputError, match="Reload"):
        reviews["train"].save()
    reviews["train"].reload()
    reviews["train"].save()
    assert list(yaml.safe_load(yolo.read_bytes())["names"].values()) == [*CLASSES, "from val", "from train"]
    for split, review in reviews.items():
        assert described(from_the_files(yolo, root, tmp_path / "copy", split=split)) == described(
            review.labels
        )


def test_an_id_that_another_split_may_use_is_not_given_away(yolo, root):
    with_training_split(root, yolo)
    yolo.unlink()
    before = snapshot(root)
    review = reviewer.load(root, resume=True)
    review.add_label(0, review.add_class("cone"), BOX)
    with pytest.raises(InputError, match="List the existing classes"):
        review.save()
    assert snapshot(root) == before
    (root / "labels" / "classes.txt").write_text("a\nb\nc\nd\n")
    review.reload()
    review.save()
    assert (root / "labels" / "val" / "图 0.txt").read_text().splitlines()[-1].startswith("4 ")


@pytest.mark.parametrize("resume", [False, True])
def test_saved_rows_follow_a_class_list_that_was_put_in_another_order(yolo, root, tmp_path, resume):
    review = reviewer.load(yolo, resume=True)
    review.add_label(0, "vest", BOX)
    review.save()
    yolo.write_text(f"val: images/val\nnames: {CLASSES[::-1]}", encoding="utf-8")
    labels = reviewer.load(yolo, resume=resume).labels
    assert described(labels) == described(from_the_files(yolo, root, tmp_path / "copy"))


@pytest.mark.parametrize("layout", ["images/{}", "{}/images", "{}"])
@pytest.mark.parametrize("order", [("train", "val"), ("val", "train")])
def test_splits_of_photos_keep_their_reviews_and_share_their_ids(root, layout, order):
    for split in order:
        datasets.photos(root / layout.format(split))
    reviews = []
    for split in order:
        review = reviewer.load(root, split=split, resume=True)
        assert not [note for note in review.notes if note.code == "work-elsewhere"]
        review.add_label(0, review.add_class(f"from {split}"), BOX)
        review.save()
        review.add_label(1, 0, BOX)
        reviews.append(review)
        assert reviewer.load(root, resume=True).edit_count == 2
    for split, review in zip(order, reviews, strict=True):
        again = reviewer.load(root, split=split, resume=True)
        assert again.classes == tuple(f"from {split}" for split in order)
        assert (again.unsaved, described(again.labels)) == (1, described(review.labels))


@pytest.mark.parametrize("at", ["", "truth"])
def test_text_labels_with_no_photos_reopen_when_every_file_is_empty(root, at):
    datasets.plain(root)
    for path in (root / "truth").iterdir():
        path.write_text("".join(f"cat {x} 5 20 4\n" for x in range(30, 35)))
    before = snapshot(root)
    review = reviewer.load(root / at, resume=True)
    review.apply([(review.labels.record(row), None) for row in range(len(review.labels))], "Clear")
    review.save()
    review = reviewer.load(root / at, resume=True)
    assert (len(review.images), len(review.labels)) == (6, 0)
    review.undo()
    review.save()
    assert snapshot(root) == before


def test_a_new_class_reaches_every_copy_of_the_class_list(yolo, root):
    with_training_split(root, yolo)
    lists = [root / "labels" / split / "classes.txt" for split in ("train", "val", "test")]
    lists[2].parent.mkdir()
    for path, names in zip(lists, (CLASSES, CLASSES, ["other"]), strict=True):
        path.write_bytes("\r\n".join(names).encode("utf-8-sig"))
    before = [path.read_bytes() for path in lists]
    review = reviewer.load(root / "labels" / "val")
    review.add_label(0, review.add_class("cone"), BOX)
    review.save()
    assert [path.read_bytes() for path in lists] == [*(old + b"\r\ncone" for old in before[:2]), before[2]]
    assert yaml.safe_load(yolo.read_bytes())["names"][3] == "cone"


def test_a_stored_class_that_no_label_has_is_offered_and_not_saved(yolo):
    """Release 0.1.1 left the same store after the class's one label was undone."""
    before = yolo.read_bytes()
    reviewer.load(yolo, resume=True).add_class("cone")
    review = reviewer.load(yolo, resume=True)
    review.remove_label(0)
    review.save()
    assert (yolo.read_bytes(), review.classes[-1]) == (before, "cone")
    review.add_class("cone")
    review.reload()
    assert review.save() == [yolo]
