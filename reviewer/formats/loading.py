"""Opening a dataset and its predictions. The readers are imported only when the cache misses."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from reviewer.core.class_mapping import join_by_name
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run
from reviewer.core.tables import Images
from reviewer.formats import column_cache
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.preview import first_photo, is_heavy
from reviewer.formats.disk import Disk, stamp
from reviewer.formats.options.inputs import Inputs, absolute
from reviewer.formats.options.remembered import recall_notes, recalled

__all__ = ["first_photo", "is_heavy", "list_photos", "load_dataset", "load_run", "reading_ahead"]

_LABEL_EFFORT = 4
"""A byte of COCO labels takes about as long to load as this many bytes of results."""


def load_dataset(
    inputs: Inputs, progress: Progress = silent, overlay: Mapping[Path, bytes | None] | None = None
) -> Dataset:
    """Find and read the labels. `overlay` stands in for some label files' content; None is absent."""
    chosen = recalled(inputs)
    dataset = _load_chosen(chosen, inputs, progress, overlay)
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
    entry = column_cache.run_entry(path, dataset, inputs)
    run = column_cache.stored_run(entry, path, dataset)
    if run is None:
        from reviewer.formats.predictions.assemble import read_run

        disk = Disk(inputs.encoding, progress)
        run = read_run(path, dataset, inputs, disk)
        column_cache.store_run(entry, run, disk)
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
        or column_cache.dataset_entry(recalled(inputs)).exists()
    ):
        return nullcontext()
    from reviewer.formats.codecs import coco_results

    return coco_results.reading_ahead(run, _LABEL_EFFORT * stamp(str(labels))[0])


def list_photos(folder: Path) -> Images:
    """The photos under a folder, or the one photo that is named, with their sizes."""
    from reviewer.core.photos import SUFFIXES
    from reviewer.formats.labels.checks import measured

    folder, disk = absolute(folder), Disk()
    if folder.is_file() and folder.suffix.lower() in SUFFIXES:
        folder, names = folder.parent, [folder.name]
    elif not (names := sorted(disk.files(folder, SUFFIXES))):
        raise InputError(tr("No photos were found in {path}.", path=folder))
    paths = [os.path.normpath(os.path.join(folder, name)) for name in names]
    return measured(names, paths, np.full((len(names), 2), np.nan), False, disk)[0]


def _load_split(inputs: Inputs, progress: Progress, overlay: Mapping[Path, bytes | None] | None) -> Dataset:
    entry = column_cache.dataset_entry(inputs, overlay)
    if dataset := column_cache.stored_dataset(entry):
        return dataset
    from reviewer.formats.discover.splits import choose, discover
    from reviewer.formats.labels.assemble import assemble

    disk = Disk(inputs.encoding, progress, overlay)
    if inputs.images and not disk.is_folder(inputs.images):
        raise InputError(tr("There is no folder at {path}.", path=inputs.images))
    sources = discover(inputs, disk)
    dataset = assemble(choose(sources, inputs), sources, inputs, disk)
    column_cache.store_dataset(entry, dataset, disk)
    return dataset


def _load_chosen(
    chosen: Inputs, given: Inputs, progress: Progress, overlay: Mapping[Path, bytes | None] | None
) -> Dataset:
    """The split that is named, else the one that the first predictions belong to, else the usual one."""
    usual, question, splits = None, None, tuple[str, ...]()
    try:
        usual = _load_split(chosen, progress, overlay)
        splits = usual.origin.splits
    except AmbiguousInput as error:
        question, splits = error, error.choices if error.option == "split" else ()
    if chosen.predictions and not chosen.split and len(splits) > 1:
        from reviewer.formats.predictions.match_split import split_for

        def as_saved(split: str) -> Dataset:
            if usual and usual.origin.split == split and not overlay:
                return usual
            return _load_split(replace(chosen, split=split), progress, None)

        path = chosen.predictions[0]
        found = split_for(path, splits, as_saved, lambda split: load_run(path, split, given, None, progress))
        if found and not overlay:
            return found
        if found and not (usual and usual.origin.split == found.origin.split):
            return _load_split(replace(chosen, split=found.origin.split), progress, overlay)
    if usual is None:
        raise cast(AmbiguousInput, question)
    return usual
