"""A run: one model's predictions over a dataset."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reviewer.core.arrays import Bools
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.tables import Predictions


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


def attributed(notes: Iterable[Note], runs: Sequence[Run], names: Sequence[str]) -> list[Note]:
    """Each note once. One that only some of the runs have says whose it is."""
    result = []
    for note in dict.fromkeys(notes):
        owners = [name for name, run in zip(names, runs, strict=True) if note in run.notes]
        text = tr("{run}: {note}", run=", ".join(owners), note=note.text)
        result.append(replace(note, text=text) if 0 < len(owners) < len(runs) else note)
    return result
