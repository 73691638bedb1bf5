"""Real masks, keypoints and rotated boxes, against the figures of the tools that own each format."""

import json
from dataclasses import replace

import numpy as np
import pytest

import reviewer
from reviewer.metrics.disagreement import Disagreement

INSTANCES, PEOPLE = "coco-val50/instances.json", "shapes/coco-val50/person_keypoints.json"
COCO = {
    "coco-val50/yolo11n-seg": (INSTANCES, None),
    "coco-val50/yolo11n-seg-predict": (INSTANCES, None),
    "coco-val50/yolo11n-seg-nms-predict": (INSTANCES, None),
    "coco-val50/yolov8n-pose": (PEOPLE, None),
    "cocoapi/segm": (
        "published/cocoapi/instances.json",
        "cocoapi/instances_val2014_fakesegm100_results.json",
    ),
    "xtcoco/keypoints": ("shapes/xtcoco/example_coco_val.json", "xtcoco/example_coco_preds.json"),
}
DOTA = [
    *("dota/yolo26n-obb", "dota/yolo26n-obb-raw", "dota8/yolo26n-obb", "dota8/yolo26n-obb-raw"),
    *("dota-large/yolo26n-obb", "dota-large/yolo26n-obb-tiled", "dota-task1"),
]


@pytest.fixture
def expected(data):
    return json.loads((data / "shapes/expected.json").read_text())


def run_of(data, key):
    folder, _, model = key.partition("/")
    return data / "shapes" / folder / (f"predictions/{model}.json" if model else "results")


@pytest.mark.parametrize("key", COCO)
def test_masks_and_keypoints_score_as_in_pycocotools(data, expected, tmp_path, key):
    labels, results = (
        data / COCO[key][0],
        data / "shapes" / COCO[key][1] if COCO[key][1] else run_of(data, key),
    )
    kind, shape = ("segm", "mask") if "segm" in expected[key] else ("keypoints", "keypoints")
    for _ in ("read", "cached"):
        review = reviewer.load(labels, results)
        assert review.scores().shape == shape
        assert review.scores().coco == pytest.approx(expected[key][kind], abs=1e-9)
    if "bbox" in expected[key]:
        review.set_shape("box")
        assert review.scores().coco == pytest.approx(expected[key]["bbox"], abs=1e-9)
        bare = [{k: v for k, v in item.items() if k != "bbox"} for item in json.loads(results.read_text())]
        (tmp_path / "bare.json").write_text(json.dumps(bare))
        figures = reviewer.load(labels, tmp_path / "bare.json").scores().coco
        assert figures == pytest.approx(expected[key][f"{kind}_without_bbox"], abs=1e-9)


@pytest.mark.parametrize("key", DOTA)
def test_rotated_boxes_score_as_in_the_devkit(data, expected, key):
    folder = data / "shapes" / key.partition("/")[0]
    review = reviewer.load(folder, run_of(data, key), protocol="dota", split="*")
    scores, wanted = review.scores(), expected[key]["devkit"]
    assert (scores.shape, scores.images, scores.labels) == ("rotated", wanted["images"], wanted["labels"])
    assert scores.ap == pytest.approx(wanted["map_11point"], abs=1e-9)
    by_class = {row.name.replace(" ", "-"): row.ap for row in scores.classes if row.ap is not None}
    assert by_class == pytest.approx(wanted["ap_11point"], abs=1e-9)
    exact = Disagreement(scores).figures(replace(review.protocol, interpolation="all points"))
    assert exact["ap"] == pytest.approx(wanted["map_allpoint"], abs=1e-9)


@pytest.mark.parametrize("key", ["dota8/yolo26n-obb", "dota8/yolo26n-obb-raw"])
def test_probiou_gives_what_ultralytics_prints(data, expected, key):
    scores = reviewer.load(
        data / "shapes/dota8", run_of(data, key), protocol="ultralytics", split="*"
    ).scores()
    printed = [expected[key]["ultralytics"][f"metrics/{name}(B)"] for name in ("mAP50", "mAP50-95")]
    assert [scores.map50, scores.map50_95] == pytest.approx(printed, abs=1e-3)
    steps = Disagreement(scores).steps("ultralytics", "dota")
    assert (steps[0].rule, steps[0].before) == ("Overlap", "ProbIoU of two Gaussians")
    assert steps[0].change["map50_95"] < -0.01
    assert steps[-1].figures["ap"] == pytest.approx(expected[key]["devkit"]["map_11point"], abs=1e-9)


def test_oks_by_box_gives_what_ultralytics_prints(data, expected):
    key = "coco-val50/yolov8n-pose"
    scores = reviewer.load(data / PEOPLE, run_of(data, key), protocol="ultralytics").scores()
    printed = [expected[key]["ultralytics"][f"metrics/{name}(P)"] for name in ("mAP50", "mAP50-95")]
    assert [scores.map50, scores.map50_95] == pytest.approx(printed, abs=1e-3)


def test_other_tools_files_open_without_repair(data):
    folder = data / "shapes/formats"
    painted, posed = (reviewer.load(folder / "cvat" / name) for name in ("masks-rotated.xml", "skeleton.xml"))
    turned, listed = reviewer.load(folder / "rolabelimg"), reviewer.load(folder / "x-anylabeling")
    assert not [note for one in (painted, posed, turned, listed) for note in one.notes if any(note.left_out)]
    shapes = painted.labels.shapes
    assert (shapes.mask.rasters.sum(), shapes.rotated.present.sum()) == (19, 7)
    assert np.array_equal(shapes.mask.bounds()[shapes.mask.rasters], painted.labels.xywh[shapes.mask.rasters])
    assert posed.labels.shapes.keypoints.present.sum() == 4
    assert turned.labels.shapes.area() == pytest.approx([207.4283 * 783.2257])
    dota = reviewer.load(data / "shapes/dota").labels
    own = dota.take(dota.in_image(dota.images.index["P1888.jpg"]))
    assert np.array_equal(listed.labels.shapes.rotated.corners, own.shapes.rotated.corners)
