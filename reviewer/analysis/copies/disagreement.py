"""Where the labels of two photos of one thing disagree, allowing for the flip, turn or crop between them."""

from collections import defaultdict, deque
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Bools, Floats
from reviewer.core.geometry import clip_boxes, from_corners, to_corners
from reviewer.core.i18n import tr
from reviewer.core.tables import Labels
from reviewer.metrics.overlap import box_pairs

SAME_BOX, SAME_OBJECT = 0.6, 0.2
"""The IoU at which two labels agree; and at which two of one class are the same object, boxed differently."""
LEAST_SEEN = 0.6
"""A label with less of itself in the other photo need not be labelled there."""


class Disagreement(NamedTuple):
    """Each label is a row of its own photo's labels."""

    only_a: list[int]
    only_b: list[int]
    other_class: list[tuple[int, int]]
    other_box: list[tuple[int, int]]

    @property
    def counts(self) -> dict[str, int]:
        return {name: len(rows) for name, rows in self._asdict().items()}

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    def rows(self, side: int) -> list[int]:
        """Those in dispute in photo `a` (0) or `b` (1)."""
        return [
            *(self.only_a, self.only_b)[side],
            *(pair[side] for pair in self.other_class + self.other_box),
        ]

    @property
    def text(self) -> str:
        """Empty if they agree."""
        texts = (
            tr("only in the first: {n}", n=len(self.only_a)),
            tr("only in the second: {n}", n=len(self.only_b)),
            tr("another class: {n}", n=len(self.other_class)),
            tr("another box: {n}", n=len(self.other_box)),
        )
        return ", ".join(text for text, rows in zip(texts, self, strict=True) if rows)


def disagreement(a: Labels, b: Labels, fit: Floats, *, still: bool) -> Disagreement:
    """Each side holds one image's labels, and `fit` maps the first's photo to the second's, in fractions.

    Shapes are compared by their upright bounds. Unless the two are `still`, objects may have moved, so
    any two labels of one class can stand for each other.
    """
    boxes_a, boxes_b = (side.xywh / np.tile(side.images.frames[side.image], 2) for side in (a, b))
    (a_in_b, seen_a), (b_in_a, seen_b) = (
        _carried(boxes_a, fit),
        _carried(boxes_b, np.linalg.inv(fit).astype(float)),
    )
    names_a, names_b = ([side.classes[cls] for cls in side.cls] for side in (a, b))
    # Rotating a photo grows its boxes, so the match is tried in both photos.
    touching = sorted(_touching(a_in_b, boxes_b) + _touching(boxes_a, b_in_a), reverse=True)
    left_a, left_b = set(range(len(a))), set(range(len(b)))

    def matched(least: float, same_class: bool) -> list[tuple[int, int]]:
        found = []
        for iou, one, other in touching:
            if (
                iou >= least
                and one in left_a
                and other in left_b
                and (names_a[one] == names_b[other]) == same_class
            ):
                left_a.remove(one)
                left_b.remove(other)
                found.append((one, other))
        return found

    matched(SAME_BOX, True)
    other_class, other_box = matched(SAME_BOX, False), matched(SAME_OBJECT, True)
    if not still:
        waiting = defaultdict[str, deque[int]](deque)
        for other in sorted(left_b):
            waiting[names_b[other]].append(other)
        for one in sorted(left_a):
            if waiting[names_a[one]]:
                left_a.remove(one)
                left_b.remove(waiting[names_a[one]].popleft())
    return Disagreement(
        [one for one in sorted(left_a) if seen_a[one]],
        [other for other in sorted(left_b) if seen_b[other]],
        other_class,
        [(one, other) for one, other in other_box if still and seen_a[one] and seen_b[other]],
    )


def _carried(boxes: Floats, fit: Floats) -> tuple[Floats, Bools]:
    """The boxes' bounds in the other photo, cut to it; and which are mostly inside it."""
    points = to_corners(boxes)[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] @ fit[:2, :2].T + fit[:2, 2]
    whole = from_corners(np.hstack([points.min(axis=1), points.max(axis=1)]))
    cut = clip_boxes(whole, np.ones(2))
    return cut, cut[:, 2:].prod(axis=1) >= LEAST_SEEN * whole[:, 2:].prod(axis=1)


def _touching(one: Floats, other: Floats) -> list[tuple[float, int, int]]:
    """The IoU and the rows of each two boxes that could be one object."""
    found = box_pairs(
        np.zeros(len(one), int), one * 1000, np.zeros(len(other), int), other * 1000, SAME_OBJECT
    )
    return list(zip(found.iou.tolist(), found.prediction.tolist(), found.label.tolist(), strict=True))
