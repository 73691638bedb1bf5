"""Tagging boxes and images. Picking a tag that all of them have takes it off."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from reviewer.core.i18n import tr
from reviewer.gui.commands.context import Context
from reviewer.gui.state.scene import target_of
from reviewer.gui.widgets import prompts


def tag_boxes(context: Context) -> None:
    """With no box selected, it tags the selected images."""
    review, chosen = context.session.review, context.session.chosen
    if not len(chosen.examples):
        tag_selected_images(context)
        return
    view, boxes = chosen.view, chosen.judged
    targets = [target_of(view, *rows) for rows in zip(boxes.label, boxes.prediction, strict=True)]
    held = {
        tag: np.isin(boxes.label, rows.label[rows.label >= 0])
        | np.isin(boxes.prediction, rows.prediction[rows.prediction >= 0])
        for tag, rows in review.error_tags(view.scores, chosen.images).items()
    }
    _toggle(
        context,
        tr("Tag the selected boxes: {count}", count=f"{len(chosen):,}"),
        {tag: float(has.mean()) for tag, has in held.items()},
        lambda tag, value: review.tag_errors(targets, tag, value, scores=view.scores),
    )


def tag_selected_images(context: Context) -> None:
    """Those of the gallery's selected tiles, else those selected in the image list."""
    session = context.session
    of_tiles = session.front == "gallery" and len(session.chosen.images)
    _tag_images(context, session.chosen.images.tolist() if of_tiles else session.selected_images)


def tag_listed_images(context: Context) -> None:
    _tag_images(context, context.session.view.listed.tolist())


def _tag_images(context: Context, images: Sequence[int]) -> None:
    review = context.session.review
    if not images:
        context.session.said.emit(tr("No image passes the filter."))
        return
    title = tr("Tag {count} images", count=f"{len(images):,}")
    _toggle(
        context,
        title if len(images) > 1 else tr("Tag {name}", name=review.images.titles[images[0]]),
        {tag: float(column[images].mean()) for tag, column in review.image_tags().items()},
        lambda tag, value: review.tag_images(images, tag, value),
    )


def _toggle(
    context: Context, title: str, shares: Mapping[str, float], put: Callable[[str, bool], None]
) -> None:
    """`shares` say how much of the selection has each tag. The tag used last is offered first."""
    from reviewer.gui.dialogs.picker import Picker

    session = context.session
    tags = sorted(session.review.tags, key=lambda tag: (tag != session.last_tag, not shares.get(tag)))
    effects = {0.0: "", 1.0: tr("Remove it")}
    hints = [effects.get(shares.get(tag, 0.0), tr("Some have it")) for tag in tags]
    naming = tr("Type to search, or to name a new tag"), lambda name: tr("New tag “{name}”", name=name)
    if not prompts.run(picker := Picker(context.window, title, tags, hints, naming=naming)):
        return
    tag = tags[picker.picked] if picker.picked >= 0 else " ".join(picker.typed.split())
    value = shares.get(tag) != 1
    if session.attempt(lambda: put(tag, value), labels=bool(session.setting.where)):
        session.last_tag = tag
        done = tr("Add the tag “{tag}”", tag=tag) if value else tr("Remove the tag “{tag}”", tag=tag)
        session.said.emit(tr("Done: {fix}. Ctrl+Z takes it back.", fix=done))
