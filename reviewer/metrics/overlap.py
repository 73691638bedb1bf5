"""How much two objects overlap. Every IoU that decides or explains a status comes from an `Overlap`.

`box_iou` and `box_pairs` compare upright boxes that are in no table, such as a stored verdict's.
"""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools, Floats, Rows, picked
from reviewer.core.tables import Boxes, Labels
from reviewer.metrics.join import Pairs, box_iou, box_pairs
from reviewer.metrics.protocols import PROTOCOLS, Protocol

__all__ = ["Overlap", "Pairs", "box_iou", "box_pairs", "overlap_for"]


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
        group, other_group = picked(table.image, rows), picked(other.image, other_rows)
        if same_class and len(group) and len(other_group):
            first = np.int64(min(group[0], other_group[0]))
            count = max(len(table.classes), len(other.classes))
            group = (group - first) * count + picked(table.cls, rows)
            other_group = (other_group - first) * count + picked(other.cls, other_rows)
        boxes, other_boxes = picked(table.xywh, rows), picked(other.xywh, other_rows)
        return box_pairs(group, boxes, other_group, other_boxes, floor, crowd, self.pixel)

    def between(
        self, table: Boxes, rows: Rows | int, other: Boxes, other_rows: Rows | int, crowd: Bools | None = None
    ) -> Floats:
        """The IoU of each of `rows` with its partner in `other_rows`. The two broadcast together."""
        return box_iou(picked(table.xywh, rows), picked(other.xywh, other_rows), crowd, self.pixel)

    def area(self, table: Boxes, rows: Rows) -> Floats:
        """In square pixels. It puts a prediction in its size range; a label has its own `area`."""
        boxes = picked(table.xywh, rows)
        return boxes[:, 2] * boxes[:, 3]


def overlap_for(labels: Labels, protocol: Protocol = PROTOCOLS["coco"]) -> Overlap:
    """The overlap that a protocol scores by. It adds no pixel to boxes that are not in pixels."""
    return Overlap(protocol.pixel if protocol.pixel and not labels.images.nominal.any() else 0.0)
