"""Labels that are widely missing, neighbours and crowds, second fixes, and doubts from another source."""

from dataclasses import replace

import numpy as np
import pytest

from reviewer.analysis.suspects import ClassDoubts, Kind, Unlabelled, suspects, unlabelled_text
from reviewer.core.tables import Predictions
from tests.analysis.planted_shapes import OUTLINES, SHAPES, cell, planted, tables, turned
from tests.analysis.suspects.test_suspects import shelves, with_mistakes
from tests.benchmarks import suspect_scenes as scenes
from tests.benchmarks.suspects import beside_the_rule, really_missing


@pytest.mark.parametrize("scale", [1, 0.05])
@pytest.mark.parametrize("share", [0.3, 0.5, 0.85])
def test_a_widely_unlabelled_class_is_found_and_named(share, scale):
    labels, predictions = shelves()
    left, gone = scenes.thinned(labels, predictions, share * (labels.cls == 1), 0)
    found = suspects(left, [replace(predictions, score=predictions.score * scale)])
    assert sorted(scenes.restored(found.take(found.score > 0.5), gone)) == list(range(len(gone)))
    assert found.unlabelled == (Unlabelled(1, "dog", 107 - len(gone), len(gone)),)
    assert found[0].as_dict()["unlabelled_share"] == len(gone) / 107


@pytest.mark.parametrize("shape", SHAPES)
def test_so_it_is_for_every_shape(shape):
    labels, predictions, truth = planted(shape, 0, ["right", "background"])
    found = suspects(labels, [predictions])
    likely = {cell(one.image, one.box) for one in found if one.kind == Kind.MISSING and one.score > 0.5}
    assert likely == {place for place, what in truth.items() if what == "background"}
    assert len(found.unlabelled) == 2


def test_a_model_that_finds_few_labels_does_not_make_a_class_unlabelled():
    labels, predictions = shelves()
    astray = predictions.xywh + np.outer(predictions.image >= 8, [0, 130, 0, 0])
    found = suspects(labels, [replace(predictions, xywh=astray)])
    assert not found.unlabelled
    assert not (found.score > 0.5).any()


def test_the_sentence_names_a_few_classes():
    classes = [Unlabelled(cls, name, 30, 10) for cls, name in enumerate("abcde")]
    assert "c (about 25%) and 2 more" in unlabelled_text(classes)
    assert unlabelled_text([]) == ""


def test_real_omissions_rank_first(data):
    assert beside_the_rule(*really_missing())[0] > 0.92


@pytest.mark.parametrize("shape", SHAPES)
def test_an_unlabelled_object_that_touches_a_neighbour_is_missing(shape):
    rng = np.random.default_rng(0)
    objects = [(image, 0, OUTLINES[shape] + (100 + 200 * at, 100)) for image, at in np.ndindex(30, 4)]
    beside = (0, 0, objects[0][2] + {"rotated": (0, 10), "mask": (44, 0), "keypoints": (11, 0)}[shape])
    seen = [(*one[:2], one[2] + rng.normal(0, 0.3, 2), rng.uniform(0.8, 0.95)) for one in (*objects, beside)]
    labels, predictions = tables(shape, objects, seen)
    (found,) = suspects(labels, [predictions])
    assert (found.kind, found.image, found.alternatives) == (Kind.MISSING, 0, ())


def test_a_crowd_gets_new_labels_rather_than_moved_or_removed_ones():
    labels, predictions = scenes.street(200, 60)
    left, gone = scenes.thinned(labels, predictions, 0.1, 200)
    ours, rule, _ = beside_the_rule(left, predictions, gone)
    assert ours > rule
    found = suspects(left, [predictions])
    assert np.sum(found.kind == Kind.REPEATED) <= 1
    torn = found.take((found.kind == Kind.MISSING) & (found.rival >= 0))
    (move,) = torn[0].alternatives
    assert (move.kind, move.before.id) == (Kind.BADLY_PLACED, left.ids[torn.rival[0]])
    assert move.after.box == torn[0].after.box
    doubled, twins = scenes.with_repeats(labels, 0.02, 200)
    repeats = suspects(doubled)
    assert np.isin(doubled.ids[repeats.label], twins).mean() > 0.7


def test_labels_with_one_box_and_different_outlines_are_not_repeats():
    labels, _ = tables("rotated", [(0, 0, turned(OUTLINES["rotated"], a) + 100) for a in (45, -45)], [])
    assert not len(suspects(labels, shape="box"))
    assert len(suspects(replace(labels, shapes=None))) == 1


def test_a_doubted_class_or_place_may_be_another_object_instead():
    labels, predictions = shelves()
    found = {one.kind: one for one in suspects(with_mistakes(labels), [predictions]).take(slice(5))}
    for kind, row in {Kind.WRONG_CLASS: 8, Kind.BADLY_PLACED: 12}.items():
        (other,) = found[kind].alternatives
        ((before, after),) = other.changes
        assert (before, after.cls) == (None, labels.cls[row])
        np.testing.assert_allclose(after.box, labels.xywh[row], atol=6)
        assert found[kind].as_dict()["alternatives"][0]["suggestion"]["action"] == "add"
    assert not any(found[kind].alternatives for kind in (Kind.MISSING, Kind.SPURIOUS, Kind.REPEATED))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_second_fix_copies_the_shape(shape):
    labels, predictions, _ = planted(shape, 0, [*["right"] * 20, "bad_label"])
    first = suspects(labels, [predictions])[0]
    assert (first.kind, first.alternatives[0].after.shape) == (Kind.BADLY_PLACED, first.after.shape)


def test_an_object_on_a_confirmed_label_of_another_class_is_first_added():
    labels, seen = shelves()
    vest = Predictions.build(seen.images, seen.classes, [0], [1], [(20, 60, 100, 70)], [0.97])
    first = suspects(labels, [seen.followed_by(vest).renumbered()])[0]
    assert (first.kind, first.class_name) == (Kind.MISSING, "dog")
    assert first.alternatives[0].changes == [(labels.record(0), replace(labels.record(0), cls=1))]


def test_doubts_from_another_source_join_and_strengthen_a_run_s():
    labels, predictions = shelves()
    labels = with_mistakes(labels)
    doubts = ClassDoubts(np.array([8, 30, 4, 31]), np.array([2, 1, 0, 1]), np.array([1.0, 2, 3, 3]))
    alone, both = (suspects(labels, runs, doubts=doubts) for runs in ([], [predictions]))
    alone, both = (found.take(found.kind == Kind.WRONG_CLASS) for found in (alone, both))
    assert [(one.before.id, one.after.cls) for one in alone] == [(30, 1), (8, 2)]
    assert alone[0].reason == "Labelled cat, but it looks like the labels of dog."
    plain = suspects(labels, [predictions])
    assert [one.before.id for one in both] == [8, 30]
    assert both[0].score > plain.score[plain.kind == Kind.WRONG_CLASS][0]
