"""A repaired split: each group of copies and frames on one side, with the sizes and the classes balanced."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewer.analysis.copies.splits import memberships, training_splits
from reviewer.core.arrays import Bools, Floats, Ints, bounds
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note, count_note
from reviewer.core.progress import Progress, silent
from reviewer.formats.dataset import Dataset
from reviewer.formats.export.image_lists import write_image_lists
from reviewer.formats.options.inputs import absolute

SIZE_SLACK, CLASS_SLACK = 0.02, 0.1
"""How far a split's photos, and its labels of a class, may be from their share before photos move for it."""
WHOLLY_SHARED = 0.2
"""The share of the photos that a split gets if it has none of its own, as when `val` repeats `train`."""
_PASSES = 30


@dataclass(frozen=True, eq=False)
class Repair:
    dataset: Dataset
    splits: tuple[str, ...]
    before: Bools
    after: Bools
    """(splits, images). An image with no photo, or of a split with no labels, is in none afterwards."""

    @property
    def moved(self) -> int:
        """How many images join or leave some split."""
        return int((self.before != self.after)[:, self.after.any(axis=0)].any(axis=0).sum())

    def class_counts(self, members: Bools) -> Ints:
        """(splits, classes) the labels in each split of `before` or of `after`."""
        labels = self.dataset.labels
        return np.array(
            [np.bincount(labels.cls[has[labels.image]], minlength=len(labels.classes)) for has in members]
        )

    @property
    def notes(self) -> list[Note]:
        lost = ((self.class_counts(self.before) > 0) & (self.class_counts(self.after) == 0)).any(axis=0)
        names = ", ".join(np.array(self.dataset.labels.classes, object)[lost])
        absent = later(
            "Classes in too few separate scenes to be in every split that had them: {n} ({names})."
        )
        no_photo = later("Images with no photo are in no list: {n}.")
        retrain = later(
            "Photos that change splits: {n}. Train again before scoring on the new split, since a model "
            "trained on the old one may have seen them."
        )
        return [
            *count_note(int(lost.sum()), "class-absent", absent, "warning", names=names),
            *count_note(
                int((self.before.any(axis=0) & ~self.after.any(axis=0)).sum()),
                "unlisted",
                no_photo,
                "warning",
            ),
            *count_note(self.moved, "retrain", retrain),
        ]

    def write(self, folder: str | Path) -> list[Note]:
        """Write a list for each split, and `data.yaml`, into a new or empty folder. No photo is touched."""
        lists = dict(zip(self.splits, map(np.flatnonzero, self.after), strict=True))
        return [*write_image_lists(self.dataset, lists, absolute(folder)), *self.notes]


def repair(dataset: Dataset, groups: Ints, progress: Progress = silent) -> Repair:
    """A group that spans splits goes to training. Then whole groups move, as few as balance needs."""
    labelled = np.isin(dataset.split_names, dataset.origin.main_splits)
    splits = tuple(name for name, has in zip(dataset.split_names, labelled, strict=True) if has)
    if len(splits) < 2:
        raise InputError(tr("Repairing a split needs two labelled splits, such as train and val."))
    before = memberships(dataset)[labelled]
    listed = before.any(axis=0) & np.array([bool(path) for path in dataset.images.paths])
    firsts, group = np.unique(groups, return_inverse=True)
    held = np.array([np.bincount(group[has & listed], minlength=len(firsts)) for has in before])
    side = (held + len(group) * (held > 0) * training_splits(splits)[:, None]).argmax(axis=0)
    balance = _Balance(dataset, group, listed, side, _shares(before & listed, training_splits(splits)))
    balance.improve(progress)
    after = (side[group] == np.arange(len(splits))[:, None]) & listed
    if not after.any(axis=1).all():
        raise InputError(tr("These photos are of too few separate scenes to fill every split. Add others."))
    return Repair(dataset, splits, before, after)


def _shares(members: Bools, training: Bools) -> Floats:
    """Each split's share of the photos."""
    own = (members & (members.sum(axis=0) == 1)).sum(axis=1)
    sizes = np.where(
        own > 0,
        members.sum(axis=1),
        members.sum(axis=1) * np.where(training, 1, WHOLLY_SHARED / (1 - WHOLLY_SHARED)),
    )
    return np.asarray(sizes / max(sizes.sum(), 1))


class _Balance:
    """Counts of each class's labels, and last of photos, by group and split. It changes `side` in place."""

    def __init__(self, dataset: Dataset, group: Ints, listed: Bools, side: Ints, shares: Floats) -> None:
        labels = dataset.labels.take(listed[dataset.labels.image])
        self.side, columns = side, len(labels.classes) + 1
        cells = np.r_[group[labels.image] * columns + labels.cls, group[listed] * columns + columns - 1]
        cells, self.count = np.unique(cells, return_counts=True)
        self.group, self.column = np.divmod(cells, columns)
        self.starts = bounds(self.group, len(side))
        self.photos = np.maximum(np.bincount(group[listed], minlength=len(side)), 1)
        self.have = np.zeros((len(shares), columns))
        np.add.at(self.have, (side[self.group], self.column), self.count)
        self.due = shares[:, None] * self.have.sum(axis=0)
        self.slack = np.maximum(self.due * np.r_[np.full(columns - 1, CLASS_SLACK), SIZE_SLACK], 0.5)
        self.weight = np.r_[np.ones(columns - 1), np.count_nonzero(self.have.sum(axis=0))]

    def improve(self, progress: Progress) -> None:
        """Each pass rates every move, then makes those that still help, best for its size first."""
        for done in range(_PASSES):
            progress(done, _PASSES)
            cells = (self._gains(slice(None), split) for split in range(len(self.have)))
            gains = np.array([np.bincount(self.group, each, len(self.side)) for each in cells]) / self.photos
            best, target = gains.max(axis=0), gains.argmax(axis=0)
            helpful = np.argsort(-best, kind="stable")[: np.count_nonzero(best > 1e-12)]
            if not sum(self._move(group, target[group]) for group in helpful):
                return

    def _move(self, group: int, split: int) -> bool:
        cells = slice(self.starts[group], self.starts[group + 1])
        if self._gains(cells, split).sum() <= 1e-12:
            return False
        self.have[self.side[group], self.column[cells]] -= self.count[cells]
        self.have[split, self.column[cells]] += self.count[cells]
        self.side[group] = split
        return True

    def _gains(self, cells: slice, split: int) -> Floats:
        """How much the cost falls as each of these counts leaves its split for this one."""
        source, column, count = self.side[self.group[cells]], self.column[cells], self.count[cells]
        now = self._cost(source, column, 0) + self._cost(split, column, 0)
        then = self._cost(source, column, -count) + self._cost(split, column, count)
        return np.where(source == split, 0, now - then)

    def _cost(self, split: Ints | int, column: Ints, change: Ints | int) -> Floats:
        """The square of the share by which a count misses its due, beyond the slack."""
        due = self.due[split, column]
        beyond = np.maximum(np.abs(self.have[split, column] + change - due) - self.slack[split, column], 0)
        return np.asarray(self.weight[column] * (beyond / np.maximum(due, 1)) ** 2)
