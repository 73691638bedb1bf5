"""The files of a new dataset, in each format that labels can be exported as."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.tables import Boxes, Labels
from reviewer.formats.codecs import voc
from reviewer.formats.codecs.class_lists import yaml_scalar
from reviewer.formats.discover.image_names import without_suffix
from reviewer.formats.discover.sources import ROLES, role_of
from reviewer.formats.export import shapes
from reviewer.formats.export.constraints import cut_to_photos, rounded
from reviewer.formats.parsing.edits import tidy
from reviewer.metrics.overlap import overlap_for
from reviewer.metrics.protocols import settle

Names = Mapping[str, dict[int, str]]
"""By split, the file name of each image's row. A dataset of one split calls it ""."""
Files = Iterator[tuple[str, bytes]]
"""Relative names and their content."""


class Writer(NamedTuple):
    files: Callable[[Labels, Names, str], Files]
    """Given the one of `SHAPES` to write, where it cannot write them all."""
    photos: str
    """The folder of a split's photos. Without a `{split}` in it, all splits share the folder."""
    fitted: Callable[[Labels], tuple[Labels, list[Note]]] = lambda labels: (labels, [])
    fractions: bool = False
    one_file: str = ""
    """The suffix of a file that can hold a split alone."""
    crowds: tuple[str, str] | None = None
    difficult: tuple[str, str] | None = None
    """The code and the text of the note on labels that lose this flag."""
    notes: Callable[[Labels, Names, str], list[Note]] = lambda labels, names, shape: []
    holds_shapes: Literal["all", "one", "none"] = "one"


def lines(texts: Sequence[str]) -> bytes:
    return "".join(" ".join(text.splitlines()) + "\n" for text in texts).encode(errors="replace")


def yolo_rows(boxes: Boxes, image: int, shape: str, scores: Any = None) -> bytes:
    rows = boxes.in_image(image)
    frame = boxes.images.frames[image]
    low, sides = boxes.xywh[rows, :2] / frame, boxes.xywh[rows, 2:] / frame
    columns = np.column_stack([low + sides / 2, sides])
    numbers = columns.tolist()
    if shape != "box":
        numbers = [
            shapes.yolo_numbers(boxes, row, shape, box).tolist()
            for row, box in enumerate(columns, rows.start)
        ]
    if scores is not None:
        numbers = [[*row, score] for row, score in zip(numbers, scores[rows].tolist(), strict=True)]
    pairs = zip(boxes.cls[rows].tolist(), numbers, strict=True)
    return "".join(("%d" + " %.8g" * len(row) + "\n") % (cls, *row) for cls, row in pairs).encode()


def yolo_roles(splits: Sequence[str]) -> tuple[dict[str, list[str]], bool]:
    """The splits under each key of `data.yaml`, which needs `train` and `val`; and whether any is a guess."""
    roles = {role: [split for split in splits if role_of(split) == role] for role in ROLES}
    unnamed = [split for split in splits if all(split not in named for named in roles.values())]
    guessed = bool(unnamed or not (roles["train"] and roles["val"]))
    roles["val"] = roles["val"] or roles["test"] or unnamed[:1] or roles["train"]
    roles["train"] = (
        roles["train"] + [split for split in unnamed if split not in roles["val"]] or roles["val"]
    )
    return {role: named for role, named in roles.items() if named}, guessed and len(splits) > 1


def _yolo_notes(labels: Labels, names: Names, shape: str) -> list[Note]:
    roles, guessed = yolo_roles(list(names))
    listed = "; ".join(f"{role}: {', '.join(splits)}" for role, splits in roles.items())
    text = tr("The splits' names do not say how to train, so check data.yaml. It has {roles}.", roles=listed)
    return [Note("roles-guessed", text, "warning")] * guessed + shapes.yolo_losses(labels, shape)


def _yolo(labels: Labels, names: Names, shape: str) -> Files:
    trainable = labels.take(~labels.crowd)
    for split, own in names.items():
        for row, name in own.items():
            yield f"labels/{split}/{without_suffix(name)}.txt", yolo_rows(trainable, row, shape)
    folders = {split: f"images/{split}".rstrip("/") for split in names}
    settings = shapes.yolo_pose_settings(labels) if shape == "keypoints" else []
    yield "data.yaml", lines(yolo_config(folders, settings, labels.classes))


def yolo_config(places: Mapping[str, str], settings: Sequence[str], classes: Sequence[str]) -> list[str]:
    """The lines of `data.yaml`, given each split's folder or list of photos."""
    roles = yolo_roles(list(places))[0].items()
    each = {role: [yaml_scalar(places[split]) for split in splits] for role, splits in roles}
    listed = [
        f"{role}: {one[0] if len(one) == 1 else '[' + ', '.join(one) + ']'}" for role, one in each.items()
    ]
    return [
        *listed,
        *settings,
        "names:",
        *(f"  {at}: {yaml_scalar(name)}" for at, name in enumerate(classes)),
    ]


def _voc(labels: Labels, names: Names, shape: str) -> Files:
    boxes = replace(labels, shapes=None)
    for row, name in {row: name for own in names.values() for row, name in own.items()}.items():
        rows = labels.in_image(row)
        records = [(labels.classes[boxes.cls[at]], boxes.record(at)) for at in range(rows.start, rows.stop)]
        yield f"Annotations/{without_suffix(name)}.xml", voc.new_file(labels.images, row, records, name)
    for split, own in names.items():
        yield f"ImageSets/Main/{split or 'val'}.txt", lines([without_suffix(name) for name in own.values()])


def _coco(labels: Labels, names: Names, shape: str) -> Files:
    """The areas are those that the labels are scored by."""
    labels = replace(labels, area=overlap_for(labels, settle(labels, shape=shape)).label_area(labels))
    for split, own in names.items():
        content = _coco_file(labels.take(np.isin(labels.image, list(own))), own)
        yield f"annotations/instances_{split}.json" if split else "annotations.json", content


def _coco_file(labels: Labels, names: dict[int, str]) -> bytes:
    images = []
    for row, name in names.items():
        sides = zip(("width", "height"), labels.images.size[row].tolist(), strict=True)
        images.append(
            {"id": row + 1, "file_name": name} | {key: tidy(side) for key, side in sides if side > 0}
        )
    annotations: list[dict[str, Any]] = []
    for row, label in enumerate(map(replace(labels, shapes=None).record, range(len(labels)))):
        ids = {"id": len(annotations) + 1, "image_id": label.image + 1, "category_id": label.cls + 1}
        shape = {
            "bbox": [tidy(value) for value in label.box],
            "area": tidy(label.area),
            "iscrowd": int(label.crowd),
        }
        annotations.append(
            {
                **ids,
                **shape,
                **shapes.coco_label_fields(labels, row),
                **({"ignore": 1} if label.difficult else {}),
            }
        )
    categories = [
        {"id": index + 1, "name": name, "supercategory": ""} | shapes.coco_category_fields(labels, index)
        for index, name in enumerate(labels.classes)
    ]
    file = {
        "info": {},
        "licenses": [],
        "images": images,
        "annotations": annotations,
        "categories": categories,
    }
    return json.dumps(file).encode()


WRITERS = {
    "yolo": Writer(
        _yolo,
        "images/{split}",
        cut_to_photos,
        fractions=True,
        notes=_yolo_notes,
        crowds=("crowd-dropped", later("YOLO cannot mark crowds, so they are left out: {n}.")),
        difficult=(
            "difficult-lost",
            later("YOLO cannot mark difficult labels, so they become ordinary: {n}."),
        ),
    ),
    "coco": Writer(
        _coco,
        "images/{split}",
        one_file=".json",
        holds_shapes="all",
        difficult=(
            "difficult-as-ignore",
            later("Difficult labels get an ignore flag, which pycocotools does not heed: {n}."),
        ),
    ),
    "voc": Writer(
        _voc,
        "JPEGImages",
        rounded,
        holds_shapes="none",
        crowds=("crowd-as-difficult", later("VOC cannot mark crowds, so they become difficult: {n}.")),
    ),
}
