"""What a reader needs in order to get the same figures again."""

import hashlib
import shlex
from collections.abc import Collection, Sequence
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

from reviewer.core.runs import Run
from reviewer.core.text import tr
from reviewer.formats.dataset import Dataset
from reviewer.formats.inputs import PATHS, Inputs, flag
from reviewer.formats.registry import SUFFIXES


class Input(NamedTuple):
    role: str
    name: str
    files: int
    sha256: str | None
    """Of one file, its own; of several, that of their sorted hashes, one a line. None if unreadable."""
    options: str = ""
    """How a model was run, as the command line spells it."""


def inputs(dataset: Dataset, given: Inputs, runs: Sequence[Run], *, edited: bool) -> list[Input]:
    hashes = dataset.origin.hashes
    name = Path(next(iter(hashes))).name if len(hashes) == 1 else dataset.format_title
    role = tr("Labels, before the edits") if edited else tr("Labels")
    found = [Input(role, name, len(hashes), _combined(hashes.values()))]
    lists = (Path(dataset.origin.class_file), given.classes, given.prediction_classes)
    found += [_read(tr("Class list"), path) for path in dict.fromkeys(lists) if path and path.is_file()]
    for run in runs:
        if run.source:
            role = tr("Model, run on {device}", device=run.device) if run.device else tr("Predictions")
            found.append(_read(role, run.source)._replace(options=shlex.join(run.options)))
    return found


def options(given: Inputs) -> list[str]:
    """The input options that were set, as the command line spells them."""
    spelt = [shlex.join(["--merge", f"{name}={into}"]) for name, into in given.merge]
    spelt += [shlex.join(["--hide", name]) for name in given.hide]
    for field in fields(given):
        value = getattr(given, field.name)
        if field.name not in (*PATHS, "predictions", "merge", "hide", "recall") and value != field.default:
            spelt.append(flag(field.name) if value is True else shlex.join([flag(field.name), str(value)]))
    return spelt


def _read(role: str, path: Path) -> Input:
    try:
        inside = (file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
        hashes = [_hash(file) for file in (inside if path.is_dir() else [path])]
    except OSError:
        hashes = []
    return Input(role, path.name, len(hashes), _combined(hashes))


def _hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _combined(hashes: Collection[str]) -> str | None:
    if len(hashes) < 2:
        return next(iter(hashes), None)
    return hashlib.sha256("".join(f"{one}\n" for one in sorted(hashes)).encode()).hexdigest()
