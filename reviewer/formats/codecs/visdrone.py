"""VisDrone's detection task: a text file for each image, of x, y, w, h, score, class and two levels.

A label's score is 1, or 0 if it is not counted.
"""

import re
from functools import partial

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.formats.disk import Disk
from reviewer.formats.format import Edit, Format, Target, usual_first
from reviewer.formats.origin import RowStyle
from reviewer.formats.parsing.edits import respelled
from reviewer.formats.parsing.per_image import read_lines, with_rows
from reviewer.formats.parsing.text_rows import COMMA_FIELD, comma_numbers, most_rows
from reviewer.formats.rows import CROWD, DIFFICULT, Collector, Rows, as_corners

_NAMES = (
    *("ignored region", "pedestrian", "people", "bicycle", "car", "van", "truck", "tricycle"),
    *("awning-tricycle", "bus", "motor", "others"),
)
"""By id. A higher id is its own name."""
_LEVELS = {-1, 0, 1, 2}
"""Of truncation and of occlusion."""


def _parsed(line: str) -> list[float]:
    numbers = comma_numbers(line)
    if len(numbers) != 8 or numbers[5] not in range(100):
        raise ValueError(line)
    return numbers


def _is_row(line: str) -> bool:
    numbers = _parsed(line)
    return _LEVELS.issuperset(numbers[6:]) and 0 <= numbers[4] <= 1 and max(numbers[2:4]) > 1


def read(paths: list[str], disk: Disk, *, scored: bool = False) -> Rows:
    rows = read_lines(paths, disk, partial(_add_row, scored=scored))
    if scored:
        rows.class_ids = list(map(_id_of, rows.classes))
    return rows


def _add_row(collector: Collector, image: int, place: int, line: str, *, scored: bool) -> None:
    *box, score, class_id, truncation, occlusion = _parsed(line)
    name = _NAMES[int(class_id)] if class_id < len(_NAMES) else str(int(class_id))
    flags = CROWD if class_id == 0 else DIFFICULT * (score == 0)
    collector.add(image, name, as_corners(box), place, flags, score if scored else None)
    collector.describe([] if scored else [("truncation", truncation), ("occlusion", occlusion)])


def _id_of(name: str) -> int:
    return _NAMES.index(name) if name in _NAMES else int(name)


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    return with_rows(content, edits, COMMA_FIELD, lambda name: "0,0,0,0,1,0,0,0", _change)


def _change(fields: list[str], before: Label | None, after: Label, name: str) -> None:
    if not before or before.box != after.box:
        fields[:4] = respelled(after.box, fields[:4], 3)
    if not before or (before.crowd, before.difficult) != (after.crowd, after.difficult):
        fields[4] = "0" if after.crowd or after.difficult else "1"
    if not before or before.cls != after.cls:
        fields[5] = str(_id_of(name))


def _check_class(style: RowStyle, name: str) -> None:
    if name not in _NAMES and not re.fullmatch("1[2-9]|[2-9][0-9]", name):
        text = tr("VisDrone has no class “{name}”. It has: {names}.", name=name, names=", ".join(_NAMES))
        raise InputError(text)


FORMAT = Format(
    "VisDrone",
    partial(most_rows, is_row=_is_row),
    read,
    rewrite,
    per_image=True,
    flags=frozenset({"difficult"}),
    regions=True,
    usual_classes=_NAMES[1:],
    class_order=usual_first(_NAMES[1:]),
    whole_pixels=True,
    has_scores=partial(most_rows, is_row=lambda line: 0 < _parsed(line)[4] < 1),
    read_predictions=partial(read, scored=True),
    check_class=_check_class,
)
