"""The decisions on the selection, on the photo and in the gallery alike. Each is one undo step."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from reviewer.analysis.causes import Cause
from reviewer.analysis.examples import Examples
from reviewer.analysis.fixes import Change, Fixes, as_labels, fix_title, natural_fixes, redrawn_tp
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Label
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.state import editing
from reviewer.gui.state.chosen import Chosen
from reviewer.gui.state.selection import selected_labels
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import prompts
from reviewer.metrics.match import Status

if TYPE_CHECKING:
    from reviewer.analysis.suspects import Suspects


def delete(parent: QWidget, session: Session) -> None:
    labels = selected_labels(session)
    if _agreed(parent, session, tr("Delete {count} labels?", count=len(labels))):
        _apply(session, [(label, None) for label in labels], tr("Delete"))


def set_class(parent: QWidget, session: Session, cls: int) -> None:
    """Give the selected labels a class, and make labels of the predictions that have none.

    On the photo, new boxes get this class too, and predictions that are selected among labels are left alone.
    """
    if cls >= len(session.review.classes):
        return
    name, labels = session.review.classes[cls], selected_labels(session) or _mistaken(session.chosen)
    if on_photo := session.front == "image":
        session.drawing_class = cls
    changes: list[Change] = [(label, replace(label, cls=cls)) for label in labels]
    added = [] if on_photo and labels else _unlabelled(session, cls)
    question = later("Change {count} labels to {name}?")
    if added:
        question = later("Label these as {name}? Labels to add: {added}. To reclassify: {count}.")
    if not (changes or added):
        if on_photo:
            session.said.emit(tr("New boxes will be {name}.", name=name))
    elif _agreed(parent, session, tr(question, count=len(changes), added=len(added), name=name)):
        title = tr("Add a label: {name}", name=name) if added else tr("Change the class")
        said = tr("Now labelled {name}, as new boxes will be.", name=name) if on_photo else ""
        _apply(session, changes + added, title, said, from_model=bool(added))


def accept(parent: QWidget, session: Session, cls: int | None = None) -> None:
    """Add the selected predictions as labels, with their own classes unless one is given."""
    chosen = session.chosen
    if not chosen.outdated(session.review.labels):
        fixes = as_labels(chosen.view.scores, chosen.predictions, cls)
        _apply_fixes(parent, session, fixes, len(chosen) > 1, tr("Add a label"))


def fix(parent: QWidget, session: Session, chosen: Chosen) -> None:
    """Apply the natural fixes, with a preview if there are several."""
    if chosen.outdated(session.review.labels):
        return
    scores, examples = chosen.view.scores, chosen.examples
    if chosen.why:
        examples = Examples(examples.label, np.array([chosen.why.prediction]))
    work, slow = partial(natural_fixes, scores, examples), len(examples) > editing.INSTANT_FIXES
    fixes = wait_for(parent, tr("Working out the fixes…"), work, can_cancel=False) if slow else work()
    if not fixes.changes and len(examples) == 1:
        fixes = redrawn_tp(scores, int(examples.label[0]))
    _apply_fixes(parent, session, fixes, len(examples) > 1, tr("Fix from the model"))


def fix_suspects(parent: QWidget, session: Session, *, second: bool = False) -> None:
    """Apply each selected suspect's fix, or its `second` one. Repeats are found without a model.

    The tiles are their own preview, so it asks only if some are out of sight or left out.
    """
    from reviewer.analysis.suspects import Kind

    if not (standing := _standing(session)):
        return
    changes, fixed, edited = list[Change](), list[int](), set[int]()
    for row, suspect in enumerate(standing):
        for fix in suspect.alternatives[:1] if second else [suspect]:
            if fix.changes and not (fix.before and fix.before.id in edited):
                changes += fix.changes
                title = fix.suggestion
                fixed.append(row)
                edited.add(fix.before.id if fix.before else -1)
    if not changes:
        session.said.emit(tr("This label's box follows its shape, so a box cannot fix it. Edit the shape."))
        return
    question = tr("Apply {count} suggested fixes?", count=len(changes))
    if left := len(standing) - len(changes):
        why = later("Left out, since their shapes must be edited by hand: {count}.")
        question += "\n\n" + tr(
            later("Left out, since they have no other fix: {count}.") if second else why, count=left
        )
    if (session.chosen.in_sight and not left) or _agreed(parent, session, question):
        title, done = (
            title if len(changes) == 1 else tr("Fix {count} suspects", count=len(changes)),
            standing.take(np.array(fixed)),
        )
        _apply(session, changes, title, from_model=bool((done.kind != Kind.REPEATED).any()), decided=done)


def dismiss_suspects(session: Session) -> None:
    """Keep the labels of the selected suspects as they are, or bring dismissed ones back."""
    review, found, value = session.review, session.chosen.suspects, not session.chosen.dismissed
    if found is None:
        return
    title = tr("Dismiss a suspect") if value else tr("Bring a suspect back")
    if len(found) > 1:
        title = later("Dismiss {count} suspects") if value else later("Bring {count} suspects back")
        title = tr(title, count=len(found))

    def store() -> None:
        with review.step(title):
            for target in map(found.target, range(len(found))):
                review.dismiss(*target[:3], value, shape=target[3])

    if session.attempt(store, labels=False):
        session.withdraw_proposal()
        session.said.emit(tr("Done: {fix}. Ctrl+Z takes it back.", fix=title))
        session.decided.emit(found)


def offered_fixes(chosen: Chosen) -> str:
    """What each key would do to the labels, for a single object."""
    offers = {}
    if chosen.suspects is not None and len(chosen) == 1:
        one = chosen.suspects[0]
        offers = dict(
            zip(("Y", "Shift+Y"), (fix.suggestion for fix in (one, *one.alternatives)), strict=False)
        )
    elif (why := chosen.why) and why.kind is not None and (first := fix_title(chosen.view.scores, why)):
        predictions, offers = chosen.view.predictions, {"M": first}
        second = tr("Add a label: {name}", name=predictions.classes[predictions.cls[why.prediction]])
        offers |= {} if second == first else {"Shift+M": second}
    return "  ".join(f"[{key}] {title}" for key, title in offers.items())


def _standing(session: Session) -> "Suspects | None":
    """The selected suspects whose fixes still apply."""
    found = session.chosen.suspects
    return found and found.take(found.standing(session.review.labels))


def _apply_fixes(parent: QWidget, session: Session, fixes: Fixes, ask: bool, title: str) -> None:
    if not fixes.changes:
        session.said.emit(fixes.summary)
    elif not ask or prompts.ask(parent, fixes.summary, [tr("Apply")]) is not None:
        _apply(session, fixes.changes, title, fixes.outcome, from_model=True)


def _mistaken(chosen: Chosen) -> list[Label]:
    """The unfound label under a single prediction of another class. A second label would repeat it."""
    why, view = chosen.why, chosen.view
    if why is None or why.kind != Cause.WRONG_CLASS or chosen.suspects is not None:
        return []
    return [view.labels.record(why.label)] if view.scores.label_status[why.label] == Status.FN else []


def _unlabelled(session: Session, cls: int) -> list[Change]:
    """New labels of a class for the selected objects that have none."""
    chosen = session.chosen
    if (standing := _standing(session)) is not None:
        return [(None, replace(one.after, cls=cls)) for one in standing.take(standing.label < 0) if one.after]
    if chosen.outdated(session.review.labels):
        return []
    rows = chosen.examples.prediction[chosen.examples.label < 0]
    return as_labels(chosen.view.scores, rows, cls).changes


def _agreed(parent: QWidget, session: Session, question: str) -> bool:
    """Several tiles may reach out of sight, so the gallery asks first."""
    several = session.front != "image" and len(session.chosen) > 1
    return not several or prompts.ask(parent, question, [tr("Apply")]) is not None


def _apply(
    session: Session,
    changes: list[Change],
    title: str,
    said: str = "",
    *,
    from_model: bool = False,
    decided: "Suspects | None" = None,
) -> None:
    """An edit of selected suspects decides them, or those of them that are named."""
    before, decided = session.review.labels, decided or session.chosen.suspects
    if editing.apply(session, changes, title, from_model=from_model) and session.review.labels is not before:
        session.said.emit(said or tr("Done: {fix}. Ctrl+Z takes it back.", fix=title))
        if decided:
            session.decided.emit(decided)
