"""What a search takes and gives: photos, their pairs as columns, and the groups that those join."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from reviewer.core import cache
from reviewer.core.arrays import Bools, Ints

VERSION = 1
"""It must rise when a fingerprint, or the pairs that are found from them, would change."""


class Photo(NamedTuple):
    path: str
    unrotated: bool = False


class Pairs(NamedTuple):
    a: np.ndarray
    b: np.ndarray
    """Rows of the images. They are one row where two splits list the same photo."""
    split_a: np.ndarray
    split_b: np.ndarray
    copy: np.ndarray
    """One was made from the other, or both from a third. Otherwise they are frames of one scene."""
    identical: np.ndarray
    correlation: np.ndarray
    fit: np.ndarray
    """(pairs, 3, 3) the affine map from `a` to `b`, in fractions of their sides."""

    def take(self, rows: Any) -> "Pairs":
        return Pairs(*(column[rows] for column in self))

    def swapped(self, which: Bools) -> "Pairs":
        """With `a` and `b` the other way round in some."""
        a, b, split_a, split_b = np.where(which, [self.b, self.a, self.split_b, self.split_a], self[:4])
        fit = np.where(which[:, None, None], np.linalg.inv(self.fit), self.fit)
        return self._replace(a=a, b=b, split_a=split_a, split_b=split_b, fit=fit)


@dataclass(frozen=True, eq=False)
class Found:
    """What a search gives, and the cache keeps."""

    pairs: Pairs
    unreadable: np.ndarray
    from_fixed_cameras: int


def stamped(listed: Sequence[Photo]) -> object:
    """A part of a cache key that changes with any of the photos."""
    return VERSION, [(*photo, cache.stamp_or_absent(photo.path)) for photo in listed]


def groups(count: int, a: Ints, b: Ints) -> Ints:
    """For each of `count` photos, the first photo that a chain of these pairs leads to."""
    first = np.arange(count)
    while len(apart := np.flatnonzero(first[a] != first[b])):
        a, b = a[apart], b[apart]
        np.minimum.at(first, np.maximum(first[a], first[b]), np.minimum(first[a], first[b]))
        while (first != (further := first[first])).any():
            first = further
    return first


def touched(group: Ints, some: Bools) -> Bools:
    """The photos whose group has one of `some`."""
    return np.isin(group, group[some])
