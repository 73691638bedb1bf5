"""Text predictions: the devkits' files, and the orders that a class, box and score could be in."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints
from reviewer.core.class_mapping import spelling
from reviewer.core.shapes import Rotated, Shapes
from reviewer.formats.codecs.angled_rows import angled_predictions
from reviewer.formats.codecs.yolo_shapes import drop_track_ids, shaped_predictions
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.image_names import DEVKIT, NameIndex
from reviewer.formats.disk import Disk
from reviewer.formats.evidence import undecided
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.parsing.text_rows import TextRows, read_rows
from reviewer.formats.predictions.box_readings import Columns
from reviewer.formats.rows import MAX_CLASS_ID, Rows, units_of

_COCO_POINTS = 17
_ORDERS: dict[int, tuple[tuple[int, int, int | None], ...]] = {
    5: ((0, 1, None), (4, 0, None)),
    6: ((0, 1, 5), (0, 2, 1), (5, 0, 4), (4, 0, 5), (5, 1, 0), (1, 2, 0)),
}
"""For rows of so many fields: where the class is, where the box starts, and where the spare column is."""


def read_text(
    paths: list[str], keys: list[str], dataset: Dataset, inputs: Inputs, path: Path, disk: Disk
) -> list[Columns]:
    """The files at `paths`, whose names are `keys`, of the run at `path`."""
    table = read_rows(paths, disk)
    if _is_devkit(table, keys, dataset):
        return [Columns(_devkit_rows(table, keys, dataset))]
    orders = _columns(table, dataset, inputs, path)
    return [replace(order, rows=replace(order.rows, keys=keys)) for order in orders]


def _columns(table: TextRows, dataset: Dataset, inputs: Inputs, path: Path) -> list[Columns]:
    """Rows of a class and a box, polygon or pose, perhaps with a score, and perhaps then a track id."""
    drop_track_ids(table)
    usual = int(np.bincount(table.count, minlength=5).argmax()) if len(table.count) else 4
    expected = bool(dataset.labels.shapes and dataset.labels.shapes.rotated is not None)
    if rows := angled_predictions(table, usual, inputs.box_layout, expected=expected):
        return [Columns(rows, "first", "none" if rows.score is None else "last")]
    if usual > 5:
        keypoints = dataset.origin.style.keypoints or ([*dataset.point_counts, _COCO_POINTS][0], 3)
        rows = shaped_predictions(table, keypoints)
        return [Columns(rows, "first", "none" if rows.score is None else "last")]
    table.drop(table.count != usual)
    found = list(_orders(table, usual + 1, inputs))
    if usual == 4:
        inputs = replace(inputs, score_column=None)
    for option in ("class_column", "score_column"):
        given, possible = getattr(inputs, option), [getattr(order, option) for order in found]
        if given and given not in possible:
            raise undecided(path, option, list(dict.fromkeys(possible)))
        found = [order for order in found if given in (None, getattr(order, option))]
    return found if any(order.likely for order in found) else [replace(order, likely=True) for order in found]


def _orders(table: TextRows, width: int, inputs: Inputs) -> Iterator[Columns]:
    places = {0: "first", 1: "second", 4: "fifth"} | {width - 1: "last"}
    first = table.first_numbers()
    numeric = len(first) > 0 and bool(np.isfinite(first).all())
    classes = {at: _column(table, first, at) for at in places if at} if numeric else {}
    classes = {at: column for at, column in classes.items() if _are_ids(column).all()}
    for class_at, box_at, spare_at in _ORDERS[width]:
        own = replace(table, faults=list(table.faults))
        if class_at == 0 and not (classes and 2 * np.count_nonzero(_are_ids(first)) < len(first)):
            named = own.drop_bad_classes()
            rows = own.as_rows(own.columns(box_at - 1, 4), named)
        elif class_at in classes:
            ids, own.word = np.unique(classes[class_at].astype(np.int64), return_inverse=True)
            own.words = list(map(str, ids.tolist()))
            rows = own.as_rows(np.column_stack([_column(own, first, box_at + at) for at in range(4)]), False)
        else:
            continue
        rows.certain = False
        rows.layout = "cxcywh" if rows.units == "fractions" and class_at == 0 else ""
        if spare_at is None:
            yield Columns(rows, places[class_at], "none")
            continue
        column = _column(own, first, spare_at)
        ids_possible = not rows.named and spare_at > 0 and _could_be_track_ids(column, own.file)
        counted = ids_possible and (column.max() > 100 or (column.min() <= 2 and column.max() < 50))
        if inputs.score_column == "none" or (counted and not inputs.score_column):
            yield Columns(rows, places[class_at], "none", spare=True)
        else:
            likely = bool(np.mean((column >= 0) & (column <= 1.001)) > 0.99) if len(column) else True
            doubtful = ids_possible and not inputs.score_column
            scored = replace(rows, score=column)
            yield Columns(scored, places[class_at], places[spare_at], True, likely, doubtful)


def _column(table: TextRows, first: Floats, at: int) -> Floats:
    return table.numbers[table.start + (at - 1)] if at else first


def _are_ids(column: Floats) -> Bools:
    return (column >= 0) & (column < MAX_CLASS_ID) & np.equal(column, np.floor(column))


def _could_be_track_ids(column: Floats, file: Ints) -> bool:
    """Whole numbers, none twice in an image. A 1 on every row is a score."""
    if not len(column) or (column != np.floor(column)).any() or (column == 1).all():
        return False
    return len(np.unique(np.column_stack([file, column]), axis=0)) == len(column)


def _is_devkit(table: TextRows, keys: list[str], dataset: Dataset) -> bool:
    """A devkit has a file for each class, whose rows start with the image."""
    if any(DEVKIT.fullmatch(key.rpartition("/")[2]) for key in keys):
        return True
    index = NameIndex(dataset.images.names)
    return not any(index.find(key) >= 0 for key in keys[:200]) and any(
        _class_of_file(key, dataset) in dataset.origin.declared for key in keys[:200] if not key.isdigit()
    )


def _class_of_file(key: str, dataset: Dataset) -> str:
    stem = key.rpartition("/")[2]
    if found := DEVKIT.fullmatch(stem):
        return found[1]
    ends = (n for n in dataset.origin.declared if spelling(n) == spelling(stem) or stem.endswith(f"_{n}"))
    return max(ends, key=len, default=stem)


def _devkit_rows(table: TextRows, keys: list[str], dataset: Dataset) -> Rows:
    """Rows of an image, a score, and two corners or DOTA's four."""
    rotated = 2 * np.count_nonzero(table.count == 9) > len(table.count)
    table.drop(table.count != (9 if rotated else 5))
    classes = [_class_of_file(key, dataset) for key in keys]
    rows = Rows(table.words, classes, table.word, table.file, table.columns(1, 4), "xyxy", certain=False)
    if rotated:
        rows.shapes = Shapes(Rotated(table.columns(1, 8).reshape(-1, 4, 2)), derived=True)
        rows.values, rows.layout, rows.certain = rows.shapes.bounds(), "xywh", True
        rows.units = units_of(rows.values)
    rows.score, rows.faults = table.columns(0, 1)[:, 0], [fault._replace(image=-1) for fault in table.faults]
    return rows
