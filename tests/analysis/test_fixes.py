from dataclasses import replace

import numpy as np
import pytest

from reviewer.analysis.examples import Examples, error_examples, status_examples
from reviewer.analysis.fixes import natural_fixes
from reviewer.metrics.match import Status
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.metrics.scores import evaluate
from tests.analysis.error_scenes import CLASSES, one_image, street
from tests.metrics.scenes import scene

BOX, SHIFTED = (10, 10, 40, 40), (30, 10, 40, 40)


def outcome(scores, examples=None):
    fixes = natural_fixes(scores, error_examples(scores) if examples is None else examples)
    return [(before and before.id, CLASSES[after.cls], after.box) for before, after in fixes.changes]


@pytest.mark.parametrize("side", [Status.FP, Status.FN])
@pytest.mark.parametrize("prediction", [("Hat", (11, 10, 40, 40)), ("Vest", SHIFTED)])
def test_either_side_of_a_pair_gives_the_same_fix(side, prediction):
    scores = one_image([("Vest", BOX)], [(*prediction, 0.9)])
    expected = (0, "Hat", BOX) if prediction[0] == "Hat" else (0, "Vest", SHIFTED)
    assert outcome(scores, status_examples(scores, side)) == outcome(scores) == [expected]


def test_one_object_gets_one_label_clipped_to_the_image():
    boxes = [("Hat", (180, -5, 30, 35), 0.6), ("Vest", (181, -5, 30, 35), 0.9), ("Hat", (300, 0, 9, 9), 0.9)]
    scores = one_image([], boxes)
    assert outcome(scores) == [(None, "Vest", (181, 0, 19, 30))]
    fixes = natural_fixes(scores, error_examples(scores))
    assert fixes.changes[0][1].id == -1
    assert fixes.summary == "Labels to add: 1. To move: 0. To reclassify: 0."


def test_the_chosen_prediction_is_used_even_if_another_is_more_confident():
    scores = one_image([("Vest", BOX)], [("Hat", BOX, 0.9), ("Vest", SHIFTED, 0.5)])
    assert outcome(scores, Examples.of_predictions(np.array([1]))) == [(0, "Vest", SHIFTED)]
    assert outcome(scores) == [(0, "Hat", BOX)]


@pytest.mark.parametrize(
    "predictions",
    [
        [],
        [("Vest", BOX, 0.1)],
        [("Hat", SHIFTED, 0.9)],
        [("Vest", BOX, 0.9), ("Vest", BOX, 0.8), ("Hat", BOX, 0.8), ("Vest", SHIFTED, 0.8)],
    ],
)
def test_some_errors_have_no_natural_fix(predictions):
    scores = one_image([("Vest", BOX)], predictions)
    assert len(error_examples(scores))
    assert outcome(scores) == []


def test_ignoring_classes_an_added_label_still_takes_the_predicted_class():
    assert outcome(one_image([], [("Mask", BOX, 0.9)], class_blind=True)) == [(None, "Mask", BOX)]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_fixing_everything_keeps_every_tp_and_changes_no_label_twice(protocol):
    made = 0
    for seed in range(40):
        labels, predictions = scene(seed, most=60) if seed % 4 else street(seed, 8)
        options = {"protocol": protocol, "iou": (0.5, 0.75, 0.3)[seed % 3]}
        before = evaluate(labels, predictions, **options)
        changes = natural_fixes(before, error_examples(before)).changes
        put = [new if old else replace(new, id=len(labels) + n) for n, (old, new) in enumerate(changes)]
        assert len({label.id for label in put}) == len(put)
        edited = labels.changed(put=put)
        found = labels.ids[before.label_status == Status.TP]
        assert (evaluate(edited, predictions, **options).label_status[edited.rows(found)] == Status.TP).all()
        made += len(changes)
    assert made > 100
