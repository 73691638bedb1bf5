"""WIDER FACE: one text file of blocks. Each is a photo, a count, and rows of x, y, w, h and six attributes.

RetinaFace's copy has `#` before each photo, no count, and landmarks in place of the attributes.
"""

import re

from reviewer.core.i18n import tr
from reviewer.formats.disk import MAX_FILE_BYTES, PHOTO_END, Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.text_rows import lines_of
from reviewer.formats.rows import DIFFICULT, Collector, Fault, Rows, as_corners, bad_row, number

FACE = "face"
_PHOTO = re.compile(rf"#?\s*(.+{PHOTO_END})")
_START = re.compile(rf"[^\n]+{PHOTO_END}\s*\n(\s*\d+\s*\n)?\s*(-?[\d.]+[ \t]+){{3}}-?[\d.]+\s")
_WIDTH, _INVALID = 10, 7
_ATTRIBUTES = {"blur": 4, "expression": 5, "illumination": 6, "occlusion": 8, "pose": 9}
_WIDTHS = (4, 5, _WIDTH, 19, 20)
"""A box alone, with a score, with the attributes, or with five landmarks."""


def recognises(sample: str) -> bool:
    return bool(_START.match("\n".join(filter(str.strip, lines_of(sample[:2000]))) + "\n"))


def read(paths: list[str], disk: Disk) -> Rows:
    path, collector = paths[0], Collector()
    blocks: list[tuple[int, str, list[tuple[int, str]]]] = [(0, "", [])]
    for place, line in enumerate(map(str.strip, lines_of(disk.text(path, MAX_FILE_BYTES // 4)))):
        if photo := _PHOTO.fullmatch(line):
            blocks.append((place, photo[1], []))
        elif line.strip("\x1a"):
            blocks[-1][2].append((place, line))
    collector.faults += [Fault(-1, bad_row(path, place + 1)) for place, _ in blocks[0][2]]
    for _, name, lines in blocks[1:]:
        add_block(collector, collector.start(name), lines, path)
    rows = collector.rows()
    rows.photo_folders = ["../WIDER_{split}/images", "WIDER_{split}/images"]
    return rows


def add_block(collector: Collector, image: int, lines: list[tuple[int, str]], path: str) -> None:
    """From the lines after a photo's name, each with its place."""
    if lines and lines[0][1].strip().isdecimal():
        (place, count), *lines = lines
        if not int(count[:18]) and len(lines) == 1 and not lines[0][1].strip("0 \t"):
            return  # A photo with no face still has a row, of zeros.
        if int(count[:18]) != len(lines):
            text = tr(
                "{path}, line {line}: it counts {count} faces, but {n} rows follow.",
                path=path,
                line=place + 1,
                count=count.strip(),
                n=len(lines),
            )
            collector.faults.append(Fault(image, text))
    for place, line in lines:
        try:
            numbers = list(map(number, line.split()))
            if len(numbers) not in _WIDTHS:
                raise ValueError(line)
            flags = DIFFICULT * (len(numbers) == _WIDTH and numbers[_INVALID] == 1)
            score = numbers[4] if len(numbers) == 5 else None
            collector.add(image, FACE, as_corners(numbers[:4]), place, flags, score)
            collector.describe(
                (name, numbers[at]) for name, at in _ATTRIBUTES.items() if len(numbers) == _WIDTH
            )
        except ValueError:
            collector.faults.append(Fault(image, bad_row(path, place + 1)))


def has_scores(sample: str) -> bool:
    return bool(re.search(r"(?m)^[ \t]*(-?[\d.]+[ \t]+){4}[\d.e-]+\s*$", sample[:2000]))


FORMAT = Format("WIDER FACE", recognises, read, flags=frozenset({"difficult"}), has_scores=has_scores)
