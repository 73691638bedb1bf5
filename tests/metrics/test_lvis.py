"""The `lvis` protocol against a slow and obvious version, and ignore regions."""

import json

import numpy as np
import pytest

import reviewer
from reviewer.analysis.explain import explain
from reviewer.analysis.subset_ap import counted
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.disagreement import Disagreement
from reviewer.metrics.match import Status
from tests.formats.samples import photo, write
from tests.metrics.lvis_scenes import lvis_scene
from tests.metrics.scenes import plain_iou


def plain_flags(file, results, cls, iou, cap=300):
    """(score, is a TP) of each prediction of a class that counts, best first."""
    flags = []
    for image in file["images"]:
        own = sorted((r for r in results if r["image_id"] == image["id"]), key=lambda r: -r["score"])[:cap]
        free = [
            a["bbox"] for a in file["annotations"] if (a["image_id"], a["category_id"]) == (image["id"], cls)
        ]
        if not free and cls not in image["neg_category_ids"]:
            continue
        for result in (r for r in own if r["category_id"] == cls and r["bbox"][2] * r["bbox"][3]):
            best = max(reversed(free), key=lambda box: plain_iou(result["bbox"], box, 0), default=None)
            if best and plain_iou(result["bbox"], best, 0) >= iou:
                free.remove(best)
                flags.append((result["score"], True))
            elif cls not in image["not_exhaustive_category_ids"]:
                flags.append((result["score"], False))
    return sorted(flags, key=lambda flag: -flag[0])


def plain_ap(file, results, cls, iou):
    if not (wanted := sum(a["category_id"] == cls for a in file["annotations"])):
        return None
    found = np.cumsum([true for _, true in plain_flags(file, results, cls, iou)])
    precision = found / np.arange(1, len(found) + 1)
    return np.mean([precision[found / wanted >= level].max(initial=0) for level in np.linspace(0, 1, 101)])


def opened(folder, seed, **options):
    file, results = lvis_scene(seed)
    write(folder, {"lvis_v1_val.json": file, "pred.json": results})
    return file, results, reviewer.load(folder / "lvis_v1_val.json", folder / "pred.json", **options)


@pytest.mark.parametrize("seed", range(8))
def test_lvis_is_the_default_and_agrees_with_the_plain_rules(tmp_path, seed):
    file, results, review = opened(tmp_path, seed)
    ids = [category["id"] for category in file["categories"]]
    for iou in (0.5, 0.8):
        scores = review.scores(iou, 0.3)
        assert scores.protocol == "lvis"
        assert [row.ap for row in scores.classes] == pytest.approx(
            [plain_ap(file, results, c, iou) for c in ids]
        )
        flags = [flag for cls in ids for flag in plain_flags(file, results, cls, iou, cap=None)]
        fps = sum(score >= 0.3 and not true for score, true in flags)
        assert scores.fp == len(scores.false_positives) == fps
        assert scores.sweep().fp[-1] == sum(not true for _, true in flags)
        capped = [true for cls in ids for _, true in plain_flags(file, results, cls, iou)]
        assert len(counted(scores.match).fps) == capped.count(False)
    rare = [row.map50_95 for row in scores.classes[::3] if row.map50_95 is not None]
    assert scores.as_dict()["by_frequency"]["rare"] == pytest.approx(np.mean(rare))


def test_an_edit_scores_as_the_saved_file_does(tmp_path):
    file, results, review = opened(tmp_path, 3)
    before = review.scores().coco
    for image, cls in np.ndindex(3, 5):
        review.add_label(image, cls, (20 * cls, 10, 60, 60))
        assert review.scores().coco == reviewer.evaluate(review.labels, review.run.predictions).coco
    review.add_label(0, review.add_class("new"), (1, 1, 9, 9))
    review.save()
    saved = json.loads((tmp_path / "lvis_v1_val.json").read_text())
    assert saved["images"] == file["images"]
    assert saved["categories"][-1]["frequency"] == "r"
    expected = [plain_ap(saved, results, category["id"], 0.5) for category in saved["categories"]]
    assert [row.ap for row in review.scores().classes] == pytest.approx(expected)
    assert review.scores().coco != before


def test_a_merged_class_keeps_the_lists_of_its_members(tmp_path):
    file, results, review = opened(tmp_path, 1, merge={"c0": "both", "c1": "both"})
    for item in (*file["annotations"], *results):
        item["category_id"] = max(item["category_id"], 3)
    for image in file["images"]:
        image |= {key: [max(cls, 3) for cls in ids] for key, ids in image.items() if key.endswith("_ids")}
    assert review.scores().classes[0].ap == pytest.approx(plain_ap(file, results, 3, 0.5))


def test_only_verified_images_are_negatives_and_the_others_are_explained(tmp_path):
    file, _, review = opened(tmp_path, 2)
    scores = review.scores(conf=0)
    negatives = [
        sum(c["id"] in image["neg_category_ids"] for image in file["images"]) for c in file["categories"]
    ]
    assert scores.presence.negatives.tolist() == negatives
    assert "LVIS ignores it" in explain(scores, prediction=scores.match.excused[0]).text


def test_the_way_from_coco_to_lvis_adds_up(tmp_path):
    review = opened(tmp_path, 4)[2]
    tools = Disagreement(review.scores())
    assert tools.steps("coco", "lvis")[-1].figures["map50"] == review.scores().map50
    assert tools.steps("lvis", "coco")[-1].figures == tools.figures(tools.protocols["coco"])


def test_photos_are_found_in_the_folders_of_both_coco_splits(tmp_path):
    write(tmp_path, {f"{name}2017/{n:012}.jpg": photo((500, 500)) for name, n in (("val", 1), ("train", 2))})
    paths = opened(tmp_path, 0)[2].labels.images.paths
    assert paths[:2] == [
        str(tmp_path / "val2017" / f"{1:012}.jpg"),
        str(tmp_path / "train2017" / f"{2:012}.jpg"),
    ]


@pytest.mark.parametrize("protocol", ["coco", "voc", "ultralytics"])
def test_an_ignore_region_absorbs_every_class_but_never_outbids_a_label(protocol):
    images, classes = Images.build(["a.jpg"], size=500), ["car", "van", "DontCare"]
    boxes = [(0, 0, 200, 200), (10, 10, 40, 40), (300, 0, 100, 100)]
    labels = Labels.build(images, classes, [0] * 3, [2, 0, 0], boxes, crowd=[True, False, True])
    boxes = [(10, 10, 40, 42), (100, 100, 30, 30), (120, 20, 30, 30), (190, 0, 40, 40), (310, 10, 30, 30)]
    predictions = Predictions.build(images, classes, [0] * 5, [0, 0, 1, 1, 1], boxes, [0.9] * 5)
    inside = Status.FP if protocol == "ultralytics" else Status.IGNORED
    scores = reviewer.evaluate(labels, predictions, protocol=protocol)
    assert scores.prediction_status().tolist() == [Status.TP, inside, inside, Status.FP, Status.FP]
