"""Copies of a photo and frames of one scene, within and across splits; and the leakage that they make."""

from reviewer.analysis.copies.pairs import Found, Photo, stamped
from reviewer.analysis.copies.splits import can_leak, memberships
from reviewer.analysis.copies.table import Copies, Pair
from reviewer.core import cache
from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress, silent, stage
from reviewer.core.tables import Images
from reviewer.formats.dataset import Dataset
from reviewer.formats.loading import load_dataset
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.other_splits import with_every_split

__all__ = [
    "MAX_PHOTOS",
    "Copies",
    "Pair",
    "can_leak",
    "copies_if_few",
    "copies_in",
    "find_copies",
    "find_pairs",
]

MAX_PHOTOS = 200_000
"""The fingerprints of more would not fit in the cache."""


def copies_in(inputs: Inputs, progress: Progress = silent) -> Copies:
    """Among all of a dataset's splits, whichever of them `inputs` names."""
    return find_copies(load_dataset(with_every_split(inputs), stage(progress, 0, 0)), progress)


def copies_if_few(inputs: Inputs, most: int, progress: Progress = silent) -> Copies | None:
    """For a search that nobody asked for. None past `most` photos."""
    dataset = load_dataset(with_every_split(inputs), stage(progress, 0, 0))
    return find_copies(dataset, progress) if len(dataset.images) <= most else None


def find_copies(dataset: Dataset, progress: Progress = silent) -> Copies:
    """Among the photos of the splits that are loaded. Safe on any thread; progress is in hundredths."""
    if not any(dataset.images.paths):
        raise InputError(
            tr("{name} has no photos to compare. Give their folder with --images.", name=dataset.name)
        )
    return Copies.of(dataset, find_pairs(dataset.images, memberships(dataset), progress))


def find_pairs(images: Images, members: Bools, progress: Progress = silent) -> Found:
    """`members` is (sets, images). A photo is paired with its likeliest few in each set, not with all."""
    if len(images) > MAX_PHOTOS:
        text = tr(
            "Copies can be looked for among {limit} photos at most, and these are {n}. Choose fewer splits.",
            limit=f"{MAX_PHOTOS:,}",
            n=f"{len(images):,}",
        )
        raise InputError(text)
    photos = list(map(Photo, images.paths, images.unrotated.tolist()))
    entry = cache.entry("copies", stamped(photos), cache.digest([members]))
    found = cache.load(entry, Found)
    if found is None or any(_is_readable(photos[row]) for row in found.unreadable):
        from reviewer.analysis.copies.search import search

        cache.store(entry, found := search(photos, members, progress))
    return found


def _is_readable(photo: Photo) -> bool:
    """A share that was away, or a file that was locked, may be back with the same stamp."""
    from reviewer.core.photos import decode

    try:
        return bool(photo.path) and decode(photo.path, shrink=8).size > 0
    except InputError:
        return False
