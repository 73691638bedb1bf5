"""Ultralytics' RT-DETR: one row for each query, with its centre and size as fractions. It needs no NMS."""

from collections.abc import Sequence

from reviewer.core.i18n import later
from reviewer.inference.layouts.base import (
    Candidates,
    Floor,
    Layout,
    Reading,
    Trial,
    are_class_numbers,
    are_probabilities,
    by_class,
    from_centres,
    listed,
)
from reviewer.inference.profile import Feed
from reviewer.inference.runtime.network import Tensor


def read_listed(trial: Trial) -> Reading | None:
    """[batch, queries, 6]: box, score, class."""
    if (at := trial.find(3)) is None or trial.outputs[at].shape[2] != 6:
        return None
    scale = trial.scale

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        rows = outputs[at][image]
        return listed(from_centres(rows) * scale, rows[:, 4], rows[:, 5], floor)

    rows = trial.outputs[at][0]
    plausible = bool(rows.any()) and are_probabilities(rows[:, :5]) and are_class_numbers(rows[:, 5])
    return Reading(decode, plausible, trial.class_count, needs_nms=False)


def read_scored(trial: Trial) -> Reading | None:
    """[batch, queries, 4 + classes], of which Ultralytics keeps each query's best class."""
    if (at := trial.find(3)) is None or trial.outputs[at].shape[2] < 5:
        return None
    scale = trial.scale

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        rows = outputs[at][image]
        return by_class(from_centres(rows) * scale, rows[:, 4:], floor._replace(best_class_only=True))

    rows = trial.outputs[at][0]
    count = rows.shape[1] - 4
    numbered = count == 2 and are_class_numbers(rows[:, 5])
    plausible = bool(rows.any()) and are_probabilities(rows) and trial.allows(count)
    return Reading(decode, plausible and not trial.is_dense(rows) and not numbered, count, needs_nms=False)


LAYOUTS = [
    Layout("rtdetr", "RT-DETR", read_listed, Feed(padding="stretch")),
    Layout("rtdetr-scores", later("RT-DETR (class scores)"), read_scored, Feed(padding="stretch")),
]
