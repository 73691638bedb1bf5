"""An edit changes what it was asked to, and leaves the rest of a label alone."""

import math
from dataclasses import replace

import numpy as np
import pytest

import reviewer
from reviewer import InputError
from reviewer.core.shapes import Masks, Shape
from reviewer.core.shapes.editing import bitmap_of, bounds, distance, moved
from reviewer.core.shapes.rectangles import is_rectangle
from reviewer.core.shapes.run_lengths import Bitmap
from reviewer.review.errors import BoxAsMask
from tests.formats import samples as s
from tests.review import datasets, shaped
from tests.review.shaped import raster, turned

BOX = 10, 10, 30, 20
TRIANGLE = Shape(polygons=((20, 20, 60, 20, 20, 50),))
LEANING = Shape(turned(40, 30, 30, 30))
POSE = Shape(keypoints=(30, 30, 2, 40, 35, 1))


def record(review, label_id):
    return review.labels.record(int(review.labels.rows(label_id)))


def changed(review, label_id, **changes):
    review.change_label(label_id, **changes)
    return record(review, label_id)


@pytest.mark.parametrize("build", [datasets.yolo_pose, shaped.coco_poses, shaped.voc_polygons])
def test_a_box_beside_a_shape_changes_alone(root, build):
    review = reviewer.load(build(root))
    before = record(review, 1)
    after = changed(review, 1, box=BOX)
    assert (review.shape_is_derived(1), after.box, after.shape) == (False, BOX, before.shape)


def test_a_coco_box_follows_only_the_mask_that_it_bounded(root):
    review = reviewer.load(shaped.coco_poses(root))
    before = record(review, 1)
    after = changed(review, 1, shape=TRIANGLE)
    assert (after.box, after.area, after.shape.keypoints) == ((20, 20, 40, 30), 600, before.shape.keypoints)
    assert changed(review, 1, box=BOX).area == 600
    assert changed(review, 1, shape=moved(TRIANGLE, 5, 0)).box == BOX
    assert changed(review, 2, shape=POSE).box == record(reviewer.load(root), 2).box


DERIVED = [
    datasets.yolo_polygons,
    shaped.yolo_obb,
    shaped.dota,
    shaped.labelme_shapes,
    shaped.cvat_shapes,
]


@pytest.mark.parametrize("build", DERIVED)
def test_a_derived_box_moves_its_shape_but_a_models_box_cannot_bend_it(root, build):
    review = reviewer.load(build(root))
    for before in map(review.labels.record, range(5)):
        x, y, width, height = before.box
        after = changed(review, before.id, box=(x + 2, y + 3, width, height))
        assert review.shape_is_derived(before.id)
        assert distance(after.shape, moved(before.shape, 2, 3)) < 1e-9
        with pytest.raises(InputError, match="Edit the shape"):
            review.apply([(after, replace(after, box=BOX))], "Fix", from_model=True)
        assert changed(review, before.id, box=BOX).box == pytest.approx(BOX, abs=2)


def test_a_quadrilateral_is_resized_along_its_own_sides(root):
    review = reviewer.load(shaped.dota(root))
    review.change_label(0, shape=Shape((40, 20, 80, 50, 65, 70, 29, 43)))
    a, b, c, d = np.reshape(changed(review, 0, box=(29, 20, 70, 60)).shape.corners, (4, 2)) @ (1, 1j)
    assert abs(np.angle((c - b) / (b - a))) == pytest.approx(math.pi / 2)
    assert abs(c - d) / abs(b - a) == pytest.approx(0.9)


@pytest.mark.parametrize("build", [datasets.yolo_polygons, datasets.coco])
def test_a_box_becomes_a_mask_only_by_consent(root, build):
    review = reviewer.load(build(root))
    for image in 0, 5:
        assert "box" not in review.drawable_shapes(image)
        with pytest.raises(BoxAsMask):
            review.add_label(image, 0, BOX, box_as_mask=None if build is datasets.coco else False)
    assert not review.can_undo
    if build is datasets.coco:
        bare = review.add_label(5, 0, BOX)
        review.save()
        assert record(review, bare).shape is record(reviewer.load(review.inputs.dataset), bare).shape is None
    added = record(review, review.add_label(0, 0, BOX, box_as_mask=True))
    assert added.shape == Shape(polygons=((10, 10, 40, 10, 40, 30, 10, 30),))


@pytest.mark.parametrize(
    ("build", "kinds"),
    [
        (datasets.yolo, "box"),
        (shaped.yolo_obb, "box rotated"),
        (datasets.yolo_pose, "box keypoints"),
        (shaped.coco_poses, "mask raster keypoints"),
        (datasets.voc, "box"),
        (shaped.rolabelimg, "box rotated"),
        (datasets.labelme, "box mask"),
        (shaped.cvat_shapes, "box rotated mask raster keypoints"),
    ],
)
def test_what_can_be_drawn_is_stored_as_it_is_given(root, build, kinds):
    review = reviewer.load(build(root))
    assert review.drawable_shapes(0) == review.drawable_shapes(5) == tuple(kinds.split())
    shapes = {"rotated": LEANING, "mask": TRIANGLE, "raster": raster(*BOX), "keypoints": POSE}
    for kind in kinds.removeprefix("box").split():
        stored = record(review, review.add_label(0, 0, shape=shapes[kind], box_as_mask=True)).shape
        field = {"rotated": "corners", "mask": "polygons", "raster": "runs"}.get(kind, kind)
        assert getattr(stored, field) == getattr(shapes[kind], field)


def test_a_yolo_file_of_boxes_takes_no_polygon_even_among_others(root):
    path = datasets.yolo_polygons(root)
    (root / "labels/val/图 0.txt").write_text("0 .5 .5 .2 .2\n")
    review = reviewer.load(path)
    review.add_label(0, 0, BOX)
    with pytest.raises(InputError, match="cannot store"):
        review.add_label(0, 0, shape=TRIANGLE)


def test_a_shape_is_converted_where_it_stays_the_same_object(root):
    review = reviewer.load(datasets.yolo_polygons(root))
    assert changed(review, 0, shape=LEANING).shape == Shape(polygons=(LEANING.corners,))
    pixels = np.zeros((100, 200), bool)
    pixels[10:50, 10:50] = pixels[60:70, 80:120] = True
    pixels[20:30, 20:30] = False
    painted = replace(raster(*BOX), runs=Bitmap(0, 0, pixels).encoded((200, 100)))
    shape = changed(review, 0, shape=painted).shape
    assert len(shape.polygons) == 1
    assert np.array_equal(Masks.of([shape]).bitmap(0).pixels, bitmap_of(painted).pixels)
    assert changed(review, 0, shape=moved(TRIANGLE, -40, 0)).shape.polygons == ((0, 20, 20, 20, 0, 35),)


def test_a_bent_rotated_box_is_a_polygon_in_cvat_and_its_rectangle_in_rolabelimg(tmp_path):
    bent = Shape((40, 20, 80, 50, 65, 70, 29, 43))
    assert changed(reviewer.load(datasets.cvat(tmp_path / "a")), 0, shape=bent).shape.polygons == (
        bent.corners,
    )
    stored = changed(reviewer.load(shaped.rolabelimg(tmp_path / "b")), 1, shape=bent).shape
    assert is_rectangle(np.reshape(stored.corners, (4, 2)), 1e-9)
    assert bounds(stored) == pytest.approx((25, 20, 55, 50))


def test_a_confidence_becomes_a_visibility(root):
    review = reviewer.load(datasets.yolo_pose(root))
    shape = changed(review, 0, shape=Shape(keypoints=(230, 30, 0.9, 40, 35, 0.2))).shape
    assert shape.keypoints == (200, 30, 2, 0, 0, 0)


@pytest.mark.parametrize(
    ("build", "shape", "reason"),
    [
        (datasets.yolo, TRIANGLE, "cannot store"),
        (shaped.dota, TRIANGLE, "cannot store"),
        (datasets.labelme, POSE, "cannot store"),
        (datasets.yolo_pose, Shape(keypoints=(1, 1, 2)), "skeleton of 1"),
        (shaped.yolo_obb, moved(LEANING, 300, 0), "inside"),
        (datasets.yolo_polygons, moved(TRIANGLE, 300, 0), "inside"),
        (shaped.cvat_shapes, Shape(keypoints=(0,) * 6), "stay labelled"),
        (datasets.coco, Shape(polygons=((1, 1, 5, 5, 9, 9),)), "area"),
        (datasets.coco, Shape(polygons=((1, 1, 5, 5),)), "area"),
        (datasets.coco, Shape(runs="0zzzz", size=(200, 100)), "area"),
        (datasets.coco, moved(raster(*BOX), 500, 0), "area"),
        (datasets.coco, Shape(runs="0"), "finite"),
        (datasets.coco, Shape((1, 2, 3)), "finite"),
        (datasets.coco, Shape(polygons=((1, 1, 5, math.nan, 9, 1),)), "finite"),
        (datasets.coco, Shape(polygons=(1, 1, 5, 5, 9, 1)), "finite"),
        (datasets.coco, "mask", "finite"),
    ],
)
def test_a_shape_that_cannot_be_saved_is_refused(root, build, shape, reason):
    review = reviewer.load(build(root))
    with pytest.raises(InputError, match=reason):
        review.change_label(1, shape=shape)
    assert not review.can_undo


def test_a_dota_class_is_one_word(root):
    review = reviewer.load(shaped.dota(root))
    with pytest.raises(InputError, match="one word"):
        review.change_label(0, cls=review.add_class("small car"))


def test_revert_takes_a_given_shape_away(root):
    review = reviewer.load(datasets.labelme(root))
    before = record(review, 0)
    assert changed(review, 0, shape=TRIANGLE).box == (20, 20, 40, 30)
    review.revert(0)
    assert (record(review, 0), review.edit_count) == (before, 0)


def test_a_saved_label_can_be_moved_though_its_file_starts_at_another_corner(root):
    review = reviewer.load(shaped.rolabelimg(root), resume=True)
    review.change_label(1, shape=Shape(LEANING.corners[4:] + LEANING.corners[:4]))
    review.save()
    later = reviewer.load(root, resume=True)
    label = record(later, 1)
    later.apply([(label, replace(label, box=(1, 1, *label.box[2:])))], "Move")
    assert record(later, 1).box[:2] == pytest.approx((1, 1))


def test_label_studios_rotation_is_edited_and_saved_as_a_copy(tmp_path):
    value = {"x": 10, "y": 10, "width": 20, "height": 20, "rotation": 30, "rectanglelabels": ["cat"]}
    result = {"type": "rectanglelabels", "value": value, "original_width": 200, "original_height": 100}
    tasks = [{"data": {"image": "a.jpg"}, "annotations": [{"result": [result]}]}]
    review = reviewer.load(s.write(tmp_path / "in", {"tasks.json": tasks}))
    review.change_label(0, shape=LEANING)
    review.save_copy(tmp_path / "copy.json")
    assert record(reviewer.load(tmp_path / "copy.json"), 0).shape.polygons == (LEANING.corners,)
