"""`reviewer predict`: run a model and save its predictions."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.cli.console import print_notes, printable, progress_bar
from reviewer.cli.input_options import add_dataset_options
from reviewer.cli.model_options import add_model_options, ready, settings_from
from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.files import refuse_full
from reviewer.core.photos import SUFFIXES
from reviewer.core.tables import Labels, Predictions
from reviewer.core.training import training_folder
from reviewer.formats.export.predictions import export_predictions, refuse_other_results
from reviewer.formats.loading import list_photos, load_dataset
from reviewer.formats.options.arguments import DEFAULTS
from reviewer.formats.options.inputs import Inputs, absolute
from reviewer.formats.options.remembered import recall_notes, recalled
from reviewer.inference.jobs.job import Job


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        metavar="IMAGES",
        type=absolute,
        help="a folder of photos or one photo; or a data.yaml or label file, to use its ids and classes",
    )
    add(
        "-o",
        "--output",
        metavar="PATH",
        type=Path,
        required=True,
        help="a .json file for COCO results, or a new folder for YOLO text",
    )
    add_dataset_options(parser, "validation")
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    trained = training_folder(args.source)
    if not (model := args.model or trained):
        raise InputError("Name the model with --model.")
    as_json = args.output.suffix.lower() == ".json"
    if args.output.suffix.lower() in (".txt", ".csv", ".xml") and not args.output.is_dir():
        raise InputError("-o takes a .json file for COCO results, or a folder for YOLO text.")
    (refuse_other_results if as_json else refuse_full)(args.output)
    settings, dataset = settings_from(args), None
    names_labels = trained or (args.source.is_file() and args.source.suffix.lower() not in SUFFIXES)
    if args.split or args.images or names_labels:
        inputs = Inputs.of(
            args.source, images=args.images, split=args.split, encoding=args.encoding, recall=args.recall
        )
        # Classes are merged and hidden when predictions are read, so the file keeps the dataset's own.
        print_notes(recall_notes(inputs, [name for name in DEFAULTS if name not in ("merge", "hide")]))
        dataset = load_dataset(replace(recalled(inputs), merge=(), hide=(), recall=False))
    labels = dataset.labels if dataset else Labels.build(list_photos(args.source), [], [], [], [])
    model = ready(model, args.export_with)
    with progress_bar(model.name) as progress:
        result = Job(model, labels, settings, may_tile=False).run(progress)
    predictions = result.predictions
    has_coco_ids = dataset and dataset.rules.own_ids and dataset.image_ids and as_json
    if result.covered is not None and not has_coco_ids:
        predictions = _within(predictions, result.covered)
    print_notes(result.notes)
    export_predictions(predictions, args.output, dataset=dataset)
    count = len(labels.images) if result.covered is None else np.count_nonzero(result.covered)
    done = f"Wrote {len(predictions)} predictions for {count} images to {args.output} ({result.device})."
    print(printable(done))
    return 0


def _within(predictions: Predictions, covered: Bools) -> Predictions:
    """Without the photos that were skipped, which would otherwise be written as holding nothing."""
    rows = np.flatnonzero(covered)
    images = predictions.images.take(rows)
    return replace(
        predictions, images=images, image=np.searchsorted(rows, predictions.image).astype(np.int32)
    )
