"""The parts of an open review, and rebuilding them for other splits or for files that have changed."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import wraps
from itertools import chain
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Protocol, TypeVar

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note, leading_first
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.formats import column_cache
from reviewer.formats.loading import load_split, load_splits
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import recalled
from reviewer.formats.split import Split
from reviewer.review.edits import validate
from reviewer.review.marks.rulings import Rulings
from reviewer.review.projection import Projection
from reviewer.review.replay import Replayed, replay
from reviewer.review.runs.run_list import RunList
from reviewer.review.runs.scoring import Runs
from reviewer.review.runs.sources import RunSources

if TYPE_CHECKING:
    from reviewer.review.handoff.conflicts import LabelConflict

PathLike = str | os.PathLike[str]


class _HasState(Protocol):
    @property
    def _state(self) -> "State": ...


_Self = TypeVar("_Self", bound=_HasState)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def changing(
    method: Callable[Concatenate[_Self, _Arguments], _Result],
) -> Callable[Concatenate[_Self, _Arguments], _Result]:
    """Changes take turns, so one made during a save on another thread waits for it."""

    @wraps(method)
    def in_turn(self: _Self, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with self._state.turn():
            return method(self, *args, **kwargs)

    return in_turn


class State:
    def __init__(self, inputs: Inputs, resume: bool, progress: Progress) -> None:
        self.inputs, self.lock, self.closed = inputs, threading.RLock(), False
        replayed = replay(inputs, (), resume, progress)
        self.runs = Runs()
        self._show(replayed, replayed.wanted)
        self.run_list = RunList(self.runs, replayed.as_saved.splits[0].origin if resume else None)
        self.run_notes: list[Note] = []
        """On the runs that could not be read."""
        self.copy_notes: list[Note] = []

    @property
    def _state(self) -> "State":
        return self

    def _show(self, replayed: Replayed, names: Sequence[str]) -> None:
        recorder = replayed.recorder
        loaded = {split.name: split for split in recorder.dataset.splits}
        splits = [loaded[name] for name in names if name in loaded] or recorder.dataset.splits
        shown = Projection(recorder, splits, recalled(self.inputs).grouping)
        self.runs.show(shown)
        self.replayed, self.recorder, self.shown = replayed, recorder, shown
        self.sources = RunSources(self.inputs, replayed, shown)
        self.rulings = Rulings(recorder, shown, self.runs)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One change, after which the tables follow the history."""
        with self.lock:
            if self.closed:
                raise InputError(tr("This review is closed."))
            try:
                yield
            finally:
                self.runs.refresh()
                self.rulings.refresh()

    def step(self, title: str) -> AbstractContextManager[None]:
        """In `with review.step(title):`, all edits and marks are one undo step, stored when it ends.

        An exception takes them all back.
        """
        return self.recorder.step(validate.text(title), self.turn)

    def outside_step(self) -> None:
        if self.recorder.in_step:
            raise InputError(tr("A step can hold only edits and marks. Do this before or after it."))

    @changing
    def show_splits(
        self, *names: str, progress: Progress = silent, run_models: bool = True, also: Sequence[str] = ()
    ) -> None:
        """Show other splits, keeping the runs and the edits. Rows and indices change, and ids may.

        Live runs are extended to them, unless the caller is to run each `unfinished_job` itself. The splits
        in `also` are loaded without being shown.
        """
        self.outside_step()
        names = tuple(chain.from_iterable([name] if isinstance(name, str) else name for name in names))
        inputs, replayed, loaded = (
            replace(self.inputs, split=names),
            self.replayed,
            self.recorder.dataset.split_names,
        )
        if not names or not set(loaded) >= {*names, *also}:
            splits = load_splits(inputs, progress)
            names = tuple(split.name for split in splits)
            splits += (load_split(inputs, name, progress) for name in also)
            if any(split.name not in loaded for split in splits):
                if self.recorder.resumed and self.recorder.stores.deleted:
                    with self.recorder.changing():  # This fills it again.
                        pass
                replayed = self._replay(splits, progress)
        self.inputs = replace(inputs, split=names)
        self._show(replayed, list(dict.fromkeys(names)))
        self.run_notes = self.sources.extend(self.runs, progress, self.runs.kept if run_models else ())
        self.runs.prefer_covering()
        self.run_list.keep()

    @changing
    def reload(self, progress: Progress = silent) -> None:
        """Read the files and the store again, keeping unsaved edits. Ids, rows and indices may change."""
        self.outside_step()
        column_cache.verify(self.replayed.as_saved.splits)
        self._show(self._replay(self.shown.dataset.splits, progress), self.shown.dataset.split_names)

    def _replay(self, wanted: Sequence[Split], progress: Progress) -> Replayed:
        """The other loaded splits come too. If one cannot be read, they go, unless work would be lost."""
        old = self.recorder
        loaded = {split.name: split for split in old.dataset.splits}
        wanted = [loaded.get(split.name, split) for split in wanted]
        try:
            replayed = replay(self.inputs, [*loaded.values(), *wanted], old.resumed, progress, old)
        except InputError:
            if set(wanted) >= set(loaded.values()):
                raise
            replayed = replay(self.inputs, wanted, old.resumed, progress, old)
        gone = loaded.keys() - replayed.as_saved.split_names
        if gone and not old.resumed and (old.history.unsaved or old.waiting):
            raise InputError(tr("Save first: {splits} cannot stay open.", splits=", ".join(gone)))
        if replayed.as_saved.split_names == old.dataset.split_names:
            self.runs.follow_names(old.dataset.labels.classes, replayed.recorder.dataset.labels.classes)
        return replayed

    def notes(self, runs: Iterable[Run]) -> tuple[Note, ...]:
        runs = list(runs)
        notes = [*self.sources.dataset.notes, *(note for run in runs for note in run.notes)]
        notes += dict.fromkeys(note for run in runs for note in self.runs.shape_notes(run))
        notes += *self.replayed.notes, *self.run_notes, *self.copy_notes, *self.rulings.verdicts.notes()
        if runs and not len(self.shown.labels):
            text = tr(
                "No photo has a label, so precision and recall are undefined, and every prediction counts as "
                "an FP. To choose photos to label, use “Pick photos to label next” or reviewer pick."
            )
            notes.append(Note("no-labels", text, "warning", leads=True))
        if count := len(self.edit_conflicts()):
            text = tr(
                "Labels that were edited in two ways, with different classes merged or hidden: {n}. "
                "Both edits are kept until you choose one in the window.",
                n=count,
            )
            notes.append(Note("edit-conflicts", text, "warning"))
        return leading_first(notes)

    def notes_of(self, run: int | None = None) -> tuple[Note, ...]:
        """The notes that bear on one run's figures."""
        return self.notes([self.runs.get(run).run])

    def edit_conflicts(self) -> "list[LabelConflict]":
        if not self.rulings.conflicts:
            return []
        from reviewer.review.handoff.conflicts import stored_conflicts

        with self.lock:
            conflicts = stored_conflicts(self.recorder, self.shown, self.rulings.conflicts)
            self.runs.refresh()
        return conflicts
