"""Changing and adding the shapes of a CVAT file."""

import math
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from reviewer.core.geometry import corners
from reviewer.core.shapes import Shape, Skeleton
from reviewer.core.shapes.editing import bitmap_of
from reviewer.core.shapes.rectangles import rectangle_of
from reviewer.core.tables import Label
from reviewer.formats.codecs.cvat_shapes import SIDES
from reviewer.formats.parsing.edits import number_text, respelled
from reviewer.formats.parsing.xml_text import Document, Node
from reviewer.formats.rows import ellipse_of, number_or_nan

_GEOMETRY = (*SIDES, "rotation", "points", "cx", "cy", "rx", "ry", "rle", "left", "top", "width", "height")


def new_element(label: Label, name: str, skeletons: Sequence[Skeleton]) -> list[str]:
    tag, geometry = _geometry(label, None)
    usual = {"source": "manual"} if tag == "skeleton" else {"occluded": "0", "source": "manual"}
    start = _start(tag, {"label": name, **usual, **geometry, "z_order": "0"})
    points = [f"\t{_new_point(*point)}" for point in _keypoints(label, skeletons).items()]
    return [f"{start}>", *points, f"</{tag}>"] if points else [f"{start}/>"]


def change(
    document: Document, node: Node, old: Label, new: Label, name: str, skeletons: Sequence[Skeleton]
) -> None:
    values: dict[str, str | None] = {"label": name} if new.cls != old.cls else {}
    if (new.box, new.shape) != (old.box, old.shape):
        tag, geometry = _geometry(new, node)
        if tag != node.tag:
            document.rename(node, tag)
            values |= dict.fromkeys(_GEOMETRY) | ({} if "occluded" in node.attributes else {"occluded": "0"})
        values |= geometry
        _change_points(document, node, _keypoints(old, skeletons), _keypoints(new, skeletons))
    document.set_attributes(node, values)


def _geometry(label: Label, node: Node | None) -> tuple[str, dict[str, str]]:
    """The tag and the attributes that spell a label's shape. Numbers that `node` has keep their text."""
    shape, had = label.shape or Shape(), node.attributes if node else {}
    if shape.keypoints:
        return "skeleton", {}
    if shape.runs:
        left, top, pixels = bitmap_of(shape)
        edges = np.flatnonzero(np.diff(pixels.ravel(), prepend=False))
        runs = ", ".join(map(str, np.diff(edges, prepend=0, append=pixels.size).tolist()))
        place = {"left": left, "top": top, "width": pixels.shape[1], "height": pixels.shape[0]}
        return "mask", {"rle": runs} | {name: str(value) for name, value in place.items()}
    tag, numbers, angle = "box", dict(zip(SIDES, corners(label.box), strict=True)), 0.0
    if shape.corners:
        x, y, width, height, angle = rectangle_of(shape.corners)
        numbers = dict(zip(SIDES, corners((x - width / 2, y - height / 2, width, height)), strict=True))
    elif shape.polygons and node and node.tag == "ellipse" and (ellipse := ellipse_of(shape.polygons[0])):
        *sizes, angle = ellipse
        tag, numbers = "ellipse", dict(zip(("cx", "cy", "rx", "ry"), sizes, strict=True))
    elif shape.polygons:
        texts = respelled(shape.polygons[0], had.get("points", "").replace(";", ",").split(","), 3)
        return "polygon", {"points": ";".join(map(",".join, zip(texts[::2], texts[1::2], strict=True)))}
    values = {name: respelled([value], [had.get(name, "")], 3)[0] for name, value in numbers.items()}
    degrees, was = round(math.degrees(angle), 4) % 360, had.get("rotation", "0")
    turned = not abs(math.remainder(degrees - number_or_nan(was), 360)) <= 1e-4
    if turned or "rotation" in had:
        values["rotation"] = number_text(degrees, 4) if turned else was
    return tag, values


def _keypoints(label: Label, skeletons: Sequence[Skeleton]) -> dict[str, list[float]]:
    """Each point's x, y and visibility, by its name."""
    if not (label.shape and label.shape.keypoints):
        return {}
    names = next(skeleton.names for skeleton in skeletons if skeleton.name == label.shape.skeleton)
    return dict(zip(names, np.reshape(label.shape.keypoints, (-1, 3)).tolist(), strict=True))


def _change_points(
    document: Document, node: Node, old: dict[str, list[float]], new: dict[str, list[float]]
) -> None:
    """Under another skeleton, each point takes the name of the one in its place."""
    children = {child.attributes.get("label", "").strip(): child for child in node.all("points")}
    for child in () if new else children.values():
        document.remove(child)
    added = []
    for was, (name, point) in zip(old or new, new.items(), strict=False):
        if was not in children:
            added += [_new_point(name, point)] if point[2] or not old else []
        elif (was, old[was]) != (name, point):
            document.set_attributes(children[was], _point(name, point, children[was].attributes))
    if added:
        document.append(node, added)


def _point(name: str, point: Sequence[float], had: Mapping[str, str]) -> dict[str, str]:
    """An unlabelled point is `outside`, and keeps its place."""
    values = {"label": name, "outside": str(int(point[2] <= 0))}
    if point[2] > 0 or not had:
        place = ",".join(respelled(point[:2], had.get("points", "").split(","), 3))
        values |= {"occluded": str(int(point[2] == 1)), "points": place}
    return values


def _new_point(name: str, point: Sequence[float]) -> str:
    return _start("points", {"label": name, "source": "manual"} | _point(name, point, {})) + "/>"


def _start(tag: str, attributes: Mapping[str, str]) -> str:
    return " ".join([f"<{tag}", *(f'{name}="{escape(value)}"' for name, value in attributes.items())])
