"""Moving through the listed images and their errors."""

import numpy as np

from reviewer.core.arrays import Bools
from reviewer.core.i18n import tr
from reviewer.gui.state.scene import Scene
from reviewer.gui.state.session import Session


def _place(session: Session) -> int:
    return int(session.view.place[session.image]) if session.image >= 0 else -1


def neighbour(session: Session, step: int, among: Bools | None = None) -> int | None:
    """The next (1) or previous (-1) listed image, or the next of those marked in `among`."""
    listed, place = session.view.listed, _place(session)
    ahead = listed[place + 1 :] if step > 0 or place < 0 else listed[:place][::-1]
    if among is not None:
        ahead = ahead[among[ahead]]
    return int(ahead[0]) if len(ahead) else None


def upcoming(session: Session) -> list[int]:
    """The images worth decoding now, likeliest first."""
    listed, place = session.view.listed, _place(session)
    return [int(listed[place + step]) for step in (1, 2, -1, 3) if 0 <= place + step < len(listed)]


def step_image(session: Session, step: int) -> None:
    if (image := neighbour(session, step)) is None:
        session.said.emit(tr("This is the last image.") if step > 0 else tr("This is the first image."))
    else:
        session.go_to(image)


def next_unreviewed(session: Session) -> None:
    waiting = ~session.review.reviewed & session.view.browsed
    image = neighbour(session, 1, waiting)
    if image is None and waiting.any():
        image = int(session.view.listed[waiting[session.view.listed]][0])
    if image is None:
        session.said.emit(tr("Every listed image is reviewed."))
    else:
        session.go_to(image)


def step_error(session: Session, step: int) -> None:
    """Select the next (1) or previous (-1) error, going on to other images."""
    wanted = {"fp": (1,), "fn": (2,)}.get(session.setting.show, (1, 2))
    scene = session.scene
    errors = np.flatnonzero(scene.errors & np.isin(scene.status, wanted))[::step]
    if selected := session.selected:
        # By position on the photo, so that an error which has just been fixed still marks the place.
        places = list(zip(scene.boxes[:, 0].tolist(), range(len(scene)), strict=True))
        here = places[selected[0]]
        errors = errors[np.array([places[e] > here if step > 0 else places[e] < here for e in errors], bool)]
    elif step < 0:
        errors = errors[:0]
    if not len(errors):
        image = neighbour(session, step, np.asarray(session.view.counts[list(wanted)].any(axis=0)))
        if image is None:
            session.said.emit(tr("There are no more errors this way."))
            return
        scene = Scene.of(session.view, image)
        errors = np.flatnonzero(scene.errors & np.isin(scene.status, wanted))[::step]
    session.go_to(scene.image, [scene.picks[errors[0]]])
    session.revealed.emit(False)
