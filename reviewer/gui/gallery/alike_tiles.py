"""The tiles of look-alikes, which give their similarity and their split."""

import numpy as np
from PySide6.QtGui import QPainter

from reviewer.core.crops import CropWindow
from reviewer.core.i18n import tr
from reviewer.gui.canvas import shapes
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.gallery.alike_listing import AlikeListing
from reviewer.gui.gallery.tile import BoxTile, Tile
from reviewer.gui.state.outlines import outlines_of
from reviewer.gui.state.scene import target_of
from reviewer.gui.widgets import theme
from reviewer.inference.jobs.work_queue import photo_size
from reviewer.review.review import Review


def alike_tile(listing: AlikeListing, index: int, review: Review, side: int, ratio: float) -> Tile:
    view, found, splits = listing.view, listing.found, listing.alike.splits
    covered = view.scores.scorer.covered
    scored = view.has_run and (covered is None or covered[found.image[index]])
    kind = PhotoTile if listing.alike.of_photos else BoxTile if scored else LabelTile
    tile = kind(listing, index, review, side, ratio)
    tile.figure, tile.overlap = f"{found.similarity[index]:.2f}", ""
    if len(splits) > 1:
        tile.lead.insert(0, (splits[found.split[index]], theme.colors().text))
    likeness = tr("Similarity {value} in {image}.", value=tile.figure, image=tile.image_name)
    tile.reason = f"{likeness} {tile.reason}".strip()
    return tile


class LabelTile(Tile):
    """A label of an image that no run covers, so that it has no status."""

    def __init__(self, listing: AlikeListing, index: int, review: Review, side: int, ratio: float) -> None:
        view, self._rows = listing.view, listing.subjects.label[[index]]
        target = target_of(view, self._rows[0], -1)
        super().__init__(view, review, target, view.labels.xywh[self._rows], side, ratio)
        self.name, self.lead, self.remark, self.reason = view.labels.classes[target[1]], [], "", ""

    def paint_objects(self, painter: QPainter, viewport: Viewport) -> None:
        labels = self._view.labels
        outlines = outlines_of(labels, self._rows, self._view.scores.shape)
        shapes.paint_objects(painter, viewport, labels.xywh[self._rows], outlines, None, 2)


class PhotoTile(Tile):
    """A whole photo with its labels."""

    def __init__(self, listing: AlikeListing, index: int, review: Review, side: int, ratio: float) -> None:
        view, image = listing.view, int(listing.keys[index])
        width, height = view.images.frame(image) or photo_size(view.images, image) or (1, 1)
        whole, longer = (0, 0, width, height), max(width, height)
        super().__init__(
            view, review, (image, len(review.classes), whole, None), np.array([whole]), side, ratio
        )
        self.cut = self.cut._replace(window=CropWindow((width - longer) / 2, (height - longer) / 2, longer))
        self._boxes = view.labels.xywh[view.labels.in_image(image)]
        self.name, self.lead, self.reason = self.image_name, [], ""
        self.remark = tr("Labels: {count}", count=len(self._boxes))

    def paint_objects(self, painter: QPainter, viewport: Viewport) -> None:
        shapes.paint_objects(painter, viewport, self._boxes, [], None, 1)
