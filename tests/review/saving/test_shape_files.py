"""The text that Save writes for a shape."""

import difflib
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from pycocotools.coco import COCO

import reviewer
from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import moved
from tests.formats import samples as s
from tests.review import datasets
from tests.review.datasets import raster, snapshot, turned

TRIANGLE = Shape(polygons=((20, 20, 60, 20, 20, 50),))


def new_lines(review, root):
    """Save, and return the lines that were not there."""
    before = snapshot(root)
    (path,) = review.save()
    old = before[path.relative_to(root).as_posix()].decode().splitlines()
    return [
        line[2:].strip()
        for line in difflib.ndiff(old, path.read_text("utf-8").splitlines())
        if line[0] == "+"
    ]


def test_a_yolo_polygon_keeps_the_text_of_its_other_vertices(tmp_path):
    review = reviewer.load(s.write(tmp_path, s.photos("") | {"a.txt": "0\t.10\t.20\t.3\t.20\t.2\t.600 \n"}))
    ring = review.labels.record(0).shape.polygons[0]
    review.change_label(0, shape=Shape(polygons=((*ring[:4], 70, 45, *ring[4:]),)))
    review.save()
    assert (tmp_path / "a.txt").read_text() == "0\t.10\t.20\t.3\t.20\t0.35\t0.45\t.2\t.600 \n"


def test_a_dota_row_changes_field_by_field(tmp_path):
    rows = "gsd:1\n1.0 1.0 9.0 1.0 9.0 5.0 1.0 5.0 ship 2\n1 1 9 1 9 5 1 5  small car\n"
    review = reviewer.load(s.write(tmp_path, {"labelTxt/a.txt": rows}))
    review.change_label(0, shape=Shape((1, 1, 9, 1, 9, 7.5, 1, 7.5)))
    review.change_label(1, cls="ship", difficult=True)
    review.add_label(0, "ship", (2, 2, 4, 4))
    assert new_lines(review, tmp_path) == [
        "1.0 1.0 9.0 1.0 9.0 7.5 1.0 7.5 ship 2",
        "1 1 9 1 9 5 1 5  ship 1",
        "2 2 6 2 6 6 2 6 ship 0",
    ]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pycocotools_finds_each_area_box_and_count_true(root):
    path = datasets.coco_poses(root)
    review, old = reviewer.load(path), COCO(path)
    review.change_label(0, shape=raster(30, 30, 20, 20))
    review.change_label(1, shape=Shape(polygons=((20, 20, 60, 20, 60, 50, 20, 50),)))
    review.change_label(2, shape=Shape(keypoints=(130, 30, 1, 140, 35, 2)))
    review.add_label(0, 0, shape=raster(5, 5, 9, 9))
    review.save()
    new = COCO(path)
    changed = [item for key, item in new.anns.items() if item != old.anns.get(key)]
    assert [item["num_keypoints"] for item in changed] == [1, 1, 2, 0]
    assert changed.pop(2) | {"keypoints": 0, "num_keypoints": 0} == old.anns[98] | {
        "keypoints": 0,
        "num_keypoints": 0,
    }
    for item in changed:
        y, x = np.nonzero(new.annToMask(item))
        assert (item["area"], item["bbox"]) == (len(x), [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1])


def test_coco_keeps_listed_counts_and_an_angle(tmp_path):
    file = s.coco_file()
    file["annotations"][0] |= {"segmentation": {"counts": [5, 5, 19990], "size": [100, 200]}, "iscrowd": 1}
    file["annotations"][1] |= {"obb": [50, 50, 20, 10, 0.5]}
    review = reviewer.load(s.write(tmp_path, {"labels.json": file}))
    for label in map(review.labels.record, range(2)):
        review.change_label(label.id, shape=moved(label.shape, 1, 0))
    review.save()
    first, second, *_ = json.loads((tmp_path / "labels.json").read_bytes())["annotations"]
    assert (first["segmentation"]["counts"], second["obb"]) == ([105, 5, 19890], [51, 50, 20, 10, 0.5])


def test_rolabelimg_objects_keep_their_type(root):
    review = reviewer.load(datasets.rolabelimg(root))
    review.change_label(1, shape=moved(review.labels.record(1).shape, 0, 2))
    review.add_label(0, 0, shape=Shape(turned(40, 30, 30, 30)))
    (path,) = review.save()
    _, second, _, new = ElementTree.parse(path).iter("object")
    assert (second.findtext("robndbox/angle"), second.find("bndbox")) == ("2.5", None)
    assert [node.text for node in new.find("robndbox")] == ["56", "42", "20", "10", "0.643501"]
    assert (new.findtext("type"), new.find("bndbox")) == ("robndbox", None)


def test_cvat_elements_keep_their_kind_and_what_else_they_hold(root):
    review = reviewer.load(datasets.cvat_shapes(root))
    old = [node for image in ElementTree.parse(root / "annotations.xml").iter("image") for node in image]
    for label in map(review.labels.record, range(4)):
        review.change_label(label.id, shape=moved(label.shape, 0, 2))
    pose = review.labels.record(4).shape
    review.change_label(4, shape=replace(pose, keypoints=(*pose.keypoints[:5], 0)))
    review.change_label(7, shape=TRIANGLE)
    review.save()
    new = [node for image in ElementTree.parse(root / "annotations.xml").iter("image") for node in image]

    def differences(one, other):
        return " ".join(sorted({name for name, _ in one.attrib.items() ^ other.attrib.items()}))

    assert list(map(differences, old[:5], new)) == ["ybr ytl", "points", "cy", "top", ""]
    assert list(map(differences, old[4], new[4])) == ["", "outside"]
    assert (new[7].tag, set(new[7].attrib), len(new[7])) == (
        "polygon",
        {"label", "id", "occluded", "points"},
        1,
    )


@pytest.mark.parametrize("kind", ["rotation", "oriented_rectangle"])
def test_a_new_labelme_rotated_box_is_spelt_like_the_others(tmp_path, kind):
    corners = np.reshape(turned(40, 30, 30, 30), (4, 2)).tolist()
    file = s.labelme_file("a", [{"label": "p", "points": corners, "shape_type": kind}])
    review = reviewer.load(s.write(tmp_path, s.photos("") | {"a.json": file}))
    review.add_label(1, 0, shape=review.labels.record(0).shape)
    (shape,) = json.loads(review.save()[0].read_bytes())["shapes"]
    assert (shape["shape_type"], shape["points"], "direction" in shape) == (kind, corners, kind == "rotation")


def test_a_moved_circle_is_still_a_circle(root):
    review = reviewer.load(datasets.labelme_shapes(root))
    review.change_label(4, shape=moved(review.labels.record(4).shape, 5, 0))
    assert new_lines(review, root) == ["85.0,", "50.0", "91.0,", "58.0"]
