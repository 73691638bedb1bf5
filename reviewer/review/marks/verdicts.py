"""What a person has ruled: verdicts, dismissed suspects and reviewed images."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.geometry import Box
from reviewer.core.tables import Images
from reviewer.metrics.overlap import box_iou
from reviewer.metrics.scores import Scores
from reviewer.review.edits.recorder import Write
from reviewer.review.marks.objects import FOLLOW_IOU, Objects
from reviewer.review.store.records import Mark, Ruling
from reviewer.review.store.schema import Contents, MarkKind, Tables

if TYPE_CHECKING:
    from reviewer.review.state import State

REPLACE_IOU = 0.7
"""On a box that the review does not hold, a new mark replaces one that it overlaps this much."""

Rivals = Callable[[str, str, Scores | None], Iterable[Objects]]
"""For an image and a subject: the sets of boxes that an asked box may be one of, likeliest first."""


@dataclass(frozen=True)
class Verdict:
    image: int
    cls: int
    box: Box
    verdict: Ruling
    comment: str = ""


class Marks:
    """Marks on boxes, found again by overlap. They go by name, so they outlast any reload.

    `scores` is the run and the operating point that the user is looking at.
    """

    def __init__(
        self, kind: MarkKind, marks: Iterable[Mark], record: Callable[[Write], None], rivals: Rivals
    ) -> None:
        self._kind, self._rivals = kind, rivals
        self._record = record
        self._groups: dict[tuple[str, str], list[Mark]] = {}
        for mark in marks:
            self._groups.setdefault((mark.image, mark.subject), []).append(mark)

    def __iter__(self) -> Iterator[Mark]:
        return (mark for group in self._groups.values() for mark in group)

    def find(
        self, image: str, subject: str, box: Box, least: float = FOLLOW_IOU, scores: Scores | None = None
    ) -> Mark | None:
        return next(iter(self._on(Mark(image, subject, box), least, scores)), None)

    def put(self, marks: Sequence[Mark], scores: Scores | None = None) -> None:
        replaced = {old for mark in marks for old in self._on(mark, REPLACE_IOU, scores)}
        self._change(replaced, list(dict.fromkeys(marks)))

    def clear(self, marks: Sequence[Mark], scores: Scores | None = None) -> None:
        self._change({old for mark in marks for old in self._on(mark, FOLLOW_IOU, scores)}, [])

    def _on(self, place: Mark, least: float, scores: Scores | None) -> list[Mark]:
        """The marks of a box. One that the review does not hold has no rivals, and takes the nearest."""
        group = self._groups.get((place.image, place.subject))
        if not group:
            return []
        for objects in self._rivals(place.image, place.subject, scores):
            if (own := objects.marks_on(place.box, group)) is not None:
                return own
        boxes = np.array([mark.box for mark in group])
        overlap = np.where((boxes == place.box).all(axis=1), 2.0, box_iou(np.array(place.box), boxes))
        best = int(overlap.argmax())
        return [group[best]] if overlap[best] >= least else []

    def _change(self, remove: Collection[Mark], add: Collection[Mark]) -> None:
        if remove or add:
            self._record(lambda tables: tables.change_marks(self._kind, remove, add))
        for mark in remove:
            self._groups[mark.image, mark.subject].remove(mark)
        for mark in add:
            self._groups.setdefault((mark.image, mark.subject), []).append(mark)


class Rulings:
    def __init__(self, record: Callable[[Write], None], review: "State") -> None:
        self._record, self._review = record, review
        self._usual: dict[int | None, Scores] = {}
        self.take(Contents())

    def take(self, contents: Contents) -> None:
        self.verdicts = Marks("verdict", contents.verdicts, self._record, self._of_class)
        self.dismissals = Marks("dismissal", contents.dismissals, self._record, self._labels)
        self.reviewed_names = contents.reviewed
        self._reviewed: tuple[Images, Bools] | None = None

    def write_all(self, tables: Tables) -> None:
        tables.change_marks("verdict", (), self.verdicts)
        tables.change_marks("dismissal", (), self.dismissals)
        tables.set_reviewed(self.reviewed_names, True)

    def listed(self, images: Images, classes: Sequence[str]) -> list[Verdict]:
        """The verdicts on these images and classes, in image order."""
        index = {name: cls for cls, name in reversed(list(enumerate(classes)))}
        verdicts = [
            Verdict(images.index[mark.image], index[mark.subject], mark.box, mark.verdict, mark.comment)
            for mark in self.verdicts
            if mark.verdict and mark.image in images.index and mark.subject in index
        ]
        return sorted(verdicts, key=lambda verdict: verdict.image)

    def reviewed(self, images: Images) -> Bools:
        if self._reviewed is None or self._reviewed[0] is not images:
            column = np.zeros(len(images), bool)
            column[[images.index[name] for name in self.reviewed_names if name in images.index]] = True
            column.flags.writeable = False
            self._reviewed = images, column
        return self._reviewed[1]

    def set_reviewed(self, names: Iterable[str], value: bool) -> None:
        changed = {name for name in names if (name in self.reviewed_names) != value}
        if changed:
            self._record(lambda tables: tables.set_reviewed(changed, value))
            self.reviewed_names ^= changed
            self._reviewed = None

    def _labels(self, image: str, kind: str, scores: Scores | None) -> Iterator[Objects]:
        yield Objects.of_labels(self._review.labels, self._review.images.index[image])

    def _of_class(self, image: str, name: str, scores: Scores | None) -> Iterator[Objects]:
        row = self._review.images.index[image]
        return (Objects.of_class(each, row, name) for each in ([scores] if scores else self._each_run()))

    def _each_run(self) -> Iterator[Scores]:
        """At the default operating point, the active run first."""
        review = self._review
        for run in (None, *(run for run in range(len(review.runs)) if run != review.active)):
            if run not in self._usual or self._usual[run].scorer is not review.scorer(run):
                self._usual[run] = review.scores(run=run)
            yield self._usual[run]
