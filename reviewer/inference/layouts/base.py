"""What a layout is: from a trial run of a model, to a decoder of its outputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from reviewer.core.arrays import Bools, Ints, run_heads
from reviewer.inference.profile import NO_EXTRAS, Extras, Feed
from reviewer.inference.runtime.network import Tensor
from reviewer.inference.settings import Anchors

MAX_CLASSES = 1 << 16
_USUAL_LISTED = 300
_STRIDES = (4, 8, 16, 32, 64)
_STRIDE_SETS = ((8, 16, 32), (8, 16, 32, 64), (4, 8, 16, 32), (4, 8, 16), (16, 32), (4, 8, 16, 32, 64))


class Candidates(NamedTuple):
    """Pairs of a box and a class, before NMS."""

    corners: Tensor
    """(candidates, 4) x1, y1, x2, y2 in pixels of the input."""
    score: Tensor
    cls: Ints
    best: Bools
    """No other class scores more for this box."""
    extras: Tensor
    """(candidates, channels) the values of its `Extras`."""

    def take(self, rows: Ints | Bools) -> "Candidates":
        return Candidates._make(column[rows] for column in self)


class Floor(NamedTuple):
    """Makes candidates of what scores more than `confidence`."""

    confidence: float

    def passing(
        self, corners: Tensor, scores: Tensor, extras: Tensor | None = None
    ) -> tuple[Candidates, Ints]:
        """The candidates among (boxes, 4) corners with (boxes, classes) scores, and the box of each."""
        box, cls = np.divmod(np.flatnonzero(scores > self.confidence), scores.shape[1])
        best, extras = scores.argmax(axis=1)[box] == cls, corners[:, :0] if extras is None else extras
        return Candidates(corners.take(box, axis=0), scores[box, cls], cls, best, extras[box]), box

    def by_class(self, corners: Tensor, scores: Tensor) -> Candidates:
        return self.passing(corners, scores)[0]

    def by_best_class(self, corners: Tensor, scores: Tensor) -> Candidates:
        found = self.by_class(corners, scores)
        return found.take(found.best)

    def listed(self, corners: Tensor, score: Tensor, cls: Tensor, extras: Tensor | None = None) -> Candidates:
        """The candidates among rows that each have one score and one class."""
        rows = np.flatnonzero((score > self.confidence) & (cls >= 0) & (cls < MAX_CLASSES))
        by_box = rows[np.lexsort((-score[rows], *corners[rows].T))]
        best = np.zeros(len(score), bool)
        best[by_box] = np.logical_or.reduce([run_heads(side) for side in corners[by_box].T])
        extras = corners[:, :0] if extras is None else extras
        return Candidates(corners[rows], score[rows], cls[rows].astype(np.intp), best[rows], extras[rows])


@dataclass(frozen=True)
class Trial:
    """What a model gave for one image, with all else that is known of it."""

    outputs: Sequence[Tensor]
    batch: int
    """How many copies of the image went in."""
    size: tuple[int, int]
    metadata: Mapping[str, Any]
    class_count: int | None
    """The number of class names, where there are any."""
    anchors: Anchors | None
    """The user's."""
    operators: Callable[[], frozenset[str]]

    @property
    def scale(self) -> Tensor:
        """What turns a box in fractions into pixels."""
        return np.array(self.size * 2, np.float32)

    def find(self, rank: int) -> int | None:
        """The only output of floats with this many dimensions."""
        found = [i for i, out in enumerate(self.outputs) if out.ndim == rank and out.dtype.kind == "f"]
        return found[0] if len(found) == 1 else None

    def allows(self, class_count: int) -> bool:
        return self.class_count in (None, class_count)

    def stride(self, rows: int, columns: int) -> int | None:
        """That of a feature map with this many cells down and across, if the input can give one."""
        return next((step for step in _STRIDES if (columns * step, rows * step) == self.size), None)

    def is_dense(self, table: Tensor) -> bool:
        """Whether a 2-D table has a row or column for each cell, or a row for each of its three anchors."""
        rows, columns = table.shape
        by_row = self.grids(rows) or (rows % 3 == 0 and self.grids(rows // 3))
        return bool(self.grids(columns) or (by_row and rows != _USUAL_LISTED))

    def grids(self, cells: int) -> list[tuple[int, int, int]]:
        """(stride, columns, rows) of the usual feature maps with this many cells in all, or nothing."""
        width, height = self.size
        for strides in _STRIDE_SETS:
            grids = [(stride, -(-width // stride), -(-height // stride)) for stride in strides]
            if sum(columns * rows for _, columns, rows in grids) == cells:
                return grids
        return []


@dataclass(frozen=True)
class Cells:
    """An output with some values for each cell. Most cells cannot reach the floor, and need not be read."""

    output: int
    channels: int
    channels_first: bool
    gate: slice
    """A cell is read only if one of these channels is over the floor."""
    read: Callable[[Tensor, Ints], tuple[Tensor, Tensor, Tensor]]
    """From some cells' (cells, channels) values and their numbers, to the arguments of `Floor.passing`."""

    def decode(self, outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        table = outputs[self.output][image]
        table = table.T if self.channels_first else table
        numbers = np.flatnonzero(np.fmax.reduce(table[:, self.gate], axis=1) > floor.confidence)
        values = table.T.take(numbers, axis=1).T if self.channels_first else table.take(numbers, axis=0)
        return floor.passing(*self.read(values, numbers))[0]


@dataclass(frozen=True)
class Decoder:
    """One way to read a model's outputs."""

    decode: Callable[[Sequence[Tensor], int, Floor], Candidates]
    """From a batch's outputs and an image's place in the batch."""
    plausible: bool
    """The trial's values and the metadata agree with it, and not only the shapes."""
    class_count: int | None
    needs_nms: bool = True
    nms_inside: bool = False
    anchors: Anchors = ()
    extras: Extras = NO_EXTRAS
    cells: Cells | None = None
    """Where `decode` is theirs, so that the graph can be cut to the cells that it would read."""


@dataclass(frozen=True)
class Layout:
    name: str
    title: str
    read: Callable[[Trial], Decoder | None]
    """None where the shapes rule this layout out."""
    feed: Feed = field(default_factory=Feed)
    feed_varies: bool = False
    """Models with these outputs differ in how they take a photo, so `feed` is only the usual way."""
