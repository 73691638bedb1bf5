"""From a folder, a configuration or a label file to the splits that it holds."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import later, tr
from reviewer.core.training import read_training
from reviewer.formats.discover.folders import scan, sources_in
from reviewer.formats.discover.sources import (
    LABEL_FOLDERS,
    Source,
    is_photo,
    split_in,
    split_rank,
    without_split,
)
from reviewer.formats.disk import CONFIG_SUFFIXES, Disk, split_suffix
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.registry import FORMATS, recognise, usual_format
from reviewer.formats.unsupported import refuse_foreign


def discover(inputs: Inputs, disk: Disk) -> list[Source]:
    """The splits, all of one format and with distinct names, the preferred one first."""
    path = inputs.dataset
    if training := read_training(path):
        raise training.missing_dataset()
    if disk.is_folder(path):
        sources = _in_folder(path, inputs, disk)
    elif disk.is_file(path):
        sources = _from_file(path, inputs, disk)
    else:
        raise InputError(tr("There is no file or folder at {path}.", path=path))
    sources = [source for source in sources if inputs.format in (None, source.format)]
    formats = sorted({source.format for source in sources})
    if not formats:
        from reviewer.formats.discover.unread_files import nothing_found

        raise nothing_found(path, inputs, disk)
    if len(formats) > 1:
        text = later("{path} holds labels in several formats. Choose one with --format: {choices}.")
        raise AmbiguousInput(tr(text, path=path, choices=", ".join(formats)), "format", formats)
    names = Counter(source.split for source in sources)
    sources = [
        s if names[s.split] == 1 and (s.split or len(sources) == 1) else _named_by_path(s) for s in sources
    ]
    return sorted(sources, key=_preference)


def choose(sources: list[Source], inputs: Inputs) -> Source:
    """The one split that `inputs` names, else the preferred one."""
    names = [source.split for source in sources]
    if inputs.split:
        wanted = inputs.split[0].lower()
        alike = [source for source in sources if _abbreviates(wanted, source.split)]
        if found := [source for source in sources if source.split.lower() == wanted] or alike:
            return found[0]
        if names == [""]:
            raise InputError(tr("{path} has no splits, so leave out --split.", path=inputs.dataset))
    elif len(sources) == 1 or _preference(sources[0]) != _preference(sources[1]):
        return sources[0]
    text = later("Choose one of these in {path} with --split: {choices}.")
    raise AmbiguousInput(tr(text, path=inputs.dataset, choices=", ".join(names)), "split", names)


def _abbreviates(wanted: str, split: str) -> bool:
    """As "test" does "instances_test2017". All names of the validation split stand for each other."""
    return split_in(split).lower().startswith(wanted) or {wanted[:3], split[:3]} == {"val"}


def main_splits(sources: list[Source], own: Source, disk: Disk) -> tuple[str, ...]:
    """The splits that make up a dataset, without those that have no labels or only repeat others' photos.

    Those are VOC's whole set and trainval, and a split's files for other tasks than that of `own`.
    """
    parts = {split_in(source.split).lower().rstrip("0123456789") for source in sources}
    listed, task = any(source.image_set for source in sources), without_split(own.place.name)
    with_own_task = {split_in(s.split) for s in sources if s.file and without_split(s.file.name) == task} - {
        ""
    }

    def is_main(source: Source) -> bool:
        name = split_in(source.split)
        whole = (listed and not source.image_set) or (
            name.startswith("trainval") and {"train", "val"} <= parts
        )
        other_task = name in with_own_task and without_split(source.place.name) != task
        return not (whole or other_task or is_unlabelled(source, disk))

    return tuple(source.split for source in [*filter(is_main, sources)] or sources)


def is_unlabelled(source: Source, disk: Disk) -> bool:
    return source.unlabelled or (bool(source.parts) and not disk.is_folder(source.place))


def _preference(source: Source) -> tuple[bool, int, bool, bool]:
    name = source.place.name.lower()
    usual = name in LABEL_FOLDERS or name.startswith("instances") or any(part.photos for part in source.parts)
    return source.unlabelled, split_rank(source.split), not usual, source.split.lower().startswith("trainval")


def _named_by_path(source: Source) -> Source:
    place = source.image_set or source.place
    inside = place.is_relative_to(source.root) and place != source.root
    name = place.relative_to(source.root).as_posix() if inside else place.name
    return replace(source, split=f"{name}/{source.subset}" if source.subset else name)


def _from_file(path: Path, inputs: Inputs, disk: Disk) -> list[Source]:
    suffix = split_suffix(path.name)[1]
    if suffix in CONFIG_SUFFIXES:
        from reviewer.formats.discover.configs import configured

        found = configured(path, disk) or scan(path.parent, replace(inputs, format="yolo"), disk)
        if not found:
            text = tr(
                "The data that {path} names was not found. Check its “path”, “train” and “val”.", path=path
            )
            raise InputError(text)
        return [replace(s, class_file=s.class_file or (path if suffix != ".data" else None)) for s in found]
    refuse_foreign([path], disk)
    known = recognise(path, disk)
    results = suffix == ".json" and not known and re.match(r'\[\s*\{[^\[]*"image_id"', disk.sample(path))
    if results or (known and FORMATS[known].predictions_only):
        text = tr(
            "{path} seems to hold predictions. Name the labels first, and give this with -p.", path=path
        )
        raise InputError(text)
    if suffix == ".txt" and path.parent.parent.name == "ImageSets":
        return [replace(s, split=path.stem, image_set=path) for s in scan(path.parents[2], inputs, disk)[:1]]
    if (
        suffix == ".txt"
        and known in (None, "yolo")
        and is_photo(disk.sample(path).partition("\n")[0].strip())
    ):
        return [Source("yolo", path.parent, path.stem, lists=(path,), standard=True)]
    if is_photo(path.name):
        return _in_folder(path.parent, inputs, disk)
    name = inputs.format or known or usual_format(suffix)
    if name is None:
        from reviewer.formats.discover.unpacking import is_packed

        text = later("{path} is not a folder, a YAML or a label file of a known format.")
        if is_packed(path):
            text = later("{path} is a zip or a video. Drop it on the window to make a folder of it.")
        raise InputError(tr(text, path=path))
    if FORMATS[name].per_image:
        return scan(path.parent, replace(inputs, format=name), disk)
    return sources_in(name, path.parent, path, disk)


def _in_folder(folder: Path, inputs: Inputs, disk: Disk) -> list[Source]:
    configurable = inputs.format is None or FORMATS[inputs.format].bare_rows
    if configurable and any(n.lower().endswith(CONFIG_SUFFIXES) for n in disk.listing(folder)[1]):
        from reviewer.formats.discover.configs import configs_in, configured

        usable = {path: found for path in configs_in(folder, disk) if (found := configured(path, disk))}
        if len(usable) > 1:
            names = ", ".join(path.name for path in usable)
            raise InputError(
                tr("{path} has several configurations. Open one: {names}.", path=folder, names=names)
            )
        if usable:
            return next(iter(usable.values()))
    return scan(folder, inputs, disk)
