"""Array types, and the few index manipulations that several packages share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]


def ranges(starts: Ints, counts: Ints) -> Ints:
    """`arange(start, start + count)` for each pair, joined."""
    offsets = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    offsets += np.arange(len(offsets))
    return offsets


def run_heads(values: NDArray[Any]) -> Bools:
    """True at the first element of each run of equal values."""
    heads = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=heads[1:])
    return heads


def bounds(ascending: Ints, count: int) -> Ints:
    """Value `v` of `0..count-1` occupies `ascending[b[v]:b[v + 1]]`."""
    return np.searchsorted(ascending, np.arange(count + 1, dtype=ascending.dtype))


def take_or(column: NDArray[Any], rows: Ints, missing: float) -> NDArray[Any]:
    """`column[rows]`, where the row -1 gives `missing`."""
    values = np.full((len(rows), *column.shape[1:]), missing)
    values[rows >= 0] = column[rows[rows >= 0]]
    return values


def ratio(top: Any, bottom: Any) -> Floats:
    """`top / bottom`, and NaN where `bottom` is 0."""
    out = np.full(np.broadcast(top, bottom).shape, np.nan)
    np.divide(top, bottom, out=out, where=np.not_equal(bottom, 0))
    return out
