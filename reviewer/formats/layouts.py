"""Deciding which of a prediction's numbers are its box, in what order, and in what frame."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.notes import Level, Note
from reviewer.core.tables import Images, Labels
from reviewer.core.text import tr
from reviewer.formats.box_frames import PHOTO, BoxFrame, cut_at, possible_frames
from reviewer.formats.columns import Columns
from reviewer.formats.evidence import (
    MEANINGS,
    Reading,
    Targets,
    decide,
    fitting_layouts,
    misfits,
    sample_of,
    undecided,
)
from reviewer.formats.health import frames
from reviewer.formats.inputs import CHOICES, LAYOUTS, Y_FIRST, Inputs
from reviewer.formats.rows import to_xywh

_SCREENING_PAIRS = 2500
_FINALISTS = 6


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
                scale = frames(images)[image]
            elif images.nominal.any():
                stated = (
                    np.full((len(image), 2), np.nan) if rows.size is None else rows.size[rows.image[which]]
                )
                scale = np.where(images.nominal[image, None], frames(images)[image] / stated, 1.0)
            else:
                return boxes
            scale[image < 0] = 1.0
            return boxes * np.tile(scale, 2)


class _Trial:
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
        frame, values = frames(self._images)[self._image], rows.values[self._sample]
        self.sized = bool(np.isfinite(self._images.size[self._image]).all())
        with np.errstate(over="ignore"):
            values = values * np.tile(frame, 2) if rows.units == "fractions" else values
        self._fitting = [rows.layout, *fitting_layouts(misfits(values, frame, LAYOUTS), frame)]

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


def settle(
    orders: list[Columns], row_of_key: Ints, labels: Labels, inputs: Inputs, path: Path
) -> tuple[Way, list[Note]]:
    """The one way that the options, the values' ranges and the evidence leave."""
    if not len(orders[0].rows.image):
        return Way(orders[0], orders[0].rows.layout or "xywh"), []
    trials = {columns: _Trial(columns, row_of_key, labels, inputs) for columns in orders}
    plain = [way for trial in trials.values() for way in trial.plain if trial.can_place(way)]
    unsized = len(plain) < sum(len(trial.plain) for trial in trials.values())
    if unsized and not any(trials[way.columns].reading(way).votes for way in plain):
        text = tr(
            "The labels and {path} are in different units, so image sizes are needed. "
            "Name the photos' folder with --images.",
            path=path,
        )
        raise InputError(text)
    common = [way for way in plain if not way.rare]
    common = common or [way for way in plain if way.layout not in Y_FIRST] or plain
    usual = next((w for w in common if w.layout == w.columns.rows.layout and w.columns.likely), None)
    evidence = _evidence(trials, plain, [usual] if usual else common)
    left = decide(evidence, usual)
    if (
        left == [usual] and evidence[left[0]].percent < 50
    ):  # Two or three boxes cannot unseat it, only doubt it.
        left += [way for way, reading in evidence.items() if reading.percent == 100 and reading.votes > 1]
    for option in left[0].options:
        if len(values := list(dict.fromkeys(way.options[option] for way in left))) > 1:
            raise undecided(path, option, values)
    way = left[0]
    if way.columns.doubtful:
        raise undecided(path, "score_column", [way.columns.score_column, "none"])
    notes = _notes(way, evidence[way].percent, orders, inputs)
    if way.frame == PHOTO and not inputs.box_frame:
        notes += _cut_notes(way, row_of_key, labels.images)
    return way, notes


def _cut_notes(way: Way, row_of_key: Ints, images: Images) -> list[Note]:
    """A frame near the photos' size hardly moves loose boxes, but shows in where they were clipped."""
    rows = way.columns.rows
    sample = sample_of(len(rows.image))
    if rows.units == "fractions" or not (
        side := cut_at(way.as_written(sample), images.size[row_of_key[rows.image[sample]]])
    ):
        return []
    text = tr(
        "Predictions end at {side} pixels, though the photos do not. They may be in a network's input frame.",
        side=side,
    )
    choices = str(BoxFrame("stretched", side, side)), str(PHOTO)
    return [Note("box-frame", text, "warning", option="box_frame", choices=choices, leads=True)]


def _evidence(trials: dict[Columns, _Trial], plain: list[Way], standard: list[Way]) -> dict[Way, Reading]:
    """The `standard` ways, and those of the others that there is positive evidence for."""
    evidence = {way: trials[way.columns].reading(way) for way in standard}
    fits = _screened(trials, plain)
    _admit(trials, fits, evidence, max(fits[way] for way in standard))
    best = max(evidence, key=fits.__getitem__)
    good = fits[best] >= 0.4  # Then the numbers' order is settled, and the frame can only be a little off.
    framed = [other for way in ([best] if good else plain) for other in trials[way.columns].framed(way, good)]
    if admitted := _admit(trials, _screened(trials, framed), evidence, fits[best]):
        top = max(admitted, key=lambda way: evidence[way].fit.mean())
        sizes = [] if top.columns.rows.units == "fractions" else top.frame.nearby()
        between = {(way := replace(top, frame=size)): trials[top.columns].reading(way) for size in sizes}
        closest = max(between, key=lambda way: between[way].fit.mean(), default=None)
        if closest and between[closest].beats(evidence[top]):
            evidence[closest] = replace(between[closest], valid=True)
    return evidence


def _screened(trials: dict[Columns, _Trial], ways: list[Way]) -> dict[Way, float]:
    each = (trial.screened([way for way in ways if way.columns is order]) for order, trial in trials.items())
    return {way: fit for fits in each for way, fit in fits.items()}


def _admit(
    trials: dict[Columns, _Trial], fits: dict[Way, float], evidence: dict[Way, Reading], floor: float
) -> list[Way]:
    """Add the best ways that prove themselves to `evidence`. A rare one must beat all that it holds."""
    earlier, tried, admitted = list(evidence.values()), list[Floats](), []
    for way in sorted((way for way in fits if fits[way] > floor), key=lambda way: -fits[way]):
        trial = trials[way.columns]
        boxes = trial.boxes(way)
        if way.frame != PHOTO and any(
            b.shape == boxes.shape and np.allclose(b, boxes, atol=1) for b in tried
        ):
            continue  # Frames of different names can be one, as all are for square photos.
        reading = trial.reading(way)
        if (not way.rare or all(map(reading.beats, earlier))) and trial.targets.proves(boxes):
            evidence[way] = replace(reading, valid=reading.valid or way.rare)
            admitted.append(way)
        tried.append(boxes)
        if len(tried) == _FINALISTS:
            break
    return admitted


def _notes(way: Way, agree: int, orders: list[Columns], inputs: Inputs) -> list[Note]:
    notes, columns = [], way.columns
    if columns.score_column or way.layout != columns.rows.layout or inputs.box_units:
        fields = {"layout": tr(MEANINGS[way.layout]), "units": tr(MEANINGS[columns.rows.units])}
        text = tr(
            "Predictions are read as {layout}, in {units}: {agree}% of confident boxes land on a label.",
            agree=agree,
            **fields,
        )
        level: Level = "warning" if way.layout in Y_FIRST and not inputs.box_layout else "info"
        notes.append(Note("box-layout", text, level, option="box_layout", choices=CHOICES["box_layout"]))
    if way.frame != PHOTO:
        text = tr(
            "Predictions are read as lying in {frame}, and moved back to the photo: "
            "{agree}% of confident boxes then land on a label.",
            frame=way.frame.meaning,
            agree=agree,
        )
        level = "info" if inputs.box_frame else "warning"
        estimated = not (inputs.box_frame or way.frame.usual)
        text += " " + tr("That size is an estimate. Give the true one with --box-frame.") if estimated else ""
        notes.append(
            Note(
                "box-frame",
                text,
                level,
                option="box_frame",
                choices=(str(way.frame), str(PHOTO)),
                leads=estimated,
            )
        )
    if columns.class_column not in ("", "first"):
        text = tr("Classes are read from {column}.", column=tr(MEANINGS[columns.class_column]))
        notes.append(Note("class-column", text, option="class_column", choices=CHOICES["class_column"]))
    if columns.spare:
        text = tr("Scores are read from {column}.", column=tr(MEANINGS[columns.score_column]))
        alike = (order.score_column for order in orders if order.class_column == columns.class_column)
        choices = tuple(dict.fromkeys([columns.score_column, *alike, "none"]))
        notes.append(Note("score-column", text, option="score_column", choices=choices))
    return notes
