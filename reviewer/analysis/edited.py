"""Which labels are as they were in an earlier table."""

import numpy as np

from reviewer.core.arrays import Bools, Ints
from reviewer.core.shapes import Shapes
from reviewer.core.tables import Labels


def unedited(old: Labels, new: Labels, shaped: Ints | None = None) -> tuple[Ints, Bools]:
    """Per row of `new`: its row in `old` or -1, and whether its class, box and shapes are the same.

    Shapes take longer, so `shaped` may name the only rows of `old` whose shapes matter.
    """
    was = old.rows(new.ids)
    kept = was >= 0
    if len(old):
        for before, now in zip((old.cls, *old.xywh.T), (new.cls, *new.xywh.T), strict=True):
            kept &= before[was] == now
    if old.shapes is not new.shapes:
        rows = np.flatnonzero(kept if shaped is None else kept & np.isin(was, shaped))
        kept[rows] = _same_shapes(old.shapes, was[rows], new.shapes, rows)
    return was, kept


def _same_shapes(old: Shapes | None, old_rows: Ints, new: Shapes | None, rows: Ints) -> Bools:
    """Whether each row's shapes are as they were. Masks are told apart by their bounds and area."""
    both = Shapes.concat([old and old.take(old_rows), new and new.take(rows)], [len(rows)] * 2)
    same = np.ones(len(rows), bool)
    if both is None or not len(rows):
        return same
    values = [both.rotated.corners] if both.rotated is not None else []
    values += [both.keypoints.points] if both.keypoints is not None else []
    values += [both.mask.bounds(), both.mask.area()] if both.mask is not None else []
    for before, now in (column.reshape(2, len(rows), -1) for column in values):
        same &= np.isclose(before, now, rtol=1e-9, atol=1e-9, equal_nan=True).all(axis=1)
    return same
