"""Set the project up in .venv, then run it. Needs only Python 3.11 to 3.14.

    python packaging/run.py demo          open the demo; any other arguments also go to `reviewer`
    python packaging/run.py test [ARGS]   run the tests
    python packaging/run.py lint          check style, types and imports
    python packaging/run.py bench [ARGS]  run the benchmarks
    python packaging/run.py bundle        build the stand-alone program in dist/

Set-up speaks on standard error, so that standard output holds only the command's results.
"""

import compileall
import hashlib
import importlib.util
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import traceback
import venv
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from wheels import hand_over, system_pins

if __name__ == "__main__":
    hand_over(__file__)  # here, since an old Python can parse the rest but not run it

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
STATE = VENV / "set-up.json"
PINS = ROOT / "packaging" / "constraints.txt"

LAST_RUNTIME_FOR_CUDA_12 = "onnxruntime-gpu==1.26.0"
NEEDS = {"test": {"dev"}, "lint": {"dev"}, "bench": {"dev", "bench"}, "bundle": {"pyinstaller"}}
SEVERAL_CORES = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
WITHOUT_QT = {
    "lint", "score", "report", "suspects", "compare", "check", "predict", "doctor",
    "protocols", "errors", "thresholds", "convert", "verdicts", "duplicates", "pick",
}  # fmt: skip

# What Qt loads on Linux, and the Debian or Ubuntu package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
FONTS = Path("/usr/share/fonts")


class SetUpError(Exception):
    """Set-up cannot go on; the message says why."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def step(command: Sequence[str | Path]) -> bool:
    """Run one command of the set-up, and tell whether it worked."""
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.call(command, stdout=2, cwd=ROOT, env=environment) == 0


def loads(library: str) -> bool:
    import ctypes  # here, since some builds of Python lack it

    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(qt: bool) -> list[str]:
    """The Debian packages that this Linux system lacks."""
    packages = []
    if not PYTHON.exists() and not importlib.util.find_spec("ensurepip"):
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if qt:
        packages += [package for library, package in QT_LIBRARIES.items() if not loads(library)]
        if not any(FONTS.rglob("*.[ot]t[fc]")):
            packages.append("fonts-dejavu-core")
    return packages


def consents(packages: Sequence[str]) -> bool:
    if os.environ.get("REVIEWER_USE_SUDO") == "1":
        return True
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    say(f"These system packages are missing: {' '.join(packages)}\nInstall them with sudo? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def install_packages(packages: Sequence[str], root: bool) -> None:
    """Install system packages as root or with consent; otherwise say how to."""
    if not packages:
        return
    if not shutil.which("apt-get"):
        say(f"If the window does not open, install your system's equivalents of: {' '.join(packages)}")
        return
    apt = ["apt-get"] if root else ["sudo", "apt-get"]
    update, install = [*apt, "update"], [*apt, "install", "-y", "--no-install-recommends", *packages]
    if root or (shutil.which("sudo") and consents(packages)):
        step(update)  # one dead source fails this, and need not stop the install
        if step(install):
            return
    say(
        f"Some system packages are missing. To install them:\n  {shlex.join(update)} && {shlex.join(install)}"
    )


def cuda_for(report: str, machine: str) -> int | None:
    """The CUDA release that suits every card in nvidia-smi's lines of `driver, compute capability`."""
    cards = re.findall(r"^(\d+)\.[\d.]+, *(\d+\.\d+)", report, re.MULTILINE)
    if not cards:
        return None
    driver, capability = int(cards[0][0]), min(float(card[1]) for card in cards)
    if driver >= 580 and capability >= 7.5:
        return 13
    if driver >= 525 and capability >= 6.0 and machine.lower() in ("x86_64", "amd64"):
        return 12
    return None


def find_gpu(known: dict[str, Any]) -> dict[str, Any]:
    """The driver and its CUDA release. nvidia-smi can take seconds, so it is asked once per driver."""
    program = shutil.which("nvidia-smi")
    if not program:
        return {}
    driver = f"{program} {os.stat(program).st_mtime_ns}"
    if known.get("driver") == driver:
        return known
    query = [program, "--query-gpu=driver_version,compute_cap", "--format=csv,noheader"]
    try:
        report = subprocess.check_output(query, text=True, errors="replace", timeout=30)
    except (OSError, subprocess.SubprocessError):
        say("nvidia-smi reports no usable card, so the GPU set-up stays as it is.")
        return known
    cuda = cuda_for(report, platform.machine())
    if cuda is None:
        say("This NVIDIA driver or card is too old for ONNX Runtime, so models will run on the CPU.")
    return {"driver": driver, "cuda": cuda}


def pins_for(cuda: int | None) -> str:
    pins = system_pins(PINS.read_text(encoding="utf-8"))
    return re.sub(r"onnxruntime-gpu==\S+", LAST_RUNTIME_FOR_CUDA_12, pins) if cuda == 12 else pins


def requirements(needs: set[str], cuda: int | None) -> list[str]:
    """pip's arguments for the project, with the extras and tools that are needed."""
    tools = needs & {"pyinstaller"}
    extras = sorted(needs - tools | ({"cuda"} if cuda else set()))
    return ["--editable", f".[{','.join(extras)}]" if extras else ".", *tools]


def read_state() -> dict[str, Any]:
    if VENV.exists() and not STATE.exists() and any(VENV.iterdir()):
        raise SetUpError(f"{VENV} was not made by this script, which would change it. Move it away first.")
    try:
        return dict(json.loads(STATE.read_bytes()))
    except (OSError, ValueError):
        return {}


def make_environment() -> None:
    say(f"Making {VENV}")
    try:
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SetUpError(f"Could not make {VENV}: {error}") from error
    finally:
        if VENV.is_dir():
            STATE.write_text("{}")  # ours, even if unfinished


def set_up(needs: set[str]) -> None:
    """Bring .venv up to date, doing nothing if it already is."""
    state = read_state()
    gpu = find_gpu(state.get("gpu", {}))
    cuda = gpu.get("cuda")
    base = [str(ROOT), cuda]  # scripts hold their paths, and two CUDA releases overwrite each other's files
    if state.get("base") != base or "recipe" not in state or not PYTHON.exists():
        make_environment()
        state = {"base": base}
        STATE.write_text(json.dumps(state))
    needs = needs | set(state.get("needs", []))
    pins = pins_for(cuda)
    recipe = (ROOT / "pyproject.toml").read_bytes() + f"{pins}{sorted(needs)}".encode()
    wanted = {"base": base, "gpu": gpu, "needs": sorted(needs), "recipe": hashlib.sha256(recipe).hexdigest()}
    if state.get("recipe") != wanted["recipe"]:
        say(f"Installing the project{f' with the CUDA {cuda} libraries' if cuda else ''}")
        chosen = VENV / PINS.name
        chosen.write_text(pins, encoding="utf-8")
        pip: list[str | Path] = [PYTHON, "-m", "pip", "--disable-pip-version-check", "install"]
        if not step([*pip, "--constraint", chosen, *requirements(needs, cuda)]):
            raise SetUpError("pip could not install the project; its messages are above.")
        compileall.compile_dir(ROOT / "reviewer", quiet=2)  # pip does so only for a regular install
    if state != wanted:
        STATE.write_text(json.dumps(wanted))


def task_commands(task: str, arguments: Sequence[str]) -> list[list[str]]:
    """The commands of one of the tasks in `NEEDS`, each led by a program in .venv."""
    return {
        "test": [["python", "-m", "pytest", *(arguments or SEVERAL_CORES)]],
        "lint": [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]],
        "bench": [["python", "-m", "tests.benchmarks", *arguments]],
        "bundle": [["pyinstaller", "--noconfirm", *arguments, "packaging/bundle/reviewer.spec"]],
    }[task]


def main(arguments: list[str]) -> int:
    task = arguments[0] if arguments else ""
    if sys.platform == "linux":
        install_packages(missing_packages(qt=task not in WITHOUT_QT), root=os.geteuid() == 0)
    set_up(NEEDS.get(task, set()))
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", os.defpath)])
    if task in NEEDS:
        commands = task_commands(task, arguments[1:])
        return max(abs(subprocess.call([PROGRAMS / name, *rest], cwd=ROOT)) for name, *rest in commands)
    command = [str(PROGRAMS / "reviewer"), *arguments]
    if os.name != "nt":  # on Windows, exec would return to the shell at once
        os.execv(command[0], command)
    return subprocess.call(command)


def report_crash(error: Exception) -> None:
    """As `reviewer` does, which this script cannot import."""
    where = "No log could be written."
    with suppress(Exception), tempfile.NamedTemporaryFile(
        prefix="reviewer-", suffix=".log", delete=False
    ) as log:
        log.write(traceback.format_exc().encode(errors="backslashreplace"))
        where = f"The details are in {log.name}"
    with suppress(Exception):
        say(f"reviewer: set-up crashed with {type(error).__name__}. {where}")


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except SetUpError as problem:
        with suppress(OSError):
            say(str(problem))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        report_crash(error)
        sys.exit(3)  # not Python's 1, which is a failed gate's
