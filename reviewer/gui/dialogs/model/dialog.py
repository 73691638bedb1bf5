"""The model dialog: what was inferred about a model, overrides for it, and a live preview."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from reviewer.core.class_mapping import Regrouping
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.tables import Labels
from reviewer.formats.codecs.class_lists import read_model_names
from reviewer.gui.dialogs.model.classes import JoinTable
from reviewer.gui.dialogs.model.form import SettingsForm
from reviewer.gui.dialogs.preview import CLASS_FILES, SHOWN_FROM, PreviewDialog
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.basic import FLUSH, Line, column, label, push_button, row, single_shot, widget_of
from reviewer.inference.jobs.preview import Preview, Previewer
from reviewer.inference.settings import ModelSettings, remember

_TYPING_MS = 200


class ModelDialog(PreviewDialog):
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
        super().__init__(parent, tr("Model: {name}", name=model.name), tr("Run the model"))
        self._model, self._labels, self._image, self._settings = model, labels, max(image, 0), settings
        self._names = settings.class_names
        self._previewer = Previewer(model, labels, regrouping)
        self._tried, self._pause = False, single_shot(self, self._try, _TYPING_MS)
        self.form, self.classes = SettingsForm(), JoinTable(labels.classes)
        self._shapes = Line()
        self._notes = {"warning": label(role="warning", wrap=True), "info": label(role="muted", wrap=True)}
        self._add_tabs()
        self.lay_out(under_photo=(self._shapes, *self._notes.values()))
        self.resize(1180, 620)
        self.show_message(tr("Opening the model…"))
        self._show_notes(())
        self.form.changed.connect(self._changed)
        self.classes.changed.connect(self._changed)
        self._fill(settings)

    def settings(self) -> ModelSettings:
        """The last that worked."""
        return self._settings

    def accept(self) -> None:
        self._accepting = not self._tried
        if self._tried:
            with prompts.telling_errors(self):
                remember(self._model, self._settings)
            super().accept()

    def done(self, result: int) -> None:
        self._pause.stop()
        self._previewer.close()
        super().done(result)

    def restore_defaults(self) -> None:
        self._fill(ModelSettings())

    def pick_names(self) -> None:
        title = tr("The model's class names")
        if path := prompts.pick_file(self, title, tr(CLASS_FILES), self._model.parent):
            with prompts.telling_errors(self):
                self._names = read_model_names(path)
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
        self.task.cancel()
        self._pause.start()

    def _try(self) -> None:
        self._tried = False
        self._pause.stop()
        base = ModelSettings(class_names=self._names, class_joins=tuple(self.classes.joins.items()))
        try:
            settings = self.form.read(base)
        except InputError as error:
            self.task.cancel()
            self._fail(error)
            return
        self.legend.set_text(tr("Running the model…"))
        work = partial(self._previewer.preview, settings, self._image)
        self.task.start(work, partial(self._show, settings), self._fail)

    def _show(self, settings: ModelSettings, preview: Preview) -> None:
        self._settings, self._tried, self._image = settings, True, preview.image
        self.show_photo(self._labels, preview.image, preview.run.predictions)
        self.form.show_inferred(preview)
        self.classes.show_join(preview.join)
        joined = sum(0 <= index < len(self._labels.classes) for index in preview.join.index.tolist())
        title = tr("Classes ({joined} of {count} joined)", joined=joined, count=len(preview.join.names))
        self.tabs.setTabText(1, title)
        self._shapes.set_text(f"{preview.profile.inputs}  →  {preview.profile.outputs}")
        summary = tr(
            "Predictions from confidence {least} (solid): {boxes}  ·  Labels (dotted): {labels}  ·  "
            "{ms} ms on {device}",
            boxes=int((preview.run.predictions.score >= SHOWN_FROM).sum()),
            least=SHOWN_FROM,
            labels=len(self._labels.cls[self._labels.in_image(preview.image)]),
            ms=round((preview.run.seconds or 0) * 1000),
            device=preview.run.device,
        )
        self.legend.set_text(summary)
        self._show_notes([note for note in preview.run.notes if note.code != "model-settings"])
        self.buttons.ok.setEnabled(True)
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
        self.show_message(text)
        self._show_notes(())
        self.buttons.ok.setEnabled(False)

    def _show_notes(self, notes: Sequence[Note]) -> None:
        for level, widget in self._notes.items():
            widget.setText("\n".join(note.text for note in notes if note.level == level))
            widget.setVisible(bool(widget.text()))

    def _add_tabs(self) -> None:
        scrolling = QScrollArea(widgetResizable=True)
        scrolling.setFrameShape(QFrame.Shape.NoFrame)
        scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scrolling.setWidget(self.form)
        hint = label(tr("Click a class, or press F2, to change it."), "muted")
        below = row(hint, None, push_button(tr("Load the model's names…"), self.pick_names), margins=FLUSH)
        self.tabs.addTab(scrolling, tr("Settings"))
        self.tabs.addTab(widget_of(column(self.classes, below, margins=(4, 8, 0, 0))), tr("Classes"))
        self.tabs.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 62)
