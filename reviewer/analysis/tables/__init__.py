"""Each table, described once. The window, the commands and the reports pick its columns and render them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.core.progress import Progress, silent

BLOCK = 2048
"""Long tables are read this many rows at a time."""

Values = Sequence[Any] | NDArray[Any]
_Fraction = Literal["share", "change", "points", "points_change"]
"""Shown as percentages, and a change with its sign. Points have a digit more."""
Kind = Literal["text", "long_text", "count", "number", "threshold", "pixels", "milliseconds", _Fraction]

_FORMATS: dict[Kind, Callable[[Any], str]] = {
    "count": lambda value: f"{int(value):,}",
    "share": lambda value: f"{value * 100:.1f}",
    "change": lambda value: f"{value * 100:+z.1f}",
    "points": lambda value: f"{value * 100:.2f}",
    "points_change": lambda value: f"{value * 100:+z.2f}",
    "number": "{:.3f}".format,
    "pixels": "{:.1f}".format,
    "milliseconds": "{:,.1f}".format,
    "threshold": lambda value: np.format_float_positional(value, min_digits=3),
}


def format_value(value: Any, kind: Kind = "share") -> str:
    return "–" if value is None or value != value else _FORMATS.get(kind, str)(value)


class Column(NamedTuple):
    key: str
    """Its name in CSV and JSON, in any language."""
    title: str
    values: Values
    """None or NaN where undefined."""
    kind: Kind = "text"
    tip: str = ""
    short: str = ""
    """A title for where room is scarce."""
    words: Mapping[Any, str] | None = None
    """What people read for each value, where the values are keys."""

    def text(self, row: int) -> str:
        return self.words[self.values[row]] if self.words else format_value(self.values[row], self.kind)


def attribute(rows: Iterable[Any], key: str, title: str, kind: Kind = "text", tip: str = "") -> Column:
    """The column of each row's attribute `key`."""
    return Column(key, title, [getattr(row, key) for row in rows], kind, tip)


class Table:
    def __init__(self, title: str, *columns: Column) -> None:
        self.title, self.columns = title, columns

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __getitem__(self, key: str) -> Column:
        return {column.key: column for column in self.columns}[key]

    def pick(self, *keys: str) -> "Table":
        return Table(self.title, *(self[key] for key in keys))

    def take(self, rows: Sequence[int]) -> "Table":
        return Table(self.title, *(c._replace(values=[c.values[row] for row in rows]) for c in self.columns))

    def rows(self, progress: Progress = silent) -> Iterator[tuple[Any, ...]]:
        """Plain Python values, with None where undefined."""
        for start in range(0, len(self), BLOCK):
            progress(start, len(self))
            yield from zip(*(_plain(c.values[start : start + BLOCK]) for c in self.columns), strict=True)

    def texts(self, *, separators: bool = True) -> tuple[list[str], list[list[str]]]:
        """The titles, and each row's cells. `separators` are the commas between a count's thousands."""
        columns = [c if separators or c.kind != "count" else c._replace(kind="text") for c in self.columns]
        return [c.title for c in columns], [[c.text(row) for c in columns] for row in range(len(self))]


def _plain(values: Values) -> Values:
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        values = np.where(np.isfinite(values), values, np.array(None))
    return values.tolist() if isinstance(values, np.ndarray) else values
