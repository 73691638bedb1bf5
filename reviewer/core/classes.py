"""Class lists, and joining one to another by name."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from reviewer.core.arrays import Ints

COCO_IDS = tuple(i for i in range(1, 91) if i not in {12, 26, 29, 30, 45, 66, 68, 69, 71, 83})
"""The official category id of each of COCO's 80 classes."""


def spelling(name: str) -> str:
    """What two spellings of one name share, such as "Hard_hat" and "hard hat"."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in folded if char not in " _-")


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
