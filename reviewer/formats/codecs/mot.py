"""MOTChallenge: a text file for each sequence, of frame, track, x, y, w, h, confidence, and more.

A label's confidence is 1, or 0 if it is not counted. From MOT16 on, its class and visibility follow.
"""

import re
from functools import partial
from pathlib import Path

from reviewer.core.photos import SUFFIXES
from reviewer.formats.disk import MAX_FILE_BYTES, Disk, split_suffix
from reviewer.formats.format import Format, usual_first
from reviewer.formats.parsing.text_rows import comma_numbers, filled_lines, most_rows, numbered_lines
from reviewer.formats.rows import DIFFICULT, Collector, Fault, Rows, as_corners, bad_row, whole

_CLASSES = (
    *("pedestrian", "person on vehicle", "car", "bicycle", "motorbike", "non-motorised vehicle"),
    *("static person", "distractor", "occluder", "occluder on the ground", "occluder full", "reflection"),
    "crowd",
)
"""From id 1."""
_DISTRACTORS = {2, 7, 8, 12}
"""The benchmark ignores a pedestrian that is predicted on one of these. MOT20 adds 6."""
_MAX_FRAMES = 1_000_000

_Table = list[tuple[int, list[float]]]
"""Each row's line, counted from 0, and its numbers."""


def _parsed(line: str) -> list[float]:
    numbers = comma_numbers(line)
    if not (7 <= len(numbers) <= 10 and numbers[0].is_integer() and 0 <= numbers[0] <= _MAX_FRAMES):
        raise ValueError(line)
    return numbers


def _is_row(line: str) -> bool:
    _, track, _, _, width, height, confidence, *rest = _parsed(line)
    flagged = len(rest) > 1 and (-1 <= confidence <= 1 or rest[0] == -1)
    return track.is_integer() and min(width, height) > 1 and (flagged or track == -1)


def _has_scores(sample: str) -> bool:
    return most_rows(sample, lambda line: _parsed(line)[1] == -1 or _parsed(line)[6] not in (0, 1))


def _table(path: Path, disk: Disk, collector: Collector) -> _Table:
    table = []
    for place, line in numbered_lines(disk.text(path, MAX_FILE_BYTES // 4)):
        try:
            table.append((place, _parsed(line)))
        except ValueError:
            collector.faults.append(Fault(-1, bad_row(path, place + 1)))
    return table


def _class_id(numbers: list[float]) -> int:
    """-1 where there is none. Ten numbers end with a position in the world."""
    return int(numbers[7]) if len(numbers) in (8, 9) and numbers[7].is_integer() else -1


def _sequence_folder(path: Path) -> Path:
    return path.parent.parent if path.parent.name.lower() in ("gt", "det") else path.parent


def _sequences(path: Path, disk: Disk) -> list[str]:
    """Trackers' scripts leave halves of `gt.txt` beside it, whose frames are numbered anew."""
    folder = _sequence_folder(path)
    return [""] if folder == path.parent else [] if path.stem.endswith("_half") else [folder.name]


def read(paths: list[str], disk: Disk) -> Rows:
    path, collector = Path(paths[0]), Collector()
    table, folder = _table(path, disk, collector), _sequence_folder(path)
    text = disk.text(folder / "seqinfo.ini") if disk.is_file(folder / "seqinfo.ini") else ""
    info = {key.lower(): value.strip(' \t"') for key, value in re.findall(r"(\w+)[ \t]*=([^\r\n]*)", text)}
    photos, used = folder / info.get("imdir", "img1"), {int(numbers[0]) for _, numbers in table}
    frames = _frames(photos, info, used, disk).items()
    images = {
        frame: collector.start(name, info.get("imwidth"), info.get("imheight")) for frame, name in frames
    }

    own = (
        filled_lines(path.with_name("labels.txt"), disk) if disk.is_file(path.with_name("labels.txt")) else []
    )
    # The benchmark counts only pedestrians. Where other ids count, they are not its classes.
    standard = not own and all(_class_id(numbers) in (-1, 1) or not numbers[6] for _, numbers in table)
    names = {-1: _CLASSES[0]} | dict(enumerate(_CLASSES if standard else own, 1))
    if standard:
        names |= dict.fromkeys(
            _DISTRACTORS | ({6} if folder.name.startswith("MOT20") else set()), _CLASSES[0]
        )
    for place, numbers in table:
        name = names.get(class_id := _class_id(numbers), str(class_id))
        try:
            collector.add(
                images[int(numbers[0])], name, as_corners(numbers[2:6]), place, DIFFICULT * (not numbers[6])
            )
        except ValueError:
            collector.faults.append(Fault(-1, bad_row(path, place + 1)))
    rows = collector.rows()
    rows.photo_folders = [str(photos)]
    return rows


def _frames(folder: Path, info: dict[str, str], used: set[int], disk: Disk) -> dict[int, str]:
    """Each frame's photo. Frames count from 1 unless a row has frame 0, however the photos are numbered."""
    photos = [name for name in disk.listing(folder)[1] if split_suffix(name)[1] in SUFFIXES]
    digits = (re.search(r"(\d{1,15})\D*$", split_suffix(name)[0]) for name in photos)
    numbered = {int(found[1]): name for found, name in zip(digits, photos, strict=True) if found}
    first = 0 if 0 in used else 1
    shift = first - (0 not in numbered)
    frames = {number + shift: name for number, name in numbered.items()}
    length = min(whole(info.get("seqlength", "")) or 0, _MAX_FRAMES)
    unseen = used.union(range(first, first + length)) - frames.keys()
    return frames | {frame: f"{frame:06}{info.get('imext', '.jpg')}" for frame in unseen}


def read_results(paths: list[str], disk: Disk) -> Rows:
    """A tracker's or a detector's rows. Each names its image by the frame's number."""
    path, collector = Path(paths[0]), Collector()
    if path.name == "gt.txt":
        return read(paths, disk)
    table = _table(path, disk, collector)
    images = {
        frame: collector.start(str(frame)) for frame in sorted({int(numbers[0]) for _, numbers in table})
    }
    scored = not {numbers[6] for _, numbers in table} <= {-1, 1}
    for place, numbers in table:
        name = _CLASSES[0] if (class_id := _class_id(numbers)) < 0 else str(class_id)
        try:
            box, score = as_corners(numbers[2:6]), numbers[6] if scored else None
            collector.add(images[int(numbers[0])], name, box, place, score=score)
        except ValueError:
            collector.faults.append(Fault(-1, bad_row(path, place + 1)))
    rows = collector.rows()
    rows.named = _CLASSES[0] in rows.classes
    return rows


FORMAT = Format(
    "MOT",
    partial(most_rows, is_row=_is_row),
    read,
    flags=frozenset({"difficult"}),
    class_list="if given",
    class_order=usual_first(_CLASSES),
    splits=_sequences,
    has_scores=_has_scores,
    read_predictions=read_results,
)
