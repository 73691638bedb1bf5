"""Preparation and NMS, against slow and obvious versions."""

import cv2
import numpy as np
import pytest

from reviewer.inference.detect.candidates import PhotoCandidates, as_records, chosen, ranked
from reviewer.inference.detect.letterbox import Placement, Preparer
from reviewer.inference.detect.results import ROW
from reviewer.inference.detect.selection import Selection
from reviewer.inference.layouts.base import Candidates, Floor
from reviewer.inference.profile import NO_EXTRAS, Feed
from reviewer.metrics.overlap import box_iou


def records(corners, *columns):
    return as_records(Candidates(corners, *columns, corners[:, :0]), NO_EXTRAS, (99, 99))


@pytest.mark.parametrize("seed", range(20))
def test_nms_is_greedy_within_images_and_classes(seed):
    random = np.random.default_rng(seed)
    count, limit, threshold = random.integers(0, 600), random.integers(1, 60), random.uniform(0.1, 0.8)
    boxes = np.hstack([random.uniform(0, 25, (count, 2)), random.uniform(20, 40, (count, 2))])
    image = np.sort(random.choice([0, 1, 3], count, p=[0.7, 0.05, 0.25]))
    cls, score = random.geometric(random.uniform(0.2, 1), count), random.integers(1, 50, count) / 50
    kept = {0: [], 1: [], 3: []}
    for row in np.argsort(-score, kind="stable"):
        before = kept[image[row]]
        if all(cls[row] != cls[other] or box_iou(boxes[row], boxes[other]) <= threshold for other in before):
            before.append(row)
    rows = [row for each in kept.values() for row in each[:limit]]
    corners = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])
    each = ranked(records(corners, score, cls, cls == 1), image, 4, 1000)
    photos = [PhotoCandidates(Placement((99, 99), (99, 99), (0, 0)), part) for part in each]
    found = [np.frombuffer(one.rows, ROW) for one in chosen(photos, Selection(0, threshold, limit, False))]
    assert np.concatenate(found)["xywh"] == pytest.approx(boxes[rows], abs=1e-4)
    assert np.arange(4).repeat([len(one) for one in found]).tolist() == image[rows].tolist()


def test_a_cut_to_the_best_candidates_keeps_as_many_best_classes():
    score, corners = np.linspace(1, 0.1, 10), np.tile([0, 0, 5, 5], (10, 1))
    (rows,) = ranked(records(corners, score, np.arange(10), np.arange(10) % 2 == 0), np.zeros(10, int), 1, 3)
    assert rows["cls"].tolist() == [0, 1, 2, 4]


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize(
    ("feed", "resized", "border"),
    [
        (Feed((64, 48)), (64, 39), (4, 5, 0, 0)),
        (Feed((64, 48), "bgr", "0-255", "corner"), (64, 38), (0, 10, 0, 0)),
        (Feed((64, 48), scaling="imagenet", padding="stretch"), (64, 48), (0, 0, 0, 0)),
        (Feed((160, 32), "bgr", "imagenet", grey=128), (53, 32), (0, 0, 53, 54)),
    ],
)
def test_preparation(feed, resized, border, dtype):
    photo = np.random.default_rng(0).integers(0, 256, (61, 101, 3), np.uint8)
    padded = cv2.copyMakeBorder(
        cv2.resize(photo, resized), *border, cv2.BORDER_CONSTANT, value=[feed.grey] * 3
    )
    rgb = padded[..., ::-1] / (1 if feed.scaling == "0-255" else 255)
    if feed.scaling == "imagenet":
        rgb = (rgb - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    planes = np.full((3, *feed.size[::-1]), np.nan, dtype)
    Preparer(feed, np.dtype(dtype)).write(photo, planes)
    expected = rgb if feed.colour == "rgb" else rgb[..., ::-1]
    assert planes.transpose(1, 2, 0) == pytest.approx(expected, abs=2e-3 if dtype == np.float16 else 1e-5)


def test_grey_and_signed_inputs():
    planes = np.zeros((1, 8, 8), np.int8)
    Preparer(Feed((8, 8)), planes.dtype).write(np.full((1, 900, 3), (0, 0, 255), np.uint8), planes)
    assert planes[0, :, 0].tolist() == [114 - 128] * 3 + [76 - 128] + [114 - 128] * 4


def test_of_listed_rows_with_one_box_the_best_is_marked():
    random = np.random.default_rng(0)
    corners, score = random.integers(0, 3, (300, 4)).astype(float), random.permutation(300) / 300
    found = Floor(0.1).listed(corners, score, np.zeros(300))
    expected = [s == score[(corners == box).all(axis=1)].max() for box, s in zip(*found[:2], strict=True)]
    assert (found.best.tolist(), found.score.tolist()) == (expected, score[score > 0.1].tolist())
