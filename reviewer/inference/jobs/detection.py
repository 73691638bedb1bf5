"""The pipeline's task of finding boxes: in each tile of a photo, and then in the whole."""

import tempfile
import threading
from dataclasses import dataclass, field

import numpy as np

from reviewer.inference.detect import candidates, masks, tiles
from reviewer.inference.detect.candidates import PhotoCandidates
from reviewer.inference.detect.detector import Detector
from reviewer.inference.detect.selection import Selection
from reviewer.inference.jobs.pipeline import Placed
from reviewer.inference.jobs.tile_queue import Piece
from reviewer.inference.jobs.work_queue import WorkQueue
from reviewer.inference.layouts.base import Floor
from reviewer.inference.runtime.network import Tensor


@dataclass
class _Gathered:
    """What a photo's tiles have given so far."""

    prototypes: Tensor
    """Those of all its tiles. They outweigh the photo, so they are mapped from a temporary file."""
    found: dict[int, Tensor] = field(default_factory=dict)
    rows: int = 0
    """In all that is `found`."""


class Detection:
    """A `Task` that puts each photo's candidates into the queue. `tile` is as for `tiles.cut`."""

    def __init__(self, detector: Detector, selection: Selection, queue: WorkQueue, tile: int | None) -> None:
        self.detector, self._selection, self._queue, self._tile = detector, selection, queue, tile
        self.network, self.size = detector.network, detector.profile.feed.size
        self.write, self.failed = detector.write, detector.failed
        self.floor, self.tiled = selection.floor, bool(tile)
        self._gathered: dict[int, _Gathered] = {}
        self._lock = threading.Lock()

    def cut(self, image: int, size: tuple[int, int]) -> list[tiles.Tile]:
        return tiles.cut(size, self.size, self._tile)

    def finish(self, outputs: list[Tensor], part: Placed) -> None:
        detector, selection, finished = self.detector, self._selection, {}
        found, image = detector.candidates(outputs, len(part), Floor(selection.floor))
        rows = candidates.as_records(found, selection.extras, self.size)
        for slot, own in enumerate(candidates.ranked(rows, image, len(part), selection.depth)):
            piece, one = part[slot][0], PhotoCandidates(part[slot][1], own)
            if selection.extras.shape == "mask":
                one = one._replace(prototypes=masks.packed(detector.prototypes(outputs)[slot])[None])
            if whole := self._gather(piece, one):
                finished[piece.photo.image] = whole
        if finished:
            self._queue.put(finished, selection)

    def _gather(self, piece: Piece, found: PhotoCandidates) -> PhotoCandidates | None:
        """Take a tile's candidates. The last of a photo's tiles gives back those of the whole photo."""
        (photo, number), depth = piece, self._selection.depth
        if len(photo.tiles) == 1:
            return found
        rows = candidates.from_tile(found, photo.tiles, number, photo.size, self._selection)
        with self._lock:
            if photo.image not in self._gathered:
                self._gathered[photo.image] = _Gathered(_room_for(found.prototypes, len(photo.tiles)))
            so_far = self._gathered[photo.image]
            so_far.prototypes[number : number + 1] = found.prototypes
            so_far.found[number] = rows
            so_far.rows += len(rows)
            if so_far.rows > 4 * depth:
                so_far.found = candidates.thinned(so_far.found, depth)
                so_far.rows = sum(map(len, so_far.found.values()))
            if len(so_far.found) < len(photo.tiles):
                return None
            del self._gathered[photo.image]
        in_order = [so_far.found[at] for at in sorted(so_far.found)]
        return candidates.joined(in_order, so_far.prototypes, photo.size, depth)


def _room_for(prototypes: Tensor, count: int) -> Tensor:
    if not prototypes.size:
        return prototypes.copy()
    with tempfile.TemporaryFile() as file:
        return np.asarray(np.memmap(file, prototypes.dtype, "w+", shape=(count, *prototypes.shape[1:])))
