"""Turning edits into records that outlive ids and indices, and back."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reviewer.core.tables import Label, Labels
from reviewer.review.store.records import EditRecord, LabelRecord, near, rescaled


def renamed(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """The places in a class list where one name has gone and an unheard-of one stands instead."""
    gone, come = set(old) - set(new), set(new) - set(old)
    return [index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a in gone and b in come]


class Codec:
    """Knows the class list and the id of every label, original or new."""

    def __init__(self, original: Labels, first_names: Sequence[str] = ()) -> None:
        """`first_names` is the dataset's class list as the store first saw it."""
        self.classes = original.classes
        self.first_names = [*first_names, *self.classes[len(first_names) :]]
        self._original = original
        self._index = {name: index for index, name in reversed(list(enumerate(self.classes)))}
        self._renamed = {index: first_names[index] for index in renamed(first_names, self.classes)}
        self._former = {old: index for index, old in self._renamed.items()}
        self._keys: list[int] = []
        self._ids: dict[int, int] = {}

    def find_class(self, name: str) -> int | None:
        return self._index.get(name)

    def add_class(self, name: str) -> int:
        if name not in self._index:
            self._index[name] = len(self.classes)
            self.classes = (*self.classes, name)
        return self._index[name]

    def stored_class(self, name: str) -> int:
        """The index of a class that a record names, which the user may have renamed since."""
        return self._former[name] if name in self._former else self.add_class(name)

    def new_id(self) -> int:
        """Its key comes from the clock, so that the new labels of two programs stay apart."""
        self.reserve([min(-time.time_ns() // 1000, self._keys[-1] - 1 if self._keys else -1)])
        return self.id_count - 1

    @property
    def id_count(self) -> int:
        return len(self._original) + len(self._keys)

    def reserve(self, keys: Iterable[int]) -> None:
        """Give ids to the new labels among these keys, oldest first."""
        for key in sorted({key for key in keys if key < 0 and key not in self._ids}, reverse=True):
            self._ids[key] = self.id_count
            self._keys.append(key)

    def encode(self, label_id: int, image: int, now: Label | None, from_model: bool) -> EditRecord:
        original = self._original
        if label_id < len(original):
            key, first = label_id - int(original.starts[image]), original.record(label_id)
        else:
            key, first = self._keys[label_id - len(original)], None
        name, size = original.images.names[image], original.images.frame(image)
        return EditRecord(name, key, self._record(first), self._record(now), size, from_model)

    def locate(self, edit: EditRecord) -> tuple[int, int] | None:
        """The id and image of the label that was edited, or None if the dataset has no such label."""
        original = self._original
        image = original.images.index.get(edit.image)
        if image is None:
            return None
        if edit.label < 0:
            self.reserve([edit.label])
            return self._ids[edit.label], image
        label_id = int(original.starts[image]) + edit.label
        if edit.original is None or label_id >= original.starts[image + 1]:
            return None
        box = rescaled(edit.original, edit.size, original.images.frame(image)).box
        return (label_id, image) if near(box, original.record(label_id).box, 1e-3) else None

    def decode(self, edit: EditRecord, label_id: int, image: int) -> Label | None:
        if edit.now is None:
            return None
        now = rescaled(edit.now, edit.size, self._original.images.frame(image))
        was = edit.original if edit.label >= 0 else None
        first = self._original.record(label_id) if was else None
        kept_class = first and was and was.cls == now.cls
        cls = first.cls if first and kept_class else self.stored_class(now.cls)
        label = Label(label_id, image, cls, now.box, now.area, now.crowd, now.difficult)
        if first and was and was.box == edit.now.box:
            return replace(label, box=first.box, area=first.area)
        return label

    def _record(self, label: Label | None) -> LabelRecord | None:
        if label is None:
            return None
        name = self._renamed.get(label.cls, self.classes[label.cls])
        return LabelRecord(name, label.box, label.area, label.crowd, label.difficult)
