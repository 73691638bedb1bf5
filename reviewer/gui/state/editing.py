"""What the editing keys and the mouse do to the review."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
from PySide6.QtWidgets import QWidget

from reviewer.analysis.examples import Examples
from reviewer.analysis.fixes import natural_fixes
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.state import browsing
from reviewer.gui.state.scene import Pick, target_of
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import prompts
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.store.records import Ruling

Change = tuple[Label | None, Label | None]
INSTANT_FIXES, INSTANT_ORIGINAL = 1000, 60_000
"""Past this many changes, or labels before the first edit, the work leaves the GUI thread."""

KEYS_AND_ICONS = {
    "fix": (("M",), "auto-fix"),
    "delete": (("Del", "Backspace"), "trash-can-outline"),
    "model wrong": (("Z",), "robot-confused-outline"),
    "label wrong": (("X",), "tag-remove-outline"),
    "unsure": (("C",), "help-circle-outline"),
}
"""Of the commands that act on the photo's selection, and on the gallery's."""


def selected_labels(session: Session) -> list[Label]:
    labels = session.review.labels
    rows = labels.rows(np.array([pick.key for pick in session.selection if pick.is_label], np.int64))
    return [labels.record(row) for row in rows.tolist() if row >= 0]


def apply(
    session: Session, changes: Sequence[Change], title: str, *, from_model: bool = False, merge: bool = False
) -> bool:
    """Make one undo step, and select what it leaves in the current image."""

    def change() -> None:
        review, window = session.review, session.parent()
        work = partial(review.apply, changes, title, from_model=from_model, merge=merge)
        stores_a_big_original = not review.edit_count and len(review.labels) > INSTANT_ORIGINAL
        if (stores_a_big_original or len(changes) > INSTANT_FIXES) and isinstance(window, QWidget):
            ids = wait_for(window, tr("Storing the edit…"), lambda _: work(), can_cancel=False)
        else:
            ids = work()
        here = [after is not None and after.image == session.image for _, after in changes]
        session.selection = tuple(Pick(True, key) for key in compress(ids, here))

    return bool(changes) and session.attempt(change)


def change_selected(
    session: Session, title: str, change: Callable[[Label], Label], *, merge: bool = False
) -> bool:
    return apply(session, [(label, change(label)) for label in selected_labels(session)], title, merge=merge)


def add(session: Session, box: Box, cls: int) -> None:
    session.drawing_class = cls
    apply(session, [(None, Label(-1, session.image, cls, box, 0))], tr("Add a label"))


def delete(session: Session) -> None:
    deleted = apply(session, [(label, None) for label in selected_labels(session)], tr("Delete"))
    if session.selection and not deleted:
        session.said.emit(tr("Only labels can be deleted; this box is the model's."))


def set_class(session: Session, cls: int) -> None:
    """Reclassify the selected labels. New boxes get this class too."""
    if cls < len(session.review.classes):
        session.drawing_class, name = cls, session.review.classes[cls]
        if change_selected(session, tr("Change the class"), lambda label: replace(label, cls=cls)):
            session.said.emit(tr("Now labelled {name}, as new boxes will be.", name=name))
        else:
            session.said.emit(tr("New boxes will be {name}.", name=name))


def toggle_flag(session: Session, flag: str) -> None:
    value = not all(getattr(label, flag) for label in selected_labels(session))
    if flag == "crowd":
        change_selected(session, tr("Mark as crowd"), lambda label: replace(label, crowd=value))
    else:
        change_selected(session, tr("Mark as difficult"), lambda label: replace(label, difficult=value))


def kept_inside(
    boxes: Sequence[Box], dx: float, dy: float, frame: tuple[float, float]
) -> tuple[float, float]:
    """As much of a move as takes no box further out of the frame."""
    table = np.array(boxes)
    least = np.minimum(-table[:, :2].min(axis=0), 0)
    most = np.maximum(frame - (table[:, :2] + table[:, 2:]).max(axis=0), 0)
    dx, dy = np.clip([dx, dy], least, most).tolist()
    return dx, dy


def moved(label: Label, dx: float, dy: float) -> Label:
    x, y, width, height = label.box
    return replace(label, box=(x + dx, y + dy, width, height))


def nudge(session: Session, dx: float, dy: float, frame: tuple[float, float], *, resize: bool) -> None:
    """Move the selected labels, or only their right and bottom sides."""

    def resized(label: Label) -> Label:
        x, y, width, height = label.box
        wider, taller = kept_inside([label.box], max(dx, 0), max(dy, 0), frame)
        width, height = width + min(dx, wider), height + min(dy, taller)
        return replace(label, box=(x, y, width, height)) if min(width, height) > 0 else label

    if resize:
        change_selected(session, tr("Nudge"), resized, merge=True)
    elif labels := selected_labels(session):
        step = kept_inside([label.box for label in labels], dx, dy, frame)
        change_selected(session, tr("Nudge"), lambda label: moved(label, *step), merge=True)


def duplicate(session: Session, frame: tuple[float, float]) -> None:
    if labels := selected_labels(session):
        boxes, gap = [label.box for label in labels], max(frame) / 60
        step = max((kept_inside(boxes, d, d, frame) for d in (gap, -gap)), key=lambda move: abs(sum(move)))
        copies = [(None, replace(moved(label, *step), id=-1)) for label in labels]
        apply(session, copies, tr("Duplicate the label"))


def copy_to_next(session: Session) -> None:
    """Copy the selected labels to the next image, at the same fractions of its size."""
    labels, target = selected_labels(session), browsing.neighbour(session, 1)
    if labels and target is not None:
        size = session.review.images.size
        scale = np.nan_to_num(np.tile(size[target] / size[session.image], 2), nan=1.0)
        copies = [replace(label, id=-1, image=target, box=as_box(scale * label.box)) for label in labels]
        session.go_to(target)
        apply(session, [(None, copy) for copy in copies], tr("Copy to the next image"))


def fix(parent: QWidget, session: Session, examples: Examples, view: View | None = None) -> bool:
    """Apply the natural fixes as one step, with a preview if there are several. Rows are `view`'s."""
    scores = (view or session.view).scores
    work, slow = partial(natural_fixes, scores, examples), len(examples) > INSTANT_FIXES
    fixes = wait_for(parent, tr("Working out the fixes…"), work, can_cancel=False) if slow else work()
    if not fixes.changes:
        session.said.emit(fixes.summary)
        return False
    if len(examples) > 1 and prompts.ask(parent, fixes.summary, [tr("Apply")]) is None:
        return False
    if done := apply(session, fixes.changes, tr("Fix from the model"), from_model=True):
        session.said.emit(fixes.outcome)
    return done


def give_verdict(
    session: Session,
    examples: Examples,
    verdict: Ruling | None,
    comment: str | None = None,
    view: View | None = None,
) -> None:
    """Rule on examples, whose rows are `view`'s. Without a `comment`, each keeps the one that it has."""
    review, view = session.review, view or session.view
    by_comment = defaultdict[str, list[tuple[int, int, Box]]](list)
    for label, prediction in zip(examples.label.tolist(), examples.prediction.tolist(), strict=True):
        target = target_of(view, label, prediction)
        earlier = review.verdict_for(*target, view.scores)
        by_comment[earlier.comment if comment is None and earlier else comment or ""].append(target)

    def store() -> None:
        for text, targets in by_comment.items():
            review.set_verdict(targets, verdict, text, scores=view.scores)

    session.attempt(store, labels=False)


def toggle_reviewed(session: Session) -> None:
    """Mark the image reviewed and move on, or take the mark off."""
    value = not session.review.reviewed[session.image]
    if session.attempt(lambda: session.review.set_reviewed(session.image, value), labels=False) and value:
        browsing.step_image(session, 1)


def undo_or_redo(session: Session, *, back: bool) -> None:
    """Take one step through the history, and select the labels that it changed."""

    def step() -> None:
        if (taken := session.review.undo() if back else session.review.redo()) is None:
            return
        title = taken.title
        touched = [label for before, after in taken.changes if (label := before or after)]
        if touched:
            image = session.image if any(t.image == session.image for t in touched) else touched[0].image
            session.go_to(image, [Pick(True, label.id) for label in touched if label.image == image])
        else:
            title = tr("{title}, in a split or class that is not shown", title=title)
        session.said.emit(tr("Undone: {title}", title=title) if back else tr("Redone: {title}", title=title))

    session.attempt(step)


def selected_verdict(session: Session) -> Verdict | None:
    """The verdict on the first selected box."""
    selected = session.selected
    return session.scene.verdict(selected[0], session.review) if selected else None
