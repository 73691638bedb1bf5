"""A crash has a status of its own, and a log instead of a traceback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from reviewer.cli import COMMANDS, console, main, score
from reviewer.core.errors import InputError
from tests.formats import samples as s

ROOT = Path(__file__).parents[2]
START = ROOT / "packaging" / "bundle" / "start.py"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and C library")


@pytest.fixture
def scoring(tmp_path):
    s.write(tmp_path, {"labels.json": s.coco_file(), "p.json": s.results()})
    return ["score", str(tmp_path / "labels.json"), "-p", str(tmp_path / "p.json")]


@pytest.fixture
def python(tmp_path):
    """Run Python where the modules in `tmp_path` take the place of the installed ones."""

    def python(*arguments, **streams):
        environment = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}", "TMPDIR": str(tmp_path)}
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        return subprocess.run([sys.executable, *arguments], env=environment, encoding="utf-8", **streams)

    return python


def raising(error):
    def fail(*_):
        raise error

    return fail


def logged(message):
    """The content of the log that a one-line message names."""
    (line,) = message.splitlines()
    return Path(line.partition("The details are in ")[2]).read_text(encoding="utf-8")


def with_score_doing(statement):
    return "\n".join(
        [
            "import ctypes, sys, threading, time",
            "from reviewer.cli import program, score",
            f"score.run = lambda args: ({statement}, 0)[1]",
            "sys.exit(program())",
        ]
    )


@pytest.mark.parametrize(
    "error",
    [KeyError(1), MemoryError(), RecursionError(), SystemExit("text"), SystemExit(1), GeneratorExit()],
)
def test_any_exception_is_a_crash(scoring, monkeypatch, capsys, error):
    monkeypatch.setattr(score, "run", raising(error))
    assert main(scoring) == 3
    log = logged(capsys.readouterr().err)
    assert "in fail" in log
    assert type(error).__name__ in log


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_guarded(command, monkeypatch, capsys):
    monkeypatch.setattr(f"reviewer.cli.{command}.configure", raising(ValueError("planted")))
    assert main([command]) == 3
    assert "planted" in logged(capsys.readouterr().err)


def test_a_failure_while_explaining_bad_input_is_a_crash(scoring, monkeypatch, capsys):
    monkeypatch.setattr(score, "run", raising(InputError("bad")))
    monkeypatch.setattr(console, "printable", raising(ValueError("planted")))
    assert main(scoring) == 3
    assert "planted" in logged(capsys.readouterr().err)


def test_a_log_that_cannot_be_written_changes_only_the_message(scoring, monkeypatch, capsys, home, tmp_path):
    monkeypatch.setattr(score, "run", raising(ValueError("planted")))
    (home / "data").touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert main(scoring) == 3
    assert "planted" in logged(capsys.readouterr().err)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    assert main(scoring) == 3
    assert capsys.readouterr().err == "reviewer: crashed with ValueError. No log could be written.\n"


@pytest.mark.parametrize("start", [("-m", "reviewer"), (START,)], ids=["module", "bundle"])
def test_a_dependency_that_cannot_be_imported(python, scoring, tmp_path, start):
    (tmp_path / "numpy.py").write_text("raise ImportError('DLL load failed')")
    ended = python(*start, *scoring)
    assert ended.returncode == 3
    assert "DLL load failed" in logged(ended.stderr)


def test_a_bundle_that_lacks_the_program(python, tmp_path):
    (tmp_path / "reviewer.py").touch()
    ended = python(shutil.copy(START, tmp_path), "score")
    assert ended.returncode == 3
    assert "ModuleNotFoundError" in logged(ended.stderr)


def test_a_thread_that_dies_does_not_pass_for_success(python, scoring):
    dying = "(thread := threading.Thread(target=lambda: 1 / 0)).start(), thread.join()"
    ended = python("-c", with_score_doing(dying), *scoring)
    assert ended.returncode == 3
    assert "ZeroDivisionError" in logged(ended.stderr)


@linux_only
def test_a_native_library_that_exits_with_1(python, scoring):
    assert python("-c", with_score_doing("ctypes.CDLL(None).exit(1)"), *scoring).returncode == 3


def test_the_other_statuses_stay(python, scoring, tmp_path):
    outliving = "threading.Thread(target=time.sleep, args=[0.2]).start()"
    assert python("-c", with_score_doing(outliving), *scoring).returncode == 0
    helped = python("-m", "reviewer", "score", "--help")
    assert (helped.returncode, "--fail-under" in helped.stdout) == (0, True)
    assert python("-m", "reviewer", *scoring, "--fail-under", "tp=99").returncode == 1
    assert python("-m", "reviewer", *scoring, "--no-such-option").returncode == 2
    assert main(["report", *scoring[1:], "-o", str(tmp_path / "p.json" / "report.md")]) == 2


@linux_only
def test_a_full_standard_error_is_no_failed_gate(python, scoring):
    with open("/dev/full", "w") as full:
        assert python("-m", "reviewer", "score", "gone", stderr=full).returncode == 2
        assert python("-c", with_score_doing("1 / 0"), *scoring, stderr=full).returncode == 3


@pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores on Linux"
)
def test_the_work_of_a_forked_child_that_dies_is_done_again(python, scoring, tmp_path):
    rows = [{"image_id": 1, "category_id": 1, "bbox": [i % 99, 0, 5, 5], "score": 0.5} for i in range(60_000)]
    (tmp_path / "p.json").write_text(json.dumps(rows))
    script = """
import os, sys
from reviewer.cli import program
os.register_at_fork(after_in_child=lambda: (os.write(2, b"died"), os.kill(os.getpid(), 9)))
sys.exit(program())
"""
    ended = python("-c", script, *scoring, "--json", "--class-ids", "id", "--box-layout", "xywh")
    assert (ended.returncode, ended.stderr[:4], json.loads(ended.stdout)["fp"]) == (0, "died", len(rows))
