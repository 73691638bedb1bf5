from dataclasses import replace

import msgspec
import numpy as np
import pytest
from pycocotools import mask as coco_mask

from reviewer.core.runs import Run, moved
from reviewer.core.shapes import Masks, Rotated, Shape, Shapes, Skeleton
from reviewer.core.shapes.masks import Raster
from reviewer.core.shapes.run_lengths import Bitmap
from reviewer.core.tables import Images, Labels, Predictions
from tests.metrics.shaped_scenes import HEIGHT, WIDTH, random_ring, rasterised

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")
SIZE = WIDTH, HEIGHT
PEN = Skeleton.of(2, "pen", ["tip", "cap"], [(0, 1)], [0.1, 0.2])
RECORDS = [
    Shape(corners=(10.0, 0.0, 20.0, 10.0, 10.0, 20.0, 0.0, 10.0)),
    None,
    Shape(polygons=((0.1, 0.0, 8.0, 0.0, 8.0, 6.0), (20.0, 20.0, 24.0, 20.0, 24.0, 22.0, 20.0, 22.0))),
    Shape(runs=Bitmap(3, 5, np.ones((2, 4), bool)).encoded(SIZE), size=SIZE),
    Shape(
        polygons=((1.0, 1.0, 9.0, 1.0, 1.0, 9.0),), keypoints=(1.0, 2.0, 2.0, 5.0, 8.0, 1.0), skeleton="pen"
    ),
    Shape(keypoints=(4.0, 4.0, 2.0, 0.0, 0.0, 0.0, 6.0, 9.0, 2.0)),
]


def records(shapes, count):
    return [shapes.record(row) for row in range(count)]


def whole(bitmap):
    pixels = np.zeros((HEIGHT, WIDTH), bool)
    pixels[bitmap.top :, bitmap.left :][: bitmap.pixels.shape[0], : bitmap.pixels.shape[1]] = bitmap.pixels
    return pixels


def test_records_survive_a_table_and_json():
    shapes = Shapes.of(RECORDS, [PEN])
    assert records(shapes, 6) == RECORDS
    assert shapes.skeletons[shapes.keypoints.skeleton[4]] == PEN
    again = msgspec.json.decode(msgspec.json.encode(RECORDS), type=list[Shape | None])
    assert set(again) == set(RECORDS)
    assert Shapes.of([None, None]) is None


def test_tables_of_different_kinds_join_and_part():
    parts = [Shapes.of([record], [PEN]) for record in RECORDS]
    joined = Shapes.concat(parts, [1] * 6)
    assert records(joined, 6) == RECORDS
    assert records(joined.take(np.array([5, 3, 3, 1])), 4) == [RECORDS[row] for row in (5, 3, 3, 1)]


def test_bounds_areas_and_outlines():
    shapes = Shapes.of(RECORDS, [PEN])
    boxes = [[0, 0, 20, 20], [np.nan] * 4, [0.1, 0, 23.9, 22], [3, 5, 4, 2], [1, 1, 8, 8], [4, 4, 2, 5]]
    np.testing.assert_allclose(shapes.bounds(), boxes)
    np.testing.assert_allclose(shapes.area(), [200, np.nan, 31.7, 8, 32, 10])
    assert shapes.outline(1) == {}
    assert shapes.outline(4)["keypoints"][0].tolist() == [[1, 2], [5, 8]]
    assert sorted(shapes.outline(3)["mask"][0].tolist()) == [[3.5, 5.5], [3.5, 6.5], [6.5, 5.5], [6.5, 6.5]]


def test_every_kind_is_scaled_and_moved_but_no_unlabelled_point():
    shapes = Shapes.of(RECORDS, [PEN])
    scale, offset, frames = (np.tile(pair, (6, 1)) for pair in ([2.0, 3.0], [10.0, -3.0], [300.0, 330.0]))
    after = shapes.transformed(scale, offset, frames)
    np.testing.assert_allclose(after.bounds(), shapes.bounds() * (2, 3, 2, 3) + (10, -3, 0, 0))
    np.testing.assert_allclose(after.area(), shapes.area() * 6)
    assert (after.record(3).size, after.record(5).keypoints[3:6]) == ((300, 330), (0, 0, 0))


@pytest.mark.parametrize("seed", range(4))
def test_polygons_get_the_pixels_and_the_strings_of_pycocotools(seed):
    rng = np.random.default_rng(seed)
    outlines = [[random_ring(rng) for _ in range(rng.integers(1, 4))] for _ in range(150)]
    outlines += [[[-9, -9, 999, -9, 999, 999, -9, 999]], [[-5, -5, -1, -5, -1, -1]], [[4, 4, 4, 4, 4, 4]]]
    wanted = list(map(rasterised, outlines))
    polygons = Masks.from_coco(outlines)
    rasters = Masks.from_coco([Raster((HEIGHT, WIDTH), raster["counts"]) for raster in wanted])
    sizes = np.tile(SIZE, (len(outlines), 1))
    assert all(map(np.array_equal, polygons.runs(sizes), rasters.runs(sizes)))
    assert np.array_equal(rasters.area(), coco_mask.area(wanted))
    assert np.array_equal(rasters.bounds(), coco_mask.toBbox(wanted))
    for row in range(len(outlines) - 30, len(outlines)):
        assert np.array_equal(whole(polygons.bitmap(row, SIZE)), coco_mask.decode(wanted[row]))
        assert rasters.bitmap(row).encoded(SIZE) == wanted[row]["counts"]


def test_a_bitmap_is_cut_to_its_image():
    pixels = np.random.default_rng(0).random((HEIGHT + 9, WIDTH + 9)) < 0.5
    wanted = coco_mask.encode(np.asfortranarray(pixels[4:-5, 2:-7], np.uint8))["counts"].decode()
    assert Bitmap(-2, -4, pixels).encoded(SIZE) == wanted
    assert Bitmap(WIDTH + 5, 0, pixels).runs(SIZE).area().tolist() == [0]


def test_damaged_masks_are_told_and_spoil_no_other():
    good = Raster((HEIGHT, WIDTH), RECORDS[3].runs)
    bad = [Raster((2, 2), good.counts), Raster((9, 9), "1O"), Raster((9, 9), "oooooooooo1oooooooooo")]
    masks = Masks.from_coco([bad[0], good, bad[1], good, bad[2], good])
    assert masks.damaged().tolist() == [True, False] * 3
    assert masks.area()[1::2].tolist() == [8] * 3
    texts = (
        b'[[0, 0, 9, 0, 9, "x"]]',
        b"[[0, 0, 9, 0, 9]]",
        msgspec.json.encode(bad[0]),
        b"[[0, 0, 9, 0, 9, 9]]",
    )
    assert Masks.from_json(list(map(msgspec.Raw, texts))).parsed().present.tolist() == [0, 0, 0, 1]


def test_the_smallest_rectangle_of_a_rectangle_is_itself():
    rectangles = np.random.default_rng(0).uniform((0, 0, 1, 1, -3), (99, 99, 50, 50, 3), (50, 5))
    np.testing.assert_allclose(Rotated.from_rectangles(rectangles).rectangles(), rectangles, atol=1e-9)
    clockwise = Rotated.from_rectangles(np.array([[0, 0, 4, 0, np.pi / 2]]))
    np.testing.assert_allclose(clockwise.corners[0, 1], [0, 2], atol=1e-12)


def test_shapes_stay_with_their_rows_through_sorting_edits_and_moves():
    images, image, boxes = Images.build(["a", "b"], size=SIZE), [1, 0, 1, 0, 1, 0], np.ones((6, 4))
    labels = Labels.build(images, ["x"], image, [0] * 6, boxes, shapes=Shapes.of(RECORDS, [PEN]))
    ordered = RECORDS[1::2] + RECORDS[::2]
    assert records(labels.shapes, 6) == ordered
    put = [replace(labels.record(0), shape=RECORDS[4]), replace(labels.record(3), id=9, shape=None)]
    edited = labels.changed([2], put)
    assert records(edited.shapes, 6) == [RECORDS[4], ordered[1], *ordered[3:], None]
    assert edited.shapes.skeletons == labels.shapes.skeletons

    predictions = Predictions.build(images, ["x"], image, [0] * 6, boxes, None, shapes=Shapes.of(RECORDS))
    swapped = moved(Run("", predictions), Images.build(["b", "a"]), np.array([1, 0])).predictions
    assert records(swapped.shapes, 6) == RECORDS[::2] + RECORDS[1::2]
    assert swapped.place.tolist() == [0, 2, 4, 1, 3, 5]
