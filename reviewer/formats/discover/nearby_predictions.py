"""Predictions that seem to lie beside a dataset. Only the window looks for them."""

from pathlib import Path

from reviewer.formats.dataset import Dataset

MOST = 4
_PATTERNS = ("*pred*.json", "*pred*.csv", "*result*.json", "pred*/", "runs/*/*/predictions.json")


def likely_predictions(dataset: Dataset) -> list[Path]:
    found = (path for pattern in _PATTERNS for path in sorted(dataset.root.glob(pattern)))
    return [path for path in dict.fromkeys(found) if dataset.read_hash(path) is None][:MOST]
