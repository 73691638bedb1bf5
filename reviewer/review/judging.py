"""A review's verdicts, dismissed suspects and reviewed marks."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.metrics.scores import Scores
from reviewer.review.edits import validate
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.state import State, changing
from reviewer.review.store.records import Mark, Ruling


class Judging(State):
    @changing
    def set_verdict(
        self,
        targets: Sequence[tuple[int | str, int | str, Box]],
        verdict: Ruling | None,
        comment: str = "",
        *,
        scores: Scores | None = None,
    ) -> None:
        """Rule on (image, class, box) targets. None takes it back. `scores` is as for `verdict_for`."""
        if verdict is not None and verdict not in get_args(Ruling):
            raise InputError(tr("A verdict is one of: {names}.", names=", ".join(get_args(Ruling))))
        comment = validate.text(comment)
        marks = [
            Mark(
                self._name(image),
                self.classes[self.class_index(cls)],
                validate.finite_box(box),
                verdict,
                comment,
            )
            for image, cls, box in targets
        ]
        (self._rulings.verdicts.put if verdict else self._rulings.verdicts.clear)(marks, scores)

    def verdict_for(
        self, image: int | str, cls: int | str, box: Box, scores: Scores | None = None
    ) -> Verdict | None:
        """A box's verdict, given in any run. Each goes to one object among the labels and a run's boxes.

        `scores` names the run and the operating point; by default, those of the run that has this box.
        """
        image, cls = self._image(image), self.class_index(cls)
        mark = self._rulings.verdicts.find(
            self.images.names[image], self.classes[cls], as_box(np.asarray(box)), scores=scores
        )
        return Verdict(image, cls, mark.box, mark.verdict, mark.comment) if mark and mark.verdict else None

    @property
    def verdicts(self) -> list[Verdict]:
        return self._rulings.listed(self.images, self.classes)

    @changing
    def dismiss(self, image: int | str, kind: str, box: Box, value: bool = True) -> None:
        """Set a suspect label aside as fine, or bring it back."""
        marks = [Mark(self._name(image), str(kind), validate.finite_box(box))]
        (self._rulings.dismissals.put if value else self._rulings.dismissals.clear)(marks)

    def is_dismissed(self, image: int | str, kind: str, box: Box) -> bool:
        return self._rulings.dismissals.find(self._name(image), str(kind), box) is not None

    @property
    def images_with_dismissals(self) -> list[int]:
        rows = self.images.index
        return [rows[mark.image] for mark in self._rulings.dismissals if mark.image in rows]

    @changing
    def set_reviewed(self, image: int | str, value: bool = True) -> None:
        self._rulings.set_reviewed([self._name(image)], bool(value))

    @property
    def reviewed(self) -> Bools:
        return self._rulings.reviewed(self.images)
