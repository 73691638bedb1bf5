"""The selected labels, and how they can be edited."""

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.shapes import Shape
from reviewer.core.tables import Label
from reviewer.gui.state.handles import Frame, Handles, RasterHandles, RotatedHandles, corners_of
from reviewer.gui.state.outlines import Outline, outlines_of
from reviewer.gui.state.point_handles import KeypointHandles, VertexHandles
from reviewer.gui.state.session import Session


def selected_rows(session: Session) -> Ints:
    """Of the review's labels, which the view may be a moment behind."""
    ids = np.array([pick.key for pick in session.selection if pick.is_label], np.int64)
    rows = session.review.labels.rows(session.chosen.label_ids if session.front == "gallery" else ids)
    return rows[rows >= 0]


def selected_labels(session: Session) -> list[Label]:
    return [session.review.labels.record(row) for row in selected_rows(session).tolist()]


def selected_outlines(session: Session, shape: str | None) -> list[Outline]:
    return outlines_of(session.review.labels, selected_rows(session), shape)


def handles_of(session: Session, label: Label, frame: Frame, scale: float = 1.0) -> Handles:
    review = session.review
    derived = label.shape is not None and review.shape_is_derived(label.id)
    can_turn = review.shape == "rotated" and "rotated" in review.drawable_shapes(label.image)
    return _handles_type(label, review.shape, derived=derived, can_turn=can_turn)(label, frame, scale)


def selected_handles(session: Session, frame: Frame, scale: float) -> Handles | None:
    """Only a single selected label has any."""
    label = _only_label(session)
    return handles_of(session, label, frame, scale) if label else None


def can_brush(session: Session) -> bool:
    return isinstance(selected_handles(session, (0, 0), 1), RasterHandles)


def can_extend(session: Session) -> bool:
    """Whether the selected label could have another polygon, or lacks some keypoints."""
    shape = session.review.shape
    if shape not in ("mask", "keypoints") or not (label := _only_label(session)):
        return False
    own, drawable = label.shape, shape in session.review.drawable_shapes(label.image)
    if own is None or not drawable:
        return drawable
    return not (own.runs or own.corners) if shape == "mask" else min(own.keypoints[2::3], default=0) <= 0


def own_shape(session: Session) -> str:
    """The richest shape that the labels have, whatever they are compared by."""
    shapes = session.review.labels.shapes
    return list(shapes.columns)[-1] if shapes else "box"


def _handles_type(label: Label, shape: str, *, derived: bool, can_turn: bool) -> type[Handles]:
    """How a label is edited while `shape` is in force. A box that is `derived` leaves that to its shape."""
    own = label.shape or Shape()
    if shape == "keypoints" and any(own.keypoints[2::3]):
        return KeypointHandles
    if shape == "rotated" and (corners_of(own) is not None or (can_turn and label.shape is None)):
        return RotatedHandles
    if derived or shape in ("mask", "rotated"):
        kinds = (own.corners, RotatedHandles), (own.polygons, VertexHandles), (own.runs, RasterHandles)
        posed = derived and any(own.keypoints[2::3])
        return next((kind for held, kind in kinds if held), KeypointHandles if posed else Handles)
    return Handles


def _only_label(session: Session) -> Label | None:
    rows = selected_rows(session)
    return session.review.labels.record(int(rows[0])) if len(rows) == 1 else None
