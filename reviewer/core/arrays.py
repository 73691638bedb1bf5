"""Array types, and the few index manipulations that several packages share."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Rows = slice | Ints
Column = TypeVar("Column", bound=NDArray[Any])
Columns = TypeVar("Columns", bound=tuple[NDArray[Any], ...])

CHUNK = 1 << 17
"""How many candidate pairs are looked at together, so that dense scenes cannot exhaust memory."""


def picked(column: Column, rows: Rows | int) -> Column:
    """`column[rows]`, by `take` where that is quicker."""
    return column[rows] if isinstance(rows, slice | int) else column.take(rows, axis=0)  # type: ignore[return-value]


def concatenated(parts: Sequence[Columns]) -> Columns:
    """The rows of several named tuples of columns, as one."""
    return parts[0] if len(parts) == 1 else type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def ranges(starts: Ints, counts: Ints) -> Ints:
    """`arange(start, start + count)` for each pair, joined."""
    offsets = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    offsets += np.arange(len(offsets))
    return offsets


def chunked_ranges(starts: Ints, counts: Ints) -> Iterator[tuple[Ints, Ints]]:
    """`ranges`, about `CHUNK` values at a time, each with the index of the range that it is from."""
    cuts = np.searchsorted(np.cumsum(counts), np.arange(CHUNK, counts.sum(), CHUNK)).tolist()
    for first, last in pairwise([0, *cuts, len(counts)]):
        yield (
            ranges(starts[first:last], counts[first:last]),
            np.arange(first, last).repeat(counts[first:last]),
        )


def run_heads(values: NDArray[Any]) -> Bools:
    """True at the first element of each run of equal values."""
    heads = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=heads[1:])
    return heads


def places_in_runs(values: NDArray[Any]) -> Ints:
    """How many elements come before each in its run of equal values."""
    rows = np.arange(len(values))
    return rows - np.maximum.accumulate(np.where(run_heads(values), rows, 0))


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


def none_if_nan(value: float) -> float | None:
    return None if math.isnan(value) else value


def numbering() -> defaultdict[Any, int]:
    """A table that numbers keys in the order that they are first looked up."""
    return defaultdict(count().__next__)
