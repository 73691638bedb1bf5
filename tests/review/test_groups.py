"""Named groups as filters and slices, through the API and the commands."""

import json
from dataclasses import replace

import numpy as np
import pytest

import reviewer
from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.findings import findings
from reviewer.analysis.slices import slices
from reviewer.cli import main
from reviewer.core.tables import Predictions
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.metrics.scorer import Scorer
from tests.analysis.error_scenes import CLASSES, grouped_scene

ROW = np.arange(30)
PHONE, RAIN = ROW % 3 == 0, ROW < 12
FIGURES = ("tp", "fp", "fn", "ap", "map50_95")


@pytest.fixture
def files(tmp_path):
    """Every third image is of a weak family, the first 12 have rain, and every fourth label is occluded."""
    names = [f"{('cam_', 'phone')[phone]}{n}.jpg" for n, phone in enumerate(PHONE.tolist())]
    labels, predictions = grouped_scene(0, names, found=np.where(PHONE, 0.4, 0.95))

    def entries(table):
        columns = zip(table.image.tolist(), table.cls.tolist(), table.xywh.tolist(), strict=True)
        return [{"image_id": image, "category_id": cls, "bbox": box} for image, cls, box in columns]

    dataset = {
        "images": [
            {"id": n, "file_name": name, "width": 1000, "height": 1000, "sky": "rain" if RAIN[n] else "sun"}
            for n, name in enumerate(names)
        ],
        "categories": [{"id": n, "name": name} for n, name in enumerate(CLASSES)],
        "annotations": [{**one, "attributes": {"hid": n % 4 == 0}} for n, one in enumerate(entries(labels))],
    }
    results = [{**one, "score": s} for one, s in zip(entries(predictions), predictions.score, strict=True)]
    (tmp_path / "set").mkdir()
    paths = tmp_path / "set" / "labels.json", tmp_path / "run.json"
    for path, content in zip(paths, (dataset, results), strict=True):
        path.write_text(json.dumps(content))
    return paths


@pytest.fixture
def review(files):
    review = reviewer.load(*files, resume=True)
    review.tag_images(ROW < 5, "a")
    review.tag_images((ROW > 2) & (ROW < 9), "b=c")
    return review


def figures(scores):
    return [scores.value(name) for name in FIGURES]


def from_scratch(review, images):
    tables = (table.take(images[table.image]) for table in (review.labels, review.predictions))
    return figures(reviewer.evaluate(*tables))


@pytest.mark.parametrize(
    ("where", "images"),
    [
        ("family=phone*", PHONE),
        (["family!=phone*", "image.sky=rain"], ~PHONE & RAIN),
        (["tag=a", "tag=b=c"], ROW < 9),
        (["tag=a", "tag!=b=c"], ROW < 3),
    ],
)
def test_a_filter_scores_as_its_images_do_alone(review, where, images):
    assert figures(review.scores(where=where)) == pytest.approx(from_scratch(review, images))


def test_each_slice_of_images_agrees_with_its_filter(review):
    review.set_groups("copy", {"leaked": ROW > 20})
    pieces = [piece for piece in slices(review.scores(), facets=review.facets()) if piece.condition]
    assert {piece.dimension.key for piece in pieces} == {"family", "image.sky", "label.hid", "copy", "tag"}
    for piece in pieces:
        scores = review.scores(where=str(piece.condition))
        assert (piece.tp, piece.fn) == (scores.tp, scores.fn)
        of_labels = piece.dimension.key == "label.hid"
        assert (piece.fp, piece.mean_ap) == (
            (None, None) if of_labels else (scores.fp, pytest.approx(scores.ap))
        )


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_labels_outside_a_filter_are_ignored_and_make_no_fp(review, protocol):
    review.set_protocol(protocol)
    whole, part = review.scores(), review.scores(where="label.hid!=true")
    assert (part.scored_labels, part.fp, part.images) == (135, whole.fp, 30)
    assert part.notes[-1].endswith("it ignores other labels, but no FP.")
    assert part.false_negatives.tolist() == [row for row in whole.false_negatives.tolist() if row % 4]


def test_a_poor_box_on_a_label_outside_the_filter_is_not_background(review):
    row = next(row for row in range(1, 180, 4) if review.scores().match.label_prediction[row] >= 0)
    review.change_label(review.labels.ids[row], box=review.labels.xywh[row] + (45, 0, 0, 0))
    assert causes(review.scores(where="label.hid=true")).count(Cause.LOCALISATION) == 1


@pytest.mark.parametrize("where", ["tag=a", "label.hid=true", "label.hid!=true"])
def test_an_edit_under_a_filter_matches_only_its_image_again(review, where, monkeypatch):
    before, joined, join = figures(review.scores(where=where)), set(), Scorer._join
    monkeypatch.setattr(Scorer, "_join", lambda *given: joined.add(given[1:3]) or join(*given))
    with review.step("Edit"):
        review.remove_label(review.labels.ids[8])
        review.add_label(1, 0, (5, 5, 40, 40))
    after = figures(review.scores(where=where))
    assert joined == {(1, 2)}
    images, chosen = review.subset(where)
    left_out = (
        np.zeros(len(review.labels), bool) if chosen is None else ~chosen.take(review.labels.ids, mode="clip")
    )
    fresh = reviewer.evaluate(replace(review.labels, difficult=left_out), review.predictions).within(images)
    assert before != after == figures(fresh)


def test_tagged_errors_are_a_slice_and_a_filter_but_never_a_finding(review):
    scores, labels, boxes = review.scores(), review.labels, review.predictions
    missed, wrong = scores.false_negatives, scores.false_positives[-2:]
    targets = [
        (t.image[r], t.cls[r], t.xywh[r]) for t, rows in ((labels, missed), (boxes, wrong)) for r in rows
    ]
    review.tag_errors(targets, "glare")
    (piece,) = [piece for piece in slices(scores, facets=review.facets()) if piece.name == "glare"]
    assert (piece.tp, piece.fp, piece.fn, piece.ap) == (0, 2, len(missed), None)
    assert "error" not in [finding.kind for finding in findings(scores, facets=review.facets())]
    images = review.scores(where="error=glare").images
    found = Predictions.build(
        labels.images, CLASSES, labels.image, labels.cls, labels.xywh, np.ones(len(labels))
    )
    review.select_run(review.add_run(replace(review.run, name="next", source=None, predictions=found)))
    better = review.scores(where="error=glare")
    assert (better.tp, better.fp, better.fn, better.images) == (len(missed), 0, 0, images)


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("tag!=z", "no group tag!=z. There are: tag=a, tag=b=c"),
        ("sky=rain", "image.sky=rain"),
        ("rain", "KEY=VALUE"),
        (["tag=a", "image.sky=sun"], "No image passes"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(review, where, words):
    with pytest.raises(reviewer.InputError, match=words):
        review.scores(where=where)


def test_the_commands_filter_and_gate(review, files, tmp_path, capsys):
    def run(command, *more):
        status = main([command, str(files[0]), "-p", str(files[1]), *map(str, more)])
        return status, capsys.readouterr().out

    gate = "--fail-under", "recall=0.8"
    assert [run("score", *gate, "--where", f"family{way}=phone*")[0] for way in ("", "!")] == [1, 0]
    assert run("score", *gate, "--where", "tag=z")[0] == 2
    wanted, where = review.scores(where="tag=a"), ("--where", "tag=a")
    assert run("report", "-o", tmp_path / "report.json", *where)[0] == 0
    results = [run(command, "--json", *where)[1] for command in ("score", "errors")]
    for result in map(json.loads, (*results, (tmp_path / "report.json").read_text("utf-8"))):
        assert (result["images"], result["ap"], result["where"]) == (5, wanted.ap, ["tag=a"])
    assert "tag=b=c" in [piece["where"] for piece in json.loads(results[1])["slices"]]
    assert "\n5 images" in run("compare", "-p", files[1], *where)[1]
    assert json.loads(run("thresholds", "--json", *where)[1])["images"] == 5
    assert json.loads(run("protocols", "--json", *where)[1])["protocols"][0]["ap"] == wanted.ap
    every, some = (json.loads(run("suspects", "--json", *more)[1]) for more in ((), where))
    assert [] != some == [one for one in every if one["image"] in review.images.names[:5]] != every
