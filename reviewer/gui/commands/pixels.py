"""The commands that look at the pixels: More like this, the class check, the embedder, and picking photos."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from reviewer.core.arrays import take_or
from reviewer.core.errors import Cancelled
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress
from reviewer.formats.dataset import Dataset
from reviewer.gui.commands import loading
from reviewer.gui.commands.context import Context
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.state.likeness import Alike, Likeness
from reviewer.gui.state.session import ExampleQuery, Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.prompts import MODEL_FILES

if TYPE_CHECKING:
    from reviewer.analysis.similarity.look_alikes import Crops, Finder


def more_like(context: Context) -> None:
    """Of the selected objects or, with none, of the photo."""
    session, review, of_photos = context.session, context.session.review, not len(context.session.chosen)
    wanted, before = _selected_crops(session), review.dataset
    title = later("Photos like {image}") if of_photos else later("Like the selection in {image}")
    title = tr(title, image=review.images.titles[wanted.image[0]])
    if not _settle_splits(context):
        return
    wanted = wanted._replace(image=review.dataset.rows_of(before)[wanted.image])
    search = partial(_search, review.finder(), session.view, review.dataset, wanted, of_photos)
    running = context.live.running
    context.live.pause()  # or the two would share the processor
    with prompts.telling_errors(context.window), suppress(Cancelled):
        alike = wait_for(context.window, tr("Looking at the photos…"), search)
        session.show_query(ExampleQuery(title, alike=alike))
    if running:
        context.live.resume()


def _selected_crops(session: Session) -> "Crops":
    from reviewer.analysis.similarity.look_alikes import Crops

    chosen = session.chosen
    if chosen.suspects is not None:
        return Crops(chosen.suspects.image, chosen.suspects.xywh)
    if not len(chosen):
        return Crops.of_photos(chosen.images if len(chosen.images) else np.array([session.image]))
    view, rows = chosen.view, chosen.examples
    boxes = take_or(view.labels.xywh, rows.label, np.nan)
    boxes[rows.label < 0] = view.predictions.xywh[rows.prediction[rows.label < 0]]
    return Crops(rows.images(view.scores), boxes)


def _search(
    finder: "Finder", view: View, dataset: Dataset, wanted: "Crops", of_photos: bool, progress: Progress
) -> Alike:
    """Among the photos that pass the filter, or their labels and FPs. A TP is found by its label."""
    from reviewer.analysis.similarity.look_alikes import Crops

    labels, table, fps = view.labels, view.predictions, view.scores.false_positives
    if of_photos:
        among = Crops.of_photos(np.flatnonzero(view.subset.images))
        ids = places = np.full(len(among.image), -1)
    else:
        among = Crops.of(labels, table.take(fps))
        ids = np.append(labels.ids, np.full(len(fps), -1))
        places = np.append(np.full(len(labels), -1), fps - table.starts[table.image[fps]])
    split = dataset.homes[among.image, 0]
    rows, similarity = finder.find(wanted, among, progress=progress, groups=split)
    found = Likeness(*among.take(rows), similarity, split[rows], ids[rows], places[rows])
    return Alike(found, wanted.image, of_photos, dataset.split_names, finder.source.title(finder.images))


def _settle_splits(context: Context) -> bool:
    """Show every split, if the user wants that. They are asked once. False if they cancel."""
    session, review = context.session, context.session.review
    if set(review.splits) >= set(review.main_splits):
        return True
    if session.searches_all_splits is None:
        question = tr(
            "Search every split? The window then shows them all, so that what is found can be edited."
        )
        answers = tr("Every split"), tr("Only {splits}", splits=", ".join(review.splits))
        if (answer := prompts.ask(context.window, question, answers)) is None:
            return False
        session.searches_all_splits = answer == 0
    if session.searches_all_splits:
        loading.show_splits(context, *dict.fromkeys((*review.main_splits, *review.splits)))
        if not set(review.splits) >= set(review.main_splits):  # It was cancelled, or one would not open.
            session.searches_all_splits = None
            return False
    return True


def check_classes(context: Context) -> None:
    review = context.session.review
    review.set_class_check(True)
    if review.class_check():
        context.session.class_watch.start()
        context.navigation.enter("suspects")
    else:
        text = tr("This needs photos with labels of two classes or more, and scoring that heeds classes.")
        prompts.tell(context.window, text, problem=False)


def choose_embedder(context: Context) -> None:
    review, window = context.session.review, context.window
    source = review.feature_source()
    with prompts.telling_errors(window), suppress(Cancelled):
        question = tr(
            "Crops are compared by {source}. An embedder is an ONNX model that gives features for an image. "
            "Without one, the live model's features are used, or else colour and gradients.",
            source=wait_for(window, tr("Loading…"), lambda _: source.title(review.images)),
        )
        answer = prompts.ask(window, question, [tr("Choose an embedder…"), tr("Use no embedder")])
        path = prompts.pick_file(window, tr("Choose an embedder"), tr(MODEL_FILES)) if answer == 0 else None
        if path or answer == 1:
            wait_for(window, tr("Loading…"), lambda _: review.set_embedder(path), can_cancel=False)
            context.session.suspects_changed.emit()


def pick_photos(context: Context) -> None:
    """With the live run's model, or else one that the user names."""
    from reviewer.gui.dialogs.pick import PickDialog
    from reviewer.review.picking import Picker

    session, review, window = context.session, context.session.review, context.window
    start = review.dataset.root.parent if len(review.labels) else review.dataset.root
    if not (folder := prompts.pick_folder(window, tr("Choose the folder of unlabelled photos"), start)):
        return
    job = review.live_job()
    if model := job.model if job else prompts.pick_file(window, tr("Choose the model"), tr(MODEL_FILES)):
        picker = Picker(review, model, job.settings if job else None, session.setting.conf, review.embedder())
        if prompts.run(dialog := PickDialog(window, picker, folder)):
            session.said.emit(tr("Exported {path}", path=dialog.exported))


def show_class_check(context: Context, text: str, done: int, total: int) -> None:
    """A model's progress has the status bar first."""
    if context.is_open and not (context.live.running or context.live.paused):
        context.progressed.emit(text, done, total)
