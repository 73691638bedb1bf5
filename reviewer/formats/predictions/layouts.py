"""Deciding which of a prediction's numbers are its box, in what order, and in what frame."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Level, Note
from reviewer.core.tables import Images, Labels
from reviewer.formats.evidence import (
    MEANINGS,
    Reading,
    decide,
    sample_of,
    undecided,
)
from reviewer.formats.options.box_frames import PHOTO, BoxFrame, cut_at
from reviewer.formats.options.inputs import CHOICES, Y_FIRST, Inputs, flag
from reviewer.formats.predictions.box_readings import Trial, Way
from reviewer.formats.predictions.columns import Columns

_FINALISTS = 6


def settle(
    orders: list[Columns], row_of_key: Ints, labels: Labels, inputs: Inputs, path: Path
) -> tuple[Way, list[Note]]:
    """The one way that the options, the values' ranges and the evidence leave."""
    if not len(orders[0].rows.image):
        return Way(orders[0], orders[0].rows.layout or "xywh"), []
    trials = {columns: Trial(columns, row_of_key, labels, inputs) for columns in orders}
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
    evidence, rivals = _evidence(trials, plain, [usual] if usual else common)
    left = decide(evidence, usual)
    if (
        left == [usual] and evidence[left[0]].percent < 50
    ):  # Two or three boxes cannot unseat it, only doubt it.
        left += [way for way, reading in evidence.items() if reading.percent == 100 and reading.votes > 1]
    for option in left[0].options:
        if len(values := list(dict.fromkeys(way.options[option] for way in left))) > 1:
            raise undecided(
                path, option, list(dict.fromkeys([*values, *[str(PHOTO)] * (option == "box_frame")]))
            )
    way = left[0]
    if way.columns.doubtful and evidence[way].votes:
        raise undecided(path, "score_column", [way.columns.score_column, "none"])
    notes = _notes(way, evidence[way].percent, orders, inputs)
    if way.frame == PHOTO and not inputs.box_frame:
        notes += _rival_notes(way, evidence[way], rivals) or _cut_notes(way, row_of_key, labels.images)
    return way, notes


def _rival_notes(way: Way, chosen: Reading, rivals: dict[Way, Reading]) -> list[Note]:
    """On a few images, another way can fit far better and still not be proved."""
    for other, rival in ((other, rival) for other, rival in rivals.items() if other.options != way.options):
        (won, lost), gain = rival.against(chosen), rival.fit.mean() - chosen.fit.mean()
        lands = rival.percent >= (40 if other.rare else 20)
        if lands and won >= max(2, 2 * lost) and gain >= max(0.04, 1.0 / len(chosen.fit)):
            option, value = next(item for item in other.options.items() if item not in way.options.items())
            option, value = ("box_frame", str(other.frame)) if other.frame != PHOTO else (option, value)
            text = tr(
                "Predictions would fit better with {option}: {agree}% of the best would land on a label, "
                "against {other}% as they are read.",
                option=f"{flag(option)} {value}",
                agree=rival.percent,
                other=chosen.percent,
            )
            return [Note("better-reading", text, "warning", (), option, (value, way.options[option]), True)]
    return []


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
    return [_frame_note(text, BoxFrame("stretched", side, side))]


def _frame_note(text: str, frame: BoxFrame, *, given: bool = False) -> Note:
    """Many frames are alike, so one that the user has not given leads."""
    choices = str(frame), str(PHOTO)
    return Note("box-frame", text, "info" if given else "warning", (), "box_frame", choices, not given)


def _evidence(
    trials: dict[Columns, Trial], plain: list[Way], standard: list[Way]
) -> tuple[dict[Way, Reading], dict[Way, Reading]]:
    """The `standard` ways and those with positive evidence; and the best of all, proved or not."""
    evidence = {way: trials[way.columns].reading(way) for way in standard}
    fits = _screened(trials, plain)
    floor = max(fits[way] for way in standard)
    _admit(trials, fits, evidence, floor)
    best = max(evidence, key=fits.__getitem__)
    good = fits[best] >= 0.4  # Then the numbers' order is settled, and the frame can only be a little off.
    framed = [other for way in ([best] if good else plain) for other in trials[way.columns].framed(way, good)]
    frame_fits = _screened(trials, framed)
    better = [
        way
        for each in (fits, frame_fits)
        for way in sorted(each, key=lambda w: -each[w])[:2]
        if each[way] > floor
    ]
    if admitted := _admit(trials, frame_fits, evidence, fits[best]):
        top = max(admitted, key=lambda way: evidence[way].fit.mean())
        sizes = [] if top.columns.rows.units == "fractions" else top.frame.nearby()
        between = {(way := replace(top, frame=size)): trials[top.columns].reading(way) for size in sizes}
        closest = max(between, key=lambda way: between[way].fit.mean(), default=None)
        if closest and between[closest].beats(evidence[top]):
            evidence[closest] = replace(between[closest], valid=True)
    return evidence, {way: trials[way.columns].reading(way) for way in better}


def _screened(trials: dict[Columns, Trial], ways: list[Way]) -> dict[Way, float]:
    each = (trial.screened([way for way in ways if way.columns is order]) for order, trial in trials.items())
    return {way: fit for fits in each for way, fit in fits.items()}


def _admit(
    trials: dict[Columns, Trial], fits: dict[Way, float], evidence: dict[Way, Reading], floor: float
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
        alone = (
            way.frame == PHOTO and reading.percent == 100 and all(other.percent <= 50 for other in earlier)
        )
        if (
            not way.rare or (alone and reading.votes > 1) or all(map(reading.beats, earlier))
        ) and trial.targets.proves(boxes):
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
        notes.append(_frame_note(text, way.frame, given=bool(inputs.box_frame)))
    if columns.class_column not in ("", "first"):
        text = tr("Classes are read from {column}.", column=tr(MEANINGS[columns.class_column]))
        notes.append(Note("class-column", text, option="class_column", choices=CHOICES["class_column"]))
    if columns.spare:
        text = tr("Scores are read from {column}.", column=tr(MEANINGS[columns.score_column]))
        alike = (order.score_column for order in orders if order.class_column == columns.class_column)
        choices = tuple(dict.fromkeys([columns.score_column, *alike, "none"]))
        notes.append(Note("score-column", text, option="score_column", choices=choices))
    return notes
