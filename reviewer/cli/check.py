"""`reviewer check`: what was found, assumed and doubted."""

import argparse
from collections.abc import Iterable
from typing import Any

from reviewer.cli.console import note_line, print_cautions, print_json, print_table, printable, progress_bar
from reviewer.cli.input_options import add_input_options, inputs_from
from reviewer.core.errors import InputError
from reviewer.core.notes import Note, by_urgency, leading_first, left_out
from reviewer.core.progress import silent
from reviewer.core.runs import Run
from reviewer.core.tables import Images
from reviewer.formats.dataset import Dataset
from reviewer.formats.loading import load_run
from reviewer.formats.options.inputs import flag
from reviewer.formats.options.remembered import forget, remember
from reviewer.review.replay import saved_dataset


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--remember", action="store_true", help="keep these options for this dataset")
    parser.add_argument("--forget", action="store_true", help="first clear the options kept for this dataset")


def run(args: argparse.Namespace) -> int:
    inputs = inputs_from(args)
    if args.forget:  # first, since a stale choice can stop the dataset from loading
        forget(inputs.dataset)
    with progress_bar("Reading") as progress:
        dataset = saved_dataset(inputs, progress)
        runs = [load_run(path, dataset, inputs, progress=progress) for path in inputs.predictions]
    if args.remember:
        if not remember(inputs):
            raise InputError("A later release stored this dataset's choices. Add --forget to replace them.")
        dataset = saved_dataset(inputs, silent)  # whose notes no longer ask to confirm them
    if args.json:
        print_json(_summary(dataset, runs))
    else:
        _print(dataset, runs)
    return 0


def _findings(notes: Iterable[Note], images: Images) -> list[dict[str, Any]]:
    return [
        {
            "code": note.code,
            "level": note.level,
            "leads": note.leads,
            "text": note.text,
            "images": [images.names[row] for row in note.images],
            "option": flag(note.option) if note.option else None,
            "choices": note.choices,
        }
        for note in notes
    ]


def _notes(dataset: Dataset, runs: list[Run]) -> tuple[Note, ...]:
    return leading_first([*dataset.notes, *(note for run in runs for note in run.notes)])


def _summary(dataset: Dataset, runs: list[Run]) -> dict[str, Any]:
    notes = _notes(dataset, runs)
    return {
        "name": dataset.name,
        "format": dataset.format,
        "split": dataset.origin.split or None,
        "splits": [split for split in dataset.origin.splits if split],
        "images": len(dataset.images),
        "labels": len(dataset.labels),
        "classes": dataset.labels.classes,
        "labels_by_class": dataset.labels.class_counts(),
        "runs": [
            {
                "name": run.name,
                "predictions": len(run.predictions),
                "predictions_by_class": run.predictions.class_counts(),
            }
            for run in runs
        ],
        "left_out": left_out(notes)._asdict(),
        "notes": [note.text for note in notes],
        "findings": _findings(notes, dataset.images),
    }


def _print(dataset: Dataset, runs: list[Run]) -> None:
    print_cautions(_notes(dataset, runs), aside=False)
    several = dataset.splits if dataset.images.splits else ()
    found = [
        ("Format", dataset.format_title + ("" if dataset.writable else " (saved as a copy)")),
        *(("Labels in", split.origin.place) for split in dataset.splits),
        ("Images", len(dataset.images)),
        ("Labels", len(dataset.labels)),
        *((f"Split {s.name}", f"{len(s.images)} images, {len(s.labels)} labels") for s in several),
        *(("Predictions", f"{len(run.predictions)} in {run.source}") for run in runs),
    ]
    print_table(("Dataset", dataset.name), found)
    counts = [boxes.class_counts() for boxes in (dataset.labels, *(run.predictions for run in runs))]
    names = dict.fromkeys(name for column in counts for name in column)
    rows = [(name, *(column.get(name, 0) for column in counts)) for name in names]
    print_table(("Class", "Labels", *(run.name for run in runs)), rows)
    for source, notes in ((dataset.name, dataset.notes), *((run.name, run.notes) for run in runs)):
        if notes:
            print(printable(source))
        for note in by_urgency(notes):
            print(f"  {note_line(note)}")
