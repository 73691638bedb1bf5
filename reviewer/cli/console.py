"""What commands print: results on standard output, notes and progress on standard error."""

import codecs
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from reviewer.core.notes import Note, cautions
from reviewer.core.progress import Progress, silent
from reviewer.formats.options.inputs import flag

if TYPE_CHECKING:  # commands that need no NumPy start without it
    from reviewer.analysis.tables import Table

_NUMBER = re.compile(r"[-+−–]?[\d.,]*%?")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Text from a user's file, without the control characters that a terminal would obey."""
    return _CONTROL.sub("?", str(text))


def print_json(value: object) -> None:
    """Print as UTF-8; NaN becomes null. A shell with another encoding would garble it, and gets ASCII."""
    import msgspec

    sys.stdout.flush()
    try:
        encoded = msgspec.json.encode(value)
    except UnicodeEncodeError:
        encoded = msgspec.json.encode(_encodable(value))
    encoded = msgspec.json.format(encoded, indent=2)
    if not (encoded.isascii() or codecs.lookup(sys.stdout.encoding).name == "utf-8"):
        import json

        encoded = _NOT_ASCII.sub(lambda text: json.dumps(text[0])[1:-1], encoded.decode()).encode()
    sys.stdout.buffer.write(encoded + b"\n")


def _encodable(value: object) -> object:
    """File names that are not UTF-8 hold lone surrogates, which become escapes."""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        return {_encodable(key): _encodable(item) for key, item in value.items()}
    return [_encodable(item) for item in value] if isinstance(value, list | tuple) else value


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Print aligned columns, with numbers to the right."""
    from rich.cells import cell_len

    table = [[printable(cell) for cell in row] for row in (columns, *rows)]
    for index in range(len(columns)):
        width = max(cell_len(row[index]) for row in table)
        numeric = all(_NUMBER.fullmatch(row[index]) for row in table[1:])
        for row in table:
            gap = " " * (width - cell_len(row[index]))
            row[index] = gap + row[index] if numeric else row[index] + gap
    table.insert(1, ["-" * cell_len(cell) for cell in table[0]])
    if title:
        print(printable(title), end="\n\n")
    print("\n".join("  ".join(row).rstrip() for row in table), end="\n\n")


def print_described(table: "Table", title: str = "") -> None:
    print_table(*table.texts(separators=False), title)


def note_line(note: Note) -> str:
    """The note, with the option that changes it."""
    change = f" [{flag(note.option)} {'|'.join(note.choices)}".rstrip() + "]" if note.option else ""
    return printable(f"{'warning' if note.level == 'warning' else 'note'}: {note.text}{change}")


def print_cautions(notes: Iterable[Note], *, aside: bool) -> None:
    """Lead the results, so that a saved copy has it too; `aside` where a program reads the results."""
    for text in cautions(notes):
        print(printable(f"WARNING: {text}"), end="\n\n", file=sys.stderr if aside else sys.stdout)


def print_notes(notes: Iterable[Note]) -> None:
    sys.stdout.flush()
    for note in notes:
        print(note_line(note), file=sys.stderr)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """Show progress on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
