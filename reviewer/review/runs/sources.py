"""Reading saved predictions, and making the jobs that run models, for the splits that a review shows."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from reviewer.core.class_mapping import Regrouping
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Decision, Run
from reviewer.core.tables import Predictions
from reviewer.formats.dataset import Dataset
from reviewer.formats.loading import as_dataset, load_run, strays_in
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import prediction_options, with_prediction_options
from reviewer.formats.other_splits import run_of_any_split
from reviewer.review.projection import Projection
from reviewer.review.replay import Replayed
from reviewer.review.runs.scoring import KeptRun, Runs, can_extend

if TYPE_CHECKING:
    from reviewer.inference.jobs.job import Job
    from reviewer.inference.settings import ModelSettings


class RunSources:
    def __init__(self, inputs: Inputs, replayed: Replayed, shown: Projection) -> None:
        self._inputs, self._replayed, self._shown = inputs, replayed, shown
        self._deployed: WeakKeyDictionary[Predictions, Predictions] = WeakKeyDictionary()

    @lazy
    def dataset(self) -> Dataset:
        """What the shown splits' predictions are read against. Its notes are the review's."""
        return self._as_evidence(self._shown.dataset.split_names)

    def read(self, path: Path, progress: Progress) -> Run:
        return self._read(path, self.dataset, prediction_options(self._inputs), progress)

    def _read(self, path: Path, dataset: Dataset, options: Mapping[str, Any], progress: Progress) -> Run:
        """A resumed review keeps its runs, and so takes another split's too. A command refuses it."""
        inputs = with_prediction_options(self._inputs, options)
        load = run_of_any_split if self._replayed.recorder.resumed else load_run
        return replace(load(path, dataset, inputs, progress), input_options=options)

    @property
    def regrouping(self) -> Regrouping:
        return Regrouping(self._replayed.recorder.dataset.origin.declared, self._shown.grouping.renames)

    def job(self, model: Path, settings: "ModelSettings | None", decision: Decision | None = None) -> "Job":
        from reviewer.inference.jobs.job import Job
        from reviewer.inference.settings import ModelSettings

        shown, settings = self._shown, settings or ModelSettings()
        boxes_only = self._inputs.boxes_only or bool(len(shown.original) and not shown.original.shapes)
        return Job(
            model,
            shown.labels,
            settings,
            shown.classes,
            self.regrouping,
            decision=decision,
            boxes_only=boxes_only,
            evidence=shown.unaltered,
        )

    def job_like(self, run: Run, **changes: Any) -> "Job | None":
        """The job that gives a live run again, or with some of its `NMS_SETTINGS` changed."""
        if not (run.source and run.settings is not None and can_extend(run)):
            return None
        from reviewer.inference.settings import settings_of

        return self.job(run.source, replace(settings_of(run.settings), **changes), run.decision)

    def unfinished_job(self, run: Run) -> "Job | None":
        """The job that extends a live run to all the shown images, if it lacks some."""
        lacking = run.covered is not None and (self._shown.dataset.scorable & ~run.covered).any()
        return self.job_like(run) if lacking else None

    def deployment(self, run: Run) -> Callable[..., Predictions | None]:
        job = self.job_like(run, best_class_only=True)

        def boxes(progress: Progress = silent) -> Predictions | None:
            if job is None or (run.settings or {}).get("best_class_only"):
                return run.predictions if job else None
            if run.predictions not in self._deployed:
                if not job.is_current():
                    return None
                only = None if run.covered is None else np.flatnonzero(run.covered).tolist()
                self._deployed[run.predictions] = job.run(progress, only).predictions
            return self._deployed[run.predictions]

        return boxes

    def extend(self, runs: Runs, progress: Progress, models: Collection[KeptRun]) -> list[Note]:
        """Give every saved run, and these live ones, their predictions for the shown splits."""
        notes = []
        for kept in runs.kept:
            try:
                if kept.run.settings is None:
                    self._read_more(runs, kept, progress)
                elif kept in models and (job := self.unfinished_job(kept.run)):
                    runs.put(kept, job.run(progress), self._shown.dataset)
            except InputError as error:
                notes.append(
                    Note("run-unreadable", tr("{run}: {note}", run=kept.run.name, note=error), "warning")
                )
        return notes

    def _read_more(self, runs: Runs, kept: KeptRun, progress: Progress) -> None:
        """A file with predictions for unknown images is read again with its own splits and the new ones."""
        tried = {name for dataset, _ in kept.parts for name in dataset.split_names}
        new = [name for name in self._shown.dataset.split_names if name not in tried]
        strays = new and kept.parts and strays_in(kept.parts[0][1])
        names = [*tried, *new] if strays else [name for name in new if name in kept.run.splits]
        if names and kept.run.source and kept.run.source.exists():
            dataset = self._as_evidence([s.name for s in self._replayed.as_saved.splits if s.name in names])
            runs.put(kept, self._read(kept.run.source, dataset, kept.run.input_options, progress), dataset)

    def _as_evidence(self, names: Collection[str]) -> Dataset:
        """The files as saved, where saving has only added classes; else the originals."""
        splits, saved_splits = [], {split.name: split for split in self._replayed.as_saved.splits}
        originals = {split.name: split for split in self._replayed.recorder.dataset.splits}
        for first, saved in ((originals[name], saved_splits[name]) for name in names):
            grown = saved.labels.classes[: len(first.labels.classes)] == first.labels.classes
            splits.append(
                saved if saved is first or (grown and saved.images.names == first.images.names) else first
            )
        return as_dataset(splits, self._inputs)
