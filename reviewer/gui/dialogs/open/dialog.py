"""The Open dialog: what to open, what loading makes of it, and ways to change that."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import tr
from reviewer.core.training import training_folder
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.dialogs.open.classes import MergeTable
from reviewer.gui.dialogs.open.diagnosis import Choices, Diagnosis, diagnose
from reviewer.gui.dialogs.open.fields import ENCODINGS, Fields
from reviewer.gui.dialogs.open.findings import Findings
from reviewer.gui.dialogs.preview import CLASS_FILES, SHOWN_FROM, PreviewDialog
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.basic import FLUSH, column, label, push_button, row, widget_of


class OpenDialog(PreviewDialog):
    """It accepts only inputs that have loaded, and then remembers the choices for the window alone."""

    def __init__(
        self, parent: QWidget | None, inputs: Inputs | None = None, model: Path | None = None
    ) -> None:
        super().__init__(parent, tr("Open a dataset"), tr("Open"))
        self.choices = Choices.of(inputs) if inputs else None
        self.diagnosis: Diagnosis | None = None
        """None while one is under way."""
        self._settled: Inputs | None = None
        self._images: list[int] = []
        self._turn = 0
        self.fields, self.findings, self.table = Fields(), Findings(), MergeTable()
        self._names_button = push_button(tr("Name the predictions' classes…"), self.pick_prediction_names)
        self.bar.setAccessibleName(tr("Reading"))
        self._add_tabs()
        self.lay_out(above=(self.fields,))
        self._connect()
        self.resize(1100, 640)
        self.fields.model.show_path(model)
        self.fields.dataset.setFocus()
        self._use(self.choices)

    def inputs(self) -> Inputs:
        """Only after the dialog has been accepted."""
        assert self._settled is not None
        return self._settled

    def model(self) -> Path | None:
        return training_folder(path := self.fields.model.path()) or path

    def accept(self) -> None:
        for field in (self.fields.dataset, self.fields.images, self.fields.classes):
            field.commit()
        self._accepting = self.choices is not None and self.diagnosis is None
        if (model := self.model()) and not model.exists():
            self._accepting = False
            prompts.tell(self, tr("There is no file or folder at {path}.", path=model))
        elif self.choices and self.diagnosis and not self.diagnosis.problem:
            self._settled = self.choices.settled()
            super().accept()

    def choose(self, option: str, value: Any, run: Path | None = None) -> None:
        """Set an input option, for one prediction file if it is about those. None unsets it."""
        if self.choices:
            try:
                choices = self.choices.with_option(option, value, run)
            except InputError as error:
                self.fields.show_inputs(self.choices.shared)
                prompts.tell(self, str(error))
            else:
                if choices != self.choices:
                    self._use(choices)

    def restore_defaults(self) -> None:
        if given := self.choices and self.choices.shared:
            self._use(Choices(Inputs(given.dataset, given.predictions, recall=False)))

    def next_photo(self) -> None:
        self._turn += 1
        self._draw()

    def pick_prediction_names(self) -> None:
        run, kinds = self._selected_run(), tr(CLASS_FILES)
        if run and (path := prompts.pick_file(self, tr("The predictions' class names"), kinds, run.parent)):
            self.choose("prediction_classes", path, run)

    def _use(self, choices: Choices | None) -> None:
        self.choices, self.diagnosis = choices, None
        self.buttons.ok.setEnabled(choices is not None)
        self.bar.setVisible(choices is not None)
        if choices is None:
            self.task.cancel()
            self._show_photos([], tr("A photo with its boxes appears here."))
            self.table.show_diagnosis(Diagnosis(), Inputs(Path()))
            self.findings.show_text(tr("Choose a dataset above. What is found and assumed is listed here."))
            return
        self.fields.show_inputs(choices.shared)
        self.bar.advance()
        self.task.start(partial(diagnose, choices), self._show, self._fail)

    def _fail(self, error: Exception) -> None:
        self._show(Diagnosis(problem=InputError(str(error))))

    def _show(self, diagnosis: Diagnosis) -> None:
        assert self.choices is not None
        self.diagnosis, shared, problem = diagnosis, self.choices.shared, diagnosis.problem
        self.bar.hide()
        self.buttons.ok.setEnabled(problem is None)
        self._names_button.setEnabled(bool(shared.predictions))
        self.findings.show_diagnosis(diagnosis, self.choices)
        self.table.show_diagnosis(diagnosis, shared)
        origin = diagnosis.dataset.origin if diagnosis.dataset else None
        asked = problem.choices if isinstance(problem, AmbiguousInput) and problem.option == "split" else ()
        splits, used = (tuple(origin.splits), origin.split) if origin else (asked, "")
        self.fields.show_splits(splits, used, shared.split)
        self._show_photos(diagnosis.preview_images, tr("Nothing can be shown yet. See the findings."))
        if problem:
            self._accepting = False
            self.tabs.setCurrentIndex(0)
        elif self._accepting:
            self.accept()

    def _show_photos(self, images: list[int], otherwise: str = "") -> None:
        self._turn = self._turn if images == self._images else 0
        self._images = images
        self.next_button.setEnabled(len(images) > 1)
        if not images:
            self.show_message(otherwise)
        self._draw()

    def _draw(self) -> None:
        if not (self.diagnosis and self.diagnosis.dataset and self._images):
            return
        dataset, image = self.diagnosis.dataset, self._images[self._turn % len(self._images)]
        run = next((run for run in self.diagnosis.runs if run.source == self._selected_run()), None)
        self.show_photo(dataset.labels, image, run.predictions if run else None)
        legend = tr(
            "Dotted: labels. Solid: {run}, from confidence {least}.", run=run and run.name, least=SHOWN_FROM
        )
        self.legend.set_text(legend if run else tr("The boxes are the labels."))

    def _selected_run(self) -> Path | None:
        runs = self.fields.runs
        return runs.paths[runs.list.currentRow()] if runs.paths else None

    def _dataset_changed(self) -> None:
        """Another dataset starts from its own remembered choices."""
        path, fields = self.fields.dataset.path(), self.fields
        if (trained := training_folder(path)) and not self.model():
            fields.model.show_path(trained)
        typed: dict[str, Any] = {}
        if not self.choices:
            typed = {"images": fields.images.path(), "classes": fields.classes.path()}
            typed["encoding"] = ENCODINGS[max(fields.encoding.findText(fields.encoding.currentText()), 0)]
        self._use(Choices.of(Inputs.of(path, predictions=fields.runs.paths, **typed)) if path else None)

    def _runs_changed(self) -> None:
        if self.choices:
            shared = replace(self.choices.shared, predictions=self.fields.runs.paths)
            self._use(Choices(shared, Choices.of(replace(shared, recall=True)).of_run | self.choices.of_run))

    def _images_changed(self) -> None:
        self.choose("images", self.fields.images.path())

    def _names_changed(self) -> None:
        self.choose("classes", self.fields.classes.path())

    def _split_changed(self) -> None:
        self.choose("split", self.fields.split.currentData().split("\n"))

    def _encoding_changed(self) -> None:
        self.choose("encoding", self.fields.encoding.currentText().strip() or None)

    def _regrouped(self) -> None:
        if self.choices:
            merged = self.choices.with_option("merge", tuple(self.table.merges.items()))
            self._use(merged.with_option("hide", tuple(sorted(self.table.hidden))))

    def _connect(self) -> None:
        fields = self.fields
        fields.dataset.changed.connect(self._dataset_changed)
        fields.runs.changed.connect(self._runs_changed)
        fields.runs.list.clicked.connect(self._draw)
        fields.images.changed.connect(self._images_changed)
        fields.classes.changed.connect(self._names_changed)
        fields.split.activated.connect(self._split_changed)
        fields.encoding.activated.connect(self._encoding_changed)
        if typed := fields.encoding.lineEdit():
            typed.editingFinished.connect(self._encoding_changed)
        self.findings.chosen.connect(self.choose)
        self.findings.added.connect(fields.runs.add)
        self.findings.shown.connect(self._show_photos)
        self.table.changed.connect(self._regrouped)

    def _add_tabs(self) -> None:
        hint = tr(
            "Untick a class to hide it, or click its last column (F2) to count it as another. "
            "This changes only the view: files, edits and verdicts stay as they are."
        )
        below = label(hint, "muted", wrap=True), row(self._names_button, None, margins=FLUSH)
        self.tabs.addTab(self.findings, tr("Findings"))
        self.tabs.addTab(widget_of(column(self.table, *below, margins=(0, 8, 0, 0))), tr("Classes"))
