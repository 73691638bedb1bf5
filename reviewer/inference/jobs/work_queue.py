"""Which of a dataset's images are waiting, done or unreadable, and what was found in each."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from reviewer.core import cache, photos
from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.parallel import MAX_THREADS, in_parallel
from reviewer.core.tables import Images
from reviewer.inference.detect import candidates, results
from reviewer.inference.detect.candidates import PhotoCandidates
from reviewer.inference.detect.results import CachedRun, PhotoBoxes, Timing
from reviewer.inference.detect.selection import Selection
from reviewer.inference.jobs import candidate_cache

_BLOCK_ROWS = 1 << 15
"""About how many cached candidates go through NMS together, so that they stay in the processor's cache."""
_SAMPLE_SIDE = 2048
"""A sample is kept while the model runs, so a larger photo is thinned out."""


def no_photos() -> InputError:
    return InputError(tr("The model has nothing to run on: none of the dataset's photos can be read."))


def first_photo(images: Images, start: int = 0) -> tuple[int, Pixels]:
    """The first image from `start` on, wrapping round, whose photo can be read; and that photo."""
    queue = WorkQueue(images)
    for image in ((start + step) % len(images) for step in range(len(images))):
        if (photo := queue.read(image)) is not None:
            return image, photo
    raise no_photos()


def photo_size(images: Images, image: int) -> tuple[int, int] | None:
    """The width and height that `WorkQueue.read` will give, if the photo can be read."""
    try:
        header = photos.header(images.paths[image])
    except InputError:
        return None
    return (header.height, header.width) if header.turned and images.unrotated[image] else header[:2]


class WorkQueue:
    """Safe on any thread."""

    def __init__(self, images: Images, waiting: Sequence[int] = ()) -> None:
        """`waiting` is for a task with a cache of its own. Detection calls `restart`."""
        self.images = images
        self.timing = Timing()
        """Of the photos that are done, whenever the network ran on them."""
        self._fresh, self._fresh_keys = Timing(), list[bytes]()
        self._cached = CachedRun()
        self._candidates: candidate_cache.CandidateCache | None = None
        self._cache_file: Path | None = None
        self._lock = threading.Lock()
        self._found: dict[int, PhotoBoxes] = {}
        self._stamps: dict[int, str] = {}
        self._failed: set[int] = set()
        self._waiting, self._order = set(waiting), deque(waiting)
        self._preferred: int | None = None

    @property
    def done(self) -> int:
        return len(self._found) + len(self._failed)

    def is_done(self, image: int) -> bool:
        return image in self._found or image in self._failed

    def prefer(self, image: int) -> None:
        """Go on from this image, so that those that the user will step to come next."""
        self._preferred = image

    def restart(
        self, model: object, selection: Selection, only: Sequence[int] | None, report: Callable[[], None]
    ) -> None:
        """Queue the images, or `only` some, whose photos have changed or are in neither cache.

        The `repr` of `model` covers all that decides the candidates. `report` is called now and then.
        """
        paths, folder = self.images.paths, results.common_folder(self.images.paths)
        boxes_file = results.entry("boxes", model, selection, folder) if only is None else None
        if boxes_file != self._cache_file:
            self._cache_file = boxes_file
            self._cached = (boxes_file and cache.load(boxes_file, CachedRun)) or CachedRun()
        images = range(len(paths)) if only is None else only
        known = {i: (self._key(i), repr(cache.stamp_or_absent(paths[i]))) for i in images if paths[i]}
        stored = {image: self._cached.photos.get(key) for image, (key, _) in known.items()}
        found = {image: one[1] for image, one in stored.items() if one and one[0] == known[image][1]}
        with self._lock:
            self._found, self._failed = found, set()
            self._stamps = {image: stamp for image, (_, stamp) in known.items()}
            self._order = deque(image for image in images if image not in found)
            self._waiting = set(self._order)
        self.timing = self._cached.timing.of(len(found))
        if lacking := {image: known[image] for image in known if image not in found}:
            self._candidates = candidate_cache.opened(results.entry("candidates", model))
            if only is None:
                self._candidates.make_room({key for key, _ in known.values()})
            blocks = (
                block for shard in self._candidates.find(lacking, selection) for block in _blocks(shard)
            )
            while some := list(islice(blocks, 2 * MAX_THREADS)):
                report()
                in_parallel(partial(self._choose, selection), some)
            if derived := [key for image, (key, _) in lacking.items() if image in self._found]:
                self.timing += self._candidates.timing(derived)
                self.save()

    def save(self) -> None:
        """Write what is done to the caches."""
        if self._candidates:
            self._candidates.save(self._fresh_keys, self._fresh)
        if self._cache_file:
            found, _ = self.state()
            self._cached.photos |= {self._key(image): (self._stamps[image], found[image]) for image in found}
            self._cached.timing = self.timing
            cache.store(self._cache_file, self._cached)

    def take(self) -> tuple[int, bool] | None:
        """A waiting image, and whether it is the preferred one, which should not wait for a batch."""
        with self._lock:
            preferred, self._preferred = self._preferred, None
            if preferred is not None:
                self._order.extendleft(
                    i for i in range(preferred + 16, preferred - 1, -1) if i in self._waiting
                )
            while self._order:
                if (image := self._order.popleft()) in self._waiting:
                    self._waiting.remove(image)
                    return image, image == preferred
            return None

    def sample_photos(self, count: int) -> list[Pixels]:
        """Up to `count` waiting photos that can be read, from all over the queue. They stay waiting."""
        order, sampled = list(self._order), list[Pixels]()
        apart = max(1, len(order) // count)
        for image in (image for start in range(apart) for image in order[start::apart]):
            if len(sampled) == count:
                break
            if image in self._waiting:
                if (photo := self.read(image)) is not None:
                    step = -(-max(photo.shape) // _SAMPLE_SIDE)
                    sampled.append(photo[::step, ::step].copy())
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

    def put(self, found: Mapping[int, PhotoCandidates], selection: Selection) -> None:
        """Take what the network found in some images."""
        assert self._candidates
        for image, one in found.items():
            self._fresh_keys.append(key := self._key(image))
            self._candidates.put(key, self._stamps[image], one, selection)
        self._choose(selection, found)

    def add_time(self, device: str, seconds: float, photo_count: int) -> None:
        self.timing += (spent := Timing(device, seconds, photo_count))
        self._fresh += spent

    def state(self) -> tuple[dict[int, PhotoBoxes], list[int]]:
        """A copy of the boxes of each image that has been run, and the images that could not be read."""
        with self._lock:
            return self._found.copy(), sorted(self._failed)

    def _choose(self, selection: Selection, found: Mapping[int, PhotoCandidates]) -> None:
        boxes = candidates.chosen(list(found.values()), selection)
        with self._lock:
            self._found.update(zip(found, boxes, strict=True))
            self._waiting -= found.keys()

    def _key(self, image: int) -> bytes:
        path = os.fsencode(os.path.abspath(self.images.paths[image]))
        return path + b"\0unrotated" if self.images.unrotated[image] else path


def _blocks(found: Mapping[int, PhotoCandidates]) -> Iterator[dict[int, PhotoCandidates]]:
    block, rows = {}, 0
    for image, one in found.items():
        block[image], rows = one, rows + (_BLOCK_ROWS if len(one.prototypes) else len(one.rows))
        if rows >= _BLOCK_ROWS:
            yield block
            block, rows = {}, 0
    if block:
        yield block
