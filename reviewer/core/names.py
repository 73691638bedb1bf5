"""File and class names as people read and order them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from reviewer.core.arrays import Ints

_ROBOFLOW = re.compile(r"(?i)(?:_(?:jpe?g|png|bmp|webp|tiff?))?\.rf\.([0-9a-z]{6})[0-9a-z]{14,26}(?=\.\w+$)")
_NUMBER = re.compile(r"0*([0-9]+)")


def without_hashes(names: Sequence[str]) -> Sequence[str]:
    """Without what Roboflow adds to each file name. Names that would then be alike keep a little of it."""
    if not any(".rf." in name for name in names):
        return names
    plain = [_ROBOFLOW.sub("", name) for name in names]
    count = Counter(plain)
    return [
        short if count[short] == 1 else _ROBOFLOW.sub(r".\1", name)
        for short, name in zip(plain, names, strict=True)
    ]


def natural(name: str) -> str:
    """A sort key that ignores case, and puts 2 before 10."""
    return _NUMBER.sub(lambda number: f"0{chr(len(number[1]))}{number[1]}", name.casefold())


def natural_ranks(names: Sequence[str]) -> Ints:
    """Each name's place in `natural` order."""
    keys = list(map(natural, names))
    return np.argsort(np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64))
