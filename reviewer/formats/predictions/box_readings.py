"""The readings of a prediction file's numbers as boxes, and how well each fits the labels."""

from dataclasses import dataclass, replace

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.lazy import lazy
from reviewer.core.tables import Labels
from reviewer.formats.evidence import Reading, Targets, fitting_layouts, misfits, sample_of
from reviewer.formats.options.box_frames import PHOTO, BoxFrame, possible_frames
from reviewer.formats.options.inputs import CHOICES, LAYOUTS, Y_FIRST, Inputs
from reviewer.formats.rows import Rows, to_xywh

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
        self.layouts = [layout] if layout else list(CHOICES["box_layout"])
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
        rows, images, boxes = self.columns.rows, self.sample.images, self.as_written(which)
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
