"""Which shapes an image's label file can hold, and turning a shape into one of them."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewer.core.arrays import Bools, Floats
from reviewer.core.errors import InputError
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.shapes import SHAPES, Shape, Skeleton
from reviewer.core.shapes.editing import (
    as_rotated,
    bitmap_of,
    bounds,
    flat,
    stretched,
    transformed,
    with_points,
)
from reviewer.core.shapes.rectangles import EXACT, enclosing, is_rectangle
from reviewer.core.shapes.rings import clipped, one_ring, traced
from reviewer.formats.options.inputs import ANGLED
from reviewer.formats.parsing.edits import outline
from reviewer.formats.split import Split

_KINDS = ("box", "rotated", "mask", "raster", "keypoints")
_SLACK = 0.01
"""How far outside its image Ultralytics lets a point lie, as a share of the image."""


@dataclass(frozen=True)
class Capacity:
    split: Split
    image: int
    holds: frozenset[str]
    """Of `_KINDS`, where "mask" is a polygon."""
    needs: frozenset[str]
    """The kinds that a new label must have, since the file's others do."""

    @classmethod
    def of(cls, split: Split, image: int) -> Self:
        rules, labels = split.rules, split.labels
        columns = labels.shapes.columns if labels.shapes else {}
        used, needs = frozenset(columns), split.usual_shapes if rules.alike else frozenset[str]()
        if rules.alike and rules.per_image:  # A row of another kind would spoil the file.
            rows = labels.in_image(image)
            own = frozenset(name for name, column in columns.items() if column.take(rows).present.any())
            used = needs = own if rows.stop > rows.start else needs
            if "mask" in own and not columns["mask"].take(rows).present.all():  # It has boxes already.
                needs -= {"mask"}
        elif split.has_rasters:
            used |= {"raster"}
        return cls(split, image, rules.shapes | used, needs if "box" in rules.shapes else rules.shapes)

    @property
    def drawable(self) -> tuple[str, ...]:
        """An upright box is drawable unless it would be saved as a mask."""
        kinds = self.holds - {"box"} if "mask" in self.needs else self.holds | {"box"}
        return tuple(kind for kind in _KINDS if kind in kinds)

    def completed(self, kinds: dict[str, Shape], box: Box, name: str) -> dict[str, Shape]:
        """A new label's `parts` with all that it `needs`: its box's corners, or unlabelled keypoints."""
        corners = kinds["rotated"].corners if "rotated" in kinds else tuple(outline(box))
        blanks = {"rotated": Shape(corners), "mask": Shape(polygons=(corners,))}
        if "keypoints" in self.needs and (skeleton := self._skeleton(name)):
            blanks["keypoints"] = Shape(keypoints=(0.0,) * 3 * len(skeleton.names), skeleton=skeleton.name)
        return {kind: blank for kind, blank in blanks.items() if kind in self.needs} | kinds

    def held(self, kind: str, part: Shape, name: str) -> tuple[str, Shape]:
        """One of the `parts` of a label of the class `name` as the file would hold it, with its kind."""
        if kind == "rotated":
            kind, part = self._rotated(part)
        elif kind == "mask" and "mask" not in self.holds and (rotated := as_rotated(part)):
            kind, part = self._rotated(rotated) if "rotated" in self.holds else (kind, part)
        if kind not in self.holds:
            text = tr("This label file cannot store this kind of shape: {shape}.", shape=tr(SHAPES[kind]))
            raise InputError(text)
        if kind != "rotated":
            part = self._mask(part) if kind == "mask" else self.posed(self._keypoints(part), name)
        return kind, part if kind == "rotated" and self._only_rectangles else self.rounded(part)

    def rounded(self, shape: Shape) -> Shape:
        """In whole pixels, if the file has only those."""
        return with_points(shape, lambda at: np.floor(at + 0.5)) if self.split.is_whole(self.image) else shape

    def posed(self, pose: Shape, name: str) -> Shape:
        """Keypoints under the skeleton of the class `name`."""
        count = len(pose.keypoints) // 3
        if (skeleton := self._skeleton(name, count)) is None or len(skeleton.names) != count:
            raise InputError(tr("The class “{name}” has no skeleton of {n} keypoints.", name=name, n=count))
        return replace(pose, skeleton=skeleton.name)

    def box_of(self, shape: Shape) -> Box:
        """The box that reading the file would derive from a shape."""
        x, y, width, height = bounds(shape)
        short = bool(shape.runs) and self.split.rules.raster_corners
        return x, y, width - short, height - short

    def refitted(self, shape: Shape, old: Box, new: Box) -> Shape:
        """A shape that had the box `old`, stretched to have `new`."""
        if shape.runs and self.split.rules.raster_corners:
            old, new = (
                (int(x), int(y), int(x + w) - int(x) + 1, int(y + h) - int(y) + 1)
                for x, y, w, h in (old, new)
            )
        return stretched(shape, old, new)

    @property
    def _only_rectangles(self) -> bool:
        return self.split.rules.rectangles or self.split.origin.style.layout in ANGLED

    @property
    def limit(self) -> tuple[float, float] | None:
        """The image's width and height, if the file has fractions of them."""
        fractions = self.split.rules.bare_rows and self.split.origin.style.units == "fractions"
        return self.split.images.frame(self.image) if fractions else None

    def _rotated(self, part: Shape) -> tuple[str, Shape]:
        corners = np.reshape(part.corners, (4, 2))
        bent = self._only_rectangles and not is_rectangle(corners, EXACT)
        if (bent or "rotated" not in self.holds) and "mask" in self.holds:
            return "mask", Shape(polygons=(part.corners,))
        part = Shape(flat(enclosing(corners))) if bent else part
        limit, box, style = self.limit, bounds(part), self.split.origin.style
        if limit and "rotated" in self.holds and self.split.rules.fit_box(style, box, limit) != box:
            raise InputError(tr("A rotated box must fit its image, and have its centre inside it."))
        return "rotated", part

    def _mask(self, part: Shape) -> Shape:
        frame = self.split.images.frame(self.image)
        if part.runs and frame and part.size != tuple(map(math.ceil, frame)):
            part = transformed(part, np.divide(frame, part.size), np.zeros(2), frame)
        if part.runs and "raster" in self.holds and frame:
            return part
        rings = (
            traced(bitmap_of(part)) if part.runs else [np.reshape(ring, (-1, 2)) for ring in part.polygons]
        )
        if limit := self.limit:
            rings = [clipped(ring, limit) if _outside(ring, limit).any() else ring for ring in rings]
        if not (rings := [ring for ring in rings if len(ring) > 2]):
            raise InputError(tr("A mask must lie at least partly inside its image."))
        several = self.split.rules.several_rings and not part.runs
        return Shape(polygons=tuple(map(flat, rings if several else [one_ring(rings)])))

    def _keypoints(self, part: Shape) -> Shape:
        points, style = np.reshape(part.keypoints, (-1, 3)), self.split.origin.style
        if style.keypoints and style.keypoints[1] == 2:  # Only its place says that one is unlabelled.
            points[:, 2] = 2.0 * (points[:, 2] > 0)
            points[points[:, 2] > 0] = points[points[:, 2] > 0].clip(0)
        if limit := self.limit:
            stray = _outside(points[:, :2], limit) & (points[:, 2] > 0)
            points[stray, :2] = points[stray, :2].clip(0, limit)
        return replace(part, keypoints=flat(points))

    def _skeleton(self, name: str, count: int = 0) -> Skeleton | None:
        """The class's own; else, where keypoints are only numbers beside a box, one of `count` points."""
        shapes = self.split.labels.shapes
        known = shapes.skeletons if shapes else ()
        shared = known if "keypoints" in self.split.rules.beside else ()
        fitting = (skeleton for skeleton in shared if count in (0, len(skeleton.names)))
        return next((skeleton for skeleton in known if skeleton.name == name), next(fitting, None))


def _outside(points: Floats, frame: tuple[float, float]) -> Bools:
    return np.asarray((np.abs(points / frame - 0.5) > 0.5 + 0.9 * _SLACK).any(axis=1))
