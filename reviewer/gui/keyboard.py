"""Working without a mouse.

After a click, keys still act on the photo. A control reached by keyboard wears a ring, and keeps the keys
that work it.
"""

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)
from shiboken6 import isValid

from reviewer.gui import theme

Key = Qt.Key
PASSES_KEYS, TAKES_LETTERS = "passes_keys", "takes_letters"
"""Properties of a list: Space and Del there are meant for the photo; or letters there find a row."""
_TABS = (Key.Key_Tab, Key.Key_Backtab)
_COMMAND = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


class Ring(QWidget):
    def __init__(self, around: QWidget) -> None:
        super().__init__(around)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(around.size())
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, around = theme.colors(), self.parent()
        if isinstance(around, QLineEdit | QPlainTextEdit | QComboBox | QAbstractSpinBox):
            return  # their own border shows it
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(QColor(colors.text if isinstance(around, QAbstractButton) else colors.accent), 1.5)
            )
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.75, 0.75, -0.75, -0.75), 4, 4)


def reached_by_keys(widget: QWidget) -> bool:
    return widget.findChild(Ring, options=Qt.FindChildOption.FindDirectChildrenOnly) is not None


class Keyboard(QObject):
    """Watches only the control in focus, since a filter on every event would slow the whole window."""

    def __init__(self, window: QWidget, photo: QWidget) -> None:
        super().__init__(window)
        self._window, self._photo = window, photo
        self._watched: QWidget | None = None
        self._ring: Ring | None = None
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind, control = event.type(), self._watched
        if kind == QEvent.Type.Resize and self._ring and control:
            self._ring.resize(control.size())
        elif kind == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._keeps(event):
            event.accept()
            return True
        elif kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            entered = event.key() in (Key.Key_Return, Key.Key_Enter)
            if entered and isinstance(control, QAbstractButton) and control.window() is self._window:
                control.click()
                return True
        return False

    def _keeps(self, event: QKeyEvent) -> bool:
        control, key = self._watched, event.key()
        if control is None or control is self._photo or event.modifiers() & _COMMAND:
            return False
        if key in _TABS:
            return bool(self._ring) or isinstance(control, QLineEdit | QAbstractSpinBox)
        if not self._ring or control.property(PASSES_KEYS):
            return False
        spelling = isinstance(control, QComboBox) or control.property(TAKES_LETTERS)
        return key in (Key.Key_Space, Key.Key_Delete, Key.Key_Backspace) or bool(
            spelling and event.text().isalnum()
        )

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is None or new.window().windowType() == Qt.WindowType.Popup:
            return
        mark = Qt.WidgetAttribute.WA_KeyboardFocusChange  # Qt sets it, and never takes it off
        by_keys = new.window().testAttribute(mark) or (new is self._watched and bool(self._ring))
        new.window().setAttribute(mark, False)
        if self._watched and isValid(self._watched):
            self._watched.removeEventFilter(self)
            if self._ring:
                self._ring.setParent(None)
        self._watched, self._ring = new, Ring(new) if by_keys else None
        new.installEventFilter(self)


def enter(region: QWidget) -> None:
    """Give the focus to the list, plot or photo of a region, else to its first control."""
    controls = [
        child
        for child in region.findChildren(QWidget)
        if child.isVisibleTo(region) and child.isEnabled() and child.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    main = [child for child in controls if isinstance(child, QAbstractScrollArea) and not child.isWindow()]
    target = region.focusProxy() or next(iter(main or controls), region)
    region.activateWindow()
    target.clearFocus()
    target.setFocus(Qt.FocusReason.ShortcutFocusReason)


def open_menu() -> None:
    """As a right click on what has the focus."""
    if place := _place_in_focus():
        widget, point = place
        reason = QContextMenuEvent.Reason.Keyboard
        QApplication.sendEvent(widget, QContextMenuEvent(reason, point, widget.mapToGlobal(point)))


def explain() -> None:
    """As resting the mouse on what has the focus."""
    if place := _place_in_focus():
        widget, point = place
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, point, widget.mapToGlobal(point)))


def _place_in_focus() -> tuple[QWidget, QPoint] | None:
    widget = QApplication.focusWidget()
    if isinstance(widget, QAbstractItemView):
        return widget.viewport(), widget.visualRect(widget.currentIndex()).center()
    return (widget, widget.rect().center()) if widget else None
