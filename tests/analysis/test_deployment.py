import numpy as np
import pytest

import reviewer
from reviewer.analysis import deployment
from reviewer.analysis.advisor import Goal, advise
from reviewer.analysis.causes import causes
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.confidence import ClassThresholds
from reviewer.metrics.protocols import PROTOCOLS
from tests.metrics.scenes import scene

COUNTED = ("tp", "fp", "fn", "mean_iou", "tn", "sensitivity")


@pytest.mark.parametrize("seed", range(8))
def test_thresholds_by_class_count_as_if_the_predictions_under_them_were_gone(seed):
    labels, predictions = scene(seed, ties=seed % 2, most=80)
    limits = np.random.default_rng(seed).choice(predictions.score, len(predictions.classes))
    conf = ClassThresholds(
        float(limits[0]), dict(zip(predictions.classes[1:], limits[1:].tolist(), strict=True))
    )
    protocol = list(PROTOCOLS)[seed % len(PROTOCOLS)]
    scores = reviewer.evaluate(labels, predictions, conf=conf, protocol=protocol)
    kept = predictions.take(predictions.score >= limits[predictions.cls])
    oracle = reviewer.evaluate(labels, kept, conf=0, protocol=protocol)
    for name in COUNTED:
        np.testing.assert_allclose(scores.column(name), oracle.column(name), err_msg=name)
    assert (scores.label_status == oracle.label_status).all()
    assert (scores.per_image() == oracle.per_image()).all()
    assert (scores.confusion.matrix == oracle.confusion.matrix).all()
    assert causes(scores).fn[:, -1].sum() == scores.fn
    assert scores.coco == scores.at(0.25).coco


@pytest.mark.parametrize("seed", range(6))
def test_cross_validation_equals_scoring_each_fold_at_the_advice_of_the_others(seed, monkeypatch):
    monkeypatch.setattr(deployment, "FEW_LABELS", 1)
    rng, images = np.random.default_rng(seed), Images.build([f"{i}.jpg" for i in range(23)], size=1000)
    image, cls, boxes = rng.integers(0, 23, 300), rng.integers(0, 3, 300), rng.uniform(30, 200, (300, 4))
    score = rng.random(300)
    real = rng.random(300) < score ** (1 + cls)
    labels = Labels.build(images, list("abc"), image[real], cls[real], boxes[real])
    predictions = Predictions.build(images, list("abc"), image, cls, boxes, score)
    goal = (Goal(), Goal("precision", 0.6), Goal("fp_per_image", 1))[seed % 3]
    scores = reviewer.evaluate(labels, predictions)
    totals, folds = np.zeros((2, 2)), np.arange(len(labels.images)) % 5
    for held in range(5):
        chosen = deployment.to_deploy(advise(scores.within(folds != held), goal))
        tested = (scores.within(folds == held).at(conf) for conf in (chosen.overall, chosen))
        totals += [(each.tp, each.fp) for each in tested]
    assert [[way.tp, way.fp] for way in deployment.expected(advise(scores, goal))] == totals.tolist()
