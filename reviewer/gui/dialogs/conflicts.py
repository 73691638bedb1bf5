"""Choosing between my version and theirs: of files that changed on disk, and of a colleague's edits."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Label, Labels
from reviewer.gui.canvas.photo_view import BoxedPhoto, Outlines
from reviewer.gui.platform.photo_loader import PhotoCache
from reviewer.gui.widgets import prompts, theme
from reviewer.gui.widgets.basic import DIALOG_MARGINS, FLUSH, ButtonBox, column, label, push_button, row, tip
from reviewer.metrics.match import Status
from reviewer.report.wording import VERDICTS
from reviewer.review.handoff.conflicts import MergeConflict
from reviewer.review.handoff.merge import MergeResult
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.review import Review
from reviewer.review.store.records import Keep
from reviewer.review.store.schema import file_key

COLUMNS: dict[Keep, int] = {"mine": 1, "theirs": 2}
SKIPPED_SHOWN = 3


def resolve_file_conflicts(
    parent: QWidget | None,
    review: Review,
    rebuilding: Callable[[], AbstractContextManager[None]] = nullcontext,
    with_consent: Callable[[Callable[[bool], None]], object] = lambda write: write(False),
) -> bool:
    """Ask about each of `review.conflicts`; True when none is left.

    Carrying the choices out may reload the review, and so change ids and rows. It runs inside `rebuilding`.
    `with_consent` runs it, and says whether it may write outside the dataset.
    """
    paths = review.conflicts
    if not paths:
        return True
    text = tr(
        "Another program has changed these label files, and you have unsaved edits to them. Choose the "
        "version of each that stays. The other is kept in {folder}.",
        folder=review.backup_folder,
    )
    rows = [
        (
            file_key(review.dataset.origin.root, str(path)),
            tr("Save mine (unsaved edits: {count})", count=review.unsaved_in(path)),
            tr("Reload theirs") if path.exists() else tr("Leave it deleted"),
        )
        for path in paths
    ]
    choices = ChoiceDialog(parent, tr("Files changed on disk"), text, tr("File"), rows).ask()
    if not choices:
        return False

    def carry_out(allow_outside: bool) -> None:
        with rebuilding(), QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor):  # type: ignore[attr-defined]
            for keep in COLUMNS:
                if chosen := [paths[index] for index, choice in choices.items() if choice == keep]:
                    review.resolve(chosen, keep, allow_outside=allow_outside)

    try:
        with_consent(carry_out)
    except InputError as error:
        prompts.tell(parent, str(error))
    return not review.conflicts


def resolve_merge_conflicts(parent: QWidget | None, review: Review, result: MergeResult) -> None:
    """Say what a merge did, and ask about its conflicts. Cancelling leaves them as mine."""
    merged = tr(
        "Edits merged: {edits}. Verdicts merged: {verdicts}. Already the same: {already}.",
        edits=result.edits,
        verdicts=result.verdicts,
        already=result.already,
    )
    lines, conflicts = [merged], result.conflicts
    if result.tags:
        lines.append(tr("Tags merged: {count}.", count=result.tags))
    if result.skipped:
        lines += [tr("Left out: {count}.", count=len(result.skipped)), *result.skipped[:SKIPPED_SHOWN]]
    if not conflicts:
        prompts.tell(parent, "\n".join(lines), problem=bool(result.skipped))
        return
    lines.append(tr("You disagree on these. Choose the version of each that stays."))
    _choose_sides(parent, review, conflicts, "\n".join(lines))


def resolve_edit_conflicts(parent: QWidget | None, review: Review) -> None:
    text = tr(
        "These labels were edited in two ways, with different classes merged or hidden. “Mine” is the edit "
        "in use, and “Theirs” the other. Choose the one that stays."
    )
    _choose_sides(parent, review, review.edit_conflicts, text)


def _choose_sides(
    parent: QWidget | None, review: Review, conflicts: Sequence[MergeConflict], text: str
) -> None:
    rows = [
        (review.images.titles[c.image], _described(review, c.mine), _described(review, c.theirs))
        for c in conflicts
    ]
    preview = Preview(review.labels, conflicts)
    choices = ChoiceDialog(parent, tr("Merge conflicts"), text, tr("Image"), rows, preview).ask()
    try:
        for keep in COLUMNS:
            review.resolve_merge([conflicts[i] for i, choice in choices.items() if choice == keep], keep)
    except InputError as error:
        prompts.tell(parent, str(error))


def _described(review: Review, side: Label | Verdict | None) -> str:
    if side is None:
        return tr("No label")
    parts = [review.classes[side.cls]]
    if isinstance(side, Verdict):
        parts += [tr(VERDICTS[side.verdict]), " ".join(side.comment.split())]
    else:
        x, y, width, height = (f"{round(value, 1):g}" for value in side.box)
        parts.append(tr("{width} × {height} at {x}, {y}", width=width, height=height, x=x, y=y))
        parts += [tr("crowd") * side.crowd, tr("difficult") * side.difficult]
    return " · ".join(filter(None, parts))


class Preview(QWidget):
    """The photo around one conflict, with both boxes."""

    def __init__(self, labels: Labels, conflicts: Sequence[MergeConflict]) -> None:
        super().__init__()
        self._labels, self._conflicts = labels, conflicts
        self.photo = BoxedPhoto(tr("Preview"), PhotoCache(self))
        self.photo.setMinimumSize(300, 240)
        self.photo.unsetCursor()
        legend = row(label(tr("Mine: solid")), None, label(tr("Theirs: dashed")), margins=FLUSH)
        self.setLayout(column(self.photo, legend, grow=self.photo))

    def show_conflict(self, index: int) -> None:
        conflict = self._conflicts[index]
        sides = (conflict.mine, Status.TP), (conflict.theirs, Status.FP)
        outlines = [
            Outlines.of_label(side, style, None, self._labels)
            if isinstance(side, Label)
            else Outlines(np.array([side.box]), style)
            for side, style in sides
            if side
        ]
        self.photo.show_boxes(self._labels.images, conflict.image, outlines, close_up=True)


class ChoiceDialog(QDialog):
    """Rows of (subject, mine, theirs), each needing a choice. None is made for the user."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        text: str,
        subject: str,
        rows: Sequence[tuple[str, str, str]],
        preview: Preview | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._preview = preview
        self._choices: dict[int, Keep] = {}
        self.table = self._table([subject, tr("Mine"), tr("Theirs")], rows)
        self.table.setAccessibleName(title)
        self.buttons = ButtonBox(self, tr("Apply"), tr("Decide later"))
        self.buttons.ok.setEnabled(False)
        mine = push_button(tr("All mine"), self._all_mine)
        theirs = push_button(tr("All theirs"), self._all_theirs)
        middle = row(self.table, *filter(None, [preview]), margins=FLUSH, grow=self.table)
        parts = label(text, wrap=True), middle, row(mine, theirs, None, self.buttons, margins=FLUSH)
        self.setLayout(column(*parts, margins=DIALOG_MARGINS, spacing=10, grow=middle))
        self.buttons.ok.setDefault(True)
        self.resize(1200 if preview else 760, 460 if preview else 340)
        self.table.setCurrentIndex(self.table.model().index(0, 1))

    def ask(self) -> dict[int, Keep]:
        """The choice for each row, or nothing if the user puts it off."""
        return self._choices if prompts.run(self) else {}

    def _table(self, headings: list[str], rows: Sequence[tuple[str, str, str]]) -> QTreeWidget:
        table = QTreeWidget()
        table.setRootIsDecorated(False)
        table.setUniformRowHeights(True)
        table.setHeaderLabels(headings)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setStyleSheet(
            "QTreeView::item { height: 24px; }"
            f"QTreeView::indicator:unchecked {{ border: 1px solid {theme.colors().muted}; }}"
        )
        table.setSelectionBehavior(QTreeWidget.SelectionBehavior.SelectItems)
        table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for texts in rows:
            item = QTreeWidgetItem(table, list(texts))
            for at, text in enumerate(texts):
                item.setToolTip(at, tip(text))
                if at:
                    item.setCheckState(at, Qt.CheckState.Unchecked)
        table.itemChanged.connect(self._picked)
        table.itemClicked.connect(self._picked)
        table.currentItemChanged.connect(self._moved)
        return table

    def _picked(self, item: QTreeWidgetItem, at: int) -> None:
        if at:
            self._choose(self.table.indexOfTopLevelItem(item), "mine" if at == COLUMNS["mine"] else "theirs")

    def _moved(self, item: QTreeWidgetItem | None) -> None:
        if item and self._preview:
            self._preview.show_conflict(self.table.indexOfTopLevelItem(item))

    def _all_mine(self) -> None:
        self._choose_all("mine")

    def _all_theirs(self) -> None:
        self._choose_all("theirs")

    def _choose_all(self, keep: Keep) -> None:
        for index in range(self.table.topLevelItemCount()):
            self._choose(index, keep)

    def _choose(self, index: int, keep: Keep) -> None:
        self._choices[index] = keep
        item = self.table.topLevelItem(index)
        assert item is not None
        with QSignalBlocker(self.table):
            for side, at in COLUMNS.items():
                item.setCheckState(at, Qt.CheckState.Checked if side == keep else Qt.CheckState.Unchecked)
        self.buttons.ok.setEnabled(len(self._choices) == self.table.topLevelItemCount())
