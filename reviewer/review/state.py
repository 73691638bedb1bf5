"""What a review holds, and its scores. Editing, ruling and saving build on this."""

import os
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note, leading_first
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.formats.dataset import Dataset
from reviewer.formats.options.inputs import Inputs
from reviewer.metrics.protocols import settle
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from reviewer.review import replay
from reviewer.review.edits import validate
from reviewer.review.marks.verdicts import Rulings
from reviewer.review.runs import Runs, ScoredRun, aligned, limited
from reviewer.review.store import position as view

PathLike = str | os.PathLike[str]
_Arguments = ParamSpec("_Arguments")
_Self = TypeVar("_Self", bound="State")
_Result = TypeVar("_Result")


def changing(
    method: Callable[Concatenate[_Self, _Arguments], _Result],
) -> Callable[Concatenate[_Self, _Arguments], _Result]:
    """Changes take turns, so one made during a save on another thread waits for it."""

    @wraps(method)
    def in_turn(self: _Self, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with self._lock:
            if self._closed:
                raise InputError(tr("This review is closed."))
            try:
                return method(self, *args, **kwargs)
            finally:
                self._share_classes()

    return in_turn


class State:
    def __init__(self, inputs: Inputs, *, resume: bool = False, progress: Progress = silent) -> None:
        self.inputs = inputs
        self._lock = threading.RLock()
        self._closed = False
        self._rulings = Rulings(lambda write: self._ledger.record(write), self)
        self._take(replay.resume(inputs, resume, progress))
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
        return leading_first((*self._opened.dataset_notes, *of_runs, *self._opened.notes))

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
        self._runs.active = self._runs.checked(index)

    def set_protocol(self, name: str, max_dets: int | None = None, class_blind: bool = False) -> None:
        self.protocol = settle(self.original_labels, name, max_dets, class_blind)
        self.asked_protocol = name, max_dets, class_blind
        """As given, before the cap was settled."""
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
        return Scores(self.scorer(run, original), iou, conf, beta, notes=self.notes_of(run))

    def notes_of(self, run: int | None = None) -> tuple[Note, ...]:
        """The notes that bear on one run's figures."""
        return leading_first(
            (*self._opened.dataset_notes, *self._runs.get(run).run.notes, *self._opened.notes)
        )

    def _take(self, opened: replay.Resumed) -> None:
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
        if run.options:
            from reviewer.formats.predictions.landing import with_landing

            run = with_landing(run, self.original_labels)
        return ScoredRun(run)

    def _share_classes(self) -> None:
        """Give every table the class list, if it has grown."""
        classes = self._ledger.codec.classes
        if len(classes) != len(self.classes):
            self._ledger.history.set_classes(classes)
            self._runs.restart(classes)

    def _image(self, image: int | str) -> int:
        return validate.image_row(self.images, image)

    def _name(self, image: int | str) -> str:
        return self.images.names[self._image(image)]

    def class_index(self, cls: int | str) -> int:
        return validate.class_index(self._ledger.codec, cls)
