"""An edit as a format's writer sees it, and what the writers share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reviewer.core.geometry import Box
from reviewer.core.tables import Label

Splice = tuple[int, int, bytes]
"""Replace the bytes from the first offset up to the second."""


@dataclass(frozen=True)
class Edit:
    place: int
    """Where the label is in its file; -1 for a new one."""
    before: Label | None
    after: Label | None
    name: str = ""
    class_id: int = -1
    """What the file calls the class of `after`."""


def corners(box: Box) -> Box:
    x, y, width, height = box
    return x, y, x + width, y + height


def carried(points: Sequence[float], old: Box, new: Box) -> list[float]:
    """Points x, y, x, y… moved and scaled as their box was."""
    scales = [new[axis + 2] / old[axis + 2] if old[axis + 2] else 1.0 for axis in (0, 1)]
    return [new[i % 2] + (value - old[i % 2]) * scales[i % 2] for i, value in enumerate(points)]


def carried_keypoints(values: Sequence[float], step: int, old: Box, new: Box) -> list[float]:
    """Keypoints of `step` numbers each. Those at 0, 0 are not labelled, and stay there."""
    result = list(values)
    for first in range(0, len(values) - 1, step):
        if values[first] or values[first + 1]:
            result[first : first + 2] = carried(values[first : first + 2], old, new)
    return result


def tidy(value: float, decimals: int = 6) -> float | int:
    """A number without the noise of arithmetic, as an integer if it is one."""
    rounded = round(float(value), decimals)
    return int(rounded) if rounded.is_integer() else rounded


def spelled(value: float, decimals: int = 6) -> str:
    """The same as text, never with an exponent."""
    return f"{tidy(value, decimals):.{decimals}f}".rstrip("0").rstrip(".")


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
