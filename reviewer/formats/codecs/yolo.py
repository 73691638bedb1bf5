"""YOLO and plain text labels: a file for each image, and a row for each box, polygon or pose."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.formats.disk import Disk
from reviewer.formats.parsing.edits import (
    Edit,
    carried_keypoints,
    carried_rectangle,
    corners,
    nearest_whole,
    newline_of,
    spelled,
)
from reviewer.formats.parsing.text_rows import lines_of, read_rows, split_row
from reviewer.formats.rows import Rows, number, whole

if TYPE_CHECKING:
    from reviewer.formats.dataset import Dataset, RowStyle

_UNLABELLED = -0.001
"""For a keypoint with no visibility. Ultralytics skips a negative one, but drops the image below -0.01."""


def recognises(sample: str) -> bool:
    return not sample or bool(row_widths(sample))


def row_widths(sample: str) -> list[int]:
    """How many numbers there are in those of the first lines that are rows."""
    widths = []
    for line in lines_of(sample)[:5]:
        try:
            widths.append(len(split_row(line)[1]))
        except ValueError:
            continue
    return widths


def read(paths: list[str], disk: Disk) -> Rows:
    from reviewer.formats.codecs.yolo_shapes import label_rows

    return label_rows(read_rows(paths, disk), None)[0]


def rewrite(dataset: "Dataset", path: Path, content: bytes | None, edits: list[Edit]) -> bytes:
    content = content or b""
    lines, newline = content.splitlines(keepends=True), newline_of(content)
    style = dataset.origin.style
    added = []
    for edit in edits:
        word = edit.name if style.by_name else str(edit.class_id)
        if edit.after is None:
            lines[edit.place] = b""
        elif edit.before is None:
            # Ultralytics drops an image whose rows are of mixed kinds, so the file's own kind comes first.
            widths = row_widths(content.decode())
            outlined = max(widths) > 5 if widths else style.polygons
            numbers = _new_numbers(_in_file_units(dataset, edit.after), style, outlined)
            added.append(_starting_with(" ".join([word, *map(_spell, numbers)]), word).encode() + newline)
        else:
            renamed = word if edit.before.cls != edit.after.cls else None
            move = partial(_moved_numbers, dataset, edit.before, edit.after)
            lines[edit.place] = _changed_row(lines[edit.place].decode(), renamed, move).encode()
    result = b"".join(lines)
    if added and result and not result.endswith((b"\n", b"\r")):
        result += newline
    result += b"".join(added)
    return result.removesuffix(newline) if content and not content.endswith((b"\n", b"\r")) else result


def _unit(dataset: "Dataset", image: int) -> list[float]:
    """How many pixels the file's 1 is, across and down."""
    if dataset.origin.style.units == "pixels":
        return [1.0, 1.0]
    return list(dataset.images.frames[image].tolist())


def _in_file_units(dataset: "Dataset", label: Label) -> Box:
    across, down = _unit(dataset, label.image)
    x, y, width, height = label.box
    return x / across, y / down, width / across, height / down


def box_numbers(box: Box, layout: str) -> list[float]:
    x, y, width, height = box
    if layout == "cxcywh":
        return [x + width / 2, y + height / 2, width, height]
    return list(corners(box) if layout == "xyxy" else box)


def _new_numbers(box: Box, style: "RowStyle", outlined: bool) -> list[float]:
    if style.keypoints:
        count, step = style.keypoints
        return box_numbers(box, style.layout) + [_UNLABELLED if step == 2 else 0.0] * (count * step)
    x1, y1, x2, y2 = corners(box)
    return [x1, y1, x2, y1, x2, y2, x1, y2] if outlined else box_numbers(box, style.layout)


def _moved_numbers(dataset: "Dataset", before: Label, after: Label, values: list[float]) -> list[float]:
    if before.box == after.box:
        return values
    style, old, new = dataset.origin.style, _in_file_units(dataset, before), _in_file_units(dataset, after)
    count, step = style.keypoints or (0, 1)
    if count and len(values) == 4 + count * step:
        box = box_numbers(new, style.layout)
        points = carried_keypoints(values[4:], step, old, new, math.inf if style.units == "pixels" else 1.0)
    elif len(values) > 5:
        box, unit = [], _unit(dataset, after.image)
        points = carried_rectangle([v * unit[i % 2] for i, v in enumerate(values)], before.box, after.box)
        points = [value / unit[i % 2] for i, value in enumerate(points)]
    else:
        return box_numbers(new, style.layout) + values[4:]
    whole = style.units == "pixels" and all(float(v).is_integer() for v in (*values, *(box or new)))
    return box + (list(map(nearest_whole, points)) if whole else points)


def _changed_row(line: str, word: str | None, move: Callable[[list[float]], list[float]]) -> str:
    """The row with new text only for the fields whose value changes. It is rebuilt from its end."""
    fields = split_row(line)[1]
    values = [number(field) for field in fields]
    targets = move(values)
    plain, pieces, end = line.replace("−", "-"), [], len(line)
    for field, was, value in zip(fields[::-1], values[::-1], targets[::-1], strict=True):
        start = plain.rindex(field, 0, end)
        same = abs(value - was) < 1e-12
        pieces.append(line[start:end] if same else _spell(value) + line[start + len(field) : end])
        end = start
    head = line[:end]
    if word is not None:
        head = head.replace(head.lstrip(' \t"').rstrip(' \t\xa0,;"'), word, 1)
    row = head + "".join(reversed(pieces))
    return row if word is None else _starting_with(row, word)


def check_name(name: str) -> None:
    """Among named rows, a number would be taken for a class id."""
    if whole(name) is not None:
        raise _misread(name)
    _starting_with(f"{name} 1 2 3 4", name)


def _starting_with(row: str, word: str) -> str:
    """The row, if reading it gives back this class."""
    with suppress(ValueError):
        if split_row(row)[0] == word and not word.startswith("#"):
            return row
    raise _misread(word)


def _misread(word: str) -> InputError:
    text = tr(
        "A text row that starts with “{name}” would be misread. Use a class name without numbers of their "
        "own, commas, semicolons or a leading #.",
        name=word,
    )
    return InputError(text)


def _spell(value: float) -> str:
    return spelled(value, 8)
