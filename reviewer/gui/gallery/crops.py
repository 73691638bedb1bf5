"""Crops of photos, decoded off the GUI thread, and only those that are asked for."""

import math
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QRect, Signal
from PySide6.QtGui import QImage

from reviewer.core import geometry
from reviewer.core.arrays import Floats, Pixels
from reviewer.core.photos import decode
from reviewer.core.tables import Images
from reviewer.gui.platform.photo_loader import to_qimage
from reviewer.gui.platform.tasks import mailbox

CONTEXT = 1.7
"""How many times its boxes' extent a crop shows, where the photo has that much."""
MARGIN = 0.025
"""The share of a crop that stays clear around its boxes, even at the edge of the photo."""
SMALLEST_REGION = 64.0
CACHE_BYTES = 96 << 20
THREADS = 2

_DECODER = ThreadPoolExecutor(THREADS, "crop")


class Cut(NamedTuple):
    """A square of a photo, in the pixels that boxes are measured in. It may reach past the photo."""

    path: str
    unrotated: bool
    frame: tuple[float, float] | None
    """The photo's size, if known."""
    x: float
    y: float
    side: float
    pixels: int
    """The side to scale it to."""

    @classmethod
    def around(cls, images: Images, image: int, boxes: Floats, pixels: int) -> "Cut":
        frame = images.frame(image)
        corners = geometry.to_corners(boxes)
        low, high = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
        extent = float((high - low).max())
        side = max(extent * CONTEXT, SMALLEST_REGION)
        if frame:
            side = max(min(side, *frame), extent * (1 + 4 * MARGIN))
        origin = (low + high - side) / 2
        if frame:  # slide it onto the photo, or centre the photo in it; but never lose a box
            spare, margin = np.array(frame) - side, side * MARGIN
            origin = np.where(spare < 0, spare / 2, np.clip(origin, 0, spare))
            origin = origin.clip(high - side + margin, low - margin)
        x, y = origin.tolist()
        return cls(images.paths[image], bool(images.unrotated[image]), frame, x, y, side, pixels)


class Crop(NamedTuple):
    picture: QImage | None = None
    place: QRect | None = None
    """Where the picture lies in the scaled square."""
    problem: str = ""


def crop_all(cuts: Sequence[Cut]) -> list[Crop]:
    """Cuts of one photo, which is decoded once and no finer than they need. Any thread may call it."""
    first = cuts[0]
    spare = min(cut.side / cut.pixels for cut in cuts) if first.frame else 1
    pixels = decode(first.path, unrotated=first.unrotated, shrink=1 << int(math.log2(min(max(spare, 1), 8))))
    return [_crop(pixels, cut) for cut in cuts]


def _crop(pixels: Pixels, cut: Cut) -> Crop:
    import cv2

    size, origin = np.array(pixels.shape[1::-1]), np.array([cut.x, cut.y])
    scale = size / (cut.frame or size)
    source = np.array([np.floor(origin * scale), np.ceil((origin + cut.side) * scale)]).clip(0, size)
    (left, top), (right, bottom) = source.astype(int).tolist()
    (x, y), (far_x, far_y) = ((source / scale - origin) * cut.pixels / cut.side).round().astype(int).tolist()
    if far_x <= x or far_y <= y:
        return Crop()
    method = cv2.INTER_AREA if far_x - x < right - left else cv2.INTER_CUBIC
    scaled = cv2.resize(pixels[top:bottom, left:right], (far_x - x, far_y - y), interpolation=method)
    return Crop(to_qimage(np.asarray(scaled, np.uint8)), QRect(x, y, far_x - x, far_y - y))


class CropCache(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._mailbox = mailbox()
        self._crops: OrderedDict[Cut, Crop] = OrderedDict()
        self._wanted: Sequence[Cut] = ()
        self._loading: set[str] = set()

    @property
    def busy(self) -> bool:
        return bool(self._loading)

    def get(self, cut: Cut) -> Crop | None:
        return self._crops.get(cut) if cut.path else Crop()

    def want(self, cuts: Sequence[Cut]) -> None:
        """Load these, in order, in place of whatever was wanted before."""
        self._wanted = cuts
        for cut in cuts:
            if cut in self._crops:
                self._crops.move_to_end(cut)
        self._feed()

    def clear(self) -> None:
        self._crops.clear()

    def _feed(self) -> None:
        missing = [cut for cut in self._wanted if self.get(cut) is None]
        for cut in missing:
            if len(self._loading) < THREADS and cut.path not in self._loading:
                self._loading.add(cut.path)
                _DECODER.submit(self._load, [other for other in missing if other.path == cut.path])

    def _load(self, cuts: list[Cut]) -> None:
        try:
            crops = crop_all(cuts)
        except Exception as error:  # a damaged photo, or no memory for a huge one; the others must still show
            crops = [Crop(problem=str(error))] * len(cuts)
        self._mailbox.post(self, partial(self._keep, cuts, crops))

    def _keep(self, cuts: list[Cut], crops: list[Crop]) -> None:
        self._loading.discard(cuts[0].path)
        self._crops.update(zip(cuts, crops, strict=True))
        while len(self._crops) > max(CACHE_BYTES // (4 * cuts[0].pixels ** 2), 2 * len(self._wanted)):
            self._crops.popitem(last=False)
        self._feed()
        self.arrived.emit()
