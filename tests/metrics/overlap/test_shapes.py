from dataclasses import replace

import numpy as np
import pytest
import shapely

import reviewer
from reviewer.core.shapes import Rotated, Shape, Shapes
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.overlap.keypoints import KeypointOverlap
from reviewer.metrics.overlap.masks import MaskOverlap
from reviewer.metrics.overlap.rotated import PolygonOverlap, ProbOverlap
from reviewer.metrics.overlap.shaped import ShapeOverlap
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from reviewer.review.edits.history import spliced
from tests.metrics.shaped_scenes import coco_scene, opened, pycocotools_figures

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")
EVERY = slice(None)
IMAGES = Images.build(["a"], size=200)


def turned(corners, kind=Labels):
    rotated = Rotated(np.array(corners, float).reshape(-1, 4, 2))
    zeros, scores = [0] * len(rotated), {"score": None} if kind is Predictions else {}
    return kind.build(IMAGES, ["x"], zeros, zeros, rotated.bounds(), **scores, shapes=Shapes(rotated))


def rectangles(*rows, kind=Labels):
    return turned(Rotated.from_rectangles(np.array(rows, float)).corners, kind)


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize(("shape", "kind"), [("mask", "segm"), ("keypoints", "keypoints")])
def test_the_figures_are_those_of_pycocotools(tmp_path, monkeypatch, seed, shape, kind):
    for overlap in (ShapeOverlap, MaskOverlap) if seed % 3 == 0 else ():
        monkeypatch.setattr(overlap, "AT_ONCE", 5)
    labels, results = coco_scene(seed, shape)
    sigmas = np.linspace(0.02, 0.3, 17).tolist() if shape == "keypoints" and seed % 4 == 0 else None
    labels["categories"] = [category | {"sigmas": sigmas} for category in labels["categories"]]
    scores = opened(tmp_path, labels, results).scores()
    assert scores.shape == shape
    assert scores.coco == pytest.approx(pycocotools_figures(labels, results, kind, sigmas), abs=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_the_iou_of_quadrilaterals_is_shapelys(seed):
    """On a coarse grid, they share edges and corners, are flat, concave, or wound either way."""
    rng = np.random.default_rng(seed)
    corners = rng.integers(0, 5, (150, 4, 2)) * 7.0 + rng.random((150, 4, 2)) * (seed % 3 == 1)
    if seed % 3 == 2:  # Edges that are all but vertical, and all but shared.
        corners += rng.choice([0, 1e-13, 1e-9], corners.shape)
    corners += 5000 * (seed > 2)
    polygons = shapely.make_valid(shapely.polygons(corners))
    simple = np.isclose(shapely.area(polygons), Rotated(corners).area(), atol=1e-7)
    corners, polygons = corners[simple], polygons[simple]
    area, rows, table = shapely.area(polygons), np.arange(len(corners)), turned(corners)
    solid = area > 1e-6
    shared = shapely.area(shapely.intersection(polygons[solid, None], polygons[solid]))
    iou = PolygonOverlap().between(table, rows[:, None], table, rows)
    assert solid.sum() > 40
    assert np.isfinite(iou).all()
    assert not iou[area == 0].any()
    np.testing.assert_allclose(
        iou[solid][:, solid], shared / (area[solid, None] + area[solid] - shared), atol=1e-9
    )


def test_probiou_cannot_see_a_square_turn():
    square, bar = (50, 50, 20, 20), (50, 50, 40, 10)
    one, other = rectangles((*square, 0), (*bar, 0)), rectangles((*square, np.pi / 4), (*bar, np.pi / 2))
    assert PolygonOverlap().between(one, EVERY, other, EVERY) == pytest.approx([2**-0.5, 1 / 7])
    crossed = 1 - (1 - 2 * 40 * 10 / (40**2 + 10**2)) ** 0.5
    assert ProbOverlap().between(one, EVERY, other, EVERY) == pytest.approx([1, crossed], abs=1e-3)


@pytest.mark.parametrize("floor", [0.05, 0.5, 0.9])
@pytest.mark.parametrize(
    ("shape", "overlap"),
    [
        ("mask", MaskOverlap()),
        ("keypoints", KeypointOverlap()),
        ("rotated", PolygonOverlap()),
        ("rotated", ProbOverlap()),
    ],
)
def test_pruning_loses_no_pair(tmp_path, shape, overlap, floor):
    review = opened(tmp_path, *coco_scene(2, shape))
    labels, predictions = review.labels, review.predictions
    iou = overlap.between(predictions, np.arange(len(predictions))[:, None], labels, EVERY, labels.crowd)
    label, prediction = np.nonzero(((iou >= floor) & (predictions.image[:, None] == labels.image)).T)
    pairs = overlap.pairs(predictions, EVERY, labels, EVERY, floor, crowd=labels.crowd)
    assert len(label)
    assert (np.diff(pairs.label) >= 0).all()
    found = sorted(zip(pairs.label.tolist(), pairs.prediction.tolist(), pairs.iou.tolist(), strict=True))
    np.testing.assert_allclose(found, np.c_[label, prediction, iou[prediction, label]], atol=1e-12)


@pytest.mark.parametrize("protocol", ["coco", "ultralytics", "dota"])
@pytest.mark.parametrize("shape", ["mask", "keypoints", "rotated"])
def test_scores_after_edits_equal_those_from_scratch(tmp_path, monkeypatch, shape, protocol):
    review, rng = opened(tmp_path, *coco_scene(4, shape), protocol=protocol), np.random.default_rng(0)
    scorer, joined, join = review.scorer(), [], Scorer._join
    before = Scores(scorer).as_dict()
    monkeypatch.setattr(Scorer, "_join", lambda self, *span: joined.append(span) or join(self, *span))
    for step in range(8):
        label = scorer.labels.record(rng.integers(len(scorer.labels)))
        guessed = review.predictions.shapes.record(review.predictions.in_image(label.image).start + step % 2)
        after = [
            replace(label, shape=guessed),
            replace(label, id=99 + step),
            replace(label, shape=None),
            None,
        ][step % 4]
        labels = spliced(scorer.labels, {(after or label).id: after}, [label.image])
        scorer = scorer.with_labels(labels, [label.image])
        joined.clear()
        figures = Scores(scorer).as_dict()
        assert [span[:2] for span in joined] == [(label.image, label.image + 1)]
        assert figures == Scores(Scorer(labels, review.predictions, review.protocol)).as_dict()
    assert figures != before


def test_a_quarter_turn_is_a_miss_unless_boxes_are_asked_for():
    labels = rectangles((50, 50, 60, 10, np.pi / 4))
    predictions = rectangles((50, 50, 60, 10, -np.pi / 4), kind=Predictions)
    assert [reviewer.evaluate(labels, predictions, shape=shape).tp for shape in (None, "mask", "box")] == [
        0,
        0,
        1,
    ]
    with pytest.raises(reviewer.InputError, match="box, rotated, mask"):
        reviewer.evaluate(labels, predictions, shape="keypoints")


def test_dota_needs_more_than_the_threshold():
    labels, half = rectangles((50, 50, 40, 10, 0)), rectangles((50, 50, 20, 10, 0), kind=Predictions)
    assert [reviewer.evaluate(labels, half, protocol=name).tp for name in ("voc07", "dota")] == [1, 0]


def test_the_keypoint_that_fails_most_comes_first():
    def table(kind, *poses, **columns):
        shapes = Shapes.of([Shape(keypoints=pose) for pose in poses])
        return kind.build(
            IMAGES, ["x"], [0, 0], [0, 0], [(0, 0, 10, 10), (90, 90, 10, 10)], **columns, shapes=shapes
        )

    labels = table(Labels, (1, 1, 2, 5, 5, 2, 9, 9, 2), (91, 91, 2, 95, 95, 1, 0, 0, 0))
    predictions = table(
        Predictions, (1, 1, 1, 5, 25, 1, 9, 10, 1), (91, 91, 1, 95, 95, 1, 7, 7, 1), score=None
    )
    rows = reviewer.evaluate(labels, predictions).keypoints()
    assert [(row.name, row.labelled, row.misplaced, row.distance) for row in rows] == [
        ("2", 2, 0.5, 10),
        ("3", 1, 0, 1),
        ("1", 2, 0, 0),
    ]
    assert rows[1].similarity == pytest.approx(np.exp(-1 / (2 * 53 * (2 / 3) ** 2)))
