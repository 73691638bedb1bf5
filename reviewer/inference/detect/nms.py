"""Choosing which of a network's candidates to keep.

A whole batch is done at once, in a few large NumPy and ONNX Runtime calls that release the GIL.
"""

from functools import cache
from typing import Any

import numpy as np

from reviewer.core.arrays import Ints, run_heads
from reviewer.core.shapes import Rotated
from reviewer.inference.detect.selection import Selection
from reviewer.inference.runtime import providers
from reviewer.inference.runtime.network import Tensor

_GROUP_SIZES = 4 ** np.arange(2, 10)


def select(found: Tensor, image: Ints, selection: Selection) -> tuple[Ints, Ints]:
    """The rows to keep of candidates' records that go by image, then falling score; and their classes."""
    wanted = found["score"] > selection.min_confidence
    rows = np.flatnonzero(wanted & found["best"] if selection.best_class_only else wanted)
    if len(rows) > selection.depth:
        rows = rows[ranks(image[rows]) < selection.depth]
    cls = found["cls"].astype(np.intp)
    for merged, into in selection.merges:
        cls[found["cls"] == merged] = into
    if selection.iou is not None and selection.extras.shape == "rotated":
        rows = rows[suppress_rotated(found["points"][rows], image[rows], cls[rows], selection.iou)]
    elif selection.iou is not None:
        rows = rows[
            suppress(found["corners"][rows], image[rows], cls[rows], selection.iou, selection.max_boxes)
        ]
    rows = rows[ranks(image[rows]) < selection.max_boxes]
    return rows, cls[rows]


def suppress_rotated(corners: Tensor, image: Ints, cls: Ints, iou: float) -> Ints:
    """Ultralytics' fast NMS of (boxes, 4, 2): any better box, kept or not, suppresses by ProbIoU."""
    from reviewer.metrics.overlap.rotated import Gaussians
    from reviewer.metrics.overlap.shaped import close_pairs

    boxes, group = Rotated(corners.astype(np.float64)), image * (cls.max(initial=0) + 1) + cls
    kept = np.ones(len(cls), bool)
    for one, other, _ in (
        close_pairs(Gaussians(boxes, boxes), group, group, max(iou, 1e-6)) if len(cls) else ()
    ):
        kept[one[one > other]] = False
    return np.flatnonzero(kept)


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
