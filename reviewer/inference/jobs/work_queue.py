"""Which of a dataset's images are waiting, done or unreadable, and what was found in each."""

import os
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

from reviewer.core import cache, photos
from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Images
from reviewer.inference.detect.results import CachedRun, PhotoBoxes


def no_photos() -> InputError:
    return InputError(tr("The model has nothing to run on: none of the dataset's photos can be read."))


def first_photo(images: Images, start: int = 0) -> tuple[int, Pixels]:
    """The first image from `start` on, wrapping round, whose photo can be read; and that photo."""
    queue = WorkQueue(images)
    for image in ((start + step) % len(images) for step in range(len(images))):
        if (photo := queue.read(image)) is not None:
            return image, photo
    raise no_photos()


class WorkQueue:
    """Safe on any thread."""

    def __init__(self, images: Images) -> None:
        self.images = images
        self.cached = CachedRun()
        self._cache_file: Path | None = None
        self._lock = threading.Lock()
        self._found: dict[int, PhotoBoxes] = {}
        self._stamps: dict[int, str] = {}
        self._failed: set[int] = set()
        self._waiting: set[int] = set()
        self._order: deque[int] = deque()
        self._preferred: int | None = None

    @property
    def done(self) -> int:
        return len(self._found) + len(self._failed)

    def is_done(self, image: int) -> bool:
        return image in self._found or image in self._failed

    def prefer(self, image: int) -> None:
        """Go on from this image, so that those that the user will step to come next."""
        self._preferred = image

    def restart(self, cache_file: Path) -> None:
        """Count as done the photos that are cached in this file and unchanged, and queue all the others."""
        if cache_file != self._cache_file:
            self._cache_file, self.cached = cache_file, cache.load(cache_file, CachedRun) or CachedRun()
        found, stamps = {}, {}
        for image, path in enumerate(self.images.paths if self.cached.photos else ()):
            stored = path and self.cached.photos.get(self._key(image))
            if stored and stored[0] == repr(cache.stamp_or_absent(path)):
                stamps[image], found[image] = stored
        with self._lock:
            self._found, self._stamps, self._failed = found, stamps, set()
            self._order = deque(image for image in range(len(self.images)) if image not in found)
            self._waiting = set(self._order)

    def save(self) -> None:
        """Write what is done to the cache."""
        found, _ = self.state()
        self.cached.photos |= {self._key(image): (self._stamps[image], found[image]) for image in found}
        if self._cache_file:
            cache.store(self._cache_file, self.cached)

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
        if path := self.images.paths[image]:
            self._stamps[image] = repr(cache.stamp_or_absent(path))
            with suppress(InputError):
                return photos.decode(path, unrotated=bool(self.images.unrotated[image]))
        with self._lock:
            self._failed.add(image)
        return None

    def put(self, image: int, found: PhotoBoxes) -> None:
        with self._lock:
            self._found[image] = found

    def state(self) -> tuple[dict[int, PhotoBoxes], list[int]]:
        """A copy of the boxes of each image that has been run, and the images that could not be read."""
        with self._lock:
            return self._found.copy(), sorted(self._failed)

    def _key(self, image: int) -> bytes:
        path = os.fsencode(os.path.abspath(self.images.paths[image]))
        return path + b"\0unrotated" if self.images.unrotated[image] else path
