"""The lines that draw one object's shape, and what lies under a point. All is in image pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.lazy import lazy
from reviewer.core.shapes import Keypoints, Shape, Shapes, Skeleton
from reviewer.core.tables import Boxes, Predictions

SURE_POINT = 0.3
"""A predicted keypoint under this confidence is a guess at what is out of sight, and is not drawn."""
_MOST_KEPT = 4000
_kept: WeakKeyDictionary[Shapes, dict[tuple[int, str], "Outline | None"]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Outline:
    rings: Sequence[Floats] = ()
    """Closed lines, each (points, 2)."""
    limbs: Floats = field(default_factory=lambda: np.zeros((0, 2, 2)))
    """(limbs, 2 ends, 2)"""
    points: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    """(points, 3) x, y and the visibility of the keypoints that are drawn: 1 is occluded, 2 visible."""

    @lazy
    def bounds(self) -> Floats:
        every = np.concatenate([*self.rings, self.points[:, :2]])
        return np.concatenate([every.min(axis=0), np.ptp(every, axis=0)])

    @lazy
    def edges(self) -> Floats:
        """(edges, 2 ends, 2): of the rings, then the limbs, then the points as edges of no length."""
        dots = self.points[:, None, :2].repeat(2, axis=1)
        return np.concatenate([*map(ring_edges, self.rings), self.limbs, dots])

    def moved(self, dx: float, dy: float) -> "Outline":
        step = np.array([dx, dy, 0])
        return Outline([ring + step[:2] for ring in self.rings], self.limbs + step[:2], self.points + step)

    def distance(self, point: Floats) -> float:
        """To the nearest line or keypoint."""
        return float(np.hypot(*(nearest_on(self.edges, point) - point).T).min())

    def holds(self, point: Floats) -> bool:
        """Within the rings, by the even-odd rule; or within the bounds of a skeleton."""
        if not self.rings:
            return bool(((self.bounds[:2] <= point) & (point <= self.bounds[:2] + self.bounds[2:])).all())
        (x, y), (far_x, far_y) = (np.concatenate([*map(ring_edges, self.rings)]) - point).transpose(1, 2, 0)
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


def outline_of(table: Boxes, row: int, shape: str | None) -> Outline | None:
    """A row as one of `SHAPES`, or with None as all that it has. It is None where that is only its box."""
    if table.shapes is None or shape == "box":
        return None
    kept, key = _kept.setdefault(table.shapes, {}), (int(row), shape or "")
    if key not in kept:
        if len(kept) > _MOST_KEPT:
            kept.clear()
        kept[key] = outline = _outline(table.shapes, int(row), shape, isinstance(table, Predictions))
        return outline
    return kept.get(key)


def outlines_of(table: Boxes, rows: Ints, shape: str | None) -> list[Outline | None]:
    return [outline_of(table, row, shape) for row in rows.tolist()]


def record_outline(record: Shape | None, shape: str | None, skeletons: Sequence[Skeleton]) -> Outline | None:
    """As `outline_of`, for a label that is in no table."""
    shapes = None if shape == "box" else Shapes.of([record], skeletons)
    return None if shapes is None else _outline(shapes, 0, shape, False)


def skeletons_of(table: Boxes) -> tuple[Skeleton, ...]:
    return table.shapes.skeletons if table.shapes else ()


def bounds_of(boxes: Floats, outlines: Sequence[Outline | None]) -> Floats:
    """(n, 4) `boxes`, with each outline's bounds in place of its box."""
    bounds = boxes.copy()
    for row, outline in enumerate(outlines):
        if outline:
            bounds[row] = outline.bounds
    return bounds


def _outline(shapes: Shapes, row: int, shape: str | None, predicted: bool) -> Outline | None:
    outline = Outline()
    if shapes.keypoints is not None and shape in ("keypoints", None):
        outline = _skeleton(shapes.keypoints, row, predicted)
    regions = (shapes.mask, shapes.rotated) if shape == "mask" else (shapes.rotated, shapes.mask)
    for column in regions if shape != "keypoints" else ():
        if column is not None and (rings := column.outline(row)):
            return replace(outline, rings=rings)
    return outline if len(outline.points) else None


def _skeleton(keypoints: Keypoints, row: int, predicted: bool) -> Outline:
    if keypoints.skeleton[row] < 0:
        return Outline()
    skeleton = keypoints.skeletons[keypoints.skeleton[row]]
    points = keypoints.points[row, : len(skeleton.names)].copy()
    if predicted:
        sure = points[:, 2] >= SURE_POINT
        points[:, 2] = 2 * (sure if sure.any() else points.any(axis=1))
    edges, drawn = np.array(skeleton.edges, np.int64).reshape(-1, 2), points[:, 2] > 0
    return Outline((), points[edges[drawn[edges].all(axis=1)], :2], points[drawn])
