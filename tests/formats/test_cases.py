"""Small datasets modelled on public bug reports. Each is read rightly."""

import base64
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import reviewer
from reviewer.cli import main
from tests.formats.samples import load, write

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
        ("lvis", "score lvis_v1_val.json -p pred.json", {"protocol": "lvis", "map50_95": 1, "fp": 0}),
        ("lvis", "score lvis_v1_val.json -p pred.json --protocol coco", {"map50_95": 0.5}),
        ("darknet-result-json", "score ds -p result.json", {"tp": 6, "map50_95": 1}),
        ("json-per-image", "score ds -p pred", {"tp": 6, "map50_95": 1}),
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


READ = [  # What is opened, its format, how many labels and images it has, and its first box.
    ("kitti", "KITTI", 3, 1, (100, 60, 200, 150)),
    ("kitti/label_2", "KITTI", 3, 1, (100, 60, 200, 150)),
    ("kitti/image_2", "KITTI", 3, 1, (100, 60, 200, 150)),
    ("kitti/label_2/000001.txt", "KITTI", 3, 1, (100, 60, 200, 150)),
    ("visdrone/ds", "VisDrone", 6, 3, (100, 60, 200, 150)),
    ("mot", "MOT", 3, 2, (100, 60, 80, 200)),
    ("mot/gt/gt.txt", "MOT", 3, 2, (100, 60, 80, 200)),
    ("lvis", "LVIS", 2, 2, (10, 10, 50, 50)),
    ("cvat-project", "CVAT", 2, 2, (40, 10, 260, 80)),
    ("createml/valid", "CreateML", 1, 1, (8, 8, 32, 42)),
    ("roboflow-keras-txt/valid", "Keras YOLO", 1, 1, (8, 8, 32, 42)),
    ("label-studio-min/min.json", "Label Studio JSON-MIN", 1, 1, (64, 48, 128, 96)),
    ("ndjson/d.ndjson", "Ultralytics NDJSON", 1, 1, (256, 192, 128, 96)),
    ("ndjson", "Ultralytics NDJSON", 1, 1, (256, 192, 128, 96)),
]


@pytest.mark.parametrize(("case", "title", "labels", "images", "box"), READ)
def test_each_format_is_read_with_its_photos_and_no_warning(case, title, labels, images, box):
    dataset = load(CASES / case)
    assert (dataset.format_title, len(dataset.labels), len(dataset.images)) == (title, labels, images)
    assert dataset.labels.xywh[0] == pytest.approx(box)
    assert all(dataset.images.paths) != case.startswith(("lvis", "label-studio", "ndjson"))
    assert [note.text for note in dataset.notes if note.level == "warning"] == []


def test_what_kitti_visdrone_and_mot_ignore(tmp_path):
    rows = "Car -1 -1 -10 610 110 650 150 -1 -1 -1 -1000 -1000 -1000 -10 0.9"
    scores = reviewer.load(CASES / "kitti", write(tmp_path, {"000001.txt": rows})).scores()
    assert (scores.predictions, scores.fp, scores.fn) == (1, 0, 2)
    assert load(CASES / "kitti").labels.classes == ("Car", "Pedestrian", "DontCare")
    assert load(CASES / "visdrone/ds").labels.class_counts() == {"pedestrian": 3, "people": 3}
    assert load(CASES / "mot").labels.difficult.tolist() == [False, False, True]


def test_a_cvat_project_has_its_subsets_with_their_own_photos_and_shapes():
    dataset = load(CASES / "cvat-project", split="all")
    assert dataset.split_names == ("Validation", "Train")
    photos = [
        Path(path).relative_to(CASES / "cvat-project/images").as_posix() for path in dataset.images.paths
    ]
    assert photos == [
        "Validation/blue.jpg",
        "Validation/frame_000000.jpg",
        "Train/frame_000000.jpg",
        "Train/red.jpg",
    ]
    assert dataset.labels.xywh[:, 0] == pytest.approx([40, 30, 10, 20, 370, 500])


def test_a_box_past_the_edge_is_cut_for_yolo(tmp_path):
    assert (
        main(["convert", str(CASES / "box-past-the-edge"), "--to", "yolo", "-o", str(tmp_path / "out")]) == 0
    )
    (file,) = (tmp_path / "out").rglob("a.txt")
    assert np.loadtxt(file)[0] == pytest.approx([0, 0.5, 150 / 480, 1, 100 / 480], abs=1e-6)


def test_resized_labelme_shapes_are_still_what_labelme_needs(tmp_path):
    review = reviewer.load(shutil.copytree(CASES / "labelme-shapes", tmp_path / "set"))
    for row, (x, y, width, height) in enumerate(review.labels.xywh.tolist()):
        review.change_label(row, box=(x, y, width + 20, height + 10))
    review.save()
    mask, turned = json.loads((tmp_path / "set/a.json").read_text())["shapes"]
    (x1, y1), (x2, y2) = mask["points"]
    assert (
        Image.open(io.BytesIO(base64.b64decode(mask["mask"]))).size == (x2 - x1 + 1, y2 - y1 + 1) == (81, 51)
    )
    sides = np.diff([*turned["points"], turned["points"][0]], axis=0)
    assert (turned["shape_type"], *(sides[:3] * sides[1:]).sum(axis=1).round(1)) == (
        "oriented_rectangle",
        0,
        0,
        0,
    )


@pytest.mark.parametrize(
    "path", ["wrong-split/pred.json", "darknet-result-json/result.json", "json-per-image/pred/a.json"]
)
def test_predictions_are_not_opened_as_labels(run, path):
    status, out, err = run("", f"check {path}")
    assert (status, out) == (2, "")
    assert "seems to hold predictions" in err
