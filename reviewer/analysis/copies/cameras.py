"""Fixed cameras. All their photos look alike, so only what stands before the background tells them apart."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from reviewer.analysis.copies.alignment import align
from reviewer.analysis.copies.candidates import likeness, thumbnails
from reviewer.analysis.copies.difference import Overlay
from reviewer.analysis.copies.fingerprints import SIDE, THUMBNAIL, Fingerprint, as_thumbnail, fingerprint
from reviewer.analysis.photo_traits import even_sample
from reviewer.core.arrays import Ints
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress

LEAST_SHARE, FEWEST_PHOTOS = 0.2, 10
"""A view that fewer photos have is a scene among others, and not where the dataset is set."""
_SAMPLE = 200
_SAME_VIEW, _SAME_BACKGROUND = 0.7, 0.5


class Foregrounds(NamedTuple):
    camera: Ints
    """Each photo's fixed camera, or -1."""
    thumbnails: NDArray[np.int8]
    """Of how it differs from that camera's background, in the camera's frame; zeros where it has none."""


def foregrounds(prints: Sequence[Fingerprint], progress: Progress) -> Foregrounds:
    found = Foregrounds(np.full(len(prints), -1), np.zeros((len(prints), THUMBNAIL**2), np.int8))
    backgrounds = _backgrounds([prints[row] for row in sorted(even_sample(range(len(prints)), _SAMPLE))])

    def place(row: int) -> None:
        progress(row, len(prints))
        for camera, background in enumerate(backgrounds):
            if (aligned := align(prints[row], background)) and aligned.correlation > _SAME_BACKGROUND:
                found.camera[row], found.thumbnails[row] = camera, _foreground(aligned.overlay)
                return

    in_parallel(place, range(len(prints) if backgrounds else 0))
    return found


def _backgrounds(sample: Sequence[Fingerprint]) -> list[Fingerprint]:
    """The median picture of each view that many photos share."""
    thumbs, found = thumbnails(sample), []
    alike = likeness(thumbs, thumbs) > _SAME_VIEW
    while (counts := alike.sum(axis=1)).max(initial=0) >= max(FEWEST_PHOTOS, LEAST_SHARE * len(sample)):
        members = np.flatnonzero(alike[counts.argmax()])
        median = np.median([sample[row].pixels() for row in members.tolist()], axis=0).astype(np.uint8)
        enlarged = cv2.resize(median, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
        found.append(fingerprint(np.dstack([enlarged.astype(np.uint8)] * 3)))
        alike[members], alike[:, members] = False, False
    return found


def _foreground(overlay: Overlay) -> NDArray[np.int8]:
    photo, background = overlay.detail(overlay.one[0]), overlay.detail(overlay.other[0])
    rest = np.abs(photo - background * (np.vdot(photo, background) / (np.vdot(background, background) + 1)))
    # A slight misfit leaves a trace of each of the background's edges.
    rest -= 3 + 0.3 * cv2.dilate(np.abs(background), np.ones((3, 3), np.uint8))
    return as_thumbnail(cv2.resize(np.maximum(rest, 0), (THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA))
