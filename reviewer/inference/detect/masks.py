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


def packed(prototypes: Tensor) -> Tensor:
    """(channels, rows, columns) floats as (columns, rows, channels) int16, which is how they are cached.

    Only the logits' signs and ratios matter, so the scale need not be kept.
    """
    import cv2

    channels, rows, columns = prototypes.shape
    peak = max(prototypes.max(), -prototypes.min())
    if not 0 < peak < np.inf:
        return np.zeros((columns, rows, channels), np.int16)
    whole = cv2.multiply(prototypes.reshape(channels, -1), float(32767 / peak), dtype=cv2.CV_16S)
    return np.ascontiguousarray(cv2.transpose(whole).reshape(rows, columns, channels).swapaxes(0, 1))


def assembled(prototypes: Tensor, extent: Floats, coefficients: Tensor, corners: Floats, height: int) -> Runs:
    """The masks of (boxes, channels) `coefficients`, in a photo of this `height`.

    `prototypes` are `packed`. `extent` is where their left, top, right and bottom lie in the
    photo, whose pixels the (boxes, 4) `corners` are in too.
    """
    grid = prototypes.shape[:2]
    origin, cell = extent[:2], (extent[2:] - extent[:2]) / grid
    low, high = np.ceil(corners[:, :2]).astype(int), np.ceil(corners[:, 2:]).astype(int)
    first = np.floor((low - origin) / cell - 0.5).astype(int).clip(0, np.subtract(grid, 1))
    last = (np.ceil((high - origin) / cell - 0.5).astype(int) + 1).clip(first + 1, grid)
    left = int(low[:, 0].min())
    # Each of the photo's columns lies a `share` of the way from the prototypes' column `before` to the next.
    places = ((np.arange(left, high[:, 0].max()) + 0.5 - origin[0]) / cell[0] - 0.5).clip(0, grid[0] - 1)
    before, share = places.astype(np.intp), (places % 1).astype(np.float32)[:, None]
    by_column = prototypes.astype(np.float32)
    # Each column of logits has a 0 above and below it, which ends its runs.
    across, down = high[:, 0] - low[:, 0], last[:, 1] - first[:, 1] + 2
    starts = np.append(0, np.cumsum(across * down))
    spans = np.column_stack([low[:, 0] - left, high[:, 0] - left, first, last, starts[:-1], down]).tolist()
    cuts = np.unique(np.searchsorted(starts, np.arange(0, starts[-1], _AT_ONCE), "right") - 1).tolist()
    edges, owners = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    for begin, end in pairwise([*cuts, len(spans)]):
        base = starts[begin]
        logits = np.empty(starts[end] - base, np.float32)
        for box, (x0, x1, column0, row0, column1, row1, start, depth) in enumerate(spans[begin:end], begin):
            coarse = np.zeros((column1 - column0 + 1, depth), np.float32)
            np.matmul(by_column[column0:column1, row0:row1], coefficients[box], out=coarse[:-1, 1:-1])
            # A product of matrices would be shorter, but BLAS would start threads for it on busy cores.
            columns, own = (
                logits[start - base :][: (x1 - x0) * depth].reshape(-1, depth),
                before[x0:x1] - column0,
            )
            np.multiply((coarse[1:] - coarse[:-1]).take(own, axis=0), share[x0:x1], out=columns)
            columns += coarse.take(own, axis=0)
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
