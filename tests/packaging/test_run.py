import importlib.util
import io
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(os.name == "nt", reason="uses shell scripts as programs")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """run.py in a checkout of its own, with an empty PATH, recording its commands in `steps`."""
    for name in ("packaging/run.py", "packaging/wheels.py", "packaging/constraints.txt", "pyproject.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    monkeypatch.syspath_prepend(ROOT / "packaging")
    spec = importlib.util.spec_from_file_location("run", tmp_path / "packaging/run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    def create(folder, **options):
        shutil.rmtree(folder, ignore_errors=True)
        module.PROGRAMS.mkdir(parents=True)
        module.PYTHON.touch()

    module.steps = []
    module.step = lambda command: module.steps.append([str(word) for word in command]) or True
    monkeypatch.setattr(module.venv, "create", create)
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.delenv("REVIEWER_USE_SUDO", raising=False)
    return module


def program(path, script=""):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def driver(run, script, installed_at):
    program(run.ROOT / "path/nvidia-smi", script)
    os.utime(run.ROOT / "path/nvidia-smi", (installed_at, installed_at))


@pytest.mark.parametrize(
    ("report", "machine", "cuda"),
    [
        ("580.178.04, 9.0\n", "x86_64", 13),
        ("581.29, 12.0\r\n", "AMD64", 13),
        ("580.65.06, 7.5\n", "aarch64", 13),
        ("575.64.03, 8.9\n", "x86_64", 12),
        ("525.60.13, 8.6\n", "x86_64", 12),
        ("580.178.04, 7.0\n", "x86_64", 12),
        ("580.178.04, 8.6\n580.178.04, 6.1\n", "x86_64", 12),
        ("570.86.15, 9.0\n", "aarch64", None),
        ("520.61.05, 8.6\n", "x86_64", None),
        ("550.54.14, 5.0\n", "x86_64", None),
        ("540.4.0, [N/A]\n", "aarch64", None),
        ("", "x86_64", None),
    ],
)
def test_the_cuda_release_suits_the_driver_and_the_oldest_card(run, report, machine, cuda):
    assert run.cuda_for(report, machine) == cuda


def test_pip_runs_only_when_something_changed(run):
    run.set_up(set())
    run.set_up(set())
    run.set_up({"dev"})
    run.set_up(set())
    with (run.ROOT / "pyproject.toml").open("a") as file:
        file.write("# changed\n")
    run.set_up(set())
    run.set_up({"pyinstaller"})
    asked = [command[command.index("--editable") + 1 :] for command in run.steps]
    assert asked == [["."], [".[dev]"], [".[dev]"], [".[dev]", "pyinstaller"]]


def test_a_failed_install_is_tried_again(run):
    working, run.step = run.step, lambda command: False
    with pytest.raises(run.SetUpError, match="pip"):
        run.set_up(set())
    run.step = working
    run.set_up(set())
    assert len(run.steps) == 1


def test_somebody_elses_environment_is_left_alone(run):
    run.VENV.mkdir()
    (run.VENV / "pyvenv.cfg").write_text("mine")
    with pytest.raises(run.SetUpError, match="not made by this script"):
        run.set_up(set())
    assert [path.name for path in run.VENV.iterdir()] == ["pyvenv.cfg"]


@posix_only
def test_the_gpu_set_up_follows_the_driver(run, monkeypatch):
    monkeypatch.setattr(run.platform, "machine", lambda: "x86_64")
    pins, leftover = run.VENV / "constraints.txt", run.VENV / "cuda-12-library"
    driver(run, "echo 550.54.14, 8.6", installed_at=1)
    run.set_up(set())
    assert run.steps[-1][-1] == ".[cuda]"
    assert "onnxruntime-gpu==1.26.0" in pins.read_text().split()
    leftover.touch()

    driver(run, "echo 580.178.04, 8.6", installed_at=1)  # the same file, so not asked again
    run.set_up(set())
    driver(run, "exit 18", installed_at=2)  # upgraded, but not yet rebooted
    run.set_up(set())
    assert len(run.steps) == 1

    driver(run, "echo 580.178.04, 8.6", installed_at=2)
    run.set_up(set())
    assert run.steps[-1][-1] == ".[cuda]"
    assert pins.read_text() == run.system_pins(run.PINS.read_text())
    assert not leftover.exists()


def test_missing_libraries_and_fonts_are_named_as_packages(run, tmp_path):
    run.set_up(set())
    run.FONTS = tmp_path / "fonts"
    run.QT_LIBRARIES = {"libnot-installed.so.1": "libnot-installed1"}
    assert run.missing_packages(qt=True) == ["libnot-installed1", "fonts-dejavu-core"]
    assert run.missing_packages(qt=False) == []
    (run.FONTS / "truetype").mkdir(parents=True)
    (run.FONTS / "truetype/any.ttf").touch()
    run.loads = lambda library: True
    assert run.missing_packages(qt=True) == []


@posix_only
@pytest.mark.parametrize(
    ("root", "terminal", "answer", "installer"),
    [
        (True, False, "", "apt-get"),
        (False, True, "y\n", "sudo apt-get"),
        (False, True, "\n", None),
        (False, False, "y\n", None),
    ],
)
def test_system_packages_need_root_or_consent(run, monkeypatch, capsys, root, terminal, answer, installer):
    program(run.ROOT / "path/apt-get")
    program(run.ROOT / "path/sudo")
    stdin = io.StringIO(answer)
    stdin.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stdin", stdin)
    run.install_packages(["libegl1"], root)
    install = "install -y --no-install-recommends libegl1"
    expected = [f"{installer} update", f"{installer} {install}"] if installer else []
    assert [" ".join(command) for command in run.steps] == expected
    assert (f"sudo apt-get {install}" in capsys.readouterr().err) == (installer is None)


def test_other_distributions_are_told_what_is_missing(run, capsys):
    run.install_packages(["libegl1"], root=True)
    assert not run.steps
    assert "libegl1" in capsys.readouterr().err


@posix_only
def test_arguments_folder_and_status_pass_through(run, tmp_path_factory):
    run.set_up(set())
    program(run.PROGRAMS / "reviewer", 'pwd -P; printf "%s\\n" "$@"; exit 1')
    elsewhere = tmp_path_factory.mktemp("elsewhere").resolve()
    command = [sys.executable, run.__file__, "score", "my 数据"]
    result = subprocess.run(command, cwd=elsewhere, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stdout.splitlines()) == (1, [str(elsewhere), "score", "my 数据"])


@posix_only
def test_a_crash_in_set_up_is_logged_and_is_no_failed_gate(run, tmp_path, monkeypatch):
    run.set_up(set())
    run.PINS.write_bytes(b"\xff")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    result = subprocess.run([sys.executable, run.__file__, "score"], capture_output=True, encoding="utf-8")
    (log,) = tmp_path.glob("reviewer-*.log")
    assert (result.returncode, result.stderr.splitlines()[-1].endswith(str(log))) == (3, True)
    assert "Traceback" in log.read_text()
    assert "Traceback" not in result.stderr


@posix_only
def test_lint_runs_every_check_and_fails_if_one_does(run, capfd):
    run.set_up({"dev"})
    for name, status in {"ruff": 0, "mypy": 1, "lint-imports": 0}.items():
        program(run.PROGRAMS / name, f"echo {name}; exit {status}")
    assert run.main(["lint"]) == 1
    assert capfd.readouterr().out.split() == ["ruff", "ruff", "mypy", "lint-imports"]


def test_every_dependency_is_pinned_to_a_version_that_the_project_allows(run):
    lines = [line for line in run.PINS.read_text().splitlines() if line and not line.startswith("#")]
    pins = {canonicalize_name(pin.name): next(iter(pin.specifier)) for pin in map(Requirement, lines)}
    assert {pin.operator for pin in pins.values()} == {"=="}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            assert pins[canonicalize_name(wanted.name)].version in wanted.specifier
