"""`reviewer verdicts`."""

import argparse
from typing import get_args

from reviewer.analysis.comparison.marked import Outcome
from reviewer.analysis.tables import Column, Table
from reviewer.cli.console import print_described, print_json, print_notes, printable
from reviewer.cli.review_options import add_review_options, class_named, review_from
from reviewer.core.errors import InputError
from reviewer.report.verdicts import Query, VerdictRows
from reviewer.review.store.records import Ruling


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'With a run, each "model wrong" verdict also says whether that run has fixed its error.'
    add = parser.add_argument
    add("--json", action="store_true", help="print a JSON list")
    add("--verdict", choices=get_args(Ruling), default="", help="only this verdict")
    add("--class", dest="cls", metavar="NAME", default="", help="only this class")
    add("--tag", default="", help="only those whose box or image has this tag")
    add("--outcome", choices=[one.key for one in Outcome], default="", help="only these; it needs a run")
    add("--search", metavar="WORDS", default="", help="in the comment, image, class and tags")
    add_review_options(parser)


def run(args: argparse.Namespace) -> int:
    review = review_from(args, optional_run=True)
    listed = VerdictRows(review.verdict_list(), review.scores(args.iou, args.conf), has_run=bool(review.run))
    class_named(
        args.cls or None, sorted({*review.classes, *(e.class_name for e in listed.entries)}), "--class"
    )
    if args.tag and args.tag not in review.tags:
        raise InputError(f"--tag names {args.tag!r}, but the tags are: {', '.join(review.tags) or 'none'}.")
    if args.outcome and not review.run:
        raise InputError("--outcome needs a run: give predictions with -p, or a model with --model.")
    rows = listed.matching(Query(args.verdict, args.cls, args.tag, args.outcome, args.search)).tolist()
    if args.json:
        print_json([_entry(listed, row) for row in rows])
    elif rows:
        print_described(_table(listed, rows), f"Verdicts: {len(rows)} of {len(listed.entries)}")
    else:
        print("No verdict passes the filter." if listed.entries else "There are no verdicts.")
    if not args.json and review.run and listed.outcomes and listed.outcomes.marked:
        print(printable(listed.outcomes.sentence(review.run.name)))
    print_notes(review.notes)
    return 0


def _entry(listed: VerdictRows, row: int) -> dict[str, object]:
    entry = listed.entries[row]
    return {
        "image": listed.verdicts.images.public_names[entry.image],
        "class": entry.class_name,
        "box": entry.box,
        "verdict": entry.mark.verdict,
        "comment": entry.mark.comment,
        "tags": listed.tags[row],
        "image_tags": listed.image_tags[row],
        "outcome": listed.outcome[row],
    }


def _table(listed: VerdictRows, rows: list[int]) -> Table:
    """Without the columns that are empty."""
    image, name, *rest = listed.table.take(rows).columns
    boxes = [" ".join(f"{value:z.0f}" for value in listed.entries[row].box) for row in rows]
    filled = (column._replace(values=[v and " ".join(v.split()) for v in column.values]) for column in rest)
    return Table(
        "", image, name, Column("box", "Box (x y w h)", boxes), *(c for c in filled if any(c.values))
    )
