"""COCO JSON: one file of images, categories and annotations."""

import math
from dataclasses import replace
from itertools import chain
from typing import Any

import msgspec
import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.i18n import later, tr
from reviewer.core.notes import LeftOut, Note, count_note
from reviewer.core.shapes import Masks, Shapes
from reviewer.core.shapes.editing import parts
from reviewer.core.tables import Label
from reviewer.formats.codecs import coco_attributes, coco_shapes
from reviewer.formats.disk import Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.parsing.edits import spliced, tidy
from reviewer.formats.parsing.json_text import Document, decode
from reviewer.formats.rows import CROWD, DIFFICULT, Fault, Rows, bad_object, whole

_NOTHING = msgspec.Raw(b"null")


class _Image(msgspec.Struct, gc=False):
    id: int | float | str
    file_name: str | None = None
    coco_url: str | None = None
    width: float | None = None
    height: float | None = None


class _Category(msgspec.Struct, gc=False):
    id: int
    name: str | int | None = None
    supercategory: Any = None
    keypoints: Any = None
    skeleton: Any = None
    sigmas: Any = None


class _Annotation(msgspec.Struct, gc=False):
    image_id: int | float | str
    category_id: int
    bbox: tuple[float, ...] | None = None
    area: float | None = None
    iscrowd: bool | int | None = 0
    ignore: bool | int | None = 0
    score: float | None = None
    segmentation: msgspec.Raw = _NOTHING
    keypoints: msgspec.Raw = _NOTHING
    obb: msgspec.Raw = _NOTHING
    attributes: msgspec.Raw = _NOTHING


class _Images(msgspec.Struct, gc=False):
    images: list[_Image]


class _File(msgspec.Struct, gc=False):
    images: msgspec.Raw
    annotations: list[_Annotation] = []
    categories: list[_Category] = []


def recognises(sample: str) -> bool:
    named = ('"annotations"' in sample or '"categories"' in sample) or '"file_name"' in sample
    return sample.startswith("{") and named and '"shapes"' not in sample and '"result"' not in sample


def read(paths: list[str], disk: Disk) -> Rows:
    path = paths[0]
    file = decode(disk.utf8(path), _File, path)
    listed = decode(b'{"images":%s}' % file.images, _Images, path).images
    order = _unique_images(listed, path)
    images = [listed[at] for at in order]
    values, shapes = _boxes(file.annotations), _shapes(file)
    shapes = shapes and coco_shapes.bounded(shapes, values, scored=False)
    image = _image_rows(images, [item.image_id for item in file.annotations])
    usable = np.abs(values).sum(axis=1) < MAX_COORDINATE
    faults = [Fault(-1, bad_object(path, place + 1)) for place in np.flatnonzero(~usable).tolist()]
    text = later("Annotations of images that the file does not list are left out: {n}.")
    strays = int(np.count_nonzero(image < 0))
    notes = count_note(strays, "labels-without-image", text, "warning", left_out=LeftOut(rows=strays))
    place = np.flatnonzero(usable & (image >= 0))
    items = file.annotations if len(place) == len(image) else [file.annotations[i] for i in place.tolist()]

    category = [item.category_id for item in items]
    names = _class_names(file.categories, set(category), notes)
    position = {class_id: index for index, class_id in enumerate(names)}
    shapes = shapes and shapes.take(place)
    flags = _flags(items)
    text = later("Labels with an ignore flag are ignored, though pycocotools would count them: {n}.")
    notes += count_note(int(np.sum(flags & (DIFFICULT | CROWD) == DIFFICULT)), "ignore-flag", text)
    scores = [item.score for item in items]
    score = None if scores.count(None) == len(scores) else np.array(scores, np.float64)
    area = np.nan_to_num(np.array([item.area for item in items], np.float64), nan=-1, posinf=-1)
    size = np.array([(item.width, item.height) for item in images], np.float64).reshape(-1, 2)
    if shapes and shapes.keypoints is not None and (area > 0).any():
        shapes = replace(shapes, keypoints=replace(shapes.keypoints, area_share=1.0))
    described = any(item.attributes is not _NOTHING for item in items)
    return Rows(
        [item.file_name or (item.coco_url or "").rpartition("/")[2] or str(item.id) for item in images],
        list(names.values()),
        image[place],
        np.array([position[class_id] for class_id in category], np.int32),
        values[place],
        named=bool(file.categories),
        score=score,
        area=np.where(area >= 0, area, np.nan) if (area > 0).any() else None,  # Some tools write only 0.
        flags=flags,
        place=place,
        size=np.where((size > 0) & (size < MAX_COORDINATE), size, np.nan),
        image_ids=[item.id for item in images],
        class_ids=list(names),
        shapes=shapes,
        attributes=coco_attributes.of_labels([item.attributes for item in items]) if described else {},
        image_attributes=coco_attributes.of_images(file.images, order),
        faults=faults,
        notes=notes,
    )


def _unique_images(images: list[_Image], path: str) -> list[int]:
    """Their places, by ascending id, which is how pycocotools breaks ties."""
    by_id: dict[Any, int] = {}
    for at, image in enumerate(images):
        if isinstance(image.id, float):
            image.id = int(image.id) if image.id.is_integer() else str(image.id)
        if images[by_id.setdefault(image.id, at)].file_name != image.file_name:
            raise InputError(tr("{path} gives the id {id} to two different images.", path=path, id=image.id))
    return [by_id[key] for key in sorted(by_id, key=lambda key: (isinstance(key, str), key))]


def _image_rows(images: list[_Image], ids: list[Any]) -> Ints:
    rows: dict[Any, int] = {image.id: row for row, image in enumerate(images)}
    if unknown := set(ids) - rows.keys():
        numeric = {whole(str(key)): row for key, row in rows.items()} | {None: -1}
        rows |= {key: numeric.get(whole(str(key)), -1) for key in unknown}
    return np.fromiter(map(rows.__getitem__, ids), np.int32, len(ids))


def _boxes(items: list[_Annotation]) -> Floats:
    boxes = [item.bbox if item.bbox and len(item.bbox) == 4 else (math.nan,) * 4 for item in items]
    return np.fromiter(chain.from_iterable(boxes), np.float64, 4 * len(items)).reshape(-1, 4)


def _shapes(file: _File) -> Shapes | None:
    items, rotated, masks, keypoints = file.annotations, None, None, None
    if all(i.segmentation is i.keypoints is i.obb for i in items):
        return None
    if any(item.obb is not _NOTHING for item in items):
        rotated = coco_shapes.rotated_of(coco_shapes.number_lists([item.obb for item in items]))
    if any(item.segmentation is not _NOTHING for item in items):
        masks = Masks.from_json([item.segmentation for item in items])
    if any(item.keypoints is not _NOTHING for item in items):
        names = {category.id: str(category.name or category.id) for category in file.categories}
        skeletons = (
            coco_shapes.skeleton_of(names[c.id], c.keypoints, c.skeleton, c.sigmas) for c in file.categories
        )
        lists = coco_shapes.number_lists([item.keypoints for item in items])
        owners = [names.get(item.category_id, "") for item in items]
        keypoints = coco_shapes.keypoints_of(lists, owners, list(filter(None, skeletons)))
    return Shapes.having(rotated, masks, keypoints)


def _flags(items: list[_Annotation]) -> Ints:
    flags = np.zeros(len(items), np.int8)
    for row in (row for row, item in enumerate(items) if item.iscrowd or item.ignore):
        flags[row] = CROWD * bool(items[row].iscrowd) | DIFFICULT * bool(items[row].ignore)
    return flags


def _class_names(categories: list[_Category], used: set[int], notes: list[Note]) -> dict[int, str]:
    """Names by ascending id, without the unused parent that Roboflow adds."""
    parents = {str(category.supercategory) for category in categories}
    names = {}
    for category in categories:
        top = category.id == 0 and category.supercategory == "none" and category.name in parents
        if top and 0 not in used:
            text = later("Category 0, “{name}”, is only a parent of the others and is left out.")
            notes.append(Note("parent-category", tr(text, name=category.name)))
        else:
            name = "" if category.name is None else str(category.name).strip()
            names[category.id] = name or str(category.id)
    if categories and (missing := sorted(used - names.keys())):
        text = tr("Labels use category ids that have no name: {ids}.", ids=", ".join(map(str, missing[:10])))
        notes.append(Note("unnamed-classes", text, "warning"))
    return {class_id: names.get(class_id, str(class_id)) for class_id in sorted(names.keys() | used)}


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    document = Document(content or b"{}")
    array = document.root.get("annotations")
    items = [] if array is None else document.elements(array)
    added = _new_annotations(target, items, [edit for edit in edits if edit.before is None])
    for edit in edits:
        if edit.before and edit.after:
            members = document.members(items[edit.place])
            document.update(members, _changed_members(members, edit.before, edit.after, edit.class_id))
    if array is None:
        document.update(document.root, {"annotations": added})
    else:
        document.resize(array, items, {edit.place for edit in edits if edit.after is None}, added)

    declared = set(target.origin.declared_ids or ())
    new = {edit.class_id: edit.name for edit in edits if edit.after and edit.class_id not in declared}
    categories = [{"id": class_id, "name": new[class_id], "supercategory": ""} for class_id in sorted(new)]
    if categories and (array := document.root.get("categories")) is not None:
        document.resize(array, document.elements(array), (), categories)
    elif categories:
        document.update(document.root, {"categories": categories})
    return spliced(document.content, document.splices)


def _changed_members(
    members: dict[str, msgspec.Raw], old: Label, new: Label, class_id: int
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if new.cls != old.cls:
        values["category_id"] = class_id
    if new.crowd != old.crowd:
        values["iscrowd"] = int(new.crowd)
    if new.difficult != old.difficult:
        values["ignore"] = int(new.difficult)
    if new.area != old.area and "area" in members:
        values["area"] = tidy(new.area)
    if new.box != old.box:
        values["bbox"] = [tidy(value) for value in new.box]
    was = parts(old.shape)
    for kind, part in parts(new.shape).items():
        if part != was.get(kind):
            values |= coco_shapes.members_of(part, members)
    return values


_AT_ONCE = 20_000
"""Decoding holds the GIL, so a large file is taken in parts."""


class _Identified(msgspec.Struct, gc=False):
    id: Any = None


def _new_annotations(target: Target, items: list[msgspec.Raw], edits: list[Edit]) -> list[dict[str, Any]]:
    """New annotations with unused ids, and with the members for shapes that the file's others have."""
    if not edits:
        return []
    chunks = (b"[%s]" % b",".join(items[at : at + _AT_ONCE]) for at in range(0, len(items), _AT_ONCE))
    ids = [item.id for chunk in chunks for item in msgspec.json.decode(chunk, type=list[_Identified])]
    last = max((key if isinstance(key, int) else whole(str(key)) or 0 for key in ids), default=0)
    others = [msgspec.json.decode(item) for item in items[:20]]
    obb = msgspec.Raw(msgspec.json.encode(next(filter(None, (other.get("obb") for other in others)), None)))
    added = []
    for edit in edits:
        if (label := edit.after) is None:
            continue
        last = max(last, 0) + 1
        item: dict[str, Any] = {
            "id": str(last) if ids and isinstance(ids[0], str) else last,
            "image_id": (target.origin.image_ids or ())[label.image],
            "category_id": edit.class_id,
            "bbox": [tidy(value) for value in label.box],
            "area": tidy(label.area),
            "iscrowd": int(label.crowd),
        }
        if label.difficult:
            item["ignore"] = 1
        if any("segmentation" in other for other in others):
            item["segmentation"] = []
        if others and isinstance(keypoints := others[0].get("keypoints"), list):
            item |= {"keypoints": [0] * len(keypoints), "num_keypoints": 0}
        for part in parts(label.shape).values():
            item |= coco_shapes.members_of(part, {"obb": obb})
        added.append(item)
    return added


FORMAT = Format(
    "COCO",
    recognises,
    read,
    rewrite,
    flags=frozenset({"crowd", "difficult"}),
    own_ids=True,
    shapes=frozenset({"box", "mask", "raster"}),
    beside=frozenset({"rotated", "mask", "keypoints"}),
    alike=True,
    several_rings=True,
    areas=True,
    has_scores=lambda sample: '"score"' in sample,
)
