"""Giving and finding verdicts, dismissals and reviewed marks."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import sound
from reviewer.metrics.scores import Scores
from reviewer.review.edits import validate
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.state import State, changing
from reviewer.review.store.records import Ruling


class Marking:
    def __init__(self, state: State) -> None:
        self._state = state

    @changing
    def set_verdict(
        self,
        targets: Sequence[tuple[int | str, int | str, Box] | tuple[int | str, int | str, Box, Shape | None]],
        verdict: Ruling | None,
        comment: str = "",
        *,
        scores: Scores | None = None,
    ) -> None:
        """Rule on (image, class, box) targets. None takes it back. `scores` is as for `verdict_for`.

        A target's shape may follow its box, to tell apart two objects with one box.
        """
        if verdict is not None and verdict not in get_args(Ruling):
            raise InputError(tr("A verdict is one of: {names}.", names=", ".join(get_args(Ruling))))
        verdicts, comment = self._state.rulings.verdicts, validate.text(comment)
        shown, marks = self._state.shown, []
        for target in targets:
            image, cls, box = (
                shown.image_row(target[0]),
                shown.class_index(target[1]),
                validate.finite_box(target[2]),
            )
            shape = sound(target[3]) if len(target) == 4 else None
            marks.append((image, verdicts.given(image, cls, box, verdict, comment, shape)))
        (verdicts.put if verdict else verdicts.clear)(marks, scores)

    def verdict_for(
        self,
        image: int | str,
        cls: int | str,
        box: Box,
        scores: Scores | None = None,
        *,
        shape: Shape | None = None,
    ) -> Verdict | None:
        """A box's verdict, given in any run. Each goes to one object among the labels and a run's boxes.

        `scores` names the run and the operating point; by default, those of the run that has this box.
        """
        image, cls, verdicts = (
            self._state.shown.image_row(image),
            self._state.shown.class_index(cls),
            self._state.rulings.verdicts,
        )
        mark = verdicts.find(
            image, self._state.shown.classes[cls], as_box(np.asarray(box)), shape, scores=scores
        )
        return Verdict.of(image, cls, mark) if mark and mark.verdict else None

    @changing
    def dismiss(
        self, image: int | str, kind: str, box: Box, value: bool = True, *, shape: Shape | None = None
    ) -> None:
        """Set a suspect label aside as fine, or bring it back."""
        image, marks = self._state.shown.image_row(image), self._state.rulings.dismissals
        (marks.put if value else marks.clear)(
            [(image, marks.mark(image, str(kind), validate.finite_box(box), shape=sound(shape)))]
        )

    def is_dismissed(self, image: int | str, kind: str, box: Box, shape: Shape | None = None) -> bool:
        return (
            self._state.rulings.dismissals.find(self._state.shown.image_row(image), str(kind), box, shape)
            is not None
        )

    @changing
    def set_reviewed(self, image: int | str, value: bool = True) -> None:
        self._state.rulings.reviewed.set([self._state.shown.image_row(image)], bool(value))
