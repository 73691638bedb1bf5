"""Working without a mouse.

After a click, keys still act on the photo. A control reached by keyboard shows a focus ring, and keeps the
keys that work it.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QShortcut,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)
from shiboken6 import isValid

from reviewer.gui.widgets import theme

Key = Qt.Key
PASSES_KEYS, TAKES_LETTERS = "passes_keys", "takes_letters"
"""Properties of a list: Space and Del there are meant for the photo; or letters there find a row."""
_MAIN = (QAbstractItemView, QAbstractScrollArea)
_WORKING = (Key.Key_Space, Key.Key_Delete, Key.Key_Backspace)
_TABS = (Key.Key_Tab, Key.Key_Backtab)
_COMMAND = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


class Ring(QWidget):
    """The focus ring, drawn over a control that was reached by keyboard."""

    def __init__(self, around: QWidget) -> None:
        super().__init__(around)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(around.size())
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, around = theme.colors(), self.parent()
        if isinstance(around, QLineEdit | QPlainTextEdit | QComboBox | QAbstractSpinBox):
            return  # their own border shows it
        if not (isinstance(around, QWidget) and around.hasFocus()):
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            color = colors.text if isinstance(around, QAbstractButton) else colors.accent
            painter.setPen(QPen(QColor(color), 1.5))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.75, 0.75, -0.75, -0.75), 4, 4)


def _ring_of(widget: QWidget) -> Ring | None:
    return widget.findChild(Ring, options=Qt.FindChildOption.FindDirectChildrenOnly)


def reached_by_keys(widget: QWidget) -> bool:
    return _ring_of(widget) is not None


class FocusTracker(QObject):
    """Moves the ring and routes keys. It filters only the focused control's events, which is quicker."""

    def __init__(self, window: QWidget, photo: QWidget) -> None:
        super().__init__(window)
        self._photo = photo
        self._watched: QWidget | None = None
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Resize and isinstance(watched, QWidget) and (ring := _ring_of(watched)):
            ring.resize(watched.size())
        elif not isinstance(event, QKeyEvent) or not isinstance(watched, QWidget):
            return False
        elif kind == QEvent.Type.ShortcutOverride and watched is not self._photo and _keeps(watched, event):
            event.accept()
            return True
        elif kind == QEvent.Type.KeyPress and event.key() in (Key.Key_Return, Key.Key_Enter):
            return _press(watched, event)
        return False

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        """The ring goes where the program sends the focus, and waits in a window that a dialog covers."""
        if new is None or new.window().windowType() == Qt.WindowType.Popup:
            return
        window, last = new.window(), self._watched if self._watched and isValid(self._watched) else None
        mark = Qt.WidgetAttribute.WA_KeyboardFocusChange  # Qt sets it, and never takes it off
        carried = last and last.window() is window and reached_by_keys(last) and new is not self._photo
        by_keys = window.testAttribute(mark) or reached_by_keys(new) or carried
        window.setAttribute(mark, False)
        for ring in window.findChildren(Ring):
            if ring.window() is window:
                ring.hide()
                ring.setParent(None)
        if by_keys and not QApplication.mouseButtons():
            Ring(new)
        if last:
            last.removeEventFilter(self)
        self._watched = new
        new.installEventFilter(self)


def _keeps(control: QWidget, event: QKeyEvent) -> bool:
    """Whether a key goes to the control in focus, and not to the window's shortcut."""
    key, text, ringed = event.key(), event.text(), reached_by_keys(control)
    if event.modifiers() & _COMMAND:
        return False
    if key in _TABS:
        return ringed or isinstance(control, QLineEdit | QAbstractSpinBox)
    if not ringed or control.property(PASSES_KEYS):
        return False
    spelling = isinstance(control, QComboBox) or control.property(TAKES_LETTERS)
    return key in _WORKING or (text.isalnum() if spelling else text.isdigit())


def _press(control: QWidget, event: QKeyEvent) -> bool:
    """On a tick box, Enter is left to the dialog's default button."""
    if not isinstance(control, QAbstractButton) or isinstance(control, QCheckBox | QRadioButton):
        return False
    if not reached_by_keys(control):
        return False
    if not event.isAutoRepeat():
        control.click()
    return True


def shortcut(parent: QWidget, key: str, slot: Callable[[], object]) -> QShortcut:
    """A key that works wherever the focus is, while `parent` is visible. Holding it down does not repeat."""
    bound = QShortcut(QKeySequence(key), parent, autoRepeat=False)
    bound.activated.connect(slot)
    return bound


def enter(region: QWidget) -> None:
    """Give the keyboard to the list, plot or photo of a region, else to its first control."""
    controls = [
        child
        for child in region.findChildren(QWidget)
        if child.isVisibleTo(region) and child.isEnabled() and child.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    controls.sort(key=lambda child: [not isinstance(child, kind) for kind in _MAIN])
    target = region.focusProxy() or next(iter(controls), region)
    if not reached_by_keys(target):
        Ring(target)
    target.setFocus(Qt.FocusReason.ShortcutFocusReason)
    region.activateWindow()


def open_menu() -> None:
    """As a right click on what has the focus."""
    _send_to_focus(partial(QContextMenuEvent, QContextMenuEvent.Reason.Keyboard))


def explain() -> None:
    """As resting the mouse on what has the focus."""
    _send_to_focus(partial(QHelpEvent, QEvent.Type.ToolTip))


def _send_to_focus(event_at: Callable[[QPoint, QPoint], QEvent]) -> None:
    """`event_at` takes the middle of the control or cell in focus, in the widget and on the screen."""
    if widget := QApplication.focusWidget():
        point = widget.rect().center()
        if isinstance(widget, QAbstractItemView):
            point = widget.visualRect(widget.currentIndex()).center()
            widget = widget.viewport()
        QApplication.sendEvent(widget, event_at(point, widget.mapToGlobal(point)))
