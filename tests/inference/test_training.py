"""Ultralytics' training folders, and exporting their checkpoints with a stand-in for its `yolo`."""

import json
import os
import shutil
import sys
from types import SimpleNamespace

import pytest

import reviewer
from reviewer.cli import main
from reviewer.core.errors import Cancelled
from reviewer.inference import checkpoints
from reviewer.inference.modelfile import Checkpoint
from reviewer.inference.settings import ModelSettings
from tests.inference.graphs import colour_meter

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script with a #! line")


@pytest.mark.parametrize(
    "written",
    [
        "{project}/sets/板/data.yaml",
        "sets/板/data.yaml",
        ".\\sets\\板\\data.yaml",
        "D:\\work\\sets\\板\\data.yaml",
        "/content/drive/sets/板/data.yaml",
    ],
)
def test_the_folder_gives_the_data_and_the_model(trained, written):
    shutil.copy(trained.onnx, trained.weights / "best.onnx")
    trained.name_data(written.format(project=trained.project))
    for given in (trained.folder, trained.folder / "args.yaml"):
        review = reviewer.load(given)
        assert (review.inputs.dataset, review.run.name, len(review.images)) == (trained.data, "train2", 60)
        assert review.scores().map50 > 0.85


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"data: /gone/data.yaml", "/gone/data.yaml, which is not there"),
        (b"data: [\xff", "damaged"),
        (b"", "damaged"),
    ],
)
def test_data_that_is_not_found_is_named_and_the_folder_is_still_a_model(trained, content, message):
    shutil.copy(trained.onnx, trained.weights / "best.onnx")
    shutil.copy(trained.data, trained.project / "data.yaml")
    (trained.folder / "args.yaml").write_bytes(content)
    with pytest.raises(reviewer.InputError, match=message):
        reviewer.load(trained.folder)
    assert reviewer.load(trained.data, model=trained.folder).scores().map50 > 0.85


def test_a_dynamic_export_runs_at_the_size_of_its_training(trained):
    colour_meter(trained.weights / "best.onnx", ("batch", 3, "height", "width"))
    assert "--input-size 320x320" in " ".join(
        reviewer.load(trained.folder, model_settings=ModelSettings(layout="yolov8")).run.options
    )


def test_a_checkpoint_is_exported_only_with_consent(trained, yolo, capsys):
    assert main(["score", str(trained.folder)]) == 2
    assert "--export-with" in capsys.readouterr().err
    assert not yolo.log.exists()
    assert main(["score", str(trained.folder), "--export-with", "yolo", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["map50"] > 0.85
    assert yolo.log.read_text() == "export model=model.pt format=onnx imgsz=320 false"
    assert (
        main(
            ["score", str(trained.data), "--model", str(trained.weights / "best.pt"), "--export-with", "yolo"]
        )
        == 0
    )
    assert sorted(os.listdir(trained.weights)) == ["best.onnx", "best.pt"]


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("\n", 2)])
def test_a_terminal_is_asked(trained, yolo, monkeypatch, capsys, answer, status):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, readline=lambda: answer))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["score", str(trained.data), "--model", str(trained.weights / "best.pt")]) == status
    assert "can run any code" in capsys.readouterr().err
    assert yolo.log.exists() == (not status)


def test_an_export_from_before_the_last_training_is_neither_used_nor_replaced(trained, yolo):
    old = colour_meter(trained.weights / "best.onnx")
    os.utime(old, (0, 0))
    content = old.read_bytes()
    with pytest.raises(Checkpoint) as refused:
        reviewer.load(trained.folder)
    assert checkpoints.export(refused.value, yolo.path).name == "best-2.onnx"
    assert old.read_bytes() == content
    assert reviewer.load(trained.folder).scores().map50 > 0.85


def test_a_python_without_ultralytics_says_so(trained, tmp_path):
    python = tmp_path / "python3"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S -E "$@"')
    python.chmod(0o755)
    with pytest.raises(reviewer.InputError, match="No module named 'ultralytics'"):
        checkpoints.export(Checkpoint(trained.weights / "best.pt"), python)
    assert os.listdir(trained.weights) == ["best.pt"]


def test_cancelling_ends_the_export(trained, yolo):
    yolo.path.write_text(f"#!/bin/sh\necho $$ > {yolo.log}\nexec sleep 600")

    def cancel(done, total):
        if yolo.log.exists() and yolo.log.read_text():
            raise Cancelled

    with pytest.raises(Cancelled):
        checkpoints.export(Checkpoint(trained.weights / "best.pt"), yolo.path, cancel)
    with pytest.raises(ProcessLookupError):
        os.kill(int(yolo.log.read_text()), 0)
