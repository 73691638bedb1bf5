"""Opening a review for the window, on a worker, and returning to where the user left it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from reviewer.analysis.slices.filters import known
from reviewer.analysis.slices.leakage import names_leakage
from reviewer.core.errors import InputError
from reviewer.core.notes import cautions
from reviewer.core.progress import Progress
from reviewer.formats.discover.nearby_predictions import likely_predictions
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.platform.parse_process import cache_big_files
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import ORDERS, SHOWS, SHOWS_WITHOUT_RUN, Setting, View, Viewer
from reviewer.metrics.confidence import ClassThresholds, Confidence
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.review.opening import open_review
from reviewer.review.review import Review
from reviewer.review.store.position import recall_runs

if TYPE_CHECKING:
    from reviewer.inference.settings import ModelSettings


@dataclass(frozen=True)
class OpenRequest:
    inputs: Inputs
    model: Path | None = None
    model_settings: "ModelSettings | None" = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `Position` that the command line gave."""
    conf_file: Path | None = None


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
    protocol: str | None = None
    max_dets: int | None = None
    class_blind: bool = False
    shape: str | None = None
    goal: tuple[str, float] = ("f_beta", 1.0)
    splits: tuple[str, ...] = ()
    class_conf: dict[str, float] = {}
    where: tuple[str, ...] = ()


def load(request: OpenRequest, progress: Progress) -> tuple[Review, View, Position]:
    cache_big_files(request.inputs, progress)
    review = open_review(request.inputs, resume=True, progress=progress, run_models=False)
    try:
        last = msgspec.convert(review.view_state, Position)
    except msgspec.ValidationError:
        last = Position()
    if last.show not in SHOWS or last.order not in ORDERS or last.protocol not in (None, *PROTOCOLS):
        last = Position()
    _return_to_splits(review, request.inputs, last.splits, progress)
    if not (review.runs or request.model or recall_runs(review.dataset.origin).last_id):
        _add_fitting_predictions(review, progress)
    at = msgspec.structs.replace(last, **request.overrides)
    if at.shape in review.shapes or "shape" in request.overrides:
        review.set_shape(at.shape)
    review.set_protocol(at.protocol, at.max_dets, at.class_blind)
    cls = review.classes.index(at.cls) if at.cls in review.classes else None
    show = at.show if review.runs or at.show in SHOWS_WITHOUT_RUN else "all"
    conf: Confidence = at.conf
    if request.conf_file:
        conf = review.read_thresholds(request.conf_file)
    elif at.class_conf and "conf" not in request.overrides and not at.class_blind:
        conf = ClassThresholds(at.conf, at.class_conf)
    if names_leakage(at.where):
        with suppress(InputError):
            review.find_copies(progress)
    if "where" in request.overrides:
        review.subset(at.where)
    where = at.where and known(review.facets(), at.where)
    setting = Setting(at.iou, conf, at.beta, cls, at.name, show, None, at.order, at.reverse, where)
    return review, Viewer(review).work(setting, None, False)(progress), at


def _add_fitting_predictions(review: Review, progress: Progress) -> None:
    """If just one of the predictions files beside the dataset lands on these labels with no caution."""
    fitting = []
    for path in likely_predictions(review.dataset):
        with suppress(InputError):
            cache_big_files(replace(review.inputs, predictions=(path,)), progress)
            run = review.read_run(path, progress)
            shown = not set(run.splits or review.splits).isdisjoint(review.splits)
            fitting += [run] * (shown and len(run.predictions) > 0 and not cautions(run.notes))
    if len(fitting) == 1 and len(review.labels):
        review.add_run(fitting[0])


def _return_to_splits(review: Review, given: Inputs, last: tuple[str, ...], progress: Progress) -> None:
    """Show the last splits, unless the inputs say otherwise, and load any others with unsaved edits."""
    fit = not given.predictions or any(name in review.runs[0].splits for name in last)
    names = (
        last if last and fit and not given.split and set(last) <= set(review.all_splits) else review.splits
    )
    unsaved = [name for note in review.notes if note.code == "other-splits-unsaved" for name in note.choices]
    if names != review.splits or unsaved:
        cache_big_files(replace(review.inputs, split=(*names, *unsaved), predictions=()), progress)
        with suppress(InputError):
            review.show_splits(*names, progress=progress, run_models=False, also=unsaved)


def remember(session: Session) -> None:
    """Store the position. A failure is not worth interrupting anybody for."""
    review, now = session.review, session.setting
    name, max_dets, class_blind = review.asked_protocol
    position = Position(
        image=session.view.images.names[session.image] if session.image >= 0 else "",
        cls=None if now.cls is None else review.classes[now.cls],
        protocol=name,
        max_dets=max_dets,
        class_blind=class_blind,
        shape=review.asked_shape,
        goal=session.goal,
        splits=review.splits,
        conf=float(now.conf),
        class_conf=dict(now.conf.classes) if isinstance(now.conf, ClassThresholds) else {},
        **{key: getattr(now, key) for key in ("iou", "beta", "name", "show", "order", "reverse", "where")},
    )
    with suppress(InputError, OSError):
        review.remember_view(msgspec.structs.asdict(position))
