"""Which of an image's boxes each mark belongs to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.geometry import Box, as_box
from reviewer.core.lazy import lazy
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
_STRIP = 128
_MOST_PLACEMENTS = 64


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


class Placement(NamedTuple):
    """Where some marks show. They go by their places, and objects by the rows of `Objects`."""

    marks: Sequence[Mark]
    homes: dict[int, int]
    """For each mark, the row that stands for its object."""
    held_by: dict[int, list[int]]
    given_to: dict[int, list[int]]
    """For each box, the marks with its very coordinates and shape."""


@dataclass(frozen=True, eq=False)
class Objects:
    """The boxes that compete for some marks. A TP and its label are one object."""

    judge: Judge
    tables: list[tuple[Boxes, Ints]]
    """The rows that they are, in turn."""
    boxes: Floats
    owner: Ints
    """For each box, the row that stands for its object."""
    shown: Bools
    """False for a prediction under the confidence threshold."""
    _placements: dict[int, Placement] = field(default_factory=dict)
    """By the identity of their marks, so that asking about each box in turn places them once."""

    @staticmethod
    def of_labels(judge: Judge) -> "Objects":
        rows = np.arange(*judge.labels.in_image(judge.image).indices(len(judge.labels)))
        boxes = judge.labels.xywh[rows]
        return Objects(judge, [(judge.labels, rows)], boxes, np.arange(len(rows)), np.ones(len(rows), bool))

    @staticmethod
    def of_class(scores: Scores, image: int, name: str) -> "Objects":
        """The labels and one run's predictions. They are kept as long as the scores."""
        known = _of_class.setdefault(scores, {})
        if (image, name) not in known:
            known[image, name] = Objects._gathered(scores, image, name)
        return known[image, name]

    @staticmethod
    def _gathered(scores: Scores, image: int, name: str) -> "Objects":
        labels, predictions = scores.scorer.labels, scores.scorer.predictions
        judge = Judge(labels, image, scores.scorer.protocol)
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
        return {row: self._shape(row) for row in self._rows_at.get(as_box(np.asarray(box)), ())}

    def marks_on(self, box: Box, shape: Shape | None, marks: Sequence[Mark]) -> list[Mark] | None:
        """The marks of one object, that of its very box first. None if it is not one of these.

        `shape` tells apart objects with one box.
        """
        if not (twins := self.shapes_at(box)):
            return None
        asked = next((row for row, own in twins.items() if own == shape), min(twins))
        placed = self.placed(marks)
        own = dict.fromkeys(
            [*placed.given_to.get(asked, ()), *placed.held_by.get(int(self.owner[asked]), ())]
        )
        return sorted((marks[mark] for mark in own), key=lambda mark: mark.box != box)

    def placed(self, marks: Sequence[Mark]) -> Placement:
        """A mark stays on the very object that it was given to.

        Each other mark goes to one object that has none: shown ones first, by falling overlap.
        """
        if known := self._placements.get(id(marks)):
            return known
        placed, taken = Placement(marks, {}, {}, {}), set[int]()
        for _, mark, row, same in sorted(self._claims(marks)):
            if same:
                placed.given_to.setdefault(row, []).append(mark)
            if mark not in placed.homes and (same or self.owner[row] not in taken):
                placed.homes[mark] = home = int(self.owner[row])
                placed.held_by.setdefault(home, []).append(mark)
                twins = self.shapes_at(self.boxes[row])
                taken.update(self.owner[twin] for twin in twins if twins[twin] == twins.get(row))
        if len(self._placements) >= _MOST_PLACEMENTS:
            self._placements.clear()
        self._placements[id(marks)] = placed
        return placed

    def _claims(self, marks: Sequence[Mark]) -> Iterator[tuple[float, int, int, bool]]:
        """Each box that a mark could go to: the claim's strength negated, both, and whether it is its own.

        Marks are taken in strips from left to right, each with the boxes that reach into it.
        """
        every, left = np.array([mark.box for mark in marks]), self.boxes[:, 0]
        order, right = np.argsort(every[:, 0]), left + self.boxes[:, 2]
        for start in range(0, len(marks), _STRIP):
            strip = order[start : start + _STRIP]
            marked = every[strip, None]
            rows = np.flatnonzero(
                (right >= marked[..., 0].min()) & (left <= (marked[..., 0] + marked[..., 2]).max())
            )
            boxes = self.boxes[rows]
            same, overlap = (marked == boxes).all(axis=2), box_iou(marked, boxes)
            close = (same | (overlap > 0)).any(axis=0)
            shapes = [
                self._shape(row) if near else None for row, near in zip(rows.tolist(), close, strict=True)
            ]
            if any(shapes):
                overlap = self.judge.overlap([marks[mark] for mark in strip], boxes, shapes)
            best = np.where(same, overlap, 0).max(axis=1, keepdims=True, initial=0)
            same &= (overlap == best) & ((best >= FOLLOW_IOU) | (marked[:, :, 2:] == 0).any(axis=2))
            claim = np.where(same, 3, (overlap >= FOLLOW_IOU) * (overlap + self.shown[rows]))
            found = np.nonzero(claim)
            columns = -claim[found], strip[found[0]], rows[found[1]], same[found]
            yield from zip(*(column.tolist() for column in columns), strict=True)

    @lazy
    def _rows_at(self) -> dict[Box, list[int]]:
        rows: dict[Box, list[int]] = {}
        for row, box in enumerate(self.boxes.tolist()):
            rows.setdefault(tuple(box), []).append(row)
        return rows

    def _shape(self, row: int) -> Shape | None:
        for table, rows in self.tables if self.judge.protocol.shape != "box" else ():
            if row < len(rows):
                return self.judge.scored(table.shapes.record(int(rows[row])) if table.shapes else None)
            row -= len(rows)
        return None


_of_class = WeakKeyDictionary[Scores, dict[tuple[int, str], Objects]]()


def marked_objects(scores: Scores, groups: Groups) -> Examples:
    """The label or the prediction that each mark shows on, in turn; neither where there is no such object.

    A TP goes by its label.
    """
    start = 0
    label, prediction = np.full((2, sum(map(len, groups.values()))), -1)
    for (image, name), marks in groups.items():
        objects = Objects.of_class(scores, image, name)
        (_, drawn), (_, guessed) = objects.tables
        for mark, home in objects.placed(marks).homes.items():
            if home < len(drawn):
                label[start + mark] = drawn[home]
            else:
                prediction[start + mark] = guessed[home - len(drawn)]
        start += len(marks)
    return Examples(label, prediction)
