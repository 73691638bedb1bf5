"""Ultralytics' NDJSON: a line for the dataset, then one for each image, with its split and its YOLO rows.

Photos are looked for on this machine only. Their URLs are never fetched.
"""

import re
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.i18n import tr
from reviewer.formats.codecs.yolo_shapes import label_rows
from reviewer.formats.disk import Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.json_text import decode_lines
from reviewer.formats.parsing.text_rows import TextRows
from reviewer.formats.rows import MAX_CLASS_ID, Collector, Fault, Rows, bad_row


class _Head(msgspec.Struct, gc=False):
    type: str = "image"
    split: str | None = None


class _Record(_Head, gc=False):
    file: str = ""
    width: float | None = None
    height: float | None = None
    annotations: dict[str, list[list[float] | int]] | None = None
    # The dataset's:
    task: str = "detect"
    path: str | None = None
    class_names: dict[int, str | int] | list[str] = []
    kpt_shape: tuple[int, int] | None = None


def recognises(sample: str) -> bool:
    return bool(re.search(r'"type"\s*:\s*"(dataset|image)"', sample))


def _splits(path: Path, disk: Disk) -> list[str]:
    records = decode_lines(disk.utf8(path), _Head, path, [])
    return list(dict.fromkeys(_split_of(record) for _, record in records if record.type != "dataset")) or [""]


def _split_of(record: _Head) -> str:
    return record.split or "default"


def read(paths: list[str], disk: Disk) -> Rows:
    path, collector = paths[0], Collector()
    records = decode_lines(disk.utf8(path), _Record, path, collector.faults)
    dataset = next((record for _, record in records if record.type == "dataset"), _Record())
    if dataset.task in ("classify", "depth"):
        raise InputError(
            tr("{path} is for the task “{task}”, which has no boxes.", path=path, task=dataset.task)
        )
    images = [(place, record) for place, record in records if record.type != "dataset"]
    collector.faults += [Fault(-1, bad_row(path, place + 1)) for place, record in images if not record.file]
    images, found = [(place, record) for place, record in images if record.file], []
    for place, record in images:
        image = collector.start(record.file, record.width, record.height)
        # Ultralytics trains on the first kind that an image has.
        for row in next(filter(None, (record.annotations or {}).values()), ()):
            if isinstance(row, list) and len(row) > 4 and _is_sound(row):
                found.append((image, place, row))
            else:
                collector.faults.append(Fault(image, bad_row(path, place + 1)))
    shape = dataset.kpt_shape
    keypoints = shape if shape and shape[0] > 0 and shape[1] in (2, 3) else None
    rows = label_rows(_as_text_rows(found, [path] * len(images), collector.faults), keypoints)

    given = dataset.class_names
    names = {k: str(v) for k, v in (given.items() if isinstance(given, dict) else enumerate(given))}
    names = {key: name for key, name in names.items() if 0 <= key < MAX_CLASS_ID}
    ids = np.array(rows.classes, np.int64)
    rows.class_ids = list(range(max([*names, *ids.tolist()], default=-1) + 1))
    rows.cls, rows.classes = ids[rows.cls], [names.get(key) or str(key) for key in rows.class_ids]
    rows.keys, rows.size = collector.keys, np.reshape(collector.sizes, (-1, 2))
    rows.named, rows.certain, rows.layout, rows.units, rows.score = (
        bool(names),
        True,
        "cxcywh",
        "fractions",
        None,
    )
    rows.splits = [_split_of(record) for _, record in images]
    rows.photo_folders = [f"{dataset.path or Path(path).stem}/images/{{split}}"]
    return rows


def _is_sound(row: list[float]) -> bool:
    return row[0].is_integer() and 0 <= row[0] < MAX_CLASS_ID and sum(map(abs, row)) < MAX_COORDINATE


def _as_text_rows(
    found: list[tuple[int, int, list[float]]], paths: list[str], faults: list[Fault]
) -> TextRows:
    """From each row's image, line and numbers."""
    columns = [(image, place, row[0], len(row) - 1) for image, place, row in found]
    image, line, class_id, count = np.array(columns, np.int64).reshape(-1, 4).T
    ids, word = np.unique(class_id, return_inverse=True)
    numbers = np.fromiter(chain.from_iterable(row[1:] for *_, row in found), np.float64)
    start, flags = np.cumsum(count) - count, np.zeros(len(count), np.int8)
    return TextRows(
        paths, list(map(str, ids.tolist())), word, image, line, start, count, flags, numbers, faults
    )


FORMAT = Format("Ultralytics NDJSON", recognises, read, splits=_splits, beside=frozenset({"keypoints"}))
