import gc
import json
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.costs import costs
from reviewer.analysis.examples import error_examples, status_examples
from reviewer.analysis.explain import explain
from reviewer.analysis.findings import findings
from reviewer.analysis.fixes import natural_fixes
from reviewer.analysis.slices import slices
from reviewer.core.tables import Predictions
from reviewer.metrics import average
from reviewer.metrics.match import Status
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores, evaluate
from tests.analysis.error_scenes import one_image, street
from tests.metrics.scenes import scene

TIDE = json.loads(Path(__file__).with_name("tide_figures.json").read_text())
BOX = (10, 10, 40, 40)


@pytest.mark.parametrize("tide", TIDE, ids=lambda tide: f"{tide['seed']}-{tide['iou']}")
def test_counts_and_gains_are_those_of_tidecv(tide, monkeypatch):
    monkeypatch.setitem(average.GRIDS, "101 points", np.arange(101) / 100)  # TIDE's last bits, not COCO's
    scores = evaluate(*street(tide["seed"]), iou=tide["iou"], conf=0)
    priced = [cause for cause in Cause if cause != Cause.LOW_CONFIDENCE]
    assert scores.ap == pytest.approx(tide["ap"], abs=1e-12)
    assert {cause.key: causes(scores).count(cause) for cause in priced} == tide["counts"]
    assert {cause.key: costs(scores).gain(cause) for cause in priced} == pytest.approx(
        tide["gains"], abs=1e-12
    )


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("cause", [Cause.BOTH, Cause.DUPLICATE, Cause.BACKGROUND])
def test_a_gain_is_what_scoring_again_without_those_boxes_gives(protocol, cause):
    for seed in range(12):
        labels, predictions = scene(seed, most=90)
        scores = evaluate(labels, predictions, protocol=protocol, conf=0)
        kept = np.setdiff1d(np.arange(len(predictions)), causes(scores).examples(cause).prediction)
        gained = evaluate(labels, predictions.take(kept), protocol=protocol).column("ap") - scores.column(
            "ap"
        )
        np.testing.assert_allclose(costs(scores).gains[cause], np.maximum(gained, 0), atol=1e-12)


def test_predictions_past_the_cap_cost_nothing_and_find_nothing():
    junk = [("Hat", (100, 10, 20, 20), 0.9), ("Hat", (150, 10, 20, 20), 0.5)]
    labels = [("Hat", BOX), ("Hat", (10, 55, 40, 40))]
    scores = one_image(
        labels, [*junk, ("Hat", BOX, 0.8), ("Hat", labels[1][1], 0.3)], max_dets=2, protocol="voc"
    )
    assert scores.ap == 0.25
    assert (costs(scores).gain(Cause.BACKGROUND), costs(scores).gain(Cause.MISSED)) == (0.25, 0.25)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_error_has_one_cause_and_its_explanation_agrees(protocol):
    for seed in range(12):
        options = {"iou": (0.5, 0.08, 0.75, 1)[seed % 4], "conf": 0.4, "class_blind": seed % 5 == 4}
        scores = evaluate(*scene(seed, most=120), protocol=protocol, **options)
        found = causes(scores)
        assert found.fp.sum(axis=0).tolist() == scores.column("fp").tolist()
        assert found.fn.sum(axis=0).tolist() == scores.column("fn").tolist()
        for cause in Cause:
            for cls in (None, *range(len(scores.scorer.classes))):
                assert len(found.examples(cause, cls)) == found.count(cause, cls)
        for row, (label, prediction) in enumerate(
            zip(found.errors.label, found.errors.prediction, strict=True)
        ):
            sides = [{"prediction": prediction}] * int(found.fp_class[row] >= 0)
            sides += [{"label": label}] * int(found.fn_class[row] >= 0)
            for side in sides:
                why = explain(scores, **side)
                assert (why.kind, why.label, why.prediction) == (found.cause[row], label, prediction)


def test_explanations_and_examples_have_the_statuses_of_the_match():
    for seed in range(8):
        scores = evaluate(*scene(seed, most=60))
        labels, predictions = scores.label_status.tolist(), scores.prediction_status().tolist()
        assert [explain(scores, label=row).status for row in range(len(labels))] == labels
        assert [explain(scores, prediction=row).status for row in range(len(predictions))] == predictions
        for cls in (None, 0, 1):
            counts = [
                len(status_examples(scores, status, cls)) for status in (Status.TP, Status.FP, Status.FN)
            ]
            assert counts == [scores.value(name, cls) for name in ("tp", "fp", "fn")]
            assert len(error_examples(scores, cls)) == sum(counts[1:])


@pytest.mark.parametrize(
    ("predictions", "cause", "words"),
    [
        ([], "Missed", "Never found, at any confidence."),
        ([("Vest", BOX, 0.12)], "Low confidence", "Found at confidence 0.12, under the threshold of 0.25."),
        ([("Vest", BOX, 0.2499)], "Low confidence", "confidence 0.2499, under"),
        ([("Vest", (30, 10, 40, 40), 0.9)], "Poor box", "IoU 0.33 with the nearest Vest, needs 0.50."),
        (
            [("Vest", (30, 10, 40, 40), 0.9)],
            "Poor box",
            "off by 50% of the label's size, and the area is 1.00×",
        ),
        (
            [("Vest", (20, 20, 20, 20), 0.9)],
            "Poor box",
            "off by 0% of the label's size, and the area is 0.25×",
        ),
        ([("Vest", (30, 10, 40, 40), 0.1)], "Missed", "the nearest prediction has IoU 0.33, needs 0.50."),
        (
            [("Hat", BOX, 0.9), ("Vest", BOX, 0.1)],
            "Wrong class",
            "Predicted as Hat, labelled Vest (IoU 1.00).",
        ),
        ([("Vest", BOX, 0.9)], "", "Found with IoU 1.00, at confidence 0.90."),
    ],
)
def test_a_label_is_explained_in_words(predictions, cause, words):
    why = explain(one_image([("Vest", BOX)], predictions), label=0)
    assert why.cause == cause
    assert words in why.text


def test_confidence_moves_the_counts_but_not_the_gains():
    labels, predictions = street(0)
    low, high = (evaluate(labels, predictions, conf=conf) for conf in (0, 0.8))
    np.testing.assert_array_equal(costs(low).gains, costs(high).gains)
    assert causes(low).count(Cause.LOW_CONFIDENCE) == 0 < causes(high).count(Cause.LOW_CONFIDENCE)


def test_uncovered_images_play_no_part():
    labels, predictions = street(1)
    covered = np.arange(len(labels.images)) % 2 == 0
    part = predictions.take(covered[predictions.image])
    partial = Scores(Scorer(labels, part, PROTOCOLS["coco"], covered))
    alone = evaluate(labels.take(covered[labels.image]), part)
    np.testing.assert_array_equal(costs(partial).gains, costs(alone).gains)
    np.testing.assert_array_equal(causes(partial).counts, causes(alone).counts)
    assert [piece.as_dict() for piece in slices(partial)] == [piece.as_dict() for piece in slices(alone)]


def test_a_run_without_scores_has_causes_but_no_gains():
    labels, predictions = street(2)
    scores = evaluate(labels, replace(predictions, score=np.ones(len(predictions)), scored=False))
    assert np.isnan(costs(scores).gains).all()
    assert causes(scores).fp[:, -1].sum() == scores.fp
    assert {piece.ap for piece in slices(scores)} == {None}
    assert "cost" not in {finding.kind for finding in findings(scores)}


@pytest.mark.parametrize("with_labels", [True, False])
@pytest.mark.parametrize("with_predictions", [True, False])
def test_empty_tables_are_no_trouble(with_labels, with_predictions):
    labels, predictions = street(3)
    labels = labels if with_labels else labels.take(slice(0))
    scores = evaluate(
        labels, predictions if with_predictions else Predictions.build(labels.images, labels.classes)
    )
    assert causes(scores).fp[:, -1].sum() + causes(scores).fn[:, -1].sum() == len(error_examples(scores))
    assert (costs(scores).gain(Cause.BACKGROUND) is not None) == with_labels
    assert bool(findings(scores)) == with_labels
    assert bool(slices(scores)) == (with_labels or with_predictions)
    assert bool(natural_fixes(scores, error_examples(scores)).changes) == with_predictions


def test_remembered_results_do_not_keep_their_scores_alive():
    scores = evaluate(*street(0))
    assert causes(scores) is causes(scores)
    assert costs(scores) is costs(scores.at(0.7))
    scorer = weakref.ref(scores.scorer)
    del scores
    gc.collect()
    assert scorer() is None
