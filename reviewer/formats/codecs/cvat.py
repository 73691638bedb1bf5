"""CVAT for images 1.1: one XML file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html import escape
from xml.etree.ElementTree import Element

import numpy as np

from reviewer.core.attributes import Attributes
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.attributes import tabulated
from reviewer.formats.codecs import cvat_shapes
from reviewer.formats.codecs.cvat_shapes import text_of
from reviewer.formats.codecs.cvat_writing import change, new_element
from reviewer.formats.disk import MAX_FILE_BYTES, Disk
from reviewer.formats.format import Edit, Format, Target
from reviewer.formats.parsing.edits import spliced
from reviewer.formats.parsing.xml_text import Document, parse
from reviewer.formats.rows import SHAPE, Collector, Rows, not_format, numbering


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
    images, kept = root.findall("image"), []
    for element in images:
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
                kept.append(child)
            except ValueError:
                collector.reject(path, place)
    rows = collector.rows()
    if any(len(shape) or shape.get("occluded") == "1" for shape in kept):
        rows.attributes = _attributes(map(_of_shape, kept))
    if root.find("image/tag") is not None:
        rows.image_attributes = _attributes(map(_of_image, images))
    return rows


def _attributes(pairs: Iterable[Iterator[tuple[str, str]]]) -> Attributes:
    """From the names and values of each row."""
    index = numbering()
    of_row = np.array([index[tuple(own)] for own in pairs], np.int32)
    return tabulated(list(map(dict, index)), of_row)


def _of_shape(shape: Element) -> Iterator[tuple[str, str]]:
    yield "occluded", "true" if shape.get("occluded") == "1" else "false"
    yield from _listed(shape)


def _of_image(image: Element) -> Iterator[tuple[str, str]]:
    """A tag is true of the images that have it. Its own attributes go under its name."""
    for tag in image.findall("tag"):
        name = tag.get("label", "").strip()
        yield name, "true"
        yield from ((f"{name}.{attribute}", value) for attribute, value in _listed(tag))


def _listed(element: Element) -> Iterator[tuple[str, str]]:
    return ((child.get("name", ""), child.text or "") for child in element.findall("attribute"))


def rewrite(target: Target, content: bytes | None, edits: list[Edit]) -> bytes:
    document = Document(content or b"")
    images = document.root.all("image")
    shapes = [shape for image in images for shape in image.children]
    added = defaultdict[int, list[str]](list)
    for edit in edits:
        if edit.after is None:
            document.remove(shapes[edit.place])
        elif edit.before:
            change(document, shapes[edit.place], edit.before, edit.after, edit.name, target.skeletons)
        else:
            added[target.origin.positions[edit.after.image]] += new_element(
                edit.after, edit.name, target.skeletons
            )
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


FORMAT = Format(
    "CVAT",
    recognises,
    read,
    rewrite,
    ordered_classes=True,
    shapes=frozenset({"box", "rotated", "mask", "raster"}),
    rectangles=True,
)
