"""The queue of suspect labels."""

from itertools import islice

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QKeySequence, QPalette, QShortcut
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from reviewer.analysis.examples import Examples
from reviewer.analysis.suspects import TITLES, Kind, Suspect, Suspects, suspects
from reviewer.core import palette
from reviewer.core.arrays import Ints
from reviewer.core.geometry import as_box
from reviewer.core.progress import Progress
from reviewer.core.text import tr
from reviewer.gui import editing, overlay, theme
from reviewer.gui.keyboard import PASSES_KEYS
from reviewer.gui.panel import AFTER_THE_PHOTO_MS, Panel
from reviewer.gui.panels.compare_photo import BoxedPhoto, Outlines
from reviewer.gui.photos import PhotoCache
from reviewer.gui.scene import Pick
from reviewer.gui.session import Session
from reviewer.gui.tables import Column, Table
from reviewer.gui.tasks import Work
from reviewer.gui.view import View, named
from reviewer.gui.widgets import Line, choice, label, row, tip, tool_button
from reviewer.metrics.match import Status

FIX_KEY, DISMISS_KEY = "Y", "K"
MOST_LISTED = 2000
"""The queue holds this many at a time, and fills up again as it is worked through."""
_DISMISSED = len(Kind) + 1
"""The last entry of the kind filter."""


class SuspectsPanel(Panel):
    """The list's items are rows of `found`, which may be a moment behind the labels after an edit."""

    lane = "analysis"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.found: Suspects | None = None
        self.current: Suspect | None = None
        self._basis: tuple[object, ...] = ()
        self._listed_for: tuple[object, ...] = ()
        kinds = [tr("All kinds"), *(tr(TITLES[kind]) for kind in Kind), tr("Dismissed")]
        self.kind, self.count = choice(tr("Kind of suspect"), kinds), Line()
        self.gallery = tool_button(tr("Show these in the gallery"), "view-grid-outline", self._show_gallery)
        top = row(self.kind)
        top.addWidget(self.count, 1)
        top.addWidget(self.gallery)
        self.table = Table(tr("Suspect labels"))
        self.table.setProperty(PASSES_KEYS, True)
        self.body.addLayout(top)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self._details())
        self.kind.currentIndexChanged.connect(self._relist)
        self.table.chosen.connect(self._choose)
        self.table.clicked.connect(self._reveal)
        self._relisting = QTimer(self, singleShot=True, interval=AFTER_THE_PHOTO_MS)
        self._relisting.timeout.connect(self._relist)
        session.marks_changed.connect(self._relisting.start)
        for key, slot in ((FIX_KEY, self.fix), (DISMISS_KEY, self.dismiss)):
            shortcut = QShortcut(QKeySequence(key), self, autoRepeat=False)
            shortcut.activated.connect(slot)
        self._describe(None)

    def _details(self) -> QWidget:
        self.preview = BoxedPhoto(tr("The suspect and its fix"), PhotoCache(self))
        self.preview.setFixedSize(104, 104)
        self.preview.setToolTip(
            tip(tr("The label is solid, and what the model sees is dashed. Click to zoom to it."))
        )
        self.preview.clicked.connect(self._zoom)
        self.suggestion, self.reason = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fix_button, self.dismiss_button = QPushButton(tr("Fix ({key})", key=FIX_KEY)), QPushButton()
        self.fix_button.setProperty("role", "primary")
        self.dismiss_button.setToolTip(tr("Keep the labels as they are, and do not raise this again"))
        for button, slot in ((self.fix_button, self.fix), (self.dismiss_button, self.dismiss)):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(slot)
        details = QWidget()
        details.setAutoFillBackground(True)
        details.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        layout = QGridLayout(details)
        layout.setContentsMargins(8, 6, 8, 6)
        layout.setHorizontalSpacing(8)
        layout.setVerticalSpacing(4)
        layout.addWidget(self.preview, 0, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.suggestion, 0, 1)
        layout.addWidget(self.reason, 1, 1)
        layout.addLayout(row(self.fix_button, self.dismiss_button, margins=(0, 2, 0, 0)), 2, 0, 1, 2)
        layout.setRowStretch(1, 1)
        layout.setColumnStretch(1, 1)
        return details

    @property
    def busy(self) -> bool:
        return super().busy or self._relisting.isActive()

    def hint(self, view: View) -> str:
        return ""  # repeated labels are found without a run

    def job(self, view: View) -> Work[tuple[tuple[object, ...], Suspects]] | None:
        review = self.session.review
        labels, runs, blind = review.labels, review.runs, review.protocol.class_blind
        basis = labels, blind, *runs
        if basis == self._basis:
            return None
        if self.found is None:
            self.count.set_text(tr("Weighing the labels…"))

        def work(progress: Progress) -> tuple[tuple[object, ...], Suspects]:
            return basis, suspects(labels, runs, class_blind=blind, progress=progress)

        return work

    def present(self, result: View | tuple[tuple[object, ...], Suspects]) -> None:
        if not isinstance(result, View):
            self._basis, self.found = result
        if self._listed_for != self._filter():
            self._relist()

    def fix(self) -> None:
        """Apply the current suspect's fix, and go on to the next."""
        if (suspect := self._in_view()) is None:
            return
        place, from_model = self.table.currentIndex().row(), suspect.kind != Kind.REPEATED
        if editing.apply(self.session, suspect.changes, suspect.suggestion, from_model=from_model):
            self.session.said.emit(tr("Done: {fix}. Ctrl+Z takes it back.", fix=suspect.suggestion))
            self._go_to(place)

    def dismiss(self) -> None:
        """Set the current suspect aside for good, or bring a dismissed one back; and go on to the next."""
        if (suspect := self._in_view()) is None:
            return
        place, review = self.table.currentIndex().row(), self.session.review
        target = suspect.image, suspect.kind.key, suspect.box, self.kind.currentIndex() != _DISMISSED
        if self.session.attempt(lambda: review.dismiss(*target), labels=False):
            self._go_to(place)

    def _in_view(self) -> Suspect | None:
        """Nothing is changed unseen: if the suspect is not on screen, the key only brings it there."""
        self._catch_up()
        if self.current is None:
            self._go_to(0)
        elif self.current.image != self.session.image:
            self._reveal()
        else:
            return self.current
        return None

    def _filter(self) -> tuple[object, ...]:
        return (
            self.found,
            self.session.review.labels,
            self.session.view.cls,
            self.session.setting.name,
            theme.colors(),
        )

    def _relist(self) -> None:
        self._listed_for = ()
        self._relisting.stop()
        if (found := self.found) is None or not self.isVisible():
            self.refresh()
            return
        self._listed_for, was, place = self._filter(), self.current, self.table.currentIndex().row()
        rows = self._queue(found)
        self.table.show_items(rows, self._columns(found))
        if was:
            same = (found.image[rows] == was.image) & (found.kind[rows] == was.kind)
            rows = rows[same & (found.xywh[rows] == was.box).all(axis=1)]
        selected = rows[: bool(was)].tolist()
        self.table.select_items(selected)
        count = len(self.table.items)
        if was and not selected:  # so that Down goes to the suspect that has taken its place
            above = self.table.model().index(min(place, count) - 1, 0)
            self.table.selectionModel().setCurrentIndex(above, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.count.set_text(
            tr("The first {count}", count=count)
            if count == MOST_LISTED
            else tr("{count} listed", count=count)
        )
        self.gallery.setEnabled(count > 0)
        self._describe(found[selected[0]] if selected else None)

    def _queue(self, found: Suspects) -> Ints:
        session, choice = self.session, self.kind.currentIndex()
        review, cls, name = session.review, session.view.cls, session.setting.name
        keep = found.standing(review.labels)
        if 0 < choice < _DISMISSED:
            keep &= found.kind == choice - 1
        if cls is not None:
            keep &= (found.cls == cls) | (found.seen_cls == cls)
        if name:
            keep &= named(found.labels.images, name)[found.image]

        doubtful = np.isin(found.image, review.images_with_dismissals)
        keep &= doubtful | (choice != _DISMISSED)

        def wanted(row: int) -> bool:
            if not doubtful[row]:
                return True
            target = int(found.image[row]), Kind(found.kind[row]).key, as_box(found.xywh[row])
            return review.is_dismissed(*target) == (choice == _DISMISSED)

        return np.fromiter(islice(filter(wanted, np.flatnonzero(keep).tolist()), MOST_LISTED), np.int64)

    def _columns(self, found: Suspects) -> list[Column]:
        def told(item: int) -> str:
            return f"{found[item].image_name}\n{found[item].reason}"

        meaning = tr(
            "How strongly the runs speak against the label, from 0 to 1. Thresholds do not change it."
        )
        return [
            Column(tr("Kind"), lambda item: tr(TITLES[Kind(found.kind[item])]), 13, left=True, tooltip=told),
            Column(tr("Class"), lambda item: found.classes[found.cls[item]], tooltip=told),
            Column(
                tr("Suspicion"),
                lambda item: f"{found.score[item]:.2f}",
                5,
                bar=found.score.item,
                help=meaning,
            ),
        ]

    def _describe(self, suspect: Suspect | None) -> None:
        self.current, back = suspect, self.kind.currentIndex() == _DISMISSED
        for button in (self.fix_button, self.dismiss_button):
            if button.hasFocus() and not len(self.table.items):
                self.table.setFocus(Qt.FocusReason.ShortcutFocusReason)
            button.setEnabled(suspect is not None or button.hasFocus())
        self.dismiss_button.setText(
            tr("Bring back ({key})", key=DISMISS_KEY) if back else tr("Dismiss ({key})", key=DISMISS_KEY)
        )
        self.preview.setVisible(suspect is not None)
        self.suggestion.setVisible(suspect is not None)
        if suspect is None:
            self.reason.setText(self._advice())
            return
        self.suggestion.setText(suspect.suggestion)
        self.reason.setText(suspect.reason)
        outlines = []
        if suspect.before:
            outlines.append(Outlines(np.array([suspect.box]), palette.LABEL))
        if suspect.after:
            outlines.append(Outlines(np.array([suspect.after.box]), palette.FP, overlay.DASHES[Status.FP]))
        self.preview.show_boxes(self.session.review.images, suspect.image, outlines, close_up=True)

    def _advice(self) -> str:
        if len(self.table.items):
            return tr("Choose a suspect to see it on the photo, then fix it or dismiss it.")
        if self.found is None:
            return ""
        if not self.session.review.runs:
            return tr("No label is repeated. To look for other mistakes, add predictions or run a model.")
        return tr("No suspects are left here.")

    def _catch_up(self) -> None:
        if self._relisting.isActive():
            self._relist()

    def _go_to(self, place: int) -> None:
        self._catch_up()
        items = self.table.items
        self.table.select_items(chosen := items[min(place, len(items) - 1) :][:1].tolist())
        self._choose(chosen)

    def _choose(self, items: list[int]) -> None:
        self._describe(self.found[items[0]] if items and self.found is not None else None)
        self._reveal()

    def _zoom(self) -> None:
        self._reveal()
        self.session.revealed.emit(True)

    def _reveal(self) -> None:
        session, suspect = self.session, self.current
        if suspect is None or self.found is None:
            return
        if suspect.before is None:
            one = self.found.take(np.array(self.table.selected_items(), np.int64))
            rows = one.examples(session.view.labels, session.view.predictions).prediction
            if len(rows) and rows[0] >= 0:
                session.reveal(prediction=int(rows[0]))
                return
        session.go_to(suspect.image, [Pick(True, suspect.before.id)] if suspect.before else [])
        session.revealed.emit(False)

    def _show_gallery(self) -> None:
        if self.found is None:
            return
        listed = self.found.take(self.table.items)

        def find(view: View) -> Examples:
            examples = listed.take(listed.standing(view.labels)).examples(view.labels, view.predictions)
            return examples.take((examples.label >= 0) | (examples.prediction >= 0))

        self.session.show_examples(tr("Suspect labels"), find)
