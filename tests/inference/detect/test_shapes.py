"""Masks, keypoints and rotated boxes from live models, against dense and obvious versions and Ultralytics."""

import json
import shutil
from math import pi

import cv2
import numpy as np
import pytest
from pycocotools import mask as coco_mask

import reviewer
from reviewer.cli import main
from reviewer.core.paths import cache_dir
from reviewer.core.photos import decode
from reviewer.core.shapes import Rotated
from reviewer.core.shapes.run_lengths import strings
from reviewer.core.tables import Images, Labels
from reviewer.inference.detect import masks
from reviewer.inference.detect.nms import suppress_rotated
from reviewer.inference.jobs.job import Job
from reviewer.inference.runtime.network import Network
from reviewer.inference.settings import ModelSettings
from reviewer.metrics.overlap.rotated import Gaussians
from tests.inference.graphs import dataset, replaying
from tests.inference.layouts.test_layouts import CENTRE, CORNERS, NAMES, table, v8

PERSON = "000000252219.jpg"


@pytest.mark.parametrize("seed", range(20))
def test_masks_are_the_enlarged_logits_inside_their_boxes(monkeypatch, seed):
    monkeypatch.setattr(masks, "_AT_ONCE", 300)
    random = np.random.default_rng(seed)
    (width, height), (left, top) = random.integers(5, 90, 2), random.integers(0, 9, 2)
    prototypes, coefficients = random.normal(size=(3, 11, 14)).astype(np.float32), random.normal(size=(9, 3))
    corners = np.sort(random.uniform(-9, 99, (9, 2, 2)).clip(0, (width, height)), axis=1).reshape(9, 4)
    extent = np.array([-left, -top, width + left, height + top], float)
    runs = masks.assembled(prototypes.T, extent, coefficients.astype(np.float32), corners, height)
    text, first = strings(runs, width * height)
    y, x = np.indices((height, width))
    for box, (x1, y1, x2, y2) in enumerate(corners):
        logits = np.tensordot(coefficients[box], prototypes.astype(float), 1)
        enlarged = cv2.resize(logits, (width + 2 * left, height + 2 * top))[top:, left:][:height, :width]
        expected = (enlarged > 0) & (x1 <= x) & (x < x2) & (y1 <= y) & (y < y2)
        assert text[first[box] : first[box + 1]] == coco_mask.encode(np.asfortranarray(expected))["counts"]


@pytest.mark.parametrize("seed", range(10))
def test_any_better_rotated_box_suppresses(seed):
    random = np.random.default_rng(seed)
    boxes = Rotated.from_rectangles(random.uniform((0, 0, 2, 2, -pi), (30, 30, 40, 12, pi), (120, 5)))
    image, cls, limit = (
        np.sort(random.integers(0, 2, 120)),
        random.integers(0, 2, 120),
        random.uniform(0.1, 0.5),
    )
    one, other = np.indices((120, 120)).reshape(2, -1)
    over = (Gaussians(boxes, boxes).iou(one, other, False, 0) >= limit).reshape(120, 120)
    lost = np.tril(over & (image[:, None] == image) & (cls[:, None] == cls), -1).any(axis=1)
    assert 0 < lost.sum() < 120
    assert suppress_rotated(boxes.corners, image, cls, limit).tolist() == np.flatnonzero(~lost).tolist()


@pytest.fixture
def shape_of(tmp_path):
    """The one shape that a model finds in a 200×100 photo, which is scaled by 0.32 and lies 16 down."""

    def shape_of(*outputs, frame=np.nan, **metadata):
        labels = dataset(tmp_path, size=frame)
        found = Job(replaying(tmp_path / "m.onnx", *outputs, **metadata), labels).run().predictions
        assert found.cls.tolist() == [1]
        return found.shapes

    return shape_of


def listed(box, *extras):
    return table((1, 300, 6 + len(extras)), np.s_[0, 0], (*box, 0.9, 1, *extras))


@pytest.mark.parametrize(
    ("output", "metadata"),
    [
        (v8(pi / 2), {}),
        (v8(pi / 2), {"task": "obb"}),
        (listed(CENTRE, pi / 2), {"task": "obb", "end2end": True}),
    ],
)
def test_a_rotated_box_turns_clockwise_about_its_centre(shape_of, output, metadata):
    shapes = shape_of(output, **metadata)
    assert shapes.rotated.rectangles().tolist() == [pytest.approx([75, 56.25, 100, 62.5, pi / 2], abs=1e-3)]
    assert shapes.derived


@pytest.mark.parametrize("make", [v8, lambda *extras: listed(CORNERS, *extras)])
def test_keypoints_with_and_without_a_confidence(shape_of, make):
    for metadata in ({}, {"names": NAMES, "kpt_shape": [2, 3]}):
        found = shape_of(make(16, 32, 0.5, 8, 24, 0.25), **metadata)
        assert found.record(0).keypoints == (50, 50, 0.5, 25, 25, 0.25)
    found = shape_of(make(16, 32, 8, 24), names=NAMES, kpt_shape=[2, 2], frame=(400, 200))
    assert found.record(0).keypoints == (100, 100, 1, 50, 50, 1)


@pytest.mark.parametrize(
    "output",
    [v8(1, -1), listed(CORNERS, 1, -1), table((1, 252, 10), np.s_[0, 7], (*CENTRE, 0.9, 0, 1, 0, 1, -1))],
)
@pytest.mark.parametrize("times", [1, 2])
def test_a_mask_is_cut_to_its_box_in_the_labels_pixels(shape_of, output, times):
    prototypes = np.full((1, 2, 16, 16), 0.5)
    prototypes[0, 0] = np.arange(16) < 8  # The left half of the input, and so of the photo.
    found = shape_of(output, prototypes, names=NAMES, frame=(200 * times, 100 * times))
    assert found.bounds().tolist() == [[25 * times, 25 * times, 75 * times, 63 * times]]
    assert found.area().tolist() == [75 * 63 * times**2]


def live(data, source, model, **options):
    return reviewer.load(data / source, model=data / "shapes" / "models" / f"{model}.onnx", **options)


def test_masks_reach_ultralytics_figure(data):
    scores = live(data, "coco-val50/instances.json", "yolo11n-seg").scores()
    assert (scores.shape, scores.map50_95) == ("mask", pytest.approx(0.3563, abs=0.002))


def test_keypoints_reach_ultralytics_figure(data):
    photos = data / "coco-val50" / "images"
    scores = live(data, "shapes/coco-val50/person_keypoints.json", "yolov8n-pose", images=photos).scores()
    assert (scores.shape, scores.map50_95) == ("keypoints", pytest.approx(0.5584, abs=0.002))


@pytest.mark.parametrize("model", ["yolo26n-obb", "yolo26n-obb-raw"])
def test_rotated_boxes_reach_the_devkits_figure(data, model):
    scores = live(data, "shapes/dota8", model, split=["train", "val"], protocol="dota").scores()
    assert (scores.shape, scores.ap) == ("rotated", pytest.approx(0.9722, abs=0.01))


def few(data, count):
    paths = sorted((data / "coco-val50" / "images").iterdir())[:count]
    return Labels.build(Images.build([path.name for path in paths], paths), [], [], [], [])


def test_masks_with_nms_inside_are_ultralytics_own(data):
    labels = few(data, 4)
    found = Job(data / "shapes" / "models" / "yolo11n-seg-nms.onnx", labels).run().predictions
    (saved,) = (data / "shapes" / "coco-val50" / "predictions").glob("*-nms-predict.json")
    theirs = json.loads(saved.read_text())
    assert len(found) > 5
    for row in range(len(found)):
        shape, number = found.shapes.record(row), int(labels.images.names[found.image[row]][:-4])
        others = [one["segmentation"] for one in theirs if one["image_id"] == number]
        ours = {"size": shape.size[::-1], "counts": shape.runs}
        assert coco_mask.iou([ours], others, [0] * len(others)).max() > 0.97


@pytest.mark.parametrize("model", ["yolo11n-seg", "yolov8n-pose"])
def test_shapes_in_tiles_lie_where_the_photo_was_pasted(data, tmp_path, monkeypatch, model):
    model, photo = (
        data / "shapes" / "models" / f"{model}.onnx",
        decode(data / "coco-val50" / "images" / PERSON),
    )
    cv2.imwrite(str(tmp_path / "a.png"), photo)
    cv2.imwrite(str(tmp_path / "b.png"), np.pad(photo, ((100, 0), (700, 0), (0, 0)), constant_values=114))
    labels = Labels.build(Images.build("ab", [tmp_path / "a.png", tmp_path / "b.png"]), [], [], [], [])
    found = Job(model, labels, ModelSettings(tiles=640)).run().predictions
    bounds = found.shapes.bounds()
    near = np.abs(bounds[(found.image == 1) & (found.score > 0.5)] - (700, 100, 0, 0) - bounds[0]).max(axis=1)
    assert near.min() < 10

    def records():
        table = (
            Job(model, labels, ModelSettings(tiles=640, nms_iou=0.3, min_confidence=0.05)).run().predictions
        )
        return [table.shapes.record(row) for row in range(len(table))]

    with monkeypatch.context() as patch:
        patch.setattr(Network, "run", lambda *_: pytest.fail("the network ran"))
        derived = records()
    shutil.rmtree(cache_dir())
    assert derived == records()


def test_masks_are_not_made_for_labels_that_have_none(data, tmp_path):
    (tmp_path / "images").mkdir()
    (tmp_path / "labels").mkdir()
    shutil.copyfile(data / "coco-val50" / "images" / PERSON, tmp_path / "images" / "a.jpg")
    (tmp_path / "labels" / "a.txt").write_text("0 0.5 0.5 0.2 0.2")
    assert live(data, tmp_path, "yolo11n-seg").predictions.shapes is None


@pytest.mark.parametrize("output", ["out.json", "out"])
@pytest.mark.parametrize(
    ("model", "shape"), [("yolo11n-seg", "mask"), ("yolov8n-pose", "keypoints"), ("yolo26n-obb", "rotated")]
)
def test_predict_keeps_the_shape(data, tmp_path, model, shape, output):
    source = data / "coco-val50" / "images" / PERSON
    source = min((data / "shapes" / "dota8" / "images").rglob("*.jpg")) if shape == "rotated" else source
    (tmp_path / "set" / "images").mkdir(parents=True)
    shutil.copyfile(source, tmp_path / "set" / "images" / "a.jpg")
    given = [
        "--model",
        data / "shapes" / "models" / f"{model}.onnx",
        "--min-conf",
        0.25,
        "-o",
        tmp_path / output,
    ]
    assert main(["predict", *map(str, [tmp_path / "set" / "images", *given])]) == 0
    ran = live(data, tmp_path / "set", model, model_settings=ModelSettings(min_confidence=0.25)).predictions
    saved = reviewer.load(tmp_path / "set", tmp_path / output).predictions
    assert saved.shapes.serves_as(shape)
    assert saved.shapes.bounds() == pytest.approx(ran.shapes.bounds(), abs=1.5)
