"""Annotated photos, and crops of the errors in folders by class and cause."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from reviewer.analysis.causes import Cause
from reviewer.core.arrays import Pixels, bounds
from reviewer.core.errors import InputError
from reviewer.core.files import creating
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, silent
from reviewer.metrics.match import Status
from reviewer.report.content import Content
from reviewer.report.destination import Names, safe_name
from reviewer.report.pictures import fonts
from reviewer.report.pictures.crops import Outline, Photo, error_spot, jpeg
from reviewer.report.pictures.drawing import draw

CROP_SIDES = 384, 1024
QUALITY = 92
_Picture = tuple[Path, Pixels]
"""Its path is relative to the export's folder."""


def write_annotated(content: Content, folder: Path, progress: Progress = silent) -> list[Note]:
    """Each scored photo with its TPs, FPs and FNs drawn. Under a class filter, only those with that class."""
    captions, names = _Captions(content), _stems(content)
    rows = content.image_rows
    if content.cls is not None:
        rows = rows[content.scores.per_image(content.cls)[:, rows].any(axis=0)]

    def pictures(image: int, photo: Photo) -> Iterator[_Picture]:
        objects = list(_objects(content, captions, image))
        outlines = [outline.transformed(photo.scale, np.zeros(2)) for outline, _ in objects]
        yield Path(f"{names[image]}.jpg"), draw(photo.pixels, outlines, [text for _, text in objects])

    return [*_write(content, rows.tolist(), pictures, folder, progress), *captions.notes()]


def write_crops(content: Content, folder: Path, progress: Progress = silent) -> list[Note]:
    """A crop of each error, as CLASS/CAUSE/IMAGE_N.jpg."""
    errors, captions, names, distinct = content.mistakes, _Captions(content), _stems(content), Names()
    folders = [distinct(name) for name in content.classes]
    starts = bounds(errors.image, len(content.images))

    def pictures(image: int, photo: Photo) -> Iterator[_Picture]:
        for number, row in enumerate(range(starts[image], starts[image + 1]), 1):
            pixels, outlines = photo.cut(error_spot(errors, row), *CROP_SIDES)
            texts = [
                captions.of(style, errors.predicted_class[row], errors.score[row])
                if style == "fp"
                else captions.of(style, errors.label_class[row])
                for _, style, _ in outlines
            ]
            place = Path(
                folders[errors.cls[row]], safe_name(Cause(errors.cause[row]).title_for(content.shape))
            )
            yield place / f"{names[image]}_{number}.jpg", draw(pixels, outlines, texts)

    return [*_write(content, np.unique(errors.image).tolist(), pictures, folder, progress), *captions.notes()]


def _write(
    content: Content,
    images: Sequence[int],
    pictures: Callable[[int, Photo], Iterator[_Picture]],
    folder: Path,
    progress: Progress,
) -> list[Note]:
    done = count(1)
    with creating(folder) as temporary:
        temporary.mkdir()

        def of_image(image: int) -> bool:
            progress(next(done), len(images))
            try:
                photo = Photo(content.images, image)
            except InputError:
                return False
            for path, pixels in pictures(image, photo):
                (temporary / path).parent.mkdir(parents=True, exist_ok=True)
                (temporary / path).write_bytes(jpeg(pixels, QUALITY))
            return True

        unread = in_parallel(of_image, images).count(False)
        progress(len(images), len(images))
        if not images:
            return [Note("nothing-pictured", tr("There is nothing to picture, so the folder is empty."))]
        if unread == len(images):
            raise InputError(tr("None of the photos could be read. Name their folder with --images."))
    text = tr("Photos that could not be read are left out: {n}.", n=unread)
    return [Note("photos-unread", text, "warning")] if unread else []


def _stems(content: Content) -> list[str]:
    """The photos' folders become part of their names."""
    distinct = Names()
    return [distinct(name.rpartition(".")[0] or name) for name in content.image_names]


class _Captions:
    """A class whose letters no installed font has is captioned by its number."""

    def __init__(self, content: Content) -> None:
        self._scored = content.scored
        self._names = [" ".join(name.split())[:40] for name in content.box_classes]
        self._numbered = {cls: name for cls, name in enumerate(self._names) if not fonts.can_draw(name)}

    def of(self, style: str, cls: int, score: float | None = None) -> str:
        parts = [style.upper()] if style in ("fp", "fn") else []
        parts.append(f"#{cls}" if cls in self._numbered else self._names[cls])
        return " ".join(parts if score is None or not self._scored else [*parts, f"{score:.2f}"])

    def notes(self) -> list[Note]:
        listed = ", ".join(f"#{cls} {name}" for cls, name in self._numbered.items())
        text = tr(
            "No installed font has these names, so the captions give their numbers: {names}.", names=listed
        )
        return [Note("no-font", text, "warning")] if listed else []


def _objects(content: Content, captions: _Captions, image: int) -> Iterator[tuple[Outline, str]]:
    """A found object is drawn once, as its prediction. Errors come last, and so lie on top."""
    scores, scorer = content.scores, content.scores.scorer
    labels, predictions = scorer.labels, scorer.predictions
    of_labels, of_predictions = labels.in_image(image), predictions.in_image(image)
    label_status, prediction_status = scores.label_status[of_labels], scores.prediction_status(of_predictions)
    for status in (Status.IGNORED, Status.TP, Status.FN, Status.FP):
        style = status.name.lower()
        if style in ("tp", "fp"):
            for row in np.flatnonzero(prediction_status == status) + of_predictions.start:
                if content.cls in (None, scorer.prediction_cls[row]):
                    text = captions.of(style, predictions.cls[row], predictions.score[row])
                    yield Outline.of_row(predictions, row, style, content.shape), text
        else:
            for row in np.flatnonzero(label_status == status) + of_labels.start:
                if content.cls in (None, scorer.label_cls[row]):
                    text = captions.of(style, labels.cls[row])
                    yield Outline.of_row(labels, row, style, content.shape), text
