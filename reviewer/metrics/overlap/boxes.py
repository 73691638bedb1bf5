"""The overlap of upright boxes, which that of each other shape extends."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, Rows, picked
from reviewer.core.tables import Boxes, Labels
from reviewer.metrics.overlap.join import Pairs, box_iou, box_pairs


@dataclass(frozen=True)
class Overlap:
    """The IoU of upright boxes. Objects are given as rows of any two tables, so a subclass can read a shape.

    `crowd` marks objects of the second table: against those, the IoU is the share of the first inside.
    """

    pixel: float = 0.0
    """Added to every width and height in an IoU."""

    def pairs(
        self,
        table: Boxes,
        rows: Rows,
        other: Boxes,
        other_rows: Rows,
        floor: float,
        *,
        same_class: bool = False,
        crowd: Bools | None = None,
    ) -> Pairs:
        """The pairs within an image at IoU ≥ `floor` > 0, as indices into the rows, which must rise."""
        group, other_group = groups(table, rows, other, other_rows, same_class)
        boxes, other_boxes = picked(table.xywh, rows), picked(other.xywh, other_rows)
        return box_pairs(group, boxes, other_group, other_boxes, floor, crowd, self.pixel)

    def between(
        self, table: Boxes, rows: Rows | int, other: Boxes, other_rows: Rows | int, crowd: Bools | None = None
    ) -> Floats:
        """The IoU of each of `rows` with its partner in `other_rows`. The two broadcast together."""
        return box_iou(picked(table.xywh, rows), picked(other.xywh, other_rows), crowd, self.pixel)

    def area(self, table: Boxes, rows: Rows) -> Floats:
        """In square pixels. It puts a prediction in its size range."""
        boxes = picked(table.xywh, rows)
        return boxes[:, 2] * boxes[:, 3]

    def label_area(self, labels: Labels) -> Floats:
        """What puts each label in its size range."""
        return labels.area

    def ignores(self, labels: Labels) -> Bools | bool:
        """The labels that lack what it takes to be found."""
        return False


def groups(table: Boxes, rows: Rows, other: Boxes, other_rows: Rows, same_class: bool) -> tuple[Ints, Ints]:
    """For both sides' rows, a small number that is equal where two may pair."""
    group, other_group = picked(table.image, rows), picked(other.image, other_rows)
    if same_class and len(group) and len(other_group):
        first = np.int64(min(group[0], other_group[0]))
        count = max(len(table.classes), len(other.classes))
        group = (group - first) * count + picked(table.cls, rows)
        other_group = (other_group - first) * count + picked(other.cls, other_rows)
    return group, other_group
