"""The input options that are remembered for a dataset, in the user's data folder.

A dataset has up to three files, each overruling those before it: one that release 0.1 shared between the
window and `check --remember`, one of `check --remember`, and one that only the window reads.
"""

import hashlib
import json
import os
import shlex
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from reviewer.core.errors import InputError
from reviewer.core.files import write_whole
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.paths import data_dir
from reviewer.formats.options.arguments import DEFAULTS, arguments, chosen
from reviewer.formats.options.inputs import Inputs, Layer

VERSION = 1

OF_PREDICTIONS = (
    "box_layout",
    "box_units",
    "box_frame",
    "score_column",
    "class_column",
    "image_ids",
    "class_ids",
    "prediction_classes",
    "only_covered",
)
"""These describe particular prediction files, and would misread others."""
_OF_LABELS = tuple(name for name in DEFAULTS if name not in (*OF_PREDICTIONS, "split"))

Layers = tuple[Layer, ...]

_UNCONFIRMED, _COMMANDS, _WINDOW = ".json", ".commands.json", ".window.json"
_APPLY = later("Remembered choices apply: {options}.")
_APPLY_UNCONFIRMED = later(
    "Choices stored by an earlier release apply: {options}. They may only have been tried in the window. "
    "To confirm them, run “reviewer check” on the same dataset and predictions with --remember; "
    "to clear them, with --forget."
)


def recalled(inputs: Inputs, run: Path | None = None) -> Inputs:
    """`inputs` with what it leaves unset filled in from the choices for its dataset and for `run`."""
    found = _applying(inputs, run or next(iter(inputs.predictions), None))
    return replace(inputs, **{name: value for name, (value, _) in found.items()})


def prediction_options(inputs: Inputs) -> dict[str, Any]:
    """Those that `inputs` itself sets, as JSON can hold them."""
    options = chosen(inputs, OF_PREDICTIONS).items()
    return {name: str(value) if isinstance(value, Path) else value for name, value in options}


def with_prediction_options(inputs: Inputs, options: Mapping[str, Any]) -> Inputs:
    """`inputs` with these in place of its own."""
    given = Inputs.of(inputs.dataset, **{name: options.get(name) for name in OF_PREDICTIONS})
    return replace(inputs, **{name: getattr(given, name) for name in OF_PREDICTIONS})


def pinned(inputs: Inputs, *, window: bool = False) -> Inputs:
    """`inputs` holding the choices as they are now, so that storing others does not change an open review."""
    if inputs.recall is not True:
        return inputs
    return replace(inputs, recall=_read_layers(inputs.dataset, window=window))


def recall_notes(inputs: Inputs, names: Collection[str] = DEFAULTS) -> list[Note]:
    """What `recalled` fills in among those options, for the labels and for each prediction file."""
    inputs = pinned(inputs)
    first = next(iter(inputs.predictions), None)
    if len(inputs.predictions) < 2:
        notes = _notes(inputs, first, names)
    else:
        notes = _notes(inputs, first, [name for name in names if name not in OF_PREDICTIONS])
        for run in inputs.predictions:
            own = _notes(inputs, run, [name for name in names if name in OF_PREDICTIONS])
            notes += [replace(note, text=tr("{run}: {note}", run=run.name, note=note.text)) for note in own]
    for layer in _layers(inputs):
        if layer.unreadable:
            path = _file(inputs.dataset, layer.suffix)
            text = tr("The choices in {path} cannot be read, and do not apply.", path=path)
            notes.append(Note("choices-unreadable", text, "warning"))
    return notes


def remember(inputs: Inputs) -> bool:
    """Store the options in force, for the commands and the window. False if a later release's are there.

    May raise `OSError`.
    """
    each = [recalled(replace(inputs, predictions=(run,))) for run in inputs.predictions] or [recalled(inputs)]
    return _write(inputs.dataset, _amended(_read_layers(inputs.dataset), each)[-1])


def remember_in_window(each: Sequence[Inputs]) -> Layers:
    """Store the options of each prediction file, or of the labels alone, for the window.

    Returns the `Inputs.recall` that applies them, even if they could not be stored.
    """
    layers = _amended(_read_layers(each[0].dataset, window=True), each)
    with suppress(OSError):
        _write(each[0].dataset, layers[-1])
    return layers


def forget(dataset: Path) -> None:
    """Delete all that commands recall for a dataset and its predictions. May raise `OSError`."""
    for suffix in (_UNCONFIRMED, _COMMANDS):
        _file(dataset, suffix).unlink(missing_ok=True)


def _layers(inputs: Inputs) -> Layers:
    return _read_layers(inputs.dataset) if inputs.recall is True else inputs.recall or ()


def _applying(inputs: Inputs, run: Path | None) -> dict[str, tuple[Any, str]]:
    """The value of each option that is filled in, and the suffix of the file that it comes from."""
    layers = [(layer.for_run(run), layer.suffix) for layer in _layers(inputs)]
    stored = {name: value for options, _ in layers for name, value in options.items()}
    sources = {name: suffix for options, suffix in layers for name in options}
    given = chosen(inputs)
    return {
        name: (value, sources[name])
        for name, value in chosen(Inputs.of(inputs.dataset, **stored)).items()
        if name not in given and (not isinstance(value, Path) or value.exists())
    }


def _notes(inputs: Inputs, run: Path | None, names: Collection[str]) -> list[Note]:
    found, filled = _applying(inputs, run), recalled(inputs, run)
    in_window = any(layer.suffix == _WINDOW for layer in _layers(inputs))
    doubts = {name: suffix == _UNCONFIRMED and not in_window for name, (_, suffix) in found.items()}
    notes = []
    for doubted, text in ((True, _APPLY_UNCONFIRMED), (False, _APPLY)):
        if spelt := arguments(filled, [name for name in names if doubts.get(name) is doubted]):
            text = tr(text, options=" ".join(map(shlex.join, spelt)))
            notes.append(Note("recalled", text, "warning" if doubted else "info", option="no_recall"))
    return notes


def _amended(layers: Layers, each: Sequence[Inputs]) -> Layers:
    """With the last layer changed so that the layers give these inputs, each of at most one run."""
    *below, top = layers
    for inputs in each:
        run = next(iter(inputs.predictions), None)
        needed = {*chosen(inputs), *(name for layer in below for name in layer.for_run(run))}
        values = {name: getattr(inputs, name) for name in DEFAULTS if name in needed}
        if len(inputs.split) < 2 and "split" in values:
            values["split"] = next(iter(inputs.split), None)
        if run:
            own = {name: values.pop(name) for name in list(values) if name not in _OF_LABELS}
            split = {name: value for name, value in top.labels.items() if name == "split"}
            top = replace(top, labels=values | split, predictions=top.predictions | {str(run): own})
        else:
            top = replace(top, labels={n: value for n, value in values.items() if n not in OF_PREDICTIONS})
    return *below, replace(top, unreadable=False)


def _file(dataset: Path, suffix: str) -> Path:
    """A YAML called data.yaml and its folder are one dataset. On Windows, case does not count."""
    place = dataset.parent if dataset.name == "data.yaml" else dataset
    as_spelt, in_any_case = (
        data_dir() / "choices" / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:32]}{suffix}"
        for path in (str(place), os.path.normcase(place))
    )
    return as_spelt if os.path.exists(as_spelt) else in_any_case


def _read_layers(dataset: Path, *, window: bool = False) -> Layers:
    suffixes = (_UNCONFIRMED, _COMMANDS, _WINDOW) if window else (_UNCONFIRMED, _COMMANDS)
    return tuple(_read(dataset, suffix) for suffix in suffixes)


def _read(dataset: Path, suffix: str) -> Layer:
    try:
        content = json.loads(_file(dataset, suffix).read_bytes())
        if content["version"] != VERSION:
            return Layer(suffix, unreadable=True, newer=True)
        for options in (content["labels"], *content["predictions"].values()):
            Inputs.of(dataset, **options)
        return Layer(suffix, content["labels"], content["predictions"])
    except (FileNotFoundError, NotADirectoryError):
        return Layer(suffix)
    except (InputError, OSError, AttributeError, LookupError, TypeError, ValueError):
        return Layer(suffix, unreadable=True)


def _write(dataset: Path, layer: Layer) -> bool:
    if layer.newer:
        return False
    options = {"labels": layer.labels, "predictions": layer.predictions}
    content = {"version": VERSION, "dataset": dataset, **options}
    path = _file(dataset, layer.suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, json.dumps(content, indent=1, default=str).encode())
    return True
