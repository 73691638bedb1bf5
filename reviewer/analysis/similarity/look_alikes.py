"""More like this: the labels, predictions or photos that look most like some others."""

from typing import NamedTuple

import numpy as np

from reviewer.analysis.similarity.search import CropIndex
from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Boxes, Images
from reviewer.inference.embed.extract import crop_features
from reviewer.inference.embed.source import BUILT_IN, FeatureSource

TOP = 200
MOST_EXAMPLES = 32
"""A search takes time for each of its examples, so any more are left out."""


class Crops(NamedTuple):
    """Parts of photos. A box of NaN is the whole photo."""

    image: Ints
    xywh: Floats

    @classmethod
    def of(cls, *tables: Boxes) -> "Crops":
        return cls(np.concatenate([t.image for t in tables]), np.concatenate([t.xywh for t in tables]))

    @classmethod
    def of_photos(cls, image: Ints) -> "Crops":
        return cls(image, np.full((len(image), 4), np.nan))

    def take(self, rows: slice | Ints) -> "Crops":
        return Crops(self.image[rows], self.xywh[rows])

    def equals(self, other: "Crops") -> bool:
        return all(np.array_equal(a, b, equal_nan=True) for a, b in zip(self, other, strict=True))


class Finder:
    """Keeps the index of its last search, which serves again until a box changes. Safe on any thread."""

    def __init__(self, images: Images, source: FeatureSource = BUILT_IN) -> None:
        self.images, self.source = images, source
        self._last: tuple[Crops, CropIndex] | None = None

    def find(
        self,
        examples: Crops,
        among: Crops,
        top: int = TOP,
        progress: Progress = silent,
        groups: Ints | None = None,
    ) -> tuple[Ints, Floats]:
        """The rows of `among` that are likest to any example, likest first, and their similarities.

        With `groups`, each group of `among` gives its own `top`.
        """
        wanted = crop_features(self.images, *examples.take(slice(MOST_EXAMPLES)), self.source, progress)
        if not wanted.any():
            raise InputError(tr("There is no photo to compare with: it is missing, or cannot be read."))
        last = self._last
        if last is None or not last[0].equals(among):
            last = self._last = among, CropIndex(crop_features(self.images, *among, self.source, progress))
        rows, similarity = last[1].nearest(wanted, top, groups)
        return rows, similarity.astype(float)
