"""The named groups of a review's images and objects, and filtering by them."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.tables import Images
from reviewer.metrics.scores import Scores
from reviewer.review.calls.leakage import Leakage
from reviewer.review.marks.objects import marked_objects
from reviewer.review.state import State

if TYPE_CHECKING:
    from reviewer.analysis.slices.facets import Facet
    from reviewer.analysis.slices.filters import Subset

Where = str | Sequence[str]
"""Conditions such as "tag=night" and "family!=Video*"."""


def conditions(where: Where) -> tuple[str, ...]:
    return (where,) if isinstance(where, str) else tuple(where)


def filter_text(where: Where) -> str:
    from reviewer.analysis.slices.facets import is_of_objects
    from reviewer.analysis.slices.filters import Condition

    spelt = ", ".join(conditions(where))
    if any(is_of_objects(Condition.parse(text).key) for text in conditions(where)):
        return tr("The filter is {filter}: it ignores other labels, but no FP.", filter=spelt)
    return tr("The filter is {filter}.", filter=spelt)


def filter_notes(where: Where) -> tuple[Note, ...]:
    return (Note("filter", filter_text(where)),) if where else ()


class Slicing:
    def __init__(self, state: State, leakage: Leakage) -> None:
        self._state, self._leakage = state, leakage
        self._given: dict[str, tuple[Images, list[Facet]]] = {}

    def facets(self, where: Where | None = None) -> "list[Facet]":
        """Every way to group what is shown. With `where`, slow ones that it does not need are left out."""
        return self.gather_facets(where)()

    def gather_facets(self, where: Where | None = None) -> "Callable[[], list[Facet]]":
        """`facets` as they are now, as work for any thread. Every source of groups is listed here."""
        from reviewer.analysis.slices.facets import ERROR_KEY, error_facet, file_facets, image_facets
        from reviewer.analysis.slices.filters import Condition

        keys = None if where is None else {Condition.parse(text).key for text in conditions(where)}
        if keys == set():
            return list
        shown, rulings = self._state.shown, self._state.rulings
        labels, tags, scorer = shown.original, rulings.image_tags, self._state.runs.scorer(None, False)
        given = [
            facet for images, facets in self._given.values() if images is shown.images for facet in facets
        ]
        given += self._leakage.facets()
        wanted = rulings.error_tags if keys is None or ERROR_KEY in keys else {}
        errors = {tag: marks.groups.copy() for tag, marks in wanted.items()}

        def gather() -> "list[Facet]":
            found, scores = (
                [*file_facets(labels), *given, *image_facets("tag", tr("Tag"), tags)],
                Scores(scorer),
            )
            for tag, marks in errors.items():
                images = np.array([image for image, _ in marks], np.int64)
                found.append(error_facet(tag, scorer, marked_objects(scores, marks), images))
            return found

        return gather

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
        facets = self.facets(where)
        refuse_unknown(facets, where)
        subset = select(facets, where, np.ones(len(self._state.shown.images), bool))
        if not subset.images.any():
            raise InputError(tr("No image passes the filter."))
        return subset
