"""YOLO and plain text labels: a file for each image, and a row for each box, polygon or pose."""

import math
import operator
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, corners
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import flat
from reviewer.core.shapes.rectangles import rectangle_of
from reviewer.core.tables import Label
from reviewer.formats.disk import Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.options.inputs import ANGLED
from reviewer.formats.origin import Origin, RowStyle
from reviewer.formats.parsing.edits import outline, respelled, with_lines
from reviewer.formats.parsing.text_rows import lines_of, read_rows, split_row
from reviewer.formats.rows import Rows, number, whole

_DECIMALS = 8
_UNLABELLED = {2: [-0.001, -0.001], 3: [0.0, 0.0, 0.0]}
"""A keypoint by its numbers. Ultralytics skips a negative one, but drops the image below -0.01."""


def recognises(sample: str) -> bool:
    return not sample or bool(row_widths(sample))


def row_widths(sample: str) -> list[int]:
    """How many numbers there are in those of the first lines that are rows."""
    widths = []
    for line in lines_of(sample)[:5]:
        with suppress(ValueError):
            widths.append(len(split_row(line)[1]))
    return widths


def read(paths: list[str], disk: Disk) -> Rows:
    from reviewer.formats.codecs.yolo_shapes import label_rows

    return label_rows(read_rows(paths, disk), None)


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    changed = {edit.place: partial(_changed_row, target, edit) for edit in edits if edit.before}
    added = []
    for edit in edits:
        if edit.after and not edit.before:
            word, numbers = _word(target, edit), _numbers(target, edit.after, [])
            added.append(_checked_row(" ".join([word, *respelled(numbers, (), _DECIMALS)]), word))
    return with_lines(content or b"", changed, added)


def _word(target: Target, edit: Edit) -> str:
    return edit.name if target.origin.style.by_name else str(edit.class_id)


def _numbers(target: Target, label: Label, had: list[float]) -> list[float]:
    """What follows the class in a label's row, which `had` these numbers or is new."""
    style, shape = target.origin.style, label.shape or Shape()
    unit = np.ones(2) if style.units == "pixels" else target.images.frames[label.image]
    if style.layout in ANGLED:
        *box, angle = rectangle_of(shape.corners or outline(label.box))
        was = had[4] * ANGLED[style.layout] if had[4:] else 0.0
        turned = (was + math.remainder(angle - was, math.tau)) / ANGLED[style.layout]
        return [*flat(np.reshape(box, (2, 2)) / unit), turned]
    if ring := shape.corners or next(iter(shape.polygons), ()):
        return list(flat(np.reshape(ring, (-1, 2)) / unit))
    x, y, width, height = flat(np.reshape(label.box, (2, 2)) / unit)
    spellings = {
        "cxcywh": [x + width / 2, y + height / 2, width, height],
        "xyxy": [x, y, x + width, y + height],
    }
    box = spellings.get(style.layout, [x, y, width, height])
    if style.keypoints and (shape.keypoints or not had):
        count, step = style.keypoints
        points = np.reshape(shape.keypoints or [0.0] * 3 * count, (-1, 3)) / [*unit, 1]
        return box + _pose(points, step, had[4:] if len(had) == 4 + count * step else [])
    return box + (had[4:] if len(had) == 5 else [])


def _pose(points: Floats, step: int, had: list[float]) -> list[float]:
    """From (points, 3). A point that stays unlabelled keeps its numbers."""
    numbers: list[float] = []
    for at, point in enumerate(points.tolist()):
        was = had[at * step : (at + 1) * step]
        unlabelled = (
            was if was and (was[2] <= 0 if step == 3 else min(was) < 0 or not any(was)) else _UNLABELLED[step]
        )
        numbers += point[:step] if point[2] > 0 else unlabelled
    return numbers


def _changed_row(target: Target, edit: Edit, line: str) -> str:
    """The row with new text only for the fields whose value changes."""
    before, after = edit.before, edit.after
    if before is None or after is None:
        return ""
    fields, plain, end = split_row(line)[1], line.replace("−", "-"), len(line)
    texts, gaps = list[str](), list[str]()  # Each field, and what follows it.
    for field in reversed(fields):
        start = plain.rindex(field, 0, end)
        texts.insert(0, line[start : start + len(field)])
        gaps.insert(0, line[start + len(field) : end])
        end = start
    if (before.box, before.shape) != (after.box, after.shape):
        texts = respelled(_numbers(target, after, list(map(number, fields))), texts, _DECIMALS)
        gaps = gaps if len(texts) == len(gaps) else gaps[:1] * (len(texts) - 1) + gaps[-1:]
    head, numbers = line[:end], "".join(map(operator.add, texts, gaps))
    if before.cls == after.cls:
        return head + numbers
    word = _word(target, edit)
    return _checked_row(head.replace(head.lstrip(' \t"').rstrip(' \t\xa0,;"'), word, 1) + numbers, word)


def _check_class(style: RowStyle, name: str) -> None:
    if style.by_name:
        if whole(name) is not None:  # Among named rows, a number would be taken for a class id.
            raise _misread(name)
        _checked_row(f"{name} 1 2 3 4", name)


def _checked_row(row: str, word: str) -> str:
    """The row. Raises `InputError` unless reading it gives back the class `word`."""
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


def _style_title(style: RowStyle) -> str:
    return tr("Plain text") if style.by_name or style.units == "pixels" else ""


def _fit_box(style: RowStyle, box: Box, frame: tuple[float, float]) -> Box:
    """Ultralytics drops an image with a fraction outside 0 to 1, so such a box is cut at the edges."""
    (x, y, width, height), (across, down) = box, frame
    left, top, right, bottom = max(x, 0.0), max(y, 0.0), min(x + width, across), min(y + height, down)
    centred = 0 <= x + width / 2 <= across and 0 <= y + height / 2 <= down
    fits = centred and width <= across and height <= down and not style.keypoints
    if style.units != "fractions" or fits or (left, top, right, bottom) == corners(box):
        return box
    if right <= left or bottom <= top:
        raise InputError(tr("A box must lie at least partly inside its image."))
    return left, top, right - left, bottom - top


def _caches(origin: Origin, linked: Iterable[str]) -> dict[Path, Path]:
    """Ultralytics' caches can miss an edit that keeps a file's length."""
    folders = map(Path, {path[: path.rfind(os.sep)] for path in origin.files}.union(linked))
    caches = {folder.with_suffix(".cache"): folder for folder in folders if folder.name}
    caches |= {path.with_suffix(".cache"): path.parent for path in map(Path, origin.lists)}
    return {path: folder for path, folder in caches.items() if path.is_file()}


FORMAT = Format(
    "YOLO",
    recognises,
    read,
    rewrite,
    per_image=True,
    class_list="found",
    bare_rows=True,
    whole_pixels=True,
    beside=frozenset({"keypoints"}),
    alike=True,
    has_scores=lambda sample: set(row_widths(sample)) in ({5}, {9}),
    style_title=_style_title,
    fit_box=_fit_box,
    check_class=_check_class,
    caches=_caches,
)
