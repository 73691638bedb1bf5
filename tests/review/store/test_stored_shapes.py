"""Releases up to 0.3 stored only boxes, and stretched a label's shape with its box on Save."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

import reviewer
from reviewer.core.shapes import Shape
from reviewer.core.shapes.rectangles import is_rectangle
from tests.review import datasets, shaped
from tests.review.datasets import snapshot
from tests.review.shaped import described

BOX = 10, 20, 60, 30


def as_released(root, **fields):
    """Rewrite the stored steps without their shapes."""
    with closing(sqlite3.connect(root / ".reviewer" / "review.sqlite")) as connection, connection:
        for row, text in connection.execute("SELECT rowid, edits FROM steps").fetchall():
            edits = [edit | fields for edit in json.loads(text)]
            for edit in edits:
                edit["now"].pop("shape", None)
            connection.execute("UPDATE steps SET edits = ? WHERE rowid = ?", (json.dumps(edits), row))


def saved_twice_over(path, root):
    """Save the stored edits, and check that nothing of them is left over and that they can be taken back."""
    before, review = snapshot(root), reviewer.load(path, resume=True)
    labels = review.labels
    review.save()
    script = reviewer.load(path)
    assert described(script.labels) == described(labels)
    assert "unsaved-edits" not in [note.code for note in script.notes]
    script.restore_originals()
    script.save()
    assert snapshot(root) == before
    return labels


@pytest.mark.parametrize(
    "build", [datasets.yolo_polygons, datasets.yolo_pose, shaped.coco_poses, shaped.voc_polygons]
)
def test_a_stored_box_edit_still_stretches_polygons_and_keypoints(root, build):
    path = build(root)
    review = reviewer.load(path, resume=True)
    first = review.labels.record(1)
    review.change_label(1, box=BOX)
    as_released(root)
    now = saved_twice_over(path, root).record(1)
    for old, new in zip(
        (*first.shape.polygons, first.shape.keypoints[:2]),
        (*now.shape.polygons, now.shape.keypoints[:2]),
        strict=True,
    ):
        shares = (np.reshape(old, (-1, 2)) - first.box[:2]) / first.box[2:]
        assert np.reshape(new, (-1, 2)) == pytest.approx(BOX[:2] + shares * BOX[2:], abs=1e-3)


def test_a_stored_box_edit_still_refits_a_rotated_box(root):
    path = shaped.yolo_obb(root)
    reviewer.load(path, resume=True).change_label(1, box=BOX)
    as_released(root)
    labels = saved_twice_over(path, root)
    assert is_rectangle(labels.shapes.rotated.corners[1], 1e-9)
    assert labels.shapes.bounds()[1] == pytest.approx(BOX)


def test_a_stored_new_box_is_still_a_rectangle_among_masks(root, coco):
    reviewer.load(coco, resume=True).add_label(5, 0, BOX, shape=shaped.raster(*BOX))
    as_released(root)
    assert saved_twice_over(coco, root).record(15).shape.polygons == ((10, 20, 70, 20, 70, 50, 10, 50),)


def test_a_stored_edit_keeps_its_label_now_that_ellipses_and_masks_are_read(root):
    path = shaped.cvat_shapes(root)
    reviewer.load(path, resume=True).change_label(5, box=BOX)
    as_released(root, label=0)
    reviewer.load(path, resume=True).change_label(3, cls=2)
    labels = saved_twice_over(path, root)
    assert (labels.record(5).box, labels.cls[3]) == (pytest.approx(BOX), 2)


def test_a_shape_follows_a_resized_photo(root):
    path = shaped.yolo_obb(root)
    review = reviewer.load(path, resume=True)
    review.change_label(0, shape=Shape(shaped.turned(*BOX)))
    Image.new("L", (400, 300)).save(root / "images/val/图 0.png")
    corners = reviewer.load(path, resume=True).labels.shapes.rotated.corners[0]
    assert corners == pytest.approx(review.labels.shapes.rotated.corners[0] * (2, 3))
