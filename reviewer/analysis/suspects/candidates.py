"""Possible mistakes, before they are pooled and ranked."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from reviewer.analysis.suspects.features import PairedRun
from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.tables import Labels


class Kind(IntEnum):
    MISSING = 0
    WRONG_CLASS = 1
    BADLY_PLACED = 2
    SPURIOUS = 3
    REPEATED = 4

    @property
    def key(self) -> str:
        """Its name in the JSON and in stored dismissals."""
        return self.name.lower()


class Candidates(NamedTuple):
    """Possible mistakes, as aligned columns. `cls` and `xywh` are what the object seems to be."""

    kind: Ints
    log_odds: Floats
    image: Ints
    label: Ints
    """The row of the doubted label, or -1."""
    rival: Ints
    """The row of a label that may or may not show this object, so that there are two fixes; or -1."""
    cls: Ints
    xywh: Floats
    confidence: Floats
    """The prediction's score; NaN where there is none."""
    run: Ints
    """The number of the run that saw the object, or -1 where it is a label."""
    row: Ints
    """In that run's predictions, or in the labels."""

    def take(self, rows: Ints | Bools) -> "Candidates":
        return Candidates._make(column[rows] for column in self)


class ClassDoubts(NamedTuple):
    """Labels that a source other than the runs, such as their pixels, takes for another class."""

    ids: Ints
    """Of the labels. One that is gone, or has that class by now, is passed over."""
    cls: Ints
    """The class that each looks like."""
    log_odds: Floats
    """That it has that class."""


def from_doubts(labels: Labels, doubts: ClassDoubts) -> Candidates:
    rows = labels.rows(doubts.ids)
    there = np.flatnonzero(rows >= 0)
    there = there[(labels.cls[rows[there]] != doubts.cls[there]) & ~labels.crowd[rows[there]]]
    found = from_labels(labels, Kind.WRONG_CLASS, rows[there], doubts.log_odds[there], rows[there])
    return found._replace(cls=doubts.cls[there])


def from_labels(labels: Labels, kind: Kind, rows: Ints, odds: Floats, seen: Ints) -> Candidates:
    """Doubts of some label rows, each of which seems to be the label row `seen`."""
    count, none = len(rows), np.full(len(rows), -1)
    where = labels.image[rows], rows, none, labels.cls[seen], labels.xywh[seen]
    return Candidates(np.full(count, kind), odds, *where, np.full(count, np.nan), none, seen)


def from_predictions(run: PairedRun, kind: Kind, rows: Ints, odds: Floats, cls: Ints) -> Candidates:
    """Doubts that some prediction rows raise, of their labels unless the `kind` is `MISSING`."""
    predictions = run.predictions
    confidence = predictions.score[rows] if predictions.scored else np.full(len(rows), np.nan)
    label = np.full(len(rows), -1) if kind == Kind.MISSING else run.label[rows]
    where = predictions.image[rows], label, run.rival[rows], cls, predictions.xywh[rows]
    return Candidates(np.full(len(rows), kind), odds, *where, confidence, 0 * rows, rows)
