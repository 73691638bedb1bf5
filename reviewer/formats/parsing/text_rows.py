"""Text files with one box to a line: a first word, then numbers."""

import re
from array import array
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, numbering
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.i18n import tr
from reviewer.formats.disk import MAX_FILE_BYTES, Disk, EncodingError
from reviewer.formats.registry import FORMATS, recognise
from reviewer.formats.rows import (
    DIFFICULT,
    MAX_CLASS_ID,
    Fault,
    Rows,
    bad_row,
    number,
    number_or_nan,
    units_of,
    whole,
)
from reviewer.formats.unsupported import refuse_foreign

_MINUS = str.maketrans("−", "-")
_HEADER = re.compile(r"(?=.*\b(x|xmin|x1|cx|xc|x_center|left)\b)([\s,;]*+[a-z]\w*+){5,7}\s*", re.I)
_DIFFICULT = re.compile(r"(?<=\d)[\s,;]+difficult\s*$", re.I)
"""The word that marks a difficult label, after its numbers."""
COMMA_FIELD = r'[^\s,;"]+'
_BLANK = re.compile(r'[\s,;"\x1a]*+(#(\s.*)?)?')
"""Also a spreadsheet's empty row, and a comment, but not an error such as #N/A."""


@dataclass(eq=False)
class TextRows:
    paths: list[str]
    words: list[str]
    """The distinct first words."""
    word: Ints
    file: Ints
    line: Ints
    """Counted from 0."""
    start: Ints
    count: Ints
    """A row's numbers are `numbers[start : start + count]`; there are at least four."""
    flags: Ints
    numbers: Floats
    faults: list[Fault]

    def first_numbers(self) -> Floats:
        """Each row's first word as a number; NaN where it is none."""
        return np.array([number_or_nan(word) for word in self.words])[self.word]

    def columns(self, first: int | Ints, width: int) -> Floats:
        return self.numbers[(self.start + first)[:, None] + np.arange(width)]

    def drop(self, bad: Bools) -> None:
        """Turn some rows into faults."""
        if bad.any():
            places = zip(self.file[bad].tolist(), self.line[bad].tolist(), strict=True)
            self.faults += [Fault(file, bad_row(self.paths[file], line + 1)) for file, line in places]
            for name in ("word", "file", "line", "start", "count", "flags"):
                setattr(self, name, getattr(self, name)[~bad])
        used, self.word = np.unique(self.word, return_inverse=True)
        self.words = [self.words[word] for word in used.tolist()]

    def drop_bad_classes(self) -> bool:
        """Whether most rows start with a name. If they start with an id, those that do not become faults."""
        numeric = np.array([bool(re.fullmatch(r"[-+.\deE]*\d[.]?|nan", word)) for word in self.words], bool)
        if 2 * np.count_nonzero(numeric[self.word]) < len(self.word):
            return True
        ids = [whole(word) for word in self.words]
        self.drop(np.array([i is None or not 0 <= i < MAX_CLASS_ID for i in ids], bool)[self.word])
        self.words = [str(whole(word)) for word in self.words]
        return False

    def as_rows(self, values: Floats, named: bool) -> Rows:
        """With the first words as classes, and (rows, 4) `values` as boxes in the units that they show."""
        rows = Rows([""] * len(self.paths), self.words, self.file, self.word, values, named=named)
        rows.units, rows.place, rows.faults = units_of(values), self.line, self.faults
        return rows


def lines_of(text: str) -> list[str]:
    """Split where `bytes.splitlines` does, so that readers and writers count alike."""
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")


def filled_lines(path: Path, disk: Disk) -> list[str]:
    """A file's lines that are not blank, stripped."""
    return list(filter(None, map(str.strip, lines_of(disk.text(path)))))


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are neither blank nor comments, each with its place."""
    lines = enumerate(lines_of(text.translate(_MINUS) if "−" in text else text))
    return [(place, line) for place, line in lines if not _BLANK.fullmatch(line)]


def most_rows(sample: str, is_row: Callable[[str], bool]) -> bool:
    """Whether at least half of a file's first lines pass a test, which may raise `ValueError`."""
    lines, passed = numbered_lines(sample[:4000])[:6], 0
    for _, line in lines:
        with suppress(ValueError):
            passed += is_row(line)
    return 2 * passed >= len(lines) > 0


def comma_numbers(line: str) -> list[float]:
    """A row of numbers between commas, or a spreadsheet's semicolons or tabs. One may also end it."""
    mark = ";" if ";" in line else "," if "," in line else "\t"
    return list(map(float, line.replace('"', "").strip().rstrip(mark).split(mark)))


def split_row(line: str) -> tuple[str, list[str]]:
    """A row's first word, which may hold spaces, and its numbers. Raises `ValueError` if there is no box."""
    fields = line.split()
    if len(fields) > 4 and all(_is_number(field) and "," not in field for field in fields[1:]):
        return fields[0], fields[1:]
    line = _DIFFICULT.sub("", line).translate(_MINUS).strip()
    spaced = len(line.split()) >= 5 and not re.search(r",\s|\s,", line)  # Then any comma is a decimal one.
    separator = r"\s*;\s*" if ";" in line else r"\s+" if spaced else r"[\s,]+"
    fields = [field.strip('"') for field in re.split(separator, line) if field]
    first = len(fields)
    while first > 1 and _is_number(fields[first - 1]):
        first -= 1
    if len(fields) - first < 4 or (first > 1 and _is_number(fields[0]) and _is_number(fields[1])):
        raise ValueError(line)
    return " ".join(fields[:first]), fields[first:]


def _is_number(text: str) -> bool:
    try:
        number(text)
    except ValueError:
        return False
    return True


def _refuse_other_formats(paths: list[str], disk: Disk) -> None:
    refuse_foreign(paths, disk)
    for path in paths:
        if (name := recognise(path, disk)) and not FORMATS[name].bare_rows:
            text = tr(
                "{path} seems to hold {format} rows, not YOLO's.", path=path, format=FORMATS[name].title
            )
            if FORMATS[name].predictions_only:
                raise InputError(text)
            advice = tr("To open them as labels, give --format {name}.", name=name)
            raise AmbiguousInput(f"{text} {advice}", "format", [name])


def read_rows(paths: list[str], disk: Disk) -> TextRows:
    words, numbers, integers = numbering(), array("d"), array("i")
    faults: list[Fault] = []
    difficult = []
    for file, path in disk.reporting(paths):
        try:
            text = disk.text(path, MAX_FILE_BYTES)
        except EncodingError:
            raise
        except InputError as error:
            faults.append(Fault(file, str(error), whole_file=True))
            continue
        for index, line in enumerate(lines_of(text)):
            fields = line.split()
            if not fields or fields[0][0] in "#\x1a":
                continue
            try:
                word, values = fields[0], list(map(float, fields[1:]))
            except ValueError:
                values = []
            if len(values) < 4:
                try:
                    word, fields = split_row(line)
                except ValueError:
                    if index or not _HEADER.fullmatch(line):
                        faults.append(Fault(file, bad_row(path, index + 1)))
                    continue
                values = list(map(number, fields))
                difficult += [len(integers) // 4] if _DIFFICULT.search(line) else []
            numbers.fromlist(values)
            integers.fromlist([words[word], file, index, len(values)])
    first, files, lines, count = np.frombuffer(integers, np.int32).reshape(-1, 4).T
    start = np.cumsum(count, dtype=np.int64) - count
    flags = np.zeros(len(count), np.int8)
    flags[difficult] = DIFFICULT
    if 2 * np.count_nonzero(count > 5) + len(faults) > len(count):
        odd = {*files[count > 5][:1].tolist(), *(fault.image for fault in faults[:1] if not fault.whole_file)}
        _refuse_other_formats([paths[file] for file in odd], disk)
    rows = TextRows(
        paths, list(words), first, files, lines, start, count, flags, np.frombuffer(numbers), faults
    )
    if len(start):
        rows.drop(np.logical_or.reduceat(~(np.abs(rows.numbers) < MAX_COORDINATE), start))
    return rows
