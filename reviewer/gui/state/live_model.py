"""Running a model behind the window, and feeding its results in as they come."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from reviewer.core.i18n import tr
from reviewer.core.runs import Run
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state.session import Session

if TYPE_CHECKING:
    from reviewer.inference.jobs.job import Job
    from reviewer.inference.settings import ModelSettings

_TUNING_SECONDS = 5


class LiveModel(QObject):
    """One model at a time. `path` and `settings` are those of the one that was started last."""

    reported = Signal(str, int, int, bool)
    """The arguments of `StatusBar.show_activity`."""
    failed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.path: Path | None = None
        self.settings: ModelSettings | None = None
        self._job: Job | None = None
        self.run_id, self._select = 0, False
        """The run that the job fills, or 0 before it is added; and whether that is yet to be selected."""
        self._tried: set[int] = set()
        """The runs that have had a job on the shown images."""
        self._interrupted: tuple[Path, ModelSettings, int] | None = None
        """A job that was stopped before it had given its run anything."""
        self._displaced: dict[int, Job] = {}
        """By their runs' ids: the jobs that `tune` has put aside."""
        self._only: list[int] | None = None
        """While a paused run is tuned: the images that it has."""
        self._running, self._collecting = Task(self), Task(self)
        self._shown, self._next_look = 0, 0.0
        self._ticks = QTimer(self, interval=100)
        self._ticks.timeout.connect(self._tick)
        self._running.crashed.connect(self.forget)
        session.image_changed.connect(self._prefer)

    @property
    def running(self) -> bool:
        return self._ticks.isActive()

    @property
    def paused(self) -> bool:
        return self._job is not None and not self.running

    def start(self, path: Path, settings: "ModelSettings | None", replacing: int = 0) -> None:
        """Run a model, as a new run unless the review has it with these settings or `replacing` is an id.

        Without `settings`, those that the window remembers for the model apply.
        """
        from reviewer.inference.settings import remembered

        review = self._session.review
        job = review.job(path, settings or remembered(path))
        same = review.find_run(job.snapshot())
        self._begin(job, replacing or (0 if same is None else review.runs[same].id), select=True)

    def tune(self, job: "Job", run_id: int) -> None:
        """Give a run other NMS settings. That is quick, so the old boxes stay until the new are all there."""
        only, runs = None, {run.id: run for run in self._session.review.runs}
        if self._job and self.run_id != run_id:
            self._displaced[self.run_id] = self._job
        elif (self.paused or self._only is not None) and (covered := runs[run_id].covered) is not None:
            only = np.flatnonzero(covered).tolist()
        self._begin(job, run_id, select=False, only=only)
        self._next_look = time.monotonic() + _TUNING_SECONDS

    def extend(self) -> None:
        """Run the live runs on the shown images that they lack, one at a time and the active one first."""
        review = self._session.review
        if self._job:
            return
        while self._displaced:
            run_id, displaced = self._displaced.popitem()
            if run_id in (0, *(run.id for run in review.runs)):
                self._begin(displaced, run_id, select=False)
                return
        if interrupted := self._interrupted:
            self._interrupted = None
            self.start(*interrupted)
            return
        for index in sorted(range(len(review.runs)), key=lambda index: index != review.active):
            if (run_id := review.runs[index].id) not in self._tried and (job := review.unfinished_job(index)):
                self._begin(job, run_id, select=False)
                return

    def interrupt(self) -> None:
        """Stop, because the images are about to change. `extend` goes on afterwards."""
        shown = self._session.review.runs
        if (job := self._job) and all(
            run.id != self.run_id or run.settings != job.settings.overrides() for run in shown
        ):
            self._interrupted = job.model, job.settings, self.run_id
        self._tried.clear()
        self._displaced.clear()
        self.forget()

    def _begin(self, job: "Job", run_id: int, *, select: bool, only: list[int] | None = None) -> None:
        self.forget()
        self._displaced.pop(run_id, None)
        self._job, self.run_id, self._select = job, run_id, select
        self.path, self.settings = job.model, job.settings
        self._tried.add(run_id)
        self._shown, self._next_look = 0, 0.0
        self.resume(only)

    def resume(self, only: list[int] | None = None) -> None:
        if self._job and not self.running:
            self._prefer()
            self._only = only
            self._running.start(partial(self._job.run, only=only), self._finish, self._fail)
            self._ticks.start()
            self._report(self._job)

    def pause(self) -> None:
        if self._job and self.running:
            self._running.cancel()
            self._ticks.stop()
            self._collect(self._job)
            self._report(self._job)

    def forget(self) -> None:
        """Stop for good. What is already in the review stays."""
        self._job = self._only = None
        self._running.cancel()
        self._collecting.cancel()
        self._ticks.stop()
        self.reported.emit("", 0, 0, False)

    def _prefer(self) -> None:
        if self._job and self._session.image >= 0:
            self._job.prefer(self._session.image)

    def _tick(self) -> None:
        if job := self._job:
            self._report(job)
            image, scene = self._session.image, self._session.scene
            awaited = image >= 0 and job.is_done(image) and not scene.scored
            if (awaited or time.monotonic() > self._next_look) and not self._collecting.busy:
                self._collect(job)

    def _collect(self, job: "Job") -> None:
        if job.done > self._shown:
            self._shown = job.done
            self._next_look = time.monotonic() + 0.7 + job.done / 10_000  # each look scores everything again
            self._collecting.start(lambda progress: job.snapshot(), self._take)

    def _take(self, run: Run, *, final: bool = False) -> None:
        review = self._session.review
        index = next((index for index, other in enumerate(review.runs) if other.id == self.run_id), None)
        if index is None:
            index = review.add_run(run)
            self.run_id = review.runs[index].id
            self._tried.add(self.run_id)
        else:
            review.set_run(index, run)
        if self._select:
            self._select = False
            review.select_run(index)
        self._session.refresh(keep_order=not final, background=True)

    def _finish(self, run: Run) -> None:
        if self._only is not None:
            self.pause()
            return
        self.forget()
        self._take(run, final=True)
        self.extend()

    def _fail(self, error: Exception) -> None:
        self.forget()
        self.failed.emit(error)

    def _report(self, job: "Job") -> None:
        if not self.running:
            text = tr("Stopped at {done} of {total}", done=job.done, total=job.total)
        elif job.decision is None and job.trying:
            text = tr("Trying the model on a few labelled photos…")
        elif (left := job.seconds_left) is None:
            text = tr("Starting the model…")
        else:
            clock = f"{int(left // 60)}:{int(left % 60):02}"
            text = tr(
                "{done} of {total} · {rate:.1f} a second · {clock} left",
                done=job.done,
                total=job.total,
                rate=job.rate,
                clock=clock,
            )
        self.reported.emit(text, job.done, job.total, not self.running)
