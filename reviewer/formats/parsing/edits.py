"""What the formats' writers share: rounding boxes, spelling numbers, and splicing bytes."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from reviewer.core.arrays import Bools, Floats
from reviewer.core.geometry import Box, corners
from reviewer.formats.rows import number_or_nan

Splice = tuple[int, int, bytes]
"""Replace the bytes from the first offset up to the second."""


def outline(box: Box) -> list[float]:
    """The box as a polygon x, y, x, y…, clockwise from its top left."""
    x1, y1, x2, y2 = corners(box)
    return [x1, y1, x2, y1, x2, y2, x1, y2]


def whole_boxes(xywh: Floats, layout: str = "xyxy") -> Bools:
    """Which boxes are four whole numbers in this layout."""
    numbers = np.hstack([xywh[:, :2] + xywh[:, 2:] / 2, xywh[:, 2:]]) if layout == "cxcywh" else xywh
    return np.asarray((np.abs(numbers - numbers.round()) < 1e-9).all(axis=1))


def in_whole_pixels(box: Box, layout: str = "xyxy") -> Box:
    """The nearest box of four whole numbers in this layout. A side that has a length keeps at least 1."""
    spans = []
    for axis in (0, 1):
        start, length = box[axis], box[axis + 2]
        if layout == "cxcywh":
            side = max(nearest_whole(length), float(length > 0))
            spans.append((nearest_whole(start + length / 2) - side / 2, side))
            continue
        low, high = nearest_whole(start), nearest_whole(start + length)
        spans.append((low, max(high - low, float(length > 0))))
    (x, width), (y, height) = spans
    return x, y, width, height


def nearest_whole(value: float) -> float:
    """Halves go up, so that moving a box by half a pixel keeps its size."""
    return float(math.floor(value + 0.5))


def tidy(value: float, decimals: int = 6) -> float | int:
    """A number without the noise of arithmetic, as an integer if it is one."""
    rounded = round(float(value), decimals)
    return int(rounded) if rounded.is_integer() else rounded


def number_text(value: float, decimals: int = 6) -> str:
    """A `tidy` number as text, never with an exponent."""
    return f"{tidy(value, decimals):.{decimals}f}".rstrip("0").rstrip(".")


def respelled(values: Sequence[float], texts: Sequence[str], decimals: int) -> list[str]:
    """Numbers as text. One that has not changed keeps its spelling among a file's `texts`."""
    had, shift = [number_or_nan(text.replace("−", "-")) for text in texts], len(texts) - len(values)
    places = {round(value, 10): at for at, value in enumerate(had)} if shift else {}

    def spelled(at: int, value: float) -> str:
        tried = at, at + shift, places.get(round(value, 10), -1)
        kept = (texts[i] for i in tried if 0 <= i < len(had) and abs(had[i] - value) < 1e-10)
        return next(kept, "") or number_text(value, decimals)

    return [spelled(at, value) for at, value in enumerate(values)]


def with_lines(content: bytes, changed: Mapping[int, Callable[[str], str]], added: Sequence[str]) -> bytes:
    """Text with some lines changed, and rows added. A line includes its ending, which the file keeps."""
    lines, newline = content.splitlines(keepends=True), newline_of(content)
    for place, change in changed.items():
        lines[place] = change(lines[place].decode()).encode()
    result = b"".join(lines)
    if added and result and not result.endswith((b"\n", b"\r")):
        result += newline
    result += b"".join(row.encode() + newline for row in added)
    return result.removesuffix(newline) if content and not content.endswith((b"\n", b"\r")) else result


def newline_of(content: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in content else b"\r" if b"\r" in content else b"\n"


def indent_before(content: bytes, offset: int) -> bytes:
    """The white space that ends at `offset`."""
    start = offset
    while start and content[start - 1] in b" \t\r\n":
        start -= 1
    return content[start:offset]


_PIECE = 1 << 20
"""Copying holds the GIL, so it is done in pieces. Joining plain bytes does not."""


def spliced(content: bytes, splices: Iterable[Splice]) -> bytes:
    """Apply splices that do not overlap. Insertions at one offset keep their order."""
    pieces, done = [], 0
    for start, end, replacement in (*sorted(splices, key=lambda splice: splice[:2]), (len(content), 0, b"")):
        pieces += [content[at : min(at + _PIECE, start)] for at in range(done, start, _PIECE)]
        pieces.append(replacement)
        done = end
    return b"".join(pieces)
