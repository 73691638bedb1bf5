"""Masks: polygons stay polygons, and rasters stay runs."""

import math
import os
import struct
from collections.abc import Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Any, Self, cast

import msgspec
import numpy as np

from reviewer.core import cache
from reviewer.core.arrays import Bools, Floats, Ints, Rows, picked
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.lazy import lazy
from reviewer.core.parallel import in_parallel
from reviewer.core.shapes.base import Shape, ShapeColumn
from reviewer.core.shapes.polygons import Rings
from reviewer.core.shapes.run_lengths import MAX_SIDE, Bitmap, Bytes, Runs, decode, encode

NONE, POLYGONS, RASTER, UNPARSED = range(4)
"""What a row's bytes are: nothing; doubles x, y, x, y… with two NaN after each ring; COCO's run-length
string; or the JSON of a COCO `segmentation`, which work on boxes never pays to parse."""

_POINT_BYTES = 16
_SHORTEST_JSON = len("[[1,1,1,1]]")
_AT_ONCE = 2048
"""How many masks are decoded together, so that their runs stay in the processor's cache."""
_Side = Annotated[int, msgspec.Meta(gt=0, le=MAX_SIDE)]


class Raster(msgspec.Struct, gc=False):
    """A mask as COCO's JSON spells its runs."""

    size: tuple[_Side, _Side]
    """Height and width."""
    counts: str | list[Annotated[int, msgspec.Meta(ge=0, le=MAX_SIDE**2)]]


Segmentation = Raster | Sequence[Sequence[float]] | None
_JSON = msgspec.json.Decoder(Raster | list[list[float]] | None, strict=False)


@dataclass(frozen=True, eq=False)
class Masks(ShapeColumn):
    """Rows only point into `buffers`, so that taking and joining them copies no mask."""

    form: Ints
    place: Ints
    """(rows, 3) each row's buffer, and where its bytes start and stop."""
    size: Ints
    """(rows, 2) a raster's width and height."""
    known_area: Floats
    """NaN until `measured`."""
    buffers: tuple[Bytes, ...]
    names: tuple[str, ...]
    """A unique one for each buffer. It stays with the buffer in the cache, and so stands for its content."""

    def __post_init__(self) -> None:
        for column in self._columns:
            column.flags.writeable = False

    @classmethod
    def _packed(cls, form: Any, content: bytes | memoryview, lengths: Ints, size: Any = 0) -> Self:
        stop, count = np.cumsum(lengths), len(lengths)
        return cls(
            np.where(lengths > 0, form, NONE).astype(np.int8),
            np.column_stack([np.zeros(count, np.int64), stop - lengths, stop]),
            np.full((count, 2), size, np.int32),
            np.full(count, np.nan),
            (np.frombuffer(content, np.uint8),),
            (os.urandom(16).hex(),),
        )

    @classmethod
    def blank(cls, count: int) -> Self:
        return cls._packed(NONE, b"", np.zeros(count, np.int64))

    @classmethod
    def from_coco(cls, values: Sequence[Segmentation]) -> Self:
        """Polygons with absurd numbers give a row with no mask."""
        rasters = [value for value in values if isinstance(value, Raster)]
        strings = [raster.counts for raster in rasters]
        sides = np.fromiter(chain.from_iterable([raster.size for raster in rasters]), np.int32).reshape(-1, 2)
        with suppress(TypeError, UnicodeError):  # Results are all strings, and need no step for each.
            if len(rasters) == len(values):
                content = "".join(cast(list[str], strings)).encode("ascii")
                return cls._packed(RASTER, content, _lengths(strings), sides[:, ::-1])
        pieces = [_string(value) if isinstance(value, Raster) else _doubles(value or ()) for value in values]
        size, form = np.zeros((len(values), 2), np.int32), np.full(len(values), POLYGONS)
        if rasters:
            rows = [row for row, value in enumerate(values) if isinstance(value, Raster)]
            size[rows], form[rows] = sides[:, ::-1], RASTER
        return cls._packed(form, b"".join(pieces), _lengths(pieces), size)

    @classmethod
    def from_strings(cls, content: bytes, spans: Ints, size: Ints, area: Floats) -> Self:
        """Rasters whose run-length strings lie in `content`, between (rows, 2) starts and stops."""
        masks = cls._packed(RASTER, content, spans[:, 1] - spans[:, 0], size)
        return replace(masks, place=np.column_stack([masks.place[:, 0], spans]), known_area=area)

    @classmethod
    def from_json(cls, texts: Sequence[msgspec.Raw]) -> Self:
        lengths = _lengths(texts)
        return cls._packed(np.where(lengths < _SHORTEST_JSON, NONE, UNPARSED), b"".join(texts), lengths)

    @classmethod
    def from_rings(cls, rings: Rings, count: int) -> Self:
        pairs = np.ascontiguousarray(rings.points, np.float64).view(np.complex128).ravel()
        points = np.insert(pairs, np.cumsum(rings.counts), complex(math.nan, math.nan))
        lengths = np.bincount(rings.owner, rings.counts + 1, count).astype(np.int64) * _POINT_BYTES
        area = np.where(lengths > 0, rings.area(count), np.nan)
        return replace(cls._packed(POLYGONS, points.data, lengths), known_area=area)

    @classmethod
    def of(cls, records: Sequence[Shape]) -> Self:
        return cls.from_coco([Raster(r.size[::-1], r.runs) if r.runs else r.polygons for r in records])

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        buffers = {name: buffer for p in parts for name, buffer in zip(p.names, p.buffers, strict=True)}
        number = {key: at for at, key in enumerate(buffers)}
        form, place, size, area = map(np.concatenate, zip(*(part._columns for part in parts), strict=True))
        moved = [np.array([number[name] for name in p.names])[p.place[:, 0]] for p in parts]
        place[:, 0] = np.concatenate(moved)
        return cls(form, place, size, area, tuple(buffers.values()), tuple(buffers))

    @property
    def present(self) -> Bools:
        """Until it is `parsed`, a row that cannot be read counts too."""
        return np.not_equal(self.form, NONE)

    @property
    def rasters(self) -> Bools:
        """Which rows are runs, and not polygons. It parses none."""
        rasters = np.equal(self.form, RASTER)
        for number, buffer in enumerate(self.buffers if (self.form == UNPARSED).any() else ()):
            rows = np.flatnonzero((self.form == UNPARSED) & (self.place[:, 0] == number))
            rasters[rows] = buffer[self.place[rows, 1]] == ord("{")
        return rasters

    def __len__(self) -> int:
        return len(self.form)

    def take(self, rows: Rows) -> Self:
        source = vars(self).get("_parsed", self)
        form, place, size, area = (picked(column, rows) for column in source._columns)
        return type(self)(form, place, size, area, source.buffers, source.names)

    def put(self, rows: Ints, masks: Self) -> Self:
        """With `masks` in place of some rising rows."""
        if len(rows) in (0, len(self)):
            return masks if len(rows) else self
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(rows))
        return self.concat([self, masks]).take(order)

    def key(self, rows: Rows) -> tuple[object, ...]:
        """The part of a cache key that stands for some rows. It reads none of their bytes."""
        return self.names, cache.digest(picked(column, rows) for column in (self.form, self.place, self.size))

    def readable(self) -> Bools:
        """`present`, once `parsed`. For a large column that is cached, and need not be parsed again."""
        if (self.form == UNPARSED).sum() < _AT_ONCE:
            return self.parsed().present
        return cache.kept(
            cache.entry("readable", self.key(slice(None))), np.ndarray, lambda: self.parsed().present
        )

    def parsed(self) -> "Masks":
        """With every row as polygons, a raster or none."""
        return self._parsed if (self.form == UNPARSED).any() else self

    def rings(self) -> Rings:
        """The polygons, of the rows that have any."""
        masks = self.parsed()
        rows = np.flatnonzero(masks.form == POLYGONS)
        content, first = masks._joined(rows)
        points = content.view(np.float64).reshape(-1, 2)
        ends = np.isnan(points[:, 0])
        stops = np.flatnonzero(ends)
        owner = rows[np.searchsorted(first, stops * _POINT_BYTES, "right") - 1]
        return Rings(points.compress(~ends, axis=0), np.diff(stops, prepend=-1) - 1, owner)

    def quadrilaterals(self) -> Floats:
        """(rows, 4, 2) the masks that are one polygon of four points; NaN for the others."""
        return self.rings().quadrilaterals(len(self))

    def runs(self, sizes: Ints) -> Runs:
        """Each mask's pixels in a raster of (rows, 2) `sizes`, to which one of another size is stretched."""
        masks = self.parsed()
        rasters, polygons = masks.form == RASTER, np.flatnonzero(masks.form == POLYGONS)
        fits = (masks.size[:, 0] == sizes[:, 0]) & (masks.size[:, 1] == sizes[:, 1])
        rows = np.flatnonzero(rasters & fits)
        parts = [(rows, masks._decoded(rows)[0])] if len(rows) else []
        if len(polygons):
            parts.append((polygons, masks.take(polygons).rings().rasterised(sizes[polygons])))
        for row in np.flatnonzero(rasters & ~fits).tolist():
            bitmap = masks.bitmap(row).resampled(sizes[row] / masks.size[row], np.zeros(2), sizes[row])
            parts.append((np.array([row]), bitmap.runs(sizes[row])))
        return Runs.gathered(parts, len(self))

    def bitmap(self, row: int, size: Sequence[int] | None = None) -> Bitmap:
        """One row's pixels, in an image of this width and height; by default in its own raster."""
        mask = self._only(row)
        own = mask.size if mask.form[0] == RASTER else np.full((1, 2), MAX_SIDE)
        sizes = own if size is None else np.array([size])
        return Bitmap.of(mask.runs(sizes), int(sizes[0, 1]))

    def damaged(self) -> Bools:
        """The rasters whose runs do not fit their size. They have no pixels."""
        rows, damaged = np.flatnonzero(self.form == RASTER), np.zeros(len(self), bool)
        for part in _parts(rows):
            damaged[part] = self._decoded(part)[1]
        return damaged

    def measured(self) -> tuple[Self, Floats]:
        """These masks knowing their areas, and their `bounds`."""
        boxes, area = self._measure()
        return replace(self, known_area=area), boxes

    def bounds(self) -> Floats:
        return self._measure()[0]

    def area(self) -> Floats:
        area, rows = self.known_area.copy(), np.flatnonzero(np.isnan(self.known_area) & self.present)
        if len(rows):
            area[rows] = self.take(rows)._measure()[1]
        return area

    def transformed(self, scale: Floats, offset: Floats, frames: Floats) -> "Masks":
        """A raster is cut to its frame, and keeps its size where that is NaN."""
        masks = self.parsed()
        polygons, rows = np.flatnonzero(masks.form == POLYGONS), np.flatnonzero(masks.form == RASTER)
        content, first = masks._joined(polygons)
        lengths = np.diff(first)
        points = scale[polygons].repeat(lengths // _POINT_BYTES, axis=0).ravel()
        points *= content.view(np.float64)
        if offset.any():
            points += offset[polygons].repeat(lengths // _POINT_BYTES, axis=0).ravel()
        area = masks.known_area[polygons] * np.abs(scale[polygons].prod(axis=1))
        moved = masks.put(polygons, replace(self._packed(POLYGONS, points.data, lengths), known_area=area))
        sizes = np.where(np.isnan(frames[rows]), masks.size[rows], np.ceil(frames[rows]).clip(1, MAX_SIDE))
        changed = ((sizes != masks.size[rows]) | (scale[rows] != 1) | (offset[rows] != 0)).any(axis=1)
        rasters = []
        for at, size in zip(rows[changed].tolist(), sizes[changed].astype(int).tolist(), strict=True):
            bitmap = masks.bitmap(at).resampled(scale[at], offset[at], size)
            rasters.append(Raster((size[1], size[0]), bitmap.encoded(size)))
        return moved.put(rows[changed], self.from_coco(rasters).measured()[0])

    def outline(self, row: int) -> list[Floats]:
        """A raster's lines run through the centres of its outermost pixels, and around its holes."""
        mask = self._only(row)
        if mask.form[0] != RASTER:
            rings = mask.rings()
            return np.split(rings.points, rings.heads)[1:]
        import cv2

        left, top, pixels = mask.bitmap(0)
        framed = np.ascontiguousarray(np.pad(pixels, 1), np.uint8)
        lines = cv2.findContours(framed, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [line[:, 0].astype(np.float64) + np.array([left, top]) - 0.5 for line in lines]

    def record(self, row: int) -> dict[str, Any]:
        mask = self._only(row)
        if mask.form[0] == RASTER:
            return {"runs": bytes(mask._pieces(slice(1))[0]).decode(), "size": tuple(mask.size[0].tolist())}
        polygons = tuple(tuple(ring.ravel().tolist()) for ring in mask.outline(0))
        return {"polygons": polygons} if polygons else {}

    @property
    def _columns(self) -> tuple[Ints, Ints, Ints, Floats]:
        return self.form, self.place, self.size, self.known_area

    @lazy
    def _parsed(self) -> "Masks":
        rows = np.flatnonzero(self.form == UNPARSED)
        parts = [self.from_coco(list(map(_segmentation, self._pieces(part)))) for part in _parts(rows)]
        parsed = self.concat(parts)
        return self.put(rows, replace(parsed, form=np.where(parsed.damaged(), NONE, parsed.form)))

    def _only(self, row: int) -> "Masks":
        return self.take(np.array([row])).parsed()

    def _pieces(self, rows: Rows) -> list[memoryview]:
        numbers, starts, stops = picked(self.place, rows).T.tolist()
        views = {number: self.buffers[number].data for number in set(numbers)}
        return [views[n][start:stop] for n, start, stop in zip(numbers, starts, stops, strict=True)]

    def _joined(self, rows: Ints) -> tuple[Bytes, Ints]:
        """Some rows' bytes, and where each row's start, with their number last."""
        first = np.append(0, np.cumsum(self.place[rows, 2] - self.place[rows, 1]))
        return np.frombuffer(b"".join(self._pieces(rows)), np.uint8), first

    def _decoded(self, rows: Ints) -> tuple[Runs, Bools]:
        return decode(*self._joined(rows), self.size[rows, 0] * self.size[rows, 1])

    def _measure(self) -> tuple[Floats, Floats]:
        """The bounds and the areas. A polygon's are those of its vertices, and not of its pixels."""
        masks = self.parsed()
        rings, rasters = masks.rings(), np.flatnonzero(masks.form == RASTER)
        boxes, area = rings.bounds(len(self)), np.where(masks.present, rings.area(len(self)), np.nan)

        def measure(rows: Ints) -> None:
            runs = masks._decoded(rows)[0]
            boxes[rows], area[rows] = runs.bounds(masks.size[rows, 1]), runs.area()

        in_parallel(measure, _parts(rasters))
        return boxes, area


def _parts(rows: Ints) -> list[Ints]:
    return [rows[first : first + _AT_ONCE] for first in range(0, len(rows), _AT_ONCE)]


def _lengths(pieces: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, pieces), np.int64, len(pieces))


def _segmentation(text: memoryview) -> Segmentation:
    try:
        value: Segmentation = _JSON.decode(text)
    except (msgspec.MsgspecError, ValueError):
        return None
    return value


def _string(raster: Raster) -> bytes:
    counts = raster.counts
    return (counts if isinstance(counts, str) else encode(np.array(counts, np.int64))).encode()


def _doubles(polygons: Sequence[Sequence[float]]) -> bytes:
    values: list[float] = []
    for ring in polygons:
        if len(ring) % 2 or not math.hypot(*ring) < MAX_COORDINATE:
            return b""
        if ring:
            values += ring
            values += math.nan, math.nan
    return struct.pack(f"{len(values)}d", *values)
