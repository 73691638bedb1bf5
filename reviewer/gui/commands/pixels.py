"""The commands that look at the pixels: More like this, the class check, the embedder, and picking photos."""

from contextlib import suppress
from functools import partial

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.core.arrays import take_or
from reviewer.core.errors import Cancelled
from reviewer.core.i18n import tr
from reviewer.gui.commands import loading
from reviewer.gui.commands.context import Context
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.state.likeness import AlikeBoxes, AlikePhotos
from reviewer.gui.state.session import ExampleQuery
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.prompts import MODEL_FILES


def more_like(context: Context) -> None:
    """Of the selected objects or, with none, of the photo."""
    from reviewer.analysis.similarity.look_alikes import Crops

    session, chosen = context.session, context.session.chosen
    if len(chosen):
        labels, predictions, rows = chosen.view.labels, chosen.view.predictions, chosen.examples
        boxes = take_or(labels.xywh, rows.label, np.nan)
        boxes[rows.label < 0] = predictions.xywh[rows.prediction[rows.label < 0]]
        wanted = Crops(rows.images(chosen.view.scores), boxes)
    else:
        wanted = Crops.of_photos(chosen.images if len(chosen.images) else np.array([session.image]))
    before, name = session.review.dataset, session.review.images.titles[wanted.image[0]]
    if not _settle_splits(context):
        return
    wanted = wanted._replace(image=session.review.dataset.rows_of(before)[wanted.image])
    view, finder = session.view, session.review.finder()
    candidates = Examples.joined(
        Examples.of_labels(np.arange(len(view.labels))), Examples.of_predictions(view.scores.false_positives)
    )
    photos = np.flatnonzero(view.subset.images)
    among = (
        Crops.of(view.labels, view.predictions.take(view.scores.false_positives))
        if len(chosen)
        else Crops.of_photos(photos)
    )
    with prompts.telling_errors(context.window), suppress(Cancelled):
        work = partial(finder.find, wanted.take(np.flatnonzero(wanted.image >= 0)), among)
        found, similarity = wait_for(context.window, tr("Looking at the photos…"), lambda p: work(progress=p))
        if len(chosen):
            alike = AlikeBoxes(view, candidates.take(found), similarity)
            title = tr("Like the selection in {image}", image=name)
            session.show_query(ExampleQuery(title, alike.examples, alike=alike))
        else:
            title = tr("Photos like {image}", image=name)
            session.show_query(ExampleQuery(title, _nothing, alike=AlikePhotos(photos[found], similarity)))
        session.said.emit(tr("Compared by {source}.", source=finder.source.title(finder.images)))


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
    session, review = context.session, context.session.review
    with prompts.telling_errors(context.window), suppress(Cancelled):
        now = wait_for(context.window, tr("Loading…"), lambda _: review.feature_source().title(review.images))
        question = tr(
            "Crops are compared by {source}. An embedder is an ONNX model that gives features for an image. "
            "Without one, the live model's features are used, or else colour and gradients.",
            source=now,
        )
        answer = prompts.ask(context.window, question, [tr("Choose an embedder…"), tr("Use no embedder")])
        path = (
            prompts.pick_file(context.window, tr("Choose an embedder"), tr(MODEL_FILES))
            if answer == 0
            else None
        )
        if path or answer == 1:
            wait_for(context.window, tr("Loading…"), lambda _: review.set_embedder(path), can_cancel=False)
            session.class_watch.changed.emit()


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
