import numpy as np
import pytest

import reviewer
from reviewer.core import arrays
from reviewer.metrics import ranking, scorer
from reviewer.metrics.match import Status
from tests.metrics.scenes import pycocotools_eval, scene


def as_pycocotools(numbers):
    return [-1 if number is None else number for number in numbers]


@pytest.fixture(params=["whole", "in small pieces"])
def pieces(request, monkeypatch):
    if request.param != "whole":
        monkeypatch.setattr(ranking, "BLOCK", 16)
        monkeypatch.setattr(arrays, "CHUNK", 32)
        monkeypatch.setattr(scorer, "HITS_PER_TASK", 8)


@pytest.mark.usefixtures("pieces")
@pytest.mark.parametrize("seed", range(60))
def test_twelve_numbers_and_each_class_agree_with_pycocotools(seed):
    labels, predictions = scene(seed, most=420)
    oracle = pycocotools_eval(labels, predictions)
    scores = reviewer.evaluate(labels, predictions)
    assert as_pycocotools(scores.coco) == pytest.approx(oracle.stats, abs=1e-12)
    per_class = oracle.eval["precision"][:, :, :, 0, 2].mean(axis=(0, 1))
    assert as_pycocotools(row.map50_95 for row in scores.classes) == pytest.approx(per_class, abs=1e-12)


@pytest.mark.parametrize("iou", [0.01, 0.1, 1 / 3, 0.5, 0.62, 1.0])
@pytest.mark.parametrize("seed", range(100, 110))
def test_statuses_and_ap_at_any_iou_agree_with_pycocotools(seed, iou):
    labels, predictions = scene(seed)
    oracle = pycocotools_eval(labels, predictions, iouThrs=np.array([iou]), maxDets=[1, 100, 1000])
    scores = reviewer.evaluate(labels, predictions, iou=iou, conf=0)
    expected = np.full(len(predictions), -1)
    for cell in oracle.evalImgs:
        if cell and cell["aRng"] == [0, 1e10]:
            expected[np.array(cell["dtIds"], int) - 1] = cell["dtMatches"][0] - 1
    assert scores.match.prediction_label.tolist() == expected.tolist()
    status = np.where(expected < 0, Status.FP, np.where(labels.crowd[expected], Status.IGNORED, Status.TP))
    assert scores.prediction_status().tolist() == status.tolist()
    assert (scores.tp, scores.fp) == ((status == Status.TP).sum(), (status == Status.FP).sum())
    assert scores.tp + scores.fn == (~labels.crowd).sum()
    capped = oracle.eval["precision"][0, :, :, 0, 1].mean(axis=0)
    assert as_pycocotools(row.ap for row in scores.classes) == pytest.approx(capped, abs=1e-12)


@pytest.mark.parametrize("seed", range(200, 210))
def test_class_blind_mode_agrees_with_pycocotools(seed):
    labels, predictions = scene(seed, ties=False)
    oracle = pycocotools_eval(labels, predictions, useCats=0)
    scores = reviewer.evaluate(labels, predictions, class_blind=True)
    assert scores.protocol == "coco, class-blind"
    assert as_pycocotools(scores.coco) == pytest.approx(oracle.stats, abs=1e-12)


@pytest.mark.parametrize("seed", range(300, 310))
def test_another_cap_agrees_with_pycocotools(seed):
    labels, predictions = scene(seed)
    oracle = pycocotools_eval(labels, predictions, maxDets=[1, 10, 15])
    scores = reviewer.evaluate(labels, predictions, max_dets=15)
    assert scores.protocol == "coco, cap 15"
    assert as_pycocotools(scores.coco)[1:] == pytest.approx(oracle.stats[1:], abs=1e-12)
