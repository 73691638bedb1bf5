"""Crops of photos, decoded off the GUI thread, and only those that are asked for."""

from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from reviewer.core.arrays import Floats
from reviewer.core.crops import CropWindow, Size
from reviewer.core.photos import decode
from reviewer.core.tables import Images
from reviewer.gui.platform.photo_loader import to_qimage
from reviewer.gui.platform.tasks import mailbox

CACHE_BYTES = 96 << 20
THREADS = 2

_DECODER = ThreadPoolExecutor(THREADS, "crop")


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
    first = cuts[0]
    shrink = min(cut.window.shrink(cut.pixels) for cut in cuts) if first.frame else 1
    photo = decode(first.path, unrotated=first.unrotated, shrink=shrink)
    parts = (cut.window.cut(photo, cut.frame, cut.pixels) for cut in cuts)
    return [Crop(to_qimage(pixels), corner) for pixels, corner in parts]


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
