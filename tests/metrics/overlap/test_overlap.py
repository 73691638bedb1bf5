import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import reviewer
from reviewer.analysis.causes import causes
from reviewer.analysis.explain import explain
from reviewer.metrics import scorer
from reviewer.metrics.overlap import Overlap, box_iou, box_pairs
from reviewer.metrics.overlap.join import touching
from reviewer.metrics.scores import evaluate
from tests.metrics.scenes import plain_iou, scene


@pytest.mark.parametrize("floor", [0.05, 0.1, 0.25, 1 / 3, 0.5, 0.75])
@pytest.mark.parametrize("pixel", [0.0, 1.0])
@pytest.mark.parametrize("crowds", [False, True])
def test_the_shortcuts_lose_no_pair(floor, pixel, crowds):
    """Small whole numbers put many pairs exactly on the bounds."""
    rng = np.random.default_rng(0)
    boxes, labels = (rng.integers(1, 13, (count, 4)).astype(float) for count in (900, 300))
    group, label_group = rng.integers(0, 2, 900), rng.integers(0, 2, 300)
    crowd = rng.random(300) < 0.2 if crowds else None
    wanted = (box_iou(boxes[:, None], labels, crowd, pixel) >= floor) & (group[:, None] == label_group)
    pairs = box_pairs(group, boxes, label_group, labels, floor, crowd, pixel)
    assert wanted.any()
    assert sorted(np.c_[pairs.prediction, pairs.label].tolist()) == np.argwhere(wanted).tolist()


@pytest.mark.parametrize("floor", [0.05, 0.5])
def test_a_tall_dense_image_is_cut_into_bands_and_loses_no_pair(floor):
    rng = np.random.default_rng(0)
    boxes, labels = (rng.integers(1, (9, 600, 13, 13), (count, 4)).astype(float) for count in (1500, 700))
    boxes[0, 3] = labels[0, 3] = 90
    group, label_group, crowd = np.zeros(1500, int), np.zeros(700, int), np.arange(700) < 3
    iou = box_iou(boxes[:, None], labels, crowd)
    pairs = box_pairs(group, boxes, label_group, labels, floor, crowd)
    assert sorted(np.c_[pairs.prediction, pairs.label].tolist()) == np.argwhere(iou >= floor).tolist()
    assert (np.diff(pairs.label) >= 0).all()
    touch = np.hstack(list(map(np.array, touching(group, boxes, label_group, labels))))
    assert np.count_nonzero(iou[*touch]) == np.count_nonzero(iou)


@pytest.mark.parametrize("same_class", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_pairs_and_between_agree_with_a_plain_loop(seed, same_class):
    labels, predictions = scene(seed, ties=False)
    rows, span, overlap = np.arange(1, len(predictions), 2), slice(1, None), Overlap(pixel=1.0)
    wanted = {
        (row, label): iou
        for row in rows
        for label in range(1, len(labels))
        if predictions.image[row] == labels.image[label]
        and (predictions.cls[row] == labels.cls[label] or not same_class)
        and (iou := plain_iou(predictions.xywh[row], labels.xywh[label], 1)) >= 0.3
    }
    pairs = overlap.pairs(predictions, rows, labels, span, 0.3, same_class=same_class)
    found = rows[pairs.prediction], pairs.label + 1
    assert wanted
    assert dict(zip(zip(*found, strict=True), pairs.iou, strict=True)) == pytest.approx(wanted)
    assert overlap.between(predictions, found[0], labels, found[1]).tolist() == pairs.iou.tolist()


def test_another_overlap_decides_every_figure_cause_and_explained_iou(monkeypatch):
    labels, predictions = scene(1, ties=False)
    moved = replace(predictions, xywh=predictions.xywh * 3 + 500)

    class MovedBack(Overlap):
        def pairs(self, table, *rest, **options):
            return super().pairs(predictions, *rest, **options)

        def between(self, table, *rest):
            return super().between(predictions, *rest)

        def area(self, table, rows):
            return super().area(predictions, rows)

    def results(table):
        scores = evaluate(labels, table)
        errors = causes(scores)
        ious = [explain(scores, label=row).iou for row in range(len(labels))]
        ious += [explain(scores, prediction=row).iou for row in range(len(table))]
        ious += np.nan_to_num(errors.errors.iou(scores), nan=-1).tolist()
        return scores.as_dict(), scores.confusion.matrix.tolist(), errors.cause.tolist(), ious

    wanted = results(predictions)
    assert results(moved) != wanted
    monkeypatch.setattr(scorer, "overlap_for", lambda labels, protocol: MovedBack())
    assert results(moved) == wanted


def test_what_decides_or_explains_a_status_never_compares_bare_boxes():
    root = Path(reviewer.__file__).parent
    folders = "metrics", "analysis", "report", "cli", "gui/gallery", "gui/panels"
    users = {
        path.relative_to(root).as_posix()
        for folder in folders
        for path in (root / folder).rglob("*.py")
        if re.search(r"\bbox_(iou|pairs)\(", path.read_text("utf-8"))
    }
    between_photos = "analysis/copies/disagreement.py"  # It compares labels with labels, so gives no status.
    assert users == {"metrics/overlap/join.py", "metrics/overlap/boxes.py", between_photos}
