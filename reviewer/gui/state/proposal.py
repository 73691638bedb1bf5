"""A suspect that the photo shows with its fix."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.tables import Label, Labels
from reviewer.gui.state.outlines import bounds_of, record_outline, skeletons_of
from reviewer.gui.state.scene import Pick, pick_of
from reviewer.gui.state.view import View

if TYPE_CHECKING:
    from reviewer.analysis.suspects import Suspect, Suspects


class Proposal(NamedTuple):
    """It stands for as long as its `picks` are selected and the labels are `labels`."""

    row: "Suspects"
    """A table of only this one."""
    suspect: "Suspect"
    picks: tuple[Pick, ...]
    labels: Labels
    dismissed: bool
    upcoming: tuple[int, ...]
    """The images of the next suspects, which are worth decoding now."""

    @staticmethod
    def of(suspects: "Suspects", row: int, view: View, labels: Labels, dismissed: bool) -> "Proposal":
        one, following = suspects.take(slice(row, row + 1)), suspects.image[row + 1 : row + 20].tolist()
        upcoming = tuple(image for image in dict.fromkeys(following) if image != one.image[0])[:2]
        return Proposal(one, one[0], _picks(one, view), labels, dismissed, upcoming)


def _picks(one: "Suspects", view: View) -> tuple[Pick, ...]:
    """What the photo selects for a table of one suspect. Another run's may have no box in this view."""
    if one.label[0] >= 0:
        return (Pick(True, int(one.labels.ids[one.label[0]])),)
    row = int(one.examples(view.labels, view.predictions).prediction[0])
    return (pick,) if row >= 0 and not (pick := pick_of(view, -1, row)).is_label else ()


def selected_rows(suspects: "Suspects", view: View, image: int, picks: tuple[Pick, ...]) -> Ints:
    """The suspects that stand for a selection of one box."""
    if len(picks) != 1:
        return np.zeros(0, np.int64)
    is_label, key = picks[0]
    rows = np.flatnonzero((suspects.image == image) & ((suspects.label >= 0) == is_label))
    if is_label:
        boxes = suspects.labels.ids[suspects.label[rows]]
    else:
        boxes = suspects.take(rows).examples(view.labels, view.predictions).prediction
        key += view.predictions.in_image(image).start
    return rows[np.flatnonzero(boxes == key)]


def involved(suspect: "Suspect") -> list[Label]:
    """Its label before and after each of its fixes."""
    return [side for fix in (suspect, *suspect.alternatives) for side in (fix.before, fix.after) if side]


def extent(suspect: "Suspect", view: View) -> Floats:
    """(n, 4) around all that is drawn of it."""
    sides, skeletons = involved(suspect), skeletons_of(view.labels)
    outlines = [record_outline(side.shape, view.scores.shape, skeletons) for side in sides]
    return bounds_of(np.array([side.box for side in sides]), outlines)
