"""Cutting the surroundings of some boxes out of their photos."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

import cv2
import numpy as np

from reviewer.core import photos
from reviewer.core.arrays import Floats, Pixels
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box, to_corners
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress
from reviewer.core.tables import Images
from reviewer.report.mistakes import Mistakes

CONTEXT = 1.6
"""A crop's side, as a multiple of the longer side of its boxes."""
LEAST_SHARE = 0.02
LEAST_PIXELS = 72
"""A crop spans at least this share of the photo's longer side, and this many pixels."""

Style = Literal["tp", "fp", "fn", "ignored", "label"]


class Outline(NamedTuple):
    box: Box
    style: Style


class Spot(NamedTuple):
    """Boxes that are shown together. The last is the subject."""

    image: int
    outlines: tuple[Outline, ...]
    around: tuple[Box, ...] = ()
    """Other boxes to keep in view, so that a before and an after share one frame."""


@dataclass(frozen=True)
class Crop:
    jpeg: bytes | None
    """None where the photo is absent or damaged."""
    width: int
    height: int
    outlines: tuple[Outline, ...]
    """In the crop's pixels."""


class Photo:
    """A decoded photo, and the way from the tables' coordinates to its pixels."""

    def __init__(self, images: Images, image: int, shrink: int = 1) -> None:
        """Raises `InputError` if it cannot be read."""
        self.pixels = photos.decode(
            images.paths[image], unrotated=bool(images.unrotated[image]), shrink=shrink
        )
        self.size: Floats = np.array(self.pixels.shape[1::-1], np.float64)
        self._scale = np.tile(self.size / (images.frame(image) or self.size), 2)

    def place(self, boxes: Sequence[Box] | Floats) -> Floats:
        placed: Floats = np.array(boxes, np.float64).reshape(-1, 4) * self._scale
        return placed

    def cut(self, spot: Spot, least: int, most: int) -> tuple[Pixels, tuple[Outline, ...]]:
        """The spot's pixels, resized so that the longer side is from `least` to `most`, and its outlines."""
        x, y, width, height = _window(self.place(_boxes(spot)), self.size)
        zoom = min(max(width, height, least), most) / max(width, height)
        size = max(round(width * zoom), 1), max(round(height * zoom), 1)
        method = cv2.INTER_AREA if zoom < 0.6 else cv2.INTER_LINEAR if zoom <= 1 else cv2.INTER_CUBIC
        pixels = cv2.resize(self.pixels[y : y + height, x : x + width], size, interpolation=method)
        boxes = (self.place([outline.box for outline in spot.outlines]) - (x, y, 0, 0)) * zoom
        return np.asarray(pixels, np.uint8), _moved(spot, boxes)


def error_spot(errors: Mistakes, row: int) -> Spot:
    outlines = []
    if errors.label[row] >= 0:
        outlines.append(
            Outline(as_box(errors.label_box[row]), "fn" if errors.fn_class[row] >= 0 else "label")
        )
    if errors.fp_class[row] >= 0:
        outlines.append(Outline(as_box(errors.predicted_box[row]), "fp"))
    return Spot(int(errors.image[row]), tuple(outlines))


def jpeg(pixels: Pixels, quality: int) -> bytes:
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", pixels, options)[1].tobytes()


def thumbnails(
    images: Images, spots: Sequence[Spot], side: int, most_bytes: int, progress: Progress
) -> list[Crop]:
    """A crop for each spot, of at most `side` pixels and about `most_bytes`. Each photo is decoded once."""
    by_image = defaultdict(set)
    for spot in spots:
        by_image[spot.image].add(spot)
    done = count(1)

    def of_image(image: int) -> dict[Spot, Crop]:
        progress(next(done), len(by_image))
        try:
            photo = Photo(images, image, _shrink(images, image, list(by_image[image]), side))
        except InputError:
            return {spot: _without_photo(spot, side) for spot in by_image[image]}
        crops = {}
        for spot in by_image[image]:
            pixels, outlines = photo.cut(spot, 1, side)
            tries = (jpeg(pixels, quality) for quality in (80, 65, 50, 35))
            content = next((one for one in tries if len(one) <= most_bytes), None) or jpeg(pixels, 20)
            crops[spot] = Crop(content, pixels.shape[1], pixels.shape[0], outlines)
        return crops

    crops = {spot: crop for some in in_parallel(of_image, list(by_image)) for spot, crop in some.items()}
    return [crops[spot] for spot in spots]


def _boxes(spot: Spot) -> list[Box]:
    return [*(outline.box for outline in spot.outlines), *spot.around]


def _moved(spot: Spot, boxes: Floats) -> tuple[Outline, ...]:
    return tuple(Outline(as_box(box), old.style) for box, old in zip(boxes, spot.outlines, strict=True))


def _extent(boxes: Floats) -> tuple[Floats, float]:
    """The centre and the longer side of what holds all the boxes."""
    corners = to_corners(boxes)
    low, high = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
    return (low + high) / 2, float((high - low).max())


def _window(boxes: Floats, size: Floats) -> list[int]:
    """Whole pixels around the boxes: a square, as far as the photo allows."""
    centre, longer = _extent(boxes)
    sides = np.minimum(size, np.ceil(max(longer * CONTEXT, LEAST_PIXELS, LEAST_SHARE * size.max())))
    corner = np.clip(np.round(centre - sides / 2), 0, size - sides)
    return [int(value) for value in (*corner, *sides)]


def _shrink(images: Images, image: int, spots: Sequence[Spot], side: int) -> int:
    """The most that decoding may divide the photo's sides by, and still fill every crop."""
    if images.nominal[image] or not (images.size[image] > 0).all():
        return 1
    least = min(min(_window(np.array(_boxes(spot)), images.size[image])[2:]) for spot in spots)
    return next((shrink for shrink in (8, 4, 2) if least >= shrink * side), 1)


def _without_photo(spot: Spot, side: int) -> Crop:
    centre, longer = _extent(np.array(_boxes(spot)))
    span = max(longer * CONTEXT, 1e-6)
    boxes = np.reshape([outline.box for outline in spot.outlines], (-1, 4)) - (*(centre - span / 2), 0, 0)
    return Crop(None, side, side, _moved(spot, boxes * side / span))
