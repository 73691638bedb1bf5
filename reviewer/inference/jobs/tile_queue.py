"""Decoding the waiting photos, and sharing out their tiles. A photo that is not cut up is one tile."""

import math
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Pixels
from reviewer.inference.detect import candidates
from reviewer.inference.detect.candidates import PhotoCandidates
from reviewer.inference.detect.selection import Selection
from reviewer.inference.detect.tiles import Tile, cut
from reviewer.inference.jobs.work_queue import WorkQueue, photo_size
from reviewer.inference.runtime.network import Tensor

MAX_HELD_PIXELS = 200_000_000
"""Of all the photos that are in memory at once, unless one alone has more."""
_STOP_SECONDS = 0.1


@dataclass(eq=False)
class _Photo:
    image: int
    size: tuple[int, int]
    tiles: list[Tile]
    urgent: bool
    held: int
    """Its share of `MAX_HELD_PIXELS`."""
    unread: int
    found: dict[int, Tensor] = field(default_factory=dict)
    rows: int = 0
    """In all that is `found`."""
    prototypes: Tensor | None = None
    """Those of all its tiles. They outweigh the photo, so they are mapped from a temporary file."""


class Piece(NamedTuple):
    """One tile of one photo."""

    photo: _Photo
    number: int


class TileQueue:
    """All workers take the tiles of the photos that are in memory, before any decodes another."""

    def __init__(
        self, queue: WorkQueue, shape: tuple[int, int], side: int | None, stop: threading.Event
    ) -> None:
        """`shape` and `side` are as for `tiles.cut`."""
        self._queue, self._shape, self._side, self._stop = queue, shape, side, stop
        self._waiting: deque[tuple[Piece, Pixels]] = deque()
        self._held = 0
        self._changed = threading.Condition(threading.Lock())

    def work(self, write: Callable[[Piece, Pixels], None]) -> Iterator[Piece]:
        """One worker's share. Each piece is yielded once `write` has copied its pixels."""
        while not self._stop.is_set() and (taken := self._queue.take()):
            image, urgent = taken
            pixels = self._pixels(image)
            yield from self._share(write, room=pixels)
            if not self._stop.is_set():
                self._decode(image, urgent, pixels)
            yield from self._share(write, room=0)
        yield from self._share(write, room=MAX_HELD_PIXELS, claim=False)

    def gather(self, piece: Piece, found: PhotoCandidates, selection: Selection) -> PhotoCandidates | None:
        """Take a tile's candidates. The last of a photo's tiles gives back those of the whole photo."""
        photo, number = piece
        if len(photo.tiles) == 1:
            return found
        rows = candidates.from_tile(found, photo.tiles, number, photo.size, selection)
        with self._changed:
            if photo.prototypes is None:
                photo.prototypes = _room_for(found.prototypes, len(photo.tiles))
            photo.prototypes[number : number + 1] = found.prototypes
            photo.found[number] = rows
            photo.rows += len(rows)
            if photo.rows > 4 * selection.depth:
                photo.found = candidates.thinned(photo.found, selection.depth)
                photo.rows = sum(map(len, photo.found.values()))
            if len(photo.found) < len(photo.tiles):
                return None
        tiles = [photo.found[at] for at in sorted(photo.found)]
        return candidates.joined(tiles, photo.prototypes, photo.size, selection.depth)

    def _share(
        self, write: Callable[[Piece, Pixels], None], room: int, claim: bool = True
    ) -> Iterator[Piece]:
        """Take tiles until none is waiting and there is `room` for more pixels."""
        while not self._stop.is_set():
            with self._changed:
                if not self._waiting:
                    if not (room and self._held) or self._held + room <= MAX_HELD_PIXELS:
                        self._held += room * claim
                        return
                    self._changed.wait(_STOP_SECONDS)
                    continue
                piece, pixels = self._waiting.popleft()
            write(piece, pixels)
            del pixels
            with self._changed:
                piece.photo.unread -= 1
                if not piece.photo.unread:
                    self._held -= piece.photo.held
                    self._changed.notify_all()
            yield piece

    def _pixels(self, image: int) -> int:
        """At least 1. The dataset's size spares opening the file, but may be that of a smaller copy."""
        images = self._queue.images
        stated = math.prod(images.size[image].tolist())
        return max(
            1, int(stated) if stated > 0 and not self._side else math.prod(photo_size(images, image) or ())
        )

    def _decode(self, image: int, urgent: bool, held: int) -> None:
        pixels, pieces = self._queue.read(image), []
        if pixels is not None:
            tiles = cut(size := (pixels.shape[1], pixels.shape[0]), self._shape, self._side)
            photo = _Photo(image, size, tiles, urgent, held, len(tiles))
            pieces = [
                (Piece(photo, n), pixels[t.top : t.bottom, t.left : t.right]) for n, t in enumerate(tiles)
            ]
        with self._changed:
            self._waiting.extend(pieces)
            self._held -= 0 if pieces else held
            self._changed.notify_all()


def _room_for(prototypes: Tensor, count: int) -> Tensor:
    if not prototypes.size:
        return prototypes.copy()
    with tempfile.TemporaryFile() as file:
        return np.asarray(np.memmap(file, prototypes.dtype, "w+", shape=(count, *prototypes.shape[1:])))
