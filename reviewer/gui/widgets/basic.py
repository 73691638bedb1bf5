"""Small widgets that keep users' text as text."""

import html
from bisect import bisect
from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QToolButton, QWidget

from reviewer.gui.widgets import theme

_WRAP = Qt.TextFlag.TextWordWrap


def text_height(widget: QWidget) -> int:
    """The room that a line in a row needs. Chinese fonts report a quarter more than their letters use."""
    return round(widget.fontInfo().pixelSize() * 1.2)


def tip(text: str) -> str:
    """Plain text as a wrapped tooltip."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """Plain text for a menu or a button, where "&" would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` is "muted", "warning", "key", "heading" or "title"."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def tool_button(
    title: str, icon: str, slot: Callable[[], object], *, show_title: bool = False
) -> QToolButton:
    button = QToolButton()
    button.setText(title)
    button.setToolTip(title)
    button.setAccessibleName(title)
    if show_title:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    theme.decorate(button, icon)
    button.clicked.connect(slot)
    return button


def choice(name: str, items: Sequence[str] = ()) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setToolTip(name)
    box.addItems(items)
    return box


def row(*items: QWidget | None, margins: tuple[int, int, int, int] = (6, 4, 6, 4)) -> QHBoxLayout:
    """Widgets side by side; None is a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(*margins)
    layout.setSpacing(6)
    for item in items:
        if item is None:
            layout.addStretch()
        else:
            layout.addWidget(item)
    return layout


class Line(QWidget):
    """A fixed number of lines of text, cut to fit, that change without a new layout."""

    def __init__(self, parent: QWidget | None = None, *, lines: int = 1, muted: bool = True) -> None:
        super().__init__(parent)
        self.text, self._lines, self._muted = "", lines, muted

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setToolTip(tip(text))
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        tall = self.fontMetrics().lineSpacing() * self._lines if self._lines > 1 else text_height(self)
        return QSize(40, tall + 4)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.colors().muted if self._muted else theme.colors().text)
            wrap = _WRAP if self._lines > 1 else 0
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | wrap, self.shown())

    def shown(self) -> str:
        """The text, ending in "…" where it does not fit."""
        metrics, width = self.fontMetrics(), self.width()
        if self._lines == 1:
            return metrics.elidedText(self.text, Qt.TextElideMode.ElideRight, width)

        def overflows(text: str) -> bool:
            return metrics.boundingRect(0, 0, width, 0, _WRAP, text).height() > self.sizeHint().height()

        if not overflows(self.text):
            return self.text
        end = bisect(range(len(self.text)), False, key=lambda n: overflows(self.text[:n] + "…"))
        return self.text[: max(end - 1, 0)] + "…"
