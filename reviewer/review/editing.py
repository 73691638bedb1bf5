"""A review's edits, and taking them back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.review.edits import validate
from reviewer.review.edits.history import NetChange, Step
from reviewer.review.state import State, changing


class Editing(State):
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

        An `after` with the id -1 is a new label. Areas follow the boxes. With `merge`, the step
        folds into the last one if that had the same title and labels.
        """
        real, ids = validate.settle(self._ledger, changes)
        if real:
            self._ledger.commit(real, validate.text(title), ids if from_model else (), merge)
        return ids

    def add_label(self, image: int | str, cls: int | str, box: Iterable[float]) -> int:
        label = Label(validate.NEW, self._image(image), self.class_index(cls), validate.finite_box(box), 0)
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
        label = validate.existing(self._ledger, label_id)
        after = replace(
            label,
            box=label.box if box is None else validate.finite_box(box),
            cls=label.cls if cls is None else self.class_index(cls),
            crowd=label.crowd if crowd is None else crowd,
            difficult=label.difficult if difficult is None else difficult,
        )
        self.apply([(label, after)], tr("Change a label"))

    def remove_label(self, label_id: int) -> None:
        self.apply([(validate.existing(self._ledger, label_id), None)], tr("Remove a label"))

    @changing
    def add_class(self, name: str) -> int:
        """The index of the class, which is added if new. The list only grows, so this is no undo step."""
        return self._ledger.add_class(validate.class_name(name))

    def revert(self, label_id: int) -> None:
        """Return one label to its original, as a new step."""
        self.apply(validate.reverting(self._ledger, [label_id]), tr("Revert a change"))

    def restore_originals(self) -> None:
        """Return every label to its original, as one step. Saving then restores the files' bytes."""
        self.apply(validate.reverting(self._ledger, self._ledger.history.net), tr("Restore the originals"))

    @changing
    def undo(self) -> Step | None:
        return self._ledger.undo()

    @changing
    def redo(self) -> Step | None:
        return self._ledger.redo()

    @property
    def can_undo(self) -> bool:
        return bool(self._ledger.history.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._ledger.history.undone)

    def changes(self) -> list[NetChange]:
        """How each label differs from its original, in image order."""
        return self._ledger.history.changes(self.dataset.has_mask)

    @property
    def edit_count(self) -> int:
        return len(self._ledger.history.net)

    @property
    def from_model_count(self) -> int:
        return len(self._ledger.history.from_model)

    @property
    def unsaved(self) -> int:
        """How many labels differ from the files."""
        return len(self._ledger.history.unsaved)
