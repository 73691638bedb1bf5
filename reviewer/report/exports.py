"""Everything that can be exported, for the command and the dialog alike.

Each function checks the destination and takes a snapshot, on the review's thread. It returns the work,
which any thread may do.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Bools, Ints
from reviewer.core.errors import InputError
from reviewer.core.files import refuse_full, refuse_other_data
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.core.notes import Note
from reviewer.core.progress import Progress
from reviewer.formats.export.labels import export_labels
from reviewer.formats.export.predictions import export_predictions, refuse_other_results
from reviewer.formats.options.remembered import recalled
from reviewer.formats.other_splits import with_all_classes
from reviewer.metrics.confidence import Confidence
from reviewer.report.content import Content
from reviewer.report.destination import new_file, refuse_input
from reviewer.report.writing import check_destination, write_content
from reviewer.review.handoff import file as handoff
from reviewer.review.review import Review

Job = Callable[[Progress], list[Note] | None]
"""It returns what the user should know of the result, if anything."""


@dataclass(frozen=True, eq=False)
class Request:
    """A review, the operating point and the filter: the arguments of a `Content`."""

    review: Review
    iou: float = 0.5
    conf: Confidence = 0.25
    beta: float = 1.0
    cls: int | None = None
    images: Bools | None = None
    message: str = ""
    listed: Bools | None = None
    """A filter by outcome, such as having errors. It would bias a score, so the figures ignore it."""
    where: tuple[str, ...] = ()

    @lazy
    def chosen(self) -> Bools:
        """The images that pass all the filters."""
        passing = self.review.subset(self.where).images & (True if self.images is None else self.images)
        return passing if self.listed is None else passing & self.listed

    @lazy
    def content(self) -> Content:
        point = self.iou, self.conf, self.beta
        return Content(self.review, *point, self.cls, self.images, self.message, self.listed, self.where)

    @lazy
    def image_rows(self) -> Ints:
        """The images that pass the filter: with a class, those that have a label or an FP of it."""
        review, chosen = self.review, self.chosen
        if self.cls is not None and not review.protocol.class_blind:
            holds = review.scores(self.iou, self.conf).per_image(self.cls).sum(axis=0) > 0
            holds[review.labels.image[review.labels.cls == self.cls]] = True
            chosen = chosen & holds
        return np.flatnonzero(chosen)


Prepare = Callable[[Request, Path], Job]


def report(request: Request, path: Path) -> Job:
    check_destination(request.content, path)
    return partial(write_content, request.content, path)


def annotated(request: Request, folder: Path) -> Job:
    from reviewer.report.pictures.folders import write_annotated

    refuse_full(folder)
    return partial(write_annotated, request.content, folder)


def crops(request: Request, folder: Path) -> Job:
    from reviewer.report.pictures.folders import write_crops

    refuse_full(folder)
    return partial(write_crops, request.content, folder)


def labels(request: Request, folder: Path, *, kind: str, photos: bool) -> Job:
    """Each image keeps its labels of every class, or training would learn the others as background."""
    refuse_full(folder)
    table, rows = request.review.labels, request.image_rows
    rows = rows[request.review.dataset.scorable[rows]]
    if not len(rows):
        raise InputError(tr("No image passes the filter."))
    unread = len(request.image_rows) - len(rows)
    text = tr("Images whose labels could not be read are left out: {n}.", n=unread)
    notes = [Note("labels-unread", text, "warning")] if unread else []
    if hidden := recalled(request.review.inputs).hide:
        text = tr("The hidden classes are left out: {names}.", names=", ".join(hidden))
        notes.append(Note("classes-hidden", text, "warning"))
    relabel = partial(with_all_classes, table, request.review.dataset, request.review.inputs)
    shape = request.review.asked_shape if request.review.asked_shape in request.review.shapes else None
    write = partial(export_labels, kind=kind, target=folder, images=rows, shape=shape, copy_photos=photos)
    return lambda progress: [*notes, *write(relabel(progress), progress=progress)]


def predictions(request: Request, path: Path) -> Job:
    """At any confidence, so that AP can be computed from them: COCO results, or a folder of YOLO text."""
    review, table = request.review, request.review.predictions
    if path.suffix.lower() == ".json":
        refuse_input(review, path)
        refuse_other_results(path)
    else:
        refuse_full(path)
    kept = request.chosen[table.image]
    if request.cls is not None and not review.protocol.class_blind:
        kept &= table.cls == request.cls
    write = partial(export_predictions, table.take(kept), path, dataset=review.dataset)
    return lambda progress: write()


def review_file(request: Request, path: Path) -> Job:
    """All edits and verdicts, whatever the filter. Make no edit until the work is done."""
    refuse_input(request.review, path)
    refuse_other_data(path, handoff.SIGNATURE)

    def write(progress: Progress) -> None:
        with new_file(path) as temporary:
            request.review.export_review(temporary)
            progress(1, 1)

    return write
