"""Detection transformers outside Ultralytics: a fixed number of queries, which need no NMS."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Candidates, Decoder, Floor, Layout, Trial
from reviewer.inference.layouts.values import (
    are_class_numbers,
    are_fractions,
    are_ordered,
    are_probabilities,
    from_centres,
    sigmoid,
    softmax,
)
from reviewer.inference.profile import Feed
from reviewer.inference.runtime.network import Tensor


def read_listed(trial: Trial) -> Decoder | None:
    """As RT-DETR, D-FINE and DEIM: classes [batch, queries], corners [batch, queries, 4], and scores."""
    outputs, boxes = trial.outputs, trial.find(3)
    if boxes is None or len(outputs) != 3:
        return None
    others = [at for at in range(3) if at != boxes]
    if any((*outputs[at].shape, 4) != outputs[boxes].shape for at in others):
        return None
    classes, scores = sorted(others, key=lambda at: not are_class_numbers(outputs[at]))
    scale = trial.scale if are_fractions(outputs[boxes]) else np.float32(1)

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        return floor.listed(outputs[boxes][image] * scale, outputs[scores][image], outputs[classes][image])

    plausible = are_class_numbers(outputs[classes]) and are_probabilities(outputs[scores])
    return Decoder(decode, plausible and are_ordered(outputs[boxes][0]), trial.class_count, needs_nms=False)


def read_logits(trial: Trial, *, background: bool) -> Decoder | None:
    """Centres and sizes as fractions [batch, queries, 4], and logits [batch, queries, classes].

    With `background`, as the first DETR has it, the logits share a softmax whose last class is no object.
    Otherwise, as in RF-DETR, each is a class's own, and the best pairs of a query and a class are kept.
    """
    tables = [at for at, out in enumerate(trial.outputs) if out.ndim == 3 and out.dtype.kind == "f"]
    if len(tables) != 2:
        return None
    boxes, logits = sorted(tables, key=lambda at: not _are_boxes(trial.outputs[at]))
    _, queries, width = trial.outputs[logits].shape
    if trial.outputs[boxes].shape[1:] != (queries, 4) or not queries or width <= background:
        return None
    scale = trial.scale

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        corners = from_centres(outputs[boxes][image]) * scale
        if background:
            return floor.by_best_class(corners, softmax(outputs[logits][image])[:, :-1])
        found = floor.by_class(corners, sigmoid(outputs[logits][image]))
        return found.take(np.argsort(-found.score, kind="stable")[:queries])

    values = trial.outputs[logits][0]
    # Most queries see nothing. They say so by the last class, or else by low logits for all.
    idle = values[:, -1] > values[:, :-1].max(axis=1, initial=0) if background else values.max(axis=1) < 0
    plausible = _are_boxes(trial.outputs[boxes]) and idle.mean() > 0.5 and not are_probabilities(values)
    return Decoder(decode, bool(plausible), width - background, needs_nms=False)


def _are_boxes(table: Tensor) -> bool:
    return table.shape[2] == 4 and are_fractions(table) and bool(np.median(table) > 0)


_STRETCHED, _NORMALISED = Feed(padding="stretch"), Feed(scaling="imagenet", padding="stretch")
LAYOUTS = [
    Layout("detr", later("RT-DETR, D-FINE, DEIM (labels, boxes, scores)"), read_listed, _STRETCHED, True),
    Layout("rf-detr", "RF-DETR", partial(read_logits, background=False), _NORMALISED, True),
    Layout("detr-softmax", later("The first DETR"), partial(read_logits, background=True), _NORMALISED, True),
]
