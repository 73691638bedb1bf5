"""Offering the repaired split, and writing it where the user says."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from reviewer.analysis.copies import Copies
from reviewer.analysis.copies.repair import Repair
from reviewer.analysis.tables.copies import repair_table
from reviewer.core.errors import Cancelled, InputError
from reviewer.core.i18n import tr
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.basic import (
    DIALOG_MARGINS,
    FLUSH,
    ButtonBox,
    Item,
    accessible,
    column,
    label,
    push_button,
    row,
)
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.tables import Table


def offer_repair(parent: QWidget, copies: Copies) -> None:
    with suppress(Cancelled), prompts.telling_errors(parent):
        prompts.run(RepairDialog(parent, wait_for(parent, tr("Balancing the splits…"), copies.repaired)))


class RepairDialog(QDialog):
    def __init__(self, parent: QWidget, repair: Repair) -> None:
        super().__init__(parent)
        self._repair, root = repair, repair.dataset.root
        self.setWindowTitle(tr("Repair the split"))
        about = tr(
            "Each group of copies and frames goes to one split, and the classes stay balanced. This writes "
            "new image lists and a data.yaml to train on. No photo or label is moved, changed or deleted."
        )
        self.table, described = Table(tr("Repaired split")), repair_table(repair)
        self.table.show_items(len(described), [Column.of(each, keys=None) for each in described.columns])
        self.table.setMinimumHeight(self.table.height_for(min(len(described), 9)))
        self.folder = accessible(QLineEdit(str(_free_name(root))), tr("New folder"))
        where = label(tr("New folder")), self.folder, push_button(tr("Browse…"), self._browse)
        notes = (
            label(note.text, "warning" if note.level == "warning" else "muted", wrap=True)
            for note in repair.notes
        )
        parts: tuple[Item, ...] = (
            label(about, wrap=True),
            self.table,
            *notes,
            row(*where, margins=FLUSH),
            ButtonBox(self, tr("Write")),
        )
        self.setLayout(column(*parts, margins=DIALOG_MARGINS, spacing=8, grow=self.table))
        self.setMinimumWidth(min(260 + 250 * len(repair.splits), 1100))

    def _browse(self) -> None:
        if folder := prompts.pick_folder(self, tr("New folder"), self._repair.dataset.root.parent):
            self.folder.setText(str(folder))

    def accept(self) -> None:
        """It stays open if the folder will not do."""
        with prompts.telling_errors(self):
            if not (folder := Path(self.folder.text().strip()).expanduser()).is_absolute():
                raise InputError(tr("Give the folder's whole path."))
            notes = wait_for(self, tr("Writing…"), lambda _: self._repair.write(folder), can_cancel=False)
            warnings = [note.text for note in notes if note not in self._repair.notes]
            super().accept()
            text = "\n\n".join([tr("The repaired split is in {path}.", path=folder), *warnings])
            prompts.tell(self.parentWidget(), text, problem=bool(warnings))


def _free_name(root: Path) -> Path:
    """Beside the dataset, where it cannot be taken for a part of it."""
    names = (f"{root.name}-repaired" + f"-{number}" * (number > 1) for number in count(1))
    return next(path for name in names if not (path := root.parent / name).exists())
