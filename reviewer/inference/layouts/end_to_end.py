"""Models that list their final boxes: YOLOv10 and 26, and exports with NMS inside."""

from collections.abc import Sequence

from reviewer.core.i18n import later
from reviewer.inference.layouts.base import (
    Candidates,
    Floor,
    Layout,
    Reading,
    Trial,
    are_class_numbers,
    are_fractions,
    are_probabilities,
    listed,
)
from reviewer.inference.runtime.network import Tensor


def read_rows(trial: Trial) -> Reading | None:
    """[batch, boxes, 6 + extras]: corners, score, class."""
    if (at := trial.find(3)) is None or trial.outputs[at].shape[2] < 6:
        return None

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        rows = outputs[at][image]
        return listed(rows[:, :4], rows[:, 4], rows[:, 5], floor)

    rows = trial.outputs[at].reshape(-1, trial.outputs[at].shape[2])
    ordered = (rows[:, 2:4] >= rows[:, :2]).all(axis=1).sum() >= 0.9 * len(rows)
    # YOLO26 has no distribution of distances to keep its corners in order.
    declared = trial.metadata.get("end2end") is True
    plausible = (
        are_probabilities(rows[:, 4])
        and are_class_numbers(rows[:, 5])
        and trial.metadata.get("head") != "RTDETRDecoder"
        and (
            declared
            or (ordered and not are_fractions(rows[:, :4]) and not trial.is_dense(trial.outputs[at][0]))
        )
    )
    return Reading(decode, plausible, trial.class_count, needs_nms=False)


def read_yolov7(trial: Trial) -> Reading | None:
    """[boxes, 7]: place in the batch, corners, class, score."""
    if (at := trial.find(2)) is None or trial.outputs[at].shape[1] != 7:
        return None

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        rows = outputs[at][outputs[at][:, 0] == image]
        return listed(rows[:, 1:5], rows[:, 6], rows[:, 5], floor)

    rows = trial.outputs[at]
    plausible = are_class_numbers(rows[:, [0, 5]]) and are_probabilities(rows[:, 6])
    return Reading(decode, plausible, trial.class_count, needs_nms=False, nms_inside=True)


def read_counted(trial: Trial) -> Reading | None:
    """Four outputs, as TensorRT's NMS plugin has them: count, corners, scores, classes."""
    if [out.ndim for out in trial.outputs] != [2, 3, 2, 2]:
        return None
    counts, corners, scores, classes = trial.outputs
    if counts.shape[1] != 1 or corners.shape != (*scores.shape, 4) or classes.shape != scores.shape:
        return None

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        corners, scores, classes = (out[image, : int(outputs[0][image, 0])] for out in outputs[1:])
        return listed(corners, scores, classes, floor)

    plausible = are_probabilities(scores) and are_class_numbers(classes)
    return Reading(decode, plausible, trial.class_count, needs_nms=False, nms_inside=True)


LAYOUTS = [
    Layout("end-to-end", later("End to end (YOLOv10, 26, or NMS inside)"), read_rows),
    Layout("yolov7-end-to-end", later("YOLOv7, end to end"), read_yolov7),
    Layout("counted", later("Count, boxes, scores and classes"), read_counted),
]
