"""The parts on a board: six labelled classes, and unlabelled ones that resemble them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from surface import GOLD, HOLE, SOLDER, TIN, Colour, Material, Pen

T = TypeVar("T")
PRINT = Material((228, 228, 222))
ETCH = Material((176, 172, 160))


@dataclass(frozen=True)
class Row:
    """Pins that leave a part together, `reach` from its centre on one of its four sides."""

    side: int
    reach: float
    count: int = 1
    pitch: float = 13.0


@dataclass(frozen=True)
class Part:
    w: float
    h: float
    prefix: str
    rows: list[Row]
    draw: Callable[[Pen], None]


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[rng.integers(len(options))]


def tinted(rng: Generator, colour: Colour, gloss: float = 0.25, grain: float = 0.07) -> Material:
    red, green, blue = np.multiply(colour, rng.uniform(0.86, 1.12)) + rng.normal(0, 1.2, 3)
    return Material((red, green, blue), gloss, 0.0, grain)


def epoxy(rng: Generator) -> Material:
    return tinted(rng, (43, 43, 47), 0.22, 0.16)


def spaced(count: int, pitch: float) -> list[float]:
    return [(index - (count - 1) / 2) * pitch for index in range(count)]


def ends(w: float) -> list[Row]:
    return [Row(0, w / 2), Row(2, w / 2)]


def joints(pen: Pen, w: float, h: float, share: float = 0.3) -> None:
    for sign in (-1, 1):
        joint = pen.moved(sign * w * (1 - share) / 2, 0)
        joint.block(SOLDER, w * share, h, 6, corner=h * 0.22, bevel=min(h, w * share) / 2, rise=5)


def slab(rng: Generator, prefix: str, body: Material, face: Callable[[Pen, float], None] | None) -> Part:
    """A rectangular body between two plated ends."""
    w = rng.uniform(52, 88)
    h, top, skew = w * rng.uniform(0.42, 0.48), w * 0.15, rng.normal(0, 0.025)

    def draw(pen: Pen) -> None:
        joints(pen, w, h)
        pen = pen.moved(0, 0, skew)
        pen.block(TIN, w * 0.76, h * 0.88, top, corner=3, bevel=3.5)
        pen.block(body, w * 0.52, h * 0.86, top, corner=1, bevel=2.2)
        if face:
            face(pen, w)

    return Part(w, h, prefix, ends(w), draw)


def resistor(rng: Generator) -> Part:
    code = pick(rng, ["103", "472", "220", "101", "331", "104", "0", "4R7", "682", "510", "102", ""])
    body = tinted(rng, pick(rng, [(30, 30, 33)] * 7 + [(30, 66, 104)]))
    return slab(rng, "R", body, lambda pen, w: pen.write(PRINT, code, w * 0.25))


def banded(rng: Generator, prefix: str, body: Material, band: Material, text: str, ink: Material) -> Part:
    """A moulded body with a polarity band."""
    w = rng.uniform(62, 108)
    h = w * rng.uniform(0.4, 0.5)

    def draw(pen: Pen) -> None:
        joints(pen, w, h * 0.68)
        pen.block(TIN, w * 0.84, h * 0.46, 9, bevel=3)
        pen.block(body, w * 0.72, h, 16, corner=3, bevel=4.5)
        pen.moved(-w * 0.25, 0).block(band, w * 0.075, h * 0.8)
        pen.moved(w * 0.05, 0).write(ink, text, w * 0.19, 0.75)

    return Part(w, h, prefix, ends(w), draw)


def can(rng: Generator) -> Part:
    size = rng.uniform(82, 136)
    base, ink = epoxy(rng), Material(pick(rng, [(24, 24, 28), (24, 24, 28), (30, 62, 160), (176, 36, 44)]))
    lines = [pick(rng, ["100", "220", "47", "470"]), pick(rng, ["16V", "25V", "35V"])]

    def draw(pen: Pen) -> None:
        joints(pen, size * 1.18, size * 0.2, 0.2)
        pen.block(base, size, size, 9, corner=size * 0.13, bevel=3)
        pen.disc(Material((206, 209, 215), 0.6, 0.7, 0.02), size * 0.95, 36, bevel=size * 0.1)
        pen.disc(Material((214, 216, 220), 0.4, 0.45, 0.03), size * 0.78, 35.5, bevel=2.5, rise=-1)
        for x in np.arange(0.22, 0.39, 0.008):
            pen.moved(-x * size, 0).block(ink, 2, 2 * size * np.sqrt(0.395**2 - x**2), corner=0)
        for y, line in zip((-0.12, 0.12), lines, strict=True):
            pen.moved(size * 0.06, y * size).write(ink, line, size * 0.23)

    return Part(size * 1.18, size, "C", ends(size * 1.18), draw)


def capacitor(rng: Generator) -> Part:
    style = rng.random()
    if style < 0.3:
        return can(rng)
    if style < 0.45:
        brown = Material((138, 72, 24))
        return banded(rng, "C", tinted(rng, (226, 164, 52)), brown, pick(rng, ["106", "226", "475"]), brown)
    if style < 0.5:  # a black tantalum capacitor, which is very like a diode
        return banded(rng, "C", epoxy(rng), ETCH, pick(rng, ["107", "336"]), ETCH)
    return slab(rng, "C", tinted(rng, pick(rng, [(176, 134, 88), (150, 108, 72), (186, 160, 126)])), None)


def diode(rng: Generator) -> Part:
    if rng.random() < 0.75:
        return banded(rng, "D", epoxy(rng), ETCH, pick(rng, ["M7", "S4", "SS14", "A7", "T4"]), ETCH)
    w, glass = rng.uniform(62, 88), tinted(rng, (214, 84, 36), 1.0)
    h = w * 0.38

    def draw(pen: Pen) -> None:
        joints(pen, w, h)
        pen.block(TIN, w * 0.8, h * 0.9, 14, corner=3, bevel=h * 0.4)
        pen.block(glass, w * 0.6, h * 0.88, 14, corner=2, bevel=h * 0.42)
        pen.moved(-w * 0.17, 0).block(Material((26, 24, 26), 0.8), w * 0.11, h * 0.88)

    return Part(w, h, "D", ends(w), draw)


def led(rng: Generator) -> Part:
    hues = [(240, 52, 44), (70, 220, 96), (70, 140, 250), (250, 196, 60), (226, 216, 178)]
    lens = tinted(rng, pick(rng, hues), 1.0, 0.03)

    def dome(pen: Pen, w: float) -> None:
        pen.block(lens, w * 0.42, w * 0.33, w * 0.15 + 5, corner=5, bevel=7)
        pen.block(Material((255, 246, 220), 1.0), w * 0.06, w * 0.06)

    if rng.random() < 0.55:
        return slab(rng, "LED", tinted(rng, (226, 224, 212)), dome)
    w, case = rng.uniform(62, 88), tinted(rng, (226, 225, 218), grain=0.02)

    def draw(pen: Pen) -> None:
        joints(pen, w, w * 0.56)
        pen.block(case, w * 0.76, w * 0.7, 15, corner=3, bevel=3)
        pen.disc(lens, w * 0.56, 12, bevel=w * 0.1, rise=-3)
        pen.block(Material((120, 96, 60), 1.0), w * 0.07, w * 0.07)

    return Part(w, w * 0.7, "LED", ends(w), draw)


def legs(pen: Pen, rows: list[Row]) -> None:
    for row in rows:
        for offset in spaced(row.count, row.pitch):
            leg = pen.moved(0, 0, row.side * np.pi / 2).moved(row.reach, offset)
            leg.moved(-9, 0).block(SOLDER, 18, row.pitch * 0.6, 4, corner=3, bevel=3.5)
            leg.moved(-16, 0).block(TIN, 15, row.pitch * 0.42, 9, bevel=2.5)


def chip(rng: Generator) -> Part:
    if rng.random() < 0.45:
        count = int(rng.integers(7, 15))
        w = h = count * 12.5 + 62
        rows, size = [Row(side, w / 2, count, 12.5) for side in range(4)], (w - 42, h - 42)
    else:
        count, pitch = pick(rng, [3, 4, 4, 7, 8, 10]), rng.uniform(17, 22)
        w, h = count * pitch + 6, min(rng.uniform(98, 128), count * 12 + 54)
        rows, size = [Row(side, h / 2, count, pitch) for side in (1, 3)], (w, h - 42)
    body, letter = epoxy(rng), min(size[0] * 0.15, size[1] * 0.24)
    name = (
        f"{pick(rng, ['RV', 'QX', 'KD', 'ZM'])}{rng.integers(10, 99)}{pick(rng, 'FLC')}{rng.integers(999):03}"
    )
    batch = f"{rng.integers(20, 27)}{rng.integers(10, 52)} {pick(rng, 'ABHK')}{rng.integers(9)}"

    def draw(pen: Pen) -> None:
        legs(pen, rows)
        pen.block(body, *size, 17, corner=4, bevel=5)
        pen.moved(12 - size[0] / 2, size[1] / 2 - 12).disc(body, letter * 0.5 + 2, 15.5, bevel=3, rise=-1.5)
        pen.moved(0, -letter * 0.6).write(ETCH, name, letter, 0.8)
        pen.moved(0, letter * 0.6).write(ETCH, batch, letter * 0.8, 0.65)

    return Part(w, h, "U", rows, draw)


def header(rng: Generator) -> Part:
    count, lines, pitch, body = int(rng.integers(2, 8)), pick(rng, [1, 2]), rng.uniform(32, 40), epoxy(rng)
    socket = rng.random() < 0.3

    def draw(pen: Pen) -> None:
        for x in spaced(count, pitch):
            pen.moved(x, 0).block(body, pitch, pitch * lines, 22, corner=2 if socket else 7, bevel=3.5)
            for y in spaced(lines, pitch):
                if socket:
                    pen.moved(x, y).block(body, pitch * 0.62, pitch * 0.62, 17, bevel=6, rise=-5)
                    pen.moved(x, y).block(HOLE, pitch * 0.32, pitch * 0.32)
                else:
                    pen.moved(x, y).block(GOLD, pitch * 0.34, pitch * 0.34, 40, bevel=5)

    rows = [Row(side, pitch * lines / 2, count, pitch) for side in (1, 3)]
    return Part(count * pitch, lines * pitch, "J", rows, draw)


def connector(rng: Generator) -> Part:
    style = rng.random()
    if style < 0.45:
        return header(rng)
    terminal = style < 0.7
    count, pitch = (int(rng.integers(2, 4)), 64) if terminal else (int(rng.integers(2, 7)), 29)
    w, h = count * pitch + (4 if terminal else 34), 92 if terminal else 72
    body = tinted(
        rng, pick(rng, [(40, 110, 205), (62, 168, 104)]) if terminal else (226, 220, 200), 0.3, 0.02
    )
    turns = rng.uniform(0, np.pi, count)

    def draw(pen: Pen) -> None:
        pen.block(body, w, h, 32, corner=4, bevel=4)
        if not terminal:
            pen.block(body, w - 17, h - 19, 15, bevel=2, rise=-4)
            pen.moved(0, h / 2 - 7).block(body, w * 0.36, 13, 17)
        for x, turn in zip(spaced(count, pitch), turns, strict=True):
            if terminal:
                screw = pen.moved(x, -6, turn)
                screw.disc(HOLE, 48, 22)
                screw.disc(TIN, 42, 30, bevel=12, rise=4)
                screw.block(Material((70, 72, 76)), 38, 6, 26)
                pen.moved(x, 34).block(body, 46, 12, 28, rise=-3)
            else:
                pen.moved(x, -5).block(TIN, 9, 9, 30, bevel=4)

    return Part(w, h, "J", [Row(side, h / 2, count, pitch) for side in (1, 3)], draw)


def bystander(rng: Generator) -> Part:
    """A part of no labelled class: a ferrite bead, a crystal, a transistor, a coil or bare pads."""
    style, body = rng.integers(5), epoxy(rng)
    if style == 0:
        return slab(rng, "FB", tinted(rng, (78, 78, 82)), None)
    pins = [Row(1, 31, 2, 24), Row(3, 31, 1, 24)]

    def crystal(pen: Pen) -> None:
        joints(pen, 148, 22, 0.2)
        pen.block(body, 128, 54, 6, corner=5)
        pen.block(Material((208, 208, 204), 0.6, 0.7, 0.02), 118, 44, 22, corner=22, bevel=7)
        pen.write(Material((70, 70, 72)), "16.000", 19, 0.75)

    def transistor(pen: Pen) -> None:
        legs(pen, pins)
        pen.block(body, 50, 28, 13, bevel=3)
        pen.write(ETCH, "1AM", 14, 0.7)

    def coil(pen: Pen) -> None:
        joints(pen, 104, 46)
        pen.block(Material((74, 75, 80), grain=0.14), 86, 86, 26, corner=15, bevel=5)
        pen.write(Material((22, 22, 24)), "4R7", 32)

    return [
        Part(148, 54, "Y", ends(148), crystal),
        Part(50, 62, "Q", pins, transistor),
        Part(104, 86, "L", ends(104), coil),
        Part(64, 29, "R", ends(64), lambda pen: joints(pen, 64, 29)),
    ][style - 1]


CLASSES = {
    "chip": chip,
    "connector": connector,
    "capacitor": capacitor,
    "resistor": resistor,
    "diode": diode,
    "LED": led,
}
