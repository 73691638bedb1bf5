"""What a search for look-alikes found, in a form that outlasts edits and new thresholds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Floats, Ints, take_or
from reviewer.gui.state.view import View


class AlikePhotos(NamedTuple):
    """Likest first."""

    image: Ints
    similarity: Floats


@dataclass(frozen=True, eq=False)
class AlikeBoxes:
    """Rows of `view`: those of its labels, and then those of some of its predictions."""

    view: View
    found: Examples
    similarity: Floats

    def examples(self, view: View) -> Examples:
        """Those that a later view still has."""
        now = self._in(view)
        return now.take((now.label >= 0) | (now.prediction >= 0))

    def similarities(self, view: View, examples: Examples) -> Floats:
        """Of each entry's label or prediction, whichever is liker."""
        now, values = self._in(view), np.full(len(examples), -1.0)
        for asked, found in ((examples.label, now.label), (examples.prediction, now.prediction)):
            same = (asked[:, None] == found) & (found >= 0)
            values = np.maximum(values, np.where(same, self.similarity, -1).max(axis=1, initial=-1))
        return values

    def _in(self, view: View) -> Examples:
        """A label is known by its id. A prediction is by its place in its image, if its box is the same."""
        old, new, found = self.view.predictions, view.predictions, self.found
        label = view.labels.rows(take_or(self.view.labels.ids, found.label, -1))
        predicted, prediction = np.flatnonzero(found.prediction >= 0), np.full(len(found), -1)
        was = found.prediction[predicted]
        image = old.image[was]
        rows = was - old.starts[image] + new.starts[image]
        rows[rows >= new.starts[image + 1]] = -1
        same = (take_or(new.xywh, rows, np.nan) == old.xywh[was]).all(axis=1)
        prediction[predicted[same]] = rows[same]
        return Examples(label, prediction)
