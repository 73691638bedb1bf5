"""Crops of photos, decoded off the GUI thread, and only those that are asked for."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from PySide6.QtGui import QImage

from reviewer.core.arrays import Floats
from reviewer.core.crops import CropWindow, Size
from reviewer.core.photos import decode_parts
from reviewer.core.tables import Images
from reviewer.gui.platform.photo_loader import DecodeCache, to_qimage


class Cut(NamedTuple):
    """A request for a crop."""

    path: str
    unrotated: bool
    frame: Size | None
    """The photo's size, if known."""
    window: CropWindow
    pixels: int
    """The side to scale the window to."""

    @classmethod
    def around(cls, images: Images, image: int, boxes: Floats, pixels: int) -> "Cut":
        frame, unrotated = images.frame(image), bool(images.unrotated[image])
        return cls(images.paths[image], unrotated, frame, CropWindow.around(boxes, frame), pixels)


class Crop(NamedTuple):
    picture: QImage | None = None
    corner: tuple[int, int] = (0, 0)
    """Where the picture lies in the scaled window."""
    problem: str = ""


def crop_all(cuts: Sequence[Cut]) -> list[Crop]:
    """Crops of one photo, which is decoded once and no finer than they need. Any thread may call it."""
    if not (first := cuts[0]).path:
        return [Crop()] * len(cuts)
    wanted = [cut.window.wanted(cut.frame, cut.pixels) for cut in cuts]
    decoded = decode_parts(first.path, wanted, unrotated=first.unrotated)
    parts = (cut.window.cut(part, cut.frame, cut.pixels) for cut, part in zip(cuts, decoded, strict=True))
    return [Crop(to_qimage(pixels), corner) for pixels, corner in parts]


class CropCache(DecodeCache[Cut, Crop]):
    decoder, most_bytes = ThreadPoolExecutor(2, "crop"), 96 << 20

    def decode(self, keys: Sequence[Cut]) -> list[Crop]:
        return crop_all(keys)

    def failure(self, key: Cut, problem: str) -> Crop:
        return Crop(problem=problem)

    def batch(self, key: Cut) -> str:
        return key.path
