"""Fitting labels to what the tools of an export's format accept."""

from dataclasses import replace

import numpy as np

from reviewer.core import photos
from reviewer.core.arrays import Bools, Floats
from reviewer.core.geometry import from_corners, to_corners
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.tables import Images, Labels
from reviewer.formats.parsing.edits import in_whole_pixels

_NOISE = 0.01
"""Pixels. Files of fractions round by less, so a smaller change is not worth a note."""

_CHANGES = {
    "boxes-cut": later("Boxes that reach past their image are cut at its edge: {n}, first in {name}."),
    "boxes-outside": later("Boxes that lie wholly outside their image are left out: {n}, first in {name}."),
    "boxes-rounded": later("VOC holds whole pixels, so boxes are rounded: {n}, first in {name}."),
}


def rounded(labels: Labels) -> tuple[Labels, list[Note]]:
    """The labels in whole pixels, and a note if that changes any."""
    xywh = np.array([in_whole_pixels(box) for box in labels.xywh.tolist()]).reshape(-1, 4)
    changed = (np.abs(xywh - labels.xywh) > _NOISE).any(axis=1)
    return replace(labels, xywh=xywh), _notes(labels, {"boxes-rounded": changed})


def cut_to_photos(labels: Labels) -> tuple[Labels, list[Note]]:
    """The labels within their upright photos, and a note on each kind of change."""
    labels = _upright(labels)
    corners = to_corners(labels.xywh)
    inside = corners.clip(0, np.tile(labels.images.frames[labels.image], 2))
    xywh, moved = from_corners(inside), (np.abs(inside - corners) > _NOISE).any(axis=1) & ~labels.crowd
    if labels.shapes and labels.shapes.rotated is not None:
        moved &= ~(labels.shapes.rotated.present & fits_whole(corners, labels.images.frames[labels.image]))
    outside = moved & (xywh[:, 2:] == 0).any(axis=1)
    notes = _notes(labels, {"boxes-cut": moved & ~outside, "boxes-outside": outside})
    return replace(labels, xywh=xywh).take(~outside), notes


def fits_whole(corners: Floats, frames: Floats) -> Bools:
    """Whether bounds, (..., 4), have their centre inside their image and are no larger, as YOLO asks."""
    low, high = corners[..., :2], corners[..., 2:]
    return np.asarray(((low + high > 0) & (low + high < 2 * frames) & (high - low <= frames)).all(axis=-1))


def _upright(labels: Labels) -> Labels:
    """YOLO's tools apply a photo's EXIF rotation, so boxes that were drawn without it turn too."""
    images = labels.images
    if not images.unrotated.any():
        return labels
    xywh, size = labels.xywh.copy(), np.where(images.unrotated[:, None], images.size[:, ::-1], images.size)
    images = replace(images, size=size)
    for image in np.flatnonzero(images.unrotated).tolist():
        rows = labels.in_image(image)
        xywh[rows] = from_corners(
            upright_points(to_corners(xywh[rows]).reshape(-1, 2), images, image).reshape(-1, 4)
        )
    return replace(labels, images=images, xywh=xywh)


def upright_points(points: Floats, images: Images, image: int) -> Floats:
    """(points, 2) on the upright photo, whose size `images` has. `cut_to_photos` leaves shapes to this."""
    if not images.unrotated[image]:
        return points
    orientation = photos.header(images.paths[image]).orientation
    mirrored = orientation in (6, 7), orientation in (7, 8)
    return np.where(mirrored, images.size[image] - points[:, ::-1], points[:, ::-1])


def _notes(labels: Labels, found: dict[str, Bools]) -> list[Note]:
    names = labels.images.names
    return [
        Note(code, tr(_CHANGES[code], n=rows.sum(), name=names[labels.image[rows.argmax()]]), "warning")
        for code, rows in found.items()
        if rows.any()
    ]
