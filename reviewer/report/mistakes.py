"""The errors of a report, as columns."""

import numpy as np

from reviewer.analysis.causes import causes
from reviewer.core.arrays import Bools, take_or
from reviewer.metrics.scores import Scores


class Mistakes:
    """A row per error in `images`, in image order, as in `Causes`. What a row lacks is -1 or NaN."""

    def __init__(self, scores: Scores, cls: int | None, images: Bools) -> None:
        found, labels, predictions = causes(scores), scores.scorer.labels, scores.scorer.predictions
        rows = images[found.errors.images(scores)]
        if cls is not None:
            rows &= (found.fp_class == cls) | (found.fn_class == cls)
        errors, fp_class, fn_class = found.errors.take(rows), found.fp_class[rows], found.fn_class[rows]
        self.image, self.cause, self.iou = errors.images(scores), found.cause[rows], errors.iou(scores)
        self.scores, self.examples = scores, errors
        self.label, self.prediction = errors.label, errors.prediction
        self.fp_class, self.fn_class = fp_class, fn_class
        self.cls = np.where(fn_class >= 0, fn_class, fp_class) if cls is None else np.full(len(errors), cls)
        """The class that it is filed under: that of the FN, else of the FP."""
        self.fp, self.fn = (of >= 0 if cls is None else of == cls for of in (fp_class, fn_class))
        """Whether the row counts towards the report's FP and FN."""
        self.label_class = take_or(labels.cls, errors.label, -1)
        self.label_box = take_or(labels.xywh, errors.label, np.nan)
        self.predicted_class = take_or(predictions.cls, errors.prediction, -1)
        self.predicted_box = take_or(predictions.xywh, errors.prediction, np.nan)
        self.score = take_or(predictions.score, np.where(predictions.scored, errors.prediction, -1), np.nan)

    def __len__(self) -> int:
        return len(self.image)
