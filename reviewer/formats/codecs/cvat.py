"""CVAT for images 1.1: one XML file."""

import cmath
import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from html import escape
from xml.etree.ElementTree import Element

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, corners
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.formats.codecs import cvat_shapes
from reviewer.formats.codecs.cvat_shapes import SIDES, points_of, rotated_points, text_of
from reviewer.formats.disk import MAX_FILE_BYTES, Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.parsing.edits import moved_points, moved_rectangle, number_text, spliced
from reviewer.formats.parsing.xml_text import Document, Node, parse
from reviewer.formats.rows import SHAPE, Collector, Rows, not_format, number


def recognises(sample: str) -> bool:
    return "<annotations" in sample


def read(paths: list[str], disk: Disk) -> Rows:
    path = paths[0]
    root = parse(disk.text(path, MAX_FILE_BYTES // 4), path)
    if root.tag != "annotations":
        raise not_format(path, "CVAT")
    if root.find("track") is not None:
        raise InputError(tr("{path} holds video tracks. Export it as “CVAT for images” instead.", path=path))
    collector = Collector()
    labels = root.findall("meta/*/labels/label")
    for label in labels:
        if (name := text_of(label, "name")) and not text_of(label, "parent"):
            collector.classes[name]
    collector.skeletons = cvat_shapes.skeletons_of(labels)
    place = -1  # Counts the children of all images.
    for element in root.findall("image"):
        image = collector.start(element.get("name", ""), element.get("width"), element.get("height"))
        readers: dict[str, Callable[[Element], cvat_shapes.Found]] = {
            "box": cvat_shapes.box,
            "polygon": cvat_shapes.polygon,
            "ellipse": cvat_shapes.ellipse,
            "mask": partial(cvat_shapes.mask, size=collector.sizes[image]),
            "skeleton": partial(cvat_shapes.skeleton, skeletons=collector.skeletons),
        }
        for child in element:
            place += 1
            if child.tag not in readers:
                collector.skipped += child.tag != "tag"
                continue
            try:
                box, shape = readers[child.tag](child)
                name = child.get("label", "").strip()
                collector.add(image, name, box, place, SHAPE * bool(shape), shape=shape)
            except ValueError:
                collector.reject(path, place)
    return collector.rows()


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    document = Document(content or b"")
    images = document.root.all("image")
    shapes = [shape for image in images for shape in image.children]
    added = defaultdict(list)
    for edit in edits:
        if edit.after is None:
            document.remove(shapes[edit.place])
        elif edit.before:
            shape = shapes[edit.place]
            document.set_attributes(shape, _changed(shape, edit.before, edit.after, edit.name))
        else:
            sides = " ".join(f'{side}="{value}"' for side, value in _sides(edit.after.box).items())
            box = f'<box label="{escape(edit.name)}" occluded="0" source="manual" {sides} z_order="0"/>'
            added[target.origin.positions[edit.after.image]].append(box)
    for position, lines in added.items():
        document.append(images[position], lines)
    names = [edit.name for edit in edits if edit.after and edit.name not in target.origin.declared]
    _declare_classes(document, names)
    return spliced(document.content, document.splices)


def _declare_classes(document: Document, names: list[str]) -> None:
    meta = document.root.find("meta")
    lists = [labels for task in (meta.children if meta else []) for labels in task.all("labels")]
    if names and lists:
        entries = [["<label>", f"\t<name>{escape(name)}</name>", "</label>"] for name in dict.fromkeys(names)]
        document.append(lists[0], [line for entry in entries for line in entry])


def _sides(box: Box) -> dict[str, str]:
    return {side: number_text(value, 3) for side, value in zip(SIDES, corners(box), strict=True)}


def _changed(shape: Node, old: Label, new: Label, name: str) -> dict[str, str]:
    values = {"label": name} if new.cls != old.cls else {}
    if new.box == old.box:
        return values
    if shape.tag == "polygon":
        points = (moved_points(point, old.box, new.box) for point in points_of(shape.attributes))
        return values | {"points": ";".join(",".join(number_text(v, 3) for v in point) for point in points)}
    box = new.box
    if degrees := number(shape.attributes.get("rotation", "0")):
        box, turn = _refitted_rectangle(shape, degrees, old.box, new.box)
        values |= (
            {"rotation": number_text(turn, 4)} if abs(math.remainder(turn - degrees, 360)) > 1e-4 else {}
        )
    sides = _sides(box).items()
    return values | {side: text for side, text in sides if float(text) != number(shape.attributes[side])}


def _refitted_rectangle(shape: Node, degrees: float, old: Box, new: Box) -> tuple[Box, float]:
    """The upright box and the rotation of the rectangle that fills `new`."""
    x1, y1, x2, y2 = was = [number(shape.attributes[side]) for side in SIDES]
    if x1 == x2 or y1 == y2:
        return new, 0
    flat = moved_rectangle([value for point in rotated_points(was, degrees) for value in point], old, new)
    first, second, third, _ = map(complex, flat[::2], flat[1::2])
    centre, width, height = (first + third) / 2, abs(second - first), abs(third - second)
    box = centre.real - width / 2, centre.imag - height / 2, width, height
    return box, math.degrees(cmath.phase(second - first)) % 360


FORMAT = Format(
    "CVAT",
    recognises,
    read,
    rewrite,
    ordered_classes=True,
    shapes=frozenset({"box", "rotated", "mask", "raster"}),
    rectangles=True,
)
