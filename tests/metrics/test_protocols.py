"""The VOC and Ultralytics protocols, against slow and obvious versions and the tools' own figures."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import reviewer
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.disagreement import Disagreement
from tests.metrics.scenes import plain_iou, scene

ULTRALYTICS = json.loads(Path(__file__).with_name("ultralytics_figures.json").read_text())


def devkit_ap(labels, predictions, cls, eleven_points):
    taken, flags = set(), []
    for row in sorted(np.flatnonzero(predictions.cls == cls), key=lambda row: -predictions.score[row]):
        own = np.flatnonzero((labels.image == predictions.image[row]) & (labels.cls == cls))
        ious = [plain_iou(predictions.xywh[row], labels.xywh[label], 1) for label in own]
        best = own[np.argmax(ious)] if ious and max(ious) >= 0.5 else None
        if best is None or not labels.difficult[best]:
            flags.append(best is not None and best not in taken)
            taken.add(best)
    wanted = ((labels.cls == cls) & ~labels.difficult).sum()
    if not wanted:
        return None
    recall, precision = np.cumsum(flags) / wanted, np.cumsum(flags) / np.arange(1, len(flags) + 1)
    if eleven_points:
        return np.mean([precision[recall >= level].max(initial=0) for level in np.arange(0, 1.1, 0.1)])
    return sum(precision[index:].max() for index in np.flatnonzero(flags)) / wanted


@pytest.mark.parametrize("protocol", ["voc", "voc07"])
@pytest.mark.parametrize("seed", range(25))
def test_voc_agrees_with_the_devkit_rules(seed, protocol):
    labels, predictions = scene(seed)
    labels = replace(labels, difficult=labels.crowd, crowd=np.zeros(len(labels), bool))
    expected = [devkit_ap(labels, predictions, c, protocol == "voc07") for c in range(len(labels.classes))]
    scores = reviewer.evaluate(labels, predictions, protocol=protocol)
    assert [row.ap for row in scores.classes] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("protocol", ULTRALYTICS)
def test_ultralytics_agrees_with_that_version_of_the_tool(protocol):
    for seed, expected in enumerate(ULTRALYTICS[protocol]):
        scores = reviewer.evaluate(*scene(seed, ties=False), protocol=protocol)
        assert [scores.map50, scores.map75, scores.map50_95] == pytest.approx(expected, abs=1e-6), seed


def one_image(label_boxes, boxes, scores, **flags):
    images = Images.build(["a.jpg"], size=5000)
    labels = Labels.build(images, ["x"], [0] * len(label_boxes), [0] * len(label_boxes), label_boxes, **flags)
    return labels, Predictions.build(images, ["x"], [0] * len(boxes), [0] * len(boxes), boxes, scores)


@pytest.mark.parametrize(
    ("protocol", "ap"),
    [("coco", 51 / 101), ("voc", 0.5), ("ultralytics", 0.495), ("ultralytics-legacy", 0.75)],
)
def test_half_of_the_labels_found(protocol, ap):
    tables = one_image([(0, 0, 9, 9), (50, 50, 9, 9)], [(0, 0, 9, 9)], [0.9])
    assert reviewer.evaluate(*tables, protocol=protocol).ap == pytest.approx(ap)


@pytest.mark.parametrize(("protocol", "fp"), [("coco", 1), ("voc", 0), ("ultralytics", 2)])
def test_two_predictions_on_a_difficult_label(protocol, fp):
    tables = one_image([(0, 0, 9, 9)], [(0, 0, 9, 9)] * 2, [0.9, 0.8], difficult=True)
    scores = reviewer.evaluate(*tables, protocol=protocol)
    assert (scores.tp, scores.fp, scores.fn, scores.ap) == (0, fp, 0, None)


def test_a_crowd_never_takes_a_prediction_from_an_object_under_voc():
    tables = one_image([(0, 0, 99, 99), (10, 10, 20, 20)], [(11, 11, 20, 20)], [0.9], crowd=[True, False])
    assert reviewer.evaluate(*tables, protocol="voc").tp == 1


def test_more_than_100_labels_of_a_class_lift_the_cap():
    boxes = [(20 * i, 0, 10, 10) for i in range(150)]
    tables = one_image(boxes, boxes, np.linspace(0.9, 0.5, 150))
    free, capped = reviewer.evaluate(*tables), reviewer.evaluate(*tables, max_dets=100)
    assert (free.protocol, free.map50) == ("coco, no cap", 1)
    assert (capped.protocol, capped.map50, capped.tp) == ("coco", pytest.approx(67 / 101), 150)


def test_without_scores_there_are_counts_but_no_ap():
    scores = reviewer.evaluate(*one_image([(0, 0, 9, 9)], [(0, 0, 9, 9), (40, 40, 9, 9)], None))
    assert (scores.tp, scores.fp, scores.precision) == (1, 1, 0.5)
    assert {scores.ap, scores.box_auc, scores.break_even, *scores.coco} == {None}


@pytest.mark.parametrize(("labels", "boxes", "ap"), [(0, 0, None), (1, 0, 0), (0, 1, None)])
def test_empty_tables_give_defined_results(labels, boxes, ap):
    scores = reviewer.evaluate(*one_image([(0, 0, 9, 9)] * labels, [(0, 0, 9, 9)] * boxes, [0.9] * boxes))
    figures = scores.as_dict()
    assert (figures["ap"], figures["fp"], figures["fn"]) == (ap, boxes, labels)
    assert scores.confusion.matrix.sum() == labels + boxes


@pytest.mark.parametrize(
    "bad", [{"iou": 0}, {"iou": float("nan")}, {"conf": 25}, {"protocol": "x"}, {"max_dets": -1}]
)
def test_a_bad_setting_is_refused(bad):
    with pytest.raises(reviewer.InputError):
        reviewer.evaluate(*scene(0), **bad)


def test_voc2007_gives_the_published_figures(data):
    folder = data / "voc2007"
    review = reviewer.load(folder, predictions=[folder / "yolov2", folder / "yolov3"], protocol="voc07")
    published = json.loads((folder / "yolov2-published-ap.json").read_text())
    assert {row.name: row.ap for row in review.scores().classes} == pytest.approx(published, abs=1e-10)
    assert review.scores().ap == pytest.approx(0.7213806028, abs=1e-10)
    assert review.scores(run=1).ap == pytest.approx(0.677483, abs=1e-6)
    review.set_protocol("voc")
    assert [review.scores(run=run).ap for run in (0, 1)] == pytest.approx([0.745179, 0.696757], abs=1e-6)


@pytest.mark.parametrize(("protocol", "ap"), [("voc", 0.2457), ("voc07", 0.2684)])
def test_padilla_gives_the_published_figures(data, protocol, ap):
    folder = data / "published" / "padilla"
    review = reviewer.load(folder / "groundtruths", predictions=folder / "detections", protocol=protocol)
    assert review.scores(iou=0.3).ap == pytest.approx(ap, abs=5e-5)


def test_the_way_from_the_ppe_authors_figure_to_cocos(data):
    tools = Disagreement(reviewer.load(data / "ppe", predictions=data / "ppe" / "predictions.json").scores())
    map50 = {name: round(tools.figures(protocol)["map50"], 4) for name, protocol in tools.protocols.items()}
    assert (map50["ultralytics-legacy"], map50["ultralytics"], map50["coco"]) == (0.8825, 0.8775, 0.8738)
    changes = {step.rule: step.change["map50"] for step in tools.steps("ultralytics-legacy", "coco")}
    assert sum(changes.values()) == pytest.approx(0.8738 - 0.8825, abs=1e-4)
    assert min(changes, key=changes.get) == "Interpolation"
    assert changes["Pixel convention"] == changes["Ignored labels"] == 0


def test_a_dataset_with_no_classes_yet_has_defined_figures():
    images = Images.build(["a.jpg"], size=10)
    scores = reviewer.evaluate(Labels.build(images, [], [], [], []), Predictions.build(images, []))
    figures = scores.as_dict()
    assert (figures["tp"], figures["map50"], figures["classes"]) == (0, None, [])
    assert scores.confusion.matrix.tolist() == [[0]]
