"""Create ML as labelImg saves it: a JSON file for each image, which is a list of that one image."""

import json
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from reviewer.core.tables import Label
from reviewer.formats.codecs import createml
from reviewer.formats.disk import MAX_SMALL_BYTES, Disk, as_sampled
from reviewer.formats.format import Edit, Target
from reviewer.formats.parsing.edits import spliced
from reviewer.formats.parsing.json_text import Document, decode
from reviewer.formats.parsing.per_image import read_each, with_objects
from reviewer.formats.rows import Collector, Rows, not_format


def _is_of_one_photo(path: Path, disk: Disk) -> bool:
    """Whether the file has one image and is named after it, or has labelImg's own mark."""
    sample = disk.sample(path)
    if len(names := re.findall(r'"image(?:filename)?"\s*:\s*"([^"]*)"', sample)) != 1:
        return False
    spellings = json.dumps(path.stem)[1:-1], as_sampled(path.stem)
    return PurePosixPath(names[0].rpartition("\\\\")[2]).stem in spellings or '"verified"' in sample


def read(paths: list[str], disk: Disk) -> Rows:
    return read_each(paths, disk, _read_one)


def _read_one(path: str, disk: Disk, collector: Collector) -> None:
    entries = decode(disk.utf8(path, MAX_SMALL_BYTES), list[createml.Entry], path)
    if len(entries) != 1 or (entries[0].annotations is None and entries[0].annotation is None):
        raise not_format(path, FORMAT.title)
    createml.add_entry(collector, entries[0], path, 0)


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    image = next(label.image for label in (edits[0].before, edits[0].after) if label)
    blank = [{"image": target.images.names[image].rpartition("/")[2], "verified": False, "annotations": []}]
    document = Document(content or json.dumps(blank).encode(), in_list=True)
    lists = (document.root.get(key) for key in ("annotations", "annotation"))
    array = next(raw for raw in lists if raw is not None and bytes(raw) != b"null")
    with_objects(document, array, edits, ("label", "coordinates"), _coordinates, lambda number: {})
    return spliced(document.content, document.splices)


def _coordinates(label: Label) -> dict[str, float]:
    x, y, width, height = label.box
    return {"x": x + width / 2, "y": y + height / 2, "width": width, "height": height}


FORMAT = replace(createml.FORMAT, read=read, rewrite=rewrite, per_image=True, confirms=_is_of_one_photo)
