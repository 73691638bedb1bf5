"""Deciding which column of a prediction is its score, and what its four other numbers are."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.notes import Note
from reviewer.core.text import tr
from reviewer.formats.dataset import Dataset
from reviewer.formats.evidence import (
    MEANINGS,
    Reading,
    decide,
    fitting_layouts,
    nearest,
    sample_of,
    undecided,
)
from reviewer.formats.health import frames
from reviewer.formats.inputs import CHOICES, LAYOUTS, Inputs
from reviewer.formats.rows import MAX_COORDINATE, Rows, to_xywh, units_of


def boxes_of(rows: Rows, which: Ints | slice, image: Ints, dataset: Dataset, path: Path) -> Floats:
    """Some rows' boxes, in the frame of their `image`'s labels."""
    images, scale = dataset.images, None
    if rows.units == "fractions":
        scale = frames(images)[image]
    elif images.nominal.any():
        stated = np.full((len(image), 2), np.nan) if rows.size is None else rows.size[rows.image[which]]
        scale = np.where(images.nominal[image, None], frames(images)[image] / stated, 1.0)
    if scale is not None:
        scale[image < 0] = 1.0
        if len(scale) and np.isnan(scale[image >= 0, 0]).all():
            text = tr(
                "One of the labels and {path} is in pixels and the other in fractions, "
                "so image sizes are needed. Name the photos' folder with --images.",
                path=path,
            )
            raise InputError(text)
    with np.errstate(over="ignore", invalid="ignore"):
        return to_xywh(rows.values[which], rows.layout, scale)


def settle(
    readings: dict[str, Rows], row_of_key: Ints, dataset: Dataset, inputs: Inputs, path: Path
) -> tuple[Rows, list[Note]]:
    """The one reading that the options, the values' ranges and the overlap with the labels leave."""
    columns = _score_columns(readings, inputs, path)
    first = readings[columns[0]]
    if first.certain or not len(first.image):
        return replace(first, layout=first.layout or "xywh"), []
    sample = sample_of(len(first.image), first.score if len(columns) == 1 else None)
    image = row_of_key[first.image[sample]]
    variants: dict[str, Rows] = {}
    evidence: dict[str, Reading] = {}
    usual, same_column = None, set()
    for column in columns:
        rows = readings[column]
        units = inputs.box_units or units_of(rows.values)
        values = np.nan_to_num(rows.values[sample]).clip(-MAX_COORDINATE, MAX_COORDINATE)
        frame = frames(dataset.images)[image]
        fitting = fitting_layouts(values * np.tile(frame, 2) if units == "fractions" else values, frame)
        for layout in [inputs.box_layout] if inputs.box_layout else LAYOUTS:
            name = f"{column} {layout}"
            variants[name] = replace(rows, layout=layout, units=units)
            boxes = np.nan_to_num(boxes_of(variants[name], sample, image, dataset, path)).clip(-1e12, 1e12)
            standard = layout == rows.layout
            evidence[name] = Reading(
                nearest(dataset.labels, image, boxes) >= 0, standard or layout in fitting
            )
            if standard and not usual:
                usual = name
                same_column = {f"{column} {other}" for other in LAYOUTS if layout in fitting}

    # A few overlaps in a large sample are chance, and must not unseat the format's own layout.
    # Where that fits the images, a weak model's boxes overlap more by chance alone when read another way.
    contenders = {
        name: reading
        for name, reading in evidence.items()
        if usual in (None, name) or reading.percent >= (25 if name in same_column else 3)
    }
    left = decide(contenders, usual)
    if len(tied := sorted({name.split(" ")[0] for name in left})) > 1:
        raise undecided(path, "score_column", tied)
    if len(left) > 1:
        raise undecided(path, "box_layout", [variants[name].layout for name in left])
    chosen, column = variants[left[0]], left[0].split(" ")[0]
    notes = []
    if column or left[0] != usual or chosen.units != first.units:
        notes.append(_layout_note(chosen, evidence, left[0]))
    if len(readings) > 1:
        text = tr("Scores are read from {column}.", column=tr(MEANINGS[column]))
        notes.append(Note("score-column", text, option="score_column", choices=tuple(readings)))
    return chosen, notes


def _score_columns(readings: dict[str, Rows], inputs: Inputs, path: Path) -> list[str]:
    """The columns that could be the score."""
    if len(readings) == 1:
        return list(readings)
    if inputs.score_column:
        if inputs.score_column not in readings:
            raise undecided(path, "score_column", list(readings))
        return [inputs.score_column]
    scores = {
        name: rows.score
        for name in CHOICES["score_column"]
        if (rows := readings.get(name)) and rows.score is not None
    }
    likely = [name for name, score in scores.items() if np.mean((score >= 0) & (score <= 1.001)) > 0.99]
    if not likely and readings["none"].units == "fractions" and (scores["last"] % 1 == 0).all():
        return ["none"]  # The last column is a track id.
    return likely or list(scores)


def _layout_note(rows: Rows, evidence: dict[str, Reading], chosen: str) -> Note:
    fields = {"layout": tr(MEANINGS[rows.layout]), "units": tr(MEANINGS[rows.units])}
    agree = evidence[chosen].percent
    other = max((reading.percent for name, reading in evidence.items() if name != chosen), default=agree)
    if agree > other:
        text = tr(
            "Predictions are read as {layout}, in {units}: {agree}% of sampled boxes overlap a label, "
            "against {other}% for the next best reading.",
            agree=agree,
            other=other,
            **fields,
        )
    else:
        text = tr("Predictions are read as {layout}, in {units}.", **fields)
    return Note("box-layout", text, option="box_layout", choices=LAYOUTS)
