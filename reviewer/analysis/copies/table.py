"""The pairs that were found in a dataset, and which of its photos have leaked from training."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from reviewer.analysis.copies.disagreement import Disagreement, disagreement
from reviewer.analysis.copies.pairs import Found, Pairs, groups, touched
from reviewer.analysis.copies.repair import Repair, repair
from reviewer.analysis.copies.splits import can_leak, memberships, training_splits
from reviewer.core.arrays import Bools, Ints, take_or
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.lazy import lazy
from reviewer.core.notes import LeftOut, Note, count_note, left_out
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Labels
from reviewer.formats.dataset import Dataset

NAMED = 5
"""How many unreadable photos a note names."""
_NOT_FOUND = "absent-splits", "listed-not-found", "labels-without-image"
"""The notes of loading that tell of photos which are in no table."""


class Pair(NamedTuple):
    a: str
    b: str
    """The images' names. Where one is of a training split and the other is not, that one is `b`."""
    split_a: str
    split_b: str
    kind: str
    """"copy" or "scene"."""
    identical: bool
    """They have the very same pixels."""
    leak: bool
    correlation: float

    @property
    def title(self) -> str:
        return (
            tr("Exact copy")
            if self.identical
            else tr("Altered copy")
            if self.kind == "copy"
            else tr("Same scene")
        )


@dataclass(frozen=True, eq=False)
class Copies:
    """A sequence of `Pair`: leaks first, then those across splits, and in each the most alike first."""

    dataset: Dataset
    """The splits that were searched, with their labels as saved."""
    pairs: Pairs
    unreadable: Ints
    from_fixed_cameras: int
    edited: tuple[Labels, Ints] | None = None
    """Newer labels, and the row there of each image here, or -1."""

    @staticmethod
    def of(dataset: Dataset, found: Found) -> "Copies":
        training, pairs = training_splits(dataset.split_names), found.pairs
        pairs = pairs.swapped(training[pairs.split_a] & ~training[pairs.split_b])
        leak, across = training[pairs.split_a] != training[pairs.split_b], pairs.split_a != pairs.split_b
        order = np.lexsort(
            (pairs.b, pairs.a, -pairs.correlation, ~pairs.identical, ~pairs.copy, ~across, ~leak)
        )
        return Copies(dataset, pairs.take(order), found.unreadable, found.from_fixed_cameras)

    def __len__(self) -> int:
        return len(self.pairs.a)

    def __getitem__(self, row: int) -> Pair:
        pairs, names, splits = self.pairs, self.dataset.images.public_names, self.dataset.split_names
        return Pair(
            names[pairs.a[row]],
            names[pairs.b[row]],
            splits[pairs.split_a[row]],
            splits[pairs.split_b[row]],
            "copy" if pairs.copy[row] else "scene",
            bool(pairs.identical[row]),
            bool(self.leaks[row]),
            round(float(pairs.correlation[row]), 3),
        )

    def __iter__(self) -> Iterator[Pair]:
        return map(self.__getitem__, range(len(self)))

    @lazy
    def training(self) -> Bools:
        """For each split."""
        return training_splits(self.dataset.split_names)

    @property
    def can_leak(self) -> bool:
        return can_leak(self.dataset.split_names)

    @lazy
    def leaks(self) -> Bools:
        """The pairs with one photo in a training split and the other outside it."""
        return np.asarray(self.training[self.pairs.split_a] != self.training[self.pairs.split_b])

    @lazy
    def held_out(self) -> Bools:
        """The images of the splits that are not for training."""
        return np.asarray(memberships(self.dataset)[~self.training].any(axis=0))

    @lazy
    def leaked(self) -> Bools:
        """The held-out images with a copy, or a frame of their scene, in training. Copies count as one photo.

        A chain of frames does not count: the two ends of a long video may have nothing in common.
        """
        pairs = self.pairs
        photo = groups(len(self.held_out), pairs.a[pairs.copy], pairs.b[pairs.copy])
        trained = touched(photo, np.asarray(memberships(self.dataset)[self.training].any(axis=0)))
        near = trained.copy()
        near[pairs.a[trained[pairs.b]]] = near[pairs.b[trained[pairs.a]]] = True
        return touched(photo, near) & self.held_out

    @lazy
    def group(self) -> Ints:
        """For each image, the first that a chain of pairs leads to."""
        return groups(len(self.dataset.images), self.pairs.a, self.pairs.b)

    def repaired(self, progress: Progress = silent) -> Repair:
        """New splits that keep each `group` on one side."""
        return repair(self.dataset, self.group, progress)

    def with_labels(self, labels: Labels, of: Dataset) -> "Copies":
        """With the edited labels of some of the splits in place of the saved ones."""
        return replace(self, edited=(labels, of.rows_of(self.dataset)))

    def labels(self, image: int) -> Labels:
        labels = self.dataset.labels
        if self.edited and self.edited[1][image] >= 0:
            labels, image = self.edited[0], self.edited[1][image]
        return labels.take(labels.in_image(image))

    def disagreement(self, row: int) -> Disagreement:
        """Between a pair's labels. There is none where either photo's are unknown."""
        a, b = int(self.pairs.a[row]), int(self.pairs.b[row])
        if not (self._labelled[a] and self._labelled[b]):
            return Disagreement([], [], [], [])
        return disagreement(
            self.labels(a), self.labels(b), self.pairs.fit[row], still=bool(self.pairs.copy[row])
        )

    def carried(self, mask: Bools, shown: Dataset) -> Bools:
        """A mask such as `leaked`, for the images of other splits of the same dataset."""
        return take_or(mask, self.dataset.rows_of(shown), 0) > 0

    def require_training(self) -> None:
        if not self.can_leak:
            text = later(
                "Leakage needs a training split and another, but the splits found are: {names}. Open the "
                "whole dataset's folder or YAML."
            )
            raise InputError(tr(text, names=", ".join(filter(None, self.dataset.split_names)) or "–"))

    @lazy
    def _labelled(self) -> Bools:
        """The images whose labels are known."""
        main = np.isin(self.dataset.split_names, self.dataset.origin.main_splits)
        return np.asarray(memberships(self.dataset)[main].any(axis=0) & self.dataset.scorable)

    @property
    def summary(self) -> str:
        if not self.can_leak:
            return tr("Photos compared: {n}.", n=f"{len(self.dataset.images) - len(self.unreadable):,}")
        return tr(
            "Photos outside training with a copy, or a frame of the same scene, in training: {n} of {total}.",
            n=f"{self.leaked.sum():,}",
            total=f"{self.held_out.sum():,}",
        )

    @property
    def unreadable_names(self) -> list[str]:
        return [self.dataset.images.public_names[row] for row in self.unreadable]

    @property
    def notes(self) -> list[Note]:
        names = self.unreadable_names
        unread = later("Photos that are missing or cannot be read, and were not compared: {n} ({names}).")
        fixed = later(
            "Photos from a fixed camera: {n}. Sharing its background does not make two of them one scene: "
            "what stands before it must match too."
        )
        listed = ", ".join(names[:NAMED] + ["…"] * (len(names) > NAMED))
        return [
            *count_note(
                len(names),
                "not-compared",
                unread,
                "warning",
                left_out=LeftOut(images=len(names)),
                names=listed,
            ),
            *self._not_found(),
            *count_note(self.from_fixed_cameras, "fixed-camera", fixed),
        ]

    def _not_found(self) -> Iterator[Note]:
        causes = [note for note in self.dataset.notes if note.code in _NOT_FOUND and any(note.left_out)]
        if causes:
            text = tr("Some photos were not found, and so not compared. {cause}", cause=causes[0].text)
            yield Note("not-compared", text, "warning", left_out=left_out(causes))

    def as_dict(self) -> dict[str, Any]:
        names = self.dataset.images.public_names
        return {
            "images": len(names),
            "splits": [name for name in self.dataset.split_names if name],
            "pairs": [
                pair._asdict() | {"labels": self.disagreement(row).counts} for row, pair in enumerate(self)
            ],
            "leaked": [names[row] for row in np.flatnonzero(self.leaked).tolist()] if self.can_leak else None,
            "unreadable": self.unreadable_names,
            "notes": [note.text for note in self.notes],
        }
