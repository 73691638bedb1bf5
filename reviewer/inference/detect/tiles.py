"""Cutting a large photo into overlapping tiles, so that the model sees small objects at their full size."""

from typing import NamedTuple

import numpy as np

from reviewer.inference.runtime.network import Tensor

OVERLAP = 0.2
_DOUBT = 0.3
"""What is left of the score of a box that another tile should see better."""
_EDGE, _SMALL = 4, 48
"""In pixels of the input: how near an edge a box touches it, and the side under which a box is small."""


class Tile(NamedTuple):
    """A part of a photo, in its pixels."""

    left: int
    top: int
    right: int
    bottom: int
    coarse: bool = False
    """Smaller tiles cover it too."""

    def weights(self, corners: Tensor, photo: tuple[int, int], shrunk: float) -> Tensor:
        """Factors for the scores of (boxes, 4) corners in the photo. The input is `shrunk` times smaller.

        A box that touches an inner edge may be cut off, and a small one in a coarse tile has few pixels.
        """
        edges = np.array(self[:4])
        touches = (edges != (0, 0, *photo)) & (np.abs(corners - edges) < _EDGE * shrunk)
        small = (corners[:, 2:] - corners[:, :2]).prod(axis=1) < (_SMALL * shrunk) ** 2
        weights: Tensor = _DOUBT ** (touches.any(axis=1).astype(int) + (small & self.coarse))
        return weights


def cut(photo: tuple[int, int], shape: tuple[int, int], side: int | None) -> list[Tile]:
    """Tiles in the proportions of `shape` with a long side of `side`, then twice that, then the whole."""
    tiles: list[Tile] = []
    for long_side in (side, 2 * side) if side else ():
        width, height = (max(1, round(length * long_side / max(shape))) for length in shape)
        if width < photo[0] or height < photo[1]:
            across, down, coarse = _spans(photo[0], width), _spans(photo[1], height), bool(tiles)
            tiles += [
                Tile(left, top, right, bottom, coarse) for top, bottom in down for left, right in across
            ]
    return [*tiles, Tile(0, 0, *photo, coarse=bool(tiles))]


def _spans(length: int, side: int) -> list[tuple[int, int]]:
    """The fewest that cover a length with at least `OVERLAP`, evenly spread."""
    spare = max(0, length - side)
    starts = np.linspace(0, spare, 1 + int(np.ceil(spare / (side * (1 - OVERLAP))))).round().astype(int)
    return [(start, min(start + side, length)) for start in starts.tolist()]
