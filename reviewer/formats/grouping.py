"""Merging and hiding classes. It is a view of the labels, and changes no file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reviewer.core.class_mapping import counted_as, spelling
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.tables import Labels, Verified


class Grouping(NamedTuple):
    merge: tuple[tuple[str, str], ...] = ()
    """(from, into) class names."""
    hide: tuple[str, ...] = ()

    @property
    def renames(self) -> dict[str, str]:
        return dict(self.merge) | dict.fromkeys(self.hide, "")

    def targets(self, names: Sequence[str]) -> list[str]:
        """What each class counts as, or "" if it is hidden."""
        renames = self.renames
        return [counted_as(name, renames) for name in names]

    def shown(self, names: Sequence[str]) -> dict[str, int]:
        """The classes that are left, in order, each with the place of the name that stands for it in files.

        That is its own name. A name that only a merge gives takes the place of its first member.
        """
        targets = self.targets(names)
        places = {target: at for at, target in reversed(list(enumerate(targets))) if target}
        places |= {name: at for at, name in enumerate(names) if targets[at] == name}
        return dict(sorted(places.items(), key=lambda item: item[1]))

    def applied(self, labels: Labels) -> Labels:
        targets = self.targets(labels.classes)
        if targets == list(labels.classes):
            return labels
        index = {name: at for at, name in enumerate(self.shown(labels.classes))}
        cls = np.array([index[target] if target else -1 for target in targets], np.int32)[labels.cls]
        images = labels.images
        if images.verified and self.merge:
            renamed = dict(zip(labels.classes, targets, strict=True))
            lists = ((tuple(renamed.get(n, n) for n in names) for names in own) for own in images.verified)
            images = replace(images, verified=[Verified(*own) for own in lists])
        return replace(labels, images=images, classes=tuple(index), cls=cls).take(cls >= 0)

    def notes(self, names: Sequence[str]) -> list[Note]:
        notes = []
        if hidden := [name for name, target in zip(names, self.targets(names), strict=True) if not target]:
            text = tr("Hidden classes: {names}.", names=", ".join(hidden))
            notes.append(Note("hidden-classes", text, option="hide"))
        shown = self.shown(names)
        spelt = {spelling(name): name for name in shown}
        if alike := next((name for name in shown if spelt[spelling(name)] != name), None):
            text = tr(
                "“{one}” and “{other}” are two classes. Merge them if they are one.",
                one=alike,
                other=spelt[spelling(alike)],
            )
            notes.append(Note("similar-classes", text, option="merge"))
        if self.merge:
            merges = ", ".join(f"{name} → {into}" for name, into in self.merge)
            notes.append(Note("merged-classes", tr("Merged classes: {names}.", names=merges), option="merge"))
        return notes
