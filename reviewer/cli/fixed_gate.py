"""`--min-fixed`, the gate of `compare` and `report` on the errors marked "model wrong"."""

import argparse

from reviewer.analysis.comparison import distinct_names
from reviewer.analysis.comparison.marked import Outcome
from reviewer.cli.review_options import run_count
from reviewer.core.errors import InputError
from reviewer.report.marked_errors import MarkedErrors
from reviewer.review.review import Review


def add_fixed_gate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--min-fixed",
        type=float,
        metavar="SHARE",
        help='exit with 1 if a later run fixes under this share (up to 1) of the errors marked "model wrong"',
    )


def check_fixed_gate(args: argparse.Namespace) -> None:
    if args.min_fixed is not None and not 0 < args.min_fixed <= 1:
        raise InputError(f"--min-fixed must be a share above 0 and up to 1, not {args.min_fixed:g}.")
    if args.min_fixed and run_count(args) < 2:
        raise InputError("--min-fixed needs two runs: the baseline, and then the one to judge.")


def marked_errors(
    review: Review, args: argparse.Namespace, name: str = "", class_name: str | None = None
) -> MarkedErrors:
    """Those that pass `--where`, in the images whose name holds `name`."""
    scores = [review.scores(args.iou, args.conf, run=run) for run in range(len(review.runs))]
    verdicts = review.verdict_list().within(review.images.named(name))
    return MarkedErrors(verdicts, scores, distinct_names(review.runs), review.subset(args.where), class_name)


def too_few_fixed(marked: MarkedErrors, least: float | None) -> list[str]:
    """An error on an image that a run does not cover fails it, whatever share the others come to."""
    if least is None:
        return []
    if not marked:
        raise InputError(
            'The gate cannot pass: --min-fixed needs errors marked "model wrong", and there are none.'
        )
    failures = []
    for name, found in zip(marked.names[1:], marked.outcomes[1:], strict=True):
        if found.count(Outcome.NOT_COVERED):
            failures.append(f"{found.sentence(name)} --min-fixed needs all of their images covered.")
        elif found.fixed / found.marked < least:
            failures.append(f"{found.sentence(name)} --min-fixed asks for {least * 100:g}%.")
    return failures
