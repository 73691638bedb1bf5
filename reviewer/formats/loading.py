"""Opening a dataset and its predictions. The readers are imported only when the cache misses."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core.classes import join_by_name
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Images
from reviewer.core.text import tr
from reviewer.formats import stored
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk, split_suffix, stamp
from reviewer.formats.glance import first_photo, is_heavy
from reviewer.formats.inputs import Inputs, absolute
from reviewer.formats.remembered import recall_notes, recalled

__all__ = ["first_photo", "is_heavy", "list_photos", "load_dataset", "load_run", "reading_ahead"]

_LABEL_EFFORT = 4
"""A byte of COCO labels takes about as long to load as this many bytes of results."""


def load_dataset(
    inputs: Inputs, progress: Progress = silent, overlay: Mapping[Path, bytes | None] | None = None
) -> Dataset:
    """Find and read the labels. `overlay` stands in for some label files' content; None is absent."""
    chosen = recalled(inputs)
    try:
        dataset = _load_split(chosen, progress, overlay)
    except AmbiguousInput as error:
        if (
            error.option != "split"
            or chosen.split
            or not (covered := _covered(chosen, error.choices, progress, overlay))
        ):
            raise
        dataset = covered
    if chosen.predictions and not chosen.split and len(splits := dataset.origin.splits) > 1:
        dataset = _covered(chosen, splits, progress, overlay, dataset) or dataset
    if notes := recall_notes(inputs):
        dataset = replace(dataset, notes=(*notes, *dataset.notes))
    return dataset


def load_run(
    path: Path,
    dataset: Dataset,
    inputs: Inputs,
    classes: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Run:
    """Read predictions. Their classes are `classes`, which start with the dataset's, then their own."""
    path = absolute(path)
    inputs = recalled(inputs, path)
    entry = stored.run_entry(path, dataset, inputs)
    run = stored.stored_run(entry, path, dataset)
    if run is None:
        from reviewer.formats.joining import read_run

        disk = Disk(inputs.encoding, progress)
        run = read_run(path, dataset, inputs, disk)
        stored.store_run(entry, run, disk)
    if classes is None:
        return run
    indices, joined = join_by_name(run.predictions.classes, classes)
    same = np.array_equal(indices, np.arange(len(indices)))
    cls = run.predictions.cls if same else indices[run.predictions.cls]
    return replace(run, predictions=replace(run.predictions, classes=joined, cls=cls))


def reading_ahead(inputs: Inputs) -> AbstractContextManager[None]:
    """Within this block, another core starts on the first run while a new label file is being parsed."""
    run, labels = next(iter(inputs.predictions), None), inputs.dataset
    if (
        not (run and run.suffix == labels.suffix == ".json")
        or stored.dataset_entry(recalled(inputs)).exists()
    ):
        return nullcontext()
    from reviewer.formats.codecs import coco_results

    return coco_results.reading_ahead(run, _LABEL_EFFORT * stamp(str(labels))[0])


def list_photos(folder: Path) -> Images:
    """The photos under a folder, or the one photo that is named, with their sizes."""
    from reviewer.core.photos import SUFFIXES
    from reviewer.formats.health import measured

    folder, disk = absolute(folder), Disk()
    if folder.is_file() and folder.suffix.lower() in SUFFIXES:
        folder, names = folder.parent, [folder.name]
    elif not (names := sorted(disk.files(folder, SUFFIXES))):
        raise InputError(tr("No photos were found in {path}.", path=folder))
    paths = [os.path.normpath(os.path.join(folder, name)) for name in names]
    return measured(names, paths, np.full((len(names), 2), np.nan), False, disk)[0]


def _load_split(inputs: Inputs, progress: Progress, overlay: Mapping[Path, bytes | None] | None) -> Dataset:
    entry = stored.dataset_entry(inputs, overlay)
    if dataset := stored.stored_dataset(entry):
        return dataset
    from reviewer.formats.assembly import assemble
    from reviewer.formats.discovery import choose, discover

    disk = Disk(inputs.encoding, progress, overlay)
    if inputs.images and not disk.is_folder(inputs.images):
        raise InputError(tr("There is no folder at {path}.", path=inputs.images))
    sources = discover(inputs, disk)
    dataset = assemble(choose(sources, inputs), [source.split for source in sources], inputs, disk)
    stored.store_dataset(entry, dataset, disk)
    return dataset


def _covered(
    inputs: Inputs,
    splits: Sequence[str],
    progress: Progress,
    overlay: Mapping[Path, bytes | None] | None,
    preferred: Dataset | None = None,
) -> Dataset | None:
    """The first split that holds most of the images that the first predictions start with."""
    from reviewer.formats.names import NameIndex

    keys = _some_keys(inputs.predictions[0]) if inputs.predictions else []
    for split in splits if keys else ():
        with suppress(InputError):
            ready = preferred and preferred.origin.split == split
            dataset = (
                preferred
                if preferred and ready
                else _load_split(replace(inputs, split=split), progress, overlay)
            )
            index, ids = NameIndex(dataset.images.names), set(map(str, dataset.image_ids or ()))
            if 2 * sum(key in ids or index.find(key) >= 0 for key in keys) > len(keys):
                return dataset
    return None


def _some_keys(path: Path) -> list[str]:
    """Names of images that predictions are for, from a glance at them."""
    disk = Disk()
    try:
        if path.is_dir() and not (path / "predictions.json").is_file():
            files = disk.files(path, (".txt", ".xml", ".json"))
            if not files or "det_" not in files[0]:
                return [split_suffix(name)[0] for name in files[:: len(files) // 200 + 1]]
            path /= files[0]
        sample = disk.sample(path / "predictions.json" if path.is_dir() else path) if path.exists() else ""
    except InputError:
        return []
    named = re.findall(r'"file_name":\s*"([^"]+)"', sample) or re.findall(
        r'"image_id":\s*"?([^",}\s]+)', sample
    )
    return list({*(named or re.findall(r'(?m)^"?([^,;"\s]+)', sample)[1:])})
