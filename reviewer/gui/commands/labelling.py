"""The commands that ask for a class, a box or a comment. Each dialog is imported when first needed."""

from dataclasses import replace

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.gui.commands.context import Context
from reviewer.gui.state import editing
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import prompts


def add_label(context: Context, box: Box) -> None:
    """A new box takes the class in focus, else the one used last. With no classes yet, ask."""
    session = context.session
    cls = _new_class(session) if session.review.classes else _pick_class(context)
    if cls is not None:
        editing.add(session, box, cls)
        session.said.emit(tr("Press a digit or Ctrl+E to change the class."))


def reclassify(context: Context) -> None:
    if (cls := _pick_class(context)) is not None:
        editing.set_class(context.session, cls)


def focus_class(context: Context) -> None:
    from reviewer.gui.dialogs.picker import Picker

    names = [tr("All classes"), *context.session.review.classes]
    if prompts.run(picker := Picker(context.window, tr("Focus on a class"), names)):
        context.session.set(cls=picker.picked - 1 if picker.picked else None)


def type_coordinates(context: Context) -> None:
    """Edit the selected label's box, or add a label without the mouse."""
    from reviewer.gui.dialogs.coordinates import CoordinatesDialog

    session, (width, height) = context.session, context.canvas.viewport.frame
    if labels := editing.selected_labels(session):
        if prompts.run(dialog := CoordinatesDialog(context.window, tr("Move or resize"), labels[0].box)):
            editing.apply(session, [(labels[0], replace(labels[0], box=dialog.box))], tr("Move or resize"))
        return
    classes, middle = session.review.classes, (width / 4, height / 4, width / 2, height / 2)
    title = tr("Add a label: {name}", name=classes[_new_class(session)]) if classes else tr("Add a label")
    if prompts.run(dialog := CoordinatesDialog(context.window, title, middle)):
        add_label(context, dialog.box)


def comment(context: Context) -> None:
    session = context.session
    given = editing.selected_verdict(session)
    examples, view = session.scene.examples(session.selected), session.view  # a live model may change both
    text = prompts.ask_text(context.window, tr("Comment"), tr("Comment"), given.comment if given else "")
    if text is not None:
        editing.give_verdict(session, examples, given.verdict if given else "unsure", text, view)


def start_labels(context: Context) -> None:
    """Accept the confident predictions of every listed image that has no labels."""
    view = context.session.view
    rows = view.scores.false_positives
    bare = view.browsed & (np.diff(view.labels.starts) == 0)
    rows = rows[bare[view.predictions.image[rows]]]
    if view.cls is not None:
        rows = rows[view.predictions.cls[rows] == view.cls]
    if len(rows):
        editing.fix(context.window, context.session, Examples.of_predictions(rows), view)
    else:
        text = tr("No listed image without labels has a confident prediction.")
        prompts.tell(context.window, text, problem=False)


def _new_class(session: Session) -> int:
    return session.drawing_class if session.view.cls is None else session.view.cls


def _pick_class(context: Context) -> int | None:
    """An existing class, or one that the user has just named. None if they cancel."""
    from reviewer.gui.dialogs.picker import Picker

    review = context.session.review
    picker = Picker(context.window, tr("Choose the class"), review.classes, "1234567890", can_add=True)
    if not prompts.run(picker):
        return None
    if picker.picked >= 0:
        return picker.picked
    added: list[int] = []
    context.session.attempt(lambda: added.append(review.add_class(picker.typed)))
    return added[0] if added else None
