import numpy as np
import pytest
from sklearn.calibration import calibration_curve

import reviewer
from reviewer.analysis.advisor import Goal, advise, in_bin, reliability
from reviewer.core.errors import InputError
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.match import Status
from reviewer.metrics.protocols import PROTOCOLS
from tests.metrics.scenes import scene

GOALS = [Goal(), Goal("f_beta", 2), Goal("recall", 0.3), Goal("precision", 0.3), Goal("fp_per_image", 1)]


def best_by_trying(scores, goal, cls):
    """What the best threshold reaches, from counting at every score; None if none meets the goal."""
    tried = [scores.at(conf, goal.beta) for conf in np.unique(scores.scorer.predictions.score).tolist()]
    tried = [s for s in tried if s.value("tp", cls)]
    if goal.kind == "f_beta":
        return max((s.value("f_beta", cls) for s in tried), default=None)
    if goal.kind == "recall":
        return min((s.value("fp", cls) for s in tried if s.value("recall", cls) >= goal.value), default=None)
    if goal.kind == "precision":
        return max(
            (s.value("tp", cls) for s in tried if s.value("precision", cls) >= goal.value), default=None
        )
    return max(
        (s.value("tp", cls) for s in tried if s.value("fp", cls) <= goal.value * s.images), default=None
    )


@pytest.mark.parametrize("seed", range(10))
def test_advice_is_the_best_of_all_thresholds_and_applying_it_gives_its_counts(seed):
    protocol = list(PROTOCOLS)[seed % len(PROTOCOLS)]
    scores = reviewer.evaluate(*scene(seed, ties=seed % 2, most=80), protocol=protocol, class_blind=seed == 3)
    for goal in GOALS:
        advice = advise(scores, goal)
        for cls in (None, *range(len(advice.classes))):
            point, best = advice.point(cls), best_by_trying(scores, goal, cls)
            assert point.met == (best is not None)
            if point.met:
                assert {"f_beta": point.f_beta, "recall": point.fp}.get(goal.kind, point.tp) == best
            if point.conf is not None:
                applied = scores.at(float(point.conf_text))
                assert (point.tp, point.fp, point.fn) == tuple(
                    applied.value(n, cls) for n in ("tp", "fp", "fn")
                )
        assert advice.combined.tp == sum(point.tp for point in advice.classes)


def two_objects(score=(0.9, 0.8, 0.7)):
    """A box is predicted as both classes, and only its second-best class is right."""
    images = Images.build(["a.jpg"], size=100)
    labels = Labels.build(images, "ab", [0, 0], [1, 0], [[0, 0, 9, 9], [50, 50, 9, 9]])
    boxes = [[0, 0, 9, 9], [0, 0, 9, 9], [50, 50, 9, 9]]
    return labels, Predictions.build(images, "ab", [0, 0, 0], [0, 1, 0], boxes, score)


def test_a_live_model_is_advised_on_its_best_class_only():
    scores = reviewer.evaluate(*two_objects())
    assert advise(scores, Goal("recall", 1)).overall.met
    live = advise(scores, deployed=scores.scorer.predictions.take(np.array([0, 2]))).for_goal(
        Goal("recall", 1)
    )
    assert (live.overall.met, live.overall.recall, live.overall.conf) == (False, 0.5, 0.699)
    assert live.classes[1].conf is None
    assert live.as_dict()["best_class_only"]


def test_no_predictions_give_no_threshold_and_no_scores_an_explanation():
    labels, _ = two_objects()
    empty = advise(reviewer.evaluate(labels, Predictions.build(labels.images, "ab"))).as_dict()
    assert (empty["overall"]["conf"], empty["overall"]["fn"], empty["reliability"]["error"]) == (
        None,
        2,
        None,
    )
    with pytest.raises(InputError, match="no scores"):
        advise(reviewer.evaluate(*two_objects(None)))


@pytest.mark.parametrize(
    "goal", [("recall", 90), ("precision", np.nan), ("f_beta", 0), ("fp_per_image", -1), ("x", 1)]
)
def test_impossible_goals_are_refused(goal):
    with pytest.raises(InputError):
        Goal(*goal)


@pytest.mark.parametrize("seed", range(5))
def test_reliability_agrees_with_scikit_learn(seed):
    scores = reviewer.evaluate(*scene(seed, ties=False))
    status, score = scores.match.prediction_status, scores.scorer.predictions.score
    counted = status != Status.IGNORED
    share, mean = calibration_curve(status[counted] == Status.TP, score[counted], n_bins=10, pos_label=True)
    found = reliability(scores)
    np.testing.assert_allclose(found.precision[found.counts > 0], share)
    np.testing.assert_allclose(found.confidence[found.counts > 0], mean)
    assert in_bin(scores, 7).tolist() == np.flatnonzero(counted & (score >= 0.7) & (score < 0.8)).tolist()
