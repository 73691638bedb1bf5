"""Captions for pictures. OpenCV's own fonts draw Chinese as question marks, so Pillow uses the system's."""

import threading
from contextlib import suppress
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from reviewer.core.arrays import Pixels

WIDE_FONTS = (
    *("msyh.ttc", "simhei.ttf", "simsun.ttc", "malgun.ttf", "arial.ttf"),
    *("Hiragino Sans GB.ttc", "STHeiti Medium.ttc", "PingFang.ttc", "Arial Unicode.ttf"),
    *("NotoSansCJK-Regular.ttc", "NotoSansCJK-VF.ttc", "NotoSansCJKsc-Regular.otf"),
    *("SourceHanSansCN-Regular.otf", "wqy-microhei.ttc", "wqy-zenhei.ttc", "DejaVuSans.ttf"),
)
"""File names on Windows, macOS and Linux, which Pillow looks for in the system's font folders."""
_UNASSIGNED = "\U0010fffd"
_LOCK = threading.Lock()
"""A FreeType face serves one thread at a time."""

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def can_draw(text: str) -> bool:
    with _LOCK:
        return _font_for(text) is not None


@lru_cache(maxsize=512)
def caption(text: str, height: int) -> Pixels:
    """(height, width) coverage of one line of text, with a margin."""
    with _LOCK:
        font = _font(_font_for(text) or "", round(height * 0.74))
        assert font is not None
        margin = height // 4
        mask = Image.new("L", (int(font.getlength(text)) + 2 * margin, height))
        ImageDraw.Draw(mask).text((margin, round(height * 0.76)), text, 255, font, anchor="ls")
    return np.asarray(mask)


def _font_for(text: str) -> str | None:
    """The first font with every letter of `text`; "" is Pillow's own."""
    letters = set(text) - {" "}
    return next((name for name in ("", *WIDE_FONTS) if all(_has(name, one) for one in letters)), None)


@cache
def _has(name: str, letter: str) -> bool:
    font = _font(name, 16)
    return font is not None and _shape(font, letter) != _shape(font, _UNASSIGNED)


def _shape(font: Font, letter: str) -> bytes:
    mask = Image.new("L", (32, 32))
    ImageDraw.Draw(mask).text((4, 4), letter, 255, font)
    return mask.tobytes()


@cache
def _font(name: str, size: int) -> Font | None:
    with suppress(OSError):
        return ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
    return None
