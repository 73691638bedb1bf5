"""The one object that the window, the commands and scripts work with. It delegates to its parts."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, get_args

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.class_mapping import Regrouping
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.core.notes import Note, leading_first
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Label, Labels, Predictions
from reviewer.formats.dataset import Dataset
from reviewer.formats.loading import load_splits
from reviewer.formats.options.inputs import Inputs, absolute
from reviewer.formats.options.remembered import recalled
from reviewer.metrics.protocols import Protocol
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from reviewer.review.edits import validate
from reviewer.review.edits.history import NetChange, Step
from reviewer.review.marks.verdicts import Marks, Reviewed, Rulings, Verdict, Verdicts
from reviewer.review.projection import Projection
from reviewer.review.replay import Replayed, replay
from reviewer.review.run_list import RunList, source_of
from reviewer.review.run_sources import RunSources
from reviewer.review.runs import Runs
from reviewer.review.saving import save
from reviewer.review.store.position import keep_view
from reviewer.review.store.records import Keep, Ruling

if TYPE_CHECKING:
    from reviewer.inference.jobs.job import Job
    from reviewer.inference.settings import ModelSettings
    from reviewer.review.handoff.merge import LabelConflict, MergeConflict, MergeResult

PathLike = str | os.PathLike[str]
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _changing(
    method: Callable[Concatenate["Review", _Arguments], _Result],
) -> Callable[Concatenate["Review", _Arguments], _Result]:
    """Changes take turns, so one made during a save on another thread waits for it."""

    @wraps(method)
    def in_turn(self: "Review", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with self._lock:
            if self._closed:
                raise InputError(tr("This review is closed."))
            try:
                return method(self, *args, **kwargs)
            finally:
                self._runs.refresh()

    return in_turn


class Review:
    """A dataset, its runs, and the edits and verdicts made on it. `reviewer.load` opens one.

    Use it from one thread at a time, though `save` may run on another. The tables, scorers and scores
    that it hands out are snapshots that any thread may read. An image is a row or a name, and a class
    is an index or a name.
    """

    def __init__(self, inputs: Inputs, *, resume: bool = False, progress: Progress = silent) -> None:
        self.inputs, self._lock, self._closed = inputs, threading.RLock(), False
        replayed = replay(inputs, (), resume, progress)
        self._runs = Runs()
        self._show(replayed, replayed.as_saved.split_names)
        self._run_list = RunList(self._runs, self.dataset.splits[0].origin if resume else None)
        self._run_notes: list[Note] = []
        self.view_state: dict[str, Any] = replayed.view

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Wait for a save under way, and refuse further changes. Nothing is saved."""
        with self._lock:
            self._closed = True

    def _show(self, replayed: Replayed, names: Sequence[str]) -> None:
        recorder = replayed.recorder
        loaded = {split.name: split for split in recorder.dataset.splits}
        splits = [loaded[name] for name in names if name in loaded] or recorder.dataset.splits
        shown = Projection(recorder, splits, recalled(self.inputs).grouping)
        self._runs.show(shown)
        self._replayed, self._recorder, self._shown = replayed, recorder, shown
        self._sources = RunSources(self.inputs, replayed, shown)
        verdicts = Verdicts(recorder, shown, self._runs)
        conflicts = [mark for mark in recorder.marks if mark.kind == "conflict"]
        self._rulings = Rulings(
            verdicts, Marks("dismissal", recorder, shown), Reviewed(recorder, shown), conflicts
        )

    # What is shown

    @property
    def dataset(self) -> Dataset:
        """The shown splits, as they were before any edit."""
        return self._shown.dataset

    @property
    def images(self) -> Images:
        return self._shown.images

    @property
    def classes(self) -> tuple[str, ...]:
        return self._shown.classes

    @property
    def labels(self) -> Labels:
        return self._shown.labels

    @property
    def original_labels(self) -> Labels:
        return self._shown.original

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._notes(run for run in self.runs if run.covers_any or run is self.run)

    def _notes(self, runs: Iterable[Run]) -> tuple[Note, ...]:
        notes = [*self._sources.dataset.notes, *(note for run in runs for note in run.notes)]
        notes += *self._replayed.notes, *self._run_notes, *self._rulings.verdicts.notes()
        if count := len(self.edit_conflicts):
            text = tr(
                "Labels that were edited in two ways, with different classes merged or hidden: {n}. "
                "Both edits are kept until you choose one in the window.",
                n=count,
            )
            notes.append(Note("edit-conflicts", text, "warning"))
        return leading_first(notes)

    @property
    def splits(self) -> tuple[str, ...]:
        """The names of those that are shown. `all_splits` names the others too."""
        return self.dataset.split_names

    @property
    def all_splits(self) -> tuple[str, ...]:
        return tuple(self.dataset.origin.splits)

    @property
    def loaded_splits(self) -> tuple[str, ...]:
        """Those that have been shown since opening. Undo and Save cover them all."""
        return self._recorder.dataset.split_names

    @_changing
    def show_splits(self, *names: str, progress: Progress = silent, run_models: bool = True) -> None:
        """Show other splits, keeping the runs and the edits. Rows and indices change, and ids may.

        Live runs are extended to them, unless the caller is to run each `unfinished_job` itself.
        """
        inputs, replayed = replace(self.inputs, split=names), self._replayed
        loaded = self._recorder.dataset.splits
        if not names or not set(self.loaded_splits) >= set(names):
            splits = load_splits(inputs, progress)
            names = tuple(split.name for split in splits)
            if new := [split for split in splits if split.name not in self.loaded_splits]:
                replayed = replay(inputs, [*loaded, *new], self._recorder.resumed, progress, self._recorder)
        self.inputs = replace(inputs, split=tuple(filter(None, names)))
        self._show(replayed, list(dict.fromkeys(names)))
        self._run_notes = self._sources.extend(self._runs, progress, self._runs.kept if run_models else ())
        self._runs.prefer_covering()
        self._run_list.keep()

    # Runs

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(kept.run for kept in self._runs.kept)

    @property
    def active(self) -> int:
        return self._runs.active

    @property
    def run(self) -> Run | None:
        return self._runs.get(None).run if self._runs.kept else None

    @property
    def predictions(self) -> Predictions:
        return self._runs.get(None).run.predictions

    def read_run(self, path: PathLike, progress: Progress = silent) -> Run:
        """Read saved predictions, for `add_run`. It changes nothing, so any thread may call it."""
        return self._sources.read(Path(path), progress)

    def job(self, model: Path, settings: "ModelSettings | None" = None) -> "Job":
        """The job that runs a model on the shown images, for `add_run`."""
        return self._sources.job(model, settings)

    def unfinished_job(self, index: int) -> "Job | None":
        """The job that extends a live run to the shown images that it lacks, for `set_run`."""
        return self._sources.unfinished_job(self._runs.get(index).run)

    @property
    def regrouping(self) -> Regrouping:
        """The classes that are merged or hidden, which a model's must follow."""
        return self._sources.regrouping

    def find_run(self, run: Run) -> int | None:
        """The index of the run from the same file, with the same settings."""
        return next((at for at, own in enumerate(self.runs) if source_of(own) == source_of(run)), None)

    @_changing
    def add_run(self, run: Run) -> int:
        """Returns its index. The active run stays as it is."""
        self._run_list.admit(run)
        self.set_run(-1, run)
        return len(self._runs.kept) - 1

    @_changing
    def set_run(self, index: int, run: Run) -> None:
        """It keeps its id and name."""
        self._runs.put(self._runs.get(index), run, self.dataset)
        self._run_list.keep()

    def rename_run(self, index: int, name: str) -> None:
        kept, name = self._runs.get(index), " ".join(validate.text(name).split())
        if not name:
            raise InputError(tr("A run needs a name."))
        kept.run = replace(kept.run, name=name)
        self._run_list.keep()

    def remove_run(self, index: int) -> None:
        self._runs.remove(index)
        self._run_list.keep()

    def select_run(self, index: int) -> None:
        self._runs.active = self._runs.checked(index)
        self._run_list.keep()

    @_changing
    def restore_runs(self, progress: Progress = silent, *, run_models: bool = True) -> None:
        """Add the other runs that a resumed review had. A model is run only on splits that it was run on."""
        gone = self._run_list.restore()
        models = [kept for kept in self._runs.kept if run_models and kept.splits >= set(self.splits)]
        self._run_notes = gone + self._sources.extend(
            self._runs, progress, [k for k in models if not k.parts]
        )
        self._runs.prefer_covering()

    # Scores

    @property
    def protocol(self) -> Protocol:
        return self._runs.protocol

    @property
    def asked_protocol(self) -> tuple[str, int | None, bool]:
        return self._runs.asked_protocol

    def set_protocol(self, name: str, max_dets: int | None = None, class_blind: bool = False) -> None:
        self._runs.set_protocol(name, max_dets, class_blind)

    def scorer(self, run: int | None = None, original: bool = False) -> Scorer:
        return self._runs.scorer(run, original)

    def scores(
        self,
        iou: float = 0.5,
        conf: float = 0.25,
        *,
        beta: float = 1.0,
        run: int | None = None,
        original: bool = False,
        split: str | None = None,
    ) -> Scores:
        """With `split`, the figures of only one of the shown splits."""
        scorer = self.scorer(run, original)
        if split is not None and split not in self.splits:
            raise InputError(tr("The split “{split}” is not shown.", split=split))
        if split and self.images.splits:
            scorer = scorer.within(self.images.splits[split])
        return Scores(scorer, iou, conf, beta, notes=self.notes_of(run))

    def notes_of(self, run: int | None = None) -> tuple[Note, ...]:
        """The notes that bear on one run's figures."""
        return self._notes([self._runs.get(run).run])

    # Edits

    @_changing
    def apply(
        self,
        changes: Sequence[tuple[Label | None, Label | None]],
        title: str,
        *,
        from_model: bool = False,
        merge: bool = False,
    ) -> list[int]:
        """Make (before, after) changes as one undo step, and return each one's label id.

        `before` only says which label is meant, and an `after` with the id -1 is a new label. Areas follow
        the boxes. With `merge`, the step folds into the last one if that had the same title and labels.
        """
        asked = [self._shown.stored_change(*change) for change in changes]
        ids = [label_id for label_id, _ in asked]
        self._commit(asked, title, ids if from_model else (), merge)
        return ids

    def _commit(
        self,
        asked: Sequence[tuple[int, Label | None]],
        title: str,
        from_model: Collection[int] = (),
        merge: bool = False,
    ) -> None:
        if real := validate.real_changes(self._recorder, asked):
            self._recorder.commit(real, validate.text(title), from_model, merge)

    def add_label(self, image: int | str, cls: int | str, box: Iterable[float]) -> int:
        label = Label(
            validate.NEW, self._shown.image_row(image), self.class_index(cls), validate.finite_box(box), 0
        )
        return self.apply([(None, label)], tr("Add a label"))[0]

    def change_label(
        self,
        label_id: int,
        *,
        box: Iterable[float] | None = None,
        cls: int | str | None = None,
        crowd: bool | None = None,
        difficult: bool | None = None,
    ) -> None:
        label = self._shown.existing(label_id)
        after = replace(
            label,
            box=label.box if box is None else validate.finite_box(box),
            cls=label.cls if cls is None else self.class_index(cls),
            crowd=label.crowd if crowd is None else crowd,
            difficult=label.difficult if difficult is None else difficult,
        )
        self.apply([(label, after)], tr("Change a label"))

    def remove_label(self, label_id: int) -> None:
        self.apply([(self._shown.existing(label_id), None)], tr("Remove a label"))

    def class_index(self, cls: int | str) -> int:
        return self._shown.class_index(cls)

    @_changing
    def add_class(self, name: str) -> int:
        """The index of the class, which is added if new. The list only grows, so this is no undo step."""
        return self._shown.add_class(validate.class_name(name))

    @_changing
    def revert(self, label_id: int) -> None:
        """Return one label to its original, as a new step."""
        history = self._recorder.history
        label_id = int(label_id) if label_id in history.net else self._shown.existing(label_id).id
        self._commit([(label_id, history.first(label_id))], tr("Revert a change"))

    @_changing
    def restore_originals(self) -> None:
        """Return the shown splits' labels to their originals, those of hidden classes too, as one step."""
        first = self._recorder.history.first
        self._commit([(i, first(i)) for i in self._edited], tr("Restore the originals"))

    @_changing
    def undo(self) -> Step | None:
        """There is one history for all classes and loaded splits. The step lists the changes in sight."""
        return self._shown.shown_step(self._recorder.undo())

    @_changing
    def redo(self) -> Step | None:
        return self._shown.shown_step(self._recorder.redo())

    @property
    def can_undo(self) -> bool:
        return bool(self._recorder.history.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._recorder.history.undone)

    def changes(self) -> list[NetChange]:
        """How each shown label differs from its original, in image order."""
        return self._shown.changes()

    @property
    def _edited(self) -> Collection[int]:
        return self._shown.in_shown_splits(self._recorder.history.net)

    @property
    def edit_count(self) -> int:
        return len(self._edited)

    @property
    def from_model_count(self) -> int:
        return len(self._shown.in_shown_splits(self._recorder.history.from_model))

    @property
    def unsaved(self) -> int:
        """How many labels differ from the files, in every loaded split."""
        return len(self._recorder.history.unsaved)

    # Rulings

    @_changing
    def set_verdict(
        self,
        targets: Sequence[tuple[int | str, int | str, Box]],
        verdict: Ruling | None,
        comment: str = "",
        *,
        scores: Scores | None = None,
    ) -> None:
        """Rule on (image, class, box) targets. None takes it back. `scores` is as for `verdict_for`."""
        if verdict is not None and verdict not in get_args(Ruling):
            raise InputError(tr("A verdict is one of: {names}.", names=", ".join(get_args(Ruling))))
        verdicts, comment = self._rulings.verdicts, validate.text(comment)
        places = [
            (self._shown.image_row(i), self.class_index(c), validate.finite_box(b)) for i, c, b in targets
        ]
        marks = [(place[0], verdicts.given(*place, verdict, comment)) for place in places]
        (verdicts.put if verdict else verdicts.clear)(marks, scores)

    def verdict_for(
        self, image: int | str, cls: int | str, box: Box, scores: Scores | None = None
    ) -> Verdict | None:
        """A box's verdict, given in any run. Each goes to one object among the labels and a run's boxes.

        `scores` names the run and the operating point; by default, those of the run that has this box.
        """
        image, cls, verdicts = self._shown.image_row(image), self.class_index(cls), self._rulings.verdicts
        mark = verdicts.find(image, self.classes[cls], as_box(np.asarray(box)), scores=scores)
        return Verdict(image, cls, mark.box, mark.verdict, mark.comment) if mark and mark.verdict else None

    @property
    def verdicts(self) -> list[Verdict]:
        return self._rulings.verdicts.listed()

    @_changing
    def dismiss(self, image: int | str, kind: str, box: Box, value: bool = True) -> None:
        """Set a suspect label aside as fine, or bring it back."""
        image, marks = self._shown.image_row(image), self._rulings.dismissals
        (marks.put if value else marks.clear)(
            [(image, marks.mark(image, str(kind), validate.finite_box(box)))]
        )

    def is_dismissed(self, image: int | str, kind: str, box: Box) -> bool:
        return self._rulings.dismissals.find(self._shown.image_row(image), str(kind), box) is not None

    @property
    def images_with_dismissals(self) -> list[int]:
        return [image for (image, _), marks in self._rulings.dismissals.groups.items() if marks]

    @_changing
    def set_reviewed(self, image: int | str, value: bool = True) -> None:
        self._rulings.reviewed.set([self._shown.image_row(image)], bool(value))

    @property
    def reviewed(self) -> Bools:
        return self._rulings.reviewed.column

    # Files

    @_changing
    def save(self, progress: Progress = silent, *, allow_outside: bool = False) -> list[Path]:
        """Returns the files written, in every loaded split.

        It writes none, and raises `SaveConflict`, if another program changed one; or `OutsideDataset`, if
        one lies outside the dataset that was opened and `allow_outside` is false.
        """
        return save.save(self._recorder, progress, allow_outside)

    @property
    def read_only(self) -> bool:
        """No label file can be saved in place, for its format or its permissions. Use `save_copy`."""
        return save.read_only(self._recorder.dataset)

    def save_copy(self, target: PathLike, kind: str | None = None) -> list[Note]:
        """Write the shown splits' labels to a new folder or file. Returns notes on what that cannot hold.

        `kind` is "yolo", "coco" or "voc". By default the copy is what `save` would write, else COCO.
        """
        from reviewer.review.saving.copy import save_copy

        with self._lock:
            return save_copy(self._recorder, self._shown, absolute(target), kind)

    def changed_on_disk(self) -> list[Path]:
        """The label files, and the stores, that others have changed. `reload` takes their changes in."""
        with self._lock:
            recorder = self._recorder
            return recorder.files.changed_on_disk() + (recorder.stores.outdated() if recorder.resumed else [])

    @property
    def conflicts(self) -> list[Path]:
        """Files that another program changed under unsaved edits, found by opening, reloading or saving."""
        return sorted(self._recorder.files.conflicts)

    def unsaved_in(self, path: Path) -> int:
        """How many labels differ from one of the files."""
        file = self._recorder.files.tracked.get(str(path))
        return len(file.ids & self._recorder.history.unsaved) if file else 0

    @property
    def backup_folder(self) -> Path:
        return self._recorder.stores.backups(str(min(self.conflicts, default=self.dataset.origin.files[0])))

    @_changing
    def resolve(
        self, path: PathLike | Collection[Path], keep: Keep, *, allow_outside: bool = False
    ) -> list[Path]:
        """Settle one or several of `conflicts`, and return the backups of the side that gave way.

        "mine" saves the file now, as `save` would. "theirs" drops my edits to it and reloads.
        """
        paths = save.in_conflict(
            self._recorder, [Path(path)] if isinstance(path, str | os.PathLike) else list(path)
        )
        if _side(keep) == "mine":
            return save.overwrite(self._recorder, paths, allow_outside)
        backups = save.give_way(self._recorder, paths)
        self.reload()
        return backups

    @_changing
    def reload(self, progress: Progress = silent) -> None:
        """Read the files and the store again, keeping unsaved edits. Ids, rows and indices may change."""
        old = self._recorder
        replayed = replay(self.inputs, old.dataset.splits, old.resumed, progress, old)
        self._runs.follow_names(old.dataset.labels.classes, replayed.recorder.dataset.labels.classes)
        self._show(replayed, self.splits)

    def remember_view(self, state: dict[str, Any]) -> None:
        """Keep JSON values for the next start, as `view_state`."""
        if state != self.view_state:
            self.view_state = dict(state)
            if self._recorder.resumed:
                keep_view(self._recorder.stores, self.view_state)

    # Hand-off

    def export_review(self, path: PathLike) -> None:
        from reviewer.review.handoff.file import write_handoff

        write_handoff(absolute(path), self._recorder)

    @_changing
    def merge_review(self, path: PathLike, *, run_models: bool = True) -> "MergeResult":
        """Apply a colleague's edits as one step, and their verdicts. What conflicts is left as mine.

        The splits that they worked on are shown too, as by `show_splits`.
        """
        from reviewer.review.handoff.file import read_handoff
        from reviewer.review.handoff.merge import merge

        parts = read_handoff(absolute(path))
        if more := [part.split for part in parts if part.split in set(self.all_splits) - set(self.splits)]:
            self.show_splits(*self.splits, *more, run_models=run_models)
        return merge(
            self._recorder, self._shown, self._rulings, parts, tr("Merge {name}", name=Path(path).name)
        )

    @property
    def edit_conflicts(self) -> "list[LabelConflict]":
        """Labels that an earlier release let be edited in two ways, for `resolve_merge`."""
        if not self._rulings.conflicts:
            return []
        from reviewer.review.handoff.merge import stored_conflicts

        with self._lock:
            conflicts = stored_conflicts(self._recorder, self._shown, self._rulings.conflicts)
            self._runs.refresh()
        return conflicts

    @_changing
    def resolve_merge(self, conflict: "MergeConflict | Sequence[MergeConflict]", keep: Keep) -> None:
        """Settle one or several of a merge's conflicts. Their labels are taken as one step."""
        from reviewer.review.handoff.merge import settle

        conflicts = conflict if isinstance(conflict, Sequence) else [conflict]
        settle(self._recorder, self._rulings.verdicts, conflicts, _side(keep))


def _side(keep: Keep) -> Keep:
    if keep not in get_args(Keep):
        raise InputError(tr('Keep either "mine" or "theirs".'))
    return keep
