"""The features of some boxes: from the cache, or else from their photos."""

import time
from collections.abc import Callable
from contextlib import suppress

from reviewer.core import photos
from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Images
from reviewer.inference.embed import descriptor
from reviewer.inference.embed.crop_list import CropList
from reviewer.inference.embed.source import BUILT_IN, FeatureSource, Recipe
from reviewer.inference.embed.vectors import Codes
from reviewer.inference.jobs.work_queue import WorkQueue
from reviewer.inference.modelfile import ModelFile, identify

_CROP_BATCH = 16
_PHOTO_BLOCK = 16
_HUGE = 50_000_000
"""Photos of more pixels than this are decoded one at a time."""
_CHECKPOINT_SECONDS = 30


def crop_features(
    images: Images, image: Ints, xywh: Floats, source: FeatureSource = BUILT_IN, progress: Progress = silent
) -> Codes:
    """A code for each box, given its row of `images`. A box of NaN is the whole photo. Safe on any thread.

    `progress` counts the crops that are not cached. If it raises, those that are done are kept.
    """
    recipe = source.recipe(images) if any(images.paths) else None
    file = identify(source.model) if recipe and source.model else None
    crops, saved = CropList((file and file.digest, recipe), images, image, xywh), time.monotonic()

    def tick() -> None:
        nonlocal saved
        progress(crops.done, crops.total)
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            crops.save()
            saved = time.monotonic()

    if crops.waiting:
        try:
            tick()
            if file and recipe:
                _run(file, recipe, source.settings.device if source.settings else "auto", images, crops, tick)
            else:
                _describe(images, crops, tick)
        finally:
            crops.save()
    return crops.codes


def _describe(images: Images, crops: CropList, tick: Callable[[], None]) -> None:
    def describe(image: int) -> None:
        rows = crops.waiting[image]
        with suppress(InputError):
            photo = photos.decode(images.paths[image], unrotated=bool(images.unrotated[image]))
            crops.put(rows, descriptor.describe(photo, crops.corners(rows)))

    waiting = list(crops.waiting)
    for start in range(0, len(waiting), _PHOTO_BLOCK):
        block = waiting[start : start + _PHOTO_BLOCK]
        in_parallel(describe, block, worthwhile=not (images.size[block].prod(axis=1) > _HUGE).any())
        tick()


def _run(
    file: ModelFile, recipe: Recipe, device: str, images: Images, crops: CropList, tick: Callable[[], None]
) -> None:
    from reviewer.inference.embed import feature_maps, tasks
    from reviewer.inference.embed.opening import tried
    from reviewer.inference.jobs.pipeline import Pipeline, plan

    graph = feature_maps.tapped(file, list(recipe.maps)) if recipe.maps else None
    network, _ = tried(file, device, recipe.feed.size, graph)
    task = (tasks.MapPooling if recipe.maps else tasks.Embedding)(network, recipe, crops)
    planned = plan(task, None if recipe.maps else _CROP_BATCH)
    Pipeline(task, WorkQueue(images, list(crops.waiting)), planned).run(tick)
