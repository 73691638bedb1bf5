"""`reviewer report`."""

import argparse
from functools import partial
from pathlib import Path

from reviewer.cli.console import print_notes, printable, progress_bar
from reviewer.cli.fixed_gate import add_fixed_gate, check_fixed_gate, marked_errors, too_few_fixed
from reviewer.cli.gates import add_gate_options, gate_status
from reviewer.cli.leakage import add_leakage_option, look_for_leaks
from reviewer.cli.review_options import add_pixel_options, add_review_options, class_named, review_from
from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.i18n import LANGUAGES, set_language
from reviewer.formats.export.labels import KINDS as DATASET_KINDS
from reviewer.metrics.scores import Scores
from reviewer.report import exports
from reviewer.report.writing import KINDS, kind_of


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("outputs", "At least one. A folder must be new or empty.").add_argument
    kinds = " ".join(KINDS)
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        action="append",
        default=[],
        help=f"a report ({kinds}); repeat for more",
    )
    add("--annotated", type=Path, metavar="DIR", help="the photos, with TPs, FPs and FNs drawn")
    add("--crops", type=Path, metavar="DIR", help="a crop of each error, in folders by class and cause")
    add("--relabel", type=Path, metavar="DIR", help="the photos and their labels, as a dataset")
    add("--relabel-format", choices=DATASET_KINDS, default="yolo", help="of that dataset (default: yolo)")
    add(
        "--review-file",
        type=Path,
        metavar="FILE",
        help="the saved edits and the verdicts, for a colleague to merge",
    )
    add("--message", metavar="TEXT", default="", help="your own words, at the top of HTML and Markdown")
    add("--language", choices=LANGUAGES, default="en", help="of reports and notes (default: en)")
    add = parser.add_argument_group("filter").add_argument
    add("--class", dest="cls", metavar="NAME", help="only this class")
    add("--name", metavar="TEXT", default="", help="only the images whose name holds this")
    add("--with", dest="having", choices=("errors", "fp", "fn"), help="list only the images that have these")
    parser.add_argument("--beta", type=float, default=1.0, help="the beta of F-beta (default: 1)")
    add_pixel_options(parser)
    add_leakage_option(parser, unasked=True)
    add_fixed_gate(parser)
    add_gate_options(parser)
    add_review_options(parser, several=True, filters=True)


def run(args: argparse.Namespace) -> int:
    set_language(args.language)
    for path in args.output:
        kind_of(path)
    outputs: list[tuple[exports.Prepare, Path | None]] = [
        (exports.annotated, args.annotated),
        (exports.crops, args.crops),
        (partial(exports.labels, kind=args.relabel_format, photos=True), args.relabel),
        (exports.review_file, args.review_file),
        *((exports.report, path) for path in args.output),  # last, as they may go into those folders
    ]
    asked = [(prepare, path) for prepare, path in outputs if path]
    if not asked:
        raise InputError("Name something to write, as in -o report.html.")
    check_fixed_gate(args)
    review = review_from(args, several=True)
    look_for_leaks(review, args.leakage, args.where)
    scores = review.scores(args.iou, args.conf, where=args.where)
    cls = class_named(args.cls, scores.scorer.classes, "--class")
    images = review.images.named(args.name)
    listed = _having(scores, cls, args.having) if args.having else None
    point = args.iou, args.conf, args.beta
    request = exports.Request(review, *point, cls, images, args.message, listed, tuple(args.where))
    jobs = [(prepare(request, path), path) for prepare, path in asked]
    print_notes([*review.notes, *(review.class_check_notes() if args.output else ())])
    for job, path in jobs:
        with progress_bar(f"Writing {path.name}") as progress:
            notes = job(progress) or ()
        print(printable(path))
        print_notes(notes)
    if not args.min_fixed:
        return 0
    marked = marked_errors(review, args, args.name, None if scores.scorer.protocol.class_blind else args.cls)
    return gate_status(too_few_fixed(marked, args.min_fixed), review.notes, args)


def _having(scores: Scores, cls: int | None, kind: str) -> Bools:
    _, fp, fn = scores.per_image(cls)
    having: Bools = {"errors": fp + fn, "fp": fp, "fn": fn}[kind] > 0
    return having
