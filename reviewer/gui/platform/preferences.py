"""What the window remembers for the user, across reviews."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings

from reviewer.core.paths import data_dir
from reviewer.formats.options.inputs import Inputs

MOST_RECENT = 8
_KEYS = ("dataset", "predictions", "images", "split", "classes", "model")


def stored() -> QSettings:
    return QSettings(str(data_dir() / "window.ini"), QSettings.Format.IniFormat)


def text(key: str, default: str) -> str:
    return str(stored().value(key, default))


def recent() -> list[tuple[Inputs, Path | None]]:
    """The reviews opened last that still exist, each with its model, newest first."""
    settings, reviews = stored(), []
    for index in range(settings.beginReadArray("recent")):
        settings.setArrayIndex(index)
        dataset, predictions, images, split, classes, model = (str(settings.value(key, "")) for key in _KEYS)
        if os.path.exists(dataset):
            paths = [path for path in predictions.split("\n") if os.path.exists(path)]
            given = {"images": images or None, "split": split.split("\n"), "classes": classes or None}
            inputs = Inputs.of(dataset, predictions=paths, **given)
            reviews.append((inputs, Path(model) if os.path.isfile(model) else None))
    return reviews


def add_recent(inputs: Inputs, model: Path | None) -> None:
    others = [old for old in recent() if (old[0].dataset, old[0].split) != (inputs.dataset, inputs.split)]
    settings = stored()
    settings.beginWriteArray("recent")
    for index, (entry, file) in enumerate([(inputs, model), *others][:MOST_RECENT]):
        settings.setArrayIndex(index)
        predictions = "\n".join(map(str, entry.predictions))
        values = entry.dataset, predictions, entry.images, "\n".join(entry.split), entry.classes, file
        for key, value in zip(_KEYS, values, strict=True):
            settings.setValue(key, str(value or ""))
    settings.endArray()


def title(inputs: Inputs, model: Path | None) -> str:
    runs = [path.name for path in (*inputs.predictions, model) if path]
    return "  ·  ".join(
        filter(None, ["/".join(inputs.dataset.parts[-2:]), " + ".join(inputs.split), *runs[:2]])
    )
