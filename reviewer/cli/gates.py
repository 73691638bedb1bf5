"""What the quality gates of `score`, `compare` and `report` share."""

import argparse
import sys
from collections.abc import Iterable, Sequence

from reviewer.cli.console import printable
from reviewer.core.errors import InputError
from reviewer.core.notes import Note, left_out


def add_gate_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--allow-left-out",
        action="store_true",
        help="let a gate judge the figures even if some files, rows or images could not be scored",
    )


def gate_status(failures: Sequence[str], notes: Iterable[Note], args: argparse.Namespace) -> int:
    """The exit status of a command with a gate. Figures of less data than was given prove nothing."""
    for failure in failures:
        print(f"failed: {printable(failure)}", file=sys.stderr)
    if not args.allow_left_out and (causes := [note for note in notes if any(note.left_out)]):
        raise InputError(
            f"The gate cannot pass. {left_out(causes).text} Mend the input, or give --allow-left-out. "
            f"The first cause: {causes[0].text}"
        )
    return 1 if failures else 0
