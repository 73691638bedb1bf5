"""One model's run over a dataset: resumable, cached, and readable while it works."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from reviewer.core.class_mapping import Regrouping, first_names
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import LeftOut, Note
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Decision, Run
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.inference.detect import results
from reviewer.inference.detect.selection import Selection, selection_for
from reviewer.inference.jobs.model import Model
from reviewer.inference.jobs.trials import Trials
from reviewer.inference.jobs.work_queue import WorkQueue, first_photo, no_photos
from reviewer.inference.model_classes import ClassJoin, join_classes
from reviewer.inference.modelfile import identify
from reviewer.inference.profile import Profile, as_options, remarks
from reviewer.inference.settings import ModelSettings

if TYPE_CHECKING:
    from reviewer.inference.detect.detector import Detector

REWRITTEN_FROM = {"cuda": 1, "cpu": 1000}
"""On each device, the number of photos that repays rewriting the graph."""
_DEFAULTS = ModelSettings()
_RATE_TICKS = 100
_FIRST_CHECKPOINT_SECONDS = 30.0


class Job:
    """Cheap to construct. While `run` works on one thread, all else may be called from any other.

    `labels` give the images, the dataset's classes and how dense they are. `classes` is the list that
    the predictions' classes extend; by default the labels'. `regrouping` is for a dataset that was opened
    with classes merged or hidden. What the settings leave open is decided by the `evidence`, by default the
    labels, unless there is an earlier `decision`. Without `may_tile`, automatic tiles are only suggested.
    With `boxes_only`, masks and keypoints are left out.
    """

    def __init__(
        self,
        model: Path,
        labels: Labels,
        settings: ModelSettings = _DEFAULTS,
        classes: Sequence[str] | None = None,
        regrouping: Regrouping | None = None,
        *,
        decision: Decision | None = None,
        evidence: Labels | None = None,
        may_tile: bool = True,
        boxes_only: bool = False,
    ) -> None:
        self.model, self.labels, self.settings = Path(model), labels, settings
        self.classes = tuple(labels.classes if classes is None else classes)
        self.decision, self._regrouping, self._may_tile = decision, regrouping, may_tile
        self._boxes_only = boxes_only
        self._evidence = labels if evidence is None else evidence
        self._name = self.model.name if self.model.is_dir() else self.model.stem
        self.total = len(labels.images)
        self.rate = 0.0
        """Images a second over the last ten seconds, not counting cached ones."""
        self.trying = False
        """Trials have begun. They end with `decision`."""
        self.profile: Profile | None = None
        self._queue = WorkQueue(labels.images)
        self._notes: tuple[Note, ...] = ()
        self._suggestions: list[Note] = []
        self._running = threading.Lock()

    @property
    def device(self) -> str:
        """What really runs the model, or ran it if all is cached; "" until known."""
        return self._queue.timing.device

    @property
    def settled(self) -> ModelSettings:
        """The settings, with what the labels have decided."""
        decided = dict(self.decision.settings if self.decision else {})
        if "class_names" in decided:  # They are a list once they have been stored.
            decided["class_names"] = tuple(decided["class_names"])
        return replace(self.settings, **decided)

    @property
    def done(self) -> int:
        """Images that have their boxes or could not be read."""
        return self._queue.done

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.rate else None

    def is_done(self, image: int) -> bool:
        return self._queue.is_done(image)

    def is_current(self) -> bool:
        """Whether the model's file is still the one that `decision` was made for."""
        with suppress(InputError):
            return self.decision is not None and self.decision.model == identify(self.model).digest
        return False

    def on(self, images: Images, **changes: Any) -> "Job":
        """The same model on other photos, which have no labels, with some of its settings changed."""
        labels = replace(self.labels.take(slice(0)), images=images)
        return Job(
            self.model,
            labels,
            replace(self.settings, **changes),
            self.classes,
            self._regrouping,
            decision=self.decision,
            evidence=self._evidence,
            may_tile=self._may_tile,
            boxes_only=self._boxes_only,
        )

    def prefer(self, image: int) -> None:
        """Run this image next."""
        self._queue.prefer(image)

    def run(
        self, progress: Progress = silent, only: Sequence[int] | None = None, opened: Model | None = None
    ) -> Run:
        """Run the model on every image that is not done or cached, or `only` on some. Blocks.

        `progress` is called on this thread. If it raises, what is done is kept and cached, and another call
        goes on from there. `opened` is this job's model, where the caller keeps it open.
        """
        with self._running:

            def report(*_: int) -> None:
                progress(self.done, self.total)

            report()
            model = opened or Model(self.model)
            profile_of = partial(model.profile, photo=lambda: first_photo(self.labels.images)[1])
            trials = partial(
                Trials, self.settings, self._evidence, profile_of, partial(self._try, model, report)
            )
            if self.decision is None or self.decision.model != model.file.digest:
                self.decision = None
                self.decision = Decision(model.file.digest, *trials().decide(self._may_tile))
            elif self.settings.tiles == "auto":
                self._suggestions = trials().suggestions(self.decision)
            settings = self.settled
            self.profile = profile = profile_of(settings)
            selection = self.selection
            how = (
                profile.layout,
                profile.feed,
                profile.anchors,
                profile.class_count,
                settings.tile,
                settings.half,
                settings.batch,
            )
            self._queue.restart(
                (model.file.digest, settings.device, how, selection.extras), selection, only, report
            )
            if photos := self._queue.sample_photos(1):
                settings = replace(settings, layout=profile.layout)
                self._work(model.detector(settings, lambda: photos[0]), selection, report, only is None)
            elif only is None and self.total and not self._queue.state()[0]:
                raise no_photos()
            report()
            return self.snapshot()

    def snapshot(self) -> Run:
        """The images done so far. The cost grows with the boxes, so pace calls by the time that they take."""
        (found, failed), profile, images = self._queue.state(), self.profile, self.labels.images
        covered = np.zeros(self.total, bool)
        covered[list(found)] = True
        nothing = Predictions.build(images, self.classes)
        run = Run(self._name, nothing, self.model, None if covered.all() else covered, (), self.device)
        run = replace(run, settings=self.settings.overrides(), decision=self.decision)
        if profile is None:
            return run
        selection = self.selection
        predictions, join = results.as_predictions(self.labels, found, selection.extras, self.join)
        notes = (*self._notes, *join.notes(predictions.cls), *self._remarks(profile, failed))
        options, seconds = (
            as_options(profile, self.settled, selection.max_boxes, selection.iou),
            self._queue.timing.per_photo,
        )
        scored_as = (join.classes[at] if at >= 0 else "" for at in join.index.tolist())
        run = replace(run, model_classes=tuple(zip(join.names, scored_as, strict=True)))
        return replace(run, predictions=predictions, notes=notes, options=options, seconds=seconds)

    @property
    def selection(self) -> Selection:
        """Once the model is known."""
        assert self.profile
        return selection_for(self.settled, self.profile, self.labels, self.join(), self._boxes_only)

    def join(self, seen: int = 0) -> ClassJoin:
        """Once the model is known. `seen` is one more than the highest class number that it has given."""
        assert self.profile
        return join_classes(self.profile, self.settled, self.labels, self.classes, self._regrouping, seen)

    def _try(self, model: Model, progress: Progress, settings: ModelSettings, images: Sequence[int]) -> Run:
        self.trying = True
        trial = Job(
            self.model,
            self._evidence,
            settings,
            decision=Decision(model.file.digest),
            boxes_only=self._boxes_only,
        )
        try:
            return trial.run(progress, images, model)
        finally:
            self._notes = trial._notes or self._notes

    def _work(
        self, detector: "Detector", selection: Selection, report: Callable[[], None], whole: bool
    ) -> None:
        """`whole` is false for a few photos, which are done sooner than a graph is rewritten."""
        from reviewer.inference.jobs.detection import Detection
        from reviewer.inference.jobs.pipeline import Pipeline, plan, usual_batch

        settings, kind = self.settled, detector.network.device.kind
        repays = whole and self.total - self.done >= REWRITTEN_FROM.get(kind, math.inf)
        if repays or settings.half:
            from reviewer.inference.detect import verify_rewrites

            photos = self._queue.sample_photos(verify_rewrites.PHOTOS)
            batch = settings.batch or usual_batch(detector.network, detector.profile.feed.size)
            detector = verify_rewrites.rewritten(
                detector, photos, batch, for_device=kind if repays else None, half=settings.half
            )
        task = Detection(detector, selection, self._queue, settings.tile)
        device, planned = detector.network.device, plan(task, settings.batch)
        self._notes = device.notes
        pipeline = Pipeline(task, self._queue, planned)
        started = time.monotonic()
        marks = deque([(started, self.done)], _RATE_TICKS)
        checkpoint = _FIRST_CHECKPOINT_SECONDS

        def mark() -> float:
            marks.append((now := time.monotonic(), self.done))
            self._queue.add_time(device.name, now - marks[-2][0], marks[-1][1] - marks[-2][1])
            self.rate = (marks[-1][1] - marks[0][1]) / max(now - marks[0][0], 1e-3)
            return now

        def tick() -> None:
            nonlocal checkpoint
            if mark() - started > checkpoint:  # ever more rarely, since each one writes everything
                checkpoint *= 1.5
                self._queue.save()
            report()

        mark()
        try:
            pipeline.run(tick)
        finally:
            mark()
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
        notes = [
            *remarks(profile, self.settled),
            *self._suggestions,
            *(self.decision.notes if self.decision else ()),
        ]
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
