"""How much labelling each photo may teach a model, by three signs, and why."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reviewer.analysis.similarity.search import CropIndex
from reviewer.core.arrays import Bools, Floats, Ints, places_in_runs
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.core.tables import Predictions
from reviewer.inference.embed.vectors import Codes
from reviewer.metrics.confidence import Confidence, limits_of, picked_for

WEIGHTS = {"uncertain": 0.6, "rare_class": 0.5, "like_errors": 0.9}
"""How far each sign alone can raise a photo's score."""
UNSURE = (0.1, 0.7)
"""The confidences at which a box counts as uncertain."""
_UNSURE_BOXES = 5
"""A photo's uncertainty is the mean over this many boxes, so that crowded scenes do not take every place."""
_RARE = 0.5
"""A class is rare under this share of the mean count."""
_ALIKE = (0.6, 0.9)
"""The similarities at which likeness to an error begins to count, and counts in full."""
_FAINT, _COMPARED_BOXES = 0.01, 20
"""A missed object still tends to have a faint box. Each photo's best so many are compared with the errors."""


class Reason(NamedTuple):
    kind: str
    """One of `WEIGHTS`, or "none"."""
    text: str


class Resemblance(NamedTuple):
    """Some rising rows of the predictions, beside the errors that were marked "model wrong"."""

    rows: Ints
    crops: CropIndex
    errors: Codes
    error_images: list[str]


def compared_rows(predictions: Predictions) -> Ints:
    rows, place = _ranked(predictions, predictions.score)
    return np.sort(rows[(place < _COMPARED_BOXES) & (predictions.score[rows] >= _FAINT)])


@dataclass(frozen=True, eq=False)
class Priority:
    predictions: Predictions
    """With one class for each box."""
    conf: Confidence
    label_counts: Ints
    """By class. Where all are 0, the confident predictions are counted instead."""
    resemblance: Resemblance | None = None

    @lazy
    def score(self) -> Floats:
        """Per image, from 0 to 1."""
        return np.asarray(
            1 - np.prod([1 - WEIGHTS[kind] * sign for kind, sign in self.signs.items()], axis=0)
        )

    @lazy
    def signs(self) -> dict[str, Floats]:
        """Each of `WEIGHTS`, per image, from 0 to 1."""
        table, signs = self.predictions, {}
        for kind, values in self._of_boxes.items():
            rows, place = _ranked(table, values)
            rows = rows[place < (most := _UNSURE_BOXES if kind == "uncertain" else 1)]
            signs[kind] = np.bincount(table.image[rows], values[rows], len(table.images)) / most
        return signs

    @lazy
    def confident(self) -> Bools:
        """Per prediction."""
        table = self.predictions
        return table.score >= picked_for(limits_of(self.conf, table.classes), table.cls)

    def reasons(self, image: int) -> list[Reason]:
        """The weightiest first."""
        span = self.predictions.in_image(image)
        kinds = sorted(WEIGHTS, key=lambda kind: -WEIGHTS[kind] * self.signs[kind][image])
        found = [Reason(kind, self._why(kind, span)) for kind in kinds if self.signs[kind][image] > 0]
        if (self.predictions.score[span] >= UNSURE[0]).any():
            return found or [Reason("none", tr("The model is sure of all that it sees."))]
        return found or [Reason("none", tr("The model sees nothing."))]

    @lazy
    def _counts(self) -> Ints:
        table = self.predictions
        if self.label_counts.any():
            return self.label_counts
        return np.bincount(table.cls[self.confident], minlength=len(table.classes))

    @lazy
    def _of_boxes(self) -> dict[str, Floats]:
        score, counts = self.predictions.score, self._counts
        share = counts / max(counts.sum() / max(np.count_nonzero(counts), 1), 1)
        rarity, likeness = (1 - share) * (share < _RARE), np.zeros(len(score))
        if alike := self.resemblance:
            likeness[alike.rows] = np.interp(alike.crops.likeness(alike.errors), _ALIKE, (0, 1))
        return {
            "uncertain": 4 * score * (1 - score) * ((score >= UNSURE[0]) & (score <= UNSURE[1])),
            "rare_class": rarity[self.predictions.cls] * np.sqrt(score) * self.confident,
            "like_errors": likeness,
        }

    def _why(self, kind: str, span: slice) -> str:
        table, values = self.predictions, self._of_boxes[kind][span]
        row = span.start + int(values.argmax())
        name, count = table.classes[table.cls[row]], self._counts[table.cls[row]]
        if kind == "uncertain":
            n, score = np.count_nonzero(values), table.score[row]
            return tr("Uncertain boxes: {n}, such as {name} at {score:.2f}.", n=n, name=name, score=score)
        if kind == "rare_class" and self.label_counts.any():
            return tr("Shows {name}, a rare class (labels: {count}).", name=name, count=count)
        if kind == "rare_class":
            return tr("Shows {name}, a rare class (found in these photos: {count}).", name=name, count=count)
        assert self.resemblance
        rows, index, errors, names = self.resemblance
        similarity = index.vectors(errors) @ index.vectors(index.codes[rows.searchsorted([row])])[0]
        return tr(
            "Looks like an error marked “model wrong” in {image} (similarity {value:.2f}).",
            image=names[similarity.argmax()],
            value=similarity.max(),
        )


def _ranked(table: Predictions, values: Floats) -> tuple[Ints, Ints]:
    """The rows whose value is above 0, by image and then by falling value; and each one's place there."""
    rows = np.flatnonzero(values > 0)
    rows = rows[np.lexsort((-values[rows], table.image[rows]))]
    return rows, places_in_runs(table.image[rows])
