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
from reviewer.inference.detect.candidates import CANDIDATE, PhotoCandidates
from reviewer.inference.detect.letterbox import Placement
from reviewer.inference.detect.selection import Selection
from reviewer.inference.runtime.network import Tensor

MAX_ROWS = cache.MAX_BYTES // 2 // CANDIDATE.itemsize
"""One run leaves half the cache to everything else. The photos past that are not kept."""
SHARD_ROWS = 1 << 18


class _Entry(msgspec.Struct, array_like=True, gc=False):
    stamp: str
    placement: Placement
    floor: float
    depth: int
    """The `Selection.floor` and `Selection.depth` that they were gathered with."""
    shard: str
    start: int
    count: int
    seconds: float = 0.0
    """For each photo, in the job that ran it."""

    def serves(self, selection: Selection) -> bool:
        return self.floor <= selection.floor and (self.count < self.depth or selection.depth <= self.depth)


class _Index(msgspec.Struct):
    device: str = ""
    photos: dict[bytes, _Entry] = {}


class CandidateCache:
    """Safe on any thread. Get one from `opened`."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._index = cache.load(path, _Index) or _Index()
        self._rows = sum(entry.count for entry in self._index.photos.values())
        self._changed = False
        self._shard, self._filled, self._unwritten = uuid.uuid4().hex, 0, list[Tensor]()
        """The name of the shard that is being filled, its number of rows, and their bytes."""

    def timing(self, keys: Iterable[bytes]) -> results.Timing:
        seconds = [entry.seconds for entry in map(self._index.photos.get, keys) if entry and entry.seconds]
        return results.Timing(self._index.device, sum(seconds), len(seconds))

    def make_room(self, wanted: Container[bytes]) -> None:
        """Once it is half full, forget the photos of other datasets."""
        with self._lock:
            if self._rows > MAX_ROWS // 2:
                self._index.photos = {key: one for key, one in self._index.photos.items() if key in wanted}
                self._rows = sum(entry.count for entry in self._index.photos.values())

    def put(self, key: bytes, stamp: str, found: PhotoCandidates, selection: Selection) -> None:
        count = len(found.rows)
        with self._lock:
            if old := self._index.photos.pop(key, None):
                self._rows -= old.count
            if self._rows + count <= MAX_ROWS:
                place = self._shard, self._filled, count
                self._index.photos[key] = _Entry(
                    stamp, found.placement, selection.floor, selection.depth, *place
                )
                self._unwritten.append(found.rows.view(np.uint8))
                self._rows, self._filled, self._changed = self._rows + count, self._filled + count, True
            if self._filled >= SHARD_ROWS:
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
        for shard, entries in shards.items():
            with self._lock:
                content = (
                    self._content() if shard == self._shard else cache.load(_shard_file(shard), np.ndarray)
                )
            if content is not None:
                rows = content.view(CANDIDATE)
                yield {
                    i: PhotoCandidates(e.placement, rows[e.start :][: e.count]) for i, e in entries.items()
                }

    def _content(self) -> Tensor:
        return np.concatenate([np.zeros(0, np.uint8), *self._unwritten])

    def _write_shard(self) -> None:
        if self._unwritten:
            cache.store(_shard_file(self._shard), self._content())
            self._shard, self._filled, self._unwritten = uuid.uuid4().hex, 0, []


_in_use: WeakValueDictionary[Path, CandidateCache] = WeakValueDictionary()


def opened(path: Path) -> CandidateCache:
    """Jobs that are alive at once share it, and so see what the others have yet to write."""
    return _in_use.get(path) or _in_use.setdefault(path, CandidateCache(path))


def _shard_file(name: str) -> Path:
    return results.entry("shard", name)
