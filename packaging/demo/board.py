"""Lay out one circuit board: parts, tracks, vias, solder mask and silkscreen."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator
from parts import CLASSES, Part, bystander, pick, spaced
from surface import (
    GOLD,
    HEIGHT,
    HOLE,
    SAMPLES,
    SHAPE,
    TIN,
    WIDTH,
    Material,
    Pen,
    Points,
    Surface,
    blur,
    noise,
)

# The solder mask over bare laminate, and over copper.
MASKS = [
    *[((8, 72, 42), (22, 116, 66))] * 3,
    *[((10, 44, 106), (22, 78, 158))] * 2,
    ((6, 66, 74), (12, 108, 116)),
    ((112, 16, 22), (172, 32, 36)),
    ((22, 23, 26), (44, 46, 51)),
    ((52, 22, 84), (88, 44, 132)),
    ((34, 84, 28), (70, 132, 44)),
]
BENCHES = [(46, 50, 58), (150, 156, 162), (60, 96, 128), (196, 192, 184)]
SILK = Material((232, 234, 228), 0.1, 0.0, 0.09)
GROUPS = [
    (1, 3, 0.84),
    (1, 3, 0.7),
    (2, 6, 0.85),
    (2, 7, 0.86),
    (1, 4, 0.68),
    (1, 4, 0.64),
]  # fewest, most, odds
VIEW = np.array([[84.0, 84.0], [WIDTH - 84, HEIGHT - 84]])  # always inside the photo
CAPTION = 24


@dataclass(frozen=True)
class Placed:
    part: Part
    pen: Pen
    kind: int | None
    caption: Pen


class Board:
    def __init__(self, rng: Generator) -> None:
        self.rng, self.surface = rng, Surface(rng)
        self.pen = Pen(self.surface)
        self.copper = np.zeros(SHAPE, np.uint8)
        self.taken, self.routed = np.zeros((2, HEIGHT, WIDTH), np.uint8)
        self.placed: list[Placed] = []
        self.vias: list[Points] = []
        self.plating = pick(rng, [GOLD, GOLD, TIN])
        inset = np.where(rng.random(4) < 0.22, rng.uniform(84, 116, 4), -80)
        self.low, self.high = inset[:2], (WIDTH, HEIGHT) - inset[2:]

    def build(self) -> Board:
        self._populate()
        holes = [spot for _ in range(self.rng.integers(3)) if (spot := self._room(74, 74, True)) is not None]
        title = self._room(190, 56, True)
        for hole in holes:
            cv2.circle(self.routed, hole.astype(int).tolist(), 42, 1, -1)
        self._route()
        self._laminate()
        for via in self.vias:
            self.pen.moved(*via).disc(self.plating, 10, 1.8, bevel=2)
            self.pen.moved(*via).disc(HOLE, 4.6)
        for hole in holes:
            self.pen.moved(*hole).disc(self.plating, 66, 1.8, bevel=2)
            self.pen.moved(*hole).disc(Material((26, 27, 30), 0), 38, -16, bevel=2, rise=-8)
        if title is not None:
            name = pick(self.rng, ["SENSOR HUB", "MOTOR DRIVE", "POWER UNIT", "AUDIO CODEC", "I/O BRIDGE"])
            self.pen.moved(title[0], title[1] - 11).write(SILK, name, 25)
            self.pen.moved(title[0], title[1] + 15).write(SILK, f"REV {pick(self.rng, 'ABCD')}", 16)
        for number, item in enumerate(self.placed, 1):
            item.pen.moved(0, item.part.h / 2 + 6).block(SILK, item.part.w * 0.4, 2)
            item.caption.write(SILK, f"{item.part.prefix}{number}", 17)
        for item in self.placed:
            item.part.draw(item.pen)
        return self

    def _room(self, w: float, h: float, claim: bool = False, near: Points | None = None) -> Points | None:
        """The centre of a free rectangle, or None if none turns up."""
        half = np.array([w, h]) / 2
        low, high = np.maximum(VIEW[0], self.low + 16) + half, np.minimum(VIEW[1], self.high - 16) - half
        for attempt in range(60):
            centre = near if near is not None and not attempt else self.rng.uniform(low, high)
            (left, top), (right, bottom) = (centre - half).astype(int), (centre + half).astype(int)
            if (
                (low <= centre).all()
                and (centre <= high).all()
                and not self.taken[top:bottom, left:right].any()
            ):
                self.taken[top:bottom, left:right] = claim
                return centre
        return None

    def _populate(self) -> None:
        rng = self.rng
        counts = [0] * len(GROUPS)
        while not 10 <= sum(counts) <= 20:
            counts = [int(rng.integers(few, many + 1)) * (rng.random() < odds) for few, many, odds in GROUPS]
        for kind, (make, count) in enumerate(zip(CLASSES.values(), counts, strict=True)):
            last = None
            for _ in range(count):
                last = self._mount(make(rng), kind, last if kind > 1 and rng.random() < 0.6 else None)
        for _ in range(rng.integers(1, 5)):
            self._mount(bystander(rng), None, None)

    def _mount(self, part: Part, kind: int | None, beside: Placed | None) -> Placed | None:
        """Find a part its place, in line with `beside` if there is room there."""
        angle = beside.pen.angle if beside else pick(self.rng, [0, 0, -np.pi / 2])
        size = (part.w + 24, part.h + 20 + CAPTION)
        near = None
        if beside:
            near = beside.pen.place(np.array([0, (beside.part.h + size[1]) / 2 + 12]))
        centre = self._room(*(size[::-1] if angle else size), True, near)
        if centre is None:
            return None
        pen = Pen(self.surface, *centre, angle).moved(0, CAPTION / 2)
        self.placed.append(Placed(part, pen, kind, pen.moved(0, -part.h / 2 - 15)))
        cv2.fillConvexPoly(self.routed, np.int32(pen.corners(part.w + 8, part.h + 8)), 1)
        cv2.fillConvexPoly(self.copper, np.int32(pen.corners(part.w - 4, part.h - 4) * SAMPLES), 255)
        return self.placed[-1]

    def _route(self) -> None:
        rng = self.rng
        for item in self.placed:
            for row in item.part.rows:
                start = item.pen.moved(0, 0, row.side * np.pi / 2).moved(row.reach - 3, 0)
                self._bus(start, row.count, row.pitch, 3.6 if row.count > 1 else 6, False)
        for _ in range(46):
            start = Pen(self.surface, *rng.uniform(0, (WIDTH, HEIGHT)), rng.integers(4) * np.pi / 2)
            self._bus(start, int(rng.integers(1, 7)), 13, 3.6, True)
        for spot in rng.uniform(10, (WIDTH - 10, HEIGHT - 10), (70, 2)):
            x, y = spot.astype(int)
            if not (self.routed | self.taken)[y - 9 : y + 9, x - 9 : x + 9].any() and self._inside(spot):
                self.vias.append(spot)
                self.routed[y - 6 : y + 6, x - 6 : x + 6] = 1

    def _inside(self, points: Points) -> Points:
        low, high = np.maximum(self.low + 18, 0), np.minimum(self.high - 18, (WIDTH - 1, HEIGHT - 1))
        return ((points > low) & (points < high)).all(-1)

    def _bus(self, start: Pen, count: int, pitch: float, width: float, loose: bool) -> None:
        """Parallel tracks that bend by 45°, each running until something is in its way."""
        turn = pick(self.rng, [-1, 1])
        headings = np.cumsum([0, turn, pick(self.rng, [-1, 1]), pick(self.rng, [-1, 1])]) * np.pi / 4
        ahead = np.stack([np.cos(headings), np.sin(headings)], 1)
        lengths = self.rng.uniform([22, 24, 70, 60], [50, 110, 300, 260])
        lengths[:3] += (count - 1) * pitch * 0.22
        spine = np.vstack([[0, 0], np.cumsum(ahead * lengths[:, None], 0)])
        across = ahead[:, ::-1] * (-1, 1)
        mitres = np.vstack([across[0], (across[1:] + across[:-1]) / (1 + np.sqrt(0.5)), across[-1]])
        for offset in spaced(count, pitch):
            bends = start.place(spine + mitres * offset)
            path = np.vstack([np.linspace(a, b, int(np.hypot(*(b - a)) / 2) + 2) for a, b in pairwise(bends)])
            self._track(path, width, loose)

    def _track(self, path: Points, width: float, loose: bool) -> None:
        x, y = np.clip(path, 0, (WIDTH - 1, HEIGHT - 1)).astype(int).T
        blocked = (self.routed[y, x] > 0) | ~self._inside(path)
        blocked[: 0 if loose else 6] = False
        end = (int(blocked.argmax()) if blocked.any() else len(path)) - int(self.rng.integers(3, 9))
        if end < (40 if loose else 7):
            return
        path = path[:end]
        cv2.polylines(self.copper, [np.int32(path * SAMPLES * 16)], False, 255, int(width * SAMPLES), 16, 4)
        cv2.polylines(self.routed, [np.int32(path)], False, 1, int(width) + 12)
        for via in path[[0, -1]] if loose else path[-1:]:
            cv2.circle(self.copper, np.int32(via * SAMPLES).tolist(), 9, 255, -1, cv2.LINE_AA)
            if not self.taken[int(via[1]), int(via[0])]:
                self.vias.append(via)

    def _laminate(self) -> None:
        """Flood the gaps with ground copper, mask the board, and lay it on a bench."""
        rng, surface = self.rng, self.surface
        bare, covered = np.float32(pick(rng, MASKS)) * rng.uniform(0.76, 0.9, 3).astype(np.float32)
        middle, size = (self.low + self.high) / 2, self.high - self.low
        surface.coat(Material(pick(rng, BENCHES), 0.05, 0, 0.12), np.ones(SHAPE, np.float32))
        surface.height -= 18
        self.pen.moved(*middle).block(Material((150, 146, 100)), *size, 0, corner=30, bevel=2)
        inside = cv2.distanceTransform(np.uint8(surface.height > -9), cv2.DIST_L2, 5)
        gaps = cv2.distanceTransform(np.uint8((self.copper < 128) & (inside > 9)), cv2.DIST_L2, 5)
        pour = np.clip(8 - cv2.distanceTransform(np.uint8(gaps < 14), cv2.DIST_L2, 5), 0, 1)
        copper = blur(np.maximum(self.copper / np.float32(255), pour * np.float32(rng.random() < 0.8)), 0.9)
        mask = (bare + copper[..., None] * (covered - bare)) * (1 + 0.025 * noise(rng, 170))[..., None]
        cover = np.clip(inside - 2, 0, 1)
        surface.colour += cover[..., None] * (mask * (1 + 0.012 * surface.fine)[..., None] - surface.colour)
        surface.gloss += cover * 0.5
        surface.height += cover * (blur(copper, 0.9) * 0.9 + surface.lumps * 0.025)
