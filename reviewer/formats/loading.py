"""Opening a dataset and its predictions. The readers are imported only when the cache misses."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run, moved, with_classes
from reviewer.core.tables import Images
from reviewer.formats import column_cache
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk, stamp
from reviewer.formats.options.inputs import ALL, Inputs, absolute
from reviewer.formats.options.remembered import recall_notes, recalled
from reviewer.formats.split import Split

if TYPE_CHECKING:
    from reviewer.formats.discover.sources import Source

_LABEL_EFFORT = 4
"""A byte of COCO labels takes about as long to load as this many bytes of results."""


Overlay = Mapping[Path, bytes | None]
"""Content that stands in for some label files'. None is no file."""


def load_dataset(inputs: Inputs, progress: Progress = silent) -> Dataset:
    """Find and read the labels, with the classes merged or hidden as `inputs` asks."""
    return as_dataset(load_splits(inputs, progress), inputs)


def as_dataset(splits: Sequence[Split], inputs: Inputs) -> Dataset:
    dataset = Dataset.of(splits).grouped(recalled(inputs).grouping)
    return replace(dataset, notes=(*recall_notes(inputs), *dataset.notes))


def load_splits(inputs: Inputs, progress: Progress = silent) -> list[Split]:
    """The splits that are named, else the one that the first predictions belong to, else the usual one."""
    names = recalled(inputs).split
    if ALL in names or ("all" in names and all(source.split != "all" for source in sources_of(inputs))):
        from reviewer.formats.discover.splits import main_splits

        names = main_splits(sources := sources_of(inputs), sources[0], Disk())
    splits = [load_split(inputs, name, progress) for name in names] or [_likeliest_split(inputs, progress)]
    return distinct(list({split.name: split for split in splits}.values()))


def distinct(splits: Sequence[Split]) -> list[Split]:
    """Without those whose folder is only a link to that of an earlier one."""
    folders: dict[str, str] = {}
    places = ((split, split.origin.store_folder) for split in splits)
    return [
        split for split, folder in places if folders.setdefault(os.path.realpath(folder), folder) == folder
    ]


def load_split(
    inputs: Inputs, name: str, progress: Progress = silent, overlay: Overlay | None = None
) -> Split:
    """One split, or the usual one if `name` is empty."""
    inputs = replace(recalled(inputs), split=(name,) if name else ())
    entry = column_cache.split_entry(inputs, overlay)
    split = column_cache.stored_split(entry)
    if split is None:
        from reviewer.formats.discover.splits import choose, discover
        from reviewer.formats.labels.assemble import assemble

        disk = Disk(inputs.encoding, progress, overlay)
        if inputs.images and not disk.is_folder(inputs.images):
            raise InputError(tr("There is no folder at {path}.", path=inputs.images))
        sources = discover(inputs, disk)
        split = assemble(choose(sources, inputs), sources, inputs, disk)
        split = column_cache.store_split(entry, split, disk)
    return replace(split, option=name)


def reload_split(
    inputs: Inputs, split: Split, progress: Progress = silent, overlay: Overlay | None = None
) -> Split:
    """The same split again, even if another has become the usual one."""
    named = split.name if len(split.origin.splits) > 1 else split.option
    again = load_split(inputs, named if overlay else split.option, progress, overlay)
    if overlay:  # Without the files that it takes away, the splits could go by other names.
        origin = replace(again.origin, split=split.name, splits=split.origin.splits)
        return replace(again, origin=origin, option=split.option)
    moved_on = again.name != split.name and split.name in again.origin.splits
    return load_split(inputs, split.name, progress) if moved_on else again


def sources_of(inputs: Inputs) -> "list[Source]":
    """All the dataset's splits, with no label read."""
    from reviewer.formats.discover.splits import discover

    inputs = recalled(inputs)
    return discover(inputs, Disk(inputs.encoding))


def load_run(path: Path, dataset: Dataset, inputs: Inputs, progress: Progress = silent) -> Run:
    """Read predictions. Their classes are the dataset's, then their own.

    Names and ids can repeat between splits. So with several, a file that one split accounts for is that
    split's alone, and only any other is matched to them all.
    """
    path = absolute(path)
    if len(dataset.splits) == 1:
        return _read_run(path, dataset, inputs, progress)
    from reviewer.formats.predictions.match_split import split_for

    def read(one: Dataset) -> Run:
        return _read_run(path, one, inputs, progress)

    each = {split.name: as_dataset([split], inputs) for split in dataset.splits}
    runs = []
    if home := split_for(path, list(each), each.__getitem__, read):
        with suppress(InputError):
            runs.append(moved(read(home), dataset.images, dataset.rows_of(home)))
    if not runs or strays_in(runs[0]):
        with suppress(InputError) if runs else nullcontext():
            runs.append(read(dataset))
    return with_classes(max(runs, key=lambda run: len(run.predictions)), dataset.labels.classes)


def strays_in(run: Run) -> bool:
    """Whether its file also has predictions for images that the dataset did not have."""
    return any(note.code == "unmatched-images" for note in run.notes)


def reading_ahead(inputs: Inputs) -> AbstractContextManager[None]:
    """Within this block, another core starts on the first run while a new label file is being parsed."""
    run, labels = next(iter(inputs.predictions), None), inputs.dataset
    if (
        not (run and run.suffix == labels.suffix == ".json")
        or column_cache.split_entry(recalled(inputs)).exists()
    ):
        return nullcontext()
    from reviewer.formats.codecs import coco_results

    return coco_results.reading_ahead(
        run, _LABEL_EFFORT * stamp(str(labels))[0], boxes_only=inputs.boxes_only
    )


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


def _read_run(path: Path, dataset: Dataset, inputs: Inputs, progress: Progress) -> Run:
    inputs = recalled(inputs, path)
    entry = column_cache.run_entry(path, dataset, inputs)
    run = column_cache.stored_run(entry, path, dataset)
    if run is None:
        from reviewer.formats.predictions.assemble import read_run

        disk = Disk(inputs.encoding, progress)
        run = read_run(path, dataset, inputs, disk)
        column_cache.store_run(entry, run, disk)
    return replace(run, splits=dataset.splits_with(run.covered))


def _likeliest_split(inputs: Inputs, progress: Progress) -> Split:
    usual, question, names = None, None, tuple[str, ...]()
    try:
        usual = load_split(inputs, "", progress)
        names = tuple(usual.origin.splits)
    except AmbiguousInput as error:
        question, names = error, error.choices if error.option == "split" else ()
    if inputs.predictions and len(names) > 1:
        from reviewer.formats.predictions.match_split import split_for

        def load(name: str) -> Dataset:
            split = usual if usual and usual.name == name else load_split(inputs, name, progress)
            return as_dataset([split], inputs)

        path = inputs.predictions[0]
        if found := split_for(path, names, load, lambda one: _read_run(path, one, inputs, progress)):
            return found.splits[0]
    if usual is None:
        raise cast(AmbiguousInput, question)
    return usual
