"""The lines that draw a table's shapes, kept once traced, and what lies under a point. In image pixels."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.crops import ShapeLines
from reviewer.core.shapes import Shape, Shapes, Skeleton
from reviewer.core.tables import Boxes, Predictions

Outline = ShapeLines | None
"""None where an object is drawn as its box."""

_MOST_KEPT = 4000
"""Of one table's rows, beside those of one call."""
_kept: WeakKeyDictionary[Shapes, dict[str | None, dict[int, Outline]]] = WeakKeyDictionary()


def outlines_of(table: Boxes, rows: Ints, shape: str | None) -> list[Outline]:
    """Some rows as one of `SHAPES`, or with None as all that they have. Any thread may call it."""
    if table.shapes is None or shape == "box":
        return [None] * len(rows)
    by_shape, wanted = _kept.setdefault(table.shapes, {}), rows.tolist()
    kept, predicted = by_shape.setdefault(shape, {}), isinstance(table, Predictions)
    if new := [row for row in wanted if row not in kept]:
        if len(kept) > _MOST_KEPT:  # Another thread may be reading the old ones.
            kept = by_shape[shape] = {row: kept[row] for row in wanted if row in kept}
        kept.update({row: ShapeLines.of(table.shapes, row, shape, predicted=predicted) for row in new})
    return [kept[row] for row in wanted]


def record_outline(record: Shape | None, shape: str | None, skeletons: Sequence[Skeleton]) -> Outline:
    """As `outlines_of`, for a label that is in no table."""
    return None if shape == "box" else ShapeLines.of(Shapes.of([record], skeletons), 0, shape)


def skeletons_of(table: Boxes) -> tuple[Skeleton, ...]:
    return table.shapes.skeletons if table.shapes else ()


def bounds_of(boxes: Floats, outlines: Sequence[Outline]) -> Floats:
    """(n, 4) `boxes`, with each outline's bounds in place of its box. `outlines` may be empty."""
    if not any(outlines):
        return boxes
    return np.array([outline.bounds if outline else boxes[row] for row, outline in enumerate(outlines)])


def distance_to(outline: ShapeLines, point: Floats) -> float:
    """From a point to the nearest line or keypoint."""
    dots = outline.points[:, None, :2].repeat(2, axis=1)
    edges = np.concatenate([*map(ring_edges, outline.rings), outline.limbs, dots])
    return float(np.hypot(*(nearest_on(edges, point) - point).T).min())


def encloses(rings: Sequence[Floats], point: Floats) -> bool:
    """By the even-odd rule."""
    (x, y), (far_x, far_y) = (np.concatenate([*map(ring_edges, rings)]) - point).transpose(1, 2, 0)
    crosses = ((y > 0) != (far_y > 0)) & ((x * far_y > far_x * y) == (far_y > y))
    return bool(crosses.sum() % 2)


def ring_edges(ring: Floats) -> Floats:
    """(points, 2 ends, 2): from each point to the next."""
    return np.stack([ring, np.roll(ring, -1, axis=0)], axis=1)


def nearest_on(edges: Floats, point: Floats) -> Floats:
    """(edges, 2) the place on each that is nearest to a point."""
    start, along = edges[:, 0], edges[:, 1] - edges[:, 0]
    share = ((point - start) * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-12)
    places: Floats = start + share.clip(0, 1)[:, None] * along
    return places
