"""`reviewer protocols`: why tools disagree."""

import argparse
from dataclasses import asdict

from reviewer.analysis.tables.protocols import protocol_table, step_table
from reviewer.cli.console import print_described, print_json, print_notes
from reviewer.cli.review_options import add_review_options, review_from
from reviewer.core.shapes import SHAPES
from reviewer.metrics.disagreement import Disagreement
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.review.calls.slicing import filter_notes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        choices=PROTOCOLS,
        default="ultralytics-legacy",
        help="explain the way from this protocol to --protocol (default: ultralytics-legacy)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_review_options(parser, filters=True)


def run(args: argparse.Namespace) -> int:
    review = review_from(args)
    tools = Disagreement(review.scores(args.iou, args.conf, where=args.where))
    notes = [*review.notes, *filter_notes(args.where)]
    steps = tools.steps(args.source, args.protocol)
    if args.json:
        rows = [
            {"protocol": str(protocol), **tools.figures(protocol)} for protocol in tools.protocols.values()
        ]
        way = {"from": args.source, "to": args.protocol, "steps": [asdict(step) for step in steps]}
        print_json(
            {
                "shape": review.shape,
                "iou": args.iou,
                "protocols": rows,
                **way,
                "notes": [note.text for note in notes],
            }
        )
        return 0
    table = protocol_table(tools, args.iou)
    print_described(
        table, table.title if review.shape == "box" else f"Each protocol, by {SHAPES[review.shape]}"
    )
    title = f"From {args.source} to {args.protocol}, one rule at a time, in points"
    print_described(step_table(steps, args.iou), title)
    print_notes(notes)
    return 0
