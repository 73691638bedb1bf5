"""`reviewer compare`."""

import argparse

from reviewer.analysis.comparison import COMPARED, RESAMPLES, Comparison, compare, distinct_names
from reviewer.analysis.tables import Column, Table
from reviewer.analysis.tables.comparison import CHANGES, comparison_table, difference_columns
from reviewer.analysis.tables.runs import run_table
from reviewer.analysis.terms import overlap_name
from reviewer.cli.console import print_described, print_json, print_notes, printable, progress_bar
from reviewer.cli.fixed_gate import add_fixed_gate, check_fixed_gate, marked_errors, too_few_fixed
from reviewer.cli.gates import add_gate_options, gate_status
from reviewer.cli.review_options import add_review_options, review_from, run_count
from reviewer.core.errors import InputError
from reviewer.core.notes import Note
from reviewer.core.runs import attributed
from reviewer.metrics.glossary import FIGURES
from reviewer.report.marked_errors import MarkedErrors
from reviewer.review.calls.slicing import filter_notes

MOST_MARKED = 30
"""How many marked errors are printed as text."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The first run is the baseline, and each later one is compared with it. "
        "A --model and its variants come last."
    )
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument(
        "--fail-on-regression",
        action="store_true",
        help="exit with 1 if a later run's mean AP is lower than chance would explain",
    )
    parser.add_argument(
        "--any-class", action="store_true", help="count it as a regression if a single class is clearly worse"
    )
    add_fixed_gate(parser)
    parser.add_argument(
        "--resamples", type=int, metavar="N", help=f"default: {RESAMPLES}, or fewer on very large datasets"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the resampling (default: 0)")
    add_gate_options(parser)
    add_review_options(parser, several=True, filters=True)


def run(args: argparse.Namespace) -> int:
    if run_count(args) < 2:
        raise InputError(
            "`reviewer compare` needs two runs: give -p twice, -p and --model, or --model and --variant."
        )
    check_fixed_gate(args)
    review = review_from(args, several=True)
    baseline, *names = distinct_names(review.runs)
    scores = [review.scores(args.iou, args.conf, run=at, where=args.where) for at in range(len(review.runs))]
    first, marked = scores[0], marked_errors(review, args)
    notes = attributed(review.notes, review.runs, [baseline, *names])
    notes += filter_notes(args.where)
    results, failures = [], []
    for index, name in enumerate(names, 1):
        other = scores[index]
        with progress_bar("Resampling") as progress:
            found = compare(first, other, resamples=args.resamples, seed=args.seed, progress=progress)
        if found.images < max(first.images, other.images):
            text = f"{name} and {baseline} are compared on the {found.images} images that both cover."
            notes.append(Note("shared-images", text))
        regressions = _regressions(found, baseline, name, args.any_class)
        failures += regressions * args.fail_on_regression
        if args.json:
            verdict = found.verdict(baseline, name)
            results.append(
                {"name": name, "verdict": verdict, "regression": bool(regressions), **found.as_dict()}
                | {"marked_errors": _marked_entry(marked, index)}
            )
        else:
            _print(found, baseline, name)
            _print_marked(marked, index)
    every = run_table(review.runs, [baseline, *names], scores)
    if args.json:
        keys = [column.key for column in every.columns]
        listed = [dict(zip(keys, row, strict=True)) for row in every.rows()]
        print_json(
            {
                "baseline": baseline,
                "runs": results,
                "all_runs": listed,
                "notes": [note.text for note in notes],
            }
        )
    else:
        if any(run.device for run in review.runs):
            print_described(every, every.title)
        print_notes(notes)
    failures += too_few_fixed(marked, args.min_fixed)
    return gate_status(failures, notes, args) if args.fail_on_regression or args.min_fixed else 0


def _marked_entry(marked: MarkedErrors, run: int) -> dict[str, object]:
    names, table = marked.verdicts.images.public_names, marked.table.pick("error", "comment")
    rows = zip(marked.entries, table.rows(), marked.outcome(0), marked.outcome(run), strict=True)
    errors = [
        {"image": names[entry.image], "class": entry.class_name, "box": entry.box}
        | {"error": error, "comment": comment, "a": a, "b": b}
        for entry, (error, comment), a, b in rows
    ]
    return {**marked.outcomes[run].as_dict(), "fixed_in_baseline": marked.outcomes[0].fixed, "errors": errors}


def _print_marked(marked: MarkedErrors, run: int) -> None:
    """Those that are not fixed come first."""
    if marked:
        *columns, comment = marked.beside(0, run).columns
        comment = comment._replace(values=[" ".join(text.split()) for text in comment.values])
        rows = marked.unfixed_first(run)
        table = Table("", *columns, *[comment] * any(comment.values)).take(rows[:MOST_MARKED])
        print_described(table, f'Errors marked "model wrong": {len(table)} of {len(rows)}')
        print(printable(marked.sentence(run, 0)), end="\n\n")


def _regressions(found: Comparison, baseline: str, name: str, any_class: bool) -> list[str]:
    """Without an interval, nothing shows that a drop is chance, so it counts."""
    overall = found.difference(found.headline)
    unproven = overall.delta is None or (overall.low is None and overall.delta < 0)
    failures = [found.verdict(baseline, name)] if overall.worse or unproven else []
    for cls in found.worse_classes() if any_class else ():
        title, difference = found.classes[cls], found.difference(found.headline, cls)
        failures.append(f"{name} is worse on {title}: {difference.delta_text} ({difference.interval_text}).")
    return failures


def _print(found: Comparison, baseline: str, name: str) -> None:
    scores = found.a
    title = (
        f"A: {baseline}\nB: {name}\n{found.images} images; protocol {scores.scored_by}; "
        f"{overlap_name(scores.shape)} {scores.iou:g}; confidence {scores.conf:g}; "
        f"{found.resamples} resamples"
    )
    differences = ("a", "b", "delta", "interval_text", "outcome")
    table = comparison_table(found, [*filter(found.involves, range(len(found.classes))), None])
    print_described(table.pick("name", "scored_labels", *differences, *CHANGES), title)
    figures = (*COMPARED, "map50_95")
    titles = Column("figure", "All classes", [FIGURES[figure].title for figure in figures])
    overall = Table("", titles, *difference_columns([found.difference(name) for name in figures], "A", "B"))
    print_described(overall.pick("figure", *differences))
    print(printable(found.verdict(baseline, name)), end="\n\n")
