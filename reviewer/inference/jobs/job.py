"""One model's run over a dataset: resumable, cached, and readable while it works."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from reviewer.core import cache
from reviewer.core.arrays import Pixels
from reviewer.core.class_mapping import Regrouping, first_names
from reviewer.core.i18n import tr
from reviewer.core.notes import LeftOut, Note
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Labels, Predictions
from reviewer.inference.detect import results
from reviewer.inference.detect.selection import Selection, selection_for
from reviewer.inference.jobs.work_queue import WorkQueue, first_photo, no_photos
from reviewer.inference.model_classes import ClassJoin, join_classes
from reviewer.inference.modelfile import ModelFile, identify
from reviewer.inference.profile import Profile, as_options, remarks
from reviewer.inference.settings import ModelSettings

if TYPE_CHECKING:
    from reviewer.inference.detect.detector import Detector

REWRITTEN_ON = ("cuda",)
"""On the CPU there are no transfers to save, and the added nodes cost more than OpenCV and NumPy do."""
_DEFAULTS = ModelSettings()
_RATE_TICKS = 100
_FIRST_CHECKPOINT_SECONDS = 30.0


class Job:
    """Cheap to construct. While `run` works on one thread, all else may be called from any other.

    `labels` give the images, the dataset's classes and how dense they are. `classes` is the list that
    the predictions' classes extend; by default the labels'. `regrouping` is for a dataset that was opened
    with classes merged or hidden.
    """

    def __init__(
        self,
        model: Path,
        labels: Labels,
        settings: ModelSettings = _DEFAULTS,
        classes: Sequence[str] | None = None,
        regrouping: Regrouping | None = None,
    ) -> None:
        self.model, self.labels, self.settings = Path(model), labels, settings
        self.classes = tuple(labels.classes if classes is None else classes)
        self._regrouping = regrouping
        self.total = len(labels.images)
        self.device = ""
        """What really runs the model, or ran it if all is cached; "" until known."""
        self.rate = 0.0
        """Images a second over the last ten seconds, not counting cached ones."""
        self.profile: Profile | None = None
        self._queue = WorkQueue(labels.images)
        self._notes: tuple[Note, ...] = ()
        self._running = threading.Lock()

    @property
    def done(self) -> int:
        """Images that have their boxes or could not be read."""
        return self._queue.done

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.rate else None

    def is_done(self, image: int) -> bool:
        return self._queue.is_done(image)

    def prefer(self, image: int) -> None:
        """Run this image next."""
        self._queue.prefer(image)

    def run(self, progress: Progress = silent) -> Run:
        """Run the model on every image that is not done or cached. Blocks, calling `progress` here.

        If `progress` raises, what is done is kept and cached, and another call goes on from there.
        """
        with self._running:
            progress(self.done, self.total)
            file = identify(self.model)
            profile, detector = self._profile(file)
            selection = selection_for(self.settings, self.labels, self._join(profile))
            folder = results.common_folder(self.labels.images.paths)
            how = (profile.layout, profile.feed, profile.anchors, profile.class_count, selection)
            self.profile = profile
            self._queue.restart(results.entry("boxes", file.digest, self.settings.device, how, folder))
            self.device = self._queue.cached.device
            progress(self.done, self.total)
            if photos := self._queue.sample_photos(1):
                settled = replace(self.settings, layout=profile.layout)
                self._work(detector or self._open(file, settled, photos[0]), selection, progress)
            elif self.total and not self._queue.state()[0]:
                raise no_photos()
            progress(self.done, self.total)
            return self.snapshot()

    def snapshot(self) -> Run:
        """The images done so far. The cost grows with the boxes, so pace calls by the time that they take."""
        (found, failed), profile, images = self._queue.state(), self.profile, self.labels.images
        covered = np.zeros(self.total, bool)
        covered[list(found)] = True
        nothing = Predictions.build(images, self.classes)
        run = Run(self.model.stem, nothing, self.model, None if covered.all() else covered, (), self.device)
        run = replace(run, settings=self.settings.overrides())
        if profile is None:
            return run
        predictions, join = results.as_predictions(images, found, partial(self._join, profile))
        notes = (*self._notes, *join.notes(predictions.cls), *self._remarks(profile, failed))
        max_boxes = selection_for(self.settings, self.labels, join).max_boxes
        options = as_options(profile, self.settings, max_boxes)
        return replace(run, predictions=predictions, notes=notes, options=options)

    def _join(self, profile: Profile, seen: int = 0) -> ClassJoin:
        return join_classes(profile, self.settings, self.labels, self.classes, self._regrouping, seen)

    def _profile(self, file: ModelFile) -> tuple[Profile, "Detector | None"]:
        """What the model is: from the cache, or else by opening it."""
        path = results.entry("model", file.digest, self.settings.how_to_read())
        if profile := cache.load(path, Profile):
            return profile, None
        detector = self._open(file, self.settings, first_photo(self.labels.images)[1])
        cache.store(path, detector.profile)
        return detector.profile, detector

    def _open(self, file: ModelFile, settings: ModelSettings, photo: Pixels) -> "Detector":
        from reviewer.inference.detect.detector import open_detector
        from reviewer.inference.jobs.pipeline import network_threads

        return open_detector(file, settings, photo, network_threads())

    def _work(self, detector: "Detector", selection: Selection, progress: Progress) -> None:
        from reviewer.inference.jobs.pipeline import Pipeline, plan, usual_batch

        if detector.network.device.kind in REWRITTEN_ON:
            from reviewer.inference.detect import verify_rewrites

            photos = self._queue.sample_photos(verify_rewrites.PHOTOS)
            batch = self.settings.batch or usual_batch(detector)
            detector = verify_rewrites.rewritten(detector, photos, batch)
        device, planned = detector.network.device, plan(detector, self.settings.batch)
        self.device = self._queue.cached.device = device.name
        self._notes = device.notes
        pipeline = Pipeline(detector, selection, self._queue, planned)
        started = time.monotonic()
        marks = deque([(started, self.done)], _RATE_TICKS)
        checkpoint = _FIRST_CHECKPOINT_SECONDS

        def tick() -> None:
            nonlocal checkpoint
            marks.append((time.monotonic(), self.done))
            (then, before), (now, after) = marks[0], marks[-1]
            self.rate = (after - before) / max(now - then, 1e-3)
            if now - started > checkpoint:  # ever more rarely, since each one writes everything
                checkpoint *= 1.5
                self._queue.save()
            progress(after, self.total)

        try:
            pipeline.run(tick)
        finally:
            self._queue.save()
        if pipeline.batch < planned.batch:
            text = tr(
                "A batch of {planned} images failed on {device}, so the batch was lowered to {batch}.",
                planned=planned.batch,
                device=device.name,
                batch=pipeline.batch,
            )
            self._notes += (Note("batch-lowered", text),)

    def _remarks(self, profile: Profile, skipped: list[int]) -> list[Note]:
        notes = remarks(profile, self.settings)
        if changed := self.settings.overrides().keys() - {"device", "batch"}:
            text = tr("These model settings are not the defaults: {names}", names=", ".join(sorted(changed)))
            notes.append(Note("model-settings", text))
        if skipped:
            text = tr(
                "{count} images have no readable photo, so they were skipped and are left out of the "
                "figures: {names}",
                count=len(skipped),
                names=first_names([self.labels.images.names[image] for image in skipped]),
            )
            left_out = LeftOut(images=len(skipped))
            notes.append(Note("photos-skipped", text, "warning", tuple(skipped), left_out=left_out))
        return notes
