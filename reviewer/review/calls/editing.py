"""Editing labels, and taking edits back."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import bounds, sound
from reviewer.core.tables import Label
from reviewer.formats.capacity import Capacity
from reviewer.review.edits import validate
from reviewer.review.edits.geometry import is_derived
from reviewer.review.edits.history import Change, Step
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
        box_as_mask: bool | None = False,
    ) -> list[int]:
        """Make (before, after) changes as one undo step, and return each one's label id.

        `before` only says which label is meant, and an `after` with the id -1 is a new label. A kind of shape
        that `after` lacks stays as it was. With `merge`, the step folds into the last one if that had the
        same title and labels. A new box among masks becomes a rectangular one with `box_as_mask`. Otherwise
        it has none where the file allows that. Where it does not, or with None, it raises `BoxAsMask`.
        """
        asked = [self._state.shown.stored_change(*change) for change in changes]
        ids = [label_id for label_id, _ in asked]
        recorder = self._state.recorder
        if real := validate.real_changes(recorder, asked, from_model=from_model, box_as_mask=box_as_mask):
            recorder.commit(real, validate.text(title), ids if from_model else (), merge)
        return ids

    def shape_is_derived(self, label_id: int) -> bool:
        """Whether a label's file stores only its shape, so that its box is that shape's bounds."""
        recorder = self._state.recorder
        label = recorder.history.now(self._state.shown.existing(label_id).id)
        return label is not None and is_derived(recorder.dataset, label)

    def drawable_shapes(self, image: int | str) -> tuple[str, ...]:
        """What a new label there can be, of "box", "rotated", "mask", "raster" and "keypoints"."""
        state = self._state
        return Capacity.of(*state.recorder.dataset.home(state.shown.stored_image(image))).drawable

    def add_label(
        self,
        image: int | str,
        cls: int | str,
        box: Iterable[float] | None = None,
        *,
        shape: Shape | None = None,
        box_as_mask: bool = False,
    ) -> int:
        """With no `box`, it has the bounds of its `shape`."""
        shown, shape = self._state.shown, sound(shape)
        box = validate.finite_box(bounds(shape) if shape and box is None else () if box is None else box)
        label = Label(validate.NEW, shown.image_row(image), shown.class_index(cls), box, 0, shape=shape)
        return self.apply([(None, label)], tr("Add a label"), box_as_mask=box_as_mask)[0]

    def change_label(
        self,
        label_id: int,
        *,
        box: Iterable[float] | None = None,
        cls: int | str | None = None,
        crowd: bool | None = None,
        difficult: bool | None = None,
        shape: Shape | None = None,
    ) -> None:
        """Where the box is derived from the shape, a `box` alone moves that shape or stretches it to fit."""
        label = self._state.shown.existing(label_id)
        after = replace(
            label,
            box=label.box if box is None else validate.finite_box(box),
            cls=label.cls if cls is None else self._state.shown.class_index(cls),
            crowd=label.crowd if crowd is None else crowd,
            difficult=label.difficult if difficult is None else difficult,
            shape=label.shape if shape is None else shape,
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
        self._restore([label_id], tr("Revert a change"))

    @changing
    def restore_originals(self) -> None:
        """Return the shown splits' labels to their originals, those of hidden classes too, as one step."""
        ids = self._state.shown.in_shown_splits(self._state.recorder.history.net)
        self._restore(ids, tr("Restore the originals"))

    def _restore(self, ids: Collection[int], title: str) -> None:
        history = self._state.recorder.history
        if changes := [Change(history.now(i), history.first(i)) for i in ids if i in history.net]:
            self._state.recorder.commit(changes, title)

    @changing
    def undo(self) -> Step | None:
        """One history covers edits and marks in every class and split. The step lists what is in sight."""
        self._state.outside_step()
        return self._state.shown.shown_step(self._state.recorder.undo())

    @changing
    def redo(self) -> Step | None:
        self._state.outside_step()
        return self._state.shown.shown_step(self._state.recorder.redo())
