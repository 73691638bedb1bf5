"""Looking at the pixels: where crop features come from, the class check, and finding look-alikes."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Label
from reviewer.formats.options.inputs import absolute
from reviewer.review.edits import validate
from reviewer.review.state import PathLike, State

if TYPE_CHECKING:
    from reviewer.analysis.similarity.class_doubts import ClassCheck
    from reviewer.analysis.similarity.look_alikes import Finder
    from reviewer.inference.embed.source import FeatureSource
    from reviewer.inference.jobs.job import Job

UNASKED_PHOTOS, UNASKED_MEGAPIXELS, UNASKED_LABELS = 1000, 1000, 20_000
"""Up to all of these, the class check takes seconds, or less than the live model did. So it runs unasked."""


class LookAlike(NamedTuple):
    image: int
    image_name: str
    split: str
    label: Label | None
    """None where photos were compared."""
    similarity: float
    """From −1 to 1."""


class Looking:
    def __init__(self, state: State) -> None:
        self._state = state
        self._embedder: Path | None = None
        self._finder: Finder | None = None
        self._checks: bool | None = None

    def set_embedder(self, path: PathLike | None) -> None:
        """Take crop features from this ONNX model. None goes back to the live detector, or to no model."""
        if path is not None:
            from reviewer.inference.embed.source import FeatureSource

            FeatureSource(absolute(path)).recipe(self._state.shown.images)  # It refuses what cannot serve.
        self._embedder = None if path is None else absolute(path)

    def embedder(self) -> Path | None:
        return self._embedder

    def live_job(self) -> "Job | None":
        """That of the active run, or else of another, if any is a model's whose file is still there."""
        runs = self._state.runs
        jobs = (self._state.sources.job_like(kept.run) for kept in (*runs.kept[runs.active :], *runs.kept))
        return next(filter(None, jobs), None)

    def feature_source(self) -> "FeatureSource":
        """The embedder, else the live model, else the built-in descriptor."""
        from reviewer.inference.embed.source import FeatureSource

        job = None if self._embedder else self.live_job()
        return FeatureSource(job.model, job.settled) if job else FeatureSource(self._embedder)

    def set_class_check(self, wanted: bool | None) -> None:
        """Whether labels that look like another class join the suspects. None: only where that is quick."""
        self._checks = wanted

    def class_check(self) -> "ClassCheck | None":
        """None where it is not wanted, or where there are no photos or no two classes to tell apart."""
        if self._checks is False or not len(self._checked_photos()) or self.skips_class_check():
            return None
        from reviewer.analysis.similarity.class_doubts import ClassCheck

        return ClassCheck(self._state.shown.labels, self.feature_source())

    def skips_class_check(self) -> bool:
        """Whether it is left out only for the time that it would take."""
        if self._checks is not None or self._embedder or not len(photos := self._checked_photos()):
            return False
        labels = self._state.shown.labels
        megapixels = float(np.nansum(labels.images.size[photos].prod(axis=1))) / 1e6
        return len(photos) > UNASKED_PHOTOS or megapixels > UNASKED_MEGAPIXELS or len(labels) > UNASKED_LABELS

    def class_check_notes(self) -> list[Note]:
        """What the classes are checked by, or why a check that may be expected is not made."""
        images = self._state.shown.images
        if self.skips_class_check():
            text = tr("The dataset is large, so its classes are checked from the pixels only with --pixels.")
        elif check := self.class_check():
            text = tr("Classes are checked from the pixels, by {source}.", source=check.source.title(images))
        elif self._checks and not any(images.paths):
            text = tr("There are no photos, so classes cannot be checked from the pixels.")
        else:
            return []
        return [Note("class-check", text)]

    def _checked_photos(self) -> Ints:
        labels = self._state.shown.labels
        if self._state.runs.protocol.class_blind or (labels.cls == labels.cls[:1]).all():
            return labels.image[:0]
        return np.flatnonzero(np.diff(labels.starts) * np.fromiter(map(bool, labels.images.paths), bool))

    def finder(self) -> "Finder":
        """What searches the shown images, on any thread."""
        from reviewer.analysis.similarity.look_alikes import Finder

        images, source = self._state.shown.images, self.feature_source()
        if not (self._finder and self._finder.images is images and self._finder.source == source):
            self._finder = Finder(images, source)
        return self._finder

    def more_like(
        self, image: int | str, box: Box | None = None, *, top: int = 20, progress: Progress = silent
    ) -> list[LookAlike]:
        """The labels of the shown splits that look most like a box; or without one, the photos."""
        from reviewer.analysis.similarity.look_alikes import Crops

        if top < 1:
            raise InputError(tr("The number to find must be 1 or more, not {value}.", value=top))
        shown = self._state.shown
        images, labels, row = shown.images, shown.labels, np.array([shown.image_row(image)])
        if box is None:
            example, among = Crops.of_photos(row), Crops.of_photos(np.arange(len(images)))
        else:
            example, among = Crops(row, np.array([validate.finite_box(box)])), Crops.of(labels)
        rows, similarities = self.finder().find(example, among, top, progress)
        return [
            LookAlike(
                at := int(among.image[row]),
                images.names[at],
                shown.dataset.home(at)[0].name,
                None if box is None else labels.record(row),
                similarity,
            )
            for row, similarity in zip(rows.tolist(), similarities.tolist(), strict=True)
        ]
