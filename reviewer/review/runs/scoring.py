"""A review's runs on the splits that it shows, and a scorer for each that follows the edits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import LeftOut, Note
from reviewer.core.runs import Run, moved, with_classes
from reviewer.core.tables import Labels, Predictions
from reviewer.formats.dataset import Dataset
from reviewer.metrics.protocols import Protocol, settle
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.shape_choice import choose_shape, shape_notes, shared_shapes
from reviewer.review.projection import Projection
from reviewer.review.store.records import from_json, renamed, to_json


@dataclass(eq=False)
class KeptRun:
    """A run with all its predictions, whichever splits are shown."""

    run: Run
    """On the shown images."""
    parts: list[tuple[Dataset, Run]]
    """Its predictions on the splits that they were read or made for, newest first."""
    original: Scorer | None = None
    current: Scorer | None = None
    edited: set[int] = field(default_factory=set)
    """The images whose labels differ from those that `current` has."""
    noted: tuple[tuple[Labels, Predictions, str], list[Note]] | None = None
    """The last `shape_notes`, after what they are of."""


class Runs:
    """The runs in order, and an empty one to score while there is none. Call `show` first."""

    def __init__(self) -> None:
        self.kept: list[KeptRun] = []
        self.active = 0
        self.asked_protocol: tuple[str, int | None, bool] = "", None, False
        """The name, cap and class-blindness as given, before the cap was settled."""
        self.asked_shape: str | None = None
        """None stands for the richest that the labels and all the runs have, as does one that some lack."""

    def show(self, shown: Projection) -> None:
        """Carry the runs over to other splits, or to labels that have been read again."""
        self._shown = shown
        self.empty = KeptRun(Run("", Predictions.build(shown.images, shown.classes)), [])
        for kept in self.kept:
            self.assemble(kept)
        self.set_protocol(*self.asked_protocol)

    def set_protocol(self, name: str | None, max_dets: int | None, class_blind: bool) -> None:
        self.protocol: Protocol = settle(self._shown.original, name, max_dets, class_blind, self._shape())
        self.asked_protocol = self.protocol.name, max_dets, class_blind
        self._restart()

    def set_shape(self, shape: str | None) -> None:
        choose_shape(self._shown.original, self._tables, shape)
        self.asked_shape = shape
        self._follow_shape()

    @property
    def shapes(self) -> tuple[str, ...]:
        return shared_shapes(self._shown.original, self._tables)

    def shape_notes(self, run: Run) -> list[Note]:
        """On the original labels and a run's predictions that lack the shape."""
        key = self._shown.original, run.predictions, self.protocol.shape
        kept = next((kept for kept in self.kept if kept.run is run), self.empty)
        if kept.noted is None or kept.noted[0] != key:
            kept.noted = key, shape_notes(*key)
        return kept.noted[1]

    @property
    def _tables(self) -> list[Predictions]:
        return [kept.run.predictions for kept in self.kept]

    def _shape(self) -> str:
        asked = self.asked_shape
        return asked if asked and asked in self.shapes else choose_shape(self._shown.original, self._tables)

    def _follow_shape(self) -> None:
        """All runs are scored by one shape, so that they can be compared. A new one may change it."""
        if self._shape() != self.protocol.shape:
            self.set_protocol(*self.asked_protocol)

    def get(self, index: int | None) -> KeptRun:
        if index is not None:
            return self.kept[self.checked(index)]
        return self.kept[self.active] if self.kept else self.empty

    def checked(self, index: int) -> int:
        if not -len(self.kept) <= index < len(self.kept):
            raise InputError(tr("There is no run {index}. They are counted from 0.", index=index))
        return index % len(self.kept)

    def put(self, kept: KeptRun, run: Run, dataset: Dataset) -> None:
        """Give a run its predictions on a dataset. They replace those made with other settings."""
        images = run.predictions.images
        if images is not dataset.images:
            rows = np.array([dataset.images.index.get(name, -1) for name in images.names], np.int32)
            run = moved(run, dataset.images, rows)
        splits = run.splits or dataset.splits_with(run.covered)
        if source_of(run) != source_of(kept.run) or _decided(run) != _decided(kept.run):
            kept.parts = []
        elif kept.parts or set(splits) & set(kept.run.splits):  # Else the file has been replaced since.
            splits = tuple(dict.fromkeys((*kept.run.splits, *splits)))
        others = (part for part in kept.parts if part[0].split_names != dataset.split_names)
        kept.parts = [(dataset, run), *others]
        kept.run = replace(run, id=kept.run.id, name=kept.run.name, splits=splits)
        self.assemble(kept)
        self._follow_shape()

    def remove(self, index: int) -> None:
        index = self.checked(index)
        del self.kept[index]
        if index < self.active or self.active == len(self.kept):
            self.active = max(self.active - 1, 0)
        self._follow_shape()

    def prefer_covering(self) -> None:
        """Leave a saved run that has no predictions for the shown splits for one that has, or will have."""
        fit = [at for at, kept in enumerate(self.kept) if kept.run.covers_any or can_extend(kept.run)]
        self.active = fit[0] if fit and self.active not in fit else self.active

    def follow_names(self, old: Sequence[str], new: Sequence[str]) -> None:
        """The runs' classes take the names that the dataset's class list has changed to."""
        names = renamed(old, new)
        for kept in self.kept if names else ():
            for at, (dataset, run) in enumerate(kept.parts):
                table = run.predictions.with_classes(
                    [names.get(name, name) for name in run.predictions.classes]
                )
                kept.parts[at] = dataset, replace(run, predictions=table)

    def refresh(self) -> None:
        """Follow the edits and the class list."""
        classes, images = self.empty.run.predictions.classes, self._shown.refresh()
        for kept in (*self.kept, self.empty):
            kept.edited |= images
        if len(classes) != len(self._shown.classes):
            self._restart()

    def scorer(self, index: int | None, original: bool) -> Scorer:
        kept, shown = self.get(index), self._shown
        if kept.original is None:
            overlap = None
            if self.protocol.shape == "mask":
                from reviewer.review.runs.mask_cache import CachedMaskOverlap

                overlap = CachedMaskOverlap()
            kept.original = Scorer(
                shown.original, kept.run.predictions, self.protocol, kept.run.covered, overlap
            )
        if original:
            return kept.original
        if kept.current is None:
            kept.current = (
                kept.original if shown.labels is shown.original else kept.original.for_labels(shown.labels)
            )
        elif kept.edited:
            kept.current = kept.current.with_labels(shown.labels, sorted(kept.edited))
        kept.edited = set()
        return kept.current

    def _restart(self) -> None:
        for kept in (*self.kept, self.empty):
            kept.run = with_classes(kept.run, self._shown.classes)
            kept.original = kept.current = None

    def assemble(self, kept: KeptRun) -> None:
        """Each shown image takes the predictions of the newest part that covers it, if it can be scored."""
        shown, dataset = self._shown, self._shown.dataset
        classes, covered, runs = shown.classes, np.zeros(len(shown.images), bool), []
        for part, run in kept.parts:
            run = moved(with_classes(run, classes), shown.images, dataset.rows_of(part))
            fresh = dataset.scorable & ~covered & (True if run.covered is None else run.covered)
            if fresh.any() or (part.split_names == dataset.split_names and len(kept.parts) == 1):
                table, classes, covered = run.predictions, run.predictions.classes, covered | fresh
                whole = fresh.all() or fresh[table.image].all()
                runs.append(run if whole else replace(run, predictions=table.take(fresh[table.image])))
        tables = [run.predictions for run in runs] or [Predictions.build(shown.images, classes)]
        if len(tables) > 1:
            tables[0] = tables[0].followed_by(*tables[1:]).with_classes(classes).renumbered()
        notes = tuple(dict.fromkeys(note for run in runs for note in run.notes))
        run = replace(
            kept.run, predictions=tables[0], covered=None if covered.all() else covered, notes=notes
        )
        if run.options and runs:
            from reviewer.formats.predictions.landing import with_landing

            run = with_landing(run, shown.original)
        run = replace(run, notes=(*_gaps(run, dataset, started=bool(runs)), *run.notes))
        kept.run, kept.original, kept.current = run, None, None
        shown.add_classes(classes)


def can_extend(run: Run) -> bool:
    """Whether it is a live run whose model is still there."""
    return run.settings is not None and run.source is not None and run.source.exists()


def source_of(run: Run) -> tuple[str, dict[str, object] | None]:
    """Its file and its settings, as JSON gives them back."""
    settings = from_json(to_json(run.settings).decode(), dict[str, object] | None)
    return str(run.source.absolute()) if run.source else "", settings


def _decided(run: Run) -> bytes:
    return to_json(run.decision and (run.decision.model, run.decision.settings))


def _gaps(run: Run, dataset: Dataset, *, started: bool) -> list[Note]:
    """A caution on the shown images that are of splits which the run is not of."""
    if run.covered is None or (started and run.settings is not None):
        return []
    members = dataset.images.splits or {dataset.origin.split: dataset.scorable}
    lacking = {name: has & dataset.scorable & ~run.covered for name, has in members.items()}
    lacking = {
        name: has for name, has in lacking.items() if has.any() and not (started and name in run.splits)
    }
    if not lacking:
        return []
    left = LeftOut(images=int(np.any(list(lacking.values()), axis=0).sum()))
    if run.source and not started and not run.source.exists():
        text = tr("{path} is no longer there. Put it back, or remove this run.", path=run.source)
    else:
        text = tr(
            "Images that this run has no predictions for are not scored: {n}, in {splits}.",
            n=left.images,
            splits=", ".join(lacking) or dataset.name,
        )
    return [Note("split-not-covered", text, "warning", leads=True, left_out=left)]
