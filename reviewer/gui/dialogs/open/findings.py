"""The Open dialog's list of what was found and assumed, each with its way to change it."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QPushButton, QScrollArea, QWidget

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note, by_urgency
from reviewer.formats.evidence import MEANINGS
from reviewer.formats.options.box_frames import PHOTO, BoxFrame
from reviewer.formats.options.inputs import CHOICES
from reviewer.formats.predictions.match_classes import RULES
from reviewer.formats.registry import FORMATS
from reviewer.gui.dialogs.open.diagnosis import Choices, Diagnosis
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import FLUSH, choice, column, label, push_button, row, widget_of

TITLES = {
    "format": later("Label format"),
    "split": later("Split"),
    "label_layout": later("A label's numbers"),
    "box_layout": later("A prediction's numbers"),
    "box_units": later("Units"),
    "box_frame": later("Frame"),
    "score_column": later("Score"),
    "class_column": later("Class column"),
    "image_ids": later("Image ids"),
    "class_ids": later("Classes"),
}
_IMAGE_IDS = {"id": later("COCO ids"), "name": later("File names")}


def meaning(option: str, value: str) -> str:
    """One value of an option, in words."""
    if option == "format":
        return FORMATS[value].title
    if option == "box_frame":
        return BoxFrame.parse(value).meaning
    words = {"class_ids": RULES, "image_ids": _IMAGE_IDS, "split": {}}.get(option, MEANINGS).get(value)
    return tr(words) if words else value


class Findings(QScrollArea):
    chosen = Signal(str, object, object)
    """An option, its value or None, and the predictions that it is for or None."""
    shown = Signal(object)
    """Images to preview."""
    added = Signal(object)
    """The path of predictions that were offered."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(tr("Findings"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.show_text("")

    def show_text(self, text: str) -> None:
        self._start()
        self._rows.addWidget(label(text, "muted", wrap=True))
        self._rows.addStretch()

    def show_diagnosis(self, diagnosis: Diagnosis, choices: Choices) -> None:
        position = 0 if diagnosis.problem else self.verticalScrollBar().value()
        self._start()
        self._choices, self._offered = choices, set[tuple[str, Path | None]]()
        if diagnosis.problem:
            self._problem(diagnosis.problem, diagnosis.problem_in)
        if dataset := diagnosis.dataset:
            summary = tr(
                "{format}. Images: {images}. Labels: {labels}. Classes: {classes}.",
                format=dataset.format_title,
                images=f"{len(dataset.images):,}",
                labels=f"{len(dataset.labels):,}",
                classes=len(dataset.labels.classes),
            )
            self._section(dataset.name, summary, dataset.notes, None)
            for offered in diagnosis.nearby:
                text = tr("{name} looks like predictions.", name=offered.relative_to(dataset.root))
                self._add("offer", text, _link(tr("Add them"), self.added, offered))
        for run in diagnosis.runs:
            summary = tr("Predictions: {n}.", n=f"{len(run.predictions):,}")
            self._section(run.name, summary, run.notes, run.source)
        for path in (None, *choices.shared.predictions):
            self._add_own_choices(path)
        self._rows.addStretch()
        self.verticalScrollBar().setValue(position)
        stops = [w for w in self.findChildren(QWidget) if isinstance(w, QComboBox | QPushButton)]
        for first, second in pairwise([self, *stops]):  # else they come after the dialog's buttons
            self.setTabOrder(first, second)

    def _start(self) -> None:
        if (focus := self.window().focusWidget()) and self.isAncestorOf(focus):
            self.setFocus()
        if old := self.takeWidget():
            old.setParent(self)  # One of its controls may be sending the signal that led here.
            old.hide()
            old.deleteLater()
        self._rows = column(margins=(8, 10, 8, 8), spacing=8)
        self.setWidget(widget_of(self._rows))

    def _problem(self, problem: InputError, run: Path | None) -> None:
        if not isinstance(problem, AmbiguousInput) or problem.option not in TITLES:
            self._add("problem", str(problem))
            return
        source = run or self._choices.shared.dataset
        text = tr(
            "{name} can be read in several ways, and the data cannot decide. Which is right?",
            name=source.name,
        )
        text = text if len(problem.choices) > 1 else str(problem)
        chooser = self._chooser(problem.option, problem.choices, run, tr("Choose…"))
        self._add("question", text, chooser)

    def _section(self, title: str, summary: str, notes: tuple[Note, ...], run: Path | None) -> None:
        if self._rows.count():
            self._rows.addSpacing(6)
        self._rows.addWidget(label(title, "heading", wrap=True))
        self._add("found", summary)
        for note in by_urgency(notes):
            controls: list[QWidget] = []
            if note.option in TITLES and note.option != "split" and len(note.choices) > 1:
                controls.append(self._chooser(note.option, note.choices, run, tr("Automatic")))
            if note.option == "only_covered":
                wanted = note.code == "partial-coverage"
                title = tr("Score only the covered images") if wanted else tr("Score all images")
                controls.append(_link(title, self.chosen, note.option, wanted, run))
            beside = bool(note.images) and not controls
            if note.images:
                controls.append(_link(tr("Show"), self.shown, list(note.images)))
            self._add(note.level, note.text, *controls, beside=beside)

    def _add_own_choices(self, run: Path | None) -> None:
        """A choice that no note mentions any longer must still be seen, to be undone."""
        frames = tuple(dict.fromkeys(filter(None, [self._value("box_frame", run), str(PHOTO)])))
        for option, choices in (CHOICES | {"box_frame": frames}).items():
            own = (option in ("format", "label_layout")) == (run is None)
            if own and self._value(option, run) and (option, run) not in self._offered:
                text = tr("You chose this for {name}.", name=(run or self._choices.shared.dataset).name)
                self._add("chosen", text, self._chooser(option, choices, run, tr("Automatic")))

    def _add(self, kind: str, text: str, *controls: QWidget, beside: bool = False) -> None:
        """One finding. Its controls go below the text, unless its only one goes `beside` it."""
        mark, words = label(), label(text, wrap=True, selectable=True)
        mark.setPixmap(theme.note_icon(kind).pixmap(16, 16))
        words.setMinimumWidth(100)
        for control in controls:
            control.setAccessibleDescription(text)
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(1, 1)
        grid.addWidget(mark, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(words, 0, 1)
        if beside:
            grid.addWidget(controls[0], 0, 2, Qt.AlignmentFlag.AlignTop)
        elif controls:
            stretch = [None] if isinstance(controls[0], QPushButton) else []  # a list takes the whole width
            grid.addLayout(row(*controls, *stretch, margins=FLUSH), 1, 1)
        self._rows.addLayout(grid)

    def _value(self, option: str, run: Path | None) -> Any:
        return getattr(self._choices.for_run(run) if run else self._choices.shared, option)

    def _chooser(self, option: str, values: tuple[str, ...], run: Path | None, unset: str) -> QComboBox:
        box, first = (
            choice(tr(TITLES[option]), letters=0),
            tr("{title}: {value}", title=tr(TITLES[option]), value=unset),
        )
        box.offer({"": first} | {value: meaning(option, value) for value in values}, self._value(option, run))
        chosen, options = self.chosen, (None, *values)  # the slot holds no widget, so makes no cycle
        box.activated.connect(lambda index: chosen.emit(option, options[index], run))
        self._offered.add((option, run))
        return box


def _link(title: str, signal: SignalInstance, *arguments: object) -> QPushButton:
    """A button that looks like a link, and emits a signal with these arguments."""
    button = push_button(title, lambda: signal.emit(*arguments), "link")
    button.setStyleSheet("padding: 0 4px")
    return button
