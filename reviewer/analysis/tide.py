"""TIDE's error types, and its rule for the type of a false positive, at any IoU threshold."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from reviewer.analysis.nearest import blocks, nearest_labels, remembered_nearest
from reviewer.analysis.terms import terms
from reviewer.core.arrays import Bools, Floats, Ints, concatenated, run_heads
from reviewer.core.i18n import later, tr
from reviewer.core.parallel import in_parallel
from reviewer.metrics.scorer import Scorer

BACKGROUND_IOU = 0.1


class Cause(IntEnum):
    WRONG_CLASS = 0
    LOCALISATION = 1
    BOTH = 2
    DUPLICATE = 3
    BACKGROUND = 4
    MISSED = 5
    LOW_CONFIDENCE = 6

    @property
    def key(self) -> str:
        """Its name in JSON."""
        return self.name.lower()

    @property
    def title(self) -> str:
        """Its name where boxes are scored."""
        return self.title_for("box")

    def title_for(self, shape: str) -> str:
        plain = _WORDS[self][0]
        return tr(plain if shape == "box" else _SHAPED_TITLES.get(self, plain), **terms(shape))

    def meaning_for(self, shape: str) -> str:
        return tr(_WORDS[self][1], **terms(shape))


_WORDS = {
    Cause.WRONG_CLASS: (later("Wrong class"), later("The {shape} is right, but its class is not.")),
    Cause.LOCALISATION: (
        later("Poor box"),
        later("The class is right, but the {shape} overlaps too little."),
    ),
    Cause.BOTH: (later("Class and box"), later("The {shape} partly overlaps a label of another class.")),
    Cause.DUPLICATE: (later("Duplicate"), later("A more confident prediction already found the label.")),
    Cause.BACKGROUND: (later("Background"), later("A prediction where nothing is labelled.")),
    Cause.MISSED: (later("Missed"), later("A label that no prediction finds, at any confidence.")),
    Cause.LOW_CONFIDENCE: (
        later("Low confidence"),
        later("A label that is found, but under the confidence threshold. This does not lower AP."),
    ),
}
_SHAPED_TITLES = {Cause.LOCALISATION: later("Poor {shape}"), Cause.BOTH: later("Class and {shape}")}

# By how well the best label overlaps (not at all, partly, enough): of the same class down, of another across.
_CAUSE = np.array(
    [
        [Cause.BACKGROUND, Cause.BOTH, Cause.WRONG_CLASS],
        [Cause.LOCALISATION, Cause.LOCALISATION, Cause.LOCALISATION],
        [Cause.DUPLICATE, Cause.DUPLICATE, Cause.WRONG_CLASS],
    ],
    np.int8,
)
_BLAMES_OTHER_CLASS = np.array([cause in (Cause.WRONG_CLASS, Cause.BOTH) for cause in Cause])


class Diagnosis(NamedTuple):
    """Per false positive."""

    cause: Ints
    label: Ints
    """The row of the label that decided the cause, or -1 for background."""


def iou_limits(iou: float) -> tuple[float, float]:
    """The IoU under which a box is on background, and the IoU that a match needs."""
    return min(BACKGROUND_IOU, iou / 2), min(iou, 1 - 1e-10)


def classify(best: Floats, nearest: Ints, iou: float) -> Diagnosis:
    """From each prediction's `best` IoU and `nearest` label, both (2, predictions): same class, other."""
    floor, needed = iou_limits(iou)
    band: Any = (best >= floor).view(np.int8) + (best >= needed).view(np.int8)
    cause = _CAUSE.take(band[0] * 3 + band[1])
    label = np.where(_BLAMES_OTHER_CLASS.take(cause), nearest[1], nearest[0])
    label[cause == Cause.BACKGROUND.value] = -1
    return Diagnosis(cause, label)


def diagnose(scorer: Scorer, iou: float, rows: Ints) -> Diagnosis:
    """The cause of each of these false positives, given as rising prediction rows."""
    floor = iou_limits(iou)[0]
    if scorer.protocol.shape == "mask":
        return classify(*remembered_nearest(scorer, floor, rows), iou)
    return concatenated(
        in_parallel(lambda part: classify(*nearest_labels(scorer, floor, part), iou), blocks(rows))
    )


def would_match(scorer: Scorer, rows: Ints, diagnosis: Diagnosis, unfound: Bools) -> Ints:
    """Which of these false positives would find an `unfound` label, were their class or box right.

    `unfound` is a mask of the labels. Of several on one label, only the most confident is returned.
    """
    near = np.flatnonzero(diagnosis.cause <= Cause.LOCALISATION.value)
    near = near[unfound[diagnosis.label[near]]]
    near = near[np.lexsort((-scorer.predictions.score[rows[near]], diagnosis.label[near]))]
    return near[run_heads(diagnosis.label[near])]
