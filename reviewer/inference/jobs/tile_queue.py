"""Decoding the waiting photos, and sharing out their tiles. A photo that is not cut up is one tile."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from reviewer.core.arrays import Pixels
from reviewer.inference.detect.tiles import Tile
from reviewer.inference.jobs.work_queue import WorkQueue, photo_size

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


class Piece(NamedTuple):
    """One tile of one photo."""

    photo: _Photo
    number: int


class TileQueue:
    """All workers take the tiles of the photos that are in memory, before any decodes another."""

    def __init__(
        self,
        queue: WorkQueue,
        cut: Callable[[int, tuple[int, int]], list[Tile]],
        tiled: bool,
        stop: threading.Event,
    ) -> None:
        """`cut` and `tiled` are a `Task`'s."""
        self._queue, self._cut, self._tiled, self._stop = queue, cut, tiled, stop
        self._waiting: deque[tuple[Piece, Pixels]] = deque()
        self._held = 0
        self._bringing = 0
        """The workers that may yet decode a photo. The others stay to share its tiles."""
        self._changed = threading.Condition(threading.Lock())

    def work(self, write: Callable[[Piece, Pixels], None]) -> Iterator[Piece]:
        """One worker's share. Each piece is yielded once `write` has copied its pixels."""
        with self._changed:
            self._bringing += 1
        while not self._stop.is_set() and (taken := self._queue.take()):
            image, urgent = taken
            pixels = self._pixels(image)
            yield from self._share(write, partial(self._claim, pixels))
            if not self._stop.is_set():
                self._decode(image, urgent, pixels)
            yield from self._share(write, lambda: True)
        with self._changed:
            self._bringing -= 1
            self._changed.notify_all()
        yield from self._share(write, lambda: not self._bringing)

    def _claim(self, pixels: int) -> bool:
        fits = not self._held or self._held + pixels <= MAX_HELD_PIXELS
        self._held += pixels * fits
        return fits

    def _share(self, write: Callable[[Piece, Pixels], None], until: Callable[[], bool]) -> Iterator[Piece]:
        """Take tiles until none is waiting and `until`, which is called under the lock, holds."""
        while not self._stop.is_set():
            with self._changed:
                if not self._waiting:
                    if until():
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
            1, int(stated) if stated > 0 and not self._tiled else math.prod(photo_size(images, image) or ())
        )

    def _decode(self, image: int, urgent: bool, held: int) -> None:
        pixels, pieces = self._queue.read(image), []
        if pixels is not None:
            tiles = self._cut(image, size := (pixels.shape[1], pixels.shape[0]))
            photo = _Photo(image, size, tiles, urgent, held, len(tiles))
            pieces = [
                (Piece(photo, n), pixels[t.top : t.bottom, t.left : t.right]) for n, t in enumerate(tiles)
            ]
        with self._changed:
            self._waiting.extend(pieces)
            self._held -= 0 if pieces else held
            self._changed.notify_all()
