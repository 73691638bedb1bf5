import numpy as np
import pytest
from shapely import Polygon, box

from reviewer.core.shapes import Masks, Shape, Shapes
from reviewer.core.shapes.editing import bitmap_of, flat, moved, taken_from
from reviewer.core.shapes.rings import clipped, one_ring, traced
from reviewer.core.shapes.run_lengths import Bitmap
from reviewer.core.tables import Images, Predictions

SQUARE = (1.0, 1.0, 5.0, 1.0, 5.0, 5.0, 1.0, 5.0)


def test_moving_leaves_unlabelled_points_and_cuts_a_raster_at_the_edge():
    runs = Bitmap(1, 1, np.ones((4, 4), bool)).encoded((8, 8))
    shape = moved(Shape(runs=runs, size=(8, 8), keypoints=(1, 1, 2, 0, 0, 0)), -2.6, 1)
    left, top, pixels = bitmap_of(shape)
    assert (left, top, pixels.shape, shape.keypoints) == (0, 2, (4, 2), (-1.6, 2, 2, 0, 0, 0))


def test_a_predictions_shape_is_taken_in_the_kind_that_is_scored():
    shapes = Shapes.of([Shape(SQUARE, keypoints=(1, 2, 0.9, 3, 4, 0.1)), Shape(polygons=(SQUARE,))])
    table = Predictions.build(
        Images.build(["a"]), ["x"], [0, 0], [0, 0], [[1, 1, 4, 4]] * 2, [1, 1], shapes=shapes
    )
    for row in 0, 1:
        taken = [taken_from(table, row, name) for name in ("box", "rotated", "mask")]
        assert taken == [None, Shape(SQUARE), Shape(polygons=(SQUARE,))]
    assert taken_from(table, 0, "keypoints") == Shape(keypoints=(1, 2, 2, 0, 0, 0))


@pytest.mark.parametrize("radius", [1, 4, 30])
def test_a_traced_ring_covers_its_pixels(radius):
    y, x = np.mgrid[:80, :80] - 40
    pixels = (np.hypot(x, y) <= radius) & (np.hypot(x, y) >= radius // 3)
    ring = flat(one_ring(traced(Bitmap(0, 0, pixels))))
    left, top, inside = Masks.of([Shape(polygons=(ring,))]).bitmap(0)
    shared = (pixels[top:, left:][: inside.shape[0], : inside.shape[1]] & inside).sum()
    assert shared / (pixels.sum() + inside.sum() - shared) > 0.95


@pytest.mark.parametrize("seed", range(10))
def test_a_clipped_ring_is_its_part_inside_the_image(seed):
    rng = np.random.default_rng(seed)
    spokes = rng.uniform(20, 90, 12) * np.exp(1j * np.linspace(0, 6, 12))
    ring = np.column_stack([spokes.real + 50, spokes.imag + 30])
    assert Polygon(clipped(ring, (100, 60))).area == pytest.approx(
        Polygon(ring).intersection(box(0, 0, 100, 60)).area
    )
