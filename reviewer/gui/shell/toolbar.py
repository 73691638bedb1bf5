"""The toolbar: files, the split, the operating point and the class in focus."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QMenu,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from reviewer.core import palette
from reviewer.core.i18n import tr
from reviewer.formats.discover.sources import split_in
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import Setting
from reviewer.gui.widgets import overlay, theme
from reviewer.gui.widgets.basic import choice, menu_text, tip, tool_button
from reviewer.gui.widgets.keyboard import reached_by_keys
from reviewer.gui.widgets.threshold import Threshold
from reviewer.metrics.match import Status
from reviewer.metrics.scorer import LOWEST_SLIDER_IOU


class Toolbar(QToolBar):
    typed = Signal()
    """The user has finished with a field, so the keys can go back to the photo."""

    def __init__(self, actions: Mapping[str, QAction], model_menu: QMenu, split_menu: QMenu) -> None:
        super().__init__(tr("Toolbar"))
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.toggleViewAction().setVisible(False)
        self._session: Session | None = None
        self._classes: tuple[str, ...] | None = None
        self.iou = Threshold(
            tr("IoU"), LOWEST_SLIDER_IOU, 2, tr("How well a prediction must overlap a label to match it.")
        )
        self.conf = Threshold(
            tr("Confidence"), 0, 3, tr("Predictions below this score are left out. It never changes AP.")
        )
        self.classes = choice(tr("The class in focus"))
        self.classes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.classes.setMinimumContentsLength(10)
        self.classes.setMaxVisibleItems(24)

        self._add(actions["open"], titled=True)
        self.addWidget(tool_button(tr("Model"), "cube-scan", model_menu, show_title=True))
        self.splits = tool_button(tr("Split"), "folder-multiple-outline", split_menu, show_title=True)
        self._split_action = self.addWidget(self.splits)
        self.addSeparator()
        for widget in (self.iou, self.conf):
            self.addWidget(widget)
            widget.moved.connect(self._set_threshold)
            widget.field.editingFinished.connect(self._leave_field)
        self.addSeparator()
        self.addWidget(self.classes)
        self.addSeparator()
        for status in (Status.TP, Status.FP, Status.FN):
            action = actions[f"show_{status.name.lower()}"]
            action.setIcon(_swatch(status))
            action.setIconText(status.name)
            self._add(action, titled=True)
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spacer)
        for name in ("undo", "redo", "save", "export"):
            self._add(actions[name], titled=name in ("save", "export"))
        self.classes.activated.connect(self._set_class)

    def attach(self, session: Session | None) -> None:
        self._session = session
        if session:
            session.setting_changed.connect(self._follow)
            session.changed.connect(self._follow)
        self._follow()

    def _add(self, action: QAction, *, titled: bool) -> None:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setAccessibleName(action.text())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if titled:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _follow(self) -> None:
        session = self._session
        for widget in (self.iou, self.conf):
            widget.setEnabled(bool(session and session.view.has_run))
        self.classes.setEnabled(bool(session and not session.review.protocol.class_blind))
        shown, every = (session.review.splits, session.review.all_splits) if session else ((), ())
        whole = session and shown[1:] and set(shown) == set(session.review.main_splits)
        title = (
            tr("All splits")
            if whole
            else " + ".join((("/" in name and split_in(name)) or name) for name in shown)
        )
        self.splits.setText(menu_text(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, 70)))
        self.splits.setToolTip(tip(tr("Split: {name}", name=" + ".join(shown))))
        self._split_action.setVisible(len(every) > 1)
        classes = session.review.classes if session else ()
        if classes != self._classes:
            self._classes = classes
            self.classes.clear()
            self.classes.addItems([tr("All classes"), *classes])
        setting = session.setting if session else Setting()
        self.iou.show_value(setting.iou)
        self.conf.show_value(setting.conf)
        self.classes.setCurrentIndex(0 if setting.cls is None else setting.cls + 1)

    def _leave_field(self) -> None:
        if self.iou.field.hasFocus() or self.conf.field.hasFocus():
            self.typed.emit()

    def _set_threshold(self, value: float) -> None:
        if self._session:
            self._session.set(**{"iou" if self.sender() is self.iou else "conf": value})

    def _set_class(self, index: int) -> None:
        if self._session:
            self._session.set(cls=index - 1 if index else None)
            if not reached_by_keys(self.classes):
                self.typed.emit()


def _swatch(status: Status) -> QIcon:
    """A small box in a status's colour and line style, on the dark of the outlines."""
    picture = QPixmap(72, 72)
    picture.fill(Qt.GlobalColor.transparent)
    pen = QPen(QColor(theme.STATUS_COLORS[status]), 8, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.MiterJoin)
    if dashes := palette.STYLES[status.name.lower()].dashes:
        pen.setDashPattern([length * (5 if status == Status.FP else 2.5) / sum(dashes) for length in dashes])
        pen.setDashOffset(pen.dashPattern()[0] / 2)
    with QPainter(picture) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(overlay.SHADOW))
        painter.drawRoundedRect(4, 4, 64, 64, 10, 10)
        painter.setPen(pen)
        painter.drawRect(16, 16, 40, 40)
    return QIcon(picture)
