"""The pipeline's tasks for features: a detector on the tiles that hold boxes, an embedder on each crop."""

import numpy as np

from reviewer.core.arrays import Floats, Ints, Pixels
from reviewer.inference.detect import tiles
from reviewer.inference.detect.letterbox import Placement, Preparer
from reviewer.inference.detect.tiles import Tile
from reviewer.inference.embed.crop_list import CropList
from reviewer.inference.embed.source import Recipe
from reviewer.inference.jobs.pipeline import Placed
from reviewer.inference.runtime.network import Network, Tensor

_CONTEXT = 0.1
"""The share of a box that an embedder sees beyond it, on each side."""
_BLOCK = 256


class _Features:
    def __init__(self, network: Network, recipe: Recipe, crops: CropList) -> None:
        self.network, self.size, self.failed = network, recipe.feed.size, network.failed
        self.floor, self.tiled = 0.0, bool(recipe.tile)
        self._recipe, self._crops, self._preparer = recipe, crops, Preparer(recipe.feed, network.dtype)

    def write(self, photo: Pixels, batch: Tensor, slot: int) -> Placement:
        return self._preparer.write(photo, self.network.planes(batch, slot))


class MapPooling(_Features):
    """The network gives the recipe's maps. Each box is read from the tile that shows it best."""

    def __init__(self, network: Network, recipe: Recipe, crops: CropList) -> None:
        super().__init__(network, recipe, crops)
        self._held: dict[tuple[int, int], Ints] = {}
        """By image and tile number: the crops that are yet to be read from it."""

    def cut(self, image: int, size: tuple[int, int]) -> list[Tile]:
        rows, every = self._crops.waiting[image], tiles.cut(size, self.size, self._recipe.tile)
        corners, edges = self._crops.corners(rows) * (size * 2), np.array([tile[:4] for tile in every])
        best = np.concatenate(
            [_best_tiles(corners[at : at + _BLOCK], edges) for at in range(0, len(rows), _BLOCK)]
        )
        used = np.unique(best).tolist()
        self._held.update({(image, number): rows[best == tile] for number, tile in enumerate(used)})
        return [every[tile] for tile in used]

    def finish(self, outputs: list[Tensor], part: Placed) -> None:
        from reviewer.inference.embed.feature_maps import pooled

        for slot, ((photo, number), placed) in enumerate(part):
            held, scale = self._held.pop((photo.image, number)), np.divide(placed.resized, placed.photo)
            for rows in np.array_split(held, -(-len(held) // _BLOCK)):
                in_tile = self._crops.corners(rows).reshape(-1, 2, 2) * photo.size - photo.tiles[number][:2]
                corners = ((in_tile * scale + placed.offset) / self.size).reshape(-1, 4)
                self._crops.put(rows, pooled([out[slot] for out in outputs], corners))


class Embedding(_Features):
    """Each crop is a tile."""

    def cut(self, image: int, size: tuple[int, int]) -> list[Tile]:
        low, high = np.hsplit(self._crops.corners(self._crops.waiting[image]), 2)
        margin = _CONTEXT * (high - low)
        first = np.floor((low - margin) * size).clip(0, np.subtract(size, 1))
        last = np.ceil((high + margin) * size).clip(first + 1, size)
        return [Tile(*edges) for edges in np.hstack([first, last]).astype(int).tolist()]

    def write(self, photo: Pixels, batch: Tensor, slot: int) -> Placement:
        import cv2

        if photo.shape[0] > 2 * self.size[1] or photo.shape[1] > 2 * self.size[0]:  # or it would alias
            photo = np.asarray(cv2.resize(photo, self.size, interpolation=cv2.INTER_AREA), np.uint8)
        return super().write(photo, batch, slot)

    def finish(self, outputs: list[Tensor], part: Placed) -> None:
        features = outputs[self._recipe.output][: len(part)]
        # (crops, tokens, channels) or (crops, channels, rows, columns)
        averaged = {3: (1,), 4: (2, 3)}.get(features.ndim, ()) if features[0].squeeze().ndim > 1 else ()
        rows = np.array([self._crops.waiting[photo.image][number] for (photo, number), _ in part])
        self._crops.put(rows, features.mean(axis=averaged).reshape(len(part), -1))


def _best_tiles(corners: Floats, edges: Ints) -> Ints:
    """For each box, the smallest tile that holds it; of equals, the one where it is furthest from an edge."""
    room = np.minimum(corners[:, None, :2] - edges[:, :2], edges[:, 2:] - corners[:, None, 2:]).min(axis=2)
    area = (edges[:, 2:] - edges[:, :2]).prod(axis=1)
    best: Ints = np.where(room >= 0, area - room, np.inf).argmin(axis=1)
    return best
