"""The photos to label next: by priority, one of each set of copies, and none that the dataset has."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from reviewer.analysis.accepting import Acceptor
from reviewer.analysis.copies.pairs import Pairs, groups, touched
from reviewer.analysis.similarity.priority import Priority, Reason
from reviewer.core.arrays import Bools, Floats, Ints, places_in_runs, ranges
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note, count_note
from reviewer.core.tables import Labels
from reviewer.metrics.shape_choice import choose_shape

SAME_SCENE = 0.5
"""What is left of a photo's score for each frame of its scene above it. The dataset's count as one."""


class Pick(NamedTuple):
    """One row of `Picks`."""

    image: int
    name: str
    path: str
    score: float
    reasons: list[Reason]

    @property
    def why(self) -> str:
        return " ".join(reason.text for reason in self.reasons)

    def as_dict(self) -> dict[str, Any]:
        """One entry of `reviewer pick --json`."""
        kinds = [reason.kind for reason in self.reasons]
        return {"image": self.name, "score": self.score, "reason": self.why, "signs": kinds}


@dataclass(frozen=True, eq=False)
class Picks:
    """Best first. Index or iterate for one `Pick` at a time."""

    priority: Priority
    blank: Labels
    """The photos, with the dataset's classes and no labels."""
    notes: tuple[Note, ...]
    image: Ints
    score: Floats
    """From 0 to 1. It only ranks the photos."""
    repeats: Bools
    """Another frame of its scene ranks higher, or is in the dataset."""

    @classmethod
    def ranked(cls, priority: Priority, blank: Labels, usable: Bools, pairs: Pairs, known: int) -> "Picks":
        """`pairs` are among the photos, followed by the `known` ones of the dataset."""
        count = len(blank.images)
        of_dataset = np.arange(count + known) >= count
        same = groups(count + known, pairs.a[pairs.copy], pairs.b[pairs.copy])
        scene = groups(count + known, pairs.a, pairs.b)
        new = usable & ~touched(same, of_dataset)[:count]
        rows = np.flatnonzero(new)
        rows = rows[np.argsort(-priority.score[rows], kind="stable")]
        rows = rows[np.unique(same[rows], return_index=True)[1]]
        rows = rows[np.lexsort((rows, -priority.score[rows], scene[rows]))]
        above = places_in_runs(scene[rows]) + touched(scene, of_dataset)[rows]
        score = priority.score[rows] * SAME_SCENE ** np.minimum(above, 50)
        order = np.lexsort((rows, above, -score))
        texts = (
            later("Photos that the dataset has already, or has a copy of, are skipped: {n}."),
            later("Copies of other photos in the folder are skipped: {n}."),
        )
        notes = (
            *count_note(int((usable & ~new).sum()), "copies-of-dataset", texts[0]),
            *count_note(int(new.sum()) - len(rows), "copies-skipped", texts[1]),
        )
        return cls(priority, blank, notes, rows[order], score[order], above[order] > 0)

    def __len__(self) -> int:
        return len(self.image)

    def __iter__(self) -> Iterator[Pick]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: int) -> Pick:
        image, images = int(self.image[row]), self.blank.images
        reasons = self.priority.reasons(image)
        if self.repeats[row]:
            text = tr("It ranks lower for another frame of its scene, above it or in the dataset.")
            reasons.append(Reason("same_scene", text))
        return Pick(image, images.names[image], images.paths[image], float(self.score[row]), reasons)

    def take(self, rows: slice | Ints | Bools) -> "Picks":
        return replace(self, image=self.image[rows], score=self.score[rows], repeats=self.repeats[rows])

    def labels(self) -> Labels:
        """The confident predictions in these photos, as labels to start from."""
        table, images = self.priority.predictions, np.sort(self.image)
        rows = ranges(table.starts[images], np.diff(table.starts)[images])
        acceptor = Acceptor(self.blank, table, choose_shape(self.blank, [table]))
        rows = rows[self.priority.confident[rows]]
        rows = rows[acceptor.has_extent(rows)].tolist()
        added = [replace(acceptor.added(row, int(table.cls[row])), id=at) for at, row in enumerate(rows)]
        return self.blank.changed(put=added)
