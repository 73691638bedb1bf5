"""Telling an earlier report, of any release and language, from any other file."""

import csv
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.files import explained, refuse_other_data
from reviewer.core.i18n import tr
from reviewer.report.content import Content

_TITLE = "(?:Detection report: |检测报告：)"
_FOOTER = r"(?:Made with reviewer \S+ on [\d-]+\.|由 reviewer \S+ 生成于 [\d-]+。)"
_SIGNATURES = {
    "html": r'\s*<!DOCTYPE html>\s*<html [^>]*>\s*<head>(?:\s*<meta [^>]*>)*\s*<meta name="generator" '
    r'content="reviewer \d',
    "xlsx": rf'<\?xml [^>]*standalone.*<c r="A1"[^>]* t="inlineStr"><is><t[^>]*>{_TITLE}',
    "csv": "(?:\ufeff)?image,cause,fp,fn,label_class,[a-z_,]*,verdict,comment\r?\n",
    "json": r'\{\s*"format":\s*"reviewer report"',
    "md": rf"## {_TITLE}[^\n]*(?:\n(?!#|{_FOOTER})[^\n]*)*\n{_FOOTER}\s*\Z",
}
_MOST_MARKDOWN = 1 << 20


def refuse_other_file(path: Path, kind: str) -> None:
    """Raise `InputError` if `path` holds anything but a report of this kind."""
    read = {"xlsx": _first_sheet, "md": _whole}.get(kind)
    refuse_other_data(path, _SIGNATURES[kind].encode(), read)


def refuse_filled_in(path: Path, content: Content) -> None:
    """Raise `InputError` if a CSV report holds a ruling that the review lacks, so that it would be lost."""
    known = {
        _ruling(content.image_names[verdict.image], verdict.verdict, content.scrub(verdict.comment))
        for verdict in content.review.verdicts
    }
    with (
        explained(path),
        path.open(encoding="utf-8-sig", errors="replace", newline="") as stream,
        suppress(csv.Error),
    ):
        rows = csv.reader(stream)
        at = len(next(rows, ())) - 2
        if all(_ruling(row[0], *row[at:]) in known for row in rows if any(row[at:])):
            return
    text = tr(
        "{path} holds verdicts or comments that this review does not. Choose another name, or delete it.",
        path=path,
    )
    raise InputError(text)


def _ruling(*cells: str) -> tuple[str, ...]:
    """Without the apostrophe that keeps a cell from being a formula."""
    return tuple(cell.lstrip("'") for cell in cells)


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
