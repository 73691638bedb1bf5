"""The labels that accepting a prediction makes, for the fixes of errors and of suspects alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reviewer.analysis.misfit import SAME_OBJECT
from reviewer.core.arrays import Bools, Ints
from reviewer.core.geometry import Box, as_box, clip_boxes
from reviewer.core.lazy import lazy
from reviewer.core.shapes import Shape, Shapes
from reviewer.core.shapes.editing import VISIBLE, flat, joined, parts, taken_from
from reviewer.core.tables import Boxes, Label, Labels, Predictions
from reviewer.metrics.overlap import Overlap
from reviewer.metrics.overlap.keypoints import keypoints_of
from reviewer.metrics.overlap.rotated import rotated_of
from reviewer.metrics.shape_choice import choose_shape


@dataclass(frozen=True, eq=False)
class Acceptor:
    """Labels and one run's predictions, scored by `shape`."""

    labels: Labels
    predictions: Predictions
    shape: str

    def added(self, row: int, cls: int, box: Box | None = None) -> Label:
        """A prediction as a new label, with the id -1. `box` spares clipping its own again."""
        box = box or self._clipped(row)
        shape = None if self._copied == "box" else taken_from(self.predictions, row, self._copied)
        return Label(-1, int(self.predictions.image[row]), cls, box, box[2] * box[3], shape=shape)

    def has_extent(self, rows: Ints) -> Bools:
        """Per prediction row. An empty mask, or a pose of mere guesses, would make no label."""
        shapes = self.predictions.shapes
        if shapes is None or self._copied == "box":
            return np.ones(len(rows), bool)
        if self._copied == "keypoints":
            sure: Bools = np.any(keypoints_of(self.predictions, rows).points[:, :, 2] >= VISIBLE, axis=1)
            return sure
        return np.not_equal(shapes.take(rows).area(), 0)

    def can_redraw(self, labels: Ints) -> Bools:
        """Per label row. A box that only follows its shape cannot be moved to a plain box."""
        shapes = self.labels.shapes
        if shapes and shapes.derived and self._copied == "box":
            return ~shapes.take(labels).present
        return np.ones(len(labels), bool)

    def redrawn(self, label: int, row: int, box: Box | None = None) -> Label:
        """A label row with the prediction's shape of the kind that is scored. Its other shapes stay.

        So does a box that is stored beside them, unless it is not on the prediction's object either.
        """
        before, box = self.labels.record(label), box or self._clipped(row)
        moved = replace(before, box=box, area=box[2] * box[3])
        derived, kind = bool(self.labels.shapes and self.labels.shapes.derived), self._copied
        taken = taken_from(self.predictions, row, kind) if self.shape != "box" or derived else None
        if taken is None:
            return moved
        kinds = parts(before.shape)
        if kind == "keypoints":
            kinds["keypoints"] = _reposed(kinds.get("keypoints"), taken)
        else:
            kinds = {name: part for name, part in kinds.items() if name == "keypoints"} | parts(taken)
        # The bounds of predicted keypoints are no box around the object.
        boxed = not (kind == "keypoints" and self.predictions.shapes and self.predictions.shapes.derived)
        astray = boxed and Overlap().between(self.predictions, row, self.labels, label) < SAME_OBJECT
        return replace(moved if derived or astray else before, shape=joined(kinds))

    @lazy
    def _copied(self) -> str:
        """Even where boxes are scored, a new label gets the shape that the others have."""
        return choose_shape(self.labels, [self.predictions]) if self.shape == "box" else self.shape

    def _clipped(self, row: int) -> Box:
        frames = self.labels.images.frames[self.predictions.image[[row]]]
        return as_box(clip_boxes(self.predictions.xywh[[row]], frames)[0])


def _reposed(drawn: Shape | None, taken: Shape) -> Shape:
    """A label keeps each keypoint that the model is unsure of, and each visibility that it had."""
    if drawn is None or len(drawn.keypoints) != len(taken.keypoints):
        return taken
    old, new = (np.reshape(shape.keypoints, (-1, 3)) for shape in (drawn, taken))
    points = np.where(new[:, 2:] > 0, new, old)
    points[:, 2] = np.where(old[:, 2] > 0, old[:, 2], points[:, 2])
    return replace(drawn, keypoints=flat(points))


def joined_shapes(shape: str, tables: Sequence[Boxes], table: Ints, row: Ints) -> Shapes | None:
    """What it takes to compare, by `shape`, objects that are each some `row` of some `table`."""
    if shape == "box":
        return None
    picks = [row[table == number] for number in range(len(tables))]
    parts = [
        Shapes(rotated_of(each, rows)) if shape == "rotated" else each.shapes and each.shapes.take(rows)
        for each, rows in zip(tables, picks, strict=True)
    ]
    shapes = Shapes.concat(parts, list(map(len, picks)))
    return shapes and shapes.take(np.argsort(np.argsort(table, kind="stable")))
