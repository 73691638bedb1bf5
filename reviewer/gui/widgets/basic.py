"""Small widgets and layouts. They show users' text as plain text, never as markup."""

import html
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QProgressBar,
    QPushButton,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme

Margins = tuple[int, int, int, int]
"""Left, top, right and bottom."""
FLUSH, DIALOG_MARGINS = (0, 0, 0, 0), (12, 12, 12, 12)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
Item = QWidget | QLayout | None
_Widget = TypeVar("_Widget", bound=QWidget)
_Box = TypeVar("_Box", bound=QBoxLayout)
_WRAP = Qt.TextFlag.TextWordWrap


def single_shot(parent: QObject, slot: Callable[[], object], ms: int = 0) -> QTimer:
    """A timer that calls `slot` once after each `start`. Starting it again postpones the call."""
    timer = QTimer(parent, singleShot=True, interval=ms)
    timer.timeout.connect(slot)
    return timer


def text_height(widget: QWidget) -> int:
    """The room that a line in a row needs. Chinese fonts report a quarter more than their letters use."""
    return round(widget.fontInfo().pixelSize() * 1.2)


def tip(text: str) -> str:
    """Plain text as a wrapped tooltip."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """Plain text for a menu or a button, where "&" would mark a shortcut."""
    return text.replace("&", "&&")


def accessible(widget: _Widget, name: str, tooltip: str = "") -> _Widget:
    """The widget, with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip)
    return widget


def label(
    text: str = "", role: str = "", *, wrap: bool = False, centred: bool = False, selectable: bool = False
) -> QLabel:
    """`role` is "muted", "warning", "key", "heading" or "title"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap or centred)
    widget.setProperty("role", role)
    if centred:
        widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    if selectable:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def tool_button(
    title: str, icon: str, slot: Callable[[], object] | QMenu, *, show_title: bool = False
) -> QToolButton:
    """A button that calls `slot`, or opens it if it is a menu."""
    button = accessible(QToolButton(), title, title)
    button.setText(title)
    if show_title:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    theme.decorate(button, icon)
    if isinstance(slot, QMenu):
        button.setMenu(slot)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        button.clicked.connect(slot)
    return button


def action_button(action: QAction, *, titled: bool = False) -> QToolButton:
    """A button that shows an action, and is hidden with it."""
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.text())
    if titled:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    action.visibleChanged.connect(lambda: button.setHidden(not action.isVisible()))
    return button


def push_button(title: str, slot: Callable[[], object], role: str = "") -> QPushButton:
    """A button that never becomes its dialog's default. `role` is "primary" or "link"."""
    button = QPushButton(menu_text(title), autoDefault=False)
    button.setProperty("role", role)
    button.clicked.connect(slot)
    return button


class ComboBox(QComboBox):
    """A list whose items stand for values, which `currentData` returns."""

    def offer(self, titles: Mapping[Any, str], current: object = None) -> None:
        """Replace the items, without a signal."""
        with QSignalBlocker(self):
            self.clear()
            for value, title in titles.items():
                self.addItem(title, value)
            self.select(current)

    def select(self, value: object) -> None:
        """The item of this value, or else the first."""
        self.setCurrentIndex(max(self.findData(value), 0))


def choice(name: str, items: Sequence[str] | Mapping[Any, str] = (), letters: int | None = None) -> ComboBox:
    """A mapping holds each value's untranslated title. It is as wide as its items, or as `letters`."""
    box = accessible(ComboBox(), name, name)
    if isinstance(items, Mapping):
        box.offer({value: tr(title) for value, title in items.items()})
    else:
        box.addItems(items)
    if letters is not None:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(letters)
    return box


def row(*items: Item, margins: Margins = (6, 4, 6, 4), spacing: int = 6, grow: Item = None) -> QHBoxLayout:
    """Items side by side. The spare room goes to `grow`, or to where None stands."""
    return _filled(QHBoxLayout(), items, margins, spacing, grow)


def column(*items: Item, margins: Margins = FLUSH, spacing: int = 6, grow: Item = None) -> QVBoxLayout:
    """As `row`, from top to bottom."""
    return _filled(QVBoxLayout(), items, margins, spacing, grow)


def _filled(layout: _Box, items: Sequence[Item], margins: Margins, spacing: int, grow: Item) -> _Box:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, item is grow)
        else:
            layout.addWidget(item, item is grow)
    return layout


def widget_of(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def pages(*widgets: QWidget) -> QStackedWidget:
    """One widget at a time, starting with the first."""
    stack = QStackedWidget()
    for widget in widgets:
        stack.addWidget(widget)
    return stack


class SentenceList(QListWidget):
    """Each item takes as many lines as it needs."""

    def __init__(self, name: str, opened: Callable[[QListWidgetItem], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(opened)
        self.itemActivated.connect(opened)


class ButtonBox(QDialogButtonBox):
    """Buttons that accept and reject a dialog. Without `accept`, there is only one, to close it."""

    def __init__(self, dialog: QDialog, accept: str = "", reject: str = "") -> None:
        super().__init__()
        if accept:
            self.ok = self.addButton(accept, self.ButtonRole.AcceptRole)
        reject = reject or (tr("Cancel") if accept else tr("Close"))
        self.cancel = self.addButton(reject, self.ButtonRole.RejectRole)
        self.cancel.setAutoDefault(not accept)
        self.accepted.connect(dialog.accept)
        self.rejected.connect(dialog.reject)


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(maximum=0)
        self.setAccessibleName(tr("Progress"))

    def advance(self, done: int = 0, total: int = 0) -> None:
        """A `total` of 0 is unknown."""
        self.setRange(0, total)
        self.setValue(done)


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

    def set_lines(self, lines: int) -> None:
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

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
        # A line is taller where its letters come from a fallback font, as Chinese often does.
        line = metrics.boundingRect(0, 0, 0, 0, Qt.TextFlag.TextSingleLine, self.text).height()

        def overflows(text: str) -> bool:
            return metrics.boundingRect(0, 0, width, 0, _WRAP, text).height() > (self._lines + 0.5) * line

        if not overflows(self.text):
            return self.text
        end = bisect(range(len(self.text)), False, key=lambda n: overflows(self.text[:n] + "…"))
        return self.text[: max(end - 1, 0)] + "…"
