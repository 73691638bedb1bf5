"""Which of an image's boxes each mark belongs to."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.geometry import Box
from reviewer.core.shapes import Shape, Shapes
from reviewer.core.shapes.editing import joined, parts
from reviewer.core.tables import Boxes, Labels
from reviewer.metrics.match import Status
from reviewer.metrics.overlap import box_iou, overlap_for
from reviewer.metrics.protocols import Protocol
from reviewer.metrics.scores import Scores
from reviewer.review.store.records import Mark

Groups = Mapping[tuple[int, str], Sequence[Mark]]
"""Marks, by image and class name."""
FOLLOW_IOU = 0.5
"""A mark can go to an object that overlaps its own this much."""


class Judge(NamedTuple):
    """Compares the objects of one image with marks, by the shape that the review is scored by."""

    labels: Labels
    image: int
    protocol: Protocol

    def scored(self, shape: Shape | None) -> Shape | None:
        """The part of a shape that counts. A rotated box and a polygon can stand for each other."""
        if shape is None:
            return None
        kinds, name = parts(shape), self.protocol.shape
        other = {"rotated": "mask", "mask": "rotated"}.get(name)
        return kinds.get(name) or joined({kind: part for kind, part in kinds.items() if kind == other})

    def overlap(self, marks: Sequence[Mark], boxes: Floats, shapes: Sequence[Shape | None]) -> Floats:
        """(marks, objects) that of their `scored` shapes where both have one, else of their boxes."""
        marked = np.array([mark.box for mark in marks])
        overlap = box_iou(marked[:, None], boxes)
        own = [self.scored(mark.shape.shape) if mark.shape else None for mark in marks]
        pairs = [(mark, row) for mark, row in np.argwhere(overlap).tolist() if own[mark] and shapes[row]]
        if pairs:
            ones, others = np.array(pairs).T
            found = overlap_for(self.labels, self.protocol).between(
                self._table(boxes, shapes), others, self._table(marked, own), ones
            )
            overlap[ones, others] = np.where([own[mark] == shapes[row] for mark, row in pairs], 1.0, found)
        return overlap

    def _table(self, boxes: Floats, shapes: Sequence[Shape | None]) -> Labels:
        labels, zeros = self.labels, np.zeros(len(boxes), int)
        held = Shapes.of(shapes, labels.shapes.skeletons if labels.shapes else ())
        return Labels.build(labels.images, labels.classes, zeros + self.image, zeros, boxes, shapes=held)


class Objects(NamedTuple):
    """The boxes that compete for some marks. A TP and its label are one object."""

    judge: Judge
    tables: list[tuple[Boxes, Ints]]
    """The rows that they are, in turn."""
    boxes: Floats
    owner: Ints
    """For each box, the row that stands for its object."""
    shown: Bools
    """False for a prediction under the confidence threshold."""

    @staticmethod
    def of_labels(judge: Judge) -> "Objects":
        rows = np.arange(*judge.labels.in_image(judge.image).indices(len(judge.labels)))
        boxes = judge.labels.xywh[rows]
        return Objects(judge, [(judge.labels, rows)], boxes, np.arange(len(rows)), np.ones(len(rows), bool))

    @staticmethod
    def of_class(judge: Judge, scores: Scores, name: str) -> "Objects":
        """The labels and one run's predictions."""
        labels, predictions, image = scores.scorer.labels, scores.scorer.predictions, judge.image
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
        boxes = np.vstack([labels.xywh[drawn], predictions.xywh[guessed]])
        return Objects(judge, [(labels, drawn), (predictions, guessed)], boxes, owner, shown)

    def shapes_at(self, box: Box) -> dict[int, Shape | None]:
        """The scored shape of each of these that has this very box."""
        return {row: self._shape(row) for row in np.flatnonzero((self.boxes == box).all(axis=1)).tolist()}

    def marks_on(self, box: Box, shape: Shape | None, marks: Sequence[Mark]) -> list[Mark] | None:
        """The marks of one object, that of its very box first. None if it is not one of these.

        A mark stays on the very object that it was given to. Each other mark goes to one object that has
        none: shown ones first, by falling overlap. `shape` tells apart objects with one box.
        """
        if not (twins := self.shapes_at(box)):
            return None
        asked = next((row for row, own in twins.items() if own == shape), min(twins))
        homes = self.homes(marks, asked)
        own = [marks[mark] for mark, home in homes.items() if home == self.owner[asked]]
        return sorted(own, key=lambda mark: mark.box != box)

    def homes(self, marks: Sequence[Mark], asked: int | None = None) -> dict[int, int]:
        """By a mark's place, the box that stands for its object. Among equal boxes, `asked` comes first."""
        marked = np.array([mark.box for mark in marks])[:, None]
        same, overlap = (marked == self.boxes).all(axis=2), box_iou(marked, self.boxes)
        close = (same | (overlap > 0)).any(axis=0)
        if not (close if asked is None else close[self.owner == self.owner[asked]]).any():
            return {}
        shapes = [self._shape(row) if near else None for row, near in enumerate(close.tolist())]
        overlap = self.judge.overlap(marks, self.boxes, shapes) if any(shapes) else overlap
        best = np.where(same, overlap, 0).max(axis=1, keepdims=True)
        same &= (overlap == best) & ((best >= FOLLOW_IOU) | (marked[:, :, 2:] == 0).any(axis=2))
        claim = np.where(same, 3, (overlap >= FOLLOW_IOU) * (overlap + self.shown))
        homes: dict[int, int] = {}
        taken: set[int] = set()
        for mark, row in np.argwhere(claim)[np.argsort(-claim[claim > 0], kind="stable")].tolist():
            if mark not in homes and (same[mark, row] or self.owner[row] not in taken):
                homes[mark] = int(self.owner[asked if asked is not None and same[mark, asked] else row])
                equal = np.flatnonzero((self.boxes == self.boxes[row]).all(axis=1)).tolist()
                taken.update(self.owner[twin] for twin in equal if shapes[twin] == shapes[row])
        return homes

    def _shape(self, row: int) -> Shape | None:
        for table, rows in self.tables if self.judge.protocol.shape != "box" else ():
            if row < len(rows):
                return self.judge.scored(table.shapes.record(int(rows[row])) if table.shapes else None)
            row -= len(rows)
        return None


def marked_objects(scores: Scores, groups: Groups) -> Examples:
    """The label or the prediction that each mark shows on, in turn; neither where there is no such object.

    A TP goes by its label.
    """
    scorer, start = scores.scorer, 0
    label, prediction = np.full((2, sum(map(len, groups.values()))), -1)
    for (image, name), marks in groups.items():
        objects = Objects.of_class(Judge(scorer.labels, image, scorer.protocol), scores, name)
        (_, drawn), (_, guessed) = objects.tables
        for mark, home in objects.homes(marks).items():
            if home < len(drawn):
                label[start + mark] = drawn[home]
            else:
                prediction[start + mark] = guessed[home - len(drawn)]
        start += len(marks)
    return Examples(label, prediction)
