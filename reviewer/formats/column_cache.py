"""The column cache: a loaded split or run, kept with the stamp of every path that it came from."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache as once
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import numpy as np

from reviewer.core import cache
from reviewer.core.i18n import language
from reviewer.core.runs import Run
from reviewer.core.tables import Images
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk, Seen, hash_of, stamp
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.split import Split

T = TypeVar("T")

_LABEL_OPTIONS = ("dataset", "images", "split", "classes", "encoding", "format", "label_layout")
_RUN_CONTEXT = ("format", "declared", "declared_ids", "named", "image_ids", "unreadable", "style")
"""The fields of `Origin` that reading predictions depends on."""


class _Entry(msgspec.Struct, Generic[T]):
    value: T
    seen: Seen


@once
def _readers_version() -> int:
    """When this package last changed, since a checkout changes between releases."""
    return max((path.stat().st_mtime_ns for path in Path(__file__).parent.rglob("*.py")), default=0)


def split_entry(inputs: Inputs, overlay: Mapping[Path, bytes | None] | None = None) -> Path:
    options = [getattr(inputs, name) for name in _LABEL_OPTIONS]
    within = [path for path in inputs.predictions if path.is_relative_to(inputs.dataset)]
    overlaid = sorted(
        (str(path), None if content is None else hashlib.sha256(content).digest())
        for path, content in (overlay or {}).items()
    )
    return cache.entry("labels", _readers_version(), language(), options, within, overlaid)


def run_entry(path: Path, dataset: Dataset, inputs: Inputs) -> Path:
    """Keyed on the labels' content, which is the evidence for how the predictions are read."""
    images, labels = dataset.images, dataset.labels
    names = np.frombuffer("\0".join(images.names).encode(errors="backslashreplace"), np.uint8)
    digest = cache.digest((names, images.size, images.nominal, labels.image, labels.cls, labels.xywh))
    context = [getattr(dataset.origin, name) for name in _RUN_CONTEXT]
    context += [list(labels.shapes.columns), labels.shapes.skeletons] if labels.shapes else []
    options = replace(inputs, predictions=(), split=(), recall=False)
    return cache.entry("run", _readers_version(), language(), path, options, digest, context)


def store_split(entry: Path, split: Split, disk: Disk) -> Split:
    """Returns it with its `surroundings`."""
    files = set(split.origin.files)
    split = replace(split, surroundings=disk.seen(lambda path: path not in files))
    if split.surroundings:
        _store(entry, split, disk.seen(files.__contains__))
    return split


def stored_split(entry: Path) -> Split | None:
    split = _unchanged(cache.load(entry, _Entry[Split]))
    return split if split and split.same_surroundings() else None


def verify(splits: Iterable[Split]) -> None:
    """Forget all cached labels if a file has changed although its stamp has not, or a list has.

    Some network and virtual drives make their times up, and only reading the files shows that.
    """
    for origin in (split.origin for split in splits):
        changed = (path for path, known in origin.hashes.items() if hash_of(path) != known)
        unnoticed = any(hash(stamp(path)) == origin.stamps.get(path) for path in changed)
        if unnoticed or any(hash_of(path) != known for path, known in origin.list_hashes.items()):
            cache.forget("labels")


def store_run(entry: Path, run: Run, disk: Disk) -> None:
    """Without its path and its images, which `stored_run` is given."""
    predictions = replace(run.predictions, images=Images.build([]))
    _store(entry, replace(run, predictions=predictions, source=None), disk.seen())


def stored_run(entry: Path, path: Path, dataset: Dataset) -> Run | None:
    run = _unchanged(cache.load(entry, _Entry[Run]))
    return run and replace(run, predictions=replace(run.predictions, images=dataset.images), source=path)


def _store(entry: Path, value: object, seen: Seen | None) -> None:
    if seen:
        cache.store(entry, _Entry(value, seen))


def _unchanged(entry: _Entry[T] | None) -> T | None:
    """The value, if every path is as it was."""
    return entry.value if entry and entry.seen.holds() else None
