"""What the Open dialog has been told, and what loading makes of it. No widgets: any thread may call."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtGui import QImage

from reviewer.core import photos
from reviewer.core.errors import InputError
from reviewer.core.lazy import lazy
from reviewer.core.progress import Progress
from reviewer.core.runs import Run
from reviewer.core.tables import Boxes
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.nearby_predictions import likely_predictions
from reviewer.formats.loading import load_dataset, load_run
from reviewer.formats.options.arguments import chosen
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import OF_PREDICTIONS, pinned, recalled, remember_in_window
from reviewer.gui.dialogs.model.preview import SHOWN_FROM, Sketch
from reviewer.gui.platform.photo_loader import to_qimage
from reviewer.gui.state import opening

_PREVIEW_SIDE = 1000
_MOST_CAPTIONS = 40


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
        labels = [self.dataset.labels] if self.dataset else []
        return _counts(labels), _counts(run.predictions for run in self.runs)

    @lazy
    def telling_images(self) -> list[int]:
        """Those to preview: with both labels and confident predictions, else with labels."""
        if self.dataset is None:
            return []
        images = labelled = np.flatnonzero(np.diff(self.dataset.labels.starts))
        if self.runs:
            predictions = self.runs[0].predictions
            images = np.intersect1d(labelled, predictions.image[predictions.score >= SHOWN_FROM])
        found: list[int] = (images if len(images) else labelled).tolist()
        return found or list(range(len(self.dataset.images)))


def _counts(tables: Iterable[Boxes]) -> Counter[str]:
    counts = Counter[str]()
    for boxes in tables:
        numbers = np.bincount(boxes.cls, minlength=len(boxes.classes)).tolist()
        counts.update(dict(zip(boxes.classes, numbers, strict=True)))
    return counts


def diagnose(choices: Choices, progress: Progress) -> Diagnosis:
    """Load as much as can be loaded. That also fills the cache for the open that follows."""
    dataset, path = None, None
    runs: list[Run] = []
    try:
        opening.warm(
            choices.for_run(choices.shared.predictions[0]) if choices.shared.predictions else choices.shared,
            progress,
        )
        dataset = load_dataset(choices.shared, progress)
        for path in choices.shared.predictions:
            if runs:
                opening.warm(choices.for_run(path), progress)
            runs.append(load_run(path, dataset, choices.for_run(path), progress=progress))
    except InputError as error:
        return Diagnosis(dataset, tuple(runs), error, path)
    found = Diagnosis(dataset, tuple(runs), nearby=() if runs else tuple(likely_predictions(dataset)))
    _ = found.class_counts, found.telling_images  # here, and not on the GUI thread
    return found


def sketch(dataset: Dataset, run: Run | None, image: int, progress: Progress) -> Sketch:
    """The labels and confident predictions of an image, on a plain ground if it has no photo."""
    images, labels = dataset.images, dataset.labels.take(dataset.labels.in_image(image))
    shown: Boxes = labels
    captions = [labels.classes[cls] for cls in labels.cls[:_MOST_CAPTIONS]]
    if run:
        own = run.predictions.take(run.predictions.in_image(image))
        shown = own = own.take(own.score >= SHOWN_FROM)
        scores = [f" {score:.2f}" * own.scored for score in own.score[:_MOST_CAPTIONS]]
        captions = [own.classes[cls] + score for cls, score in zip(own.cls, scores, strict=False)]
    frame = images.frames[image]
    if np.isnan(frame).any():
        frame = 1.05 * (labels.xywh[:, :2] + labels.xywh[:, 2:]).max(axis=0, initial=1.0)
    try:
        shrink = max(
            factor for factor in (1, 2, 4, 8) if factor == 1 or frame.max() / factor >= _PREVIEW_SIDE
        )
        picture = to_qimage(
            photos.decode(images.paths[image], unrotated=images.unrotated[image], shrink=shrink)
        )
    except InputError:
        width, height = np.ceil(frame / frame.max() * _PREVIEW_SIDE).astype(int).tolist()
        picture = QImage(width, height, QImage.Format.Format_RGB32)
        picture.fill("#3a3f49")
    scale = np.tile(frame, 2)
    return Sketch(picture, labels.xywh[: len(labels) if run else 0] / scale, shown.xywh / scale, captions)
