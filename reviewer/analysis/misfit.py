"""How a prediction's shape differs from a label's on the same object."""

import math
import re
from dataclasses import replace

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.core.i18n import later, tr
from reviewer.core.shapes import Keypoints, Shapes
from reviewer.core.tables import Boxes, Labels
from reviewer.metrics.keypoint_errors import MISPLACED
from reviewer.metrics.overlap import Overlap, Pairs
from reviewer.metrics.overlap.keypoints import KeypointOverlap, keypoints_of
from reviewer.metrics.overlap.rotated import rotated_of

SAME_OBJECT = 0.5
"""The overlap at which two shapes are taken to show one object."""
RIGHT_BOX = 0.75
LEAST_TURN = 5
"""In degrees. A smaller turn is not mentioned."""
MOST_NAMED = 3
"""Of the keypoints that are off."""
_LEAST_BOX_IOU = {"rotated": 0.01, "mask": SAME_OBJECT, "keypoints": 0.25}
"""Of one object's two shapes. OKS falls to nothing long before the boxes part."""
_SIDE = re.compile(r"left|right|(?<![a-z])[lr](?![a-z])|左|右")
_OTHER_SIDE = {"left": "right", "right": "left", "l": "r", "r": "l", "左": "右", "右": "左"}


def same_objects(shape: str, table: Boxes, rows: Ints, labels: Labels, label_rows: Ints) -> Pairs:
    """The pairs that show one object however little their shapes overlap, with the IoU of their boxes.

    Masks and poses go by those boxes. Rotated boxes share their centre and size, at any angle.
    """
    pairs = Overlap().pairs(table, rows, labels, label_rows, _LEAST_BOX_IOU[shape])
    if shape != "rotated":
        return pairs
    found, drawn = long_sided(table, rows[pairs.prediction]), long_sided(labels, label_rows[pairs.label])
    centred = np.hypot(*(found - drawn)[:, :2].T) <= drawn[:, 3] / 2
    sized = (found[:, 2:4] <= 1.5 * drawn[:, 2:4]) & (drawn[:, 2:4] <= 1.5 * found[:, 2:4])
    return pairs.take(np.flatnonzero(centred & sized.all(axis=1)))


def long_sided(table: Boxes, rows: Ints | slice) -> Floats:
    """(rows, 5) each rotated box's centre x and y, long and short side, and the long side's angle."""
    x, y, width, height, angle = rotated_of(table, rows).rectangles().T
    sides = np.maximum(width, height), np.minimum(width, height)
    return np.column_stack([x, y, *sides, angle + (height > width) * math.pi / 2])


def turns(found: Floats, drawn: Floats) -> Floats:
    """The degrees between boxes that are `long_sided`: up to 90, or 45 where either is nearly square."""
    square = (found[:, 2] < 1.2 * found[:, 3]) | (drawn[:, 2] < 1.2 * drawn[:, 3])
    half = np.where(square, 45.0, 90.0)
    turn: Floats = np.abs((np.degrees(found[:, 4] - drawn[:, 4]) + half) % (2 * half) - half)
    return turn


def misfit(shape: str, overlap: Overlap, table: Boxes, row: int, labels: Labels, label: int) -> str:
    """In a sentence or two, how a row of `table` differs from a label. `overlap` is that of `shape`."""
    rows, label_rows = np.array([row]), np.array([label])
    if isinstance(overlap, KeypointOverlap):
        return _of_pose(overlap, table.take(rows), labels.take(label_rows))
    if shape == "mask":
        return _of_mask(overlap, table, row, labels, label)
    if shape == "rotated":
        return _of_rotated(long_sided(table, rows), long_sided(labels, label_rows))
    (x, y, width, height), (px, py, p_width, p_height) = labels.xywh[label].tolist(), table.xywh[row].tolist()
    across, down = px + p_width / 2 - x - width / 2, py + p_height / 2 - y - height / 2
    return _displaced(across, down, width, height, p_width * p_height)


def _displaced(across: float, down: float, width: float, height: float, area: float) -> str:
    """From the centre's offset along the label's own sides, those sides, and the prediction's area."""
    offset, size = math.hypot(across / (width or 1), down / (height or 1)), area / (width * height or 1)
    text = later("The centre is off by {offset} of the label's size, and the area is {size}× the label's.")
    return tr(text, offset=f"{offset:.0%}", size=f"{size:.2f}")


def _of_rotated(found: Floats, drawn: Floats) -> str:
    (x, y, long, short, angle), (px, py, p_long, p_short, _) = drawn[0].tolist(), found[0].tolist()
    offset = complex(px - x, py - y) * complex(math.cos(angle), -math.sin(angle))
    text, turn = _displaced(offset.real, offset.imag, long, short, p_long * p_short), turns(found, drawn)[0]
    return text if turn < LEAST_TURN else f"{tr('It is turned by {turn:.0f}°.', turn=turn)} {text}"


def _of_mask(overlap: Overlap, table: Boxes, row: int, labels: Labels, label: int) -> str:
    covered = float(overlap.between(labels, label, table, row, crowd=np.array(True)))
    inside = float(overlap.between(table, row, labels, label, crowd=np.array(True)))
    shares = {"covered": f"{covered:.0%}", "outside": f"{1 - inside:.0%}"}
    if Overlap().between(table, row, labels, label) < RIGHT_BOX:
        return tr(
            "The mask covers {covered} of the label, and {outside} of the mask lies outside it.", **shares
        )
    if covered <= inside:
        return tr("The box is right, but the mask covers {covered} of the label.", **shares)
    return tr("The box is right, but {outside} of the mask lies outside the label.", **shares)


def _of_pose(overlap: KeypointOverlap, found: Boxes, drawn: Labels) -> str:
    """Of two tables of one row."""
    only = np.zeros(1, np.int64)
    points, wanted = keypoints_of(found, only), keypoints_of(drawn, only)
    if not wanted.labelled.any():
        return tr("The label has no labelled keypoint.")
    count, needed = int(points.counts[0]), int(wanted.counts[0])
    if count != needed:
        return tr("The prediction has {count} keypoints, and the label {needed}.", count=count, needed=needed)

    def measured(keypoints: Keypoints) -> tuple[Floats, Floats]:
        poses = overlap.compare(replace(found, shapes=Shapes(keypoints=keypoints)), only, drawn, only)
        similarity, squared = poses.similarities(only, only)
        return similarity[0, :count], np.sqrt(squared[0, :count])

    names, labelled = wanted.skeletons[wanted.skeleton[0]].names, wanted.labelled[0, :count]
    similarity, distance = measured(points)
    off = np.flatnonzero(labelled & (similarity < MISPLACED))
    if not len(off):
        return tr("No keypoint is far off, but together they are too loose.")
    swapped = measured(replace(points, points=points.points[:, _mirrored(names)]))[0]
    mended = np.count_nonzero(swapped[off] >= MISPLACED)
    if 2 * mended > len(off) > 1 and swapped[labelled].sum() > similarity[labelled].sum():
        return tr("Left and right are swapped.")
    worst = off[np.argsort(-distance[off], kind="stable")[:MOST_NAMED]]
    named = [tr("{name} by {distance:.0f} px", name=names[at], distance=distance[at]) for at in worst]
    text = later("Keypoints that are off: {count} of {total}, such as {names}.")
    if len(off) <= MOST_NAMED:
        text = later("Keypoints that are off: {names}.")
    return tr(text, count=len(off), total=int(labelled.sum()), names=", ".join(named))


def _mirrored(names: tuple[str, ...]) -> list[int]:
    """Each point's twin on the other side of the body, by its name; else the point itself."""
    place = {name.lower(): at for at, name in enumerate(names)}
    twins = (_SIDE.sub(lambda side: _OTHER_SIDE[side[0]], name.lower()) for name in names)
    return [place.get(twin, at) for at, twin in enumerate(twins)]
