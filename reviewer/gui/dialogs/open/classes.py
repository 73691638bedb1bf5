"""The Open dialog's table that joins, merges and hides classes."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QModelIndex, QRect
from PySide6.QtGui import QPainter

from reviewer.core.i18n import tr
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.dialogs.class_table import ClassTable, Options
from reviewer.gui.dialogs.open.diagnosis import Diagnosis
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.columns import Column


class MergeTable(ClassTable):
    """The labels' classes, then those that only predictions have. An unticked class is hidden."""

    def __init__(self) -> None:
        super().__init__()
        self.merges: dict[str, str] = {}
        self.hidden: set[str] = set()

    def show_diagnosis(self, diagnosis: Diagnosis, inputs: Inputs) -> None:
        declared = dict.fromkeys(diagnosis.dataset.origin.declared if diagnosis.dataset else ())
        (labels, predictions), colors = diagnosis.class_counts, theme.colors()
        self.merges, self.hidden = merges, hidden = dict(inputs.merge), set(inputs.hide)
        self.names = names = [*declared, *sorted({*labels, *predictions, *merges, *hidden} - {*declared})]
        boxes = (
            theme.icon("checkbox-marked", colors.accent),
            theme.icon("checkbox-blank-outline", colors.muted),
        )

        def paint_tick(painter: QPainter, cell: QRect, row: int) -> None:
            boxes[names[row] in hidden].paint(painter, cell)

        def shade(row: int) -> str | None:
            return colors.muted if names[row] in hidden else None

        def count(counts: Counter[str], row: int) -> str:
            return "–" if names[row] in hidden or names[row] in merges else f"{counts[names[row]]:,}"

        def target(row: int) -> tuple[str, str]:
            """The text and its colour."""
            if (name := names[row]) in hidden or name in merges:
                return (tr("Hidden"), colors.muted) if name in hidden else (merges[name], colors.accent)
            labelled = name in declared or labels[name]
            return (tr("Itself"), colors.muted) if labelled else (tr("Not in the labels"), colors.warning)

        columns = [
            Column(" ", lambda row: "" if names[row] in hidden else "✓", 2.4, paint=paint_tick),
            Column(tr("Class"), names.__getitem__, color=shade),
            Column(tr("Labels"), partial(count, labels), 9, color=shade),
            Column(tr("Predictions"), partial(count, predictions), 9, color=shade),
            Column(tr("Counts as"), lambda row: target(row)[0], color=lambda row: target(row)[1]),
        ]
        self.show_items(len(names), columns)

    def edit_cell(self, index: QModelIndex) -> None:
        """The first column holds the tick boxes."""
        if index.column() == 0:
            self.hidden ^= {self.names[index.row()]}
            self.changed.emit()
        elif index.column() == self.model().columnCount() - 1:
            super().edit_cell(index)

    def options(self, name: str) -> tuple[Options, str | None]:
        targets: Options = {each: each for each in self.names if each != name and each not in self.merges}
        return {None: tr("Itself"), **targets}, self.merges.get(name)

    def choose(self, name: str, value: str | None) -> None:
        if value:  # What was merged into this class follows it.
            self.merges |= {other: value for other, into in self.merges.items() if into == name} | {
                name: value
            }
        else:
            del self.merges[name]
