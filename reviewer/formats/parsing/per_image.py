"""Reading many small files, so that one damaged file costs only its own image; and rewriting their labels."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec

from reviewer.core.errors import InputError
from reviewer.core.tables import Label
from reviewer.formats.disk import MAX_FILE_BYTES, Disk, EncodingError
from reviewer.formats.format import Edit
from reviewer.formats.parsing.edits import tidy, with_lines
from reviewer.formats.parsing.json_text import Document
from reviewer.formats.parsing.text_rows import numbered_lines
from reviewer.formats.rows import Collector, Fault, Rows, bad_row

ReadOne = Callable[[str, Disk, Collector], None]


def read_each(paths: list[str], disk: Disk, read_one: ReadOne) -> Rows:
    """`read_one` starts exactly one image, or raises `InputError` before it does."""
    collector = Collector()
    for _, path in disk.reporting(paths):
        try:
            read_one(path, disk, collector)
        except EncodingError:
            raise
        except InputError as error:
            collector.faults.append(Fault(collector.start(""), str(error), whole_file=True))
    return collector.rows()


def read_lines(paths: list[str], disk: Disk, add_row: Callable[[Collector, int, int, str], None]) -> Rows:
    """Text files with a label to a line. `add_row` takes the image, the place and the line.

    It raises `ValueError` for a line that it cannot read.
    """

    def read_one(path: str, disk: Disk, collector: Collector) -> None:
        lines = numbered_lines(disk.text(path, MAX_FILE_BYTES))
        image = collector.start("")
        for place, line in lines:
            try:
                add_row(collector, image, place, line)
            except ValueError:
                collector.faults.append(Fault(image, bad_row(path, place + 1)))

    return read_each(paths, disk, read_one)


def with_rows(
    content: bytes | None,
    edits: Sequence[Edit],
    field: str,
    new_row: Callable[[str], str],
    change: Callable[[list[str], Label | None, Label, str], None],
) -> bytes:
    """Text with the edits made. A row keeps all but the fields that `change` alters.

    `change` takes the matches of the pattern `field`, the label before and after, and the class's name.
    A new label starts as the `new_row` of its class.
    """

    def row(edit: Edit, line: str) -> str:
        if edit.after is None:
            return ""
        fields = re.findall(field, line)
        change(fields, edit.before, edit.after, edit.name)
        texts: Iterator[str] = iter(fields)
        return re.sub(field, lambda _: next(texts), line)

    changed = {edit.place: partial(row, edit) for edit in edits if edit.before}
    return with_lines(content or b"", changed, [row(e, new_row(e.name)) for e in edits if not e.before])


def with_objects(
    document: Document,
    array: msgspec.Raw,
    edits: Sequence[Edit],
    keys: tuple[str, str],
    box_of: Callable[[Label], dict[str, float]],
    new: Callable[[int], dict[str, Any]],
) -> None:
    """Make the edits in a JSON array of labels, whose class and box have these `keys`.

    `new` gives the other members of the first new label, the second, and so on.
    """
    items, added, (class_key, box_key) = document.elements(array), list[Any](), keys
    for edit in edits:
        before, after = edit.before, edit.after
        if after is None:
            continue
        box = {side: tidy(value) for side, value in box_of(after).items()}
        if before is None:
            added.append({class_key: edit.name, **new(len(added)), box_key: box})
            continue
        members, was = document.members(items[edit.place]), box_of(before)
        document.update(members, {class_key: edit.name} if before.cls != after.cls else {})
        moved = {side: value for side, value in box.items() if value != tidy(was[side])}
        document.update(document.members(members[box_key]), moved)
    document.resize(array, items, {edit.place for edit in edits if edit.after is None}, added)
