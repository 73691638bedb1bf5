"""The one object that the window, the commands and scripts work with."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, get_args

from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Label, Labels, Predictions
from reviewer.core.text import tr
from reviewer.formats.dataset import Dataset
from reviewer.formats.inputs import Inputs, absolute
from reviewer.metrics.protocols import settle
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from reviewer.review import edits, resuming, saving, view
from reviewer.review.files import key_of
from reviewer.review.history import NetChange, Step
from reviewer.review.records import Keep, Mark, Ruling
from reviewer.review.scoring import Runs, ScoredRun, aligned, following, limited
from reviewer.review.verdicts import Rulings, Verdict

if TYPE_CHECKING:
    from reviewer.review.merging import MergeConflict, MergeResult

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
                self._share_classes()

    return in_turn


class Review:
    """A dataset, its runs, and the edits and verdicts made on it. `reviewer.load` opens one.

    Use it from one thread at a time, though `save` may run on another. The tables, scorers and scores
    that it hands out are snapshots that any thread may read. An image is a row or a name, and a class
    is an index or a name.
    """

    def __init__(self, inputs: Inputs, *, resume: bool = False, progress: Progress = silent) -> None:
        self.inputs = inputs
        self._lock = threading.RLock()
        self._closed = False
        self._rulings = Rulings(lambda write: self._ledger.record(write))
        self._take(resuming.resume(inputs, resume, progress))
        self.view_state: dict[str, Any] = self._opened.contents.view or {}
        if resume and not self.view_state:
            self.view_state = view.recall_view(self._ledger.store)
        self.set_protocol("coco")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Wait for a save under way, and refuse further changes. Nothing is saved."""
        with self._lock:
            self._closed = True

    # State

    @property
    def dataset(self) -> Dataset:
        """As it was before any edit."""
        return self._ledger.dataset

    @property
    def images(self) -> Images:
        return self.dataset.images

    @property
    def classes(self) -> tuple[str, ...]:
        return self.labels.classes

    @property
    def labels(self) -> Labels:
        return self._ledger.history.labels

    @property
    def original_labels(self) -> Labels:
        return self._ledger.history.original

    @property
    def notes(self) -> tuple[Note, ...]:
        of_runs = (note for run in self.runs for note in run.notes)
        return (*self._opened.dataset_notes, *of_runs, *self._opened.notes)

    # Runs and scores

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(scored.run for scored in self._runs.scored)

    @property
    def active(self) -> int:
        return self._runs.active

    @property
    def run(self) -> Run | None:
        return self._runs.get(None).run if self._runs.scored else None

    @property
    def predictions(self) -> Predictions:
        return self._runs.get(None).run.predictions

    def read_run(self, path: PathLike, progress: Progress = silent) -> Run:
        """Read saved predictions, for `add_run`. It changes nothing, so any thread may call it."""
        from reviewer.formats.loading import load_run

        dataset = self._opened.for_runs
        return load_run(Path(path), dataset, self.inputs, dataset.labels.classes, progress)

    def add_run(self, run: Run) -> int:
        """Returns its index. The active run stays as it is."""
        scored = self._scored(run)
        self._runs.scored.append(scored)
        return len(self._runs.scored) - 1

    def set_run(self, index: int, run: Run) -> None:
        scored = self._scored(run)
        self._runs.scored[index] = scored

    def remove_run(self, index: int) -> None:
        self._runs.remove(index)

    def select_run(self, index: int) -> None:
        self._runs.active = range(len(self._runs.scored))[index]

    def set_protocol(self, name: str, max_dets: int | None = None, class_blind: bool = False) -> None:
        self.protocol = settle(self.original_labels, name, max_dets, class_blind)
        self._asked_protocol = name, max_dets, class_blind
        self._runs.restart(self.classes)

    def scorer(self, run: int | None = None, original: bool = False) -> Scorer:
        scored = self._runs.get(run)
        if original:
            return scored.on_original(self.original_labels, self.protocol)
        return scored.on_current(self.labels, self.original_labels, self.protocol)

    def scores(
        self,
        iou: float = 0.5,
        conf: float = 0.25,
        *,
        beta: float = 1.0,
        run: int | None = None,
        original: bool = False,
    ) -> Scores:
        notes = (*self._opened.dataset_notes, *self._runs.get(run).run.notes, *self._opened.notes)
        return Scores(self.scorer(run, original), iou, conf, beta, notes=notes)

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

        An `after` with the id -1 is a new label. Areas follow the boxes. With `merge`, the step
        folds into the last one if that had the same title and labels.
        """
        real, ids = edits.settle(self._ledger, changes)
        if real:
            self._ledger.commit(real, title, ids if from_model else (), merge)
        return ids

    def add_label(self, image: int | str, cls: int | str, box: Iterable[float]) -> int:
        label = Label(edits.NEW, self._image(image), self._class(cls), edits.finite_box(box), 0)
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
        label = edits.existing(self._ledger, label_id)
        after = replace(
            label,
            box=label.box if box is None else edits.finite_box(box),
            cls=label.cls if cls is None else self._class(cls),
            crowd=label.crowd if crowd is None else crowd,
            difficult=label.difficult if difficult is None else difficult,
        )
        self.apply([(label, after)], tr("Change a label"))

    def remove_label(self, label_id: int) -> None:
        self.apply([(edits.existing(self._ledger, label_id), None)], tr("Remove a label"))

    @_changing
    def add_class(self, name: str) -> int:
        """The index of the class, which is added if new. The list only grows, so this is no undo step."""
        return self._ledger.add_class(edits.class_name(name))

    def revert(self, label_id: int) -> None:
        """Return one label to its original, as a new step."""
        self.apply(edits.reverting(self._ledger, [label_id]), tr("Revert a change"))

    def restore_originals(self) -> None:
        """Return every label to its original, as one step. Saving then restores the files' bytes."""
        self.apply(edits.reverting(self._ledger, self._ledger.history.net), tr("Restore the originals"))

    @_changing
    def undo(self) -> Step | None:
        return self._ledger.undo()

    @_changing
    def redo(self) -> Step | None:
        return self._ledger.redo()

    @property
    def can_undo(self) -> bool:
        return bool(self._ledger.history.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._ledger.history.undone)

    def changes(self) -> list[NetChange]:
        """How each label differs from its original, in image order."""
        return self._ledger.history.changes(self.dataset.has_mask)

    @property
    def edit_count(self) -> int:
        return len(self._ledger.history.net)

    @property
    def from_model_count(self) -> int:
        return len(self._ledger.history.from_model)

    @property
    def unsaved(self) -> int:
        """How many labels differ from the files."""
        return len(self._ledger.history.unsaved)

    # Files

    @_changing
    def save(self, progress: Progress = silent) -> list[Path]:
        """Returns the files written. Raises `SaveConflict`, writing none, if another program changed one."""
        return saving.save(self._ledger, progress)

    @property
    def read_only(self) -> bool:
        """The labels cannot be saved in place, for their format or their permissions. Use `save_copy`."""
        return saving.read_only(self.dataset)

    def save_copy(self, target: PathLike, kind: str | None = None) -> list[Note]:
        """Write the labels to a new folder or file, and return notes on what that could not hold.

        `kind` is "yolo", "coco" or "voc". By default the copy is what `save` would write, else COCO.
        """
        from reviewer.review.copying import save_copy

        with self._lock:
            return save_copy(self._ledger, absolute(target), kind)

    def changed_on_disk(self) -> list[Path]:
        """The label files, and the store, that others have changed. `reload` takes their changes in."""
        with self._lock:
            ledger = self._ledger
            store = [ledger.store.path] if ledger.resumed and ledger.store.outdated() else []
            return ledger.files.changed_on_disk() + store

    @property
    def conflicts(self) -> list[Path]:
        """Files that another program changed under unsaved edits, found by opening, reloading or saving."""
        return sorted(self._ledger.files.conflicts)

    def unsaved_in(self, path: Path) -> int:
        """How many labels differ from one of the files."""
        file = self._ledger.files.tracked.get(key_of(self.dataset, path))
        return len(file.ids & self._ledger.history.unsaved) if file else 0

    @property
    def backup_folder(self) -> Path:
        return self._ledger.store.backups

    @_changing
    def resolve(self, path: PathLike | Collection[Path], keep: Keep) -> list[Path]:
        """Settle one or several of `conflicts`, and return the backups of the side that gave way.

        "mine" saves the file now. "theirs" drops my edits to it and reloads.
        """
        paths = [Path(path)] if isinstance(path, str | os.PathLike) else list(path)
        paths = saving.in_conflict(self._ledger, paths)
        if _side(keep) == "mine":
            return saving.overwrite(self._ledger, paths)
        backups = saving.give_way(self._ledger, paths)
        self.reload()
        return backups

    @_changing
    def reload(self, progress: Progress = silent) -> None:
        """Read the files and the store again, keeping unsaved edits. Ids, rows and indices may change."""
        runs, active, classes = self.runs, self.active, self.dataset.labels.classes
        self._take(resuming.again(self.inputs, self._ledger, progress))
        self.set_protocol(*self._asked_protocol)
        for run in runs:
            self.add_run(following(run, classes, self.dataset.labels.classes))
        self._runs.active = active

    # Verdicts

    @_changing
    def set_verdict(
        self, targets: Sequence[tuple[int | str, int | str, Box]], verdict: Ruling | None, comment: str = ""
    ) -> None:
        """Rule on (image, class, box) targets. None takes the ruling back."""
        if verdict is not None and verdict not in get_args(Ruling):
            raise InputError(tr("A verdict is one of: {names}.", names=", ".join(get_args(Ruling))))
        marks = [
            Mark(self._name(image), self.classes[self._class(cls)], edits.finite_box(box), verdict, comment)
            for image, cls, box in targets
        ]
        (self._rulings.verdicts.put if verdict else self._rulings.verdicts.clear)(marks)

    def verdict_for(self, image: int | str, cls: int | str, box: Box) -> Verdict | None:
        """The verdict on the box of this class that overlaps most, so it holds in any run."""
        image, cls = self._image(image), self._class(cls)
        mark = self._rulings.verdicts.find(self.images.names[image], self.classes[cls], box)
        return Verdict(image, cls, mark.box, mark.verdict, mark.comment) if mark and mark.verdict else None

    @property
    def verdicts(self) -> list[Verdict]:
        return self._rulings.listed(self.images, self.classes)

    @_changing
    def dismiss(self, image: int | str, kind: str, box: Box, value: bool = True) -> None:
        """Set a suspect label aside as fine, or bring it back."""
        marks = [Mark(self._name(image), str(kind), edits.finite_box(box))]
        (self._rulings.dismissals.put if value else self._rulings.dismissals.clear)(marks)

    def is_dismissed(self, image: int | str, kind: str, box: Box) -> bool:
        return self._rulings.dismissals.find(self._name(image), str(kind), box) is not None

    @_changing
    def set_reviewed(self, image: int | str, value: bool = True) -> None:
        self._rulings.set_reviewed([self._name(image)], bool(value))

    @property
    def reviewed(self) -> Bools:
        return self._rulings.reviewed(self.images)

    def remember_view(self, state: dict[str, Any]) -> None:
        """Keep JSON values for the next start, as `view_state`."""
        if state != self.view_state:
            self.view_state = dict(state)
            if self._ledger.resumed:
                view.keep_view(self._ledger.store, self.view_state)

    # Hand-off

    def export_review(self, path: PathLike) -> None:
        from reviewer.review import handoff

        handoff.write_handoff(Path(path), self._ledger, self._rulings)

    @_changing
    def merge_review(self, path: PathLike) -> "MergeResult":
        """Apply a colleague's edits as one step, and their verdicts. What conflicts is left as mine."""
        from reviewer.review import handoff, merging

        title = tr("Merge {name}", name=Path(path).name)
        return merging.merge(self._ledger, self._rulings, handoff.read_handoff(Path(path)), title)

    @_changing
    def resolve_merge(self, conflict: "MergeConflict | Sequence[MergeConflict]", keep: Keep) -> None:
        """Settle one or several of a merge's conflicts. Their labels are taken as one step."""
        from reviewer.review import merging

        if _side(keep) == "theirs":
            conflicts = conflict if isinstance(conflict, Sequence) else [conflict]
            merging.take_theirs(self._ledger, self._rulings, conflicts)

    def _take(self, opened: resuming.Resumed) -> None:
        self._opened, self._ledger = opened, opened.ledger
        self._runs = Runs(self.labels)
        self._ledger.history.on_refresh = self._runs.edited
        self._ledger.write_marks = self._rulings.write_all
        if not self._ledger.waiting:
            self._rulings.take(opened.contents)

    def _scored(self, run: Run) -> ScoredRun:
        run = limited(aligned(run, self.images, self.classes), self.dataset.scorable)
        if len(run.predictions.classes) > len(self.classes):
            with self._lock:
                for name in run.predictions.classes[len(self.classes) :]:
                    self._ledger.codec.add_class(name)
                self._share_classes()
        return ScoredRun(run)

    def _share_classes(self) -> None:
        """Give every table the class list, if it has grown."""
        classes = self._ledger.codec.classes
        if len(classes) != len(self.classes):
            self._ledger.history.set_classes(classes)
            self._runs.restart(classes)

    def _image(self, image: int | str) -> int:
        return edits.image_row(self.images, image)

    def _name(self, image: int | str) -> str:
        return self.images.names[self._image(image)]

    def _class(self, cls: int | str) -> int:
        return edits.class_index(self._ledger.codec, cls)


def _side(keep: str) -> str:
    if keep not in get_args(Keep):
        raise InputError(tr('Keep either "mine" or "theirs".'))
    return keep
