import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from reviewer.core.tables import Images, Label, Labels, Predictions
from reviewer.metrics import ordering, ranking
from reviewer.metrics.ordering import order_by_score
from reviewer.metrics.protocols import PROTOCOLS, settle
from reviewer.metrics.scorer import MOST_SUBSETS, SUBSET_COPIES, Scorer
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


def fresh_subset(scorer, images):
    predictions = scorer.predictions.take(images[scorer.predictions.image])
    return Scorer(scorer.labels, predictions, scorer.protocol, images)


def one_box_each(count):
    images = Images.build([f"{i}.jpg" for i in range(count)], size=100)
    columns = images, ["a"], np.arange(count), np.zeros(count), np.tile([0, 0, 10, 10], (count, 1))
    labels = Labels.build(*columns)
    return Scorer(labels, Predictions.build(*columns, np.linspace(0.3, 1, count)), settle(labels))


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("seed", range(6))
def test_subsets_after_edits_equal_a_fresh_evaluation(seed, protocol, monkeypatch):
    """Several are alive at once, one of them nested, and each is read after any number of edits."""
    monkeypatch.setattr(ranking, "BLOCK", 40)
    rng = np.random.default_rng(seed)
    labels, predictions = scene(seed)
    scorer = Scorer(labels, predictions, settle(labels, protocol, [None, 5][seed % 2], seed == 4))
    masks = rng.random((3, len(labels.images))) < 0.6
    for step in range(30):
        edited, image = random_edit(rng, scorer.labels, predictions, 1000 + step)
        scorer, iou = scorer.with_labels(edited, [image]), rng.choice([0.5, 0.5, 0.5, 0.2, 0.333])
        for index in np.flatnonzero(rng.random(3) < 0.5):
            images, subset = masks[index], scorer.within(masks[index])
            if index == 2:
                images, subset = images & masks[0], subset.within(masks[0])
            if step == 12:
                subset.prepare_slider()
            kept, fresh = Scores(subset, iou), Scores(fresh_subset(scorer, images), iou)
            assert kept.as_dict() == fresh.as_dict()
            assert kept.match.prediction_label.tolist() == fresh.match.prediction_label.tolist()


def test_an_edit_matches_one_image_of_the_subset_that_holds_it(monkeypatch):
    scorer, splits = one_box_each(60), [np.arange(60) < 30, np.arange(60) >= 30]
    assert [Scores(scorer.within(split)).ar for split in splits] == [1, 1]
    joined, join = [], Scorer._join
    monkeypatch.setattr(Scorer, "_join", lambda self, *args: joined.append(args[:2]) or join(self, *args))
    moved = replace(scorer.labels.record(7), box=(50, 50, 10, 10))
    scorer = scorer.with_labels(scorer.labels.changed(put=[moved]), [7])
    assert [Scores(scorer.within(split)).ar for split in splits] == pytest.approx([29 / 30, 1])
    assert joined == [(7, 8)]
    assert scorer.within(splits[0].copy()) is scorer.within(splits[0])


@pytest.mark.parametrize("share", [0.02, 0.9])
def test_many_edits_and_filters_keep_few_subsets_alive(share):
    rng, scorer = np.random.default_rng(0), one_box_each(200)
    images = scorer.labels.images
    for step in range(300):
        scorer = scorer.with_labels(
            scorer.labels.changed(put=[scorer.labels.record(step % 200)]), [step % 200]
        )
        _ = scorer.standard, scorer.within(rng.random(200) < share).standard
    gc.collect()
    alive = [each for each in gc.get_objects() if type(each) is Scorer and each.labels.images is images]
    assert len(alive) <= 1 + 2 * MOST_SUBSETS  # an unread subset also holds itself before the edits
    assert sum(map(len, {each.predictions for each in alive})) <= (1 + SUBSET_COPIES) * 200


def test_a_subset_that_nobody_reads_is_freed():
    scorer = one_box_each(60)
    subset = weakref.ref(scorer.within(np.arange(60) < 30))
    for image in range(30):
        scorer = scorer.with_labels(scorer.labels.changed([image]), [image])
        _ = scorer.standard
    assert subset() is None


def test_threads_may_read_subsets_while_edits_go_on():
    rng, (labels, predictions) = np.random.default_rng(0), scene(0)
    scorer, masks = Scorer(labels, predictions, settle(labels)), rng.random((3, len(labels.images))) < 0.5

    def agrees(scorer, images):
        return Scores(scorer.within(images)).coco == Scores(fresh_subset(scorer, images)).coco

    with ThreadPoolExecutor(4) as pool:
        checks = []
        for step in range(30):
            checks += [pool.submit(agrees, scorer, images) for images in masks]
            checks[-3].result()
            edited, image = random_edit(rng, scorer.labels, predictions, 1000 + step)
            scorer = scorer.with_labels(edited, [image])
    assert all(check.result() for check in checks)


@pytest.mark.parametrize("spread", [0, 1e-13, 1, 1e30])
def test_the_packed_sort_is_exact_however_close_or_far_the_scores(spread, monkeypatch):
    monkeypatch.setattr(ordering, "PIECE", 700)
    rng = np.random.default_rng(0)
    major, score = rng.integers(0, 7, 5000), 0.5 + rng.integers(0, 50, 5000) * 1e-15
    score[:5] += spread
    assert order_by_score(major, 7, score).tolist() == np.lexsort((-score, major)).tolist()
