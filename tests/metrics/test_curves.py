"""Curves, image-level figures and the confusion matrix, against scikit-learn and plain counting."""

import numpy as np
import pytest
from sklearn import metrics as sk

import reviewer
from reviewer.metrics import curves
from reviewer.metrics.match import Status
from tests.metrics.scenes import plain_iou, scene

SEEDS = range(25)


def subjects(labels):
    return [*range(len(labels.classes)), None]


def counted_boxes(scores, cls):
    predictions, status = scores.scorer.predictions, scores.match.prediction_status
    keep = (status != Status.IGNORED) & (cls is None or predictions.cls == cls)
    return status[keep] == Status.TP, predictions.score[keep]


def image_cases(scores, cls):
    """(holds the class, score) for each image; -1 is never found."""
    labels, predictions = scores.scorer.labels, scores.scorer.predictions
    cases = []
    for one in range(len(labels.classes)) if cls is None else [cls]:
        for image in range(len(labels.images)):
            own = (labels.image == image) & (labels.cls == one)
            theirs = (predictions.image == image) & (predictions.cls == one)
            if (own & ~labels.crowd).any():
                true = theirs & (scores.match.prediction_status == Status.TP)
                cases.append((True, predictions.score[true].max(initial=-1)))
            elif not own.any():
                cases.append((False, predictions.score[theirs].max(initial=0)))
    return np.array([held for held, _ in cases]), np.array([score for _, score in cases])


def assert_same_roc(curve, area, truth, score):
    if len(set(truth)) < 2:
        assert area is None
        return
    assert area == pytest.approx(sk.roc_auc_score(truth, score), abs=1e-12)
    fpr, tpr, thresholds = sk.roc_curve(truth, score, drop_intermediate=False)
    points = dict(zip(thresholds, zip(fpr, tpr, strict=True), strict=True))
    for x, y, confidence in zip(curve.x[1:-1], curve.y[1:-1], curve.confidence[1:-1], strict=True):
        assert (x, y) == pytest.approx(points[thresholds[thresholds >= confidence].min()], abs=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_box_and_image_roc_agree_with_scikit_learn(seed):
    labels, predictions = scene(seed, ties=seed % 2)
    scores = reviewer.evaluate(labels, predictions)
    for cls in subjects(labels):
        assert_same_roc(
            curves.box_roc(scores.sweep(cls)), scores.value("box_auc", cls), *counted_boxes(scores, cls)
        )
        assert_same_roc(scores.presence.roc(cls), scores.value("image_auc", cls), *image_cases(scores, cls))


@pytest.mark.parametrize("seed", SEEDS)
def test_image_level_figures_agree_with_scikit_learn(seed):
    scores = reviewer.evaluate(*scene(seed), conf=0.6)
    truth, score = image_cases(scores, None)
    tn, fp, fn, tp = sk.confusion_matrix(truth, score >= 0.6, labels=[False, True]).ravel()
    assert scores.tn == tn
    assert (scores.sensitivity, scores.specificity) == pytest.approx((tp / (tp + fn), tn / (tn + fp)))
    assert (scores.fpr, scores.accuracy) == pytest.approx(
        (fp / (tn + fp), sk.accuracy_score(truth, score >= 0.6))
    )
    assert scores.error_rate == pytest.approx(1 - scores.accuracy)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_point_of_the_sweep_is_the_operating_point_at_its_confidence(seed):
    scores = reviewer.evaluate(*scene(seed), beta=2)
    sweep = scores.sweep(0)
    for index, confidence in enumerate(sweep.confidence):
        there = scores.at(confidence)
        assert (sweep.tp[index], sweep.fp[index]) == (there.value("tp", 0), there.value("fp", 0))
        assert sweep.f_score(2)[index] == there.value("f_beta", 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_f_beta_break_even_froc_and_mean_iou_by_plain_counting(seed):
    labels, predictions = scene(seed, ties=False)
    scores = reviewer.evaluate(labels, predictions, beta=0.5)
    true, score = counted_boxes(scores, None)
    wanted, ranked = int((~labels.crowd).sum()), true[np.argsort(-score)]
    missed = wanted - true.sum()
    said = [*(score >= 0.25), *[False] * missed]
    assert scores.f_beta == pytest.approx(sk.fbeta_score([*true, *[True] * missed], said, beta=0.5))
    assert scores.break_even == (pytest.approx(ranked[:wanted].mean()) if len(ranked) >= wanted else None)

    budget = 8 * len(labels.images)
    at_each_fp = np.cumsum(ranked)[~ranked][:budget].tolist()
    assert scores.froc_auc == pytest.approx(
        np.mean(at_each_fp + [true.sum()] * (budget - len(at_each_fp))) / wanted
    )
    found = np.flatnonzero(scores.label_status == Status.TP)
    ious = [
        plain_iou(labels.xywh[row], predictions.xywh[scores.match.label_prediction[row]]) for row in found
    ]
    assert scores.mean_iou == (pytest.approx(np.mean(ious)) if ious else None)


@pytest.mark.parametrize("protocol", ["coco", "voc", "ultralytics-legacy"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_confusion_matrix_adds_up_to_the_counts(seed, protocol):
    labels, predictions = scene(seed)
    scores = reviewer.evaluate(labels, predictions, protocol=protocol, conf=0.7)
    tp, fp, fn = (scores.column(name)[:-1] for name in ("tp", "fp", "fn"))
    matrix = scores.confusion.matrix
    assert matrix.diagonal().tolist() == [*tp, 0]
    assert matrix.sum(axis=1)[:-1].tolist() == (tp + fn).tolist()
    assert matrix.sum(axis=0)[:-1].tolist() == (tp + fp).tolist()
    assert scores.per_image().sum(axis=1).tolist() == [scores.tp, scores.fp, scores.fn]

    # No FP is left on background while an FN of another class lies under it.
    table, pixel = scores.confusion, scores.scorer.overlap.pixel
    for label in table.label[table.prediction < 0]:
        for row in table.prediction[table.label < 0]:
            if labels.image[label] == predictions.image[row] and labels.cls[label] != predictions.cls[row]:
                assert plain_iou(labels.xywh[label], predictions.xywh[row], pixel) < 0.5
