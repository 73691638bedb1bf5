"""One split's labels, as its files have them."""

from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Bools, Ints
from reviewer.core.geometry import Box
from reviewer.core.lazy import lazy
from reviewer.core.notes import Note
from reviewer.core.tables import Images, Labels
from reviewer.formats.disk import Seen
from reviewer.formats.format import Format
from reviewer.formats.origin import Origin
from reviewer.formats.registry import FORMATS

ImageKey = tuple[str, str]
"""An image's label file, and its name there. It is the same whichever split or list the image is seen in."""


@dataclass(frozen=True, eq=False)
class Split:
    labels: Labels
    """With the files' own classes: none is merged or hidden."""
    notes: tuple[Note, ...]
    origin: Origin
    places: Ints
    """By label id, its position in its file."""
    marks: Ints
    """By label id, its bits of `Rows.flags`."""
    option: str = ""
    """The value of `--split` that it was loaded by, if any."""
    surroundings: Seen | None = None
    """All that it was read from but its label files: folders, lists and photos."""

    def same_surroundings(self) -> bool:
        return self.surroundings is not None and self.surroundings.holds()

    @property
    def name(self) -> str:
        return self.origin.split

    @property
    def images(self) -> Images:
        return self.labels.images

    @property
    def rules(self) -> Format:
        return FORMATS[self.origin.format]

    def image_key(self, image: int) -> ImageKey:
        files, name = self.origin.files, (self.origin.file_names or self.images.names)[image]
        return (files[image], name.rpartition("/")[2]) if self._per_image else (files[0], name)

    @lazy
    def image_keys(self) -> list[ImageKey]:
        return list(map(self.image_key, range(len(self.images))))

    @lazy
    def _per_image(self) -> bool:
        return self.rules.per_image

    @lazy
    def usual_shapes(self) -> frozenset[str]:
        """The kinds of shape that most labels have."""
        columns = self.labels.shapes.columns if self.labels.shapes else {}
        return frozenset(name for name, column in columns.items() if 2 * column.present.sum() > len(column))

    @lazy
    def has_rasters(self) -> bool:
        masks = self.labels.shapes.mask if self.labels.shapes else None
        return masks is not None and bool(masks.rasters.any())

    def is_whole(self, image: int) -> bool:
        """Whether the image's file has only whole numbers, and must stay so."""
        return bool(self._whole_files[1][image])

    def snapped(self, image: int, box: Box) -> Box:
        """The nearest box that the image's file can hold without turning whole numbers into decimals."""
        from reviewer.formats.parsing.edits import in_whole_pixels

        return in_whole_pixels(box, self._whole_files[0]) if self.is_whole(image) else box

    @lazy
    def _whole_files(self) -> tuple[str, Bools]:
        """A row's layout, and the images whose files have only whole numbers. Empty ones go with most."""
        from reviewer.formats.parsing.edits import whole_boxes

        labels, style, count = self.labels, self.origin.style, len(self.images)
        if not self.rules.whole_pixels or style.units != "pixels":
            return "", np.zeros(count, bool)
        layout = "xyxy" if style.polygons and not style.keypoints else style.layout
        filled = np.bincount(labels.image, minlength=count) > 0
        decimal = np.bincount(labels.image[~whole_boxes(labels.xywh, layout)], minlength=count) > 0
        return layout, np.where(filled, ~decimal, 2 * decimal.sum() <= filled.sum())
