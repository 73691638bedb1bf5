"""Image decoding, with one orientation for display, labels and inference."""

from pathlib import Path

import numpy as np

from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.core.text import tr

SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff"})


def decode(path: str | Path, *, unrotated: bool = False, shrink: int = 1) -> Pixels:
    """A photo as (height, width, 3) BGR bytes, turned as its EXIF says unless `unrotated`.

    `shrink` (1, 2, 4 or 8) divides each side, which makes a JPEG much quicker to decode.
    Safe on any thread. Raises `InputError` with the reason if the photo cannot be read.
    """
    import cv2

    modes = {
        1: cv2.IMREAD_COLOR,
        2: cv2.IMREAD_REDUCED_COLOR_2,
        4: cv2.IMREAD_REDUCED_COLOR_4,
        8: cv2.IMREAD_REDUCED_COLOR_8,
    }
    try:
        content = np.fromfile(path, np.uint8)
    except OSError as error:
        raise InputError(tr("Cannot read {path}: {reason}", path=path, reason=error.strerror)) from error
    flags = modes[shrink] | (cv2.IMREAD_IGNORE_ORIENTATION if unrotated else 0)
    pixels = cv2.imdecode(content, flags) if len(content) else None
    if pixels is None:
        raise InputError(tr("{path} is damaged, or is not an image.", path=path))
    return np.asarray(pixels, np.uint8)
