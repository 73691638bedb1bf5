from dataclasses import replace

import numpy as np
import pytest

from reviewer.core.tables import Label
from reviewer.metrics import ordering, ranking
from reviewer.metrics.ordering import order_by_score
from reviewer.metrics.protocols import PROTOCOLS, settle
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from tests.metrics.scenes import random_boxes, scene


def random_edit(rng, labels, predictions, new_id):
    """The edited labels, and the image that changed."""
    if not len(labels) or rng.random() < 0.3:
        row = rng.integers(len(predictions))
        box = tuple(predictions.xywh[row])
        label = Label(new_id, int(predictions.image[row]), int(predictions.cls[row]), box, box[2] * box[3])
        return labels.changed(put=[label]), label.image
    label = labels.record(rng.integers(len(labels)))
    change = [
        {"box": tuple(random_boxes(rng, 1)[0])},
        {"cls": int(rng.integers(len(labels.classes)))},
        {"crowd": not label.crowd},
        {"difficult": not label.difficult},
        {"area": float(rng.choice([10, 2000, 20000]))},
        None,
    ][rng.integers(6)]
    return labels.changed(put=[replace(label, **change)]) if change else labels.changed(
        [label.id]
    ), label.image


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("seed", range(5))
def test_figures_after_edits_undos_and_threshold_changes_equal_a_fresh_evaluation(
    seed, protocol, monkeypatch
):
    monkeypatch.setattr(ranking, "BLOCK", 40)
    rng = np.random.default_rng(seed)
    labels, predictions = scene(seed)
    rules = settle(labels, protocol, max_dets=[None, 5][seed % 2])
    scorer, history, iou, conf = Scorer(labels, predictions, rules), [], 0.5, 0.25
    for step in range(25):
        choice = rng.random()
        if step == 8:
            scorer.prepare_slider()
        if choice < 0.25:
            iou, conf = rng.choice([0.05, 0.333, 0.49, 0.5, 0.75, 1.0]), rng.random()
        elif choice < 0.45 and history:
            earlier, image = history.pop()
            scorer = scorer.with_labels(earlier, [image])
        else:
            edited, image = random_edit(rng, scorer.labels, predictions, 1000 + step)
            history.append((scorer.labels, image))
            scorer = scorer.with_labels(edited, [image])
        kept, fresh = Scores(scorer, iou, conf), Scores(Scorer(scorer.labels, predictions, rules), iou, conf)
        assert kept.as_dict() == fresh.as_dict()
        assert kept.match.prediction_label.tolist() == fresh.match.prediction_label.tolist()


@pytest.mark.parametrize("spread", [0, 1e-13, 1, 1e30])
def test_the_packed_sort_is_exact_however_close_or_far_the_scores(spread, monkeypatch):
    monkeypatch.setattr(ordering, "PIECE", 700)
    rng = np.random.default_rng(0)
    major, score = rng.integers(0, 7, 5000), 0.5 + rng.integers(0, 50, 5000) * 1e-15
    score[:5] += spread
    assert order_by_score(major, 7, score).tolist() == np.lexsort((-score, major)).tolist()
