"""Every edited label, before and after. Any one can be reverted."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from reviewer.core.i18n import tr
from reviewer.core.shapes import Masks, Rotated, Shape
from reviewer.core.tables import Label
from reviewer.gui.canvas.photo_view import BoxedPhoto, Outlines
from reviewer.gui.panel import Panel
from reviewer.gui.platform.photo_loader import PhotoCache
from reviewer.gui.state.scene import Pick
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, row, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.keyboard import reached_by_keys
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.match import Status
from reviewer.report.wording import change_title
from reviewer.review.edits.history import NetChange


class ChangesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.detail = Table(tr("Changes")), Line(lines=4)
        self.revert = tool_button(tr("Revert this change"), "backup-restore", self._revert)
        self.preview = BoxedPhoto(tr("Before: dashed. After: solid."), PhotoCache(self))
        self.preview.setToolTip(self.preview.accessibleName())
        self.preview.setFixedSize(72, 72)
        self.preview.unsetCursor()
        below = row(self.preview, self.detail, self.revert, margins=(8, 2, 4, 2), grow=self.detail)
        self.set_body(self.table, below)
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
        muted, names = theme.colors().muted, review.images.titles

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
        return ", ".join(
            [name, *_shape_texts(label.shape), f"{x:.0f}, {y:.0f}, {width:.0f}×{height:.0f}", *flags]
        )

    def _describe(self) -> None:
        selected = self.table.selected_items()
        self.revert.setEnabled(bool(selected))
        otherwise = tr("Select a change to see it before and after.")
        labels, change = self.session.review.labels, self._changes[selected[0]] if selected else None
        self.preview.setVisible(bool(change and labels.shapes))
        if change and labels.shapes:
            sides = (change.before, Status.FP), (change.after, None)
            outlines = [Outlines.of_label(side, status, None, labels) for side, status in sides if side]
            self.preview.show_boxes(labels.images, change.label.image, outlines, close_up=True)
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


def _shape_texts(shape: Shape | None) -> list[str]:
    """A few words for each kind that a shape has."""
    texts, shape = [], shape or Shape()
    if shape.corners:
        texts.append(f"{math.degrees(Rotated.of([shape]).rectangles()[0, 4]) % 180:z.0f}°")
    if shape.polygons:
        texts.append(tr("{count} vertices", count=sum(map(len, shape.polygons)) // 2))
    if shape.runs:
        texts.append(tr("{count} pixels", count=int(Masks.of([shape]).area()[0])))
    if shape.keypoints:
        texts.append(tr("{count} keypoints", count=sum(v > 0 for v in shape.keypoints[2::3])))
    return texts
