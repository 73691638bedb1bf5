"""Marks on boxes: verdicts, tags and dismissed suspects, on the images that are shown."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.shapes import Shape
from reviewer.metrics.scores import Scores
from reviewer.review.edits.recorder import Recorder
from reviewer.review.marks.objects import FOLLOW_IOU, Judge, Objects
from reviewer.review.projection import Projection
from reviewer.review.runs.scoring import Runs
from reviewer.review.store.records import Mark, MarkKind, Ruling, ShapeRecord, StoredMark

REPLACE_IOU = 0.7
"""On a box that the review does not hold, a new mark replaces one that it overlaps this much."""


@dataclass(frozen=True)
class Verdict:
    image: int
    cls: int
    box: Box
    verdict: Ruling
    comment: str = ""
    shape: Shape | None = None
    """What its object was compared by, if that was more than the box."""

    @staticmethod
    def of(image: int, cls: int, mark: Mark) -> "Verdict":
        assert mark.verdict is not None
        return Verdict(
            image, cls, mark.box, mark.verdict, mark.comment, mark.shape.shape if mark.shape else None
        )


class Marks:
    """Marks of one kind on boxes, found again by overlap. Each is given with the row of its image.

    `scores` is the run and the operating point that the user is looking at. `put` and `clear` return the
    changes to commit.
    """

    def __init__(self, kind: MarkKind, recorder: Recorder, shown: Projection, runs: Runs) -> None:
        self._kind, self._recorder, self._shown, self._runs = kind, recorder, shown, runs
        self.groups: dict[tuple[int, str], tuple[Mark, ...]] = {}
        """By image, and by their subject as it is shown."""
        self._last_rivals: Objects | None = None

    def follow(self, changes: Iterable[tuple[int, Mark, bool]]) -> None:
        """Add the marks that are true, and remove the others."""
        changed: dict[tuple[int, str], dict[Mark, None]] = {}
        for image, mark, present in changes:
            if (key := (image, self._subject(mark))) not in changed:
                changed[key] = dict.fromkeys(self.groups.get(key, ()))
            changed[key].pop(mark, None)
            if present:
                changed[key][mark] = None
        for key, group in changed.items():
            if group:
                self.groups[key] = tuple(group)
            else:
                self.groups.pop(key, None)

    def find(
        self,
        image: int,
        subject: str,
        box: Box,
        shape: Shape | None = None,
        least: float = FOLLOW_IOU,
        scores: Scores | None = None,
    ) -> Mark | None:
        """`subject` is as shown."""
        return next(iter(self._on(image, subject, box, shape, least, scores)), None)

    def put(self, marks: Sequence[tuple[int, Mark]], scores: Scores | None = None) -> dict[StoredMark, bool]:
        shaped = [(image, self._with_shape(image, mark, scores)) for image, mark in marks]
        return self._changes(self._all_on(marks, REPLACE_IOU, scores), shaped)

    def clear(
        self, marks: Sequence[tuple[int, Mark]], scores: Scores | None = None
    ) -> dict[StoredMark, bool]:
        return self._changes(self._all_on(marks, FOLLOW_IOU, scores), ())

    def mark(
        self,
        image: int,
        subject: str,
        box: Box,
        verdict: Ruling | None = None,
        comment: str = "",
        shape: Shape | None = None,
    ) -> Mark:
        record = ShapeRecord.of(shape) if (shape := self._judge(image).scored(shape)) else None
        return Mark(self._shown.dataset.image_key(image)[1], subject, box, verdict, comment, record)

    def _judge(self, image: int) -> Judge:
        return Judge(self._shown.labels, image, self._runs.protocol)

    def _with_shape(self, image: int, mark: Mark, scores: Scores | None) -> Mark:
        """A mark that was given to a box takes the shape of its object, unless several have that box."""
        if mark.shape or self._runs.protocol.shape == "box":
            return mark
        found = (objects.shapes_at(mark.box) for objects in self._rivals(image, self._subject(mark), scores))
        shape, *others = set(next(filter(None, found), {0: None}).values())
        return replace(mark, shape=ShapeRecord.of(shape)) if shape and not others else mark

    def _subject(self, mark: Mark) -> str:
        return mark.subject

    def _rivals(self, image: int, subject: str, scores: Scores | None) -> Iterable[Objects]:
        """The sets of boxes that an asked box may be one of, likeliest first."""
        judge = self._judge(image)
        if not (last := self._last_rivals) or last.judge != judge:
            last = self._last_rivals = Objects.of_labels(judge)
        return [last]

    def _all_on(
        self, marks: Sequence[tuple[int, Mark]], least: float, scores: Scores | None
    ) -> set[tuple[int, Mark]]:
        return {
            (image, old)
            for image, mark in marks
            for old in self._on(
                image, self._subject(mark), mark.box, mark.shape.shape if mark.shape else None, least, scores
            )
        }

    def _on(
        self, image: int, subject: str, box: Box, shape: Shape | None, least: float, scores: Scores | None
    ) -> list[Mark]:
        """The marks of a box. One that the review does not hold has no rivals, and takes the nearest."""
        if not (group := self.groups.get((image, subject))):
            return []
        judge = self._judge(image)
        shape = judge.scored(shape)
        for objects in self._rivals(image, subject, scores):
            if (own := objects.marks_on(box, shape, group)) is not None:
                return own
        overlap = judge.overlap(group, np.array([box]), [shape])[:, 0]
        overlap[[mark.box == box and not (shape and mark.shape) for mark in group]] = 2.0
        best = int(overlap.argmax())
        return [group[best]] if overlap[best] >= least else []

    def _changes(
        self, remove: Collection[tuple[int, Mark]], add: Collection[tuple[int, Mark]]
    ) -> dict[StoredMark, bool]:
        changes = dict.fromkeys(remove, False) | dict.fromkeys(add, True)
        return {
            StoredMark(self._shown.dataset.image_key(image)[0], self._kind, mark): on
            for (image, mark), on in changes.items()
        }


class ClassMarks(Marks):
    """Their subject is a class. One given to a merged class's label names the label's own class."""

    def __init__(self, kind: MarkKind, recorder: Recorder, shown: Projection, runs: Runs) -> None:
        super().__init__(kind, recorder, shown, runs)
        self._usual: dict[int | None, Scores] = {}

    def given(
        self,
        image: int,
        cls: int,
        box: Box,
        verdict: Ruling | None = None,
        comment: str = "",
        shape: Shape | None = None,
    ) -> Mark:
        labels, name = self._shown.labels, self._shown.classes[cls]
        if self._shown.grouping.merge:
            rows = labels.in_image(image)
            same = labels.ids[rows][(labels.cls[rows] == cls) & (labels.xywh[rows] == box).all(axis=1)]
            if len(same) and (label := self._recorder.history.now(int(same[0]))):
                name = self._recorder.ids.classes[label.cls]
        return self.mark(image, name, box, verdict, comment, shape)

    def _subject(self, mark: Mark) -> str:
        return self._shown.grouping.targets([mark.subject])[0] or mark.subject

    def _rivals(self, image: int, subject: str, scores: Scores | None) -> Iterable[Objects]:
        return (Objects.of_class(each, image, subject) for each in ([scores] if scores else self._each_run()))

    def _each_run(self) -> Iterator[Scores]:
        """At the default operating point, the active run first."""
        runs = self._runs
        for run in (None, *(run for run in range(len(runs.kept)) if run != runs.active)):
            scorer = runs.scorer(run, original=False)
            if run not in self._usual or self._usual[run].scorer is not scorer:
                self._usual[run] = Scores(scorer, 0.5, 0.25)
            yield self._usual[run]


class Verdicts(ClassMarks):
    def listed(self) -> list[Verdict]:
        """Those on the shown classes, in image order."""
        index = {name: cls for cls, name in enumerate(self._shown.classes)}
        verdicts = [
            Verdict.of(image, index[subject], mark)
            for (image, subject), group in self.groups.items()
            for mark in group
            if mark.verdict and subject in index
        ]
        return sorted(verdicts, key=lambda verdict: verdict.image)

    def notes(self) -> list[Note]:
        classes = set(self._shown.classes)
        names = [
            subject for (_, subject), group in self.groups.items() if subject not in classes for _ in group
        ]
        text = tr(
            "Verdicts are kept, and shown again when their class is: {n} ({names}).",
            n=len(names),
            names=", ".join(sorted(set(names))),
        )
        return [Note("work-elsewhere", text)] if names else []
