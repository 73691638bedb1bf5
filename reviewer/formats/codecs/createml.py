"""Apple's Create ML, as Roboflow exports it: one JSON list of images, whose boxes are a centre and a size."""

import re

import msgspec

from reviewer.formats.disk import Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.json_text import decode
from reviewer.formats.rows import Collector, Rows, as_corners, not_format


class _Coordinates(msgspec.Struct, gc=False):
    x: float
    y: float
    width: float
    height: float


class _Object(msgspec.Struct, gc=False):
    label: str | int
    coordinates: _Coordinates
    confidence: float | None = None


class Entry(msgspec.Struct, gc=False):
    """Apple's documents spell each key in two ways."""

    image: str = ""
    imagefilename: str = ""
    annotations: list[_Object] | None = None
    annotation: list[_Object] | None = None


def recognises(sample: str) -> bool:
    listed = sample.startswith("[") and re.search(r'"annotations?"\s*:', sample)
    return bool(listed and re.search(r'"coordinates"\s*:\s*\{', sample))


def read(paths: list[str], disk: Disk) -> Rows:
    path, collector, place = paths[0], Collector(), 0
    for entry in decode(disk.utf8(path), list[Entry], path):
        if not (entry.image or entry.imagefilename):
            raise not_format(path, FORMAT.title)
        place += add_entry(collector, entry, path, place)
    return collector.rows()


def add_entry(collector: Collector, entry: Entry, path: str, first: int) -> int:
    """Returns how many objects it has. `first` is the place of the first."""
    image, objects = (
        collector.start(entry.image or entry.imagefilename),
        entry.annotations or entry.annotation or [],
    )
    for place, item in enumerate(objects, first):
        x, y, width, height = msgspec.structs.astuple(item.coordinates)
        try:
            box = as_corners((x - width / 2, y - height / 2, width, height))
            collector.add(image, str(item.label).strip(), box, place, score=item.confidence)
        except ValueError:
            collector.reject(path, place, image)
    return len(objects)


FORMAT = Format("CreateML", recognises, read, has_scores=lambda sample: '"confidence"' in sample)
