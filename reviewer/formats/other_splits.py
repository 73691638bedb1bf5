"""The splits that are not open: for their photos and class lists, and whose some predictions are."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import Run, moved
from reviewer.core.tables import Labels
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk
from reviewer.formats.loading import as_dataset, load_run, load_split, sources_of, strays_in
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import recalled
from reviewer.formats.origin import Origin
from reviewer.formats.split import Split


def every_split(inputs: Inputs, origin: Origin, progress: Progress = silent) -> Iterator[Split]:
    """The splits that can be read, as saved. Where one split's label file was opened, those beside it."""
    from reviewer.formats.discover.sources import is_split

    inputs = replace(recalled(inputs), predictions=(), format=origin.format, recall=False)
    if origin.split and inputs.dataset == Path(origin.place) and inputs.dataset.is_file():
        inputs = replace(inputs, dataset=inputs.dataset.parent)
    if origin.split and is_split(inputs.dataset.name):
        inputs = replace(inputs, dataset=inputs.dataset.parent)
    with suppress(InputError):
        for source in sources_of(inputs):
            with suppress(InputError):
                yield load_split(inputs, source.split, progress)


def with_every_split(inputs: Inputs) -> Inputs:
    """The inputs for all of a dataset's photos: its main splits, and those that have no labels."""
    from reviewer.formats.discover.splits import is_unlabelled, main_splits

    sources, disk = sources_of(inputs := replace(inputs, predictions=(), split=())), Disk()
    main = main_splits(sources, sources[0], disk)
    return replace(inputs, split=tuple(s.split for s in sources if s.split in main or is_unlabelled(s, disk)))


def with_all_classes(labels: Labels, dataset: Dataset, inputs: Inputs, progress: Progress = silent) -> Labels:
    """A dataset's labels under the class list of all its splits, so that their exports agree on ids."""
    from reviewer.formats.codecs.class_lists import is_yaml
    from reviewer.formats.union import class_list

    origin = dataset.splits[0].origin
    if not origin.split or (origin.named and is_yaml(Path(origin.class_file))):
        return labels
    declared = class_list([*every_split(inputs, origin, progress), *dataset.splits])[0]
    used = {labels.classes[cls] for cls in np.unique(labels.cls)}  # A model's other classes stay out.
    names = [*dataset.grouping.shown(declared), *(name for name in labels.classes if name in used)]
    index = {name: at for at, name in enumerate(dict.fromkeys(names))}
    cls = np.array([index.get(name, -1) for name in labels.classes], np.int32)[labels.cls]
    return replace(labels, classes=tuple(index), cls=cls)


def run_of_any_split(path: Path, dataset: Dataset, inputs: Inputs, progress: Progress) -> Run:
    """`load_run`, unless the predictions are wholly another split's. Then they cover only shared images."""
    from reviewer.formats.predictions.match_split import split_for

    each = {split.name: as_dataset([split], inputs) for split in dataset.splits}
    others = [name for name in dataset.origin.main_splits if name not in each]

    def load(name: str) -> Dataset:
        return each.get(name) or as_dataset([load_split(inputs, name, progress)], inputs)

    def read(one: Dataset) -> Run:
        return load_run(path, one, inputs, progress)

    with suppress(InputError):
        home = split_for(path, [*each, *others], load, read) if others else None
        if home and home.origin.split in others and not strays_in(run := read(home)):
            return moved(replace(run, notes=()), dataset.images, dataset.rows_of(home))
    return read(dataset)
