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
from reviewer.core.crops import CropWindow, ShapeLines
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box
from reviewer.core.parallel import in_parallel
from reviewer.core.photo_strips import Part
from reviewer.core.progress import Progress
from reviewer.core.shapes import Shapes
from reviewer.core.tables import Boxes, Images, Label, Labels, Predictions
from reviewer.report.mistakes import Mistakes


class Outline(NamedTuple):
    box: Box
    style: str
    """A key of `palette.STYLES`."""
    lines: ShapeLines | None = None
    """What is drawn in place of the box."""

    @classmethod
    def of_row(cls, table: Boxes, row: int, style: str, shape: str) -> "Outline":
        lines = ShapeLines.of(table.shapes, row, shape, predicted=isinstance(table, Predictions))
        return cls(as_box(table.xywh[row]), style, lines)

    @classmethod
    def of_label(cls, label: Label, style: str, shape: str | None, like: Labels) -> "Outline":
        """A label that is in no table takes its skeleton from one."""
        shapes = Shapes.of([label.shape], like.shapes.skeletons if like.shapes else ())
        return cls(label.box, style, ShapeLines.of(shapes, 0, shape))

    @property
    def extents(self) -> list[Box]:
        """What a crop must hold. A pose needs its box too, since a few keypoints are not the object."""
        drawn = [as_box(self.lines.bounds)] if self.lines else []
        return drawn if self.lines and self.lines.rings else [*drawn, self.box]

    def transformed(self, scale: Floats, offset: Floats) -> "Outline":
        """With each point at `point * scale + offset`. Both are (2,)."""
        box = as_box(np.tile(scale, 2) * self.box + (*offset, 0, 0))
        return Outline(box, self.style, self.lines and self.lines.transformed(scale, offset))


class Spot(NamedTuple):
    """Boxes that are shown together. The last is the subject."""

    image: int
    outlines: tuple[Outline, ...]
    around: tuple[Box, ...] = ()
    """Other boxes to keep in view, so that a before and an after share one frame."""

    @property
    def boxes(self) -> Floats:
        """(n, 4): the outlines', then those around."""
        return np.array(
            [*(box for outline in self.outlines for box in outline.extents), *self.around], np.float64
        )


@dataclass(frozen=True)
class Crop:
    jpeg: bytes | None
    """None where the photo is absent or damaged."""
    width: int
    height: int
    outlines: tuple[Outline, ...]
    """In the crop's pixels."""


class Photo:
    """A decoded photo, or a part of one."""

    def __init__(self, images: Images, image: int, part: Part | None = None) -> None:
        """Without a `part` it is decoded whole, and raises `InputError` if it cannot be read."""
        self._part = part or Part(photos.decode(images.paths[image], unrotated=bool(images.unrotated[image])))
        self.pixels, self.size = self._part.pixels, self._part.whole_size
        self.scale: Floats = np.divide(self.size, images.frame(image) or self.size)
        """Multiplies a point of the tables into this photo's pixels."""

    def cut(self, spot: Spot, least: int, most: int) -> tuple[Pixels, tuple[Outline, ...]]:
        """The spot's pixels, from a square scaled to a side of `least` to `most`, and its outlines."""
        window = CropWindow.around(spot.boxes * np.tile(self.scale, 2), self.size)
        side = min(max(round(window.side), least), most)
        pixels, corner = window.cut(self._part, None, side)
        return pixels, _placed(spot, window, side, self.scale, corner)


def error_spot(errors: Mistakes, row: int) -> Spot:
    outlines, scorer, shape = [], errors.scores.scorer, errors.scores.shape
    if errors.label[row] >= 0:
        style = "fn" if errors.fn_class[row] >= 0 else "label"
        outlines.append(Outline.of_row(scorer.labels, errors.label[row], style, shape))
    if errors.fp_class[row] >= 0:
        outlines.append(Outline.of_row(scorer.predictions, errors.prediction[row], "fp", shape))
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
        frame = None if images.nominal[image] else images.frame(image)
        wanted = [window.wanted(frame, side) for window in windows.values()]
        try:
            parts = photos.decode_parts(images.paths[image], wanted, unrotated=bool(images.unrotated[image]))
        except InputError:
            return {
                s: Crop(None, side, side, _placed(s, one, side, np.ones(2))) for s, one in windows.items()
            }
        crops = {}
        for spot, part in zip(windows, parts, strict=True):
            pixels, outlines = Photo(images, image, part).cut(spot, 1, side)
            tries = (jpeg(pixels, quality) for quality in (80, 65, 50, 35))
            content = next((one for one in tries if len(one) <= most_bytes), None) or jpeg(pixels, 20)
            crops[spot] = Crop(content, pixels.shape[1], pixels.shape[0], outlines)
        return crops

    crops = {spot: crop for some in in_parallel(of_image, list(by_image)) for spot, crop in some.items()}
    return [crops[spot] for spot in spots]


def _placed(
    spot: Spot, window: CropWindow, side: int, scale: Floats, corner: tuple[int, int] = (0, 0)
) -> tuple[Outline, ...]:
    """The outlines, times `scale`, in a window of `side` pixels of which the crop starts at `corner`."""
    zoom = side / window.side
    offset = -np.array([window.x, window.y]) * zoom - corner
    return tuple(outline.transformed(scale * zoom, offset) for outline in spot.outlines)
