"""What a person has ruled: verdicts, dismissed suspects and reviewed images."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.geometry import Box, iou
from reviewer.core.tables import Images
from reviewer.review.ledger import Write
from reviewer.review.records import Mark, Ruling
from reviewer.review.tables import Contents, MarkKind, Tables

FOLLOW_IOU = 0.5
"""A box that overlaps a marked one this much shows its mark."""
REPLACE_IOU = 0.7
"""A new mark replaces one that it overlaps this much. Closer neighbours than that are one object."""


@dataclass(frozen=True)
class Verdict:
    image: int
    cls: int
    box: Box
    verdict: Ruling
    comment: str = ""


class Marks:
    """Marks on boxes, found again by overlap. They go by name, so they outlast any reload."""

    def __init__(self, kind: MarkKind, marks: Iterable[Mark], record: Callable[[Write], None]) -> None:
        self._kind = kind
        self._record = record
        self._groups: dict[tuple[str, str], list[Mark]] = {}
        for mark in marks:
            self._groups.setdefault((mark.image, mark.subject), []).append(mark)

    def __iter__(self) -> Iterator[Mark]:
        return (mark for group in self._groups.values() for mark in group)

    def find(self, image: str, subject: str, box: Box, least: float = FOLLOW_IOU) -> Mark | None:
        group = self._groups.get((image, subject))
        if not group:
            return None
        boxes = np.array([mark.box for mark in group])
        overlap = np.where((boxes == box).all(axis=1), 2.0, iou(np.array(box), boxes))
        best = int(overlap.argmax())
        return group[best] if overlap[best] >= least else None

    def put(self, marks: Sequence[Mark]) -> None:
        self._change(self._found(marks, REPLACE_IOU), list(dict.fromkeys(marks)))

    def clear(self, marks: Sequence[Mark]) -> None:
        self._change(self._found(marks, FOLLOW_IOU), [])

    def _found(self, marks: Sequence[Mark], least: float) -> set[Mark]:
        return {old for mark in marks if (old := self.find(mark.image, mark.subject, mark.box, least))}

    def _change(self, remove: Collection[Mark], add: Collection[Mark]) -> None:
        if remove or add:
            self._record(lambda tables: tables.change_marks(self._kind, remove, add))
        for mark in remove:
            self._groups[mark.image, mark.subject].remove(mark)
        for mark in add:
            self._groups.setdefault((mark.image, mark.subject), []).append(mark)


class Rulings:
    def __init__(self, record: Callable[[Write], None]) -> None:
        self._record = record
        self.take(Contents())

    def take(self, contents: Contents) -> None:
        self.verdicts = Marks("verdict", contents.verdicts, self._record)
        self.dismissals = Marks("dismissal", contents.dismissals, self._record)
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
