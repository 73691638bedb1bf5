"""Drawing boxes, shapes and captions into a photo, in the window's colours and line styles."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from reviewer.core import palette
from reviewer.core.arrays import Floats, Pixels
from reviewer.core.crops import ShapeLines
from reviewer.report.pictures import fonts
from reviewer.report.pictures.crops import Outline

_BGR = {name: np.array([*bytes.fromhex(style.color[1:])][::-1]) for name, style in palette.STYLES.items()}
MOST_CAPTIONED = 30
"""Past this many shapes in a photo, only errors are captioned, and only where there is room."""
_DARK = 24, 24, 24

Rectangle = tuple[int, int, int, int]
"""Left, top, right and bottom, in whole pixels."""


def draw(photo: Pixels, outlines: Sequence[Outline], captions: Sequence[str]) -> Pixels:
    """A copy of the photo with the outlines. The last lies on top, and its caption is placed first."""
    pixels = photo.copy()
    size = np.array(pixels.shape[1::-1])
    stroke = max(2, round(size.max() / 500))
    boxes: list[Rectangle] = []
    for whole, style, lines in outlines:
        x, y, width, height = lines.bounds if lines else whole
        corners = np.clip(np.round([x, y, x + width, y + height]), 0, np.tile(size, 2))
        left, top, right, bottom = corners.astype(int).tolist()
        boxes.append((left, top, right, bottom))
        if lines:
            _shape(pixels, lines, style, stroke)
        else:
            _outline(pixels, boxes[-1], style, stroke)
    taken: list[Rectangle] = []
    for box, outline, text in reversed(list(zip(boxes, outlines, captions, strict=True))):
        ink = fonts.caption(text, max(17, round(size.max() / 48)))[: size[1], : size[0], None]
        places = _places(box, ink.shape[1], ink.shape[0], stroke, size.tolist())
        place = next((one for one in places if not _hides(one, taken)), None)
        if (
            outline.lines
            and len(outlines) > MOST_CAPTIONED
            and (place is None or outline.style not in ("fp", "fn"))
        ):
            continue
        taken.append(place or places[0])
        left, top, right, bottom = taken[-1]
        pixels[top:bottom, left:right] = _BGR[outline.style] * (1 - ink / 255)
    return pixels


def _outline(pixels: Pixels, box: Rectangle, style: str, stroke: int) -> None:
    """Just outside the box, where there is room, on a dark band that reads against bright photos."""
    height, width = pixels.shape[:2]
    left, top = max(box[0] - stroke, 0), max(box[1] - stroke, 0)
    right, bottom = min(box[2] + stroke, width), min(box[3] + stroke, height)
    turned, rim = pixels.transpose(1, 0, 2), max(stroke // 3, 1)
    sides = [(pixels, at, left, right) for at in (top, max(bottom - stroke, 0))]
    sides += [(turned, at, top, bottom) for at in (left, max(right - stroke, 0))]
    for view, at, first, last in sides:
        view[max(at - rim, 0) : at + stroke + rim, max(first - rim, 0) : last + rim] //= 3
    on, off = palette.STYLES[style].dashes or (1, 0)
    for view, at, first, last in sides:
        drawn = np.arange(last - first) * 2 // stroke % (on + off) < on
        view[at : at + stroke, first:last][:, drawn] = _BGR[style]


def _shape(pixels: Pixels, lines: ShapeLines, style: str, stroke: int) -> None:
    """On a dark line that reads against bright photos. An occluded keypoint is hollow."""
    reach, colour = 2 * max(pixels.shape[:2]), _BGR[style].tolist()
    paths = [
        path.clip(-reach, reach) for path in (*(np.vstack([r, r[:1]]) for r in lines.rings), *lines.limbs)
    ]
    dots = lines.points[:, None, :2].clip(-reach, reach).repeat(2, axis=1)

    def trace(pieces: Iterable[Floats], shade: Sequence[int], width: int) -> None:
        fixed = [np.round((piece - 0.5) * 16).astype(np.int32) for piece in pieces]
        cv2.polylines(pixels, fixed, False, shade, width, cv2.LINE_AA, 4)

    trace(paths, _DARK, stroke + 1)
    if dashes := palette.STYLES[style].dashes:
        paths = [dash for path in paths for dash in _dashes(path, stroke / 2, *dashes)]
    trace(paths, colour, stroke)
    trace(dots, _DARK, 2 * stroke + 3)
    trace(dots, colour, 2 * stroke + 1)
    trace(dots[lines.points[:, 2] == 1], _DARK, stroke)


def _dashes(path: Floats, unit: float, on: int, off: int) -> Floats:
    """(dashes, points, 2) along a line, in lengths of `unit` pixels. Gaps allow for the pen's round ends."""
    along = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
    places = np.arange(0, along[-1], (on + off + 3) * unit)[:, None] + np.arange(on) * unit
    return np.stack([np.interp(places, along, axis) for axis in path.T], axis=2)


def _places(box: Rectangle, width: int, height: int, gap: int, size: Sequence[int]) -> list[Rectangle]:
    """Where a caption may go: above the box, below it or inside its top."""
    left = min(max(box[0] - gap, 0), size[0] - width)
    tops = [top for top in (box[1] - gap - height, box[3] + gap) if 0 <= top <= size[1] - height]
    return [(left, top, left + width, top + height) for top in (*tops, min(box[1], size[1] - height))]


def _hides(one: Rectangle, taken: Sequence[Rectangle]) -> bool:
    return any(one[0] < r and x < one[2] and one[1] < b and y < one[3] for x, y, r, b in taken)
