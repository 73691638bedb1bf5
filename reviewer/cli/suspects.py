"""`reviewer suspects`."""

import argparse
import sys

from reviewer.analysis.suspects import LEAST_SCORE, Kind, unlabelled_text
from reviewer.cli.console import print_cautions, print_json, print_notes, print_table, progress_bar
from reviewer.cli.review_options import add_pixel_options, add_review_options, review_from
from reviewer.core.errors import InputError
from reviewer.core.notes import Note
from reviewer.core.shapes import SHAPES
from reviewer.review.calls.slicing import filter_notes
from reviewer.review.suspects import Search, dismissed, undecided

SHOWN = 30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument(
        "--top",
        type=int,
        metavar="N",
        help=f"how many to print; 0 for all (default: {SHOWN}, or all as JSON)",
    )
    parser.add_argument(
        "--kind", choices=[kind.key for kind in Kind], action="append", help="only this kind; may be repeated"
    )
    parser.add_argument(
        "--min-score",
        type=float,
        default=LEAST_SCORE,
        metavar="SCORE",
        help=f"leave out weaker suspects (default: {LEAST_SCORE})",
    )
    add_pixel_options(parser)
    add_review_options(parser, several=True, filters=True)


def run(args: argparse.Namespace) -> int:
    if args.top is not None and args.top < 0:
        raise InputError("--top cannot be negative; 0 means all.")
    if not 0 <= args.min_score <= 1:
        raise InputError(f"--min-score must be from 0 to 1, not {args.min_score}.")
    review = review_from(args, several=True, optional_run=True)
    passing = review.subset(args.where).images
    if not review.runs and args.pixels is None:
        review.set_class_check(True)
    if args.kind and Kind.WRONG_CLASS.key not in args.kind:
        review.set_class_check(False)
    check = review.class_check()
    with progress_bar("Looking at the pixels") as progress:
        doubts = check.run(progress) if check else None
    with progress_bar("Weighing the labels") as progress:
        found = Search.of(review).run(progress, doubts=doubts, least=args.min_score)
    left, kept = undecided(found, review, args.min_score, learn=False), dismissed(found, review)
    left, kept = left.take(passing[left.image]), kept & passing[found.image] & (found.score >= args.min_score)
    if args.kind:
        kinds = [Kind[key.upper()] for key in args.kind]
        left, kept = left.take(left.of_kinds(kinds)), kept & found.of_kinds(kinds)
    most = (0 if args.json else SHOWN) if args.top is None else args.top
    shown = left.take(slice(most or None))
    if text := unlabelled_text(left.unlabelled):
        print_cautions([Note("widely-unlabelled", text, "warning", leads=True)], aside=args.json)
    if args.json:
        print_json([suspect.as_dict() for suspect in shown])
    elif len(shown):
        rows = (
            [f"{s.score:.2f}", s.image_name, s.title, " ".join(f"{v:.0f}" for v in s.box), s.reason]
            for s in shown
        )
        by = "" if found.shape == "box" else f" by {SHAPES[found.shape]}"
        title = f"Suspect labels{by}, best first: {len(shown)} of {len(left)}"
        print_table(["Score", "Image", "Kind", "Box (x y w h)", "Reason"], rows, title)
    else:
        print("No label looks wrong.")
    print_notes([*review.notes, *review.class_check_notes(), *filter_notes(args.where)])
    if kept.any():
        print(f"note: Dismissed suspects are left out: {kept.sum()}.", file=sys.stderr)
    return 0
