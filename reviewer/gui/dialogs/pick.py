"""The dialog that ranks a folder of unlabelled photos, and exports the best with the model's labels."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

from reviewer.analysis.similarity.picks import Picks
from reviewer.core.errors import Cancelled, InputError
from reviewer.core.i18n import tr
from reviewer.gui.dialogs.preview import PreviewDialog
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.basic import FLUSH, Line, accessible, choice, column, label, row, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.keyboard import shortcut
from reviewer.gui.widgets.tables import Table
from reviewer.review.picking import TOP, Picker, export_picks

_FORMATS = {"yolo": "YOLO", "coco": "COCO", "voc": "Pascal VOC"}


class PickDialog(PreviewDialog):
    """The table's items are rows of `picks`. It is accepted once they are exported, to `exported`."""

    def __init__(self, parent: QWidget, picker: Picker, folder: Path) -> None:
        super().__init__(parent, tr("Pick photos to label next"), tr("Export…"))
        self.picks: Picks | None = None
        self.exported: Path | None = None
        self._folder, self._left_out = folder, list[int]()
        self.count = accessible(QSpinBox(minimum=1, maximum=1_000_000, value=TOP), tr("How many"))
        self.table, self.formats = Table(tr("Photos to label next")), choice(tr("Format"))
        self.formats.offer(_FORMATS)
        self.why, self.notes = Line(lines=3, muted=False), Line(lines=3)
        self.leave = tool_button(tr("Leave out (Del)"), "close", self.leave_out, show_title=True)
        self._lay_out()
        shortcut(self, "Del", self.leave_out)
        self.count.valueChanged.connect(self._list)
        self.table.chosen.connect(self._show)
        self.show_message(tr("Running the model on {folder}, and looking for copies…", folder=folder.name))
        self._enable(False)
        self.bar.show()
        self.task.start(partial(picker.rank, folder), self._ranked, self._refused)

    def _lay_out(self) -> None:
        top = row(label(tr("How many")), self.count, None, self.leave, margins=FLUSH)
        self.table.setFixedWidth(340)
        self.notes.setFixedWidth(340)
        left = column(top, self.table, self.notes, grow=self.table)
        right = column(self._name, self._pages, self.why, spacing=4, grow=self._pages)
        middle = row(left, right, margins=FLUSH, spacing=14, grow=right)
        hint = label(tr("Copies of the photos are exported, with the model's labels to correct."), "muted")
        bottom = row(hint, self.bar, None, self.formats, self.buttons, margins=FLUSH)
        self.setLayout(column(middle, bottom, margins=(14, 14, 14, 12), spacing=10, grow=middle))
        self.resize(1000, 620)

    def leave_out(self) -> None:
        """The next in the ranking takes the place of the selected photo."""
        self._left_out += self.table.selected_items()
        self._list()

    def accept(self) -> None:
        if self.picks is None:
            return
        start = self._folder.with_name(f"{self._folder.name}-to-label") if self._folder.name else ""
        if target := prompts.pick_target(self, tr("Name the new folder"), "", start):
            work = partial(
                export_picks, self.picks.take(self.table.items), self.formats.currentData(), target
            )
            try:
                notes = wait_for(self, tr("Writing {name}…", name=target.name), work)
            except (InputError, OSError) as error:
                prompts.tell(self, str(error))
            except Cancelled:
                self.notes.set_text(tr("Cancelled. Nothing was written."))
            else:
                if warnings := [note.text for note in notes if note.level == "warning"]:
                    prompts.tell(self, "\n".join(warnings))
                self.exported = target
                super().accept()

    def _ranked(self, picks: Picks) -> None:
        self.picks = picks
        self.bar.hide()
        self.notes.set_text(" ".join(note.text for note in reversed(picks.notes)))
        self._list()
        self.table.setFocus()

    def _refused(self, error: Exception) -> None:
        self.bar.hide()
        self.show_message(str(error))

    def _enable(self, enabled: bool) -> None:
        for control in (self.buttons.ok, self.leave, self.formats):
            control.setEnabled(enabled)

    def _list(self) -> None:
        if (picks := self.picks) is None:
            return
        place, names = max(self.table.currentIndex().row(), 0), picks.blank.images.titles
        rows = np.delete(np.arange(len(picks)), self._left_out)[: self.count.value()]
        meaning = tr(
            "From the model's uncertainty, rare classes and likeness to the errors marked “model wrong”."
        )
        score = picks.score.item
        columns = [
            Column(tr("Photo"), lambda item: names[picks.image[item]], tooltip=lambda item: picks[item].why),
            Column(tr("Priority"), lambda item: f"{score(item):.2f}", 5, bar=score, help=meaning),
        ]
        self.table.show_items(rows, columns)
        self.table.select_items(chosen := rows[min(place, len(rows) - 1) :][:1].tolist())
        self._enable(bool(chosen))
        self._show(chosen)

    def _show(self, items: list[int]) -> None:
        if self.picks is not None and items:
            one = self.picks.take(np.array(items[:1]))
            self.show_photo(one.labels(), one[0].image, None)
            self.why.set_text(one[0].why)
        elif not len(self.table.items):
            self.show_message(tr("No photo is left to pick."))
            self.why.set_text("")
