"""Leaked photos as a named group, and the scores without them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from reviewer.analysis.slices.facets import Facet
from reviewer.core.arrays import Bools
from reviewer.core.i18n import later, tr
from reviewer.metrics.glossary import FIGURES, formatted
from reviewer.metrics.scores import Scores

LEAKED = "leaked"
LEAKS = f"{LEAKED}=yes"
"""The condition that they pass."""
_VALUES = later("yes"), later("no")


def leak_facet(leaked: Bools, held_out: Bools) -> Facet:
    """Training photos are in neither group. Both exist even if empty, so that a filter always works."""
    codes = np.where(leaked, 0, np.where(held_out, 1, -1)).astype(np.int8)
    return Facet(LEAKED, tr("Leaked from training"), _VALUES, codes, worded=True)


def names_leakage(where: Iterable[str]) -> bool:
    return any(text.partition("=")[0].strip(" !") == LEAKED for text in where)


class Leaks(NamedTuple):
    """Among the images that some scores cover."""

    images: Bools
    held_out: int
    """How many are outside training, and so could have leaked."""
    with_them: Scores
    without: Scores
    """Neither covers a training photo."""

    @property
    def leaked(self) -> int:
        return int(self.images.sum())

    @property
    def figure(self) -> str:
        return "map50" if self.without.scorer.predictions.scored else "f1"

    def text(self, cls: int | None = None) -> str:
        counts = {"n": f"{self.leaked:,}", "total": f"{self.held_out:,}"}
        found = tr("Photos with a copy, or a frame of the same scene, in training: {n} of {total}.", **counts)
        if not self.leaked or (value := self.without.value(self.figure, cls)) is None:
            return found
        return tr(
            "{leaked} Without them, {figure} is {value}, against {whole} with them.",
            leaked=found,
            figure=tr(FIGURES[self.figure].title),
            value=formatted(self.figure, value),
            whole=formatted(self.figure, self.with_them.value(self.figure, cls)),
        )


def leaks(scores: Scores, facets: Iterable[Facet] | None) -> Leaks | None:
    """None until the facets have the leaked photos, or if the scores cover no photo that could be one."""
    facet = next((facet for facet in facets or () if facet.key == LEAKED), None)
    if facet is None or not (held_out := (facet.codes >= 0) & scores.scorer.covered_images).any():
        return None
    leaked = held_out & (facet.codes == 0)
    return Leaks(leaked, int(held_out.sum()), scores.within(held_out), scores.within(held_out & ~leaked))
