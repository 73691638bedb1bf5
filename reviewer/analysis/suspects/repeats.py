"""Labels that lie on another, though separate objects in this dataset seldom overlap so much."""

import numpy as np

from reviewer.analysis.suspects.candidates import Candidates, Kind, from_labels
from reviewer.analysis.suspects.features import SAME_BOX, overlap_of, unjudged
from reviewer.core.arrays import Floats, Ints
from reviewer.core.tables import Labels
from reviewer.metrics.shape_choice import choose_shape

CROWDED = 0.4
"""Two labels that overlap from this much up to `SAME_BOX` are separate objects in a crowd."""
COPIED = 0.95
"""Next to no separate objects overlap more than this."""
REPEAT_GAP = 0.06
"""The mean by which the IoU of a repeated label and its twin falls short of 1."""
REPEAT_SHARE, CROWDED_SHARE = 0.002, 0.005
"""The pairs of either sort that each label is expected to add, besides those that are counted."""
LEAST_ODDS = -0.5
"""Below these log odds none is raised, since the fix would more likely delete a real object."""


def repeated(labels: Labels, confirmed: Floats, class_blind: bool, shape: str) -> Candidates:
    """The odds fall in classes and places that are crowded, and where predictions have `confirmed` both."""
    overlap = overlap_of(labels, shape)
    judged = np.flatnonzero(~unjudged(labels, overlap))
    one, other, iou = overlap.pairs(labels, judged, labels, judged, CROWDED)
    one, other = judged[one], judged[other]
    same = labels.cls[one] == labels.cls[other]
    crowding = np.bincount(one, same & (iou < SAME_BOX), len(labels))
    copies = np.bincount(one, same & (iou >= COPIED) & (one > other), len(labels))
    weaker = np.where(
        same | (confirmed[one] == confirmed[other]), one > other, confirmed[one] < confirmed[other]
    )
    rows = np.flatnonzero(weaker & (iou >= SAME_BOX))
    one, other, iou, same = one[rows], other[rows], iou[rows], same[rows]

    def pairs_in_class(counted: Floats | Ints, share: float) -> Floats:
        return np.bincount(labels.cls, counted + share)[labels.cls[one]].astype(np.float64)

    # Densities of the gap to an IoU of 1. That of separate objects falls about as its square.
    gap = np.maximum(1 - np.minimum(iou, _outline_iou(labels, one, other, shape)), 0.02)
    repeats = pairs_in_class(copies, REPEAT_SHARE) * np.exp(-gap / REPEAT_GAP) / REPEAT_GAP
    separate = 3 * gap**2 / ((1 - CROWDED) ** 3 - (1 - SAME_BOX) ** 3)
    odds = np.log(repeats / (pairs_in_class(crowding / 2, CROWDED_SHARE) * separate))
    odds -= np.log1p(crowding[one] + crowding[other])

    low, high = np.sort([labels.cls[one], labels.cls[other]], axis=0).astype(np.int64)
    _, pairing, times = np.unique(low * len(labels.classes) + high, return_inverse=True, return_counts=True)
    odds -= np.where(same, 0, 4 + 2 * np.log(times[pairing]))  # classes that often coincide are deliberate
    odds -= 3 * ((np.minimum(confirmed[one], confirmed[other]) > 0) & (iou < 0.97) & (not class_blind))
    return from_labels(labels, Kind.REPEATED, one, odds, other).take(odds > LEAST_ODDS)


def _outline_iou(labels: Labels, one: Ints, other: Ints, scored: str) -> Floats:
    """Where boxes are `scored`, the labels' own shapes still tell two objects apart. It is 1 without them."""
    iou, shape = np.ones(len(one)), choose_shape(labels, [])
    if scored == "box" and shape != "box" and labels.shapes and len(one):
        overlap = overlap_of(labels, shape)
        shaped = labels.shapes.present & ~unjudged(labels, overlap)
        rows = np.flatnonzero(shaped[one] & shaped[other])
        iou[rows] = overlap.between(labels, one[rows], labels, other[rows])
    return iou
