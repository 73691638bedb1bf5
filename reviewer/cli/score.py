"""`reviewer score`."""

import argparse
from typing import NamedTuple

from reviewer.analysis.tables.figures import (
    COUNTS,
    class_table,
    classes_in_use,
    distinct_figures,
    figure_table,
    frequency_table,
    split_table,
)
from reviewer.cli.console import print_described, print_json, print_notes
from reviewer.cli.gates import add_gate_options, gate_status
from reviewer.cli.leakage import (
    add_leak_gate,
    add_leakage_option,
    leak_failures,
    leak_figures,
    leaks_in,
    look_for_leaks,
    print_leaks,
)
from reviewer.cli.review_options import add_review_options, class_named, review_from
from reviewer.core.notes import left_out
from reviewer.metrics.glossary import FIGURES
from reviewer.metrics.scores import Scores
from reviewer.review.calls.slicing import filter_notes

COLUMNS = ("scored_labels", *COUNTS, "precision", "recall", "f1", "f_beta", "ap", "map50", "map50_95")
GATED = [name for name in FIGURES if name not in ("fp", "fn", "fpr", "error_rate")]
"""The figures where more is better."""


class Gate(NamedTuple):
    """A lower bound on a figure: overall, for one class, or for every class ("*")."""

    cls: str | None
    figure: str
    bound: float


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--beta", type=float, default=1.0, help="the beta of F-beta (default: 1)")
    parser.add_argument(
        "--fail-under",
        type=_gate,
        action="append",
        default=[],
        metavar="[CLASS:]FIGURE=VALUE",
        help="exit with 1 below this, as in map50=0.8, Vest:recall=0.9 or '*:ap=0.5' for every class",
    )
    add_leakage_option(parser, unasked=False)
    add_leak_gate(parser)
    add_gate_options(parser)
    add_review_options(parser, filters=True)


def run(args: argparse.Namespace) -> int:
    review = review_from(args)
    look_for_leaks(review, args.leakage or args.max_leaked is not None, args.where)
    scores = review.scores(args.iou, args.conf, beta=args.beta, where=args.where)
    failures = [failure for gate in args.fail_under for failure in _failures(gate, scores)]
    leaks = leaks_in(review, scores, required=args.max_leaked is not None)
    failures += leak_failures(args.max_leaked, leaks.leaked, leaks.held_out) if leaks else []
    if args.json:
        print_json(scores.as_dict() | ({"where": args.where} if args.where else {}) | leak_figures(leaks))
    else:
        _print_scores(
            scores, review.run.device if review.run else "", review.dataset.origin.split, args.where
        )
        print_leaks(leaks)
        print_notes([*review.notes, *filter_notes(args.where)])
    notes = list(review.notes)
    if review.copies is not None and not any(left_out(notes)):  # Else a missing photo would count twice.
        notes += review.copies.notes
    return gate_status(failures, notes, args) if args.fail_under or args.max_leaked is not None else 0


def _print_scores(scores: Scores, device: str, split: str, where: list[str]) -> None:
    total = len(scores.scorer.labels.images)
    heading = (
        f"{scores.images}{f' of {total}' * (scores.images < total)} images; protocol {scores.scored_by}; "
    )
    heading += f"IoU {scores.iou:g}; confidence {scores.conf:g}" + (f"; split {split}" if split else "")
    heading += f"; where {', '.join(where)}" if where else ""
    heading += f"; model run on {device}" if device else ""
    table = class_table(scores, [*classes_in_use(scores), None], distinct_figures(scores, COLUMNS))
    print_described(table, heading)
    names = scores.coco_names
    for half in (names[: len(names) // 2], names[len(names) // 2 :]):
        print_described(figure_table([scores], None, half))
    if scores.shape == "keypoints":
        from reviewer.analysis.tables.keypoints import keypoint_table

        print_described(keypoint_table(scores.keypoints()))
    if scores.by_frequency:
        print_described(frequency_table(scores))
    if scores.splits:
        print_described(split_table(scores, None))


def _gate(text: str) -> Gate:
    subject, _, bound = text.rpartition("=")
    cls, colon, figure = subject.rpartition(":")
    if figure not in GATED:
        raise argparse.ArgumentTypeError(f"{text!r} is not FIGURE=VALUE with one of: {', '.join(GATED)}")
    try:
        value = float(bound)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{bound!r} is not a number") from None
    if not (value >= 0 and (value <= 1 or FIGURES[figure].is_count)):
        raise argparse.ArgumentTypeError(f"{figure} is a fraction from 0 to 1, so {bound} cannot be a bound")
    return Gate(cls if colon else None, figure, value)


def _failures(gate: Gate, scores: Scores) -> list[str]:
    """An undefined figure fails, since nothing shows that it is good enough."""
    names = scores.scorer.classes
    classes: list[int | None]
    if gate.cls == "*" and "*" not in names:
        classes = [cls for cls in range(len(names)) if scores.scorer.wanted[0, cls]]
    else:
        classes = [class_named(gate.cls, names, "--fail-under")]
    failures = [] if classes else [f"no class has labels, so none has a {gate.figure} of {gate.bound:g}"]
    for cls in classes:
        value = scores.value(gate.figure, cls)
        if value is None or value < gate.bound:
            subject = gate.figure if cls is None else f"{gate.figure} of {names[cls]}"
            failures.append(
                f"{subject} is {'undefined' if value is None else f'{value:.6g}'}; needs {gate.bound:g}"
            )
    return failures
