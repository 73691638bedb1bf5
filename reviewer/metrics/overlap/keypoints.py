"""Object keypoint similarity (OKS), which stands in for IoU."""

import math
from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.shapes import Keypoints
from reviewer.core.shapes.keypoints import BOX_SHARE
from reviewer.core.tables import Boxes, Labels
from reviewer.metrics.overlap.shaped import ShapeOverlap

_PAIRS_AT_ONCE = 2048


def keypoints_of(table: Boxes, rows: Ints) -> Keypoints:
    own = table.shapes.keypoints if table.shapes else None
    return Keypoints.blank(len(rows)) if own is None else own.take(rows)


class Poses:
    """Keypoints against those of labels, which have an `area` and `boxes`."""

    def __init__(self, one: Keypoints, other: Keypoints, area: Floats, boxes: Floats) -> None:
        width = max(one.points.shape[1], other.points.shape[1], 1)
        self._one, self._other, self._area = one, other, area + np.spacing(1)
        self._counts = one.counts, other.counts
        self._points = [
            np.ascontiguousarray(side.padded(width).transpose(2, 0, 1)[:2]) for side in (one, other)
        ]
        self.labelled: Bools = other.padded(width)[:, :, 2] > 0
        self._blank: Bools = np.logical_not(self.labelled.any(axis=1))
        self._around = np.concatenate([boxes[:, :2] - boxes[:, 2:], 3 * boxes[:, 2:]], axis=1)
        """A label with no labelled point forgives whatever lies in here."""
        skeletons = (*other.skeletons, *one.skeletons)
        self._variances = np.ones((len(skeletons) + 1, width))
        for row, skeleton in enumerate(skeletons):
            self._variances[row, : len(skeleton.sigmas)] = (2 * np.array(skeleton.sigmas[:width])) ** 2
        self._widest = max((sigma for skeleton in skeletons for sigma in skeleton.sigmas), default=0.0)

    def reach(self, floor: float) -> tuple[Floats, Floats]:
        """A mean reaches `floor` only if one of its points does."""
        margin = (2 * self._widest * np.sqrt(2 * self._area * -math.log(min(floor, 1))) + 1e-6)[:, None]
        held = np.where(self._blank[:, None], self._around, self._other.bounds())
        grown = np.concatenate([held[:, :2] - margin, held[:, 2:] + 2 * margin], axis=1)
        return np.nan_to_num(self._one.bounds(unlabelled=True)), grown

    def similarities(self, one: Ints, other: Ints) -> tuple[Floats, Floats]:
        """(pairs, most points) each point's similarity, and its squared distance in pixels."""
        points = self._points[0].take(one, axis=1)
        offsets = points - self._points[1].take(other, axis=1)
        if len(blank := np.flatnonzero(self._blank[other])):
            box, loose = self._around[other[blank]].T[:, :, None], points[:, blank]
            offsets[:, blank] = loose - np.clip(loose, box[:2], box[:2] + box[2:])
        offsets *= offsets
        squared, skeleton = offsets[0] + offsets[1], self._other.skeleton[other]
        borrowed = self._one.skeleton[one] + len(self._other.skeletons)
        scale = self._variances.take(np.where(skeleton < 0, borrowed, skeleton), axis=0)
        scale *= -2 * self._area[other, None]
        return np.exp(np.maximum(squared / scale, -100)), squared

    def iou(self, one: Ints, other: Ints, crowd: Bools, floor: float) -> Floats:
        """It is 0 between skeletons of different lengths."""
        count, other_count, oks = self._counts[0][one], self._counts[1][other], np.zeros(len(one))
        alike = np.flatnonzero((count > 0) & ((count == other_count) | (other_count == 0)))
        for first in range(0, len(alike), _PAIRS_AT_ONCE):
            part = alike[first : first + _PAIRS_AT_ONCE]
            used = self.labelled.take(other[part], axis=0)
            blank = np.flatnonzero(self._blank[other[part]])
            used[blank] = np.arange(used.shape[1]) < count[part[blank], None]
            weights = used.astype(np.float64)
            total = np.einsum("ij,ij->i", self.similarities(one[part], other[part])[0], weights)
            oks[part] = total / np.einsum("ij->i", weights)
        return oks


@dataclass(frozen=True)
class KeypointOverlap(ShapeOverlap):
    """The mean, over a label's labelled points, of exp(−d² / (2 · area · (2σ)²)). Crowds are no exception."""

    by_box: bool = False
    """The area is `BOX_SHARE` of the label's box, whatever its file states, as Ultralytics has it."""

    def compare(self, table: Boxes, rows: Ints, other: Boxes, other_rows: Ints) -> Poses:
        labels = keypoints_of(other, other_rows)
        if isinstance(other, Labels) and not self.by_box:
            area = other.area[other_rows] * labels.area_share
        else:
            area = self.area(other, other_rows) * BOX_SHARE
        return Poses(keypoints_of(table, rows), labels, area, other.xywh[other_rows])

    def label_area(self, labels: Labels) -> Floats:
        return labels.area * keypoints_of(labels, np.zeros(0, np.int64)).area_share

    def ignores(self, labels: Labels) -> Bools | bool:
        """Those with no labelled point."""
        own = labels.shapes.keypoints if labels.shapes else None
        return True if own is None else np.logical_not(own.labelled.any(axis=1))
