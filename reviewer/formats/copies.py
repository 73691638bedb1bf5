"""Telling when a configuration or a photo list was copied with its data, and still names the original."""

import os
from itertools import islice
from pathlib import Path

from reviewer.core.notes import Note
from reviewer.core.text import tr
from reviewer.formats.codecs.text_rows import lines_of
from reviewer.formats.disk import Disk
from reviewer.formats.sources import guesses, is_photo, labels_for, written_path

Bypassed = tuple[Path, Path]
"""The place that is read, and the like one that is not."""

_SAMPLE = 20


def nearest(named: Path, home: Path, disk: Disk) -> tuple[Path, Bypassed | None]:
    """The copy of `named` under `home` if there is one, else `named`; and which of the two is passed by."""
    if named.is_relative_to(home):
        return named, None
    is_list = disk.is_file(named)
    own = os.path.realpath(named if is_list else labels_for(named, disk))
    unlike = None
    for place in (*guesses(str(named), (), home), home):
        data = place if is_list else labels_for(place, disk)
        if not (disk.is_file if is_list else disk.is_folder)(data) or not data.is_relative_to(home):
            continue
        if os.path.realpath(data) == own:
            break
        if (_same_lines if is_list else _same_photos)(named, place, disk):
            return place, (place, named)
        unlike = unlike or (None if place == home else (named, place))
    return named, unlike


def bypass_note(bypassed: Bypassed, home: Path) -> Note:
    used, other = bypassed
    if used.is_relative_to(home):
        text = tr(
            "This is a copy, so {path} is read and saved. Its configuration or list still names {other}: "
            "correct that before you train.",
            path=used,
            other=other,
        )
    else:
        text = tr(
            "The configuration leads to {path}, not to {other} beside it, which holds other photos.",
            path=used,
            other=other,
        )
    return Note("data-elsewhere", text, "warning")


def _same_lines(named: Path, place: Path, disk: Disk) -> bool:
    theirs, ours = (
        {written_path(line).name for line in lines_of(disk.text(path))} - {""} for path in (named, place)
    )
    return 2 * len(ours & theirs) > len(ours)


def _same_photos(named: Path, place: Path, disk: Disk) -> bool:
    """Most photos here are there too, by name and length. Without photos, the label files' names tell."""
    for at, files in islice(disk.walk(named), _SAMPLE):
        theirs, ours = set(filter(is_photo, files)), list(filter(is_photo, disk.listing(place / at)[1]))
        if theirs and ours:
            sample = ours[:: len(ours) // _SAMPLE + 1]
            same = sum(disk.watch(str(named / at / n)) == disk.watch(str(place / at / n)) for n in sample)
            return 2 * same > len(sample)
    for at, files in islice(disk.walk(labels_for(named, disk)), _SAMPLE):
        ours = [name for name in disk.listing(labels_for(place, disk) / at)[1] if name.endswith(".txt")]
        if files and ours:
            return 2 * len({*ours} & {*files}) > len(ours)
    return False
