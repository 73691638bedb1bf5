"""Photos for display: decoded off the GUI thread, at the size shown, before they are asked for."""

import math
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.photos import decode
from reviewer.core.tables import Images
from reviewer.gui.platform.tasks import mailbox

CACHE_BYTES = 160 << 20
LONGEST_SIDE = 16384
"""A zoomed photo is held with sides of at most this."""

_DECODER = ThreadPoolExecutor(2, "photo")


def to_qimage(pixels: Pixels) -> QImage:
    """A picture that owns its memory, from BGR bytes. Any thread may call it."""
    import cv2

    height, width = pixels.shape[:2]
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    memory = np.frombuffer(picture.bits(), np.uint8).reshape(height, width, 4)
    cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA, memory)
    return picture


class Request(NamedTuple):
    path: str
    unrotated: bool
    size: tuple[float, float] | None
    """The photo's own, if known."""
    room: tuple[int, int] | None
    """The device pixels to fit it into; None for its full size."""
    tone: tuple[int, int] = (0, 0)
    """Brightness and contrast, each from -100 to 100."""

    @classmethod
    def of(
        cls, images: Images, image: int, room: tuple[int, int] | None, tone: tuple[int, int] = (0, 0)
    ) -> "Request":
        width, height = images.size[image].tolist()
        size = (width, height) if width > 0 and height > 0 else None
        return cls(images.paths[image], bool(images.unrotated[image]), size, room, tone)


@dataclass(frozen=True)
class Photo:
    picture: QImage | None
    size: tuple[float, float] | None
    """In the pixels that boxes are measured in."""
    problem: str = ""


def load(request: Request) -> Photo:
    """Any thread may call it."""
    import cv2

    if not request.path:
        return Photo(None, request.size, tr("There is no photo for this image."))
    room = request.room or (LONGEST_SIDE, LONGEST_SIDE)
    spare = max(request.size[0] / room[0], request.size[1] / room[1]) if request.size else 1
    shrink = 1 << int(math.log2(min(max(spare, 1), 8)))
    try:
        pixels = decode(request.path, unrotated=request.unrotated, shrink=shrink)
    except InputError as error:
        return Photo(None, request.size, str(error))
    width, height = size = request.size or (pixels.shape[1], pixels.shape[0])
    scale = min(room[0] / width, room[1] / height)
    if request.room or scale < 1:
        shape = max(round(width * scale), 1), max(round(height * scale), 1)
        method = cv2.INTER_AREA if shape[0] * 2 <= pixels.shape[1] else cv2.INTER_LINEAR
        pixels = np.asarray(cv2.resize(pixels, shape, interpolation=method), np.uint8)
    if any(request.tone):
        brightness, contrast = request.tone
        levels = (np.linspace(0, 1, 256) ** 2 ** (-brightness / 50) - 0.5) * 2 ** (contrast / 60) + 0.5
        pixels = np.asarray(cv2.LUT(pixels, (levels.clip(0, 1) * 255).round().astype(np.uint8)), np.uint8)
    return Photo(to_qimage(pixels), size)


class PhotoCache(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._mailbox = mailbox()
        self._photos: OrderedDict[Request, Photo] = OrderedDict()
        self._wanted: Sequence[Request] = ()
        self._loading: set[Request] = set()

    @property
    def busy(self) -> bool:
        return bool(self._loading)

    def get(self, request: Request) -> Photo | None:
        return self._photos.get(request)

    def want(self, requests: Sequence[Request]) -> None:
        """Load these, most urgent first, in place of whatever was wanted before."""
        self._wanted = requests
        for request in reversed(requests):
            if request in self._photos:
                self._photos.move_to_end(request)
        self._feed()

    def clear(self) -> None:
        self._photos.clear()
        self._wanted = ()

    def _feed(self) -> None:
        for rank, request in enumerate(self._wanted):
            has_room = len(self._loading) < (2 if rank == 0 else 1)  # one thread is kept for the most urgent
            if has_room and request not in self._photos and request not in self._loading:
                self._loading.add(request)
                _DECODER.submit(self._load, request)

    def _load(self, request: Request) -> None:
        try:
            photo = load(request)
        except Exception as error:  # such as no memory for a huge photo; browsing must go on
            photo = Photo(None, request.size, str(error))
        self._mailbox.post(self, partial(self._keep, request, photo))

    def _keep(self, request: Request, photo: Photo) -> None:
        self._loading.discard(request)
        self._photos[request] = photo
        total = 0
        for key, kept in reversed(list(self._photos.items())):
            total += kept.picture.sizeInBytes() if kept.picture else 1 << 20
            if total > CACHE_BYTES and key not in self._wanted:
                del self._photos[key]
        self._feed()
        self.arrived.emit()
