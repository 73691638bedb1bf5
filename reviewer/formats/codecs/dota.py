"""DOTA's `labelTxt`: a text file for each image, with four corners, a name and a difficulty to a row."""

import math
import re
from collections.abc import Sequence
from functools import partial

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.tables import Label
from reviewer.formats.disk import MAX_FILE_BYTES, Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.origin import RowStyle
from reviewer.formats.parsing.edits import outline, respelled, with_lines
from reviewer.formats.parsing.per_image import read_each
from reviewer.formats.parsing.text_rows import lines_of
from reviewer.formats.rows import DIFFICULT, SHAPE, Collector, Fault, Rows, bad_row, whole

_HEADER = re.compile(r"\s*(imagesource|gsd|acquisition dates?)\s*:|\s*[#\x1a]", re.I)
_ROW = re.compile(r"(?m)^[ \t]*(-?\d[\d.,]*(e[-+]?\d+)?[ \t]+){8}[^\d\s.-]")
_NUMBER_IN_NAME = re.compile(r"\d\.\d|^[-\d]+ ")
"""A score after the name, or a ninth coordinate before it."""
_CLASSES = (
    *("plane", "ship", "storage-tank", "baseball-diamond", "tennis-court", "basketball-court"),
    *("ground-track-field", "harbor", "bridge", "large-vehicle", "small-vehicle", "helicopter", "roundabout"),
    *("soccer-ball-field", "swimming-pool", "container-crane", "airport", "helipad"),
)
"""In the order that Ultralytics numbers them."""


def recognises(sample: str) -> bool:
    return sample.startswith(("imagesource:", "gsd:")) or bool(_ROW.search(sample[:2000]))


def read(paths: list[str], disk: Disk) -> Rows:
    return read_each(paths, disk, _read_one)


def _read_one(path: str, disk: Disk, collector: Collector) -> None:
    text = disk.text(path, MAX_FILE_BYTES)
    image = collector.start("")
    for place, line in enumerate(lines_of(text)):
        if not (fields := line.replace("−", "-").replace(",", ".").split()) or _HEADER.match(line):
            continue
        try:
            corners, words = tuple(map(float, fields[:8])), fields[8:]
            flag = whole(words[-1]) if len(words) > 1 else None
            name = " ".join(words if flag is None else words[:-1])
            if _NUMBER_IN_NAME.search(name) or math.isnan(sum(corners)):
                raise ValueError(line)
            flags = SHAPE | DIFFICULT * bool(flag)
            xs, ys = corners[::2], corners[1::2]
            box = min(xs), min(ys), max(xs), max(ys)
            collector.add(image, name, box, place, flags, shape=Shape(corners))
        except ValueError:
            collector.faults.append(Fault(image, bad_row(path, place + 1)))


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    changed = {edit.place: partial(_changed_row, edit) for edit in edits if edit.before}
    added = [
        " ".join([*_corners(edit.after, ()), edit.name, str(int(edit.after.difficult))])
        for edit in edits
        if edit.after and not edit.before
    ]
    return with_lines(content or b"", changed, added)


def _corners(label: Label, had: Sequence[str]) -> list[str]:
    return respelled(label.shape.corners if label.shape else outline(label.box), had, 3)


def _changed_row(edit: Edit, line: str) -> str:
    before, after = edit.before, edit.after
    if before is None or after is None:
        return ""
    pieces = re.split(r"(\S+)", line)  # Fields are at the odd places.
    flagged = len(pieces) > 19 and whole(pieces[-2].replace(",", ".")) is not None
    if after.difficult != before.difficult:
        pieces[-2 if flagged else -1 : -1] = [str(int(after.difficult))] if flagged else [" ", "1"]
        flagged = True
    if after.cls != before.cls:
        pieces[17 : -3 if flagged else -1] = [edit.name]
    if after.shape != before.shape:
        pieces[1:17:2] = _corners(after, pieces[1:17:2])
    return "".join(pieces)


def _check_class(style: RowStyle, name: str) -> None:
    if not re.fullmatch(r"[^\d\s.,-][^\s,]*", name) or _NUMBER_IN_NAME.search(name):
        raise InputError(tr("A DOTA class is one word that starts with a letter, not “{name}”.", name=name))


FORMAT = Format(
    "DOTA",
    recognises,
    read,
    rewrite,
    check_class=_check_class,
    per_image=True,
    flags=frozenset({"difficult"}),
    usual_classes=_CLASSES,
    shapes=frozenset({"rotated"}),
)
