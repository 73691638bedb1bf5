import importlib
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"
PINS = (PACKAGING / "constraints.txt").read_text(encoding="utf-8")


@pytest.fixture
def on(monkeypatch):
    """wheels.py on a made-up system, whose Python is 3.`minor` and which also has the `installed` ones."""
    monkeypatch.syspath_prepend(PACKAGING)
    wheels = importlib.import_module("wheels")

    def pretend(system, machine, release, minor=12, installed=()):
        def start(command, **options):
            if " ".join(command[:-2]) not in installed:
                raise FileNotFoundError
            return 0

        monkeypatch.setattr(wheels.platform, "system", lambda: system)
        monkeypatch.setattr(wheels.platform, "machine", lambda: machine)
        monkeypatch.setattr(wheels, "release", lambda: release)
        monkeypatch.setattr(wheels, "sys", type(sys)("sys"))
        vars(wheels.sys).update(implementation=sys.implementation, maxsize=2**63, version_info=(3, minor, 0))
        monkeypatch.setattr(wheels.subprocess, "call", start)
        return wheels

    return pretend


@pytest.mark.parametrize(
    ("system", "changed"),
    [
        (("Windows", "AMD64", ()), 0),
        (("Darwin", "arm64", (15, 1)), 0),
        (("Darwin", "arm64", (14, 7)), 4),
        (("Darwin", "x86_64", (15, 1)), 4),
        (("Linux", "x86_64", (2, 35)), 0),
        (("Linux", "x86_64", (2, 31)), 4),
        (("Linux", "aarch64", (2, 35)), 4),
    ],
)
def test_an_older_system_gets_older_pins(on, system, changed):
    assert len(set(on(*system).system_pins(PINS).splitlines()) - set(PINS.splitlines())) == changed


@pytest.mark.parametrize(
    ("system", "found"),
    [
        (("Windows", "AMD64", (), 14), None),
        (("Windows", "AMD64", (), 15, ["py -3.11", "py -3.13"]), ["py", "-3.13"]),
        (("Linux", "x86_64", (2, 35), 8, ["python3.11"]), ["python3.11"]),
        (("Darwin", "x86_64", (15,), 14, ["python3.14", "python3.12"]), ["python3.12"]),
    ],
)
def test_a_python_without_wheels_hands_over_to_the_newest_that_has_them(on, system, found):
    assert on(*system).other_python() == found


@pytest.mark.parametrize(
    ("system", "advice"),
    [
        (("Windows", "AMD64", (), 15), "Install Python 3.14"),
        (("Darwin", "arm64", (13, 6), 14), "Install Python 3.13"),
        (("Darwin", "arm64", (12, 7)), "macOS 13"),
        (("Linux", "x86_64", ()), "glibc 2.28"),
        (("Linux", "riscv64", (2, 40)), "riscv64"),
    ],
)
def test_otherwise_it_says_what_to_install(on, system, advice):
    wheels = on(*system)
    with pytest.raises(wheels.Unsupported, match=advice):
        wheels.other_python()


def test_each_python_is_asked_whether_it_suits():
    ask = [sys.executable, PACKAGING / "wheels.py"]
    assert [subprocess.call([*ask, str(newest)]) for newest in (sys.version_info.minor, 10)] == [0, 1]
