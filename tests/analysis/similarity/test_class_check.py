from dataclasses import replace

import numpy as np
import pytest

from reviewer.analysis.similarity import kernel_ridge
from reviewer.analysis.similarity.class_check import check_classes
from reviewer.analysis.similarity.search import CropIndex
from reviewer.core.progress import silent
from reviewer.core.tables import Images, Labels
from reviewer.inference.embed.vectors import encoded, unit


def clusters(count=300, classes=3, per_image=5, noise=1.0):
    rng = np.random.default_rng(0)
    cls = np.arange(count) % classes
    codes = encoded((rng.normal(size=(classes, 32))[cls] + noise * rng.normal(size=(count, 32))).astype("f4"))
    images = Images.build(list(map(str, range(count))), size=100)
    boxes = np.tile([10, 10, 30, 30], (count, 1))
    return Labels.build(images, list("abcdefgh"), np.arange(count) // per_image, cls, boxes), codes


def flipped(labels, rows, to):
    cls = labels.cls.copy()
    cls[rows] = to
    return replace(labels, cls=cls)


def test_held_out_scores_equal_fitting_without_each_group(monkeypatch):
    monkeypatch.setattr(kernel_ridge, "_BLOCK", 16)
    rng = np.random.default_rng(1)
    vectors, cls = unit(rng.normal(size=(60, 24)).astype("f4")), rng.integers(3, size=60)
    group = np.sort(rng.integers(15, size=60))
    blocks = kernel_ridge.held_out_scores(vectors.__getitem__, cls, group, silent)
    found, kernel = np.vstack([scores for _, scores in blocks]), np.exp(vectors @ vectors.T - 1)
    for own in (group == number for number in set(group)):
        system = kernel[~own][:, ~own] + kernel_ridge.PENALTY * np.eye(np.sum(~own))
        expected = kernel[own][:, ~own] @ np.linalg.solve(system, np.eye(3)[cls[~own]])
        assert found[own] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("per_image", [5, 300])
def test_flipped_labels_come_first_with_their_true_class(per_image, monkeypatch):
    monkeypatch.setattr(kernel_ridge, "LANDMARKS", 64)
    labels, codes = clusters(per_image=per_image)
    doubts = check_classes(flipped(labels, [3, 100, 200], [1, 2, 0]), codes)
    sure = doubts.log_odds > 0
    assert (doubts.label[sure].tolist(), doubts.cls[sure].tolist()) == ([3, 100, 200], [0, 1, 2])


def test_a_photo_cannot_vouch_for_its_own_labels():
    labels, codes = clusters(per_image=30)
    codes[:30:3] = codes[0]
    doubts = check_classes(flipped(labels, slice(0, 30, 3), 1), codes)
    assert doubts.label[doubts.log_odds > 0].tolist() == list(range(0, 30, 3))


def test_features_that_tell_nothing_raise_no_doubt():
    assert check_classes(*clusters(noise=100)).log_odds.max() < -1


def test_a_slip_into_an_unused_class_is_doubted_but_a_rare_object_is_not():
    labels, codes = clusters()
    codes[40] = np.random.default_rng(1).integers(-127, 127, codes.shape[1])
    odds = check_classes(flipped(labels, [20, 40], [4, 5]), codes).log_odds
    assert odds[20] > 0 > odds[40]


def test_crowds_and_lost_photos_are_not_doubted():
    labels, codes = clusters()
    codes[0] = 0
    labels = replace(labels, crowd=np.arange(300) == 1)
    assert set(range(300)) - set(check_classes(labels, codes).label) == {0, 1}
    assert not len(check_classes(flipped(labels, slice(None), 0), codes).label)
    assert not len(check_classes(labels.take(slice(0)), codes[:0]).label)


def test_search_ranks_by_the_cosine_from_the_mean():
    _, codes = clusters(2500)
    codes[7] = 0
    index = CropIndex(codes)
    vectors = unit(codes.astype("f4"))
    vectors = unit(vectors - vectors.sum(axis=0) / 2500)
    expected = (vectors @ vectors[[4, 5]].T).max(axis=1)
    rows, similarity = index.nearest(codes[[4, 5]], 10)
    assert set(rows) == set(np.argsort(-expected)[:10])
    assert similarity == pytest.approx(expected[rows], abs=1e-4)
    assert (np.diff(similarity) <= 0).all()
    by_group = index.nearest(codes[[4, 5]], 3, np.arange(2500) % 2)[0]
    assert set(by_group) == {2 * row + odd for odd in (0, 1) for row in np.argsort(-expected[odd::2])[:3]}
    assert set(index.nearest(codes[:1], 9999)[0]) == set(range(2500)) - {7}
