"""Resizing one rotated box without bending it. Corners are (4, 2) in pixels."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.shapes.rotated import Rotated

_FLAW = 0.03
"""How far rounding may take four points from a rectangle, as a share of its diagonal."""
EXACT = 1e-4
"""The flaw up to which four corners can be stored as a centre, two sides and an angle."""


def is_rectangle(corners: Floats, flaw: float = _FLAW) -> bool:
    diagonals = np.hypot(*(corners[:2] - corners[2:]).T)
    skew = abs(diagonals[0] - diagonals[1]) + np.hypot(*(corners[0] - corners[1] + corners[2] - corners[3]))
    return bool(skew <= flaw * diagonals[0] and (corners[:2] - corners[1:3]).any(axis=1).all())


def rectangle_of(corners: Sequence[float]) -> tuple[float, float, float, float, float]:
    """A rectangle's centre x and y, width, height and radians. The width is its first side."""
    first, second, third, _ = map(complex, corners[::2], corners[1::2])
    centre = (first + third) / 2
    return centre.real, centre.imag, abs(second - first), abs(third - second), cmath.phase(second - first)


def enclosing(corners: Floats) -> Floats:
    """The corners of the smallest rectangle around four."""
    rectangle: Floats = Rotated.from_rectangles(Rotated(corners[None].copy()).rectangles()).corners[0]
    return rectangle


def refitted(corners: Floats, scale: Floats, offset: Floats) -> Floats:
    """The rectangle whose upright bounds are these corners' at `point * scale + offset`.

    Any other four corners keep their places within the rectangle around them.
    """
    if is_rectangle(corners):
        return _filling(corners, corners * scale + offset)
    if not is_rectangle(around := enclosing(corners)):  # It has no area.
        return corners * scale + offset
    filled = _filling(around, around * scale + offset)
    shares = np.linalg.solve((around[[1, 3]] - around[0]).T, (corners - around[0]).T).T
    placed: Floats = filled[0] + shares @ (filled[[1, 3]] - filled[0])
    return placed


def _filling(was: Floats, bent: Floats) -> Floats:
    """The rectangle with the bounds of `bent`. It has the angle of `was`, unless that leaves a sliver."""
    low, size, sides = bent.min(axis=0), np.ptp(bent, axis=0), was[:2] - was[1:3]
    directions = sides / np.hypot(*sides.T)[:, None]
    directions[1] = np.array([-1, 1]) * directions[0, ::-1] * np.sign(np.linalg.det(directions))
    lengths = np.linalg.lstsq(np.abs(directions).T, size, rcond=None)[0]
    fills = np.allclose(lengths @ np.abs(directions), size)
    if fills and (2 * lengths > np.hypot(*(bent[:2] - bent[1:3]).T)).all():
        first, second = directions * lengths[:, None] / 2
        spokes = np.array([first + second, second - first])  # From the centre to the first two corners.
    else:
        # One corner touches each side. That on a long side slides until all are as far from the centre.
        spokes, long = (bent[:2] - bent[2:]) / 2, int(size[1] > size[0])
        fixed = int(np.abs(spokes[:, long]).argmax())
        spokes[[fixed, 1 - fixed], [long, 1 - long]] = np.copysign(
            size[[long, 1 - long]] / 2, spokes[[fixed, 1 - fixed], [long, 1 - long]]
        )
        reach = math.sqrt(max(spokes[fixed] @ spokes[fixed] - size[1 - long] ** 2 / 4, 0))
        spokes[1 - fixed, long] = math.copysign(reach, spokes[1 - fixed, long])
    corners: Floats = low + size / 2 + np.concatenate([spokes, -spokes])
    return corners
