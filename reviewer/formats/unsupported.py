"""Formats that have no reader, recognised so that they are refused by name and never misread."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.formats.disk import PHOTO_END, Disk, split_suffix


class Foreign(NamedTuple):
    title: str
    suffixes: str
    signs: tuple[str, ...] = ()
    """Patterns that must all be found in `Disk.sample`."""
    predictions: bool = False


_N = r"-?[\d.]+(?:e[-+]?\d+)?"
_END = r"[ \t]*\r?$"

HEADERLESS_ROW = (
    rf'^[^\n,;\t]+{PHOTO_END}"? *(?P<mark>[,;\t])( *+("[-\d.,]*"|{_N}|(?<=[;\t])-?\d+,\d+)? *+(?P=mark)){{4}}'
)
"""The start of a row of the one kind of CSV that is read without a header: a file, and then a box."""

FOREIGN = (
    Foreign(
        later("KITTI's tracking rows"),
        ".txt",
        (rf"\A\d+ -?\d+ [A-Za-z]\S* +{_N} +-?\d(\.0*)?( +{_N}){{12,13}}{_END}",),
    ),
    Foreign(
        later("VisDrone's video rows"),
        ".txt",
        (rf"\A\d+, ?-?\d+(, ?{_N}){{5}}, ?\d\d?, ?[012], ?[012]{_END}",),
    ),
    Foreign(
        later("ICDAR's text regions"),
        ".txt",
        (rf"\A({_N}, ?){{8}}[^\d\s.-]", rf"\A(?!({_N},){{6}}[01],\d\d?,)"),
    ),
    Foreign(
        later("a CSV table with no header, whose box does not follow the file name"),
        ".csv .txt",
        (rf"\A(?!{HEADERLESS_ROW})[^\n,]+{PHOTO_END}(,[^\n,]*){{5,}}{_END}",),
    ),
    Foreign(later("VIA regions"), ".json .csv", ("shape_attributes",)),
    Foreign(later("Supervisely labels"), ".json", ('"classTitle"',)),
    Foreign(later("DIOR-R's rotated boxes"), ".xml", ("<x_left_top>", r"\A(?!(?s:.*)<bndbox>)")),
    Foreign(later("HRSC's rotated boxes"), ".xml", ("<HRSC_Image>",)),
    Foreign(later("Colabeler labels"), ".xml .json", ("time_labeled", "outputs")),
    Foreign(later("JSON Lines"), ".jsonl"),
    Foreign(later("JSON Lines"), ".ndjson", (r'\A(?!(?s:.*)"type"\s*:\s*"(dataset|image)")',)),
    Foreign(later("JSON Lines"), ".json", (r"\A\{[^\n]*\}\r?\n\{",)),
    Foreign(later("rotated-box results"), ".json", (r"\A\[", rf'"bbox":\s*\[(\s*{_N},){{4}}'), True),
    Foreign(later("TFRecord examples"), ".tfrecord .tfrecords .record"),
)
SUFFIXES = frozenset(suffix for entry in FOREIGN for suffix in entry.suffixes.split())


def foreign_format(path: str | Path, disk: Disk) -> Foreign | None:
    suffix = split_suffix(Path(path).name)[1]
    if suffix not in SUFFIXES:
        return None
    sample = disk.sample(path)[: 2000 if suffix == ".txt" else None]
    kinds = (entry for entry in FOREIGN if suffix in entry.suffixes.split())
    return next((e for e in kinds if all(re.search(sign, sample, re.M) for sign in e.signs)), None)


def refusal(path: str | Path, found: Foreign) -> InputError:
    text = later("{path} seems to hold {format}, and that cannot be read yet.")
    return InputError(tr(text, path=path, format=tr(found.title)))


def refuse_foreign(paths: Iterable[str | Path], disk: Disk) -> None:
    """Raises `InputError` for the first file that is of such a format."""
    for path in paths:
        if found := foreign_format(path, disk):
            raise refusal(path, found)
