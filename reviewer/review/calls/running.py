"""Adding, naming and scoring runs."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Predictions
from reviewer.metrics.confidence import ClassThresholds, Confidence
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from reviewer.review.calls.slicing import Slicing, Where, filter_notes
from reviewer.review.edits import validate
from reviewer.review.runs.scoring import source_of

if TYPE_CHECKING:
    from reviewer.inference.jobs.job import Job
    from reviewer.inference.settings import ModelSettings

from reviewer.review.state import PathLike, State, changing


class Running:
    def __init__(self, state: State, groups: Slicing) -> None:
        self._state, self._groups = state, groups

    def read_run(self, path: PathLike, progress: Progress = silent) -> Run:
        """Read saved predictions, for `add_run`. It changes nothing, so any thread may call it."""
        return self._state.sources.read(Path(path), progress)

    def job(self, model: Path, settings: "ModelSettings | None" = None) -> "Job":
        """The job that runs a model on the shown images, for `add_run`.

        If the review has that run already, the job keeps what the labels decided for it.
        """
        job = self._state.sources.job(model, settings)
        if (known := self.find_run(job.snapshot())) is not None:
            job.decision = self._state.runs.get(known).run.decision
        return job

    def unfinished_job(self, index: int) -> "Job | None":
        """The job that extends a live run to the shown images that it lacks, for `set_run`."""
        return self._state.sources.unfinished_job(self._state.runs.get(index).run)

    def tuned_job(self, index: int, **changes: Any) -> "Job | None":
        """The job that gives a live run with other NMS settings, from its cached candidates."""
        return self._state.sources.job_like(self._state.runs.get(index).run, **changes)

    def deployment(self, run: int | None = None) -> Callable[..., Predictions | None]:
        """Work, for any thread, that gives a live run's boxes as an application would have them.

        That is with each box's best class alone going into NMS. It takes an optional `Progress`, and
        gives None for saved predictions, or if the model's file has changed.
        """
        return self._state.sources.deployment(self._state.runs.get(run).run)

    def find_run(self, run: Run) -> int | None:
        """The index of the run from the same file, with the same settings."""
        return next(
            (at for at, kept in enumerate(self._state.runs.kept) if source_of(kept.run) == source_of(run)),
            None,
        )

    @changing
    def add_run(self, run: Run) -> int:
        """Returns its index. The active run stays as it is."""
        self._state.run_list.admit(run)
        self.set_run(-1, run)
        return len(self._state.runs.kept) - 1

    @changing
    def set_run(self, index: int, run: Run) -> None:
        """It keeps its id and name."""
        self._state.runs.put(self._state.runs.get(index), run, self._state.shown.dataset)
        self._state.run_list.keep()

    @changing
    def copy_run(self, index: int, name: str) -> int:
        """Add a run with the same predictions, so that one of the two can get other settings."""
        runs = self._state.runs
        original = runs.get(index)
        copy = self._state.run_list.admit(original.run)
        copy.parts = list(original.parts)
        self.rename_run(-1, name)
        return len(runs.kept) - 1

    def rename_run(self, index: int, name: str) -> None:
        kept, name = self._state.runs.get(index), " ".join(validate.text(name).split())
        if not name:
            raise InputError(tr("A run needs a name."))
        kept.run = replace(kept.run, name=name)
        self._state.run_list.keep()

    def remove_run(self, index: int) -> None:
        self._state.runs.remove(index)
        self._state.run_list.keep()

    def select_run(self, index: int) -> None:
        self._state.runs.active = self._state.runs.checked(index)
        self._state.run_list.keep()

    @changing
    def restore_runs(self, progress: Progress = silent, *, run_models: bool = True) -> None:
        """Add the other runs that a resumed review had. A model is run only on splits that it was run on."""
        state = self._state
        state.run_list.restore()
        shown = set(state.shown.dataset.split_names)
        models = [
            kept
            for kept in state.runs.kept
            if run_models and not kept.parts and shown <= set(kept.run.splits)
        ]
        state.run_notes = state.sources.extend(state.runs, progress, models)
        state.runs.prefer_covering()

    def set_protocol(self, name: str, max_dets: int | None = None, class_blind: bool = False) -> None:
        self._state.runs.set_protocol(name, max_dets, class_blind)

    def set_shape(self, shape: str | None) -> None:
        """Score by one of `Review.shapes`; or with None, by the richest."""
        self._state.runs.set_shape(shape)

    def read_thresholds(self, path: PathLike) -> ClassThresholds:
        """The thresholds by class in a file, to give as a `conf`."""
        from reviewer.formats.thresholds import read_thresholds

        return read_thresholds(Path(path), self._state.shown.classes, self._state.shown.dataset.grouping)

    def scorer(self, run: int | None = None, original: bool = False) -> Scorer:
        return self._state.runs.scorer(run, original)

    def scores(
        self,
        iou: float = 0.5,
        conf: Confidence = 0.25,
        *,
        beta: float = 1.0,
        run: int | None = None,
        original: bool = False,
        split: str | None = None,
        where: Where = (),
    ) -> Scores:
        """With `split`, the figures of only one of the shown splits; with `where`, of what passes it."""
        scorer, notes = self.scorer(run, original), self._state.notes_of(run)
        if where:
            scorer = scorer.within(*self._groups.subset(where))
            notes += filter_notes(where)
        if split is not None and split not in self._state.shown.dataset.split_names:
            raise InputError(tr("The split “{split}” is not shown.", split=split))
        if split and (members := self._state.shown.images.splits):
            scorer = scorer.within(members[split])
        return Scores(scorer, iou, conf, beta, notes=notes)
