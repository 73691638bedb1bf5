"""What label files say of images and labels besides their boxes, such as the weather or being occluded."""

from collections.abc import Mapping
from dataclasses import dataclass

from reviewer.core.arrays import Ints

MOST_VALUES = 30
"""No more groups than this divide the images or the labels in one way."""


@dataclass(frozen=True, eq=False)
class Attribute:
    values: tuple[str, ...]
    codes: Ints
    """By image row or by label id: an index into `values`, or -1 where there is none."""

    def take(self, rows: Ints) -> "Attribute":
        return Attribute(self.values, self.codes[rows])


Attributes = Mapping[str, Attribute]
"""By name."""
