"""Copied and linked datasets: a save stays in what was opened, unless it is allowed out."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

import reviewer
from reviewer.review.errors import OutsideDataset, SaveConflict
from reviewer.review.saving import save as saving
from tests.review import datasets
from tests.review.datasets import CLASSES, IMAGES, described

NAMES = f"names: {CLASSES}\n"
BOX = 1, 2, 30, 40


def everything(folder):
    """The store and the folders too."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def files_of(folder, way):
    """A YAML or list kept elsewhere opens the very same files, so it goes on with the same store."""
    skipped = ".sqlite" if way in (yaml_alone, list_alone) else None
    return {path: content for path, content in everything(folder).items() if path.suffix != skipped}


def edited(dataset, resume=True, **options):
    review = reviewer.load(dataset, resume=resume, **options)
    review.remove_label(0)
    return review


def codes(review):
    return {note.code: note.text for note in review.notes}


def listing(folder):
    return "".join(f"{folder}/图 {image}.png\n" for image in range(IMAGES))


def configurations(root):
    """Ways to name the data that a copy of `root` keeps. The first file is the one to open."""
    listed, names = {"val.txt": listing(root / "images" / "val")}, "\n".join(CLASSES)
    return {
        "path": {"data.yaml": f"path: {root}\nval: images/val\n{NAMES}"},
        "relative path": {"data.yaml": f"path: ../{root.name}\nval: images/val\n{NAMES}"},
        "absolute split": {"data.yaml": f"val: [{root}/images/val]\n{NAMES}"},
        "list": {"data.yaml": f"val: val.txt\n{NAMES}"} | listed,
        "path and list": {"data.yaml": f"path: {root}\nval: val.txt\n{NAMES}"} | listed,
        "list alone": listed,
        "darknet": {"obj.data": f"valid = {root}/val.txt\nnames = {root}/obj.names", "obj.names": names}
        | listed,
    }


@pytest.mark.parametrize("photos", ["copied", "linked", "left out"])
@pytest.mark.parametrize("kind", configurations(Path()))
def test_a_copy_is_read_and_saved_and_its_original_is_not(yolo, root, tmp_path, kind, photos):
    files = configurations(root)[kind]
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    (root / "labels" / "val.cache").write_bytes(b"stale")
    opened, copy = next(iter(files)), shutil.copytree(root, tmp_path / "copy")
    if photos != "copied":
        shutil.rmtree(copy / "images")
    if photos == "linked":
        (copy / "images").symlink_to(root / "images")
    before, review = everything(root), edited(copy / opened)
    review.add_label(1, review.add_class("cone"), BOX)
    assert [path.is_relative_to(copy) for path in review.save()] == [True] * (4 if kind == "darknet" else 3)
    assert (everything(root), (copy / "labels" / "val.cache").exists()) == (before, False)
    assert str(root) in codes(review)["data-elsewhere"]
    assert "data-elsewhere" not in codes(reviewer.load(root / opened))


def test_a_copy_with_labels_beside_its_photos_is_found(root, tmp_path):
    datasets.photos(root)
    (root / "图 0.txt").write_text("0 .5 .5 .2 .2\n")
    (root / "val.txt").write_text(listing(root), encoding="utf-8")
    copy = shutil.copytree(root, tmp_path / "copy")
    assert edited(copy / "val.txt").save() == [copy / "图 0.txt"]


def test_other_photos_of_the_same_names_are_not_taken_for_a_copy(yolo, root, tmp_path):
    other = datasets.yolo(tmp_path / "other").parent
    for photo in (other / "images" / "val").iterdir():
        photo.write_bytes(photo.read_bytes() + b"another camera")
    yolo.write_text(f"path: {other}\nval: images/val\n{NAMES}", encoding="utf-8")
    review = reviewer.load(yolo)
    assert review.dataset.place == other / "labels" / "val"
    assert "other photos" in codes(review)["data-elsewhere"]


def test_a_review_made_on_the_original_is_pointed_out_and_stays_whole(yolo, root, tmp_path):
    yolo.write_text(f"path: {root}\nval: images/val\n{NAMES}", encoding="utf-8")
    copy, first = shutil.copytree(root, tmp_path / "copy"), edited(yolo)
    first.set_reviewed(1, True)
    text = codes(edited(copy / "data.yaml"))["work-elsewhere"]
    assert f"unsaved edits: 1, verdicts and marks: 1). Open {root} " in text
    again = reviewer.load(root, resume=True)
    assert (described(again.labels), again.reviewed[1]) == (described(first.labels), True)


def tree_of_links(root, copy):
    return shutil.copytree(root, copy, copy_function=os.symlink)


def linked_labels(root, copy):
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns("labels"))
    (copy / "labels").symlink_to(root / "labels")
    return copy


def linked_labels_alone(root, copy):
    return linked_labels(root, copy) / "labels" / "val"


def yaml_alone(root, copy):
    copy.mkdir()
    (copy / "data.yaml").write_text(f"path: {root}\nval: images/val\n{NAMES}", encoding="utf-8")
    return copy / "data.yaml"


def list_alone(root, copy):
    copy.mkdir()
    (copy / "val.txt").write_text(listing(root / "images" / "val"), encoding="utf-8")
    return copy / "val.txt"


WAYS_OUT = [tree_of_links, linked_labels, linked_labels_alone, yaml_alone, list_alone]


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("way", WAYS_OUT)
def test_nothing_outside_changes_until_it_is_allowed(yolo, root, first_file, tmp_path, way, resume):
    reviewer.load(yolo, resume=True).set_reviewed(1, True)
    (cache := root / "labels" / "val.cache").write_bytes(b"stale")
    before, review = files_of(root, way), edited(way(root, tmp_path / "copy"), resume)
    review.set_reviewed(2, True)
    review.remember_view({"image": 2})
    with pytest.raises(OutsideDataset, match=re.escape(str(first_file))):
        review.save()
    assert (files_of(root, way), review.unsaved) == (before, 1)
    review.save(allow_outside=True)
    assert (len(first_file.read_text().splitlines()), cache.exists(), review.unsaved) == (2, False, 0)


def test_a_store_outside_the_dataset_still_opens_whole(yolo, root, tmp_path):
    edited(yolo).set_reviewed(1, True)
    elsewhere = yaml_alone(root, tmp_path / "copy")
    reviewer.load(elsewhere, resume=True).remove_label(4)
    for way in (elsewhere, yolo):
        review = reviewer.load(way, resume=True)
        assert (review.unsaved, review.reviewed[1]) == (2, True)


@pytest.mark.parametrize("build", [datasets.coco, datasets.voc, datasets.labelme, datasets.cvat])
def test_links_in_any_format_are_not_followed_unasked(root, tmp_path, build):
    name = build(root).relative_to(root)
    before, review = everything(root), edited(tree_of_links(root, tmp_path / "copy") / name)
    with pytest.raises(OutsideDataset, match=re.escape(str(root))):
        review.save()
    assert everything(root) == before


def test_a_linked_class_list_is_asked_about_only_when_it_must_grow(yolo, root, tmp_path):
    yolo.symlink_to(shared := yolo.rename(tmp_path / "shared.yaml"))
    review = edited(yolo)
    review.save()
    review.add_label(0, review.add_class("cone"), BOX)
    with pytest.raises(OutsideDataset, match=re.escape(str(shared))):
        review.save()
    review.save(allow_outside=True)
    assert (yolo.is_symlink(), b"cone" in shared.read_bytes()) == (True, True)


def test_a_list_that_reaches_outside_saves_its_own_files_freely(yolo, root, tmp_path):
    other = datasets.yolo(tmp_path / "other").parent
    (other / "images" / "val" / "图 0.png").rename(other / "images" / "val" / "x.png")
    (other / "labels" / "val.cache").write_bytes(b"theirs")
    (root / "val.txt").write_text(listing("./images/val") + "../other/images/val/x.png", encoding="utf-8")
    for photo in (other / "images" / "val").glob("图*"):
        photo.unlink()
    before, review = everything(other), reviewer.load(root / "val.txt")
    review.add_label(f"{root.name}/images/val/图 1.png", 0, BOX)
    review.save()
    review.add_label("other/images/val/x.png", 0, BOX)
    with pytest.raises(OutsideDataset, match=r"x\.txt"):
        review.save()
    assert everything(other) == before


def test_a_cache_beside_the_opened_folder_is_asked_about(root):
    datasets.photos(root)
    (root / "图 0.txt").write_text("0 .5 .5 .2 .2\n")
    (cache := root.with_suffix(".cache")).write_bytes(b"stale")
    review = edited(root)
    with pytest.raises(OutsideDataset, match=re.escape(str(cache))):
        review.save()
    review.save(allow_outside=True)
    assert not cache.exists()


@pytest.mark.parametrize("inner", ["", "data.yaml", "labels", "labels/val", "images", "images/val"])
@pytest.mark.parametrize("name", ["link", "test"])
def test_a_link_to_the_whole_folder_is_ordinary(yolo, root, tmp_path, inner, name):
    yolo.write_text(f"path: {root}\nval: images/val\n{NAMES}", encoding="utf-8")
    (root / "labels" / "val.cache").write_bytes(b"stale")
    (tmp_path / name).symlink_to(root)
    review = edited(tmp_path / name / inner)
    review.add_label(0, review.add_class("cone"), BOX)
    assert len(review.save()) == 2
    assert "data-elsewhere" not in codes(review)
    assert (len(list(root.glob(".reviewer/*.sqlite"))), list(root.rglob("*.cache"))) == (1, [])


def test_keeping_mine_does_not_write_outside_unasked(yolo, root, first_file, tmp_path):
    review = edited(tree_of_links(root, tmp_path / "copy"))
    first_file.write_bytes(b"")
    with pytest.raises(SaveConflict):
        review.save()
    with pytest.raises(OutsideDataset):
        review.resolve(review.conflicts, "mine")
    assert first_file.read_bytes() == b""
    review.resolve(review.conflicts, "mine", allow_outside=True)
    assert (len(first_file.read_text().splitlines()), review.conflicts) == (2, [])


@pytest.mark.parametrize("way", [tree_of_links, linked_labels, yaml_alone])
def test_an_interrupted_save_is_not_finished_outside(yolo, root, tmp_path, monkeypatch, way):
    with monkeypatch.context() as crash:
        crash.setattr(saving, "finish", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            edited(yolo).save()
    before, review = files_of(root, way), reviewer.load(way(root, tmp_path / "copy"), resume=True)
    assert (files_of(root, way), review.unsaved) == (before, 1)
    assert str(root) in codes(review)["save-unfinished"]


def test_a_copy_made_of_hard_links_parts_from_its_original(yolo, root, tmp_path):
    reviewer.load(yolo, resume=True).set_reviewed(1, True)
    before, review = everything(root), edited(shutil.copytree(root, tmp_path / "copy", copy_function=os.link))
    review.add_label(0, review.add_class("cone"), BOX)
    assert len(review.save()) == 2
    assert everything(root) == before


@pytest.fixture(params=["{kind}/{split}", "{split}/{kind}", "{split}"])
def splits(request, yolo, root):
    """The label folders of two like splits."""
    folders = {}
    for kind in ("images", "labels"):
        first = (root / kind / "val").rename(root / f"first {kind}")
        for split in ("val", "train"):
            folders[split] = root / request.param.format(kind=kind, split=split)
            shutil.copytree(first, folders[split], dirs_exist_ok=True)
        shutil.rmtree(first)
    entries = (f"{split}: {request.param.format(kind='images', split=split)}\n" for split in folders)
    yolo.write_text("".join(entries) + NAMES, encoding="utf-8")
    return folders


@pytest.mark.parametrize("whole", [True, False], ids=["yaml", "one split"])
@pytest.mark.parametrize("link", ["to train", "from train", "both to a pool", "hard"])
def test_a_file_shared_with_another_split_is_edited_for_one(yolo, root, splits, link, whole):
    val, train = (splits[split] / "图 0.txt" for split in ("val", "train"))
    before = train.read_bytes()
    if link == "both to a pool":
        val.symlink_to(pool := val.rename(root / "pool"))
        train.unlink()
        train.symlink_to(pool)
    else:
        name, target = (train, val) if link == "from train" else (val, train)
        name.unlink()
        name.hardlink_to(target) if link == "hard" else name.symlink_to(os.path.relpath(target, name.parent))
    review = edited(yolo if whole else splits["val"])
    review.save()
    assert (train.read_bytes(), len(val.read_text().splitlines())) == (before, 2)
    assert described(reviewer.load(yolo).labels) == described(review.labels)


def test_splits_that_link_to_one_coco_file_are_parted(coco, root):
    before, train = coco.read_bytes(), coco.rename(root / "train.json")
    for name in ("val.json", "latest.json"):
        (root / name).symlink_to(train)
    edited(root / "val.json").save()
    assert (train.read_bytes(), len(reviewer.load(root / "val.json").labels)) == (before, 14)
    edited(root / "latest.json").save()
    assert ((root / "latest.json").is_symlink(), len(reviewer.load(train).labels)) == (True, 14)


def test_a_label_folder_that_two_splits_link_is_asked_about_for_the_photos_of_both(yolo, root):
    shutil.copytree(root / "images" / "val", root / "images" / "train", ignore=shutil.ignore_patterns("*0*"))
    (root / "labels" / "train").symlink_to("val")
    review = edited(yolo)
    review.save()
    review.remove_label(3)
    with pytest.raises(OutsideDataset, match="train/图 1"):
        review.save()


@pytest.mark.parametrize("copied", [False, True])
def test_a_second_folder_of_a_split_is_not_taken_for_the_original_of_the_first(root, yolo, tmp_path, copied):
    other = datasets.yolo(tmp_path / "other camera").parent
    yolo.write_text(f"val: [{root}/images/val, {other}/images/val]\n{NAMES}", "utf-8")
    home = shutil.copytree(root, tmp_path / "copy") if copied else root
    review = reviewer.load(home / yolo.name)
    assert len(review.labels) == 30
    assert {Path(file).parents[2] for file in review.dataset.origin.files} == {home, other}
