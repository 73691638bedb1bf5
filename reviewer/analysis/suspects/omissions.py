"""The classes that are widely unlabelled, and how that is said."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.i18n import tr

WIDE_SHARE, WIDE_COUNT = 0.15, 10
"""A class is widely unlabelled where this share of its objects, and this many, probably have no label."""
MOST_NAMED = 3


class Unlabelled(NamedTuple):
    """A class that is widely unlabelled."""

    cls: int
    name: str
    labels: int
    missing: int
    """Its suspects that are more likely than not to be missing labels."""

    @property
    def share(self) -> float:
        return self.missing / (self.missing + self.labels)


def widely_unlabelled(classes: Sequence[str], labelled: Ints, missing: Ints) -> tuple[Unlabelled, ...]:
    """From the class of each label and of each likely missing one. Those with most missing come first."""
    drawn, lacking = (np.bincount(cls, minlength=len(classes)).tolist() for cls in (labelled, missing))
    every = (Unlabelled(cls, name, drawn[cls], lacking[cls]) for cls, name in enumerate(classes))
    wide = (each for each in every if each.missing >= WIDE_COUNT and each.share >= WIDE_SHARE)
    return tuple(sorted(wide, key=lambda each: -each.missing))


def unlabelled_text(classes: Sequence[Unlabelled]) -> str:
    """What to tell the user, or "" if there are none."""
    if not classes:
        return ""
    named = (
        tr("{name} (about {share})", name=each.name, share=f"{each.share:.0%}")
        for each in classes[:MOST_NAMED]
    )
    names = ", ".join(named)
    if len(classes) > MOST_NAMED:
        names = tr("{names} and {count} more", names=names, count=len(classes) - MOST_NAMED)
    return tr(
        "Many objects seem to have no label: {names}. If so, precision and AP read too low.",
        names=names,
    )
