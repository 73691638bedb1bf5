"""What the Open dialog has been told, and what loading makes of it. No widgets: any thread may call."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.lazy import lazy
from reviewer.core.progress import Progress
from reviewer.core.runs import Run
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.nearby_predictions import likely_predictions
from reviewer.formats.loading import load_dataset, load_run
from reviewer.formats.options.arguments import chosen
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import OF_PREDICTIONS, pinned, recalled, remember_in_window
from reviewer.gui.dialogs.preview import SHOWN_FROM
from reviewer.gui.platform.parse_process import cache_big_files


@dataclass(frozen=True)
class Choices:
    """The inputs with nothing left to recall, and the options of each prediction file kept apart."""

    shared: Inputs
    of_run: dict[Path, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, inputs: Inputs) -> "Choices":
        inputs = pinned(inputs, window=True)
        of_run = {path: chosen(recalled(inputs, path), OF_PREDICTIONS) for path in inputs.predictions}
        blank = {name: getattr(Inputs(inputs.dataset), name) for name in OF_PREDICTIONS}
        return cls(replace(recalled(inputs), recall=False, **blank), of_run)

    def for_run(self, path: Path) -> Inputs:
        return replace(self.shared, predictions=(path,), **self.of_run.get(path, {}))

    def with_option(self, option: str, value: Any, run: Path | None = None) -> "Choices":
        """None unsets it."""
        if run is None or option not in OF_PREDICTIONS:
            value = getattr(Inputs(self.shared.dataset), option) if value is None else value
            return replace(self, shared=replace(self.shared, **{option: value}))
        own = {name: kept for name, kept in (self.of_run.get(run, {}) | {option: value}).items() if kept}
        return replace(self, of_run=self.of_run | {run: own})

    def settled(self) -> Inputs:
        """Remember the choices for the window, and return inputs that recall each prediction file's own."""
        runs = [self.for_run(path) for path in self.shared.predictions]
        return replace(self.shared, recall=remember_in_window(runs or [self.shared]))


@dataclass(frozen=True, eq=False)
class Diagnosis:
    dataset: Dataset | None = None
    runs: tuple[Run, ...] = ()
    problem: InputError | None = None
    problem_in: Path | None = None
    """The predictions that the problem is about; None for the dataset."""
    nearby: tuple[Path, ...] = ()
    """Predictions to offer, where none were given."""

    @lazy
    def class_counts(self) -> tuple[Counter[str], Counter[str]]:
        """Of the labels, and of all the predictions."""
        labels, predictions = (
            Counter(self.dataset.labels.class_counts() if self.dataset else ()),
            Counter[str](),
        )
        for run in self.runs:
            predictions.update(run.predictions.class_counts())
        return labels, predictions

    @lazy
    def preview_images(self) -> list[int]:
        """Those to preview: with both labels and confident predictions, else with labels."""
        if self.dataset is None:
            return []
        images = labelled = np.flatnonzero(np.diff(self.dataset.labels.starts))
        if self.runs:
            predictions = self.runs[0].predictions
            images = np.intersect1d(labelled, predictions.image[predictions.score >= SHOWN_FROM])
        found: list[int] = (images if len(images) else labelled).tolist()
        return found or list(range(len(self.dataset.images)))


def diagnose(choices: Choices, progress: Progress) -> Diagnosis:
    """Load as much as can be loaded. That also fills the cache for the open that follows."""
    dataset, path = None, None
    runs: list[Run] = []
    try:
        paths = choices.shared.predictions
        cache_big_files(choices.for_run(paths[0]) if paths else choices.shared, progress)
        dataset = load_dataset(choices.shared, progress)
        for path in paths:
            if runs:
                cache_big_files(choices.for_run(path), progress)
            runs.append(load_run(path, dataset, choices.for_run(path), progress=progress))
    except InputError as error:
        return Diagnosis(dataset, tuple(runs), error, path)
    found = Diagnosis(dataset, tuple(runs), nearby=() if runs else tuple(likely_predictions(dataset)))
    _ = found.class_counts, found.preview_images  # here, and not on the GUI thread
    return found
