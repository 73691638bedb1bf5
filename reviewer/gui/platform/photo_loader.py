"""Photos for display: decoded off the GUI thread, at the size shown, before they are asked for."""

from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from reviewer.core.arrays import Pixels
from reviewer.core.i18n import tr
from reviewer.core.photo_strips import WHOLE, Area, shrink_for
from reviewer.core.photos import HUGE, decode_parts, header
from reviewer.core.tables import Images
from reviewer.gui.platform.tasks import mailbox

LONGEST_SIDE = 16384
"""Qt does not paint pictures much larger than this."""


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
    area: Area = WHOLE
    """The part to fit into `room`."""

    @property
    def is_huge(self) -> bool:
        """Too large to hold at its full size."""
        return bool(self.size and (self.size[0] * self.size[1] > HUGE or max(self.size) > LONGEST_SIDE))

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
    area: Area = WHOLE
    """What the picture covers."""


def load(request: Request) -> Photo:
    """Any thread may call it. Raises `InputError` for a photo that cannot be read."""
    import cv2

    if not request.path:
        return Photo(None, request.size, tr("There is no photo for this image."))
    room = request.room or (LONGEST_SIDE, LONGEST_SIDE)
    left, top, right, bottom = area = request.area
    width, height = size = request.size or _stored_size(request.path, request.unrotated)
    shrink = shrink_for(max(width * (right - left) / room[0], height * (bottom - top) / room[1]))
    [part] = decode_parts(request.path, [(area, shrink)], unrotated=request.unrotated)
    pixels = part.pixels
    if area != WHOLE:
        pixels, area = part.within(area)
        height, width = pixels.shape[:2]
    scale = min(room[0] / width, room[1] / height)
    if (request.room and request.area == WHOLE) or scale < 1:
        shape = max(round(width * scale), 1), max(round(height * scale), 1)
        method = cv2.INTER_AREA if shape[0] * 2 <= pixels.shape[1] else cv2.INTER_LINEAR
        pixels = np.asarray(cv2.resize(pixels, shape, interpolation=method), np.uint8)
    if any(request.tone):
        brightness, contrast = request.tone
        levels = (np.linspace(0, 1, 256) ** 2 ** (-brightness / 50) - 0.5) * 2 ** (contrast / 60) + 0.5
        pixels = np.asarray(cv2.LUT(pixels, (levels.clip(0, 1) * 255).round().astype(np.uint8)), np.uint8)
    return Photo(to_qimage(pixels), size, area=area)


def _stored_size(path: str, unrotated: bool) -> tuple[int, int]:
    width, height, _ = found = header(path)
    return (height, width) if unrotated and found.turned else (width, height)


class _Decoded(Protocol):
    @property
    def picture(self) -> QImage | None: ...


Key = TypeVar("Key")
Value = TypeVar("Value", bound=_Decoded)


class DecodeCache(QObject, Generic[Key, Value]):
    """Decodes what is wanted on two threads, and keeps the latest `most_bytes` of pictures."""

    arrived = Signal()
    decoder: ThreadPoolExecutor
    most_bytes: int
    spare_threads = 0
    """How many are kept free for the most urgent key."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._mailbox, self._bytes = mailbox(), 0
        self._kept: OrderedDict[Key, Value] = OrderedDict()
        self._wanted: dict[Key, None] = {}
        self._loading: set[object] = set()

    def decode(self, keys: Sequence[Key]) -> list[Value]:
        """On a worker, for keys of one `batch`."""
        raise NotImplementedError

    def failure(self, key: Key, problem: str) -> Value:
        raise NotImplementedError

    def batch(self, key: Key) -> object:
        """Keys for which this is equal are decoded together."""
        return key

    @property
    def busy(self) -> bool:
        return bool(self._loading)

    def get(self, key: Key) -> Value | None:
        return self._kept.get(key)

    def want(self, keys: Sequence[Key]) -> None:
        """Load these, most urgent first, in place of whatever was wanted before."""
        self._wanted = dict.fromkeys(keys)
        for key in filter(self._kept.__contains__, reversed(keys)):
            self._kept.move_to_end(key)
        self._feed()

    def clear(self) -> None:
        self._kept, self._wanted, self._bytes = OrderedDict(), {}, 0

    def _feed(self) -> None:
        missing = {key: rank for rank, key in enumerate(self._wanted) if key not in self._kept}
        for key, rank in missing.items():
            has_room = len(self._loading) < 2 - self.spare_threads * bool(rank)
            if has_room and (batch := self.batch(key)) not in self._loading:
                self._loading.add(batch)
                self.decoder.submit(self._load, [other for other in missing if self.batch(other) == batch])

    def _load(self, keys: list[Key]) -> None:
        try:
            values = self.decode(keys)
        except Exception as error:  # a damaged photo, or no memory for a huge one; the others must still show
            values = [self.failure(key, str(error)) for key in keys]
        self._mailbox.post(self, partial(self._keep, keys, values))

    def _keep(self, keys: list[Key], values: list[Value]) -> None:
        self._loading.discard(self.batch(keys[0]))
        self._kept.update(zip(keys, values, strict=True))
        self._bytes += sum(map(_bytes_of, values))
        for key in list(self._kept):
            if self._bytes <= self.most_bytes:
                break
            if key not in self._wanted:
                self._bytes -= _bytes_of(self._kept.pop(key))
        self._feed()
        self.arrived.emit()


def _bytes_of(value: _Decoded) -> int:
    return value.picture.sizeInBytes() if value.picture else 1 << 16


class PhotoCache(DecodeCache[Request, Photo]):
    decoder, most_bytes = ThreadPoolExecutor(2, "photo"), 160 << 20
    spare_threads = 1

    def decode(self, keys: Sequence[Request]) -> list[Photo]:
        return [load(request) for request in keys]

    def failure(self, key: Request, problem: str) -> Photo:
        return Photo(None, key.size, problem)
