"""Choosing which of a network's candidates to keep."""

import cv2
import numpy as np

from reviewer.core.arrays import Ints
from reviewer.inference.layouts.base import Candidates
from reviewer.inference.network import Tensor
from reviewer.inference.selection import Selection

MAX_CANDIDATES = 30_000


def select(found: Candidates, selection: Selection, needs_nms: bool) -> Candidates:
    """At most `max_boxes` candidates, by falling score."""
    sides = found.corners[:, 2:] - found.corners[:, :2]
    sound = (sides[:, 0] > 0) & (sides[:, 1] > 0) & np.isfinite(sides[:, 0] + sides[:, 1] + found.score)
    rows = np.flatnonzero(sound)
    rows = rows[
        np.argsort(-found.score[rows], kind="stable")[: max(MAX_CANDIDATES, 10 * selection.max_boxes)]
    ]
    cls = found.cls.copy()
    for merged, into in selection.merges:
        cls[found.cls == merged] = into
    if needs_nms or selection.merges:
        boxes = np.concatenate([found.corners[:, :2], sides], axis=1, dtype=np.float64)
        rows = rows[suppress(boxes[rows], cls[rows], selection.iou, selection.max_boxes)]
    rows = rows[: selection.max_boxes]
    return Candidates(found.corners[rows], found.score[rows], cls[rows])


def suppress(xywh: Tensor, cls: Ints, iou: float, limit: int) -> Ints:
    """Greedy NMS within each class, of boxes in order of falling score. Returns the first `limit` kept.

    A box's fate depends only on better ones, so the tail is looked at only while too few are kept.
    """
    kept = np.zeros(0, np.intp)
    seen = 0
    while len(kept) < limit and seen < len(cls):
        upto = min(len(cls), max(2 * seen, 4 * limit))
        rows = np.concatenate([kept, np.arange(seen, upto)])
        rows = rows[np.argsort(cls[rows], kind="stable")]
        groups = np.split(rows, np.flatnonzero(np.diff(cls[rows])) + 1)
        kept = np.sort(np.concatenate([_survivors(xywh, group, iou) for group in groups]))
        seen = upto
    return kept[:limit]


def _survivors(xywh: Tensor, rows: Ints, iou: float) -> Ints:
    if len(rows) == 1:
        return rows
    ranks: Tensor = np.arange(len(rows), 0, -1, dtype=np.float32)
    return rows[np.asarray(cv2.dnn.NMSBoxes(xywh[rows], ranks, 0.0, iou))]  # type: ignore[arg-type]
