"""Pascal VOC, and roLabelImg's rotated boxes in it: an XML file for each image."""

import math
import re
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element

import numpy as np

from reviewer.core.geometry import MAX_COORDINATE, corners
from reviewer.core.shapes import Shape
from reviewer.core.tables import Images, Label
from reviewer.formats.disk import Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.parsing.edits import moved_points, nearest_whole, number_text, spliced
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
    """The corners of the upright box, and the rotated box if there is one."""
    box, turned = item.find("bndbox"), item.find("robndbox[cx]")
    sides = None if box is None else [number(box.findtext(side)) for side in _SIDES]
    if turned is not None:
        x, y, width, height, angle = (
            number(turned.findtext(name)) for name in ("cx", "cy", "w", "h", "angle")
        )
        points = rotated(
            (x - width / 2, y - height / 2, x + width / 2, y + height / 2), math.degrees(angle), (x, y)
        )
        if sum(map(abs, bounds := extent(points))) < MAX_COORDINATE:
            return sides or bounds, Shape(flat(points))
    if sides is None:
        raise ValueError(item)
    return sides, None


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
    if new.box != old.box and (box := item.find("bndbox")):
        for side, value in zip(_SIDES, corners(new.box), strict=True):
            if (node := box.find(side)) and number_or_nan(document.text(node)) != round(value, 3):
                document.set_text(node, number_text(value, 3))
        for polygon in item.all("polygon"):  # Roboflow adds <x1>, <y1>, <x2>…
            for node in polygon.children:
                was = number_or_nan(document.text(node))
                if re.fullmatch(r"[xy]\d+", node.tag) and not np.isnan(was):
                    value = moved_points([was, was], old.box, new.box)[node.tag[0] == "y"]
                    whole = all(float(side).is_integer() for side in (was, *new.box))
                    document.set_text(node, number_text(nearest_whole(value) if whole else value, 3))


def _object(name: str, label: Label) -> list[str]:
    sides = zip(_SIDES, corners(label.box), strict=True)
    return [
        "<object>",
        f"\t<name>{escape(name, quote=False)}</name>",
        "\t<pose>Unspecified</pose>",
        "\t<truncated>0</truncated>",
        f"\t<difficult>{int(label.difficult or label.crowd)}</difficult>",
        "\t<bndbox>",
        *(f"\t\t<{side}>{number_text(value, 3)}</{side}>" for side, value in sides),
        "\t</bndbox>",
        "</object>",
    ]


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
