"""Copying or saving what a widget shows."""

from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QImageWriter
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from reviewer.core.i18n import tr
from reviewer.gui.widgets import prompts

_MAKER = "Software", "reviewer"
"""The PNG text that tells our pictures from others."""


def copy_picture(widget: QWidget) -> None:
    QApplication.clipboard().setImage(widget.grab().toImage())


def save_picture(widget: QWidget) -> None:
    picture, content = widget.grab().toImage(), QBuffer()
    picture.setText(*_MAKER)
    QImageWriter(content, b"png").write(picture)
    signature = rb"\x89PNG.*tEXtSoftware\0reviewer"
    prompts.save_as(widget, tr("Save the picture"), "picture.png", bytes(content.data().data()), signature)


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
