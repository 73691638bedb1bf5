"""Giving and finding verdicts, tags, dismissals and reviewed marks."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, get_args

import numpy as np
from msgspec.structs import replace

from reviewer.analysis.examples import Examples
from reviewer.core.arrays import Bools, Ints
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import sound
from reviewer.metrics.scores import Scores
from reviewer.review.edits import validate
from reviewer.review.marks.objects import marked_objects
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.state import State, changing
from reviewer.review.store.records import Mark, Ruling

if TYPE_CHECKING:
    from reviewer.analysis.comparison.marked import Outcomes
    from reviewer.review.marks.listing import VerdictList

Target = tuple[int | str, int | str, Box] | tuple[int | str, int | str, Box, Shape | None]


class Marking:
    def __init__(self, state: State) -> None:
        self._state = state

    @changing
    def set_verdict(
        self,
        targets: Iterable[Target],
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
        marks = [
            (image, replace(mark, verdict=verdict, comment=comment)) for image, mark in self._marks(targets)
        ]
        title = tr("Give a verdict") if verdict else tr("Take the verdict back")
        self._state.recorder.commit_marks((verdicts.put if verdict else verdicts.clear)(marks, scores), title)

    def _marks(self, targets: Iterable[Target]) -> Iterator[tuple[int, Mark]]:
        shown, verdicts = self._state.shown, self._state.rulings.verdicts
        for target in targets:
            image, cls = shown.image_row(target[0]), shown.class_index(target[1])
            shape = sound(target[3]) if len(target) == 4 else None
            yield image, verdicts.given(image, cls, validate.finite_box(target[2]), shape=shape)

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

    def verdict_list(self) -> "VerdictList":
        from reviewer.review.marks.listing import VerdictList

        return VerdictList.of(self._state.rulings, self._state.shown)

    def outcomes(self, scores: Scores) -> "Outcomes":
        """Which of the errors marked "model wrong", in whichever run, the run of `scores` has fixed."""
        return self.verdict_list().outcomes(scores)

    @changing
    def dismiss(
        self, image: int | str, kind: str, box: Box, value: bool = True, *, shape: Shape | None = None
    ) -> None:
        """Set a suspect label aside as fine, or bring it back."""
        image, marks = self._state.shown.image_row(image), self._state.rulings.dismissals
        mark = marks.mark(image, str(kind), validate.finite_box(box), shape=sound(shape))
        title = tr("Dismiss a suspect") if value else tr("Bring a suspect back")
        self._state.recorder.commit_marks((marks.put if value else marks.clear)([(image, mark)]), title)

    def is_dismissed(self, image: int | str, kind: str, box: Box, shape: Shape | None = None) -> bool:
        return (
            self._state.rulings.dismissals.find(self._state.shown.image_row(image), str(kind), box, shape)
            is not None
        )

    @changing
    def set_reviewed(self, image: int | str, value: bool = True) -> None:
        marks = self._state.rulings.on_images([self._state.shown.image_row(image)], bool(value))
        title = tr("Mark the image reviewed") if value else tr("Mark the image unreviewed")
        self._state.recorder.commit_marks(marks, title)

    @changing
    def tag_images(self, images: Iterable[int | str], tag: str, value: bool = True) -> None:
        """Give images a tag, or take it off them. They are rows, names, or a column of booleans."""
        tag, state = validate.tag(tag), self._state
        if isinstance(images, np.ndarray) and images.dtype == bool:
            images = np.flatnonzero(images).tolist()
        rows = map(state.shown.image_row, [images] if isinstance(images, str | int) else images)
        state.recorder.commit_marks(state.rulings.on_images(rows, bool(value), tag), _tag_title(tag, value))

    @changing
    def tag_errors(
        self, targets: Iterable[Target], tag: str, value: bool = True, *, scores: Scores | None = None
    ) -> None:
        """Give boxes a tag, or take it off them. `targets` and `scores` are as for `set_verdict`."""
        tag = validate.tag(tag)
        tagged = self._state.rulings.tagged(tag)
        marks = [(image, replace(mark, tag=tag)) for image, mark in self._marks(targets)]
        changes = (tagged.put if value else tagged.clear)(marks, scores)
        self._state.recorder.commit_marks(changes, _tag_title(tag, value))

    def image_tags(self) -> dict[str, Bools]:
        """For each tag in use, in natural order: which images have it."""
        return dict(self._state.rulings.image_tags)

    def error_tags(self, scores: Scores, images: Collection[int] | Ints | None = None) -> dict[str, Examples]:
        """For each tag in use: the labels and predictions of `scores` that have it. Any thread may call it.

        Each entry is one or the other, and a TP goes by its label. `images` limits the search to some rows.
        """
        found, wanted = {}, None if images is None else set(images)
        for tag, marks in self._state.rulings.error_tags.items():
            groups = {
                k: group for k, group in marks.groups.copy().items() if wanted is None or k[0] in wanted
            }
            rows = marked_objects(scores, groups)
            found[tag] = rows.take((rows.label >= 0) | (rows.prediction >= 0))
        return found

    def tags_of(self, image: int | str) -> list[str]:
        row = self._state.shown.image_row(image)
        return [tag for tag, column in self._state.rulings.image_tags.items() if column[row]]

    def tags_for(
        self,
        image: int | str,
        cls: int | str,
        box: Box,
        scores: Scores | None = None,
        *,
        shape: Shape | None = None,
    ) -> list[str]:
        """A box's tags, which follow it from run to run as in `verdict_for`."""
        shown = self._state.shown
        row, name, box = (
            shown.image_row(image),
            shown.classes[shown.class_index(cls)],
            as_box(np.asarray(box)),
        )
        tags = self._state.rulings.error_tags
        return [tag for tag, marks in tags.items() if marks.find(row, name, box, shape, scores=scores)]


def _tag_title(tag: str, value: bool) -> str:
    return tr("Add the tag “{tag}”", tag=tag) if value else tr("Remove the tag “{tag}”", tag=tag)
