"""Small datasets with shapes, on two photos of 400 × 200. Each function returns what `Driver.open` takes."""

import json

import cv2
import numpy as np

from reviewer.core.shapes import Rotated
from reviewer.core.shapes.run_lengths import Bitmap

SIZE = 400, 200
TRIANGLE = [20, 20, 120, 20, 20, 120]
RASTER = 200, 40, 60, 60
POSE = [60, 30, 2, 40, 90, 2, 80, 90, 1]
"""A head and two feet."""
RECTANGLE = 100, 100, 100, 40, np.pi / 6
QUADRILATERAL = [250, 40, 350, 60, 330, 150, 260, 110]


def raster(x, y, width, height):
    return {"size": SIZE[::-1], "counts": Bitmap(x, y, np.ones((height, width), bool)).encoded(SIZE)}


def corners(*rectangle):
    return Rotated.from_rectangles(np.array([rectangle], float)).corners.ravel().tolist()


def masks(root):
    """A triangle that is found, a raster that is found in part, and a prediction on nothing."""
    labels = [
        {"bbox": [15, 15, 110, 110], "area": 5000, "segmentation": [TRIANGLE]},
        {"bbox": RASTER, "area": 3600, "segmentation": raster(*RASTER)},
    ]
    results = [
        {"bbox": [15, 15, 110, 110], "segmentation": [TRIANGLE], "score": 0.9},
        {"bbox": RASTER, "segmentation": raster(200, 75, 60, 35), "score": 0.8},
        {"bbox": [300, 120, 40, 40], "segmentation": raster(300, 120, 40, 40), "score": 0.7},
    ]
    return _coco(root, labels, results)


def keypoints(root):
    """A pose that is found with its left foot astray, and one with only a head."""
    labels = [
        {"bbox": [30, 20, 60, 80], "area": 2400, "keypoints": POSE, "num_keypoints": 3},
        {"bbox": [230, 20, 60, 80], "area": 2400, "keypoints": [260, 30, 2, *[0] * 6], "num_keypoints": 1},
    ]
    results = [
        {"bbox": [30, 20, 60, 80], "keypoints": [60, 30, 0.9, 40, 170, 0.9, 80, 90, 0.9], "score": 0.9},
        {"bbox": [230, 20, 60, 80], "keypoints": [260, 30, 0.9, 240, 90, 0.9, 280, 90, 0.9], "score": 0.8},
    ]
    skeleton = {"keypoints": ["head", "left foot", "right foot"], "skeleton": [[1, 2], [1, 3]]}
    return _coco(root, labels, results, **skeleton)


def rotated(root):
    """In DOTA's format: a rectangle whose prediction is turned by 60°, and a quadrilateral that is found."""
    _photos(root)
    (root / "labelTxt").mkdir()
    rows = (" ".join(f"{value:.3f}" for value in row) for row in (corners(*RECTANGLE), QUADRILATERAL))
    (root / "labelTxt" / "a.txt").write_text("".join(f"{row} cat 0\n" for row in rows))
    (root / "labelTxt" / "b.txt").write_text("")
    (results := root.parent / "results").mkdir()
    rows = (" ".join(map(str, row)) for row in (corners(100, 100, 100, 40, np.pi / 2), QUADRILATERAL))
    (results / "Task1_cat.txt").write_text("".join(f"a 0.9 {row}\n" for row in rows))
    return root, results


def outlines(root):
    """The triangle as a YOLO row, with no predictions."""
    _photos(root)
    (root / "labels").mkdir()
    (root / "data.yaml").write_text("val: images\nnames: [cat]\n")
    fractions = (np.reshape(TRIANGLE, (-1, 2)) / SIZE).ravel()
    (root / "labels" / "a.txt").write_text(f"0 {' '.join(map(str, fractions))}\n")
    return root, ()


def _photos(root):
    (root / "images").mkdir(parents=True)
    for name in "ab":
        cv2.imwrite(str(root / "images" / f"{name}.png"), np.full((*SIZE[::-1], 3), 70, np.uint8))


def _coco(root, labels, results, **category):
    _photos(root)
    first = {"image_id": 1, "category_id": 1}
    document = {
        "images": [
            {"id": i + 1, "file_name": f"{n}.png", "width": 400, "height": 200} for i, n in enumerate("ab")
        ],
        "annotations": [{"id": i + 1, "iscrowd": 0, **first, **label} for i, label in enumerate(labels)],
        "categories": [{"id": 1, "name": "cat", **category}],
    }
    (root / "labels.json").write_text(json.dumps(document))
    (root.parent / "results.json").write_text(json.dumps([first | result for result in results]))
    return root / "labels.json", root.parent / "results.json"
