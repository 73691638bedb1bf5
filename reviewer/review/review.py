"""The one object that the window, the commands and scripts work with."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from reviewer.core.arrays import Bools
from reviewer.core.class_mapping import Regrouping
from reviewer.core.geometry import Box
from reviewer.core.names import natural
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.formats.dataset import Dataset
from reviewer.formats.options.inputs import Inputs
from reviewer.metrics.protocols import Protocol
from reviewer.review.edits.history import NetChange
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.saving import save
from reviewer.review.store.position import keep_view

if TYPE_CHECKING:
    from reviewer.analysis.copies import Copies
    from reviewer.review.handoff.conflicts import LabelConflict

from reviewer.review.calls.editing import Editing
from reviewer.review.calls.files import Files
from reviewer.review.calls.leakage import Leakage
from reviewer.review.calls.looking import Looking
from reviewer.review.calls.marking import Marking
from reviewer.review.calls.running import Running
from reviewer.review.calls.slicing import Slicing
from reviewer.review.state import State


class Review:
    """A dataset, its runs, and the edits and verdicts made on it. `reviewer.load` opens one.

    Use it from one thread at a time, though `save` may run on another. The tables, scorers and scores
    that it hands out are snapshots that any thread may read. An image is a row or a name, and a class
    is an index or a name.
    """

    def __init__(self, inputs: Inputs, *, resume: bool = False, progress: Progress = silent) -> None:
        state = self._state = State(inputs, resume, progress)
        self.view_state: dict[str, Any] = state.replayed.view
        self.show_splits, self.reload, self.notes_of = state.show_splits, state.reload, state.notes_of

        self._leakage = leakage = Leakage(state)
        self.find_copies, self.set_copies = leakage.find_copies, leakage.set_copies
        groups = Slicing(state, leakage)
        self.facets, self.gather_facets = groups.facets, groups.gather_facets
        self.set_groups, self.subset = groups.set_groups, groups.subset

        runs = Running(state, groups)
        self.scores, self.scorer, self.set_protocol = runs.scores, runs.scorer, runs.set_protocol
        self.set_shape, self.read_thresholds = runs.set_shape, runs.read_thresholds
        self.read_run, self.job, self.unfinished_job = runs.read_run, runs.job, runs.unfinished_job
        self.add_run, self.set_run, self.remove_run = runs.add_run, runs.set_run, runs.remove_run
        self.select_run, self.rename_run = runs.select_run, runs.rename_run
        self.find_run, self.restore_runs = runs.find_run, runs.restore_runs
        self.tuned_job, self.deployment, self.copy_run = runs.tuned_job, runs.deployment, runs.copy_run

        edits = Editing(state)
        self.add_label, self.change_label = edits.add_label, edits.change_label
        self.remove_label, self.apply, self.add_class = edits.remove_label, edits.apply, edits.add_class
        self.undo, self.redo, self.step = edits.undo, edits.redo, state.step
        self.revert, self.restore_originals = edits.revert, edits.restore_originals
        self.shape_is_derived, self.drawable_shapes = edits.shape_is_derived, edits.drawable_shapes

        marks = Marking(state)
        self.set_verdict, self.verdict_for = marks.set_verdict, marks.verdict_for
        self.verdict_list, self.outcomes = marks.verdict_list, marks.outcomes
        self.dismiss, self.is_dismissed = marks.dismiss, marks.is_dismissed
        self.set_reviewed = marks.set_reviewed
        self.tag_images, self.image_tags, self.tags_of = marks.tag_images, marks.image_tags, marks.tags_of
        self.tag_errors, self.error_tags, self.tags_for = marks.tag_errors, marks.error_tags, marks.tags_for

        looks = Looking(state)
        self.more_like, self.finder = looks.more_like, looks.finder
        self.embedder, self.live_job = looks.embedder, looks.live_job
        self.feature_source, self.set_embedder = looks.feature_source, looks.set_embedder
        self.class_check, self.set_class_check = looks.class_check, looks.set_class_check
        self.skips_class_check, self.class_check_notes = looks.skips_class_check, looks.class_check_notes

        files = Files(state)
        self.save, self.save_copy, self.resolve = files.save, files.save_copy, files.resolve
        self.changed_on_disk, self.unsaved_in = files.changed_on_disk, files.unsaved_in
        self.is_current = files.is_current
        self.export_review, self.merge_review = files.export_review, files.merge_review
        self.merge_marks, self.resolve_merge = files.merge_marks, files.resolve_merge

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Wait for a save under way, and refuse further changes. Nothing is saved."""
        with self._state.lock:
            self._state.closed = True

    @property
    def inputs(self) -> Inputs:
        return self._state.inputs

    @property
    def dataset(self) -> Dataset:
        """The shown splits, as they were before any edit."""
        return self._state.shown.dataset

    @property
    def images(self) -> Images:
        return self._state.shown.images

    @property
    def classes(self) -> tuple[str, ...]:
        return self._state.shown.classes

    @property
    def labels(self) -> Labels:
        return self._state.shown.labels

    @property
    def original_labels(self) -> Labels:
        return self._state.shown.original

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._state.notes(run for run in self.runs if run.covers_any or run is self.run)

    @property
    def splits(self) -> tuple[str, ...]:
        """The names of those that are shown. `all_splits` names the others too."""
        return self.dataset.split_names

    @property
    def main_splits(self) -> tuple[str, ...]:
        """Those that "all splits" stands for."""
        return self.dataset.origin.main_splits

    @property
    def all_splits(self) -> tuple[str, ...]:
        return tuple(self.dataset.origin.splits)

    @property
    def loaded_splits(self) -> tuple[str, ...]:
        """Those that have been shown since opening. Undo and Save cover them all."""
        return self._state.recorder.dataset.split_names

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(kept.run for kept in self._state.runs.kept)

    @property
    def active(self) -> int:
        return self._state.runs.active

    @property
    def run(self) -> Run | None:
        return self._state.runs.get(None).run if self._state.runs.kept else None

    @property
    def predictions(self) -> Predictions:
        return self._state.runs.get(None).run.predictions

    @property
    def regrouping(self) -> Regrouping:
        """The classes that are merged or hidden, which a model's must follow."""
        return self._state.sources.regrouping

    @property
    def protocol(self) -> Protocol:
        return self._state.runs.protocol

    @property
    def asked_protocol(self) -> tuple[str, int | None, bool]:
        return self._state.runs.asked_protocol

    @property
    def shape(self) -> str:
        """What every run is scored by: one of `shapes`."""
        return self.protocol.shape

    @property
    def shapes(self) -> tuple[str, ...]:
        """Those that the labels and all the runs have, from "box" to the richest."""
        return self._state.runs.shapes

    @property
    def asked_shape(self) -> str | None:
        return self._state.runs.asked_shape

    def class_index(self, cls: int | str) -> int:
        return self._state.shown.class_index(cls)

    @property
    def can_undo(self) -> bool:
        return bool(self._state.recorder.history.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._state.recorder.history.undone)

    def changes(self) -> list[NetChange]:
        """How each shown label differs from its original, in image order."""
        return self._state.shown.changes()

    @property
    def edit_count(self) -> int:
        return len(self._state.shown.in_shown_splits(self._state.recorder.history.net))

    @property
    def from_model_count(self) -> int:
        return len(self._state.shown.in_shown_splits(self._state.recorder.history.from_model))

    @property
    def unsaved(self) -> int:
        """How many labels differ from the files, in every loaded split."""
        return len(self._state.recorder.history.unsaved)

    @property
    def verdicts(self) -> list[Verdict]:
        return self._state.rulings.verdicts.listed()

    @property
    def dismissals(self) -> list[tuple[int, str, Box]]:
        """The image, kind and box of each dismissed suspect."""
        groups = self._state.rulings.dismissals.groups
        return [(image, kind, mark.box) for (image, kind), marks in groups.items() for mark in marks]

    @property
    def images_with_dismissals(self) -> list[int]:
        return [image for image, _ in self._state.rulings.dismissals.groups]

    @property
    def reviewed(self) -> Bools:
        return self._state.rulings.reviewed

    @property
    def tags(self) -> list[str]:
        """Those in use on the shown images or their boxes, in natural order."""
        return sorted({*self._state.rulings.image_tags, *self._state.rulings.error_tags}, key=natural)

    @property
    def read_only(self) -> bool:
        """No label file can be saved in place, for its format or its permissions. Use `save_copy`."""
        return save.read_only(self._state.recorder.dataset)

    @property
    def conflicts(self) -> list[Path]:
        """Files that another program changed under unsaved edits, found by opening, reloading or saving."""
        return sorted(self._state.recorder.files.conflicts)

    @property
    def edit_conflicts(self) -> "list[LabelConflict]":
        """Labels that an earlier release let be edited in two ways, for `resolve_merge`."""
        return self._state.edit_conflicts()

    @property
    def backup_folder(self) -> Path:
        return self._state.recorder.stores.backups(
            str(min(self.conflicts, default=self.dataset.origin.files[0]))
        )

    @property
    def copies(self) -> "Copies | None":
        """What `find_copies` found, with the labels as they are now."""
        return self._leakage.copies()

    @property
    def copies_known(self) -> bool:
        """Whether they have been looked for. Unlike `copies`, it costs nothing after an edit."""
        return self._leakage.found is not None

    def remember_view(self, state: dict[str, Any]) -> None:
        """Keep JSON values for the next start, as `view_state`."""
        if state != self.view_state:
            self.view_state = dict(state)
            if self._state.recorder.resumed:
                keep_view(self._state.recorder.stores, self.view_state)
