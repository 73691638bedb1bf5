import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import reviewer
from reviewer.analysis.suspects import Kind, suspects
from reviewer.analysis.suspects.regression import log_odds
from reviewer.core.paths import resource
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Label, Labels, Predictions
from reviewer.metrics.overlap import box_iou
from tests.benchmarks.suspects import TARGET, ranking_ap
from tests.metrics.scenes import scene

CLASSES = ("cat", "dog", "安全帽", "never labelled")


def shelves(seed=0, count=80, nominal=False):
    """Four objects an image, all labelled, and a model that finds each and adds some faint noise."""
    rng = np.random.default_rng(seed)
    images = Images.build(
        [f"{i}.jpg" for i in range(count)], size=np.nan if nominal else 600, nominal=nominal
    )
    image, cls = np.arange(count).repeat(4), np.arange(count * 4) % 3
    boxes = np.tile([[20.0 + 140 * place, 50, 100, 100] for place in range(4)], (count, 1))
    noise = np.c_[rng.uniform(0, 500, len(boxes)), rng.uniform(300, 500, len(boxes)), boxes[:, 2:]]
    score = np.r_[rng.uniform(0.8, 0.98, len(boxes)), rng.uniform(0.01, 0.3, len(boxes))]
    seen = np.r_[boxes + rng.normal(0, 2, boxes.shape), noise]
    return Labels.build(images, CLASSES, image, cls, boxes), Predictions.build(
        images, CLASSES, np.r_[image, image], np.r_[cls, cls], seen, score
    )


def with_mistakes(labels):
    """One of each kind, in images 1 to 5."""
    moved, twin = labels.record(12), labels.record(20)
    put = [
        replace(labels.record(8), cls=0),
        replace(moved, box=(50, 80, 100, 100)),
        Label(1000, 4, 0, (200, 180, 100, 100), 0),
        replace(twin, id=1001, box=(21, 50, 100, 100)),
    ]
    return labels.changed(remove=[4], put=put)


def top(found, count=5):
    return {(suspect.image, suspect.kind) for suspect in found.take(slice(count))}


EXPECTED = set(enumerate(Kind, 1))


@pytest.mark.parametrize("nominal", [False, True])
@pytest.mark.parametrize("scale", [1, 0.05])
def test_each_kind_is_found_whatever_the_scale_of_the_scores(scale, nominal):
    labels, predictions = shelves(nominal=nominal)
    predictions = replace(predictions, score=predictions.score * scale)
    assert not (suspects(labels, [predictions]).score > 0.2).any()
    found = suspects(with_mistakes(labels), [predictions])
    assert top(found) == EXPECTED
    assert (np.diff(found.score) <= 0).all()


def test_the_fixes_restore_the_labels():
    labels, predictions = shelves()
    fixed = with_mistakes(labels)
    for suspect in suspects(fixed, [predictions]).take(slice(5)):
        ((before, after),) = suspect.changes
        assert before is None or before == fixed.record(fixed.rows(before.id))
        new = replace(after, id=4) if after and after.id == -1 else after
        fixed = fixed.changed(remove=[before.id] if before else [], put=[new] if new else [])
    assert fixed.cls.tolist() == labels.cls.tolist()
    assert box_iou(fixed.xywh, labels.xywh).min() > 0.85


def test_a_run_speaks_only_of_the_images_that_it_covers():
    labels, predictions = shelves()
    covered = np.arange(80) != 4
    covered[60:] = False
    run = Run("live", predictions.take(covered[predictions.image]), covered=covered)
    found = suspects(with_mistakes(labels), [run])
    assert covered[found.image].all()
    assert top(found, 4) == EXPECTED - {(4, Kind.SPURIOUS)}


def test_runs_that_agree_raise_a_doubt_and_one_that_sees_nothing_lowers_it():
    (labels, first), (_, second) = shelves(), shelves(1)
    labels = labels.changed(remove=[4])
    blind = second.take(second.ids != second.in_image(1).start)
    alone, agreed, doubted = (suspects(labels, runs)[0] for runs in ([first], [first, first], [first, blind]))
    assert agreed.score > alone.score > doubted.score
    assert "2 of 2 runs" in agreed.reason
    assert "1 of 2 runs" in doubted.reason
    assert (suspects(labels, [first, second]).image == 1).sum() == 1


def test_without_predictions_only_repeats_are_found():
    labels = with_mistakes(shelves()[0])
    for runs in ([], [Predictions.build(labels.images, CLASSES)]):
        (suspect,) = suspects(labels, runs)
        assert (suspect.kind, suspect.changes) == (Kind.REPEATED, [(labels.record(labels.rows(1001)), None)])


def test_predictions_without_scores_still_testify():
    labels, predictions = shelves()
    kept = predictions.take(predictions.score > 0.5)
    found = suspects(with_mistakes(labels), [replace(kept, score=np.ones(len(kept)), scored=False)])
    assert top(found) == EXPECTED
    assert not any("confidence" in suspect.reason for suspect in found)


def test_class_blind_mode_doubts_no_class_and_suggests_the_labels_own():
    labels, predictions = shelves()
    foreign = replace(predictions, cls=(predictions.cls + 1) % 3)
    found = suspects(with_mistakes(labels), [foreign], class_blind=True)
    assert top(found, 4) == EXPECTED - {(2, Kind.WRONG_CLASS)}
    assert found.take(found.of_kinds([Kind.MISSING]))[0].class_name == "dog"


def test_crowds_and_unlabelled_classes_raise_no_doubt():
    labels, predictions = shelves()
    crowd = replace(labels.record(4), box=(0, 0, 150, 300), crowd=True)
    cls = np.where(predictions.ids == predictions.in_image(2).start, 3, predictions.cls)
    found = suspects(labels.changed(remove=[8], put=[crowd]), [replace(predictions, cls=cls)])
    assert not (found.score > 0.2).any()


def test_edits_void_only_the_suspects_that_they_touch():
    labels, predictions = shelves()
    labels = with_mistakes(labels)
    found = suspects(labels, [predictions]).take(slice(5))
    edited = labels.changed(
        remove=[20], put=[Label(2000, 1, 1, (20, 50, 100, 100), 0), replace(labels.record(7), cls=2)]
    )
    assert top(found.take(found.standing(edited))) == {(3, Kind.BADLY_PLACED), (4, Kind.SPURIOUS)}
    examples = found.examples(labels, predictions)
    assert examples.label.tolist() == found.label.tolist()
    assert examples.prediction[found.label < 0].tolist() == [predictions.in_image(1).start]


@pytest.mark.parametrize("seed", range(25))
def test_odd_scenes_give_finite_scores_and_one_suspect_for_a_label(seed):
    labels, predictions = scene(seed)
    runs = [predictions, predictions.take(predictions.ids % 2 == 0)][: 1 + seed % 2]
    found = suspects(labels, runs, class_blind=seed % 5 == 0, least=0)
    doubted = found.label[found.label >= 0]
    assert len(set(doubted)) == len(doubted)
    assert not labels.crowd[doubted].any()
    assert json.dumps([suspect.as_dict() for suspect in found], allow_nan=False)
    assert all(min(suspect.after.box[2:]) > 0 for suspect in found if suspect.after)


def test_the_regression_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    x, cls = rng.normal(size=(20_000, 2)), rng.integers(0, 3, 20_000)
    yes = rng.logistic(size=len(x)) < x @ [2, -1] + cls - 2
    design = np.c_[x, np.eye(3)[cls]]
    expected = LogisticRegression().fit(design, yes).decision_function(design)
    np.testing.assert_allclose(
        log_odds([(x[:, 0], 0), (x[:, 1], 0)], cls, yes, cls >= 0), expected, atol=0.05
    )


def test_the_demos_planted_mistakes_are_found():
    review = reviewer.load(resource("demo", "data.yaml"), model=resource("demo", "detector.onnx"))
    found, ranks = list(suspects(review.labels, review.runs)), []
    for planted in json.loads(resource("demo", "planted.json").read_text()):
        ranks += [
            rank
            for rank, s in enumerate(found)
            if (s.image_name, s.kind.key, s.class_name)
            == (planted["image"], planted["kind"], planted["class"])
            and box_iou(np.array(s.box), np.array(planted["box"])) > 0.5
        ]
    assert len(ranks) == 10
    assert sorted(ranks)[7] < 12
    assert max(ranks) < 30


def test_spoiled_voc_images_rank_first_with_either_run(data):
    voc = data / "voc2007"
    review = reviewer.load(voc, predictions=[voc / "yolov2", voc / "yolov3"])
    for run in review.runs:
        assert np.mean([ranking_ap(review.labels, [run], seed) for seed in (200, 201)]) >= TARGET - 0.02
