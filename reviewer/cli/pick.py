"""`reviewer pick`: which unlabelled photos to label next."""

import argparse
import sys

from reviewer.cli.console import print_json, print_notes, print_table, printable, progress_bar
from reviewer.cli.input_options import add_dataset_options
from reviewer.cli.model_options import add_embedder_option, add_model_options, ready, settings_from
from reviewer.core.errors import InputError
from reviewer.core.files import refuse_full
from reviewer.core.training import training_folder
from reviewer.formats.export.labels import KINDS
from reviewer.formats.options.inputs import absolute
from reviewer.review.picking import TOP, export_picks, pick


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("photos", metavar="PHOTOS", help="a folder of unlabelled photos")
    add("--top", type=int, default=TOP, metavar="N", help=f"how many to pick; 0 for all (default: {TOP})")
    add("--json", action="store_true", help="print a JSON list")
    add("--conf", type=float, default=0.25, help="the confidence that a pre-label needs (default: 0.25)")
    add(
        "-o",
        "--output",
        type=absolute,
        metavar="PATH",
        help="export the photos with the model's labels to a new folder, or only the labels to a .json file",
    )
    add("--to", choices=KINDS, help="the export's format (default: yolo, or coco for a .json file)")
    add_embedder_option(parser)
    add_dataset_options(parser, "all")(
        "--dataset",
        metavar="DATASET",
        help="the labelled dataset, for its rare classes, its marked errors and the photos that it has",
    )
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    if not args.model:
        raise InputError("Name the model with --model.")
    if args.top < 0:
        raise InputError("--top cannot be negative; 0 means all.")
    if args.to and not args.output:
        raise InputError("--to is the format of an export. Say where that goes with -o.")
    if not (dataset := args.dataset or training_folder(args.model)) and (args.images or args.split):
        raise InputError("--images and --split describe the labelled dataset. Name it with --dataset.")
    if args.output:
        refuse_full(args.output)
    one_file = args.output and args.output.suffix.lower() == ".json"
    if one_file and args.to not in (None, "coco"):
        raise InputError(f"A .json file holds COCO labels. For {args.to}, give -o a new folder.")
    model, settings = ready(args.model, args.export_with), settings_from(args)
    with progress_bar("Picking") as progress:
        picks = pick(
            args.photos,
            model,
            dataset,
            top=args.top or None,
            conf=args.conf,
            model_settings=settings,
            embedder=args.embedder,
            progress=progress,
            **{name: getattr(args, name) for name in ("images", "split", "encoding", "recall")},
        )
    if args.json:
        print_json([one.as_dict() for one in picks])
    elif len(picks):
        title = f"Photos to label next, best first: {len(picks)} of {len(picks.blank.images)}"
        print_table(["Score", "Photo", "Why"], ([f"{p.score:.2f}", p.name, p.why] for p in picks), title)
    else:
        print("No photo is left to pick.")
    print_notes(picks.notes)
    if not dataset:
        text = "With --dataset, its rare classes and marked errors count too, and its photos are skipped."
        print(f"note: {text}", file=sys.stderr)
    if args.output:
        with progress_bar("Exporting") as progress:
            print_notes(
                export_picks(picks, args.to or ("coco" if one_file else "yolo"), args.output, progress)
            )
        print(printable(f"Wrote {len(picks)} model-labelled images to {args.output}"), file=sys.stderr)
    return 0
