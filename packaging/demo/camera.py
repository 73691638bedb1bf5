"""Light a board and photograph it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from board import Board
from numpy.random import Generator
from numpy.typing import NDArray
from surface import HEIGHT, SAMPLES, SHAPE, WIDTH, Map, Points, Surface, blur, noise

PHOTO = (960, 640)


@dataclass(frozen=True)
class Photo:
    pixels: NDArray[np.uint8]  # RGB
    boxes: Points  # left, top, right, bottom
    kinds: list[int]
    flaw: str | None

    def jpeg(self) -> bytes:
        settings = [cv2.IMWRITE_JPEG_QUALITY, 70, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
        return cv2.imencode(".jpg", self.pixels[..., ::-1], settings)[1].tobytes()


def shadows(height: Map, towards: Points) -> tuple[Map, Map]:
    """How much of the lamp, and how much of the room, each cell sees."""
    small = cv2.resize(height, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
    hidden = np.zeros_like(small)
    for step in (1, 2, 3, 5, 7, 9, 12, 15):
        shift = np.hstack([np.eye(2), -step * towards[:, None]])
        blocker = cv2.warpAffine(small, shift, small.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        hidden = np.maximum(hidden, blur(np.clip((blocker - small - step * 2.3) / 4, 0, 1), 0.5 + step * 0.2))
    enclosed = np.clip((blur(small, 2) - small) / 9, 0, 0.5) + np.clip((blur(small, 7) - small) / 22, 0, 0.35)
    return cv2.resize(1 - hidden * 0.9, SHAPE[::-1]), cv2.resize(1 - enclosed, SHAPE[::-1])


def light(surface: Surface, rng: Generator) -> Map:
    """Linear RGB under one soft lamp and the light of the room."""
    bearing = rng.uniform(-2.9, -0.3)
    towards = np.array([np.cos(bearing), np.sin(bearing)])
    height = blur(surface.height, 0.7)
    nx, ny = (cv2.Sobel(height, -1, *axis, scale=-SAMPLES / 8) for axis in ((1, 0), (0, 1)))
    nz = 1 / np.sqrt(1 + nx * nx + ny * ny)
    along = (nx * float(towards[0]) + ny * float(towards[1])) * nz
    aside = (nx * float(towards[1]) - ny * float(towards[0])) * nz
    lamp, room = shadows(surface.height, towards)
    matte = 0.42 * room * (0.4 + 0.6 * nz) + 0.85 * lamp * np.maximum(0.64 * along + 0.77 * nz, 0)
    glint = np.exp(-((along - 0.38) ** 2 / 0.035 + aside**2 / 0.12)) * lamp
    fill = np.exp(-((along + 0.3) ** 2 + (aside - 0.35) ** 2) / 0.04)
    mirror = (0.07 + 0.55 * nz**10) * room * (0.55 + 0.45 * lamp) + 1.9 * glint + 0.6 * fill
    sheen = np.clip(0.5 + 0.5 * noise(rng, 900), 0, 2) ** 2 * 0.022 * lamp
    white = surface.gloss * (1 - surface.metal) * (0.3 * glint + sheen)
    albedo = cv2.pow(np.clip(surface.colour, 0, 255) / 255, 2.2)
    return albedo * (matte + surface.metal * (mirror - matte))[..., None] + white[..., None]


def viewpoint(rng: Generator) -> Points:
    """A homography from board units to photo pixels: a slight turn and tilt."""
    frame = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * np.array(PHOTO) / 2
    turn = rng.uniform(-0.045, 0.045)
    seen = frame @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) * 1.02
    seen += rng.uniform(-11, 11, (4, 2)) + np.array([WIDTH, HEIGHT]) / 2
    return cv2.getPerspectiveTransform(np.float32(seen), np.float32(frame + np.array(PHOTO) / 2))


def develop(scene: Map, flaw: str | None, rng: Generator) -> NDArray[np.uint8]:
    """Add what the lens and the sensor add."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32) for n in PHOTO[::-1]), indexing="ij")
    falloff = (1 - 0.17 * (x * x + y * y)) * np.exp(rng.normal(0, 0.16) * x + rng.normal(0, 0.12) * y)
    warmth = rng.normal(0, 0.06)
    scene = scene * falloff[..., None] * np.float32([1 + warmth, 1, 1 - warmth]) * rng.uniform(1.0, 1.35)
    scene += 0.14 * blur(np.maximum(scene - 0.7, 0), 4)
    if flaw == "blurred":
        scene = blur(scene, rng.uniform(2.2, 4.0))
    elif flaw == "dark":
        scene *= rng.uniform(0.07, 0.17)
    elif flaw == "glare":
        spot = np.exp(-((x - rng.uniform(-0.7, 0.7)) ** 2 + (y - rng.uniform(-0.7, 0.7)) ** 2 * 0.5) / 0.14)
        scene += spot[..., None] * rng.uniform(0.2, 0.4)
    tones = cv2.pow(np.maximum(scene * 1.12 / (1 + 0.22 * scene), 0), 1 / 2.2) * 255
    grain = rng.standard_normal(x.shape, dtype=np.float32) * (2.2 if flaw == "dark" else 0.8)
    return np.clip(tones + grain[..., None], 0, 255).astype(np.uint8)


def photograph(seed: tuple[int, int], flawed: float, *, again: bool = False) -> Photo:
    """One new board. `flawed` is the chance that its photo is blurred, dark or glaring.

    `again` gives a second photo of that board, from another place and under another lamp.
    """
    rng = np.random.default_rng(seed)
    board = Board(rng).build()
    rng = np.random.default_rng((*seed, 1)) if again else rng
    view = viewpoint(rng)
    scene = blur(light(board.surface, rng), 0.55)
    scene = cv2.warpPerspective(scene, view @ np.diag([1 / SAMPLES, 1 / SAMPLES, 1]), PHOTO)
    flaw = str(rng.choice(["blurred", "dark", "glare"], p=[0.4, 0.4, 0.2])) if rng.random() < flawed else None
    labelled = [item for item in board.placed if item.kind is not None]
    outlines = np.array([item.pen.corners(item.part.w + 2, item.part.h + 2) for item in labelled])
    corners = cv2.perspectiveTransform(outlines, view)
    boxes = np.clip(np.hstack([corners.min(1), corners.max(1)]), 0, PHOTO * 2)
    return Photo(develop(scene, flaw, rng), boxes, [item.kind for item in labelled], flaw)
