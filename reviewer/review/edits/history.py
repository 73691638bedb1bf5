"""The labels and marks as they are now, and the steps that led there from the originals."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.core.tables import Label, Labels
from reviewer.review.store.records import StoredMark


class Change(NamedTuple):
    """One label before and after an edit. None stands for a label that is not there."""

    before: Label | None
    after: Label | None

    @property
    def label(self) -> Label:
        """The label after the edit, or before it if it was removed."""
        label = self.after or self.before
        assert label is not None
        return label


@dataclass(frozen=True)
class Step:
    """What one undo takes back."""

    title: str
    changes: tuple[Change, ...]
    from_model: frozenset[int] = frozenset()
    """The ids of the labels that it took from a model."""
    number: int = 0
    files: tuple[str, ...] = ()
    """Its place in the store: its number, and the label files that have a row for it."""
    marks: Mapping[StoredMark, bool] = field(default_factory=dict, hash=False)
    """Those that it adds are true, and those that it removes false."""

    @staticmethod
    def joined(title: str, steps: Sequence["Step"]) -> "Step":
        """What these steps come to, taken in turn."""
        changes: dict[int, Change] = {}
        marks: dict[StoredMark, bool] = {}
        for step in steps:
            for label_id, change in zip(step.ids, step.changes, strict=True):
                changes[label_id] = Change(changes.get(label_id, change).before, change.after)
            fold_marks(marks, step.marks)
        real = tuple(change for change in changes.values() if change.before != change.after)
        return Step(title, real, frozenset().union(*(step.from_model for step in steps)), marks=marks)

    @property
    def ids(self) -> list[int]:
        return [change.label.id for change in self.changes]


@dataclass(frozen=True)
class NetChange:
    """How one label differs from its original."""

    before: Label | None
    after: Label | None
    from_model: bool
    saved: bool
    mask_kept: bool
    """The box has moved, and its run-length mask has not."""

    @property
    def label(self) -> Label:
        return Change(self.before, self.after).label


class History:
    """Keeps the few labels that differ from the originals, so that every count is at hand."""

    def __init__(self, original: Labels) -> None:
        self.original = original
        self._labels = original
        self.done: list[Step] = []
        self.undone: list[Step] = []
        """The next step to redo is last."""
        self.net: dict[int, Label | None] = {}
        """Each label that differs from its original."""
        self.unsaved: set[int] = set()
        self.from_model: set[int] = set()
        self.touched: dict[int, int] = {}
        """The image of each label that has changed, since whoever shows the labels last cleared this."""
        self.marks: dict[StoredMark, None] = {}
        """Every verdict, dismissal, tag, reviewed mark and conflict, oldest first."""
        self.touched_marks: list[tuple[StoredMark, bool]] = []
        """Those that have come and gone, since whoever shows the marks last cleared this."""
        self._firsts: dict[int, Label] = {}
        self._saved: dict[int, Label | None] = {}
        self._origins: dict[int, list[bool]] = {}
        """For each label, whether it came from a model after each of its steps."""
        self._stale: dict[int, int] = {}
        """Like `touched`, for `labels`."""

    @property
    def labels(self) -> Labels:
        """The table is brought up to date only when it is asked for, since that costs a pass over it."""
        if self._stale:
            states = {label_id: self.now(label_id) for label_id in self._stale}
            self._labels, self._stale = spliced(self._labels, states, self._stale.values()), {}
        return self._labels

    @labels.setter
    def labels(self, labels: Labels) -> None:
        self._labels = labels

    def first(self, label_id: int) -> Label | None:
        if label_id not in self._firsts and 0 <= label_id < len(self.original):
            self._firsts[label_id] = self.original.record(label_id)
        return self._firsts.get(label_id)

    def now(self, label_id: int) -> Label | None:
        return self.net[label_id] if label_id in self.net else self.first(label_id)

    def saved(self, label_id: int) -> Label | None:
        return self._saved[label_id] if label_id in self._saved else self.first(label_id)

    def folded(self, step: Step) -> Step | None:
        """The last step and `step` as one, if they do the same thing to the same labels."""
        last = self.done[-1] if self.done and not self.undone else None
        if last is None or last.marks or last.title != step.title or set(last.ids) != set(step.ids):
            return None
        before = {change.label.id: change.before for change in last.changes}
        changes = tuple(Change(before[change.label.id], change.after) for change in step.changes)
        if not all(any(change) for change in changes):
            return None
        return Step(step.title, changes, last.from_model | step.from_model, last.number)

    def push(self, step: Step) -> None:
        self.undone.clear()
        self.play(step)

    def play(self, step: Step) -> None:
        """Take a step, leaving the steps to redo as they are."""
        self.done.append(step)
        for change in step.changes:
            label_id = change.label.id
            self.assume(label_id, change.after, label_id in step.from_model)
        self.set_marks(step.marks)

    def undo(self) -> None:
        step = self.done.pop()
        self.undone.append(step)
        for change in step.changes:
            self._origins[change.label.id].pop()
            self._put(change.label.id, change.before)
        self.set_marks(reversed_marks(step.marks))

    def redo(self) -> None:
        self.play(self.undone.pop())

    def take_back(self, keep: int) -> list[Step]:
        """Undo all but the first `keep` steps, with nothing new to redo. Returns them, oldest first."""
        taken = self.done[keep:]
        for _ in taken:
            self.undo()
            self.undone.pop()
        return taken

    def set_marks(self, marks: Mapping[StoredMark, bool]) -> None:
        for mark, present in marks.items():
            self.marks.pop(mark, None)
            if present:
                self.marks[mark] = None
        self.touched_marks += marks.items()

    def assume(self, label_id: int, label: Label | None, from_model: bool) -> None:
        """Change a label without a step to undo. A model's box stays the model's until it is deleted."""
        from_model = from_model or (label is not None and label_id in self.from_model)
        self._origins.setdefault(label_id, []).append(from_model)
        self._put(label_id, label)

    def mark_saved(self, states: Iterable[tuple[int, Label | None]]) -> None:
        """Record what the files hold for these ids."""
        for label_id, label in states:
            self._saved[label_id] = label
            _include(self.unsaved, label_id, label != self.now(label_id))

    def _put(self, label_id: int, label: Label | None) -> None:
        first = self.first(label_id)
        known = label or first or self.net.get(label_id)
        if known:
            self._stale[label_id] = self.touched[label_id] = known.image
        if label == first:
            self.net.pop(label_id, None)
        else:
            self.net[label_id] = label
        origins = self._origins[label_id]
        taken = bool(origins) and origins[-1] and label != first
        _include(self.from_model, label_id, taken)
        _include(self.unsaved, label_id, label != self._saved.get(label_id, first))


def spliced(labels: Labels, states: Mapping[int, Label | None], images: Collection[int]) -> Labels:
    """`labels` with these ids, which lie in `images`, changed or removed. Only those images are sorted."""
    rows = labels.in_images(min(images), max(images) + 1)
    part = labels.take(rows).changed(states, [label for label in states.values() if label])
    return labels.take(slice(rows.start)).followed_by(part, labels.take(slice(rows.stop, None)))


def fold_marks(earlier: dict[StoredMark, bool], later: Mapping[StoredMark, bool]) -> None:
    """Add changes to `earlier`. A mark that came and went is no change."""
    for mark, present in later.items():
        if earlier.pop(mark, present) == present:
            earlier[mark] = present


def reversed_marks(marks: Mapping[StoredMark, bool]) -> dict[StoredMark, bool]:
    return {mark: not added for mark, added in marks.items()}


def _include(members: set[int], member: int, included: bool) -> None:
    if included:
        members.add(member)
    else:
        members.discard(member)
