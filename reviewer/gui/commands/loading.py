"""Getting datasets, predictions and models into the window."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from reviewer.core.errors import AmbiguousInput
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.core.runs import Run
from reviewer.formats import loading
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import pinned
from reviewer.gui.platform import preferences
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state import opening
from reviewer.gui.state.opening import Opening
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import prompts
from reviewer.review.demo import demo_copy
from reviewer.review.review import Review

if TYPE_CHECKING:
    from reviewer.gui.shell.window import Window
    from reviewer.inference.settings import ModelSettings

MODEL_SUFFIXES = (".onnx", ".pt", ".pth")


class InputFlows(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.task, self._glimpse = Task(self), Task(self)
        self.task.progressed.connect(self._show_progress)
        self.task.crashed.connect(self._give_up)

    def open(self, request: Opening) -> None:
        """Show a first photo at once, and the review when it has loaded."""
        if not self._window.close_review():
            return
        request = replace(request, inputs=pinned(request.inputs, window=True))
        self._window.show_workspace()
        self._show_progress(0, 0)
        self._glimpse.start(lambda progress: loading.first_photo(request.inputs), self._preview)
        self.task.start(
            partial(opening.load, request), partial(self._opened, request), partial(self._refused, request)
        )

    def stop(self) -> None:
        if self.task.busy:
            self.task.cancel()
            self._give_up()
        elif self._window.live:
            self._window.live.pause()

    def choose(self, inputs: Inputs | None = None, model: Path | None = None) -> None:
        from reviewer.gui.dialogs.open.dialog import OpenDialog

        dialog = OpenDialog(self._window, inputs, model)
        if dialog.exec():
            self.open(Opening(dialog.inputs(), dialog.model()))
        dialog.deleteLater()

    def change_assumptions(self, *more: Path) -> None:
        if self._window.session:
            inputs, model = self._current(self._window.session)
            self.choose(replace(inputs, predictions=(*inputs.predictions, *more)), model)

    def open_recent(self, index: int) -> None:
        for inputs, model in preferences.recent()[index : index + 1]:
            self.open(Opening(inputs, model))

    def open_demo(self) -> None:
        dataset, model = demo_copy()
        self.open(Opening(Inputs.of(dataset), model))

    def take_dropped(self, paths: Sequence[Path]) -> None:
        """A model runs, and a folder opens. Other things may be either a dataset or predictions, so ask."""
        models = [path for path in paths if path.suffix.lower() in MODEL_SUFFIXES]
        others = sorted((path for path in paths if path not in models), key=lambda path: not path.is_dir())
        model = models[0] if models else None
        if not others and model:
            self.run_model(model) if self._window.session else self.choose(None, model)
            return
        answer: int | None = 0
        if self._window.session and len(paths) == 1 and others[0].suffix.lower() not in (".yaml", ".yml"):
            question = tr("What is {name}?", name=others[0].name)
            answer = prompts.ask(self._window, question, [tr("A dataset to open"), tr("Predictions to add")])
        if answer == 1:
            self.add_predictions(others[0])
        elif answer == 0 and len(others) == 1:
            self.open(Opening(Inputs.of(others[0]), model))
        elif answer == 0:
            self.choose(Inputs.of(others[0], predictions=others[1:]), model)

    def pick_predictions(self, *, folder: bool) -> None:
        window, title = self._window, tr("Add predictions")
        start = window.session.review.dataset.root if window.session else ""
        path = (
            prompts.pick_folder(window, title, start)
            if folder
            else prompts.pick_file(window, title, "", start)
        )
        if path:
            self.add_predictions(path)

    def add_predictions(self, path: Path) -> None:
        if not (session := self._window.session):
            return
        review = session.review

        def read(progress: Progress) -> Run:
            opening.warm(replace(review.inputs, predictions=(path,)), progress)
            return review.read_run(path, progress)

        def refused(error: Exception) -> None:
            self._window.status.show_activity("")
            if isinstance(error, AmbiguousInput):
                self.change_assumptions(path)
            else:
                prompts.tell(self._window, str(error))

        self._show_progress(0, 0)
        self.task.start(read, partial(self._add_run, session), refused)

    def pick_model(self) -> None:
        if path := prompts.pick_file(self._window, tr("Run a model"), "ONNX (*.onnx);;* (*)"):
            self.run_model(path)

    def run_model(self, path: Path, settings: "ModelSettings | None" = None) -> None:
        session, live = self._window.session, self._window.live
        if session and live and session.attempt(lambda: live.start(path, settings), labels=False):
            preferences.add_recent(*self._current(session))

    def adjust_model(self) -> None:
        from reviewer.gui.dialogs.model.dialog import ModelDialog
        from reviewer.review.models import regrouping_of

        session, live = self._window.session, self._window.live
        if session and live and live.path and live.settings:
            live.pause()
            review, image = session.review, max(session.image, 0)
            dialog = ModelDialog(
                self._window, live.path, review.labels, image, live.settings, regrouping_of(review)
            )
            self.run_model(live.path, dialog.settings()) if dialog.exec() else live.resume()
            dialog.deleteLater()

    def model_failed(self, error: Exception) -> None:
        self.adjust_model() if isinstance(error, AmbiguousInput) else prompts.tell(self._window, str(error))

    def remove_run(self) -> None:
        session, live = self._window.session, self._window.live
        if session and live and (run := session.review.run):
            if run.source == live.path:
                live.forget()
                live.path = None
            session.review.remove_run(session.review.active)
            session.selection = ()
            session.refresh()

    def _give_up(self) -> None:
        self._glimpse.cancel()
        self._window.status.show_activity("")
        if not self._window.session:
            self._window.attach(None)

    def _current(self, session: Session) -> tuple[Inputs, Path | None]:
        saved = tuple(run.source for run in session.review.runs if run.source and not run.device)
        return replace(
            session.review.inputs, predictions=saved
        ), self._window.live.path if self._window.live else None

    def _add_run(self, session: Session, run: Run) -> None:
        self._window.status.show_activity("")
        if session.attempt(lambda: session.review.select_run(session.review.add_run(run)), labels=False):
            session.selection = ()
            session.refresh(background=True)
            preferences.add_recent(*self._current(session))

    def _show_progress(self, done: int, total: int) -> None:
        if self.task.busy or not total:
            self._window.status.show_activity(tr("Loading…"), done, total)

    def _preview(self, photo: Path | None) -> None:
        if photo and self.task.busy and not self._window.session:
            self._window.canvas.preview(str(photo))

    def _opened(self, request: Opening, loaded: tuple[Review, View, opening.Position]) -> None:
        review, view, position = loaded
        session = Session(review, view, self._window)
        session.goal = position.goal
        if position.image in review.images.index:
            session.go_to(review.images.index[position.image])
        self._window.status.show_activity("")
        self._window.attach(session)
        preferences.add_recent(request.inputs, request.model)
        if request.model:
            self.run_model(request.model, request.model_settings)
        if review.conflicts:
            self._window.saving.settle_conflicts()

    def _refused(self, request: Opening, error: Exception) -> None:
        self._give_up()
        if isinstance(error, AmbiguousInput):
            self.choose(request.inputs, request.model)
        else:
            prompts.tell(self._window, str(error))
