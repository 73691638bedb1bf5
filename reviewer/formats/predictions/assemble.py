"""From prediction rows to a run: which image, which box, which score and which class each row means."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.class_mapping import is_region, spelling
from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Level, Note, count_note
from reviewer.core.runs import Run
from reviewer.core.tables import Predictions
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import YAML_SUFFIXES, Disk
from reviewer.formats.evidence import Targets, sample_of
from reviewer.formats.labels.checks import fault_notes
from reviewer.formats.labels.classes import listed_names
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.predictions.files import read_predictions
from reviewer.formats.predictions.landing import Landing
from reviewer.formats.predictions.layouts import read_boxes
from reviewer.formats.predictions.match_classes import Hits, join_classes
from reviewer.formats.predictions.match_images import join_images
from reviewer.formats.rows import Fault, Rows, bad_object, units_of

HIGH_CUT = 0.095
"""A lowest score above this shows that predictions were cut at a threshold meant for display."""


def read_run(path: Path, dataset: Dataset, inputs: Inputs, disk: Disk) -> Run:
    orders = read_predictions(path, dataset, inputs, disk)
    if not any(len(order.rows.image) for order in orders) and orders[0].rows.faults:
        raise InputError(orders[0].rows.faults[0].text)
    orders = [order for order in orders if len(order.rows.image)] or orders[:1]
    for rows in (order.rows for order in orders):
        rows.units = inputs.box_units or (rows.units if rows.certain else units_of(rows.values))
    row_of_key, notes = join_images(orders[0].rows, dataset, inputs, path)
    rows, boxes, layout_notes = read_boxes(orders, row_of_key, dataset.labels, inputs, path)
    rows, percent_notes = _with_fractional_scores(rows)
    image = row_of_key[rows.image]
    usable = _usable(rows, boxes, path)
    faults = _faults_by_image(rows, row_of_key)
    notes += [*fault_notes(faults), *layout_notes, *percent_notes, *rows.notes]

    keep = usable & (image >= 0)
    sample = sample_of(len(image), rows.score, among=keep)
    targets = Targets(dataset.labels, image[sample])
    landed, label = targets.landed(boxes[sample])
    hits = Hits(rows.cls[sample[landed]], dataset.labels.cls[label], image[sample[landed]], targets.count)
    listed = _listed_classes(rows, path, dataset, inputs, disk)
    cls, classes, class_notes = join_classes(rows, listed, hits, dataset, inputs, path)

    keep &= cls >= 0
    keep &= dataset.scorable[image] if dataset.origin.unreadable else True
    kept = slice(None) if keep.all() else keep
    score = rows.score[kept] if rows.score is not None else None if len(image) else ()
    shapes = rows.shapes and rows.shapes.take(slice(None) if keep.all() else np.flatnonzero(keep))
    predictions = Predictions.build(
        dataset.images, classes, image[kept], cls[kept], boxes[kept], score, shapes=shapes
    )
    covered = np.zeros(len(dataset.images), bool)
    covered[row_of_key[row_of_key >= 0]] = True
    notes += [*class_notes, *_score_notes(predictions), *_repeat_notes(predictions)]
    splits = [has for name, has in dataset.images.splits.items() if name in dataset.splits_with(covered)]
    due = np.any(splits or [np.ones_like(covered)], axis=0)  # The file is not of a split that it never names.
    notes += _coverage_notes(covered, due, dataset, inputs)
    notes[:0] = Landing(dataset.labels, predictions).notes()
    scope = (covered if inputs.only_covered else due) & dataset.scorable
    return Run(_run_name(path), predictions, path, None if scope.all() else scope, tuple(notes))


def _faults_by_image(rows: Rows, row_of_key: Ints) -> list[Fault]:
    """Without those of a file that is for no image and has no box, such as a log."""
    boxed = set(rows.image.tolist()) if rows.faults else set()
    return [
        fault._replace(image=max(int(row_of_key[fault.image]), -1)) if fault.image >= 0 else fault
        for fault in rows.faults
        if fault.image < 0 or fault.whole_file or row_of_key[fault.image] >= 0 or fault.image in boxed
    ]


def _with_fractional_scores(rows: Rows) -> tuple[Rows, list[Note]]:
    """Logits can be as small as percentages, but do not reach so high."""
    if rows.score is None or not 20 <= np.fmax.reduce(rows.score, initial=0) <= 100 or (rows.score < 0).any():
        return rows, []
    note = Note("percent-scores", tr("Scores are read as percentages."))
    return replace(rows, score=rows.score / 100), [note]


def _usable(rows: Rows, boxes: Floats, path: Path) -> Bools:
    """False for a row with no score among scored ones, or with absurd numbers. Each becomes a fault."""
    usable = np.ones(len(boxes), bool) if rows.score is None else np.isfinite(rows.score)
    if not -MAX_COORDINATE < boxes.min(initial=0) <= boxes.max(initial=0) < MAX_COORDINATE:
        usable &= (np.abs(boxes) < MAX_COORDINATE).all(axis=1)
    rows.faults += [
        Fault(int(rows.image[row]), bad_object(path, row + 1)) for row in np.flatnonzero(~usable).tolist()
    ]
    return usable


def _listed_classes(rows: Rows, path: Path, dataset: Dataset, inputs: Inputs, disk: Disk) -> list[str | None]:
    """The names of the predictions' ids, from the list that is given or that lies among their files."""
    file = inputs.prediction_classes or (path if path.suffix.lower() in YAML_SUFFIXES else None)
    if file is None and disk.is_folder(path):
        lists = (path / name for name in ("classes.txt", "labels/classes.txt", "obj.names", "data.yaml"))
        file = next((place for place in lists if disk.is_file(place)), None)
    if file is None and dataset.rules.own_ids and rows.image_ids is None:
        file = inputs.classes  # COCO names its own classes, so the list can only be meant for these.
    unnamed = not (rows.named or inputs.classes or inputs.class_ids)
    if file is None and unnamed and dataset.origin.declared_ids is None:
        return _training_order(dataset, disk)
    return listed_names(file, disk)


def _training_order(dataset: Dataset, disk: Disk) -> list[str | None]:
    """Labels that only name their classes give them no order, but a list of those names beside them does."""
    from reviewer.formats.discover.configs import class_file_near

    declared = {name for name in dataset.origin.declared if not is_region(name)}
    with suppress(InputError):
        names = listed_names(class_file_near(dataset.store_folder, disk), disk)
        if declared <= set(names):
            return names
    usual = dataset.rules.usual_classes
    return list(usual) if set(map(spelling, declared)) <= set(map(spelling, usual)) else []


def _score_notes(predictions: Predictions) -> list[Note]:
    if not len(predictions):
        text = tr("There are no predictions, so every label is a miss.")
        return [Note("no-predictions", text, "warning", leads=True)]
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
            "Scores run from {low} to {high}, so they are neither fractions nor percentages. "
            "They may be logits, or not scores at all. Thresholds apply to them as written.",
            low=f"{lowest:.3g}",
            high=f"{highest:.3g}",
        )
        notes.append(Note("score-range", text, "warning", leads=True))
    elif lowest > HIGH_CUT:
        text = tr(
            "No score is below {low}, so AP is understated. Save predictions with a confidence of 0.001.",
            low=f"{lowest:.2f}",
        )
        notes.append(Note("high-cut", text, "warning"))
    return notes


def _repeat_notes(predictions: Predictions) -> list[Note]:
    images = predictions.image[predictions.repeats(predictions.score)]
    text = later(
        "Predictions that repeat another exactly are scored as written, and so as FP: {n}. "
        "Ultralytics adds to its text files when it is run twice into one folder."
    )
    many, shown = len(images) > 0.1 * len(predictions), tuple(dict.fromkeys(images.tolist()))
    return count_note(len(images), "repeated-predictions", text, "warning", shown, leads=many)


def _coverage_notes(covered: Bools, due: Bools, dataset: Dataset, inputs: Inputs) -> list[Note]:
    counts = {"n": int(np.count_nonzero(covered)), "total": int(np.count_nonzero(due))}
    if not 0 < counts["n"] < counts["total"]:
        return []
    if inputs.only_covered:
        text = tr("Only the {n} of {total} images that have predictions are scored.", **counts)
        return [Note("only-covered", text, option="only_covered")]
    text = tr("Predictions cover {n} of {total} images, and the others' labels count as misses.", **counts)
    others = tuple(np.flatnonzero(due & ~covered).tolist())
    many = len(others) > 0.1 * counts["total"]
    most = 2 * np.count_nonzero(covered[dataset.labels.image]) < np.count_nonzero(due[dataset.labels.image])
    level: Level = "warning" if many or most else "info"
    return [Note("partial-coverage", text, level, others, "only_covered", leads=bool(most))]


def _run_name(path: Path) -> str:
    """Tools give every run's file one name, in a folder of its own."""
    name = path.name if not path.is_file() else path.stem
    generic = name in ("predictions", "labels", "results") and path.parent.name
    return f"{path.parent.name}/{name}" if generic else name
