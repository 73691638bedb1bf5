"""Formats that have no reader, recognised so that they are refused by name and never misread."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import later, tr
from reviewer.formats.disk import Disk, split_suffix


class Foreign(NamedTuple):
    title: str
    suffixes: str
    signs: tuple[str, ...] = ()
    """Patterns that must all be found in `Disk.sample`."""
    predictions: bool = False
    resembles: str = ""
    """The format that reads a part of it, if asked to."""


_N = r"-?[\d.]+(?:e[-+]?\d+)?"
_END = r"[ \t]*\r?$"
_PHOTO = r"\.(?i:jpe?g|png|bmp|tiff?|webp)"
_LIST = r"\A\["

FOREIGN = (
    Foreign(
        later("KITTI rows"),
        ".txt",
        (rf"\A(\d+ -?\d+ )?[A-Za-z]\S* +{_N} +-?\d(\.0*)?( +{_N}){{12,13}}{_END}",),
    ),
    Foreign(later("VisDrone rows"), ".txt", (rf"\A({_N}, ?){{5}}\d\d?, ?(-1|[012]), ?(-1|[012]),?{_END}",)),
    Foreign(
        later("MOT tracks"),
        ".txt",
        (
            rf"\A\d+, ?-?\d+(\.0*)?(, ?{_N}){{4}}, ?"
            rf"(-?1(\.0*)?|0(\.\d*)?|{_N}(?=, ?-1))(, ?{_N}){{2,3}}{_END}",
        ),
    ),
    Foreign(later("ICDAR's text regions"), ".txt", (rf"\A({_N}, ?){{8}}[^\d\s.-]",)),
    Foreign(later("WIDER FACE boxes"), ".txt", (rf"\A(# )?\S+{_PHOTO}\r?\n(\d+\r?\n)?({_N} ){{4}}",)),
    Foreign(later("Keras YOLO text"), ".txt", (rf"^[^\n]+{_PHOTO} ({_N},){{4}}\d+( |{_END})",)),
    Foreign(later("a CSV table with no header"), ".csv .txt", (rf"\A[^\n,]+{_PHOTO}(,[^\n,]*){{5,}}{_END}",)),
    Foreign(later("CreateML labels"), ".json", (_LIST, '"annotations?"', r'"coordinates":\s*\{')),
    Foreign(later("Label Studio's JSON-MIN"), ".json", (_LIST, '"annotation_id"', r'\A(?!(?s:.*)"result")')),
    Foreign(later("BDD100K labels"), ".json", ('"box2d"',)),
    Foreign(later("VIA regions"), ".json .csv", ("shape_attributes",)),
    Foreign(later("Supervisely labels"), ".json", ('"classTitle"',)),
    Foreign(later("darknet's result.json"), ".json", (_LIST, '"relative_coordinates"'), True),
    Foreign(
        later("Ultralytics' JSON list for one image"), ".json", (_LIST, r'"box":\s*\{', '"confidence"'), True
    ),
    Foreign(
        later("a CVAT project of several subsets"),
        ".xml",
        (r"<subsets>\s*[^<\n]+\n\s*[^<\s]",),
        resembles="cvat",
    ),
    Foreign(later("DIOR-R's rotated boxes"), ".xml", ("<x_left_top>", r"\A(?!(?s:.*)<bndbox>)")),
    Foreign(later("HRSC's rotated boxes"), ".xml", ("<HRSC_Image>",)),
    Foreign(later("Colabeler labels"), ".xml .json", ("time_labeled", "outputs")),
    Foreign(later("Ultralytics NDJSON"), ".ndjson", (r'"type":\s*"(dataset|image)"',)),
    Foreign(later("CrowdHuman labels"), ".odgt"),
    Foreign(later("JSON Lines"), ".jsonl .ndjson"),
    Foreign(later("JSON Lines"), ".json", (r"\A\{[^\n]*\}\r?\n\{",)),
    Foreign(later("rotated-box results"), ".json", (_LIST, rf'"bbox":\s*\[(\s*{_N},){{4}}'), True),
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
    fields = {"path": path, "format": tr(found.title)}
    if found.resembles:
        text = tr(
            "{path} seems to hold {format}, and that cannot be read rightly yet. "
            "To open what can be read of it, give --format {plain}.",
            plain=found.resembles,
            **fields,
        )
        return AmbiguousInput(text, "format", [found.resembles])
    return InputError(tr("{path} seems to hold {format}, and that cannot be read yet.", **fields))


def refuse_foreign(paths: Iterable[str | Path], disk: Disk) -> None:
    """Raises `InputError` for the first file that is of such a format."""
    for path in paths:
        if found := foreign_format(path, disk):
            raise refusal(path, found)
