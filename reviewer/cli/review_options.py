"""The options of every command that opens a review."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.cli.console import print_cautions, print_notes, progress_bar
from reviewer.cli.input_options import add_input_options, inputs_from
from reviewer.cli.model_options import (
    add_embedder_option,
    add_model_options,
    any_setting,
    ready,
    settings_from,
    variant_of,
)
from reviewer.core.errors import InputError
from reviewer.core.notes import Note
from reviewer.core.runs import attributed
from reviewer.core.shapes import SHAPES
from reviewer.core.training import training_folder
from reviewer.formats.options.inputs import absolute
from reviewer.metrics.protocols import PROTOCOLS

if TYPE_CHECKING:
    from reviewer.review.review import Review


def add_review_options(
    parser: argparse.ArgumentParser,
    *,
    optional_dataset: bool = False,
    several: bool = False,
    filters: bool = False,
) -> None:
    add_input_options(parser, optional_dataset=optional_dataset)
    scoring = parser.add_argument_group("scoring")
    add = scoring.add_argument
    add("--protocol", choices=PROTOCOLS, help="the scoring rules (default: coco, or lvis for LVIS labels)")
    add("--shape", choices=SHAPES, help="what is compared (default: the richest that both sides have)")
    add("--iou", type=float, default=0.5, help="the IoU that a match needs (default: 0.5)")
    either = scoring.add_mutually_exclusive_group().add_argument
    either("--conf", type=float, default=0.25, help="the confidence threshold (default: 0.25)")
    either("--conf-file", type=Path, metavar="FILE", help="a threshold for each class, from `thresholds -o`")
    add(
        "--max-dets",
        type=int,
        metavar="N",
        help="predictions per image and class that count for AP; 0 for all",
    )
    add("--class-blind", action="store_true", help="match boxes whatever their classes")
    if filters:
        add(
            "--where",
            metavar="KEY=VALUE",
            action="append",
            default=[],
            help="score only a group, as in tag=night, or all but it, as in 'family!=Video*'; repeatable",
        )
    add_model_options(parser)
    if several:
        parser.add_argument(
            "--variant",
            metavar="NAME=OPTIONS",
            action="append",
            default=[],
            help='one more run of the model, with some options changed, as in "tight=--nms-iou 0.5"',
        )


def add_pixel_options(parser: argparse.ArgumentParser) -> None:
    """For the commands that give suspects."""
    parser.add_argument(
        "--pixels",
        action=argparse.BooleanOptionalAction,
        help="look for labels that look like another class (default: where that is quick)",
    )
    add_embedder_option(parser)


def add_marks_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--marks",
        type=Path,
        metavar="FILE",
        help="also use the verdicts and tags of an exported review, as on a machine that lacks the store",
    )


def _merge_marks(review: "Review", args: argparse.Namespace) -> None:
    """In memory only. A gate never passes on fewer marks than it was given."""
    from reviewer.review.handoff.conflicts import VerdictConflict

    result, name, notes = review.merge_marks(args.marks), args.marks.name, []
    if result.skipped:
        text = f"{len(result.skipped)} marks of {name} cannot be used. The first: {result.skipped[0]}"
        notes.append(Note("marks-skipped", text, "warning"))
    conflicts = (one for one in result.conflicts if isinstance(one, VerdictConflict))
    if count := sum(one.mine.verdict != one.theirs.verdict for one in conflicts):
        notes.append(Note("marks-differ", f"{count} verdicts of {name} give way to stored ones.", "warning"))
    gated = getattr(args, "min_fixed", None) or getattr(args, "fail_on_regression", False)
    if notes and gated and not args.allow_left_out:
        raise InputError(f"The gate cannot pass without --allow-left-out: {notes[0].text}")
    print_notes(notes)


def model_from(args: argparse.Namespace) -> Path | None:
    """A training folder in place of the dataset is the model too, unless another run is given."""
    model: Path | None = args.model or (None if args.predictions else training_folder(args.dataset))
    return model


def run_count(args: argparse.Namespace) -> int:
    return len(args.predictions or ()) + bool(model_from(args)) + len(getattr(args, "variant", ()))


def class_named(name: str | None, classes: Sequence[str], option: str) -> int | None:
    """The class that an option names, if it is given."""
    if name is not None and name not in classes:
        raise InputError(f"{option} names the class {name!r}, but the classes are: {', '.join(classes)}.")
    return None if name is None else classes.index(name)


def review_from(args: argparse.Namespace, *, several: bool = False, optional_run: bool = False) -> "Review":
    """Open the review that the options describe. It must have one run, or with `several` at least one.

    The thresholds of a `--conf-file` are put in `args.conf`.
    """
    from reviewer.review.opening import open_review

    if run_count(args) > 1 and not several:
        raise InputError("This command takes one run. Use `reviewer compare` for several.")
    model, variants = model_from(args), getattr(args, "variant", ())
    if not model and (variants or any_setting(args)):
        raise InputError("The model options apply only to --model. Saved predictions are taken as they are.")
    inputs = replace(inputs_from(args), boxes_only=args.shape == "box")
    settings = settings_from(args) if model else None
    model = model and ready(model, args.export_with)
    others = [variant_of(text, model, settings) for text in variants if model and settings]
    with progress_bar("Running the model" if model else "Loading") as progress:
        review = open_review(
            inputs,
            model=model,
            model_settings=settings,
            protocol=args.protocol,
            max_dets=args.max_dets,
            class_blind=args.class_blind,
            shape=args.shape,
            embedder=getattr(args, "embedder", None),
            progress=progress,
        )
        for name, path, changed in others:
            review.rename_run(review.add_run(review.job(absolute(path), changed).run(progress)), name)
    review.set_class_check(getattr(args, "pixels", None))
    if not (review.runs or optional_run):
        raise InputError("There is nothing to score: give predictions with -p, or a model with --model.")
    if getattr(args, "marks", None):
        _merge_marks(review, args)
    if args.conf_file:
        args.conf = review.read_thresholds(args.conf_file)
    notes = attributed(review.notes, review.runs, [run.name for run in review.runs])
    print_cautions(notes, aside=getattr(args, "json", True))  # `report`, which has no --json, prints paths
    return review
