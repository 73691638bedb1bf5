"""The split that predictions belong to. Names and ids can repeat between splits, so the boxes decide."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note, left_out
from reviewer.core.runs import Run
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.image_names import DEVKIT, NameIndex
from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.evidence import SAMPLE, Reading, decide, undecided
from reviewer.formats.predictions.landing import Landing


def split_for(
    path: Path, splits: Sequence[str], load: Callable[[str], Dataset], read: Callable[[Dataset], Run]
) -> Dataset | None:
    """The first split that holds most of the predictions' images, unless another clearly fits better."""
    # A glance at the names spares reading the predictions for each split, unless it finds none.
    keys = _some_keys(path)
    tried = (_tried(splits, load, read, keys) if keys else []) or _tried(splits, load, read, set())
    if not tried:
        return None
    datasets = {dataset.origin.split: dataset for dataset, _ in tried}
    readings = {dataset.origin.split: reading for dataset, reading in tried}
    usual = next(iter(datasets))
    left = decide(readings, usual)
    left = [
        split
        for split in left
        if not any(_within(datasets[o], datasets[split]) for o in left[: left.index(split)])
    ]
    if len(left) > 1:
        raise undecided(path, "split", left)
    dataset = datasets[split := left[0]]
    if split == usual:
        return dataset
    text = tr(
        "The predictions are of “{split}”: {agree}% of confident boxes land on its labels, "
        "against {other}% in “{usual}”.",
        split=split,
        agree=readings[split].percent,
        other=readings[usual].percent,
        usual=usual,
    )
    chosen = dataset.splits[0]
    return replace(dataset, splits=(replace(chosen, notes=(Note("split-by-evidence", text), *chosen.notes)),))


def _tried(
    splits: Sequence[str], load: Callable[[str], Dataset], read: Callable[[Dataset], Run], keys: set[str]
) -> list[tuple[Dataset, Reading]]:
    """The splits that hold most of `keys`, else of the predictions, up to the first that is certain."""
    tried: dict[str, tuple[Dataset, Reading]] = {}
    for split in splits:
        with suppress(InputError):
            dataset = load(split)
            ids = set(map(str, dataset.image_ids or ()))
            if keys:
                index = NameIndex(dataset.images.names, aliases=dataset.images.aliases)
                if 2 * sum(key in ids or index.find(key) >= 0 for key in keys) <= len(keys):
                    continue
                tried[split] = dataset, Reading(np.zeros(SAMPLE))  # This stands if reading them fails.
            run = read(dataset)
            if keys or len(run.predictions) >= left_out(run.notes).rows:
                landing = Landing(dataset.labels, run.predictions)
                tried[split] = dataset, landing.reading
                # Where each split numbers its own images, frames of one video can share an id and look alike.
                if landing.certain and not (ids & {"0", "1"} and keys <= ids):
                    break
    return list(tried.values())


def _within(part: Dataset, whole: Dataset) -> bool:
    """Whether they are two lists of the same label files."""
    return set(part.origin.files) <= set(whole.origin.files)


def _some_keys(path: Path) -> set[str]:
    """Names of images that predictions are for, from a glance at them."""
    disk = Disk()
    try:
        if path.is_dir():
            files = disk.files(path, (".txt", ".xml", ".json"))
            whole = [name for name in files if name.rpartition("/")[2] == "predictions.json"]
            if not whole and len(files) > 1 and not DEVKIT.fullmatch(files[0]):
                return {split_suffix(name)[0] for name in files[:: len(files) // 200 + 1]}
            path = path.joinpath(*(whole or files)[:1])
        sample = disk.sample(path) if path.is_file() else ""
    except InputError:
        return set()
    named = re.findall(r'"file_name":\s*"([^"]+)"', sample) or re.findall(
        r'"image_id":\s*"?([^",}\s]+)', sample
    )
    return {*(named or re.findall(r'(?m)^"?([^,;"\s]+)', sample)[1:])}
