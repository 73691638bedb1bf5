"""Other NMS settings come from the cached candidates, and give what a fresh run would."""

import shutil

import numpy as np
import pytest

import reviewer
from reviewer.analysis.advisor import advise
from reviewer.core.notes import Note
from reviewer.core.paths import cache_dir
from reviewer.core.tables import Images, Labels
from reviewer.inference.detect import selection
from reviewer.inference.jobs import candidate_cache
from reviewer.inference.jobs.job import Job
from reviewer.inference.jobs.trials import Trials
from reviewer.inference.runtime.network import Network
from reviewer.inference.settings import ModelSettings
from reviewer.review.demo import demo_copy
from tests.inference.detect.test_rewrites import noise, sampler
from tests.inference.graphs import colour_meter, dataset, paint


@pytest.fixture
def network_runs(monkeypatch):
    calls, run = [], Network.run
    monkeypatch.setattr(Network, "run", lambda *arguments: calls.append(1) or run(*arguments))
    return calls


def boxes(run):
    found = run.predictions
    return np.column_stack([found.image, found.cls, found.score, found.xywh]).tolist()


@pytest.mark.parametrize("seed", range(12))
def test_other_settings_give_a_fresh_runs_boxes_without_the_network(
    tmp_path, monkeypatch, network_runs, seed
):
    monkeypatch.setattr(candidate_cache, "SHARD_BYTES", 100_000)
    monkeypatch.setattr(selection, "MAX_CANDIDATES", (30_000, 3000)[seed % 2])
    random, layout = np.random.default_rng(seed), ("yolov8", "yolov5", "yolox")[seed % 3]
    model, labels = sampler(tmp_path / "m.onnx", layout, seed, rarity=2), noise(tmp_path, 5, seed)

    def settings():
        return ModelSettings(
            layout=layout,
            tiles=("off", 200)[seed % 4 == 3],
            min_confidence=random.choice([0.001, 0.05, 0.25]),
            nms_iou=random.uniform(0, 1),
            max_boxes=int(random.choice([3, 50, 300])),
            best_class_only=bool(random.integers(2)),
        )

    first, wanted = Job(model, labels, settings()).run(), settings()
    network_runs.clear()
    derived = Job(model, labels, wanted).run()
    assert not network_runs
    assert (derived.seconds, derived.device) == (pytest.approx(first.seconds), "CPU")
    shutil.rmtree(cache_dir())
    assert boxes(derived) == boxes(Job(model, labels, wanted).run()) != []


@pytest.mark.parametrize("wanted", [{"min_confidence": 0.0001}, {"max_boxes": 2000}])
def test_the_network_runs_again_for_candidates_that_were_not_kept(tmp_path, monkeypatch, wanted):
    monkeypatch.setattr(selection, "MAX_CANDIDATES", 100)
    rarity = 2 if "max_boxes" in wanted else 24
    model, labels = sampler(tmp_path / "m.onnx", rarity=rarity), noise(tmp_path, 3)
    usual = Job(model, labels, ModelSettings(layout="yolov8")).run()
    deeper = Job(model, labels, ModelSettings(layout="yolov8", nms_iou=1, **wanted)).run()
    shutil.rmtree(cache_dir())
    fresh = Job(model, labels, ModelSettings(layout="yolov8", nms_iou=1, **wanted)).run()
    assert boxes(deeper) == boxes(fresh) != boxes(usual)


@pytest.mark.parametrize("loss", ["evicted", "too many", "photo changed"])
def test_only_photos_without_sound_candidates_run_again(tmp_path, monkeypatch, network_runs, loss):
    monkeypatch.setattr(candidate_cache, "SHARD_BYTES", 1)
    monkeypatch.setattr(candidate_cache, "MAX_BYTES", 9 * 24 if loss == "too many" else 9999)
    model, labels = colour_meter(tmp_path / "m.onnx"), dataset(tmp_path, 4)
    Job(model, labels).run()
    if loss == "evicted":
        next(cache_dir().glob("shard-*")).unlink()
    if loss == "photo changed":
        paint(labels.images.path(3), (250, 10, 10))
    network_runs.clear()
    found = Job(model, labels, ModelSettings(best_class_only=True)).run().predictions
    assert np.rint(found.score * 255).tolist() == [130, 131, 132, 250 if loss == "photo changed" else 133]
    assert len(network_runs) == 2  # the trial of the layout, and that photo


def test_threshold_advice_is_about_the_boxes_of_the_deployment_preset(network_runs):
    data, model = demo_copy()
    review = reviewer.load(data, model=model)
    network_runs.clear()
    deployed = review.deployment()(lambda done, total: None)
    assert not network_runs
    shutil.rmtree(cache_dir())
    preset = reviewer.load(data, model=model, model_settings=ModelSettings(best_class_only=True))
    assert len(deployed) == len(preset.predictions) < len(review.predictions)
    assert advise(review.scores(), deployed=deployed).overall == advise(preset.scores()).overall
    assert preset.deployment()(lambda done, total: None) is preset.predictions


def test_candidates_serve_any_choice_of_folders(tmp_path, network_runs):
    model, parts = colour_meter(tmp_path / "m.onnx"), []
    for name in ("train", "val"):
        (tmp_path / name).mkdir()
        parts.append(dataset(tmp_path / name, 2))
        Job(model, parts[-1]).run()
    both = Labels.build(
        Images.build("abcd", [path for part in parts for path in part.images.paths]), [], [], [], []
    )
    network_runs.clear()
    assert len(Job(model, both, ModelSettings(best_class_only=True)).run().predictions) == 4
    assert not network_runs


def test_a_model_that_was_replaced_gives_no_deployment_boxes(tmp_path):
    data, model = demo_copy()
    review = reviewer.load(data, model=shutil.copy(model, tmp_path / "m.onnx"))
    colour_meter(tmp_path / "m.onnx")
    assert review.deployment()() is None


def test_a_decision_ignores_hidden_classes_and_comes_back_with_its_run(monkeypatch):
    data, model = demo_copy()
    seen = []

    def decide(trials, may_tile):
        seen.append(len(trials._labels))
        return {"tiles": 200, "class_names": tuple("abcdef")}, (Note("tiles-tried", "text"),)

    monkeypatch.setattr(Trials, "decide", decide)
    with reviewer.load(data, model=model, hide="chip", resume=True) as review:
        first = review.run
    with reviewer.load(data, resume=True) as review:
        assert (seen, review.run.options) == ([len(review.labels)], first.options)
        assert review.run.decision.notes == first.decision.notes
