"""Letting the labels decide what a model does not say: its layout, its input, its classes, and tiles.

The candidates are run on a few labelled photos. The usual one stands unless another is clearly better.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reviewer.core.arrays import Bools, Ints
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.runs import Decision, Run
from reviewer.core.shell import option
from reviewer.core.tables import Labels
from reviewer.inference.detect import tiles
from reviewer.inference.jobs.work_queue import photo_size
from reviewer.inference.model_classes import STANDARD
from reviewer.inference.profile import Profile
from reviewer.inference.settings import COLOURS, MIN_TILE, NMS_SETTINGS, PADDINGS, SCALINGS, ModelSettings
from reviewer.metrics.protocols import settle
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores

PHOTOS, FEW_PHOTOS = 16, 4
"""A wrong scaling shows in a few photos. The colour order and the padding need more."""
WORKING = 0.15
"""The AP, with classes ignored, from which a model is taken to be read rightly."""
CLEAR_GAIN, ENOUGH_LABELS = 0.03, 200
"""With fewer labels, a gain has to be larger, as chance is."""

TILED_PHOTOS, TRIAL_TILES = 8, 160
SMALL_SIDE, SMALL_SHARE = 16, 1 / 3
"""Tiles are tried where this share of the labels would have sides under this many pixels in the input."""
LARGE = 2
"""Only photos that have to shrink more than this many times count."""
TILE_GAIN = 0.1
_SIZED_PHOTOS = 200
_GOLDEN_RATIO = (5**0.5 - 1) / 2
"""Its multiples, less their whole parts, are evenly spread however many are taken."""

Changes = Mapping[str, Any]
"""Fields of `ModelSettings`."""


class Trials:
    def __init__(
        self,
        settings: ModelSettings,
        labels: Labels,
        profile: Callable[[ModelSettings], Profile],
        run: Callable[[ModelSettings, Sequence[int]], Run],
    ) -> None:
        """`run` takes some images."""
        # What is decided must not change with the user's NMS settings.
        nms = {name: getattr(ModelSettings(best_class_only=True), name) for name in NMS_SETTINGS}
        self._given = settings
        self._base = replace(settings, tiles=settings.tile or "off", half=False, **nms)
        self._labels, self._profile, self._run = labels, profile, run
        self._counted = ~(labels.crowd | labels.difficult)
        self._photos = self._spread(np.unique(labels.image[self._counted]), PHOTOS)
        seen = np.isin(labels.image[self._counted], self._photos).sum()
        self._gain = CLEAR_GAIN * max(1, ENOUGH_LABELS / max(seen, 1)) ** 0.5
        self._runs: dict[tuple[ModelSettings, tuple[int, ...]], Run] = {}

    def decide(self, may_tile: bool) -> tuple[dict[str, Any], tuple[Note, ...]]:
        """The settings and the notes of a `Decision`."""
        reading, tiling, notes = self._reading(), {}, list[Note]()
        if self._given.tiles == "auto":
            side, notes = self._tiles(reading, may_tile)
            tiling = {"tiles": side}
            self._base = replace(self._base, tiles=side)
        reading |= self._class_names(reading)
        return reading | tiling, (*([self._decided_note(reading)] if reading else []), *notes)

    def suggestions(self, decision: Decision) -> list[Note]:
        """For a run that found no call for tiles on other images, and goes on to these."""
        if decision.settings.get("tiles") != "off" or any("tiles" in note.code for note in decision.notes):
            return []
        return self._tiles({k: v for k, v in decision.settings.items() if k != "class_names"}, False)[1]

    def _reading(self) -> dict[str, Any]:
        """The layout, and then each part of the input that the user has not given."""
        try:
            profile = self._profile(self._base)
        except AmbiguousInput as doubt:
            if not self._photos:
                raise
            return self._feed(self._layout(doubt))
        self._base = replace(self._base, layout=profile.layout)  # A wrong input could hide it.
        sure = profile.describes_itself or not self._photos
        return {} if sure or (not profile.feed_varies and self._ap({}) >= WORKING) else self._feed({})

    def _layout(self, doubt: AmbiguousInput) -> dict[str, Any]:
        aps = {layout: self._ap({"layout": layout}) for layout in doubt.choices}
        best, *others = sorted(aps, key=aps.__getitem__, reverse=True)
        if aps[best] < WORKING or (others and aps[best] < aps[others[0]] + self._gain):
            raise doubt
        return {"layout": best}

    def _feed(self, usual: dict[str, Any]) -> dict[str, Any]:
        chosen = usual
        steps = ("scaling", SCALINGS, FEW_PHOTOS), ("colour", COLOURS, PHOTOS), ("padding", PADDINGS, PHOTOS)
        for name, values, count in steps:
            if getattr(self._given, name) is None:
                now = getattr(self._profile(replace(self._base, **chosen)).feed, name)
                others = [chosen | {name: value} for value in values if value != now]
                chosen = self._best(chosen, others, partial(self._ap, photos=self._photos[:count]))
        return chosen if self._ap(chosen) >= max(WORKING, self._ap(usual) + self._gain) else usual

    def _class_names(self, reading: dict[str, Any]) -> dict[str, Any]:
        """For a model without names whose boxes are right and whose classes, joined as usual, are not."""
        profile = self._profile(replace(self._base, **reading))
        if profile.names or self._given.class_names or self._given.class_joins or not self._photos:
            return {}
        lists = [("background", *self._labels.classes), *STANDARD.values()]
        others = [{"class_names": names} for names in lists if profile.class_count in (None, len(names))]

        def ap(names: Changes) -> float:
            return self._ap(reading | dict(names), class_blind=False)

        if not others or (blind := self._ap(reading)) < WORKING or ap({}) > blind / 3:
            return {}
        best = self._best({}, others, ap)
        return best if ap(best) > blind / 3 else {}

    def _best(
        self, usual: dict[str, Any], others: Sequence[dict[str, Any]], ap: Callable[[Changes], float]
    ) -> dict[str, Any]:
        best = max(others, key=ap)
        return best if ap(best) >= ap(usual) + self._gain else usual

    def _ap(self, changes: Changes, photos: Sequence[int] = (), *, class_blind: bool = True) -> float:
        try:
            scores = partial(self._scores, changes, photos or self._photos, class_blind)
            return max(scores(own=own).map50_95 or 0.0 for own in (False, True))
        except InputError:  # It cannot be run in that way. If that is the usual one, the run will say why.
            return 0.0

    def _scores(
        self, changes: Changes, photos: Sequence[int], class_blind: bool, *, own: bool = False
    ) -> Scores:
        """With `own`, predictions of the classes that have no labels are left out."""
        key = replace(self._base, **changes), tuple(photos)
        run = self._runs[key] = self._runs.get(key) or self._run(*key)
        labels, found = self._labels.take(np.isin(self._labels.image, photos)), run.predictions
        if own and (labelled := np.isin(found.cls, self._labels.cls)).any():
            found = found.take(labelled)
        return Scores(Scorer(labels, found, settle(labels, "coco", 0, class_blind), run.covered), 0.5, 0.25)

    def _decided_note(self, changes: Changes) -> Note:
        given = [
            word for name in changes if name != "class_names" for word in option(f"--{name}", changes[name])
        ]
        if names := changes.get("class_names"):
            given.append(tr("the classes {names}, …", names=", ".join(names[:3])))
        text = later(
            "The model does not say how to read it. On a few labelled photos, its boxes fitted the labels "
            "best with: {options}"
        )
        return Note("model-reading", tr(text, options=" ".join(given)))

    def _tiles(self, reading: dict[str, Any], may_tile: bool) -> tuple[int | str, list[Note]]:
        shape = self._profile(replace(self._base, **reading)).feed.size
        side, labels = max(*shape, MIN_TILE), self._labels
        labelled = np.unique(labels.image[self._counted])
        looked_at = self._spread(labelled if len(labelled) else np.arange(len(labels.images)), _SIZED_PHOTOS)
        sizes = {image: size for image in looked_at if (size := photo_size(labels.images, image))}
        shrunk = {image: max(np.divide(size, shape)) for image, size in sizes.items()}
        if len(labelled):
            small = self._small(shrunk, sizes)
            wanted = small.sum() >= max(
                1, SMALL_SHARE * np.isin(labels.image[self._counted], looked_at).sum()
            )
        else:
            wanted = bool(shrunk) and np.median(list(shrunk.values())) > 2 * LARGE
        if not wanted:
            return "off", []
        if not (len(labelled) and may_tile):
            text = later(
                "The photos are much larger than the model's input, so small objects may be missed. "
                "To run the model on tiles, give --tiles {side}."
            )
            return "off", [Note("tiles-suggested", tr(text, side=side), "warning")]
        photos = self._spread(np.unique(labels.image[small]), TILED_PHOTOS)
        counts = np.cumsum([len(tiles.cut(sizes[image], shape, side)) for image in photos])
        photos = photos[: 1 + int(np.searchsorted(counts, TRIAL_TILES))]
        whole, tiled = (
            self._scores(reading | {"tiles": choice}, photos, True, own=True).map50 or 0.0
            for choice in ("off", side)
        )
        text = later(
            "Many labels are tiny at the model's input size, so tiles were tried (photos: {count}). With "
            "classes ignored, AP50 was {tiled:.0%} in tiles and {whole:.0%} without."
        )
        note = Note("tiles-tried", tr(text, count=len(photos), tiled=tiled, whole=whole))
        if tiled < whole + TILE_GAIN:
            return "off", [note]
        self._photos = photos
        return side, [note]

    def _small(self, shrunk: Mapping[int, float], sizes: Mapping[int, tuple[int, int]]) -> Bools:
        """The labels of these photos that are small in the input, because the photo is large."""
        labels = self._labels
        areas = np.zeros(len(labels.images))  # The largest small one, in the labels' own units.
        for image in (image for image in shrunk if shrunk[image] > LARGE):
            units = np.prod(labels.images.frame(image) or sizes[image]) / np.prod(sizes[image])
            areas[image] = (SMALL_SIDE * shrunk[image]) ** 2 * units
        small: Bools = self._counted & (labels.xywh[:, 2] * labels.xywh[:, 3] < areas[labels.image])
        return small

    def _spread(self, images: Ints, count: int) -> list[int]:
        """Up to `count` of the images that have a photo. The first few are from all over the dataset too."""
        paths = self._labels.images.paths
        usable = [image for image in images.tolist() if paths[image]]
        return [usable[at] for at in np.argsort(np.arange(len(usable)) * _GOLDEN_RATIO % 1)[:count]]
