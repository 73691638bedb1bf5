"""Every kind of mark on the images that are shown, kept up to date with the history."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.names import natural
from reviewer.review.edits.recorder import Recorder
from reviewer.review.marks.verdicts import ClassMarks, Marks, Verdicts
from reviewer.review.projection import Projection
from reviewer.review.runs.scoring import Runs
from reviewer.review.store.records import ImageMark, Mark, StoredMark


class Rulings:
    """Its columns and its dictionaries of tags are replaced at each change, and never written to."""

    def __init__(self, recorder: Recorder, shown: Projection, runs: Runs) -> None:
        self._history, self._shown, self._parts = recorder.history, shown, (recorder, shown, runs)
        self.verdicts = Verdicts("verdict", *self._parts)
        self.dismissals = Marks("dismissal", *self._parts)
        self.error_tags: dict[str, ClassMarks] = {}
        self.image_tags: dict[str, Bools] = {}
        self.reviewed = self._no_images = np.zeros(len(shown.images), bool)
        self._no_images.flags.writeable = False
        self.conflicts = [mark for mark in self._history.marks if mark.kind == "conflict"]
        """Those that a migration had left when the review was loaded."""
        self._history.touched_marks = [(mark, True) for mark in self._history.marks]
        self.refresh()

    def tagged(self, tag: str) -> ClassMarks:
        """The boxes that have a tag, which may be a new one."""
        return self.error_tags.get(tag) or ClassMarks("tag", *self._parts)

    def on_images(self, images: Iterable[int], value: bool, tag: str = "") -> dict[StoredMark, bool]:
        """The changes that tag some images or, with no tag, mark them as reviewed."""
        return {
            StoredMark(file, "image tag" if tag else "reviewed", ImageMark(name, tag)): value
            for file, name in map(self._shown.dataset.image_key, images)
        }

    def refresh(self) -> None:
        touched, self._history.touched_marks = self._history.touched_marks, []
        columns = defaultdict[str, dict[int, bool]](dict)
        tags: dict[str, ClassMarks] = {}
        boxed = defaultdict[Marks, list[tuple[int, Mark, bool]]](list)
        for mark, present in touched:
            if mark.kind == "conflict" or (image := self._shown.image_of(mark)) is None:
                continue
            if isinstance(mark.record, ImageMark):
                columns[mark.record.tag][image] = present
            elif mark.kind == "tag":
                tags[mark.record.tag] = marks = tags.get(mark.record.tag) or self.tagged(mark.record.tag)
                boxed[marks].append((image, mark.record, present))
            else:
                ruled = self.verdicts if mark.kind == "verdict" else self.dismissals
                boxed[ruled].append((image, mark.record, present))
        for holder, changes in boxed.items():
            holder.follow(changes)
        if tags:
            tags = self.error_tags | tags
            self.error_tags = {tag: tags[tag] for tag in sorted(tags, key=natural) if tags[tag].groups}
        if "" in columns:
            self.reviewed = _changed(self.reviewed, columns.pop(""))
        if columns:
            old = self.image_tags
            new = old | {tag: _changed(old.get(tag, self._no_images), rows) for tag, rows in columns.items()}
            self.image_tags = {tag: new[tag] for tag in sorted(new, key=natural) if new[tag].any()}


def _changed(column: Bools, values: dict[int, bool]) -> Bools:
    column = column.copy()
    column[list(values)] = list(values.values())
    column.flags.writeable = False
    return column
