"""One mask's outlines: traced from pixels, joined into one, and cut to an image. Rings are (points, 2)."""

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.shapes.run_lengths import Bitmap

_SMOOTHING = 0.75
"""How far, in pixels, a traced line may leave the pixels' edges. It takes out a diagonal's steps."""
_FEW = 16
"""A line of so few vertices is left unsmoothed, since each pixel counts in a small mask."""


def traced(bitmap: Bitmap) -> list[Floats]:
    """The lines along the outer edges of a raster's pixels, and around its holes."""
    import cv2

    doubled = np.ascontiguousarray(np.pad(bitmap.pixels, 1).repeat(2, axis=0).repeat(2, axis=1), np.uint8)
    rings = []
    for line in cv2.findContours(doubled, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        edges = (line + 1) // 2
        smooth = cv2.approxPolyDP(edges, _SMOOTHING, True)
        ring = (smooth if len(smooth) > _FEW else edges)[:, 0].astype(np.float64)
        rings.append(ring + np.array([bitmap.left - 1, bitmap.top - 1]))
    return rings


def one_ring(rings: list[Floats]) -> Floats:
    """Rings joined by bridges of no width, each between about the nearest two points."""
    joined = rings[0]
    for ring in rings[1:]:
        other = int(((ring - joined.mean(axis=0)) ** 2).sum(axis=1).argmin())
        own = int(((joined - ring[other]) ** 2).sum(axis=1).argmin())
        other = int(((ring - joined[own]) ** 2).sum(axis=1).argmin())
        joined = np.concatenate([joined[: own + 1], ring[other:], ring[: other + 1], joined[own:]])
    return joined


def clipped(ring: Floats, frame: tuple[float, float]) -> Floats:
    """The part inside an image of this width and height, which may have no points."""
    for axis, limit, sign in (0, 0.0, 1), (1, 0.0, 1), (0, frame[0], -1), (1, frame[1], -1):
        depth = (ring[:, axis] - limit) * sign
        beyond = np.roll(depth, -1)
        crosses = depth * beyond < 0
        share = np.divide(depth, depth - beyond, out=np.zeros(len(ring)), where=crosses)
        crossing = ring + (np.roll(ring, -1, axis=0) - ring) * share[:, None]
        crossing[:, axis] = limit
        ring = np.stack([ring, crossing], axis=1)[np.column_stack([depth >= 0, crosses])]
    return ring
