"""What an edit makes of a label's box and shape together. Labels here are as stored."""

import math
from dataclasses import replace

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE, Box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Masks, Shape
from reviewer.core.shapes.editing import bounds, distance, flat, joined, moved, parts, visible
from reviewer.core.shapes.run_lengths import MAX_SIDE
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


def is_derived(dataset: Dataset, label: Label) -> bool:
    """Whether a label's file would store its shape and no box."""
    kinds = parts(label.shape).keys()
    return bool(kinds - dataset.rules.beside) and not dataset.has_mark(label.id, label.image, BOXED)


def placed(
    dataset: Dataset, base: Label | None, asked: Label, name: str, *, from_model: bool, box_as_mask: bool
) -> tuple[Box, Shape | None]:
    """The box and the shape to store for a label of the class `name` that was `base`, or is new."""
    capacity, had = Capacity.of(*dataset.home(asked.image)), parts(base.shape if base else None)
    given = {k: part for k, part in parts(asked.shape).items() if distance(part, had.get(k)) > _ROUNDING}
    same_box = base is not None and near(base.box, asked.box, _ROUNDING if had else 0)
    if base and not given and not same_box and is_derived(dataset, base):
        given = parts(_following(capacity, base, asked.box, from_model))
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
        raise BoxAsMask
    return box, joined(capacity.completed(changed, box, name))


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


def sound(shape: Shape | None) -> Shape | None:
    """With plain numbers in tuples, whatever sequences a caller gave."""
    if shape is None:
        return None
    try:
        corners, keypoints, *rings = map(flat, (shape.corners, shape.keypoints, *shape.polygons))
        width, height = map(int, shape.size)
        sized = not shape.runs or (
            shape.runs.isascii() and 0 < min(width, height) <= max(width, height) <= MAX_SIDE
        )
        counted = len(corners) in (0, 8) and not len(keypoints) % 3 and not any(len(r) % 2 for r in rings)
        finite = (np.abs(np.concatenate([corners, keypoints, *rings])) < MAX_COORDINATE).all()
        if sized and counted and finite and not (rings and shape.runs):
            size = (width, height) if shape.runs else (0, 0)
            return Shape(corners, tuple(rings), "" + shape.runs, size, keypoints, "" + shape.skeleton)
    except (AttributeError, TypeError, ValueError, OverflowError):
        pass
    text = tr(
        "A shape needs finite numbers: four corners, polygons of x and y, runs with their size, "
        "or keypoints of x, y and visibility."
    )
    raise InputError(text)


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
