"""How a column of a `Table` looks, and painting its cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QPainter

from reviewer.analysis import tables
from reviewer.core.i18n import tr
from reviewer.core.names import natural
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.text_layout import text_cache

_WIDTHS = {"change": 5, "number": 5, "threshold": 7, "points": 5, "points_change": 5, "milliseconds": 6}
"""In digits, by the kind of column."""


@dataclass(frozen=True)
class Column:
    """The functions take an item: one of the numbers given to `Table.show_items`."""

    title: str
    text: Callable[[int], str]
    width: float = 0
    """In digits. A column of width 0 shares the room that is left."""
    left: bool = False
    keys: ArrayLike | None = None
    """Indexed by item; makes the column sortable."""
    color: Callable[[int], str | None] | None = None
    bar: Callable[[int], float] | None = None
    """The share of the cell to underline."""
    tooltip: Callable[[int], str] | None = None
    help: str = ""
    paint: Callable[[QPainter, QRect, int], None] | None = None
    """Draws a cell in place of its text."""
    longest: str = ""
    """Of a column of width 0: a text that it should have room for."""
    spare: int = 0
    """Columns are hidden, the highest number first, where the longest texts need their room."""
    key: str = ""
    """That of the described column that it shows."""

    @classmethod
    def of(cls, data: tables.Column, **looks: Any) -> "Column":
        """A described column, whose items are its rows. It is sortable and as wide as its kind needs."""
        keys: ArrayLike
        if data.kind in ("text", "long_text"):
            keys, width, text = list(map(natural, data.values)), 0.0, longest(data.values)
        else:
            keys, width, text = np.array(data.values, float), _WIDTHS.get(data.kind, 3.8), ""
            if data.kind == "count":
                digits = len(str(int(np.nanmax(keys, initial=10))))
                width = digits + (digits - 1) // 3 / 2
        tip = f"{data.title}\n{data.tip}".strip() if data.short else data.tip
        plain = cls(
            data.short or data.title, data.text, width, keys=keys, help=tip, longest=text, key=data.key
        )
        return replace(plain, **looks)


def tag_column(tags: Callable[[int], Sequence[str]], **looks: Any) -> Column:
    accent = theme.colors().accent
    return Column(tr("Tags"), lambda item: ", ".join(tags(item)), color=lambda _: accent, key="tags", **looks)


def longest(texts: Iterable[str], most: int = 16) -> str:
    """About the widest, cut to `most` bytes, so that a Chinese character counts for more than a letter."""
    widest = max((text.encode(errors="replace") for text in texts), key=len, default=b"")
    return widest[:most].decode(errors="ignore")


def paint_column(painter: QPainter, column: Column, cell: QRect, rows: Iterable[tuple[int, int]]) -> None:
    """`rows` are (item, top)."""
    colors, letters, pen = theme.colors(), text_cache(painter.font()), ""
    x, room, tall = cell.x(), cell.width(), cell.height()
    left = column.left or not column.width
    for item, top in rows:
        if column.paint:
            painter.save()
            column.paint(painter, cell.translated(0, top), item)
            painter.restore()
            continue
        if column.bar and (share := column.bar(item)) >= 0:
            painter.fillRect(x, top + tall - 3, room, 2, QColor(colors.line))
            painter.fillRect(x, top + tall - 3, round(room * share), 2, QColor(colors.accent))
        if text := column.text(item):
            if pen != (color := (column.color and column.color(item)) or colors.text):
                painter.setPen(QColor(pen := color))
            shaped, width, height = letters.shaped(text, room if left else room + 5)
            painter.drawStaticText(x if left else x + room - width, top + (tall - height) // 2, shaped)
