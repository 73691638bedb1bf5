"""A review's runs, and a scorer for each that follows the edits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.class_mapping import join_by_name
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.protocols import Protocol
from reviewer.metrics.scorer import Scorer
from reviewer.review.edits.label_ids import renamed


@dataclass(eq=False)
class ScoredRun:
    run: Run
    original: Scorer | None = None
    current: Scorer | None = None
    edited: set[int] = field(default_factory=set)
    """The images whose labels differ from those that `current` has."""

    def on_original(self, original: Labels, protocol: Protocol) -> Scorer:
        if self.original is None:
            self.original = Scorer(original, self.run.predictions, protocol, self.run.covered)
        return self.original

    def on_current(self, labels: Labels, original: Labels, protocol: Protocol) -> Scorer:
        if self.current is None and labels is original:
            self.current = self.on_original(original, protocol)
        elif self.current is None:
            self.current = self.on_original(original, protocol).for_labels(labels)
        elif self.edited:
            self.current = self.current.with_labels(labels, sorted(self.edited))
        self.edited = set()
        return self.current


class Runs:
    """The runs in order, and an empty one to score while there is none."""

    def __init__(self, labels: Labels) -> None:
        self.scored: list[ScoredRun] = []
        self.active = 0
        self._empty = ScoredRun(Run("", Predictions.build(labels.images, labels.classes)))

    def get(self, index: int | None) -> ScoredRun:
        if index is not None:
            return self.scored[self.checked(index)]
        return self.scored[self.active] if self.scored else self._empty

    def checked(self, index: int) -> int:
        if not -len(self.scored) <= index < len(self.scored):
            raise InputError(tr("There is no run {index}. They are counted from 0.", index=index))
        return index % len(self.scored)

    def remove(self, index: int) -> None:
        index = self.checked(index)
        del self.scored[index]
        if index < self.active or self.active == len(self.scored):
            self.active = max(self.active - 1, 0)

    def edited(self, images: Iterable[int]) -> None:
        images = set(images)
        for scored in (*self.scored, self._empty):
            scored.edited |= images

    def restart(self, classes: tuple[str, ...]) -> None:
        """Drop the scorers, as the protocol has changed or the class list has grown."""
        self.scored = [ScoredRun(_with_classes(scored.run, classes)) for scored in self.scored]
        self._empty = ScoredRun(_with_classes(self._empty.run, classes))


def aligned(run: Run, images: Images, classes: tuple[str, ...]) -> Run:
    """A run on these images, with these classes followed by any of its own."""
    table = run.predictions
    pairs = enumerate(zip(table.classes, classes, strict=False))
    shared = next((index for index, (a, b) in pairs if a != b), min(len(table.classes), len(classes)))
    indices, joined = join_by_name(table.classes[shared:], classes)
    if (indices != np.arange(shared, len(table.classes))).any():
        table = replace(table, cls=np.concatenate([np.arange(shared, dtype=np.int32), indices])[table.cls])
        run = replace(run, predictions=table)
    return _on_images(_with_classes(run, joined), images)


def following(run: Run, old: Sequence[str], new: Sequence[str]) -> Run:
    """A run whose classes take the names that the dataset's class list has changed to."""
    classes = list(run.predictions.classes)
    for index in renamed(old, new):
        classes[index] = new[index]
    return _with_classes(run, tuple(classes))


def limited(run: Run, scorable: Bools) -> Run:
    """A run that leaves out the images whose labels could not be read."""
    if scorable.all() or (run.covered is not None and not (run.covered & ~scorable).any()):
        return run
    covered = scorable if run.covered is None else scorable & run.covered
    return replace(run, predictions=run.predictions.take(covered[run.predictions.image]), covered=covered)


def _with_classes(run: Run, classes: tuple[str, ...]) -> Run:
    if run.predictions.classes == classes:
        return run
    return replace(run, predictions=run.predictions.with_classes(classes))


def _on_images(run: Run, images: Images) -> Run:
    """A reload can bring other images. Those that the run has not seen are left unscored."""
    table = run.predictions
    if table.images is images:
        return run
    if list(table.images.names) == list(images.names):
        return replace(run, predictions=replace(table, images=images))
    rows = np.array([images.index.get(name, -1) for name in table.images.names], np.int32)
    seen = rows >= 0 if run.covered is None else (rows >= 0) & run.covered
    covered = np.zeros(len(images), bool)
    covered[rows[seen]] = True
    kept = table.take(rows[table.image] >= 0)
    score = kept.score if table.scored else None
    moved = Predictions.build(images, table.classes, rows[kept.image], kept.cls, kept.xywh, score)
    notes = tuple(
        replace(note, images=tuple(int(rows[i]) for i in note.images if rows[i] >= 0)) for note in run.notes
    )
    return replace(run, predictions=moved, covered=None if covered.all() else covered, notes=notes)
