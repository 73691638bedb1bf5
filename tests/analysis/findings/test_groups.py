"""Findings about named groups, about where FPs gather, and about the threshold."""

from dataclasses import replace

import numpy as np
import pytest

import reviewer
from reviewer.analysis.findings import findings
from reviewer.analysis.slices.facets import image_facets
from reviewer.core.tables import Predictions
from reviewer.metrics.confidence import ClassThresholds
from reviewer.metrics.scores import evaluate
from reviewer.report.advice import advised, better_threshold
from tests.analysis.error_scenes import CLASSES, grouped_scene

NAMES = [f"{('cam_', 'phone')[n % 3 == 0]}{n}.jpg" for n in range(90)]
PHONE = np.arange(90) % 3 == 0


def of_kind(scores, kind, **options):
    return [finding for finding in findings(scores, **options) if finding.kind == kind]


def test_a_weak_family_is_found_with_the_figure_that_its_filter_gives():
    scores = evaluate(*grouped_scene(0, NAMES, found=np.where(PHONE, 0.5, 0.95)))
    (finding,) = of_kind(scores, "family")
    weak, strong = scores.within(PHONE), scores.within(~PHONE)
    assert finding.text.startswith(f"In images named phone*, {weak.recall:.0%} of boxes are found")
    assert finding.text.endswith(f"mAP is {weak.ap * 100:.1f} there, and {strong.ap * 100:.1f} in “cam_*”.")
    assert finding.examples.label.tolist() == weak.false_negatives.tolist()


def test_the_weak_family_of_ppe_is_found_unasked(data):
    scores = reviewer.load(data / "ppe", data / "ppe" / "predictions.json").scores()
    (finding,) = of_kind(scores, "family")
    assert "named ppe_*" in finding.text
    assert "mAP is 65.4 there, and 97.4 in “Video*”" in finding.text


def test_fps_at_the_edge_are_found():
    labels, predictions = grouped_scene(1, NAMES, wrong=0.2)
    stray = np.flatnonzero(predictions.xywh[:, 1] > 500)[::2]
    boxes = predictions.xywh.copy()
    boxes[stray, 1] = 920
    scores = evaluate(labels, replace(predictions, xywh=boxes))
    (finding,) = of_kind(scores, "fp:position")
    assert finding.examples.prediction.tolist() == stray.tolist()
    assert f"Touching the edge”: {len(stray)} of the {scores.fp}. There 100% of" in finding.text
    assert "cut off by the edge" in next(advised([finding], "box")).action


@pytest.mark.parametrize("together", [False, True])
def test_random_groups_give_no_more_findings_than_chance(together):
    alarms = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        names = [f"{rng.choice(['cam', 'web', 'van', 'dock'])}_{n}.jpg" for n in range(80)]
        chances = (rng.beta(1, 0.4, 80), rng.beta(0.4, 1, 80)) if together else (0.8, 0.2)
        scores = evaluate(*grouped_scene(seed, names, *chances))
        tags = image_facets("tag", "Tag", {str(n): rng.random(80) < 0.1 + n / 15 for n in range(8)})
        alarms += any(one.kind.endswith("tag") for one in findings(scores, facets=tags))
        alarms += any(one.kind.endswith("family") for one in findings(scores))
    assert alarms <= 4


def best_threshold(scores, cls):
    """The highest that gives the best F1, found by trying every score."""
    table, match = scores.scorer.predictions, scores.match
    rows = np.flatnonzero((table.cls == cls) | (cls is None))
    rows = rows[np.argsort(-table.score[rows])]
    tp = np.cumsum(match.prediction_label[rows] >= 0)
    f1 = 2 * tp / (np.arange(1, len(rows) + 1) + scores.count("scored_labels", cls))
    return table.score[rows[f1.argmax()]]


@pytest.mark.parametrize("by_class", [False, True])
def test_a_lower_threshold_is_advised_only_where_the_best_f1_lies_lower(by_class):
    seen = set()
    for seed in range(40):
        rng = np.random.default_rng(seed)
        labels, given = grouped_scene(seed, NAMES[:30], rng.uniform(0.6, 1), rng.uniform(0.2, 1))
        stray = given.xywh[:, 1] > 500
        rows = np.arange(len(given)).repeat(np.where(stray, 4, 1))
        score = rng.random(len(rows)) ** np.where(stray[rows], rng.uniform(1, 12), rng.uniform(0.5, 3))
        columns = given.image[rows], given.cls[rows], given.xywh[rows], score
        own = dict(zip(CLASSES, rng.uniform(0.05, 0.7, 3).tolist(), strict=True))
        conf = ClassThresholds(0.25, own) if by_class else own["Hat"]
        scores = evaluate(labels, Predictions.build(labels.images, CLASSES, *columns), conf=conf)
        for cls in (None, seed % 3):
            every = range(3) if by_class and cls is None else [cls]
            lower = [one for one in every if best_threshold(scores, one) < scores.threshold(one)]
            for point in advised(findings(scores, cls), "box"):
                if point.kind in ("threshold", "low_confidence"):
                    seen.add(point.kind)
                    assert ("lower the threshold" in point.action) == bool(lower)
                    if len(every) == 1:
                        assert f"threshold of {scores.threshold(cls):g}." in point.text
                    else:
                        assert [one for one in every if CLASSES[one] in point.text] == lower
            for point in better_threshold(scores, cls, None) if len(every) == 1 else ():
                assert lower or float(point.text.split()[4]) > scores.threshold(cls)
    assert seen == {"threshold", "low_confidence"}
