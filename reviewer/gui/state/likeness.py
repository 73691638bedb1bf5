"""What a search for look-alikes found, in a form that outlasts edits and new thresholds."""

from typing import NamedTuple

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Floats, Ints, take_or
from reviewer.gui.state.view import View


class Likeness(NamedTuple):
    """Aligned columns, likest first. An entry is a label, a prediction, or else a whole photo."""

    image: Ints
    xywh: Floats
    similarity: Floats
    split: Ints
    """An index into `Alike.splits`."""
    label_id: Ints
    """Or -1."""
    place: Ints
    """A prediction's among those of its image, or -1."""

    def take(self, rows: Ints) -> "Likeness":
        return Likeness._make(column[rows] for column in self)

    def rows(self, view: View) -> Examples:
        """In a view's tables. A deleted label has none, nor has a changed or hidden prediction."""
        table = view.predictions
        rows = table.starts[self.image] + self.place
        rows[(self.place < 0) | (rows >= table.starts[self.image + 1])] = -1
        same = (take_or(table.xywh, rows, np.nan) == self.xywh).all(axis=1)
        same[same] = view.scores.reaches(rows[same])
        return Examples(view.labels.rows(self.label_id), np.where(same, rows, -1))


class Alike(NamedTuple):
    found: Likeness
    """The likest of each split."""
    example_images: Ints
    of_photos: bool
    splits: tuple[str, ...]
    source: str
    """What the features came from, in words."""
