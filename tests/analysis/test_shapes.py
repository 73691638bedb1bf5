from dataclasses import replace

import numpy as np
import pytest

from reviewer.analysis import nearest
from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.comparison import compare
from reviewer.analysis.costs import costs
from reviewer.analysis.examples import Examples
from reviewer.analysis.explain import explain
from reviewer.analysis.findings import findings
from reviewer.analysis.fixes import natural_fixes
from reviewer.analysis.slices import slices
from reviewer.analysis.suspects import Kind, suspects
from reviewer.core.errors import InputError
from reviewer.core.shapes import Shape, Shapes
from reviewer.core.shapes.editing import flat, moved
from reviewer.metrics.scores import Scores, evaluate
from tests.analysis.planted_shapes import (
    BODY,
    MIRROR,
    OUTLINES,
    SHAPES,
    cell,
    made,
    pair,
    planted,
    poor,
    tables,
    turned,
)

EVERY_ERROR = ["right", *(cause.key for cause in Cause)]
FIRST = Examples.of_predictions(np.array([0]))


def applied(labels, changes):
    added = enumerate((after for before, after in changes if before is None), len(labels))
    return labels.changed(put=[*(a for b, a in changes if b), *(replace(a, id=i) for i, a in added)])


def reshaped(labels, row, shape):
    return labels.changed(put=[replace(labels.record(row), shape=shape)])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", SHAPES)
def test_each_planted_error_gets_its_type(shape, seed):
    labels, predictions, truth = planted(shape, seed, EVERY_ERROR)
    scores = evaluate(labels, predictions)
    found, told = causes(scores), {}
    for label, row, cause in zip(found.errors.label, found.errors.prediction, found.cause, strict=True):
        table, at = (labels, label) if label >= 0 else (predictions, row)
        told[cell(table.image[at], table.xywh[at])] = Cause(cause).key
        assert explain(scores, label=label, prediction=row).kind == cause
    assert scores.shape == shape
    assert told == {place: what for place, what in truth.items() if what != "right"}


@pytest.mark.parametrize("cause", list(Cause)[:6], ids=lambda cause: cause.key)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_only_type_of_error_costs_all_the_ap_that_is_lost(shape, cause):
    scores = evaluate(*planted(shape, 1, ["right", cause.key], 8)[:2])
    expected = np.where(np.arange(6) == cause, 1 - scores.ap, 0)
    assert costs(scores).gains[:6, -1] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("shape", "title", "words"),
    [
        ("rotated", "Poor rotated box", "It is turned by 38°. The centre is off by 0%"),
        ("mask", "Poor mask", "The box is right, but the mask covers 32% of the label."),
        ("keypoints", "Poor pose", "Left and right are swapped."),
    ],
)
def test_a_poor_shape_is_explained_in_its_own_terms(shape, title, words):
    scores = pair(shape, OUTLINES[shape], poor(shape, OUTLINES[shape]))
    for why in explain(scores, prediction=0), explain(scores, label=0):
        assert (why.cause, why.text[:3]) == (title, "OKS" if shape == "keypoints" else "IoU")
        assert words in why.text


def test_a_mask_that_spills_and_the_keypoints_that_are_off_are_named():
    square = OUTLINES["mask"]
    assert "68% of the mask lies outside" in explain(pair("mask", poor("mask", square), square), label=0).text
    bent = BODY.copy()
    bent[[9, 16]] += [(30, 0), (0, -40)]
    text = explain(pair("keypoints", BODY, bent, iou=0.95), label=0).text
    assert text.endswith("Keypoints that are off: right_ankle by 40 px, left_wrist by 30 px.")


def test_a_box_that_lies_across_its_label_is_not_added_as_a_second_one():
    scores = pair("rotated", OUTLINES["rotated"], turned(OUTLINES["rotated"], 90))
    whys = explain(scores, prediction=0), explain(scores, label=0)
    assert [why.kind for why in whys] == [Cause.BACKGROUND, Cause.MISSED]
    assert all("turned by 90°" in why.text for why in whys)
    assert not natural_fixes(scores, causes(scores).errors).changes
    ((before, after),) = natural_fixes(scores, FIRST).changes
    assert (before.id, after.shape) == (0, scores.scorer.predictions.shapes.record(0))


@pytest.mark.parametrize("shape", SHAPES)
def test_fixes_take_the_predictions_shapes_and_leave_no_fixable_error(shape):
    labels, predictions, _ = planted(shape, 0, ["right", "wrong_class", "localisation", "background"], 8)
    scores = evaluate(labels, predictions)
    fixes = natural_fixes(scores, causes(scores).errors)
    assert min(fixes.added, fixes.moved, fixes.reclassified) > 0
    after = evaluate(applied(labels, fixes.changes), predictions)
    assert (after.shape, after.fp, after.fn) == (shape, 0, 0)


def test_a_fix_of_a_pose_keeps_the_box_the_mask_and_the_points_that_the_model_only_guesses():
    labels, predictions = tables("keypoints", [(0, 0, BODY + 100)], [(0, 0, BODY + 110, 0.9)])
    drawn, found = np.c_[BODY + 100, [1, 2, 0, *[2] * 14]], np.c_[BODY + 110, [0.9, 0.1, *[0.9] * 15]]
    labels = reshaped(labels, 0, Shape(polygons=((0, 0, 9, 0, 9, 9),), keypoints=flat(drawn)))
    scores = evaluate(labels, replace(predictions, shapes=Shapes.of([Shape(keypoints=flat(found))])))
    ((before, after),) = natural_fixes(scores, FIRST).changes
    assert (after.box, after.shape.polygons) == (before.box, before.shape.polygons)
    assert after.shape.keypoints[:9] == (*BODY[0] + 110, 1, *BODY[1] + 100, 2, *BODY[2] + 110, 2)


def test_scored_by_box_a_fix_leaves_a_stored_mask_alone_and_never_stretches_a_derived_one():
    square = OUTLINES["mask"] + 100
    labels, predictions = tables("mask", [(0, 0, square)], [(0, 0, square + 20, 0.9)])
    derived = replace(labels, shapes=replace(labels.shapes, derived=True))

    def fixed(labels, predictions):
        return [
            after for _, after in natural_fixes(evaluate(labels, predictions, shape="box"), FIRST).changes
        ]

    assert [(one.box[0], one.shape) for one in fixed(labels, predictions)] == [(80, made("mask", square))]
    assert [one.shape for one in fixed(derived, predictions)] == [made("mask", square + 20)]
    assert fixed(derived, replace(predictions, shapes=None)) == []


def test_an_empty_mask_is_no_fix_and_is_the_same_mistake_as_its_copy():
    square = OUTLINES["mask"] + 100
    scores = evaluate(
        *tables("mask", [(0, 0, square)], [(0, 0, np.full((3, 2), 150.0) * [[1], [1.2], [1.1]], 0.9)])
    )
    assert scores.fp == 1
    assert not natural_fixes(scores, FIRST).changes
    assert compare(scores, scores).count("fp_added") == 0


@pytest.mark.parametrize("shape", SHAPES)
def test_suspects_find_planted_mistakes_and_their_fixes_mend_them(shape):
    labels, predictions, truth = planted(
        shape, 0, [*["right"] * 20, "bad_label", "background", "wrong_class"], 50
    )
    found = suspects(labels, [predictions, predictions])
    kinds = {"bad_label": Kind.BADLY_PLACED, "background": Kind.MISSING, "wrong_class": Kind.WRONG_CLASS}
    assert {cell(one.image, one.box): one.kind for one in found} == {
        place: kinds[what] for place, what in truth.items() if what in kinds
    }
    assert found.shape == shape
    assert len(found.pictured(labels, predictions)[0]) == len(found)
    mended = applied(labels, [change for one in found for change in one.changes])
    assert evaluate(mended, predictions).f1 == 1
    assert not found.standing(mended).any()


@pytest.mark.parametrize("scored_by", [None, "box"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_suspect_falls_when_only_its_label_s_shape_is_edited(shape, scored_by):
    labels, predictions, _ = planted(shape, 0, [*["right"] * 12, "wrong_class"])
    found = suspects(labels, [predictions], shape=scored_by)
    edited = reshaped(labels, found.label[0], moved(found[0].before.shape, 2, 0))
    assert found.standing(edited).tolist() == [False, *[True] * (len(found) - 1)]


def test_crossed_rotated_labels_are_not_repeats_though_their_boxes_are_equal():
    labels, _ = tables("rotated", [(0, 0, turned(OUTLINES["rotated"], a) + 100) for a in (45, -45, 46)], [])
    assert [(one.kind, one.before.id) for one in suspects(labels)] == [(Kind.REPEATED, 2)]


def test_labels_without_keypoints_are_not_judged():
    labels, predictions, _ = planted("keypoints", 0, ["right"])
    blank = Shape(keypoints=(0.0,) * 51)
    twin = replace(labels.record(9), id=len(labels), shape=blank)
    labels = labels.changed(put=[twin, *(replace(labels.record(row), shape=blank) for row in range(6))])
    assert not len(suspects(labels, [predictions]))
    scores = evaluate(labels, predictions)
    assert all(
        "no labelled keypoint" in why.text
        for why in (explain(scores, label=0), explain(scores, prediction=0))
    )
    dropped = evaluate(labels, predictions, protocol="ultralytics")
    assert "no labelled keypoint" in explain(dropped, prediction=0).text
    assert natural_fixes(dropped, causes(dropped).errors).added == 0


def test_masks_are_diagnosed_again_where_a_label_or_the_threshold_has_changed():
    labels, predictions, _ = planted("mask", 0, EVERY_ERROR, 8)
    scores = evaluate(labels, predictions)
    poor_label = causes(scores).examples(Cause.LOCALISATION).label[-1]
    edited = reshaped(labels, poor_label, moved(labels.record(poor_label).shape, 0, -75)).changed(remove=[0])
    for table, iou in (edited, 0.5), (edited, 0.1), (labels, 0.3), (labels, 0.5):
        again = causes(Scores(scores.scorer.for_labels(table), iou))
        fresh = causes(evaluate(table, replace(predictions), iou=iou))
        assert (again.cause.tolist(), again.errors.label.tolist()) == (
            fresh.cause.tolist(),
            fresh.errors.label.tolist(),
        )


def test_rotated_boxes_are_sliced_by_their_own_sides_and_their_angle():
    rows = [(n, 0, turned(OUTLINES["rotated"], 90 * (n % 2) + 40 * (n < 30)) + 100) for n in range(60)]
    scores = evaluate(*tables("rotated", rows, [(*row, 0.9) for row in rows[25:]], 60))
    by_key = [(one.dimension.key, one.name, one.tp, one.fn) for one in slices(scores)]
    assert [row for row in by_key if row[0] != "position"] == [
        ("angle", "Within 15° of an axis", 30, 0),
        ("angle", "Turned 30–45°", 5, 25),
    ]
    assert any("17% of rotated boxes turned by" in finding.text for finding in findings(scores))


def test_a_model_that_mirrors_every_pose_gets_a_finding_of_its_own():
    rows = [(image, 0, BODY + 100) for image in range(20)]
    scores = evaluate(*tables("keypoints", rows, [(i, c, points[MIRROR], 0.9) for i, c, points in rows], 20))
    (found,) = (finding for finding in findings(scores) if finding.kind == "far_off")
    assert found.text.startswith("20 of the 20 FPs are on a labelled object, but their poses")
    assert "Left and right are swapped" in explain(scores, prediction=found.examples.prediction[0]).text


def test_poses_are_sliced_by_how_many_keypoints_are_labelled():
    labels, predictions, _ = planted("keypoints", 0, ["right"], 1)
    labels = reshaped(labels, 0, Shape(keypoints=labels.record(0).shape.keypoints[:9] + (0.0,) * 42))
    found = [
        (s.name, s.labels) for s in slices(evaluate(labels, predictions)) if s.dimension.key == "keypoints"
    ]
    assert found == [("Under a third", 1), ("Two thirds or more", 3)]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_comparison_goes_by_the_shape(shape):
    labels, predictions, truth = planted(shape, 0, ["right", "localisation"], 10)
    perfect = planted(shape, 0, ["right", "right"], 10)[1]
    found = compare(evaluate(labels, predictions), evaluate(labels, replace(perfect, images=labels.images)))
    wrong = list(truth.values()).count("localisation")
    assert [found.count(kind) for kind in ("found", "fp_removed", "lost", "fp_added")] == [wrong, wrong, 0, 0]
    assert found.difference().better
    edited = reshaped(labels, 0, moved(labels.record(0).shape, 1, 0))
    with pytest.raises(InputError, match="same labels"):
        compare(found.a, evaluate(edited, predictions))


def test_most_masks_are_compared_in_the_same_rows_whatever_the_threshold(monkeypatch):
    """Those rows are part of the key of the cache on disk."""
    labels, predictions, _ = planted("mask", 0, ["right", *["background"] * 3])
    asked, find = [], nearest.nearest_labels
    monkeypatch.setattr(nearest, "nearest_labels", lambda *args: asked.append(len(args[2])) or find(*args))
    scores = evaluate(labels, predictions)
    assert causes(scores).count(Cause.BACKGROUND) == len(predictions) - len(labels)
    assert asked == [len(predictions)]
