"""What can be told of a dataset at once, before it is loaded."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.photos import SUFFIXES
from reviewer.formats.disk import CONFIG_SUFFIXES, Disk, stamp
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.registry import SUFFIXES as LABEL_SUFFIXES

HEAVY_BYTES = 8 << 20
"""A label file of this size is decoded in one call, which holds the GIL for about 50 ms."""
HEAVY_FILES = 3000

_MAX_FOLDERS = 60


def first_photo(inputs: Inputs) -> Path | None:
    """A photo of the split that will probably open, to show meanwhile. Never raises."""
    path = inputs.dataset
    if path.suffix.lower() in SUFFIXES:
        return path
    home = inputs.images or (path if os.path.isdir(path) else path.parent)
    if not inputs.images and home.name.lower() in ("labels", "annotations"):
        home = home.parent
    if not inputs.images and path.suffix.lower() in CONFIG_SUFFIXES:
        home = _configured_photos(inputs) or home
    for files in _files_by_folder(home, inputs.split):
        if photos := [file for file in files if os.path.splitext(file)[1].lower() in SUFFIXES]:
            return Path(min(photos))
    return None


def is_heavy(inputs: Inputs) -> bool:
    """Whether parsing would keep the GIL busy for long enough to make a window stutter."""
    size = count = 0
    for path in (inputs.dataset, *inputs.predictions):
        home = (_configured_photos(inputs) or path.parent) if path.suffix.lower() in CONFIG_SUFFIXES else path
        for files in list(_files_by_folder(home, inputs.split)) or [[str(path)]]:
            count += len(files)
            texts = (file for file in files[:50] if file.lower().endswith(tuple(LABEL_SUFFIXES)))
            size += sum(stamp(file)[0] for file in texts)
    return size > HEAVY_BYTES or count > HEAVY_FILES


def _configured_photos(inputs: Inputs) -> Path | None:
    from reviewer.formats.discover.configs import configured

    try:
        sources = configured(inputs.dataset, Disk(inputs.encoding)) if os.path.isfile(inputs.dataset) else []
    except InputError:
        return None
    wanted = (source for source in sources if not inputs.split or source.split in inputs.split)
    return next((source.parts[0].photos for source in wanted if source.parts), None)


def _files_by_folder(home: Path, splits: tuple[str, ...]) -> Iterator[list[str]]:
    """Some files of each of the first folders: depth first, those of the likeliest split first."""
    wanted = re.compile(re.escape(splits[0][:3]) if splits else "val", re.I)
    pending = [str(home)]
    for _ in range(_MAX_FOLDERS):
        if not pending:
            return
        folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in islice(listing, HEAVY_FILES + 1) if entry.name[0] != "."]
            inner = [entry for entry in entries if entry.is_dir() and entry.name not in ("runs", "__MACOSX")]
            yield [entry.path for entry in entries if entry.is_file()]
        except (OSError, ValueError):
            continue
        inner.sort(key=lambda e: (bool(wanted.match(e.name)), "imag" in e.name.lower(), e.name == "test"))
        pending += [entry.path for entry in inner]
