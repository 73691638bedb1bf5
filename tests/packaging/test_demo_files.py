import ast
import json

import numpy as np
import onnx
import pytest
import yaml
from pycocotools import mask

from reviewer.core.paths import resource

DEMO = resource("demo")
NAMES = yaml.safe_load((DEMO / "data.yaml").read_text())["names"]


def test_the_demo_is_small():
    assert 0 < sum(path.stat().st_size for path in DEMO.rglob("*") if path.is_file()) < 5_000_000


def test_the_detector_knows_the_datasets_classes():
    model = onnx.load(DEMO / "detector.onnx")
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    assert ast.literal_eval(metadata["names"]) == NAMES
    assert model.graph.output[0].type.tensor_type.shape.dim[1].dim_value == 4 + len(NAMES)


@pytest.mark.parametrize("mistake", json.loads((DEMO / "planted.json").read_text()), ids=lambda m: m["image"])
def test_the_labels_hold_each_planted_mistake(mistake):
    rows = np.loadtxt((DEMO / "labels" / mistake["image"]).with_suffix(".txt"))
    boxes = np.hstack([rows[:, 1:3] - rows[:, 3:] / 2, rows[:, 3:]]) * [960, 640, 960, 640]
    there = mask.iou(boxes, [mistake["box"]], [0])[:, 0] > 0.85
    count = {"missing": 0, "repeated": 2}.get(mistake["kind"], 1)
    assert [NAMES[int(kind)] for kind in rows[there, 0]] == [mistake["class"]] * count
