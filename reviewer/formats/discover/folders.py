"""The splits in a folder that no configuration describes."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.formats.discover.sources import (
    LABEL_FOLDERS,
    PHOTO_FOLDERS,
    Part,
    Source,
    has_photos,
    is_label_file,
    is_photo,
    is_split,
    labels_for,
    parallel_folders,
    split_of,
    split_of_folder,
    without_split,
    written_path,
)
from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.options.inputs import Inputs, absolute
from reviewer.formats.registry import FORMATS, SUFFIXES, recognise, suffixes_of

_SNIFFED = 200
"""Files of one suffix that are looked into, in each folder."""


def scan(folder: Path, inputs: Inputs, disk: Disk) -> list[Source]:
    """The label files under a folder; else those of its label folder; else its photos, with no labels yet."""
    sources = _labels_under(folder, inputs, disk)
    if not sources and not has_photos(folder, disk):
        return _empty_label_folders(folder, disk)
    near = folder.name.lower() in PHOTO_FOLDERS or folder.parent.name.lower() in PHOTO_FOLDERS
    for other in (
        parallel_folders(folder, PHOTO_FOLDERS, (*LABEL_FOLDERS, "label_2"), disk)
        if near and not sources
        else []
    ):
        sources += [source for source in _labels_under(other, inputs, disk) if source.parts]
    if sources:
        return sources + _unlabelled_splits(folder, sources, disk)
    return _unlabelled(folder, disk)


def _empty_label_folders(folder: Path, disk: Disk) -> list[Source]:
    """Text labels with no photos, whose rows have all been removed."""
    paths = [folder / name for name in disk.files(folder, (".txt",)) if is_label_file(folder, name, disk)]
    if not paths or any(map(disk.sample, paths)):
        return []
    groups = defaultdict(list)
    for member in dict.fromkeys(path.parent for path in paths):
        groups[_label_root(folder, member, [], "yolo")].append(member)
    return [_per_image_source("yolo", folder, root, members, disk) for root, members in groups.items()]


def _unlabelled_splits(folder: Path, labelled: list[Source], disk: Disk) -> list[Source]:
    """The splits of photos that lie beside labelled YOLO splits."""
    if not all(FORMATS[one.format].bare_rows and one.split and one.parts[0].photos for one in labelled):
        return []
    known = {source.split for source in labelled}
    return [source for source in _unlabelled(folder, disk) if source.split and source.split not in known]


def _unlabelled(folder: Path, disk: Disk, split: str = "") -> list[Source]:
    """Photos as empty YOLO splits, laid out so that saved labels are found again."""
    folders, files = disk.listing(folder)
    if not any(map(is_photo, files)):
        inner = [name for name in folders if is_split(name) or name == "images"]
        inner = [name for name in inner if has_photos(folder / name, disk)]
        if inner:
            found = (_unlabelled(folder / name, disk, name if is_split(name) else split) for name in inner)
            return [replace(source, root=folder) for source in chain(*found)]
    labels = labels_for(folder, disk)
    root = folder if labels == folder else labels.parent
    split = split or split_of_folder(labels)
    return [Source("yolo", root, split, parts=(Part(labels, folder),), unlabelled=True)]


def _labels_under(folder: Path, inputs: Inputs, disk: Disk) -> list[Source]:
    """Files with scores are predictions, and count only if there are no others."""
    sources: dict[bool, list[Source]] = {False: [], True: []}
    groups: dict[tuple[str, Path], dict[Path, bool]] = defaultdict(dict)
    for prefix, files in disk.walk(folder):
        here = folder / prefix
        if "/runs/" in f"/{prefix}" or (prefix and any(map(here.is_relative_to, inputs.predictions))):
            continue  # Predictions, and the settings in YOLO's output folder, may look like labels.
        for name, path, scored in label_files_in(here, files, disk):
            if inputs.format not in (None, name) or FORMATS[name].predictions_only:
                continue
            if FORMATS[name].per_image:
                groups[name, _label_root(folder, here, files, name)][here] = scored
            elif path not in inputs.predictions:
                sources[scored] += sources_in(name, folder, path, disk)
    sources[False] += _other_splits(folder, sources[False], inputs, disk)
    for (name, root), members in groups.items():
        source = _per_image_source(name, folder, root, list(members), disk)
        laid_out = source.split and parallel_folders(root, LABEL_FOLDERS, PHOTO_FOLDERS, disk)
        scored = all(members.values()) and not laid_out
        if not (scored or all(members.values())):  # A subfolder of predictions does not add images.
            source = _per_image_source(name, folder, root, [m for m in members if not members[m]], disk)
        sources[scored] += _image_sets(source, disk) if FORMATS[name].image_sets else [source]
    return sources[False] or sources[True]


def sources_in(name: str, root: Path, file: Path, disk: Disk) -> list[Source]:
    """The splits in one label file. If it is damaged, reading it will say how."""
    subsets = [""]
    with suppress(InputError):
        subsets = FORMATS[name].splits(file, disk)
    return [Source(name, root, subset or split_of(file), file, subset) for subset in subsets]


def _other_splits(folder: Path, found: list[Source], inputs: Inputs, disk: Disk) -> list[Source]:
    """Files named like the label files of other splits, so that a damaged one is not passed over."""
    known = {
        source.place.relative_to(folder).as_posix(): source
        for source in found
        if source.split and not source.subset
    }
    alike = {without_split(name): source for name, source in known.items()}
    names = disk.files(folder, {source.place.suffix.lower() for source in known.values()}) if known else []
    paths = {folder / name: alike.get(without_split(name)) for name in names if name not in known}
    return [
        replace(source, split=split_of(path), file=path)
        for path, source in paths.items()
        if source and split_of(path) and path not in inputs.predictions
    ]


def _per_image_source(name: str, opened: Path, root: Path, members: list[Path], disk: Disk) -> Source:
    """`members` are the folders under `root` that hold label files."""
    subfolders = dict.fromkeys("".join(f"{p}/" for p in member.relative_to(root).parts) for member in members)
    part = Part(root, _photos_for(root, members, name, disk), tuple(subfolders))
    return Source(name, opened, split_of_folder(root), parts=(part,))


def label_files_in(folder: Path, files: list[str], disk: Disk) -> list[tuple[str, Path, bool]]:
    """The format and path of a folder's label files, and whether they have scores.

    A format with a file for each image appears once.
    """
    by_suffix = defaultdict(list)
    for file in files:
        if (suffix := split_suffix(file)[1]) in SUFFIXES and is_label_file(folder, file, disk):
            by_suffix[suffix].append(file)
    found: list[tuple[str, Path, bool]] = []
    for suffix, names in by_suffix.items():
        filled = (folder / file for file in names if not disk.is_empty(folder / file))
        blank = True
        for path in islice(filled, _SNIFFED):
            try:
                name, sample = recognise(path, disk), disk.sample(path)
            except InputError:
                continue
            blank &= not sample
            if name and sample and '"caption"' not in sample:
                found.append((name, path, FORMATS[name].has_scores(sample)))
                if FORMATS[name].per_image:
                    break
        if blank and suffix == ".txt" and "labels" in (folder.name, folder.parent.name):
            found.append(("yolo", folder / names[0], False))  # Nothing but background, or damage.
    return found


def _label_root(opened: Path, folder: Path, files: list[str], name: str) -> Path:
    """The top of the tree of label files that `folder` belongs to."""
    upwards = [path for path in (folder, *folder.parents) if path.is_relative_to(opened)]
    for path in upwards:
        if (path.parent if is_split(path.name) else path).name.lower() in (
            *LABEL_FOLDERS,
            FORMATS[name].label_folder or "labels",
        ):
            return path
    base = next((path for path in upwards if is_split(path.name)), opened)
    return base if folder == base or any(map(is_photo, files)) else upwards[upwards.index(base) - 1]


def _photos_for(root: Path, members: list[Path], name: str, disk: Disk) -> Path | None:
    if any(any(map(is_photo, disk.listing(member)[1])) for member in members):
        return root
    named = root.name.lower() in LABEL_FOLDERS or root.parent.name.lower() in LABEL_FOLDERS
    guesses = parallel_folders(root, LABEL_FOLDERS if named else (root.name.lower(),), PHOTO_FOLDERS, disk)
    if FORMATS[name].label_folder:  # As in labels/100k/val.
        guesses += parallel_folders(root, LABEL_FOLDERS, PHOTO_FOLDERS, disk)
    if photo_in := FORMATS[name].photo_in:
        first = next(file for file in disk.listing(members[0])[1] if file.lower().endswith(suffixes_of(name)))
        if stated := re.search(photo_in, disk.sample(members[0] / first)):
            guesses.append(absolute(members[0] / written_path(stated[1]).parent))
    if any(map(is_photo, disk.listing(root.parent)[1])) and named:
        guesses.append(root.parent)
    return next((guess for guess in guesses if has_photos(guess, disk)), None)


def _image_sets(source: Source, disk: Disk) -> list[Source]:
    """A dataset's splits, without VOC's lists for one class.

    KITTI's lists lie above `training/`, and its test list is of other photos with the same names.
    """
    above = source.place.parent.name == "training" and FORMATS[source.format].label_folder
    sets = source.place.parents[bool(above)] / "ImageSets"
    paths = [folder / name for folder in (sets / "Main", sets) for name in disk.listing(folder)[1]]
    paths = [path for path in paths if is_split(path.stem) and disk.sample(path)]
    paths = [path for path in paths if not (above and path.stem.startswith("test"))]
    listed = [replace(source, split=path.stem, image_set=path) for path in paths]
    return [*listed, replace(source, split="all")] if listed else [source]
