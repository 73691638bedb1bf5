"""DOTA's `labelTxt`: a text file for each image, with four corners, a name and a difficulty to a row."""

import math
import re

from reviewer.core.shapes import Shape
from reviewer.formats.disk import MAX_FILE_BYTES, Disk
from reviewer.formats.format import Format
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


FORMAT = Format(
    "DOTA",
    recognises,
    read,
    per_image=True,
    flags=frozenset({"difficult"}),
    usual_classes=_CLASSES,
    shapes=frozenset({"rotated"}),
)
