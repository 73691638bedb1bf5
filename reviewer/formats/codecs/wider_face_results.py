"""What WIDER FACE's evaluation takes: a text file for each image, of its name, a count, and scored boxes."""

import re
from pathlib import Path

from reviewer.formats.codecs.wider_face import add_block, has_scores
from reviewer.formats.disk import Disk, as_sampled
from reviewer.formats.format import Format
from reviewer.formats.parsing.per_image import read_each
from reviewer.formats.parsing.text_rows import numbered_lines
from reviewer.formats.rows import Collector, Rows


def recognises(sample: str) -> bool:
    return bool(re.match(r"\S+\s*\n\d+\s*(\n|$)", sample)) and (
        has_scores(sample) or sample.split()[1:] == ["0"]
    )


def _names_its_photo(path: Path, disk: Disk) -> bool:
    return as_sampled(path.stem) in disk.sample(path).split()[0]


def read(paths: list[str], disk: Disk) -> Rows:
    return read_each(paths, disk, _read_one)


def _read_one(path: str, disk: Disk, collector: Collector) -> None:
    lines = numbered_lines(disk.text(path))
    add_block(collector, collector.start(""), lines[1:], path)


FORMAT = Format(
    "WIDER FACE",
    recognises,
    read,
    per_image=True,
    predictions_only=True,
    confirms=_names_its_photo,
    has_scores=lambda sample: True,
)
