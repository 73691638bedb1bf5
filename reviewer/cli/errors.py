"""`reviewer errors`."""

import argparse
from typing import Any

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.costs import costs, recoverable
from reviewer.analysis.findings import Finding, findings, no_findings
from reviewer.analysis.photo_traits import MEASURED_UNASKED, even_sample, sample_traits
from reviewer.analysis.slices import Slice, slices
from reviewer.cli.console import print_json, print_notes, print_table, printable, progress_bar
from reviewer.cli.review_options import add_review_options, class_named, review_from
from reviewer.core.notes import Note
from reviewer.metrics.glossary import formatted
from reviewer.metrics.scores import Scores


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print everything as JSON")
    parser.add_argument("--only", metavar="CLASS", help="look at one class")
    parser.add_argument(
        "--no-photos", action="store_true", help="read no photos, and so leave out brightness and blur"
    )
    parser.add_argument(
        "--all-photos", action="store_true", help=f"measure all, not a sample of {MEASURED_UNASKED:,}"
    )
    add_review_options(parser)


def run(args: argparse.Namespace) -> int:
    review = review_from(args)
    scores = review.scores(args.iou, args.conf)
    names = scores.scorer.classes
    cls = class_named(args.only, names, "--only")
    photographed = [row for row, path in enumerate(review.images.paths) if path and not args.no_photos]
    measured = even_sample(photographed, len(photographed) if args.all_photos else MEASURED_UNASKED)
    with progress_bar("Measuring the photos") as progress:
        traits = None if args.no_photos else sample_traits(review.images, measured, progress)
    notes = []
    if len(measured) < len(photographed):
        text = f"Brightness and blur are of {len(measured):,} of the photos. --all-photos measures them all."
        notes.append(Note("sampled", text))
        scores.notes.append(text)
    sliced, found = slices(scores, cls, traits), findings(scores, cls, traits)
    if args.json:
        print_json(_as_dict(scores, cls, sliced, found))
        return 0
    _print_types(scores, cls)
    if cls is None and len(names) > 1:
        _print_classes(scores)
    _print_slices(sliced)
    print("Findings", end="\n\n")
    for text in [finding.text for finding in found] or [no_findings(scores, cls)]:
        print(f"- {printable(text)}")
    print_notes([*review.notes, *notes])
    return 0


def _types(scores: Scores, cls: int | None) -> list[dict[str, Any]]:
    found, column = causes(scores), -1 if cls is None else cls
    return [
        {
            "type": cause.key,
            "gain": costs(scores).gain(cause, cls),
            "recoverable": recoverable(scores, cause, cls),
            "count": found.count(cause, cls),
            "fp": int(found.fp[cause, column]),
            "fn": int(found.fn[cause, column]),
        }
        for cause in Cause
    ]


def _as_dict(scores: Scores, cls: int | None, sliced: list[Slice], found: list[Finding]) -> dict[str, Any]:
    names = scores.scorer.classes
    return {
        **{name: getattr(scores, name) for name in ("images", "protocol", "iou", "conf")},
        "class": None if cls is None else names[cls],
        "ap": scores.value("ap", cls),
        "types": _types(scores, cls),
        "classes": [
            {"name": name, "ap": scores.value("ap", index), "types": _types(scores, index)}
            for index, name in enumerate(names)
            if cls in (None, index)
        ],
        "slices": [piece.as_dict() for piece in sliced],
        "findings": [
            {
                "kind": finding.kind,
                "class": None if finding.cls is None else names[finding.cls],
                "text": finding.text,
                "examples": len(finding.examples),
            }
            for finding in found
        ],
        "notes": scores.notes,
    }


def _print_types(scores: Scores, cls: int | None) -> None:
    rows = [
        [cause.title, formatted("ap", row["recoverable"]), row["count"], row["fp"], row["fn"], cause.meaning]
        for cause, row in zip(Cause, _types(scores, cls), strict=True)
    ]
    heading = (
        f"{scores.images} images; protocol {scores.protocol}; IoU {scores.iou:g}; "
        f"confidence {scores.conf:g}; "
        f"{'mean AP' if cls is None else f'AP of {scores.scorer.classes[cls]}'} "
        f"{formatted('ap', scores.value('ap', cls))}"
    )
    print_table(["Error", "AP gain", "Count", "FP", "FN", "Meaning"], rows, heading)
    if tide := costs(scores).gain(Cause.MISSED, cls):
        print(
            "Missed labels are fixed by finding them. TIDE, the published analysis that these types follow, "
            f"deletes them, which gains {tide * 100:.1f} points.\n"
        )


def _print_classes(scores: Scores) -> None:
    priced = [cause for cause in Cause if cause != Cause.LOW_CONFIDENCE]
    rows = [
        [
            name,
            *(formatted("ap", value) for value in (ap, *(recoverable(scores, c, cls) for c in priced))),
        ]
        for cls, name in enumerate(scores.scorer.classes)
        if (ap := scores.value("ap", cls)) is not None
    ]
    if rows:
        print_table(["Class", "AP", *(cause.title for cause in priced)], rows, "AP gain by class")


def _print_slices(sliced: list[Slice]) -> None:
    rows = [
        [
            *(piece.dimension.title, piece.name, piece.images, piece.labels),
            *(formatted("recall", piece.recall), formatted("ap", piece.ap), piece.fp, piece.fn),
        ]
        for piece in sliced
    ]
    if rows:
        print_table(
            ["By", "Slice", "Images", "Labels", "Recall", "AP", "FP", "FN"],
            rows,
            "Slices; each class weighs in AP by its labels",
        )
