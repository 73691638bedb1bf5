"""From prediction rows to a run: which image, which box, which score and which class each row means."""

from pathlib import Path

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.classes import join_by_name
from reviewer.core.errors import InputError
from reviewer.core.notes import Note
from reviewer.core.runs import Run
from reviewer.core.tables import Predictions
from reviewer.core.text import tr
from reviewer.formats.class_join import join_classes, with_names
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import Disk
from reviewer.formats.evidence import nearest, sample_of
from reviewer.formats.health import fault_notes
from reviewer.formats.image_join import join_images
from reviewer.formats.inputs import Inputs
from reviewer.formats.label_classes import listed_names, retargeted
from reviewer.formats.layouts import boxes_of, settle
from reviewer.formats.prediction_files import read_predictions
from reviewer.formats.rows import MAX_COORDINATE, Rows, bad_object

HIGH_CUT = 0.095
"""A lowest score above this shows that predictions were cut at a threshold meant for display."""


def read_run(path: Path, dataset: Dataset, inputs: Inputs, disk: Disk) -> Run:
    readings = read_predictions(path, dataset, disk)
    first = next(iter(readings.values()))
    if first.faults and not len(first.image):
        raise InputError(first.faults[0][1])
    row_of_key, notes = join_images(first, dataset, inputs, path)
    rows, layout_notes = settle(readings, row_of_key, dataset, inputs, path)
    image = row_of_key[rows.image]
    boxes = boxes_of(rows, slice(None), image, dataset, path)
    usable = _usable(rows, boxes, path)
    faults = [(max(int(row_of_key[key]), -1) if key >= 0 else -1, text) for key, text in rows.faults]
    notes += [*fault_notes(faults), *layout_notes, *rows.notes]

    sample = sample_of(len(image), rows.score)
    sample = sample[usable[sample]]
    label = nearest(dataset.labels, image[sample], boxes[sample])
    hits = rows.cls[sample[label >= 0]], dataset.labels.cls[label[label >= 0]]
    rows = with_names(rows, _listed_classes(rows, path, dataset, inputs, disk), hits, dataset)
    names, class_notes = join_classes(rows, hits, dataset, inputs, path)
    cls, classes = _class_column(rows, names, dataset, inputs)

    keep = usable & (image >= 0) & (cls >= 0)
    keep &= dataset.scorable[image] if dataset.origin.unreadable else True
    kept = slice(None) if keep.all() else keep
    score = rows.score[kept] if rows.score is not None else None if len(image) else ()
    predictions = Predictions.build(dataset.images, classes, image[kept], cls[kept], boxes[kept], score)
    covered = np.zeros(len(dataset.images), bool)
    covered[row_of_key[row_of_key >= 0]] = True
    notes += [*class_notes, *_score_notes(predictions), *_coverage_notes(covered, dataset, inputs)]
    scope = (covered | (not inputs.only_covered)) & dataset.scorable
    return Run(_run_name(path), predictions, path, None if scope.all() else scope, tuple(notes))


def _usable(rows: Rows, boxes: Floats, path: Path) -> Bools:
    """False for a row with no score among scored ones, or with absurd numbers. Each becomes a fault."""
    usable = np.ones(len(boxes), bool) if rows.score is None else np.isfinite(rows.score)
    if not -MAX_COORDINATE < boxes.min(initial=0) <= boxes.max(initial=0) < MAX_COORDINATE:
        usable &= (np.abs(boxes) < MAX_COORDINATE).all(axis=1)
    rows.faults += [
        (int(rows.image[row]), bad_object(path, row + 1)) for row in np.flatnonzero(~usable).tolist()
    ]
    return usable


def _listed_classes(rows: Rows, path: Path, dataset: Dataset, inputs: Inputs, disk: Disk) -> list[str | None]:
    """The names of the predictions' ids, from the list that is given or that lies among their files."""
    file = inputs.prediction_classes or (path if path.suffix.lower() in (".yaml", ".yml") else None)
    if file is None and disk.is_folder(path):
        lists = (
            path / "classes.txt",
            path / "labels" / "classes.txt",
            path / "obj.names",
            path / "data.yaml",
        )
        file = next((place for place in lists if disk.is_file(place)), None)
    if file is None and dataset.format == "coco" and rows.image_ids is None:
        file = inputs.classes  # COCO names its own classes, so the list can only be meant for these.
    return listed_names(file, disk)


def _class_column(
    rows: Rows, names: list[str], dataset: Dataset, inputs: Inputs
) -> tuple[Ints, tuple[str, ...]]:
    """Each row's class, or -1 if it is hidden, and the labels' classes followed by the predictions' own."""
    targets = retargeted(names, inputs)
    used = np.bincount(rows.cls, minlength=len(names)) > 0
    wanted = sorted(
        {name for name, there in zip(targets, used, strict=True) if name and there},
        key=lambda n: (len(n), n) if n[-1].isdigit() else (0, n),
    )
    indices, classes = join_by_name(wanted, dataset.labels.classes)
    index = dict(zip(wanted, indices.tolist(), strict=True))
    return np.array([index.get(name or "", -1) for name in targets], np.int32)[rows.cls], classes


def _score_notes(predictions: Predictions) -> list[Note]:
    if not len(predictions):
        return [Note("no-predictions", tr("There are no predictions, so every label is a miss."), "warning")]
    if not predictions.scored:
        text = tr(
            "The predictions have no scores, so AP and the curves are undefined. "
            "In Ultralytics, save them with save_conf=True or save_json=True."
        )
        return [Note("no-scores", text, "warning")]
    notes = []
    lowest, highest = float(predictions.score.min()), float(predictions.score.max())
    if lowest < 0 or highest > 1.001:
        text = tr(
            "Scores run from {low} to {high}, not from 0 to 1. Thresholds apply to them as written.",
            low=f"{lowest:.3g}",
            high=f"{highest:.3g}",
        )
        notes.append(Note("score-range", text, "warning"))
    elif lowest > HIGH_CUT:
        text = tr(
            "No score is below {low}, so AP is understated. Save predictions with a confidence of 0.001.",
            low=f"{lowest:.2f}",
        )
        notes.append(Note("high-cut", text, "warning"))
    return notes


def _coverage_notes(covered: Bools, dataset: Dataset, inputs: Inputs) -> list[Note]:
    counts = {"n": int(np.count_nonzero(covered)), "total": len(covered)}
    if not 0 < counts["n"] < counts["total"]:
        return []
    if inputs.only_covered:
        text = tr("Only the {n} of {total} images that have predictions are scored.", **counts)
        return [Note("only-covered", text, option="only_covered")]
    text = tr(
        "Predictions cover {n} of {total} images, and the others' labels count as misses.",
        **counts,
    )
    others = tuple(np.flatnonzero(~covered).tolist())
    many = len(others) > 0.1 * len(covered)
    return [Note("partial-coverage", text, "warning" if many else "info", others, "only_covered")]


def _run_name(path: Path) -> str:
    """Tools give every run's file one name, in a folder of its own."""
    name = path.name if not path.is_file() else path.stem
    return (
        f"{path.parent.name}/{name}"
        if name in ("predictions", "labels", "results") and path.parent.name
        else name
    )
