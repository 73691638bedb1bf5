"""What the network found in a photo, before NMS. Any `Selection` can be made from it without the network."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Ints, bounds
from reviewer.core.geometry import from_corners
from reviewer.inference.detect.letterbox import Placement, restore
from reviewer.inference.detect.nms import ranks, select
from reviewer.inference.detect.results import ROW, PhotoBoxes
from reviewer.inference.detect.selection import Selection
from reviewer.inference.detect.tiles import Tile
from reviewer.inference.layouts.base import Candidates
from reviewer.inference.runtime.network import Tensor

CANDIDATE = np.dtype([("corners", "<f4", 4), ("score", "<f4"), ("cls", "<u2"), ("best", "?")], align=True)
"""The fields of `Candidates`, as one record."""


class PhotoCandidates(NamedTuple):
    placement: Placement
    """What turns their corners into the photo's pixels."""
    rows: Tensor
    """`CANDIDATE` records by falling score."""


def ranked(found: Candidates, image: Ints, count: int, depth: int) -> list[Tensor]:
    """The records of each of `count` images: its `depth` best, and as many of those that are a box's best."""
    rows = np.empty(len(image), CANDIDATE)
    with np.errstate(all="ignore"):  # a box that overflows is dropped
        for name, column in zip(found._fields, found, strict=True):
            rows[name] = column
        left, top, right, bottom = rows["corners"].T
        width, height, score = right - left, bottom - top, rows["score"]
        order = np.flatnonzero((width > 0) & (height > 0) & np.isfinite(width + height + score))
    order = order[np.lexsort((-score[order], image[order]))]
    if len(order) > depth:
        kept, best = ranks(image[order]) < depth, rows["best"][order]
        kept[best] = ranks(image[order[best]]) < depth
        order = order[kept]
    return np.split(rows.take(order), bounds(image[order], count)[1:-1])


def from_tile(found: PhotoCandidates, tile: Tile, photo: tuple[int, int], floor: float) -> Tensor:
    """A tile's records in the photo's pixels, with lower scores for those that another tile sees better."""
    rows, placed = found.rows.copy(), found.placement
    rows["corners"] = restore(rows["corners"], np.zeros(len(rows), int), [placed]) + tile[:2] * 2
    rows["score"] *= tile.weights(rows["corners"], photo, max(np.divide(placed.photo, placed.resized)))
    return rows[rows["score"] > floor]


def thinned(tiles: Mapping[int, Tensor], depth: int) -> dict[int, Tensor]:
    """Tiles' records, without those that `joined` would cut whatever the other tiles hold."""
    rows = _concatenated(list(tiles.values()))
    least, least_best = (
        np.sort(score)[-depth] if len(score) >= depth else 0
        for score in (rows["score"], rows["score"][rows["best"]])
    )
    return {at: own[own["score"] >= np.where(own["best"], least_best, least)] for at, own in tiles.items()}


def joined(tiles: Sequence[Tensor], photo: tuple[int, int], depth: int) -> PhotoCandidates:
    """A photo's candidates, from those that `from_tile` gave."""
    rows = _concatenated(tiles)
    found = Candidates(*(rows[name] for name in Candidates._fields))
    return PhotoCandidates(
        Placement(photo, photo, (0, 0)), *ranked(found, np.zeros(len(rows), int), 1, depth)
    )


def chosen(photos: Sequence[PhotoCandidates], selection: Selection) -> list[PhotoBoxes]:
    """The boxes of each photo, in its pixels."""
    placements = [photo.placement for photo in photos]
    rows = _concatenated([photo.rows for photo in photos])
    image = np.arange(len(photos)).repeat([len(photo.rows) for photo in photos])
    kept, image = select(Candidates(*(rows[name] for name in Candidates._fields)), image, selection)
    boxes = np.empty(len(image), ROW)
    boxes["xywh"] = from_corners(restore(kept.corners, image, placements))
    boxes["score"], boxes["cls"] = kept.score, kept.cls
    in_photo = np.flatnonzero((boxes["xywh"][:, 2] > 0) & (boxes["xywh"][:, 3] > 0))
    each = np.split(boxes.take(in_photo), bounds(image[in_photo], len(photos))[1:-1])
    return [PhotoBoxes(placed.photo, part.tobytes()) for placed, part in zip(placements, each, strict=True)]


def _concatenated(parts: Sequence[Tensor]) -> Tensor:
    """As bytes, since NumPy would copy records field by field."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(CANDIDATE)
