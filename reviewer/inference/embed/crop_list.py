"""The crops that features are wanted for, and those that are known so far."""

import numpy as np

from reviewer.core.arrays import Floats, Ints, run_heads
from reviewer.core.geometry import to_corners
from reviewer.core.tables import Images
from reviewer.inference.embed.feature_cache import FeatureCache
from reviewer.inference.embed.vectors import Vectors, encoded
from reviewer.inference.jobs.work_queue import photo_size

_STEPS = np.iinfo(np.uint16).max
"""Corners are rounded to this many steps of the photo's side."""


class CropList:
    """It starts from the cache. Several threads may `put` different crops at once."""

    def __init__(self, source: object, images: Images, image: Ints, xywh: Floats) -> None:
        """`source` is as for `FeatureCache`. A box of NaN is the whole photo."""
        frames = images.frames.copy()
        for row in np.unique(image[np.isnan(frames[image, 0])]).tolist():
            frames[row] = (images.paths[row] and photo_size(images, row)) or 1
        fractions = to_corners(xywh) / np.tile(np.maximum(frames[image], 1), 2)
        fractions = np.where(np.isnan(fractions), (0, 0, 1, 1), fractions).clip(0, 1)
        self._corners = np.rint(fractions * _STEPS).astype(np.uint16)
        self._cache = FeatureCache(source, images, image, self._corners)
        self.codes, known = self._cache.read()
        self._unsaved = np.zeros(len(image), bool)
        rows = np.flatnonzero(~known & np.array([bool(path) for path in images.paths], bool)[image])
        rows = rows[np.argsort(image[rows], kind="stable")]
        starts = np.flatnonzero(run_heads(image[rows]))
        self.waiting = dict(zip(image[rows[starts]].tolist(), np.split(rows, starts)[1:], strict=True))
        """By image: its crops that were not cached."""
        self.total, self.done = len(rows), 0

    def corners(self, rows: Ints) -> Floats:
        """(rows, 4) in fractions of the photo."""
        return np.asarray(self._corners[rows] / _STEPS)

    def put(self, rows: Ints, vectors: Vectors) -> None:
        self.codes[rows] = encoded(vectors)
        self._unsaved[rows] = True
        self.done += len(rows)

    def save(self) -> None:
        rows = np.flatnonzero(self._unsaved)
        self._unsaved[rows] = False
        self._cache.write(self.codes, rows)
