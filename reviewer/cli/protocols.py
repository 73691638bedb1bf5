"""`reviewer protocols`: why tools disagree."""

import argparse
from dataclasses import asdict

from reviewer.cli.console import print_json, print_notes, print_table
from reviewer.cli.review_options import add_review_options, review_from
from reviewer.metrics.disagreement import RULES, SHOWN, Disagreement, describe, in_points
from reviewer.metrics.protocols import PROTOCOLS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        choices=PROTOCOLS,
        default="ultralytics-legacy",
        help="explain the way from this protocol to --protocol (default: ultralytics-legacy)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_review_options(parser)


def run(args: argparse.Namespace) -> int:
    review = review_from(args)
    tools = Disagreement(review.scores(args.iou, args.conf))
    steps = tools.steps(args.source, args.protocol)
    protocols = tools.protocols.values()
    if args.json:
        rows = [{"protocol": str(protocol), **tools.figures(protocol)} for protocol in protocols]
        way = {"from": args.source, "to": args.protocol, "steps": [asdict(step) for step in steps]}
        print_json({"iou": args.iou, "protocols": rows, **way, "notes": [note.text for note in review.notes]})
        return 0
    titles = [f"AP at {args.iou:g}", "mAP50", "mAP50-95"]
    print_table(
        ["Protocol", *titles, *RULES.values()],
        [
            [str(p), *(in_points(tools.figures(p)[n]) for n in SHOWN), *(describe(p, rule) for rule in RULES)]
            for p in protocols
        ],
    )
    print_table(
        ["Rule", "From", "To", *titles],
        [[s.rule, s.before, s.after, *(in_points(s.change[n], signed=True) for n in SHOWN)] for s in steps],
        f"From {args.source} to {args.protocol}, one rule at a time, in points",
    )
    print_notes(review.notes)
    return 0
