"""The central tab: the photo, with its tools above and the reason for the selected box below."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QMenu, QSlider, QSpinBox, QToolButton, QWidget, QWidgetAction

from reviewer.core.i18n import tr
from reviewer.gui.canvas.canvas import Canvas
from reviewer.gui.canvas.tools import Brush
from reviewer.gui.commands.drawing import BRUSH_SIZES
from reviewer.gui.state import deciding, editing
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import Line, accessible, action_button, column, row, tool_button, widget_of
from reviewer.report.wording import VERDICTS

TOOLS = (
    *("previous_image", "next_image", "brush", "erase", "extend", "draw_shape", "draw"),
    *("fit", "zoom_to", "hide", "reviewed"),
)
VERDICT_TOOLS = ("fix", "accept", "model wrong", "label wrong", "unsure", "comment")


class ImageTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.title, self.why = Canvas(), Line(), Line(lines=3, muted=False)
        self.hint = Line()
        """How to use the tool or the handles. Only a review with shapes has room for it."""
        size = QSpinBox(minimum=1, maximum=BRUSH_SIZES[-1], suffix=" px")
        self.brush_size = accessible(size, tr("Brush size"), tr("Brush size"))
        self.canvas.mode_changed.connect(self._describe_tool)
        self._tone = [QSlider(Qt.Orientation.Horizontal) for _ in range(2)]

    def add_tools(self, actions: Mapping[str, QAction]) -> None:
        """Lay the tab out. The actions need the canvas, so they do not exist any sooner."""
        previous, following, *tools = (action_button(actions[name]) for name in TOOLS)
        tone = self._tone_button()
        tone.setEnabled(False)
        actions["brighter"].enabledChanged.connect(tone.setEnabled)
        above = previous, following, self.title, self.brush_size, *tools, tone
        below = self.why, *(action_button(actions[name]) for name in VERDICT_TOOLS)
        top = row(*above, margins=(4, 1, 4, 1), spacing=2, grow=self.title)
        bottom = row(*below, margins=(8, 2, 4, 2), spacing=2, grow=self.why)
        hint = row(self.hint, margins=(8, 0, 4, 0))
        self.setLayout(column(top, hint, self.canvas, bottom, spacing=0, grow=self.canvas))
        self.setFocusProxy(self.canvas)

    def attach(self, session: Session | None) -> None:
        self.canvas.attach(session)
        if session:
            session.scene_changed.connect(self._describe)
            session.marks_changed.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        session = self.canvas.session
        self._describe_tool()
        if not session or session.image < 0:
            self.title.set_text("")
            self.why.set_text("")
            return
        view, image = session.view, session.image
        place = f"{view.place[image] + 1} / {len(view.listed)}   " if view.browsed[image] else ""
        self.title.set_text(place + view.images.titles[image])
        self.why.set_text(_reason(session))
        self.canvas.setAccessibleDescription(f"{self.title.text}. {self.why.text}")

    def _describe_tool(self) -> None:
        session, tool = self.canvas.session, self.canvas.tool
        self.brush_size.setVisible(isinstance(tool, Brush))
        self.hint.setVisible(shaped := bool(session and session.review.labels.shapes))
        if session and shaped:
            with QSignalBlocker(self.brush_size):
                self.brush_size.setValue(session.brush_size)
            handles = self.canvas.handles
            otherwise = tr("Select a label to edit it, or press W to draw one.")
            self.hint.set_text(tool.hint if tool else tr(handles.hint) if handles else otherwise)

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


def _reason(session: Session) -> str:
    scene, selected = session.scene, session.selected
    if proposal := session.proposal:
        return f"{proposal.suspect.reason}\n{deciding.offered_fixes(session.chosen)}"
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
        if scene.difference(entry).pixels is not None:
            text += " " + tr("Missed pixels are yellow, and extra ones orange.")
    if verdict := editing.selected_verdict(session):
        text += f"  [{tr(VERDICTS[verdict.verdict])}] {verdict.comment}"
    text += "".join(f"  #{tag}" for tag in scene.tags(entry, session.review))
    return f"{text}\n{deciding.offered_fixes(session.chosen)}".strip()
