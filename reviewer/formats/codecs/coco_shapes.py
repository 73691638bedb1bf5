"""The masks, keypoints and rotated boxes of COCO's annotations and results."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np

from reviewer.core.arrays import Bools, Floats
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.shapes import Keypoints, Masks, Rotated, Shape, Shapes, Skeleton
from reviewer.core.shapes.rectangles import EXACT, is_rectangle, rectangle_of
from reviewer.formats.parsing.edits import tidy
from reviewer.formats.rows import Rows

_SHAPED = re.compile(r'"(segmentation"\s*:\s*(\{|\[\s*\[)|(keypoints|poly|rbox|obb)"\s*:\s*\[\s*"?[-\d])')
_NUMBER = re.compile(rb"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?")
_CHECKED = 2000
"""Of a file's run-length masks, so many are decoded as it is read; all, if one of these is damaged."""
_Sigma = Annotated[float, msgspec.Meta(gt=0, le=100)]


def has_shapes(sample: str) -> bool:
    return bool(_SHAPED.search(sample))


def skeleton_of(name: str, names: Any, edges: Any, sigmas: Any) -> Skeleton | None:
    """From a category's `keypoints`, `skeleton` and `sigmas`, any of which may be absent or of no use."""
    names, edges = _as(names, list[str | int]), _as(edges, list[tuple[int, int]])
    sigmas, first = _as(sigmas, list[_Sigma]), 0 if any(0 in edge for edge in edges) else 1
    if not (count := len(names or sigmas)):
        return None
    return Skeleton.of(count, name, list(map(str, names)), [(a - first, b - first) for a, b in edges], sigmas)


def number_lists(texts: Sequence[msgspec.Raw]) -> list[Sequence[float]]:
    """Each JSON value as a list of numbers; an empty one if it is anything else."""
    with suppress(msgspec.MsgspecError):
        lists = msgspec.json.decode(
            b"[%s]" % b",".join(texts), type=list[tuple[float, ...] | None], strict=False
        )
        return [values or () for values in lists]
    half = len(texts) // 2
    return number_lists(texts[:half]) + number_lists(texts[half:]) if half else [()]


def keypoints_of(
    lists: Sequence[Sequence[float]],
    names: Sequence[str],
    skeletons: Sequence[Skeleton] = (),
    counts: Collection[int] = (),
) -> Keypoints | None:
    """From x, y, v, x, y, v…; or from x, y, x, y… where only that gives one of the labels' point `counts`.

    A row with another length, or with absurd numbers, has no keypoints.
    """
    if not any(lists):
        return None
    lengths = set(map(len, lists))
    if any(length % 3 or (length / 2 in counts and length / 3 not in counts) for length in lengths):
        lists = [_triples(values, counts) for values in lists]
    keypoints = Keypoints.from_lists(lists, names, skeletons)
    if -MAX_COORDINATE < keypoints.points.min(initial=0) <= keypoints.points.max(initial=0) < MAX_COORDINATE:
        return keypoints
    sound = np.abs(keypoints.points).max(axis=(1, 2)) < MAX_COORDINATE
    points = np.where(sound[:, None, None], keypoints.points, 0)
    return replace(keypoints, points=points, skeleton=np.where(sound, keypoints.skeleton, -1))


def rotated_of(lists: Sequence[Sequence[float]]) -> Rotated | None:
    """From four corners, or from centre x, centre y, width, height and radians."""
    if not any(lists):
        return None
    corners, lengths = np.full((len(lists), 4, 2), np.nan), np.fromiter(map(len, lists), np.int64)
    corners[lengths == 8] = np.array([values for values in lists if len(values) == 8]).reshape(-1, 4, 2)
    rectangles = np.array([values for values in lists if len(values) == 5]).reshape(-1, 5)
    corners[lengths == 5] = Rotated.from_rectangles(rectangles).corners
    corners[~(np.abs(corners) < MAX_COORDINATE).all(axis=(1, 2))] = np.nan
    return Rotated(corners)


def bounded(shapes: Shapes, boxes: Floats, *, scored: bool) -> Shapes:
    """Fill in the `boxes` that are NaN with their shapes' bounds. The shapes come back knowing their areas.

    A label is bounded by its labelled keypoints, and a `scored` prediction by them all.
    """
    bare: Bools = np.isnan(boxes[:, 0])
    if shapes.rotated is not None and bare.any():
        boxes[bare] = shapes.rotated.bounds()[bare]
    if shapes.mask is not None and len(rows := np.flatnonzero(np.isnan(boxes[:, 0]))):
        measured, boxes[rows] = shapes.mask.take(rows).measured()
        shapes = replace(shapes, mask=shapes.mask.put(rows, measured))
    if shapes.keypoints is not None and len(rows := np.flatnonzero(np.isnan(boxes[:, 0]))):
        boxes[rows] = shapes.keypoints.take(rows).bounds(unlabelled=scored)
    return shapes


def attach(results: Rows, shapes: Shapes) -> None:
    """Give results their shapes. One with a damaged mask gets a box of NaN, and so counts as unreadable."""
    results.certain = bool(np.isnan(results.values[0, 0]))  # pycocotools, too, goes by the first result.
    results.shapes = bounded(replace(shapes, derived=results.certain), results.values, scored=True)
    if (masks := shapes.mask) is not None:
        if masks.take(slice(None, None, len(masks) // _CHECKED + 1)).damaged().any():
            results.values[masks.damaged()] = np.nan
        results.size, sized = np.full((len(results.keys), 2), np.nan), masks.rasters
        results.size[results.image[sized]] = masks.size[sized]


def members_of(part: Shape, had: Mapping[str, msgspec.Raw]) -> dict[str, Any]:
    """The members that spell one kind of a label's shape, in the way of those that its annotation `had`."""
    name = "obb" if part.corners else "keypoints" if part.keypoints else "segmentation"
    text = bytes(had.get(name, b"null"))
    if part.runs:
        runs, pixels = Masks.of([part]).runs(np.array([part.size])), part.size[0] * part.size[1]
        counts = np.diff(np.column_stack(runs[:2]).ravel(), prepend=0, append=pixels)
        listed = re.search(rb'"counts"\s*:\s*\[', text)
        return {
            name: {
                "counts": np.trim_zeros(counts, "b").tolist() if listed else part.runs,
                "size": part.size[::-1],
            }
        }
    numbers = [json.loads(number) for number in _NUMBER.findall(text)]
    known = {number: number for number in numbers}

    def spelled(values: Iterable[float], decimals: int = 3) -> list[float]:
        return [known.get(value, tidy(value, decimals)) for value in values]

    if part.polygons:
        return {name: list(map(spelled, part.polygons))}
    if part.corners:
        by_angle = len(numbers) == 5 and is_rectangle(np.reshape(part.corners, (4, 2)), EXACT)
        return {name: spelled(rectangle_of(part.corners), 6) if by_angle else spelled(part.corners)}
    points: list[float] = []
    for at in range(0, len(part.keypoints), 3):
        (x, y, visibility), was = part.keypoints[at : at + 3], numbers[at : at + 3]
        unlabelled = was if len(was) == 3 and was[2] <= 0 else [0, 0, 0]
        points += [*spelled((x, y)), tidy(visibility)] if visibility > 0 else unlabelled
    count = {"num_keypoints": sum(visibility > 0 for visibility in points[2::3])}
    return {name: points} | (count if "num_keypoints" in had or name not in had else {})


def _triples(values: Sequence[float], counts: Collection[int]) -> Sequence[float]:
    if len(values) / 2 in counts and len(values) / 3 not in counts:
        return [number for x, y in zip(values[::2], values[1::2], strict=True) for number in (x, y, 1.0)]
    return () if len(values) % 3 else values


def _as(value: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return []
