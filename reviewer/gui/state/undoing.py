"""Undo and redo, each of which goes to what it changed."""

from collections.abc import Sequence

import numpy as np

from reviewer.core.i18n import tr
from reviewer.gui.state.scene import Pick, pick_of
from reviewer.gui.state.session import Session
from reviewer.metrics.overlap import box_iou
from reviewer.review.edits.history import Step
from reviewer.review.marks.objects import FOLLOW_IOU
from reviewer.review.store.records import Mark


def undo_or_redo(session: Session, *, back: bool) -> None:
    taken: list[Step | None] = []
    turn = session.review.undo if back else session.review.redo
    if session.attempt(lambda: taken.append(turn())) and (step := taken[0]):
        title = step.title
        if step.changes or step.marks:
            _show(session, step)
        else:
            title = tr("{title}, in a split or class that is not shown", title=title)
        session.said.emit(tr("Undone: {title}", title=title) if back else tr("Redone: {title}", title=title))
        session.undone.emit()


def _show(session: Session, step: Step) -> None:
    """Select its boxes in one image: the current one, if it has any. The gallery stays in front."""
    rows = session.review.dataset.image_rows
    labels = [change.label for change in step.changes]
    marks = [(rows[mark.file, mark.record.image], mark.record) for mark in step.marks]
    images = [*(label.image for label in labels), *(image for image, _ in marks)]
    image = session.image if session.image in images else images[0]
    boxed = [mark for own, mark in marks if own == image and isinstance(mark, Mark)]
    picks = [
        *(Pick(True, label.id) for label in labels if label.image == image),
        *_picks(session, image, boxed),
    ]
    session.go_to(image, dict.fromkeys(picks))
    if session.front != "gallery":
        session.revealed.emit(False)


def _picks(session: Session, image: int, marks: Sequence[Mark]) -> list[Pick]:
    """The label or prediction that each mark overlaps most. Its own class breaks a tie."""
    view, picks = session.view, []
    labels, predictions = view.labels.in_image(image), view.predictions.in_image(image)
    boxes = np.vstack([view.labels.xywh[labels], view.predictions.xywh[predictions]])
    names = np.array(max(view.labels.classes, view.predictions.classes, key=len), object)
    names = names[np.append(view.labels.cls[labels], view.predictions.cls[predictions])]
    for mark in marks if len(boxes) else ():
        overlap = box_iou(boxes, np.array(mark.box))
        best = int((overlap + 1e-6 * (names == mark.subject)).argmax())
        past = best - (labels.stop - labels.start)
        if overlap[best] >= FOLLOW_IOU:
            picks.append(
                pick_of(view, *((labels.start + best, -1) if past < 0 else (-1, predictions.start + past)))
            )
    return picks
