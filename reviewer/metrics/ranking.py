"""All that scoring needs from the predictions alone, and so keeps through label edits."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from reviewer.core.arrays import Floats, Ints, run_heads
from reviewer.core.lazy import lazy
from reviewer.core.parallel import in_parallel
from reviewer.core.tables import Predictions
from reviewer.metrics.confidence import Limits, picked_for
from reviewer.metrics.matcher import size_bits
from reviewer.metrics.ordering import order_by_score
from reviewer.metrics.overlap import Overlap
from reviewer.metrics.protocols import Protocol

BLOCK = 1 << 17
"""About how many predictions are worked on together: few enough to stay in the processor's cache."""


class Ranking:
    """The predictions by class, then falling score; ties go as the protocol says."""

    order: Ints
    """The prediction row at each position."""
    position: Ints
    """The position of each prediction row."""

    def __init__(self, predictions: Predictions, cls: Ints, protocol: Protocol, overlap: Overlap) -> None:
        self.predictions, self.cls, self.max_dets, self.overlap = predictions, cls, protocol.max_dets, overlap
        self._place = predictions.place if protocol.ties == "file" else None
        self.class_count = int(cls.max(initial=0)) + 1
        edges = sorted({0, *predictions.image[BLOCK::BLOCK].tolist(), len(predictions.images)})
        self.blocks = list(pairwise(edges)) or [(0, 0)]
        """Ranges of images that together cover the dataset."""
        self.depth = np.empty(len(cls), np.int32)
        """How many predictions of the same image and class come before each row."""
        self.sizes = np.empty(len(cls), np.uint8)
        """The `size_bits` of each row; 0 past the cap."""
        steps: list[Callable[[], None]] = [self._rank, *(partial(self._measure, *b) for b in self.blocks)]
        in_parallel(lambda step: step(), steps, worthwhile=len(self.blocks) > 1)

        sizes = np.zeros((len(cls) // 64 + 1) * 64, np.uint8)
        self.sizes.take(self.order, out=sizes[: len(cls)], mode="clip")
        self._members = np.stack(
            [np.packbits(sizes & (1 << s), bitorder="little").view("<u8") for s in range(4)]
        )
        per_word = np.bitwise_count(self._members)
        self._before = np.cumsum(per_word, axis=1, dtype=np.int32) - per_word
        self._confident_counts: tuple[Limits, Ints] | None = None

    def _rank(self) -> None:
        if self._place is None:
            order = order_by_score(self.cls, self.class_count, self.predictions.score)
        else:
            order = np.lexsort((self._place, -self.predictions.score, self.cls))
        self.position = np.empty(len(order), np.int32)
        self.position[order] = np.arange(len(order), dtype=np.int32)
        self.order = order
        self._starts = np.searchsorted(
            self.cls, np.arange(self.class_count + 1, dtype=self.cls.dtype), sorter=order
        )

    def _measure(self, first: int, last: int) -> None:
        rows = self.predictions.in_images(first, last)
        group = (self.predictions.image[rows] - np.int64(first)) * self.class_count + self.cls[rows]
        order = order_by_score(group, (last - first) * self.class_count, self.predictions.score[rows])
        heads = np.flatnonzero(run_heads(group.take(order))).astype(np.int32)
        depth = self.depth[rows]
        depth[order] = np.arange(len(order), dtype=np.int32) - heads.repeat(np.diff(heads, append=len(order)))
        self.sizes[rows] = size_bits(self.overlap.area(self.predictions, rows))
        if self.max_dets is not None:
            self.sizes[rows] *= depth < self.max_dets

    def starts(self, class_count: int) -> Ints:
        """Class `c` holds positions `starts[c]:starts[c + 1]`."""
        return self._starts.take(np.arange(class_count + 1), mode="clip")

    def count_before(self, size: int, positions: Ints) -> Ints:
        """How many predictions within the cap and the size range lie before each position."""
        word = (positions >> 6).astype(np.intp)
        below = (np.uint64(1) << (positions & 63).astype(np.uint64)) - np.uint64(1)
        count: Ints = self._before[size].take(word) + np.bitwise_count(self._members[size].take(word) & below)
        return count

    def confident_counts(self, conf: Limits, class_count: int) -> Ints:
        """How many predictions of each class have a score ≥ `conf`."""
        known = self._confident_counts
        if known is None or not np.array_equal(known[0], conf):
            above = self.cls.compress(self.predictions.score >= picked_for(conf, self.cls))
            known = self._confident_counts = conf, np.bincount(above, minlength=self.class_count)
        return np.append(known[1], np.zeros(class_count, np.int64))[:class_count]

    def rising_scores(self, cls: int | None) -> Floats:
        """The sorted scores of one class, or of all."""
        if cls is None:
            return self._pooled
        first, last = self._starts.take([cls, cls + 1], mode="clip")
        return self._by_class[first:last][::-1].copy()

    @lazy
    def best_rows(self) -> Ints:
        """The row of the best prediction of each image and class, in ranking order."""
        return self.order.compress((self.depth == 0).take(self.order))

    @lazy
    def _by_class(self) -> Floats:
        return self.predictions.score.take(self.order)

    @lazy
    def _pooled(self) -> Floats:
        return np.sort(self.predictions.score)
