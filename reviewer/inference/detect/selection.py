"""Which of a model's boxes are wanted."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.tables import Labels
from reviewer.inference.model_classes import ClassJoin
from reviewer.inference.profile import NO_EXTRAS, Extras, Profile
from reviewer.inference.settings import DEFAULT_MAX_BOXES, MAX_BOXES, ModelSettings

MAX_CANDIDATES = 30_000
TILED_MAX_BOXES = 10 * DEFAULT_MAX_BOXES
"""A photo that is worth tiling holds the objects of many ordinary ones."""


@dataclass(frozen=True)
class Selection:
    min_confidence: float
    iou: float | None
    """None where the boxes need no NMS."""
    max_boxes: int
    best_class_only: bool
    merges: tuple[tuple[int, int], ...] = ()
    """Pairs of a model class and another that it counts as, so that they suppress each other."""
    extras: Extras = NO_EXTRAS
    """The model's, or none where only its boxes are wanted."""

    @property
    def floor(self) -> float:
        """Candidates are gathered down to this score, so that the usual floor is there to go back to."""
        return float(min(self.min_confidence, ModelSettings.min_confidence))

    @property
    def depth(self) -> int:
        """How many of a photo's best candidates go into NMS."""
        return int(max(MAX_CANDIDATES, 10 * self.max_boxes))


def selection_for(
    settings: ModelSettings, profile: Profile, labels: Labels, join: ClassJoin, boxes_only: bool
) -> Selection:
    """A rotated box is kept even with `boxes_only`, since NMS and its bounds need it."""
    most, merges = settings.max_boxes or boxes_needed(labels, bool(settings.tile)), join.merges()
    extras = Extras() if boxes_only and profile.extras.shape != "rotated" else profile.extras
    iou = settings.nms_iou if profile.needs_nms or merges or settings.tile else None
    return Selection(settings.min_confidence, iou, most, settings.best_class_only, merges, extras)


def boxes_needed(labels: Labels, tiled: bool) -> int:
    """The usual cap, or twice the labels of a denser image, in steps so that an edit rarely changes it."""
    densest = int(np.bincount(labels.image).max(initial=0))
    steps = 1 if densest <= DEFAULT_MAX_BOXES else 2 * -(-densest // DEFAULT_MAX_BOXES)
    return min(MAX_BOXES, max(steps * DEFAULT_MAX_BOXES, TILED_MAX_BOXES * tiled))
