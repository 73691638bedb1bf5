"""A run: one model's predictions over a dataset."""

from dataclasses import dataclass
from pathlib import Path

from reviewer.core.arrays import Bools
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
