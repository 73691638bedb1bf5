"""What a reader needs in order to get the same figures again."""

import hashlib
import shlex
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from reviewer.core.i18n import tr
from reviewer.core.runs import Run
from reviewer.core.training import read_training
from reviewer.formats.dataset import Dataset
from reviewer.formats.options.arguments import DEFAULTS, arguments
from reviewer.formats.options.inputs import PATHS, Inputs, absolute
from reviewer.formats.options.remembered import OF_PREDICTIONS, recalled, with_prediction_options
from reviewer.formats.registry import SUFFIXES
from reviewer.metrics.confidence import ClassThresholds, Confidence
from reviewer.review.review import Review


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
    return found + [run_input(run) for run in runs if run.source]


def run_input(run: Run) -> Input:
    assert run.source
    role = tr("Model, run on {device}", device=run.device) if run.device else tr("Predictions")
    training = run.device and read_training(run.source)
    read = _read(role, training.weights() if training else run.source)
    return read._replace(options=shlex.join(run.options))


def options(given: Inputs) -> list[str]:
    """The input options that were set, as the command line spells them, but for those that name a path."""
    return [shlex.join(words) for words in arguments(given, [name for name in DEFAULTS if name not in PATHS])]


def score_command(review: Review, run: Run, iou: float, conf: Confidence, beta: float) -> list[str]:
    """The arguments that score one run as the review does its saved labels, whatever is remembered."""
    assert run.source
    source, (protocol, max_dets, class_blind) = absolute(run.source), review.asked_protocol
    own = recalled(with_prediction_options(review.inputs, run.input_options), source)
    of_run = {name: getattr(own, name) for name in OF_PREDICTIONS}
    given = replace(recalled(review.inputs), split=tuple(filter(None, review.splits)), **of_run)
    names = [name for name in DEFAULTS if not (run.device and name in OF_PREDICTIONS)]
    return [
        *("reviewer", "score", str(given.dataset)),
        *("--model" if run.device else "-p", str(source), *run.options),
        *(word for words in arguments(given, names) for word in words),
        *("--no-recall", "--protocol", protocol, "--iou", str(iou)),
        *(("--conf-file", conf.source) if isinstance(conf, ClassThresholds) else ("--conf", str(conf))),
        *(() if beta == 1 else ("--beta", str(beta))),
        *(() if max_dets is None else ("--max-dets", str(max_dets))),
        *(("--class-blind",) if class_blind else ()),
        *(("--shape", review.shape) if review.labels.shapes and run.predictions.shapes else ()),
    ]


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
