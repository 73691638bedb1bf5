import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from reviewer.cli import main

PAIRS = {
    "ppe": ("ppe", "ppe/predictions.json"),
    "coco-val50/yolov8n": ("coco-val50", "coco-val50/predictions/yolov8n.json"),
    "coco-val50/yolox-nano": ("coco-val50", "coco-val50/predictions/yolox-nano.json"),
    "published/cocoapi": ("published/cocoapi/instances.json", "published/cocoapi/results.json"),
}


@pytest.fixture
def pair(tmp_path):
    """Class "a" is found; class "b:c" is missed."""
    boxes = [{"id": i, "image_id": 1, "category_id": i, "bbox": [50 * i, 0, 20, 20]} for i in (1, 2)]
    labels = {
        "images": [{"id": 1, "file_name": "x.jpg", "width": 200, "height": 200}],
        "categories": [{"id": 1, "name": "a"}, {"id": 2, "name": "b:c"}],
        "annotations": boxes,
    }
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    (tmp_path / "run.json").write_text(json.dumps([{**boxes[0], "score": 0.9}]))
    return [str(tmp_path / "labels.json"), "-p", str(tmp_path / "run.json")]


def test_every_expected_figure(data, capsys):
    for name, expected in json.loads((data / "expected.json").read_text()).items():
        dataset, predictions = PAIRS[name]
        assert main(["score", str(data / dataset), "-p", str(data / predictions), "--json"]) == 0
        figures = json.loads(capsys.readouterr().out)
        for key, value in expected.items():
            assert figures[key] == pytest.approx(value, abs=1e-9), (name, key)


def test_a_live_model_on_real_photos(data, capsys):
    assert (
        main(["score", str(data / "coco-val50"), "--model", str(data / "models/yolov8n.onnx"), "--json"]) == 0
    )
    assert json.loads(capsys.readouterr().out)["map50_95"] == pytest.approx(0.4246, abs=0.003)


def test_the_table_names_its_protocol_and_thresholds(pair, capsys):
    assert main(["score", *pair, "--protocol", "voc", "--iou", "0.6"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "1 images; protocol voc; IoU 0.6; confidence 0.25"
    assert lines[6].split()[:8] == ["All", "classes", "2", "1", "0", "1", "100.0", "50.0"]


@pytest.mark.parametrize(
    ("gate", "status", "said"),
    [
        ("map50=0.5", 0, ""),
        ("map50=0.8", 1, "failed: map50 is 0.5; needs 0.8"),
        ("a:recall=1", 0, ""),
        ("b:c:precision=0.1", 1, "precision of b:c is undefined"),
        ("*:ap=0.4", 1, "ap of b:c is 0"),
        ("z:ap=0.4", 2, "the classes are: a, b:c"),
    ],
)
def test_quality_gates(pair, capsys, gate, status, said):
    assert main(["score", *pair, "--fail-under", gate]) == status
    assert said in capsys.readouterr().err


@pytest.mark.parametrize("gate", ["map50=80", "map=0.8", "map50=high", "map50=nan", "fp=3"])
def test_a_gate_that_makes_no_sense_is_refused(pair, gate):
    with pytest.raises(SystemExit, match="2"):
        main(["score", *pair, "--fail-under", gate])


def test_protocols_side_by_side(pair, capsys):
    assert main(["protocols", *pair, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [row["map50"] for row in result["protocols"]] == pytest.approx(
        [0.5, 0.5, 0.5, 0.4975, 0.4975, 0.5]
    )
    assert [step["change"]["map50"] for step in result["steps"]] == pytest.approx([0, 0.0025, 0, 0, 0])
    assert main(["protocols", *pair]) == 0
    assert "+0.25" in capsys.readouterr().out


@pytest.mark.parametrize("command", [["score"], ["report", "-o", "out.html"], []])
def test_a_wrong_path_gives_one_message_that_names_it(pair, capsys, command, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for arguments in (["nowhere", *pair[1:]], [pair[0], "-p", "nowhere"], [pair[0], "--model", "nowhere"]):
        assert main([*command, *arguments]) == 2
        (message,) = capsys.readouterr().err.splitlines()
        assert "nowhere" in message


def test_a_half_written_file_is_named(pair, capsys):
    Path(pair[2]).write_text('[{"image_id": 1, "bb')
    assert main(["score", *pair]) == 2
    assert "run.json" in capsys.readouterr().err


def test_scoring_and_reporting_never_load_qt(pair, tmp_path):
    report = ["report", *pair, "-o", str(tmp_path / "out.html")]
    script = "import sys; from reviewer.cli import main; "
    script += f"print(main({['score', *pair]}), main({report}), 'PySide6' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("0 0 False\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_demo_prints_scores_and_writes_a_report(home):
    bare = {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"
    }
    done = subprocess.run(
        [sys.executable, "-m", "reviewer", "demo"], capture_output=True, text=True, env=bare, check=True
    )
    assert "no display" in done.stderr
    assert "60 images; protocol coco" in done.stdout
    assert (home / "data" / "demo-report.html").stat().st_size > 100_000
