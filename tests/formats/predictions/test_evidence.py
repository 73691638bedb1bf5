"""Each spelling of a run gives its true score, a question or the leading warning. Set SEEDS for more."""

import json
import os
import re
from dataclasses import replace

import numpy as np
import pytest

import reviewer
from reviewer.core.errors import AmbiguousInput
from tests.formats import spellings
from tests.formats.samples import write
from tests.formats.spellings import SUPPORTED, UNSUPPORTED, Table, World, coco_file, results, true_scores

SEEDS = range(int(os.environ.get("SEEDS", "2")))


def outcome(dataset, folder, files, truth):
    try:
        scores = reviewer.load(dataset, write(folder, files)).scores()
    except AmbiguousInput:
        return "question"
    true = (scores.tp, scores.fn) == (truth.tp, truth.fn)
    true = true and scores.map50_95 == (truth.map50_95 and pytest.approx(truth.map50_95, abs=2e-3))
    return ("true, warned" if true else "warned") if scores.cautions else "true" if true else "silently wrong"


@pytest.mark.parametrize("model", spellings.MODELS)
@pytest.mark.parametrize("seed", SEEDS)
def test_no_spelling_gives_a_silent_wrong_figure(tmp_path, seed, model):
    world = World(tmp_path / "set", seed, model)
    found = {}
    for name, spell in (SUPPORTED | UNSUPPORTED).items():
        truth = true_scores(world.valid, world.run, scored="unscored" not in name)
        found[name] = outcome(world.folder, tmp_path / name, spell(world.run), truth)
    for name in ("results", "yolo", "table"):
        files, truth = SUPPORTED[name](world.test_run), true_scores(world.test, world.test_run)
        found[f"{name} of the test split"] = outcome(world.folder, tmp_path / f"test {name}", files, truth)
        alone = world.folder / "valid"
        found[f"{name} of an absent split"] = outcome(alone, tmp_path / f"test {name}", files, truth)
    assert [name for name, result in found.items() if result == "silently wrong"] == []
    if model == "strong":
        sure = {name: result for name, result in found.items() if name in SUPPORTED or "test split" in name}
        framed = re.compile("stretched|letterboxed|in a corner|thousandths")
        assert all(
            result == "true" or (result == "true, warned" and framed.search(n)) for n, result in sure.items()
        )
    if model == "useless":
        assert found["results"] == found["yolo"] == "true, warned"


@pytest.mark.parametrize(
    ("seed", "model", "name"),
    [
        (14, "weak", "an odd size"),
        (16, "weak", "results in thousandths"),
        (34, "strong", "two classes swapped"),
        (224, "strong", "upside down"),
    ],
)
def test_a_misreading_too_slight_to_be_proved_is_not_silent(tmp_path, seed, model, name):
    world = World(tmp_path / "set", seed, model)
    files, truth = (SUPPORTED | UNSUPPORTED)[name](world.run), true_scores(world.valid, world.run)
    assert outcome(world.folder, tmp_path / "run", files, truth) != "silently wrong"


def central_labels(rng, count):
    """One large object in the middle of each image, which any image's prediction would hit half the time."""
    sides = rng.uniform(250, 550, (count, 2))
    box = np.hstack([320 - sides / 2 + rng.normal(0, 15, (count, 2)), sides]).round(2)
    return Table(np.full((count, 2), 640), np.arange(count), np.zeros(count, int), box, np.full(count, 0.9))


def test_overlaps_that_any_image_would_give_are_no_evidence(tmp_path):
    rng = np.random.default_rng(0)
    own, other = central_labels(rng, 200), central_labels(rng, 200)
    write(tmp_path, {"labels.json": coco_file(own)})
    options = {"class_ids": "id"}
    right = reviewer.load(tmp_path / "labels.json", write(tmp_path / "own", results(own)), **options).scores()
    wrong = reviewer.load(
        tmp_path / "labels.json", write(tmp_path / "other", results(other)), **options
    ).scores()
    assert (right.map50, right.cautions) == (pytest.approx(1), [])
    assert wrong.precision > 0.5
    assert "would on another image's" in wrong.cautions[0]


def test_frames_of_a_video_that_are_numbered_one_off_lead(tmp_path):
    box = np.array([(5.0 * frame, 200, 100, 100) for frame in range(60)])
    labels = replace(central_labels(np.random.default_rng(0), 60), box=box)
    write(tmp_path, {"set/labels.json": coco_file(labels)})
    run = replace(labels, image=(labels.image + 1) % 60)
    scores = reviewer.load(tmp_path / "set", write(tmp_path / "run", results(run))).scores()
    assert scores.precision > 0.9
    assert "numbered differently" in scores.cautions[0]


def run_of(tmp_path, labels, run, **options):
    write(tmp_path, {"set/labels.json": coco_file(labels)})
    return reviewer.load(tmp_path / "set", write(tmp_path / "run", run), **options).scores()


def scattered(images, classes):
    """A label of each of `classes` in each image, found perfectly."""
    rng, image = np.random.default_rng(0), np.repeat(np.arange(images), len(classes))
    size = np.tile([640, 480], (images, 1))
    box = spellings.random_boxes(rng, size[image]) * (1, 1, 0.3, 0.3)
    return Table(size, image, np.tile(classes, images), box, np.full(len(image), 0.9))


def test_one_photos_flock_of_the_wrong_class_is_the_models_mistake(tmp_path):
    labels = scattered(3, [0] * 5)
    labels = replace(labels, image=np.array([0] * 11 + [1, 1, 2, 2]), cls=np.array([1] * 11 + [0, 0, 2, 2]))
    run = replace(labels, cls=np.where(labels.cls == 1, 2, labels.cls))
    assert run_of(tmp_path, labels, results(run)).tp == 4


def test_a_class_that_keeps_landing_on_one_that_is_never_predicted_leads(tmp_path):
    labels = scattered(4, [0, 0, 0, 1])
    scores = run_of(tmp_path, labels, results(spellings.reordered(labels, (0, 3, 2, 3))))
    assert "“dog” mostly land on labels of “cat”" in scores.cautions[0]


def test_ids_that_fit_overrule_names_that_are_spelt_otherwise(tmp_path):
    labels = scattered(6, [0, 1, 2])
    items = json.loads(results(labels)["p.json"])
    items = [
        item | {"category_name": ("zebra", "kitten", "mouse")[item["category_id"] - 1]} for item in items
    ]
    assert run_of(tmp_path, labels, {"p.json": items}).tp == 18


def test_a_frame_that_too_few_boxes_prove_still_leads(tmp_path):
    labels = scattered(3, [0])
    scores = run_of(tmp_path, labels, results(spellings.in_frame(labels, "stretched", 512)))
    assert (scores.tp < 3, "--box-frame stretched:512" in " ".join(scores.cautions)) == (True, True)


def test_a_fixed_camera_is_not_taken_for_chance(tmp_path):
    labels = central_labels(np.random.default_rng(0), 60)
    labels = replace(labels, box=np.tile([200.0, 200, 100, 100], (60, 1)))
    run = replace(labels, box=labels.box + np.outer(np.arange(60) % 3 == 0, (300, 0, 0, 0)))
    write(tmp_path, {"set/labels.json": coco_file(labels)})
    scores = reviewer.load(tmp_path / "set", write(tmp_path / "run", results(run))).scores()
    assert (scores.tp, scores.cautions) == (40, [])


def test_dense_images_are_judged_on_the_boxes_that_were_tried(tmp_path):
    grid = np.array([(x, y, 8, 8) for x in range(0, 600, 10) for y in range(0, 400, 10)], float)
    zeros = np.zeros(len(grid), int)
    labels = Table(np.array([[640, 480]]), zeros, zeros, grid, np.full(len(grid), 0.9))
    write(tmp_path, {"set/labels.json": coco_file(labels)})
    scores = reviewer.load(tmp_path / "set", write(tmp_path / "run", results(labels))).scores()
    assert (scores.tp, scores.cautions) == (len(grid), [])


@pytest.mark.parametrize(("fit", "side"), [("stretched", 640), ("letterboxed", 640), ("corner", 416)])
def test_a_real_run_left_in_its_input_frame_gets_its_own_score(data, tmp_path, fit, side):
    review = reviewer.load(data / "voc2007", data / "voc2007/yolov2")
    own, names = review.predictions, review.images.names
    own = own.take(own.score > 0.05)
    run = spellings.in_frame(Table(review.images.size, own.image, own.cls, own.xywh.copy()), fit, side)
    columns = zip(own.image, own.cls.tolist(), run.box.tolist(), own.score.tolist(), strict=True)
    items = [{"image_id": names[i], "category_id": c, "bbox": b, "score": s} for i, c, b, s in columns]
    found = reviewer.load(data / "voc2007", write(tmp_path, {"p.json": items}))
    assert np.allclose(found.predictions.xywh, own.xywh)
