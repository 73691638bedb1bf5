"""What every command shares: mistakes on the command line, and streams that fail."""

import io
import json
import os
import subprocess
import sys

import pytest

from reviewer import cli
from reviewer.cli import main


@pytest.fixture
def inputs(tmp_path):
    """One label, whose class name would colour a terminal, and a run that finds it."""
    box = {"id": 1, "image_id": 1, "category_id": 1, "bbox": [0, 0, 20, 20]}
    labels = {
        "images": [{"id": 1, "file_name": "x.jpg", "width": 200, "height": 200}],
        "categories": [{"id": 1, "name": "a\x1b[31m"}],
        "annotations": [box],
    }
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    (tmp_path / "unlabelled.json").write_text(json.dumps(labels | {"annotations": []}))
    (tmp_path / "run.json").write_text(json.dumps([{**box, "score": 0.9}]))
    return [str(tmp_path / "labels.json"), "-p", str(tmp_path / "run.json")]


def test_a_mistyped_command_lists_the_commands(inputs, capsys):
    assert main(["scroe", *inputs]) == 2
    assert "score, report" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["score", "errors", "thresholds", "protocols"])
def test_a_second_run_is_not_passed_over(inputs, capsys, command):
    assert main([command, *inputs, *inputs[1:]]) == 2
    assert "takes one run" in capsys.readouterr().err


def test_a_model_option_is_not_passed_over(inputs, capsys):
    assert main(["score", *inputs, "--nms-iou", "0.3"]) == 2
    assert "only to --model" in capsys.readouterr().err


def test_a_name_cannot_steer_the_terminal(inputs, capsys, tmp_path):
    assert main(["errors", *inputs, "--only", "b"]) == 2
    assert "a?[31m" in capsys.readouterr().err
    assert main(["report", *inputs, "-o", str(tmp_path / "a.md")]) == 0
    assert b"\x1b" not in (tmp_path / "a.md").read_bytes()


def test_a_gate_on_every_class_fails_without_labels(inputs, tmp_path):
    gate = ["--fail-under", "*:ap=0.5"]
    assert main(["score", *inputs, *gate]) == 0
    assert main(["score", str(tmp_path / "unlabelled.json"), *inputs[1:], *gate]) == 1


def test_a_closed_pipe_does_not_pass_a_failed_gate(inputs):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "reviewer", "score", *inputs, "--fail-under", "tp=2"]
    ended = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert ended.returncode != 0
    assert b"Traceback" not in ended.stderr


def test_it_runs_without_a_console(inputs, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["score", *inputs, "--json"]) == 0
    sys.stdout.close()


def test_ctrl_c_while_starting_ends_quietly(monkeypatch):
    def interrupted(name):
        raise KeyboardInterrupt

    monkeypatch.setattr(cli, "import_module", interrupted)
    assert main(["score"]) == 130


def test_output_redirected_on_a_gbk_console_has_plain_signs_and_safe_json(inputs, tmp_path, monkeypatch):
    labels = tmp_path / "labels.json"
    labels.write_text(labels.read_text().replace(r"a\u001b[31m", "安全帽 −2 m²"), "utf-8")

    def printed(*arguments):
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "gbk"))
        assert main(["score", *inputs, *arguments]) == 0
        return sys.stdout.buffer.getvalue().decode("gbk")

    assert "安全帽 -2 m^2" in printed()
    assert "安全帽 −2 m²" in str(json.loads(printed("--json")))
