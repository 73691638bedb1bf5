"""Filling a workbook's sheets a column at a time, several times quicker than XlsxWriter's cell at a time."""

import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name

from reviewer.analysis.tables import BLOCK, Column

MAX_TEXT = 32_767
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
"""What a cell spells as `_xHHHH_`: characters that XML cannot hold, and text that looks like that already."""


class Body(NamedTuple):
    """What goes under a sheet's header."""

    columns: Sequence[Column]
    rows: Iterator[Sequence[Any]]
    length: int


def fill(template: Path, target: Path, bodies: Mapping[int, Body]) -> None:
    """Copy a workbook, with `bodies` in the sheets of those numbers.

    In the template, the second row of each such sheet has blank cells in the styles of its columns. Its
    folder is used for scratch.
    """
    parts = {f"xl/worksheets/sheet{number}.xml": body for number, body in bodies.items()}
    with (
        zipfile.ZipFile(template) as source,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as book,
    ):
        for name in source.namelist():
            if name in parts:
                with (scratch := template.with_suffix(".xml")).open("wb") as sheet:
                    _fill_sheet(source.read(name).decode(), parts[name], sheet)
                book.write(scratch, name)  # Knowing the size, it uses ZIP64 only where it must.
            else:
                book.writestr(name, source.read(name))


def _fill_sheet(template: str, body: Body, sheet: IO[bytes]) -> None:
    start, end = template.split("</sheetData>")
    start, _, blanks = start.partition('<row r="2"')
    styles = dict(re.findall(r'<c r="([A-Z]+)2"( s="\d+")', blanks))
    letters = [xl_col_to_name(index) for index in range(len(body.columns))]
    extent = f'<dimension ref="A1:{letters[-1]}{body.length + 1}"'
    sheet.write(re.sub(r'<dimension ref="[^"]*"', extent, start, count=1).encode())
    for first in range(0, body.length, BLOCK):
        block = list(islice(body.rows, min(BLOCK, body.length - first)))
        numbers = [str(first + 2 + row) for row in range(len(block))]
        cells = [[f'<row r="{number}">' for number in numbers]]
        for letter, column, values in zip(letters, body.columns, zip(*block, strict=True), strict=True):
            shown = map(column.words.get, values) if column.words else values
            cells.append(_cells(letter, styles.get(letter, ""), numbers, shown))
        rows = zip(*cells, ["</row>"] * len(block), strict=True)
        sheet.write("".join(map("".join, rows)).encode())
    sheet.write(f"</sheetData>{end}".encode())


def _cells(letter: str, style: str, numbers: list[str], values: Iterable[Any]) -> list[str]:
    return [
        "" if value is None or value != value else f'<c r="{letter}{number}"{style}{_content(value)}</c>'
        for number, value in zip(numbers, values, strict=True)
    ]


def _content(value: Any) -> str:
    """A cell from its type on. Text is only ever text, so nothing becomes a formula or a link."""
    if isinstance(value, str):
        return _text(value)
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v>'
    if isinstance(value, dict):  # A shape. One too long for a cell is cut short.
        return _text(json.dumps(value, ensure_ascii=False))
    return f"><v>{value}</v>"


@lru_cache(BLOCK)
def _text(text: str) -> str:
    spelt = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text[:MAX_TEXT], quote=False))
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f' t="inlineStr"><is><t{space}>{spelt}</t></is>'
