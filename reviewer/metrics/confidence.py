"""The confidence threshold: one number, or one for each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr


@dataclass(frozen=True)
class ClassThresholds:
    """It stands wherever a confidence does. In a sentence it reads "by class"; as a number, `overall`."""

    overall: float
    """For each class that `classes` does not name."""
    classes: Mapping[str, float] = field(hash=False)
    source: str = field(default="", compare=False)
    """The file that it was read from."""

    def __post_init__(self) -> None:
        for value in (self.overall, *self.classes.values()):
            check(value)

    def __float__(self) -> float:
        return float(self.overall)

    def __format__(self, spec: str) -> str:
        return tr("by class")


Confidence = float | ClassThresholds
Limits = float | Floats
"""A confidence as numbers: one, or one for each of a scorer's classes."""


def check(conf: float) -> float:
    if not 0 <= conf <= 1:
        raise InputError(tr("The confidence threshold must be from 0 to 1, not {value}.", value=conf))
    return conf


def limits_of(conf: Confidence, classes: Sequence[str]) -> Limits:
    if isinstance(conf, ClassThresholds):
        return np.array([conf.classes.get(name, conf.overall) for name in classes], np.float64)
    return check(conf)


def spread(limits: Limits, starts: Ints) -> Limits:
    """The limit of each row of a table in which class `c` holds the rows `starts[c]:starts[c + 1]`."""
    return limits.repeat(np.diff(starts)) if isinstance(limits, np.ndarray) else limits


def picked_for(limits: Limits, cls: Ints) -> Limits:
    """The limit of each row, given its class."""
    return limits.take(cls) if isinstance(limits, np.ndarray) else limits
