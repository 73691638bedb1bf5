"""Cutting the surroundings of some boxes out of their photos."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import cv2
import numpy as np

from reviewer.core import photos
from reviewer.core.arrays import Floats, Pixels
from reviewer.core.crops import CropWindow
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress
from reviewer.core.tables import Images
from reviewer.report.mistakes import Mistakes


class Outline(NamedTuple):
    box: Box
    style: str
    """A key of `palette.STYLES`."""


class Spot(NamedTuple):
    """Boxes that are shown together. The last is the subject."""

    image: int
    outlines: tuple[Outline, ...]
    around: tuple[Box, ...] = ()
    """Other boxes to keep in view, so that a before and an after share one frame."""

    @property
    def boxes(self) -> Floats:
        """(n, 4): the outlines', then those around."""
        return np.array([*(outline.box for outline in self.outlines), *self.around], np.float64)


@dataclass(frozen=True)
class Crop:
    jpeg: bytes | None
    """None where the photo is absent or damaged."""
    width: int
    height: int
    outlines: tuple[Outline, ...]
    """In the crop's pixels."""


class Photo:
    """A decoded photo."""

    def __init__(self, images: Images, image: int, shrink: int = 1) -> None:
        """Raises `InputError` if it cannot be read."""
        self.pixels = photos.decode(
            images.paths[image], unrotated=bool(images.unrotated[image]), shrink=shrink
        )
        self.size = self.pixels.shape[1], self.pixels.shape[0]
        self.scale: Floats = np.tile(np.divide(self.size, images.frame(image) or self.size), 2)
        """Multiplies a box of the tables into this photo's pixels."""

    def cut(self, spot: Spot, least: int, most: int) -> tuple[Pixels, tuple[Outline, ...]]:
        """The spot's pixels, from a square scaled to a side of `least` to `most`, and its outlines."""
        boxes = spot.boxes * self.scale
        window = CropWindow.around(boxes, self.size)
        side = min(max(round(window.side), least), most)
        pixels, corner = window.cut(self.pixels, None, side)
        return pixels, _moved(spot, window.place(boxes, side) - (*corner, 0, 0))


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
        windows = {spot: CropWindow.around(spot.boxes, images.frame(image)) for spot in by_image[image]}
        sized = images.frame(image) and not images.nominal[image]
        try:
            photo = Photo(images, image, min(one.shrink(side) for one in windows.values()) if sized else 1)
        except InputError:
            return {
                s: Crop(None, side, side, _moved(s, one.place(s.boxes, side))) for s, one in windows.items()
            }
        crops = {}
        for spot in by_image[image]:
            pixels, outlines = photo.cut(spot, 1, side)
            tries = (jpeg(pixels, quality) for quality in (80, 65, 50, 35))
            content = next((one for one in tries if len(one) <= most_bytes), None) or jpeg(pixels, 20)
            crops[spot] = Crop(content, pixels.shape[1], pixels.shape[0], outlines)
        return crops

    crops = {spot: crop for some in in_parallel(of_image, list(by_image)) for spot, crop in some.items()}
    return [crops[spot] for spot in spots]


def _moved(spot: Spot, boxes: Floats) -> tuple[Outline, ...]:
    return tuple(Outline(as_box(box), old.style) for box, old in zip(boxes, spot.outlines, strict=False))
