"""Telling an earlier report, of any release and language, from any other file."""

import zipfile
import zlib
from pathlib import Path

from reviewer.core.files import refuse_other_data

_TITLE = "(?:Detection report: |检测报告：)"
_FOOTER = r"(?:Made with reviewer \S+ on [\d-]+\.|由 reviewer \S+ 生成于 [\d-]+。)"
_SIGNATURES = {
    "page": r'\s*<!DOCTYPE html>\s*<html [^>]*>\s*<head>(?:\s*<meta [^>]*>)*\s*<meta name="generator" '
    r'content="reviewer \d',
    "workbook": rf'<\?xml [^>]*standalone.*<c r="A1"[^>]* t="inlineStr"><is><t[^>]*>{_TITLE}',
    "rows": "(?:\ufeff)?image,cause,fp,fn,label_class,[a-z_,]*,verdict,comment\r?\n",
    "document": r'\{\s*"format":\s*"reviewer report"',
    "markdown": rf"## {_TITLE}.*\n{_FOOTER}\s*\Z",
}
_MOST_MARKDOWN = 1 << 20


def refuse_other_file(path: Path, kind: str) -> None:
    """Raise `InputError` if `path` holds anything but a report of this kind."""
    read = {"workbook": _first_sheet, "markdown": _whole}.get(kind)
    refuse_other_data(path, _SIGNATURES[kind].encode(), read)


def _first_sheet(path: Path) -> bytes:
    """A spreadsheet program moves the text out of the sheet, so a workbook saved since does not pass."""
    try:
        with zipfile.ZipFile(path) as book, book.open("xl/worksheets/sheet1.xml") as sheet:
            return sheet.read(4096)
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError, ValueError):
        return b""


def _whole(path: Path) -> bytes:
    """Both ends count, since people paste a report into their own pages."""
    with path.open("rb") as stream:
        return stream.read(_MOST_MARKDOWN)
