"""`reviewer thresholds`."""

import argparse
from pathlib import Path
from typing import get_args

from reviewer.analysis.advisor import FEW_LABELS, SIGNATURE, Advice, Goal, GoalKind, advise, reliability
from reviewer.analysis.deployment import FOLDS, Expected, expected, own_thresholds
from reviewer.analysis.tables import Column, Table, format_value
from reviewer.analysis.tables.thresholds import threshold_table
from reviewer.analysis.terms import overlap_name
from reviewer.cli.console import print_described, print_json, print_notes, print_table, progress_bar
from reviewer.cli.review_options import add_review_options, review_from
from reviewer.core.files import explained, refuse_other_data, write_whole
from reviewer.report import thresholds
from reviewer.review.calls.slicing import filter_notes

COLUMNS = ("name", "labels", "conf", "precision", "recall", "f_beta", "fp_per_image")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the thresholds as JSON")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the thresholds to deploy")
    goals = parser.add_argument_group("goal", "By default, the best F1.")
    add = goals.add_mutually_exclusive_group().add_argument
    add("--beta", dest="f_beta", type=float, metavar="BETA", help="the best F-beta; above 1 favours recall")
    add(
        "--recall", dest="goal_recall", type=float, metavar="R", help="the highest threshold with this recall"
    )
    add("--precision", type=float, metavar="P", help="the best recall with this precision")
    add(
        "--fp-per-image", type=float, metavar="N", help="the best recall with at most this many FPs per image"
    )
    add_review_options(parser, filters=True)


def run(args: argparse.Namespace) -> int:
    values = args.f_beta, args.goal_recall, args.precision, args.fp_per_image
    asked = (
        Goal(kind, value) for kind, value in zip(get_args(GoalKind), values, strict=True) if value is not None
    )
    goal = next(asked, Goal())
    review = review_from(args)
    with progress_bar("Running the model") as progress:
        deployed = review.deployment()(progress)
    advice = advise(review.scores(args.iou, args.conf, where=args.where), goal, deployed=deployed)
    held_out, deploy = expected(advice), None
    assert review.run
    if args.output or (args.json and advice.overall.conf is not None):
        deploy = thresholds.as_dict(advice, held_out, review.run, review.dataset)
    if args.output and deploy:
        with explained(args.output):
            refuse_other_data(args.output, SIGNATURE)
            write_whole(args.output, thresholds.as_bytes(deploy))
    if args.json:
        print_json({**advice.as_dict(), "deploy": deploy})
        return 0
    _print_advice(advice, held_out)
    _print_reliability(advice)
    print_notes([*review.notes, *filter_notes(args.where)])
    return 0


def _print_advice(advice: Advice, held_out: Expected | None) -> None:
    scores = advice.scores
    named = [pair for pair in zip(scores.scorer.classes, advice.classes, strict=True) if pair[1].labels]
    named += [("All, each at its own", advice.combined), ("All, at one threshold", advice.overall)]
    title = f"Thresholds for {advice.goal}; {scores.images} images; protocol {scores.scored_by}"
    title += f"; {overlap_name(scores.shape)} {scores.iou:g}"
    title += "; best class only, as in deployment" if advice.best_class_only else ""
    names, points = zip(*named, strict=True)
    remarks = ["out of reach" if not p.met else "few labels" if p.labels < FEW_LABELS else "" for p in points]
    columns = threshold_table(names, points, advice.goal.beta).pick(*COLUMNS).columns
    print_described(Table("", *columns, Column("remark", "Remark", remarks)), title)
    if held_out:
        names = "At one threshold", f"By class, for the {len(own_thresholds(advice))} with enough labels"
        table = threshold_table(names, held_out, advice.goal.beta).pick("name", *COLUMNS[3:])
        print_described(table, f"To expect on new images, by {FOLDS}-fold cross-validation")
        if remark := held_out.remark(advice.goal):
            print(f"{remark}\n")


def _print_reliability(advice: Advice) -> None:
    found = reliability(advice.scores)
    rows = [
        [f"{low:.1f} to {high:.1f}", count, format_value(mean), format_value(share)]
        for low, high, count, mean, share in zip(
            found.edges, found.edges[1:], found.counts, found.confidence, found.precision, strict=False
        )
        if count
    ]
    if rows:
        gap = "" if found.error is None else f"; mean gap {found.error * 100:.1f} points"
        print_table(["Confidence", "Predictions", "Mean", "Share of TP"], rows, f"Reliability{gap}")
