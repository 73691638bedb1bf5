"""Deciding which of a prediction's numbers are its box, in what order, and in what frame."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Level, Note, count_note
from reviewer.core.tables import Images, Labels
from reviewer.formats.evidence import MEANINGS, Reading, decide, sample_of, undecided
from reviewer.formats.options.box_frames import PHOTO, BoxFrame, cut_at
from reviewer.formats.options.inputs import ANGLED, CHOICES, LAYOUTS, Y_FIRST, Inputs, flag
from reviewer.formats.predictions.box_readings import BoxReading, Columns, Sample
from reviewer.formats.rows import Rows

_FINALISTS = 6


def read_boxes(
    orders: list[Columns], row_of_key: Ints, labels: Labels, inputs: Inputs, path: Path
) -> tuple[Rows, Floats, list[Note]]:
    """The rows and their boxes, under the one reading that the options, the values and the evidence leave."""
    if inputs.box_layout in ANGLED and len(orders[0].rows.image) and orders[0].rows.angle is None:
        raise undecided(path, "box_layout", [*LAYOUTS, *Y_FIRST])
    if not len(orders[0].rows.image):
        return orders[0].rows, np.zeros((0, 4)), []
    frame = BoxFrame.parse(inputs.box_frame or "photo")
    samples = [Sample(columns, row_of_key, labels, inputs) for columns in orders]
    allowed = [BoxReading(sample, layout, frame) for sample in samples for layout in sample.layouts]
    plain = [reading for reading in allowed if not reading.needs_sizes()]
    if len(plain) < len(allowed) and not any(reading.evidence.votes for reading in plain):
        text = tr(
            "The labels and {path} are in different units, so image sizes are needed. "
            "Name the photos' folder with --images.",
            path=path,
        )
        raise InputError(text)
    common = [r for r in plain if not r.rare] or [r for r in plain if r.layout not in Y_FIRST] or plain
    usual = next((r for r in common if r.layout == r.columns.rows.layout and r.columns.likely), None)
    evidence, rivals = _evidence(plain, [usual] if usual else common, other_frames=not inputs.box_frame)
    chosen, *others = decide(evidence, usual)
    if chosen == usual and not others and chosen.evidence.percent < 50:
        # Two or three boxes cannot unseat it, only put it in doubt.
        others = [reading for reading, fit in evidence.items() if fit.percent == 100 and fit.votes > 1]
    for option in chosen.options:
        if len(values := list(dict.fromkeys(r.options[option] for r in (chosen, *others)))) > 1:
            values += ["photo"] if option == "box_frame" and "photo" not in values else []
            raise undecided(path, option, values)
    if chosen.columns.doubtful and chosen.evidence.votes:
        raise undecided(path, "score_column", [chosen.columns.score_column, "none"])
    rows, notes = chosen.columns.rows, _notes(chosen, orders, inputs)
    if chosen.frame == PHOTO and not inputs.box_frame:
        notes += _rival_notes(chosen, rivals) or _cut_notes(chosen, row_of_key, labels.images)
    image = row_of_key[rows.image]
    notes += _raster_notes(rows, image, labels.images) if chosen.frame == PHOTO else []
    return replace(rows, shapes=chosen.shapes(image)), chosen.boxes(slice(None), image), notes


def _raster_notes(rows: Rows, image: Ints, images: Images) -> list[Note]:
    if not rows.shapes or rows.shapes.mask is None:
        return []
    masks = rows.shapes.mask.parsed()
    other = (np.abs(masks.size - images.size[image]) >= 1).any(axis=1) & masks.rasters & (image >= 0)
    text = later("Masks that are not of their image's size are stretched to it: {n}.")
    return count_note(int(np.count_nonzero(other)), "masks-stretched", text, "warning", leads=True)


def _rival_notes(chosen: BoxReading, rivals: list[BoxReading]) -> list[Note]:
    """On a few images, another reading can fit far better and still not be proved."""
    for other in rivals:
        rival, own = other.evidence, chosen.evidence
        (won, lost), gain = rival.against(own), rival.fit.mean() - own.fit.mean()
        differing = [item for item in other.options.items() if item not in chosen.options.items()]
        lands = rival.percent >= (40 if other.rare else 20)
        if differing and lands and won >= max(2, 2 * lost) and gain >= max(0.04, 1.0 / len(own.fit)):
            option, value = differing[0] if other.frame == PHOTO else ("box_frame", str(other.frame))
            text = tr(
                "Predictions would fit better with {option}: {agree}% of the best would land on a label, "
                "against {other}% as they are read.",
                option=f"{flag(option)} {value}",
                agree=rival.percent,
                other=own.percent,
            )
            choices = value, chosen.options[option]
            return [Note("better-reading", text, "warning", option=option, choices=choices, leads=True)]
    return []


def _cut_notes(reading: BoxReading, row_of_key: Ints, images: Images) -> list[Note]:
    """A frame near the photos' size hardly moves loose boxes, but shows in where they were clipped."""
    rows = reading.columns.rows
    sample = sample_of(len(rows.image))
    side = cut_at(reading.as_written(sample), images.size[row_of_key[rows.image[sample]]])
    if rows.units == "fractions" or not side:
        return []
    text = tr(
        "Predictions end at {side} pixels, though the photos do not. They may be in a network's input frame.",
        side=side,
    )
    return [_frame_note(text, BoxFrame("stretched", side, side))]


def _frame_note(text: str, frame: BoxFrame, *, given: bool = False) -> Note:
    """Many frames are alike, so one that the user has not given leads."""
    choices = str(frame), str(PHOTO)
    return Note("box-frame", text, "info" if given else "warning", (), "box_frame", choices, not given)


def _evidence(
    plain: list[BoxReading], standard: list[BoxReading], other_frames: bool
) -> tuple[dict[BoxReading, Reading], list[BoxReading]]:
    """The `standard` readings and those with positive evidence; and the best of all, proved or not."""
    evidence = {reading: reading.evidence for reading in standard}
    fits = _mean_fits(plain)
    floor = max(fits[reading] for reading in standard)
    evidence |= _proved(fits, floor, evidence)
    best = max(evidence, key=fits.__getitem__)
    good = fits[best] >= 0.4  # Then the numbers' order is settled, and the frame can only be a little off.
    framed = [other for r in ([best] if good else plain) if other_frames for other in r.in_frames(good)]
    frame_fits = _mean_fits(framed)
    if proved := _proved(frame_fits, fits[best], evidence):
        evidence |= proved
        top = max(proved, key=_mean_fit)
        sizes = [] if top.columns.rows.units == "fractions" else top.frame.nearby()
        closest = max((replace(top, frame=size) for size in sizes), key=_mean_fit, default=top)
        if closest.evidence.beats(top.evidence):
            evidence[closest] = replace(closest.evidence, valid=True)
    return evidence, _best_first(fits, floor)[:2] + _best_first(frame_fits, floor)[:2]


def _mean_fit(reading: BoxReading) -> float:
    return float(reading.evidence.fit.mean())


def _mean_fits(readings: list[BoxReading]) -> dict[BoxReading, float]:
    groups = groupby(readings, lambda reading: reading.sample)
    return {r: fit for sample, group in groups for r, fit in sample.mean_fits(list(group)).items()}


def _best_first(fits: dict[BoxReading, float], floor: float) -> list[BoxReading]:
    return sorted((reading for reading in fits if fits[reading] > floor), key=lambda reading: -fits[reading])


def _proved(
    fits: dict[BoxReading, float], floor: float, earlier: dict[BoxReading, Reading]
) -> dict[BoxReading, Reading]:
    """Those of the best readings that have positive evidence. A rare one must beat all the `earlier`."""
    tried, proved = list[Floats](), {}
    for reading in _best_first(fits, floor):
        boxes, framed = reading.sampled(), reading.frame != PHOTO
        if framed and any(b.shape == boxes.shape and np.allclose(b, boxes, atol=1) for b in tried):
            continue  # Frames of different names can be one, as all are for square photos.
        fit, others = reading.evidence, earlier.values()
        alone = not framed and fit.percent == 100 and fit.votes > 1 and all(o.percent <= 50 for o in others)
        eligible = not reading.rare or alone or all(map(fit.beats, others))
        if eligible and reading.sample.targets.proves(boxes):
            proved[reading] = replace(fit, valid=fit.valid or reading.rare)
        tried.append(boxes)
        if len(tried) == _FINALISTS:
            break
    return proved


def _notes(reading: BoxReading, orders: list[Columns], inputs: Inputs) -> list[Note]:
    notes, columns, agree = [], reading.columns, reading.evidence.percent
    if columns.score_column or reading.layout != columns.rows.layout or inputs.box_units:
        fields = {"layout": tr(MEANINGS[reading.layout]), "units": tr(MEANINGS[columns.rows.units])}
        text = tr(
            "Predictions are read as {layout}, in {units}: {agree}% of confident boxes land on a label.",
            agree=agree,
            **fields,
        )
        level: Level = "warning" if reading.layout in Y_FIRST and not inputs.box_layout else "info"
        notes.append(Note("box-layout", text, level, option="box_layout", choices=CHOICES["box_layout"]))
    if reading.frame != PHOTO:
        text = tr(
            "Predictions are read as lying in {frame}, and moved back to the photo: "
            "{agree}% of confident boxes then land on a label.",
            frame=reading.frame.meaning,
            agree=agree,
        )
        notes.append(_frame_note(text, reading.frame, given=bool(inputs.box_frame)))
    if columns.class_column not in ("", "first"):
        text = tr("Classes are read from {column}.", column=tr(MEANINGS[columns.class_column]))
        notes.append(Note("class-column", text, option="class_column", choices=CHOICES["class_column"]))
    if columns.spare:
        text = tr("Scores are read from {column}.", column=tr(MEANINGS[columns.score_column]))
        alike = (order.score_column for order in orders if order.class_column == columns.class_column)
        choices = tuple(dict.fromkeys([columns.score_column, *alike, "none"]))
        notes.append(Note("score-column", text, option="score_column", choices=choices))
    return notes
