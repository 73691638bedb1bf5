"""How two square pictures differ, once one is laid over the other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Floats

Plane = NDArray[Any]
"""Levels from 0 to 255, as float32. A picture is its grey plane, and perhaps some more for its colour."""

LEAST_SHARED = 0.25
"""Of the picture that the other is laid over."""
_SURROUND, _SPOT = (13, 13), (5, 5)
_MOST_GAIN = 1.6
"""How far recolouring may strengthen or weaken an edge."""


class Overlay(NamedTuple):
    one: list[Plane]
    other: list[Plane]
    """Both are smoothed, and in the frame of the other."""
    shared: Plane
    """1 where both have pixels, else 0."""
    weight: Plane
    """The share of each pixel's surroundings that is shared."""

    def detail(self, plane: Plane) -> Plane:
        """Less the mean of its surroundings, so that light and shade do not count."""
        return np.asarray((plane - cv2.blur(plane * self.shared, _SURROUND) / self.weight) * self.shared)


def to_pixels(side: int) -> Floats:
    """The map from fractions of a square to its pixels, whose centres are whole numbers."""
    return np.array([[side, 0, -0.5], [0, side, -0.5], [0, 0, 1]])


def laid_over(one: Sequence[Plane], other: Sequence[Plane], fit: Floats) -> Overlay | None:
    """`fit` maps the one to the other. None if they share too little."""
    size, scale = other[0].shape, to_pixels(len(other[0]))
    matrix = (scale @ fit @ np.linalg.inv(scale))[:2]
    inside = cv2.warpAffine(np.ones(size, np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
    shared = cv2.erode(inside, np.ones((7, 7), np.uint8), borderValue=(0,)).astype(np.float32)
    if shared.mean() < LEAST_SHARED:
        return None
    one = [cv2.warpAffine(plane, matrix, size, borderMode=cv2.BORDER_REPLICATE) for plane in one]
    smooth = [[cv2.GaussianBlur(plane, (0, 0), 1) for plane in picture] for picture in (one, other)]
    return Overlay(smooth[0], smooth[1], shared, cv2.blur(shared, _SURROUND) + 1e-4)


def correlation(overlay: Overlay) -> float:
    """Of their detail: 1 for copies, and about 0 for strangers."""
    one, other = overlay.detail(overlay.one[0]), overlay.detail(overlay.other[0])
    return float(np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-3))


def differ(overlay: Overlay, limit: float) -> bool:
    """Whether some spot differs by more than `limit` times what noise would explain.

    Either picture may be the one that lost its colour, highlights or sharpness, so both ways are tried.
    """
    orders = (overlay.one, overlay.other), (overlay.other, overlay.one)
    return all(_worst_spot(overlay, source, target) > limit for source, target in orders)


def _worst_spot(overlay: Overlay, source: list[Plane], target: list[Plane]) -> float:
    """The target is fitted as the source under one curve of tones, mix of colours and change of sharpness."""
    bends = (np.maximum(source[0] - level, 0) for level in (60, 130, 200))
    planes = *source, *bends, cv2.Laplacian(source[0], cv2.CV_32F)
    terms = np.stack([overlay.detail(plane).ravel() for plane in planes])
    products, worst = (terms @ terms.T).astype(np.float64), 0.0
    products += np.eye(len(terms)) * (1 + 1e-5 * products[0, 0])  # A grey photo's planes are all the same.
    for seen in map(overlay.detail, target[1:] or target):
        fitted = (np.linalg.solve(products, terms @ seen.ravel()).astype(np.float32) @ terms).reshape(
            seen.shape
        )
        own, joint, energy = (
            cv2.blur(plane, _SPOT) for plane in (seen * seen, seen * fitted, fitted * fitted)
        )
        gain = np.clip(joint / (energy + 1e-3), 1 / _MOST_GAIN, _MOST_GAIN)
        left = np.sqrt(np.maximum(own - 2 * gain * joint + gain * gain * energy, 0))
        usual = np.quantile(left[::4, ::4][overlay.shared[::4, ::4] > 0], 0.8)
        contrast = np.sqrt(np.maximum(np.minimum(own, energy), 0))
        worst = max(worst, float((left / (1.5 + usual + 0.15 * contrast)).max()))
    return worst
