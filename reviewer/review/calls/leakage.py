"""What a review knows of the copies among its photos."""

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from reviewer.core.notes import NOTHING, Note
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Images
from reviewer.review.state import State

if TYPE_CHECKING:
    from reviewer.analysis.copies import Copies
    from reviewer.analysis.slices.facets import Facet


class Leakage:
    def __init__(self, state: State) -> None:
        self._state = state
        self.found: Copies | None = None
        self._facets: tuple[Images | None, list[Facet]] = None, []
        self._edited: tuple[object, Copies] | None = None

    def find_copies(self, progress: Progress = silent) -> "Copies":
        """The copies and frames of one scene in all the splits, shown or not. See `set_copies`."""
        from reviewer.analysis.copies import copies_in

        self.set_copies(copies_in(self._state.inputs, progress))
        return cast("Copies", self.copies())

    def set_copies(self, found: "Copies") -> None:
        """From now on, leaked photos are a group, a finding and a part of reports. It is not stored."""
        self.found, self._facets, self._edited = found, (None, []), None
        summary = [Note("leakage", found.summary)] * found.can_leak
        self._state.copy_notes = summary + [replace(note, left_out=NOTHING) for note in found.notes]

    def copies(self) -> "Copies | None":
        """What was found, with the labels as they are now. None before any search."""
        recorder = self._state.recorder
        if self.found is not None and (not self._edited or self._edited[0] is not recorder.history.labels):
            stored = recorder.history.labels.with_classes(recorder.ids.classes)
            labels = self._state.shown.grouping.applied(stored)
            self._edited = recorder.history.labels, self.found.with_labels(labels, recorder.dataset)
        return self._edited[1] if self._edited else None

    def facets(self) -> "list[Facet]":
        shown, found = self._state.shown, self.found
        if found is not None and found.can_leak and self._facets[0] is not shown.images:
            from reviewer.analysis.slices.leakage import leak_facet

            masks = (found.carried(mask, shown.dataset) for mask in (found.leaked, found.held_out))
            self._facets = shown.images, [leak_facet(*masks)]
        return self._facets[1]

    def require(self, where: tuple[str, ...]) -> None:
        """Search now, if a condition names the leaked photos and they are not known yet."""
        from reviewer.analysis.slices.leakage import names_leakage

        if names_leakage(where):
            (self.find_copies() if self.found is None else self.found).require_training()
