"""Which of an image's boxes each mark belongs to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.geometry import Box
from reviewer.core.tables import Labels
from reviewer.metrics.match import Status
from reviewer.metrics.overlap import box_iou
from reviewer.metrics.scores import Scores
from reviewer.review.store.records import Mark

FOLLOW_IOU = 0.5
"""A mark can go to a box that overlaps its own this much."""


class Objects(NamedTuple):
    """The boxes that compete for some marks. A TP and its label are one object."""

    boxes: Floats
    owner: Ints
    """For each box, the row that stands for its object."""
    shown: Bools
    """False for a prediction under the confidence threshold."""

    @staticmethod
    def of_labels(labels: Labels, image: int) -> "Objects":
        boxes = labels.xywh[labels.in_image(image)]
        return Objects(boxes, np.arange(len(boxes)), np.ones(len(boxes), bool))

    @staticmethod
    def of_class(scores: Scores, image: int, name: str) -> "Objects":
        """The labels and one run's predictions."""
        labels, predictions = scores.scorer.labels, scores.scorer.predictions
        classes = max(labels.classes, predictions.classes, key=len)
        cls = classes.index(name) if name in classes else -1
        drawn, guessed = (
            np.flatnonzero(table.cls[table.in_image(image)] == cls) + table.in_image(image).start
            for table in (labels, predictions)
        )
        status, found = scores.prediction_status(guessed), scores.match.prediction_label[guessed]
        owner = np.arange(len(drawn) + len(guessed))
        paired = (status == Status.TP) & np.isin(found, drawn)
        owner[len(drawn) :][paired] = drawn.searchsorted(found[paired])
        shown = np.append(np.ones(len(drawn), bool), status != Status.BELOW)
        return Objects(np.vstack([labels.xywh[drawn], predictions.xywh[guessed]]), owner, shown)

    def marks_on(self, box: Box, marks: Sequence[Mark]) -> list[Mark] | None:
        """The marks of one box's object, that of the box itself first. None if it is not one of these.

        A mark stays on the very box that it was given to. Each other mark goes to one object that has none:
        shown boxes first, by falling overlap.
        """
        rows = np.flatnonzero((self.boxes == box).all(axis=1))
        if not len(rows):
            return None
        marked = np.array([mark.box for mark in marks])[:, None]
        same, overlap = (marked == self.boxes).all(axis=2), box_iou(marked, self.boxes)
        claim = np.where(same, 3, (overlap >= FOLLOW_IOU) * (overlap + self.shown))
        pairs = np.argwhere(claim)
        homes: dict[int, int] = {}
        taken: set[int] = set()
        for mark, row in pairs[np.argsort(-claim[claim > 0], kind="stable")].tolist():
            if mark not in homes and (same[mark, row] or self.owner[row] not in taken):
                homes[mark] = self.owner[row]
                taken.update(self.owner[(self.boxes == self.boxes[row]).all(axis=1)])
        own = [marks[mark] for mark, home in homes.items() if home == self.owner[rows[0]]]
        return sorted(own, key=lambda mark: mark.box != box)
