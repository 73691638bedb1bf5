"""The XLSX report. Text is only ever written as text, so none becomes a formula or a link."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from reviewer import __version__
from reviewer.analysis.tables import Table
from reviewer.analysis.tables.figures import COUNTS, HEADLINE, figure_table
from reviewer.analysis.terms import overlap_name, with_overlap
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.metrics.confidence import ClassThresholds
from reviewer.metrics.glossary import FIGURES
from reviewer.report import sheets, wording
from reviewer.report.content import Content
from reviewer.report.xlsx_rows import Body, fill

MAX_ROWS = 1_048_575
"""What a sheet holds under its header. A longer table goes on over more sheets."""
WIDTHS = {
    "text": 16,
    "long_text": 46,
    "count": 9,
    "share": 10,
    "change": 10,
    "number": 10,
    "threshold": 10,
    "pixels": 11,
    "milliseconds": 11,
}
NUMBER_FORMATS = {
    "count": "#,##0",
    "share": "0.0%",
    "change": "0.0%",
    "number": "0.000",
    "threshold": "0.000###",
    "pixels": "0.0",
    "milliseconds": "0.0",
}
_HEADER = {"bold": True, "font_color": "white", "bg_color": "#1B293D", "valign": "vcenter", "text_wrap": True}


class _Link(NamedTuple):
    """To another sheet of the same workbook."""

    text: str
    sheet: str


Value = str | int | float | _Link | None


def write(content: Content, path: Path, progress: Progress) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = _Book(template := Path(scratch, "template.xlsx"), scratch)
        try:
            book.summary(content)
            always = sheets.classes, sheets.images, sheets.errors, sheets.changes
            for make in dict.fromkeys((*always, *sheets.ALL.values())):
                if (table := make(content)) or make in always:
                    book.table(table, progress)
        finally:
            book.close()
        fill(template, path, book.bodies)


class _Book:
    """The workbook but for its tables' `bodies`."""

    def __init__(self, path: Path, scratch: str) -> None:
        self._book = xlsxwriter.Workbook(str(path), {"constant_memory": True, "tmpdir": scratch})
        self.bodies: dict[int, Body] = {}
        style = self._book.add_format
        self._formats = {kind: style({"num_format": code}) for kind, code in NUMBER_FORMATS.items()}
        self._header = style(_HEADER)
        self._title, self._bold = style({"bold": True, "font_size": 16}), style({"bold": True})
        self._left = style({"align": "left"})

    def close(self) -> None:
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None

    def summary(self, content: Content) -> None:
        sheet = self._sheet(tr("Summary"))
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 26)
        sheet.set_column(1, 2, 16)
        sheet.set_column(3, 3, 90)
        for row, cells in enumerate(self._summary(content)):
            for column, (value, style) in enumerate(cells):
                _put(sheet, row, column, value, style)

    def _summary(self, content: Content) -> Iterator[Iterable[tuple[Value, Any]]]:
        scores = content.scores

        def heading(*titles: str) -> Iterator[Iterable[tuple[Value, Any]]]:
            yield []
            yield [(title, self._header) for title in (*titles, *[""] * (4 - len(titles)))]

        yield [(tr("Detection report: {name}", name=content.title), self._title)]
        yield from ([(sentence, self._bold)] for sentence in (*content.cautions, *content.scope))
        if content.next_steps:
            yield from heading(tr("What to do next"))
        for number, point in enumerate(content.next_steps.values(), 1):
            yield from ([(f"{number}. {point.text}", None)], [(point.action, self._bold)])
        if content.changes:
            yield from ([], [(_Link(wording.change_summary(content.changes), tr("Changes")), None)])
        yield []
        facts: dict[str, Value] = {tr("Run"): content.run_name, tr("Images"): scores.images}
        facts |= {tr("Protocol"): scores.scored_by, overlap_name(scores.shape): scores.iou}
        conf = f"{scores.conf}" if isinstance(scores.conf, ClassThresholds) else scores.conf
        facts |= {tr("Confidence"): conf, tr("Beta"): scores.beta}
        facts |= {tr("Date"): content.date, tr("Version"): __version__}
        yield from ([(title, None), (value, self._left)] for title, value in facts.items())
        if content.findings:
            yield from heading(tr("Findings"))
        for point in content.findings:
            yield from ([(point.text, self._bold)], [(point.action, None)])
        yield from heading(
            tr("Figure"), tr("Value"), tr("Original labels") if content.original else "", tr("Meaning")
        )
        sets = [scores, content.original] if content.original else [scores]
        for figure in figure_table(sets, content.cls, dict.fromkeys((*HEADLINE, *COUNTS, *FIGURES))).columns:
            values = [(value, self._formats[figure.kind]) for value in (*figure.values, None)[:2]]
            yield [
                (figure.title, None),
                *values,
                (with_overlap(tr(FIGURES[figure.key].formula), scores.shape), None),
            ]
        if content.leaks:
            yield from heading(tr("Without the leaked photos"))
            for figure in figure_table([content.leaks.without], content.cls, HEADLINE + COUNTS).columns:
                yield [(figure.title, None), (figure.values[0], self._formats[figure.kind])]
        yield from heading(tr("Inputs"), tr("Name"), tr("Files"), "SHA-256")
        for entry in content.inputs:
            yield [(value, None) for value in entry[:4]]
            if entry.options:
                yield [(tr("Options"), None), (entry.options, None)]
        if content.notes or content.options:
            yield from heading(tr("Loading notes"))
        yield from ([(text, None)] for text in (*content.options, *(note.text for note in content.notes)))

    def table(self, table: Table, progress: Progress) -> None:
        rows = table.rows(progress)
        for part, first in enumerate(range(0, max(len(table), 1), MAX_ROWS), 1):
            sheet = self._sheet(table.title if part == 1 else f"{table.title} {part}")
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, length := min(len(table) - first, MAX_ROWS), len(table.columns) - 1)
            sheet.set_row(0, 32)
            for index, column in enumerate(table.columns):
                longest = max(map(len, column.title.split()))
                sheet.set_column(index, index, max(WIDTHS[column.kind], longest + 4))
                _put(sheet, 0, index, column.title, self._header)
            for index, column in enumerate(table.columns):
                sheet.write_blank(1, index, None, self._formats.get(column.kind))
            self.bodies[len(self._book.worksheets())] = Body(table.columns, rows, length)

    def _sheet(self, title: str) -> Any:
        return self._book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", title)[-31:])


def _put(sheet: Any, row: int, column: int, value: Value, style: Any) -> None:
    if isinstance(value, str):
        if value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would take it for its own XML
            value += " "
        sheet.write_string(row, column, value, style)
    elif isinstance(value, _Link):
        sheet.write_url(row, column, f"internal:'{value.sheet}'!A1", string=value.text)
    elif value is not None:
        sheet.write_number(row, column, value, style)
