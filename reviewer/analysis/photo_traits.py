"""How bright and how sharp each photo is."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from reviewer.core import cache, photos
from reviewer.core.arrays import Floats
from reviewer.core.errors import InputError
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Images

SIDE = 320
"""Every photo is measured with its long side at this size, so that resolutions compare."""
BATCH = 256
"""How many photos share a cache entry, and so how much work a cancelled run can lose."""
VERSION = 1
MEASURED_UNASKED = 5000
"""More photos than this take over five seconds."""


@dataclass(frozen=True, eq=False)
class Traits:
    """Per image; NaN where there is no readable photo."""

    brightness: Floats
    """The mean grey level, from 0 to 1."""
    sharpness: Floats
    """The spread of the Laplacian over that of the grey levels, so that exposure does not change it."""


def photo_traits(images: Images, progress: Progress = silent) -> Traits:
    """Measure every photo, or recall it from the cache. Safe on any thread."""
    table = np.full((len(images), 2), nan)
    for first in range(0, len(images), BATCH):
        paths = list(images.paths[first : first + BATCH])
        if any(paths):
            table[first : first + BATCH] = _batch(paths, first, len(images), progress)
        progress(first + len(paths), len(images))
    return Traits(table[:, 0], table[:, 1])


def even_sample(rows: Sequence[int], most: int) -> set[int]:
    count = min(len(rows), most)
    return {rows[place * len(rows) // count] for place in range(count)}


def sample_traits(images: Images, rows: Container[int], progress: Progress = silent) -> Traits:
    """Measure only these photos. The others are in no slice by brightness or blur."""
    paths = [path if row in rows else "" for row, path in enumerate(images.paths)]
    return photo_traits(replace(images, paths=paths), progress)


def _batch(paths: list[str], done: int, total: int, progress: Progress) -> Floats:
    entry = cache.entry("traits", VERSION, SIDE, [(path, cache.stamp_or_absent(path)) for path in paths])
    if (known := cache.load(entry, np.ndarray)) is not None:
        return known

    def measure(row: int) -> tuple[float, float]:
        progress(done + row, total)
        return _measure(paths[row]) if paths[row] else (nan, nan)

    table = np.array(in_parallel(measure, range(len(paths))))
    cache.store(entry, table)
    return table


def _measure(path: str) -> tuple[float, float]:
    import cv2

    try:
        longest = max(photos.header(path)[:2])
        pixels = photos.decode(path, shrink=next((n for n in (8, 4, 2) if longest >= SIDE * n), 1))
    except InputError:
        return nan, nan
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    height, width = (max(round(side * SIDE / max(grey.shape)), 1) for side in grey.shape)
    grey = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    mean, spread = cv2.meanStdDev(grey)
    detail = cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1]
    return mean.item() / 255, detail.item() / max(spread.item(), 1.0)
