"""The commands that open a dialog. Each dialog is imported when first needed."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QInputDialog

from reviewer import __version__
from reviewer.analysis.examples import Examples
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.gui.state import editing
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import prompts

if TYPE_CHECKING:
    from reviewer.gui.shell.window import Window


def _run(dialog: QDialog) -> bool:
    accepted = bool(dialog.exec())
    dialog.deleteLater()
    return accepted


def _new_class(session: Session) -> int:
    return session.drawing_class if session.view.cls is None else session.view.cls


class Dialogs(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window

    def name_new_box(self, box: Box) -> None:
        """A new box takes the class in focus, else the one used last. With no classes yet, ask."""
        if session := self._window.session:
            cls: int | None = _new_class(session)
            if not session.review.classes:
                cls = self._pick_class(session)
            if cls is not None:
                editing.add(session, box, cls)
                session.said.emit(tr("Press a digit or Ctrl+E to change the class."))

    def reclassify(self) -> None:
        if (session := self._window.session) and (cls := self._pick_class(session)) is not None:
            editing.set_class(session, cls)

    def focus_class(self) -> None:
        from reviewer.gui.dialogs.picker import Picker

        if session := self._window.session:
            names = [tr("All classes"), *session.review.classes]
            picker = Picker(self._window, tr("Focus on a class"), names)
            if _run(picker):
                session.set(cls=picker.picked - 1 if picker.picked else None)

    def coordinates(self) -> None:
        """Edit the selected label's box, or add a label without the mouse."""
        from reviewer.gui.dialogs.coordinates import CoordinatesDialog

        if session := self._window.session:
            labels, (width, height) = editing.selected_labels(session), self._window.canvas.viewport.frame
            middle = width / 4, height / 4, width / 2, height / 2
            dialog = CoordinatesDialog(self._window, labels[0].box if labels else middle, new=not labels)
            if not labels and (classes := session.review.classes):
                dialog.setWindowTitle(tr("Add a label: {name}", name=classes[_new_class(session)]))
            if _run(dialog):
                if labels:
                    editing.apply(
                        session, [(labels[0], replace(labels[0], box=dialog.box))], tr("Move or resize")
                    )
                else:
                    self.name_new_box(dialog.box)

    def comment(self) -> None:
        if session := self._window.session:
            given, examples, view = (
                editing.selected_verdict(session),
                session.scene.examples(session.selected),
                session.view,
            )
            dialog = QInputDialog(self._window)
            dialog.setWindowTitle(tr("Comment"))
            dialog.setLabelText(tr("Comment"))
            dialog.setTextValue(given.comment if given else "")
            dialog.resize(520, dialog.sizeHint().height())
            if _run(dialog):
                verdict = given.verdict if given else "unsure"
                editing.give_verdict(session, examples, verdict, dialog.textValue(), view)

    def start_labels(self) -> None:
        """Accept the confident predictions of every listed image that has no labels."""
        if session := self._window.session:
            view = session.view
            rows = view.scores.false_positives
            bare = view.browsed & (np.diff(view.labels.starts) == 0)
            rows = rows[bare[view.predictions.image[rows]]]
            if view.cls is not None:
                rows = rows[view.predictions.cls[rows] == view.cls]
            if len(rows):
                editing.fix(self._window, session, Examples.of_predictions(rows), view)
            else:
                prompts.tell(
                    self._window,
                    tr("No listed image without labels has a confident prediction."),
                    problem=False,
                )

    def export(self) -> None:
        from reviewer.gui.dialogs.export.dialog import ExportDialog

        if self._window.session:
            _run(ExportDialog(self._window, self._window.session))

    def scoring(self) -> None:
        from reviewer.gui.dialogs.protocols import ProtocolDialog

        if self._window.session:
            _run(ProtocolDialog(self._window, self._window.session))

    def search(self) -> None:
        from reviewer.gui.dialogs.picker import Picker

        actions = [action for action in self._window.commands.by_name.values() if action.isEnabled()]
        names = [
            action.iconText() if str(action.data()).startswith("panel_") else action.text()
            for action in actions
        ]
        picker = Picker(
            self._window, tr("Search the commands"), names, [a.shortcut().toString() for a in actions]
        )
        if _run(picker):
            actions[picker.picked].trigger()

    def shortcuts(self) -> None:
        from reviewer.gui.dialogs.shortcuts import ShortcutSheet

        _run(ShortcutSheet(self._window))

    def preferences(self) -> None:
        from reviewer.gui.dialogs.appearance import AppearanceDialog

        _run(AppearanceDialog(self._window))

    def about(self) -> None:
        text = tr(
            "reviewer {version}\n\nFind out why an object detector is wrong. MIT licence.\n"
            "The Chinese translation is model-made.",
            version=__version__,
        )
        prompts.tell(self._window, text, problem=False)

    def _pick_class(self, session: Session) -> int | None:
        from reviewer.gui.dialogs.picker import Picker

        review = session.review
        picker = Picker(self._window, tr("Choose the class"), review.classes, "1234567890", can_add=True)
        if not _run(picker):
            return None
        if picker.picked >= 0:
            return picker.picked
        added: list[int] = []
        session.attempt(lambda: added.append(review.add_class(picker.typed)))
        return added[0] if added else None
