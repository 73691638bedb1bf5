"""What is kept of each photo to compare it with others: about 8 KB, made once and cached.

A photo loses its letterbox bars and its colour, and is stretched to a square, so that resizing it in any
way changes nothing. Places in that square are fractions of its side.
"""

import hashlib
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from reviewer.analysis.copies.pairs import Photo, stamped
from reviewer.core import cache, photos
from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress

SIDE, PICTURE, THUMBNAIL = 256, 128, 16
"""The sides at which corners are found, pixels are compared, and whole photos are looked up."""
CORNERS = 256
BATCH = 128
"""About how many photos share a cache entry, and so how much work a cancelled run can lose."""

_PATCH = 12
_FREQUENCIES = sorted(np.ndindex(_PATCH, _PATCH), key=lambda uv: uv[0] ** 2 + uv[1] ** 2)[3:67]
"""The 64 lowest, but for the mean and the slopes, which say nothing once a patch is turned to its slope."""
MIRROR = np.uint64(sum(1 << bit for bit, (down, _) in enumerate(_FREQUENCIES) if down % 2))
"""The bits of a corner's code that change when the photo is mirrored."""
_STEPS = (np.arange(_PATCH) + 0.5) / _PATCH
_WAVES = np.cos(np.pi * np.outer(np.arange(_PATCH), _STEPS))
_BASIS = np.array(
    [np.outer(_WAVES[down], _WAVES[along]).ravel() for down, along in _FREQUENCIES], np.float32
).T
_GRID = (_STEPS - 0.5 + 1j * (_STEPS[:, None] - 0.5)).ravel().astype(np.complex64)
_FADE = np.exp(-(np.abs(_GRID) ** 2)).astype(np.float32)
_SPAN = 1.8


class Fingerprint(NamedTuple):
    digest: bytes
    """Equal for photos with the same pixels."""
    size: tuple[int, int]
    window: tuple[float, float, float, float]
    """The left, top, width and height of what lies between the bars, as fractions of the photo."""
    picture: bytes
    """The square as a JPEG."""
    thumbnail: bytes
    corners: bytes
    codes: bytes

    def pixels(self) -> NDArray[np.float32]:
        return np.asarray(
            cv2.imdecode(np.frombuffer(self.picture, np.uint8), cv2.IMREAD_GRAYSCALE), np.float32
        )

    def places(self) -> NDArray[np.float32]:
        """(corners, 2) where each corner is."""
        return (np.frombuffer(self.corners, np.uint8).reshape(-1, 2) + np.float32(0.5)) / SIDE

    def bits(self) -> NDArray[np.uint64]:
        """Each corner's code: the signs of the cosine transform of the patch around it."""
        return np.frombuffer(self.codes, np.uint64)


def fingerprints(listed: Sequence[Photo], progress: Progress) -> list[Fingerprint | None]:
    """None for a photo that cannot be read. Such a photo is tried again every time."""
    # A batch ends where a path says so, so that adding a photo leaves the other batches as they were.
    ends = [at for at, photo in enumerate(listed) if zlib.crc32(ascii(photo.path).encode()) % BATCH == 0]
    found: list[Fingerprint | None] = []
    for first, last in pairwise([0, *ends, len(listed)]):
        found += _batch(listed[first:last], first, len(listed), progress)
        progress(last, len(listed))
    return found


def _batch(listed: Sequence[Photo], done: int, total: int, progress: Progress) -> list[Fingerprint | None]:
    entry = cache.entry("fingerprints", stamped(listed))
    known = cache.load(entry, list[Fingerprint | None]) or [None] * len(listed)

    def one(at: int) -> Fingerprint | None:
        progress(done + at, total)
        try:
            return known[at] or fingerprint(decoded(listed[at], SIDE))
        except InputError:
            return None

    found = known if all(known) else in_parallel(one, range(len(listed)))
    if found != known:
        cache.store(entry, found)
    return found


def decoded(photo: Photo, side: int) -> Pixels:
    """A photo, decoded no larger than a square of this side needs. Raises `InputError` if it cannot be."""
    shortest = min(photos.header(photo.path)[:2])
    shrink = next((n for n in (8, 4, 2) if shortest >= 1.5 * side * n), 1)
    return photos.decode(photo.path, unrotated=photo.unrotated, shrink=shrink)


def fingerprint(pixels: Pixels) -> Fingerprint:
    whole = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    height, width = whole.shape
    top, bottom = _between_bars(whole)
    left, right = _between_bars(whole[top:bottom].T)
    square = squared(whole[top:bottom, left:right], SIDE)
    picture = cv2.resize(square, (PICTURE, PICTURE), interpolation=cv2.INTER_AREA)
    corners, codes = _corners(square)
    return Fingerprint(
        hashlib.sha256(np.ascontiguousarray(pixels).data).digest()[:16],
        (width, height),
        (left / width, top / height, (right - left) / width, (bottom - top) / height),
        cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes(),
        as_thumbnail(_contrast(picture)).tobytes(),
        corners.tobytes(),
        codes.tobytes(),
    )


def squared(pixels: NDArray[Any], side: int) -> Pixels:
    """The median takes away salt-and-pepper noise."""
    return np.asarray(
        cv2.resize(cv2.medianBlur(pixels, 3), (side, side), interpolation=cv2.INTER_AREA), np.uint8
    )


def _between_bars(pixels: NDArray[Any]) -> tuple[int, int]:
    """The rows that are left without a flat bar of one grey and about one depth at each end."""
    sample = pixels[:, :: max(pixels.shape[1] // 64, 1)].astype(np.int16)
    flat = (np.abs(sample - int(np.median(sample[0]))) > 8).mean(axis=1) < 0.1
    above, below, rows = int(flat.argmin()), int(flat[::-1].argmin()), len(pixels)
    barred = min(above, below) > 2 and abs(above - below) <= 0.01 * rows + 2 and above + below < 0.7 * rows
    return (above, rows - below) if barred else (0, rows)


def _contrast(picture: NDArray[Any]) -> NDArray[Any]:
    small = cv2.resize(picture, (2 * THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32)
    return cv2.resize(
        small - cv2.GaussianBlur(small, (0, 0), 4), (THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA
    )


def as_thumbnail(cells: NDArray[Any]) -> NDArray[np.int8]:
    """A vector of length 127 or near it. Square roots keep a few strong cells from ruling."""
    values = (np.sign(cells) * np.sqrt(np.abs(cells))).ravel()
    values -= values.mean()
    return np.asarray(np.rint(values * 127 / max(np.linalg.norm(values), 0.1)), np.int8)


def _corners(square: Pixels) -> tuple[Pixels, NDArray[Any]]:
    """ORB's corners, with codes of our own: a quarter the size of its codes, and mirrored by one XOR."""
    smooth = cv2.GaussianBlur(square, (0, 0), 0.8)
    found = cv2.ORB.create(CORNERS, 1.2, 5, 15, patchSize=21, fastThreshold=5).detect(smooth)[:CORNERS]
    if not found:
        return np.zeros(0, np.uint8), np.zeros(0, np.uint64)
    x, y, size, angle = np.array([(*corner.pt, corner.size, corner.angle) for corner in found], np.float32).T
    # ORB scales a coarse level's places from the corner of its first pixel, not from the centre.
    x, y = x + (size / 21 - 1) / 2, y + (size / 21 - 1) / 2
    patches = (x + 1j * y)[:, None] + (_SPAN * size * np.exp(1j * np.radians(angle)))[:, None] * _GRID
    places = patches.astype(np.complex64).view(np.float32).reshape(len(found), -1, 2)
    blurred = cv2.GaussianBlur(square.astype(np.float32), (0, 0), 1.6)
    greys = cv2.remap(blurred, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    greys -= (greys @ _FADE / _FADE.sum())[:, None]
    codes = np.packbits(greys * _FADE @ _BASIS > 0, axis=1, bitorder="little").view("<u8")
    return np.rint(np.column_stack([x, y])).astype(np.uint8), codes
