"""The errors of a report, as columns."""

from dataclasses import dataclass

import numpy as np

from reviewer.analysis.causes import causes
from reviewer.core.arrays import Bools, Floats, Ints, take_or
from reviewer.metrics.scores import Scores


@dataclass(frozen=True, eq=False)
class Mistakes:
    """A row per error, in image order, as in `Causes`. What a row lacks is -1 or NaN."""

    image: Ints
    cause: Ints
    cls: Ints
    """The class that it is filed under: that of the FN, else of the FP."""
    fp_class: Ints
    fn_class: Ints
    fp: Bools
    fn: Bools
    """Whether the row counts towards the report's FP and FN."""
    label: Ints
    prediction: Ints
    label_class: Ints
    predicted_class: Ints
    label_box: Floats
    predicted_box: Floats
    score: Floats
    iou: Floats

    def __len__(self) -> int:
        return len(self.image)


def mistakes(scores: Scores, cls: int | None, images: Bools) -> Mistakes:
    found, scorer = causes(scores), scores.scorer
    rows = images[found.errors.images(scores)]
    if cls is not None:
        rows &= (found.fp_class == cls) | (found.fn_class == cls)
    errors, fp_class, fn_class = found.errors.take(rows), found.fp_class[rows], found.fn_class[rows]
    labels, predictions = scorer.labels, scorer.predictions
    label_box = take_or(labels.xywh, errors.label, np.nan)
    predicted_box = take_or(predictions.xywh, errors.prediction, np.nan)
    return Mistakes(
        errors.images(scores),
        found.cause[rows],
        np.where(fn_class >= 0, fn_class, fp_class) if cls is None else np.full(len(errors), cls),
        fp_class,
        fn_class,
        fp_class >= 0 if cls is None else fp_class == cls,
        fn_class >= 0 if cls is None else fn_class == cls,
        errors.label,
        errors.prediction,
        take_or(labels.cls, errors.label, -1),
        take_or(predictions.cls, errors.prediction, -1),
        label_box,
        predicted_box,
        take_or(predictions.score, np.where(predictions.scored, errors.prediction, -1), np.nan),
        errors.iou(scores),
    )
