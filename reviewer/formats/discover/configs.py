"""The splits that an Ultralytics YAML or a darknet .data file describes."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.shapes import Skeleton
from reviewer.formats.codecs.class_lists import LIST_NAMES, is_yaml, read_names, read_yaml
from reviewer.formats.discover.copies import local_copies, local_copy
from reviewer.formats.discover.sources import (
    LABEL_FOLDERS,
    Part,
    Source,
    is_label_name,
    is_layout_folder,
    is_split,
    labels_for,
    parallel_folders,
    possible_paths,
    written_path,
)
from reviewer.formats.disk import CONFIG_SUFFIXES, Disk, split_suffix
from reviewer.formats.parsing.text_rows import lines_of
from reviewer.formats.registry import FORMATS, recognise
from reviewer.formats.rows import number_or_nan, whole

_SPLIT_KEYS = ("val", "valid", "validation", "test", "train")
_MAX_KEYPOINTS = 10_000


def configs_in(folder: Path, disk: Disk) -> list[Path]:
    """The dataset configurations in a folder: data.yaml alone, if it is there."""
    paths = [folder / name for name in disk.listing(folder)[1] if split_suffix(name)[1] in CONFIG_SUFFIXES]
    paths = [path for path in paths if re.search(r"(?m)\b(names|nc)[\"']?\s*[:=]", disk.sample(path))]
    return [path for path in paths if path.stem.lower() in ("data", "dataset")][:1] or paths


def configured(path: Path, disk: Disk) -> list[Source]:
    """A source for each split that is found."""
    config = read_yaml(path, disk) if is_yaml(path) else _read_darknet(path, disk)
    home = path.parent
    bases = [home, home.parent]
    if isinstance(stated := config.get("path"), str) and stated:
        starts = (home, home.parent, home / "datasets", home.parent / "datasets")
        bases = [*(start / written_path(stated) for start in starts), home, home / written_path(stated).name]
        if written_path(stated).name not in ("", ".."):  # It may count from the top of the project.
            bases += [start / written_path(stated) for start in home.parents[1:3]]
    class_file = path if is_yaml(path) else _existing(config.get("names", ""), bases, home, disk)
    blank = Source("yolo", home, keypoints=_keypoint_shape(config), standard=True)
    sources, absent = [], []
    for split in _SPLIT_KEYS:
        value = config.get(split)
        entries = [e for e in (value if isinstance(value, list) else [value]) if isinstance(e, str)]
        entries = [entry for entry in entries if entry not in ("", "~", "null")]
        found = {entry: _existing(entry, bases, home, disk) for entry in entries}
        absent += [f"{split}: {entry}" for entry, place in found.items() if place is None]
        if places := local_copies([place for place in found.values() if place], home, disk):
            parts = tuple(Part(labels_for(place, disk), place) for place in places if not disk.is_file(place))
            lists = tuple(place for place in places if disk.is_file(place))
            bypassed = next((both for both in places.values() if both), None)
            sources.append(replace(blank, split=split, parts=parts, lists=lists, bypassed=bypassed))
    if class_file and (own := local_copy(class_file, home, disk)[0]) != class_file:
        class_file = own if any(_is_copy(source, disk) for source in sources) else class_file
    return [replace(_in_own_format(s, disk), absent=tuple(absent), class_file=class_file) for s in sources]


def _in_own_format(source: Source, disk: Disk) -> Source:
    """Trainers of rotated boxes keep DOTA's rows under a YOLO configuration, in `labels` or `labelTxt`."""
    if len(source.parts) != 1 or not (part := source.parts[0]).photos:
        return source
    for folder in (part.labels, *parallel_folders(part.photos, ("images",), ("labeltxt",), disk)):
        paths = (
            folder / name for name in disk.listing(folder)[1] if name.endswith(".txt") and is_label_name(name)
        )
        if first := next((path for path in paths if not disk.is_empty(path)), None):
            with suppress(InputError):
                if (name := recognise(first, disk)) and "rotated" in FORMATS[name].shapes:
                    return replace(source, format=name, parts=(replace(part, labels=folder),))
            break
    return source


def _is_copy(source: Source, disk: Disk) -> bool:
    """Whether the labels that are read lie beside the configuration, in place of those that it names."""
    from reviewer.formats.discover.photo_pairing import pair

    with suppress(InputError):
        pairing = pair(source, None, disk)
        return bool(pairing.bypassed) and pairing.folder.is_relative_to(source.root)
    return False


def _keypoint_shape(config: dict[str, Any]) -> tuple[int, int] | None:
    shape = config.get("kpt_shape")
    if not isinstance(shape, list) or len(shape) != 2 or not all(isinstance(side, str) for side in shape):
        return None
    count, step = whole(shape[0]) or 0, whole(shape[1]) or 0
    return (count, step) if 0 < count <= _MAX_KEYPOINTS and step in (2, 3) else None


def class_file_near(folder: Path, disk: Disk) -> Path | None:
    """The class list in a label folder, or above it while the folders are those of a dataset's layout."""
    for _ in range(4):
        files = disk.listing(folder)[1]
        lists = [name for name in files if name.lower() in LIST_NAMES or name.lower().endswith(".names")]
        yamls = [path for path in configs_in(folder, disk) if is_yaml(path)]
        if len(yamls) == 1 or lists:
            return yamls[0] if len(yamls) == 1 else folder / lists[0]
        if not is_layout_folder(folder.name.lower()):
            break
        folder = folder.parent
    return None


def new_class_file(folder: Path, disk: Disk) -> Path:
    """Where a label folder's first class list goes: above the splits, so that they share their ids."""
    for split in (folder, folder.parent):
        if is_split(split.name):
            shared = split.parent.name.lower() in LABEL_FOLDERS
            if shared or sum(map(is_split, disk.listing(split.parent)[0])) > 1:
                return split.parent / "classes.txt"
    return folder / "classes.txt"


def copies_of(class_file: Path, folder: Path, disk: Disk) -> list[Path]:
    """The dataset's other lists of the same names, such as labelImg keeps in each split's label folder."""
    folders = [folder]
    for split in (folder, folder.parent):
        if is_split(split.name):
            others = filter(is_split, disk.listing(split.parent)[0])
            folders += [split.parent, *(split.parent / name / folder.relative_to(split) for name in others)]
    if folder.name.lower() in LABEL_FOLDERS:
        folders.append(folder.parent)
    copies = {class_file.resolve(): class_file}
    for place in folders:
        with suppress(InputError):
            path = class_file_near(place, disk)
            if path and read_names(path, disk) == read_names(class_file, disk):
                copies.setdefault(path.resolve(), path)
    return list(copies.values())[1:]


def _read_darknet(path: Path, disk: Disk) -> dict[str, Any]:
    pairs = (line.partition("=") for line in lines_of(disk.text(path)))
    return {key.strip(): value.strip() for key, _, value in pairs}


def _existing(entry: str, bases: list[Path], home: Path, disk: Disk) -> Path | None:
    """The file or folder that an entry means. A folder of photos may be absent if its labels are there."""
    places = possible_paths(entry, bases, home) if entry else []
    spellings = chain(places, (_in_any_case(place, home, disk) for place in places))
    found = next((place for place in spellings if disk.is_folder(place) or disk.is_file(place)), None)
    return found or next((place for place in places if disk.is_folder(labels_for(place, disk))), None)


def _in_any_case(path: Path, home: Path, disk: Disk) -> Path:
    """A path that was written on Windows may differ in case from the folders under `home`."""
    if path == home or not path.is_relative_to(home):
        return path
    parent = _in_any_case(path.parent, home, disk)
    names = chain(*disk.listing(parent))
    return parent / next((name for name in names if name.lower() == path.name.lower()), path.name)


def skeleton_in(path: Path | None, count: int, disk: Disk) -> Skeleton:
    """For poses of `count` points, with a YAML's `kpt_oks_sigmas` and its first class's `kpt_names`."""
    config = read_yaml(path, disk) if path and is_yaml(path) else {}
    names, stated = config.get("kpt_names"), config.get("kpt_oks_sigmas")
    names = next(iter(names.values()), None) if isinstance(names, dict) else names
    sigmas = [number_or_nan(str(sigma)) for sigma in stated] if isinstance(stated, list) else []
    if stated and (len(sigmas) != count or not all(0 < sigma <= 100 for sigma in sigmas)):
        text = tr(
            "{path}: kpt_oks_sigmas must be {n} numbers above zero, one for each keypoint.",
            path=path,
            n=count,
        )
        raise InputError(text)
    return Skeleton.of(count, "", list(map(str, names)) if isinstance(names, list) else (), (), sigmas)


def keypoints_near(folder: Path, disk: Disk) -> tuple[int, int] | None:
    path = class_file_near(folder, disk)
    return _keypoint_shape(read_yaml(path, disk)) if path and is_yaml(path) else None
