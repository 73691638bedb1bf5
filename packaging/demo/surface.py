"""A relief map of colour, height and finish, and a pen that models shapes on it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Map = NDArray[np.float32]
Points = NDArray[np.float64]
Colour = tuple[float, float, float]

WIDTH, HEIGHT = 1080, 760  # in board units, each about one pixel of the photo
SAMPLES = 1.5  # map cells per board unit
SHAPE = (int(HEIGHT * SAMPLES), int(WIDTH * SAMPLES))


@dataclass(frozen=True)
class Material:
    colour: Colour
    gloss: float = 0.2
    metal: float = 0.0
    grain: float = 0.05


SOLDER = Material((205, 208, 214), 0.9, 1.0, 0.16)
TIN = Material((196, 198, 202), 0.6, 0.85, 0.08)
GOLD = Material((232, 188, 98), 0.6, 0.8, 0.07)
HOLE = Material((12, 12, 12), 0.0)


def noise(rng: np.random.Generator, cell: float, shape: tuple[int, int] = SHAPE) -> Map:
    """Smooth noise of about unit spread, with features `cell` cells across."""
    coarse = rng.standard_normal((int(shape[0] / cell) + 2, int(shape[1] / cell) + 2), dtype=np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def blur(image: Map, sigma: float) -> Map:
    return cv2.GaussianBlur(image, (0, 0), sigma)


@cache
def lettering(text: str) -> Map:
    font = ImageFont.load_default(40)
    sheet = Image.new("L", (int(font.getlength(text)) + 8, 48))
    ImageDraw.Draw(sheet).text((sheet.width / 2, 24), text, 255, font, "mm", stroke_width=0.6)
    return blur(np.asarray(sheet, np.float32) / 255, 0.9)


class Surface:
    def __init__(self, rng: np.random.Generator) -> None:
        self.colour = np.zeros((*SHAPE, 3), np.float32)
        self.height, self.gloss, self.metal = np.zeros((3, *SHAPE), np.float32)
        self.fine, self.lumps = noise(rng, 2.2), noise(rng, 9)

    def coat(self, material: Material, cover: Map, where: tuple[slice, slice] = np.s_[:, :]) -> None:
        colour = np.float32(material.colour) * (1 + material.grain * 0.45 * self.fine[where])[..., None]
        self.colour[where] += cover[..., None] * (colour - self.colour[where])
        self.gloss[where] += cover * (material.gloss - self.gloss[where])
        self.metal[where] += cover * (material.metal - self.metal[where])


@dataclass(frozen=True)
class Pen:
    """Draws in the coordinates of one part: its centre, turned by `angle` radians."""

    surface: Surface
    x: float = 0.0
    y: float = 0.0
    angle: float = 0.0

    def place(self, points: Points) -> Points:
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return np.asarray(points) @ np.array([[cos, sin], [-sin, cos]]) + (self.x, self.y)

    def moved(self, x: float, y: float, turn: float = 0.0) -> Pen:
        return Pen(self.surface, *self.place(np.array([x, y])), self.angle + turn)

    def corners(self, w: float, h: float) -> Points:
        return self.place(np.array([[-w, -h], [w, -h], [w, h], [-w, h]]) / 2)

    def _patch(self, w: float, h: float) -> tuple[tuple[slice, slice], Map, Map]:
        """The cells around a rectangle, and their coordinates under the pen."""
        corners = self.corners(w + 3, h + 3) * SAMPLES
        low = np.clip(corners.min(0), 0, np.subtract(SHAPE[::-1], 1)).astype(int)
        high = np.clip(corners.max(0) + 1, low + 1, SHAPE[::-1]).astype(int)
        dx = np.arange(low[0], high[0], dtype=np.float32)[None] / SAMPLES - float(self.x)
        dy = np.arange(low[1], high[1], dtype=np.float32)[:, None] / SAMPLES - float(self.y)
        cos, sin = float(np.cos(self.angle)), float(np.sin(self.angle))
        return np.s_[low[1] : high[1], low[0] : high[0]], dx * cos + dy * sin, dy * cos - dx * sin

    def block(
        self,
        material: Material,
        w: float,
        h: float,
        top: float | None = None,
        *,
        corner: float = 1.5,
        bevel: float = 2.0,
        rise: float | None = None,
    ) -> None:
        """A rounded rectangle, `top` high, whose edge curves down by `rise` over `bevel`.

        Without `top` it is only paint.
        """
        where, u, v = self._patch(w, h)
        corner = min(corner, w / 2, h / 2)
        a, b = np.abs(u) - (w / 2 - corner), np.abs(v) - (h / 2 - corner)
        depth = corner - np.hypot(np.maximum(a, 0), np.maximum(b, 0)) - np.minimum(np.maximum(a, b), 0)
        cover = np.clip(depth * SAMPLES + 0.5, 0, 1)
        self.surface.coat(material, cover, where)
        if top is not None:
            slope = (1 - np.clip(depth / bevel, 0, 1)) ** 2
            level = top - slope * (bevel * 0.7 if rise is None else rise)
            level += self.surface.lumps[where] * material.grain * material.metal * 2.2
            self.surface.height[where] += cover * (level - self.surface.height[where])

    def disc(self, material: Material, size: float, top: float | None = None, **shape: float) -> None:
        self.block(material, size, size, top, corner=size, **shape)

    def write(self, material: Material, text: str, size: float, strength: float = 0.9) -> None:
        glyphs = lettering(text)
        scale = 40 / size
        where, u, v = self._patch(glyphs.shape[1] / scale, glyphs.shape[0] / scale)
        columns, rows = np.float32(u * scale + glyphs.shape[1] / 2), np.float32(v * scale + 24)
        self.surface.coat(material, cv2.remap(glyphs, columns, rows, cv2.INTER_LINEAR) * strength, where)
