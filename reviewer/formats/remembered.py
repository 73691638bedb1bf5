"""The choices made in the Open dialog, kept for each dataset in the user's data folder."""

import hashlib
import json
import os
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from reviewer.core.errors import InputError
from reviewer.core.files import write_whole
from reviewer.core.places import data_dir
from reviewer.formats.inputs import Inputs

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
_OF_LABELS = ("images", "classes", "encoding", "format", "label_layout", "merge", "hide")
_DEFAULTS = {field.name: field.default for field in fields(Inputs)}


def remember(inputs: Inputs) -> bool:
    """May raise `OSError`. A file from a later release is left alone, and the result is then false."""
    kept = _read(inputs.dataset)
    if kept.get("version", VERSION) != VERSION:
        return False
    earlier = kept["predictions"] if isinstance(kept.get("predictions"), dict) else {}
    runs = earlier | dict.fromkeys(map(str, inputs.predictions), chosen(inputs, (*OF_PREDICTIONS, "split")))
    labels = chosen(inputs, _OF_LABELS if inputs.predictions else (*_OF_LABELS, "split"))
    content = {"version": VERSION, "dataset": inputs.dataset, "labels": labels, "predictions": runs}
    path = _file(inputs.dataset)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, json.dumps(content, indent=1, default=str).encode())
    return True


def recalled(inputs: Inputs, run: Path | None = None) -> Inputs:
    """`inputs` with what it leaves unset filled in from the choices for its dataset and for `run`."""
    kept = _read(inputs.dataset) if inputs.recall else {}
    if kept.get("version") != VERSION:
        return inputs
    run = run or next(iter(inputs.predictions), None)
    try:
        labels = {name: value for name, value in kept["labels"].items() if name != "split" or run is None}
        earlier = Inputs.of(inputs.dataset, **labels | kept["predictions"].get(str(run), {}))
    except (InputError, AttributeError, LookupError, TypeError, ValueError):
        return inputs
    unset = [
        name for name in (*_OF_LABELS, *OF_PREDICTIONS, "split") if getattr(inputs, name) == _DEFAULTS[name]
    ]
    values = {name: getattr(earlier, name) for name in unset}
    return replace(
        inputs, **{n: value for n, value in values.items() if not isinstance(value, Path) or value.exists()}
    )


def chosen(inputs: Inputs, names: tuple[str, ...]) -> dict[str, Any]:
    """Those of the options that are set."""
    return {name: getattr(inputs, name) for name in names if getattr(inputs, name) != _DEFAULTS[name]}


def _file(dataset: Path) -> Path:
    """A YAML called data.yaml and its folder are one dataset."""
    place = dataset.parent if dataset.name == "data.yaml" else dataset
    return data_dir() / "choices" / f"{hashlib.sha256(os.fsencode(place)).hexdigest()[:32]}.json"


def _read(dataset: Path) -> dict[str, Any]:
    try:
        content = json.loads(_file(dataset).read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}
