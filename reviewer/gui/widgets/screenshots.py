"""Copying or saving what a widget shows."""

from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QImageWriter
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from reviewer.core.errors import InputError
from reviewer.core.files import explained, refuse_other_data, write_whole
from reviewer.core.i18n import tr
from reviewer.gui.widgets import prompts


def copy_picture(widget: QWidget) -> None:
    QApplication.clipboard().setImage(widget.grab().toImage())


_MAKER = "Software", "reviewer"
"""The PNG text that tells our pictures from others."""


def save_picture(widget: QWidget) -> None:
    picture, content = widget.grab().toImage(), QBuffer()
    if (path := prompts.pick_target(widget, tr("Save the picture"), "PNG (*.png)", "picture.png")) is None:
        return
    picture.setText(*_MAKER)
    QImageWriter(content, b"png").write(picture)
    try:
        refuse_other_data(path, rb"\x89PNG.*tEXtSoftware\0reviewer")
        with explained(path):
            write_whole(path, bytes(content.data().data()))
    except InputError as error:
        prompts.tell(widget, str(error))


class PictureMenu(QMenu):
    """Gives a widget a right-click menu to copy or save it."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self.addAction(tr("Copy the picture"), self._copy)
        self.addAction(tr("Save the picture…"), self._save)
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(self._open)

    def _open(self, point: QPoint) -> None:
        self.popup(self._widget.mapToGlobal(point))

    def _copy(self) -> None:
        copy_picture(self._widget)

    def _save(self) -> None:
        save_picture(self._widget)
