"""KITTI's `label_2`: a text file for each image. A row is a class, a box in pixels, and a 3D box."""

import re
from functools import partial

from reviewer.core.class_mapping import is_region
from reviewer.core.errors import InputError
from reviewer.core.geometry import corners
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.formats.disk import Disk
from reviewer.formats.format import Edit, Format, Target, usual_first
from reviewer.formats.origin import RowStyle
from reviewer.formats.parsing.edits import respelled
from reviewer.formats.parsing.per_image import read_lines, with_rows
from reviewer.formats.parsing.text_rows import most_rows
from reviewer.formats.rows import CROWD, Collector, Rows, number

_CLASSES = ("Car", "Van", "Truck", "Pedestrian", "Person_sitting", "Cyclist", "Tram", "Misc")
_NAME = re.compile(r"[^\d\s.,#+-]\S*")
_WIDTH = 15
"""Type, truncation, occlusion, alpha, four sides, three sizes, three positions and a rotation."""
_UNKNOWN_3D = "-1 -1 -1 -1000 -1000 -1000 -10"


def _parsed(line: str) -> tuple[str, list[float]]:
    name, *fields = line.split()
    if len(fields) + 1 not in (_WIDTH, _WIDTH + 1) or not _NAME.fullmatch(name):
        raise ValueError(line)
    return name, list(map(number, fields))


def _is_row(line: str) -> bool:
    """Seven points of a polygon are as many numbers, but do not start with a share and a small level."""
    truncation, occlusion, _, *box = _parsed(line)[1][:7]
    return -1 <= truncation <= 2 and occlusion in (-1, 0, 1, 2, 3) and max(box) > 2


def read(paths: list[str], disk: Disk) -> Rows:
    return read_lines(paths, disk, _add_row)


def _add_row(collector: Collector, image: int, place: int, line: str) -> None:
    name, numbers = _parsed(line)
    score = numbers[-1] if len(numbers) == _WIDTH else None
    collector.add(image, name, numbers[3:7], place, CROWD * is_region(name), score)
    collector.describe([("occluded", numbers[1])] if numbers[1] >= 0 else [])


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    score = " 1" * _has_scores((content or b"").decode())  # Scripts need rows of one length.

    def new_row(name: str) -> str:
        return f"name {'-1 -1' if is_region(name) else '0.00 0'} -10 0 0 0 0 {_UNKNOWN_3D}{score}"

    return with_rows(content, edits, r"\S+", new_row, _change)


def _change(fields: list[str], before: Label | None, after: Label, name: str) -> None:
    if not before or before.cls != after.cls:
        fields[0] = name
    if not before or before.box != after.box:
        fields[4:8] = respelled(corners(after.box), fields[4:8], 3)


def _has_scores(sample: str) -> bool:
    return most_rows(sample, lambda line: len(line.split()) > _WIDTH)


def _check_class(style: RowStyle, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(tr("A KITTI class is one word that starts with a letter, not “{name}”.", name=name))


FORMAT = Format(
    "KITTI",
    partial(most_rows, is_row=_is_row),
    read,
    rewrite,
    per_image=True,
    regions=True,
    usual_classes=_CLASSES,
    class_order=usual_first(_CLASSES),
    image_sets=True,
    label_folder="label_2",
    has_scores=_has_scores,
    check_class=_check_class,
)
