"""Trying settings on one photo."""

from dataclasses import dataclass
from pathlib import Path

from reviewer.core.class_mapping import Regrouping
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Labels
from reviewer.inference.detect.selection import Selection
from reviewer.inference.jobs.job import Job
from reviewer.inference.jobs.model import Model
from reviewer.inference.jobs.work_queue import first_photo
from reviewer.inference.model_classes import ClassJoin
from reviewer.inference.profile import Profile
from reviewer.inference.runtime.devices import cores
from reviewer.inference.settings import ModelSettings


@dataclass(frozen=True, eq=False)
class Preview:
    profile: Profile
    settled: ModelSettings
    selection: Selection
    image: int
    run: Run
    join: ClassJoin


class Previewer:
    """Keeps the model open between tries. For one thread at a time."""

    def __init__(self, model: Path, labels: Labels, regrouping: Regrouping | None = None) -> None:
        self._path, self._labels, self._regrouping = model, labels, regrouping
        self._model: Model | None = None

    def preview(self, settings: ModelSettings, image: int, progress: Progress = silent) -> Preview:
        """The boxes in this image, or in the next one whose photo can be read."""
        image, _ = first_photo(self._labels.images, image)
        self._model = model = self._model or Model(self._path, cores())
        job = Job(self._path, self._labels, settings, regrouping=self._regrouping)
        run = job.run(progress, [image], model)
        assert job.profile
        return Preview(job.profile, job.settled, job.selection, image, run, job.join())

    def close(self) -> None:
        """Let go of the model. Any thread may call it."""
        self._model = None
