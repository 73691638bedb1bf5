"""Models that list their final boxes: YOLOv10 and 26, Ultralytics' RT-DETR, and exports with NMS inside."""

from collections.abc import Sequence

from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Candidates, Decoder, Floor, Layout, Trial
from reviewer.inference.layouts.extras import declared, evident
from reviewer.inference.layouts.values import (
    are_class_numbers,
    are_fractions,
    are_ordered,
    are_probabilities,
    from_centres,
)
from reviewer.inference.profile import Extras, Feed
from reviewer.inference.runtime.network import Tensor


def read_rows(trial: Trial) -> Decoder | None:
    """[batch, boxes, 6 + extras]: corners, score, class. A rotated box has its centre and size instead."""
    if (at := trial.find(3)) is None or trial.outputs[at].shape[2] < 6:
        return None
    rows = trial.outputs[at].reshape(-1, trial.outputs[at].shape[2])
    extras = declared(trial)
    if extras.channels != rows.shape[1] - 6:
        extras = evident(rows[:, 6:].T) if rows.shape[1] > 7 else Extras()

    def corners(rows: Tensor) -> Tensor:
        return from_centres(rows) if extras.shape == "rotated" else rows[:, :4]

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        rows = outputs[at][image]
        return floor.listed(corners(rows), rows[:, 4], rows[:, 5], rows[:, 6 : 6 + extras.channels])

    in_pixels = are_ordered(corners(rows)) and not are_fractions(rows[:, :4])
    typical = in_pixels and not trial.is_dense(trial.outputs[at][0])
    # YOLO26 has no distribution of distances to keep its corners in order.
    stated = trial.metadata.get("end2end") is True
    scored = are_probabilities(rows[:, 4]) and are_class_numbers(rows[:, 5])
    plausible = scored and trial.metadata.get("head") != "RTDETRDecoder" and (stated or typical)
    return Decoder(decode, plausible, trial.class_count, needs_nms=False, extras=extras)


def read_yolov7(trial: Trial) -> Decoder | None:
    """[boxes, 7]: place in the batch, corners, class, score."""
    if (at := trial.find(2)) is None or trial.outputs[at].shape[1] != 7:
        return None

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        rows = outputs[at][outputs[at][:, 0] == image]
        return floor.listed(rows[:, 1:5], rows[:, 6], rows[:, 5])

    rows = trial.outputs[at]
    plausible = are_class_numbers(rows[:, [0, 5]]) and are_probabilities(rows[:, 6])
    return Decoder(decode, plausible, trial.class_count, needs_nms=False, nms_inside=True)


def read_counted(trial: Trial) -> Decoder | None:
    """Four outputs, as TensorRT's NMS plugin has them: count, corners, scores, classes."""
    if [out.ndim for out in trial.outputs] != [2, 3, 2, 2]:
        return None
    counts, corners, scores, classes = trial.outputs
    if counts.shape[1] != 1 or corners.shape != (*scores.shape, 4) or classes.shape != scores.shape:
        return None

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        corners, scores, classes = (out[image, : int(outputs[0][image, 0])] for out in outputs[1:])
        return floor.listed(corners, scores, classes)

    plausible = are_probabilities(scores) and are_class_numbers(classes)
    return Decoder(decode, plausible, trial.class_count, needs_nms=False, nms_inside=True)


def read_rtdetr(trial: Trial) -> Decoder | None:
    """[batch, queries, 6]: centre and size as fractions, score, class."""
    if (at := trial.find(3)) is None or trial.outputs[at].shape[2] != 6:
        return None
    scale = trial.scale

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        rows = outputs[at][image]
        return floor.listed(from_centres(rows) * scale, rows[:, 4], rows[:, 5])

    rows = trial.outputs[at][0]
    plausible = bool(rows.any()) and are_probabilities(rows[:, :5]) and are_class_numbers(rows[:, 5])
    return Decoder(decode, plausible, trial.class_count, needs_nms=False)


def read_rtdetr_scores(trial: Trial) -> Decoder | None:
    """[batch, queries, 4 + classes], of which Ultralytics keeps each query's best class."""
    if (at := trial.find(3)) is None or trial.outputs[at].shape[2] < 5:
        return None
    scale = trial.scale

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        rows = outputs[at][image]
        return floor.by_best_class(from_centres(rows) * scale, rows[:, 4:])

    rows = trial.outputs[at][0]
    count = rows.shape[1] - 4
    numbered = count == 2 and are_class_numbers(rows[:, 5])
    plausible = bool(rows.any()) and are_probabilities(rows) and trial.allows(count)
    return Decoder(decode, plausible and not trial.is_dense(rows) and not numbered, count, needs_nms=False)


LAYOUTS = [
    Layout("end-to-end", later("End to end (YOLOv10, 26, or NMS inside)"), read_rows),
    Layout("yolov7-end-to-end", later("YOLOv7, end to end"), read_yolov7),
    Layout("counted", later("Count, boxes, scores and classes"), read_counted),
    Layout("rtdetr", "RT-DETR", read_rtdetr, Feed(padding="stretch")),
    Layout("rtdetr-scores", later("RT-DETR (class scores)"), read_rtdetr_scores, Feed(padding="stretch")),
]
