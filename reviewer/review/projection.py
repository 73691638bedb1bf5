"""What a review shows of its labels: some of the loaded splits, with classes merged or hidden.

The history knows only the files' own images and classes. A label has one id on both sides.
"""

import operator
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from reviewer.core.arrays import Ints, ranges
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Label, Labels
from reviewer.formats.dataset import Dataset
from reviewer.formats.grouping import Grouping
from reviewer.formats.split import Split
from reviewer.review.edits import validate
from reviewer.review.edits.history import Change, NetChange, Step, spliced
from reviewer.review.edits.recorder import Recorder
from reviewer.review.store.records import StoredMark


class Projection:
    def __init__(self, recorder: Recorder, splits: Sequence[Split], grouping: Grouping) -> None:
        self._recorder, self.grouping = recorder, grouping
        self._ids, self._history = recorder.ids, recorder.history
        loaded = recorder.dataset
        self._is_all = tuple(splits) == loaded.splits
        ungrouped = loaded if self._is_all else Dataset.of(splits)
        self.unaltered = ungrouped.labels
        """The shown splits' labels, before any edit, merging or hiding."""
        self.dataset = ungrouped.grouped(grouping)
        """The shown splits, before any edit."""
        self.images = self.dataset.images
        self._stored_rows: Ints = loaded.rows_of(self.dataset)
        self._shown_rows = np.full(len(loaded.images), -1)
        self._shown_rows[self._stored_rows] = np.arange(len(self.images))
        self._index: dict[str, int] = {}
        self._shown_as: list[int] = []
        """For each of the files' classes, the shown one that it counts as, or -1."""
        self._follow_classes()
        history = self._history
        self.original = self._table(history.original)
        self.labels = self.original if history.labels is history.original else self._table(history.labels)
        history.touched.clear()

    @property
    def classes(self) -> tuple[str, ...]:
        """The list only grows. A class that only a run has is in no file until a label takes it."""
        return self.labels.classes

    def add_classes(self, names: Iterable[str]) -> None:
        for name in names:
            self._index.setdefault(name, len(self._index))

    def refresh(self) -> set[int]:
        """Bring the tables up to date with the history. Returns the images whose labels have changed."""
        self._follow_classes()
        if len(self._index) > len(self.classes):
            unedited, self.original = (
                self.labels is self.original,
                self.original.with_classes(list(self._index)),
            )
            self.labels = self.original if unedited else self.labels.with_classes(self.original.classes)
        history = self._history
        touched = {
            i: int(row) for i, image in history.touched.items() if (row := self._shown_rows[image]) >= 0
        }
        history.touched.clear()
        if touched:
            self.labels = spliced(
                self.labels, {i: self.shown(history.now(i)) for i in touched}, touched.values()
            )
        return set(touched.values())

    # From what is stored to what is shown

    def shown(self, label: Label | None) -> Label | None:
        """None also for a label of a hidden class, or of a split that is not shown."""
        if label is None:
            return None
        if label.cls >= len(self._shown_as):
            self._follow_classes()
        image, cls = int(self._shown_rows[label.image]), self._shown_as[label.cls]
        if (image, cls) == (label.image, label.cls):
            return label
        return replace(label, image=image, cls=cls) if min(image, cls) >= 0 else None

    def shown_step(self, step: Step | None) -> Step | None:
        """It has no changes or marks if all of them are out of sight."""
        changes = (Change(*map(self.shown, change)) for change in (step.changes if step else ()))
        return step and replace(
            step,
            changes=tuple(change for change in changes if any(change)),
            marks={mark: added for mark, added in step.marks.items() if self.image_of(mark) is not None},
        )

    def image_of(self, mark: StoredMark) -> int | None:
        return self.dataset.image_rows.get((mark.file, mark.record.image))

    def in_shown_splits(self, ids: Collection[int]) -> Collection[int]:
        """Those of these edited labels that are in the shown splits, whatever their class."""
        if self._is_all:
            return ids
        history = self._history
        labels = (history.now(i) or history.first(i) for i in ids)
        return [label.id for label in labels if label and self._shown_rows[label.image] >= 0]

    def changes(self) -> list[NetChange]:
        history, listed = self._history, []
        for i, now in history.net.items():
            first = history.first(i)
            if any(change := (self.shown(first), self.shown(now))):
                raster = first and now and first.shape == now.shape and now.shape and now.shape.runs
                mask_kept = bool(raster and first and now and first.box != now.box)
                listed.append(
                    NetChange(*change, i in history.from_model, i not in history.unsaved, mask_kept)
                )
        return sorted(listed, key=lambda change: (change.label.image, change.label.id))

    # From what a caller asks for to what is stored

    def image_row(self, image: int | str) -> int:
        images = self.images
        row = (
            images.index.get(images.own_name(image), -1) if isinstance(image, str) else operator.index(image)
        )
        if not 0 <= row < len(images):
            raise InputError(tr("The dataset has no image {image}.", image=image))
        return row

    def class_index(self, cls: int | str) -> int:
        index = self._index.get(cls, -1) if isinstance(cls, str) else operator.index(cls)
        if not 0 <= index < len(self._index):
            raise InputError(tr("There is no class {name}. Add it first.", name=cls))
        return index

    def existing(self, label_id: int) -> Label:
        label = self.shown(self._history.now(operator.index(label_id)))
        if label is None:
            raise InputError(tr("There is no label with the id {id}.", id=label_id))
        return label

    def stored_image(self, image: int | str) -> int:
        return int(self._stored_rows[self.image_row(image)])

    def stored_change(self, before: Label | None, after: Label | None) -> tuple[int, Label | None]:
        """The id of the label that is meant, and what it is to become.

        It keeps the class that its file gives it, for as long as that counts as the one asked for.
        """
        if not (label := before or after):
            raise InputError(tr("A change needs a label before it or after it."))
        label_id = self.existing(label.id).id if before else validate.free_id(self._recorder, int(label.id))
        if after is None:
            return label_id, None
        cls, history = self.class_index(after.cls), self._history
        if before and after.shape and (now := history.now(label_id)) and after.shape != now.shape:
            row = int(self.labels.rows(label_id))  # The table may have the shape as a saved file spells it.
            after = replace(after, shape=now.shape) if after.shape == self.labels.record(row).shape else after
        known = (own.cls for own in (history.now(label_id), history.first(label_id)) if own)
        own = next((own for own in known if self._shown_as[own] == cls), None)
        image = self.stored_image(after.image)
        own = self._stored_class(cls) if own is None else own
        return label_id, after if (image, own) == (after.image, after.cls) else replace(
            after, image=image, cls=own
        )

    def add_class(self, name: str) -> int:
        """Add a class to the files' list, unless it is the name of a merge. Returns what it counts as."""
        if self._index.get(name) not in self._shown_as or self._ids.find_class(name) is not None:
            if not (target := self.grouping.targets([name])[0]):
                raise InputError(tr("The class “{name}” is hidden.", name=name))
            self._recorder.add_class(name)
            self._follow_classes()
            name = target
        return self._index[name]

    def _stored_class(self, cls: int) -> int:
        name = list(self._index)[cls]
        if (own := self._ids.find_class(name)) is not None and self._shown_as[own] == cls:
            return own
        members = [at for at, shown in enumerate(self._shown_as) if shown == cls]
        if len(members) > 1:
            text = tr(
                "“{name}” stands for several classes in the files: {members}. "
                "Open the dataset without this merge to choose one.",
                name=name,
                members=", ".join(self._ids.classes[member] for member in members),
            )
            raise InputError(text)
        own = members[0] if members else self._ids.add_class(name)
        self._follow_classes()
        return own

    def _follow_classes(self) -> None:
        names = self._ids.classes
        if len(names) > len(self._shown_as):
            self.add_classes(self.grouping.shown(names))
            self._shown_as = [
                self._index[target] if target else -1 for target in self.grouping.targets(names)
            ]

    def _table(self, labels: Labels) -> Labels:
        if not self._is_all:
            counts = np.diff(labels.starts)[self._stored_rows]
            image = np.arange(len(self.images), dtype=np.int32).repeat(counts)
            labels = replace(labels.take(ranges(labels.starts[self._stored_rows], counts)), image=image)
        if self._shown_as != list(range(len(self._shown_as))):
            cls = np.array(self._shown_as, np.int32)[labels.cls]
            labels = replace(labels, cls=cls).take(cls >= 0)
        return replace(labels, images=self.images, classes=tuple(self._index))
