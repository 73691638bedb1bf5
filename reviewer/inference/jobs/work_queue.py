"""Which of a dataset's images are waiting, done or unreadable, and what was found in each."""

import threading
from collections import deque

import numpy as np

from reviewer.core import photos
from reviewer.core.arrays import Bools, Ints, Pixels
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import LeftOut, Note
from reviewer.core.tables import Images, Predictions
from reviewer.inference.class_mapping import ClassJoin, sample
from reviewer.inference.detect import results
from reviewer.inference.detect.results import ROW, Found, Shelf


def no_photos() -> InputError:
    return InputError(tr("The model has nothing to run on: none of the dataset's photos can be read."))


def first_photo(images: Images, start: int = 0) -> tuple[int, Pixels]:
    """The first image from `start` on, wrapping round, whose photo can be read; and that photo."""
    ledger = Ledger(images)
    for image in ((start + step) % len(images) for step in range(len(images))):
        if (photo := ledger.read(image)) is not None:
            return image, photo
    raise no_photos()


class Ledger:
    """Safe on any thread."""

    def __init__(self, images: Images) -> None:
        self.images = images
        self._lock = threading.Lock()
        self._found: dict[int, Found] = {}
        self._versions: dict[int, str] = {}
        self._failures: dict[int, str] = {}
        self._waiting: set[int] = set()
        self._order: deque[int] = deque()
        self._preferred: int | None = None

    @property
    def done(self) -> int:
        return len(self._found) + len(self._failures)

    @property
    def found_count(self) -> int:
        return len(self._found)

    def is_done(self, image: int) -> bool:
        return image in self._found or image in self._failures

    def prefer(self, image: int) -> None:
        """Go on from this image, so that those that the user will step to come next."""
        self._preferred = image

    def restart(self, shelf: Shelf) -> None:
        """Count as done the photos that are on the shelf and unchanged, and queue all the others."""
        found, versions = {}, {}
        for image, path in enumerate(self.images.paths if shelf.photos else ()):
            stored = path and shelf.photos.get(self._key(image))
            if stored and stored[0] == results.photo_version(path):
                versions[image], found[image] = stored
        with self._lock:
            self._found, self._versions, self._failures = found, versions, {}
            self._order = deque(image for image in range(len(self.images)) if image not in found)
            self._waiting = set(self._order)

    def shelve(self, shelf: Shelf) -> None:
        with self._lock:
            found = self._found.copy()
        shelf.photos.update({self._key(image): (self._versions[image], f) for image, f in found.items()})

    def take(self, count: int) -> list[int]:
        """Up to `count` waiting images. A preferred one comes alone, so as not to wait for a batch."""
        with self._lock:
            preferred, self._preferred = self._preferred, None
            if preferred is not None:
                self._order.extendleft(
                    i for i in range(preferred + 16, preferred - 1, -1) if i in self._waiting
                )
                count = 1 if preferred in self._waiting else count
            taken: list[int] = []
            while self._order and len(taken) < count:
                if (image := self._order.popleft()) in self._waiting:
                    self._waiting.remove(image)
                    taken.append(image)
            return taken

    def sample_photos(self, count: int) -> list[Pixels]:
        """Up to `count` waiting photos that can be read, from all over the queue. They stay waiting."""
        order, sampled = list(self._order), list[Pixels]()
        step = max(1, len(order) // count)
        for image in (image for start in range(step) for image in order[start::step]):
            if len(sampled) == count:
                break
            if image in self._waiting:
                if (photo := self.read(image)) is not None:
                    sampled.append(photo)
                else:
                    self._waiting.remove(image)
        return sampled

    def read(self, image: int) -> Pixels | None:
        """A photo, or None, in which case the image is done and has failed."""
        reason = ""
        if path := self.images.paths[image]:
            self._versions[image] = results.photo_version(path)
            try:
                return photos.decode(path, unrotated=bool(self.images.unrotated[image]))
            except InputError as error:
                reason = str(error)
        with self._lock:
            self._failures[image] = reason
        return None

    def put(self, image: int, found: Found) -> None:
        with self._lock:
            self._found[image] = found

    def gather(self) -> "Gathered":
        with self._lock:
            found, failures = self._found.copy(), self._failures.copy()
        return Gathered(self.images, found, failures)

    def _key(self, image: int) -> bytes:
        return results.photo_key(self.images.paths[image], bool(self.images.unrotated[image]))


class Gathered:
    """A ledger's state at one moment, as columns."""

    def __init__(self, images: Images, found: dict[int, Found], failures: dict[int, str]) -> None:
        self._images, self._failures = images, failures
        order = sorted(found)
        self._done: Ints = np.array(order, np.int32)
        self._rows = np.frombuffer(b"".join([found[image].rows for image in order]), ROW)
        self._counts = np.array([len(found[image].rows) for image in order], np.intp) // ROW.itemsize
        self._sizes = np.array([found[image].size for image in order], np.float64).reshape(-1, 2)

    @property
    def classes_seen(self) -> int:
        return int(self._rows["cls"].max(initial=-1)) + 1

    @property
    def covered(self) -> Bools | None:
        covered = np.zeros(len(self._images), bool)
        covered[self._done] = True
        return None if covered.all() else covered

    def predictions(self, join: ClassJoin) -> Predictions:
        images, rows = self._images, self._rows
        xywh = rows["xywh"].astype(np.float64)
        # The labels may have been drawn on a resized copy, or be in no pixels at all.
        labelled = images.frames[self._done]
        scale = np.where(labelled > 0, labelled / self._sizes, 1.0)
        if (scale != 1).any():
            xywh *= np.tile(scale, 2).repeat(self._counts, axis=0)
        columns = [self._done.repeat(self._counts), join.index[rows["cls"]], xywh, rows["score"]]
        if (join.index < 0).any():
            columns = [column[columns[1] >= 0] for column in columns]
        return Predictions.build(images, join.classes, *columns)

    def notes(self) -> list[Note]:
        if not self._failures:
            return []
        skipped = sorted(self._failures)
        text = tr(
            "{count} images have no readable photo, so they were skipped and are left out of the figures: "
            "{names}",
            count=len(skipped),
            names=sample([self._images.names[image] for image in skipped]),
        )
        return [
            Note("photos-skipped", text, "warning", tuple(skipped), left_out=LeftOut(images=len(skipped)))
        ]
