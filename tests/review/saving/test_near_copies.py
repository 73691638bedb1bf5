"""What only looks like a copy, configurations in subfolders, and links between splits laid out unalike."""

import os
import shutil

import pytest

import reviewer
from reviewer.review.errors import OutsideDataset
from tests.review import datasets
from tests.review.datasets import CLASSES, IMAGES
from tests.review.saving.test_copies_and_links import (
    NAMES,
    codes,
    edited,
    everything,
    listing,
    tree_of_links,
    yaml_alone,
)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("sample", ["one photo", "two images", "two label files", "a short list"])
def test_a_sample_beside_the_configuration_is_no_copy(yolo, root, tmp_path, sample, inside):
    config = yaml_alone(root, project := (root if inside else tmp_path) / "project")
    if sample == "one photo":
        shutil.copy(root / "images" / "val" / "图 0.png", project)
    elif sample == "a short list":
        lines = write(root / "val.txt", listing(root / "images" / "val")).read_text("utf-8")
        write(project / "val.txt", lines.partition("\n")[0])
        write(config, f"path: {root}\nval: val.txt\n{NAMES}")
    else:
        for kind in ("labels", "images")[: 1 + (sample == "two images")]:
            shutil.copytree(root / kind, project / kind, ignore=shutil.ignore_patterns("*[2-5].*"))
    review = edited(config)
    assert (len(review.images), review.dataset.place) == (IMAGES, root / "labels" / "val")
    assert "other photos" in codes(review)["data-elsewhere"]
    with pytest.raises(OutsideDataset):
        review.save()


def test_a_copy_that_has_lost_and_gained_photos_is_still_one(yolo, root, tmp_path):
    write(yolo, f"path: {root}\nval: images/val\n{NAMES}")
    photos = shutil.copytree(root, copy := tmp_path / "copy") / "images" / "val"
    (photos / "图 4.png").unlink()
    (photos / "图 5.png").rename(photos / "new.png")
    assert edited(copy / "data.yaml").save() == [copy / "labels" / "val" / "图 0.txt"]


@pytest.mark.parametrize("beside", [CLASSES[::-1], CLASSES])
def test_the_named_class_list_counts_where_the_data_is_no_copy(yolo, root, tmp_path, beside):
    named = write(tmp_path / "shared" / "obj.names", "\n".join(CLASSES))
    write(root / "obj.names", "\n".join(beside))
    write(root / "val.txt", listing(root / "images" / "val"))
    review = reviewer.load(write(root / "obj.data", f"valid = val.txt\nnames = {named}"))
    assert (review.classes, review.dataset.origin.class_file) == (tuple(CLASSES), str(named))


@pytest.mark.parametrize("name", ["configs/d.yaml", "splits/val.txt"])
def test_a_file_in_a_subfolder_opens_its_own_dataset_and_moves_with_it(yolo, root, tmp_path, name):
    text = f"path: ..\nval: images/val\n{NAMES}" if name.endswith("yaml") else listing("../images/val")
    review = edited(write(root / name, text))
    review.save()
    review.remove_label(3)
    moved = reviewer.load(root.rename(tmp_path / "moved") / name, resume=True)
    assert (moved.edit_count, moved.unsaved) == (2, 1)


@pytest.mark.parametrize("name", ["configs/d.yaml", "splits/val.txt"])
def test_a_file_in_a_subfolder_of_a_copy_opens_the_copy(yolo, root, tmp_path, name):
    yaml = f"path: {root}\nval: images/val\n{NAMES}"
    edited(write(root / name, yaml if name.endswith("yaml") else listing(root / "images" / "val")))
    before, copy = everything(root), shutil.copytree(root, tmp_path / "copy")
    review = reviewer.load(copy / name, resume=True)
    review.remove_label(3)
    assert (len(review.save()), everything(root)) == (2, before)
    assert "This is a copy" in codes(review)["data-elsewhere"]


def test_a_store_beside_the_labels_stays_the_only_one(yolo, root, tmp_path):
    edited(yolo)
    reviewer.load(yaml_alone(root, tmp_path / "project"), resume=True).remove_label(3)
    assert reviewer.load(root.rename(tmp_path / "moved"), resume=True).unsaved == 2


def test_a_copy_made_of_links_gets_a_store_of_its_own_that_moves_with_it(yolo, root, tmp_path):
    edited(yolo)
    before, copy = everything(root), tree_of_links(root, tmp_path / "copy")
    reviewer.load(copy, resume=True).remove_label(3)
    assert reviewer.load(copy.rename(tmp_path / "moved"), resume=True).unsaved == 2
    assert everything(root) == before


def linked(root, folders, link):
    """Two like splits, of which the one called `link` has a link to the other's first label file."""
    first, files = datasets.yolo(root.with_name("first")).parent, {}
    for split, folder in folders.items():
        for kind in ("images", "labels"):
            shutil.copytree(first / kind / "val", root / folder.format(kind), dirs_exist_ok=True)
        files[split] = root / folder.format("labels") / "图 0.txt"
    (name := files[link]).unlink()
    name.symlink_to(os.path.relpath(next(path for path in files.values() if path != name), name.parent))
    return files


def assert_only_val_is_edited(opened, files):
    before = files["train"].read_bytes()
    edited(opened).save()
    assert (files["train"].read_bytes(), len(files["val"].read_text().splitlines())) == (before, 2)


@pytest.mark.parametrize("link", ["train", "val"])
@pytest.mark.parametrize("way", ["folders", "lists"])
@pytest.mark.parametrize(
    ("train", "val"),
    [
        ("site_a", "site_b"),
        ("train/day1/{}", "val/{}"),
        ("{}/train", "holdout/{}"),
        ("{}/train/cam1", "{}/val/cam2"),
        ("real/{}/train", "field/{}/val"),
    ],
)
def test_splits_that_a_configuration_names_are_parted(root, train, val, way, link):
    files = linked(root, folders := {"train": train, "val": val}, link)
    named = {split: root / folder.format("images") for split, folder in folders.items()}
    if way == "lists":
        named = {split: write(root / f"{split}.txt", listing(folder)) for split, folder in named.items()}
    config = write(root / "data.yaml", "".join(f"{split}: {at}\n" for split, at in named.items()) + NAMES)
    assert_only_val_is_edited(config, files)


def test_one_opened_split_learns_of_the_others_from_the_yaml_above(root):
    files = linked(root, {"train": "real/day1/{}", "val": "{}/val"}, "train")
    write(root / "data.yaml", f"train: real/day1/images\nval: images/val\n{NAMES}")
    assert_only_val_is_edited(root / "labels" / "val", files)


@pytest.mark.parametrize("other", ["old/day1/{}", "old"])
def test_a_link_to_a_label_file_of_no_named_split_is_not_written_through(root, other):
    files = linked(root, {"train": other, "val": "{}/val"}, "val")
    assert_only_val_is_edited(write(root / "data.yaml", f"val: images/val\n{NAMES}"), files)
