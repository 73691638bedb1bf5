"""A second scoring of the same masks decodes none, and any change is still seen."""

import json
import shutil
import time

import pytest

import reviewer
from reviewer.core.shapes import masks
from reviewer.metrics.overlap.masks import MaskOverlap
from reviewer.review.runs import mask_cache


def test_overlaps_come_from_the_cache_until_a_mask_changes(data, tmp_path, monkeypatch):
    monkeypatch.setattr(mask_cache, "FEWEST_ROWS", 1)
    monkeypatch.setattr(masks, "_AT_ONCE", 64)
    labels = shutil.copyfile(data / "coco-val50" / "instances.json", tmp_path / "instances.json")
    predictions = data / "shapes" / "coco-val50" / "predictions" / "yolo11n-seg.json"
    time.sleep(0.05)  # A file that has only just changed is not cached.
    first = reviewer.load(labels, predictions).scores().coco
    with monkeypatch.context() as patch:
        patch.setattr(MaskOverlap, "compare", lambda *_: pytest.fail("masks were compared"))
        patch.setattr(masks, "_segmentation", lambda *_: pytest.fail("a label was parsed"))
        assert reviewer.load(labels, predictions).scores().coco == first
    content = json.loads(labels.read_text())
    for label in content["annotations"][::2]:
        if isinstance(label["segmentation"], list):
            label["segmentation"] = [ring[:6] for ring in label["segmentation"]]
    labels.write_text(json.dumps(content))
    review = reviewer.load(labels, predictions)
    assert review.scores().coco == reviewer.evaluate(review.labels, review.predictions).coco != first
