import json
import shutil

import openpyxl
import pytest

import reviewer
from reviewer.cli import leakage, main
from tests.analysis.copies.scenes import leaky


@pytest.fixture
def run(tmp_path, capsys):
    """Runs a command on the leaky dataset, and gives its status, output and errors."""
    results = leaky(tmp_path / "set")

    def run(command, *options):
        predictions = [] if command == "duplicates" else ["-p", str(results)]
        return main([command, str(tmp_path / "set"), *predictions, *map(str, options)]), *capsys.readouterr()

    return run


def test_json_lists_the_pairs_and_how_their_labels_differ(run):
    answer = json.loads(run("duplicates", "--json")[1])
    assert [[pair[key] for key in ("a", "b", "split_a", "split_b", "kind")] for pair in answer["pairs"]] == [
        ["v0.png", "t0.png", "val", "train", "copy"],
        ["v1.png", "t1.png", "val", "train", "copy"],
    ]
    assert [pair["labels"]["only_b"] for pair in answer["pairs"]] == [0, 1]
    assert answer["leaked"] == ["v0.png", "v1.png"]


def test_a_training_split_with_no_labels_is_searched_too(run, tmp_path):
    shutil.rmtree(tmp_path / "set" / "labels" / "train")
    _, output, _ = run("duplicates")
    assert "in training: 2 of 6." in output
    assert "only in" not in output


@pytest.mark.parametrize("command", ["duplicates", "score"])
def test_the_gate_counts_leaks_and_never_passes_on_photos_it_could_not_read(run, tmp_path, command):
    assert [run(command, "--max-leaked", bound)[0] for bound in ("1", "2", "33%", "34%")] == [1, 0, 1, 0]
    (tmp_path / "set" / "images" / "train" / "t5.png").write_bytes(b"damaged")
    status, _, errors = run(command, "--max-leaked", "2")
    assert (status, "t5.png" in errors) == (2, True)
    assert run(command, "--max-leaked", "2", "--allow-left-out")[0] == 0


@pytest.mark.parametrize("command", ["duplicates", "score"])
@pytest.mark.parametrize("train", ["[images/train, images/gone]", "list.txt"])
def test_the_gate_never_passes_on_training_photos_that_were_not_found(run, tmp_path, command, train):
    (tmp_path / "set" / "list.txt").write_text("./images/train/t5.png\n./images/train/gone.png\n")
    (tmp_path / "set" / "data.yaml").write_text(f"train: {train}\nval: images/val\nnames: [cat, dog]\n")
    status, _, errors = run(command, "--max-leaked", "2")
    assert (status, "gone" in errors.splitlines()[-1]) == (2, True)


def test_the_gate_needs_a_training_split(run):
    status, _, errors = run("duplicates", "--split", "val", "--max-leaked", "0")
    assert (status, "needs a training split" in errors) == (2, True)


def test_score_looks_only_when_asked_whatever_the_cache_holds(run):
    asked = json.loads(run("score", "--json", "--leakage")[1])
    assert (asked["recall"], asked["without_leaked"]["recall"], asked["without_leaked"]["leaked"]) == (
        0.5,
        0.25,
        2,
    )
    assert "without_leaked" not in json.loads(run("score", "--json")[1])
    assert json.loads(run("score", "--json", "--where", "leaked=no")[1])["recall"] == 0.25


def test_reports_give_the_score_without_the_leaks(run, tmp_path, monkeypatch):
    run(
        "report",
        *(word for kind in ("html", "md", "json", "xlsx") for word in ("-o", tmp_path / f"r.{kind}")),
    )
    report = json.loads((tmp_path / "r.json").read_bytes())
    assert (report["without_leaked"]["recall"], report["findings"][0]["kind"]) == (0.25, "leakage")
    assert "25.0 without the leaked photos" in (tmp_path / "r.html").read_text("utf-8")
    assert "| Without the leaked photos |" in (tmp_path / "r.md").read_text("utf-8")
    rows = [row[:2] for row in openpyxl.load_workbook(tmp_path / "r.xlsx")["Summary"].values]
    assert dict(rows[[row[0] for row in rows].index("Without the leaked photos") :])["Recall"] == 0.25
    monkeypatch.setattr(leakage, "UNASKED", 13)
    assert "Add --leakage" in run("report", "-o", tmp_path / "r.json")[2]
    assert json.loads((tmp_path / "r.json").read_bytes())["without_leaked"] is None


def test_leaked_photos_are_a_slice(run):
    slices = json.loads(run("errors", "--json")[1])["slices"]
    assert [(one["name"], one["recall"]) for one in slices if one["by"] == "leaked"] == [
        ("yes", 1),
        ("no", 0.25),
    ]


def test_repair_writes_into_a_new_folder_only(run, tmp_path):
    assert run("duplicates", "--repair", tmp_path / "new")[0] == 0
    assert main(["duplicates", str(tmp_path / "new"), "--max-leaked", "0"]) == 0
    assert run("duplicates", "--repair", tmp_path / "new")[0] == 2


def test_in_python_the_group_follows_the_splits_and_the_pairs_follow_edits(tmp_path):
    review = reviewer.load(tmp_path / "set", leaky(tmp_path / "set"))
    assert review.copies is None
    assert review.scores(where="leaked=yes").images == 2
    review.add_label("v1.png", "no", (240, 36, 32, 24))
    review.show_splits("train")
    assert review.copies.disagreement(1).total == 0
    review.show_splits("train", "val")
    assert review.subset("leaked=no").images.sum() == 4
