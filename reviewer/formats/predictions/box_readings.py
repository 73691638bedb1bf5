"""A way to read a prediction file's numbers as boxes, and its trial against the labels."""

from dataclasses import dataclass, replace

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.tables import Images, Labels
from reviewer.formats.evidence import (
    Reading,
    Targets,
    fitting_layouts,
    misfits,
    sample_of,
)
from reviewer.formats.options.box_frames import PHOTO, BoxFrame, possible_frames
from reviewer.formats.options.inputs import CHOICES, LAYOUTS, Y_FIRST, Inputs
from reviewer.formats.predictions.columns import Columns
from reviewer.formats.rows import to_xywh

_SCREENING_PAIRS = 2500
_UNCLIPPED = 0.1
"""How far a model's boxes may reach past the edge, as a share of the image."""


@dataclass(frozen=True)
class Way:
    """One way to read a file's numbers as boxes."""

    columns: Columns
    layout: str
    frame: BoxFrame = PHOTO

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

    def as_written(self, which: Ints | slice) -> Floats:
        values = self.columns.rows.values[which]
        with np.errstate(over="ignore", invalid="ignore"):
            if self.layout in Y_FIRST:
                return to_xywh(values[:, [1, 0, 3, 2]], Y_FIRST[self.layout])
            return to_xywh(values, self.layout)

    def boxes(self, which: Ints | slice, image: Ints, images: Images) -> Floats:
        """Some rows' boxes, in the frame of their `image`'s labels. NaN where that needs an unknown size."""
        rows, boxes = self.columns.rows, self.as_written(which)
        with np.errstate(over="ignore", invalid="ignore"):
            if self.frame != PHOTO:
                return self.frame.to_photo(boxes, images.size[image], fractions=rows.units == "fractions")
            if rows.units == "fractions":
                scale = images.frames[image]
            elif images.nominal.any():
                stated = (
                    np.full((len(image), 2), np.nan) if rows.size is None else rows.size[rows.image[which]]
                )
                scale = np.where(images.nominal[image, None], images.frames[image] / stated, 1.0)
            else:
                return boxes
            scale[image < 0] = 1.0
            return boxes * np.tile(scale, 2)


class Trial:
    """The confident rows under one order of the columns, and the labels that they could land on."""

    def __init__(self, columns: Columns, row_of_key: Ints, labels: Labels, inputs: Inputs) -> None:
        self.columns, self._images, rows = columns, labels.images, columns.rows
        joined = None if (row_of_key >= 0).all() else row_of_key[rows.image] >= 0
        self._sample = sample_of(len(rows.image), rows.score, among=joined)
        self._image = row_of_key[rows.image[self._sample]]
        self.targets = Targets(labels, self._image)
        self._few = Targets(labels, self._image[:400], _SCREENING_PAIRS)
        self._frame = BoxFrame.parse(inputs.box_frame) if inputs.box_frame else None
        layout = inputs.box_layout or (rows.layout if rows.certain else "")
        self.plain = [
            Way(columns, name, self._frame or PHOTO)
            for name in ([layout] if layout else CHOICES["box_layout"])
        ]
        frame, values = self._images.frames[self._image], rows.values[self._sample]
        self.sized = bool(np.isfinite(self._images.size[self._image]).all())
        with np.errstate(over="ignore"):
            values = values * np.tile(frame, 2) if rows.units == "fractions" else values
        self._fitting = [rows.layout, *fitting_layouts(misfits(values, frame, LAYOUTS, _UNCLIPPED), frame)]

    def boxes(self, way: Way, count: int | None = None) -> Floats:
        return way.boxes(self._sample[:count], self._image[:count], self._images)

    def can_place(self, way: Way) -> bool:
        """False if it needs image sizes, and there are none."""
        unknown = (
            np.isnan(self.boxes(way)[:, 0]) & np.isfinite(way.as_written(self._sample)[:, 0])
            if not self.sized
            else None
        )
        return unknown is None or not (len(unknown) and unknown.all())

    def reading(self, way: Way) -> Reading:
        valid = self.columns.likely and (len(self.plain) == 1 or way.layout in self._fitting)
        return Reading(self.targets.fit(self.boxes(way)), valid)

    def screened(self, ways: list[Way]) -> dict[Way, float]:
        """The mean fit of a few boxes, which is quick enough for hundreds of ways."""
        count = self._few.count
        parts = (ways[first : first + 16] for first in range(0, len(ways), 16))
        fits = (self._few.fit(np.stack([self.boxes(way, count) for way in part])) for part in parts)
        return dict(
            zip(ways, (total / max(count, 1) for fit in fits for total in fit.sum(axis=1)), strict=True)
        )

    def framed(self, way: Way, slight: bool) -> list[Way]:
        """The way in each frame that could hold its boxes; with `slight`, in those near the photos' size."""
        if self._frame or not self.sized or not len(self._sample):
            return []
        boxes, fractions = way.as_written(self._sample), self.columns.rows.units == "fractions"
        sides = np.sort(self._images.size[self._image].max(axis=1))
        near = float(sides[len(sides) // 2]) if slight else None
        with np.errstate(over="ignore", invalid="ignore"):
            return [replace(way, frame=f) for f in possible_frames(boxes, fractions=fractions, near=near)]
