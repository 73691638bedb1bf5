"""The Open dialog's table that joins, merges and hides classes."""

from collections import Counter

from reviewer.core.i18n import tr
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.dialogs.class_table import ClassTable, Options
from reviewer.gui.dialogs.open.diagnosis import Diagnosis
from reviewer.gui.widgets import theme

NAME, LABELS, PREDICTIONS, TARGET = range(4)


class MergeTable(ClassTable):
    """The labels' classes, then those that only predictions have. An unticked class is hidden."""

    def __init__(self) -> None:
        headings = tr("Class"), tr("Labels"), tr("Predictions"), tr("Counts as")
        super().__init__(headings, dict.fromkeys((LABELS, PREDICTIONS), "00,000,000"))
        self.merges: dict[str, str] = {}
        self.hidden: list[str] = []
        self._declared: set[str] = set()
        self._counts: dict[int, Counter[str]] = {}

    def show_diagnosis(self, diagnosis: Diagnosis, inputs: Inputs) -> None:
        dataset = diagnosis.dataset
        declared = dataset.origin.declared if dataset else ()
        self.merges, self.hidden, self._declared = dict(inputs.merge), list(inputs.hide), set(declared)
        self._counts = dict(zip((LABELS, PREDICTIONS), diagnosis.class_counts, strict=True))
        mentioned = {*self._counts[LABELS], *self._counts[PREDICTIONS], *self.merges, *self.hidden}
        self.show_names([*declared, *sorted(mentioned - self._declared)])

    def cell(self, row: int, column: int) -> tuple[str, str]:
        name, colors = self.names[row], theme.colors()
        hidden, merged = name in self.hidden, name in self.merges
        if column != TARGET:
            text = name if column == NAME else "–" if hidden or merged else f"{self._counts[column][name]:,}"
            return text, colors.muted if hidden else colors.text
        if hidden or merged:
            return (tr("Hidden"), colors.muted) if hidden else (self.merges[name], colors.accent)
        labelled = name in self._declared or self._counts[LABELS][name]
        return (tr("Itself"), colors.muted) if labelled else (tr("Not in the labels"), colors.warning)

    def options(self, name: str) -> tuple[Options, str | None]:
        targets: Options = {each: each for each in self.names if each != name and each not in self.merges}
        return {None: tr("Itself"), **targets}, self.merges.get(name)

    def choose(self, name: str, value: str | None) -> None:
        if value:  # What was merged into this class follows it.
            self.merges = {other: value if into == name else into for other, into in self.merges.items()}
            self.merges[name] = value
        else:
            del self.merges[name]
        self.changed.emit()

    def is_ticked(self, name: str) -> bool:
        return name not in self.hidden

    def tick(self, name: str, ticked: bool) -> None:
        self.hidden = [other for other in self.hidden if other != name] + [name] * (not ticked)
        self.changed.emit()
