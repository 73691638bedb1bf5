"""The one test between readings of a file: how many confident predictions land on a label, and how well."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, ranges, run_heads
from reviewer.core.errors import AmbiguousInput
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Labels
from reviewer.formats.options.inputs import flag
from reviewer.formats.rows import inverted, outside, to_xywh
from reviewer.metrics.overlap import box_iou

Name = TypeVar("Name", bound=Hashable)

SAMPLE = 2000
CONFIDENT = 0.25
LANDS = 0.5
"""The IoU from which a box has landed on a label."""
_TIGHTER = 0.03
"""A smaller difference in IoU says nothing for either reading."""
_MAX_PAIRS = 400_000
_FEWEST_BOXES = 24

MEANINGS = {
    "xywh": later("left, top, width, height"),
    "xyxy": later("left, top, right, bottom"),
    "cxcywh": later("centre x, centre y, width, height"),
    "cxcywhr": later("centre x, centre y, width, height, radians clockwise"),
    "cxcywhd": later("centre x, centre y, width, height, degrees clockwise"),
    "yxhw": later("top, left, height, width"),
    "yxyx": later("top, left, bottom, right"),
    "cycxhw": later("centre y, centre x, height, width"),
    "pixels": later("pixels"),
    "fractions": later("fractions of the image"),
    "first": later("the first column"),
    "second": later("the second column"),
    "fifth": later("the fifth column"),
    "last": later("the last column"),
    "none": later("no column"),
}


@dataclass(frozen=True)
class Reading:
    """How well one way of reading a file fits the labels."""

    fit: Floats
    """For each box of a sample read this way, its IoU with the label that it lands on, or 0."""
    valid: bool = True
    """Nothing else in the file speaks against it."""

    @property
    def votes(self) -> int:
        return int(np.count_nonzero(self.fit))

    @property
    def percent(self) -> int:
        return round(100 * self.votes / max(len(self.fit), 1))

    def against(self, other: "Reading") -> tuple[int, int]:
        """On how many boxes this fits better, and on how many worse. The boxes need not be the same."""
        count = min(len(self.fit), len(other.fit))
        gain = self.fit[:count] - other.fit[:count]
        return int(np.count_nonzero(gain > _TIGHTER)), int(np.count_nonzero(gain < -_TIGHTER))

    def beats(self, other: "Reading") -> bool:
        """By more than chance, on the boxes where the two differ: four to none is the least."""
        won, lost = self.against(other)
        deviations = (won - lost) / math.sqrt(max(won + lost, 1))
        return (deviations >= 2 and won >= 2 * lost) or (deviations >= 4 and won >= 1.3 * lost)

    def outdoes(self, other: "Reading") -> bool:
        """Most boxes land and none fits worse, which is all that a handful of boxes can show."""
        won, lost = self.against(other)
        return self.percent >= 50 and won > lost == 0


def decide(readings: Mapping[Name, Reading], usual: Name | None) -> list[Name]:
    """The readings that the evidence leaves: one if it decides.

    The usual reading stands unless another clearly beats it, so that a model's few real mistakes are
    never explained away as a file's quirk.
    """
    left = {name: r for name, r in readings.items() if not any(other.beats(r) for other in readings.values())}
    left = left or dict(readings)
    most = max(reading.votes for reading in left.values())
    if usual is not None and usual in left and (left[usual].valid or left[usual].votes == most > 0):
        return [usual]
    left = {n: r for n, r in left.items() if not any(other.outdoes(r) for other in left.values())} or left
    best_valid = max((reading.votes for reading in left.values() if reading.valid), default=-1)
    tied = [name for name, reading in left.items() if reading.valid or reading.votes > best_valid]
    return [usual] if usual is not None and usual in tied else tied


def undecided(path: object, option: str, choices: Sequence[str]) -> AmbiguousInput:
    text = tr(
        "{path} can be read in several ways, and the data cannot decide. Set {option} to one of: {choices}.",
        path=path,
        option=flag(option),
        choices=", ".join(choices),
    )
    return AmbiguousInput(text, option, choices)


def sample_of(count: int, score: Floats | None = None, least: int = 50, among: Bools | None = None) -> Ints:
    """Confident rows from all over a file, or its `least` best. Any first few are as widely spread."""
    rows = np.arange(0, count, count // (50 * SAMPLE) | 1)
    rows = rows if among is None else rows[among[rows]]
    if score is not None:
        confident = rows[score[rows] >= CONFIDENT]
        rows = confident if len(confident) >= least else rows[np.argsort(-score[rows], kind="stable")[:least]]
    rows = rows[:: len(rows) // SAMPLE + 1]
    golden_steps = np.arange(len(rows)) * (math.sqrt(5) - 1) / 2 % 1
    return rows[np.argsort(golden_steps)]


class Targets:
    """The labels that a sample's boxes could land on: all those of each box's image, whatever their class.

    Where images are so dense that this makes too many `pairs`, only the first `count` boxes are tried.
    """

    def __init__(self, labels: Labels, image: Ints, pairs: int = _MAX_PAIRS) -> None:
        counts = np.where(image >= 0, np.diff(labels.starts)[image], 0)
        self.count = min(max(int(np.searchsorted(np.cumsum(counts), pairs)), _FEWEST_BOXES), len(image))
        self._labels, self._image, counts = labels, image[: self.count], counts[: self.count]
        self._box = np.repeat(np.arange(self.count), counts)
        self._label = ranges(labels.starts[self._image], counts)
        self._label_boxes = labels.xywh[self._label]
        self._heads = np.flatnonzero(run_heads(self._box))

    def fit(self, boxes: Floats) -> Floats:
        """`Reading.fit` of (..., boxes, 4), so that many readings can be tried at once."""
        fit = np.zeros((*boxes.shape[:-2], self.count))
        if len(self._box):
            best = np.maximum.reduceat(self._overlaps(boxes), self._heads, axis=-1)
            fit[..., self._box[self._heads]] = best
        return fit

    def landed(self, boxes: Floats) -> tuple[Ints, Ints]:
        """The boxes that land on a label, and the row of the label that each overlaps most."""
        overlap = self._overlaps(boxes)
        close = np.flatnonzero(overlap)
        close = close[np.lexsort((-overlap[close], self._box[close]))]
        best = close[run_heads(self._box[close])]
        return self._box[best], self._label[best]

    def by_chance(self, boxes: Floats) -> Reading:
        """How the boxes fit other images' labels, which is what a wrong reading can expect."""
        images, which = np.unique(self._image, return_inverse=True)
        other, frame = np.roll(images, len(images) // 2)[which], self._labels.images.frames
        scale = np.nan_to_num(frame[other] / frame[self._image], nan=1.0)
        moved = _finite(boxes[: self.count]) * np.tile(scale, 2)
        if len(images) == 1:  # With no other image, the boxes' mirror image serves.
            moved[:, :2] = frame[self._image] - moved[:, :2] - moved[:, 2:]
        return Reading(Targets(self._labels, other).fit(moved))

    def proves(self, boxes: Floats) -> bool:
        """Whether the boxes are positive evidence: most land, or a fair share and more than by chance."""
        reading = Reading(self.fit(boxes))
        return reading.percent >= 50 or (reading.percent >= 10 and reading.beats(self.by_chance(boxes)))

    def _overlaps(self, boxes: Floats) -> Floats:
        overlap = box_iou(_finite(boxes[..., : self.count, :]).take(self._box, axis=-2), self._label_boxes)
        return np.where(overlap >= LANDS, overlap, 0.0)


def _finite(boxes: Floats) -> Floats:
    return np.fmax(np.fmin(boxes, MAX_COORDINATE), -MAX_COORDINATE)


def misfits(values: Floats, frame: Floats, layouts: Sequence[str], slack: float = 0) -> dict[str, float]:
    """For each layout, the share of `values`, in pixels, that are inverted or outside their image."""
    values = _finite(values)
    margin = np.nan_to_num(frame) * slack
    shift, frame = np.hstack([margin, np.zeros_like(margin)]), frame + 2 * margin
    bad = {name: inverted(values, name) | outside(to_xywh(values, name) + shift, frame) for name in layouts}
    return {layout: np.count_nonzero(rows) / max(len(values), 1) for layout, rows in bad.items()}


def fitting_layouts(misfit: Mapping[str, float], frame: Floats) -> list[str]:
    """Those of `misfits` that fit best."""
    fitting = [layout for layout, share in misfit.items() if share <= min(misfit.values()) + 0.05]
    if "xyxy" in fitting and len(frame) >= 20 and np.isnan(frame).all():
        return ["xyxy"]  # So many sizes do not all exceed their positions by chance.
    if "cxcywh" in fitting and "xywh" in fitting and np.isnan(frame).all():
        fitting.remove("cxcywh")  # Without a right or bottom edge nothing could rule it out, and it is rare.
    return fitting
