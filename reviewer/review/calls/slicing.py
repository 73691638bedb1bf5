"""The named groups of a review's images and objects, and filtering by them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Images
from reviewer.review.calls.leakage import Leakage
from reviewer.review.state import State

if TYPE_CHECKING:
    from reviewer.analysis.slices.facets import Facet
    from reviewer.analysis.slices.filters import Subset

Where = str | Sequence[str]
"""Conditions such as "tag=night" and "family!=Video*"."""


def conditions(where: Where) -> tuple[str, ...]:
    return (where,) if isinstance(where, str) else tuple(where)


class Slicing:
    def __init__(self, state: State, leakage: Leakage) -> None:
        self._state, self._leakage = state, leakage
        self._given: dict[str, tuple[Images, list[Facet]]] = {}

    def facets(self) -> "list[Facet]":
        """Every way to group what is shown. This is the one place that gathers them."""
        from reviewer.analysis.slices.facets import file_facets

        shown = self._state.shown
        given = [
            facet for images, facets in self._given.values() if images is shown.images for facet in facets
        ]
        return [*file_facets(shown.original), *self._leakage.facets(), *given]

    def set_groups(self, key: str, groups: Mapping[str, Bools], title: str = "") -> None:
        """Add groups of images that were found elsewhere, as masks by name, in place of those of this key.

        They are not stored, and last until other splits are shown or the files are read again.
        """
        from reviewer.analysis.slices.facets import image_facets

        images, masks = (
            self._state.shown.images,
            {name: np.array(mask, bool) for name, mask in groups.items()},
        )
        if any(mask.shape != (len(images),) for mask in masks.values()):
            raise InputError(tr("The filter does not fit this dataset."))
        self._given[key] = images, image_facets(key, title or key, masks)

    def subset(self, where: Where) -> "Subset":
        """What passes some conditions. It raises `InputError` for an unknown group, or if no image passes."""
        from reviewer.analysis.slices.filters import refuse_unknown, select

        where = conditions(where)
        self._leakage.require(where)
        facets = self.facets() if where else []
        refuse_unknown(facets, where)
        subset = select(facets, where, np.ones(len(self._state.shown.images), bool))
        if not subset.images.any():
            raise InputError(tr("No image passes the filter."))
        return subset
