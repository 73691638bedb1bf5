"""CSV with no header, as keras-retinanet reads and Roboflow exports it: file, x1, y1, x2, y2, class.

A score may follow; or the image's width and height, as in SKU-110K.
"""

import csv
import re

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.codecs.spreadsheet import Header, read_table
from reviewer.formats.disk import MAX_FILE_BYTES, Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.text_rows import lines_of
from reviewer.formats.rows import Rows, number_or_nan
from reviewer.formats.unsupported import HEADERLESS_ROW

_ROLES = ("file", "x1", "y1", "x2", "y2", "class")
_MORE = {6: (), 7: ("score",), 8: ("image_w", "image_h")}
"""By a row's length."""
_TABLE_LINE = re.compile(r"[^,;\t]++([,;\t][^,;\t]*+){5}")


def recognises(sample: str) -> bool:
    return _header(sample) is not None


def _header(text: str) -> Header | None:
    """The columns, if the first line of a table is a row. Title lines may come before it."""
    first = lines_of(text[: 1 << 16])[:50]
    start = next((at for at, line in enumerate(first) if _TABLE_LINE.match(line)), 0)
    if not (found := re.match(HEADERLESS_ROW, first[start])):
        return None
    lines = csv.reader(first[start:], delimiter=found["mark"], skipinitialspace=True)
    width = max((at + 1 for cells in lines for at, cell in enumerate(cells[:8]) if cell.strip()), default=6)
    roles = [*_ROLES, *_MORE.get(width, ())]
    return Header(
        start - 1, found["mark"], {role: at for at, role in enumerate(roles)}, "xyxy", roles[1:5], roles
    )


def read(paths: list[str], disk: Disk) -> Rows:
    path = paths[0]
    text = disk.text(path, MAX_FILE_BYTES // 4)
    rows = (header := _header(text)) and read_table(text, header, path)
    if not rows or not _ends_with_classes(rows):
        message = tr(
            "{path} has no header, and its columns do not seem to be the file, x1, y1, x2, y2 and the class. "
            "Add a header that names them.",
            path=path,
        )
        raise InputError(message)
    rows.certain = False
    return rows


def _ends_with_classes(rows: Rows) -> bool:
    """Classes that are numbers must be whole, and fewer and smaller than the first column's positions.

    Otherwise the class may come first, or be missing.
    """
    if (rows.faults and not len(rows.image)) or (rows.score is not None and np.nanmax(rows.score) > 1):
        return False
    ids, first = np.array([number_or_nan(name) for name in rows.classes]), rows.values[:, 0]
    if np.isnan(ids).any() or not len(first):
        return True
    small = rows.units == "fractions" or ids.max() < first.max()
    return bool((ids % 1 == 0).all() and small and len(ids) <= len(np.unique(first)))


def _has_scores(sample: str) -> bool:
    return bool((header := _header(sample)) and "score" in header.columns)


FORMAT = Format("CSV", recognises, read, class_list="if given", has_scores=_has_scores)
