"""The geometry of handles, sketches and picking, without a window."""

import numpy as np
import pytest
from shapely import Point, Polygon

from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import bounds
from reviewer.core.shapes.rectangles import is_rectangle
from reviewer.core.tables import Label
from reviewer.gui.state.handles import TURN, RotatedHandles
from reviewer.gui.state.outlines import encloses
from reviewer.gui.state.point_handles import VertexHandles
from reviewer.gui.state.sketches import RotatedSketch, brushed
from tests.gui import shaped


def handles(kind, shape):
    return kind(
        Label(0, 0, 0, bounds(shape) if shape else (10, 20, 60, 40), 0, shape=shape), shaped.SIZE, 1.0
    )


@pytest.mark.parametrize("handle", range(TURN + 1))
def test_a_rectangle_stays_one_under_any_drag(handle):
    rng = np.random.default_rng(handle)
    for _ in range(20):
        shape = Shape(tuple(shaped.corners(200, 100, *rng.uniform(5, 80, 2), rng.uniform(-4, 4))))
        after = handles(RotatedHandles, shape).dragged(handle, rng.uniform(-90, 90, 2))
        assert after.shape != shape
        assert is_rectangle(np.reshape(after.shape.corners, (4, 2)), 1e-9)


def test_turning_keeps_a_quadrilateral_s_form_and_its_kind():
    polygon = Shape(polygons=(tuple(shaped.QUADRILATERAL),))
    after = handles(RotatedHandles, polygon).dragged(TURN, np.array([30.0, 40.0]))
    old, new = (np.reshape(ring, (4, 2)) for ring in (shaped.QUADRILATERAL, after.shape.polygons[0]))
    assert np.abs(old - new).max() > 5
    assert np.linalg.norm(new[:, None] - new, axis=2) == pytest.approx(
        np.linalg.norm(old[:, None] - old, axis=2)
    )


def test_an_upright_box_gets_corners_only_when_it_is_turned():
    upright = handles(RotatedHandles, None)
    resized = upright.dragged(2, np.array([5.0, 6.0]))
    assert (resized.box, resized.shape) == ((10, 20, 65, 46), None)
    assert upright.dragged(TURN, np.array([9.0, 9.0])).shape.corners


def test_a_vertex_is_added_to_and_removed_from_its_own_part():
    first, second = (0, 0, 50, 0, 0, 50), (100, 100, 190, 100, 100, 190)
    both = handles(VertexHandles, Shape(polygons=(first, second)))
    split, handle = both.split_at(np.array([102.0, 150.0]))
    assert (split.shape.polygons, handle) == ((first, (*second, 100, 150)), 6)
    assert both.without(1).shape.polygons == (second,)
    assert both.split_at(np.array([70.0, 70.0])) is None


def test_a_point_is_enclosed_as_shapely_says():
    rng = np.random.default_rng(0)
    outer, hole = np.array([[0, 0], [10, 1], [4, 5], [9, 10], [1, 9.0]]), np.array([[1, 2], [3, 3], [2, 7.0]])
    for point in rng.uniform(-1, 11, (200, 2)):
        assert encloses([outer, hole], point) == Polygon(outer, [hole]).contains(Point(point))


def test_a_rotated_sketch_with_no_depth_gives_nothing():
    sketch = RotatedSketch(Label(-1, 0, -1, (0, 0, 0, 0), 0))
    sketch.clicks += [(0, 0, 2), (10, 10, 2), (20, 20, 2)]
    assert sketch.result() is None


def test_a_stroke_beyond_the_image_is_cut_to_it():
    shape = Shape(runs=shaped.raster(0, 0, 10, 10)["counts"], size=shaped.SIZE)
    stroke = np.array([[-50.0, 5.0], [500.0, 5.0]])
    assert bounds(brushed(shape, stroke, 4, shaped.SIZE, erase=False)) == (0, 0, 400, 10)
    assert brushed(shape, stroke + 900, 4, shaped.SIZE, erase=False) == shape
