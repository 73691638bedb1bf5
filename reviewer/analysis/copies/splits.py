"""Which splits hold each photo, and which of them are for training."""

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.sources import role_of


def memberships(dataset: Dataset) -> Bools:
    """(splits, images)."""
    return np.array([*dataset.images.splits.values()] or [np.ones(len(dataset.images), bool)])


def training_splits(names: tuple[str, ...]) -> Bools:
    return np.array([role_of(name) == "train" for name in names], bool)


def can_leak(names: tuple[str, ...]) -> bool:
    """Whether one of these splits is for training, by its name, and another is not."""
    return 0 < int(training_splits(names).sum()) < len(names)
