"""The options of every command that opens a review."""

import argparse
from typing import TYPE_CHECKING

from reviewer.cli.console import progress_bar
from reviewer.cli.input_options import add_input_options, inputs_from
from reviewer.cli.model_options import add_model_options, settings_from
from reviewer.core.errors import InputError
from reviewer.metrics.protocols import PROTOCOLS

if TYPE_CHECKING:
    from reviewer.review.review import Review

DEFAULT_IOU, DEFAULT_CONF = 0.5, 0.25


def add_review_options(parser: argparse.ArgumentParser, *, optional_dataset: bool = False) -> None:
    add_input_options(parser, optional_dataset=optional_dataset)
    group = parser.add_argument_group("scoring")
    group.add_argument(
        "--protocol", choices=PROTOCOLS, default="coco", help="the scoring rules (default: coco)"
    )
    group.add_argument(
        "--iou", type=float, default=DEFAULT_IOU, help="the IoU that a match needs (default: 0.5)"
    )
    group.add_argument(
        "--conf", type=float, default=DEFAULT_CONF, help="the confidence threshold (default: 0.25)"
    )
    group.add_argument(
        "--max-dets",
        type=int,
        metavar="N",
        help="predictions per image and class that count for AP; 0 for all",
    )
    group.add_argument("--class-blind", action="store_true", help="match boxes whatever their classes")
    add_model_options(parser)


def review_from(args: argparse.Namespace) -> "Review":
    """Open the review that the options describe. It must have a run."""
    from reviewer.review.opening import open_review

    inputs = inputs_from(args)
    with progress_bar("Running the model" if args.model else "Loading") as progress:
        review = open_review(
            inputs,
            model=args.model,
            model_settings=settings_from(args) if args.model else None,
            protocol=args.protocol,
            max_dets=args.max_dets,
            class_blind=args.class_blind,
            progress=progress,
        )
    if not review.runs:
        raise InputError("There is nothing to score: give predictions with -p, or a model with --model.")
    return review
