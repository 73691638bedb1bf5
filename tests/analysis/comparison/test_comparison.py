from dataclasses import replace

import numpy as np
import pytest

import reviewer
from reviewer.analysis.comparison import COMPARED, bootstrap, compare, distinct_names
from reviewer.analysis.comparison.changes import BROKE, FIXED, carried
from reviewer.core.errors import InputError
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from tests.metrics.scenes import scene


def resampled(labels, predictions, times):
    """The dataset with each image really repeated."""
    sources = np.arange(len(times)).repeat(times)
    images = Images.build([str(i) for i in range(len(sources))], size=200)

    def copies(table):
        rows = [np.flatnonzero(table.image == source) for source in sources]
        return np.arange(len(rows)).repeat([len(part) for part in rows]), np.concatenate(rows)

    image, rows = copies(labels)
    drawn = Labels.build(
        images, labels.classes, image, labels.cls[rows], labels.xywh[rows], crowd=labels.crowd[rows]
    )
    image, rows = copies(predictions)
    columns = predictions.cls[rows], predictions.xywh[rows], predictions.score[rows]
    return drawn, Predictions.build(images, labels.classes, image, *columns)


def row_of_boxes(count=12):
    """One label in each image, and a builder of runs from (image, x, score)."""
    images = Images.build([f"{i}.jpg" for i in range(count)], size=500)
    labels = Labels.build(images, ["a"], range(count), [0] * count, [[10, 10, 40, 40]] * count)

    def run(rows, scored=True):
        boxes, scores = [[x, 10, 40, 40] for _, x, _ in rows], [score for *_, score in rows]
        return Predictions.build(
            images, ["a"], [r[0] for r in rows], [0] * len(rows), boxes, scores if scored else None
        )

    return labels, run


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("seed", range(8))
def test_resampled_figures_equal_scoring_a_really_resampled_dataset(protocol, seed):
    labels, predictions = scene(seed, ties=False)
    scores = reviewer.evaluate(labels, predictions, protocol=protocol)
    draws = bootstrap.draw(np.ones(len(labels.images), bool), 4, seed)
    ap, (tp, fp, fn) = bootstrap.resampled_ap(scores.match, draws), bootstrap.resampled_counts(scores, draws)
    assert (draws.sum(axis=0) == len(labels.images)).all()
    for index, times in enumerate(draws.T):
        expected = reviewer.evaluate(*resampled(labels, predictions, times), protocol=protocol)
        np.testing.assert_allclose(ap[index], expected.column("ap")[:-1], atol=1e-12)
        for name, counts in {"tp": tp, "fp": fp, "fn": fn}.items():
            assert counts[index].tolist() == expected.column(name).tolist()


@pytest.mark.parametrize("seed", range(8))
def test_a_run_does_not_differ_from_itself(seed):
    labels, predictions = scene(seed)
    found = compare(*(reviewer.evaluate(labels, predictions, class_blind=seed == 0) for _ in "ab"))
    for figure in COMPARED:
        difference = found.difference(figure)
        assert {difference.delta, difference.low, difference.high} <= {0, None}
    assert [found.count(kind) for kind in (*FIXED, *BROKE)] == [0] * 4


def test_changes_are_listed_with_their_boxes():
    labels, run = row_of_boxes()
    a = run([(0, 10, 0.9), (1, 10, 0.9), (3, 200, 0.8), (4, 200, 0.8), (5, 10, 0.1)])
    b = run([(0, 10, 0.9), (2, 10, 0.6), (4, 202, 0.7), (5, 10, 0.9), (6, 300, 0.5)])
    found = compare(reviewer.evaluate(labels, a), reviewer.evaluate(labels, b))
    sides = {kind: [found.a, found.b].index(found.changes.owner(kind)) for kind in (*FIXED, *BROKE)}
    listed = {kind: (side, found.changes.examples(kind)) for kind, side in sides.items()}
    assert {kind: (side, e.label.tolist(), e.prediction.tolist()) for kind, (side, e) in listed.items()} == {
        "found": (1, [5, 2], [3, 1]),
        "fp_removed": (0, [-1], [2]),
        "lost": (0, [1], [1]),
        "fp_added": (1, [-1], [4]),
    }
    assert np.flatnonzero(found.changes.per_image()).tolist() == [1, 2, 3, 5, 6]
    assert found.at(0.05).count("found") == 1


def test_only_images_that_both_runs_cover_are_compared():
    labels, run = row_of_boxes()
    whole = reviewer.evaluate(labels, run([(i, 10, 0.9) for i in range(12)]))
    partial = Scorer(
        labels, run([(i, 10, 0.9) for i in range(6, 11)]), whole.scorer.protocol, np.arange(12) >= 6
    )
    found = compare(whole, Scores(partial))
    assert (found.images, found.difference("recall").delta) == (6, pytest.approx(-1 / 6))
    lost = carried(found.changes.examples("lost"), found.a.scorer.predictions, whole.scorer.predictions)
    assert lost.prediction.tolist() == [11]
    apart = Scorer(labels, run([]), whole.scorer.protocol, np.arange(12) < 6)
    assert "cannot be compared" in compare(Scores(apart), Scores(partial)).verdict()


def test_the_interval_is_seeded_and_matches_the_normal_approximation():
    labels, run = row_of_boxes(400)
    a, b = (reviewer.evaluate(labels, run([(i, 10, 0.9) for i in range(count)])) for count in (200, 300))
    found = compare(a, b).difference("recall")
    reach = 1.96 * (0.25 * 0.75 / 400) ** 0.5
    assert (found.low, found.high) == pytest.approx((0.25 - reach, 0.25 + reach), abs=0.007)
    assert found == compare(a, b).difference("recall")
    assert compare(a, b, seed=1).difference("f1") != compare(a, b).difference("f1")
    assert compare(b, a).difference("ap").worse


def test_a_few_images_give_no_interval():
    labels, run = row_of_boxes(2)
    found = compare(
        reviewer.evaluate(labels, run([])), reviewer.evaluate(labels, run([(0, 10, 1), (1, 10, 1)]))
    )
    assert (found.difference().delta, found.difference().significant) == (1, False)
    assert "too few images" in found.verdict()


def test_runs_without_scores_are_compared_on_f1():
    labels, run = row_of_boxes()
    a, b = (reviewer.evaluate(labels, run([(i, 10, 1) for i in range(count)], False)) for count in (2, 12))
    found = compare(a, b)
    assert found.difference("ap").delta is None
    assert found.verdict().startswith("B is better than A: +71.4 F1")


def test_a_class_that_only_one_run_knows_is_compared():
    labels, run = row_of_boxes()
    plain = run([(0, 10, 0.9)])
    extra = replace(plain.with_classes(["a", "b"]), cls=np.ones(1, np.int32))
    found = compare(reviewer.evaluate(labels, plain), reviewer.evaluate(labels, extra))
    assert [row["fp_added"] for row in found.as_dict()["classes"]] == [0, 1]


def test_unlike_settings_and_labels_are_refused():
    labels, run = row_of_boxes()
    scores = reviewer.evaluate(labels, run([]))
    for other in (scores.at(0.5), reviewer.evaluate(labels.changed(remove=[0]), run([]))):
        with pytest.raises(InputError, match="can only be compared"):
            compare(scores, other)
    with pytest.raises(InputError, match="resamples"):
        compare(scores, scores, resamples=3)


def test_runs_of_one_name_are_told_apart():
    empty = row_of_boxes()[1]([])
    assert distinct_names([Run(name, empty) for name in "aba"]) == ["a (1)", "b", "a (3)"]


def test_yolov2_is_significantly_better_than_yolov3_on_voc(data):
    voc = data / "voc2007"
    review = reviewer.load(voc, predictions=[voc / "yolov3", voc / "yolov2"], protocol="voc07")
    found = compare(review.scores(run=0), review.scores(run=1), resamples=100).difference()
    assert found.delta == pytest.approx(0.7213806 - 0.677483, abs=1e-5)
    assert 0 < found.low < found.delta < found.high


def test_among_many_classes_chance_seldom_makes_one_worse_and_a_real_drop_still_does():
    images, names = Images.build([f"{n}.jpg" for n in range(1000)]), [f"c{n}" for n in range(20)]
    labels = Labels.build(images, names, np.arange(1000), np.arange(1000) % 20, [(0, 0, 9, 9)] * 1000)
    rng = np.random.default_rng(0)

    def run(recall):
        hit = labels.take(rng.random(1000) < recall)
        return reviewer.evaluate(
            labels, Predictions.build(images, names, hit.image, hit.cls, hit.xywh, rng.random(len(hit)))
        )

    equals = [compare(run(0.7), run(0.7)) for _ in range(40)]
    assert sum(any(each.difference("ap", cls).worse for cls in range(20)) for each in equals) >= 10
    assert sum(bool(each.worse_classes()) for each in equals) <= 4
    assert compare(run(0.7), run(np.where(labels.cls == 3, 0.1, 0.7))).worse_classes() == [3]
