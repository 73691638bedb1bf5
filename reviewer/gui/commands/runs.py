"""Running a model, and removing a run."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core.errors import AmbiguousInput
from reviewer.core.i18n import tr
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.commands.context import Context
from reviewer.gui.platform import preferences
from reviewer.gui.widgets import prompts

if TYPE_CHECKING:
    from reviewer.inference.settings import ModelSettings


def current_inputs(context: Context) -> tuple[Inputs, Path | None]:
    """The inputs and the model that would open the review again with its present runs."""
    review = context.session.review
    saved = tuple(run.source for run in review.runs if run.source and not run.device)
    return replace(review.inputs, predictions=saved), context.live.path


def pick_model(context: Context) -> None:
    if path := prompts.pick_file(context.window, tr("Run a model"), "ONNX (*.onnx);;* (*)"):
        run_model(context, path)


def run_model(context: Context, path: Path, settings: "ModelSettings | None" = None) -> None:
    if context.session.attempt(lambda: context.live.start(path, settings), labels=False):
        preferences.add_recent(*current_inputs(context))


def adjust_model(context: Context) -> None:
    from reviewer.gui.dialogs.model.dialog import ModelDialog
    from reviewer.review.models import regrouping_of

    review, image, live = context.session.review, context.session.image, context.live
    if (path := live.path) and live.settings:
        live.pause()
        dialog = ModelDialog(context.window, path, review.labels, image, live.settings, regrouping_of(review))
        run_model(context, path, dialog.settings()) if prompts.run(dialog) else live.resume()


def model_failed(context: Context, error: Exception) -> None:
    adjust_model(context) if isinstance(error, AmbiguousInput) else prompts.tell(context.window, str(error))


def remove_run(context: Context) -> None:
    session, live = context.session, context.live
    if run := session.review.run:
        if run.source == live.path:
            live.forget()
            live.path = None
        session.review.remove_run(session.review.active)
        session.selection = ()
        session.refresh()
