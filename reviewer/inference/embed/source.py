"""Where crop features come from: an embedder that was asked for, else the live detector, else no model."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from reviewer.core import cache
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Images
from reviewer.inference.embed.feature_cache import VERSION
from reviewer.inference.jobs.model import Model
from reviewer.inference.jobs.work_queue import first_photo
from reviewer.inference.profile import Feed
from reviewer.inference.settings import ModelSettings

_EMBEDDER_SIDE = 224
"""For one that takes any size."""
_LEAST_LENGTH = 8
"""A shorter output is a box or a few scores, not features."""


@dataclass(frozen=True)
class Recipe:
    """How a network gives features: from a detector's `maps`, or else from an embedder's `output`."""

    feed: Feed
    maps: tuple[str, ...] = ()
    output: int = 0
    tile: int | None = None


@dataclass(frozen=True)
class FeatureSource:
    """With no `model`, the built-in descriptor. With `settings` it is a detector, else an embedder."""

    model: Path | None = None
    settings: ModelSettings | None = None

    def recipe(self, images: Images) -> Recipe | None:
        """None stands for the built-in descriptor. The model is opened only if this is not cached."""
        if self.model is None:
            return None
        model = Model(self.model)
        if self.settings:
            return _of_detector(model, self.settings, images)
        path = cache.entry("embedder", VERSION, model.file.digest, model.file.trained_size)
        return cache.kept(path, Recipe, partial(_of_embedder, model, images))

    def title(self, images: Images) -> str:
        if self.model and self.recipe(images):
            return tr("the features of {name}", name=self.model.name)
        return tr("colour and gradients")


BUILT_IN = FeatureSource()


def _of_detector(model: Model, settings: ModelSettings, images: Images) -> Recipe | None:
    """None for a detector without convolutions."""
    feed = model.profile(settings, lambda: first_photo(images)[1]).feed

    def choose() -> Recipe:
        from reviewer.inference.embed.feature_maps import choose_maps

        return Recipe(feed, tuple(choose_maps(model.file, feed.size)))

    recipe = cache.kept(cache.entry("maps", VERSION, model.file.digest, feed), Recipe, choose)
    return replace(recipe, tile=settings.tile) if recipe.maps else None


def _of_embedder(model: Model, images: Images) -> Recipe:
    """A vector for each input is best. A detector gives its maps, and any other output is averaged."""
    from reviewer.inference.embed.opening import tried

    network, outputs = tried(model.file, "cpu", (_EMBEDDER_SIDE, _EMBEDDER_SIDE))
    size = network.fixed_width or _EMBEDDER_SIDE, network.fixed_height or _EMBEDDER_SIDE
    # Ultralytics' classifiers, which name their task, take plain fractions.
    scaling = "0-1" if "task" in network.metadata else "imagenet"
    feed = Feed(size, scaling=scaling, padding="stretch")
    batch = network.fixed_batch or 1
    usable = [
        at
        for at, out in enumerate(outputs)
        if out.dtype.kind == "f" and 1 < out.ndim < 5 and len(out) == batch and out[0].size >= _LEAST_LENGTH
    ]
    if vectors := [at for at in usable if outputs[at][0].squeeze().ndim == 1]:
        return Recipe(feed, output=vectors[0])
    with suppress(InputError):
        if recipe := _of_detector(model, ModelSettings("cpu"), images):
            return recipe
    if not usable:
        raise InputError(
            tr("{path} is no embedder: it gives no features for an image.", path=model.file.path)
        )
    return Recipe(feed, output=usable[0])
