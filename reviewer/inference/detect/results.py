"""A model's boxes for each photo, as they are cached on disk and as `Predictions`."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from reviewer.core import cache
from reviewer.core.tables import Images, Predictions
from reviewer.inference.model_classes import ClassJoin

VERSION = 3
"""Part of every key. Raise it with any change to the boxes that a model gives.

Keys also hold the `repr` of `Feed` and `Selection`, so renaming those or their fields empties the cache.
"""
ROW = np.dtype([("xywh", "<f4", 4), ("score", "<f4"), ("cls", "<i4")])


class PhotoBoxes(msgspec.Struct, array_like=True, frozen=True, gc=False):
    size: tuple[int, int]
    """The photo's width and height."""
    rows: bytes
    """`ROW` records by falling score, with the model's own class numbers."""


class Timing(msgspec.Struct, frozen=True):
    """What really ran a model, and how long it has taken in all for how many photos."""

    device: str = ""
    seconds: float = 0.0
    photos: int = 0

    @property
    def per_photo(self) -> float | None:
        return self.seconds / self.photos if self.photos else None

    def of(self, photos: int) -> "Timing":
        """At the same rate."""
        return Timing(self.device, (self.per_photo or 0) * photos, photos) if photos else Timing()

    def __add__(self, later: "Timing") -> "Timing":
        return Timing(later.device or self.device, self.seconds + later.seconds, self.photos + later.photos)


class CachedRun(msgspec.Struct):
    """What one model with one set of settings has found in the photos under one folder."""

    timing: Timing = Timing()
    photos: dict[bytes, tuple[str, PhotoBoxes]] = {}
    """For each photo: its file's stamp when it was read, and its boxes."""


def as_predictions(
    images: Images, found: Mapping[int, PhotoBoxes], join_for: Callable[[int], ClassJoin]
) -> tuple[Predictions, ClassJoin]:
    """The boxes found in some images. `join_for` is given one more than the highest class among them."""
    done = np.array(order := sorted(found), np.int32)
    rows = np.frombuffer(b"".join([found[image].rows for image in order]), ROW)
    counts = np.array([len(found[image].rows) for image in order], np.intp) // ROW.itemsize
    sizes = np.array([found[image].size for image in order], np.float64).reshape(-1, 2)
    xywh = rows["xywh"].astype(np.float64)
    # The labels may have been drawn on a resized copy, or be in no pixels at all.
    scale = np.where(images.frames[done] > 0, images.frames[done] / sizes, 1.0)
    if (scale != 1).any():
        xywh *= np.tile(scale, 2).repeat(counts, axis=0)
    join = join_for(int(rows["cls"].max(initial=-1)) + 1)
    columns = [done.repeat(counts), join.index[rows["cls"]], xywh, rows["score"]]
    if (join.index < 0).any():
        columns = [column[columns[1] >= 0] for column in columns]
    return Predictions.build(images, join.classes, *columns), join


def common_folder(paths: Sequence[str]) -> str:
    folders = {os.path.dirname(path) for path in paths if path}
    try:
        return os.path.commonpath([os.path.abspath(folder) for folder in folders])
    except ValueError:  # there are none, or they are on several drives
        return ""


def entry(kind: str, *key: object) -> Path:
    return cache.entry(kind, VERSION, ROW.descr, *key)
