"""The column cache: a loaded split or run, kept with the stamp of every path that it came from."""

import hashlib
import math
import mmap
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache as once
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from reviewer.core import cache
from reviewer.core.i18n import language
from reviewer.core.notes import Note
from reviewer.core.runs import Run
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk, Stamp, kind, stamp
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.origin import Origin
from reviewer.formats.split import Split

T = TypeVar("T")
Columns = Mapping[str, NDArray[Any]]

_ALIGNMENT = 64
_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000


@dataclass(frozen=True)
class _Head:
    paths: list[str]
    stamps: bytes
    kinds: dict[str, str]
    columns: list[tuple[str, str, tuple[int, ...]]]
    """Each column's name, type and shape, in the order that they follow the head."""
    facts: msgspec.Raw


@dataclass(frozen=True)
class _SplitFacts:
    names: list[str]
    paths: list[str]
    classes: tuple[str, ...]
    notes: tuple[Note, ...]
    origin: Origin
    aliases: dict[str, str]


@dataclass(frozen=True)
class _RunFacts:
    name: str
    classes: tuple[str, ...]
    scored: bool
    notes: tuple[Note, ...]


@once
def _build() -> int:
    """The readers' own age, since a checkout changes between releases."""
    return max((path.stat().st_mtime_ns for path in Path(__file__).parent.rglob("*.py")), default=0)


def split_entry(inputs: Inputs, overlay: Mapping[Path, bytes | None] | None = None) -> Path:
    options = (
        inputs.images,
        inputs.split,
        inputs.classes,
        inputs.encoding,
        inputs.format,
        inputs.label_layout,
    )
    within = [path for path in inputs.predictions if path.is_relative_to(inputs.dataset)]
    stand_ins = sorted(
        (str(path), None if content is None else hashlib.sha256(content).digest())
        for path, content in (overlay or {}).items()
    )
    return cache.entry("labels", _build(), language(), inputs.dataset, options, within, stand_ins)


def run_entry(path: Path, dataset: Dataset, inputs: Inputs) -> Path:
    """Keyed on the labels' content, which is the evidence for how the predictions are read."""
    images, labels, origin = dataset.images, dataset.labels, dataset.origin
    digest = hashlib.sha256("\0".join(images.names).encode(errors="backslashreplace"))
    for column in (images.size, images.nominal, labels.image, labels.cls, labels.xywh):
        digest.update(np.ascontiguousarray(column).data)
    joins = (
        origin.format,
        origin.declared,
        origin.declared_ids,
        origin.named,
        origin.image_ids,
        origin.unreadable,
    )
    options = replace(inputs, predictions=(), split=(), recall=False)
    return cache.entry("run", _build(), language(), path, options, digest.hexdigest(), joins, origin.style)


def store_split(entry: Path, split: Split, disk: Disk) -> None:
    images, labels = split.images, split.labels
    columns = {name: getattr(labels, name) for name in Labels.COLUMNS}
    columns |= {"size": images.size, "nominal": images.nominal, "unrotated": images.unrotated}
    facts = _SplitFacts(
        list(images.names),
        list(images.paths),
        labels.classes,
        split.notes,
        split.origin,
        dict(images.aliases),
    )
    _store(entry, facts, columns | {"places": split.places, "marks": split.marks}, disk)


def stored_split(entry: Path) -> Split | None:
    if not (found := _fetch(entry, _SplitFacts)):
        return None
    facts, columns = found
    images = Images.build(facts.names, facts.paths, columns["size"], columns["nominal"], columns["unrotated"])
    images = replace(images, aliases=facts.aliases)
    labels = Labels(images, facts.classes, **{name: columns[name] for name in Labels.COLUMNS})
    return Split(labels, facts.notes, facts.origin, columns["places"], columns["marks"])


def store_run(entry: Path, run: Run, disk: Disk) -> None:
    predictions = run.predictions
    columns = {name: getattr(predictions, name) for name in Predictions.COLUMNS}
    columns |= {} if run.covered is None else {"covered": run.covered}
    _store(entry, _RunFacts(run.name, predictions.classes, predictions.scored, run.notes), columns, disk)


def stored_run(entry: Path, path: Path, dataset: Dataset) -> Run | None:
    if not (found := _fetch(entry, _RunFacts)):
        return None
    facts, columns = found
    own = {name: columns[name] for name in Predictions.COLUMNS}
    predictions = Predictions(dataset.images, facts.classes, **own, scored=facts.scored)
    return Run(facts.name, predictions, path, columns.get("covered"), facts.notes)


def _packed(stamps: list[Stamp]) -> bytes:
    return hashlib.sha256(msgspec.json.encode(stamps)).digest()


def _settled(disk: Disk) -> bool:
    """A file that changed within one tick of the clock of being read could change again, unseen."""
    now = time.time_ns()
    newest = max((at for _, *times, _ in disk.stamps.values() for at in times if at <= now), default=0)
    return disk.started - newest > (_TICK_NS if newest % 10_000_000 else _COARSE_TICK_NS)


def _store(entry: Path, facts: object, columns: Columns, disk: Disk) -> None:
    if not _settled(disk):
        return
    layout = [(name, column.dtype.str, column.shape) for name, column in columns.items()]
    with suppress(OSError, UnicodeError, OverflowError):
        packed = msgspec.Raw(msgspec.msgpack.encode(facts))
        head = msgspec.msgpack.encode(
            _Head(list(disk.stamps), _packed(list(disk.stamps.values())), disk.kinds, layout, packed)
        )
        with cache.storing(entry) as stream:
            stream.write(len(head).to_bytes(8, "little") + head)
            for column in columns.values():
                stream.write(bytes(-stream.tell() % _ALIGNMENT))
                stream.write(np.ascontiguousarray(column).data)


def _fetch(entry: Path, shape: type[T]) -> tuple[T, Columns] | None:
    if not cache.hit(entry):
        return None
    try:
        with entry.open("rb") as stream:
            length = min(int.from_bytes(stream.read(8), "little"), os.fstat(stream.fileno()).st_size)
            head = msgspec.msgpack.decode(stream.read(length), type=_Head)
            if _packed(list(map(stamp, head.paths))) != head.stamps or any(
                kind(p) != k for p, k in head.kinds.items()
            ):
                return None
            content, offset = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ), 8 + length
        columns = {}
        for name, code, size in head.columns:  # entries are only ever replaced whole, so they can be mapped
            offset += -offset % _ALIGNMENT
            columns[name] = np.frombuffer(content, code, math.prod(size), offset).reshape(size)
            offset += columns[name].nbytes
        return msgspec.msgpack.decode(head.facts, type=shape), columns
    except (OSError, ValueError, TypeError):
        return None
