"""Each photo's candidates on disk, so that other NMS settings need no run of the network.

They are too many to keep in memory. So they are written in shards as they come, with one index to them all.
"""

import threading
import uuid
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec
import numpy as np

from reviewer.core import cache
from reviewer.inference.detect import results
from reviewer.inference.detect.candidates import PhotoCandidates, record_type
from reviewer.inference.detect.letterbox import Placement
from reviewer.inference.detect.selection import Selection

MAX_BYTES = cache.MAX_BYTES // 2
"""One run leaves half the cache to everything else. The photos past that are not kept."""
SHARD_BYTES = 8 << 20


class _Entry(msgspec.Struct, array_like=True, gc=False):
    stamp: str
    placement: Placement
    floor: float
    depth: int
    """The `Selection.floor` and `Selection.depth` that they were gathered with."""
    count: int
    size: int
    """In bytes."""
    shard: str
    place: int
    seconds: float = 0.0
    """For each photo, in the job that ran it."""

    def serves(self, selection: Selection) -> bool:
        return self.floor <= selection.floor and (self.count < self.depth or selection.depth <= self.depth)


_Shard = list[tuple[np.ndarray, np.ndarray]]
"""Some photos' records, as bytes, and their prototypes."""


class _Index(msgspec.Struct):
    device: str = ""
    photos: dict[bytes, _Entry] = {}


class CandidateCache:
    """Safe on any thread. Get one from `opened`."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._index = cache.load(path, _Index) or _Index()
        self._size = sum(entry.size for entry in self._index.photos.values())
        self._changed = False
        self._shard, self._filled = uuid.uuid4().hex, 0
        self._unwritten: _Shard = []
        """The shard that is being filled, after its name and its size so far."""

    def timing(self, keys: Iterable[bytes]) -> results.Timing:
        seconds = [entry.seconds for entry in map(self._index.photos.get, keys) if entry and entry.seconds]
        return results.Timing(self._index.device, sum(seconds), len(seconds))

    def make_room(self, wanted: Container[bytes]) -> None:
        """Once it is half full, forget the photos of other datasets."""
        with self._lock:
            if self._size > MAX_BYTES // 2:
                self._index.photos = {key: one for key, one in self._index.photos.items() if key in wanted}
                self._size = sum(entry.size for entry in self._index.photos.values())

    def put(self, key: bytes, stamp: str, found: PhotoCandidates, selection: Selection) -> None:
        size = found.rows.nbytes + found.prototypes.nbytes
        with self._lock:
            if old := self._index.photos.pop(key, None):
                self._size -= old.size
            if self._size + size <= MAX_BYTES:
                how = stamp, found.placement, selection.floor, selection.depth
                self._index.photos[key] = _Entry(
                    *how, len(found.rows), size, self._shard, len(self._unwritten)
                )
                self._unwritten.append((found.rows.view(np.uint8), found.prototypes))
                self._size, self._filled, self._changed = self._size + size, self._filled + size, True
            if self._filled >= SHARD_BYTES:
                self._write_shard()

    def save(self, fresh: Iterable[bytes], timing: results.Timing) -> None:
        """`fresh` are the photos that `timing` is of."""
        with self._lock:
            for entry in filter(None, map(self._index.photos.get, list(fresh))):
                entry.seconds, self._index.device, self._changed = timing.per_photo or 0, timing.device, True
            if self._changed:
                self._write_shard()
                cache.store(self._path, self._index)
                self._changed = False

    def find(
        self, wanted: Mapping[int, tuple[bytes, str]], selection: Selection
    ) -> Iterator[dict[int, PhotoCandidates]]:
        """Those that serve `selection`, a shard at a time, given each image's key and its photo's stamp."""
        shards: dict[str, dict[int, _Entry]] = {}
        for image, (key, stamp) in wanted.items():
            if (entry := self._index.photos.get(key)) and entry.stamp == stamp and entry.serves(selection):
                shards.setdefault(entry.shard, {})[image] = entry
        kind = record_type(selection.extras)
        for shard, entries in shards.items():
            with self._lock:
                photos = self._unwritten if shard == self._shard else cache.load(_shard_file(shard), _Shard)
            if photos:
                yield {
                    image: PhotoCandidates(
                        entry.placement, photos[entry.place][0].view(kind), photos[entry.place][1]
                    )
                    for image, entry in entries.items()
                }

    def _write_shard(self) -> None:
        if self._unwritten:
            cache.store(_shard_file(self._shard), self._unwritten)
            self._shard, self._filled, self._unwritten = uuid.uuid4().hex, 0, []


_in_use: WeakValueDictionary[Path, CandidateCache] = WeakValueDictionary()


def opened(path: Path) -> CandidateCache:
    """Jobs that are alive at once share it, and so see what the others have yet to write."""
    return _in_use.get(path) or _in_use.setdefault(path, CandidateCache(path))


def _shard_file(name: str) -> Path:
    return results.entry("shard", name)
