"""What the Open and model dialogs share: a photo with its boxes, beside the choices that it shows."""

import numpy as np
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from reviewer.core.arrays import Ints
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Boxes, Labels, Predictions
from reviewer.gui.canvas.photo_view import BoxedPhoto, Outlines
from reviewer.gui.platform.photo_loader import PhotoCache
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state.outlines import outlines_of
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import (
    FLUSH,
    ButtonBox,
    Line,
    ProgressBar,
    column,
    label,
    pages,
    push_button,
    row,
    tool_button,
)
from reviewer.metrics.match import Status
from reviewer.metrics.shape_choice import choose_shape

SHOWN_FROM = 0.25
"""The least score of a prediction that is drawn."""
CLASS_FILES = later("Class names (*.txt *.names *.yaml *.yml)")
_MOST_CAPTIONS = 40


class PreviewDialog(QDialog):
    """A subclass tries each change on `task`, and is accepted only with choices that have worked."""

    def __init__(self, parent: QWidget | None, title: str, accept: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.task, self.tabs, self.buttons = Task(self), QTabWidget(), ButtonBox(self, accept)
        self._accepting = False
        """The user accepted while a change was being tried. The dialog closes if it works."""
        self.photo, self.message = BoxedPhoto(tr("Preview"), PhotoCache(self)), label(centred=True)
        self.photo.unsetCursor()
        self.message.setStyleSheet(f"background: {theme.colors().stage}; padding: 10px 40px")
        self._pages = pages(self.message, self.photo)
        self._pages.setMinimumSize(360, 240)
        self._name, self.legend, self.bar = Line(), Line(), ProgressBar()
        self.bar.setFixedWidth(220)
        self.bar.hide()
        self.task.progressed.connect(self.bar.advance)
        self.next_button = tool_button(tr("Next photo"), "chevron-right", self.next_photo, show_title=True)

    def next_photo(self) -> None:
        raise NotImplementedError

    def restore_defaults(self) -> None:
        raise NotImplementedError

    def done(self, result: int) -> None:
        self.task.cancel()
        super().done(result)

    def lay_out(self, *, above: tuple[QWidget, ...] = (), under_photo: tuple[QWidget, ...] = ()) -> None:
        name = row(self._name, self.next_button, margins=FLUSH, grow=self._name)
        left = column(name, self._pages, self.legend, *under_photo, spacing=4, grow=self._pages)
        middle = row(left, self.tabs, margins=FLUSH, spacing=14, grow=left)
        middle.setStretch(1, 1)
        restore = push_button(tr("Restore defaults"), self.restore_defaults)
        bottom = row(restore, self.bar, None, self.buttons, margins=FLUSH)
        self.setLayout(column(*above, middle, bottom, margins=(14, 14, 14, 12), spacing=10, grow=middle))
        self.buttons.ok.setDefault(True)

    def show_message(self, text: str) -> None:
        """In place of the photo."""
        self.message.setText(text)
        self._pages.setCurrentWidget(self.message)
        self._name.set_text("")
        self.legend.set_text("")

    def show_photo(self, labels: Labels, image: int, predictions: Predictions | None) -> None:
        """With predictions, the confident ones are solid and the labels dotted."""
        own = np.arange(*labels.in_image(image).indices(len(labels)))
        shape = choose_shape(labels, [] if predictions is None else [predictions])
        if predictions is None:
            captions = [labels.classes[cls] for cls in labels.cls[own[:_MOST_CAPTIONS]]]
            groups: list[tuple[Boxes, Ints, Status, list[str]]] = [(labels, own, Status.TP, captions)]
        else:
            shown = np.arange(*predictions.in_image(image).indices(len(predictions)))
            shown = shown[predictions.score[shown] >= SHOWN_FROM]
            best = zip(predictions.cls[shown], predictions.score[shown[:_MOST_CAPTIONS]], strict=False)
            captions = [predictions.classes[c] + f" {score:.2f}" * predictions.scored for c, score in best]
            groups = [(labels, own, Status.FN, []), (predictions, shown, Status.TP, captions)]
        outlines = [
            Outlines(table.xywh[rows], status, captions, outlines_of(table, rows, shape) * (shape != "box"))
            for table, rows, status, captions in groups
        ]
        self.photo.show_boxes(labels.images, image, outlines)
        self._pages.setCurrentWidget(self.photo)
        self._name.set_text(labels.images.titles[image])
