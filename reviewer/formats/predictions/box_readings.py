"""The readings of a prediction file's numbers as boxes, and how well each fits the labels."""

from dataclasses import dataclass, replace

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.lazy import lazy
from reviewer.core.shapes import Shapes
from reviewer.core.tables import Labels
from reviewer.formats.evidence import Reading, Targets, fitting_layouts, misfits, sample_of
from reviewer.formats.options.box_frames import PHOTO, BoxFrame, possible_frames
from reviewer.formats.options.inputs import LAYOUTS, Y_FIRST, Inputs
from reviewer.formats.rows import Rows, to_xywh, turned

_SCREENING_PAIRS = 2500
_UNCLIPPED = 0.1
"""How far a model's boxes may reach past the edge, as a share of the image."""


@dataclass(frozen=True, eq=False)
class Columns:
    """A file's rows under one order of its columns, which have no names if the format says where they are."""

    rows: Rows
    class_column: str = ""
    score_column: str = ""
    spare: bool = False
    """There is a column beside the class and the box, which may be the score."""
    likely: bool = True
    """That column holds what a score or a track id would."""
    doubtful: bool = False
    """It holds whole numbers that could be percentages or track ids."""


class Sample:
    """The confident rows under one order of the columns, and the labels that they could land on."""

    def __init__(self, columns: Columns, row_of_key: Ints, labels: Labels, inputs: Inputs) -> None:
        self.columns, self.images, rows = columns, labels.images, columns.rows
        joined = None if (row_of_key >= 0).all() else row_of_key[rows.image] >= 0
        self.rows = sample_of(len(rows.image), rows.score, among=joined)
        self.image = row_of_key[rows.image[self.rows]]
        self.sized = bool(np.isfinite(self.images.size[self.image]).all())
        self.targets = Targets(labels, self.image)
        self._few = Targets(labels, self.image[:400], _SCREENING_PAIRS)
        layout = inputs.box_layout or (rows.layout if rows.certain else "")
        self.layouts = [layout] if layout else [*LAYOUTS, *Y_FIRST]
        """Those that the options and the format allow."""
        frame, values = self.images.frames[self.image], rows.values[self.rows]
        with np.errstate(over="ignore"):
            values = values * np.tile(frame, 2) if rows.units == "fractions" else values
        inside = fitting_layouts(misfits(values, frame, LAYOUTS, _UNCLIPPED), frame)
        self.plausible_layouts = [layout] if layout else [rows.layout, *inside]

    def mean_fits(self, readings: list["BoxReading"]) -> dict["BoxReading", float]:
        """Of a few boxes only, which is quick enough for hundreds of readings."""
        count = self._few.count
        parts = (readings[first : first + 16] for first in range(0, len(readings), 16))
        fits = (self._few.fit(np.stack([reading.sampled(count) for reading in part])) for part in parts)
        means = (total / max(count, 1) for fit in fits for total in fit.sum(axis=1))
        return dict(zip(readings, means, strict=True))


@dataclass(frozen=True)
class BoxReading:
    """An order of the columns, a layout of the box's four numbers, and the frame that they are in."""

    sample: Sample
    layout: str
    frame: BoxFrame

    @property
    def columns(self) -> Columns:
        return self.sample.columns

    @property
    def options(self) -> dict[str, str]:
        return {
            "class_column": self.columns.class_column,
            "score_column": self.columns.score_column,
            "box_layout": self.layout,
            "box_frame": str(self.frame),
        }

    @property
    def rare(self) -> bool:
        """It is taken only on positive evidence."""
        return self.frame != PHOTO or self.layout in Y_FIRST or self.columns.class_column not in ("", "first")

    @lazy
    def evidence(self) -> Reading:
        valid = self.columns.likely and self.layout in self.sample.plausible_layouts
        return Reading(self.sample.targets.fit(self.sampled()), valid)

    def as_written(self, which: Ints | slice) -> Floats:
        values = self.columns.rows.values[which]
        with np.errstate(over="ignore", invalid="ignore"):
            if self.layout in Y_FIRST:
                return to_xywh(values[:, [1, 0, 3, 2]], Y_FIRST[self.layout])
            return to_xywh(values, self.layout)

    def boxes(self, which: Ints | slice, image: Ints) -> Floats:
        """Some rows' boxes, in the frame of their `image`'s labels. NaN where that needs an unknown size."""
        boxes, angle = self._placed(self.as_written(which), which, image), self.columns.rows.angle
        return boxes if angle is None else turned(boxes, angle[which])[0]

    def shapes(self, image: Ints) -> Shapes | None:
        """Every row's shape, moved as its box is. A raster that is in no network's frame covers the image."""
        rows, everything = self.columns.rows, slice(None)
        if rows.angle is not None:
            return turned(self._placed(self.as_written(everything), everything, image), rows.angle)[1]
        if (shapes := rows.shapes) is None:
            return None
        masks = shapes.mask
        frames = np.where(image[:, None] >= 0, self.sample.images.frames[image], np.nan)
        unit = np.broadcast_to([0.0, 0.0, 1.0, 1.0], (len(image), 4))
        if (placed := self._placed(unit, everything, image)) is not unit:
            placed = np.where(np.isfinite(placed), placed, unit)
            shapes = replace(shapes, mask=None).transformed(placed[:, 2:], placed[:, :2], frames)
        if masks is None:
            return shapes
        masks = masks.parsed()
        stretch = np.nan_to_num(frames / np.maximum(masks.size, 1), nan=1.0)
        whole = (masks.rasters & ((self.frame == PHOTO) | (stretch == 1).all(axis=1)))[:, None]
        scale, offset = np.where(whole, stretch, placed[:, 2:]), np.where(whole, 0.0, placed[:, :2])
        moved = (scale != 1).any() or offset.any()
        return replace(shapes, mask=masks.transformed(scale, offset, frames) if moved else masks)

    def _placed(self, boxes: Floats, which: Ints | slice, image: Ints) -> Floats:
        rows, images = self.columns.rows, self.sample.images
        with np.errstate(over="ignore", invalid="ignore"):
            if self.frame != PHOTO:
                return self.frame.to_photo(boxes, images.size[image], fractions=rows.units == "fractions")
            if rows.units == "fractions":
                scale = images.frames[image]
            elif images.nominal.any():
                stated = np.nan if rows.size is None else rows.size[rows.image[which]]
                scale = np.where(images.nominal[image, None], images.frames[image] / stated, 1.0)
            else:
                return boxes
            scale[image < 0] = 1.0
            return boxes * np.tile(scale, 2)

    def sampled(self, count: int | None = None) -> Floats:
        """The sample's boxes, or the first `count` of them."""
        return self.boxes(self.sample.rows[:count], self.sample.image[:count])

    def needs_sizes(self) -> bool:
        """Whether it cannot place any box, for want of image sizes."""
        if self.sample.sized:
            return False
        unknown = np.isnan(self.sampled()[:, 0]) & np.isfinite(self.as_written(self.sample.rows)[:, 0])
        return bool(unknown.all())

    def in_frames(self, near_photos: bool) -> list["BoxReading"]:
        """This in each frame that could hold its boxes, or only in those near the photos' size."""
        sample, fractions = self.sample, self.columns.rows.units == "fractions"
        if not sample.sized or not len(sample.rows):
            return []
        sides = np.sort(sample.images.size[sample.image].max(axis=1))
        near = float(sides[len(sides) // 2]) if near_photos else None
        with np.errstate(over="ignore", invalid="ignore"):
            frames = possible_frames(self.as_written(sample.rows), fractions=fractions, near=near)
        return [replace(self, frame=frame) for frame in frames]
