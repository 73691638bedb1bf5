from dataclasses import replace

import cv2
import numpy as np
import pytest

from reviewer.analysis import photo_traits as measuring
from reviewer.analysis.findings import findings, weak_slices
from reviewer.analysis.photo_traits import Traits, photo_traits
from reviewer.analysis.slices import slices
from reviewer.analysis.slices.dimensions import dimensions
from reviewer.core.errors import Cancelled
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.match import Status
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.metrics.scores import evaluate
from tests.analysis.error_scenes import CLASSES, one_image, street


def weak_spots(scores):
    return weak_slices.weak_spots(scores, None, dimensions(scores.scorer.labels))[0]


def planted(seed, chance, image_count=300, per_image=6):
    """Scores in which each label is found with `chance(labels, rng)`, and nothing else is predicted."""
    rng = np.random.default_rng(seed)
    images = Images.build([f"{'abc'[i % 3]}/{i}.jpg" for i in range(image_count)], size=(2000, 2000))
    image = np.arange(image_count).repeat(rng.integers(1, 2 * per_image, image_count))
    side = np.exp(rng.uniform(2.3, 5.3, (len(image), 1))) * np.exp(rng.normal(0, 0.3, (len(image), 2)))
    boxes = np.c_[rng.random((len(image), 2)) * 1800, side]
    labels = Labels.build(images, CLASSES, image, rng.integers(0, 3, len(image)), boxes)
    hit = labels.take(rng.random(len(labels)) < chance(labels, rng))
    return evaluate(
        labels, Predictions.build(images, CLASSES, hit.image, hit.cls, hit.xywh, np.ones(len(hit)))
    )


@pytest.mark.parametrize("cls", [None, 1])
def test_each_dimension_divides_all_the_boxes_and_leads_to_them(cls):
    scores = evaluate(*street(0))
    rng = np.random.default_rng(0)
    pieces = slices(scores, cls, Traits(*rng.random((2, scores.images))))
    keys = {piece.dimension.key for piece in pieces}
    assert keys == {"size", "aspect", "crowding", "position", "brightness", "blur", "folder"}
    for key in keys:
        for name in ("tp", "fp", "fn"):
            assert sum(getattr(p, name) for p in pieces if p.dimension.key == key) == scores.value(name, cls)
    for piece in pieces:
        assert len(piece.examples(scores)) == piece.fp + piece.fn
        labelled = piece.examples(scores, Status.TP, Status.FN)
        assert (len(labelled), len(set(labelled.images(scores)))) == (piece.labels, piece.images)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("cls", [None, 2])
def test_a_folder_scores_as_it_does_alone(protocol, cls):
    labels, predictions = street(1)
    pieces = slices(evaluate(labels, predictions, protocol=protocol), cls)
    for parity, piece in enumerate(pieces[-2:]):
        alone = evaluate(*(t.take(t.image % 2 == parity) for t in (labels, predictions)), protocol=protocol)
        assert (piece.name, piece.recall) == ("ab"[parity], alone.value("recall", cls))
        assert piece.mean_ap == pytest.approx(alone.value("ap", cls), abs=1e-12)
        weighted = np.average(alone.column("ap")[:-1], weights=alone.column("scored_labels")[:-1])
        assert piece.ap == pytest.approx(weighted if cls is None else piece.mean_ap, abs=1e-12)


def test_boxes_fall_in_the_slices_that_are_named():
    boxes = [(0, 40, 10, 20), (90, 34, 32, 32), (150, 10, 40, 10)]
    pieces = slices(one_image([("Hat", box) for box in boxes], [("Hat", boxes[1], 0.9)]))
    assert [(piece.name, piece.tp, piece.fn) for piece in pieces] == [
        *[("Under 16 px", 0, 1), ("16–32 px", 0, 1), ("32–96 px", 1, 0)],
        *[("Tall (1:2 or more)", 0, 1), ("Near square", 1, 0), ("Wide (2:1 or more)", 0, 1)],
        *[("Centre", 1, 0), ("Off centre", 0, 1), ("Touching the edge", 0, 1)],
    ]


def test_unknown_image_sizes_give_no_pixels_shapes_or_positions_that_are_made_up():
    labels, predictions = street(2)

    def pieces(**known):
        images = Images.build(labels.images.names, **known)
        return slices(evaluate(replace(labels, images=images), replace(predictions, images=images)))

    fractional = pieces(nominal=True)
    assert fractional[0].name == "Under 2% of the image's side"
    assert {piece.dimension.key for piece in fractional} == {"size", "crowding", "position", "folder"}
    assert {piece.dimension.key for piece in pieces()} == {"size", "aspect", "crowding", "folder"}


def test_a_planted_weakness_is_found_once_with_its_misses():
    def small_masks(labels):
        return (labels.cls == 2) & (labels.area < 32**2)

    scores = planted(0, lambda labels, rng: np.where(small_masks(labels), 0.3, 0.85))
    labels, found = scores.scorer.labels, scores.label_status == Status.TP
    small = small_masks(labels)
    (finding,) = [finding for finding in findings(scores) if finding.kind not in ("cost", "class")]
    assert finding.text == (
        f"Mask: {found[small].mean():.0%} of boxes under 32 px are found, "
        f"against {found[(labels.cls == 2) & ~small].mean():.0%} of larger ones."
    )
    assert finding.examples.label.tolist() == np.flatnonzero(small & ~found).tolist()


def test_a_weakness_of_all_classes_names_none():
    scores = planted(1, lambda labels, rng: np.where(labels.image % 3 == 1, 0.5, 0.9))
    assert [(spot.cls, spot.group.value) for spot in weak_spots(scores)] == [(None, "b")]


@pytest.mark.parametrize("together", [False, True])
def test_chance_alone_rarely_makes_a_finding(together):
    def chance(labels, rng):
        return (rng.random(len(labels.images)) < 0.7)[labels.image] if together else 0.7

    assert sum(bool(weak_spots(planted(seed, chance, 60, 10))) for seed in range(40)) <= 4


def test_a_small_sample_shows_nothing():
    scores = planted(0, lambda labels, rng: labels.area > 32**2, image_count=4, per_image=20)
    assert scores.fn > 20
    assert weak_spots(scores) == []


def test_a_common_mix_up_is_named():
    labels = planted(0, lambda labels, rng: 1).scorer.labels
    swapped = (labels.cls == 0) & (labels.ids % 4 == 0)
    cls = np.where(swapped, 1, labels.cls)
    scores = evaluate(
        labels, Predictions.build(labels.images, CLASSES, labels.image, cls, labels.xywh, cls * 0 + 1)
    )
    (finding,) = [finding for finding in findings(scores) if finding.kind == "confusion"]
    assert finding.text.startswith(f"Hat is taken for Vest {swapped.sum()} times")
    assert sorted(finding.examples.label) == np.flatnonzero(swapped).tolist()


@pytest.mark.parametrize(("images", "named"), [(2, False), (3, True)])
def test_a_mix_up_must_show_in_several_images(images, named):
    labels = planted(0, lambda labels, rng: 1, image_count=6, per_image=20).scorer.labels
    cls = np.where(labels.image < images, 1, labels.cls)
    assert (cls != labels.cls).sum() >= 10
    scores = evaluate(
        labels, Predictions.build(labels.images, CLASSES, labels.image, cls, labels.xywh, cls * 0 + 1)
    )
    assert any(finding.kind == "confusion" for finding in findings(scores)) == named


@pytest.fixture
def photos(tmp_path):
    sharp = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    for name, pixels in {"sharp": sharp, "dark": sharp // 4, "blurred": cv2.blur(sharp, (15, 15))}.items():
        cv2.imwrite(str(tmp_path / f"{name}.png"), pixels)
    (tmp_path / "damaged.png").write_text("no")
    names = ["sharp.png", "dark.png", "blurred.png", "damaged.png", "gone.png"]
    return Images.build([*names, "none"], [*(tmp_path / name for name in names), ""])


def test_darkness_and_blur_are_told_apart(photos):
    traits = photo_traits(photos)
    assert traits.brightness[:3] == pytest.approx([0.5, 0.125, 0.5], abs=0.01)
    assert traits.sharpness[1] == pytest.approx(traits.sharpness[0], rel=0.05)
    assert traits.sharpness[2] < traits.sharpness[0] / 2
    assert np.isnan(traits.brightness[3:]).all()


def test_photos_are_measured_again_only_when_they_change(photos, monkeypatch):
    first = photo_traits(photos)
    with monkeypatch.context() as patch:
        patch.delattr(measuring, "_measure")
        np.testing.assert_array_equal(photo_traits(photos).sharpness, first.sharpness)
    cv2.imwrite(photos.paths[0], np.zeros((8, 8, 3), np.uint8))
    assert photo_traits(photos).brightness[0] == 0


def test_measuring_can_be_cancelled(photos):
    def stop(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        photo_traits(photos, stop)
