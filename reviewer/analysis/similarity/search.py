"""How alike crops are: the cosine of their features, seen from the mean of all."""

from collections.abc import Iterator

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.inference.embed.vectors import WIDTH, Codes, Vectors, unit

_BLOCK = 1024
"""This many codes are widened to floats at a time, so that they stay in the processor's cache."""


class CropIndex:
    """Some crops' codes, ready to be searched. It adds 9 bytes to each. Any thread may read it."""

    def __init__(self, codes: Codes) -> None:
        self.codes = codes
        lengths, total = np.zeros(len(codes), np.float32), np.zeros(WIDTH)
        for rows, block in self._blocks():
            lengths[rows] = np.sqrt(np.einsum("nd,nd->n", block, block))
            total += (1 / np.maximum(lengths[rows], 1)) @ block
        self.seen = lengths > 0
        """False for a crop whose photo could not be read."""
        self._lengths = np.maximum(lengths, 1)
        # Counting one more keeps the mean off the crops themselves, even if all are the same.
        self._mean = (total / (np.count_nonzero(self.seen) + 1)).astype(np.float32)
        along = np.zeros(len(codes), np.float32)
        for rows, block in self._blocks():
            along[rows] = block @ self._mean / self._lengths[rows]
        self._distances = np.sqrt(np.maximum(1 - 2 * along + self._mean @ self._mean, 1e-12))

    def __len__(self) -> int:
        return len(self.codes)

    def vectors(self, codes: Codes) -> Vectors:
        """Any codes as unit vectors from the mean, whose products are similarities."""
        return unit(unit(codes.astype(np.float32)) - self._mean)

    def likeness(self, queries: Codes) -> Vectors:
        """Each crop's similarity to the likest of some others, from −1 to 1. An unseen one has −1."""
        wanted, best = self.vectors(queries[queries.any(axis=1)]), np.empty(len(self), np.float32)
        offsets = wanted @ self._mean
        for rows, block in self._blocks():
            best[rows] = (wanted @ block.T / self._lengths[rows] - offsets[:, None]).max(axis=0, initial=-2)
        return np.where(self.seen, (best / self._distances).clip(-1, 1), np.float32(-1))

    def nearest(self, queries: Codes, top: int, groups: Ints | None = None) -> tuple[Ints, Vectors]:
        """The rows of the `top` likest crops, likest first, and their similarities.

        `groups` puts each crop in one of a few, numbered from 0. Each then gives its own `top`.
        """
        likeness, parts = self.likeness(queries), []
        for group in range(1 if groups is None else groups.max(initial=0) + 1):
            rows = np.flatnonzero(self.seen if groups is None else self.seen & (groups == group))
            parts.append(rows[np.argpartition(-likeness[rows], top)[:top]] if top < len(rows) else rows)
        rows = np.concatenate(parts)
        rows = rows[np.lexsort((rows, -likeness[rows]))]
        return rows, likeness[rows]

    def _blocks(self) -> Iterator[tuple[slice, Vectors]]:
        for start in range(0, len(self), _BLOCK):
            rows = slice(start, start + _BLOCK)
            yield rows, self.codes[rows].astype(np.float32)
