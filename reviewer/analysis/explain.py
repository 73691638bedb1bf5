"""Why one box has its status, in plain words. It looks only at the box's own image."""

from dataclasses import dataclass

import numpy as np

from reviewer.analysis.tide import Cause, Diagnosis, classify, iou_limits, would_match
from reviewer.core.arrays import Ints
from reviewer.core.i18n import later, tr
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores


@dataclass(frozen=True)
class Explanation:
    status: Status
    kind: Cause | None
    """None unless the box is an FP or an FN."""
    text: str
    iou: float | None
    label: int
    prediction: int
    """The rows of the box and its partner, or -1."""

    @property
    def cause(self) -> str:
        """The title of `kind`, or ""."""
        return "" if self.kind is None else self.kind.title


def explain(scores: Scores, *, label: int = -1, prediction: int = -1) -> Explanation:
    """Explain a row of the labels or of the predictions.

    Given both, as in `Examples`, it explains the prediction, unless that is under the confidence threshold.
    """
    if prediction >= 0 and (label < 0 or scores.scorer.predictions.score[prediction] >= scores.conf):
        return _of_prediction(scores, int(prediction))
    if label < 0:
        raise ValueError("explain needs the row of a label or of a prediction")
    return _of_label(scores, int(label))


def _of_prediction(scores: Scores, row: int) -> Explanation:
    label = int(scores.match.prediction_label[row])
    status = Status(int(scores.match.prediction_status[row]))
    if scores.scorer.predictions.score[row] < scores.conf:
        if status == Status.TP:
            text = _low_confidence(scores, row)
            return Explanation(Status.BELOW, None, text, _iou(scores, label, row), label, row)
        score, conf = _distinct_texts(scores.scorer.predictions.score[row], scores.conf)
        text = tr("Confidence {score}, under the threshold of {conf}.", score=score, conf=conf)
        return Explanation(Status.BELOW, None, text, None, -1, row)
    if status == Status.TP:
        return _found(scores, label, row)
    if status == Status.IGNORED:
        if scores.scorer.labels.crowd[label]:
            text = tr("Inside a crowd label, so it is neither right nor wrong.")
        else:
            text = tr("On a label marked difficult, so it is neither right nor wrong.")
        return Explanation(status, None, text, None, label, row)
    diagnosis = _diagnose(scores, np.array([row]))
    cause, label = Cause(int(diagnosis.cause[0])), int(diagnosis.label[0])
    if label < 0:
        return Explanation(status, cause, tr("Nothing is labelled here."), None, -1, row)
    iou = _iou(scores, label, row)
    return Explanation(status, cause, _mismatch(scores, cause, label, row, iou), iou, label, row)


def _of_label(scores: Scores, row: int) -> Explanation:
    scorer = scores.scorer
    labels, predictions = scorer.labels, scorer.predictions
    if not scorer.counted[row]:
        if labels.crowd[row]:
            text = tr("A crowd label, which is not scored.")
        elif labels.difficult[row]:
            text = tr("Marked difficult, so it is not scored.")
        else:
            text = tr("This run does not cover this image, so it is not scored.")
        return Explanation(Status.IGNORED, None, text, None, row, -1)
    finder = int(scores.match.label_prediction[row])
    if scores.match.label_score[row] >= scores.conf:
        return _found(scores, row, finder)

    span = predictions.in_image(int(labels.image[row]))
    overlap = scorer.overlap.between(predictions, span, labels, row)
    near = np.flatnonzero(overlap >= iou_limits(scores.iou)[0]) + span.start
    fps = near[scores.prediction_status(near) == Status.FP.value]
    if len(fps):  # one of them may be this object, with its class or box wrong
        diagnosis, only = _diagnose(scores, fps), np.zeros(len(labels), bool)
        only[row] = True
        for index in would_match(scorer, fps, diagnosis, only).tolist():
            cause, fp = Cause(int(diagnosis.cause[index])), int(fps[index])
            iou = float(overlap[fp - span.start])
            return Explanation(Status.FN, cause, _mismatch(scores, cause, row, fp, iou), iou, row, fp)
    if finder >= 0:
        iou = float(overlap[finder - span.start])
        return Explanation(Status.FN, Cause.LOW_CONFIDENCE, _low_confidence(scores, finder), iou, row, finder)
    text = tr("Never found, at any confidence.") if predictions.scored else tr("Never found.")
    near = near[scorer.prediction_cls[near] == scorer.label_cls[row]]
    if len(near):
        closest = int(near[overlap[near - span.start].argmax()])
        text = _near_miss(scores, closest, float(overlap[closest - span.start]))
    return Explanation(Status.FN, Cause.MISSED, text, None, row, -1)


def _diagnose(scores: Scores, rows: Ints) -> Diagnosis:
    """`tide.diagnose` for a few FPs of one image, where comparing every pair is quicker than a join."""
    scorer = scores.scorer
    span = scorer.labels.in_image(int(scorer.predictions.image[rows[0]]))
    if span.start == span.stop:
        return Diagnosis(np.full(len(rows), Cause.BACKGROUND), np.full(len(rows), -1))
    overlap = scorer.overlap.between(scorer.predictions, rows[:, None], scorer.labels, span)
    overlap *= scorer.counted[span]
    same = scorer.prediction_cls[rows, None] == scorer.label_cls[span]
    sides = np.array([same, ~same]) * overlap
    return classify(sides.max(axis=2), sides.argmax(axis=2) + span.start, scores.iou)


def _iou(scores: Scores, label: int, prediction: int) -> float:
    scorer = scores.scorer
    return float(scorer.overlap.between(scorer.predictions, prediction, scorer.labels, label))


def _found(scores: Scores, label: int, prediction: int) -> Explanation:
    iou, predictions = _iou(scores, label, prediction), scores.scorer.predictions
    if predictions.scored:
        score = predictions.score[prediction]
        text = tr("Found with IoU {iou}, at confidence {score}.", iou=f"{iou:.2f}", score=f"{score:.2f}")
    else:
        text = tr("Found with IoU {iou}.", iou=f"{iou:.2f}")
    return Explanation(Status.TP, None, text, iou, label, prediction)


def _low_confidence(scores: Scores, prediction: int) -> str:
    score, conf = _distinct_texts(scores.scorer.predictions.score[prediction], scores.conf)
    return tr("Found at confidence {score}, under the threshold of {conf}.", score=score, conf=conf)


def _near_miss(scores: Scores, prediction: int, iou: float) -> str:
    if iou >= iou_limits(scores.iou)[1]:
        return tr("Never found: the nearest prediction (IoU {iou}) went to another label.", iou=f"{iou:.2f}")
    shown, needed = _distinct_texts(iou, scores.iou)
    return tr("Never found: the nearest prediction has IoU {iou}, needs {needed}.", iou=shown, needed=needed)


def _mismatch(scores: Scores, cause: Cause, label: int, prediction: int, iou: float) -> str:
    labels, predictions = scores.scorer.labels, scores.scorer.predictions
    actual, predicted = labels.classes[labels.cls[label]], predictions.classes[predictions.cls[prediction]]
    if cause == Cause.WRONG_CLASS:
        text = later("Predicted as {predicted}, labelled {actual} (IoU {iou}).")
        return tr(text, predicted=predicted, actual=actual, iou=f"{iou:.2f}")
    if cause == Cause.DUPLICATE:
        return tr("Another prediction already found this {name} (IoU {iou}).", name=actual, iou=f"{iou:.2f}")
    shown, needed = _distinct_texts(iou, scores.iou)
    if cause == Cause.BOTH:
        text = later("No {predicted} is labelled here. It partly overlaps a label of {actual} (IoU {iou}).")
        return tr(text, predicted=predicted, actual=actual, iou=shown)
    offset, size = _misplacement(labels.xywh[label].tolist(), predictions.xywh[prediction].tolist())
    text = later(
        "IoU {iou} with the nearest {name}, needs {needed}. "
        "The centre is off by {offset} of the label's size, and the area is {size}× the label's."
    )
    return tr(text, iou=shown, name=actual, needed=needed, offset=f"{offset:.0%}", size=f"{size:.2f}")


def _misplacement(label: list[float], prediction: list[float]) -> tuple[float, float]:
    """How far apart the centres are, in label widths and heights, and the ratio of the areas."""
    (x, y, width, height), (px, py, p_width, p_height) = label, prediction
    across = (px + p_width / 2 - x - width / 2) / (width or 1)
    down = (py + p_height / 2 - y - height / 2) / (height or 1)
    return float(np.hypot(across, down)), p_width * p_height / (width * height or 1)


def _distinct_texts(value: float, threshold: float) -> tuple[str, str]:
    """A value and the threshold that it falls short of, with enough digits to tell them apart."""
    digits = next((n for n in range(2, 7) if f"{value:.{n}f}" not in (f"{threshold:.{n}f}", f"{0:.{n}f}")), 6)
    return f"{value:.{digits}f}", np.format_float_positional(threshold, 6, min_digits=2)
