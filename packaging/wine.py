"""Run the tests with Windows' Python and wheels, under Wine. Needs x86-64 Linux and micromamba.

    python packaging/wine.py [ARGS]         run pytest, by default on the whole suite
    python packaging/wine.py python ARGS    run Windows' Python, as in `python -m reviewer doctor`

The first call sets it all up in the folder that REVIEWER_WINE names, or else in build/wine.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from run import FONTS, PINS, ROOT, SetUpError, install_packages, say, step

HOME = Path(os.environ.get("REVIEWER_WINE") or ROOT / "build" / "wine").resolve()
PYTHON, PACKAGES, PREFIX = HOME / "python", HOME / "python" / "Lib" / "site-packages", HOME / "prefix"
PYTHON_VERSION = "3.12"
QT_VERSION = "6.8.3"  # later ones need Windows' own ICU library
SYSTEM_PACKAGES = {"wine": ["wine", "wine64"], "xvfb-run": ["xvfb", "xauth"], "ld": ["binutils"]}
CHINESE_FONTS = "NotoSansCJK-Regular.ttc"

SITE_CUSTOMIZE = '''"""Python does without these two if they are absent, but Wine 8 has stubs that crash."""
import _winapi
import sys

del _winapi.CopyFile2
sys.modules["_wmi"] = None
'''
RANDOM_BYTES = "EXPORTS ProcessPrng = advapi32.SystemFunction036"
"""libvips needs this function of bcryptprimitives.dll, which Wine 8 has only under an older name."""


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def environment() -> dict[str, str]:
    return {
        **os.environ,
        "LANG": "C.UTF-8",
        "PKG_CONFIG": "false",  # or pyvips would be built against this system's libvips
        "PYTHONPATH": on_windows(ROOT),
        "WINEARCH": "win64",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",  # NumPy needs Microsoft's ucrtbase
        "WINEPATH": f"{on_windows(PYTHON)};{on_windows(PYTHON / 'Library' / 'bin')}",
        "WINEPREFIX": str(PREFIX),
    }


def must(*command: str | Path) -> None:
    if not step(command):
        raise SetUpError(f"{command[0]} failed; its messages are above.")


def install_python() -> None:
    if not shutil.which("micromamba"):
        raise SetUpError("Install micromamba, which fetches Windows' Python.")
    source = ["--platform", "win-64", "--channel", "conda-forge", "--override-channels"]
    must("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, *source, f"python={PYTHON_VERSION}")


def install_wheels() -> None:
    """The project's own pins. pip reads their markers for this system, so Windows' colorama is added."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["dev"], "colorama"]
    pins = re.sub(r"((?:PySide6_Essentials|shiboken6)==)\S+", rf"\g<1>{QT_VERSION}", PINS.read_text("utf-8"))
    recipe, installed = "\n".join([pins, *wanted]), PACKAGES / "recipe.txt"
    if installed.exists() and installed.read_text("utf-8") == recipe:
        return
    shutil.rmtree(PACKAGES, ignore_errors=True)
    (chosen := HOME / PINS.name).write_text(pins, "utf-8")
    target = ["--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--only-binary", ":all:"]
    pip, options = [sys.executable, "-m", "pip"], ["--quiet", "--constraint", str(chosen)]
    must(*pip, "wheel", *options, "--no-deps", "--wheel-dir", HOME, "pyvips")  # published only as source
    must(*pip, "install", *options, *target, "--no-compile", "--find-links", HOME, "-t", PACKAGES, *wanted)
    (PACKAGES / "sitecustomize.py").write_text(SITE_CUSTOMIZE)
    (fonts := PACKAGES / "PySide6" / "lib" / "fonts").mkdir(parents=True)  # all that offscreen Qt looks in
    for font in (*FONTS.rglob("DejaVuSans*.ttf"), *FONTS.rglob(CHINESE_FONTS)):
        shutil.copy(font, fonts / f"{font.stem}.ttf")  # and it passes over .ttc files
    installed.write_text(recipe, "utf-8")


def set_up() -> None:
    missing = [name for tool, names in SYSTEM_PACKAGES.items() if not shutil.which(tool) for name in names]
    install_packages(missing, root=os.geteuid() == 0)
    if not all(map(shutil.which, SYSTEM_PACKAGES)):
        raise SetUpError("Install Wine, Xvfb and binutils first.")
    if not (PYTHON / "python.exe").exists():
        install_python()
    install_wheels()
    if not (library := PYTHON / "bcryptprimitives.dll").exists():
        (exports := HOME / "exports.def").write_text(RANDOM_BYTES)
        must("ld", "-m", "i386pep", "--shared", "--entry", "0", "--output", library, exports)
    if not (ready := PREFIX / "ready").exists():
        must("xvfb-run", "--auto-servernum", "sh", "-c", "wine winecfg -v win10 && wineserver --wait")
        ready.touch()


def main(arguments: list[str]) -> int:
    os.environ.update(environment())
    set_up()
    testing = arguments[:1] != ["python"]
    command = ["wine", str(PYTHON / "python.exe"), *(["-m", "pytest"] if testing else [])]
    command += arguments if testing else arguments[1:]
    # Python cannot start with a standard stream that Wine has no Windows handle for, so it gets a pipe.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as relay:
        folder, pipe = ROOT if testing else None, relay.stdin
        return subprocess.call(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except SetUpError as problem:
        say(str(problem))
        sys.exit(2)
