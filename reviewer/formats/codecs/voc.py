"""Pascal VOC, and roLabelImg's rotated boxes in it: an XML file for each image."""

import math
import re
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element

import numpy as np

from reviewer.core.geometry import MAX_COORDINATE, corners
from reviewer.core.shapes import Shape
from reviewer.core.shapes.rectangles import rectangle_of
from reviewer.core.tables import Images, Label
from reviewer.formats.disk import Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.parsing.edits import number_text, spliced
from reviewer.formats.parsing.per_image import read_each
from reviewer.formats.parsing.xml_text import Document, Node, parse
from reviewer.formats.rows import (
    BOXED,
    DIFFICULT,
    Collector,
    Rows,
    extent,
    flat,
    not_format,
    number,
    number_or_nan,
    rotated,
    truthy,
)

_SIDES = ("xmin", "ymin", "xmax", "ymax")
_TURNED = ("cx", "cy", "w", "h", "angle")
_VERTEX = re.compile(r"[xy]\d+")
"""Roboflow adds a polygon of <x1>, <y1>, <x2>…"""


def recognises(sample: str) -> bool:
    return bool(re.search(r"<annotation[\s>/]", sample)) and "<annotations" not in sample


def read(paths: list[str], disk: Disk) -> Rows:
    return read_each(paths, disk, _read_one)


def _read_one(path: str, disk: Disk, collector: Collector) -> None:
    root = parse(disk.text(path), path)
    if root.tag != "annotation":
        raise not_format(path, "Pascal VOC")
    size = root.find("size")
    sides = () if size is None else (size.findtext("width"), size.findtext("height"))
    image = collector.start((root.findtext("filename") or "").strip(), *sides)
    for place, item in enumerate(root.findall("object")):
        try:
            flags = DIFFICULT if truthy(item.findtext("difficult")) else 0
            score = item.findtext("score") or item.findtext("confidence")
            name = (item.findtext("name") or "").strip()
            box, shape = _geometry(item)
            flags |= 0 if item.find("bndbox") is None else BOXED
            collector.add(image, name, box, place, flags, number(score) if score else None, shape)
        except ValueError:
            collector.reject(path, place, image)


def _geometry(item: Element) -> tuple[Sequence[float], Shape | None]:
    """The corners of the upright box, and the rotated box or the polygon if there is one."""
    box, turned = item.find("bndbox"), item.find("robndbox")  # A path with a test would be slow.
    sides = None if box is None else [number(box.findtext(side)) for side in _SIDES]
    if turned is not None and turned.find("cx") is not None:
        x, y, width, height, angle = (number(turned.findtext(name)) for name in _TURNED)
        points = rotated(
            (x - width / 2, y - height / 2, x + width / 2, y + height / 2), math.degrees(angle), (x, y)
        )
        if sum(map(abs, bounds := extent(points))) < MAX_COORDINATE:
            return sides or bounds, Shape(flat(points))
    if sides is None:
        raise ValueError(item)
    if (polygon := item.find("polygon")) is None:
        return sides, None
    ring = tuple(number_or_nan(node.text) for node in polygon if _VERTEX.fullmatch(node.tag))
    sound = len(ring) > 4 and not len(ring) % 2 and sum(map(abs, ring)) < MAX_COORDINATE
    return sides, Shape(polygons=(ring,)) if sound else None


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    added = [(edit.name, edit.after) for edit in edits if edit.before is None and edit.after]
    if content is None:
        return new_file(target.images, added[0][1].image, added)
    document = Document(content)
    objects = document.root.all("object")
    for edit in edits:
        if edit.after is None:
            document.remove(objects[edit.place])
        elif edit.before:
            _change(document, objects[edit.place], edit.before, edit.after, edit.name)
    if added:
        document.append(document.root, [line for name, label in added for line in _object(name, label)])
    return spliced(content, document.splices)


def _change(document: Document, item: Node, old: Label, new: Label, name: str) -> None:
    if new.cls != old.cls and (node := item.find("name")):
        document.set_text(node, name)
    if new.difficult != old.difficult:
        if node := item.find("difficult"):
            document.set_text(node, str(int(new.difficult)))
        else:
            document.append(item, [f"<difficult>{int(new.difficult)}</difficult>"])
    was, added = _groups(old), []
    for tag, numbers in _groups(new).items():
        if numbers == was.get(tag) or (tag == "bndbox" and not item.find(tag)):
            continue
        if node := item.find(tag):
            _set_numbers(document, node, numbers)
        else:
            added += _group(tag, numbers)
            if tag == "robndbox" and (kind := item.find("type")):
                document.set_text(kind, tag)
    if added:
        document.append(item, added)


def _groups(label: Label) -> dict[str, dict[str, float]]:
    """The numbers of each element that can spell a label's geometry, by their tags."""
    shape, groups = label.shape or Shape(), {"bndbox": dict(zip(_SIDES, corners(label.box), strict=True))}
    if shape.corners:
        *box, angle = rectangle_of(shape.corners)
        groups["robndbox"] = dict(zip(_TURNED, (*box, angle % math.pi), strict=True))
    for ring in shape.polygons:
        groups["polygon"] = {f"{'xy'[at % 2]}{at // 2 + 1}": value for at, value in enumerate(ring)}
    return groups


def _set_numbers(document: Document, group: Node, numbers: dict[str, float]) -> None:
    for node in group.children:
        if node.tag in numbers:
            text, change = (
                _text(node.tag, numbers[node.tag]),
                numbers[node.tag] - number_or_nan(document.text(node)),
            )
            change = math.remainder(change, math.pi) if node.tag == "angle" else change
            if not abs(change) < 1e-9 and float(text) != number_or_nan(document.text(node)):
                document.set_text(node, text)
        elif _VERTEX.fullmatch(node.tag):
            document.remove(node)
    if more := {tag: value for tag, value in numbers.items() if not group.find(tag)}:
        document.append(group, [line.lstrip() for line in _group(group.tag, more)[1:-1]])


def _text(tag: str, value: float) -> str:
    return number_text(value, 6 if tag == "angle" else 3)


def _group(tag: str, numbers: dict[str, float]) -> list[str]:
    return [f"<{tag}>", *(f"\t<{name}>{_text(name, v)}</{name}>" for name, v in numbers.items()), f"</{tag}>"]


def _object(name: str, label: Label) -> list[str]:
    """roLabelImg goes by an object's `type`, and has no upright box beside a rotated one."""
    groups, lines = _groups(label), []
    if "robndbox" in groups:
        groups, lines = {"robndbox": groups["robndbox"]}, ["<type>robndbox</type>"]
    lines += [
        f"<name>{escape(name, quote=False)}</name>",
        "<pose>Unspecified</pose>",
        "<truncated>0</truncated>",
        f"<difficult>{int(label.difficult or label.crowd)}</difficult>",
        *(line for group in groups.items() for line in _group(*group)),
    ]
    return ["<object>", *(f"\t{line}" for line in lines), "</object>"]


def new_file(images: Images, image: int, labels: list[tuple[str, Label]], name: str = "") -> bytes:
    lines = [f"<filename>{escape((name or images.names[image]).rpartition('/')[2], quote=False)}</filename>"]
    if np.isfinite(images.size[image]).all():
        width, height = map(round, images.size[image].tolist())
        sides = [f"\t<width>{width}</width>", f"\t<height>{height}</height>", "\t<depth>3</depth>"]
        lines += ["<size>", *sides, "</size>"]
    lines += [line for class_name, label in labels for line in _object(class_name, label)]
    text = "\n".join(["<annotation>", *(f"\t{line}" for line in lines), "</annotation>\n"])
    return text.encode(errors="replace")


FORMAT = Format(
    "Pascal VOC",
    recognises,
    read,
    rewrite,
    per_image=True,
    flags=frozenset({"difficult"}),
    whole_pixels=True,
    beside=frozenset({"mask"}),
    rectangles=True,
    image_sets=True,
)
