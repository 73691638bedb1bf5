"""Choosing which unlabelled photos to label next, in the light of a review."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from reviewer.analysis.copies import MAX_PHOTOS, find_pairs
from reviewer.analysis.photo_traits import even_sample
from reviewer.analysis.similarity.picks import Picks
from reviewer.analysis.similarity.priority import Priority, Resemblance, compared_rows
from reviewer.analysis.similarity.search import CropIndex
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note, count_note
from reviewer.core.progress import Progress, silent, stage
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.core.training import training_folder
from reviewer.formats.export.labels import export_labels
from reviewer.formats.loading import list_photos
from reviewer.formats.options.inputs import ALL, Inputs, absolute
from reviewer.formats.other_splits import every_split
from reviewer.formats.union import class_list
from reviewer.inference.embed.extract import crop_features
from reviewer.inference.embed.source import FeatureSource
from reviewer.inference.jobs.job import Job
from reviewer.inference.settings import ModelSettings
from reviewer.metrics.confidence import Confidence, check
from reviewer.review.review import Review
from reviewer.review.state import PathLike

TOP = 50
MOST_ERRORS = 500
"""Every faint box is compared with every marked error, so of more than this a sample is taken."""


def pick(
    photos: PathLike,
    model: PathLike,
    dataset: PathLike | None = None,
    *,
    top: int | None = TOP,
    conf: Confidence = 0.25,
    model_settings: ModelSettings | None = None,
    embedder: PathLike | None = None,
    progress: Progress = silent,
    **input_options: Any,
) -> Picks:
    """The `top` photos of a folder to label next; with None, all that are no copies.

    The `dataset` gives the rare classes, the errors marked "model wrong", and the photos that are labelled
    already. By default it is the one that a training folder names, if that is the `model`.
    """
    if top is not None and top < 1:
        raise InputError(tr("The number to find must be 1 or more, not {value}.", value=top))
    review = None
    if dataset := dataset or training_folder(model):
        inputs = Inputs.of(dataset, **input_options)
        review = Review(replace(inputs, split=inputs.split or (ALL,)))
    picker = Picker(
        review, absolute(model), model_settings, conf, None if embedder is None else absolute(embedder)
    )
    return picker.rank(absolute(photos), progress).take(slice(top))


def export_picks(picks: Picks, kind: str, target: PathLike, progress: Progress = silent) -> list[Note]:
    """Write copies of the photos, with the model's labels, as a new "yolo", "coco" or "voc" dataset."""
    if not len(picks):
        raise InputError(tr("No photo is picked, so there is nothing to export."))
    labels, path = picks.labels(), absolute(target)
    copy = path.suffix.lower() != ".json"
    return export_labels(labels, kind, path, images=picks.image, copy_photos=copy, progress=progress)


class Picker:
    """It takes what it needs of the review at once, so that `rank` may run on any thread."""

    def __init__(
        self,
        review: Review | None,
        model: Path,
        settings: ModelSettings | None,
        conf: Confidence,
        embedder: Path | None = None,
    ) -> None:
        check(float(conf))
        self._conf, self._embedder = conf, embedder
        self._opened = review and (review.inputs, review.dataset)
        self._labels = review.labels if review else Labels.build(Images.build([]), [], [], [], [])
        self._errors = [one for one in review.verdicts if one.verdict == "model wrong"] if review else []
        settings = settings or ModelSettings()
        self._job = review.job(model, settings) if review else Job(model, self._labels, settings)

    def rank(self, folder: Path, progress: Progress = silent) -> Picks:
        """Progress is in hundredths."""
        images = list_photos(folder)
        FeatureSource(self._embedder).recipe(images)  # A file that cannot serve is refused before the wait.
        classes, tables = self._dataset()
        known = _labelled_photos(tables, images)
        if len(paths := [*images.paths, *known]) > MAX_PHOTOS:
            text = tr(
                "The folder and the dataset may have {limit} photos between them, and these are {n}.",
                limit=f"{MAX_PHOTOS:,}",
                n=f"{len(paths):,}",
            )
            raise InputError(text)
        job = self._job.on(images, best_class_only=True)
        run = job.run(stage(progress, 0, 50))
        predictions = _within(run.predictions, classes)
        counts = sum((Counter(table.class_counts()) for table in tables), Counter[str]())
        source = FeatureSource(self._embedder) if self._embedder else FeatureSource(job.model, job.settled)
        priority = Priority(
            predictions,
            self._conf,
            np.array([counts[name] for name in predictions.classes], np.int64),
            self._resemblance(predictions, source, progress),
        )
        joined = Images.build(paths, paths, unrotated=[*images.unrotated, *known.values()])
        new = np.arange(len(joined)) < len(images)
        pairs = find_pairs(joined, np.array([new, ~new]), stage(progress, 75, 100)).pairs
        usable = np.ones(len(images), bool) if run.covered is None else run.covered
        picks = Picks.ranked(
            priority, job.labels.with_classes(predictions.classes), usable, pairs, len(known)
        )
        notes = [note for note in run.notes if note.code not in ("model-settings", "prediction-only-classes")]
        text = later("Boxes of classes that the dataset lacks are ignored: {n}.")
        notes += count_note(len(run.predictions) - len(predictions), "other-classes", text)
        return replace(picks, notes=(*notes, *picks.notes))

    def _dataset(self) -> tuple[list[str], list[Labels]]:
        """The class list of all the splits, and their labels: as edited where shown, else as saved."""
        if not self._opened:
            return [], []
        inputs, dataset = self._opened
        others = [s for s in every_split(inputs, dataset.origin) if s.name not in dataset.split_names]
        tables = [self._labels, *(dataset.grouping.applied(split.labels) for split in others)]
        declared = dataset.grouping.shown(class_list([*dataset.splits, *others])[0])
        used = (name for name, count in self._labels.class_counts().items() if count)
        return list(dict.fromkeys([*declared, *used])), tables

    def _resemblance(
        self, predictions: Predictions, source: FeatureSource, progress: Progress
    ) -> Resemblance | None:
        errors = [self._errors[at] for at in sorted(even_sample(range(len(self._errors)), MOST_ERRORS))]
        if not errors:
            return None
        images, image = self._labels.images, np.array([error.image for error in errors])
        boxes = np.array([error.box for error in errors])
        marked = crop_features(images, image, boxes, source, stage(progress, 50, 52))
        if not (seen := marked.any(axis=1)).any():
            return None
        table = predictions.take(rows := compared_rows(predictions))
        codes = crop_features(table.images, table.image, table.xywh, source, stage(progress, 52, 75))
        return Resemblance(
            rows, CropIndex(codes), marked[seen], [images.public_names[at] for at in image[seen]]
        )


def _within(predictions: Predictions, classes: list[str]) -> Predictions:
    """Under the dataset's class list, if it has one, and so without the classes that it lacks."""
    if not classes:
        return predictions
    index = {name: at for at, name in enumerate(classes)}
    cls = np.array([index.get(name, -1) for name in predictions.classes], np.int32)[predictions.cls]
    return replace(predictions, classes=tuple(classes), cls=cls).take(cls >= 0)


def _labelled_photos(tables: list[Labels], candidates: Images) -> dict[str, bool]:
    """Each path, and whether it is `unrotated`. The candidates that have no label yet are left out."""
    waiting, known = set(map(os.path.realpath, candidates.paths)), {}
    for table in tables:
        images, counts = table.images, np.diff(table.starts).tolist()
        for path, unrotated, count in zip(images.paths, images.unrotated.tolist(), counts, strict=True):
            if path and (count or os.path.realpath(path) not in waiting):
                known[path] = unrotated
    return known
