"""The central tab: the photo, with its tools above and the reason for the selected box below."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QFormLayout,
    QHBoxLayout,
    QMenu,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from reviewer.core.i18n import tr
from reviewer.gui.canvas.canvas import Canvas
from reviewer.gui.state import editing
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, row

TOOLS = ("previous_image", "next_image", None, "draw", "fit", "zoom_to", "hide", "reviewed")
RULINGS = ("fix", "model wrong", "label wrong", "unsure", "comment")


class ImageTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.title, self.why = Canvas(), Line(), Line(lines=3, muted=False)
        self._top, self._bottom = row(margins=(4, 1, 4, 1)), row(margins=(8, 2, 4, 2))
        self._top.setSpacing(2)
        self._bottom.setSpacing(2)
        self._bottom.addWidget(self.why, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(self._top)
        layout.addWidget(self.canvas, 1)
        layout.addLayout(self._bottom)
        self.setFocusProxy(self.canvas)
        self._tone = [QSlider(Qt.Orientation.Horizontal, self) for _ in range(2)]

    def add_tools(self, actions: Mapping[str, QAction]) -> None:
        for name in TOOLS:
            if name is None:
                self._top.addWidget(self.title, 1)
            else:
                _add_button(self._top, actions[name])
        self._top.addWidget(self._tone_button())
        for name in RULINGS:
            _add_button(self._bottom, actions[name])

    def attach(self, session: Session | None) -> None:
        self.canvas.attach(session)
        if session:
            session.scene_changed.connect(self._describe)
            session.marks_changed.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        session = self.canvas.session
        if not session or session.image < 0:
            self.title.set_text("")
            self.why.set_text("")
            return
        view, image = session.view, session.image
        place = f"{view.place[image] + 1} / {len(view.listed)}   " if view.browsed[image] else ""
        self.title.set_text(place + view.images.names[image])
        self.why.set_text(_reason(session))
        self.canvas.setAccessibleDescription(f"{self.title.text}. {self.why.text}")

    def _tone_button(self) -> QToolButton:
        button = QToolButton(self)
        button.setToolTip(tr("Brightness and contrast"))
        button.setAccessibleName(button.toolTip())
        theme.decorate(button, "brightness-6")
        menu = QMenu(button)
        form = QFormLayout(QWidget(menu))
        for slider, name in zip(self._tone, (tr("Brightness"), tr("Contrast")), strict=True):
            slider.setAccessibleName(name)
            slider.setRange(-100, 100)
            slider.setMinimumWidth(160)
            slider.valueChanged.connect(self._set_tone)
            form.addRow(name, slider)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self._tone[0].parentWidget() or self)
        menu.addAction(holder)
        menu.addAction(tr("Reset"), self.reset_tone)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    def adjust(self, brightness: int = 0, contrast: int = 0) -> None:
        for slider, step in zip(self._tone, (brightness, contrast), strict=True):
            slider.setValue(slider.value() + step)

    def reset_tone(self) -> None:
        for slider in self._tone:
            slider.setValue(0)

    def _set_tone(self) -> None:
        self.canvas.display.tone = self._tone[0].value(), self._tone[1].value()
        self.canvas.want_photos()


def _add_button(layout: QHBoxLayout, action: QAction) -> None:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.text())
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    layout.addWidget(button)


def _reason(session: Session) -> str:
    scene, selected = session.scene, session.selected
    if len(selected) > 1:
        return tr("{count} boxes selected.", count=len(selected))
    if not selected:
        if scene.view.has_run and not scene.scored:
            return tr("The model has no results for this image, so it is not scored.")
        if scene.errors.any():
            return tr("Press Tab for the next error, or click a box to see why it has its status.")
        return tr("Press W to draw a label, D for the next image, or F1 for all keys.")
    entry = selected[0]
    text = scene.class_name(entry)
    if scene.scored:
        why = scene.explain(entry)
        text = f"{text} · {why.cause} · {why.text}" if why.cause else f"{text} · {why.text}"
    if verdict := editing.selected_verdict(session):
        text += f"  [{tr(editing.VERDICTS[verdict.verdict])}] {verdict.comment}"
    return text
