"""Telling when a configuration or a photo list was copied with its data, and still names the original."""

import os
from collections.abc import Callable
from pathlib import Path

from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.formats.discover.sources import (
    PHOTO_FOLDERS,
    is_photo,
    is_split,
    labels_for,
    possible_paths,
    written_path,
)
from reviewer.formats.disk import Disk
from reviewer.formats.parsing.text_rows import lines_of

Bypassed = tuple[Path, Path]
"""The place that is read, and the similar one that is not."""

_SAMPLE = 20
_MOST = 0.5


def local_copy(named: Path, home: Path, disk: Disk) -> tuple[Path, Bypassed | None]:
    """The copy of `named` in or around `home` if there is one, else `named`; and the place not read."""
    if named.is_relative_to(home):
        return named, None
    is_list = disk.is_file(named)
    own = os.path.realpath(named if is_list else labels_for(named, disk))
    unlike = None
    for place in (*possible_paths(str(named), (), home), home):
        data = place if is_list else labels_for(place, disk)
        if not (disk.is_file if is_list else disk.is_folder)(data) or not data.is_relative_to(home):
            continue
        if os.path.realpath(data) == own:
            break
        share = (_same_lines if is_list else _same_photos)(named, place, disk)
        if share > _MOST:
            return place, (place, named)
        if share or place != home:
            unlike = unlike or (named, place)
    if not (is_list or unlike or named.is_relative_to(home.parent)):  # `home` may be the copy's `configs`.
        copy = _copy_in_dataset(named, home.parent, disk)
        if copy and os.path.realpath(labels_for(copy, disk)) != own:
            return copy, (copy, named)
    return named, unlike


def local_copies(named: list[Path], home: Path, disk: Disk) -> dict[Path, Bypassed | None]:
    """`local_copy` of each of a split's places. One that is read anyway stands in for no other."""
    read: dict[Path, Bypassed | None] = {}
    for place in dict.fromkeys(named):
        copy, bypassed = local_copy(place, home, disk)
        taken = copy != place and (copy in named or copy in read)
        read |= {place: None} if taken else {copy: bypassed}
    return read


def _copy_in_dataset(named: Path, top: Path, disk: Disk) -> Path | None:
    """A copy of `named` in one of the photo or split folders that lie directly in `top`."""
    for place in possible_paths(str(named), (), top):
        first = place.relative_to(top).parts[0]
        laid_out = first.lower() in PHOTO_FOLDERS or is_split(first)
        if laid_out and disk.is_folder(labels_for(place, disk)) and _same_photos(named, place, disk) > _MOST:
            return place
    return None


def bypass_note(bypassed: Bypassed, home: Path) -> Note:
    used, other = bypassed
    if other.is_relative_to(home):
        text = later("The configuration leads to {path}, not to {other} beside it, which holds other photos.")
    else:
        text = later(
            "This is a copy, so {path} is read and saved. Its configuration or list still names {other}: "
            "correct that before you train."
        )
    return Note("data-elsewhere", tr(text, path=used, other=other), "warning")


def _same_lines(named: Path, place: Path, disk: Disk) -> float:
    lists = ({written_path(line).name for line in lines_of(disk.text(path))} for path in (named, place))
    return _overlap(*(names - {""} for names in lists))


def _same_photos(named: Path, place: Path, disk: Disk) -> float:
    """The overlap of the photos, by name and length. Without photos, the label files' names tell."""
    theirs, ours = _names(named, place, is_photo, disk)
    if not (theirs and ours):
        folders = labels_for(named, disk), labels_for(place, disk)
        return _overlap(*_names(*folders, lambda name: name.endswith(".txt"), disk))
    both = sorted(theirs & ours)
    sample = both[:: len(both) // _SAMPLE + 1]
    same = sum(disk.watch(str(named / name)) == disk.watch(str(place / name)) for name in sample)
    return _overlap(theirs, ours) * same / max(len(sample), 1)


def _names(named: Path, place: Path, wanted: Callable[[str], bool], disk: Disk) -> list[set[str]]:
    """The files under `named`, and those in the same subfolders of `place`."""
    folders = [at for at, _ in disk.walk(named)]
    return [
        {at + name for at in folders for name in disk.listing(top / at)[1] if wanted(name)}
        for top in (named, place)
    ]


def _overlap(theirs: set[str], ours: set[str]) -> float:
    """As a share of the larger, so that a small sample is no copy."""
    return len(theirs & ours) / max(len(theirs), len(ours), 1)
