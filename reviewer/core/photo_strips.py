"""Reading parts of a huge photo in one pass from top to bottom, so that it is never whole in memory."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of a photo's sides."""
WHOLE: Area = (0, 0, 1, 1)
MOST_SHRINK = 64
_STRIP = 4 * MOST_SHRINK
_LOADERS = {b"\xff\xd8": "jpegload_source", b"\x89P": "pngload_source"}
_LOADERS |= dict.fromkeys((b"II", b"MM"), "tiffload_source")


class Part(NamedTuple):
    pixels: Pixels
    """(height, width, 3) BGR bytes."""
    area: Area = WHOLE

    @property
    def whole_size(self) -> tuple[int, int]:
        """The width and height of the whole photo, at this fineness."""
        (height, width), (left, top, right, bottom) = self.pixels.shape[:2], self.area
        return round(width / (right - left)), round(height / (bottom - top))

    def within(self, area: Area) -> "Part":
        """The fewest of these pixels that cover an area, and at least one."""
        size, (low, high) = self.pixels.shape[1::-1], np.reshape(self.area, (2, 2))
        span = _span(((np.reshape(area, (2, 2)) - low) / (high - low)).ravel().tolist(), size)
        left, top, right, bottom = (low + np.reshape(span, (2, 2)) / size * (high - low)).ravel().tolist()
        return Part(self.pixels[span[1] : span[3], span[0] : span[2]], (left, top, right, bottom))


def shrink_for(spare: float) -> int:
    """The power of two to decode by, where a photo has `spare` pixels across for each one shown."""
    return 1 << int(math.log2(min(max(spare, 1), MOST_SHRINK)))


def read_in_strips(
    path: str | Path, stream: BinaryIO, wanted: Sequence[tuple[Area, int]]
) -> list[Part] | None:
    """Each area as it is stored, with its sides divided by a power of two.

    None unless it is a JPEG, PNG or TIFF of 8-bit colour or grey.
    """
    import logging

    import pyvips

    stream.seek(0)
    if (start := stream.read(2)) not in _LOADERS:
        return None
    logging.getLogger("pyvips").setLevel(logging.ERROR)
    pyvips.cache_set_max(0)  # A cached operation would hold the file open.
    load, first = getattr(pyvips.Image, _LOADERS[start]), 1
    if start == b"\xff\xd8":
        first = min(8, *(shrink for _, shrink in wanted))
    stream.seek(0)
    source, options = pyvips.SourceCustom(), {"shrink": first} if first > 1 else {}
    source.on_read(stream.read)
    source.on_seek(stream.seek)
    try:
        photo = load(source, access="sequential", fail_on="truncated", **options)
        if photo.format != "uchar" or photo.interpretation not in ("srgb", "rgb", "b-w"):
            return None
        return _cut(photo, [(area, shrink // first) for area, shrink in wanted])
    except pyvips.Error as error:
        raise InputError(tr("{path} is truncated or damaged.", path=path)) from error


def _cut(photo: Any, wanted: Sequence[tuple[Area, int]]) -> list[Part]:
    import cv2
    import pyvips

    width, height = size = photo.width, photo.height
    steps = [min(step, 1 << int(math.log2(min(size)))) for _, step in wanted]
    spans = [_span(area, (width // n, height // n)) for (area, _), n in zip(wanted, steps, strict=True)]
    outputs = [np.empty((bottom - top, right - left, 3), np.uint8) for left, top, right, bottom in spans]
    sources = np.array(spans) * np.array(steps)[:, None]
    region, end = pyvips.Region.new(photo), int(sources[:, 3].max())
    for y in range(0, end, _STRIP):
        rows = min(_STRIP, height - y)
        strip = np.frombuffer(region.fetch(0, y, width, rows), np.uint8).reshape(rows, width, -1)
        for at in np.flatnonzero((sources[:, 1] < y + rows) & (sources[:, 3] > y)).tolist():
            (left, top, right, bottom), step = sources[at].tolist(), steps[at]
            piece = strip[max(top - y, 0) : bottom - y, left:right]
            scaled = np.atleast_3d(cv2.resize(piece, None, None, 1 / step, 1 / step, cv2.INTER_AREA))
            row, channels = max(y - top, 0) // step, slice(2, None, -1) if photo.bands > 2 else slice(1)
            outputs[at][row : row + len(scaled)] = scaled[..., channels]
    areas = (sources / np.tile(size, 2)).tolist()
    return [Part(pixels, tuple(area)) for pixels, area in zip(outputs, areas, strict=True)]


def _span(area: Sequence[float], size: Sequence[int]) -> list[int]:
    """The left, top, right and bottom in whole pixels, within the photo and never empty."""
    low, high = np.reshape(area, (2, 2)) * size
    low = np.floor(low).clip(0, np.subtract(size, 1))
    span: list[int] = np.concatenate([low, np.ceil(high).clip(low + 1, size)]).astype(int).tolist()
    return span
