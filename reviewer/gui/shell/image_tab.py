"""The central tab: the photo, with its tools above and the reason for the selected box below."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QMenu, QSlider, QToolButton, QWidget, QWidgetAction

from reviewer.core.i18n import tr
from reviewer.gui.canvas.canvas import Canvas
from reviewer.gui.state import editing
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import Line, column, row, tool_button, widget_of
from reviewer.report.wording import VERDICTS

TOOLS = ("previous_image", "next_image", "draw", "fit", "zoom_to", "hide", "reviewed")
VERDICT_TOOLS = ("fix", "model wrong", "label wrong", "unsure", "comment")


class ImageTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.title, self.why = Canvas(), Line(), Line(lines=3, muted=False)
        self._tone = [QSlider(Qt.Orientation.Horizontal) for _ in range(2)]

    def add_tools(self, actions: Mapping[str, QAction]) -> None:
        """Lay the tab out. The actions need the canvas, so they do not exist any sooner."""
        previous, following, *tools = (_button(actions[name]) for name in TOOLS)
        above = previous, following, self.title, *tools, self._tone_button()
        below = self.why, *(_button(actions[name]) for name in VERDICT_TOOLS)
        top = row(*above, margins=(4, 1, 4, 1), spacing=2, grow=self.title)
        bottom = row(*below, margins=(8, 2, 4, 2), spacing=2, grow=self.why)
        self.setLayout(column(top, self.canvas, bottom, spacing=0, grow=self.canvas))
        self.setFocusProxy(self.canvas)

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
        menu, form = QMenu(self), QFormLayout()
        for slider, name in zip(self._tone, (tr("Brightness"), tr("Contrast")), strict=True):
            slider.setAccessibleName(name)
            slider.setRange(-100, 100)
            slider.setMinimumWidth(160)
            slider.valueChanged.connect(self._set_tone)
            form.addRow(name, slider)
        sliders = QWidgetAction(menu)
        sliders.setDefaultWidget(widget_of(form))
        menu.addAction(sliders)
        menu.addAction(tr("Reset"), partial(self.canvas.set_tone, 0, 0))
        menu.aboutToShow.connect(self._show_tone)
        return tool_button(tr("Brightness and contrast"), "brightness-6", menu)

    def _show_tone(self) -> None:
        for slider, value in zip(self._tone, self.canvas.display.tone, strict=True):
            slider.setValue(value)

    def _set_tone(self) -> None:
        self.canvas.set_tone(self._tone[0].value(), self._tone[1].value())


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.text())
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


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
        text += f"  [{tr(VERDICTS[verdict.verdict])}] {verdict.comment}"
    return text
