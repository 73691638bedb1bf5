"""Predictions left in the coordinates of a network's input, and the way back to the photo's."""

import re
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.i18n import later, tr

FITS = {
    "photo": later("the photo's own frame"),
    "stretched": later("a {size} frame that the photo was stretched to"),
    "letterboxed": later("a {size} frame with the photo in its centre"),
    "corner": later("a {size} frame with the photo in its top left corner"),
    "rect": later("a frame of at most {size}, padded to a multiple of 32"),
    "short": later("a frame whose shorter side is {short}"),
}
_STRIDE = 32
_SIDES = sorted({*range(224, 1025, _STRIDE), 100, 300, 1000, 1088, 1152, 1280, 1536, 1600, 1920, 2048})
"""Usual input sizes. Percentages and thousandths are frames of 100 and 1000."""
_SHORT_SIDES = ((416, 416), (480, 480), (512, 512), (600, 1000), (640, 640), (800, 1333))


class BoxFrame(NamedTuple):
    fit: str = "photo"
    width: int = 0
    height: int = 0

    @classmethod
    def parse(cls, text: str) -> "BoxFrame":
        found = re.fullmatch(r"([a-z]+):([1-9]\d{0,4})(?:[x×]([1-9]\d{0,4}))?", text)
        if text != "photo" and not (found and found[1] in FITS.keys() - {"photo"}):
            text = later("--box-frame must be photo, or one of {fits} with a size, as in letterboxed:640.")
            raise InputError(tr(text, fits=", ".join(list(FITS)[1:])))
        return cls(found[1], int(found[2]), int(found[3] or found[2])) if found else cls()

    def __str__(self) -> str:
        size = f"{self.width}x{self.height}" if self.width != self.height else self.width
        return f"{self.fit}:{size}" if self.width else self.fit

    @property
    def meaning(self) -> str:
        return tr(FITS[self.fit], size=f"{self.width}×{self.height}", short=self.width)

    def to_photo(self, boxes: Floats, size: Floats, *, fractions: bool) -> Floats:
        """Boxes in pixels of photos of (rows, 2) `size`, from this frame's pixels or `fractions`."""
        canvas = np.array([self.width, self.height], np.float64)
        resized, padding = canvas, np.zeros(2)
        if self.fit == "short":  # As torchvision resizes. A second, larger number caps the longer side.
            longest = self.height if self.height > self.width else np.inf
            ratio = np.minimum(self.width / size.min(axis=1), longest / size.max(axis=1))
            canvas = resized = np.maximum(np.round(size * ratio[:, None]), 1)
        elif self.fit != "stretched":
            resized = np.maximum(np.round(size * (canvas / size).min(axis=1, keepdims=True)), 1)
            canvas = resized + (canvas - resized) % _STRIDE if self.fit == "rect" else canvas
            padding = padding if self.fit == "corner" else (canvas - resized) // 2
        unit, scale = canvas if fractions else 1.0, size / resized
        return np.concatenate([(boxes[:, :2] * unit - padding) * scale, boxes[:, 2:] * unit * scale], axis=1)

    def nearby(self) -> list["BoxFrame"]:
        """The frames between this one and the next usual sizes."""
        steps = range(-28, 29, 4) if self.width == self.height > 100 else ()
        return [self._replace(width=self.width + step, height=self.height + step) for step in steps]


PHOTO = BoxFrame()


def cut_at(boxes: Floats, size: Floats) -> int | None:
    """The input size at which several boxes end and none passes, where their photos of `size` do not end."""
    ends = np.nan_to_num(boxes[:, :2] + boxes[:, 2:])
    side = round(min(float(ends.max(initial=0)), MAX_COORDINATE))
    cut = (np.abs(ends - side) < 0.01) & (np.abs(size - side) > 1)
    return side if side in _SIDES and len(np.unique(boxes[cut.any(axis=1)], axis=0)) > 1 else None


def possible_frames(boxes: Floats, *, fractions: bool, near: float | None) -> list[BoxFrame]:
    """The frames that would hold the boxes; if it is given, only those `near` that side."""
    if fractions:  # Only the padding matters, and it hardly depends on the size.
        return [BoxFrame(fit, 640, 640) for fit in ("letterboxed", "corner", "rect")]
    ends = np.sort(np.nan_to_num(boxes[:, :2] + boxes[:, 2:]), axis=0)
    most = ends[len(ends) * 9 // 10].max()  # Some models do not clip their boxes.
    sides = [side for side in _SIDES if side >= 0.97 * most and (not near or 0.8 < side / near < 1.25)]
    fits = ("stretched", "letterboxed", "corner", "rect")
    found = [BoxFrame(fit, side, side) for side in sides for fit in fits]
    found += [BoxFrame("short", *sides) for sides in _SHORT_SIDES]
    width, height = (np.ceil((ends[len(ends) * 99 // 100] - 1) / _STRIDE).clip(1, 999) * _STRIDE).tolist()
    return found + [BoxFrame(fit, int(width), int(height)) for fit in ("stretched", "letterboxed")]
