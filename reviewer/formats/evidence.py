"""Deciding between readings of a file by how well each agrees with the labels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, ranges, run_heads
from reviewer.core.errors import AmbiguousInput
from reviewer.core.geometry import iou
from reviewer.core.tables import Labels
from reviewer.core.text import later, tr
from reviewer.formats.health import outside
from reviewer.formats.inputs import LAYOUTS, flag
from reviewer.formats.rows import inverted, to_xywh

SAMPLE = 2000
_MAX_PAIRS = 400_000

MEANINGS = {
    "xywh": later("left, top, width, height"),
    "xyxy": later("left, top, right, bottom"),
    "cxcywh": later("centre x, centre y, width, height"),
    "pixels": later("pixels"),
    "fractions": later("fractions of the image"),
    "last": later("the last column"),
    "second": later("the second column"),
    "none": later("no column"),
}


@dataclass(frozen=True)
class Reading:
    agrees: Bools
    """For each box of a sample, whether it agrees with a label when read this way."""
    valid: bool = True
    """Nothing else in the file speaks against it."""
    luck: float = 0.0
    """The percentage that would agree if the model only guessed."""

    @property
    def votes(self) -> int:
        return int(np.count_nonzero(self.agrees))

    @property
    def percent(self) -> int:
        return round(100 * self.votes / max(len(self.agrees), 1))

    @property
    def lucky(self) -> bool:
        """It does little more than turn a model's favourite class into the commonest one."""
        return self.percent < self.luck + 15

    @property
    def convincing(self) -> bool:
        return self.percent >= (95 if self.lucky else 50)

    def beats(self, other: "Reading") -> bool:
        """By more than chance, on the boxes where the two differ: four to none is the least."""
        won, lost = np.count_nonzero(self.agrees > other.agrees), np.count_nonzero(self.agrees < other.agrees)
        return bool(won > lost and won - lost >= 2 * math.sqrt(won + lost) and won >= 2 * lost)


def decide(readings: Mapping[str, Reading], usual: str | None) -> list[str]:
    """The readings that the evidence leaves: one if it decides.

    The usual reading stands unless another clearly beats it, so that a model's few real mistakes are
    never explained away as a file's quirk.
    """
    left = {name: r for name, r in readings.items() if not any(other.beats(r) for other in readings.values())}
    left = left or dict(readings)
    most = max(reading.votes for reading in left.values())
    if usual in left and (left[usual].valid or left[usual].votes == most > 0):
        return [usual]
    best = max((reading.votes, reading.valid) for reading in left.values())
    tied = [name for name, reading in left.items() if (reading.votes, reading.valid) == best]
    return [usual] if usual in tied else tied


def undecided(path: object, option: str, choices: list[str]) -> AmbiguousInput:
    text = tr(
        "{path} can be read in several ways, and the data cannot decide. Set {option} to one of: {choices}.",
        path=path,
        option=flag(option),
        choices=", ".join(choices),
    )
    return AmbiguousInput(text, option, choices)


def sample_of(count: int, score: Floats | None = None) -> Ints:
    """Some rows from all over a file: with scores, the most confident of a larger sample."""
    if score is None:
        return np.arange(0, count, count // SAMPLE + 1)
    rows = np.arange(0, count, count // (20 * SAMPLE) | 1)
    if len(rows) > SAMPLE:
        rows = rows[~(score[rows] < np.partition(score[rows], -SAMPLE)[-SAMPLE])]
    rows = rows[np.argsort(-score[rows], kind="stable")[:SAMPLE]]
    return rows[: max(np.count_nonzero(score[rows] >= 0.25), 50)]


def nearest(labels: Labels, image: Ints, boxes: Floats) -> Ints:
    """The row of the label that each box overlaps best, whatever its class; -1 below IoU 0.5."""
    counts = np.where(image >= 0, np.diff(labels.starts)[image], 0)
    counts[np.cumsum(counts) > max(_MAX_PAIRS, counts.max(initial=0))] = 0
    box, label = np.repeat(np.arange(len(image)), counts), ranges(labels.starts[image], counts)
    overlap = iou(boxes[box], labels.xywh[label])
    close = np.flatnonzero(overlap >= 0.5)
    close = close[np.lexsort((-overlap[close], box[close]))]
    best = close[run_heads(box[close])]
    result = np.full(len(image), -1)
    result[box[best]] = label[best]
    return result


def fitting_layouts(values: Floats, frame: Floats) -> list[str]:
    """The layouts under which the boxes are well formed and in their image. `values` are in pixels."""
    misfit = {}
    for layout in LAYOUTS:
        bad = inverted(values, layout) | outside(to_xywh(values, layout), frame)
        misfit[layout] = np.count_nonzero(bad) / max(len(values), 1)
    fitting = [layout for layout in LAYOUTS if misfit[layout] <= min(misfit.values()) + 0.05]
    if "xyxy" in fitting and len(values) >= 20 and np.isnan(frame).all():
        return ["xyxy"]  # So many sizes do not all exceed their positions by chance.
    if "cxcywh" in fitting and "xywh" in fitting and np.isnan(frame).all():
        fitting.remove("cxcywh")  # Without a right or bottom edge nothing could rule it out, and it is rare.
    return fitting
