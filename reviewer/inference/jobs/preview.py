"""Trying settings on one photo."""

import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reviewer.core.arrays import Pixels
from reviewer.core.class_mapping import Regrouping
from reviewer.core.notes import Note
from reviewer.core.tables import Labels, Predictions
from reviewer.inference.detect.detector import Detector, open_detector
from reviewer.inference.detect.results import as_predictions
from reviewer.inference.detect.selection import selection_for
from reviewer.inference.jobs.work_queue import first_photo
from reviewer.inference.model_classes import ClassJoin, join_classes
from reviewer.inference.modelfile import identify
from reviewer.inference.profile import Profile, remarks
from reviewer.inference.runtime.devices import cores
from reviewer.inference.settings import ModelSettings


@dataclass(frozen=True, eq=False)
class Preview:
    profile: Profile
    device: str
    image: int
    predictions: Predictions
    join: ClassJoin
    notes: tuple[Note, ...]
    seconds: float


class Previewer:
    """Keeps the model open between tries. For one thread at a time."""

    def __init__(self, model: Path, labels: Labels, regrouping: Regrouping | None = None) -> None:
        self._model, self._labels, self._regrouping = model, labels, regrouping
        self._open: tuple[ModelSettings, Detector] | None = None

    def preview(self, settings: ModelSettings, image: int) -> Preview:
        """The boxes in this image, or in the next one whose photo can be read."""
        labels = self._labels
        image, photo = first_photo(labels.images, image)
        detector = self._detector(settings, photo)
        profile, device = detector.profile, detector.network.device
        join_for = partial(join_classes, profile, settings, labels, labels.classes, self._regrouping)
        selection = selection_for(settings, labels, join_for())
        start = time.perf_counter()
        found = detector.detect(photo, selection)
        seconds = time.perf_counter() - start
        predictions, join = as_predictions(labels.images, {image: found}, join_for)
        notes = (*device.notes, *remarks(profile, settings), *join.notes(join.index[join.index >= 0]))
        return Preview(profile, device.name, image, predictions, join, notes, seconds)

    def close(self) -> None:
        """Let go of the model. Any thread may call it."""
        self._open = None

    def _detector(self, settings: ModelSettings, photo: Pixels) -> Detector:
        before, detector = self._open or (settings, None)
        if detector is None or before.device != settings.device:
            detector = open_detector(identify(self._model), settings, photo, cores())
        elif before.how_to_read() != settings.how_to_read():
            detector = Detector(detector.network, settings, photo)
        self._open = settings, detector
        return detector
