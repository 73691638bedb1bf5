"""Giving and finding verdicts, dismissals and reviewed marks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, get_args

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.metrics.scores import Scores
from reviewer.review.edits import validate
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.store.records import Ruling

if TYPE_CHECKING:
    pass

from reviewer.review.state import State, changing


class Marking:
    def __init__(self, state: State) -> None:
        self._state = state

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
        verdicts, comment = self._state.rulings.verdicts, validate.text(comment)
        places = [
            (self._state.shown.image_row(i), self._state.shown.class_index(c), validate.finite_box(b))
            for i, c, b in targets
        ]
        marks = [(place[0], verdicts.given(*place, verdict, comment)) for place in places]
        (verdicts.put if verdict else verdicts.clear)(marks, scores)

    def verdict_for(
        self, image: int | str, cls: int | str, box: Box, scores: Scores | None = None
    ) -> Verdict | None:
        """A box's verdict, given in any run. Each goes to one object among the labels and a run's boxes.

        `scores` names the run and the operating point; by default, those of the run that has this box.
        """
        image, cls, verdicts = (
            self._state.shown.image_row(image),
            self._state.shown.class_index(cls),
            self._state.rulings.verdicts,
        )
        mark = verdicts.find(image, self._state.shown.classes[cls], as_box(np.asarray(box)), scores=scores)
        return Verdict(image, cls, mark.box, mark.verdict, mark.comment) if mark and mark.verdict else None

    @changing
    def dismiss(self, image: int | str, kind: str, box: Box, value: bool = True) -> None:
        """Set a suspect label aside as fine, or bring it back."""
        image, marks = self._state.shown.image_row(image), self._state.rulings.dismissals
        (marks.put if value else marks.clear)(
            [(image, marks.mark(image, str(kind), validate.finite_box(box)))]
        )

    def is_dismissed(self, image: int | str, kind: str, box: Box) -> bool:
        return (
            self._state.rulings.dismissals.find(self._state.shown.image_row(image), str(kind), box)
            is not None
        )

    @changing
    def set_reviewed(self, image: int | str, value: bool = True) -> None:
        self._state.rulings.reviewed.set([self._state.shown.image_row(image)], bool(value))
