"""Text rows of a class, then centre x, centre y, width, height and an angle that turns clockwise."""

import math

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.formats.options.inputs import ANGLED
from reviewer.formats.parsing.text_rows import TextRows
from reviewer.formats.rows import Rows

_ORDERS = ((0, 4, 5), (0, 5, 4), (1, 5, 0))
"""For predictions of six numbers: where the box starts, where the angle is, and where the score is."""


def is_no_score(column: Floats) -> bool:
    """Whether a column is neither ids nor fractions."""
    return bool((column != np.floor(column)).any() and np.mean((column < 0) | (column > 1.001)) > 0.1)


def angled_layout(column: Floats) -> str:
    """The one of `ANGLED` that a column's values show, or "". From 0 to 100, degrees could be percentages."""
    if not is_no_score(column) or (widest := np.abs(column).max()) > 360:
        return ""
    return "cxcywhr" if widest < math.tau + 0.01 else "cxcywhd" if column.min() < 0 or widest > 100 else ""


def with_angles(rows: Rows, angles: Floats, layout: str) -> Rows:
    rows.layout, rows.angle, rows.certain = layout, angles * ANGLED[layout], True
    return rows


def angled_predictions(table: TextRows, width: int, given: str | None, *, expected: bool) -> Rows | None:
    """The rows of `width` numbers, if they are of this kind, or the `given` layout says so.

    With no score beside it, the angle could be a logit, so rotated boxes must be `expected`.
    """
    numbers = table.numbers[table.start[table.count == width, None] + np.arange(width)]
    orders = (
        _ORDERS if width == 6 else ((0, 4, None),) if width == 5 and (expected or given in ANGLED) else ()
    )
    for box_at, angle_at, score_at in orders if given is None or given in ANGLED else ():
        scored = score_at is None or np.mean(np.abs(numbers[:, score_at] - 0.5) <= 0.501) > 0.99
        if scored and (layout := given or angled_layout(numbers[:, angle_at])):
            table.drop(table.count != width)
            named = table.drop_bad_classes()
            rows = table.as_rows(table.columns(box_at, 4), named)
            rows.score = None if score_at is None else table.columns(score_at, 1)[:, 0]
            return with_angles(rows, table.columns(angle_at, 1)[:, 0], layout)
    return None
