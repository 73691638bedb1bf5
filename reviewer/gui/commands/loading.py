"""Opening and closing reviews, and adding predictions to them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from reviewer.core.errors import AmbiguousInput, Cancelled
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.core.runs import Run
from reviewer.core.training import training_folder
from reviewer.formats.discover.preview import first_photo
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import pinned
from reviewer.gui.commands import runs, saving
from reviewer.gui.commands.context import Context
from reviewer.gui.commands.unpacking import unpacked
from reviewer.gui.platform import preferences
from reviewer.gui.platform.parse_process import cache_big_files
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state import opening
from reviewer.gui.state.opening import OpenRequest
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import prompts
from reviewer.review.demo import demo_copy
from reviewer.review.review import Review

MODEL_SUFFIXES = (".onnx", ".pt", ".pth")


def open_review(context: Context, request: OpenRequest) -> None:
    """Show a first photo at once, and the review when it has loaded."""
    if not close_review(context):
        return
    request = replace(request, inputs=pinned(request.inputs, window=True))

    def preview(photo: Path | None) -> None:
        if photo and context.loading.busy and not context.is_open:
            context.canvas.preview(str(photo))

    context.opening.emit()
    context.show_loading()
    context.first_photo.start(lambda progress: first_photo(request.inputs), preview)
    refused = partial(_refused, context, partial(choose, context, request.inputs, request.model))
    context.loading.start(partial(opening.load, request), partial(_opened, context, request), refused)


def close_review(context: Context) -> bool:
    """False if the user chose to stay."""
    if not saving.may_leave(context):
        return False
    for task in context.window.findChildren(Task):
        task.cancel()
    if context.is_open:
        session = context.session
        opening.remember(session)
        context.live.forget()
        session.blockSignals(True)
        session.review.close()
        session.deleteLater()
    context.progressed.emit("", 0, 0)
    context.attach(None)
    return True


def stop(context: Context) -> None:
    """Cancel the loading, else pause the model, else stop the class check."""
    if context.loading.busy:
        context.loading.cancel()
        context.end_loading()
    elif context.is_open:
        context.live.pause() if context.live.running else context.session.class_watch.stop()


def choose(context: Context, inputs: Inputs | None = None, model: Path | None = None) -> None:
    from reviewer.gui.dialogs.open.dialog import OpenDialog

    if prompts.run(dialog := OpenDialog(context.window, inputs, model)):
        request = OpenRequest(dialog.inputs(), dialog.model())
        if (
            context.is_open
            and inputs
            and inputs.dataset == context.session.review.inputs.dataset == request.inputs.dataset
        ):
            dropped = {*inputs.predictions, model} - {*request.inputs.predictions, request.model}
            for index, run in reversed(list(enumerate(context.session.review.runs))):
                if run.source in dropped:  # It would otherwise come back.
                    runs.remove_run(context, index)
        open_review(context, request)


def change_assumptions(context: Context, *more_predictions: Path) -> None:
    inputs, model = runs.current_inputs(context)
    choose(context, replace(inputs, predictions=(*inputs.predictions, *more_predictions)), model)


def open_recent(context: Context, index: int) -> None:
    for inputs, model in preferences.recent()[index : index + 1]:
        open_review(context, OpenRequest(inputs, model))


def open_demo(context: Context) -> None:
    dataset, model = demo_copy()
    open_review(context, OpenRequest(Inputs.of(dataset), model))


def show_splits(context: Context, *names: str) -> None:
    review = context.session.review
    if not names or set(names) == set(review.splits):
        return

    def load(progress: Progress) -> None:
        if not set(names) <= set(review.loaded_splits):
            cache_big_files(replace(review.inputs, split=names, predictions=()), progress)
        review.show_splits(*names, progress=progress, run_models=False)

    context.passed_split = ""
    with saving.rebuilding(context), suppress(Cancelled):
        saving.attempt(context, tr("Loading…"), load, can_cancel=True)
    saving.settle_all_conflicts(context)


def next_split(context: Context) -> None:
    """One that would not open is passed over the next time."""
    review = context.session.review
    names = review.main_splits if len(review.main_splits) > 1 else review.all_splits
    last = context.passed_split or review.splits[-1]
    name = names[(names.index(last) + 1) % len(names)] if last in names else names[0]
    show_splits(context, name)
    context.passed_split = "" if review.splits == (name,) else name


def take_dropped(context: Context, paths: Sequence[Path]) -> None:
    """A model runs, and a folder opens. Other things may be either a dataset or predictions, so ask."""
    if not (paths := unpacked(context, paths)):
        return
    paths = [training_folder(path) or path for path in paths]
    models = [path for path in paths if path.suffix.lower() in MODEL_SUFFIXES or training_folder(path)]
    others = sorted((path for path in paths if path not in models), key=lambda path: not path.is_dir())
    model = models[0] if models else None
    if not (others or context.is_open) and model and model.is_dir():
        others = [model]
    if not others and model:
        runs.run_model(context, model) if context.is_open else choose(context, None, model)
        return
    answer: int | None = 0
    if context.is_open and len(paths) == 1 and others[0].suffix.lower() not in (".yaml", ".yml"):
        question = tr("What is {name}?", name=others[0].name)
        answer = prompts.ask(context.window, question, [tr("A dataset to open"), tr("Predictions to add")])
    if answer == 1:
        add_predictions(context, others[0])
    elif answer == 0 and len(others) == 1:
        open_review(context, OpenRequest(Inputs.of(others[0]), model))
    elif answer == 0:
        choose(context, Inputs.of(others[0], predictions=others[1:]), model)


def pick_predictions(context: Context, *, folder: bool) -> None:
    window, title, root = context.window, tr("Add predictions"), context.session.review.dataset.root
    path = prompts.pick_folder(window, title, root) if folder else prompts.pick_file(window, title, "", root)
    if path:
        add_predictions(context, path)


def add_predictions(context: Context, path: Path) -> None:
    session, review = context.session, context.session.review

    def read(progress: Progress) -> Run:
        cache_big_files(replace(review.inputs, predictions=(path,)), progress)
        return review.read_run(path, progress)

    def add(run: Run) -> None:
        context.end_loading()
        known = review.find_run(run)
        put = partial(review.add_run if known is None else partial(review.set_run, known), run)
        if session.attempt(put, labels=False):
            review.select_run(-1 if known is None else known)
            session.selection = ()
            session.refresh(background=True)
            if set(run.splits).isdisjoint(review.splits):
                show_splits(context, *run.splits)
            preferences.add_recent(*runs.current_inputs(context))

    context.show_loading()
    context.loading.start(read, add, partial(_refused, context, partial(change_assumptions, context, path)))


def _opened(context: Context, request: OpenRequest, loaded: tuple[Review, View, opening.Position]) -> None:
    review, view, position = loaded
    session = Session(review, view, context.window)
    session.goal = position.goal
    if position.image in review.images.index:
        session.go_to(review.images.index[position.image])
    context.attach(session)
    context.end_loading()
    preferences.add_recent(request.inputs, request.model)
    if request.model:
        runs.run_model(
            context, request.model, request.model_settings or runs.last_settings(review, request.model)
        )
    else:
        context.live.extend()
    saving.settle_all_conflicts(context)


def _refused(context: Context, ask: Callable[[], None], error: Exception) -> None:
    """Where the files can be read in several ways, `ask` which is right."""
    context.end_loading()
    ask() if isinstance(error, AmbiguousInput) else prompts.tell(context.window, str(error))
