import json

import numpy as np
import pytest

import reviewer
from tests.formats.samples import load, run


@pytest.mark.parametrize(
    ("name", "folder", "predictions"),
    [
        ("ppe", "ppe", "predictions.json"),
        ("coco-val50/yolov8n", "coco-val50", "predictions/yolov8n.json"),
        ("coco-val50/yolox-nano", "coco-val50", "predictions/yolox-nano.json"),
    ],
)
def test_scores_equal_pycocotools(data, name, folder, predictions):
    expected = json.loads((data / "expected.json").read_text())[name]
    dataset, found = load(data / folder), run(data / folder, data / folder / predictions)
    counts = [len(dataset.images), len(dataset.labels), len(found.predictions)]
    assert counts == [expected[key] for key in ("images", "labels", "predictions")]
    assert reviewer.evaluate(dataset.labels, found.predictions).coco == pytest.approx(
        expected["coco"], abs=1e-12
    )


@pytest.mark.parametrize(
    ("folder", "predictions", "protocol", "iou", "expected"),
    [
        ("voc2007", "yolov2", "voc07", 0.5, pytest.approx(0.7213806028, abs=1e-9)),
        ("published/padilla", "detections", "voc", 0.3, pytest.approx(0.2457, abs=1e-4)),
        ("published/cocoapi", "results.json", "coco", 0.5, pytest.approx(0.697, abs=1e-3)),
    ],
)
def test_published_figures(data, folder, predictions, protocol, iou, expected):
    labels, found = load(data / folder).labels, run(data / folder, data / folder / predictions)
    assert reviewer.evaluate(labels, found.predictions, protocol=protocol, iou=iou).ap == expected


@pytest.mark.parametrize(
    ("name", "images", "labels"),
    [
        ("roboflow-coco", 2, 10),
        ("roboflow-yolo", 2, 10),
        ("labelme", 3, 9),
        ("label-studio/data.json", 2, 4),
        ("label-studio/data_obb.json", 3, 25),
    ],
)
def test_tools_own_samples_open_without_repair(data, name, images, labels):
    dataset = load(data / "formats" / name)
    assert (len(dataset.images), len(dataset.labels)) == (images, labels)
    assert [note for note in dataset.notes if note.level == "warning"] == []


def fractions(labels):
    size = np.nan_to_num(labels.images.size, nan=1000)[labels.image]
    boxes = labels.xywh / np.tile(size, 2)
    keys = [
        (labels.images.names[image], labels.classes[cls])
        for image, cls in zip(labels.image, labels.cls, strict=True)
    ]
    order = sorted(range(len(keys)), key=lambda row: (keys[row], boxes[row] @ np.sqrt([2, 3, 5, 7])))
    return [keys[row] for row in order], boxes[order]


@pytest.mark.parametrize("name", ["cvat.xml", "voc", "darknet", "openimages.csv"])
def test_five_formats_give_the_same_boxes(data, name):
    expected, found = (fractions(load(data / "formats/same-boxes" / n).labels) for n in ("coco.json", name))
    assert found[0] == expected[0]
    assert np.abs(found[1] - expected[1]).max() < 1e-5
