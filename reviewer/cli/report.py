"""`reviewer report`."""

import argparse
from pathlib import Path

from reviewer.cli.console import print_notes, printable, progress_bar
from reviewer.cli.review_options import add_review_options, review_from
from reviewer.core.text import LANGUAGES, set_language
from reviewer.report.writing import KINDS, kind_of, write_report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", required=True, help=f"one of {' '.join(KINDS)}"
    )
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="of the report (default: en)")
    add_review_options(parser)


def run(args: argparse.Namespace) -> int:
    set_language(args.language)
    kind_of(args.output)
    review = review_from(args)
    with progress_bar("Writing") as progress:
        write_report(review, args.output, iou=args.iou, conf=args.conf, progress=progress)
    print(printable(args.output))
    print_notes(review.notes)
    return 0
