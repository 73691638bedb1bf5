"""A run: one model's predictions over a dataset."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from reviewer.core.arrays import Bools, Ints
from reviewer.core.class_mapping import join_by_name
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.tables import Images, Predictions


@dataclass(frozen=True)
class Decision:
    """What trials on the labels chose, for the settings of a live model that the user left open."""

    model: str
    """The digest of the file that it holds for."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    predictions: Predictions
    source: Path | None = None
    """The file, folder or model that it came from."""
    covered: Bools | None = None
    """The images to score, where that is not all: a model has yet to run on the others, or could not."""
    notes: tuple[Note, ...] = ()
    device: str = ""
    """What a live model really ran on, such as "CPU" or "CUDA"; empty for saved predictions."""
    options: tuple[str, ...] = ()
    """The command-line arguments that run a live model in the same way again, inferred settings included."""
    settings: Mapping[str, Any] | None = None
    """A live model's settings that differ from the defaults; None for saved predictions."""
    input_options: Mapping[str, Any] = field(default_factory=dict)
    """The options that saved predictions were read with, but for remembered ones."""
    splits: tuple[str, ...] = ()
    """Those that it has predictions for, whether or not they are shown."""
    id: int = 0
    """Tells it from the other runs of a review, also after reopening. It is 0 until a review has it."""
    decision: Decision | None = None
    """A live run keeps it on other splits, under other NMS settings, and on reopening."""
    seconds: float | None = None
    """A live model's time for each image, from its file to its boxes."""
    model_classes: tuple[tuple[str, str], ...] = ()
    """A live model's class names, by id, each with the class that it is scored as, or ""."""

    @property
    def covers_any(self) -> bool:
        """False for the run of another split, or of a model that has yet to start."""
        return self.covered is None or bool(self.covered.any())


def with_classes(run: Run, classes: tuple[str, ...]) -> Run:
    """A run with these classes, joined by name, followed by any of its own."""
    table = run.predictions
    pairs = enumerate(zip(table.classes, classes, strict=False))
    shared = next((index for index, (a, b) in pairs if a != b), min(len(table.classes), len(classes)))
    indices, joined = join_by_name(table.classes[shared:], classes)
    if (indices != np.arange(shared, len(table.classes))).any():
        table = replace(table, cls=np.concatenate([np.arange(shared, dtype=np.int32), indices])[table.cls])
    elif table.classes == joined:
        return run
    return replace(run, predictions=table.with_classes(joined))


def moved(run: Run, images: Images, rows: Ints) -> Run:
    """A run on other images, given the row there of each of its own, or -1. The rest are not covered."""
    table = run.predictions
    if np.array_equal(rows, np.arange(len(images))):
        return run if table.images is images else replace(run, predictions=replace(table, images=images))
    covered = np.zeros(len(images), bool)
    covered[rows[rows >= 0 if run.covered is None else (rows >= 0) & run.covered]] = True
    kept = table.take(rows[table.image] >= 0)
    table = replace(kept, images=images, image=rows[kept.image].astype(np.int32)).renumbered()
    notes = tuple(
        replace(note, images=tuple(int(rows[i]) for i in note.images if rows[i] >= 0)) for note in run.notes
    )
    return replace(run, predictions=table, covered=None if covered.all() else covered, notes=notes)


def attributed(notes: Iterable[Note], runs: Sequence[Run], names: Sequence[str]) -> list[Note]:
    """Each note once. One that only some of the runs have says whose it is."""
    result = []
    for note in dict.fromkeys(notes):
        owners = [name for name, run in zip(names, runs, strict=True) if note in run.notes]
        text = tr("{run}: {note}", run=", ".join(owners), note=note.text)
        result.append(replace(note, text=text) if 0 < len(owners) < len(runs) else note)
    return result
