"""Keypoints, and the skeletons that name and join them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np

from reviewer.core.arrays import Bools, Floats, Ints, Rows, picked
from reviewer.core.shapes.base import Shape, ShapeColumn

BOX_SHARE = 0.53
"""The share of its box that a person typically covers. OKS needs an area, and most formats give none."""

_PAIRED = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_COCO_NAMES = ("nose", *(f"{side}_{part}" for part in _PAIRED for side in ("left", "right")))
_COCO_SIGMAS = (0.026, *(s / 1000 for s in (25, 35, 79, 72, 62, 107, 87, 89) for _ in range(2)))
_COCO_EDGES = (
    *((0, 1), (0, 2), (1, 2), (1, 3), (2, 4), (3, 5), (4, 6), (5, 6), (5, 7), (6, 8), (7, 9), (8, 10)),
    *((5, 11), (6, 12), (11, 12), (11, 13), (12, 14), (13, 15), (14, 16)),
)


@dataclass(frozen=True)
class Skeleton:
    name: str
    """That of the class that it is declared for, or "" if it serves all."""
    names: tuple[str, ...]
    """Of the points."""
    edges: tuple[tuple[int, int], ...]
    """The points that a limb joins, counted from 0."""
    sigmas: tuple[float, ...]
    """OKS's tolerance for each point, as a share of the object's side."""

    @classmethod
    def of(
        cls,
        count: int,
        name: str = "",
        names: Sequence[str] = (),
        edges: Sequence[tuple[int, int]] = (),
        sigmas: Sequence[float] = (),
    ) -> Self:
        """What is not given is COCO's for 17 points. Other points are numbered, with sigma 1 / count."""
        human = count == len(_COCO_NAMES)
        if len(names) != count:
            names = _COCO_NAMES if human else [str(point + 1) for point in range(count)]
        if len(sigmas) != count:
            sigmas = _COCO_SIGMAS if human else [1 / count] * count
        joined = tuple((a, b) for a, b in edges if 0 <= min(a, b) <= max(a, b) < count)
        return cls(name, tuple(names), joined or _COCO_EDGES * (tuple(names) == _COCO_NAMES), tuple(sigmas))


@dataclass(frozen=True, eq=False)
class Keypoints(ShapeColumn):
    points: Floats
    """(rows, most points, 3) x, y and v; zeros past a row's own. A label's point with v ≤ 0 is unlabelled."""
    skeleton: Ints
    """Each row's place in `skeletons`, or -1 if it has no keypoints."""
    skeletons: tuple[Skeleton, ...]
    area_share: float = BOX_SHARE
    """Turns a label's `area` into the object's. It is 1 where the file states areas."""

    def __post_init__(self) -> None:
        self.points.flags.writeable = self.skeleton.flags.writeable = False

    @classmethod
    def blank(cls, count: int) -> Self:
        return cls(np.zeros((count, 0, 3)), np.full(count, -1), ())

    @classmethod
    def from_lists(
        cls, lists: Sequence[Sequence[float]], names: Sequence[str], known: Sequence[Skeleton] = ()
    ) -> Self:
        """From x, y, v, x, y, v… and the name of a skeleton, for each row."""
        keys = [(name, len(values) // 3) for name, values in zip(names, lists, strict=True)]
        skeletons = {(skeleton.name, len(skeleton.names)): skeleton for skeleton in known}
        for name, count in dict.fromkeys(keys):
            if count and (name, count) not in skeletons:
                usual = skeletons.get(("", count)) or Skeleton.of(count)
                skeletons[name, count] = replace(usual, name=name)
        place = {key: at for at, key in enumerate(skeletons)}
        lengths = np.fromiter(map(len, lists), np.int64, len(lists))
        points = np.zeros((len(lists), lengths.max(initial=0)))
        points[np.arange(points.shape[1]) < lengths[:, None]] = np.fromiter(chain.from_iterable(lists), float)
        skeleton = np.array([place.get(key, -1) for key in keys], np.int64)
        return cls(points.reshape(len(lists), points.shape[1] // 3, 3), skeleton, tuple(skeletons.values()))

    @classmethod
    def of(cls, records: Sequence[Shape], known: Sequence[Skeleton] = ()) -> Self:
        return cls.from_lists([r.keypoints for r in records], [r.skeleton for r in records], known)

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        skeletons = tuple(dict.fromkeys(skeleton for part in parts for skeleton in part.skeletons))
        width = max(part.points.shape[1] for part in parts)
        return cls(
            np.concatenate([part.padded(width) for part in parts]),
            np.concatenate([np.array([*map(skeletons.index, p.skeletons), -1])[p.skeleton] for p in parts]),
            skeletons,
            next((part.area_share for part in parts if part.skeletons), BOX_SHARE),
        )

    def padded(self, width: int) -> Floats:
        """`points`, with room for at least so many."""
        missing = width - self.points.shape[1]
        return np.pad(self.points, ((0, 0), (0, missing), (0, 0))) if missing > 0 else self.points

    @property
    def present(self) -> Bools:
        return self.skeleton >= 0

    @property
    def counts(self) -> Ints:
        """How many points each row's skeleton has."""
        return np.array([*(len(skeleton.names) for skeleton in self.skeletons), 0])[self.skeleton]

    @property
    def labelled(self) -> Bools:
        """(rows, most points)"""
        return self.points[:, :, 2] > 0

    def __len__(self) -> int:
        return len(self.points)

    def take(self, rows: Rows) -> Self:
        return replace(self, points=picked(self.points, rows), skeleton=picked(self.skeleton, rows))

    def bounds(self, *, unlabelled: bool = False) -> Floats:
        """Around the points with v > 0; or the `unlabelled` too, as pycocotools bounds a prediction."""
        used = np.arange(self.points.shape[1]) < self.counts[:, None] if unlabelled else self.labelled
        points = np.ascontiguousarray(self.points[:, :, :2].transpose(1, 2, 0))
        if not used.all():
            points = np.where(used.T[:, None], points, np.nan)
        low = np.fmin.reduce(points, initial=np.nan)
        return np.concatenate([low, np.fmax.reduce(points, initial=np.nan) - low]).T

    def area(self) -> Floats:
        boxes = self.bounds()
        return boxes[:, 2] * boxes[:, 3]

    def transformed(self, scale: Floats, offset: Floats, frames: Floats) -> Self:
        """A point that is all zeros, as files spell an unlabelled one, stays so."""
        points = self.points.copy()
        points[:, :, :2] = points[:, :, :2] * scale[:, None] + offset[:, None]
        return replace(self, points=points * self.points.any(axis=2, keepdims=True))

    def outline(self, row: int) -> list[Floats]:
        """The limbs whose two ends have v > 0."""
        edges = self.skeletons[self.skeleton[row]].edges if self.skeleton[row] >= 0 else ()
        limbs = (self.points[row, list(edge)] for edge in edges)
        return [limb[:, :2] for limb in limbs if limb[:, 2].min() > 0]

    def record(self, row: int) -> dict[str, Any]:
        if self.skeleton[row] < 0:
            return {}
        skeleton = self.skeletons[self.skeleton[row]]
        values = self.points[row, : len(skeleton.names)].ravel().tolist()
        return {"keypoints": tuple(values), "skeleton": skeleton.name}
