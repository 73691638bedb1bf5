"""Shapes as SVG paths, with no more points than a crop can show."""

import cv2
import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.crops import ShapeLines

TOLERANCE = 0.003
"""How far a thinned ring may stray, as a share of the crop's side."""
MOST_RINGS, MOST_POINTS = 12, 150
"""Of one mask. Its largest rings are kept, and thinned further until they fit."""


def svg_paths(lines: ShapeLines, side: float) -> dict[str, str]:
    """The `d` of the `rings`, the `limbs` and the `dots`, of those that there are."""
    rings = sorted(lines.rings, key=lambda ring: -np.ptp(ring, axis=0).sum())[:MOST_RINGS]
    tolerance = TOLERANCE * side
    while sum(map(len, thinned := [_thinned(ring, tolerance) for ring in rings])) > MOST_POINTS:
        tolerance *= 1.5
    paths = {
        "rings": "".join(f"{_line(ring)}z" for ring in thinned),
        "limbs": "".join(map(_line, lines.limbs)),
        "dots": "".join(f"{_line(point[None, :2])}h0" for point in lines.points),
    }
    return {kind: path for kind, path in paths.items() if path}


def _thinned(ring: Floats, tolerance: float) -> Floats:
    if len(ring) <= 4:
        return ring
    return np.asarray(cv2.approxPolyDP(ring.astype(np.float32), tolerance, True)[:, 0], np.float64)


def _line(points: Floats) -> str:
    return "M" + " ".join(f"{value:g}" for value in points.round(1).ravel().tolist())
