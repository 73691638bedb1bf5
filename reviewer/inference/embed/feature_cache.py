"""Crops' codes on disk, each under a key made from its photo's file and its box.

So an edit costs only the box that it moved, and all splits and datasets share what is known.
"""

import hashlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.core import cache
from reviewer.core.arrays import Bools, Ints, concatenated
from reviewer.core.tables import Images
from reviewer.inference.embed.vectors import WIDTH, Codes

VERSION = 1
"""Raise it with any change to the codes that a crop gets."""
SHARDS, SHARD_CROPS = 16, 1 << 16
"""Each source of features keeps its newest million crops, which take 280 MB."""
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
"""Odd, so that multiplying by it sends no two boxes to one number."""

Keys = NDArray[np.uint64]
_writing = threading.Lock()


class _Shard(NamedTuple):
    """Oldest first."""

    keys: np.ndarray
    codes: np.ndarray


class FeatureCache:
    """For some crops: each one's row of `images`, and its corners as (crops, 4) 16-bit fractions."""

    def __init__(self, source: object, images: Images, image: Ints, corners: NDArray[np.uint16]) -> None:
        """The `repr` of `source` covers all that decides a crop's code."""
        self._source = source
        rows, place = np.unique(image, return_inverse=True)
        photos = np.frombuffer(b"".join(_photo_key(images, row) for row in rows.tolist()), np.uint64)[place]
        self._keys: Keys = photos + np.ascontiguousarray(corners).view(np.uint64).ravel() * _SPREAD
        self._shard = photos % SHARDS

    def read(self) -> tuple[Codes, Bools]:
        """Each crop's code, and whether it is known."""
        codes, known = np.zeros((len(self._keys), WIDTH), np.int8), np.zeros(len(self._keys), bool)
        for path, crops in self._by_shard(np.arange(len(self._keys))):
            if shard := cache.load(path, _Shard):
                order = np.argsort(shard.keys)
                rows = order[np.searchsorted(shard.keys, self._keys[crops], sorter=order) % len(order)]
                found = shard.keys[rows] == self._keys[crops]
                codes[crops[found]], known[crops[found]] = shard.codes[rows[found]], True
        return codes, known

    def write(self, codes: Codes, fresh: Ints) -> None:
        """Add some rows of all the crops' codes."""
        with _writing:
            for path, crops in self._by_shard(fresh):
                cache.store(path, _extended(path, _Shard(self._keys[crops], codes[crops])))

    def _by_shard(self, crops: Ints) -> Iterator[tuple[Path, Ints]]:
        shards = self._shard[crops]
        for number in np.unique(shards).tolist():
            yield cache.entry("features", VERSION, self._source, number), crops[shards == number]


def _extended(path: Path, new: _Shard) -> _Shard:
    """A copy, since Windows cannot replace a file that is still mapped."""
    old = cache.load(path, _Shard) or _Shard(new.keys[:0], new.codes[:0])
    return _Shard(*(column[-SHARD_CROPS:] for column in concatenated([old, new])))


def _photo_key(images: Images, image: int) -> bytes:
    path = images.paths[image]
    known = os.path.abspath(path), cache.stamp_or_absent(path), bool(images.unrotated[image])
    return hashlib.blake2b(ascii(known).encode(), digest_size=8).digest()
