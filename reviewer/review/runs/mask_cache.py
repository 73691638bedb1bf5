"""Keeping the overlaps of a run's masks on disk, since decoding them takes most of scoring's time."""

from dataclasses import dataclass
from functools import partial

from reviewer.core import cache
from reviewer.core.arrays import Bools, Rows, picked
from reviewer.core.tables import Boxes
from reviewer.metrics.overlap import Pairs
from reviewer.metrics.overlap.masks import MaskOverlap

FEWEST_ROWS = 10_000
"""Fewer predictions are compared again."""


@dataclass(frozen=True)
class CachedMaskOverlap(MaskOverlap):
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
        find = partial(
            super().pairs, table, rows, other, other_rows, floor, same_class=same_class, crowd=crowd
        )
        if len(picked(table.image, rows)) < FEWEST_ROWS:
            return find()
        crowds = None if crowd is None else cache.digest([crowd])
        key = _key(table, rows), _key(other, other_rows), floor, same_class, crowds
        return cache.kept(cache.entry("pairs", key), Pairs, find)


def _key(table: Boxes, rows: Rows) -> tuple[object, ...]:
    """All that `masks_of` and the pairing read."""
    shapes, columns = table.shapes, [table.image, table.cls, table.xywh]
    columns += [shapes.rotated.corners] if shapes and shapes.rotated is not None else []
    masks = shapes.mask.key(rows) if shapes and shapes.mask is not None else None
    return masks, cache.digest([table.images.frames, *(picked(column, rows) for column in columns)])
