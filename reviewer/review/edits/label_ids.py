"""Turning edits into records that outlive ids and indices, and back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from reviewer.core.geometry import as_box
from reviewer.core.shapes import Shape
from reviewer.core.tables import Label
from reviewer.formats.dataset import Dataset
from reviewer.formats.split import Split
from reviewer.review.edits.geometry import implied
from reviewer.review.store.database import now as clock
from reviewer.review.store.records import EditRecord, LabelRecord, near, renamed, rescaled

_PAST_ALL = 1 << 30
"""Added to a label's place if the store knows another label by it."""


class LabelIds:
    """Knows the files' class list, and the id of every label, original or new."""

    def __init__(self, dataset: Dataset, first_names: Mapping[str, Sequence[str]]) -> None:
        """`first_names` is each split's class list as the store first saw it, by the split's name."""
        self._dataset, self._original, self.classes = dataset, dataset.labels, dataset.labels.classes
        self._index = {name: index for index, name in reversed(list(enumerate(self.classes)))}
        self.first_names: dict[str, list[str]] = {}
        self._new_names: dict[Split, dict[str, str]] = {}
        for split in dataset.splits:
            first, declared = first_names.get(split.name, ()), split.origin.declared
            self.first_names[split.name] = [*first, *declared[len(first) :]]
            names = renamed(first, declared)
            # A new class may take a name that has been given up. No class's own name starts with a newline.
            self._new_names[split] = names | {f"\n{old}": old for old in names}
        self._keys: list[int] = []
        self._ids: dict[int, int] = {}
        self._shifted: dict[int, dict[int, int]] = {}
        """By image and id, the places by which the store knows the labels that are elsewhere now."""

    def find_class(self, name: str) -> int | None:
        return self._index.get(name)

    def add_class(self, name: str) -> int:
        if name not in self._index:
            self._index[name] = len(self.classes)
            self.classes = (*self.classes, name)
        return self._index[name]

    def new_id(self) -> int:
        """Its key comes from the clock, so that the new labels of two programs stay apart."""
        self.reserve([min(-clock(), self._keys[-1] - 1 if self._keys else -1)])
        return len(self._original) + len(self._keys) - 1

    def reserve(self, keys: Iterable[int]) -> None:
        """Give ids to the new labels among these keys, oldest first."""
        for key in sorted({key for key in keys if key < 0 and key not in self._ids}, reverse=True):
            self._ids[key] = len(self._original) + len(self._keys)
            self._keys.append(key)

    def encode(
        self, label_id: int, image: int, now: Label | None, from_model: bool, current: bool = False
    ) -> EditRecord:
        """Classes go by the names that the store first saw, so as to follow a renaming; unless `current`.

        That is for a colleague, who also needs the shapes of a label that has moved, or shares its box.
        """
        original, (split, row) = self._original, self._dataset.home(image)
        if label_id < len(original):
            key, first = label_id - int(original.starts[image]), original.record(label_id)
            shifted = self._shifted.get(image, {})
            key = shifted.get(label_id, key + _PAST_ALL * (key in shifted.values()))
        else:
            key, first = self._keys[label_id - len(original)], None
        old_names = {} if current else {new: old for old, new in self._new_names[split].items()}

        def record(label: Label | None, shaped: bool) -> LabelRecord | None:
            name = self.classes[label.cls] if label else ""
            return LabelRecord.of(label, old_names.get(name, name), shaped=shaped) if label else None

        if current:
            moved = now is not None and (first is None or (first.box, first.shape) != (now.box, now.shape))
            shaped = any(label and label.shape for label in (first, now)) and (moved or self._has_twin(first))
        else:
            shaped = now is not None and now.shape != self._implied(first, now)
        was, size = record(first, shaped and current), original.images.frame(image)
        return EditRecord(split.image_key(row)[1], key, was, record(now, shaped), size, from_model)

    def locate(self, file: str, edit: EditRecord) -> tuple[int, int] | None:
        """The id and image of the label that was edited, or None if the dataset has no such label.

        Should the labels' places have shifted, as when a reader learns a new kind of shape, its box finds it.
        """
        original, image = self._original, self._dataset.image_rows.get((file, edit.image))
        if image is not None and edit.label < 0:
            self.reserve([edit.label])
            return self._ids[edit.label], image
        if image is None or edit.original is None:
            return None
        ids = range(*original.starts[image : image + 2].tolist())
        box = rescaled(edit.original, edit.size, original.images.frame(image)).box
        candidates = chain(ids[edit.label : edit.label + 1], ids)
        found = next((i for i in candidates if near(box, as_box(original.xywh[i]), 1e-3)), None)
        if found is not None and found - ids.start != edit.label:
            self._shifted.setdefault(image, {})[found] = edit.label
        return None if found is None else (found, image)

    def decode(self, edit: EditRecord, label_id: int, image: int) -> Label | None:
        if edit.now is None:
            return None
        now = rescaled(edit.now, edit.size, self._original.images.frame(image))
        was = edit.original if edit.label >= 0 else None
        first = self._original.record(label_id) if was else None
        if first and was and was.cls == now.cls:
            cls = first.cls
        else:
            cls = self.add_class(
                self._new_names[self._dataset.home(image)[0]].get(now.cls, now.cls.strip("\n"))
            )
        label = Label(label_id, image, cls, now.box, now.area, now.crowd, now.difficult)
        if first and was and was.box == edit.now.box:
            label = replace(label, box=first.box, area=first.area if was.area == edit.now.area else now.area)
        return replace(label, shape=now.shape.shape if now.shape else self._implied(first, label))

    def _implied(self, first: Label | None, now: Label) -> Shape | None:
        return implied(self._dataset, first, now.image, now.box, self.classes[now.cls])

    def _has_twin(self, label: Label | None) -> bool:
        if label is None:
            return False
        boxes = self._original.xywh[self._original.in_image(label.image)]
        return int(np.sum(np.abs(boxes - label.box).max(axis=1) <= 1)) > 1
