"""The suspects after a few edits to a large dataset, without searching all of it again.

The edited images are searched among a sample of the others, which calibrates the runs nearly as the whole
would. Every other image keeps its suspects.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from reviewer.analysis.accepting import Acceptor
from reviewer.analysis.edited import unedited
from reviewer.analysis.suspects.table import COLUMNS, Suspects
from reviewer.core.arrays import Ints, ranges, take_or
from reviewer.core.runs import Run
from reviewer.core.tables import Boxes, Images, Labels

Table = TypeVar("Table", bound=Boxes)

SAMPLE = 5000
"""About how many labels the sample has. The edited images may have as many."""


def refreshed(
    found: Suspects, labels: Labels, runs: Sequence[Run], search: Callable[[Labels, Sequence[Run]], Suspects]
) -> Suspects | None:
    """`search(labels, runs)`, given what it `found` in earlier labels; None where that saves little."""
    old, per_image = found.labels, np.diff(labels.starts)
    if min(len(old), len(labels)) < 3 * SAMPLE or labels.images is not old.images or labels.classes != old.classes:
        return None
    edited = _edited_images(old, labels)
    sample = np.unique(np.concatenate([edited, *_calibrating(labels, runs)]))
    if per_image[edited].sum() + len(edited) > SAMPLE or 2 * per_image[sample].sum() > len(labels):
        return None
    images = labels.images.take(sample)
    part = search(_on(labels, sample, images), [_run_on(run, sample, images) for run in runs])
    part = part.take(np.isin(sample[part.image], edited))
    sources = [
        replace(seen, images=labels.images, image=sample[seen.image])
        for seen in (each.predictions for each in part.runs)
    ]
    number = np.where(part.seen_run < 0, -1, part.seen_run + len(found.runs))
    part = replace(part, image=sample[part.image], seen_run=number)
    parts = _relabelled(found.take(~np.isin(found.image, edited)), labels), _relabelled(part, labels)
    columns = {name: np.concatenate([getattr(each, name) for each in parts]) for name in COLUMNS}
    sources[:0] = (each.predictions for each in found.runs)
    acceptors = tuple(Acceptor(labels, seen, found.shape) for seen in sources)
    none = np.zeros(len(columns["kind"]), bool)
    return replace(parts[0], runs=acceptors, **columns).left(none, none, 0)


def _edited_images(old: Labels, new: Labels) -> Ints:
    was, kept = unedited(old, new)
    kept &= (old.crowd[was] == new.crowd) & (old.difficult[was] == new.difficult)
    return np.union1d(new.image[~kept], np.flatnonzero(np.diff(old.starts) != np.diff(new.starts)))


def _calibrating(labels: Labels, runs: Sequence[Run]) -> list[Ints]:
    """Image rows: one with each class, and an even spread over those that each run covers."""
    with_class, per_image = np.zeros(len(labels.classes), np.int64), np.diff(labels.starts)
    with_class[labels.cls] = labels.image
    every = np.arange(len(per_image))
    covered = [every if run.covered is None else every[run.covered] for run in runs] or [every]
    return [with_class, *(rows[:: per_image[rows].sum() // SAMPLE + 1] for rows in covered)]


def _on(table: Table, rows: Ints, images: Images) -> Table:
    """The boxes of some rising image rows, in `images`, which has only those."""
    counts = np.diff(table.starts)[rows]
    image = np.arange(len(rows), dtype=np.int32).repeat(counts)
    return replace(table.take(ranges(table.starts[rows], counts)), images=images, image=image)


def _run_on(run: Run, rows: Ints, images: Images) -> Run:
    covered = None if run.covered is None else run.covered[rows]
    return replace(run, predictions=_on(run.predictions, rows, images), covered=covered)


def _relabelled(found: Suspects, labels: Labels) -> Suspects:
    """With its label rows in another table, which has all of those labels."""

    def moved(rows: Ints) -> Ints:
        return labels.rows(take_or(found.labels.ids, rows, -1)).astype(np.int64)

    seen_row, own = found.seen_row.copy(), found.seen_run < 0
    seen_row[own] = moved(seen_row[own])
    return replace(found, labels=labels, label=moved(found.label), rival=moved(found.rival), seen_row=seen_row)
