"""New splits of a dataset's own files: a list of photos for each, and the YAML that Ultralytics trains on."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from reviewer.core.arrays import Ints
from reviewer.core.errors import InputError
from reviewer.core.files import creating
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note, count_note
from reviewer.formats.codecs.class_lists import is_yaml, read_yaml, yaml_scalar
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk
from reviewer.formats.export.writers import lines, yolo_config

_KEPT_SETTINGS = ("kpt_shape", "flip_idx", "kpt_names", "kpt_oks_sigmas", "channels")


def write_image_lists(dataset: Dataset, splits: Mapping[str, Ints], folder: Path) -> list[Note]:
    """The lists hold absolute paths, since Ultralytics' releases differ on any that leads out of `folder`."""
    paths, files = dataset.images.paths, {split: _file_name(split) for split in splits}
    if len({name.lower() for name in files.values()}) < len(files):
        files = {split: f"{at}-{name}" for at, (split, name) in enumerate(files.items(), 1)}
    listed = [row for rows in splits.values() for row in rows]
    if broken := next((paths[row] for row in listed if len(paths[row].splitlines()) > 1), ""):
        raise InputError(
            tr("{path} has a line break in its name, so no list can hold it.", path=repr(broken))
        )
    lost = sum(not _is_trainable(dataset, row) for row in listed)
    with creating(folder) as temporary:
        temporary.mkdir()
        for split, rows in splits.items():
            (temporary / files[split]).write_bytes(b"".join(os.fsencode(paths[row]) + b"\n" for row in rows))
        if not lost:
            settings = [f"path: {yaml_scalar(folder.as_posix())}", *_settings(dataset)]
            (temporary / "data.yaml").write_bytes(
                lines(yolo_config(files, settings, dataset.origin.declared))
            )
    text = later(
        "Only the lists are written, with no data.yaml, since Ultralytics would not find the labels of these "
        "photos: {n}. To get one, export all the splits as YOLO with their photos, and repair that copy."
    )
    return count_note(lost, "no-yaml", text, "warning")


def _file_name(split: str) -> str:
    return re.sub(r"[^\w-]+", "_", split) + ".txt"


def _is_trainable(dataset: Dataset, image: int) -> bool:
    """Whether its labels are YOLO's rows, in the file that Ultralytics reads for its photo."""
    split, row = dataset.home(image)
    style = split.origin.style
    if (
        split.origin.format != "yolo"
        or style.by_name
        or (style.layout, style.units) != ("cxcywh", "fractions")
    ):
        return False
    beside = f"{os.sep}labels{os.sep}".join(split.images.paths[row].rsplit(f"{os.sep}images{os.sep}", 1))
    expected, own = beside.rpartition(".")[0] + ".txt", split.image_key(row)[0]
    try:
        return expected == own or os.path.samefile(expected, own)
    except OSError:
        return not (os.path.exists(expected) or os.path.exists(own))


def _settings(dataset: Dataset) -> list[str]:
    """The lines of the dataset's own YAML that training needs, besides its splits and classes."""
    path, points = Path(dataset.origin.class_file), dataset.origin.style.keypoints
    config = read_yaml(path, Disk(dataset.origin.encoding)) if is_yaml(path) and path.is_file() else {}
    config |= {"kpt_shape": list(map(str, points))} if points else {}
    return [f"{key}: {_flow(config[key])}" for key in _KEPT_SETTINGS if config.get(key)]


def _flow(value: object, depth: int = 2) -> str:
    """On one line. The reader gives every scalar as text, and its aliases can nest without end."""
    if not depth and not isinstance(value, str):
        return "null"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item, depth - 1)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_flow(item, depth - 1) for item in value) + "]"
    return str(value) if re.fullmatch(r"[\d.]+", str(value)) else yaml_scalar(str(value))
