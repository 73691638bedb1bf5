"""The verdicts as a list to filter and search, each with its tags and what a run makes of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from reviewer.analysis.comparison.marked import Outcomes, outcomes
from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Bools
from reviewer.core.geometry import Box
from reviewer.core.shapes import Shape, Shapes
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.scores import Scores
from reviewer.review.marks.objects import Groups, Judge, marked_objects
from reviewer.review.marks.rulings import Rulings
from reviewer.review.projection import Projection
from reviewer.review.store.records import Mark


class Entry(NamedTuple):
    image: int
    class_name: str
    """It need not be one of the review's, since the run that predicted it may be gone."""
    mark: Mark

    @property
    def box(self) -> Box:
        return self.mark.box

    @property
    def place(self) -> tuple[int, str, Box]:
        """What stays when its box is given another verdict."""
        return self.image, self.class_name, self.box

    @property
    def shape(self) -> Shape | None:
        return self.mark.shape.shape if self.mark.shape else None


@dataclass(frozen=True, eq=False)
class VerdictList:
    """A snapshot, in image order, that any thread may read. Verdicts on hidden classes are left out."""

    entries: Sequence[Entry]
    _original: Labels
    _verdicts: Groups
    _error_tags: Mapping[str, Groups]
    _image_tags: Mapping[str, Bools]

    @staticmethod
    def of(rulings: Rulings, shown: Projection) -> "VerdictList":
        groups = rulings.verdicts.groups.copy()
        names = list({name for _, name in groups})
        seen = set(compress(names, shown.grouping.targets(names))) | set(shown.classes)
        entries = [entry for entry in _entries(groups) if entry.class_name in seen]
        entries.sort(key=lambda entry: (entry.image, entry.box, entry.class_name))
        tags = {tag: marks.groups.copy() for tag, marks in rulings.error_tags.items()}
        return VerdictList(entries, shown.original, groups, tags, rulings.image_tags)

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def images(self) -> Images:
        return self._original.images

    def take(self, chosen: Iterable[object]) -> "VerdictList":
        """Those for which `chosen` is true."""
        return replace(self, entries=list(compress(self.entries, chosen)))

    def within(self, images: Bools, class_name: str | None = None) -> "VerdictList":
        return self.take(images[e.image] and class_name in (None, e.class_name) for e in self.entries)

    @property
    def model_wrong(self) -> "VerdictList":
        return self.take(entry.mark.verdict == "model wrong" for entry in self.entries)

    def outcomes(self, scores: Scores) -> Outcomes:
        """What a run makes of the errors marked "model wrong". Its rows are those of `model_wrong`."""
        entries, scorer = self.model_wrong.entries, scores.scorer
        known = max(scorer.labels.classes, scorer.predictions.classes, self._original.classes, key=len)
        classes = [*known, *sorted({entry.class_name for entry in entries}.difference(known))]
        index = {name: cls for cls, name in enumerate(classes)}
        judge = Judge(scorer.labels, 0, scorer.protocol)
        shapes = [judge.scored(entry.shape) for entry in entries]
        marks = Predictions.build(
            self.images,
            classes,
            [entry.image for entry in entries],
            [index[entry.class_name] for entry in entries],
            [entry.box for entry in entries],
            None,
            shapes=Shapes.of(shapes, scorer.labels.shapes.skeletons if scorer.labels.shapes else ()),
        )
        return outcomes(
            scores, marks, np.array([shape is not None for shape in shapes], bool), self._original
        )

    def objects(self, rows: Sequence[int], scores: Scores) -> Examples:
        """The one label or prediction of a run that each of some verdicts shows on, or neither."""
        entries = [self.entries[row] for row in rows]
        groups = {entry[:2]: self._verdicts[entry[:2]] for entry in entries}
        places = {entry: place for place, entry in enumerate(_entries(groups))}
        return marked_objects(scores, groups).take(np.array([places[entry] for entry in entries], np.int64))

    def tags(self, scores: Scores) -> list[list[str]]:
        """For each, the tags of its box, or of the object in this run that it shows on."""
        keys = {entry[:2] for entry in self.entries}
        keys = {key for groups in self._error_tags.values() for key in groups if key in keys}
        own = _objects(scores, {key: self._verdicts[key] for key in keys})
        tags: list[list[str]] = [[] for _ in self.entries]
        for tag, groups in self._error_tags.items():
            tagged = _objects(scores, {key: groups[key] for key in keys.intersection(groups)})
            places = {place for places in tagged.values() for place in places}
            for entry, found in zip(self.entries, tags, strict=True):
                found += [tag] * (not places.isdisjoint(own.get(entry, ())))
        return tags

    def image_tags(self, row: int) -> list[str]:
        return [tag for tag, column in self._image_tags.items() if column[self.entries[row].image]]


def _entries(groups: Groups) -> list[Entry]:
    return [Entry(*key, mark) for key, marks in groups.items() for mark in marks]


def _objects(scores: Scores, groups: Groups) -> dict[Entry, list[object]]:
    """For each mark, values that another shares if it has the same box, or shows on the same object."""
    found = marked_objects(scores, groups)
    rows = zip(found.label.tolist(), found.prediction.tolist(), strict=True)
    return {
        entry: [(*entry[:2], entry.box, entry.mark.shape), *[pair] * (max(pair) >= 0)]
        for entry, pair in zip(_entries(groups), rows, strict=True)
    }
