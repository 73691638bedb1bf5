"""Small datasets modelled on public bug reports. Each is read rightly, or refused by name."""

import json
from pathlib import Path

import pytest

from reviewer.cli import main

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(case, command):
        monkeypatch.chdir(CASES / case)
        status = main([*command.split(), "--json"])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else (status, out, err)

    return run


@pytest.mark.parametrize(
    ("case", "command", "expected"),
    [
        ("track-id-no-score", "score ds -p pred", {"tp": 6, "fp": 0, "map50": None}),
        ("xyxy-score-class", "score ds -p pred", {"tp": 6, "map50_95": 1}),
        ("difficult-word", "score ds -p pred --label-layout xyxy", {"labels": 6, "tp": 3, "fp": 0, "fn": 0}),
        ("split-like-stems", "score labels -p pred", {"images": 3, "tp": 6}),
        ("wrong-split", "score ds -p pred.json", {"map50": 1}),
        ("category-name-ignored", "score ds -p pred.json", {"tp": 6}),
        ("boxes-in-input-pixels", "score ds -p pred.json --box-frame stretched:640", {"map50_95": 1}),
        ("repeated-labels", "score . -p pred --protocol ultralytics", {"map50": 0.995, "fn": 0}),
        ("repeated-labels", "score . -p pred", {"tp": 1, "fn": 1}),
        ("runs-folder", "score ds -p runs", {"tp": 6}),
    ],
)
def test_the_right_figures_with_no_caution(run, case, command, expected):
    result = run(case, command)
    assert {name: result[name] for name in expected} == pytest.approx(expected)
    assert result["cautions"] == []


def test_every_photo_type_is_an_image(run):
    result = run("photo-types", "check .")
    assert (result["images"], result["labels"]) == (4, 3)
    assert [finding for finding in result["findings"] if finding["level"] == "warning"] == []


def test_another_frame_is_a_warning_with_its_option(run):
    findings = run("boxes-in-input-pixels", "check ds -p pred.json")["findings"]
    (found,) = (finding for finding in findings if finding["option"] == "--box-frame")
    assert (found["level"], found["choices"]) == ("warning", ["stretched:640", "photo"])
    assert run("boxes-in-input-pixels", "score ds -p pred.json --box-frame photo")["tp"] == 0
    assert run("boxes-in-input-pixels", "score ds -p pred.json")["tp"] == 6


def test_repeated_predictions_are_scored_as_written_and_counted(run):
    result = run("repeated-predictions", "score ds -p pred")
    assert (result["tp"], result["fp"]) == (6, 6)
    assert "repeat another exactly" in result["cautions"][0]
    assert ": 6." in result["cautions"][0]


def test_the_wrong_split_by_choice_leads_with_the_share(run):
    result = run("wrong-split", "score ds -p pred.json --split valid")
    assert result["notes"][0].startswith("Only 0% of confident predictions land on a label")
    assert not any("100%" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("case", "command", "name"),
    [
        ("kitti", "check .", "KITTI"),
        ("kitti", "check label_2", "KITTI"),
        ("kitti", "check label_2/000001.txt", "KITTI"),
        ("visdrone", "check ds", "VisDrone"),
        ("mot", "check .", "MOT"),
        ("lvis", "score lvis_v1_val.json -p pred.json", "LVIS"),
        ("lvis", "check .", "LVIS"),
        ("cvat-project", "check .", "CVAT project"),
        ("createml", "check valid", "CreateML"),
        ("roboflow-keras-txt", "check .", "Keras"),
        ("label-studio-min", "check min.json", "JSON-MIN"),
        ("ndjson", "check d.ndjson", "NDJSON"),
        ("ndjson", "check .", "NDJSON"),
        ("darknet-result-json", "score ds -p result.json", "darknet"),
        ("json-per-image", "score ds -p pred", "JSON list for one image"),
        ("wrong-split", "check pred.json", "predictions"),
    ],
)
def test_a_format_with_no_reader_is_refused_by_name(run, case, command, name):
    status, out, err = run(case, command)
    assert (status, out) == (2, "")
    assert name in err.partition("seems to hold")[2]


def test_what_is_read_in_part_on_request_says_so_first(run):
    assert "LVIS" in run("lvis", "score lvis_v1_val.json -p pred.json --format coco")["cautions"][0]
    result = run("cvat-project", "check . --format cvat")
    assert (result["labels"], result["left_out"]["rows"]) == (6, 0)
