"""Choosing which of a network's candidates to keep.

A whole batch is done at once, in a few large NumPy and ONNX Runtime calls that release the GIL.
"""

from functools import cache
from typing import Any

import numpy as np

from reviewer.core.arrays import Ints, run_heads
from reviewer.inference.detect.selection import Selection
from reviewer.inference.layouts.base import Candidates
from reviewer.inference.runtime import providers
from reviewer.inference.runtime.network import Tensor

_GROUP_SIZES = 4 ** np.arange(2, 10)


def select(found: Candidates, image: Ints, selection: Selection) -> tuple[Candidates, Ints]:
    """At most `max_boxes` of each image's candidates, and their images. All go by image, then score."""
    wanted = found.score > selection.min_confidence
    rows = np.flatnonzero(wanted & found.best if selection.best_class_only else wanted)
    if len(rows) > selection.depth:
        rows = rows[ranks(image[rows]) < selection.depth]
    cls = found.cls.astype(np.intp)
    for merged, into in selection.merges:
        cls[found.cls == merged] = into
    if selection.iou is not None:
        rows = rows[suppress(found.corners[rows], image[rows], cls[rows], selection.iou, selection.max_boxes)]
    rows = rows[ranks(image[rows]) < selection.max_boxes]
    return found._replace(cls=cls).take(rows), image[rows]


def suppress(corners: Tensor, image: Ints, cls: Ints, iou: float, limit: int) -> Ints:
    """Greedy NMS within each image and class, of boxes in order of image and then of falling score.

    Returns the rows kept, which are right up to the first `limit` of each image. A box's fate depends only
    on better ones, so an image's tail is looked at only while too few are kept.
    """
    corners = corners.astype(np.float32, copy=False)
    rank, group = ranks(image), image * (cls.max(initial=0) + 1) + cls
    kept, short = np.zeros(len(cls), bool), np.ones(len(cls), bool)
    seen, upto = 0, 4 * limit
    while (fresh := short & (seen <= rank) & (rank < upto)).any():
        rows = np.flatnonzero(fresh | (short & kept))
        rows = rows[np.argsort(group[rows], kind="stable")]
        kept[rows[_survivors(corners.take(rows, axis=0), group[rows], iou, limit)]] = True
        short = (np.bincount(image, kept) < limit)[image]
        seen, upto = upto, 2 * upto
    return np.flatnonzero(kept)


def _survivors(corners: Tensor, group: Ints, iou: float, limit: int) -> Ints:
    """NMS within each run of equal `group`. Runs of like length are padded into one table and one call."""
    starts = np.flatnonzero(run_heads(group))
    sizes = np.diff(starts, append=len(group))
    bucket = np.searchsorted(_GROUP_SIZES, sizes)
    settings = {"limit": np.array([limit], np.int64), "iou": np.array([iou], np.float32)}
    survivors = []
    for alike in (bucket == number for number in np.unique(bucket)):
        start, place = starts[alike], np.arange(sizes[alike].max())
        table = corners.take(start[:, None] + place, axis=0, mode="clip")
        order = (sizes[alike, None, None] - place).astype(np.float32)  # 0 or less in the padding
        (places,) = _session().run(None, {"corners": table, "ranks": order, **settings})
        survivors.append(start[places[:, 0]] + places[:, 2])
    return np.concatenate(survivors)


def ranks(image: Ints) -> Ints:
    """Each row's place among the rows of its image, given sorted images."""
    counts = np.bincount(image)
    return np.arange(len(image)) - (np.cumsum(counts) - counts)[image]


@cache
def _session() -> Any:
    return providers.open_session(providers.built_in("nms"), "cpu")
