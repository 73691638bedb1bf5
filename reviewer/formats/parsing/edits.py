"""What the formats' writers share: moving points with their box, spelling numbers, and splicing bytes."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from reviewer.core.arrays import Bools, Floats
from reviewer.core.geometry import Box, corners

Splice = tuple[int, int, bytes]
"""Replace the bytes from the first offset up to the second."""

_RECTANGLE_FLAW = 0.03
"""How far rounding may take four points from a rectangle, as a share of its diagonal."""


def outline(box: Box) -> list[float]:
    """The box as a polygon x, y, x, y…, clockwise from its top left."""
    x1, y1, x2, y2 = corners(box)
    return [x1, y1, x2, y1, x2, y2, x1, y2]


def moved_points(points: Sequence[float], old: Box, new: Box) -> list[float]:
    """Points x, y, x, y… moved and scaled as their box was."""
    scales = [new[axis + 2] / old[axis + 2] if old[axis + 2] else 1.0 for axis in (0, 1)]
    return [new[i % 2] + (value - old[i % 2]) * scales[i % 2] for i, value in enumerate(points)]


def moved_rectangle(points: Sequence[float], old: Box, new: Box) -> list[float]:
    """As `moved_points`, but the four corners of a rotated rectangle stay one, with `new` as its bounds.

    It keeps its angle, unless that would leave a sliver or no rectangle at all. Units must be pixels.
    """
    stretched = moved_points(points, old, new)
    if len(points) != 8 or math.isclose(new[2] * old[3], new[3] * old[2]):
        return stretched
    was, now = np.reshape(points, (4, 2)), np.reshape(stretched, (4, 2))
    diagonals = np.hypot(*(was[:2] - was[2:]).T)
    flaw = abs(diagonals[0] - diagonals[1]) + np.hypot(*(was[0] - was[1] + was[2] - was[3]))
    sides = was[:2] - was[1:3]
    if flaw > _RECTANGLE_FLAW * diagonals[0] or not sides.any(axis=1).all():
        return stretched

    size, directions = np.array(new[2:]), sides / np.hypot(*sides.T)[:, None]
    directions[1] = np.array([-1, 1]) * directions[0, ::-1] * np.sign(np.linalg.det(directions))
    lengths = np.linalg.lstsq(np.abs(directions).T, size, rcond=None)[0]
    fills = np.allclose(lengths @ np.abs(directions), size)
    if fills and (2 * lengths > np.hypot(*(now[:2] - now[1:3]).T)).all():
        first, second = directions * lengths[:, None] / 2
        spokes = np.array([first + second, second - first])  # From the centre to the first two corners.
    else:
        # One corner touches each side. That on a long side slides until all are as far from the centre.
        spokes, long = (now[:2] - now[2:]) / 2, int(size[1] > size[0])
        fixed = int(np.abs(spokes[:, long]).argmax())
        spokes[[fixed, 1 - fixed], [long, 1 - long]] = np.copysign(
            size[[long, 1 - long]] / 2, spokes[[fixed, 1 - fixed], [long, 1 - long]]
        )
        reach = math.sqrt(max(spokes[fixed] @ spokes[fixed] - size[1 - long] ** 2 / 4, 0))
        spokes[1 - fixed, long] = math.copysign(reach, spokes[1 - fixed, long])
    return list((new[:2] + size / 2 + np.concatenate([spokes, -spokes])).ravel().tolist())


def moved_keypoints(
    values: Sequence[float], step: int, old: Box, new: Box, limit: float = math.inf
) -> list[float]:
    """Keypoints of `step` numbers each, kept between 0 and `limit`.

    Those that are not labelled stay as they are: at 0, 0, with no visibility, or else negative.
    """
    result = list(values)
    for first in range(0, len(values) - step + 1, step):
        x, y, *visibility = values[first : first + step]
        if (x or y) and (visibility[0] if visibility else min(x, y) >= 0):
            result[first : first + 2] = [
                min(max(value, 0), limit) for value in moved_points((x, y), old, new)
            ]
    return result


def whole_boxes(xywh: Floats, layout: str = "xyxy") -> Bools:
    """Which boxes are four whole numbers in this layout."""
    numbers = np.hstack([xywh[:, :2] + xywh[:, 2:] / 2, xywh[:, 2:]]) if layout == "cxcywh" else xywh
    return np.asarray((np.abs(numbers - numbers.round()) < 1e-9).all(axis=1))


def in_whole_pixels(box: Box, layout: str = "xyxy") -> Box:
    """The nearest box of four whole numbers in this layout. A side that has a length keeps at least 1."""
    spans = []
    for axis in (0, 1):
        start, length = box[axis], box[axis + 2]
        if layout == "cxcywh":
            side = max(nearest_whole(length), float(length > 0))
            spans.append((nearest_whole(start + length / 2) - side / 2, side))
            continue
        low, high = nearest_whole(start), nearest_whole(start + length)
        spans.append((low, max(high - low, float(length > 0))))
    (x, width), (y, height) = spans
    return x, y, width, height


def nearest_whole(value: float) -> float:
    """Halves go up, so that moving a box by half a pixel keeps its size."""
    return float(math.floor(value + 0.5))


def tidy(value: float, decimals: int = 6) -> float | int:
    """A number without the noise of arithmetic, as an integer if it is one."""
    rounded = round(float(value), decimals)
    return int(rounded) if rounded.is_integer() else rounded


def number_text(value: float, decimals: int = 6) -> str:
    """A `tidy` number as text, never with an exponent."""
    return f"{tidy(value, decimals):.{decimals}f}".rstrip("0").rstrip(".")


def newline_of(content: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in content else b"\r" if b"\r" in content else b"\n"


def indent_before(content: bytes, offset: int) -> bytes:
    """The white space that ends at `offset`."""
    start = offset
    while start and content[start - 1] in b" \t\r\n":
        start -= 1
    return content[start:offset]


_PIECE = 1 << 20
"""Copying holds the GIL, so it is done in pieces. Joining plain bytes does not."""


def spliced(content: bytes, splices: Iterable[Splice]) -> bytes:
    """Apply splices that do not overlap. Insertions at one offset keep their order."""
    pieces, done = [], 0
    for start, end, replacement in (*sorted(splices, key=lambda splice: splice[:2]), (len(content), 0, b"")):
        pieces += [content[at : min(at + _PIECE, start)] for at in range(done, start, _PIECE)]
        pieces.append(replacement)
        done = end
    return b"".join(pieces)
