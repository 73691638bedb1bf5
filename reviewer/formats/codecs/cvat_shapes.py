"""CVAT's rotated boxes, polygons, ellipses, masks and skeletons. Each reader may raise `ValueError`."""

import math
import re
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from reviewer.core.shapes import Shape, Skeleton
from reviewer.formats.rows import MAX_BITMAP_PIXELS, extent, flat, number, oval, raster, rotated

SIDES = ("xtl", "ytl", "xbr", "ybr")

Found = tuple[Sequence[float], Shape | None]
"""The corners of an upright box, and the shape that it bounds."""


def skeletons_of(labels: Sequence[Element]) -> dict[str, Skeleton]:
    """By class. A point is declared as a label with a parent, and the limbs are lines in the parent's SVG."""
    skeletons: dict[str, Skeleton] = {}
    for label in labels:
        name, svg = text_of(label, "name"), label.findtext("svg") or ""
        if text_of(label, "type") == "skeleton":
            names = [text_of(point, "name") for point in labels if text_of(point, "parent") == name]
            tags = [dict(re.findall(r'data-([a-z-]+)="([^"]*)"', tag)) for tag in svg.split("<")]
            nodes = {
                t.get("node-id"): names.index(t["label-name"]) for t in tags if t.get("label-name") in names
            }
            ends = [(tag["node-from"], tag.get("node-to")) for tag in tags if "node-from" in tag]
            edges = [(nodes.get(one, -1), nodes.get(other, -1)) for one, other in ends]
            skeletons |= {name: Skeleton.of(len(names), name, names, edges)} if names else {}
    return skeletons


def text_of(element: Element, child: str) -> str:
    return (element.findtext(child) or "").strip()


def points_of(attributes: Mapping[str, str]) -> list[tuple[float, float]]:
    pairs = (point.split(",") for point in attributes.get("points", "").split(";"))
    return [(float(x), float(y)) for x, y in pairs]


def rotated_points(box: Sequence[float], degrees: float) -> list[tuple[float, float]]:
    return rotated(box, degrees, ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2))


def box(element: Element) -> Found:
    corners = [number(element.get(side)) for side in SIDES]
    if not (degrees := number(element.get("rotation", "0"))):
        return corners, None
    points = rotated_points(corners, degrees)
    return extent(points), Shape(flat(points))


def polygon(element: Element) -> Found:
    points = points_of(element.attrib)
    return extent(points), Shape(polygons=(flat(points),))


def ellipse(element: Element) -> Found:
    x, y, across, down = (number(element.get(name)) for name in ("cx", "cy", "rx", "ry"))
    points = oval(x, y, across, down, math.radians(number(element.get("rotation", "0"))))
    return extent(points), Shape(polygons=(flat(points),))


def mask(element: Element, size: tuple[float, float]) -> Found:
    """Its runs go along the rows of its own box."""
    left, top, width, height = (int(element.get(name, "")) for name in ("left", "top", "width", "height"))
    counts = list(map(int, element.get("rle", "").split(",")))
    if min(*counts, width - 1, height - 1) < 0 or not sum(counts) == width * height <= MAX_BITMAP_PIXELS:
        raise ValueError(element)
    pixels = (np.arange(len(counts)) % 2 == 1).repeat(counts).reshape(height, width)
    return (left, top, left + width, top + height), raster(left, top, pixels, size)


def skeleton(element: Element, skeletons: dict[str, Skeleton]) -> Found:
    """A point that is `outside` is unlabelled. An undeclared skeleton takes the order of its first use."""
    name, given = element.get("label", "").strip(), {}
    for point in element.findall("points"):
        visibility = 0.0 if point.get("outside") == "1" else 1.0 if point.get("occluded") == "1" else 2.0
        given[point.get("label", "").strip()] = *points_of(point.attrib)[0], visibility
    box = extent([values[:2] for values in given.values() if values[2]] or [v[:2] for v in given.values()])
    names = skeletons.setdefault(name, Skeleton.of(len(given), name, list(given))).names
    if given.keys() - set(names):
        raise ValueError(element)
    return box, Shape(keypoints=flat([given.get(point, (0.0, 0.0, 0.0)) for point in names]), skeleton=name)
