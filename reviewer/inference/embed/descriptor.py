"""The built-in descriptor: histograms of a crop's gradients and colours. It needs no model."""

import numpy as np

from reviewer.core.arrays import Floats, Ints, Pixels
from reviewer.inference.embed.vectors import Vectors, unit

SIDE = 32
"""Every crop is stretched to a square of this side."""
_CONTEXT = 0.25
"""The wider view adds this share of the box on each side, so that the object's outline is inside it."""
_CELLS, _DIRECTIONS = 4, 6
_HUES, _SATURATIONS, _VALUES = 8, 2, 4
_COLOUR_WEIGHT = 0.5
_BLOCK = 256


def describe(photo: Pixels, corners: Floats) -> Vectors:
    """(boxes, 256) for (boxes, 4) corners, in fractions of a BGR photo."""
    import cv2

    halvings = [photo]
    while min(halvings[-1].shape[:2]) >= 2 * SIDE:
        height, width = (side // 2 for side in halvings[-1].shape[:2])
        halved = cv2.resize(
            halvings[-1][: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA
        )
        halvings.append(np.asarray(halved, np.uint8))
    parts = []
    for start in range(0, len(corners), _BLOCK):
        some = corners[start : start + _BLOCK]
        margins = np.tile(some[:, 2:] - some[:, :2], 2) * (-_CONTEXT, -_CONTEXT, _CONTEXT, _CONTEXT)
        tight, wide = (
            np.array([_square(halvings, box) for box in boxes]) for boxes in (some, some + margins)
        )
        parts.append(np.hstack([_gradients(tight), _gradients(wide), _COLOUR_WEIGHT * _colours(tight)]))
    return np.concatenate(parts)


def _square(halvings: list[Pixels], corners: Floats) -> Pixels:
    """From the smallest halving that has the detail, so that a large box costs no more than a small one."""
    import cv2

    left, top, right, bottom = corners.tolist()
    height, width = halvings[0].shape[:2]
    narrow = min((right - left) * width, (bottom - top) * height)
    pixels = halvings[min(max(int(narrow / SIDE).bit_length() - 1, 0), len(halvings) - 1)]
    height, width = pixels.shape[:2]
    across, down = (right - left) * width / (2 * SIDE), (bottom - top) * height / (2 * SIDE)
    matrix = np.array(
        [[across, 0, left * width + (across - 1) / 2], [0, down, top * height + (down - 1) / 2]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    double = cv2.warpAffine(
        pixels, matrix, (2 * SIDE, 2 * SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(cv2.resize(double, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)


def _gradients(crops: Pixels) -> Vectors:
    """For each cell of a grid, how much edge runs in each direction, in each pixel's strongest channel."""
    planes = crops.transpose(3, 0, 1, 2).astype(np.float32, order="C")
    slopes = np.array(np.gradient(planes, axis=(2, 3)))  # (down and across, channels, crops, SIDE, SIDE)
    energy = np.square(slopes).sum(axis=0)
    first, second, _ = energy == energy.max(axis=0)
    down, across = np.where(first, slopes[:, 0], np.where(second, slopes[:, 1], slopes[:, 2]))
    strength = np.sqrt(energy.max(axis=0))
    direction = (np.arctan2(down, across) / np.float32(np.pi) + 1) * _DIRECTIONS
    lower, line = direction.astype(np.int32), np.arange(SIDE) * _CELLS // SIDE
    cell, share = (line[:, None] * _CELLS + line) * _DIRECTIONS, direction - lower
    bins = np.stack([cell + lower % _DIRECTIONS, cell + (lower + 1) % _DIRECTIONS], axis=1)
    weights = np.stack([strength * (1 - share), strength * share], axis=1)
    return _histograms(bins, weights, _CELLS**2 * _DIRECTIONS)


def _colours(crops: Pixels) -> Vectors:
    """The middle counts most, since the corners of a box are mostly background."""
    import cv2

    hsv = cv2.cvtColor(crops.reshape(-1, SIDE, 3), cv2.COLOR_BGR2HSV).reshape(crops.shape).astype(np.int32)
    hue, saturation, value = np.moveaxis(hsv, 3, 0)
    bins = (hue * _HUES // 180 % _HUES * _SATURATIONS + saturation * _SATURATIONS // 256) * _VALUES
    window = np.hanning(SIDE + 2)[1:-1].astype(np.float32)
    weights = np.broadcast_to(np.outer(window, window), bins.shape)
    return _histograms(bins + value * _VALUES // 256, weights, _HUES * _SATURATIONS * _VALUES)


def _histograms(bins: Ints, weights: Vectors, count: int) -> Vectors:
    """One for each crop, as square roots, so that no single bin decides."""
    places = bins.reshape(len(bins), -1) + count * np.arange(len(bins))[:, None]
    sums = np.bincount(places.ravel(), weights.ravel(), len(bins) * count).reshape(-1, count)
    return unit(np.sqrt(sums, dtype=np.float32))
