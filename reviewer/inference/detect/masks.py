"""Assembling the masks of the boxes that are kept, as runs, without ever making their pixels.

A mask is where its coefficients times the prototypes, enlarged bilinearly, are above 0, inside its box.
That is enlarged only along x. Down each column it is then straight between the prototypes' rows, so the ends
of its runs follow from the rows between which the sign changes.
"""

from itertools import pairwise

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.shapes.run_lengths import Runs
from reviewer.inference.runtime.network import Tensor

_AT_ONCE = 1 << 19
"""About how many logits are searched together, so that they stay in the processor's cache."""


def assembled(prototypes: Tensor, extent: Floats, coefficients: Tensor, corners: Floats, height: int) -> Runs:
    """The masks of (boxes, channels) `coefficients`, in a photo of this `height`.

    `prototypes` are (channels, rows, columns). `extent` is where their left, top, right and bottom lie in the
    photo, whose pixels the (boxes, 4) `corners` are in too.
    """
    grid = prototypes.shape[1:]
    origin, cell = extent[:2], (extent[2:] - extent[:2]) / grid[::-1]
    low, high = np.ceil(corners[:, :2]).astype(int), np.ceil(corners[:, 2:]).astype(int)
    first = np.floor((low - origin) / cell - 0.5).astype(int).clip(0, np.subtract(grid[::-1], 1))
    last = (np.ceil((high - origin) / cell - 0.5).astype(int) + 1).clip(first + 1, grid[::-1])
    left = int(low[:, 0].min())
    enlarge = _enlarging((np.arange(left, high[:, 0].max()) + 0.5 - origin[0]) / cell[0] - 0.5, grid[1])
    by_column = np.ascontiguousarray(prototypes.astype(np.float32).T)
    # Each column of logits has a 0 above and below it, which ends its runs.
    across, down = high[:, 0] - low[:, 0], last[:, 1] - first[:, 1] + 2
    starts = np.append(0, np.cumsum(across * down))
    spans = np.column_stack([low[:, 0] - left, high[:, 0] - left, first, last, starts[:-1], down]).tolist()
    cuts = np.unique(np.searchsorted(starts, np.arange(0, starts[-1], _AT_ONCE), "right") - 1).tolist()
    edges, owners = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    for begin, end in pairwise([*cuts, len(spans)]):
        base = starts[begin]
        logits = np.zeros(starts[end] - base, np.float32)
        for box, (x0, x1, column0, row0, column1, row1, start, depth) in enumerate(spans[begin:end], begin):
            coarse = by_column[column0:column1, row0:row1] @ coefficients[box]
            columns = logits[start - base :][: (x1 - x0) * depth].reshape(-1, depth)
            np.matmul(enlarge[x0:x1, column0:column1], coarse, out=columns[:, 1:-1])
        inside = logits > 0
        at = np.flatnonzero(inside[:-1] != inside[1:])
        owner = np.searchsorted(starts, at + base, "right") - 1
        column, row = np.divmod(at + base - starts[owner], down[owner])
        crossing = first[owner, 1] + row - 0.5 + logits[at] / (logits[at] - logits[at + 1])
        y = (
            np.floor(origin[1] + crossing * cell[1] + 0.5)
            .astype(np.int64)
            .clip(low[owner, 1], high[owner, 1])
        )
        edges.append((low[owner, 0] + column) * height + y)
        owners.append(owner)
    ends: Ints = np.concatenate(edges)
    return Runs.of(ends[::2], ends[1::2], np.concatenate(owners)[::2], len(corners))


def _enlarging(places: Floats, count: int) -> Tensor:
    """(places, count) weights that interpolate `count` values at each place, holding those at the ends."""
    weights: Tensor = (1 - np.abs(places.clip(0, count - 1)[:, None] - np.arange(count))).clip(0)
    return weights.astype(np.float32)
