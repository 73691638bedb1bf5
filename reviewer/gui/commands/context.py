"""What commands work with, in place of the window."""

from pathlib import Path
from typing import Literal, Protocol

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from reviewer.core.i18n import tr
from reviewer.gui.canvas.canvas import Canvas
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state import editing, selection
from reviewer.gui.state.live_model import LiveModel
from reviewer.gui.state.session import Session

_OfReview = Literal["review", "run", "model", "splits", "paused", "undo", "redo", "edits", "unsaved", "busy"]
OfShapes = Literal["shapes", "own shape", "unfinished", "raster"]
"""Commands that need one of these are out of sight without it."""
_OfSelection = Literal["box", "labels", "prediction", "fix", "class", "verdict", "crowd", "difficult"]
"""On the photo or in the gallery, whichever is in front. "label" is one on the photo."""
_OfSuspects = Literal["suspect", "suspect fix", "second fix"]
Need = Literal["", _OfReview, OfShapes, _OfSelection, _OfSuspects, "image", "errors", "label", "photo"]
"""What there must be for a command to be enabled."""


class Navigation(Protocol):
    def show_image(self) -> None: ...
    def escape(self) -> None: ...
    def enter(self, name: str) -> None: ...
    def step_part(self, step: int) -> None: ...
    def step_tab(self, step: int) -> None: ...
    def reset_layout(self) -> None: ...
    def toggle_cleaning(self) -> None: ...
    def is_cleaning(self) -> bool: ...


class Context(QObject):
    """The open review, the canvas and a parent for dialogs. The window follows the signals."""

    session: Session
    live: LiveModel
    """Like `session`, it exists only while `is_open`, which every `Need` but "" implies."""

    opening = Signal()
    """A review has begun to load."""
    attached = Signal(object)
    """The session that is now open, or None."""
    reloading = Signal(bool)
    """While true, ids and rows are changing, and no panel may exist."""
    progressed = Signal(str, int, int)
    """The arguments of `StatusBar.show_activity`."""

    def __init__(self, window: QWidget, canvas: Canvas, navigation: Navigation) -> None:
        super().__init__(window)
        self.window, self.canvas, self.navigation = window, canvas, navigation
        self.is_open = False
        self.allowed_folders: set[Path] = set()
        """Outside the dataset, where the user has let this review write."""
        self.passed_split = ""
        """The split that "Next split" last failed to open."""
        self.loading, self.first_photo = Task(self), Task(self)
        self.loading.progressed.connect(self.show_loading)
        self.loading.crashed.connect(self.end_loading)

    def attach(self, session: Session | None) -> None:
        if session:
            self.session, self.live = session, LiveModel(session)
        elif self.is_open:
            del self.session, self.live
        self.is_open, self.allowed_folders = session is not None, set()
        self.attached.emit(session)

    def show_loading(self, done: int = 0, total: int = 0) -> None:
        if self.loading.busy or not total:
            self.progressed.emit(tr("Loading…"), done, total)

    def end_loading(self) -> None:
        """Clear the status bar. If nothing has opened, return to the welcome page."""
        self.first_photo.cancel()
        self.progressed.emit("", 0, 0)
        if not self.is_open:
            self.attach(None)

    def needs_met(self) -> dict[str, bool]:
        if not self.is_open:
            return {"": True, "busy": self.loading.busy}
        session, review = self.session, self.session.review
        image = session.image >= 0 and session.front == "image"
        chosen = session.chosen
        box, labels = len(chosen.examples) > 0, len(chosen.label_ids) > 0
        label = image and labels
        return {
            **dict.fromkeys(("", "review"), True),
            **dict.fromkeys(("labels", *review.dataset.flags), labels),
            "run": session.view.has_run,
            "model": self.live.path is not None or bool(review.run and review.run.settings is not None),
            "splits": len(review.all_splits) > 1,
            "busy": self.loading.busy or self.live.running or session.class_watch.running,
            "unsaved": review.unsaved > 0,
            "errors": image and session.view.has_run,
            "paused": self.live.paused,
            "undo": review.can_undo,
            "redo": review.can_redo,
            "edits": review.edit_count > 0,
            "image": image,
            "photo": (image or len(chosen.images) > 0) and bool(review.images.paths[session.image]),
            "box": box,
            "label": label,
            "prediction": len(chosen.predictions) > 0,
            "fix": chosen.fixable,
            "class": image or len(chosen) > 0,
            "suspect": chosen.suspects is not None,
            **dict(zip(("suspect fix", "second fix"), chosen.fixes, strict=True)),
            "verdict": any(editing.selected_verdicts(session)),
            "shapes": len(review.shapes) > 1,
            "own shape": image and review.shape == "box" and review.labels.shapes is not None,
            "unfinished": label and selection.can_extend(session),
            "raster": label and review.labels.shapes is not None and selection.can_brush(session),
        }
