"""What the editing keys and the mouse do to the review."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
from PySide6.QtWidgets import QWidget

from reviewer.analysis.examples import Examples
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Shape
from reviewer.core.shapes import editing as shape_editing
from reviewer.core.tables import Label
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.state import browsing
from reviewer.gui.state.handles import Frame
from reviewer.gui.state.point_handles import PointHandles
from reviewer.gui.state.scene import Pick, target_of
from reviewer.gui.state.selection import handles_of, selected_labels
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import prompts
from reviewer.review.errors import BoxAsMask
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.store.records import Ruling

Change = tuple[Label | None, Label | None]
INSTANT_FIXES, INSTANT_ORIGINAL = 1000, 60_000
"""Past this many changes, or labels before the first edit, the work leaves the GUI thread."""
_MOST_ASKED = 50


def apply(
    session: Session, changes: Sequence[Change], title: str, *, from_model: bool = False, merge: bool = False
) -> bool:
    """Make one undo step, and select what it leaves in the current image."""

    declined = False

    def store() -> list[int]:
        review, window = session.review, session.parent()
        work = partial(
            review.apply, changes, title, from_model=from_model, merge=merge, box_as_mask=session.box_as_mask
        )
        stores_a_big_original = not review.edit_count and len(review.labels) > INSTANT_ORIGINAL
        if (stores_a_big_original or len(changes) > INSTANT_FIXES) and isinstance(window, QWidget):
            return wait_for(window, tr("Storing the edit…"), lambda _: work(), can_cancel=False)
        return work()

    def change() -> None:
        nonlocal declined
        try:
            ids = store()
        except BoxAsMask as doubt:
            if declined := not _settles_box_as_mask(session, doubt.optional):
                return
            ids = store()
        here = [after is not None and after.image == session.image for _, after in changes]
        session.selection = tuple(Pick(True, key) for key in compress(ids, here))

    return bool(changes) and session.attempt(change) and not declined


def _settles_box_as_mask(session: Session, optional: bool) -> bool:
    """False if the user cancels. With `optional`, the box can also be saved with no mask."""
    window = session.parent()
    question = tr(
        "The other labels here are masks, so this box would be saved as a rectangular mask, which a model "
        "would learn as the object's outline. To draw the outline instead, cancel and press Shift+W.\n\n"
        "Save boxes as masks until this review is closed?"
    )
    if session.review.shape == "keypoints":  # There, Shift+W draws a pose too.
        question = tr(
            "The other labels here also have masks, so this pose's box would be saved as a rectangular mask, "
            "which a model would learn as the object's outline.\n\n"
            "Save boxes as masks until this review is closed?"
        )
    parent = window if isinstance(window, QWidget) else None
    answers = [tr("Save boxes as masks"), *[tr("Save them with no mask")] * optional]
    answer = prompts.ask(parent, question, answers, cautious=True)
    session.box_as_mask = None if answer is None else answer == 0
    return answer is not None


def change_selected(
    session: Session, title: str, change: Callable[[Label], Label], *, merge: bool = False
) -> bool:
    return apply(session, [(label, change(label)) for label in selected_labels(session)], title, merge=merge)


def add(session: Session, label: Label) -> bool:
    session.drawing_class = label.cls
    return apply(session, [(None, label)], tr("Add a label"))


def remove_point(session: Session, handles: PointHandles, handle: int) -> None:
    """A vertex or a keypoint."""
    if label := handles.without(handle):
        apply(session, [(handles.label, label)], tr("Remove a point"))
    else:
        session.said.emit(tr("A polygon needs three vertices. Press Del to delete the label."))


def toggle_flag(session: Session, flag: str) -> None:
    value = not all(getattr(label, flag) for label in selected_labels(session))
    if flag == "crowd":
        change_selected(session, tr("Mark as crowd"), lambda label: replace(label, crowd=value))
    else:
        change_selected(session, tr("Mark as difficult"), lambda label: replace(label, difficult=value))


def kept_inside(labels: Sequence[Label], dx: float, dy: float, frame: Frame) -> tuple[float, float]:
    """As much of a move as takes no box further out of the frame. With a raster, it is in whole pixels."""
    table = np.array([label.box for label in labels])
    least = np.minimum(-table[:, :2].min(axis=0), 0)
    most = np.maximum(frame - (table[:, :2] + table[:, 2:]).max(axis=0), 0)
    step = np.clip([dx, dy], least, most)
    dx, dy = (np.trunc(step) if any(label.shape and label.shape.runs for label in labels) else step).tolist()
    return dx, dy


def moved(label: Label, dx: float, dy: float) -> Label:
    x, y, width, height = label.box
    shape = label.shape and shape_editing.moved(label.shape, dx, dy)
    return replace(label, box=(x + dx, y + dy, width, height), shape=shape)


def nudge(session: Session, dx: float, dy: float, frame: Frame, *, resize: bool) -> None:
    """Move the selected labels, or only change their widths and heights."""
    if resize:
        change_selected(
            session, tr("Nudge"), lambda label: handles_of(session, label, frame).grown(dx, dy), merge=True
        )
    elif labels := selected_labels(session):
        step = kept_inside(labels, dx, dy, frame)
        change_selected(session, tr("Nudge"), lambda label: moved(label, *step), merge=True)


def duplicate(session: Session, frame: Frame) -> None:
    if labels := selected_labels(session):
        gap = max(frame) / 60
        step = max((kept_inside(labels, d, d, frame) for d in (gap, -gap)), key=lambda move: abs(sum(move)))
        copies = [(None, replace(moved(label, *step), id=-1)) for label in labels]
        apply(session, copies, tr("Duplicate the label"))


def copy_to_next(session: Session) -> None:
    """Copy the selected labels to the next image, at the same fractions of its size."""
    labels, target = selected_labels(session), browsing.neighbour(session, 1)
    if not labels or target is None:
        return
    size = session.review.images.size
    scale = np.nan_to_num(np.tile(size[target] / size[session.image], 2), nan=1.0)

    def copy(label: Label) -> Label:
        box, shape = as_box(scale * label.box), label.shape
        if shape and shape.runs:
            frame = (scale[:2] * shape.size).round().tolist()
            shape = shape_editing.transformed(shape, scale[:2], np.zeros(2), frame)
        elif shape:
            shape = shape_editing.stretched(shape, label.box, box)
        return replace(label, id=-1, image=target, box=box, shape=shape)

    session.go_to(target)
    apply(session, [(None, copy(label)) for label in labels], tr("Copy to the next image"))


def give_verdict(
    session: Session,
    examples: Examples,
    verdict: Ruling | None,
    comment: str | None = None,
    view: View | None = None,
) -> None:
    """Rule on examples, whose rows are `view`'s. Without a `comment`, each keeps the one that it has."""
    review, view = session.review, view or session.view
    by_comment = defaultdict[str, list[tuple[int, int, Box, Shape | None]]](list)
    for label, prediction in zip(examples.label.tolist(), examples.prediction.tolist(), strict=True):
        target = target_of(view, label, prediction)
        earlier = review.verdict_for(*target[:3], view.scores, shape=target[3])
        by_comment[earlier.comment if comment is None and earlier else comment or ""].append(target)

    def store() -> None:
        title = tr("Give a verdict") if verdict else tr("Take the verdict back")
        with review.step(title if comment is None else tr("Comment")):
            for text, targets in by_comment.items():
                review.set_verdict(targets, verdict, text, scores=view.scores)

    session.attempt(store, labels=False)


def toggle_reviewed(session: Session) -> None:
    """Mark the image reviewed and move on, or take the mark off."""
    value = not session.review.reviewed[session.image]
    if session.attempt(lambda: session.review.set_reviewed(session.image, value), labels=False) and value:
        browsing.step_image(session, 1)


def selected_verdicts(session: Session) -> Iterator[Verdict | None]:
    """Those of the first selected boxes, which stand for all. Finding each takes a moment."""
    view, judged = session.chosen.view, session.chosen.judged.take(slice(_MOST_ASKED))
    for label, prediction in zip(judged.label.tolist(), judged.prediction.tolist(), strict=True):
        target = target_of(view, label, prediction)
        yield session.review.verdict_for(*target[:3], view.scores, shape=target[3])


def selected_verdict(session: Session) -> Verdict | None:
    """The verdict on the first selected box."""
    return next(selected_verdicts(session), None)
