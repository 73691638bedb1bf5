"""Running a model, changing its settings, and naming and removing runs."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.core.errors import AmbiguousInput, Cancelled, InputError
from reviewer.core.i18n import tr
from reviewer.core.training import training_folder
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import prediction_options
from reviewer.gui.commands.context import Context
from reviewer.gui.platform import preferences
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.prompts import MODEL_FILES
from reviewer.review.review import Review

if TYPE_CHECKING:
    from reviewer.inference.modelfile import Checkpoint
    from reviewer.inference.settings import ModelSettings


def current_inputs(context: Context) -> tuple[Inputs, Path | None]:
    """The inputs and the model that open the review again. Its other runs come back by themselves."""
    review = context.session.review
    alike = (run for run in review.runs if run.input_options == prediction_options(review.inputs))
    saved = tuple(run.source for run in alike if run.source and run.settings is None and run.covers_any)
    return replace(review.inputs, predictions=saved), context.live.path


def last_settings(review: Review, model: Path) -> "ModelSettings | None":
    """Those of the review's own run of a model, by preference the one in front."""
    from reviewer.inference.settings import settings_of

    own = (run.settings for run in (review.run, *review.runs) if run and run.source == model.absolute())
    return next((settings_of(settings) for settings in own if settings is not None), None)


def pick_model(context: Context) -> None:
    if path := prompts.pick_file(context.window, tr("Run a model"), tr(MODEL_FILES)):
        run_model(context, training_folder(path) or path)


def run_model(
    context: Context, path: Path, settings: "ModelSettings | None" = None, replacing: int = 0
) -> None:
    from reviewer.inference.modelfile import Checkpoint, identify

    try:
        identify(path)
    except Checkpoint as checkpoint:
        if not (exported := _export(context, checkpoint)):
            return
        path = path if path.is_dir() else exported
    except InputError as error:
        prompts.tell(context.window, str(error))
        return
    if context.session.attempt(lambda: context.live.start(path, settings, replacing), labels=False):
        context.session.untuned.pop(replacing, None)
        preferences.add_recent(*current_inputs(context))


def _export(context: Context, checkpoint: "Checkpoint") -> Path | None:
    """Only if the user agrees. Cancel is the default, since a checkpoint can run any code."""
    from reviewer.inference import checkpoints

    window, yolo = context.window, checkpoints.find_program("yolo")
    answers = [*([tr("Export with yolo")] if yolo else []), tr("Choose a Python with Ultralytics…")]
    question = "\n\n".join([checkpoints.question(checkpoint), *([f"yolo: {yolo}"] if yolo else [])])
    if (answer := prompts.ask(window, question, answers, cautious=True)) is None:
        return None
    program = yolo if yolo and answer == 0 else prompts.pick_program(window, answers[-1])
    with prompts.telling_errors(window), suppress(Cancelled):
        if program:
            return wait_for(
                window, tr("Exporting the model…"), partial(checkpoints.export, checkpoint, program)
            )
    return None


def tune(context: Context, changes: Mapping[str, Any]) -> None:
    """Change the NMS settings of the live run in front."""
    session, review = context.session, context.session.review
    if (run := review.run) and run.settings is not None:
        session.untuned.setdefault(run.id, run.settings)
        _retune(context, review.active, changes)


def keep_tuned(context: Context) -> None:
    """The run in front goes back to its settings before `tune`, and its present ones become a new run."""
    from reviewer.inference.settings import NMS_SETTINGS, settings_of

    session, review = context.session, context.session.review
    if not (run := review.run) or run.id not in session.untuned:
        return
    before, now = settings_of(session.untuned[run.id]), settings_of(run.settings or {})
    parts = [f"NMS {now.nms_iou:g}"] * (now.nms_iou != before.nms_iou)
    parts += [tr("best class only")] * (now.best_class_only > before.best_class_only)
    suggested = f"{run.name} ({', '.join(parts) or 2})"
    name = prompts.ask_text(context.window, tr("Keep as a new run"), tr("Name"), suggested)
    index = [other.id for other in review.runs].index(run.id)
    if name and name.strip() and session.attempt(lambda: review.copy_run(index, name), labels=False):
        del session.untuned[run.id]
        session.select_run(len(review.runs) - 1)
        _retune(context, index, {field: getattr(before, field) for field in NMS_SETTINGS})


def _retune(context: Context, index: int, changes: Mapping[str, Any]) -> None:
    run = context.session.review.runs[index]
    if job := context.session.review.tuned_job(index, **changes):
        context.live.tune(job, run.id)
    else:
        context.session.said.emit(tr("There is no file or folder at {path}.", path=run.source))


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


def apply_thresholds(context: Context) -> None:
    session = context.session
    if path := prompts.pick_file(context.window, tr("Apply a thresholds file"), "JSON (*.json)"):
        with prompts.telling_errors(context.window):
            session.set(conf=session.scores.at(session.review.read_thresholds(path)).conf)
