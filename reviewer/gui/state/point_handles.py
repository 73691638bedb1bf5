"""The handles of polygons and of keypoints, which are the shape's own points. All is in image pixels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.i18n import later
from reviewer.core.shapes import Keypoints, Skeleton
from reviewer.core.shapes.editing import flat
from reviewer.core.tables import Label
from reviewer.gui.state.handles import REACH, Handles
from reviewer.gui.state.outlines import nearest_on, ring_edges


class PointHandles(Handles):
    """Handles that are the shape's own points."""

    @property
    def reach(self) -> float:
        return float(np.clip(max(self.label.box[2:]) * self.scale / 8, 2, REACH - 1)) / self.scale

    def direction(self, handle: int) -> float | None:
        return None

    def without(self, handle: int) -> Label | None:
        """None if nothing would be left of the shape."""
        raise NotImplementedError


class VertexHandles(PointHandles):
    edits = "mask"
    hint = later("Drag a vertex to move it, or an edge to add one. Ctrl+click deletes a vertex.")

    @property
    def rings(self) -> list[Floats]:
        return [np.reshape(ring, (-1, 2)) for ring in self.shape.polygons]

    @property
    def points(self) -> Floats:
        return np.concatenate(self.rings)

    def dragged(self, handle: int, step: Floats) -> Label:
        rings, (ring, vertex) = self.rings, self._place(handle)
        rings[ring][vertex] = self._shifted(rings[ring][vertex], step)
        return self._with_rings(rings)

    def without(self, handle: int) -> Label | None:
        """A part goes with its third last vertex."""
        rings, (ring, vertex) = self.rings, self._place(handle)
        rest = np.delete(rings[ring], vertex, axis=0)
        rings[ring : ring + 1] = [rest] * (len(rest) >= 3)
        return self._with_rings(rings) if rings else None

    def split_at(self, point: Floats) -> "tuple[VertexHandles, int] | None":
        """With another vertex on the edge that is within reach of a point, and that vertex's handle."""
        rings = self.rings
        places = nearest_on(np.concatenate([ring_edges(ring) for ring in rings]), point)
        gaps = np.hypot(*(places - point).T)
        if gaps[edge := int(gaps.argmin())] > self.reach:
            return None
        ring, vertex = self._place(edge)
        rings[ring] = np.insert(rings[ring], vertex + 1, places[edge], axis=0)
        return VertexHandles(self._with_rings(rings), self.frame, self.scale), edge + 1

    def _place(self, handle: int) -> tuple[int, int]:
        """Its ring, and its place in that."""
        firsts = np.cumsum([0, *(len(ring) // 2 for ring in self.shape.polygons)])
        ring = int(firsts.searchsorted(handle, "right")) - 1
        return ring, handle - int(firsts[ring])

    def _with_rings(self, rings: list[Floats]) -> Label:
        return self._with(replace(self.shape, polygons=tuple(map(flat, rings))))


class KeypointHandles(PointHandles):
    edits = "keypoints"
    hint = later("Drag a keypoint. Double-click makes it occluded or visible; Ctrl+click removes it.")

    @property
    def keypoints(self) -> Floats:
        return np.array(self.shape.keypoints, float).reshape(-1, 3)

    @property
    def points(self) -> Floats:
        return np.where(self.keypoints[:, 2:] > 0, self.keypoints[:, :2], np.nan)

    def dragged(self, handle: int, step: Floats) -> Label:
        point = self.keypoints[handle]
        return self._with_point(handle, *self._shifted(point[:2], step), point[2])

    def without(self, handle: int) -> Label:
        return self._with_point(handle, 0, 0, 0)

    def name(self, handle: int, skeletons: Sequence[Skeleton]) -> str:
        own = Keypoints.of([self.shape], skeletons)
        return own.skeletons[int(own.skeleton[0])].names[handle]

    def toggled(self, handle: int) -> Label:
        """Occluded if it was visible, and visible if it was occluded."""
        x, y, visibility = self.keypoints[handle]
        return self._with_point(handle, x, y, 2 if visibility == 1 else 1)

    def _with_point(self, handle: int, *point: float) -> Label:
        points = self.keypoints
        points[handle] = point
        return self._with(replace(self.shape, keypoints=flat(points)))
