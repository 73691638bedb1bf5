"""What the overlaps of rotated boxes, masks and keypoints share: finding the pairs worth measuring."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Protocol

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, Rows, concatenated
from reviewer.core.tables import Boxes, Labels
from reviewer.metrics.overlap.boxes import Overlap, groups
from reviewer.metrics.overlap.join import Pairs, no_pairs, touching


class Comparison(Protocol):
    """Some rows of two tables, made ready to be measured against each other."""

    def reach(self, floor: float) -> tuple[Floats, Floats]:
        """A box for each row of either side, such that those of any pair at IoU ≥ `floor` touch."""

    def iou(self, one: Ints, other: Ints, crowd: Bools, floor: float) -> Floats:
        """Of pairs of rows. One that is under `floor` may be given as 0."""


@dataclass(frozen=True)
class ShapeOverlap(Overlap, ABC):
    AT_ONCE: ClassVar[int] = 1 << 13
    """About how many objects are made ready together, so that they stay in the processor's cache."""

    @abstractmethod
    def compare(self, table: Boxes, rows: Ints, other: Boxes, other_rows: Ints) -> Comparison: ...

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
        group, other_group = groups(table, rows, other, other_rows, same_class)
        rows, other_rows = listed(table, rows), listed(other, other_rows)
        crowd = np.zeros(len(other_rows), bool) if crowd is None else crowd
        ones, others = (
            np.flatnonzero(np.isin(group, other_group)),
            np.flatnonzero(np.isin(other_group, group)),
        )
        image, other_image = table.image[rows[ones]], other.image[other_rows[others]]
        found = [no_pairs()]
        for span in pairwise([*sorted(set(image[:: self.AT_ONCE].tolist())), len(table.images)]):
            mine, theirs = (
                ones[slice(*image.searchsorted(span))],
                others[slice(*other_image.searchsorted(span))],
            )
            comparison = self.compare(table, rows[mine], other, other_rows[theirs])
            for one, partner, iou in close_pairs(
                comparison, group[mine], other_group[theirs], floor, crowd[theirs]
            ):
                found.append(Pairs(mine[one], theirs[partner], iou))
        return concatenated(found)

    def between(
        self, table: Boxes, rows: Rows | int, other: Boxes, other_rows: Rows | int, crowd: Bools | None = None
    ) -> Floats:
        sides = listed(table, rows), listed(other, other_rows), False if crowd is None else crowd
        ones, others, crowds = np.broadcast_arrays(*sides)
        iou = np.empty(ones.size)
        for first in range(0, len(iou), self.AT_ONCE):
            part = slice(first, first + self.AT_ONCE)
            (mine, one), (theirs, partner) = (
                np.unique(s.flat[part], return_inverse=True) for s in (ones, others)
            )
            iou[part] = self.compare(table, mine, other, theirs).iou(one, partner, crowds.flat[part], 0.0)
        return iou.reshape(ones.shape)


class RegionOverlap(ShapeOverlap):
    """Of shapes with an area. As in pycocotools, that sets an object's size only where no box is stored."""

    @abstractmethod
    def own_area(self, table: Boxes, rows: Rows) -> Floats: ...

    def area(self, table: Boxes, rows: Rows) -> Floats:
        return (
            self.own_area(table, rows) if table.shapes and table.shapes.derived else super().area(table, rows)
        )

    def label_area(self, labels: Labels) -> Floats:
        return self.own_area(labels, slice(None)) if labels.shapes and labels.shapes.derived else labels.area


def close_pairs(
    comparison: Comparison, group: Ints, other_group: Ints, floor: float, crowd: Bools | None = None
) -> Iterator[Pairs]:
    """The pairs within a group at IoU ≥ `floor`, a chunk at a time."""
    reach, other_reach = comparison.reach(floor)
    for one, other in touching(group, reach, other_group, other_reach):
        iou = comparison.iou(one, other, np.zeros(len(one), bool) if crowd is None else crowd[other], floor)
        yield Pairs(one, other, iou).take(np.flatnonzero(iou >= floor))


def listed(table: Boxes, rows: Rows | int) -> Ints:
    return np.arange(*rows.indices(len(table))) if isinstance(rows, slice) else np.asarray(rows, np.int64)


def iou_of(shared: Floats, area: Floats, other_area: Floats, crowd: Bools) -> Floats:
    """Against a crowd, it is the share of the first that lies inside."""
    iou: Floats = shared / np.maximum(np.where(crowd, area, area + other_area - shared), 1e-300)
    return iou
