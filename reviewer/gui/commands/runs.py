"""Running a model, and removing a run."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core.errors import AmbiguousInput
from reviewer.core.i18n import tr
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import prediction_options
from reviewer.gui.commands.context import Context
from reviewer.gui.platform import preferences
from reviewer.gui.widgets import prompts

if TYPE_CHECKING:
    from reviewer.inference.settings import ModelSettings


def current_inputs(context: Context) -> tuple[Inputs, Path | None]:
    """The inputs and the model that open the review again. Its other runs come back by themselves."""
    review = context.session.review
    alike = (run for run in review.runs if run.input_options == prediction_options(review.inputs))
    saved = tuple(run.source for run in alike if run.source and run.settings is None and run.covers_any)
    return replace(review.inputs, predictions=saved), context.live.path


def pick_model(context: Context) -> None:
    if path := prompts.pick_file(context.window, tr("Run a model"), "ONNX (*.onnx);;* (*)"):
        run_model(context, path)


def run_model(
    context: Context, path: Path, settings: "ModelSettings | None" = None, replacing: int = 0
) -> None:
    if context.session.attempt(lambda: context.live.start(path, settings, replacing), labels=False):
        preferences.add_recent(*current_inputs(context))


def adjust_model(context: Context, *, as_new_run: bool = False, failed: bool = False) -> None:
    """Change the settings of the live run in front, else of the model that was started last."""
    from reviewer.gui.dialogs.model.dialog import ModelDialog
    from reviewer.inference.settings import settings_of

    review, live = context.session.review, context.live
    path, settings, run_id = live.path, live.settings, live.run_id
    if (run := review.run) and run.settings is not None and run.id != run_id and not failed:
        path, settings, run_id = run.source, settings_of(run.settings), run.id
    if path and settings:
        live.pause()
        dialog = ModelDialog(
            context.window, path, review.labels, context.session.image, settings, review.regrouping
        )
        if prompts.run(dialog):
            if as_new_run and dialog.settings() == settings:
                context.session.said.emit(tr("The settings are the same, so no run is added."))
            run_model(context, path, dialog.settings(), 0 if as_new_run else run_id or live.run_id)
        else:
            live.resume()


def model_failed(context: Context, error: Exception) -> None:
    if isinstance(error, AmbiguousInput):
        adjust_model(context, failed=True)
    else:
        prompts.tell(context.window, str(error))


def rename_run(context: Context) -> None:
    session, review = context.session, context.session.review
    if (run := review.run) and (
        name := prompts.ask_text(context.window, tr("Rename this run"), tr("Name"), run.name)
    ):
        index = [other.id for other in review.runs].index(run.id)  # A model may have added a run meanwhile.
        session.attempt(lambda: review.rename_run(index, name))


def remove_run(context: Context, index: int | None = None) -> None:
    """By default, the one in front."""
    session, live = context.session, context.live
    index = session.review.active if index is None else index
    if session.review.runs[index].id == live.run_id:
        live.forget()
        live.path = None
    session.review.remove_run(index)
    session.selection = ()
    session.refresh()
    live.extend()
