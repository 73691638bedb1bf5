"""Run the tests with the lowest version of each dependency that pyproject.toml allows.

    python3.11 packaging/oldest.py [ARGS]    the arguments go to pytest

It makes build/oldest afresh each time. Use the oldest Python, since old releases lack wheels for new ones.
"""

import os
import subprocess
import sys
import tomllib
import venv

from run import PYTHON, ROOT, VENV, step

FOLDER = ROOT / "build" / "oldest"


def main(arguments: list[str]) -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lowest = [requirement.replace(">=", "==", 1) for requirement in project["dependencies"]]
    venv.create(FOLDER, clear=True, symlinks=os.name != "nt", with_pip=True)
    python = FOLDER / PYTHON.relative_to(VENV)
    if not step([python, "-m", "pip", "install", "--quiet", "--editable", ".[dev]", *lowest]):
        return 2
    return subprocess.call([python, "-m", "pytest", *arguments], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
