"""Reading a file of confidence thresholds, as `reviewer thresholds` and the window write it."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from reviewer.core.class_mapping import first_names
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.disk import MAX_SMALL_BYTES, Disk
from reviewer.formats.grouping import Grouping
from reviewer.formats.parsing.json_text import decode
from reviewer.metrics.confidence import ClassThresholds

VERSION = 2


class _Overall(msgspec.Struct):
    conf: float


class _Class(msgspec.Struct):
    name: str
    conf: float | None
    scored_as: str = ""


class _File(msgspec.Struct):
    overall: _Overall
    classes: list[_Class]
    version: int = VERSION
    deploy: "_File | None" = None
    """Where the file is all that `--json` prints."""


def read_thresholds(path: Path, classes: Sequence[str], grouping: Grouping) -> ClassThresholds:
    """Each class that has a threshold of its own must be one of `classes`, or hidden."""
    file = decode(Disk().utf8(path, MAX_SMALL_BYTES), _File, path)
    file, own = file.deploy or file, dict[str, float]()
    if file.version > VERSION:
        raise InputError(tr("{path} was written by a later release. Update reviewer.", path=path))
    for entry in file.classes:
        name, conf = entry.scored_as or entry.name, file.overall.conf if entry.conf is None else entry.conf
        if own.setdefault(name, conf) != conf:
            raise InputError(tr("{path} gives the class {name} two thresholds.", path=path, name=name))
    own = {name: conf for name, conf in own.items() if conf != file.overall.conf}
    known = {*classes, *(name for name in grouping.renames if grouping.targets([name]) == [""])}
    if unknown := [name for name in own if name not in known]:
        names = first_names(unknown)
        raise InputError(
            tr("{path} names classes that are not scored here: {names}.", path=path, names=names)
        )
    try:
        return ClassThresholds(file.overall.conf, own, str(path.absolute()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
