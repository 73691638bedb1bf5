"""Laying one photo over another. A map is a 3×3 affine matrix between their squares, in fractions."""

from typing import NamedTuple

import cv2
import numpy as np

from reviewer.analysis.copies.candidates import LEAST_LIKENESS, POSES, likeness, thumbnails
from reviewer.analysis.copies.difference import Overlay, Plane, correlation, laid_over, to_pixels
from reviewer.analysis.copies.fingerprints import MIRROR, SIDE, Fingerprint
from reviewer.core.arrays import Floats

FEWEST_CORNERS = 8
FARTHEST_CODE = 15
"""In bits of 64."""
_EXACT_FIRST = 0.003
"""A flip or turn is exact, so a fitted map must do better than it by this much."""
_NEARLY = 0.85, 0.98
"""Between these correlations, a better fit could show a pair to be copies."""
_SPOTS = 24
"""Along a side. One corner is found at several scales, and must count once."""

_TURN, _TRANSPOSE = np.array([[0.0, 1, 0], [-1, 0, 1], [0, 0, 1]]), np.eye(3)[[1, 0, 2]]
_POSE_MAPS = [
    np.linalg.matrix_power(_TURN, turns) @ first for first in (np.eye(3), _TRANSPOSE) for turns in range(4)
]


class Alignment(NamedTuple):
    fit: Floats
    overlay: Overlay
    correlation: float
    spots: int
    """How many separate corners agree on some map."""


def align(a: Fingerprint, b: Fingerprint) -> Alignment | None:
    """The best way to lay `a` over `b`, if there is one."""
    (fit, spots), one, other = _by_corners(a, b), a.pixels(), b.pixels()

    def better(best: Alignment | None, tried: Floats | None) -> Alignment | None:
        if tried is None or not (overlay := laid_over([one], [other], tried)):
            return best
        alike = correlation(overlay)
        return (
            best
            if best and alike <= best.correlation + _EXACT_FIRST
            else Alignment(tried, overlay, alike, spots)
        )

    best = better(better(None, _by_thumbnail(a, b)), fit)
    if best and best.fit is fit and _NEARLY[0] < best.correlation < _NEARLY[1]:
        return better(best, _refined(one, other, best.fit))
    return best


def _refined(one: Plane, other: Plane, fit: Floats) -> Floats | None:
    """By the pixels. Corners that lie close together leave a map loose far from them."""
    scale = to_pixels(len(one))
    back = np.linalg.inv(scale @ fit @ np.linalg.inv(scale))[:2].astype(np.float32)
    try:
        _, found = cv2.findTransformECC(other, one, back, cv2.MOTION_AFFINE, (cv2.TERM_CRITERIA_COUNT, 5, 0))
    except cv2.error:  # It did not converge.
        return None
    refined = np.linalg.inv(scale) @ np.vstack([found, (0, 0, 1)]) @ scale
    return np.linalg.inv(refined) if _plausible(refined[:2]) else None


def _by_thumbnail(a: Fingerprint, b: Fingerprint) -> Floats | None:
    """The flip and quarter turn that make `a` look like `b`, if any do."""
    thumbs = thumbnails([a, b])
    alike = likeness(thumbs[0][POSES], thumbs[1:])
    return _POSE_MAPS[alike.argmax()] if alike.max() > LEAST_LIKENESS else None


def _by_corners(a: Fingerprint, b: Fingerprint) -> tuple[Floats | None, int]:
    """The map that the most corners agree on, and at how many separate spots of the photo they lie."""
    best: tuple[Floats | None, int] = None, 0
    if min(len(a.bits()), len(b.bits())) < FEWEST_CORNERS:
        return best
    rows, here, there = np.arange(len(a.bits())), a.places(), b.places()
    for codes in (a.bits(), a.bits() ^ MIRROR):
        distance = np.bitwise_count(codes[:, None] ^ b.bits())
        nearest = distance.argmin(axis=1)
        mutual = (distance.argmin(axis=0)[nearest] == rows) & (distance[rows, nearest] <= FARTHEST_CODE)
        if mutual.sum() <= max(FEWEST_CORNERS, best[1]):
            continue
        fit, agree = cv2.estimateAffine2D(
            here[mutual], there[nearest[mutual]], ransacReprojThreshold=2.5 / SIDE, maxIters=300
        )
        if fit is not None and _plausible(fit):
            spots = len(np.unique(np.floor(here[mutual][agree.ravel() > 0] * _SPOTS) @ (_SPOTS, 1)))
            best = (np.vstack([fit, (0, 0, 1)]), spots) if spots > max(FEWEST_CORNERS - 1, best[1]) else best
    return best


def _plausible(fit: Floats) -> bool:
    """It neither halves nor doubles a side, nor stretches more than a change of aspect does."""
    if not np.isfinite(fit).all():
        return False
    most, least = np.linalg.svd(fit[:, :2], compute_uv=False)
    return bool(least > 0.45 and most < 2.2 and most < 1.8 * least)


def between_photos(a: Fingerprint, b: Fingerprint, between_squares: Floats) -> Floats:
    """The same map, in fractions of the whole photos, bars and all."""
    one, other = (np.array([[w, 0, x], [0, h, y], [0, 0, 1]]) for x, y, w, h in (a.window, b.window))
    return np.asarray(other @ between_squares @ np.linalg.inv(one))
