"""What an edit makes of a label's box and shape together. Labels here are as stored."""

import math
from dataclasses import replace

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Masks, Shape
from reviewer.core.shapes.editing import (
    as_rotated,
    bounds,
    distance,
    flat,
    joined,
    moved,
    parts,
    stretch,
    stretched,
    visible,
    with_points,
)
from reviewer.core.shapes.rectangles import is_rectangle
from reviewer.core.tables import Label
from reviewer.formats.capacity import Capacity
from reviewer.formats.dataset import Dataset
from reviewer.formats.rows import BOXED
from reviewer.review.errors import BoxAsMask
from reviewer.review.store.records import near

_ROUNDING = 0.002
"""In pixels. A label that has been saved and read again is this near to the one that was edited."""
_TIGHT = 1.001
"""A box this near to a shape's bounds, in pixels, was made from them."""
_SAMPLED = 20
"""Releases up to 0.3 gave a new label a mask if one of a file's first so many had one."""


def is_derived(dataset: Dataset, label: Label) -> bool:
    """Whether a label's file would store its shape and no box."""
    kinds = parts(label.shape).keys()
    return bool(kinds - dataset.rules.beside) and not dataset.has_mark(label.id, label.image, BOXED)


def placed(
    dataset: Dataset,
    base: Label | None,
    asked: Label,
    name: str,
    *,
    from_model: bool,
    box_as_mask: bool | None,
) -> tuple[Box, Shape | None]:
    """The box and the shape to store for a label of the class `name` that was `base`, or is new."""
    if (
        base
        and (base.box, base.shape) == (asked.box, asked.shape)
        and not (base.shape and base.shape.keypoints)
    ):
        return base.box, base.shape
    if not (
        asked.shape or (base and base.shape) or dataset.labels.shapes or "box" not in dataset.rules.shapes
    ):
        return _fitted(dataset, asked, asked.box), None
    capacity, had = Capacity.of(*dataset.home(asked.image)), parts(base.shape if base else None)
    given = {
        k: part
        for k, part in parts(asked.shape).items()
        if part != had.get(k) and distance(part, had.get(k)) > _ROUNDING
    }
    same_box = base is not None and near(base.box, asked.box, _ROUNDING if had else 0)
    if base and not given and not same_box and is_derived(dataset, base):
        given = parts(_following(capacity, base, asked.box, from_model))
    if "rotated" in given and "mask" in had and (quadrilateral := as_rotated(had["mask"])):
        # A polygon of four points stays one, and one that repeats a rotated box goes on doing so.
        rotated = given["rotated"] if "rotated" in had else given.pop("rotated")
        if distance(quadrilateral, had.get("rotated", quadrilateral)) < _TIGHT:
            given.setdefault("mask", Shape(polygons=(rotated.corners,)))
    changed = dict(capacity.held(k, _checked(part, had.get(k)), name) for k, part in given.items())
    if base and base.cls != asked.cls and "keypoints" in had:
        had["keypoints"] = capacity.posed(had["keypoints"], name)

    label = replace(asked, shape=joined(had | changed))
    if changed and is_derived(dataset, label):
        shape = list(changed.values())[-1]  # Such a file has room for one kind: the richest.
        if not min((box := capacity.box_of(shape))[2:]) >= 0:
            raise InputError(tr("This label's box follows its keypoints, so one must stay labelled."))
        return box, shape
    if base and same_box:
        box = _beside(base.box, had, changed)
        return box if box == base.box else _fitted(dataset, label, box), label.shape
    box = _fitted(dataset, label, asked.box)
    if base:
        return box, label.shape
    if "mask" in capacity.needs and not (box_as_mask or changed.keys() & {"mask", "rotated"}):
        optional = "mask" in dataset.rules.beside
        # In a dataset of boxes, a rectangle is only how a file of polygons spells one.
        if box_as_mask is None or (not optional and "mask" in capacity.split.usual_shapes):
            raise BoxAsMask(optional)
        if optional:
            capacity = replace(capacity, needs=capacity.needs - {"mask"})
    return box, joined(capacity.completed(changed, box, name))


def implied(dataset: Dataset, first: Label | None, image: int, box: Box, name: str) -> Shape | None:
    """The shape of a label whose stored record has only a box.

    Releases up to 0.3 stored no shapes, and saved a label's outline and keypoints stretched with its box.
    """
    if first and (first.box == box or first.shape is None):
        return first.shape
    split, row = dataset.home(image)
    if (shapes := split.labels.shapes) is None:
        return None
    capacity = Capacity.of(split, row)
    if first is None or first.shape is None:
        if shapes.mask is not None and split.rules.alike:
            outlined = (
                "mask" in capacity.holds
                if split.rules.per_image
                else shapes.mask.present[split.places < _SAMPLED].any()
            )
            capacity = replace(
                capacity, needs=capacity.needs | {"mask"} if outlined else capacity.needs - {"mask"}
            )
        return joined(capacity.completed({}, box, name))
    was, derived = first.shape, is_derived(dataset, first)
    if derived and was.runs:
        return capacity.refitted(was, first.box, box)
    if derived and min(first.box[2:]) <= 0:
        return None
    scale, offset = stretch(first.box, box)
    shape = with_points(was, lambda points: points * scale + offset)
    rotated = as_rotated(was) if was.polygons and split.rules.bare_rows else was
    if not derived:
        points = np.reshape(shape.keypoints, (-1, 3))
        points[points[:, 2] > 0, :2] = points[points[:, 2] > 0, :2].clip(0, capacity.limit)
        shape = replace(shape, corners=was.corners, keypoints=flat(points))
    elif rotated and rotated.corners and is_rectangle(np.reshape(rotated.corners, (4, 2))):
        corners = stretched(rotated, first.box, box).corners
        shape = Shape(corners) if was.corners else Shape(polygons=(corners,))
    return shape if was.corners and not derived else capacity.rounded(shape)


def _following(capacity: Capacity, base: Label, box: Box, from_model: bool) -> Shape:
    """The shape that gives a label another box."""
    assert base.shape is not None
    if all(math.isclose(old, new, abs_tol=_ROUNDING) for old, new in zip(base.box[2:], box[2:], strict=True)):
        return moved(base.shape, box[0] - base.box[0], box[1] - base.box[1])
    if from_model:
        raise InputError(tr("This label's box follows its shape, so a box cannot fix it. Edit the shape."))
    return capacity.refitted(base.shape, base.box, _with_area(box))


def _beside(box: Box, had: dict[str, Shape], changed: dict[str, Shape]) -> Box:
    """A box stays as it is, unless it was the bounds of a shape that has changed."""
    for kind, part in changed.items():
        if kind in had and near(box, bounds(had[kind]), _TIGHT) and min((new := bounds(part))[2:]) > 0:
            return box if new == bounds(had[kind]) else new
    return box


def _fitted(dataset: Dataset, label: Label, box: Box) -> Box:
    """A box as its file can hold it."""
    frame, style = dataset.images.frame(label.image), dataset.home(label.image)[0].origin.style
    box = _with_area(box)
    return dataset.snapped(label.image, dataset.rules.fit_box(style, box, frame) if frame else box)


def _with_area(box: Box) -> Box:
    if min(box[2:]) <= 0:
        raise InputError(tr("A box needs a width and a height above zero."))
    return box


def _checked(part: Shape, had: Shape | None) -> Shape:
    """One kind of a shape, with an area, or with a visibility for each keypoint that had a confidence."""
    if part.keypoints:
        known = {0, 1, 2, *(had.keypoints[2::3] if had else ())}
        points = np.reshape(part.keypoints, (-1, 3)).tolist()
        predicted = any(point[2] not in known for point in points)
        return replace(part, keypoints=flat([*map(visible, points)])) if predicted else part
    rings = tuple(ring for ring in (part.corners, *part.polygons) if len(ring) >= 6)
    if not Masks.of([replace(part, polygons=rings)]).area()[0] > 0:
        raise InputError(tr("A shape needs an area above zero."))
    return replace(part, polygons=rings) if part.polygons else part
