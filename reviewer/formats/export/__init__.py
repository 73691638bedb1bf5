"""Writing labels as a new YOLO, COCO or VOC dataset, and predictions as a file that can be opened again."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.errors import InputError
from reviewer.core.files import creating, explained, replacing
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Boxes, Images, Labels, Predictions
from reviewer.formats.codecs import voc
from reviewer.formats.codecs.class_lists import yaml_scalar
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.image_names import folded, without_suffix
from reviewer.formats.disk import Disk
from reviewer.formats.export.constraints import fitted
from reviewer.formats.parsing.edits import tidy

Kind = Literal["yolo", "coco", "voc"]
KINDS: tuple[Kind, ...] = ("yolo", "coco", "voc")

Files = Iterator[tuple[str, bytes]]
"""Relative names and their content."""

_PHOTO_FOLDER = {"yolo": "images", "coco": "images", "voc": "JPEGImages"}
_BLOCK = 20_000
_ARRAY = "[ \t\n"
"""An array of results has no room for a field that says who wrote it, so its spacing does."""


def export_labels(
    labels: Labels,
    kind: Kind,
    target: Path,
    *,
    images: Ints | None = None,
    copy_photos: bool = False,
    progress: Progress = silent,
) -> list[Note]:
    """Write a dataset into a new or empty folder; for COCO, `target` may be a new .json file instead.

    Returns what the format could not hold. On any failure, nothing is left behind.
    """
    rows: list[int] = list(range(len(labels.images))) if images is None else np.unique(images).tolist()
    labels = labels.take(np.isin(labels.image, rows))
    names = _file_names(labels.images, rows)
    _require_sizes(labels, fractions=kind == "yolo")
    labels, changes = fitted(labels, kind)
    single = kind == "coco" and target.suffix.lower() == ".json"
    if single and copy_photos:
        raise InputError(tr("To copy the photos too, export to a folder, not to a .json file."))
    writers: dict[str, Callable[[Labels, dict[int, str]], Files]] = {
        "yolo": _yolo,
        "coco": _coco,
        "voc": _voc,
    }
    absent = []
    with creating(target) as temporary:
        for done, (name, content) in enumerate(writers[kind](labels, names)):
            progress(min(done, len(rows)), len(rows) * (1 + copy_photos))
            _place(temporary if single else temporary / name).write_bytes(content)
        for done, (row, name) in enumerate(names.items() if copy_photos else ()):
            progress(len(rows) + done, 2 * len(rows))
            if os.path.isfile(photo := labels.images.paths[row]):
                shutil.copyfile(photo, _place(temporary / _PHOTO_FOLDER[kind] / name))
            else:
                absent.append(row)
    return changes + _losses(labels, kind, names, absent)


def export_predictions(predictions: Predictions, target: Path, *, dataset: Dataset | None = None) -> None:
    """Write COCO results to a .json file, replacing earlier results; or YOLO text to a new or empty folder.

    With `dataset`, the JSON uses its image and category ids, as pycocotools expects.
    """
    if target.suffix.lower() == ".json":
        _write_results(predictions, target, dataset)
        return
    _require_sizes(predictions, fractions=True)
    names = _file_names(predictions.images, range(len(predictions.images)))
    scores = predictions.score if predictions.scored else None
    with creating(target) as temporary:
        _place(temporary / "classes.txt").write_bytes(_lines(predictions.classes))
        for row, name in names.items():
            _place(temporary / f"{without_suffix(name)}.txt").write_bytes(
                _yolo_rows(predictions, row, scores)
            )


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _file_names(images: Images, rows: Sequence[int]) -> dict[int, str]:
    """Names that stay inside the folder, and whose label files differ on any file system."""
    names, taken = {}, {"classes"}
    for row in rows:
        parts = images.public_names[row].replace("\\", "/").replace(":", "_").replace("\0", "_").split("/")
        name = "/".join(part for part in parts if part.strip(". ")) or "image"
        stem = first = without_suffix(name)
        suffix = name[len(stem) :] or os.path.splitext(images.paths[row])[1]
        while folded(stem) in taken:
            stem = f"{first}_{row}" if stem == first else f"{stem}_"
        taken.add(folded(stem))
        names[row] = stem + suffix
    return names


def _require_sizes(boxes: Boxes, *, fractions: bool) -> None:
    images = boxes.images
    unknown = (np.isnan(images.frames[:, 0]) if fractions else images.nominal)[boxes.image]
    if unknown.any():
        name = images.names[boxes.image[unknown.argmax()]]
        raise InputError(
            tr("This format needs the size of {name}. Name the photos' folder with --images.", name=name)
        )


def _lines(texts: Sequence[str]) -> bytes:
    return "".join(" ".join(text.splitlines()) + "\n" for text in texts).encode(errors="replace")


def _yolo_rows(boxes: Boxes, image: int, scores: Any = None) -> bytes:
    rows = boxes.in_image(image)
    frame = boxes.images.frames[image]
    low, sides = boxes.xywh[rows, :2] / frame, boxes.xywh[rows, 2:] / frame
    columns = np.column_stack([low + sides / 2, sides, *([] if scores is None else [scores[rows]])])
    pattern = "%d" + " %.8g" * columns.shape[1] + "\n"
    return "".join(
        pattern % (cls, *row) for cls, row in zip(boxes.cls[rows].tolist(), columns.tolist(), strict=True)
    ).encode()


def _yolo(labels: Labels, names: dict[int, str]) -> Files:
    trainable = labels.take(~labels.crowd)
    listed = [f"  {index}: {yaml_scalar(name)}" for index, name in enumerate(labels.classes)]
    yield "data.yaml", _lines(["train: images", "val: images", "names:", *listed])
    for row, name in names.items():
        yield f"labels/{without_suffix(name)}.txt", _yolo_rows(trainable, row)


def _voc(labels: Labels, names: dict[int, str]) -> Files:
    for row, name in names.items():
        rows = labels.in_image(row)
        records = [(labels.classes[labels.cls[at]], labels.record(at)) for at in range(rows.start, rows.stop)]
        yield f"Annotations/{without_suffix(name)}.xml", voc.new_file(labels.images, row, records, name)
    yield "ImageSets/Main/val.txt", _lines([without_suffix(name) for name in names.values()])


def _coco(labels: Labels, names: dict[int, str]) -> Files:
    images = []
    for row, name in names.items():
        sides = zip(("width", "height"), labels.images.size[row].tolist(), strict=True)
        images.append(
            {"id": row + 1, "file_name": name} | {key: tidy(side) for key, side in sides if side > 0}
        )
    annotations: list[dict[str, Any]] = []
    for label in map(labels.record, range(len(labels))):
        ids = {"id": len(annotations) + 1, "image_id": label.image + 1, "category_id": label.cls + 1}
        shape = {
            "bbox": [tidy(value) for value in label.box],
            "area": tidy(label.area),
            "iscrowd": int(label.crowd),
        }
        annotations.append({**ids, **shape, **({"ignore": 1} if label.difficult else {})})
    categories = [
        {"id": index + 1, "name": name, "supercategory": ""} for index, name in enumerate(labels.classes)
    ]
    file = {
        "info": {},
        "licenses": [],
        "images": images,
        "annotations": annotations,
        "categories": categories,
    }
    yield "annotations.json", json.dumps(file).encode()


def _losses(labels: Labels, kind: Kind, names: dict[int, str], absent: list[int]) -> list[Note]:
    crowds, difficult = np.count_nonzero(labels.crowd), np.count_nonzero(labels.difficult)
    renamed = sum(
        without_suffix(name) != without_suffix(labels.images.public_names[row]) for row, name in names.items()
    )
    found = {
        "crowd-dropped": (
            kind == "yolo" and crowds,
            later("YOLO cannot mark crowds, so they are left out: {n}."),
        ),
        "difficult-lost": (
            kind == "yolo" and difficult,
            later("YOLO cannot mark difficult labels, so they become ordinary: {n}."),
        ),
        "crowd-as-difficult": (
            kind == "voc" and crowds,
            later("VOC cannot mark crowds, so they become difficult: {n}."),
        ),
        "difficult-as-ignore": (
            kind == "coco" and difficult,
            later("Difficult labels get an ignore flag, which pycocotools does not heed: {n}."),
        ),
        "renamed": (renamed, later("Images were renamed, so that each has its own label file: {n}.")),
        "photos-not-copied": (len(absent), later("Photos that were not found are not copied: {n}.")),
    }
    notes = [Note(code, tr(text, n=count), "warning") for code, (count, text) in found.items() if count]
    return [
        *notes,
        Note("boxes-only", tr("Only boxes are exported: no polygons, masks, keypoints or attributes.")),
    ]


def refuse_other_results(path: Path) -> None:
    """Raise `InputError` if `path` holds anything but what `_write_results` wrote, such as another tool's."""
    with explained(path):
        sample = Disk().sample(path) if path.is_file() else ""
    listed = sample.startswith('{"images": [{"id": ') and '"width"' not in sample and '"area"' not in sample
    own = sample.startswith(_ARRAY) or (
        listed and (re.search(r'"score":\d[^"]*\}\]\}$', sample) or sample.endswith(_ARRAY + "]}"))
    )
    if sample and not own:
        text = tr(
            "{path} exists and does not hold predictions that this program wrote. Choose another name.",
            path=path,
        )
        raise InputError(text)


def _write_results(predictions: Predictions, target: Path, dataset: Dataset | None) -> None:
    """A plain array where the dataset's ids say it all; else a COCO file, whose lists carry the names."""
    _require_sizes(predictions, fractions=False)
    names, classes = predictions.images.public_names, predictions.classes
    coco = dataset if dataset and dataset.format == "coco" else None
    image_ids: Sequence[int | str] = (coco and coco.image_ids) or range(1, len(names) + 1)
    class_ids = coco.file_ids(classes) if coco else list(range(1, len(classes) + 1))
    plain = coco is not None and int(predictions.cls.max(initial=0)) < len(coco.labels.classes)
    lists = {
        "images": [{"id": key, "file_name": name} for key, name in zip(image_ids, names, strict=True)],
        "categories": [{"id": key, "name": name} for key, name in zip(class_ids, classes, strict=True)],
    }
    refuse_other_results(target)
    with explained(target), replacing(_place(target)) as temporary, temporary.open("wb") as stream:
        stream.write((_ARRAY if plain else f'{json.dumps(lists)[:-1]}, "annotations": {_ARRAY}').encode())
        for start in range(0, len(predictions), _BLOCK):
            block = predictions.take(slice(start, start + _BLOCK))
            columns = (block.image, block.cls, block.xywh, block.score)
            items = [
                {"image_id": image_ids[image], "category_id": class_ids[cls], "bbox": box}
                | ({"score": score} if predictions.scored else {})
                for image, cls, box, score in zip(*(column.tolist() for column in columns), strict=True)
            ]
            stream.write(b"," * (start > 0) + msgspec.json.encode(items)[1:-1])
        stream.write(b"]" if plain else b"]}")
