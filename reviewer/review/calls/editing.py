"""Editing labels, and taking edits back."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.review.edits import validate
from reviewer.review.edits.history import Step

if TYPE_CHECKING:
    pass

from reviewer.review.state import State, changing


class Editing:
    def __init__(self, state: State) -> None:
        self._state = state

    @changing
    def apply(
        self,
        changes: Sequence[tuple[Label | None, Label | None]],
        title: str,
        *,
        from_model: bool = False,
        merge: bool = False,
    ) -> list[int]:
        """Make (before, after) changes as one undo step, and return each one's label id.

        `before` only says which label is meant, and an `after` with the id -1 is a new label. Areas follow
        the boxes. With `merge`, the step folds into the last one if that had the same title and labels.
        """
        asked = [self._state.shown.stored_change(*change) for change in changes]
        ids = [label_id for label_id, _ in asked]
        self._commit(asked, title, ids if from_model else (), merge)
        return ids

    def _commit(
        self,
        asked: Sequence[tuple[int, Label | None]],
        title: str,
        from_model: Collection[int] = (),
        merge: bool = False,
    ) -> None:
        if real := validate.real_changes(self._state.recorder, asked):
            self._state.recorder.commit(real, validate.text(title), from_model, merge)

    def add_label(self, image: int | str, cls: int | str, box: Iterable[float]) -> int:
        label = Label(
            validate.NEW,
            self._state.shown.image_row(image),
            self._state.shown.class_index(cls),
            validate.finite_box(box),
            0,
        )
        return self.apply([(None, label)], tr("Add a label"))[0]

    def change_label(
        self,
        label_id: int,
        *,
        box: Iterable[float] | None = None,
        cls: int | str | None = None,
        crowd: bool | None = None,
        difficult: bool | None = None,
    ) -> None:
        label = self._state.shown.existing(label_id)
        after = replace(
            label,
            box=label.box if box is None else validate.finite_box(box),
            cls=label.cls if cls is None else self._state.shown.class_index(cls),
            crowd=label.crowd if crowd is None else crowd,
            difficult=label.difficult if difficult is None else difficult,
        )
        self.apply([(label, after)], tr("Change a label"))

    def remove_label(self, label_id: int) -> None:
        self.apply([(self._state.shown.existing(label_id), None)], tr("Remove a label"))

    @changing
    def add_class(self, name: str) -> int:
        """The index of the class, which is added if new. The list only grows, so this is no undo step."""
        return self._state.shown.add_class(validate.class_name(name))

    @changing
    def revert(self, label_id: int) -> None:
        """Return one label to its original, as a new step."""
        history = self._state.recorder.history
        label_id = int(label_id) if label_id in history.net else self._state.shown.existing(label_id).id
        self._commit([(label_id, history.first(label_id))], tr("Revert a change"))

    @changing
    def restore_originals(self) -> None:
        """Return the shown splits' labels to their originals, those of hidden classes too, as one step."""
        history = self._state.recorder.history
        ids = self._state.shown.in_shown_splits(history.net)
        self._commit([(i, history.first(i)) for i in ids], tr("Restore the originals"))

    @changing
    def undo(self) -> Step | None:
        """There is one history for all classes and loaded splits. The step lists the changes in sight."""
        return self._state.shown.shown_step(self._state.recorder.undo())

    @changing
    def redo(self) -> Step | None:
        return self._state.shown.shown_step(self._state.recorder.redo())
