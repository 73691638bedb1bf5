"""The commands that ask for a class, a box or a comment. Each dialog is imported when first needed."""

from dataclasses import replace

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.gui.commands.context import Context
from reviewer.gui.state import deciding, editing, selection
from reviewer.gui.state.chosen import Chosen
from reviewer.gui.state.handles import Handles, RotatedHandles
from reviewer.gui.widgets import prompts


def take_drawn(context: Context, label: Label) -> None:
    """A new label takes the class in focus, else the one used last. With no classes yet, ask."""
    session, classes = context.session, context.session.review.classes
    if label.id >= 0:
        editing.apply(session, [(label, label)], tr("Change the shape"))
        return
    cls = session.new_class if classes else _pick_class(context)
    if label.shape and label.shape.skeleton in classes:  # Other classes may have no such keypoints.
        cls = classes.index(label.shape.skeleton)
    if cls is not None and editing.add(session, replace(label, cls=cls)):
        session.said.emit(tr("Press a digit or Ctrl+E to change the class."))


def reclassify(context: Context) -> None:
    if (cls := _pick_class(context)) is not None:
        deciding.set_class(context.window, context.session, cls)


def accept_as(context: Context) -> None:
    if (cls := _pick_class(context)) is not None:
        deciding.accept(context.window, context.session, cls)


def zoom_to(context: Context) -> None:
    """From the gallery, that opens the photo."""
    context.session.revealed.emit(True)


def show_suspect_grid(context: Context) -> None:
    from reviewer.gui.state.suspect_queue import SuspectQueue

    SuspectQueue.of(context.session).show_grid()


def focus_class(context: Context) -> None:
    from reviewer.gui.dialogs.picker import Picker

    used = context.session.view.used_classes
    names = [tr("All classes"), *(context.session.scores.scorer.classes[cls] for cls in used)]
    if prompts.run(picker := Picker(context.window, tr("Focus on a class"), names)):
        context.session.set(cls=used[picker.picked - 1] if picker.picked else None)


def type_coordinates(context: Context) -> None:
    """Edit the selected label's box, or add a label without the mouse."""
    from reviewer.gui.dialogs.coordinates import CoordinatesDialog

    session, (width, height) = context.session, context.canvas.viewport.frame
    if labels := selection.selected_labels(session):
        handles, title = selection.handles_of(session, labels[0], (width, height)), tr("Move or resize")
        if prompts.run(dialog := CoordinatesDialog(context.window, title, handles.numbers)):
            editing.apply(session, [(labels[0], handles.renumbered(dialog.values))], title)
        return
    classes, middle = session.review.classes, (width / 4, height / 4, width / 2, height / 2)
    title = tr("Add a label: {name}", name=classes[session.new_class]) if classes else tr("Add a label")
    turns = session.review.shape == "rotated" and "rotated" in session.review.drawable_shapes(session.image)
    handles = (RotatedHandles if turns else Handles)(
        Label(-1, session.image, -1, middle, 0), (width, height), 1
    )
    if prompts.run(dialog := CoordinatesDialog(context.window, title, handles.numbers)):
        take_drawn(context, handles.renumbered(dialog.values))


def comment(context: Context) -> None:
    session = context.session
    given = editing.selected_verdict(session)
    examples, view = session.chosen.judged, session.chosen.view  # a live model may change both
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
        deciding.fix(context.window, context.session, Chosen(view, Examples.of_predictions(rows)))
    else:
        text = tr("No listed image without labels has a confident prediction.")
        prompts.tell(context.window, text, problem=False)


def _pick_class(context: Context) -> int | None:
    """An existing class, or one that the user has just named. None if they cancel."""
    from reviewer.gui.dialogs.picker import Picker

    review = context.session.review
    naming = (
        tr("Type to search, or to name a new class"),
        lambda name: tr("Add the class “{name}”", name=name),
    )
    picker = Picker(context.window, tr("Choose the class"), review.classes, "1234567890", naming=naming)
    if not prompts.run(picker):
        return None
    if picker.picked >= 0:
        return picker.picked
    added: list[int] = []
    context.session.attempt(lambda: added.append(review.add_class(picker.typed)))
    return added[0] if added else None
