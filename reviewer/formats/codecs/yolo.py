"""YOLO and plain text labels: a file for each image, and a row for each box, polygon or pose."""

import math
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, corners
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.formats.disk import Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.options.inputs import ANGLED
from reviewer.formats.origin import Origin, RowStyle
from reviewer.formats.parsing.edits import (
    moved_keypoints,
    moved_rectangle,
    nearest_whole,
    newline_of,
    number_text,
    outline,
)
from reviewer.formats.parsing.text_rows import lines_of, read_rows, split_row
from reviewer.formats.rows import Rows, number, whole

_UNLABELLED = -0.001
"""For a keypoint with no visibility. Ultralytics skips a negative one, but drops the image below -0.01."""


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
    content = content or b""
    lines, newline = content.splitlines(keepends=True), newline_of(content)
    style = target.origin.style
    added = []
    for edit in edits:
        word = edit.name if style.by_name else str(edit.class_id)
        if edit.after is None:
            lines[edit.place] = b""
        elif edit.before is None:
            # Ultralytics drops an image whose rows are of mixed kinds, so the file's own kind comes first.
            widths = row_widths(content.decode())
            outlined = max(widths) > 5 if widths else style.polygons
            numbers = _new_numbers(_in_file_units(target, edit.after), style, outlined)
            added.append(_checked_row(" ".join([word, *map(_spell, numbers)]), word).encode() + newline)
        else:
            renamed = word if edit.before.cls != edit.after.cls else None
            move = partial(_moved_numbers, target, edit.before, edit.after)
            lines[edit.place] = _changed_row(lines[edit.place].decode(), renamed, move).encode()
    result = b"".join(lines)
    if added and result and not result.endswith((b"\n", b"\r")):
        result += newline
    result += b"".join(added)
    return result.removesuffix(newline) if content and not content.endswith((b"\n", b"\r")) else result


def _pixels_per_unit(target: Target, image: int) -> list[float]:
    """Across and down: the image's size for a file of fractions, else 1."""
    if target.origin.style.units == "pixels":
        return [1.0, 1.0]
    return list(target.images.frames[image].tolist())


def _in_file_units(target: Target, label: Label) -> Box:
    across, down = _pixels_per_unit(target, label.image)
    x, y, width, height = label.box
    return x / across, y / down, width / across, height / down


def _box_numbers(box: Box, layout: str) -> list[float]:
    x, y, width, height = box
    if layout.startswith("cxcywh"):
        return [x + width / 2, y + height / 2, width, height] + [0.0] * (layout in ANGLED)
    return list(corners(box) if layout == "xyxy" else box)


def _new_numbers(box: Box, style: RowStyle, outlined: bool) -> list[float]:
    if style.keypoints:
        count, step = style.keypoints
        return _box_numbers(box, style.layout) + [_UNLABELLED if step == 2 else 0.0] * (count * step)
    return outline(box) if outlined else _box_numbers(box, style.layout)


def _moved_numbers(target: Target, before: Label, after: Label, values: list[float]) -> list[float]:
    if before.box == after.box:
        return values
    style, old, new = target.origin.style, _in_file_units(target, before), _in_file_units(target, after)
    count, step = style.keypoints or (0, 1)
    if count and len(values) == 4 + count * step:
        box = _box_numbers(new, style.layout)
        points = moved_keypoints(values[4:], step, old, new, math.inf if style.units == "pixels" else 1.0)
    elif len(values) > 5:
        box, unit = [], _pixels_per_unit(target, after.image)
        points = moved_rectangle([v * unit[i % 2] for i, v in enumerate(values)], before.box, after.box)
        points = [value / unit[i % 2] for i, value in enumerate(points)]
    else:
        return _box_numbers(new, style.layout) + values[4:]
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
    return row if word is None else _checked_row(row, word)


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


def _spell(value: float) -> str:
    return number_text(value, 8)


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
