"""A model's boxes for each photo, as they are cached on disk and as `Predictions`."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from reviewer.core import cache
from reviewer.core.arrays import Ints
from reviewer.core.shapes import Keypoints, Masks, Rotated, Shapes, Skeleton
from reviewer.core.tables import Labels, Predictions
from reviewer.inference.model_classes import ClassJoin
from reviewer.inference.profile import Extras

VERSION = 4
"""Part of every key. Raise it with any change to the boxes that a model gives.

Keys also hold the `repr` of `Feed` and `Selection`, so renaming those or their fields empties the cache.
"""
ROW = np.dtype([("xywh", "<f4", 4), ("score", "<f4"), ("cls", "<i4")])
MASK = np.dtype([("start", "<i4"), ("stop", "<i4"), ("area", "<i4")])
"""Where a box's string lies in `PhotoBoxes.runs`, and its number of pixels."""


class PhotoBoxes(msgspec.Struct, array_like=True, frozen=True, gc=False):
    size: tuple[int, int]
    """The photo's width and height."""
    rows: bytes
    """`ROW` records by falling score, with the model's own class numbers."""
    shapes: bytes = b""
    """For each row: a rotated box's corners or its keypoints' x, y and v, in float32; or a `MASK`."""
    runs: bytes = b""
    """The masks, as COCO's run-length strings."""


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
    labels: Labels, found: Mapping[int, PhotoBoxes], extras: Extras, join_for: Callable[[int], ClassJoin]
) -> tuple[Predictions, ClassJoin]:
    """What was found in some images. `join_for` is given one more than the highest class among them."""
    images, done = labels.images, np.array(order := sorted(found), np.int32)
    photos = [found[image] for image in order]
    rows = np.frombuffer(b"".join([photo.rows for photo in photos]), ROW)
    counts = np.array([len(photo.rows) for photo in photos], np.intp) // ROW.itemsize
    sizes = np.array([photo.size for photo in photos], np.float64).reshape(-1, 2)
    xywh, shapes = rows["xywh"].astype(np.float64), _shapes(photos, counts, extras, labels)
    # The labels may have been drawn on a resized copy, or be in no pixels at all.
    scale = np.where(images.frames[done] > 0, images.frames[done] / sizes, 1.0)
    if (scale != 1).any():
        scale, frames = scale.repeat(counts, axis=0), images.frames[done.repeat(counts)]
        xywh, shapes = xywh * np.tile(scale, 2), shapes and shapes.transformed(scale, 0 * scale, frames)
    join = join_for(int(rows["cls"].max(initial=-1)) + 1)
    columns = (
        done.repeat(counts),
        join.index[rows["cls"]],
        shapes.bounds() if shapes and shapes.derived else xywh,
    )
    table = Predictions.build(images, join.classes, *columns, rows["score"], shapes=shapes)
    return table.take(table.cls >= 0).renumbered() if (join.index < 0).any() else table, join


def _shapes(photos: Sequence[PhotoBoxes], counts: Ints, extras: Extras, labels: Labels) -> Shapes | None:
    """Keypoints are named and joined as the labels' are, if those have as many."""
    content = b"".join([photo.shapes for photo in photos])
    if extras.shape == "rotated":
        return Shapes(Rotated(np.frombuffer(content, "<f4").reshape(-1, 4, 2).astype(float)), derived=True)
    if extras.shape == "keypoints":
        count, known = extras.channels // extras.step, labels.shapes.skeletons if labels.shapes else ()
        skeleton = next((one for one in known if len(one.names) == count), Skeleton.of(count))
        points = np.frombuffer(content, "<f4").reshape(-1, count, 3).astype(float)
        return Shapes(keypoints=Keypoints(points, np.zeros(len(points), np.int64), (skeleton,)))
    if extras.shape == "mask":
        masks, texts = np.frombuffer(content, MASK), [photo.runs for photo in photos]
        base = np.cumsum([0, *map(len, texts)])[:-1].repeat(counts)
        spans = np.column_stack([base + masks["start"], base + masks["stop"]])
        size = np.array([photo.size for photo in photos], np.int32).reshape(-1, 2).repeat(counts, axis=0)
        return Shapes(mask=Masks.from_strings(b"".join(texts), spans, size, masks["area"].astype(float)))
    return None


def common_folder(paths: Sequence[str]) -> str:
    folders = {os.path.dirname(path) for path in paths if path}
    try:
        return os.path.commonpath([os.path.abspath(folder) for folder in folders])
    except ValueError:  # there are none, or they are on several drives
        return ""


def entry(kind: str, *key: object) -> Path:
    return cache.entry(kind, VERSION, ROW.descr, *key)
