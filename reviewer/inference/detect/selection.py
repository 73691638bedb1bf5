"""Which of a model's boxes are wanted."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import run_heads
from reviewer.core.tables import Labels, Predictions
from reviewer.inference.model_classes import ClassJoin
from reviewer.inference.settings import DEFAULT_MAX_BOXES, MAX_BOXES, ModelSettings

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Selection:
    min_confidence: float
    iou: float
    max_boxes: int
    best_class_only: bool
    merges: tuple[tuple[int, int], ...] = ()
    """Pairs of a model class and another that it counts as, so that they suppress each other."""


def selection_for(settings: ModelSettings, labels: Labels, join: ClassJoin) -> Selection:
    most = settings.max_boxes or boxes_needed(labels)
    return Selection(settings.min_confidence, settings.nms_iou, most, settings.best_class_only, join.merges())


def boxes_needed(labels: Labels) -> int:
    """300, or past that twice the densest image's labels, in steps so that an edit rarely changes it."""
    densest = int(np.bincount(labels.image).max(initial=0))
    steps = 1 if densest <= DEFAULT_MAX_BOXES else 2 * -(-densest // DEFAULT_MAX_BOXES)
    return min(MAX_BOXES, steps * DEFAULT_MAX_BOXES)


def best_class_only(predictions: Predictions) -> Predictions:
    """Of the predictions that share an image and the very same box, only the one with the best score.

    Multi-label NMS emits a box once for each class, where deployment emits it once. This undoes that
    for live runs and saved files alike, and keeps the ids. It is close to, but not the same as, a run with
    `ModelSettings.best_class_only`: a second-best class stays if NMS removed its box's best class.
    """
    if not len(predictions):
        return predictions
    columns = [predictions.image, *predictions.xywh.T]
    # One sort on a hash brings equal boxes together many times sooner than a sort on five columns.
    mixed = predictions.image.astype(np.uint64)
    for column in columns[1:]:
        mixed = (mixed ^ (mixed >> 29) ^ column.view(np.uint64)) * _MIXER
    order = np.argsort(mixed)
    heads = np.logical_or.reduce([run_heads(column[order]) for column in columns])
    starts, scores = np.flatnonzero(heads), predictions.score[order]
    is_best = scores == np.maximum.reduceat(scores, starts)[np.cumsum(heads) - 1]
    return predictions.take(np.sort(np.minimum.reduceat(np.where(is_best, order, len(order)), starts)))
