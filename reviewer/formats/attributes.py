"""Turning the attributes in label files into columns, without those that would make no useful slice."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from unicodedata import normalize

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.attributes import MOST_VALUES, Attribute, Attributes
from reviewer.core.names import natural
from reviewer.formats.rows import numbering

MOST_ATTRIBUTES = 20
"""Of the images, and as many of the labels."""
MOST_TRIED = 100
"""Of the commonest names, since each takes a pass over the records."""
LONGEST = 80
"""A longer name or value is prose."""
_OPERATOR = re.compile("=|!$")


def tabulated(records: Sequence[Mapping[str, object]], of_row: Ints) -> Attributes:
    """Row `r` has the attributes `records[of_row[r]]`, so rows that are alike can share one record."""

    def column(name: str) -> Attribute | None:
        index = numbering()
        codes = np.array([index[_text(record.get(name))] for record in records], np.int32)
        return _condensed(list(index), codes[of_row])

    names = (name for name, _ in Counter(chain.from_iterable(records)).most_common(MOST_TRIED))
    columns = ((_OPERATOR.sub("_", _text(name)), column(name)) for name in names)
    return dict(islice(((name, found) for name, found in columns if name and found), MOST_ATTRIBUTES))


def joined(parts: Sequence[tuple[Attributes, Ints]]) -> Attributes:
    """The attributes of some rows of each of several tables, one after another."""
    found = {}
    for name in dict.fromkeys(name for attributes, _ in parts for name in attributes):
        index, codes = numbering(), []
        for attributes, rows in parts:
            own = attributes.get(name)
            renumbered = np.array([index[value] for value in (*(own.values if own else ()), "")])
            codes.append(renumbered[own.codes[rows] if own else np.full(len(rows), -1)])
        if attribute := _condensed(list(index), np.concatenate(codes)):
            found[name] = attribute
    return dict(islice(found.items(), MOST_ATTRIBUTES))


def _text(value: object) -> str:
    """As JSON spells it, without the quotes; "" for what is no short scalar."""
    if isinstance(value, str):
        return normalize("NFC", " ".join(value.split())) if len(value) <= LONGEST else ""
    return str(value).lower().removesuffix(".0") if isinstance(value, int | float) else ""


def _condensed(values: list[str], codes: Ints) -> Attribute | None:
    """With only the commonest values, in order. None if they differ nearly everywhere, as a date's do."""
    counts = np.bincount(codes, minlength=len(values)) * np.array(list(map(bool, values)), bool)
    kept = np.argsort(-counts, kind="stable")[:MOST_VALUES]
    kept, total = kept[counts[kept] > 0], counts.sum()
    if not total or 2 * len(kept) > total + 1 or 2 * counts[kept].sum() < total:
        return None
    order = sorted(kept.tolist(), key=lambda code: natural(values[code]))
    place = np.full(len(values), -1, np.int8)
    place[order] = np.arange(len(order))
    return Attribute(tuple(values[code] for code in order), place[codes])
