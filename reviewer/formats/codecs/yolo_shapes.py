"""What text rows of more than a box are: poses, polygons, or numbers of some other kind.

A row's length alone decides nothing: its values must also fit the shape.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core import shapes
from reviewer.core.arrays import Bools, Floats, ranges
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.shapes import Masks, Rotated, Shapes, Skeleton
from reviewer.core.shapes.polygons import Rings
from reviewer.formats.codecs.angled_rows import angled_layout, is_no_score, with_angles
from reviewer.formats.evidence import MEANINGS, undecided
from reviewer.formats.options.inputs import ANGLED, CHOICES, LAYOUTS
from reviewer.formats.parsing.text_rows import TextRows
from reviewer.formats.rows import SHAPE, Rows, units_of
from reviewer.formats.unsupported import Foreign, refusal

Keypoints = tuple[int, int]
"""How many there are, and the numbers in each."""

_SLACK = 0.5
"""How far the corners of a rotated box may lie outside the image, as a share of it."""


def label_rows(table: TextRows, keypoints: Keypoints | None) -> Rows:
    """The labels. Unless `keypoints` declares the shape of a pose, the rows have to show it."""
    named = table.drop_bad_classes()
    keypoints = keypoints or _keypoint_shape(table)
    pose_width = 4 + keypoints[0] * keypoints[1] if keypoints else -1
    _drop_false_polygons(table, (table.count > 5) & (table.count != pose_width), scored=False)
    polygon = (table.count > 5) & (table.count != pose_width)
    # A few rows of four points among boxes are outlines, as Roboflow writes them.
    rows = _as_rows(table, polygon, named, four_are_rotated=2 * int(polygon.sum()) > len(polygon))
    if keypoints and (posed := table.count == pose_width).any():
        rows.shapes = Shapes(keypoints=_poses(table, posed, keypoints, scored=False))
    rows.flags = np.where(table.count > 5, SHAPE, 0) | table.flags
    rows.certain, rows.keypoints = bool((table.count > 5).any()), keypoints
    rows.layout = "cxcywh" if rows.certain or rows.units == "fractions" else ""
    if (table.count == 5).any():
        rows.score = np.where(table.count == 5, table.numbers[table.start + table.count - 1], np.nan)
    return rows


def shaped_predictions(table: TextRows, keypoints: Keypoints) -> Rows:
    """Poses or polygons, each perhaps with a score after it."""
    named, width = table.drop_bad_classes(), 4 + keypoints[0] * keypoints[1]
    extra = np.unique(table.count - width).tolist()
    pose = extra in ([0], [1], [2]) and _inside(table.columns(0, 4)).mean() >= 0.8
    scored = extra != [0] if pose else 2 * int(np.sum(table.count % 2)) > len(table.count)
    if not pose:
        table.drop(table.count % 2 != scored)
        _drop_false_polygons(table, table.count > 5, scored)
    equal = None if pose else _equal_rows(table, table.count > 5, scored)
    rectangles = equal is not None and equal.shape[1] == 8 and _parallelograms(equal)
    rows = _as_rows(table, (table.count > 5) & (not pose), named, four_are_rotated=rectangles)
    score_at = width if pose else table.count - 1
    rows.layout, rows.score = "cxcywh", table.numbers[table.start + score_at] if scored else None
    if pose:
        rows.shapes = Shapes(keypoints=_poses(table, table.count > 0, keypoints, scored=True))
    return rows


def read_sixth_column(rows: Rows, given: str | None, path: Path) -> None:
    """Take a number after each label's box for its angle, if its values or the `given` layout say so.

    With no layout given, refuse rows whose values show that they are not a class and then a box.
    """
    if rows.certain or not len(rows.values) or (given and given not in ANGLED):
        return
    sixth = np.zeros(1) if rows.score is None else rows.score[np.isfinite(rows.score)]
    whole = (rows.values == np.floor(rows.values)).all(axis=0)
    fractions = max(rows.values[:, 1:].max(), sixth.max(initial=0)) <= 1
    if layout := given or angled_layout(sixth):
        with_angles(
            rows, np.zeros(len(rows.values)) if rows.score is None else np.nan_to_num(rows.score), layout
        )
        rows.score = None
        text = tr("Labels are read as {layout}.", layout=tr(MEANINGS[layout]))
        rows.notes.append(Note("label-layout", text, option="label_layout", choices=CHOICES["label_layout"]))
        return
    if rows.score is not None and whole[0] and fractions and not whole[1]:
        kind = tr("FairMOT rows, with a track id after the class")
    elif is_no_score(sixth):
        raise undecided(path, "label_layout", ["cxcywhd", *LAYOUTS])
    elif not rows.named and rows.units == "pixels" and whole[3] and _class_is_last(rows):
        kind = tr("rows with the class after the box")
    else:
        return
    raise refusal(path, Foreign(kind, ""))


def _class_is_last(rows: Rows) -> bool:
    """The first column has many large values, as a position does, and the last a few small ones."""
    first, last = np.array(rows.classes, np.int64)[rows.cls], rows.values[:, 3]
    return bool(last.max() < np.median(first) and len(np.unique(last)) < len(rows.classes))


def drop_track_ids(table: TextRows) -> None:
    """Forget a whole number that follows a score, as Ultralytics' tracker writes it."""
    last, before = (table.numbers[table.start + table.count - back] for back in (1, 2))
    long = table.count > 5
    tracked = long & (last == np.floor(last)) & (before >= 0) & (before <= 1.001)
    # After a polygon or a pose, a 0, 1 or 2 could be its last number.
    if tracked.sum() > 0.9 * long.sum() and ((table.count[tracked] == 6).all() or last[tracked].max() > 2):
        table.count = table.count - tracked


def _as_rows(table: TextRows, polygon: Bools, named: bool, *, four_are_rotated: bool) -> Rows:
    """Each `polygon` row's box is its bounds, as a centre and a size. An odd last number is a score."""
    values, rows, outlines = table.columns(0, 4), np.flatnonzero(polygon), None
    if len(rows):
        counts = table.count[rows] // 2
        rings = Rings(table.numbers[ranges(table.start[rows], 2 * counts)].reshape(-1, 2), counts, rows)
        low, high = (pick.reduceat(rings.points, rings.heads) for pick in (np.minimum, np.maximum))
        values[rows] = np.concatenate([(low + high) / 2, high - low], axis=1)
        if four_are_rotated and (counts == 4).all():
            corners = np.full((len(polygon), 4, 2), np.nan)
            corners[rows] = rings.points.reshape(-1, 4, 2)
            outlines = Shapes(Rotated(corners), derived=True)
        else:
            outlines = Shapes(mask=Masks.from_rings(rings, len(polygon)), derived=True)
    return replace(table.as_rows(values, named), shapes=outlines)


def _poses(table: TextRows, rows: Bools, keypoints: Keypoints, *, scored: bool) -> shapes.Keypoints:
    """Where points have no visibility, a label's is unlabelled if it is negative or at 0, 0."""
    (count, step), points = keypoints, np.zeros((len(rows), keypoints[0], 3))
    given = table.numbers[table.start[rows, None] + 4 + np.arange(count * step)].reshape(-1, count, step)
    points[rows, :, :step] = given
    if step == 2:
        points[rows, :, 2] = 1.0 if scored else 2.0 * ((given >= 0).all(axis=2) & given.any(axis=2))
    return shapes.Keypoints(points, np.where(rows, 0, -1), (Skeleton.of(count),))


def _keypoint_shape(table: TextRows) -> Keypoints | None:
    """Rows of one length are poses if a visibility follows each point, or if their box holds the points."""
    numbers = _equal_rows(table, table.count > 5, False)
    if numbers is None or units_of(numbers[:, :4]) == "pixels":
        return None
    extra, visibility = numbers.shape[1] - 4, numbers[:, 6::3]
    if extra % 3 == 0 and np.isin(visibility, (0, 1, 2)).all() and (extra % 2 or (visibility == 2).any()):
        return extra // 3, 3
    if extra % 2 or extra < 4 or not _start_with_boxes(numbers):
        return None
    points = numbers[:, 4:].reshape(len(numbers), -1, 2)
    held = (np.abs(points - numbers[:, None, :2]) <= 0.6 * numbers[:, None, 2:4]).all(axis=2)
    return (extra // 2, 2) if np.mean(held | (points <= 0).all(axis=2)) >= 0.9 else None


def _equal_rows(table: TextRows, rows: Bools, scored: bool) -> Floats | None:
    """Some rows' numbers without the score, if there are any and they are all of one length."""
    widths = np.unique(table.count[rows]).tolist()
    if len(widths) != 1:
        return None
    return table.numbers[table.start[rows, None] + np.arange(widths[0] - scored)]


def _inside(numbers: Floats) -> Bools:
    """Whether each row's first four numbers are the centre and size of a box inside the image."""
    return np.asarray((np.abs(numbers[:, :2] - 0.5) + numbers[:, 2:4] / 2 <= 0.52).all(axis=1))


def _size_follows(numbers: Floats) -> Bools:
    """(rows, 2) whether the second pair is far from the first, as a size is and a vertex is not."""
    return np.greater(np.abs(numbers[:, 2:4] - numbers[:, :2]), np.maximum(numbers[:, 2:4] / 2, 0.15))


def _parallelograms(numbers: Floats) -> bool:
    """Whether rows of four points are rotated boxes."""
    return np.allclose(numbers[:, :2] + numbers[:, 4:6], numbers[:, 2:4] + numbers[:, 6:], atol=0.01)


def _start_with_boxes(numbers: Floats) -> bool:
    """Whether rows of one length start with a box, and so are no polygons."""
    enough = len(numbers) >= (2 if numbers.shape[1] == 6 else 5)  # Nobody labels with triangles alone.
    if not enough or (numbers.shape[1] == 8 and _parallelograms(numbers)):
        return False
    return bool(_inside(numbers).mean() >= 0.8 and _size_follows(numbers).mean(axis=0).min() >= 0.4)


def _run_together(numbers: Floats) -> bool:
    """Whether a long row among box rows is several boxes with no line break between them."""
    if len(numbers) % 4 or (len(numbers) == 8 and _parallelograms(numbers[None])):
        return False
    boxes = numbers.reshape(-1, 4)
    return bool(_inside(boxes).all() and _size_follows(boxes).any(axis=1).all())


def _drop_false_polygons(table: TextRows, rows: Bools, scored: bool) -> None:
    """Turn those of `rows` that are no polygons into faults. Where they are most of the data, refuse it."""
    if not rows.any():
        return
    count = table.count[rows] - scored
    numbers, firsts = table.numbers[ranges(table.start[rows], count)], np.cumsum(count) - count
    false = count % 2 == 1
    if units_of(table.columns(0, 4)) == "fractions":
        false |= np.logical_or.reduceat(np.abs(numbers - 0.5) > 0.5 + _SLACK, firsts)
        equal = _equal_rows(table, rows, scored)
        false |= equal is not None and _start_with_boxes(equal)
        if 2 * len(count) < len(rows):
            false |= [_run_together(row) for row in np.split(numbers, firsts[1:])]
    else:
        # Among pixels, flags and angles stand out by being small. Six throughout are a box and two more.
        false |= (count.max() < 8) | (np.mean(np.add.reduceat(numbers <= 2, firsts, dtype=int) >= 2) > 0.5)
    bad = np.zeros(len(rows), bool)
    bad[rows] = false
    if 2 * np.count_nonzero(bad) > len(bad):
        first = int(bad.argmax())
        text = tr(
            "{path}, line {line}: this row's {n} numbers are not a box, a polygon or a pose, nor are most "
            "others'. If they are a pose, name a YAML with its kpt_shape.",
            path=table.paths[table.file[first]],
            line=table.line[first] + 1,
            n=table.count[first],
        )
        raise InputError(text)
    table.drop(bad)
