"""Several splits in one review: showing them, switching between them, and their one class list."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
import yaml

import reviewer
from reviewer import InputError
from reviewer.analysis.tables.figures import split_table
from reviewer.cli import main
from reviewer.core.tables import Predictions
from reviewer.formats.export.predictions import export_predictions
from reviewer.formats.export.writers import yolo_roles
from reviewer.report.writing import write_report
from tests.review import datasets
from tests.review.datasets import WITH_SPLITS, described, snapshot

BOX = (1, 2, 30, 40)


def named(review, start):
    return next(name for name in review.all_splits if name.startswith(start) and name != "trainval")


def perfect(dataset, split, path, every=1):
    """Write every `every`-th label of some splits as a prediction."""
    review = reviewer.load(dataset, split=split)
    labels = review.labels.take(slice(None, None, every))
    scores = np.linspace(0.9, 0.5, len(labels))
    table = Predictions.build(labels.images, labels.classes, labels.image, labels.cls, labels.xywh, scores)
    export_predictions(table, path, dataset=review.dataset)
    return path


@pytest.mark.parametrize("build", WITH_SPLITS)
def test_splits_opened_together_hold_each_splits_labels(build, root):
    dataset = build(root)
    both, each = reviewer.load(dataset, split=["train", "val"]), ["train", "val"]
    assert len(set(both.images.names)) == len(both.images)
    for name, members in zip(each, both.images.splits.values(), strict=True):
        own = described(both.labels.take(members[both.labels.image]))
        assert [(row[0].rpartition("/")[2], *row[1:]) for row in own] == described(
            reviewer.load(dataset, split=name).labels
        )


def test_an_image_that_splits_share_comes_once_and_has_one_history(root):
    dataset = datasets.voc_splits(root)
    review = reviewer.load(dataset, resume=True, split=["val", "trainval"])
    assert (len(review.images), [members.sum() for members in review.images.splits.values()]) == (6, [3, 6])
    review.remove_label(0)
    review.set_reviewed(0)
    review.show_splits("trainval")
    assert (len(review.labels), review.reviewed.nonzero()[0].tolist()) == (14, [3])
    later = reviewer.load(dataset, resume=True, split="trainval")
    assert [later.undo().title, later.undo().title] == ["Mark the image reviewed", "Remove a label"]


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("build", WITH_SPLITS)
def test_switching_keeps_the_edits_and_one_save_writes_them_all(build, resume, root):
    dataset = build(root)
    before, review = snapshot(root), reviewer.load(dataset, resume=resume)
    val = review.splits[0]
    review.change_label(review.labels.ids[0], box=BOX)
    review.set_verdict([(0, "helmet", BOX)], "unsure")
    edited = described(review.labels)

    review.show_splits("train")
    assert (review.splits, review.edit_count, review.unsaved, review.verdicts) == (("train",), 0, 1, [])
    review.remove_label(review.labels.ids[-1])
    train = described(review.labels)
    review.show_splits(val)
    assert (described(review.labels), len(review.verdicts)) == (edited, 1)
    assert len(review.save()) == 2
    assert described(reviewer.load(dataset).labels) == edited
    assert described(reviewer.load(dataset, split="train").labels) == train

    review.show_splits(val, "train")
    review.restore_originals()
    review.save()
    assert snapshot(root) == before


@pytest.mark.parametrize("build", WITH_SPLITS)
def test_one_step_can_span_splits_and_the_history_keeps_its_order(build, root):
    dataset = build(root)
    review = reviewer.load(dataset, resume=True, split=["train", "val"])
    first, last = review.labels.record(0), review.labels.record(-1)
    review.change_label(last.id, box=BOX)
    review.apply([(first, None), (last, None)], "Both")
    review.add_label(0, "helmet", BOX, box_as_mask=True)
    later = reviewer.load(dataset, resume=True, split=["val", "train"])
    steps = [(step.title, len(step.changes)) for step in iter(later.undo, None)]
    assert steps == [("Add a label", 1), ("Both", 2), ("Change a label", 1)]


@pytest.mark.parametrize("build", WITH_SPLITS)
def test_windows_on_two_splits_do_not_disturb_each_other(build, root):
    dataset = build(root)
    val, train = (reviewer.load(dataset, resume=True, split=name) for name in ("val", "train"))
    for review in val, train, val, train:
        review.remove_label(review.labels.ids[0])
    val.undo()
    train.remove_label(train.labels.ids[0])
    val.redo()
    assert val.changed_on_disk() == train.changed_on_disk() == []
    later = reviewer.load(dataset, resume=True)
    assert later.unsaved == 2
    assert "train (3)" in " ".join(note.text for note in later.notes)


def test_a_class_added_to_coco_splits_has_one_id_and_no_other_class_has_it(root):
    dataset = datasets.coco_splits(root)
    files = [root / split / "_annotations.coco.json" for split in ("train", "valid")]
    for opened, names in (files[0], ["glove"]), (dataset, ["boot", "glove"]), (files[0], ["boot"]):
        review = reviewer.load(opened)
        for name in names:
            review.add_label(0, review.add_class(name), BOX, box_as_mask=True)
        review.save()
    train, valid = (
        {c["name"]: c["id"] for c in json.loads(file.read_bytes())["categories"]} for file in files
    )
    assert train == valid
    assert len(set(train.values())) == 5


def test_a_class_of_one_split_can_be_given_in_another(root):
    review = reviewer.load(dataset := datasets.voc_splits(root), split="train")
    review.show_splits("val")
    review.add_label(0, "vest", BOX, box_as_mask=True)
    review.save()
    assert "vest" in reviewer.load(dataset, split="val").classes


@pytest.mark.parametrize("kind", ["yolo", "coco"])
def test_convert_gives_every_split_the_same_class_ids(kind, root, tmp_path):
    dataset, lists = datasets.voc_splits(root), []
    for split in "train", "val":
        assert (
            main(["convert", str(dataset), "--split", split, "--to", kind, "-o", str(tmp_path / split)]) == 0
        )
        lists.append(reviewer.load(tmp_path / split).classes)
    assert lists[0] == lists[1] == ("helmet", "vest", "安全帽")


@pytest.mark.parametrize("kind", ["yolo", "coco", "voc"])
@pytest.mark.parametrize("build", WITH_SPLITS)
def test_convert_writes_several_splits_at_once(build, kind, root, tmp_path):
    dataset, out = build(root), tmp_path / "out"
    options = ["--all-splits", "--to", kind, "--shape", "box", "--copy-photos"]
    assert main(["convert", str(dataset), *options, "-o", str(out)]) == 0
    for split in "train", "val":
        written = reviewer.load(out, split=split)
        assert all(written.images.paths)
        rows = [(row[0].rpartition("/")[2], *row[1:]) for row in described(written.labels)]
        assert rows == described(reviewer.load(dataset, split=split).labels)
    if kind == "yolo":
        config = yaml.safe_load((out / "data.yaml").read_bytes())
        assert (config["train"], config["val"][:10]) == ("images/train", "images/val")


@pytest.mark.parametrize("build", WITH_SPLITS)
def test_the_figures_of_each_split_are_those_of_scoring_it_alone(build, root, tmp_path, capsys):
    dataset = build(root)
    both = perfect(dataset, ["train", "val"], tmp_path / "both.json", every=2)
    review = reviewer.load(dataset, both, split=["train", "val"])
    assert not review.scores().cautions
    arguments = ["score", str(dataset), "-p", str(both), "--split", "train", "--split", "val"]
    assert main([*arguments, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    for name, members in review.images.splits.items():
        labels, predictions = (
            table.take(members[table.image]) for table in (review.labels, review.predictions)
        )
        alone = reviewer.evaluate(labels, predictions)
        assert 0 < alone.map50 < 1
        assert printed["splits"][name]["coco"] == review.scores(split=name).coco == alone.coco
    assert sum(split["fn"] for split in printed["splits"].values()) == printed["fn"]
    assert main(arguments) == 0
    assert "Split" in capsys.readouterr().out


@pytest.mark.parametrize("build", WITH_SPLITS)
def test_one_splits_predictions_never_land_on_another_with_the_same_names(build, root, tmp_path):
    dataset = build(root)
    train = perfect(dataset, "train", tmp_path / "train.json")
    review = reviewer.load(dataset, train, split=["val", "train"])
    assert (review.scores().map50, review.scores().fp) == (1, 0)
    assert review.scores().images == review.images.splits["train"].sum()
    assert "are not scored" in review.scores().cautions[0]
    assert split_table(review.scores(), None)["fn"].values == [None, 0]
    gate = ["score", str(dataset), "-p", str(train), "--split", "val", "--split", "train"]
    assert main([*gate, "--fail-under", "map50=0.5"]) == 2

    review = reviewer.load(dataset, train, split="train")
    review.show_splits(named(review, "val"))
    assert (len(review.predictions), review.scores().images) == (0, 0)
    review.add_run(review.read_run(perfect(dataset, "val", tmp_path / "val.json")))
    review.show_splits("train")
    assert (review.run.name, review.scores().map50) == ("train", 1)
    review.show_splits(named(review, "val"))
    assert (review.run.name, review.scores().map50) == ("val", 1)


def test_a_json_copy_of_several_coco_splits_is_one_file(root, tmp_path):
    review = reviewer.load(datasets.coco_splits(root), split="*")
    review.save_copy(tmp_path / "copy.json")
    assert len(json.loads((tmp_path / "copy.json").read_bytes())["annotations"]) == len(review.labels)


def test_a_file_of_several_splits_predictions_follows_the_switch(root, tmp_path):
    dataset = datasets.voc_splits(root)
    review = reviewer.load(dataset, perfect(dataset, "trainval", tmp_path / "all.json"), split="val")
    assert review.scores().left_out.rows == 9
    review.show_splits("train")
    assert (review.scores().tp, review.scores().fn, review.scores().cautions) == (9, 0, [])


@pytest.mark.parametrize("build", WITH_SPLITS)
def test_a_hand_off_goes_to_the_splits_that_it_was_made_on(build, root, tmp_path):
    theirs = reviewer.load(build(tmp_path / "theirs"), split="train")
    theirs.change_label(theirs.labels.ids[1], cls="helmet")
    theirs.export_review(tmp_path / "one.json")
    theirs.show_splits(named(theirs, "val"), "train")
    theirs.remove_label(theirs.labels.ids[0])
    theirs.set_reviewed(1)
    theirs.export_review(tmp_path / "two.json")
    assert [json.loads((tmp_path / name).read_bytes())["version"] for name in ("one.json", "two.json")] == [
        1,
        2,
    ]

    mine = reviewer.load(build(root))
    assert mine.merge_review(tmp_path / "one.json").edits == 1
    result = mine.merge_review(tmp_path / "two.json")
    assert (result.edits, result.already, result.skipped) == (1, 1, [])
    assert (described(mine.labels), mine.reviewed.tolist()) == (
        described(theirs.labels),
        theirs.reviewed.tolist(),
    )


def test_a_split_that_does_not_exist_changes_nothing(root):
    review = reviewer.load(datasets.yolo_splits(root))
    with pytest.raises(InputError, match="val, train"):
        review.show_splits("night")
    with pytest.raises(InputError, match="not shown"):
        review.scores(split="train")
    assert review.splits == ("val",)


def test_all_splits_are_the_labelled_ones_each_once(root, tmp_path):
    assert reviewer.load(datasets.voc_splits(root), split="*").splits == ("val", "train")
    yolo = datasets.yolo_splits(tmp_path / "yolo")
    datasets.photos(yolo.parent / "images" / "test")
    yolo.write_text(yolo.read_text("utf-8") + "test: images/test\n", "utf-8")
    review = reviewer.load(yolo, split="all")
    assert (review.splits, review.all_splits) == (("val", "train"), ("val", "test", "train"))

    content, folder = datasets.coco(tmp_path / "coco"), tmp_path / "coco" / "annotations"
    folder.mkdir()
    for name in (
        "instances_train2017",
        "instances_val2017",
        "person_keypoints_train2017",
        "person_keypoints_val2017",
    ):
        (folder / f"{name}.json").write_bytes(content.read_bytes())
    content.unlink()
    assert [name.count("instances") for name in reviewer.load(folder.parent, split="all").splits] == [1, 1]


@pytest.mark.parametrize(
    ("splits", "expected", "guessed"),
    [
        (["验证集", "训练集"], {"train": ["训练集"], "val": ["验证集"]}, False),
        (["test", "train"], {"train": ["train"], "val": ["test"], "test": ["test"]}, True),
        (["day", "night"], {"train": ["night"], "val": ["day"]}, True),
    ],
)
def test_an_export_never_validates_on_training_images_unasked(splits, expected, guessed):
    assert yolo_roles(splits) == (expected, guessed)


def test_sharing_a_few_images_does_not_make_a_run_another_splits(root, tmp_path):
    dataset = datasets.voc_splits(root)
    with (root / "ImageSets" / "Main" / "train.txt").open("a", encoding="utf-8") as listed:
        listed.write("图 3\n")
    review = reviewer.load(dataset, perfect(dataset, "val", tmp_path / "val.json"), split="*")
    assert (review.run.splits, review.scores().left_out.images) == (("val",), 3)
    assert "3, in train" in review.scores().cautions[0]


def test_a_resumed_review_finds_the_split_of_added_or_replaced_predictions(root, tmp_path):
    dataset = datasets.coco_splits(root)
    review = reviewer.load(dataset, resume=True)
    review.add_run(review.read_run(path := perfect(dataset, "train", tmp_path / "run.json")))
    assert (review.run.splits, review.scores().images) == (("train",), 0)
    review.show_splits("train")
    assert review.scores().map50 == 1

    perfect(dataset, "val", path)
    review = reviewer.load(dataset, resume=True, split="train")
    assert (review.run.splits, review.scores().images) == (("valid",), 0)


def test_a_copy_holds_the_edits_of_a_split_that_is_not_shown(root, tmp_path):
    review = reviewer.load(datasets.yolo_splits(root), split="train")
    review.remove_label(0)
    review.show_splits(["val"])
    review.save_copy(tmp_path / "copy")
    assert len((tmp_path / "copy" / "labels" / "train" / "图 0.txt").read_text().splitlines()) == 1


def test_a_split_that_has_become_unreadable_does_not_block_the_others(root):
    review = reviewer.load(datasets.coco_splits(root), resume=True)
    (root / "valid" / "_annotations.coco.json").write_text('{"images": [], "annotations": [')
    review.show_splits("train")
    assert review.loaded_splits == ("train",)


@pytest.mark.parametrize("folder", ["{}/labels", "{}"])
def test_a_folder_of_text_predictions_for_each_split_is_one_run(folder, root, tmp_path):
    dataset = datasets.yolo_splits(root)
    for split in "train", "val":
        perfect(dataset, split, tmp_path / "run" / folder.format(split))
    scores = reviewer.load(dataset, tmp_path / "run", split="*").scores()
    assert (scores.fp, scores.fn, scores.images, scores.cautions) == (0, 0, 12, [])


def test_reports_give_each_splits_figures(root, tmp_path):
    dataset = datasets.yolo_splits(root)
    review = reviewer.load(dataset, perfect(dataset, "*", tmp_path / "half.json", every=2), split="*")
    for kind in ("json", "md", "html", "csv", "csv"):
        write_report(review, tmp_path / f"report.{kind}")
    missed = {name: review.scores(split=name).fn for name in review.splits}
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert {row["split"]: row["fn"] for row in report["splits"]} == missed
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as stream:
        assert Counter(row["split"] for row in csv.DictReader(stream)) == missed
    assert "| train | 6 |" in (tmp_path / "report.md").read_text("utf-8")
    assert '<th scope="row">train</th>' in (tmp_path / "report.html").read_text("utf-8")
