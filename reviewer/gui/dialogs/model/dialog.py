"""The model dialog: what was inferred about a model, overrides for it, and a live preview."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from reviewer.core.class_mapping import Regrouping
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.core.tables import Labels
from reviewer.gui.dialogs.model.classes import ClassTable
from reviewer.gui.dialogs.model.form import SettingsForm
from reviewer.gui.dialogs.model.preview import SHOWN_FROM, PreviewPane, Sketch, sketch
from reviewer.gui.platform.tasks import Task
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.basic import Line, label, row, tool_button
from reviewer.inference.detect.selection import boxes_needed
from reviewer.inference.jobs.preview import Preview, Previewer
from reviewer.inference.settings import ModelSettings, read_names, remember

_TYPING_MS = 200


class ModelDialog(QDialog):
    """Accepting it remembers the settings for the window. It accepts only settings that have worked."""

    def __init__(
        self,
        parent: QWidget | None,
        model: Path,
        labels: Labels,
        image: int,
        settings: ModelSettings,
        regrouping: Regrouping | None = None,
    ) -> None:
        super().__init__(parent)
        self._model, self._labels, self._image, self._settings = model, labels, max(image, 0), settings
        self._names = settings.class_names
        self._previewer = Previewer(model, labels, regrouping)
        self._tried = self._accepting = False
        self._task, self._pause = Task(self), QTimer(self, singleShot=True, interval=_TYPING_MS)
        self.pane, self.form = PreviewPane(), SettingsForm(boxes_needed(labels))
        self.classes, self.tabs = ClassTable(labels.classes), QTabWidget()
        self.summary, self._shapes, self._photo_name = Line(), Line(), Line()
        self.warnings, self.remarks = label(role="warning", wrap=True), label(role="muted", wrap=True)
        self.run_button = QPushButton(tr("Run the model"))
        self.setWindowTitle(tr("Model: {name}", name=model.name))
        self._lay_out()
        self.resize(1180, 620)
        self._pause.timeout.connect(self._try)
        self.form.changed.connect(self._changed)
        self.classes.changed.connect(self._changed)
        self._fill(settings)

    def settings(self) -> ModelSettings:
        """The last that worked."""
        return self._settings

    def accept(self) -> None:
        """If a change has yet to be tried, the dialog closes once it has worked."""
        self._accepting = not self._tried
        if self._tried:
            try:
                remember(self._model, self._settings)
            except InputError as error:
                prompts.tell(self, str(error))
            super().accept()

    def done(self, result: int) -> None:
        self._pause.stop()
        self._task.cancel()
        self._previewer.close()
        super().done(result)

    def restore_defaults(self) -> None:
        self._fill(ModelSettings())

    def pick_names(self) -> None:
        kinds = tr("Class names (*.txt *.names *.yaml *.yml)")
        if path := prompts.pick_file(self, tr("The model's class names"), kinds, self._model.parent):
            try:
                self._names = read_names(path)
            except InputError as error:
                prompts.tell(self, str(error))
            else:
                self._changed()

    def next_photo(self) -> None:
        self._image += 1
        self._try()

    def _fill(self, settings: ModelSettings) -> None:
        self._names, self.classes.joins = settings.class_names, dict(settings.class_joins)
        self.form.fill(settings)
        self._try()

    def _changed(self) -> None:
        self._tried = False
        self._task.cancel()
        self._pause.start()

    def _try(self) -> None:
        self._tried = False
        self._pause.stop()
        try:
            settings = self.form.read(
                ModelSettings(class_names=self._names, class_joins=tuple(self.classes.joins.items()))
            )
        except InputError as error:
            self._task.cancel()
            self._fail(error)
            return
        self.summary.set_text(tr("Running the model…"))
        self._task.start(
            partial(_preview, self._previewer, self._labels, settings, self._image), self._show, self._fail
        )

    def _show(self, outcome: tuple[ModelSettings, Preview, Sketch]) -> None:
        self._settings, preview, drawn = outcome
        self._tried, self._image = True, preview.image
        self.pane.show_sketch(drawn)
        self.form.show_inferred(preview)
        self.classes.show_join(preview.join)
        joined = sum(0 <= index < len(self._labels.classes) for index in preview.join.index.tolist())
        self.tabs.setTabText(
            1, tr("Classes ({joined} of {count} joined)", joined=joined, count=len(preview.join.names))
        )
        self._photo_name.set_text(self._labels.images.names[preview.image])
        self._shapes.set_text(f"{preview.profile.inputs}  →  {preview.profile.outputs}")
        summary = tr(
            "Predictions from confidence {least} (solid): {boxes}  ·  Labels (dotted): {labels}  ·  "
            "{ms} ms on {device}",
            boxes=len(drawn.boxes),
            least=SHOWN_FROM,
            labels=len(drawn.labels),
            ms=round(preview.seconds * 1000),
            device=preview.device,
        )
        self.summary.set_text(summary)
        for widget, level in ((self.warnings, "warning"), (self.remarks, "info")):
            widget.setText("\n".join(note.text for note in preview.notes if note.level == level))
            widget.setVisible(bool(widget.text()))
        self.run_button.setEnabled(True)
        if self._accepting:
            self.accept()

    def _fail(self, error: Exception) -> None:
        text = str(error)
        if isinstance(error, AmbiguousInput):
            self.tabs.setCurrentIndex(0)
            self.form.ask_layout(error.choices)
            text = tr(
                "This model's outputs can be read in several ways. Choose a layout on the right: with the "
                "correct one, the boxes fit the objects."
            )
        else:
            self.form.offer_anchors()
        self._accepting = False
        self.pane.show_message(text)
        self.summary.set_text("")
        self.warnings.hide()
        self.remarks.hide()
        self.run_button.setEnabled(False)

    def _lay_out(self) -> None:
        left = QVBoxLayout()
        left.setSpacing(4)
        top = row(
            self._photo_name,
            tool_button(tr("Next photo"), "chevron-right", self.next_photo, show_title=True),
            margins=(0, 0, 0, 0),
        )
        top.setStretch(0, 1)
        left.addLayout(top)
        left.addWidget(self.pane, 1)
        for widget in (self.summary, self._shapes, self.warnings, self.remarks):
            left.addWidget(widget)
        self.warnings.hide()
        self.remarks.hide()
        scrolling = QScrollArea(widgetResizable=True)
        scrolling.setFrameShape(QFrame.Shape.NoFrame)
        scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scrolling.setWidget(self.form)
        self.tabs.addTab(scrolling, tr("Settings"))
        self.tabs.addTab(self._classes_page(), tr("Classes"))
        self.tabs.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 62)
        middle = QHBoxLayout()
        middle.setSpacing(12)
        middle.addLayout(left, 1)
        middle.addWidget(self.tabs)
        whole = QVBoxLayout(self)
        whole.addLayout(middle, 1)
        whole.addSpacing(4)
        whole.addWidget(self._buttons())
        self.run_button.setDefault(True)

    def _classes_page(self) -> QWidget:
        page, names = QWidget(), QPushButton(tr("Load the model's names…"), autoDefault=False)
        names.clicked.connect(self.pick_names)
        layout = QVBoxLayout(page)
        layout.setContentsMargins(4, 8, 0, 0)
        layout.addWidget(self.classes)
        layout.addLayout(
            row(
                label(tr("Click a class, or press F2, to change it."), "muted"),
                None,
                names,
                margins=(0, 0, 0, 0),
            )
        )
        return page

    def _buttons(self) -> QDialogButtonBox:
        buttons, role = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        buttons.addButton(self.run_button, role.AcceptRole)
        buttons.addButton(tr("Cancel"), role.RejectRole).setAutoDefault(False)
        restore = buttons.addButton(tr("Restore defaults"), role.ResetRole)
        restore.setAutoDefault(False)
        restore.clicked.connect(self.restore_defaults)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        return buttons


def _preview(
    previewer: Previewer, labels: Labels, settings: ModelSettings, image: int, progress: Progress
) -> tuple[ModelSettings, Preview, Sketch]:
    preview = previewer.preview(settings, image)
    return settings, preview, sketch(preview, labels)
