"""Which shape labels and predictions are compared by."""

from collections.abc import Sequence

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note, count_note
from reviewer.core.shapes import SHAPES
from reviewer.core.tables import Boxes, Labels, Predictions


def shared_shapes(labels: Labels, runs: Sequence[Predictions]) -> tuple[str, ...]:
    """Those of `SHAPES` that the labels and all the runs can be compared by, empty tables aside."""
    return tuple(shape for shape in SHAPES if _is_shared(_telling(labels, runs), shape))


def choose_shape(labels: Labels, runs: Sequence[Predictions], asked: str | None = None) -> str:
    """The shape that is asked for, or else the richest that both sides have.

    A rotated box serves as a mask only against predicted masks, and masks need most labels to be more
    than boxes. Four-point polygons serve as rotated boxes only against rotated boxes.
    """
    tables = _telling(labels, runs)
    if asked is not None and asked not in SHAPES:
        raise InputError(tr("{option} must be one of: {choices}.", option="shape", choices=", ".join(SHAPES)))
    if asked is not None and not _is_shared(tables, asked):
        text = tr(
            "The labels and the predictions cannot be compared by {shape}, since they do not all have it. "
            "Set --shape to one of: {choices}.",
            shape=tr(SHAPES[asked]),
            choices=", ".join(shared_shapes(labels, runs)),
        )
        raise InputError(text)
    if asked is not None:
        return asked
    held = [table.shapes.columns.keys() for table in tables if table.shapes]
    outlined = labels.shapes is None or 2 * np.count_nonzero(labels.shapes.present) > len(labels)
    candidates = (
        ("keypoints", True),
        ("rotated", any("rotated" in kinds and "mask" not in kinds for kinds in held)),
        ("mask", outlined and all("mask" in kinds for kinds in held[1:] or held)),
        ("rotated", any("rotated" in kinds for kinds in held)),
    )
    return next((shape for shape, fits in candidates if fits and _is_shared(tables, shape)), "box")


def shape_notes(labels: Labels, predictions: Predictions, shape: str) -> list[Note]:
    """On the objects that lack the shape that they are scored by."""
    if shape in ("box", "rotated") or not len(predictions):  # An upright box is a rotated one.
        return []
    if shape == "keypoints":
        text = later("Labels with no labelled keypoint are ignored: {n}.")
        own = labels.shapes.keypoints if labels.shapes else None
        unlabelled = len(labels) - (0 if own is None else int(own.labelled.any(axis=1).sum()))
        notes = count_note(unlabelled, "no-keypoints", text)
        text = later("Predictions that lack the labels' number of keypoints match no label: {n}.")
        counts = [len(skeleton.names) for skeleton in (own.skeletons if own else ())]
        theirs = predictions.shapes.keypoints if predictions.shapes else None
        odd = len(predictions) - (0 if theirs is None else int(np.isin(theirs.counts, counts).sum()))
        return notes + count_note(odd * bool(counts), "other-keypoints", text, "warning", leads=True)
    bare, bare_predictions = _unmasked(labels), _unmasked(predictions)
    text = later("Labels with no readable mask are scored as their filled box: {n}.")
    images = tuple(np.unique(labels.image[bare]).tolist())
    notes = count_note(len(bare), "no-mask", text, "warning", images, leads=len(bare) > 0.1 * len(labels))
    text = later("Predictions with no readable mask are scored as their filled box: {n}.")
    return notes + count_note(len(bare_predictions), "no-predicted-mask", text, "warning")


def _telling(labels: Labels, runs: Sequence[Predictions]) -> list[Boxes]:
    return [table for table in (labels, *runs) if len(table) or table.shapes]


def _is_shared(tables: list[Boxes], shape: str) -> bool:
    return shape == "box" or (bool(tables) and all(t.shapes and t.shapes.serves_as(shape) for t in tables))


def _unmasked(table: Boxes) -> Ints:
    """The rows with neither a mask nor a rotated box."""
    has, shapes = np.zeros(len(table), bool), table.shapes
    if shapes and shapes.mask is not None:
        has |= shapes.mask.readable()
    if shapes and shapes.rotated is not None:
        has |= shapes.rotated.present
    return np.flatnonzero(~has)
