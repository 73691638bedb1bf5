"""Joining the classes of predictions to those of labels by name, alike for a saved run and a live model.

`match_names` finds each name among the labels' classes, then `Regrouping.join` merges, hides and numbers.
"""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.i18n import tr
from reviewer.core.notes import Note

COCO_IDS = tuple(i for i in range(1, 91) if i not in {12, 26, 29, 30, 45, 66, 68, 69, 71, 83})
"""The official category id of each of COCO's 80 classes."""
_VOC_TO_COCO = {"aeroplane": "airplane", "motorbike": "motorcycle", "sofa": "couch", "tvmonitor": "tv"}
_NAMES_SHOWN = 8


@lru_cache(1 << 12)
def spelling(name: str) -> str:
    """What two spellings of one name share, such as "Hard_hat" and "hard hat"."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in folded if char not in " _-")


@lru_cache(1 << 12)
def is_region(name: str) -> bool:
    """Whether crowds of this class are ignore regions, as KITTI's and VisDrone's are."""
    return spelling(name) in ("dontcare", "ignoredregion")


def meaning(name: str) -> str:
    """What two synonyms share, such as "Sofa" and "couch"."""
    return _VOC_TO_COCO.get(spelling(name), spelling(name))


def join_by_name(names: Sequence[str], classes: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """The index of each of `names` in `classes`, and `classes` extended by the names that it lacks."""
    joined = list(classes)
    exact = {name: index for index, name in reversed(list(enumerate(classes)))}
    loose = {spelling(name): index for name, index in exact.items()}
    indices = []
    for name in names:
        index = exact.get(name, loose.get(spelling(name)))
        if index is None:
            index = exact[name] = len(joined)
            joined.append(name)
        indices.append(index)
    return np.array(indices, np.int32), tuple(joined)


def match_names(names: Sequence[str], classes: Sequence[str]) -> list[str | None]:
    """The one of `classes` that each name is, by spelling or else as a synonym, if any is.

    A class that one of `names` spells takes no synonym, so that two predicted classes never become one.
    """
    spelt = set(map(spelling, names))
    synonyms = {meaning(name): name for name in reversed(classes) if spelling(name) not in spelt}
    return [
        classes[index] if index < len(classes) else synonyms.get(meaning(name))
        for name, index in zip(names, join_by_name(names, classes)[0].tolist(), strict=True)
    ]


def counted_as(name: str, renames: Mapping[str, str]) -> str:
    """The class after merging, or "" if it or the one that it is merged into is hidden."""
    target = renames.get(name, name)
    return "" if renames.get(target) == "" else target


@dataclass(frozen=True)
class Regrouping:
    """A dataset's classes, and how they were merged or hidden when it was opened. Predictions follow suit."""

    declared: Sequence[str]
    """The classes as the label files list them."""
    renames: Mapping[str, str]
    """What a class counts as, or "" if it is hidden."""

    @property
    def known(self) -> tuple[str, ...]:
        """Every name that the labels have, before and after merging."""
        return tuple(dict.fromkeys([*self.declared, *filter(None, map(self.counts_as, self.declared))]))

    def counts_as(self, name: str) -> str:
        """The class after merging, or "" if it is hidden. One that the labels lack may be spelt loosely."""
        alike = (other for other in self.renames if spelling(other) == spelling(name))
        if name not in self.renames and (other := next(alike, None)) and name not in self.declared:
            name = other
        return counted_as(name, self.renames)

    def join(self, names: Sequence[str], classes: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
        """`join_by_name` after merging. The index is -1 for a hidden class, and for the name ""."""
        targets = [self.counts_as(name) for name in names]
        index = np.full(len(names), -1, np.int32)
        index[list(map(bool, targets))], joined = join_by_name(list(filter(None, targets)), classes)
        return index, joined


def prediction_only_notes(predicted: Iterable[str], known: Sequence[str]) -> list[Note]:
    """A warning if the labels, whose classes are `known`, lack some of the joined classes that have boxes."""
    extra = sorted(set(predicted) - set(known), key=numbers_last)
    text = tr(
        "Predicted classes that the labels lack: {n} ({names}). Their boxes count as false positives, "
        "but do not lower mAP.",
        n=len(extra),
        names=first_names(extra),
    )
    return [Note("prediction-only-classes", text, "warning", option="merge")] if extra else []


def numbers_last(name: str) -> tuple[int, str]:
    """A sort key: names alphabetically, then those that end in a number, with "id 9" before "id 10"."""
    return len(name) if name[-1:].isdigit() else 0, name


def first_names(names: Sequence[str]) -> str:
    """The first few names, for a note."""
    return ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")
