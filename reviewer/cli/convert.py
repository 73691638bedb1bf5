"""`reviewer convert`: the labels as a new YOLO, COCO or VOC dataset."""

import argparse

import numpy as np

from reviewer.cli.console import print_notes, printable, progress_bar
from reviewer.cli.input_options import add_input_options, inputs_from
from reviewer.core.errors import InputError
from reviewer.core.shapes import SHAPES
from reviewer.formats.export.labels import KINDS, export_labels
from reviewer.formats.options.inputs import absolute
from reviewer.formats.other_splits import with_all_classes
from reviewer.review.review import Review


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--to", choices=KINDS, help="the format; may be left out for a .json file")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="PATH",
        help="a new or empty folder, or for COCO a new .json file",
    )
    parser.add_argument(
        "--shape", choices=SHAPES, help="what YOLO's rows hold (default: the richest); box writes only boxes"
    )
    parser.add_argument("--copy-photos", action="store_true", help="copy the photos too, ready for training")


def run(args: argparse.Namespace) -> int:
    target = absolute(args.output)
    if not args.to and target.suffix.lower() != ".json":
        raise InputError(f"Choose the format with --to: {', '.join(KINDS)}.")
    with progress_bar("Converting") as progress:
        review = Review(inputs_from(args), progress=progress)
        # An unreadable file must not turn into an empty one.
        images = np.flatnonzero(review.dataset.scorable)
        notes = export_labels(
            with_all_classes(review.labels, review.dataset, review.inputs, progress),
            args.to or "coco",
            target,
            images=images,
            shape=args.shape,
            copy_photos=args.copy_photos,
            progress=progress,
        )
    print(printable(f"Wrote the labels of {len(images)} images to {target}"))
    print_notes([*review.notes, *notes])
    return 0
