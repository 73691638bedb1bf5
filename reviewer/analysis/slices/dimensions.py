"""The ways of dividing boxes into slices, and the words for each."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from reviewer.analysis.photo_traits import Traits
from reviewer.analysis.slices.facets import Facet, file_facets
from reviewer.analysis.slices.leakage import LEAKED
from reviewer.core.arrays import Floats, Ints, ratio
from reviewer.core.i18n import later, tr
from reviewer.core.shapes.editing import VISIBLE
from reviewer.core.tables import Boxes, Images, Labels
from reviewer.metrics.overlap.keypoints import keypoints_of
from reviewer.metrics.overlap.rotated import rotated_of

PIXEL_SIDES = (16, 32, 96, 256)
RELATIVE_SIDES = (0.02, 0.05, 0.15, 0.4)
LABELS_PER_IMAGE = (2, 5, 11, 31)
ANGLES = (15, 30)
BORDER = 0.01
"""A box that comes within this fraction of an image's edge touches it."""
MOST_FOLDERS = 30
MOST_FACETS = 60
"""Each ranks the predictions anew. Those past this many are still filters."""


class Group(NamedTuple):
    """Some neighbouring buckets, on which a model might be weak."""

    buckets: range
    sentence: str
    """To translate, with the fields `found`, `others` and `value`, and those of `terms`."""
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
    facet: Facet | None = None
    """Where its buckets, but for the last, are named groups."""

    @property
    def of_objects(self) -> bool:
        """Its groups are of chosen objects, which leaves no fair share of the FPs, and so no AP."""
        return bool(self.facet and self.facet.objects)

    @property
    def of_labels(self) -> bool:
        """No FP is in any of its buckets."""
        return bool(self.facet and self.facet.objects and self.facet.objects.predictions is None)


def dimensions(
    labels: Labels, traits: Traits | None = None, shape: str = "box", facets: Sequence[Facet] | None = None
) -> list[Dimension]:
    """Rotated boxes are measured along their own sides, and other shapes by their upright box.

    Without `facets`, it takes those that the files give.
    """
    found = [_size(labels.images, rotated=shape == "rotated")]
    found += [_elongation(), _angle()] if shape == "rotated" else [_aspect()]
    found += [_labelled_keypoints()] if shape == "keypoints" else []
    found += [_crowding(labels), _position(labels.images)]
    if traits is not None:
        found += [_brightness(traits.brightness), _blur(traits.sharpness)]
    named = islice(file_facets(labels) if facets is None else facets, MOST_FACETS)
    return [*found, _folder(labels.images), *map(_named, named)]


def _binned(values: Floats, edges: Sequence[float]) -> Ints:
    """How many edges each value reaches; one more than all of them for NaN."""
    bucket = np.isnan(values).view(np.int8) * np.int8(len(edges) + 1)
    for edge in edges:
        bucket += (values >= edge).view(np.int8)
    return bucket


def _size(images: Images, *, rotated: bool) -> Dimension:
    """By the side of a square of the same area: in pixels or, failing that, relative to the image."""
    relative = bool(images.nominal.any())
    sides = RELATIVE_SIDES if relative else PIXEL_SIDES

    def bucket(boxes: Boxes) -> Ints:
        area = rotated_of(boxes, slice(None)).area() if rotated else boxes.xywh[:, 2] * boxes.xywh[:, 3]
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
    small = later("{found} of {shapes} under {value} are found, against {others} of larger ones.")
    large = later("{found} of {shapes} of {value} or more are found, against {others} of smaller ones.")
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
        Group(range(1), later("{found} of tall {shapes} are found, against {others} of the others.")),
        Group(range(2, 3), later("{found} of wide {shapes} are found, against {others} of the others.")),
    ]
    return Dimension("aspect", tr("Aspect ratio"), names, bucket, groups)


def _edges(boxes: Boxes) -> Floats:
    """(x and y, 2 sides, rows) a rotated box's mean opposite edges; NaN where they are not in pixels."""
    a, b, c, d = rotated_of(boxes, slice(None)).corners.transpose(1, 2, 0)
    return np.where(
        boxes.images.nominal.take(boxes.image), np.nan, np.stack([b - a + c - d, d - a + c - b], 1) / 2
    )


def _elongation() -> Dimension:
    def bucket(boxes: Boxes) -> Ints:
        short, long = np.sort(np.hypot(*_edges(boxes)), axis=0)
        return _binned(long / np.maximum(short, 1e-9), (2, 4))

    names = [tr("Near square"), tr("Long (2:1 to 4:1)"), tr("Very long (4:1 or more)")]
    long = later(
        "{found} of {shapes} with sides of {value} or more are found, against {others} of the others."
    )
    groups = [Group(range(1, 3), long, "2:1"), Group(range(2, 3), long, "4:1")]
    return Dimension("aspect", tr("Aspect ratio"), names, bucket, groups)


def _angle() -> Dimension:
    """From the nearest of the image's axes, which needs no choice of a square's long side."""

    def bucket(boxes: Boxes) -> Ints:
        least, most = np.sort(np.abs(_edges(boxes)[:, 0]), axis=0)
        return _binned(np.degrees(np.arctan2(least, most)), ANGLES)

    names = [tr("Within {angle}° of an axis", angle=ANGLES[0])]
    names += [tr("Turned {low}–{high}°", low=low, high=high) for low, high in pairwise((*ANGLES, 45))]
    turned = later(
        "{found} of {shapes} turned by {value}° or more are found, against {others} of the others."
    )
    groups = [Group(range(n + 1, 3), turned, str(angle)) for n, angle in enumerate(ANGLES)]
    return Dimension("angle", tr("Angle"), names, bucket, groups)


def _labelled_keypoints() -> Dimension:
    """By their share of the skeleton. Of a prediction's, those count that accepting it would label."""

    def bucket(boxes: Boxes) -> Ints:
        poses = keypoints_of(boxes, np.arange(len(boxes)))
        shown = poses.labelled if isinstance(boxes, Labels) else poses.points[:, :, 2] >= VISIBLE
        return _binned(ratio(shown.sum(axis=1), poses.counts), (1 / 3, 2 / 3))

    names = [tr("Under a third"), tr("One to two thirds"), tr("Two thirds or more")]
    few = later(
        "{found} of poses with under {value} of their keypoints are found, against {others} of the others."
    )
    groups = [Group(range(1), few, "1/3"), Group(range(2), few, "2/3")]
    return Dimension("keypoints", tr("Labelled keypoints"), names, bucket, groups)


def _crowding(labels: Labels) -> Dimension:
    limits = LABELS_PER_IMAGE
    of_image = _binned(np.diff(labels.starts).astype(np.float64), limits)
    names = [
        tr("At most one label in the image"),
        *(tr("{low}–{high} labels", low=low, high=high - 1) for low, high in pairwise(limits)),
        tr("{count} labels or more", count=limits[-1]),
    ]
    crowded = later(
        "In images with {value} labels or more, {found} of {shapes} are found, against {others} elsewhere."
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
    edge = later("{found} of {shapes} that touch the image's edge are found, against {others} of the others.")
    outer = later("{found} of {shapes} off centre or at the edge are found, against {others} in the centre.")
    groups = [Group(range(2, 3), edge), Group(range(1, 3), outer)]
    return Dimension("position", tr("Position"), names, bucket, groups)


def _brightness(values: Floats) -> Dimension:
    names = [tr("Darkest quarter of images"), tr("Middle half"), tr("Brightest quarter")]
    dark = later(
        "In the darkest quarter of images, {found} of {shapes} are found, against {others} elsewhere."
    )
    light = later(
        "In the brightest quarter of images, {found} of {shapes} are found, against {others} elsewhere."
    )
    groups = [Group(range(1), dark), Group(range(2, 3), light)]
    return Dimension("brightness", tr("Brightness"), names, _by_image(_quarters(values)), groups)


def _blur(values: Floats) -> Dimension:
    names = [tr("Blurriest quarter of images"), tr("Middle half"), tr("Sharpest quarter")]
    blurry = later(
        "In the blurriest quarter of images, {found} of {shapes} are found, against {others} elsewhere."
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
    inside = later("In the folder {value}, {found} of {shapes} are found, against {others} elsewhere.")
    groups = [Group(range(n, n + 1), inside, name) for n, name in enumerate(names)]
    return Dimension("folder", tr("Folder"), [*names, tr("Other folders")], _by_image(of_image), groups)


def _named(facet: Facet) -> Dimension:
    """The last bucket holds the rest. Errors that somebody picked out are weak for that reason alone."""
    values, objects, rest = facet.values, facet.objects, len(facet.values)
    codes = np.append(np.where(facet.codes < 0, rest, facet.codes), rest).astype(np.int8)

    def bucket(boxes: Boxes) -> Ints:
        if objects is None:
            return codes.take(boxes.image)
        if isinstance(boxes, Labels):
            return codes.take(boxes.ids, mode="clip")
        if (picked := objects.predictions) is None:
            return np.full(len(boxes), rest + 1, np.int8)
        found, rows = np.ones(len(boxes), np.int8), np.flatnonzero(np.isin(boxes.ids, picked.ids))
        # Another run has the same ids for other boxes.
        found[rows] = (boxes.xywh[rows] != picked.xywh[picked.rows(boxes.ids[rows])]).any(axis=1)
        return found

    if objects is None:
        sentence = later(
            "In the images of “{value}”, {found} of {shapes} are found, against {others} elsewhere."
        )
    else:
        sentence = later("{found} of {shapes} with “{value}” are found, against {others} of the others.")
    subject = facet.key.partition(".")[2] or facet.title
    spelt = [tr("{dimension}: {name}", dimension=subject, name=value) for value in values]
    if facet.key == "family":
        sentence = later(
            "In images named {value}, {found} of {shapes} are found, against {others} elsewhere."
        )
        spelt = list(values)
    groups = [Group(range(n, n + 1), sentence, value) for n, value in enumerate(spelt)]
    others = tr("All others") if rest > 1 else tr("All but {name}", name=values[0])
    biased = objects is not None and objects.predictions is not None
    judged = () if biased or facet.key == LEAKED else groups  # Leakage has a finding of its own.
    return Dimension(facet.key, facet.title, [*map(facet.name, values), others], bucket, judged, facet)


def _by_image(of_image: Ints) -> Callable[[Boxes], Ints]:
    return lambda boxes: of_image.take(boxes.image)
