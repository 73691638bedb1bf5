"""The folder that Ultralytics writes a training run to, such as `runs/detect/train`."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr

ARGUMENTS = "args.yaml"
_MAX_BYTES = 1 << 20
_COPYING_SECONDS = 300
"""Files that were copied together can be this far apart in time."""


@dataclass(frozen=True)
class Training:
    folder: Path
    data: str
    """The dataset's YAML, as it was given to the training; "" if that cannot be read."""
    size: tuple[int, int] | None
    """The input's height and width."""

    def dataset(self) -> Path | None:
        """Training was started somewhere above the folder. The two may have moved together since."""
        written = PureWindowsPath(self.data)  # It takes both kinds of slash.
        parts = written.parts[bool(written.anchor) :]
        # One name alone, such as data.yaml, says too little to be looked for in another place.
        tails = [parts[start:] for start in range(len(parts) - 1)] if written.anchor else [parts]
        places = [base.joinpath(*tail) for tail in tails for base in (self.folder, *self.folder.parents)]
        exact = [Path(self.data)] if Path(self.data).is_absolute() else []
        return next((Path(os.path.abspath(place)) for place in exact + places if os.path.isfile(place)), None)

    def missing_dataset(self) -> InputError:
        text = later(
            "{folder} was trained on {data}, which is not there. Open the dataset itself, and give this "
            "folder as its model."
        )
        if not self.data:
            text = later(
                "The args.yaml of {folder} is damaged, or is not UTF-8. Open the dataset itself, and give "
                "this folder as its model."
            )
        return InputError(tr(text, folder=self.folder, data=self.data))

    def weights(self) -> Path:
        """The newest export of the best weights, or their checkpoint if training has gone on since."""
        for stem in ("best", "last"):
            files = [*self.folder.glob(f"weights/{stem}*.onnx"), *self.folder.glob(f"weights/{stem}.pt")]
            if files := [file for file in files if file.is_file()]:
                return max(files, key=lambda f: f.stat().st_mtime - _COPYING_SECONDS * (f.suffix == ".pt"))
        raise InputError(
            tr("{folder} has no best.onnx or best.pt in its weights folder.", folder=self.folder)
        )


def training_folder(path: str | os.PathLike[str] | None) -> Path | None:
    """The folder, if `path` is one or its `args.yaml`. Given in place of a dataset, it is the model too."""
    if path is None:
        return None
    folder = Path(os.path.abspath(os.path.expanduser(path)))
    folder = folder.parent if folder.name == ARGUMENTS else folder
    return folder if os.path.isfile(folder / ARGUMENTS) and os.path.isdir(folder / "weights") else None


def read_training(path: Path) -> Training | None:
    """None unless it is a `training_folder`."""
    if not (folder := training_folder(path)):
        return None
    import yaml

    file, arguments = folder / ARGUMENTS, None
    with suppress(OSError, yaml.YAMLError, RecursionError), file.open("rb") as stream:
        arguments = yaml.load(stream.read(_MAX_BYTES), yaml.BaseLoader)
    arguments = arguments if isinstance(arguments, dict) else {}
    data, given = arguments.get("data"), arguments.get("imgsz")
    sides = [side for side in (given if isinstance(given, list) else [given]) if isinstance(side, str)]
    # Ultralytics trains on squares of the longest side, rounded up to a multiple of the stride.
    longest = max((int(side) for side in sides if side.isdecimal() and len(side) < 6), default=0)
    return Training(
        folder, data if isinstance(data, str) else "", (-(-longest // 32) * 32,) * 2 if longest else None
    )
