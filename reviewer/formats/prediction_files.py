"""Reading a file or folder of predictions into rows, in each way that it could be meant."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.classes import spelling
from reviewer.core.errors import InputError
from reviewer.core.text import tr
from reviewer.formats.codecs import coco_results
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.names import NameIndex
from reviewer.formats.registry import FORMATS, recognise
from reviewer.formats.rows import Rows, units_of
from reviewer.formats.sources import is_label_name

if TYPE_CHECKING:
    from reviewer.formats.codecs.text_rows import TextRows

_DEVKIT = re.compile(r"(?:comp\d\w*?_)?det_[a-z]+\d*_(.+)", re.I)
_COCO_POSE = (17, 3)


def read_predictions(path: Path, dataset: Dataset, disk: Disk) -> dict[str, Rows]:
    """The rows, by where the score is: a value of `score_column`, or "" if the format says."""
    if disk.is_folder(path):
        return _read_folder(path, dataset, disk)
    if not disk.is_file(path):
        raise InputError(tr("There is no file or folder at {path}.", path=path))
    suffix = split_suffix(path.name)[1]
    if suffix in (".yaml", ".yml", ".data"):
        return _read_folder(path.parent, dataset, disk)
    name = recognise(path, disk)
    if suffix == ".json" and (name is None or coco_results.recognises(disk.sample(path))):
        return {"": coco_results.read(path, disk)}
    if name == "label-studio":
        from reviewer.formats.codecs.label_studio import read_tasks

        return {"": read_tasks(str(path), disk, predictions=True)}
    name = name or {".csv": "csv", ".tsv": "csv", ".xml": "voc", ".txt": "yolo"}.get(suffix)
    if name is None:
        raise InputError(tr("{path} is not a folder or a prediction file of a known format.", path=path))
    if FORMATS[name].per_image:
        return _read_per_image(name, path.parent, [path.name], dataset, disk)
    return {"": FORMATS[name].codec.read([str(path)], disk)}


def _read_folder(folder: Path, dataset: Dataset, disk: Disk) -> dict[str, Rows]:
    from reviewer.formats.scanning import label_files_in

    files = disk.listing(folder)[1]
    if "predictions.json" in files:
        return read_predictions(folder / "predictions.json", dataset, disk)
    found = [
        item for prefix, names in disk.walk(folder) for item in label_files_in(folder / prefix, names, disk)
    ]
    formats = {name for name, _, _ in found if FORMATS[name].per_image}
    jsons = [folder / name for name in files if name.lower().endswith(".json")]
    whole = [path for name, path, _ in found if name not in formats]
    whole += [path for path in jsons[:50] if coco_results.recognises(disk.sample(path))]
    if len(formats) == 1 or not (formats or whole):
        name = formats.pop() if formats else "yolo"
        index = NameIndex(dataset.images.names, numbers=False)
        names = [
            file
            for file in disk.files(folder, FORMATS[name].suffixes)
            if is_label_name(file) or (file != "classes.txt" and index.find(split_suffix(file)[0]) >= 0)
        ]
        if names or not files or not any(map(is_label_name, files)):
            return _read_per_image(name, folder, names, dataset, disk)
        raise InputError(tr("No predictions were found in {path}.", path=folder))
    if len(whole) == 1 and not formats:
        return read_predictions(whole[0], dataset, disk)
    examples = ", ".join(path.name for path in (whole or [path for _, path, _ in found])[:5])
    raise InputError(
        tr("{path} holds several sets of boxes. Name one: {names}.", path=folder, names=examples)
    )


def _read_per_image(
    name: str, folder: Path, files: list[str], dataset: Dataset, disk: Disk
) -> dict[str, Rows]:
    paths, keys = [str(folder / file) for file in files], [split_suffix(file)[0] for file in files]
    if name != "yolo":
        return {"": replace(FORMATS[name].codec.read(paths, disk), keys=keys)}
    from reviewer.formats.codecs.text_rows import read_rows

    table = read_rows(paths, disk)
    if _is_devkit(table, keys, dataset):
        return {"": _devkit_rows(table, keys, dataset)}
    return {column: replace(rows, keys=keys) for column, rows in _text_rows(table, dataset).items()}


def _is_devkit(table: "TextRows", keys: list[str], dataset: Dataset) -> bool:
    """The VOC devkit has a file for each class, whose rows start with the image."""
    if any(_DEVKIT.fullmatch(key.rpartition("/")[2]) for key in keys):
        return True
    index = NameIndex(dataset.images.names)
    return not any(index.find(key) >= 0 for key in keys[:200]) and any(
        _class_of_file(key, dataset) in dataset.origin.declared for key in keys[:200] if not key.isdigit()
    )


def _class_of_file(key: str, dataset: Dataset) -> str:
    stem = key.rpartition("/")[2]
    if found := _DEVKIT.fullmatch(stem):
        return found[1]
    ends = [
        name
        for name in dataset.origin.declared
        if spelling(name) == spelling(stem) or stem.endswith(f"_{name}")
    ]
    return max(ends, key=len, default=stem)


def _devkit_rows(table: "TextRows", keys: list[str], dataset: Dataset) -> Rows:
    table.drop(table.count != 5)
    classes = [_class_of_file(key, dataset) for key in keys]
    rows = Rows(table.words, classes, table.word, table.file, table.columns(1, 4), "xyxy", certain=False)
    rows.score, rows.faults = table.columns(0, 1)[:, 0], [(-1, text) for _, text in table.faults]
    return rows


def _text_rows(table: "TextRows", dataset: Dataset) -> dict[str, Rows]:
    """Rows of a class and a box, polygon or pose, perhaps with a score, and perhaps then a track id."""
    from reviewer.formats.codecs.yolo import drop_bad_classes

    named = drop_bad_classes(table)
    usual = int(np.bincount(table.count, minlength=1).argmax())
    uniform = bool((table.count == usual).all())
    points, step = dataset.origin.style.keypoints or _COCO_POSE
    pose = uniform and usual - 4 - points * step in (0, 1)
    tracked = usual == 6 and bool((table.numbers[(table.start + 5)[table.count == 6]] % 1 == 0).all())
    if usual <= 5 or tracked:
        table.drop((table.count != usual) & ((table.count != 5) | (not tracked)))
        values, score_at = table.columns(0, 4), 4 if usual > 4 else None
    elif pose:
        values, score_at = table.columns(0, 4), usual - 1 if usual > 4 + points * step else None
    else:
        scored = 2 * np.count_nonzero(table.count % 2) > len(table.count)
        table.drop(table.count % 2 != scored)
        values, shaped = table.columns(0, 4), table.count > 5
        values[shaped] = table.polygon_boxes(shaped)
        return {
            "last" if scored else "none": _variant(
                table, values, table.count - 1 if scored else None, named, True
            )
        }

    readings = {"none": _variant(table, values, None, named, pose)}
    if score_at is not None:
        readings["last"] = _variant(table, values, score_at, named, pose)
    if usual == 5:
        readings["second"] = _variant(table, table.columns(1, 4), 0, named, False)
    return readings


def _variant(
    table: "TextRows", values: Floats, score_at: int | Ints | None, named: bool, certain: bool
) -> Rows:
    from reviewer.formats.codecs.yolo import as_rows

    rows = as_rows(table, values, named)
    rows.units, rows.certain = units_of(values), certain
    rows.layout = "cxcywh" if certain or rows.units == "fractions" else ""
    rows.score = None if score_at is None else table.numbers[table.start + score_at]
    return rows
