"""Why one box has its status, in plain words. It looks only at the box's own image."""

from dataclasses import dataclass, replace

import numpy as np

from reviewer.analysis.causes import unfound_twins
from reviewer.analysis.misfit import misfit
from reviewer.analysis.terms import overlap_name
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
    shape: str = "box"
    """What they are compared by. For keypoints, `iou` is the OKS."""

    @property
    def cause(self) -> str:
        """The title of `kind`, or ""."""
        return "" if self.kind is None else self.kind.title_for(self.shape)


def explain(scores: Scores, *, label: int = -1, prediction: int = -1) -> Explanation:
    """Explain a row of the labels or of the predictions.

    Given both, as in `Examples`, it explains the prediction, unless that is under the confidence threshold.
    """
    if prediction >= 0 and (label < 0 or scores.reaches(prediction)):
        return replace(_of_prediction(scores, int(prediction)), shape=scores.shape)
    if label < 0:
        raise ValueError("explain needs the row of a label or of a prediction")
    return replace(_of_label(scores, int(label)), shape=scores.shape)


def _of_prediction(scores: Scores, row: int) -> Explanation:
    label = int(scores.match.prediction_label[row])
    status = Status(int(scores.match.prediction_status[row]))
    if not scores.reaches(row):
        if status == Status.TP:
            text = _low_confidence(scores, row)
            return Explanation(Status.BELOW, None, text, _iou(scores, label, row), label, row)
        score, conf = _score_and_threshold(scores, row)
        text = tr("Confidence {score}, under the threshold of {conf}.", score=score, conf=conf)
        return Explanation(Status.BELOW, None, text, None, -1, row)
    if status == Status.TP:
        return _found(scores, label, row)
    if status == Status.IGNORED:
        if scores.scorer.labels.crowd[label]:
            text = tr("Inside a crowd label, so it is neither right nor wrong.")
        elif scores.scorer.labels.difficult[label]:
            text = tr("On a label marked difficult, so it is neither right nor wrong.")
        else:
            text = tr("Near a label with no labelled keypoint, so it is neither right nor wrong.")
        return Explanation(status, None, text, None, label, row)
    diagnosis = _diagnose(scores, np.array([row]))
    cause, label = Cause(int(diagnosis.cause[0])), int(diagnosis.label[0])
    if cause in (Cause.BACKGROUND, Cause.BOTH) and (twin := unfound_twins(scores, np.array([row]))[0]) >= 0:
        return _far_off(scores, status, cause, int(twin), row)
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
        elif np.any(scorer.overlap.ignores(labels.take(slice(row, row + 1)))):
            text = tr("It has no labelled keypoint, so it is not scored.")
        elif scorer.countable[row]:
            text = tr("It does not pass the filter, so it is not scored.")
        else:
            text = tr("This run does not cover this image, so it is not scored.")
        return Explanation(Status.IGNORED, None, text, None, row, -1)
    finder = int(scores.match.label_prediction[row])
    if scores.label_status[row] == Status.TP:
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
    elif scores.shape != "box":
        fps = np.flatnonzero(scores.prediction_status(span) == Status.FP.value) + span.start
        if len(twins := fps[unfound_twins(scores, fps) == row]):
            best = int(twins[predictions.score[twins].argmax()])
            return _far_off(scores, Status.FN, Cause.MISSED, row, best)
    return Explanation(Status.FN, Cause.MISSED, text, None, row, -1)


def _far_off(scores: Scores, status: Status, cause: Cause, label: int, prediction: int) -> Explanation:
    """Of a label and a prediction on one object, which overlap too little for TIDE to join them."""
    if not scores.scorer.countable[label]:
        text = tr("The label here has no labelled keypoint, so nothing can match it.")
        return Explanation(status, cause, text, None, label, prediction)
    iou = _iou(scores, label, prediction)
    text = _mismatch(scores, Cause.LOCALISATION, label, prediction, iou)
    return Explanation(status, cause, text, iou, label, prediction)


def _diagnose(scores: Scores, rows: Ints) -> Diagnosis:
    """`tide.diagnose` for a few FPs of one image, where comparing every pair is quicker than a join."""
    scorer = scores.scorer
    span = scorer.labels.in_image(int(scorer.predictions.image[rows[0]]))
    if span.start == span.stop:
        return Diagnosis(np.full(len(rows), Cause.BACKGROUND), np.full(len(rows), -1))
    overlap = scorer.overlap.between(scorer.predictions, rows[:, None], scorer.labels, span)
    overlap *= scorer.countable[span]
    same = scorer.prediction_cls[rows, None] == scorer.label_cls[span]
    sides = np.array([same, ~same]) * overlap
    return classify(sides.max(axis=2), sides.argmax(axis=2) + span.start, scores.iou)


def _iou(scores: Scores, label: int, prediction: int) -> float:
    scorer = scores.scorer
    return float(scorer.overlap.between(scorer.predictions, prediction, scorer.labels, label))


def _found(scores: Scores, label: int, prediction: int) -> Explanation:
    iou, predictions = _iou(scores, label, prediction), scores.scorer.predictions
    words = {"overlap": overlap_name(scores.shape), "iou": f"{iou:.2f}"}
    if predictions.scored:
        score = predictions.score[prediction]
        text = tr("Found with {overlap} {iou}, at confidence {score}.", score=f"{score:.2f}", **words)
    else:
        text = tr("Found with {overlap} {iou}.", **words)
    return Explanation(Status.TP, None, text, iou, label, prediction)


def _score_and_threshold(scores: Scores, prediction: int) -> tuple[str, str]:
    scorer = scores.scorer
    threshold = scores.threshold(int(scorer.prediction_cls[prediction]))
    return _distinct_texts(scorer.predictions.score[prediction], threshold)


def _low_confidence(scores: Scores, prediction: int) -> str:
    score, conf = _score_and_threshold(scores, prediction)
    return tr("Found at confidence {score}, under the threshold of {conf}.", score=score, conf=conf)


def _near_miss(scores: Scores, prediction: int, iou: float) -> str:
    overlap = overlap_name(scores.shape)
    if iou >= iou_limits(scores.iou)[1]:
        text = later("Never found: the nearest prediction ({overlap} {iou}) went to another label.")
        return tr(text, overlap=overlap, iou=f"{iou:.2f}")
    shown, needed = _distinct_texts(iou, scores.iou)
    text = later("Never found: the nearest prediction has {overlap} {iou}, needs {needed}.")
    return tr(text, overlap=overlap, iou=shown, needed=needed)


def _mismatch(scores: Scores, cause: Cause, label: int, prediction: int, iou: float) -> str:
    labels, predictions = scores.scorer.labels, scores.scorer.predictions
    actual, predicted = labels.classes[labels.cls[label]], predictions.classes[predictions.cls[prediction]]
    words = {"actual": actual, "predicted": predicted, "overlap": overlap_name(scores.shape)}
    if cause == Cause.WRONG_CLASS:
        return tr("Predicted as {predicted}, labelled {actual} ({overlap} {iou}).", iou=f"{iou:.2f}", **words)
    if cause == Cause.DUPLICATE:
        text = later("Another prediction already found this {actual} ({overlap} {iou}).")
        return tr(text, iou=f"{iou:.2f}", **words)
    shown, needed = _distinct_texts(iou if iou > 1e-6 else 0.0, scores.iou)
    if cause == Cause.BOTH:
        text = later(
            "No {predicted} is labelled here. It partly overlaps a label of {actual} ({overlap} {iou})."
        )
        return tr(text, iou=shown, **words)
    how = misfit(scores.shape, scores.scorer.overlap, predictions, prediction, labels, label)
    text = later("{overlap} {iou} with the nearest {actual}, needs {needed}. {how}")
    return tr(text, iou=shown, needed=needed, how=how, **words)


def _distinct_texts(value: float, threshold: float) -> tuple[str, str]:
    """A value and the threshold that it falls short of, with enough digits to tell them apart."""
    telling = (n for n in range(2, 7) if f"{value:.{n}f}" not in (f"{threshold:.{n}f}", f"{0:.{n}f}"))
    digits = next(telling, 6 if value else 2)
    return f"{value:.{digits}f}", np.format_float_positional(threshold, 6, min_digits=2)
