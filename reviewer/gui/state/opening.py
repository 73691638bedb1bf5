"""Opening a review for the window, on a worker, and returning to where the user left it."""

import multiprocessing
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from reviewer.core.i18n import language
from reviewer.core.progress import Progress
from reviewer.formats import loading
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.platform import parse_process
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import ORDERS, SHOWS, Setting, View, Viewer
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.review.opening import open_review
from reviewer.review.review import Review

if TYPE_CHECKING:
    from reviewer.inference.settings import ModelSettings


@dataclass(frozen=True)
class Opening:
    inputs: Inputs
    model: Path | None = None
    model_settings: "ModelSettings | None" = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `Position` that the command line gave."""


class Position(msgspec.Struct):
    """What is stored of where the user was."""

    image: str = ""
    iou: float = 0.5
    conf: float = 0.25
    beta: float = 1.0
    cls: str | None = None
    name: str = ""
    show: str = "all"
    order: str = "worst"
    reverse: bool = False
    protocol: str = "coco"
    max_dets: int | None = None
    class_blind: bool = False
    goal: tuple[str, float] = ("f_beta", 1.0)


def warm(inputs: Inputs, progress: Progress, *, runs: bool = True) -> None:
    """Parse big files into the cache in another process, since parsing here would freeze the window."""
    if not loading.is_heavy(inputs):
        return
    parser = multiprocessing.get_context("spawn").Process(
        target=parse_process.fill_cache, args=(inputs, language(), runs)
    )
    parser.start()
    try:
        while parser.is_alive():
            progress(0, 0)
            parser.join(0.02)
    finally:
        parser.kill()
        parser.join()


def load(opening: Opening, progress: Progress) -> tuple[Review, View, Position]:
    warm(opening.inputs, progress)
    review = open_review(opening.inputs, resume=True, progress=progress)
    try:
        last = msgspec.convert(review.view_state, Position)
    except msgspec.ValidationError:
        last = Position()
    if last.show not in SHOWS or last.order not in ORDERS or last.protocol not in PROTOCOLS:
        last = Position()
    at = msgspec.structs.replace(last, **opening.overrides)
    review.set_protocol(at.protocol, at.max_dets, at.class_blind)
    cls = review.classes.index(at.cls) if at.cls in review.classes else None
    show = at.show if review.runs or "reviewed" in at.show else "all"
    setting = Setting(at.iou, at.conf, at.beta, cls, at.name, show, None, at.order, at.reverse)
    return review, Viewer(review).work(setting, None, False)(progress), at


def remember(session: Session) -> None:
    review, now = session.review, session.setting
    name, max_dets, class_blind = review.asked_protocol
    position = Position(
        image=session.view.images.names[session.image] if session.image >= 0 else "",
        cls=None if now.cls is None else review.classes[now.cls],
        protocol=name,
        max_dets=max_dets,
        class_blind=class_blind,
        goal=session.goal,
        **{key: getattr(now, key) for key in ("iou", "conf", "beta", "name", "show", "order", "reverse")},
    )
    review.remember_view(msgspec.structs.asdict(position))
