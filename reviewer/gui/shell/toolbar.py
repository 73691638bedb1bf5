"""The toolbar: files, the split, the shape, the operating point and the class in focus."""

from collections.abc import Mapping
from functools import partial
from itertools import compress

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QMenu,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from reviewer.analysis.terms import overlap_name
from reviewer.core import palette
from reviewer.core.i18n import later, tr
from reviewer.formats.discover.sources import split_in
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import Setting
from reviewer.gui.widgets import overlay, theme
from reviewer.gui.widgets.basic import choice, menu_text, single_shot, tip, tool_button
from reviewer.gui.widgets.keyboard import reached_by_keys
from reviewer.gui.widgets.threshold import Threshold
from reviewer.metrics.confidence import ClassThresholds, Confidence
from reviewer.metrics.match import Status
from reviewer.metrics.scorer import LOWEST_SLIDER_IOU
from reviewer.review.review import Review

_SHAPE_TITLES = {
    "box": later("Box"),
    "rotated": later("Rotated"),
    "mask": later("Mask"),
    "keypoints": later("Keypoints"),
}
_SHAPE_ICONS = {
    "box": "square-outline",
    "rotated": "rhombus-outline",
    "mask": "vector-polygon",
    "keypoints": "run",
}
_STYLES = {False: Qt.ToolButtonStyle.ToolButtonIconOnly, True: Qt.ToolButtonStyle.ToolButtonTextBesideIcon}
"""By whether a button has its title."""
_TITLE_GAP = 8
_CONFIDENCE_TIP = later("Predictions below this score are left out. It never changes AP.")
_BY_CLASS_TIP = later("Classes have their own confidence thresholds. Move this to return to one for all.")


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
        self._classes: dict[int, str] | None = None
        self.iou = Threshold(tr("IoU"), LOWEST_SLIDER_IOU, 2, "")
        self.conf = Threshold(tr("Confidence"), 0, 3, tr(_CONFIDENCE_TIP))
        self.classes = choice(tr("The class in focus"))
        self.classes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.classes.setMinimumContentsLength(10)
        self.classes.setMaxVisibleItems(24)

        self._add(actions["open"], titled=True)
        self.addWidget(tool_button(tr("Model"), "cube-scan", model_menu, show_title=True))
        self.splits = tool_button(tr("Split"), "folder-multiple-outline", split_menu, show_title=True)
        self._split_action = self.addWidget(self.splits)
        self._shape_menu = QMenu(self)
        self._shape_menu.aboutToShow.connect(self._list_shapes)
        self.shapes = tool_button(tr("Compare by"), _SHAPE_ICONS["box"], self._shape_menu, show_title=True)
        self._shape_action = self.addWidget(self.shapes)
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
        self._spare_titles = [self.widgetForAction(actions[name]) for name in ("export", "open", "save")]
        """The buttons that go without their titles when room is short, in this order."""
        self._fit_timer = single_shot(self, self._fit)
        self.classes.activated.connect(self._set_class)

    def attach(self, session: Session | None) -> None:
        self._session = session
        if session:
            session.setting_changed.connect(self._follow)
            session.changed.connect(self._follow)
        self._follow()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest) and hasattr(self, "_fit_timer"):
            self._fit_timer.start()
        return super().event(event)

    def _fit(self) -> None:
        """Drop as few titles as lets everything show."""
        buttons = [button for button in self._spare_titles if isinstance(button, QToolButton)]
        titles = [self.fontMetrics().horizontalAdvance(button.text()) + _TITLE_GAP for button in buttons]
        bare = [button.toolButtonStyle() == _STYLES[False] for button in buttons]
        short = self.sizeHint().width() + sum(compress(titles, bare)) - self.width()
        for button, title, was_bare in zip(buttons, titles, bare, strict=True):
            # One that is bare stays so until there is room to spare, so that rounding cannot make it flicker.
            button.setToolButtonStyle(_STYLES[short + _TITLE_GAP * was_bare <= 0])
            short -= title

    def _add(self, action: QAction, *, titled: bool) -> None:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setAccessibleName(action.text())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if titled:
            button.setToolButtonStyle(_STYLES[True])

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
        self._show_shape(session.review if session else None)
        blind = session and session.scores.scorer.protocol.class_blind
        names = session.review.classes if session else ()
        classes = {cls: names[cls] for cls in session.view.used_classes} if session and not blind else {}
        if classes != self._classes:
            self._classes = classes
            self.classes.clear()
            self.classes.addItem(tr("All classes"))
            for cls, name in classes.items():
                self.classes.addItem(name, cls)
        setting = session.setting if session else Setting()
        self.iou.show_value(setting.iou)
        self._show_confidence(setting.conf, None if setting.cls is None else classes.get(setting.cls))
        self.classes.setCurrentIndex(max(self.classes.findData(setting.cls), 0))

    def _show_confidence(self, conf: Confidence, cls: str | None) -> None:
        """With thresholds by class, it shows that of the class in focus, else the overall one."""
        own = conf.classes if isinstance(conf, ClassThresholds) else {}
        self.conf.show_value(own.get(cls or "", float(conf)))
        self.conf.rename(tr("By class") if own else tr("Confidence"))
        self.conf.setToolTip(tr(_BY_CLASS_TIP if own else _CONFIDENCE_TIP))

    def _show_shape(self, review: Review | None) -> None:
        shape = review.shape if review else "box"
        self._shape_action.setVisible(review is not None and len(review.shapes) > 1)
        if (title := tr(_SHAPE_TITLES[shape])) != self.shapes.text():
            self.shapes.setText(title)
            self.shapes.setToolTip(tr("Labels and predictions are compared by: {shape}", shape=title))
            theme.decorate(self.shapes, _SHAPE_ICONS[shape])
            self.iou.rename(overlap_name(shape))
            self.iou.setToolTip(
                tr("How near a prediction's keypoints must lie to a label's to match it.")
                if shape == "keypoints"
                else tr("How well a prediction must overlap a label to match it.")
            )

    def _list_shapes(self) -> None:
        self._shape_menu.clear()
        for shape in self._session.review.shapes if self._session else ():
            action = self._shape_menu.addAction(tr(_SHAPE_TITLES[shape]), partial(self._set_shape, shape))
            action.setCheckable(True)
            action.setChecked(action.text() == self.shapes.text())

    def _set_shape(self, shape: str) -> None:
        if self._session:
            self._session.set_shape(shape)

    def _leave_field(self) -> None:
        if self.iou.field.hasFocus() or self.conf.field.hasFocus():
            self.typed.emit()

    def _set_threshold(self, value: float) -> None:
        if self._session:
            self._session.set(**{"iou" if self.sender() is self.iou else "conf": value})

    def _set_class(self, index: int) -> None:
        if self._session:
            self._session.set(cls=self.classes.itemData(index))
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
