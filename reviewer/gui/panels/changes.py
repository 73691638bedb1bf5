"""Every edited label, before and after. Any one can be reverted."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.gui.panel import Panel
from reviewer.gui.state.scene import Pick
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, row, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.keyboard import reached_by_keys
from reviewer.gui.widgets.tables import Table
from reviewer.report.wording import change_title
from reviewer.review.edits.history import NetChange


class ChangesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.detail = Table(tr("Changes")), Line(lines=4)
        self.revert = tool_button(tr("Revert this change"), "backup-restore", self._revert)
        self.set_body(self.table, row(self.detail, self.revert, margins=(8, 2, 4, 2), grow=self.detail))
        self._changes: list[NetChange] = []
        self.table.chosen.connect(self._go)
        session.changed.disconnect(self.refresh)
        session.marks_changed.connect(self.refresh)

    def hint(self, view: View) -> str:
        edited = self.session.review.edit_count
        return "" if edited else tr("No label has been edited. Select an error and press M to fix it.")

    def present(self, view: View) -> None:
        review = self.session.review
        chosen = [self._changes[item].label.id for item in self.table.selected_items()]
        changes = self._changes = review.changes()
        muted, names = theme.colors().muted, review.images.names

        def title(item: int) -> str:
            return change_title(changes[item], review.classes)

        columns = [
            Column(tr("Change"), title, tooltip=self._detail, longest="0" * 16),
            Column(tr("Image"), lambda i: names[changes[i].label.image], color=lambda _: muted),
            Column(tr("Saved"), lambda i: "✓" * changes[i].saved, 2),
        ]
        self.table.show_items(len(changes), columns)
        self.table.select_items([i for i, change in enumerate(changes) if change.label.id in chosen])
        self._describe()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and reached_by_keys(self.table) and not event.isAutoRepeat():
            self.revert.click()
        else:
            super().keyPressEvent(event)

    def _detail(self, item: int) -> str:
        change = self._changes[item]
        lines = [
            tr("Before: {label}", label=self._text(change.before)),
            tr("After: {label}", label=self._text(change.after)),
        ]
        lines += [tr("Taken from the model.")] * change.from_model
        lines += [tr("Its run-length mask is left as it was.")] * change.mask_kept
        return "\n".join(lines)

    def _text(self, label: Label | None) -> str:
        if label is None:
            return "–"
        x, y, width, height = label.box
        flags = [tr("crowd")] * label.crowd + [tr("difficult")] * label.difficult
        name = self.session.review.classes[label.cls]
        return ", ".join([name, f"{x:.0f}, {y:.0f}, {width:.0f}×{height:.0f}", *flags])

    def _describe(self) -> None:
        selected = self.table.selected_items()
        self.revert.setEnabled(bool(selected))
        otherwise = tr("Select a change to see it before and after.")
        self.detail.set_text(self._detail(selected[0]) if selected else otherwise)

    def _go(self, items: list[int]) -> None:
        self._describe()
        for item in items:
            label = self._changes[item].label
            self.session.go_to(label.image, [Pick(True, label.id)])
            self.session.revealed.emit(False)

    def _revert(self) -> None:
        self.table.setFocus()
        for label in [self._changes[item].label for item in self.table.selected_items()]:
            self.session.attempt(partial(self.session.review.revert, label.id))
