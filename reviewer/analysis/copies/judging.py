"""Whether two photos are copies, frames of one scene, or neither.

The limits were chosen on planted copies of COCO's photos and the demo's boards, on drawn
fixed-camera scenes, and on the frames of building-site videos.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from reviewer.analysis.copies.alignment import FEWEST_CORNERS, Alignment, align, between_photos
from reviewer.analysis.copies.cameras import Foregrounds
from reviewer.analysis.copies.candidates import likeness
from reviewer.analysis.copies.difference import Plane, differ, laid_over
from reviewer.analysis.copies.fingerprints import Fingerprint, decoded, squared
from reviewer.analysis.copies.pairs import Photo
from reviewer.core.arrays import Bools, Floats
from reviewer.core.errors import InputError

COPY = 0.93
SCENES = ((0.8, FEWEST_CORNERS), (0.5, 14))
"""The correlation that a copy needs; and each correlation and number of corners that makes a scene."""
SPOT, CAMERA_SPOT, CLOSE_SPOT = 4.5, 3.5, 4.2
"""The worst spot that a copy may have: as a rule, from a fixed camera, and when looked at closely."""
COPY_FOREGROUND, SCENE_FOREGROUND = 0.3, 0.85
"""The likeness that their foregrounds need too, under a fixed camera. A crop may hold only some of one."""
CLOSE_SIDE = 320
IN_PLACE = 0.06
"""Photos of one size that are turned and zoomed by less than this could be two frames, however alike."""
COPY_SHARED = 0.5
"""Of the smaller view. Views that share less only overlap, as a microscope's fields do."""


class Judgement(NamedTuple):
    kind: str
    """"copy", "scene", or "" for neither."""
    correlation: float = 0.0
    fit: Floats = np.eye(3)
    """From the one photo to the other, in fractions of their sides."""
    told_apart: bool = False
    """Only a close look showed that they are no copies."""


@dataclass(frozen=True, eq=False)
class Judge:
    photos: Sequence[Photo]
    prints: Sequence[Fingerprint]
    foregrounds: Foregrounds
    told_apart: Bools
    """The photos whose likeliest copy proved to be another frame. Two such are not looked at closely."""

    def __call__(self, a: int, b: int) -> Judgement:
        one, other, (camera, thumbs) = self.prints[a], self.prints[b], self.foregrounds
        fixed, before = camera[a] == camera[b] >= 0, likeness(thumbs[[a]], thumbs[[b]]).item()
        if (fixed and thumbs[[a, b]].any() and before < COPY_FOREGROUND) or not (
            aligned := align(one, other)
        ):
            return Judgement("")
        fit, told_apart = between_photos(one, other, aligned.fit), False
        if _may_be_copy(aligned, CAMERA_SPOT if fixed else SPOT):
            in_place = one.size == other.size and np.abs(fit[:2, :2] - np.eye(2)).max() < IN_PLACE
            told_apart = in_place and (bool(self.told_apart[[a, b]].all()) or self._differ_closely(a, b, fit))
            if not told_apart:
                return Judgement("copy", aligned.correlation, fit)
        scene = _is_scene(aligned) and (not fixed or before > SCENE_FOREGROUND)
        return Judgement("scene" if scene else "", aligned.correlation, fit, told_apart)

    def _differ_closely(self, a: int, b: int, fit: Floats) -> bool:
        """From the files and in colour, which shows an object too small or too even in tone for a picture."""
        with suppress(InputError):
            if overlay := laid_over(_planes(self.photos[a]), _planes(self.photos[b]), fit):
                return differ(overlay, CLOSE_SPOT)
        return True


def _may_be_copy(aligned: Alignment, spot: float) -> bool:
    shared = aligned.overlay.shared.mean() / min(abs(np.linalg.det(aligned.fit)), 1)
    return aligned.correlation >= COPY and shared >= COPY_SHARED and not differ(aligned.overlay, spot)


def _is_scene(aligned: Alignment) -> bool:
    return any(aligned.correlation >= least and aligned.spots >= spots for least, spots in SCENES)


def _planes(photo: Photo) -> list[Plane]:
    """Its grey, and the most and the least of its three colours, which a change of hue leaves alone."""
    pixels = squared(decoded(photo, CLOSE_SIDE), CLOSE_SIDE)
    blue, green, red = cv2.split(pixels)
    most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    return [plane.astype(np.float32) for plane in (cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), most, least)]
