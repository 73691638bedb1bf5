"""The user's writable copy of the bundled example."""

import shutil
import tempfile
from pathlib import Path

from reviewer.core.files import patiently
from reviewer.core.paths import data_dir, resource


def demo_copy() -> tuple[Path, Path]:
    """The copy's dataset and model. It is made once, so edits to it are kept; delete it to start afresh."""
    folder = data_dir() / "demo"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            source = resource("demo")
            for file in filter(Path.is_file, source.rglob("*")):  # without the installed files' permissions
                target = Path(scratch, "demo", file.relative_to(source))
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
            patiently(lambda: Path(scratch, "demo").rename(folder))
    return folder / "data.yaml", folder / "detector.onnx"
