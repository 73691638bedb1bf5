"""Opening a review. It writes nothing into the dataset, unless an interrupted save has to be finished."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.core.progress import Progress, silent
from reviewer.core.training import training_folder
from reviewer.formats.loading import reading_ahead
from reviewer.formats.options.inputs import Inputs, absolute
from reviewer.formats.options.remembered import pinned
from reviewer.review.review import Review
from reviewer.review.state import PathLike

if TYPE_CHECKING:
    from reviewer.inference.settings import ModelSettings

Paths = PathLike | Sequence[PathLike] | None


def load(
    dataset: PathLike,
    predictions: Paths = None,
    *,
    model: Paths = None,
    model_settings: "ModelSettings | None" = None,
    resume: bool = False,
    protocol: str | None = None,
    max_dets: int | None = None,
    class_blind: bool = False,
    shape: str | None = None,
    embedder: PathLike | None = None,
    progress: Progress = silent,
    **input_options: Any,
) -> Review:
    """Open a dataset with saved `predictions`, the run of an ONNX `model`, both or neither.

    An Ultralytics training folder can stand for the dataset, for the model, or for both at once.

    It reads the files as saved, and edits stay in memory until `save()`. With `resume` it behaves as
    the window does: the runs, unsaved edits and undo history come back, and each edit is stored at once.
    Without a `shape`, it is scored by the richest that the labels and all the runs have.
    An `embedder` is an ONNX model that crops are compared by.
    """
    return open_review(
        Inputs.of(dataset, predictions=predictions, **input_options),
        model=model or (None if predictions else training_folder(dataset)),
        model_settings=model_settings,
        resume=resume,
        protocol=protocol,
        max_dets=max_dets,
        class_blind=class_blind,
        shape=shape,
        embedder=embedder,
        progress=progress,
    )


def open_review(
    inputs: Inputs,
    *,
    model: Paths = None,
    model_settings: "ModelSettings | None" = None,
    resume: bool = False,
    protocol: str | None = None,
    max_dets: int | None = None,
    class_blind: bool = False,
    shape: str | None = None,
    embedder: PathLike | None = None,
    progress: Progress = silent,
    run_models: bool = True,
) -> Review:
    """`load`, for inputs that are already gathered. `run_models` is as for `Review.show_splits`."""
    inputs = pinned(inputs)
    with reading_ahead(inputs):
        review = Review(inputs, resume=resume, progress=progress)
        review.set_embedder(embedder)
        review.set_protocol(protocol, max_dets, class_blind)
        for path in inputs.predictions:
            review.add_run(review.read_run(path, progress))
    for path in _paths(model):
        review.add_run(review.job(path, model_settings).run(progress))
    if resume:
        review.restore_runs(progress, run_models=run_models)
    review.set_shape(shape)
    return review


def _paths(given: Paths) -> list[Path]:
    return [absolute(path) for path in ([given] if isinstance(given, str | os.PathLike) else given or ())]
