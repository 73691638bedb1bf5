"""The CSV report: a row per error."""

import csv
import re
from pathlib import Path

from reviewer.core.progress import Progress
from reviewer.report import sheets
from reviewer.report.content import Content

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def write(content: Content, path: Path, progress: Progress) -> None:
    """Excel needs the byte-order mark to read UTF-8, and an apostrophe to keep "=1+1" as text."""
    table = sheets.errors(content)
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(column.key for column in table.columns)
        writer.writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in table.rows(progress)
        )
