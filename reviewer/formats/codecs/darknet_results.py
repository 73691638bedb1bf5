"""darknet's `result.json`: a list of frames, whose objects have a centre and a size in fractions."""

import re

import msgspec

from reviewer.formats.disk import Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.json_text import decode
from reviewer.formats.rows import Collector, Rows

_FILE_NAME = re.compile(rb'"filename"\s*:\s*"[^"]*\\[^"]*"')
_BACKSLASH = re.compile(rb"\\\\|\\(?!u[0-9a-fA-F]{4})/?")
"""On Windows, darknet writes a path's backslashes as they are, which is not JSON."""


class _Box(msgspec.Struct, gc=False):
    center_x: float
    center_y: float
    width: float
    height: float


class _Object(msgspec.Struct, gc=False):
    class_id: int
    relative_coordinates: _Box
    name: str = ""
    confidence: float | None = None


class _Frame(msgspec.Struct, gc=False):
    objects: list[_Object]
    frame_id: int = 0
    filename: str = ""
    """A video's frames have none."""


def recognises(sample: str) -> bool:
    keys = (
        '"frame_id"' in sample
        and '"filename"' in sample
        and bool(re.search(r'"objects"\s*:\s*\[\s*\]', sample))
    )
    return sample.startswith("[") and ('"relative_coordinates"' in sample or keys)


def read(paths: list[str], disk: Disk) -> Rows:
    path, collector, place = paths[0], Collector(), 0
    content = _FILE_NAME.sub(lambda found: _BACKSLASH.sub(b"/", found[0]), disk.utf8(path))
    for frame in decode(content, list[_Frame], path):
        image = collector.start(frame.filename or str(frame.frame_id))
        for item in frame.objects:
            box = msgspec.structs.astuple(item.relative_coordinates)
            try:
                collector.add(
                    image, collector.numbered(item.name, item.class_id), box, place, score=item.confidence
                )
            except ValueError:
                collector.reject(path, place, image)
            place += 1
    rows = collector.rows("fractions")
    rows.layout = "cxcywh"
    return rows


FORMAT = Format("darknet", recognises, read, predictions_only=True, has_scores=lambda sample: True)
