"""A pair's two photos, with the labels that they disagree on picked out."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from reviewer.analysis.copies import Copies
from reviewer.core.i18n import tr
from reviewer.core.tables import Labels
from reviewer.gui.canvas.photo_view import BoxedPhoto, Outlines
from reviewer.gui.platform.photo_loader import PhotoCache
from reviewer.gui.state.outlines import outlines_of
from reviewer.gui.widgets.basic import Line, column, row
from reviewer.metrics.match import Status


class PairView(QWidget):
    opened = Signal(int)
    """The user clicked the first photo (0) or the second (1)."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.titles = Line(muted=False), (Line(), Line())
        self.photos = tuple(BoxedPhoto(name, PhotoCache(self)) for name in (tr("Photo"), tr("Other photo")))
        both = row(margins=(0, 0, 0, 0), spacing=8)
        for side, (title, photo) in enumerate(zip(self.titles, self.photos, strict=True)):
            photo.setToolTip(tr("Click to open this image and edit its labels."))
            photo.clicked.connect(partial(self.opened.emit, side))
            both.addLayout(column(title, photo, spacing=2, grow=photo), 1)
        self.setLayout(column(self.verdict, both, margins=(8, 4, 8, 8), spacing=2, grow=both))

    def show_pair(self, copies: Copies, at: int) -> None:
        pair, differences, images = copies[at], copies.disagreement(at), copies.dataset.images
        if differences.text:
            text = tr(
                "{kind}. Labels that differ, in orange: {which}.", kind=pair.title, which=differences.text
            )
        else:
            text = tr("{kind}. No labels differ.", kind=pair.title)
        self.verdict.set_text(text)
        for side, split in enumerate((pair.split_a, pair.split_b)):
            image = int(copies.pairs[side][at])
            self.titles[side].set_text(" · ".join(filter(None, (split, images.titles[image]))))
            self.photos[side].show_boxes(
                images, image, _outlines(copies.labels(image), differences.rows(side))
            )


def _outlines(labels: Labels, disputed: list[int]) -> list[Outlines]:
    """Only those in dispute have captions, since the photos are small."""
    agreed, rows = np.setdiff1d(np.arange(len(labels)), disputed), np.array(disputed, int)
    captions = [labels.classes[cls] for cls in labels.cls[rows]]
    return [
        Outlines(labels.xywh[agreed], None, (), outlines_of(labels, agreed, None)),
        Outlines(labels.xywh[rows], Status.FP, captions, outlines_of(labels, rows, None)),
    ]
