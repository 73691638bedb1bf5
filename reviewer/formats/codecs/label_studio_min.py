"""Label Studio's JSON-MIN: a flat record for each annotation, with its task's data and its regions."""

from typing import Any

import msgspec

from reviewer.formats.codecs.label_studio import Task, rows_of
from reviewer.formats.disk import Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.json_text import decode
from reviewer.formats.rows import Rows

_KINDS = {
    "labels": "labels",
    "rle": "brush",
    "radiusX": "ellipse",
    "points": "polygon",
    "height": "rectangle",
}
"""The export drops a region's type, which the first of these members shows."""
_PLACE = ("x", "y", "width", "height", "rotation", "points")


def recognises(sample: str) -> bool:
    signs = '"annotation_id"', '"rectanglelabels"', '"polygonlabels"'
    return sample.startswith("[") and '"result"' not in sample and any(sign in sample for sign in signs)


def read(paths: list[str], disk: Disk) -> Rows:
    path, tasks = paths[0], dict[object, dict[str, Any]]()
    for place, record in enumerate(decode(disk.utf8(path), list[dict[str, Any]], path)):
        lists = (value for value in record.values() if isinstance(value, list))
        regions = [item for items in lists for item in items if isinstance(item, dict) and _is_region(item)]
        task = tasks.setdefault(str(record.get("id", (place,))), {"data": record, "annotations": []})
        dates = {key: record.get(key) for key in ("created_at", "updated_at")}
        task["annotations"].append({"result": list(map(_result, regions)), **dates})
    return rows_of(decode(msgspec.json.encode(list(tasks.values())), list[Task], path), path)


def _is_region(item: dict[str, Any]) -> bool:
    return "original_width" in item or "rectanglelabels" in item or "polygonlabels" in item


def _result(region: dict[str, Any]) -> dict[str, Any]:
    """As the full export has it. A region and its separate class have lost their id, but share a place."""
    kind = next((kind for member, kind in _KINDS.items() if member in region), "keypoint")
    sizes = {key: region.get(key) for key in ("original_width", "original_height")}
    return {"type": kind, "id": [region.get(key) for key in _PLACE], "value": region, **sizes}


FORMAT = Format("Label Studio JSON-MIN", recognises, read, shapes=frozenset({"box", "rotated", "mask"}))
