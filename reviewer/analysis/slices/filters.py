"""Narrowing the scores to some groups, by conditions such as `tag=night` and `family!=Video*`."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from reviewer.analysis.slices.facets import Facet
from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr

_CONDITION = re.compile(r"([^=]+?)(!?)=(.+)", re.DOTALL)
_MOST_LISTED = 40


class Condition(NamedTuple):
    key: str
    value: str
    excludes: bool = False

    def __str__(self) -> str:
        return f"{self.key}{'!' * self.excludes}={self.value}"

    @staticmethod
    def parse(text: str) -> "Condition":
        if not (found := _CONDITION.fullmatch(text)):
            raise InputError(
                tr("“{text}” is no filter. Write KEY=VALUE, or KEY!=VALUE to leave out.", text=text)
            )
        return Condition(found[1].strip(), found[3].strip(), bool(found[2]))

    def groups(self, facets: Iterable[Facet]) -> list[tuple[Facet, int]]:
        """The facets that have its group, each with the group's code."""
        keyed = (facet for facet in facets if facet.key == self.key)
        return [(facet, facet.values.index(self.value)) for facet in keyed if self.value in facet.values]


class Subset(NamedTuple):
    """The arguments of `Scorer.within`."""

    images: Bools
    labels: Bools | None = None
    """By id, the labels that count. The last entry stands for all higher ids."""

    @property
    def key(self) -> bytes:
        """Equal where the subsets are."""
        return b"".join(mask.tobytes() for mask in self if mask is not None)


def select(facets: Sequence[Facet], where: Iterable[str], images: Bools) -> Subset:
    """What passes, of some images. Several values of one key are alternatives; all else must hold together.

    A group that does not exist is empty. A group of objects keeps the images that hold one.
    """
    conditions = list(map(Condition.parse, where))
    clauses: dict[object, list[Condition]] = {}
    for condition in conditions:
        clauses.setdefault(condition if condition.excludes else condition.key, []).append(condition)
    named = [facet for one in conditions for facet, _ in one.groups(facets) if facet.objects]
    images, labels = images.copy(), np.ones(max((len(facet.codes) for facet in named), default=0) + 1, bool)
    for clause in clauses.values():
        groups = [group for condition in clause for group in condition.groups(facets)]
        held, chosen = np.zeros_like(images), np.zeros_like(labels)
        for facet, code in groups:
            rows = np.flatnonzero(facet.codes == code)
            if facet.objects:
                chosen[rows], rows = True, facet.objects.images[rows]
                if facet.objects.picked_in is not None:
                    held[facet.objects.picked_in] = True
            held[rows[rows >= 0]] = True
        of_objects = any(facet.objects for facet, _ in groups)
        if of_objects:
            labels &= chosen != clause[0].excludes
        if not (of_objects and clause[0].excludes):
            images &= held != clause[0].excludes
    return Subset(images, labels if named else None)


def known(facets: Sequence[Facet], where: Iterable[str]) -> tuple[str, ...]:
    """The conditions whose group exists."""
    return tuple(
        text for text in where if _CONDITION.fullmatch(text) and Condition.parse(text).groups(facets)
    )


def refuse_unknown(facets: Sequence[Facet], where: Iterable[str]) -> None:
    """A misspelt `tag!=night` would otherwise leave everything in, and say nothing."""
    for condition in map(Condition.parse, where):
        if condition.groups(facets):
            continue
        if not facets:
            raise InputError(tr("There is no group {group}, nor any other to filter by.", group=condition))
        likely = [facet for facet in facets if facet.key == condition.key] or facets
        names = [f"{facet.key}={value}" for facet in likely for value in facet.values]
        listed = ", ".join(names[:_MOST_LISTED] + ["…"] * (len(names) > _MOST_LISTED))
        raise InputError(tr("There is no group {group}. There are: {groups}", group=condition, groups=listed))
