"""Exporting a PyTorch checkpoint with the user's own Ultralytics, in a process of its own.

Loading a checkpoint can run any code. So this program never loads one, and `export` needs the user's consent.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, takewhile
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.files import explained, write_whole
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.inference.modelfile import Checkpoint

_AS_YOLO = "from ultralytics.cfg import entrypoint; entrypoint()"
_QUIET = {"YOLO_AUTOINSTALL": "false", "YOLO_OFFLINE": "true", "PYTHONIOENCODING": "utf-8"}
"""Else Ultralytics installs packages into the user's Python, and goes online."""
_POLL_SECONDS = 0.1
_LINES_SHOWN = 4


def find_program(name: str) -> Path | None:
    """A path, or a command on `PATH`. Links are kept, since they select a Python's environment."""
    return Path(found).absolute() if (found := shutil.which(name)) else None


def target(checkpoint: Checkpoint) -> Path:
    """Beside it, under a name that is free."""
    return next(path for path in _targets(checkpoint) if not os.path.lexists(path))


def earlier_export(checkpoint: Checkpoint) -> Path | None:
    """The last that `export` has written, if it is newer than the checkpoint."""
    last = [None, *takewhile(os.path.isfile, _targets(checkpoint))][-1]
    return last if last and last.stat().st_mtime >= checkpoint.path.stat().st_mtime else None


def _targets(checkpoint: Checkpoint) -> Iterator[Path]:
    stem = checkpoint.path.stem
    names = chain([f"{stem}.onnx"], (f"{stem}-{number}.onnx" for number in count(2)))
    return map(checkpoint.path.with_name, names)


def question(checkpoint: Checkpoint) -> str:
    text = later(
        "{path} is a PyTorch checkpoint, and has to be exported to ONNX. Your own Ultralytics can do that, "
        "and write {name} beside it. Loading a checkpoint can run any code, so agree only if you trust it."
    )
    return tr(text, path=checkpoint.path, name=target(checkpoint).name)


def export(checkpoint: Checkpoint, program: Path, progress: Progress = silent) -> Path:
    """The new ONNX file. `program` is a `yolo` command, or a Python that has Ultralytics."""
    size = [f"imgsz={checkpoint.size[0]}"] if checkpoint.size else []
    start = ["-c", _AS_YOLO] if program.name.lower().startswith("python") else []
    command = [str(program), *start, "export", "model=model.pt", "format=onnx", *size]
    # Ultralytics would overwrite an earlier export beside the checkpoint, so it is given a copy.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        with explained(checkpoint.path):
            shutil.copyfile(checkpoint.path, folder / "model.pt")
        with explained(program):
            status, printed = _run(command, folder, progress)
        if status or not (folder / "model.onnx").is_file():
            lines = re.sub(r"\x1b\[[0-9;]*m", "", printed).strip().splitlines()[-_LINES_SHOWN:]
            text = later("{program} could not export {path}. Its last lines were:\n{lines}")
            raise InputError(tr(text, program=program, path=checkpoint.path, lines="\n".join(lines)))
        with explained(path := target(checkpoint)):
            write_whole(path, (folder / "model.onnx").read_bytes())
    return path


def _run(command: list[str], folder: Path, progress: Progress) -> tuple[int, str]:
    """The exit status and all that was printed. If `progress` raises, the process is ended."""
    with (folder / "log").open("w+", encoding="utf-8", errors="replace") as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | _QUIET,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            while process.returncode is None:
                progress(0, 0)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
        finally:
            process.kill()
            process.wait()
        log.seek(0)
        return process.returncode, log.read()
