"""One model's run over a dataset: resumable, cached, and open to questions while it works."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core.arrays import Pixels
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Labels, Predictions
from reviewer.inference.class_mapping import ClassJoin, Regrouping, join_classes
from reviewer.inference.detect import results
from reviewer.inference.detect.results import Shelf
from reviewer.inference.detect.selection import Selection, selection_for
from reviewer.inference.jobs.work_queue import Ledger, first_photo, no_photos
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
        self._ledger = Ledger(labels.images)
        self._notes: tuple[Note, ...] = ()
        self._shelf: tuple[Path, Shelf] | None = None
        self._running = threading.Lock()

    @property
    def done(self) -> int:
        """Images that have their boxes or could not be read."""
        return self._ledger.done

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.rate else None

    def is_done(self, image: int) -> bool:
        return self._ledger.is_done(image)

    def prefer(self, image: int) -> None:
        """Run this image next."""
        self._ledger.prefer(image)

    def run(self, progress: Progress = silent) -> Run:
        """Run the model on every image that is not done or cached. Blocks, calling `progress` here.

        If `progress` raises, what is done is kept and cached, and another call goes on from there.
        """
        with self._running:
            progress(self.done, self.total)
            file = identify(self.model)
            profile, detector = self._profile(file)
            join = self._join(profile)
            selection = selection_for(self.settings, self.labels, join)
            folder = results.common_folder(self.labels.images.paths)
            how = (profile.layout, profile.feed, profile.anchors, profile.class_count, selection)
            path = results.entry("boxes", file.digest, self.settings.device, how, folder)
            if self._shelf is None or self._shelf[0] != path:
                self._shelf = path, results.load(path, Shelf) or Shelf()
            shelf = self._shelf[1]
            self.profile, self.device = profile, shelf.device
            self._ledger.restart(shelf)
            progress(self.done, self.total)
            if photos := self._ledger.sample_photos(1):
                settled = replace(self.settings, layout=profile.layout)
                detector = detector or self._open(file, settled, photos[0])
                self._work(detector, selection, path, shelf, progress)
            elif self.total and not self._ledger.found_count:
                raise no_photos()
            progress(self.done, self.total)
            return self.snapshot()

    def snapshot(self) -> Run:
        """The images done so far. The cost grows with the boxes, so pace calls by the time that they take."""
        gathered, profile = self._ledger.gather(), self.profile
        nothing = Predictions.build(self.labels.images, self.classes)
        run = Run(self.model.stem, nothing, self.model, gathered.covered, device=self.device)
        if profile is None:
            return run
        join = self._join(profile, gathered.classes_seen)
        return replace(
            run,
            predictions=gathered.predictions(join),
            notes=(*self._notes, *join.notes, *self._remarks(profile), *gathered.notes()),
            options=as_options(
                profile, self.settings, selection_for(self.settings, self.labels, join).max_boxes
            ),
        )

    def _join(self, profile: Profile, seen: int = 0) -> ClassJoin:
        return join_classes(profile, self.settings, self.labels, self.classes, self._regrouping, seen)

    def _profile(self, file: ModelFile) -> tuple[Profile, "Detector | None"]:
        """What the model is: from the cache, or else by opening it."""
        path = results.entry("model", file.digest, self.settings.how_to_read())
        if profile := results.load(path, Profile):
            return profile, None
        detector = self._open(file, self.settings, first_photo(self.labels.images)[1])
        results.store(path, detector.profile)
        return detector.profile, detector

    def _open(self, file: ModelFile, settings: ModelSettings, photo: Pixels) -> "Detector":
        from reviewer.inference.detect.detector import open_detector
        from reviewer.inference.detect.pipeline import network_threads

        return open_detector(file, settings, photo, network_threads())

    def _work(
        self, detector: "Detector", selection: Selection, path: Path, shelf: Shelf, progress: Progress
    ) -> None:
        from reviewer.inference.detect.pipeline import Pipeline, plan, usual_batch

        if detector.network.device.kind in REWRITTEN_ON:
            from reviewer.inference.detect import verify_rewrites

            photos = self._ledger.sample_photos(verify_rewrites.PHOTOS)
            detector = verify_rewrites.rewritten(
                detector, photos, self.settings.batch or usual_batch(detector)
            )
        device, planned = detector.network.device, plan(detector, self.settings.batch)
        self.device = shelf.device = device.name
        self._notes = device.notes
        pipeline = Pipeline(detector, selection, self._ledger, planned)
        started = time.monotonic()
        marks = deque([(started, self.done)], _RATE_TICKS)
        checkpoint = _FIRST_CHECKPOINT_SECONDS

        def save() -> None:
            self._ledger.shelve(shelf)
            results.store(path, shelf)

        def tick() -> None:
            nonlocal checkpoint
            marks.append((time.monotonic(), self.done))
            (then, before), (now, after) = marks[0], marks[-1]
            self.rate = (after - before) / max(now - then, 1e-3)
            if now - started > checkpoint:  # ever more rarely, since each one writes everything
                checkpoint *= 1.5
                save()
            progress(after, self.total)

        try:
            pipeline.run(tick)
        finally:
            save()
        if pipeline.batch < planned.batch:
            text = tr(
                "A batch of {planned} images failed on {device}, so the batch was lowered to {batch}.",
                planned=planned.batch,
                device=device.name,
                batch=pipeline.batch,
            )
            self._notes += (Note("batch-lowered", text),)

    def _remarks(self, profile: Profile) -> list[Note]:
        notes = remarks(profile, self.settings)
        if changed := self.settings.overrides().keys() - {"device", "batch"}:
            text = tr("These model settings are not the defaults: {names}", names=", ".join(sorted(changed)))
            notes.append(Note("model-settings", text))
        return notes
