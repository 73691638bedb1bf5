"""What the network found in a photo, before NMS. Any `Selection` can be made from it without the network.

A candidate is a record with the fields of `Candidates`, and its shape as `points`, which move with its
corners, and `values`, which do not:

| Shape | `points` | `values` |
|---|---|---|
| rotated | The four corners | |
| keypoints | Each point | Its confidence |
| mask | The top left and bottom right of the prototypes | The tile's number, then the coefficients |
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from reviewer.core.arrays import Ints, bounds, run_heads
from reviewer.core.geometry import from_corners
from reviewer.core.shapes import Rotated
from reviewer.core.shapes.run_lengths import Runs, strings
from reviewer.inference.detect import masks
from reviewer.inference.detect.letterbox import Placement, restore
from reviewer.inference.detect.nms import ranks, select
from reviewer.inference.detect.results import MASK, ROW, PhotoBoxes
from reviewer.inference.detect.selection import Selection
from reviewer.inference.detect.tiles import Tile
from reviewer.inference.layouts.base import Candidates
from reviewer.inference.profile import Extras
from reviewer.inference.runtime.network import Tensor

NO_PROTOTYPES = np.zeros((0, 0, 0, 0), np.int16)


class PhotoCandidates(NamedTuple):
    placement: Placement
    """What turns their corners and points into the photo's pixels."""
    rows: Tensor
    """Records by falling score."""
    prototypes: Tensor = NO_PROTOTYPES
    """For each tile, as `masks.packed` gives them."""


@cache
def record_type(extras: Extras) -> np.dtype[Any]:
    count = extras.channels // extras.step
    sizes = {"box": (0, 0), "rotated": (4, 0), "keypoints": (count, count), "mask": (2, 1 + count)}
    points, values = sizes[extras.shape]
    fields = [("corners", "<f4", 4), ("score", "<f4"), ("cls", "<u2"), ("best", "?")]
    return np.dtype([*fields, ("points", "<f4", (points, 2)), ("values", "<f4", (values,))], align=True)


def as_records(found: Candidates, extras: Extras, size: tuple[int, int]) -> Tensor:
    """`size` is the input's."""
    rows = np.zeros(len(found.score), record_type(extras))
    with np.errstate(all="ignore"):  # `ranked` drops a box that overflows
        rows["corners"], rows["score"], rows["cls"], rows["best"] = found[:4]
        if extras.shape == "rotated":
            turned = Rotated.turned(from_corners(found.corners), found.extras[:, 0]).corners
            rows["points"], rows["corners"] = turned, np.hstack([turned.min(axis=1), turned.max(axis=1)])
        elif extras.shape == "keypoints":
            points = found.extras.reshape(len(rows), extras.channels // extras.step, extras.step)
            rows["points"], rows["values"] = points[..., :2], points[..., 2] if extras.step > 2 else 1
        elif extras.shape == "mask":
            rows["points"][:, 1], rows["values"][:, 1:] = size, found.extras
    return rows


def ranked(rows: Tensor, image: Ints, count: int, depth: int) -> list[Tensor]:
    """The records of each of `count` images: its `depth` best, and as many of those that are a box's best."""
    with np.errstate(all="ignore"):
        left, top, right, bottom = rows["corners"].T
        width, height, score = right - left, bottom - top, rows["score"]
        total = width + height + score + rows["points"].sum(axis=(1, 2)) + rows["values"].sum(axis=1)
        order = np.flatnonzero((width > 0) & (height > 0) & np.isfinite(total))
    order = order[np.lexsort((-score[order], image[order]))]
    if len(order) > depth:
        kept, best = ranks(image[order]) < depth, rows["best"][order]
        kept[best] = ranks(image[order[best]]) < depth
        order = order[kept]
    return np.split(rows.take(order), bounds(image[order], count)[1:-1])


def from_tile(
    found: PhotoCandidates, tiles: Sequence[Tile], number: int, photo: tuple[int, int], selection: Selection
) -> Tensor:
    """A tile's records in the photo's pixels, with lower scores for those that another tile sees better."""
    rows, placed, tile = found.rows.copy(), found.placement, tiles[number]
    corners, points = restore(rows["corners"], rows["points"], np.zeros(len(rows), int), [placed])
    rows["corners"], rows["points"] = corners + tile[:2] * 2, points + tile[:2]
    rows["score"] *= tile.weights(rows["corners"], photo, max(np.divide(placed.photo, placed.resized)))
    if selection.extras.shape == "mask":
        rows["values"][:, 0] = number
    return rows[rows["score"] > selection.floor]


def thinned(tiles: Mapping[int, Tensor], depth: int) -> dict[int, Tensor]:
    """Tiles' records, without those that `joined` would cut whatever the other tiles hold."""
    rows = _concatenated(list(tiles.values()))
    least, least_best = (
        np.sort(score)[-depth] if len(score) >= depth else 0
        for score in (rows["score"], rows["score"][rows["best"]])
    )
    return {at: own[own["score"] >= np.where(own["best"], least_best, least)] for at, own in tiles.items()}


def joined(
    tiles: Sequence[Tensor], prototypes: Tensor, photo: tuple[int, int], depth: int
) -> PhotoCandidates:
    """A photo's candidates, from those that `from_tile` gave."""
    rows = _concatenated(tiles)
    (rows,) = ranked(rows, np.zeros(len(rows), int), 1, depth)
    return PhotoCandidates(Placement(photo, photo, (0, 0)), rows, prototypes)


def chosen(photos: Sequence[PhotoCandidates], selection: Selection) -> list[PhotoBoxes]:
    """The boxes and shapes of each photo, in its pixels."""
    placements, shape = [photo.placement for photo in photos], selection.extras.shape
    rows = _concatenated([photo.rows for photo in photos])
    image = np.arange(len(photos)).repeat([len(photo.rows) for photo in photos])
    kept, cls = select(rows, image, selection)
    rows, image = rows.take(kept), image[kept]
    corners, points = restore(rows["corners"], rows["points"], image, placements)
    boxes = np.empty(len(rows), ROW)
    boxes["xywh"], boxes["score"], boxes["cls"] = from_corners(corners), rows["score"], cls
    inside = np.flatnonzero((boxes["xywh"][:, 2] > 0) & (boxes["xywh"][:, 3] > 0))
    found = []
    for photo, own in zip(photos, np.split(inside, bounds(image[inside], len(photos))[1:-1]), strict=True):
        size, shapes, text = photo.placement.photo, np.zeros(0), b""
        if shape == "rotated":
            shapes = points[own].astype(np.float32)
        elif shape == "keypoints":
            shapes = np.dstack([points[own].clip(0, size), rows["values"][own]]).astype(np.float32)
        elif shape == "mask" and len(own):
            shapes, text = _masks(photo.prototypes, points[own], rows["values"][own], corners[own], size)
        found.append(PhotoBoxes(size, boxes.take(own).tobytes(), shapes.tobytes(), text))
    return found


def _masks(
    prototypes: Tensor, extents: Tensor, values: Tensor, corners: Tensor, size: tuple[int, int]
) -> tuple[Tensor, bytes]:
    """A `MASK` record for each box, and the strings that they point into. A box's classes share one mask."""
    order = np.lexsort((values[:, 1], *corners.T, values[:, 0]))
    heads = np.logical_or.reduce([run_heads(column[order]) for column in (*values.T[:2], *corners.T)])
    distinct, parts = order[heads], []
    for tile in np.unique(values[:, 0]).astype(int).tolist():
        own = distinct[places := np.flatnonzero(values[distinct, 0] == tile)]
        extent = extents[own[0]].ravel()
        parts.append(
            (places, masks.assembled(prototypes[tile], extent, values[own, 1:], corners[own], size[1]))
        )
    runs = Runs.gathered(parts, len(distinct))
    text, first = strings(runs, size[0] * size[1])
    records, mask = np.empty(len(order), MASK), np.cumsum(heads) - 1
    records["start"][order], records["stop"][order] = first[mask], first[mask + 1]
    records["area"][order] = runs.area()[mask]
    return records, text


def _concatenated(parts: Sequence[Tensor]) -> Tensor:
    """As bytes, since NumPy would copy records field by field."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)
