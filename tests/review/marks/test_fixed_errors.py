"""Which errors marked "model wrong" another run has fixed, in the API, the commands and the reports."""

import csv
import json
import random

import pytest

import reviewer
from reviewer.analysis.comparison.marked import Outcome
from reviewer.analysis.examples import error_examples
from reviewer.cli import main
from reviewer.core.geometry import as_box
from tests.gui import shaped

LABEL, ASIDE, AWAY = [20, 20, 60, 60], [55, 20, 60, 60], [200, 100, 40, 40]
RIGHT = (1, [21, 20, 60, 60])
# An image has one cat at LABEL. Each case is the (class, box) predictions of two runs, and whether the
# second has fixed the errors of the first.
CASES = {
    "found": ([], [RIGHT], True),
    "missed again": ([], [], False),
    "found only as a dog": ([], [(2, LABEL)], False),
    "ghost gone": ([RIGHT, (2, AWAY)], [RIGHT], True),
    "ghost moved a little": ([RIGHT, (2, AWAY)], [RIGHT, (2, [204, 102, 40, 40])], False),
    "ghost renamed": ([RIGHT, (2, AWAY)], [RIGHT, (1, AWAY)], False),
    "another ghost": ([RIGHT, (2, AWAY)], [RIGHT, (2, [300, 10, 40, 40])], True),
    "class mended": ([(2, LABEL)], [RIGHT], True),
    "class wrong, then blind": ([(2, LABEL)], [], False),
    "box mended": ([(1, ASIDE)], [RIGHT], True),
    "box poor, then blind": ([(1, ASIDE)], [], False),
    "duplicate gone": ([RIGHT, (1, [24, 20, 60, 60])], [RIGHT], True),
    "close duplicate kept": ([RIGHT, (1, [20.3, 20, 60, 60])], [RIGHT, (1, [26, 20, 60, 60])], False),
    "exact duplicate kept": ([RIGHT, (1, LABEL)], [RIGHT, (1, LABEL)], False),
}
FIXED = sum(fixed for *_, fixed in CASES.values())


def mark_errors(review, iou=0.5):
    scores = review.scores(iou)
    errors, labels, predictions = error_examples(scores), scores.scorer.labels, scores.scorer.predictions
    rows = zip(errors.label.tolist(), errors.prediction.tolist(), strict=True)
    targets = [
        (int(t.image[row]), int(t.cls[row]), as_box(t.xywh[row]), t.shapes.record(row) if t.shapes else None)
        for t, row in ((labels, label) if label >= 0 else (predictions, fp) for label, fp in rows)
    ]
    review.set_verdict(targets, "model wrong", scores=scores)
    return targets


@pytest.fixture
def files(tmp_path):
    """The dataset and its two runs, with every error of the first marked."""
    order = random.Random(0).sample(list(CASES), len(CASES))
    dataset = {
        "images": [
            {"id": i, "file_name": f"{n}.jpg", "width": 400, "height": 200} for i, n in enumerate(order)
        ],
        "categories": [{"id": 1, "name": "cat"}, {"id": 2, "name": "dog"}],
        "annotations": [
            {"id": i + 1, "image_id": i, "category_id": 1, "bbox": LABEL} for i in range(len(order))
        ],
    }
    (tmp_path / "set").mkdir()
    paths = [tmp_path / name for name in ("set/labels.json", "old.json", "new.json")]
    paths[0].write_text(json.dumps(dataset))
    for run, path in enumerate(paths[1:]):
        rows = [
            {"image_id": image, "category_id": cls, "bbox": box, "score": 0.9 - place / 10}
            for image, name in enumerate(order)
            for place, (cls, box) in enumerate(CASES[name][run])
        ]
        path.write_text(json.dumps(rows))
    review = reviewer.load(paths[0], paths[1])
    mark_errors(review)
    review.set_verdict([("found.jpg", "cat", LABEL)], "model wrong", "=Behind a <b>fence")
    review.set_verdict([("found.jpg", "dog", AWAY)], "unsure")
    review.tag_errors([("found.jpg", "cat", LABEL)], "遮挡")
    review.tag_images(["found.jpg", "missed again.jpg"], "night")
    review.save()
    return paths


@pytest.fixture
def review(files):
    return reviewer.load(files[0], files[1:])


@pytest.fixture
def command(files, capsys):
    def run(name, runs, *options):
        inputs = [part for at in runs for part in ("-p", str(files[1 + at]))]
        status = main([name, str(files[0]), *inputs, *map(str, options)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in options and out else out, err

    return run


def by_case(review, scores):
    found, entries = review.outcomes(scores), review.verdict_list().model_wrong.entries
    assert found.marked == len(CASES)
    return {review.images.names[entries[row].image][:-4]: Outcome(found.outcome[row]) for row in found.errors}


def test_each_kind_of_error_is_fixed_only_by_getting_it_right(review):
    assert set(by_case(review, review.scores(run=0)).values()) == {Outcome.STILL_WRONG}
    expected = {name: Outcome.FIXED if fixed else Outcome.STILL_WRONG for name, (*_, fixed) in CASES.items()}
    assert by_case(review, review.scores(run=1)) == expected


def test_a_verdict_follows_its_label_through_edits_and_removing_it_fixes_nothing(review):
    ids = {
        review.images.names[image][:-4]: i
        for image, i in zip(review.labels.image, review.labels.ids, strict=True)
    }
    review.remove_label(int(ids["missed again"]))
    review.change_label(int(ids["found only as a dog"]), cls="dog")
    review.change_label(int(ids["found"]), box=AWAY)
    found = by_case(review, review.scores(run=1))
    assert [found[name] for name in ("missed again", "found only as a dog", "found")] == [
        Outcome.LABEL_GONE,
        Outcome.FIXED,
        Outcome.STILL_WRONG,
    ]


def test_an_image_that_is_not_covered_is_not_fixed(review):
    scores = review.scores(run=1).within(~review.images.named("ghost gone"))
    assert by_case(review, scores)["ghost gone"] == Outcome.NOT_COVERED


@pytest.mark.parametrize("kind", [shaped.masks, shaped.keypoints, shaped.rotated])
def test_a_run_fixes_none_of_its_own_errors_under_any_shape(kind, tmp_path):
    review = reviewer.load(*kind(tmp_path / "set"))
    assert mark_errors(review, 0.99)
    found = review.outcomes(review.scores(0.99))
    assert found.count(Outcome.STILL_WRONG) == found.marked > 0


def test_compare_counts_lists_and_gates(command):
    status, out, _ = command("compare", (0, 1), "--json", "--min-fixed", FIXED / len(CASES))
    found = out["runs"][0]["marked_errors"]
    assert (status, found["marked"], found["fixed"], found["fixed_in_baseline"]) == (0, len(CASES), FIXED, 0)
    kinds = {row["image"][:-4]: (row["error"], row["b"]) for row in found["errors"]}
    assert [kinds[name] for name in ("found", "ghost renamed", "class mended")] == [
        ("fn", "fixed"),
        ("fp", "still_wrong"),
        ("fn_and_fp", "fixed"),
    ]
    status, out, err = command("compare", (0, 1), "--min-fixed", 0.5)
    assert status == 1
    assert f"new fixes {FIXED} of {len(CASES)} errors" in out
    assert "asks for 50%" in err
    assert f"new gets {FIXED} of them right" in command("compare", (1, 0))[1]


@pytest.mark.parametrize(("where", "expected"), [("tag=night", (2, 1)), ("error=遮挡", (1, 1))])
def test_a_filter_limits_the_marked_errors(command, where, expected):
    found = command("compare", (0, 1), "--json", "--where", where)[1]["runs"][0]["marked_errors"]
    assert (found["marked"], found["fixed"]) == expected


def test_the_gate_refuses_a_bad_share_one_run_and_a_review_without_marks(command, review, tmp_path):
    for share in ("0", "80", "nan"):
        assert "a share above 0" in command("compare", (0, 1), "--min-fixed", share)[2]
    assert "needs two runs" in command("report", (0,), "-o", tmp_path / "r.md", "--min-fixed", 1)[2]
    review.set_verdict([(one.image, one.cls, one.box) for one in review.verdicts], None)
    review.save()
    status, _, err = command("compare", (0, 1), "--min-fixed", 0.1)
    assert status == 2
    assert "there are none" in err


@pytest.mark.parametrize(
    ("options", "images"),
    [
        (["--verdict", "unsure"], ["found"]),
        (["--search", "FENCE behind"], ["found"]),
        (["--search", "遮挡"], ["found"]),
        (["--tag", "night", "--class", "cat"], ["found", "missed again"]),
        (["--tag", "night", "--outcome", "still_wrong"], ["missed again"]),
        (["--search", "nowhere"], []),
    ],
)
def test_verdicts_are_filtered_and_searched(command, options, images):
    assert [row["image"][:-4] for row in command("verdicts", (1,), "--json", *options)[1]] == images


def test_verdicts_are_listed_without_a_run_and_a_misspelt_filter_is_refused(command):
    status, out, _ = command("verdicts", ())
    assert status == 0
    assert "=Behind a <b>fence" in out
    for options in (["--tag", "nihgt"], ["--class", "cow"], ["--outcome", "fixed"]):
        assert command("verdicts", (), *options)[0] == 2


def test_reports_say_what_is_fixed_hold_the_tags_and_gate(command, tmp_path):
    paths = {kind: tmp_path / f"r.{kind}" for kind in ("html", "md", "json", "csv", "xlsx")}
    outputs = [part for path in paths.values() for part in ("-o", path)]
    assert command("report", (0, 1), *outputs, "--min-fixed", 1)[0] == 1
    for kind in ("html", "md"):
        text = paths[kind].read_text("utf-8")
        assert f"new fixes {FIXED} of {len(CASES)} errors" in text
        assert "Behind a" in text
        assert "<b>fence" not in text
    report = json.loads(paths["json"].read_bytes())
    assert [(run["run"], run["fixed"]) for run in report["fixed_errors"]] == [("old", 0), ("new", FIXED)]
    assert [row["b"] for row in report["marked_errors"]] == ["still_wrong"] * (len(CASES) - FIXED) + [
        "fixed"
    ] * FIXED
    assert {row["image"] for row in report["per_image"] if row["tags"]} == {"found.jpg", "missed again.jpg"}
    assert [row["comment"] for row in report["verdicts"] if row["tags"] == "遮挡"] == ["=Behind a <b>fence"]

    assert command("report", (0,), "-o", paths["csv"])[0] == 0
    rows = list(csv.DictReader(paths["csv"].read_text("utf-8-sig").splitlines()))
    tagged = {row["image"]: (row["tags"], row["image_tags"]) for row in rows if row["image_tags"]}
    assert tagged == {"found.jpg": ("遮挡", "night"), "missed again.jpg": ("", "night")}
    assert command("report", (0, 1), "-o", paths["md"], "--name", "mended", "--min-fixed", 1)[0] == 0
