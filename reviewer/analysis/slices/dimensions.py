"""The ways of dividing boxes into slices, and the words for each."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reviewer.analysis.photo_traits import Traits
from reviewer.core.arrays import Floats, Ints, ratio
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Boxes, Images, Labels

PIXEL_SIDES = (16, 32, 96, 256)
RELATIVE_SIDES = (0.02, 0.05, 0.15, 0.4)
LABELS_PER_IMAGE = (2, 5, 11, 31)
BORDER = 0.01
"""A box that comes within this fraction of an image's edge touches it."""
MOST_FOLDERS = 30


class Group(NamedTuple):
    """Some neighbouring buckets, on which a model might be weak."""

    buckets: range
    sentence: str
    """To translate, with the fields `found`, `others` and `value`."""
    value: str = ""


@dataclass(frozen=True, eq=False)
class Dimension:
    key: str
    title: str
    names: Sequence[str]
    """The name of each bucket."""
    bucket: Callable[[Boxes], Ints]
    """Each box's bucket, or `len(names)` where it is unknown."""
    groups: Sequence[Group]


def dimensions(labels: Labels, traits: Traits | None = None) -> list[Dimension]:
    found = [_size(labels.images), _aspect(), _crowding(labels), _position(labels.images)]
    if traits is not None:
        found += [_brightness(traits.brightness), _blur(traits.sharpness)]
    return [*found, _folder(labels.images)]


def _binned(values: Floats, edges: Sequence[float]) -> Ints:
    """How many edges each value reaches; one more than all of them for NaN."""
    bucket = np.isnan(values).view(np.int8) * np.int8(len(edges) + 1)
    for edge in edges:
        bucket += (values >= edge).view(np.int8)
    return bucket


def _size(images: Images) -> Dimension:
    """By the side of a square of the same area: in pixels or, failing that, relative to the image."""
    relative = bool(images.nominal.any())
    sides = RELATIVE_SIDES if relative else PIXEL_SIDES

    def bucket(boxes: Boxes) -> Ints:
        area = boxes.xywh[:, 2] * boxes.xywh[:, 3]
        if relative:
            area = ratio(area, images.frames.prod(axis=1).take(boxes.image))
        return _binned(area, [side**2 for side in sides])

    numbers = [f"{side:.0%}" if relative else str(side) for side in sides]
    unit = later("{size} of the image's side") if relative else later("{size} px")
    sizes = [tr(unit, size=number) for number in numbers]
    names = [
        tr("Under {size}", size=sizes[0]),
        *(tr(unit, size=f"{low}–{high}") for low, high in pairwise(numbers)),
        tr("{size} or more", size=sizes[-1]),
    ]
    small = later("{found} of boxes under {value} are found, against {others} of larger ones.")
    large = later("{found} of boxes of {value} or more are found, against {others} of smaller ones.")
    groups = [Group(range(n + 1), small, sizes[n]) for n in range(3)] + [Group(range(4, 5), large, sizes[3])]
    return Dimension("size", tr("Box size"), names, bucket, groups)


def _aspect() -> Dimension:
    def bucket(boxes: Boxes) -> Ints:
        width, height = boxes.xywh[:, 2], boxes.xywh[:, 3]
        wide = (2 * width > height).view(np.int8) + (width >= 2 * height).view(np.int8)
        shape: Ints = np.where(boxes.images.nominal.take(boxes.image), np.int8(3), wide)
        return shape

    names = [tr("Tall (1:2 or more)"), tr("Near square"), tr("Wide (2:1 or more)")]
    groups = [
        Group(range(1), later("{found} of tall boxes are found, against {others} of the others.")),
        Group(range(2, 3), later("{found} of wide boxes are found, against {others} of the others.")),
    ]
    return Dimension("aspect", tr("Aspect ratio"), names, bucket, groups)


def _crowding(labels: Labels) -> Dimension:
    limits = LABELS_PER_IMAGE
    of_image = _binned(np.diff(labels.starts).astype(np.float64), limits)
    names = [
        tr("At most one label in the image"),
        *(tr("{low}–{high} labels", low=low, high=high - 1) for low, high in pairwise(limits)),
        tr("{count} labels or more", count=limits[-1]),
    ]
    crowded = later(
        "In images with {value} labels or more, {found} of boxes are found, against {others} elsewhere."
    )
    groups = [Group(range(n + 1, 5), crowded, str(limits[n])) for n in (1, 2, 3)]
    return Dimension("crowding", tr("Crowding"), names, _by_image(of_image), groups)


def _position(images: Images) -> Dimension:
    def bucket(boxes: Boxes) -> Ints:
        off_centre, touching = np.zeros((2, len(boxes)), bool)
        for axis, extents in enumerate(images.frames.T):
            extent, half = extents.take(boxes.image), boxes.xywh[:, axis + 2] / 2
            distance = np.abs(boxes.xywh[:, axis] + half - extent / 2)
            off_centre |= distance > extent / 4
            touching |= distance + half >= extent * (0.5 - BORDER)
        place = np.where(touching, np.int8(2), off_centre.view(np.int8))
        place[np.isnan(extent)] = 3
        return place

    names = [tr("Centre"), tr("Off centre"), tr("Touching the edge")]
    edge = later("{found} of boxes that touch the image's edge are found, against {others} of the others.")
    outer = later("{found} of boxes off centre or at the edge are found, against {others} in the centre.")
    groups = [Group(range(2, 3), edge), Group(range(1, 3), outer)]
    return Dimension("position", tr("Position"), names, bucket, groups)


def _brightness(values: Floats) -> Dimension:
    names = [tr("Darkest quarter of images"), tr("Middle half"), tr("Brightest quarter")]
    dark = later("In the darkest quarter of images, {found} of boxes are found, against {others} elsewhere.")
    light = later(
        "In the brightest quarter of images, {found} of boxes are found, against {others} elsewhere."
    )
    groups = [Group(range(1), dark), Group(range(2, 3), light)]
    return Dimension("brightness", tr("Brightness"), names, _by_image(_quarters(values)), groups)


def _blur(values: Floats) -> Dimension:
    names = [tr("Blurriest quarter of images"), tr("Middle half"), tr("Sharpest quarter")]
    blurry = later(
        "In the blurriest quarter of images, {found} of boxes are found, against {others} elsewhere."
    )
    return Dimension("blur", tr("Blur"), names, _by_image(_quarters(values)), [Group(range(1), blurry)])


def _quarters(values: Floats) -> Ints:
    known = values[~np.isnan(values)]
    low, high = np.quantile(known, [0.25, 0.75]) if len(known) else (0.0, 0.0)
    return _binned(values, [low, np.nextafter(high, np.inf)])


def _folder(images: Images) -> Dimension:
    folders = [name.rpartition("/")[0] for name in images.names]
    sizes = Counter(folders)
    largest = sorted(folder for folder, _ in sizes.most_common(MOST_FOLDERS))
    index = {folder: bucket for bucket, folder in enumerate(largest)}
    of_image = np.array([index.get(folder, len(index)) for folder in folders], np.int8)
    names = [folder or tr("(top folder)") for folder in largest]
    inside = later("In the folder {value}, {found} of boxes are found, against {others} elsewhere.")
    groups = [Group(range(n, n + 1), inside, name) for n, name in enumerate(names)]
    return Dimension("folder", tr("Folder"), [*names, tr("Other folders")], _by_image(of_image), groups)


def _by_image(of_image: Ints) -> Callable[[Boxes], Ints]:
    return lambda boxes: of_image.take(boxes.image)
