"""`reviewer errors`."""

import argparse
from typing import Any

from reviewer.analysis.causes import Cause
from reviewer.analysis.costs import costs, recoverable
from reviewer.analysis.findings import Finding, findings, no_findings
from reviewer.analysis.photo_traits import MEASURED_UNASKED, even_sample, sample_traits
from reviewer.analysis.slices import Slice, slices
from reviewer.analysis.tables import format_value
from reviewer.analysis.tables.diagnosis import ap_columns, error_type_table, slice_table
from reviewer.analysis.tables.keypoints import keypoint_table
from reviewer.analysis.terms import overlap_name
from reviewer.cli.console import (
    print_described,
    print_json,
    print_notes,
    print_table,
    printable,
    progress_bar,
)
from reviewer.cli.leakage import add_leakage_option, look_for_leaks
from reviewer.cli.review_options import add_review_options, class_named, review_from
from reviewer.core.notes import Note
from reviewer.metrics.scores import Scores
from reviewer.review.calls.slicing import filter_notes


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="print everything as JSON")
    add("--only", metavar="CLASS", help="look at one class")
    add("--no-photos", action="store_true", help="read no photos, and so leave out brightness and blur")
    add("--all-photos", action="store_true", help=f"measure all, not a sample of {MEASURED_UNASKED:,}")
    add_leakage_option(parser, unasked=True)
    add_review_options(parser, filters=True)


def run(args: argparse.Namespace) -> int:
    review = review_from(args)
    look_for_leaks(review, bool(args.leakage) if args.no_photos else args.leakage, args.where)
    scores = review.scores(args.iou, args.conf, where=args.where)
    names = scores.scorer.classes
    cls = class_named(args.only, names, "--only")
    scored = scores.scorer.covered_images & (not args.no_photos)
    photographed = [row for row, path in enumerate(review.images.paths) if path and scored[row]]
    measured = even_sample(photographed, len(photographed) if args.all_photos else MEASURED_UNASKED)
    with progress_bar("Measuring the photos") as progress:
        traits = None if args.no_photos else sample_traits(review.images, measured, progress)
    notes = []
    if len(measured) < len(photographed):
        text = f"Brightness and blur are of {len(measured):,} of the photos. --all-photos measures them all."
        notes.append(Note("sampled", text))
        scores.notes.append(text)
    facets = review.facets()
    sliced, found = slices(scores, cls, traits, facets), findings(scores, cls, traits, facets)
    if args.json:
        print_json(_as_dict(scores, cls, sliced, found) | ({"where": args.where} if args.where else {}))
        return 0
    _print_types(scores, cls, args.where)
    if cls is None and len(names) > 1:
        _print_classes(scores)
    if points := keypoint_table(scores.keypoints(cls)):
        print_described(points, points.title)
    if sliced:
        table = slice_table(sliced).pick(
            "by", "name", "images", "labels", "recall", *ap_columns(sliced), "fp", "fn"
        )
        print_described(table, "Slices; each class weighs in AP by its labels, and alike in mAP")
    print("Findings", end="\n\n")
    for text in [finding.text for finding in found] or [no_findings(scores, cls)]:
        print(f"- {printable(text)}")
    print_notes([*review.notes, *filter_notes(args.where), *notes])
    return 0


def _types(scores: Scores, cls: int | None) -> list[dict[str, Any]]:
    table = error_type_table(scores, cls).pick("cause", "ap_cost", "recoverable", "errors", "fp", "fn")
    keys = ("type", "gain", "recoverable", "count", "fp", "fn")
    return [dict(zip(keys, row, strict=True)) for row in table.rows()]


def _as_dict(scores: Scores, cls: int | None, sliced: list[Slice], found: list[Finding]) -> dict[str, Any]:
    names = scores.scorer.classes
    return {
        **scores.setting,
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


def _print_types(scores: Scores, cls: int | None, where: list[str]) -> None:
    subject = "mean AP" if cls is None else f"AP of {scores.scorer.classes[cls]}"
    heading = f"{scores.images} images; protocol {scores.scored_by}; "
    heading += f"{overlap_name(scores.shape)} {scores.iou:g}; confidence {scores.conf:g}; "
    heading += f"where {', '.join(where)}; " if where else ""
    heading += f"{subject} {format_value(scores.value('ap', cls))}"
    table = error_type_table(scores, cls).pick("cause", "recoverable", "errors", "fp", "fn", "meaning")
    print_described(table, heading)
    if tide := costs(scores).gain(Cause.MISSED, cls):
        print(
            "Missed labels are fixed by finding them. TIDE, the published analysis that these types follow, "
            f"deletes them, which gains {tide * 100:.1f} points.\n"
        )


def _print_classes(scores: Scores) -> None:
    priced = [cause for cause in Cause if cause != Cause.LOW_CONFIDENCE]
    rows = [
        [name, format_value(ap), *(format_value(recoverable(scores, cause, cls)) for cause in priced)]
        for cls, name in enumerate(scores.scorer.classes)
        if (ap := scores.value("ap", cls)) is not None
    ]
    if rows:
        titles = [cause.title_for(scores.shape) for cause in priced]
        print_table(["Class", "AP", *titles], rows, "AP gain by class")
