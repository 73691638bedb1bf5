"""Families of file names, such as `Video*` and `cam2_*`, which often stand for a source or a session."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from reviewer.core.attributes import MOST_VALUES, Attribute
from reviewer.core.names import natural

FEWEST_IMAGES = 5
SMALLEST_SHARE = 0.02
"""Of all the images. Hashes that start alike by chance stay far below it."""
MOST_PARTS = 8
"""How many words and numbers into a name its family may show."""

_PART = re.compile(
    r"""[\W_]* (?:
        [^\W\d_]{3,}                          # a word
      | [^\W\d_]{1,2} (?= \d* (?:[\W_]|$) )   # a letter or two, unless in a hash
      | \d+ (?= [\W_] )                       # a number that more follows, and so no serial number
    ) [\W_]?""",
    re.VERBOSE,
)


def name_families(names: Sequence[str]) -> Attribute:
    """By the first word or number in which the names differ. It has no values if that divides nothing."""
    stems = [(file.rpartition(".")[0] or file) for file in (name.rpartition("/")[2] for name in names)]
    fewest, shared = max(FEWEST_IMAGES, SMALLEST_SHARE * len(stems)), ""
    for _ in range(MOST_PARTS):
        starts = [
            stem[: part.end()] if stem.startswith(shared) and (part := _PART.match(stem, len(shared))) else ""
            for stem in stems
        ]
        sizes = Counter(filter(None, starts)).most_common(MOST_VALUES)
        large = {start: size for start, size in sizes if size >= fewest}
        if large and len(stems) - max(large.values()) >= fewest:
            code = {start: at for at, start in enumerate(sorted(large, key=natural))}
            codes = np.array([code.get(start, -1) for start in starts], np.int8)
            return Attribute(tuple(f"{start}*" for start in code), codes)
        if not large:
            break
        shared = next(iter(large))
    return Attribute((), np.full(len(stems), -1, np.int8))
